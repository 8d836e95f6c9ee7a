"""Which board a game of more than two entrants is for, when an organiser names only who played.

People stand in, change tables and get left out by mistake, so the names may not be those of any board.
"""

from collections.abc import Collection
from itertools import chain

from bot.pairing.boards import Sides
from bot.services.events import seats
from bot.services.events.state import State
from bot.storage.pairings import Pairing


def _shared(pairing: Pairing, playing: set[int]) -> int:
    return len(playing.intersection(pairing.entrants))


def _has_some_of(state: State, pairing: Pairing, playing: set[int]) -> bool:
    """Whether two of the game's entrants are on a board, or one is on an open board and the rest were free."""
    if (shared := _shared(pairing, playing)) != 1:
        return shared > 1
    return pairing.is_unplayed and seats.are_free(state, pairing.round, playing.difference(pairing.entrants))


def _left_some_out(state: State, pairing: Pairing, playing: set[int]) -> bool:
    """Whether the game has all of a board's entrants, and further ones who have no game in that round."""
    seated = set(pairing.entrants)
    return playing > seated and seats.are_free(state, pairing.round, playing - seated)


def _differs_by_one(pairing: Pairing, playing: set[int]) -> bool:
    return _shared(pairing, playing) + 1 >= max(len(playing), len(pairing.entrants))


def _near(
    state: State, games: list[Pairing], exact: Collection[Pairing], playing: set[int], in_play: int
) -> list[Pairing]:
    """Returns the boards that the game would take over or correct, the closest last. `in_play` is a round's number."""
    has_open_board = any(pairing.is_unplayed for pairing in exact)

    def may_be(pairing: Pairing) -> bool:
        if _left_some_out(state, pairing, playing):
            return True
        if pairing.is_unplayed:
            return not has_open_board
        if exact:
            return not has_open_board and pairing.round == in_play and _differs_by_one(pairing, playing)
        return pairing.round == in_play or _differs_by_one(pairing, playing)

    return sorted(filter(may_be, games), key=lambda pairing: (_shared(pairing, playing), pairing.is_due))


def _rounds_for_a_new_board(
    state: State, exact: Collection[Pairing], playing: set[int], number: int | None
) -> list[int]:
    """Returns the rounds in which the game may have been a spare one, or one that its players chose themselves.

    It may be entered a round late. It may open the next round, unless that would pass over a game still to be played.
    """
    if any(pairing.is_unplayed for pairing in exact):
        return []
    newest = state.event.posted
    theirs = [pairing for pairing in state.posted if not (pairing.is_bye or playing.isdisjoint(pairing.entrants))]
    has_a_game_open = any(pairing.is_due for pairing in theirs)
    if number:
        return [] if number > newest and has_a_game_open else [number]
    if not (state.event.posted_at or has_a_game_open):
        return [max((pairing.round for pairing in theirs), default=0) + 1]
    if exact:
        return [newest]
    is_between_rounds = not any(pairing.is_due for pairing in state.unplayed)
    may_open = is_between_rounds and not seats.are_free(state, newest, playing)
    return [newest - 1, newest, *([newest + 1] if may_open else [])]


def find(state: State, sides: Sides, number: int | None) -> list[Pairing]:
    """Returns the likeliest board of each round that the game may be for, or of round `number` alone.

    A board with the id 0 is not stored yet: none of the entrants has a game in its round.
    """
    playing, players = set(chain(*sides)), [state.ids(*side) for side in sides]
    games = [p for p in state.posted if number in (None, p.round) and _has_some_of(state, p, playing)]
    exact = [pairing for pairing in games if not seats.other_sides(state, pairing, players)]
    near = _near(state, games, exact, playing, number or state.event.posted)
    new = [
        Pairing(0, state.event.id, spare, 0, sides)
        for spare in _rounds_for_a_new_board(state, exact, playing, number)
        if seats.are_free(state, spare, playing)
    ]
    by_round = {pairing.round: pairing for pairing in (*near, *exact, *new)}
    return [pairing for _, pairing in sorted(by_round.items())]
