"""Whom a member might challenge: players of like rating, or those in reach on a challenge ladder."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.durations import DAY
from bot.errors import Refusal
from bot.ladder.replay import newcomer
from bot.language import tr
from bot.services.core import people
from bot.services.core.context import Context, LadderChoice
from bot.services.events import ladder_challenges
from bot.services.events.history import MET_LATELY_DAYS
from bot.services.events.loading import load_running
from bot.services.events.state import State
from bot.storage import matches, players, standings, trails
from bot.storage.ladders import Ladder
from bot.storage.standings import Row, Section

SUGGESTIONS = 5


class Suggestions(NamedTuple):
    ladder: Ladder
    rating: float  # The caller's.
    rows: list[Row]
    hint: str | None  # For a caller with no games, who may have played as a guest.


class Reach(NamedTuple):
    """Whom the caller can reach on a challenge ladder."""

    state: State
    entrant: int
    places: dict[int, int]
    own_obstacle: str | None  # Why the caller can challenge nobody now.
    obstacles: dict[int, str | None]  # For each who is in reach, from the top: why they cannot be challenged now.


def _reach(ctx: Context, state: State, entrant: int) -> Reach:
    in_reach = reversed(state.format.in_reach(state.snapshot, entrant))
    places = {line.entrant: line.rank for line in state.tables()[0]}
    obstacles = ladder_challenges.obstacles(ctx, state, entrant, [entrant, *in_reach])
    return Reach(state, entrant, places, obstacles.pop(entrant), obstacles)


def reach(ctx: Context, event_id: int) -> Reach:
    state = load_running(ctx, event_id)
    entrant = state.playing_as(people.me(ctx))
    if entrant is None or not (state.event.posted and state.format.has_challenges):
        raise Refusal(
            tr(
                "You have no place in {event} yet. Press Join; challenges begin once it has started.",
                event=state.event.name,
            )
        )
    return _reach(ctx, state, entrant)


def _nearest(ctx: Context, ladder: Ladder, rating: float, among: Iterable[int]) -> list[Row]:
    """Returns the active ones of these players who are nearest to the rating, with their ranks in the whole table."""
    theirs, near = standings.scope_of(ctx.db, ladder, among=among), []
    for section in (Section.RANKED, Section.QUALIFYING):
        first = max(0, standings.count_above(ctx.db, theirs, section, rating) - SUGGESTIONS)
        near += standings.rows(ctx.db, theirs, section, first, 2 * SUGGESTIONS)
    nearest = sorted(near, key=lambda row: abs(row.rating - rating))[:SUGGESTIONS]
    places = standings.places(ctx.db, theirs._replace(among=None), [row.player_id for row in nearest])
    return [row._replace(rank=places[row.player_id].rank) for row in nearest]


def suggest(ctx: Context, choice: LadderChoice) -> Suggestions | Reach:
    """Returns the active members nearest to the caller's rating, whom they have not met lately.

    A caller who is on a challenge ladder is shown whom they can reach there instead.
    """
    ladder, me = ctx.ladder(choice, in_play=True), people.me(ctx) or 0
    for state in ladder_challenges.shared_by(ctx, choice, [me]):
        return _reach(ctx, state, state.playing_as(me) or 0)
    own = trails.before(ctx.db, ladder.id, me) or newcomer(ctx.system(ladder))
    met = {me, *players.suspended(ctx.db, ctx.server.id)}
    for standing in trails.newest_first(ctx.db, ladder.id, me):
        if standing.at < ctx.now - MET_LATELY_DAYS * DAY:
            break
        if standing.from_match:
            met.update(matches.counted_at(ctx.db, ladder.id, (standing.at, standing.entry)).lineup.players)
    nearest = _nearest(ctx, ladder, own.rating, players.member_names(ctx.db, ctx.server.id).keys() - met)
    return Suggestions(ladder, own.rating, nearest, None if own.games else people.guest_hint(ctx, ctx.person.name, me))
