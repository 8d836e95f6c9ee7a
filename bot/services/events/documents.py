"""An event as a document: its crosstable or its bracket."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.figures import plain
from bot.language import Phrase, tr
from bot.pairing.boards import RATIOS, SHARES, Board, Ending, TieBreak
from bot.pairing.table import Line
from bot.render.document import Column, ColumnKind, Document, Table, Value, half_points
from bot.services.events import bracket_drawings
from bot.services.events.pairing_documents import event_document, pairings_table, round_tables
from bot.services.events.state import State
from bot.services.events.wording import tiebreak_name
from bot.storage.tags import Tag
from bot.words import with_label

PHONE_ROWS, PHONE_COLUMNS = 20, 10
PHONE_WHOLE_SECTIONS, PHONE_SECTIONS = 4, 3  # A double knock-out of 16 has four drawings, and is shown whole.
MOST_ROUND_COLUMNS, MOST_OPPONENT_COLUMNS = 20, 32
PART_WIDTH = 3  # A column that a format adds costs so many rounds, or names would be broken to fit the page.
_MARKS: dict[Ending | None, str] = {
    "win": "1", "draw": "½", "loss": "0", "forfeit-win": "+", "forfeit-loss": "−", "double-forfeit": "−", None: "",
}  # fmt: skip
_WHITE, _BLACK = Phrase("w", context="stands for White"), Phrase("b", context="stands for Black")
_SHORT: dict[TieBreak, Phrase | str] = {
    "direct": Phrase("DE", context="stands for direct encounter"),
    "score_difference": "+/−",
    "buchholz_cut1": Phrase("BH1", context="stands for Buchholz cut 1"),
    "buchholz": Phrase("BH", context="stands for Buchholz"),
    "sonneborn_berger": Phrase("SB", context="stands for Sonneborn-Berger"),
    "wins": Phrase("Wins"),
    "set_ratio": Phrase("Sets"),
    "point_ratio": Phrase("Points"),
    "omw": Phrase("OMW", context="stands for opponents' match-win percentage"),
    "gw": Phrase("GW", context="stands for game-win percentage"),
    "ogw": Phrase("OGW", context="stands for opponents' game-win percentage"),
}


def figure_kind(name: TieBreak) -> ColumnKind:
    return "ratio" if name in (*RATIOS, *SHARES) else "place" if name == "direct" else "number"


def _mark(state: State, board: Board, entrant: int, numbers: Mapping[int, int]) -> str:
    """Returns what one board shows in an entrant's row. `numbers` are the entrants' row numbers."""
    result, scored = _MARKS.get(board.ending_for(entrant), ""), half_points(state.points_for(board, entrant))
    if board.ending in state.format.bye_names:
        return str(state.format.bye_marks.get(board.ending, ""))
    if board.is_bye:
        return tr("bye") + f"\u00a0{scored}"
    if state.format.layout == "crosstable":
        if state.format.has_groups and board.scores:
            return "–".join(map(plain, board.scores[:: 1 if entrant == board.white else -1]))
        return result
    if board.is_forfeit and state.format.needs_scores:
        return result
    if not _names_opponents(state):
        return scored if board.ending else ""
    ((opponent,),) = board.opponents_of(entrant)
    return f"{numbers[opponent]}{_WHITE if board.white == entrant else _BLACK}{result}"


def _names_opponents(state: State) -> bool:
    """Whether a round's cell reads like 3w1, as in chess. Otherwise it holds the points that were scored."""
    return state.format.layout == "rounds" and state.format.is_one_against_one and state.shows_sides


def _cells(state: State, numbers: Mapping[int, int]) -> dict[tuple[int, int], str]:
    """Returns a box's cells by entrant and column. A column is a round, or in a crosstable an opponent's number."""
    marks: dict[tuple[int, int], list[str]] = {}
    for board in state.boards:
        for entrant in numbers.keys() & board.entrants:
            columns = [board.round]
            if state.format.layout == "crosstable":
                columns = [numbers.get(other, 0) for side in board.opponents_of(entrant) for other in side]
            for column in columns:
                marks.setdefault((entrant, column), []).append(_mark(state, board, entrant, numbers))
    cells = {key: "\u00a0".join(filter(None, own)) for key, own in marks.items()}
    diagonal = numbers.items() if state.format.layout == "crosstable" else ()
    return cells | dict.fromkeys(diagonal, "×")


def _key(state: State, tiebreaks: Sequence[TieBreak], *, has_cells: bool) -> str:
    """Returns the note that explains a table's cells and abbreviations."""
    notes = [with_label(_SHORT[name], f"{tiebreak_name(state, name)}.") for name in tiebreaks if name != "wins"]
    if state.format.table_note:
        notes.append(str(state.format.table_note))
    if has_cells and _names_opponents(state):
        cell, side = f"3{_WHITE}1", state.style.sides[0].label
        notes.insert(0, tr("{cell}: had {side} against number 3, and won.", cell=cell, side=side))
    if has_cells and any(pairing.is_forfeit for pairing in state.posted):
        notes.append(tr("+ and −: forfeits."))
    return " ".join(notes)


