"""A sheet's rows as games, ratings and seasons."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from functools import lru_cache
from itertools import chain, islice
from typing import get_args

from bot.errors import Refusal, quoted
from bot.formats import columns, results
from bot.formats.columns import Layout
from bot.formats.dates import Order, column_order, read_date
from bot.formats.lineups import NOBODY, parse_places, parse_side
from bot.formats.reading import Fact, GameRow, LeftOut, RatingRow, Reading, Row, SeasonRow, check_rows
from bot.formats.writing import unguarded
from bot.ladder import names
from bot.ladder.facts import Reset
from bot.ratings import registry
from bot.ratings.games import check_ratings
from bot.ratings.shape import places_for

Cells = tuple[int, list[str]]  # A row's number, and its cells.

HEADER_SEARCH_ROWS = 30
_CLOCK = re.compile(r"(?i)([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?( ?[ap]m)?")


def find_header(rows: Iterable[Cells], choices: dict[str, str]) -> tuple[Layout, Iterator[Cells]]:
    """The layout, and the rows below the header. A title may stand above it."""
    filled = ((number, cells) for number, cells in rows if any(cells))
    top = list(islice(filled, HEADER_SEARCH_ROWS))
    layouts = [(i, layout) for i, (_, cells) in enumerate(top) if (layout := columns.recognise(cells, choices))]
    if not layouts:
        raise columns.not_recognised([cells for _, cells in top], choices)
    index, layout = next((found for found in layouts if found[1].header), layouts[0])
    return layout, chain(top[index + bool(layout.header) :], filled)


def read_table(layout: Layout, rows: Iterable[Cells], order: Order | None, today: date, reading: Reading) -> None:
    reading.notes.append(f"Columns: {layout.describe()}")
    facts: list[tuple[int, str, Fact]] = []
    first_row_of_date: dict[str, int] = {}
    interpreter = _Interpreter(layout)
    for count, (number, row) in enumerate(rows, 1):
        check_rows(count)
        cells = {role: unguarded(row[i]) if i < len(row) else "" for role, i in layout.columns.items()}
        when = cells.get("date", "")
        if _CLOCK.fullmatch(cells.get("time", "")) and when and ":" not in when:
            when += f" {cells['time']}"
        first_row_of_date.setdefault(when, number)
        with reading.at(number):
            facts.append((number, when, interpreter.fact(row, cells, is_first=count == 1)))
    proven = order or column_order(((number, text) for text, number in first_row_of_date.items()), today)
    if proven:
        reading.notes.append(f"Dates: {proven}")
    dates = {text: read_date(text, proven or "day-first", today) for text in first_row_of_date}
    dated = any(text for _, text, fact in facts if isinstance(fact, GameRow))
    for number, text, fact in facts:
        if isinstance(fact, GameRow) and fact.score == "0-0" and interpreter.is_chess and "kind" not in layout.columns:
            reading.left_out[results.FORFEIT].append(str(number))
            continue
        if text and not dates[text]:
            problem = f"I could not read the date {quoted(text)}. Write it with its year, like 2026-03-14."
            raise reading.blame(number, Refusal(problem))
        if not text and ((dated and isinstance(fact, GameRow)) or isinstance(fact, SeasonRow)):
            raise reading.blame(number, Refusal("The date is missing, though other rows have one. Fill it in."))
        reading.rows.append(Row(number, dates[text], fact))
    reading.put_oldest_first()


class _Interpreter:
    """Reads the rows of one sheet."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        first, second = layout.heading("player1"), layout.heading("player2")
        # In chess 0-0 is a double forfeit; elsewhere it is a goalless draw.
        self.is_chess = first.startswith("white")
        self._initials = {"b": 0.0} if self.is_chess else {"a": 0.0} if second.startswith("away") else {}
        if self.is_chess or "winner" not in layout.columns:
            self._initials |= {"w": 1.0}
        self._away_first = second.startswith(("away", "visitor")) and (
            layout.columns["player2"] < layout.columns.get("player1", 0)
        )
        self._side = lru_cache(maxsize=None)(lambda cell: tuple(map(names.clean, parse_side(names.tidy(cell)))))

    def fact(self, row: Sequence[str], cells: Mapping[str, str], is_first: bool) -> Fact:
        header = self._layout.header
        if header and any(row[len(header) :]):
            raise Refusal("It has more cells than the header. Put quotes around any cell that holds the separator.")
        if row == header:
            raise LeftOut("The header again")
        if (
            cells.get("player1", "").casefold().rstrip(":") in ("total", "average")
            and not cells.get("player2")
            and "kind" not in cells
        ):
            raise LeftOut("A summary")
        if self._layout.is_ratings:
            return _rating(cells, unrated_allowed=True)
        if (kind := cells.get("kind") or "match") != "match":
            return _event(kind, cells)
        if cells.get("places") and not cells.get("result") and not (cells.get("player1") or cells.get("winner")):
            sides, places = parse_places(cells["places"])
            return GameRow(tuple(tuple(map(names.clean, side)) for side in sides), places)
        if sum(map(bool, row)) == 1:
            raise LeftOut("Not a game")
        try:
            return self._game(cells)
        except Refusal:
            if is_first and not header and not any(re.search("[0-9]", cell) for cell in cells.values()):
                raise LeftOut("Taken for the header") from None
            raise

    def _game(self, cells: Mapping[str, str]) -> GameRow:
        by_side = "player1" in cells
        first, second = (cells.get(role, "") for role in (("player1", "player2") if by_side else ("winner", "loser")))
        if not (first or second or cells.get("result")):
            raise LeftOut("Not a game")
        if first.casefold() in NOBODY or second.casefold() in NOBODY:
            raise LeftOut("Bye")
        outcome = results.between_sides(cells, first, second, self._initials) if by_side else results.of_winner(cells)
        if not (first and second):
            raise Refusal("A player's name is missing. Fill it in, or write bye.")
        score = outcome.score
        if score and self._away_first and not cells.keys() & {"score1", "winner"}:
            raise Refusal(
                "The away side stands before the home side, so the score could be either way round. "
                "Say whose comes first with the columns option, like: player1=Away, player2=Home."
            )
        self.is_chess |= bool(score and score.is_bare_result and outcome.result == 0.5)
        sides = (
            self._side(first) + self._side(cells.get("partner1", "")),
            self._side(second) + self._side(cells.get("partner2", "")),
        )
        # 1-0 in a result column is the result itself; in score columns it is a goal.
        is_result = score and score.is_bare_result and not (cells.get("score") or cells.get("score1"))
        return GameRow(sides, places_for(outcome.result), str(score) if score and not is_result else None)


