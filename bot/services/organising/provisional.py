"""What a change of rules does to provisional ratings. They earn no tier role, so an organiser should be told."""

from bot.errors import Refusal
from bot.figures import general
from bot.language import Phrase, tr, tr_count
from bot.ratings.glicko2 import Glicko2
from bot.ratings.system import System
from bot.services.core.context import Context
from bot.storage import standings
from bot.storage.ladders import Ladder

_MEANING = Phrase("A provisional rating is marked with ? and earns no tier role. It is ranked like any other.")


def check_newcomers(old: System, new: System) -> None:
    """Refuses a new starting RD at which nobody would ever be provisional, since no RD grows past the starting one."""
    if not isinstance(new, Glicko2) or new.first_uncertainty() == old.first_uncertainty():
        return
    if new.deviation <= new.provisional_deviation:
        raise Refusal(
            tr(
                "The starting RD must be above {deviation}, or no rating would ever be provisional. Choose a higher "
                "one.",
                deviation=general(new.provisional_deviation),
            )
        )


def players(ctx: Context, ladder: Ladder, system: System) -> set[int]:
    """Returns the listed players whose rating is provisional under `system`."""
    scope = standings.scope_of(ctx.db, ladder)
    rows = (row for section in standings.LISTED for row in standings.rows(ctx.db, scope, section))
    return {row.player_id for row in rows if system.is_provisional(row.games, row.deviation)}


def _outlook(old: System, new: System) -> list[str]:
    """Says what to expect of later games, which is all that a change from now can show."""
    if not (isinstance(old, Glicko2) and isinstance(new, Glicko2)):
        return []
    lines = []
    if new.deviation > old.deviation:
        lines.append(tr("Newcomers will be provisional for more games."))
    if new.deviation < old.deviation:
        lines.append(tr("Newcomers will be provisional for fewer games."))
        lines.append(
            tr(
                "An RD above {deviation} will count as {deviation} in its player's next game.",
                deviation=general(new.deviation),
            )
        )
    if new.growth > old.growth:
        lines.append(tr("Time away will make a rating provisional sooner."))
    if new.growth < old.growth:
        lines.append(tr("Time away will make a rating provisional later."))
    return lines


def consequences(ctx: Context, ladder: Ladder, old: System, before: set[int]) -> list[str]:
    """Compares the ladder under its new rules with `before`, the players who were provisional under `old`."""
    new = ctx.system(ladder)
    after, lines = players(ctx, ladder, new), []
    if count := len(after - before):
        lines.append(
            tr_count("This makes {count} rating provisional.", "This makes {count} ratings provisional.", count)
        )
    if count := len(before - after):
        lines.append(
            tr_count(
                "This makes {count} provisional rating established.",
                "This makes {count} provisional ratings established.",
                count,
            )
        )
    lines += _outlook(old, new)
    return [*lines, str(_MEANING)] if lines else []
