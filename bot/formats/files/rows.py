"""What one row of a sheet means."""

import json
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import get_args

from bot.errors import Refusal, quoted
from bot.formats.files import results, sides
from bot.formats.files.columns import FINISHERS, SETS, Layout
from bot.formats.files.reading import Fact, GameRow, LeftOut, RatingRow, SeasonRow
from bot.formats.lineups import NOBODY, as_doubles, parse_places, parse_side
from bot.ladder import names
from bot.ladder.facts import Reset
from bot.ratings import registry
from bot.ratings.games import check_ratings
from bot.ratings.shape import places_for

_SUMMARY = re.compile(r"(?i)(club |team |grand )?(totals?|average):?")


class RowReader:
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
        self._home = sides.home_by_headings(layout)
        self._side = lru_cache(maxsize=None)(lambda cell: tuple(map(names.clean, parse_side(names.tidy(cell)))))

    def fact(self, row: Sequence[str], cells: Mapping[str, str], is_first: bool) -> Fact:
        fact = self._fact(row, cells, is_first)
        if not (isinstance(fact, GameRow) and cells.get("points")):
            return fact
        points = cells["points"].split(";")
        if len(points) != len(fact.sides) or not all(re.fullmatch(r" ?-?[0-9]{1,9}(\.[0-9]+)?", own) for own in points):
            raise Refusal(f"The points {quoted(cells['points'])} are not as /export wrote them. Empty that cell.")
        return fact._replace(points=tuple(map(float, points)))

    def _fact(self, row: Sequence[str], cells: Mapping[str, str], is_first: bool) -> Fact:
        header = self._layout.header
        if header and any(row[len(header) :]):
            raise Refusal("It has more cells than the header. Put quotes around any cell that holds the separator.")
        if row == header:
            raise LeftOut("The header again")
        if _SUMMARY.fullmatch(cells.get("player1", "")) and not cells.get("player2") and "kind" not in cells:
            raise LeftOut("A summary")
        if self._layout.is_ratings:
            return _rating(cells, cells["rating"]) if self._layout.is_our_export else _listed_rating(cells)
        if (kind := cells.get("kind") or "match") != "match":
            return _ruling(kind, cells)
        if cells.get("places") and not cells.get("result") and not (cells.get("player1") or cells.get("winner")):
            teams, places = parse_places(cells["places"])
            return GameRow(tuple(tuple(map(names.clean, team)) for team in teams), places)
        if sum(map(bool, row)) == 1:
            raise LeftOut("Not a game")
        if "place1" in cells:
            return self._finishing_order(cells)
        self._check_unread(row)
        if sets := " ".join(filter(None, (cells.get(role) for role in SETS))):
            cells = {**cells, "score": cells.get("score") or sets}
        try:
            return self._game(cells)
        except Refusal:
            if is_first and not header and not any(re.search("[0-9]", cell) for cell in cells.values()):
                raise LeftOut("Taken for the header") from None
            raise

    def _check_unread(self, row: Sequence[str]) -> None:
        for index in self._layout.doubtful:
            if index < len(row) and row[index].casefold() not in ("", "v", "vs", "vs.", "-", "–", ":"):
                raise Refusal(
                    f"{quoted(row[index])} in column {index + 1} may be another player or part of the score. "
                    "Say which column is which with the columns option, like: player1=B, partner1=C, player2=D, "
                    "partner2=E, score1=F, score2=G. A free-for-all needs columns headed 1st, 2nd, 3rd."
                )

    def _finishing_order(self, cells: Mapping[str, str]) -> GameRow:
        finishers = [cell for role in FINISHERS if (cell := cells.get(role)) and cell.casefold() not in NOBODY]
        if len(finishers) < 2:
            raise LeftOut(results.UNPLAYED)
        return GameRow(tuple(map(self._side, finishers)), tuple(range(1, len(finishers) + 1)))

    def _game(self, cells: Mapping[str, str]) -> GameRow:
        by_side = "player1" in cells
        first, second = (cells.get(role, "") for role in (("player1", "player2") if by_side else ("winner", "loser")))
        if not (first or second or cells.get("result")):
            raise LeftOut("Not a game")
        if first.casefold() in NOBODY or second.casefold() in NOBODY:
            raise LeftOut(results.NO_OPPONENT)
        results.check_played(cells)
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
        if "/" in first:
            first, second = as_doubles(first, second, " ?/ ?")
        teams = (
            self._side(first) + self._side(cells.get("partner1", "")),
            self._side(second) + self._side(cells.get("partner2", "")),
        )
        # 1-0 in a result column is the result itself; in score columns it is a goal.
        is_result = score and score.is_bare_result and not (cells.get("score") or cells.get("score1"))
        shown = str(score) if score and not is_result else None
        return GameRow(teams, places_for(outcome.result), shown, sides.home_of(cells, self._home))


def _listed_rating(cells: Mapping[str, str]) -> RatingRow:
    text = cells.get("rating", "")
    if text.casefold() in ("", "-", "unrated", "unr", "n/a", "0"):
        raise LeftOut("No rating")
    # In a club's list, one digit, a separator and three more is a thousand and some.
    return _rating(cells, re.sub(r"^([0-9])[.,'’\s]([0-9]{3})(?![0-9])", r"\1\2", text))


def _rating(cells: Mapping[str, str], text: str) -> RatingRow:
    number = text.replace(",", ".")
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", number):
        raise Refusal(f"I could not read the rating {quoted(text)}. Write a number, like 1500.")
    check_ratings(float(number))
    return RatingRow(names.clean(cells.get("player1", "")), float(number))


def _ruling(kind: str, cells: Mapping[str, str]) -> Fact:
    """The rows that an export adds to its matches."""
    if kind == "rating":
        return _rating(cells, cells.get("rating", ""))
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
