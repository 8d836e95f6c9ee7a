"""Ranking by points, and then by an event's tie-breaks in their order."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from bot.pairing import card_tiebreaks, fide
from bot.pairing.boards import RATIOS, SHARES, Board, Figure, Quotient, TieBreak
from bot.pairing.table import Line, Scoring, ranks_by

Figures = dict[int, Figure]  # One tie-break, by entrant.


def _score_differences(entrants: Collection[int], boards: Sequence[Board]) -> Figures:
    margins: dict[int, dict[int, float]] = {entrant: defaultdict(float) for entrant in entrants}
    for board in boards:
        if board.black is not None and board.margin:
            margins[board.white][board.round] += board.margin
            margins[board.black][board.round] -= board.margin
    return {entrant: Figure(round(sum(by_round.values()), 6), dict(by_round)) for entrant, by_round in margins.items()}


def _counted(board: Board, name: TieBreak, straight_sets: float) -> tuple[float, float] | None:
    """Returns each side's sets or points in a game, or None if its score does not say. A forfeit has only sets."""
    if board.is_forfeit:
        sets = straight_sets if name == "set_ratio" else 0
        return sets * (board.ending == "forfeit-win"), sets * (board.ending == "forfeit-loss")
    return board.tally and (board.tally.sets if name == "set_ratio" else board.tally.points)


def _ratios(name: TieBreak, ranks: Mapping[int, int], finished: Sequence[Board]) -> Figures:
    """Returns won over lost in the games among those who share a rank, as in ITTF's regulation 3.7.5.

    It does not decide among those of whom one has no such game, or one with no score: that would reward leaving it out.
    """
    straight_sets = max((max(board.tally.sets) for board in finished if board.tally), default=1)
    won, lost, unscored = defaultdict[int, float](float), defaultdict[int, float](float), set()
    for board in finished:
        if board.black is not None and ranks[board.white] == ranks[board.black]:
            if (both := _counted(board, name, straight_sets)) is None:
                unscored.add(ranks[board.white])
            for entrant, own, other in zip(board.entrants, both or (), (both or ())[::-1], strict=False):
                won[entrant] += own
                lost[entrant] += other
    sharing, undecided = Counter(ranks.values()), unscored | {ranks[e] for e in ranks if not (won[e] or lost[e])}
    return {
        e: Figure(None, lacks_a_score=rank in unscored)
        if rank in undecided
        else Figure(won[e] / lost[e] if lost[e] else math.inf, quotients=[Quotient(won[e], lost[e], sharing[rank])])
        for e, rank in ranks.items()
    }


def _own_figures(
    totals: Mapping[int, float], finished: Sequence[Board], scoring: Scoring, all_play_all: bool
) -> dict[TieBreak, Figures]:
    """Returns the event's tie-breaks that do not depend on who is level with whom."""
    found = fide.sums(list(totals), finished, scoring.points, scoring.tiebreaks, scoring.started, all_play_all)
    if "score_difference" in scoring.tiebreaks:
        found["score_difference"] = _score_differences(totals, finished)
    if not set(SHARES).isdisjoint(scoring.tiebreaks):
        found |= card_tiebreaks.figures(totals, finished, scoring.points)
    return found


def _with_later_pass(first: Figure, later: Figure) -> Figure:
    """Keeps the first figure that applied, so that all who were level then compare, and adds the later working."""
    kept = first if first.value or first.quotients else later if later.value or later.quotients else first
    return kept._replace(quotients=list(dict.fromkeys([*first.quotients, *later.quotients])))


def rank_by_points(
    totals: Mapping[int, float], boards: Sequence[Board], scoring: Scoring, *, all_play_all: bool
) -> list[Line]:
    """Ranks each entrant by their total, and then by the event's tie-breaks. The lines keep the order of `totals`.

    Whenever a ratio splits those who are level, any who are still level start again from the first tie-break.
    """
    finished, names, ranks = [board for board in boards if board.ending], scoring.tiebreaks, ranks_by(totals)
    own = _own_figures(totals, finished, scoring, all_play_all)
    shown, step = dict(own), 0
    while step < len(names):
        name, before = names[step], ranks
        if name == "direct":
            ranks, figures = fide.direct(ranks, finished, scoring.points, scoring.started, all_play_all)
        else:
            figures = _ratios(name, ranks, finished) if name in RATIOS else own[name]
            ranks = ranks_by({entrant: (-rank, figures[entrant].value or 0) for entrant, rank in ranks.items()})
        if name in shown and name not in own:
            figures = {entrant: _with_later_pass(shown[name][entrant], figures[entrant]) for entrant in figures}
        shown[name] = figures
        step = 0 if name in RATIOS and ranks != before else step + 1
    return [Line(e, ranks[e], total, [shown[name][e] for name in names]) for e, total in totals.items()]
