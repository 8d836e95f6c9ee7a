"""What a change of rules does to provisional ratings. They earn no tier role, so an organiser should be told."""

from bot.errors import Refusal
from bot.ratings.glicko2 import Glicko2
from bot.ratings.system import System
from bot.services.core.context import Context
from bot.storage import standings
from bot.storage.ladders import Ladder
from bot.words import counted

_MEANING = "A provisional rating is marked with ? and earns no tier role. It is ranked like any other."


def check_newcomers(old: System, new: System) -> None:
    """Refuses a new starting RD at which nobody would ever be provisional, since no RD grows past the starting one."""
    if not isinstance(new, Glicko2) or new.first_uncertainty() == old.first_uncertainty():
        return
    if new.deviation <= new.provisional_deviation:
        raise Refusal(
            f"The starting RD must be above {new.provisional_deviation:g}, or no rating would ever be provisional. "
            "Choose a higher one."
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
    if new.deviation != old.deviation:
        lines.append(f"Newcomers will be provisional for {'more' if new.deviation > old.deviation else 'fewer'} games.")
    if new.deviation < old.deviation:
        lines.append(f"An RD above {new.deviation:g} will count as {new.deviation:g} in its player's next game.")
    if new.growth != old.growth:
        lines.append(f"Time away will make a rating provisional {'sooner' if new.growth > old.growth else 'later'}.")
    return lines


def consequences(ctx: Context, ladder: Ladder, old: System, before: set[int]) -> list[str]:
    """Compares the ladder under its new rules with `before`, the players who were provisional under `old`."""
    new = ctx.system(ladder)
    after, lines = players(ctx, ladder, new), []
    if after - before:
        lines.append(f"This makes {counted(len(after - before), 'rating')} provisional.")
    if before - after:
        lines.append(f"This makes {counted(len(before - after), 'provisional rating')} established.")
    lines += _outlook(old, new)
    return [*lines, _MEANING] if lines else []
