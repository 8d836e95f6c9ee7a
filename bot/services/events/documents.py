"""An event as a document: its pairings, its crosstable or its bracket."""

from collections.abc import Sequence
from dataclasses import replace

from bot.figures import plain
from bot.pairing.boards import FORMAT_NAMES, WRITTEN, Ending, TieBreak
from bot.pairing.brackets import Bracket
from bot.pairing.table import Line
from bot.render import brackets
from bot.render.brackets import Slot, Tie
from bot.render.document import Column, Document, Drawing, Table, Value, half_points
from bot.services.events.state import State
from bot.services.events.wording import tiebreak_name
from bot.storage.pairings import Pairing
from bot.words import counted

PHONE_ROWS, PHONE_COLUMNS, PHONE_SECTIONS = 20, 10, 3
MOST_ROUND_COLUMNS = 20
_MARKS: dict[Ending | None, str] = {
    "win": "1", "draw": "½", "loss": "0", "forfeit-win": "+", "forfeit-loss": "−", "double-forfeit": "−", None: "",
}  # fmt: skip
_SHORT: dict[TieBreak, str] = {
    "direct": "DE", "score_difference": "+/−", "buchholz_cut1": "BH1", "buchholz": "BH", "sonneborn_berger": "SB",
    "wins": "Wins",
}  # fmt: skip


def _document(state: State, what: str, blocks: Sequence[Table | Drawing]) -> Document:
    event = state.event
    about = [
        what,
        FORMAT_NAMES[event.format],
        counted(len(state.entrants), "entrant"),
        f"{event.started.day} {event.started:%b %Y}",
    ]
    return Document(event.name, " · ".join(filter(None, about)), blocks)


def _written(state: State, pairing: Pairing) -> str:
    if pairing.black is None:
        return "bye" if state.is_knockout else f"bye, {half_points(state.event.points.of(pairing.ending))}"
    points = pairing.game.points if pairing.game and pairing.ending else None
    if points and points[0] != points[1]:
        return f"{plain(points[0])}–{plain(points[1])}"
    return WRITTEN[pairing.ending] if pairing.ending else ""


def pairings_table(state: State, shown: Sequence[Pairing]) -> Table:
    columns = [
        Column("round", None),
        Column("board", "Board"),
        Column("player1", "Player" if state.is_knockout else "White or home", "name"),
        Column(None, "Result", "blank"),
        Column("player2", "Opponent" if state.is_knockout else "Black or away", "name"),
        *(Column(key, None) for key in ("result", "points1", "points2", "match")),
    ]
    rows: list[Sequence[Value]] = []
    starts: dict[int, int] = {}
    for pairing in shown:
        starts.setdefault(pairing.round, len(rows))
        game = pairing.game if pairing.ending else None
        first, second = state.name(pairing.white), state.name(pairing.black) if pairing.black else None
        played = (*(game.points or (None, None)), game.number) if game else (None, None, None)
        rows.append(
            (pairing.round, pairing.board or None, first, _written(state, pairing), second, pairing.ending, *played)
        )
    return Table("", columns, rows, {start: f"Round {number}" for number, start in starts.items() if len(starts) > 1})


def pairings_document(state: State, number: int | None) -> Document:
    """By default the round that is being played, or the whole draw of an all-play-all."""
    if number is None and state.is_all_play_all:
        return _document(state, "", [pairings_table(state, state.posted)])
    number = number or state.current_round
    return _document(state, f"Round {number}", [pairings_table(state, state.of_round(number))])


def _cell(state: State, entrant: int, games: Sequence[Pairing], numbers: dict[int, int]) -> str:
    """Under an opponent's number, the results against them; under a round, whom they met too."""
    marks = []
    for board in (pairing.as_board() for pairing in games):
        opponent, mark = board.opponent_of(entrant), _MARKS.get(board.ending_for(entrant), "")
        if opponent is None:
            marks.append(f"bye\u00a0{half_points(state.event.points.of(board.ending))}")
        elif state.is_all_play_all:
            marks.append(mark)
        else:
            marks.append(f"{numbers[opponent]}{'w' if board.white == entrant else 'b'}{mark}")
    return "\u00a0".join(filter(None, marks))


