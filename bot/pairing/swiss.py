"""A Swiss, by FIDE's Dutch system."""

from collections import Counter

from bot.language import Phrase, tr, tr_count
from bot.pairing import fide, night
from bot.pairing.boards import SHARES, Board, NoLegalPairing
from bot.pairing.format import Format
from bot.pairing.night import Attender
from bot.pairing.snapshot import NextRound, Snapshot

_POINT_AS_RATING = 400  # When rematches must be allowed, close scores stand in for a night's close ratings.
_SMALL_FIELD = 10
_USUAL_ROUNDS = 4  # Assumed where the organiser has set no number.


class Swiss(Format):
    key = "swiss"
    title = Phrase("Swiss", context="event format")
    summary = Phrase("Equal scores meet, for a few rounds")
    trf_type = "Individual: Swiss-System"
    options = ("rounds", "bye_points")
    default_tiebreaks = ("buchholz_cut1", "buchholz", "sonneborn_berger", "wins")
    card_tiebreaks = SHARES

    def pair(self, event: Snapshot, wanted: NextRound) -> list[Board]:
        if wanted.allows_rematches:
            return self._pair_with_rematches(event, wanted)
        number, rounds = wanted.number, event.rounds or wanted.number + 1
        entrants, points = list(event.entrants), event.scoring.points
        try:
            return fide.dutch(number, entrants, set(wanted.entrants), event.boards, points, rounds, event.top_has_white)
        except NoLegalPairing:
            raise NoLegalPairing(
                tr(
                    "Round {number} of {event} has no pairing by the Swiss rules: "
                    "every one repeats a game, a bye or a colour too often.",
                    number=number,
                    event=event.name,
                )
            ) from None

    def _pair_with_rematches(self, event: Snapshot, wanted: NextRound) -> list[Board]:
        points, whites = event.scoring.points, Counter[int]()
        scored = self.totals(event.entrants, event.boards, points)
        for board in event.boards:
            if board.black is not None:
                whites.update({board.white: 1, board.black: -1})
        attenders = [Attender(e, scored[e] / points.win * _POINT_AS_RATING, whites[e]) for e in wanted.entrants]
        return night.pair(wanted.number, attenders, event.boards, {})

    def advice(self, event: Snapshot) -> list[tuple[str, list[str]]]:
        count = len(event.present)
        if event.posted > 1 or count > _SMALL_FIELD or (event.rounds or _USUAL_ROUNDS) < count - 2:
            return []
        warning = tr_count(
            "With {count} entrant, a Swiss may run out of legal pairings. A round robin cannot: "
            "Cancel, and /event create one with like:{event}.",
            "With {count} entrants, a Swiss may run out of legal pairings. A round robin cannot: "
            "Cancel, and /event create one with like:{event}.",
            count,
            event=event.name,
        )
        return [(tr("A small field"), [warning])]
