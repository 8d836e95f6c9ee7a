"""Sheets with a game on each row."""

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from sys import intern
from typing import Literal, get_args

from bot.errors import Refusal, quoted
from bot.formats import online
from bot.formats.files import partners, results, rosters, sides
from bot.formats.files.columns import FINISHERS, NAMING, OPPONENT, RIVALS, WHITE, Layout
from bot.formats.files.reading import Fact, GameRow, LeftOut, Reading, SeasonRow
from bot.formats.files.reasons import Why
from bot.formats.files.results import Outcome, Results
from bot.formats.files.sheets import count_filled, narrowed
from bot.formats.files.timing import Calendar
from bot.formats.files.words import Vocabulary
from bot.formats.lineups import NOBODY, as_doubles, parse_places, write_side
from bot.formats.scores import stored_score
from bot.formats.typed_words import words
from bot.ladder import names
from bot.ladder.facts import Reset
from bot.language import tr, tr_count
from bot.ratings import registry
from bot.ratings.shape import places_for

Row = Mapping[str, str]  # By role.


def number_in(cell: str, what: Literal["points", "place"]) -> float:
    text = narrowed(cell).replace(",", ".").replace("½", ".5").replace("−", "-")
    if not re.fullmatch(r"[-+]?[0-9]{0,9}(\.[0-9]+)?", text) or not any(map(str.isdigit, text)):
        if what == "place":
            raise Refusal(tr("I could not read the place {cell}. Write a number.", cell=quoted(cell)))
        raise Refusal(tr("I could not read the points {cell}. Write a number.", cell=quoted(cell)))
    return float(text)


def by_points(teams: Sequence[tuple[str, ...]], points: Sequence[float], winners: Sequence[bool]) -> GameRow:
    """The most win. Being named as a winner breaks a tie."""
    merits = list(zip(points, winners, strict=True))
    if any(winners) and max(merits)[0] > max(own for own, has_won in merits if has_won):
        raise Refusal(tr("The winner is not first by the points or places. If the fewest win, read those as places."))
    places = tuple(1 + sum(other > own for other in merits) for own in merits)
    return GameRow(tuple(teams), places, points=tuple(points))


