"""All play all, by Berger's tables."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, count

from bot.pairing.boards import Board

MOST_ENTRANTS = 32


def cycle_length(entrants: int) -> int:
    return entrants if entrants % 2 else entrants - 1


def berger(entrants: Sequence[int], rounds: int) -> list[Board]:
    """Past one cycle the colours are reversed. Whoever would meet the missing entrant of an odd field rests."""
    circle, boards = cycle_length(len(entrants)), []
    for number in range(rounds):
        cycle, turn = divmod(number, circle)
        first = turn * (circle + 1) // 2 % circle
        pairs = [(circle, first) if turn % 2 else (first, circle)]
        pairs += [((first + step) % circle, (first - step) % circle) for step in range(1, (circle + 1) // 2)]
        for white, black in (pair[::-1] if cycle % 2 else pair for pair in pairs):
            if max(white, black) < len(entrants):
                boards.append(Board(number + 1, entrants[white], entrants[black]))
    return boards


def missing_games(entrants: Sequence[int], boards: Sequence[Board], cycles: int) -> list[Board]:
    """What all-play-all still lacks, as after a late entry. Each goes in the first round in which both are free."""
    busy = {(board.round, entrant) for board in boards for entrant in board.entrants}
    met = Counter(frozenset(board.entrants) for board in boards)
    whites = Counter(board.white for board in boards if board.black is not None)
    drawn = {(board.white, board.black) for board in boards}
    added = []
    for cycle in range(cycles):
        for pair in combinations(entrants, 2):
            if met[frozenset(pair)] <= cycle:
                white, black = sorted(pair, key=lambda entrant: whites[entrant])
                if (white, black) in drawn:
                    white, black = black, white
                free = next(n for n in count(1) if (n, white) not in busy and (n, black) not in busy)
                added.append(Board(free, white, black))
                busy |= {(free, white), (free, black)}
                drawn.add((white, black))
                whites[white] += 1
    return added
