"""A tournament's crosstable: a column a round, or a grid of everyone against everyone.

Every game stands in it twice, so it is recognised by its two halves agreeing.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product, zip_longest
from typing import NamedTuple

from bot.errors import Refusal, quoted
from bot.formats.files import partners, units
from bot.formats.files.columns import Layout
from bot.formats.files.reading import FileRow, GameRow, LeftOut, Reading
from bot.formats.files.reasons import Why
from bot.formats.files.sheets import Cells, narrowed
from bot.formats.scores import dashes, doubtful_thousands, read_score
from bot.language import tr, tr_count
from bot.ratings.shape import places_for
from bot.words import listed, with_label

MOST_ROWS = 2000
_RESULT_FIRST = re.compile(
    r"(?P<result>[wldxf+=-]) ?(?P<colour>[wb]?) ?(?P<opponent>[0-9]{1,4}) ?\(?(?P<late>[wb]?)\)?"
)
_RESULT_LAST = re.compile(r"(?P<opponent>[0-9]{1,4}) ?(?P<colour>[wbs]) ?(?P<late>)(?P<result>1|0|½|=|1/2|0[.,]5|[+-])")
_AS_IN_GO = re.compile(r"(?P<opponent>[0-9]{1,4})(?P<result>[-+=])/?(?P<colour>[wb]?)(?P<late>)[0-9]?")
_BY_SIGN = {"w": 1.0, "+": 1.0, "d": 0.5, "=": 0.5, "l": 0.0, "-": 0.0}
_BY_FIGURE = {"1": 1.0, "0": 0.0, **dict.fromkeys(("½", "=", "1/2", "0.5", "0,5"), 0.5)}
_NO_GAME = re.compile(r"[-*x+]*|bye|[bhuzfx] ?-*0?|-[01½]|0+|[01½] ?bye")


class _Half(NamedTuple):
    """One player's cell."""

    opponent: int  # A number in the table; in a grid, a row's index.
    result: float | None  # None for a forfeit.
    home: int | None = None
    score: str | None = None


class Crosstable(NamedTuple):
    rows: Sequence[Cells]
    columns: Sequence[int]
    numbers: Sequence[int]  # What each row is called in the cells.
    is_grid: bool
    has_two_lines: bool = False


def _text(row: Cells, column: int) -> str:
    return " ".join(dashes(narrowed(row[1][column][:40])).casefold().split()) if column < len(row[1]) else ""


def _round_cell(text: str) -> _Half | None:
    for pattern, meanings in ((_RESULT_FIRST, _BY_SIGN), (_RESULT_LAST, _BY_FIGURE), (_AS_IN_GO, _BY_SIGN)):
        if found := pattern.fullmatch(text):
            home = {"w": 0, "b": 1, "s": 1}.get(found["colour"] or found["late"])
            return _Half(int(found["opponent"]), meanings.get(found["result"]), home)
    return None


def _grid_cell(text: str, opponent: int) -> _Half | None:
    if text in _BY_FIGURE or text in ("w", "d", "l"):
        return _Half(opponent, (_BY_FIGURE | _BY_SIGN)[text])
    score = None if doubtful_thousands(text) else read_score(text)
    return _Half(opponent, score.outcome, score=None if score.is_bare_result else str(score)) if score else None


def _agree(own: _Half | None, other: _Half | None, number: int) -> bool:
    if not (own and other and other.opponent == number):
        return False
    return (
        own.result == other.result
        if None in (own.result, other.result)
        else (own.result or 0) + (other.result or 0) == 1
    )


class _Cell(NamedTuple):
    row: int  # An index into the table's rows,
    text: str
    own: _Half | None
    rival: int | None  # and that of the opponent's, if the table has them.
    agrees: bool


def _cells(table: Crosstable) -> Iterator[_Cell]:
    """Round by round. In a grid, one cell for each game."""
    rows, index_of = table.rows, {number: index for index, number in enumerate(table.numbers)}
    for one, other in combinations(range(len(rows)), 2) if table.is_grid else ():
        text, mirror = _text(rows[one], table.columns[other]), _text(rows[other], table.columns[one])
        own = _grid_cell(text, other)
        yield _Cell(one, text or mirror, own, other, _agree(own, _grid_cell(mirror, one), one))
    for column, one in () if table.is_grid else product(table.columns, range(len(rows))):
        own = _round_cell(text := _text(rows[one], column))
        rival = index_of.get(own.opponent) if own else None
        theirs = None if rival is None else _round_cell(_text(rows[rival], column))
        yield _Cell(one, text, own, rival, _agree(own, theirs, table.numbers[one]))


def _agreement(table: Crosstable) -> int:
    """How many cells agree with their other half; 0 if fewer than half of those that have one do."""
    said = [cell.agrees for cell in _cells(table) if cell.own and cell.rival is not None]
    return sum(said) if 2 * sum(said) >= len(said) else 0