def _round_heading(number: int) -> str:
    return tr("R{number}", context="stands for round", number=number)


def _crosstable(state: State, box: int, lines: Sequence[Line], most_columns: int) -> Table:
    """Returns one box's table. It has a column for each round or opponent, unless that is over `most_columns`."""
    event, layout = state.event, state.format.layout
    numbers = {line.entrant: number for number, line in enumerate(lines, 1)}
    count = {"rounds": event.posted, "crosstable": len(lines), "bracket": 0, "positions": 0}[layout]
    across = range(1, count + 1) if count <= most_columns else range(0)
    cells = _cells(state, numbers) if across else {}
    needs_numbers = across and any(line.rank != numbers[line.entrant] for line in lines)  # Cells cite row numbers.
    tiebreaks = event.tiebreaks if lines and lines[0].figures else ()
    shown = state.shown_tiebreaks if tiebreaks else []
    columns = [
        Column("rank", tr("Rank") if needs_numbers else "#"),
        Column(None, tr("No.", context="stands for number") if needs_numbers else None),
        Column("player", tr("Player"), "name"),
        *(Column(None, _round_heading(n) if layout == "rounds" else str(n), "mark") for n in across),
        Column(
            state.format.points_column.key,
            str(state.format.points_column.heading) if state.format.ranks_by_points else None,
            "score" if state.format.shows_tenths else "points",
        ),
        *(Column(p.key, str(p.heading), "tenths" if p.shows_tenths else "number") for p in state.format.parts),
        *(
            Column(name, str(_SHORT[name]) if name in shown else None, figure_kind(name), is_detail=True)
            for name in tiebreaks
        ),
        Column("box" if state.format.has_boxes else None, None),
    ]
    rows: list[Sequence[Value]] = []
    for line in lines:
        marks, figures = [cells.get((line.entrant, n), "") for n in across], [figure.value for figure in line.figures]
        scores = line.points, *line.parts
        rows.append((line.rank, numbers[line.entrant], state.name(line.entrant), *marks, *scores, *figures, box))
    return Table(state.box_title(box) if box else "", columns, rows, note=_key(state, shown, has_cells=bool(across)))


def _crosstables(state: State, tables: dict[int, list[Line]], most_columns: int) -> list[Table]:
    found = [_crosstable(state, box, lines, most_columns) for box, lines in tables.items()]
    if any(lines[0].is_placed and not all(line.is_placed for line in lines) for lines in tables.values()):
        found[-1] = replace(found[-1], note=f"{found[-1].note} {state.format.unplaced_rule}".strip())
    return [*(replace(table, note="") for table in found[:-1]), *found[-1:]]


def ranks_table(state: State, tag: Tag | None = None) -> Table:
    """Returns all boxes as one table, for a spreadsheet."""
    tables = _crosstables(state, state.tables(tag), 0)
    return replace(tables[0], rows=[row for table in tables for row in table.rows])


def table_document(state: State, tag: Tag | None = None) -> Document:
    if tag:  # The cells of rounds and opponents would cite rows that are left out.
        return event_document(state, tag.name, _crosstables(state, state.tables(tag), 0))
    if bracket := state.format.bracket(state.snapshot):
        return event_document(state, "", bracket_drawings.drawings(state, bracket))
    stage = tr("Final table") if state.event.status == "ended" else tr("Round {number}", number=state.current_round)
    most_columns = MOST_OPPONENT_COLUMNS if state.format.layout == "crosstable" else MOST_ROUND_COLUMNS
    most_columns -= PART_WIDTH * len(state.format.parts)
    tables = _crosstables(state, state.tables(), most_columns)
    return event_document(state, "" if state.format.is_drawn_whole else stage, tables)


def for_a_page(state: State) -> Document:
    """Returns the event's part of a web page: its table, and the round that is being played."""
    document = table_document(state)
    if state.format.has_challenges and state.undecided:
        games = replace(pairings_table(state, state.undecided), title=tr("Open challenges"))
        return replace(document, blocks=[*document.blocks, games])
    if state.event.status == "running" and not state.format.is_drawn_whole:
        playing = round_tables(state, state.current_round, tr("Round {number}", number=state.current_round))
        return replace(document, blocks=[*document.blocks, *playing])
    return document


def for_a_phone(state: State, tables: dict[int, list[Line]] | None = None, tag: Tag | None = None) -> Document:
    """Returns the picture under a message. Without `tables` it uses the stored ranks of an event that has ended."""
    if not tag and (bracket := state.format.bracket(state.snapshot)):
        sections = bracket_drawings.sections(state, bracket)
        if len(sections) <= PHONE_WHOLE_SECTIONS:
            return event_document(state, "", [section.drawing for section in sections])
        shown = bracket_drawings.in_brief(sections, PHONE_SECTIONS)
        return replace(event_document(state, "", shown), footer=tr("/export has the whole bracket."))
    bare = {
        box: [line._replace(figures=()) for line in lines] for box, lines in (tables or state.final_tables()).items()
    }
    most_columns = 0 if tag or state.format.parts else PHONE_COLUMNS
    return event_document(state, tag.name if tag else "", _crosstables(state, bare, most_columns)).cut(PHONE_ROWS)
