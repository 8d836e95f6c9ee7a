"""A game as it is entered in chat, and the questions that may have to be answered before it is stored."""

from dataclasses import dataclass
from typing import NamedTuple

from bot.errors import Refusal
from bot.formats.scores import checked_score, points_of
from bot.ladder.facts import HOME_SIDES, Side
from bot.ladder.styles import Style
from bot.language import Phrase, tr
from bot.services.core import guests, people, proposals, titles
from bot.services.core.changes import Section
from bot.services.core.context import Context, Who
from bot.services.events import seats, updates
from bot.services.events.loading import check_is_running, load, load_roster
from bot.services.events.roster import Roster
from bot.services.matches import gate
from bot.services.matches.same_game import BoardChoice, Game, TargetBoard
from bot.services.matches.views import MatchView, find_match
from bot.storage import pairings
from bot.storage.ladders import Ladder
from bot.storage.matches import Match, OnlineDoubt
from bot.storage.pairings import Pairing
from bot.storage.players import Player


class OnlineGame(NamedTuple):
    """What Lichess has said of a game, besides its players, its result and its end."""

    address: str
    began_at: int
    first_since: int  # These two are known to have begun no other game on Lichess from this time until `began_at`.
    doubt: OnlineDoubt | None  # Why it needs the opponent's Confirm, whatever it is entered for.
    linked_at: int = 0  # Since when both accounts have been linked.


class Entry(proposals.OnLadder, proposals.AtTime):
    """A game from chat, with all that its author has said about it. It is held as a proposal during a question."""

    sides: tuple[tuple[Who, ...], ...]
    places: tuple[int, ...]
    score: str | None = None
    title: str | None = None  # What was played, as it was typed.
    proof: str | None = None  # Discord's address of a picture that came with it, which outlasts a proposal.
    online: OnlineGame | None = None
    points: tuple[float, ...] | None = None  # Each side's points, if they do not come from a score.
    points_may_be_places: bool = False  # The points run from 1 upwards, so the author may have meant places.
    side: Side | None = None  # Whether the first side had White or home.
    asks_side: bool = False  # The entry came from a button, which cannot say who had White or home.
    is_record: bool = False  # An organiser records the game, so it needs no confirmation.
    pairing_id: int | None = None  # The board of an event that it is for.
    board_chosen: BoardChoice = "guessed"
    is_friendly: bool = False  # Its author has said that it is no event's game.
    after_entry: int = 0  # For a challenge or /teams: no match up to this entry number can be the game.
    queue_card_id: int | None = None  # The challenge or the teams that a queue made, if it comes from their card.
    rematch_of: int | None = None  # The number of the match whose Rematch button it came from.
    expects_guests: bool = False  # Its names were typed as guests', so one that is like nobody's is a new guest.
    new_guests: tuple[str, ...] = ()  # The names that are known to be new guests'.
    asked_name: str = ""  # The unknown name that its author is being asked about.
    others: tuple[int, ...] = ()  # The numbers of the matches that its author has said it is not.
    unshown: tuple[int, ...] = ()  # The numbers of more matches that it may be, which "An earlier one" shows.


@dataclass(frozen=True)
class MaybeRepeat:
    """Asks whether the entry is the same game as one of the `earlier` matches."""

    earlier: list[MatchView]
    proposal_id: int
    has_more: bool  # More matches are possible, which did not fit or which its author was asked about before.
    board: str | None  # The event and the round that the game is for.
    needs_an_organiser: bool  # Only an organiser may make any of these matches the board's game.
    online_game: str | None  # For a game from Lichess: its result and its time.


@dataclass(frozen=True)
class MaybeEventGame:
    """Asks whether the entry is the game of one of these open boards, or a friendly."""

    pairings: list[tuple[Roster, Pairing]]
    proposal_id: int
    online_game: str | None


@dataclass(frozen=True)
class CorrectionOrNext:
    """Asks whether a result corrects a board that its entrants have played, or is for an unplayed one."""

    roster: Roster
    entered: list[Pairing]
    unplayed: list[Pairing]
    proposal_id: int


@dataclass(frozen=True)
class PlacesOrPoints:
    """Asks whether the numbers beside the names are places or points."""

    first: str  # The winner if the numbers are places.
    most: str  # The winner if the numbers are points.
    proposal_id: int


@dataclass(frozen=True)
class WhichSide:
    """Asks who had White or played at home."""

    style: Style
    proposal_id: int


@dataclass(frozen=True)
class UnknownName:
    """Asks whether a name that nobody has is a new guest's, or was meant for one of the players who are `alike`."""

    name: str
    alike: list[Player]
    expects_guests: bool
    proposal_id: int


@dataclass(frozen=True)
class MaybeTable:
    """Asks for everyone's place or points, since the Report form named several opponents and no partner."""

    opponents: int
    proposal_id: int


Question = UnknownName | MaybeRepeat | MaybeEventGame | CorrectionOrNext | PlacesOrPoints | WhichSide | MaybeTable


