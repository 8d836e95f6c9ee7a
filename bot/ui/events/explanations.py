"""How one line of an event's table adds up: the entrant's games, and each tie-break's arithmetic."""

from math import inf

from bot.figures import plain
from bot.pairing.boards import MOST_ROUNDS, RATIOS, SHARES, Board, Figure, Quotient, TieBreak
from bot.pairing.snapshot import Working
from bot.pairing.table import Line
from bot.render.document import half_points
from bot.services.events.state import State
from bot.services.events.wording import tiebreak_name
from bot.ui.cards import Reply, card
from bot.ui.events.wording import opponents, short
from bot.ui.text import bold, escape
from bot.words import capitalised, ordinal

GAMES_IN_THE_TEXT = 32
_MEANINGS: dict[TieBreak, str] = {
    "direct": "the place among those who are level, by their games with each other",
    "score_difference": "{unit} won in the games, less {unit} lost",
    "buchholz_cut1": "the opponents' points, less the weakest",
    "buchholz": "the opponents' points",
    "sonneborn_berger": "each opponent's points, times the points taken from them",
    "wins": "rounds that scored as a win",
    "set_ratio": "sets won over sets lost, in the games among those who are level",
    "point_ratio": "points won over points lost, in the games among those who are level",
    "omw": "the mean of the opponents' shares of the points that they could have had, each at least ⅓",
    "gw": "3 for a game won and 1 for a drawn one, over 3 for each game; at least ⅓",
    "ogw": "the mean of the opponents' game wins",
}
_FOOTNOTES: dict[tuple[TieBreak, ...], str] = {
    ("score_difference", "buchholz_cut1", "buchholz", "sonneborn_berger", "wins"): (
        "Sums go round by round. FIDE's rules give an unplayed round a stand-in opponent."
    ),
    RATIOS: "After a ratio has split them, those who are still level start again among themselves.",
    SHARES: "A bye is a 2-0 win and no opponent. A match with no score counts as one game.",
}
_ENDINGS = {
    "win": "beat", "draw": "drew with", "loss": "lost to", "forfeit-win": "won by forfeit against",
    "forfeit-loss": "forfeited to", "double-forfeit": "did not play", None: "has yet to finish with",
}  # fmt: skip


def _meaning(state: State, name: TieBreak) -> str:
    return f"{capitalised(_MEANINGS[name].format(unit=state.margins.unit))}."


def _sum(figure: Figure) -> str:
    terms = [
        f"~~{plain(value)}~~" if number in figure.cut_rounds else plain(value)
        for number, value in sorted(figure.by_round.items())
    ]
    total = f"**{plain(figure.value or 0)}**"
    return f"{' + '.join(terms)} = {total}" if len(terms) > 1 else total


def _division(quotient: Quotient) -> str:
    above, below, _ = quotient
    value = above / below if below else inf
    return f"{plain(above)} ÷ {plain(below)}" + (
        ", which beats any ratio" if value == inf else f" = **{plain(value, 4)}**"
    )


def _share(figure: Figure) -> str:
    """Returns the arithmetic of a card game's tie-break: a mean over the opponents, or else one division."""
    terms, value = [plain(share, 4) for _, share in sorted(figure.by_round.items())], plain(figure.value or 0, 4)
    if len(terms) > 1:
        return f"({' + '.join(terms)}) ÷ {len(terms)} = **{value}**"
    for above, below, _ in figure.quotients:
        if below:
            return f"{plain(above)} ÷ {plain(below)}{', raised to' if 3 * above < below else ' ='} **{value}**"
    return f"**{value}**"


def _arithmetic(name: TieBreak, figure: Figure) -> list[str]:
    if name in RATIOS and figure.quotients:
        return [f"Among {quotient.among}: {_division(quotient)}" for quotient in figure.quotients]
    if figure.lacks_a_score:
        return [
            f"does not decide, since a game among them has no {'score' if name == 'set_ratio' else 'points by set'}"
        ]
    if name in (*RATIOS, "direct") and not figure.value:
        return ["does not decide"]
    return [_share(figure) if name in SHARES else _sum(figure)]


def _what_happened(state: State, board: Board, entrant: int) -> str:
    if board.is_bye:
        return state.format.bye_names.get(board.ending, "bye")
    others = escape(opponents(state, board, entrant))
    if len(board.places) > 2:
        return f"came {ordinal(board.places[board.side_of(entrant)])} against {others}"
    if partners := [other for other in board.sides[board.side_of(entrant)] if other != entrant]:
        others += f", with {escape(short(state, *partners))}"
    if board.is_postponed and board.is_unplayed:
        return f"has a postponed game with {others}"
    return f"{_ENDINGS[board.ending_for(entrant)]} {others}"


def _game_lines(state: State, entrant: int, working: Working | None) -> list[str]:
    lines, own = [], working and working.by_board
    for board in (board for board in state.boards if entrant in board.entrants):
        scored = own.get(board.id) if own else None
        if own is None and board.ending and state.format.ranks_by_points:
            scored = half_points(state.points_for(board, entrant))
        lines.append(f"`{board.round}` {_what_happened(state, board, entrant)}" + (f" · {scored}" if scored else ""))
    return lines


def explanation(state: State, line: Line) -> Reply:
    working = state.format.working(state.snapshot, line.entrant)
    games = _game_lines(state, line.entrant, working)
    if len(games) > MOST_ROUNDS:
        games = [f"*The newest {MOST_ROUNDS} of {len(games)}:*", *games[-MOST_ROUNDS:]]
    fields = [
        (tiebreak_name(state, name), [*_arithmetic(name, figure), f"*{_meaning(state, name)}*"])
        for name, figure in zip(state.event.tiebreaks, line.figures, strict=False)
    ]
    total = f", on {state.written(line.points)}" if state.format.ranks_by_points else ""
    footer = " ".join(text for names, text in _FOOTNOTES.items() if not set(names).isdisjoint(state.event.tiebreaks))
    lines = [f"{bold(short(state, line.entrant))}: rank {line.rank}{total}"]
    lines += [] if line.is_placed else [state.format.unplaced_rule]
    if working:  # Its lines are longer, and an embed holds more in its fields.
        lines, footer = [*lines, *working.opening], working.footer
        games, fields = games[:GAMES_IN_THE_TEXT], [("\u200b", games[GAMES_IN_THE_TEXT:]), *fields]
    return Reply(card("How it adds up", [*lines, *games], fields, footer=footer), private=True)
