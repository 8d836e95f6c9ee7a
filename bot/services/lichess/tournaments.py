"""Importing the games of an arena or a Swiss on Lichess, as a batch like any file's."""

from zoneinfo import ZoneInfo

from bot.formats import times
from bot.formats.files.lichess_games import read_games
from bot.formats.files.reading import GameRow, Reading
from bot.formats.lichess import Game
from bot.ladder.facts import Moment
from bot.services.core import costs
from bot.services.core.context import Context, LadderChoice
from bot.services.imports.event_games import EventGames
from bot.services.imports.importing import Import
from bot.services.imports.plan import Plan
from bot.storage import accounts, players
from bot.storage.ladders import Ladder
from bot.words import listed


def check_may_import(ctx: Context, choice: LadderChoice) -> None:
    ctx.require_organiser("import a tournament; players use /lichess report")
    ctx.ladder(choice, in_play=True)


class ImportTournament(Import):
    """It holds the games as they were fetched, so that Apply saves what was previewed and asks Lichess nothing."""

    games: tuple[Game, ...]

    def plan(self, ctx: Context, ladder: Ladder) -> tuple[Plan, EventGames | None]:
        ctx.expect(len(self.games) * costs.ONLINE_GAME)
        reading = Reading(times.local(ctx.now, ZoneInfo("UTC")).date(), self.hints, notes=["From Lichess"])
        linked = accounts.proven(ctx.db, ctx.server.id)
        read_games(self.games, linked, ctx.now, reading)
        named = {name for row in reading.rows if isinstance(row.fact, GameRow) for (name,) in row.fact.sides}
        known = (name for name in named if name.lower() not in linked and players.by_name(ctx.db, ctx.server.id, name))
        if namesakes := sorted(known):
            reading.notes.append(f"Not linked, but taken for the player of that name here: {listed(namesakes)}")
        return Plan(ctx, ladder, reading, Moment(ctx.now)), None
