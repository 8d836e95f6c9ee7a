"""Changing who is at a table or on a court, when people did not play where they were put."""

from collections.abc import Collection, Sequence
from itertools import chain

from bot.errors import Refusal
from bot.formats.times import local
from bot.language import tr, tr_count
from bot.pairing.boards import Board, Sides, substituted
from bot.services.core.context import Context
from bot.services.events import attendance, boards, updates
from bot.services.events.loading import load_roster
from bot.services.events.roster import Roster
from bot.services.events.state import State
from bot.services.events.steps import has_rounds_left
from bot.storage import events, pairings
from bot.storage.matches import Match
from bot.storage.pairings import Pairing
from bot.words import listed


def as_entrants(roster: Roster, players: Sequence[Collection[int]]) -> Sides | None:
    """Returns the entrants whom these sides of players are, or None if any is no whole entrant."""
    sides = tuple(tuple(dict.fromkeys(roster.entrant_of(player) or 0 for player in side)) for side in players)
    are_entrants = all(chain(*sides)) and [set(roster.ids(*side)) for side in sides] == list(map(set, players))
    return sides if are_entrants else None


def other_sides(roster: Roster, pairing: Pairing, players: Sequence[Collection[int]]) -> Sides | None:
    """Returns the entrants whom these sides of players are, if a board would have to be reseated to take their game."""
    if roster.format.is_one_against_one or roster.match_sides(roster.as_played(pairing, players), players):
        return None
    return as_entrants(roster, players)


def _fits_a_board(roster: Roster, sides: Sides) -> bool:
    rules = roster.format
    return all(len(side) == rules.side_size for side in sides) and sum(map(len, sides)) <= rules.board_size


def could_take(roster: Roster, players: Sequence[Collection[int]]) -> bool:
    """Whether /event places could give the event a game of these sides of players."""
    sides = None if roster.format.is_one_against_one else as_entrants(roster, players)
    return sides is not None and sum(map(len, players)) > 2 and _fits_a_board(roster, sides)


def event_that_could_take(ctx: Context, match: Match) -> str | None:
    """Returns the name of a running event for which /event places could take up a match that is on no board."""
    # Every match's message asks this. So what `could_take` would refuse anyway is ruled out before reading a roster.
    if len(match.lineup.players) <= 2 or match.is_friendly:
        return None
    played = local(match.played_at, ctx.server.zone).date()
    for event in events.running(ctx.db, ctx.server.id):
        is_open_to_it = event.ladder_id == match.ladder_id and event.started <= played
        if not is_open_to_it or event.rules.is_one_against_one:
            continue
        if could_take(load_roster(ctx, event.id), match.lineup.sides):
            return event.name
    return None


def check_shape(roster: Roster, sides: Sides) -> None:
    rules = roster.format
    if not _fits_a_board(roster, sides):
        if rules.has_tables:
            shape = tr(
                "A game of {event} has up to {most} entrants, each for themselves.",
                event=roster.event.name,
                most=rules.board_size,
            )
        else:
            shape = tr("A game of {event} is two against two.", event=roster.event.name)
        raise Refusal(" ".join([shape, tr("For any other game, use /report-group.")]))


def take_off(ctx: Context, pairing: Pairing, entrants: Collection[int]) -> None:
    """Takes entrants off a table that has no result. If fewer than two stay, the table goes."""
    staying = tuple(side for side in pairing.sides if set(entrants).isdisjoint(side))
    if len(staying) > 1:
        pairings.save(ctx.db, pairing._replace(sides=staying, match_id=None))
    else:
        pairings.remove(ctx.db, [pairing])


def _vacate(ctx: Context, state: State, old: Pairing, moving: Sequence[int], spare: list[int]) -> list[str]:
    """Takes those who are `moving` off their old board, and gives their seats to the `spare`. Returns what it did."""
    if old.has_result:
        raise Refusal(
            tr_count(
                "{names} has a result in that round already ({game}). If it is wrong, /fix void it.",
                "{names} have a result in that round already ({game}). If it is wrong, /fix void it.",
                len(moving),
                names=listed(list(map(state.name, moving))),
                game=state.label(old),
            )
        )
    if old.is_bye:
        pairings.remove(ctx.db, [old])
        return []
    swaps = {entrant: spare.pop(0) for entrant in moving[: len(spare)]}
    if len(swaps) < len(moving) and not state.format.has_tables:
        raise Refusal(
            tr("That would leave {game} short of a player. /event undo takes the round back.", game=state.label(old))
        )
    swapped = old._replace(sides=substituted(old.sides, swaps))
    take_off(ctx, swapped, moving)
    if len(staying := [entrant for entrant in swapped.entrants if entrant not in moving]) == 1:
        spare += staying  # Their table has gone.
    where = state.style.board_name(old.board)
    return [
        tr(
            "{name} leaves {board}, and {other} goes there.",
            name=state.name(e),
            board=where,
            other=state.name(swaps[e]),
        )
        if e in swaps
        else tr("{name} leaves {board}.", name=state.name(e), board=where)
        for e in moving
    ]


def are_free(state: State, number: int, entrants: Collection[int]) -> bool:
    """Whether none of these entrants has a game in that round of a running event, which is posted or is next."""
    seated = (entrant for pairing in state.of_round(number) if not pairing.is_bye for entrant in pairing.entrants)
    last = state.event.posted + has_rounds_left(state)
    return state.event.status == "running" and 0 < number <= last and set(entrants).isdisjoint(seated)


def _open_round(ctx: Context, state: State) -> None:
    """Starts the next round with no seating, for people who choose their own games. So it has no time of posting."""
    event = state.event
    started = event.started if event.posted else local(ctx.now, ctx.server.zone).date()
    channel_id = event.channel_id or ctx.caller.channel_id
    events.save(ctx.db, event._replace(posted=event.posted + 1, posted_at=0, started=started, channel_id=channel_id))


def add_board(ctx: Context, state: State, number: int, sides: Sides) -> Pairing:
    """Gives entrants who `are_free` a board in place of their byes, and notes that for the preview."""
    playing = set(chain(*sides))
    pairings.remove(ctx.db, [pairing for pairing in state.of_round(number) if pairing.entrants[0] in playing])
    if number > state.event.posted:
        _open_round(ctx, state)
    if state.event.check_in:
        attendance.keep_checked_in(ctx, state, playing)
    (added,) = boards.add(ctx, state.event, [Board(number, sides)])
    ctx.notes.put("seats", added.id, tr("This is added as {game}.", game=state.label(added)))
    updates.refresh(ctx, state.event.id)
    return added


def reseat(ctx: Context, state: State, pairing: Pairing, sides: Sides) -> Pairing:
    """Gives a board these sides, and notes that for the preview. Whoever loses their seat takes one that is left."""
    check_shape(state, sides)
    playing = list(chain(*sides))
    spare = [entrant for entrant in pairing.entrants if entrant not in playing and state.entrants[entrant].is_present]
    lines = [
        tr(
            "In round {number}, {board}: {old} becomes {new}.",
            number=pairing.round,
            board=state.style.board_name(pairing.board),
            old=state.versus(pairing.sides),
            new=state.versus(sides),
        )
    ]
    for other in state.of_round(pairing.round):
        if other.id != pairing.id and (moving := [entrant for entrant in other.entrants if entrant in playing]):
            lines += _vacate(ctx, state, other, moving, spare)
    if spare:
        lines.append(tr("With no game in that round: {names}.", names=listed(list(map(state.name, spare)))))
    ctx.notes.put("seats", pairing.id, " ".join(lines))
    pairings.save(ctx.db, pairing := pairing._replace(sides=sides))
    return pairing