def _rating(cells: Mapping[str, str], unrated_allowed: bool = False) -> RatingRow:
    text = cells.get("rating", "")
    if unrated_allowed and text.casefold() in ("", "-", "unrated", "unr", "n/a", "0"):
        raise LeftOut("No rating")
    # Nobody is rated 1.5, so one digit, a separator and three more is a thousand and some.
    number = re.sub(r"^([0-9])[.,'’\s]([0-9]{3})(?![0-9])", r"\1\2", text).replace(",", ".")
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", number):
        raise Refusal(f"I could not read the rating {quoted(text)}. Write a number, like 1500.")
    check_ratings(float(number))
    return RatingRow(names.clean(cells.get("player1", "")), float(number))


def _event(kind: str, cells: Mapping[str, str]) -> Fact:
    """The rows that an export adds to its matches."""
    if kind == "rating":
        return _rating(cells)
    if kind == "rules":
        return registry.loads(cells.get("detail", ""))
    try:
        season = SeasonRow(**json.loads(cells.get("detail", "")))
        counts = (season.qualify_games, season.inactive_days)
        if kind == "season" and season.reset in get_args(Reset) and all(n in range(10_000) for n in counts):
            return season._replace(name=names.clean(season.name.encode().decode()))
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise Refusal(f"This {quoted(kind)} row is not as /export wrote it. Delete it.")
