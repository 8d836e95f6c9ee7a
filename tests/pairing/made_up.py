"""Made-up formats with boards that no real one has yet. The contract holds them too, so that such boards stay possible."""

from bot.pairing.boards import Board, bye, duel
from bot.pairing.format import Format, WholeDraw
from bot.pairing.registry import FORMATS
from bot.pairing.snapshot import Changes


def in_groups(wanted, size):
    """Returns the round's entrants in groups, moved on each round, and a bye for each who is left over."""
    turn = (wanted.number - 1) * (size - 1) % max(1, len(wanted.entrants))
    order = [*wanted.entrants[turn:], *wanted.entrants[:turn]]
    playing = len(order) // size * size
    groups = [order[start : start + size] for start in range(0, playing, size)]
    return groups, [bye(wanted.number, entrant) for entrant in order[playing:]]


class Partners(Format):
    """Two against two with changing partners. Each player banks their side's score, or else the usual points."""

    key, title, noun = "partners", "Changing partners", "a mixer"
    fewest_entrants = 4
    board_size, tiebreaks, has_colours = 4, (), False

    def pair(self, event, wanted):
        groups, byes = in_groups(wanted, 4)
        return [Board(wanted.number, ((a, d), (b, c))) for a, b, c, d in groups] + byes

    def points_for(self, board, entrant, points):
        return board.scores[board.side_of(entrant)] if board.scores else super().points_for(board, entrant, points)


class Threes(Format):
    """Tables of three, whose places score 10, 6 and 2."""

    key, title, noun = "threes", "Tables of three", "a night at tables"
    fewest_entrants = 3
    board_size, tiebreaks, has_colours = 3, (), False

    def pair(self, event, wanted):
        groups, byes = in_groups(wanted, 3)
        return [Board(wanted.number, tuple(zip(group))) for group in groups] + byes

    def points_for(self, board, entrant, points):
        if not board.places:
            return super().points_for(board, entrant, points)
        return 14 - 4 * board.places[board.side_of(entrant)]


class Gauntlet(WholeDraw):
    """The top seed meets each of the others in turn. It overrides nothing that it need not."""

    key, title, noun = "gauntlet", "Gauntlet", "a gauntlet"

    def pair(self, event, wanted):
        top, *others = wanted.entrants
        return [duel(number, top, other) for number, other in enumerate(others, 1)]


class Stepladder(WholeDraw):
    """The two lowest seeds play, and each winner meets the next seed up. So most entrants start with no board."""

    key, title, noun = "stepladder", "Stepladder", "a stepladder"
    follows_results, allows_draws, tiebreaks = True, False, ()

    def pair(self, event, wanted):
        return []

    def follow_results(self, event):
        (climber, *waiting), by_round = reversed(event.entrants), {board.round: board for board in event.boards}
        for number, seed in enumerate(waiting, 1):
            due, board = duel(number, seed, climber), by_round.get(number)
            later = [other for other in event.boards if other.round > number]
            if board is None or board.sides != due.sides:
                return Changes(added=[due], removed=[*filter(None, [board]), *later])
            if board.ending is None:
                return Changes(removed=later)
            climber = climber if board.ending in ("loss", "forfeit-loss") else seed
        return Changes()


EVERY_FORMAT = FORMATS | {each.key: each for each in (Partners(), Threes(), Gauntlet(), Stepladder())}
