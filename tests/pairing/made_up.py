"""Made-up formats with draws that no real one has. The contract holds them too, so that such draws stay possible."""

from bot.language import Phrase
from bot.pairing.boards import duel
from bot.pairing.format import WholeDraw
from bot.pairing.registry import FORMATS
from bot.pairing.snapshot import Changes


class Gauntlet(WholeDraw):
    """The top seed meets each of the others in turn. It overrides nothing that it need not."""

    key, title = "gauntlet", Phrase("Gauntlet")

    def pair(self, event, wanted):
        top, *others = wanted.entrants
        return [duel(number, top, other) for number, other in enumerate(others, 1)]


class Stepladder(WholeDraw):
    """The two lowest seeds play, and each winner meets the next seed up. So most entrants start with no board."""

    key, title = "stepladder", Phrase("Stepladder")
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


EVERY_FORMAT = FORMATS | {each.key: each for each in (Gauntlet(), Stepladder())}
