"""A grid of cells: where its headings are, and what each column seems to hold."""

import hashlib
import re
import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, MutableSequence, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from itertools import compress, islice, zip_longest
from typing import Literal, get_args

from bot.formats.dates import Order, read_date
from bot.formats.files.reading import check_rows
from bot.formats.scores import read_score
from bot.language import tr

Cells = tuple[int, list[str]]  # A row's number, and its cells.
Source = Callable[[], Iterable[Cells]]  # It can be read more than once.
CellKind = Literal["text", "score", "number", "date", "clock", "id"]

HEADER_SEARCH_ROWS = 30
SAMPLE = 200
MOST_SAMPLED_COLUMNS = 150
CLOCK = re.compile(r"(?i)([01]?[0-9]|2[0-3])([:.h][0-5][0-9](:[0-5][0-9])?( ?[ap]m)?| ?[ap]m)")
_NARROW = {0xFF01 + offset: 0x21 + offset for offset in range(94)}  # East Asian full-width digits and signs.
# Whether or not it can be read: 14. März 2026, 14 Mar, 14.03.
_LIKE_A_DATE = re.compile(r"[0-3]?[0-9](\.? (de )?[^\W\d]{3,}\.?( (de )?[0-9]{4})?|[./][01]?[0-9]\.?)")
_ANY_YEAR = date(2099, 1, 1)


def narrowed(cell: str) -> str:
    return cell if cell.isascii() else cell.translate(_NARROW)


def squashed(heading: str) -> str:
    """Lower-case letters and digits, without a hint such as “(DD/MM/YYYY)” at the end."""
    heading = re.sub(r"(?<=\w)\s*\([^)]{2,}\)\s*$", "", heading[:100])
    return "".join(c for c in unicodedata.normalize("NFKD", heading.casefold()) if c.isalnum())


def key_of(header: Sequence[str]) -> str:
    return hashlib.sha256("|".join(map(squashed, header)).rstrip("|").encode()).hexdigest()


def count_filled(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def least_cells(header: Sequence[str]) -> int:
    """A lone cell is a title or a note, except where one cell holds a whole game."""
    return 1 if "places" in map(squashed, header) else 2


def top_rows(source: Source) -> list[Cells]:
    return list(islice((row for row in source() if any(row[1])), HEADER_SEARCH_ROWS))


def kind_of(cell: str) -> CellKind:
    cell = narrowed(cell[:100]).strip("'")
    if re.fullmatch(r"(<@!?)?[0-9]{17,19}>?|[0-9][.,][0-9]+[Ee]\+1[6-8]", cell):
        return "id"
    is_number = re.fullmatch(r"[-+]?[0-9]*([.,][0-9]+|½)?", cell)
    if is_number and not re.fullmatch(r"4[0-9]{4}|[0-9]{6}|20[0-9]{6}|1[0-9]{9}([0-9]{3})?", cell):
        return "number"
    if CLOCK.fullmatch(cell):
        return "clock"
    if read_score(re.sub(r"\([0-9]{1,2}\)", "", cell)):
        return "score"
    if _LIKE_A_DATE.fullmatch(cell):
        return "date"
    if any(map(str.isdigit, cell)) and any(read_date(cell, way, _ANY_YEAR) for way in get_args(Order)):
        return "date"
    return "number" if is_number else "text"


@dataclass
class Sheet:
    source: Source
    header: Sequence[str]  # Empty if it has none.
    first_row: int
    joined_titles: Mapping[int, str] = field(default_factory=dict)  # By column, for one that was made of several.
    # Of its rows, once `samples` has been through them.
    numbers: MutableSequence[int] = field(default_factory=lambda: array("i"), init=False)

    def rows(self) -> Iterator[Cells]:
        count = 0
        for row in self.source():
            if any(row[1]) and row[0] >= self.first_row:
                check_rows(count := count + 1)
                yield row

    @cached_property
    def samples(self) -> dict[int, list[list[str]]]:
        """For each column that holds anything, the first rows in which it does."""
        found: defaultdict[int, list[list[str]]] = defaultdict(list)
        hungry, least = set(range(MOST_SAMPLED_COLUMNS)), least_cells(self.header)
        first_hungry = 0
        for number, cells in self.rows():
            self.numbers.append(number)
            if len(cells) > first_hungry and count_filled(cells) >= least and cells != self.header:
                for index in hungry.intersection(compress(range(len(cells)), cells)):
                    found[index].append(cells)
                    if len(found[index]) == SAMPLE:
                        hungry.remove(index)
                        first_hungry = min(hungry, default=MOST_SAMPLED_COLUMNS)
        return dict(sorted(found.items()))

    def whole_columns(self, indexes: Collection[int]) -> dict[int, list[str]]:
        """Returns these columns' cells, in every row that does not repeat the headings. Equal cells are one string."""
        found: dict[int, list[str]] = {index: [] for index in indexes}
        different, rows = dict[str, str](), (cells for _, cells in self.rows() if cells != self.header)
        while some := list(islice(rows, 500)):
            across = list(zip_longest(*some, fillvalue=""))
            for index, column in found.items():
                cells = across[index] if index < len(across) else [""] * len(some)
                column += map(different.setdefault, cells, cells)
        return found

    def values(self, index: int) -> list[str]:
        return [cells[index] for cells in self.samples.get(index, ())]

    @cached_property
    def kinds(self) -> dict[int, CellKind]:
        return {index: self._kind(index) for index in self.samples}

    def _kind(self, index: int) -> CellKind:
        counts = Counter(map(kind_of, self.values(index)[:40]))
        if counts["score"]:  # A set that ended 7:10 only looks like a time.
            counts["score"] += counts.pop("clock", 0)
        return counts.most_common(1)[0][0]

    def heading(self, index: int) -> str:
        return self.header[index] if index < len(self.header) else ""

    def title(self, index: int) -> str:
        return self.joined_titles.get(index) or self.heading(index)[:30] or tr("column {number}", number=index + 1)

    def reference(self, index: int) -> str:
        """How the columns option names it."""
        heading, all_headings = self.heading(index), list(map(squashed, self.header))
        is_plain = re.fullmatch(r"\w[\w .-]{0,39}", heading) and squashed(heading) not in ("", "none")
        return heading if is_plain and all_headings.count(squashed(heading)) == 1 else f"#{index + 1}"

    def examples(self, index: int) -> str:
        return " · ".join(value[:24] for value in list(dict.fromkeys(self.values(index)))[:3])
