"""How one line of an event's table adds up: the entrant's games, and each tie-break's arithmetic."""

from bot.figures import plain
from bot.language import Phrase, tr
from bot.pairing.boards import MOST_ROUNDS, RATIOS, SHARES, Board, Ending, Figure, Quotient, TieBreak
from bot.pairing.snapshot import Working
from bot.pairing.table import Line
from bot.render.document import half_points, shown
from bot.services.events.margins import Unit
from bot.services.events.state import State
from bot.services.events.wording import bye_name, tiebreak_name
from bot.ui.cards import Reply, card
from bot.ui.events.wording import opponents, short
from bot.ui.text import bold, escape
from bot.words import ordinal

GAMES_IN_THE_TEXT = 32
_MEANINGS: dict[TieBreak, Phrase] = {
    "direct": Phrase("The place among those who are level, by their games with each other."),
    "buchholz_cut1": Phrase("The opponents' points, less the weakest."),
    "buchholz": Phrase("The opponents' points."),
    "sonneborn_berger": Phrase("Each opponent's points, times the points taken from them."),
    "wins": Phrase("Rounds that scored as a win."),
    "set_ratio": Phrase("Sets won over sets lost, in the games among those who are level."),
    "point_ratio": Phrase("Points won over points lost, in the games among those who are level."),
    "omw": Phrase("The mean of the opponents' shares of the points that they could have had, each at least ⅓."),
    "gw": Phrase("3 for a game won and 1 for a drawn one, over 3 for each game; at least ⅓."),
    "ogw": Phrase("The mean of the opponents' game wins."),
}
_SCORE_DIFFERENCES: dict[Unit, Phrase] = {
    "points": Phrase("Points won in the games, less points lost."),
    "sets": Phrase("Sets won in the games, less sets lost."),
    "sets and points": Phrase("Sets and points won in the games, less sets and points lost."),
}
_FOOTNOTES: dict[tuple[TieBreak, ...], Phrase] = {
    ("score_difference", "buchholz_cut1", "buchholz", "sonneborn_berger", "wins"): Phrase(
        "Sums go round by round. FIDE's rules give an unplayed round a stand-in opponent."
    ),
    RATIOS: Phrase("After a ratio has split them, those who are still level start again among themselves."),
    SHARES: Phrase("A bye is a 2-0 win and no opponent. A match with no score counts as one game."),
}
_ENDINGS: dict[Ending | None, Phrase] = {
    "win": Phrase("beat {opponent}"),
    "draw": Phrase("drew with {opponent}"),
    "loss": Phrase("lost to {opponent}"),
    "forfeit-win": Phrase("won by forfeit against {opponent}"),
    "forfeit-loss": Phrase("forfeited to {opponent}"),
    "double-forfeit": Phrase("did not play {opponent}"),
    None: Phrase("has yet to finish with {opponent}"),
}


def _meaning(state: State, name: TieBreak) -> Phrase:
    return _SCORE_DIFFERENCES[state.margins.unit] if name == "score_difference" else _MEANINGS[name]


def _sum(figure: Figure) -> str:
    terms = [
        f"~~{plain(value)}~~" if number in figure.cut_rounds else plain(value)
        for number, value in sorted(figure.by_round.items())
    ]
    total = f"**{plain(figure.value or 0)}**"
    return f"{' + '.join(terms)} = {total}" if len(terms) > 1 else total


def _division(quotient: Quotient) -> str:
    above, below, _ = quotient
    division = f"{plain(above)} ÷ {plain(below)}"
    if not below:
        return tr("{division}, which beats any ratio", division=division)
    return f"{division} = **{plain(above / below, 4)}**"


