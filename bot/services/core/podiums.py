"""The podiums of ended seasons. Each was announced, so a replay that alters one must be announced too."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.figures import whole
from bot.ladder.facts import SeasonEnd
from bot.language import tr
from bot.services.core import people
from bot.services.core.context import Context
from bot.storage import messages, rulings, standings
from bot.storage.cache import Effect
from bot.storage.ladders import Ladder
from bot.storage.standings import Row, Section
from bot.words import MEDALS

MOST_ON_A_PODIUM = 10  # Ties can put any number on it.


class Podium(NamedTuple):
    season: SeasonEnd
    rows: list[Row]

    @property
    def lines(self) -> list[str]:
        return [f"{MEDALS[row.rank]} {row.name}, {whole(row.rating)}" for row in self.rows if row.rank]

    @property
    def news(self) -> str:
        if not self.rows:
            return tr("Nobody is on the podium of {season} now.", season=self.season.name)
        return tr("The podium of {season} is now: {podium}", season=self.season.name, podium=" · ".join(self.lines))


def of(ctx: Context, ladder: Ladder, season: SeasonEnd) -> Podium:
    rows = standings.rows(ctx.db, standings.scope_of(ctx.db, ladder, season), Section.RANKED, 0, MOST_ON_A_PODIUM)
    return Podium(season, [row for row in rows if row.rank in MEDALS])


def since(ctx: Context, ladder: Ladder, at: int) -> list[Podium]:
    return [of(ctx, ladder, season) for season in rulings.seasons(ctx.db, ladder.id, at)]


def _medals(ctx: Context, podium: Podium) -> set[tuple[int | None, int]]:
    """Returns who has which medal, as the players that they count as, since linking a guest moves no medal."""
    return {(row.rank, people.by_id(ctx, row.player_id).id) for row in podium.rows}


def note_changes(ctx: Context, effect: Effect, before: Sequence[Podium]) -> None:
    """Notes each podium on which a replay has moved a medal, and has earlier lines about its season redrawn."""
    for old in before:
        if old.season.name in effect.seasons:
            new = of(ctx, effect.ladder, old.season)
            ctx.touch("season podium", old.season.entry)
            if _medals(ctx, new) != _medals(ctx, old):
                ctx.notes.put("season podium", old.season.entry, new.news)


def post_changes(ctx: Context, channel_id: int) -> None:
    """Has a line posted for each podium that was noted, where no organiser's notice will say so.

    A season has one such line, which follows any later change.
    """
    for note in ctx.notes.on("season podium"):
        if all(line.problem for line in messages.of_subject(ctx.db, ctx.server.id, "season podium", note.subject_id)):
            ctx.post("season podium", note.subject_id, channel_id)
        ctx.notes.drop("season podium", note.subject_id)


def for_its_message(ctx: Context, entry: int) -> Podium | None:
    """Returns the podium of the season whose end has that entry number, or None if it has been reopened."""
    ended = ((ladder, season) for ladder in ctx.ladders for season in rulings.seasons(ctx.db, ladder.id))
    return next((of(ctx, ladder, season) for ladder, season in ended if season.entry == entry), None)
