"""An event's table, how each rank came about, any one round, and the list of events."""

from dataclasses import replace
from functools import partial

from bot.figures import plain
from bot.pairing.boards import Board, TieBreak
from bot.pairing.fide import Figure
from bot.pairing.table import Line
from bot.render.document import half_points
from bot.services.core.paging import Page
from bot.services.events import documents
from bot.services.events.state import State
from bot.services.events.views import Listed, RoundView, TableView
from bot.services.events.wording import tiebreak_name
from bot.ui import actions
from bot.ui.cards import Button, Menu, Reply, card, footer_of, pager
from bot.ui.events.wording import board_lines, describe, legend, opponents, short
from bot.ui.text import bold, escape
from bot.words import MEDALS, counted, listed, ordinal

MOST_GAMES_BESIDE_A_TABLE = 10
_MEANINGS: dict[TieBreak, str] = {
    "direct": "the place among those who are level, by their games with each other",
    "score_difference": "{unit} won in the games, less {unit} lost",
    "buchholz_cut1": "the opponents' points, less the weakest",
    "buchholz": "the opponents' points",
    "sonneborn_berger": "each opponent's points, times the points taken from them",
    "wins": "rounds that scored as a win",
}
_ENDINGS = {
    "win": "beat", "draw": "drew with", "loss": "lost to", "forfeit-win": "won by forfeit against",
    "forfeit-loss": "forfeited to", "double-forfeit": "did not play", None: "has yet to finish with",
}  # fmt: skip


def _marks(view: TableView) -> dict[int, str]:
    """Returns what stands after each name: why it ranks last, or in a final table, where it goes."""
    state, is_ended = view.state, view.state.event.status == "ended"
    tables = (lines for lines in view.tables.values() if is_ended or lines[0].is_placed)
    marks = {line.entrant: " (no games)" for lines in tables for line in lines if not line.is_placed}
    marks |= dict.fromkeys(state.left, " (left)")
    for box in state.honours().values() if is_ended else ():
        for entrant, arrow in ((box.up, "▲"), (box.down, "▼")):
            if entrant:
                marks[entrant] = f"{marks.get(entrant, '')} {arrow}"
    return marks


def table(view: TableView) -> Reply:
    state, event = view.state, view.state.event
    lines, box, marks = [bold(event.name)], 0, _marks(view)
    for line in view.lines:
        entrant = state.entrants[line.entrant]
        if entrant.box != box:
            box = entrant.box
            lines.append(f"**Box {box}**")
        scored = f" {half_points(line.points):>4}" if state.format.ranks_by_points else ""
        figures = f"{line.rank:>2}{scored}".replace(" ", "\u00a0")
        row = f"`{figures}` {escape(short(state, line.entrant))}{marks.get(line.entrant, '')}"
        tiebreaks = " / ".join(plain(figure.value) for figure in line.figures)
        lines.append(f"{row} · {tiebreaks}" if tiebreaks else row)
    tiebreaks = " / ".join(tiebreak_name(state, name) for name in event.tiebreaks)
    how = f"{state.format.caption} · {tiebreaks}".removesuffix(" · ")
    if not view.lines:
        return Reply(card("Table", [*lines, "No round has been posted yet."]))
    options = [(short(state, line.entrant), line.entrant) for line in view.lines]
    buttons = [
        *pager(view.page, partial(actions.ShowTable, event.id)),
        Button("Games", actions.ShowRound(event.id, 0, 1)),
    ]
    embed = card("Final table" if event.status == "ended" else "Table", lines, footer=footer_of(how, page=view.page))
    return Reply(embed, [[Menu("Whose games and tie-breaks?", actions.ExplainRank(event.id), options)], buttons])


def overview(view: TableView) -> Reply:
    """The table, with the newest round below it."""
    state, reply = view.state, table(view)
    number = state.current_round
    games = state.of_round(number)
    if len(games) <= MOST_GAMES_BESIDE_A_TABLE:
        reply.embed.add_field(name=f"Round {number}", value="\n".join(board_lines(state, games))[:1024], inline=False)
    return replace(reply, picture=documents.for_a_phone(state, view.tables))


def _meaning(state: State, name: TieBreak) -> str:
    return f"{_MEANINGS[name].format(unit=state.margins.unit).capitalize()}."


def _sum(name: TieBreak, figure: Figure) -> str:
    if name == "direct":
        return f"**{plain(figure.value)}**" if figure.value else "does not decide"
    terms = [
        f"~~{plain(value)}~~" if number in figure.cut_rounds else plain(value)
        for number, value in sorted(figure.by_round.items())
    ]
    return f"{' + '.join(terms)} = **{plain(figure.value)}**" if len(terms) > 1 else f"**{plain(figure.value)}**"


def _what_happened(state: State, board: Board, entrant: int) -> str:
    if board.is_bye:
        return "bye"
    others = escape(opponents(state, board, entrant))
    if len(board.places) > 2:
        return f"came {ordinal(board.places[board.side_of(entrant)])} against {others}"
    return f"{_ENDINGS[board.ending_for(entrant)]} {others}"


def explanation(state: State, line: Line) -> Reply:
    games = []
    for board in state.boards:
        if line.entrant in board.entrants:
            is_scored = board.ending and state.format.ranks_by_points
            scored = f" · {half_points(state.points_for(board, line.entrant))}" if is_scored else ""
            games.append(f"`{board.round}` {_what_happened(state, board, line.entrant)}{scored}")
    fields = [
        (tiebreak_name(state, name), [_sum(name, figure), f"*{_meaning(state, name)}*"])
        for name, figure in zip(state.event.tiebreaks, line.figures, strict=False)
    ]
    total = f", on {half_points(line.points)}" if state.format.ranks_by_points else ""
    footer = "Sums go round by round. FIDE's rules give an unplayed round a stand-in opponent." if fields else ""
    heading = f"{bold(short(state, line.entrant))}: rank {line.rank}{total}"
    why = [] if line.is_placed else ["Whoever has played no game ranks last."]
    return Reply(card("How it adds up", [heading, *why, *games], fields, footer=footer), private=True)


def one_round(view: RoundView) -> Reply:
    state, event = view.state, view.state.event
    footer = footer_of(legend(state, view.pairings), page=view.page)
    embed = card(f"Round {view.number}", [bold(event.name), *board_lines(state, view.pairings)], footer=footer)
    rounds = [
        Button(f"Round {number}", actions.ShowRound(event.id, number, 0))
        for number in (view.number - 1, view.number + 1)
        if 1 <= number <= event.posted
    ]
    rounds.append(Button("Table", actions.ShowTable(event.id, 1)))
    if event.status == "running":
        rounds.append(Button("My game", actions.MyGame(event.id)))
    return Reply(embed, [pager(view.page, partial(actions.ShowRound, event.id, view.number)), rounds])


def listing(page: Page, found: list[Listed]) -> Reply:
    lines = []
    for event, entrants, winners, otherwise in found:
        outcome = f"{MEDALS[1]} {escape(listed(winners, 3)[:150])}" if winners else otherwise
        lines.append(
            f"{bold(event.name)} · {outcome}\n*{describe(event)} · {counted(entrants, 'entrant')} · {event.started}*"
        )
    lines = lines or ["There is none yet. An organiser starts one with `/event create`."]
    return Reply(card("Events", lines, footer=footer_of(page=page)), [pager(page, actions.TurnEvents)])