def _share(figure: Figure) -> str:
    """Returns the arithmetic of a card game's tie-break: a mean over the opponents, or else one division."""
    terms, value = [plain(share, 4) for _, share in sorted(figure.by_round.items())], plain(figure.value or 0, 4)
    if len(terms) > 1:
        return f"({' + '.join(terms)}) ÷ {len(terms)} = **{value}**"
    for above, below, _ in figure.quotients:
        if below:
            division = f"{plain(above)} ÷ {plain(below)}"
            if 3 * above < below:
                return tr("{division}, raised to **{value}**", division=division, value=value)
            return f"{division} = **{value}**"
    return f"**{value}**"


def _arithmetic(name: TieBreak, figure: Figure) -> list[str]:
    if name in RATIOS and figure.quotients:
        return [tr("Among {number}: {division}", number=q.among, division=_division(q)) for q in figure.quotients]
    if figure.lacks_a_score and name == "set_ratio":
        return [tr("does not decide, since a game among them has no score")]
    if figure.lacks_a_score:
        return [tr("does not decide, since a game among them has no points by set")]
    if name in (*RATIOS, "direct") and not figure.value:
        return [tr("does not decide")]
    if name == "direct":
        return [f"**{shown(figure.value, 'place')}**"]
    return [_share(figure) if name in SHARES else _sum(figure)]


def _what_happened(state: State, board: Board, entrant: int) -> str:
    if board.is_bye:
        return bye_name(state, board.ending)
    others = escape(opponents(state, board, entrant))
    if len(board.places) > 2:
        return tr(
            "came {place} against {opponents}", place=ordinal(board.places[board.side_of(entrant)]), opponents=others
        )
    if board.is_postponed and board.is_unplayed:
        parts = [tr("has a postponed game with {opponent}", opponent=others)]
    else:
        parts = [_ENDINGS[board.ending_for(entrant)].format(opponent=others)]
    if partners := [other for other in board.sides[board.side_of(entrant)] if other != entrant]:
        parts.append(tr("with {partner}", partner=escape(short(state, *partners))))
    return ", ".join(parts)


def _game_lines(state: State, entrant: int, working: Working | None) -> list[str]:
    lines, own = [], working and working.by_board
    for board in (board for board in state.boards if entrant in board.entrants):
        scored = own.get(board.id) if own else None
        if own is None and board.ending and state.format.ranks_by_points:
            scored = half_points(state.points_for(board, entrant))
        lines.append(f"`{board.round}` {_what_happened(state, board, entrant)}" + (f" · {scored}" if scored else ""))
    return lines


def _heading(state: State, line: Line) -> str:
    name = bold(short(state, line.entrant))
    if state.is_still_in(line):
        return f"{name} ({tr('still in')})"
    if state.format.ranks_by_points:
        return tr("{name}: rank {rank}, on {points}", name=name, rank=line.rank, points=state.written(line.points))
    return tr("{name}: rank {rank}", name=name, rank=line.rank)


def explanation(state: State, line: Line) -> Reply:
    working = state.format.working(state.snapshot, line.entrant)
    games = _game_lines(state, line.entrant, working)
    if len(games) > MOST_ROUNDS:
        newest = tr("The newest {shown} of {total}:", shown=MOST_ROUNDS, total=len(games))
        games = [f"*{newest}*", *games[-MOST_ROUNDS:]]
    fields = [
        (tiebreak_name(state, name), [*_arithmetic(name, figure), f"*{_meaning(state, name)}*"])
        for name, figure in zip(state.event.tiebreaks, line.figures, strict=False)
        if name in state.shown_tiebreaks
    ]
    footer = " ".join(
        str(text) for names, text in _FOOTNOTES.items() if not set(names).isdisjoint(state.shown_tiebreaks)
    )
    lines = [_heading(state, line)]
    lines += [] if line.is_placed else [str(state.format.unplaced_rule)]
    if working:  # Its lines are longer, and an embed holds more in its fields.
        lines, footer = [*lines, *working.opening], working.footer
        games, fields = games[:GAMES_IN_THE_TEXT], [("\u200b", games[GAMES_IN_THE_TEXT:]), *fields]
    return Reply(card(tr("How it adds up"), [*lines, *games], fields, footer=footer), private=True)
