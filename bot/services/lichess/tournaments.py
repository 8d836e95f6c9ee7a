"""Importing the games of an arena or a Swiss on Lichess, as a batch like any file's."""

from collections.abc import Container, Iterable, Sequence
from typing import Self
from zoneinfo import ZoneInfo

from bot.formats import times
from bot.formats.files.lichess_games import read_games
from bot.formats.files.reading import Fact, GameRow, Reading
from bot.formats.files.reasons import Why
from bot.formats.lichess import Game
from bot.ladder import names
from bot.ladder.facts import Moment
from bot.language import tr, tr_count
from bot.services.core import costs
from bot.services.core.context import Context, LadderChoice
from bot.services.imports.event_games import EventGames
from bot.services.imports.importing import Import
from bot.services.imports.plan import Plan
from bot.services.lichess import forgotten
from bot.storage import accounts, players
from bot.storage.ladders import Ladder
from bot.words import listed

MOST_USERNAMES = 10


def check_may_import(ctx: Context, choice: LadderChoice) -> None:
    ctx.require_organiser(tr("Only an organiser can import a tournament; players use /lichess report."))
    ctx.ladder(choice, in_play=True)


def _apart_from_members(ctx: Context, fact: Fact, linked: Container[str]) -> Fact:
    """Marks a username that nobody has linked and that a member has as their name, since anyone can register it."""

    def name_of(username: str) -> str:
        holder = None if username.lower() in linked else players.by_name(ctx.db, ctx.server.id, username)
        is_namesake = holder and holder.discord_id and names.key(holder.name) == names.key(username)
        # The guest's name is English in every language, since the next import must find the same guest by it.
        return f"{username} on Lichess" if is_namesake else username

    assert isinstance(fact, GameRow)
    return fact._replace(sides=tuple((name_of(username),) for (username,) in fact.sides))


def _unlinked(games: Sequence[Game], linked: Container[str]) -> list[str]:
    """Returns the usernames that keep finished games out. Members' opponents come first, as the likeliest members."""
    played = [game.accounts for game in games if game.score is not None and all(game.accounts)]
    played.sort(key=lambda both: not any(username.lower() in linked for username in both))
    return list(dict.fromkeys(username for both in played for username in both if username.lower() not in linked))


class _TournamentReading(Reading):
    def named(self, numbers: Iterable[int]) -> str:
        """Counts the games, since Lichess shows no numbers that an organiser could find them by."""
        return tr_count("{count} game", "{count} games", len(set(numbers)))


class ImportTournament(Import):
    """The import of a Lichess arena or Swiss.

    It holds the games as they were fetched, so that Apply saves what was previewed and asks Lichess nothing.
    """

    games: tuple[Game, ...]
    forgotten_games: int | None = None  # Once it is resolved: how many games of forgotten players were dropped.

    def resolved(self, ctx: Context) -> Self:
        """Also drops the games of forgotten players, so that no preview shows their usernames or stores them.

        That is done once, since without a player's own game, another of the same second would be taken for it.
        """
        if self.forgotten_games is not None:
            return super().resolved(ctx)
        gone = forgotten.usernames(ctx, self.games)
        kept = tuple(game for game in self.games if gone.isdisjoint(map(str.lower, game.accounts)))
        dropped = len(self.games) - len(kept)
        return super().resolved(ctx).model_copy(update={"games": kept, "forgotten_games": dropped})

    def plan(self, ctx: Context, ladder: Ladder) -> tuple[Plan, EventGames | None]:
        ctx.expect(len(self.games) * costs.ONLINE_GAME)
        today = times.local(ctx.now, ZoneInfo("UTC")).date()
        reading = _TournamentReading(today, self.hints, source="lichess", notes=[tr("From Lichess")])
        linked = accounts.proven(ctx.db, ctx.server.id)
        read_games(self.games, linked, ctx.now, reading)
        reading.dropped_titles[Why.NOT_MEMBERS] = listed(_unlinked(self.games, linked), MOST_USERNAMES)
        first_dropped = len(self.games) + 1
        reading.leave_out(Why.FORGOTTEN, range(first_dropped, first_dropped + (self.forgotten_games or 0)))
        reading.rows = [row._replace(fact=_apart_from_members(ctx, row.fact, linked)) for row in reading.rows]
        return Plan(ctx, ladder, reading, Moment(ctx.now)), None
