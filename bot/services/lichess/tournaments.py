"""Importing the games of an arena or a Swiss on Lichess, as a batch like any file's."""

from collections.abc import Container
from zoneinfo import ZoneInfo

from bot.formats import times
from bot.formats.files.lichess_games import read_games
from bot.formats.files.reading import Fact, GameRow, Reading
from bot.formats.lichess import Game
from bot.ladder import names
from bot.ladder.facts import Moment
from bot.language import tr
from bot.services.core import costs
from bot.services.core.context import Context, LadderChoice
from bot.services.imports.event_games import EventGames
from bot.services.imports.importing import Import
from bot.services.imports.plan import Plan
from bot.storage import accounts, players
from bot.storage.ladders import Ladder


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


class ImportTournament(Import):
    """The import of a Lichess arena or Swiss.

    It holds the games as they were fetched, so that Apply saves what was previewed and asks Lichess nothing.
    """

    games: tuple[Game, ...]

    def plan(self, ctx: Context, ladder: Ladder) -> tuple[Plan, EventGames | None]:
        ctx.expect(len(self.games) * costs.ONLINE_GAME)
        today = times.local(ctx.now, ZoneInfo("UTC")).date()
        reading = Reading(today, self.hints, source="lichess", notes=[tr("From Lichess")])
        linked = accounts.proven(ctx.db, ctx.server.id)
        read_games(self.games, linked, ctx.now, reading)
        reading.rows = [row._replace(fact=_apart_from_members(ctx, row.fact, linked)) for row in reading.rows]
        return Plan(ctx, ladder, reading, Moment(ctx.now)), None
