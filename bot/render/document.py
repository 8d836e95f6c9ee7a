"""What is printed, published or saved: tables and drawings as plain data. Every text in them stays text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import Literal, NamedTuple

from bot.figures import fixed, plain, whole
from bot.language import spoken, tr, tr_count
from bot.words import ordinal

ColumnKind = Literal[
    "name", "text", "number", "points", "score", "tenths", "rating", "change", "move", "mark", "blank", "ratio",
    "place",
]  # fmt: skip
Value = str | int | float | None


class Column(NamedTuple):
    key: str | None  # Its heading in CSV and xlsx; None to leave it out of those.
    heading: str | None  # The same for people.
    kind: ColumnKind = "number"
    is_detail: bool = False  # On a phone, a picture leaves it out and a page moves it under the name.


def half_points(value: float) -> str:
    text, half = plain(value), f"{spoken().decimal_mark}5"
    return text.removesuffix(half).lstrip("0") + "½" if text.endswith(half) and value > 0 else text


def shown(value: Value, kind: ColumnKind) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if kind == "points":
        return half_points(value)
    if kind in ("score", "tenths"):  # A score is also set in bold.
        return fixed(value, 1)
    if kind == "ratio":
        return "∞" if value == inf else fixed(value, 3)
    if kind == "place":  # A bare 1 and 2 would read as points, with the loser ahead.
        return ordinal(int(value)) if value else ""
    if kind == "rating":
        return str(whole(value))
    if kind in ("change", "move"):
        up, down = ("+", "−") if kind == "change" else ("▲", "▼")
        return f"{up if value > 0 else down}{abs(whole(value))}" if whole(value) else ""
    return plain(value)


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Value]]
    breaks: dict[int, str] = field(default_factory=dict)  # A heading before the row of that index.
    trends: Sequence[Sequence[float]] = ()  # A line of ratings for each row.
    note: str = ""

    def for_files(self) -> Iterator[Sequence[Value]]:
        kept = [index for index, column in enumerate(self.columns) if column.key]
        yield [self.columns[index].key for index in kept]
        for row in self.rows:
            yield [_as_saved(row[index], self.columns[index].kind) for index in kept]

    def for_people(self, *, in_brief: bool = False) -> tuple[list[Column], list[list[str]]]:
        kept = [i for i, c in enumerate(self.columns) if c.heading is not None and not (in_brief and c.is_detail)]
        return [self.columns[i] for i in kept], [
            [shown(row[i], self.columns[i].kind) for i in kept] for row in self.rows
        ]

    def cut(self, most: int) -> "Table":
        if len(self.rows) <= most:
            return self
        part = tr_count("The first {count} of {total}.", "The first {count} of {total}.", most, total=len(self.rows))
        breaks = {index: heading for index, heading in self.breaks.items() if index < most}
        return replace(self, rows=self.rows[:most], breaks=breaks, note=f"{part} {self.note}".strip())


def _as_saved(value: Value, kind: ColumnKind) -> Value:
    if kind == "ratio" and isinstance(value, float):  # A workbook has no number for infinity.
        value = "inf" if value == inf else round(value, 4)
    return int(value) if isinstance(value, float) and kind != "rating" and value.is_integer() else value


Point = tuple[float, float]


class Stroke(NamedTuple):
    points: Sequence[Point]
    colour: str
    width: float = 1.0  # 0 fills the shape instead.
    is_dashed: bool = False


class Dot(NamedTuple):
    at: Point
    radius: float
    colour: str


class Label(NamedTuple):
    at: Point  # The middle of its anchored edge.
    text: str
    colour: str
    size: float = 10.0
    anchor: Literal["start", "middle", "end"] = "start"
    is_bold: bool = False
    room: float | None = None  # It is set smaller if it is wider than this.


@dataclass(frozen=True)
class Drawing:
    """In points, from the top left. Colours are hex codes; INK follows the page's own."""

    title: str
    width: float
    height: float
    strokes: Sequence[Stroke] = ()
    labels: Sequence[Label] = ()
    dots: Sequence[Dot] = ()
    is_closing: bool = False  # It shows how a side of a bracket ends, so it stays when others are left out.


INK, MUTED, RULE = "#1c2026", "#6b7280", "#b6bcc6"


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    blocks: "Sequence[Table | Drawing | Document]"  # A document in a document is a part of a page that folds away.
    footer: str = ""

    def cut(self, most_rows: int) -> "Document":
        """The rows are shared out among its tables and drawings. A bracket keeps its closing drawings regardless."""
        blocks: list[Table | Drawing | Document] = []
        for block in self.blocks:
            if most_rows <= 0 and not (isinstance(block, Drawing) and block.is_closing):
                continue
            blocks.append(block.cut(most_rows) if isinstance(block, Table) else block)
            most_rows -= len(block.rows) if isinstance(block, Table) else 16
        footer = self.footer
        if len(blocks) < len(self.blocks):
            footer = " ".join([tr("There is more than fits here."), footer])
        return replace(self, blocks=blocks, footer=footer)