def _crosstable(state: State, box: int, lines: Sequence[Line], most_columns: int) -> Table:
    event, numbers = state.event, {line.entrant: number for number, line in enumerate(lines, 1)}
    games: dict[tuple[int, int | None], list[Pairing]] = {}
    for pairing in state.posted:
        for entrant in numbers.keys() & pairing.entrants:
            column = (
                numbers.get(pairing.as_board().opponent_of(entrant) or 0) if state.is_all_play_all else pairing.round
            )
            games.setdefault((entrant, column), []).append(pairing)
    across = range(1, (len(lines) if state.is_all_play_all else event.posted) + 1)
    across = across if len(across) <= most_columns and not state.is_knockout else range(0)
    needs_numbers = across and any(line.rank != numbers[line.entrant] for line in lines)  # Cells refer to them.
    tiebreaks = event.tiebreaks if lines and lines[0].figures else ()
    columns = [
        Column("rank", "Rank" if needs_numbers else "#"),
        Column(None, "No." if needs_numbers else None),
        Column("player", "Player", "name"),
        *(Column(None, str(n) if state.is_all_play_all else f"R{n}", "mark") for n in across),
        Column("points", "Pts", "points"),
        *(Column(name, _SHORT[name], is_detail=True) for name in tiebreaks),
        Column("box" if event.format == "boxes" else None, None),
    ]
    rows: list[Sequence[Value]] = []
    for line in lines:
        own = numbers[line.entrant]
        cells = [
            "×"
            if state.is_all_play_all and n == own
            else _cell(state, line.entrant, games.get((line.entrant, n), ()), numbers)
            for n in across
        ]
        rows.append(
            (line.rank, own, state.name(line.entrant), *cells, line.points, *(f.value for f in line.figures), box)
        )
    notes = [f"{_SHORT[name]}: {tiebreak_name(state, name)}." for name in tiebreaks if name != "wins"]
    if across and not state.is_all_play_all:
        notes.insert(0, "3w1: had White against number 3, and won.")
    if across and any(pairing.is_forfeit for pairing in state.posted):
        notes.append("+ and −: forfeits.")
    return Table(f"Box {box}" if box else "", columns, rows, note=" ".join(notes))


def _crosstables(state: State, tables: dict[int, list[Line]], most_columns: int) -> list[Table]:
    found = [_crosstable(state, box, lines, most_columns) for box, lines in tables.items()]
    if any(lines[0].is_placed and not lines[-1].is_placed for lines in tables.values()):
        found[-1] = replace(found[-1], note=f"{found[-1].note} Whoever has played no game ranks last.".strip())
    return [*(replace(table, note="") for table in found[:-1]), *found[-1:]]


def ranks_table(state: State) -> Table:
    """Every box in one, for a file."""
    tables = _crosstables(state, state.tables(), 0)
    return replace(tables[0], rows=[row for table in tables for row in table.rows])


def _slots(state: State, known: Sequence[int | None], pairing: Pairing | None) -> tuple[Slot, Slot]:
    slots = []
    for entrant in known:
        score, has_won = "", False
        if pairing and entrant in pairing.entrants and entrant:
            has_won = pairing.as_board()._replace(ending=pairing.advanced).ending_for(entrant) in ("win", "forfeit-win")
            if pairing.game and pairing.ending and pairing.game.points:
                score = plain(pairing.game.points[pairing.entrants.index(entrant)])
            elif pairing.is_forfeit and not has_won:
                score = "F"
        slots.append(Slot(state.name(entrant) if entrant else "", score, has_won))
    return slots[0], slots[1]


def _ties(state: State, bracket: Bracket, number: int, posted: dict[int | None, Pairing]) -> list[Tie]:
    """A node at which no game is played gives way to those before it."""
    node = bracket.nodes[number]
    sides = ("losers",) if node.side == "losers" else ("winners", "final")
    earlier = [s.number for s in node.sources if s.kind == "winner" and bracket.nodes[s.number].side in sides]
    feeders = [tie for source in earlier for tie in _ties(state, bracket, source, posted)]
    if not bracket.has_game(number):
        return feeders
    stage = bracket.stage(number) if node.side != "losers" else ""
    return [Tie(stage or f"Round {node.round}", _slots(state, bracket.known[number], posted.get(number)), feeders)]


def _bracket(state: State) -> list[Drawing]:
    bracket, posted = state.bracket(), {pairing.node: pairing for pairing in state.posted}
    losers = [number for number, node in enumerate(bracket.nodes) if node.side == "losers"]
    roots = [("", len(bracket.nodes) - 1), *(("Losers' side", number) for number in losers[-1:])]
    return [
        d for title, root in roots for tie in _ties(state, bracket, root, posted) for d in brackets.sections(title, tie)
    ]


def table_document(state: State) -> Document:
    what = "Final table" if state.event.status == "ended" else f"Round {state.current_round}"
    if state.is_knockout:
        return _document(state, "", _bracket(state))
    most_columns = 32 if state.is_all_play_all else MOST_ROUND_COLUMNS
    return _document(state, what if state.goes_by_rounds else "", _crosstables(state, state.tables(), most_columns))


def for_a_page(state: State) -> Document:
    document = table_document(state)
    if state.event.status == "running" and state.goes_by_rounds:
        games = replace(
            pairings_table(state, state.of_round(state.current_round)), title=f"Round {state.current_round}"
        )
        return replace(document, blocks=[*document.blocks, games])
    return document


def for_a_phone(state: State, tables: dict[int, list[Line]] | None = None) -> Document:
    """Without `tables`, by the ranks of an event that has ended."""
    if state.is_knockout:
        everything = _bracket(state)
        names = {state.name(entrant)[:8] for entrant in state.entrants}
        reached = [drawing for drawing in everything if any(label.text[:8] in names for label in drawing.labels)]
        shown = everything if len(everything) <= PHONE_SECTIONS else reached[-PHONE_SECTIONS:]
        return replace(
            _document(state, "", shown), footer="" if shown == everything else "/export has the whole bracket."
        )
    bare = {
        box: [line._replace(figures=()) for line in lines] for box, lines in (tables or state.final_tables()).items()
    }
    return _document(state, "", _crosstables(state, bare, PHONE_COLUMNS)).cut(PHONE_ROWS)
