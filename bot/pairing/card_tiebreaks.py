"""The tie-breaks of card games: the share of matches and of games that a player, or their opponents, have won."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from bot.pairing.boards import Board, Figure, Points, Quotient, TieBreak

FLOOR = Fraction(1, 3)  # No share counts as less, so that one very weak opponent does not sink a player.
_FOR_A_WON_GAME = 3  # A drawn game scores 1.
# The games won, lost and drawn, where there is no score to say. A match without one counts as a single game.
_UNSCORED = {
    **dict.fromkeys(("bye", "full-bye", "forfeit-win"), (2, 0, 0)),
    "forfeit-loss": (0, 2, 0),
    "win": (1, 0, 0),
    "loss": (0, 1, 0),
    "draw": (0, 0, 1),
}


def _games(board: Board, entrant: int) -> tuple[float, ...]:
    if board.tally is None:
        return _UNSCORED.get(board.ending_for(entrant) or "", (0, 0, 0))
    return *board.tally.sets[:: 1 if entrant == board.white else -1], board.tally.drawn


def _game_points(boards: Sequence[Board], entrant: int) -> Quotient:
    games = [_games(board, entrant) for board in boards]
    return Quotient(
        sum(_FOR_A_WON_GAME * won + drawn for won, _, drawn in games), _FOR_A_WON_GAME * sum(map(sum, games))
    )


def _share(earned: float, possible: float) -> Fraction:
    """Returns an exact fraction, so that players who are level stay level after an average."""
    return max(FLOOR, Fraction(f"{earned:.6f}") / Fraction(f"{possible:.6f}")) if possible else FLOOR


def _mean_of_opponents(boards: Sequence[Board], entrant: int, shares: Mapping[int, Fraction]) -> Figure:
    faced = [(board.round, shares[other]) for board in boards for (other,) in board.opponents_of(entrant)]
    mean = sum(share for _, share in faced) / len(faced) if faced else FLOOR
    return Figure(float(mean), {number: float(share) for number, share in faced})


def figures(
    totals: Mapping[int, float], finished: Sequence[Board], points: Points
) -> dict[TieBreak, dict[int, Figure]]:
    """Returns each entrant's `omw`, `gw` and `ogw`. A round that was sat out for no points is no round played."""
    own: dict[int, list[Board]] = {entrant: [] for entrant in totals}
    for board in finished:
        for entrant in board.entrants if board.ending != "zero-bye" else ():
            own[entrant].append(board)
    games = {entrant: _game_points(boards, entrant) for entrant, boards in own.items()}
    of_matches = {entrant: _share(totals[entrant], points.win * len(boards)) for entrant, boards in own.items()}
    of_games = {entrant: _share(quotient.above, quotient.below) for entrant, quotient in games.items()}
    return {
        "omw": {entrant: _mean_of_opponents(boards, entrant, of_matches) for entrant, boards in own.items()},
        "gw": {entrant: Figure(float(of_games[entrant]), quotients=[games[entrant]]) for entrant in own},
        "ogw": {entrant: _mean_of_opponents(boards, entrant, of_games) for entrant, boards in own.items()},
    }
