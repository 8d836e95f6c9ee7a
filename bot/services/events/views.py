"""What is shown of an event: a round's page, a player's games, and the table."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.errors import Refusal
from bot.language import tr
from bot.pairing.table import Line
from bot.services.core import costs, people, tags
from bot.services.core.context import Context
from bot.services.core.paging import Page, page_of
from bot.services.core.tags import TagChoice
from bot.services.events import naming, pages
from bot.services.events.finding import EventChoice
from bot.services.events.loading import load, load_in_play, load_roster
from bot.services.events.roster import Roster
from bot.services.events.state import State, is_taken_back
from bot.services.events.wording import no_winner
from bot.storage import events, pairings, round_pages
from bot.storage.events import Event
from bot.storage.pairings import Pairing
from bot.storage.round_pages import RoundPage
from bot.storage.tags import Tag

TABLE_ROWS = 20
LISTED_EVENTS = 10


@dataclass(frozen=True)
class PageView:
    state: State
    page: RoundPage
    pairings: list[Pairing]
    is_newest: bool


def round_page(ctx: Context, page_id: int) -> PageView:
    page = round_pages.get(ctx.db, page_id)
    state = load_in_play(ctx, page.event_id, [page.round])
    keys, wanted = pages.page_keys(state, state.posted), (page.round, page.part)
    shown = [pairing for pairing, key in zip(state.posted, keys, strict=True) if key == wanted]
    return PageView(
        state, page, [] if page.is_taken_back else shown, page.id == round_pages.newest(ctx.db, page.event_id)
    )


@dataclass(frozen=True)
class RoundView:
    state: State
    number: int
    page: Page
    pairings: list[Pairing]


def one_round(ctx: Context, choice: EventChoice, number: int | None, page_number: int = 1) -> RoundView:
    state = load(ctx, choice, or_newest=True)
    if not state.event.posted:
        raise Refusal(tr("{event} has no round yet. An organiser posts one with /event next.", event=state.event.name))
    if number is None:
        number = state.current_round
    if not 1 <= number <= state.event.posted:
        raise Refusal(
            tr("{event} has rounds 1 to {last}. Choose one of those.", event=state.event.name, last=state.event.posted)
        )
    listed = state.posted[::-1] if state.format.has_challenges else state.of_round(number)
    found = [pairing for pairing in listed if not is_taken_back(pairing)]
    page = page_of(page_number, len(found), pages.BOARDS_A_PAGE)
    return RoundView(state, number, page, found[page.offset : page.offset + pages.BOARDS_A_PAGE])


@dataclass(frozen=True)
class TableView:
    state: State
    page: Page
    lines: list[Line]
    tables: dict[int, list[Line]]
    tag: Tag | None  # The tables hold only those who have it.


def table(ctx: Context, choice: EventChoice, number: int = 1, tag_choice: TagChoice = None) -> TableView:
    state, tag = load(ctx, choice, or_newest=True), tags.find(ctx, tag_choice)
    ctx.expect(len(state.pairings) * costs.RANKED_BOARD)
    tables = state.tables(tag) if state.event.posted else {}
    if tag and not tables:
        raise Refusal(tr("Nobody in the table of {event} has the tag {tag}.", event=state.event.name, tag=tag.name))
    lines = [line for lines in tables.values() for line in lines]
    page = page_of(number, len(lines), TABLE_ROWS)
    return TableView(state, page, lines[page.offset : page.offset + TABLE_ROWS], tables, tag)


def line_of(ctx: Context, event_id: int, entrant: int) -> tuple[State, Line]:
    state = load(ctx, event_id)
    ctx.expect(len(state.pairings) * costs.RANKED_BOARD)
    for lines in state.tables().values():
        for line in lines:
            if line.entrant == entrant:
                return state, line
    raise Refusal(tr("They are no longer in this event. /event show has its table."))


class MyGames(NamedTuple):
    roster: Roster
    entrant: int
    pairings: list[Pairing]


def my_games(ctx: Context, event_id: int) -> MyGames:
    roster = load_roster(ctx, event_id)
    entrant = roster.entrant_of(people.me(ctx))
    if entrant is None:
        raise Refusal(
            tr("You are not in {event}. Press Join on its card, or ask an organiser.", event=roster.event.name)
        )
    return MyGames(roster, entrant, pairings.posted_for(ctx.db, roster.event, [entrant]))


def known_events(ctx: Context) -> list[Event]:
    """Returns the server's events, the running ones first, each under a name that means no other."""
    known = sorted(events.of_server(ctx.db, ctx.server.id), key=lambda event: event.status != "running")
    unique = naming.unique_names(known)
    return [e if e.name == unique[e.id] else e._replace(name=unique[e.id]) for e in known]


class Listed(NamedTuple):
    event: Event
    entrants: int
    winners: list[str]
    otherwise: str  # What to say if there are none.


def _listed(state: State, event: Event) -> Listed:
    """Returns an event's line of the list. `event` is the one from `known_events`, whose name is unique."""
    if event.status != "ended":
        return Listed(event, len(state.entrants), [], tr("running", context="an event"))
    winners = list(map(state.name, state.winners()))
    return Listed(event, len(state.entrants), winners, "" if winners else no_winner(state))


def listing(ctx: Context, number: int) -> tuple[Page, list[Listed]]:
    """Returns a page of /event list."""
    known = known_events(ctx)
    page = page_of(number, len(known), LISTED_EVENTS)
    return page, [_listed(load(ctx, event.id), event) for event in known[page.offset : page.offset + LISTED_EVENTS]]


class News(NamedTuple):
    """What a notice tells of an event: games that have just been paired, or that a leaver will not play."""

    state: State
    pairings: list[Pairing]
    is_of_leavers: bool