class GameReader:
    """Two sides and a result; a winner and a loser; or a finishing order."""

    def __init__(self, layout: Layout, reading: Reading) -> None:
        self.layout, self.reading = layout, reading
        self.vocabulary = Vocabulary(reading, layout)
        self.side = partners.side_reader(reading.hints)
        self._written_side = lru_cache(maxsize=4096)(write_side)
        self._whole = layout.sheet.whole_columns(layout.indexes((*NAMING, "places", "result", "score")))
        self.results = Results(layout, self.vocabulary, self._whole)
        self._naming = ("player1", "player2") if "player1" in layout.columns else ("winner", "loser")
        self._is_ours = layout.is_our_export
        self._further_rivals = [name for name, _ in RIVALS[2:] if layout.has(name)]
        self._slash_may_join = "not /" not in reading.hints.said("partners")
        self._byes = {*words("byes"), *map(str.upper, words("byes"))}  # With one capital, Libre may be a name.
        self._home, self._stated = sides.home_by_headings(layout), sides.stated_sides(layout)
        # In chess 0-0 is a double forfeit; elsewhere it is a goalless draw.
        self._is_chess = layout.heading("player1").startswith(WHITE)

    def read(self) -> None:
        layout, reading = self.layout, self.reading
        if not layout.is_our_export:
            indexes = layout.indexes((*self._naming, "places", *FINISHERS, *dict(RIVALS[2:])))
            partners.ask_about_partners([self._whole[index] for index in indexes], reading.hints, self._is_chess)
        self._whole.clear()
        calendar = Calendar(reading, layout.is_our_export)
        for number, row in layout.sheet.rows():
            cells = layout.cells(row)
            if calendar.is_heading(row, cells):
                reading.parts[number] = number
                continue
            try:  # `reading.at` would add a tenth to the time of each row.
                layout.check_is_data(row)
                fact = self.fact(row, cells)
                link, title = cells.get("link") or cells.get("detail"), cells.get("title")
                if (link or title) and isinstance(fact, GameRow):
                    online_id = online.game_id(link) if link else None
                    fact = fact._replace(online_id=online_id, title=intern(title) if title else None)
                calendar.add(number, fact, cells)
            except (LeftOut, Refusal) as trouble:
                reading.set_aside(number, trouble)
        calendar.finish()
        if self._is_chess and not layout.is_our_export:
            nil_nil = (r.number for r in reading.rows if isinstance(r.fact, GameRow) and r.fact.score == "0-0")
            reading.leave_out(Why.FORFEIT, nil_nil)
        if odd := self.results.odd_scores:
            reading.notes.append(
                tr_count(
                    "{count} kept without a score that I could not read, such as {example}",
                    "{count} kept without a score that I could not read, such as {example}",
                    len(odd),
                    context="counts games",
                    example=quoted(odd[0]),
                )
            )
        if layout.heading("player2").startswith(OPPONENT):
            _drop_mirror_images(reading)

    def fact(self, row: Sequence[str], cells: Row) -> Fact:
        if cells.get("places") and not (cells.get("result") or cells.get("player1") or cells.get("winner")):
            teams, places = parse_places(cells["places"])
            return GameRow(tuple(map(self.side, map(self._written_side, teams))), places)
        if count_filled(row) == 1 or (not cells.get("player2") and rosters.is_summary(cells)):
            raise LeftOut(Why.NOT_A_GAME)
        results.check_played(cells, self.vocabulary)
        if not self._is_ours:
            cells = self.vocabulary.with_plain_numbers(cells)
        if "place1" in cells:
            return self._finishing_order(cells)
        is_a_field = self._further_rivals and any(map(cells.get, self._further_rivals))
        return self._field(cells) if is_a_field else self._two_sides(cells)

    def _field(self, cells: Row) -> GameRow:
        """By points. A winner's name breaks a tie for first, and without points the others are level."""
        rivals = {cells[name]: cells.get(points, "") for name, points in RIVALS if cells.get(name)}
        teams, winner = list(map(self.side, rivals)), cells.get("winner")
        if winner and winner not in rivals:
            raise Refusal(tr("The winner, {name}, is not among its players. Mend the name.", name=quoted(winner)))
        has_points = not winner or any(rivals.values())
        points = [number_in(own, "points") if has_points else 0 for own in rivals.values()]
        game = by_points(teams, points, [name == winner for name in rivals])
        return game if has_points else game._replace(points=None)

    def _finishing_order(self, cells: Row) -> GameRow:
        finishers = [cell for role in FINISHERS if (cell := cells.get(role)) and cell.casefold() not in NOBODY]
        if len(finishers) < 2:
            raise LeftOut(Why.UNPLAYED)
        return GameRow(tuple(map(self.side, finishers)), tuple(range(1, len(finishers) + 1)))

    def _outcome(self, cells: Row, first: str, second: str) -> Outcome:
        if not (first or second or cells.get("result")):
            raise LeftOut(Why.NOT_A_GAME)
        if first.casefold() in NOBODY or second.casefold() in NOBODY:
            raise LeftOut(Why.NO_OPPONENT)
        if (first in self._byes or second in self._byes) and not self._is_ours:
            raise LeftOut(Why.NO_OPPONENT)
        outcome = (self.results.between if "player1" in cells else self.results.of_winner)(cells, first, second)
        if not (first and second):
            raise Refusal(tr("A player's name is missing. Fill it in, or write {word}.", word="bye"))
        return outcome

    def _two_sides(self, cells: Row) -> GameRow:
        first, second = cells.get(self._naming[0], ""), cells.get(self._naming[1], "")
        result, score = self._outcome(cells, first, second)
        is_bare = score is not None and score.is_bare_result
        self._is_chess |= is_bare and result == 0.5
        if "/" in first and self._slash_may_join:
            first, second = as_doubles(first, second, " ?/ ?")
        teams = self._team(first, cells.get("partner1")), self._team(second, cells.get("partner2"))
        # 1-0 in a result column is the result itself; in score columns it is a goal.
        is_result = is_bare and not results.score_text(cells)
        shown = stored_score(score) if score and not is_result else None
        return GameRow(
            teams, places_for(result), shown, sides.home_of(cells, self._home, self._stated, self.vocabulary)
        )

    def _team(self, player: str, partner: str | None) -> tuple[str, ...]:
        """A sheet for doubles may write a lone player in both seats."""
        if not partner or partner.casefold() in NOBODY or names.key(partner) == names.key(player):
            return self.side(player)
        return self.side(player) + self.side(partner)