def _candidates(layout: Layout, rows: Sequence[Cells]) -> Iterator[Crosstable]:
    sheet, count = layout.sheet, len(rows)
    filled = {index: [text for row in rows if (text := _text(row, index))] for index in sheet.kinds}
    filled = {index: texts for index, texts in filled.items() if texts and index not in layout.answered}
    rounds = [i for i, texts in filled.items() if 2 * sum(bool(_round_cell(text)) for text in texts) >= len(texts)]
    numbered = {int(found[0]): i for i in rounds if (found := re.search("[0-9]{1,3}", sheet.heading(i)))}
    if len(numbered) == len(rounds):
        rounds = [numbered[number] for number in sorted(numbered)]
    if rounds:
        for index in sheet.kinds:
            numbers = [_text(row, index).rstrip(".") for row in rows]
            if all(map(str.isdecimal, numbers)) and len(set(numbers)) == count:
                yield Crosstable(rows, rounds, list(map(int, numbers)), False)
        yield Crosstable(rows, rounds, range(1, count + 1), False)
    for start in range(len(sheet.header) - count + 1) if count > 2 else ():
        if all(not _grid_cell(_text(row, start + index), 0) for index, row in enumerate(rows)):
            yield Crosstable(rows, range(start, start + count), range(count), True)


def _joined(rows: Sequence[Cells]) -> list[Cells]:
    """From two lines a player, as US Chess prints it: the second has each round's colour."""
    return [
        (number, [cell + below * (below in ("W", "B")) for cell, below in zip_longest(first, second, fillvalue="")])
        for (number, first), (_, second) in zip(rows[::2], rows[1::2], strict=False)
    ]


def recognise(layout: Layout) -> Crosstable | None:
    sheet = layout.sheet
    if not layout.has("player1") or layout.indexes(("player2", "game")) or len(sheet.numbers) > MOST_ROWS:
        return None
    rows = [row for row in sheet.rows() if _text(row, layout.columns["player1"]) and row[1] != sheet.header]
    doubled = _candidates(layout, _joined(rows[len(rows) % 2 :]))  # The headings may have a second line too.
    tables = [*_candidates(layout, rows), *(table._replace(has_two_lines=True) for table in doubled)]
    best = max(tables, key=_agreement, default=None)
    return best if best and _agreement(best) > 1 else None


def _lacking(numbers: Sequence[int]) -> str:
    return tr_count(
        "Number {numbers} is not in the file. Export the whole table.",
        "Numbers {numbers} are not in the file. Export the whole table.",
        len(numbers),
        numbers=listed(list(map(str, numbers))),
    )


def _label(table: Crosstable, cell: _Cell) -> str:
    return f"{units.numbered('Row', str(table.rows[cell.row][0]), 1)}, {quoted(cell.text)}"


def read_crosstable(layout: Layout, table: Crosstable, reading: Reading) -> None:
    """A row holds several games, so once the rows are accounted for, the games are numbered as they are read."""
    sheet, named = layout.sheet, layout.columns["player1"]
    cells = [cell for cell in _cells(table) if cell.agrees or not _NO_GAME.fullmatch(cell.text)]
    games = [cell for cell in cells if not cell.agrees or cell.row < (cell.rival or 0)]
    playing = [table.rows[row][0] for cell in games for row in (cell.row, cell.rival) if row is not None]
    reading.parts |= {row: row for number in playing for row in range(number, number + 1 + table.has_two_lines)}
    reading.close()
    reading.notes += [tr("A crosstable with two lines a player")] if table.has_two_lines else []
    reading.notes += [with_label(reason, reading.named(numbers)) for reason, numbers in reading.left_out.items()]
    reading.unit, reading.parts, reading.dropped = "Game", {}, {}
    partners.ask_about_partners(
        [[row[named] for _, row in table.rows if named < len(row)]], reading.hints, is_chess=True
    )
    side = partners.side_reader(reading.hints)
    missing = sorted({cell.own.opponent for cell in games if cell.own and cell.rival is None})
    reading.numbers = range(1, len(games) + 1)
    reading.label = lambda number: _label(table, games[number - 1])
    for number, (row, _, own, rival, agrees) in enumerate(games, 1):
        with reading.at(number):
            if own and rival is None:
                raise Refusal(_lacking(missing))
            if not (own and rival is not None and agrees):
                raise Refusal(tr("It does not fit what the opponent's row says. Mend one."))
            if own.result is None:
                raise LeftOut(Why.FORFEIT)
            sides = side(table.rows[row][1][named]), side(table.rows[rival][1][named])
            reading.rows.append(FileRow(number, None, GameRow(sides, places_for(own.result), own.score, own.home)))
    unread = [sheet.title(i) for i in sheet.kinds if i not in (*table.columns, named)]
    reading.columns = [
        with_label(sheet.title(named), tr("player", context="what a column holds")),
        tr(
            "{first_column} to {last_column}: a crosstable's games",
            first_column=sheet.title(table.columns[0]),
            last_column=sheet.title(table.columns[-1]),
        ),
        *([tr("Not read: {columns}", columns=listed(unread, 15))] if unread else []),
    ]