class EventBoard(NamedTuple):
    roster: Roster
    pairing: Pairing

    @property
    def name(self) -> str:
        return self.roster.event.round_name(self.pairing.round)

    @property
    def is_closed(self) -> bool:
        """Whether a game here needs a preview: it would replace a forfeit or an unrated game, or the event is over."""
        return self.pairing.verdict is not None or self.roster.event.status != "running"

    def remark(self, match: Match) -> Section:
        """Returns the section of a preview or a notice which says that the match becomes this board's game."""
        if not self.pairing.verdict:
            line = Phrase("#{number} is the game of {event_and_round}.")
        elif self.pairing.is_forfeit:
            line = Phrase("#{number} is the game of {event_and_round}, in place of the forfeit.")
        else:
            line = Phrase("#{number} is the game of {event_and_round}, in place of the unrated game.")
        return tr("Its event"), [line.format(number=match.number, event_and_round=self.name)]


def free_board(ctx: Context, pairing_id: int, *, may_be_closed: bool = False) -> EventBoard:
    """Returns the board if it has no game yet, and refuses otherwise. A closed board needs `may_be_closed`."""
    pairing = pairings.get(ctx.db, ctx.server.id, pairing_id)
    roster = pairing and load_roster(ctx, pairing.event_id)
    if roster and not may_be_closed:
        check_is_running(ctx, roster.event)
    if pairing is None or roster is None or pairing.round > roster.event.posted:
        raise Refusal(tr("That pairing has been changed or taken back. Press My game for the one that holds."))
    if pairing.game:
        raise Refusal(
            tr(
                "That game is reported already, as #{number}. /pending shows if it waits for you.",
                number=pairing.game.number,
            )
        )
    if pairing.verdict and not may_be_closed:
        raise Refusal(
            tr("That game is entered as a forfeit. If it was played, ask an organiser for /event result.")
            if pairing.is_forfeit
            else tr("That game is entered as unrated. If it should be rated, ask an organiser for /event result.")
        )
    return EventBoard(roster, pairing)


def board_of(ctx: Context, entry: Entry) -> EventBoard | None:
    return free_board(ctx, entry.pairing_id, may_be_closed=entry.is_record) if entry.pairing_id else None


def may_take_up(ctx: Context, match: Match, board: EventBoard) -> bool:
    """Whether the caller may make the match the board's game without an organiser.

    One player alone must not turn a real friendly, or a warm-up, into the event's game because they won it.
    """
    if match.is_open and people.me(ctx) == match.reporter:  # The opponent has yet to confirm it.
        return True
    return not match.is_friendly and match.entry > board.pairing.after_entry


def put_on_board(ctx: Context, board: EventBoard, match: Match) -> None:
    """Makes a match the board's game. An organiser's is taken even if other entrants were to play at that table."""
    pairing = board.pairing
    if sides := ctx.is_organiser and seats.other_sides(board.roster, pairing, match.lineup.sides):
        pairing = seats.reseat(ctx, load(ctx, pairing.event_id), pairing, sides)
    if updates.link(ctx, board.roster, pairing, match).match_id is None:
        raise Refusal(
            tr(
                "#{number} is not between the entrants of {event_and_round}. If a guest in it is one of them, "
                "an organiser must /player link them first.",
                number=match.number,
                event_and_round=board.name,
            )
        )
    updates.note_if_ended(ctx, board.roster.event)
    if sides:
        updates.refresh(ctx, pairing.event_id)
    else:
        updates.refresh_result(ctx, pairing)
    ctx.touch("match", match.id)


def game_of(ctx: Context, entry: Entry, ladder: Ladder, board: EventBoard | None) -> Game:
    """Turns an entry into a game. Enrols its players, and offers to link new members to guests of a like name."""

    def record_of(who: Who) -> Player:
        is_new = isinstance(who, str) and who in entry.new_guests and guests.is_unknown(ctx, who)
        return guests.propose(ctx, str(who)) if is_new else people.enrol(ctx, who)

    records = [list(map(record_of, side)) for side in entry.sides]
    lineup = people.lineup_of(records, entry.places, ctx.system(ladder))
    playing = [record for side in records for record in side]
    for record in playing:
        if record.forgotten:
            raise Refusal(
                tr("{name} has been forgotten, and takes no new matches. Add a new player instead.", name=record.name)
            )
    guests.offer_links_to_newcomers(ctx, ladder, playing)
    score = checked_score(entry.score, lineup.shape.seats[0].outcome)
    home = HOME_SIDES[entry.side] if entry.side else None
    if home is None and board:
        home = board.roster.home_in(board.pairing, [[record.counts_as for record in side] for side in records])
    lineup = lineup._replace(home=home, points=entry.points or points_of(score))
    title = titles.clean(entry.title or (board.roster.title if board else None))
    return Game(0, None, ctx.moment(entry.when), lineup, score, entry.online.address if entry.online else None, title)


def screen(
    ctx: Context, entry: Entry, ladder: Ladder, game: Game, board: EventBoard | None
) -> gate.Cleared | gate.Doubt:
    """Screens an entry's game at the gate, passing on all that its author has said about it."""
    target = None
    if board:
        drawn_after = 0 if entry.is_record else pairings.first_entry(ctx.db, board.roster.event.id)
        target = TargetBoard(board.pairing, entry.board_chosen, drawn_after, may_be_any_friendly=entry.is_record)
    before = find_match(ctx, entry.rematch_of) if entry.rematch_of else None
    return gate.screen(ctx, ladder, game, target, after_entry=entry.after_entry, rematch_of=before, others=entry.others)