class ExportReader(GameReader):
    """Our own export, which has rulings among its matches."""

    def fact(self, row: Sequence[str], cells: Row) -> Fact:
        kind = cells.get("kind") or "match"
        if kind == "rating":
            return rosters.rating_row(cells.get("player1", ""), cells.get("rating", ""))
        if kind == "rules":
            return registry.loads(cells.get("detail", ""))
        if kind != "match":
            return _season(kind, cells.get("detail", ""))
        game = super().fact(row, cells)
        if not (isinstance(game, GameRow) and cells.get("record_points")):
            return game
        points = [number_in(own.strip(), "points") for own in cells["record_points"].split(";")]
        if len(points) != len(game.sides):
            raise Refusal(
                tr(
                    "The points {cell} are not as /export wrote them. Empty that cell.",
                    cell=quoted(cells["record_points"]),
                )
            )
        return game._replace(points=tuple(points))


def _season(kind: str, detail: str) -> SeasonRow:
    try:
        season = SeasonRow(**json.loads(detail))
        counts = (season.qualify_games, season.inactive_days, season.qualify_opponents)
        if kind == "season" and season.reset in get_args(Reset) and all(n in range(10_000) for n in counts):
            return season._replace(name=names.clean(season.name.encode().decode()))
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise Refusal(tr("This {kind} row is not as /export wrote it. Delete it.", kind=quoted(kind)))


def _mirrored(rows: Iterable[tuple[int, object, GameRow]]) -> dict[int, int]:
    """Pairs rows with their mirror images. Each row is its number, what its mirror must share, and its game."""
    unpaired, pairs = defaultdict[object, deque[int]](deque), {}
    for number, shared, game in rows:
        if earlier := unpaired.get((shared, game.sides[::-1], game.places[::-1])):
            pairs[earlier.popleft()] = number
        else:
            unpaired[shared, game.sides, game.places].append(number)
    return pairs


def _drop_mirror_images(reading: Reading) -> None:
    """Under “player” and “opponent”, some sheets list every game twice, once from each side.

    Titles only choose among rows that are otherwise alike, since one side's may be blank or misspelt.
    """
    rows = [(number, when, game) for number, when, game, _ in reading.rows if isinstance(game, GameRow)]
    titles = {number: names.title_key(game.title or "") for number, _, game in rows}
    pairs = _mirrored((number, (when, titles[number]), game) for number, when, game in rows)
    paired = {*pairs, *pairs.values()}
    pairs |= _mirrored(row for row in rows if row[0] not in paired)
    if len(pairs) > 1 and 2 * len(pairs) == len(reading.rows):
        games = {number: game for number, _, game in rows}
        for first, second in pairs.items():
            games[first] = games[first]._replace(title=games[first].title or games[second].title)
        reading.rows[:] = [row._replace(fact=games[row.number]) for row in reading.rows]
        reading.leave_out(Why.MIRROR_IMAGE, set(pairs.values()))
