"""A Mexicano: an Americano whose courts follow the table, so that the games get closer as it goes on."""

from bot.language import Phrase
from bot.pairing.americano import Americano, Turns
from bot.pairing.boards import Sides
from bot.pairing.snapshot import NextRound, Snapshot


class Mexicano(Americano):
    key = "mexicano"
    title = Phrase("Mexicano")
    summary = Phrase("Doubles, with partners and opponents by the table")

    def games(self, event: Snapshot, wanted: NextRound, due: Turns) -> list[Sides]:
        """Takes the players in fours from the top of the table. In each, the first and the fourth are partners."""
        table = list(self.scores(event))
        may = sorted((e for e in table if e in due.may), key=lambda entrant: entrant not in due.rested_last)
        playing = set([*due.must, *may][: due.places])
        order = [entrant for entrant in table if entrant in playing]
        fours = (order[start : start + 4] for start in range(0, len(order), 4))
        return [((first, fourth), (second, third)) for first, second, third, fourth in fours]

    def advice(self, event: Snapshot) -> list[tuple[str, list[str]]]:
        """Gives no warning of repeated partners, since the table alone chooses them."""
        return []
