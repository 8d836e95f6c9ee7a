"""Sheets with a row for each player of a game."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import itemgetter

from bot.errors import Refusal, quoted
from bot.formats.files import partners, results
from bot.formats.files.columns import Layout
from bot.formats.files.reading import GameRow, LeftOut, Reading
from bot.formats.files.rows import Row, by_points, number_in
from bot.formats.files.timing import Calendar
from bot.formats.files.words import Vocabulary
from bot.ladder.facts import check_field_size

Numbered = tuple[int, Row]


def _game(seats: Sequence[Row], reading: Reading) -> GameRow:
    check_field_size(len(seats))
    results.check_played(seats[0], Vocabulary(reading))
    side = partners.side_reader(reading.hints.partners)
    teams: dict[object, list[Row]] = {}
    for index, seat in enumerate(seats):
        if not seat["player1"]:
            raise Refusal("A player's name is missing. Fill it in.")
        teams.setdefault(seat.get("side_name") or index, []).append(seat)
    if len(teams) < 2:
        raise Refusal(f"The game {quoted(seats[0]['game'])} has only one side. Give each of its rows the same game.")
    role = "place" if any(seat.get("place") for seat in seats) else "points"
    if not any(seat.get(role) for seat in seats):
        raise LeftOut(results.UNPLAYED)
    names = [tuple(name for seat in team for name in side(seat["player1"])) for team in teams.values()]
    figures = [{number_in(seat[role].rstrip("stndrh.=").lstrip("="), role) for seat in team} for team in teams.values()]
    if any(len(own) > 1 for own in figures):
        raise Refusal(f"Partners have different values for their {role}. Give a team one.")
    if role == "points":
        return by_points(names, [min(own) for own in figures])
    return by_points(names, [-min(own) for own in figures])._replace(points=None)


def _tables(rows: list[Numbered]) -> list[list[Numbered]]:
    """Games under one name, such as Catan, each with its places from 1."""
    places = [int(found[0]) if (found := re.match("[0-9]{1,3}", cells.get("place", ""))) else 0 for _, cells in rows]
    starts = [0, *(n for n in range(1, len(rows)) if places[n] == 1 < places[n - 1]), len(rows)]
    parts = [places[start:end] for start, end in pairwise(starts)]
    if all(len(part) > 1 and part == sorted(part) and part[0] == 1 and part[1] <= 2 for part in parts):
        return [rows[start:end] for start, end in pairwise(starts)]
    return [rows]


def _games(layout: Layout) -> list[list[Numbered]]:
    """A game's name or date may be written once, on its first row. Numbers may start again each date or round."""
    above = dict.fromkeys(("game", "date", "round"), "")
    keyed: list[tuple[tuple[str, ...], Numbered]] = []
    for number, row in layout.sheet.rows():
        cells = layout.cells(row)
        if row != layout.sheet.header:
            above = {role: cells.get(role) or above[role] for role in above}
            keyed.append((tuple(above.values()), (number, cells | above)))
    runs = [[row for _, row in run] for _, run in groupby(keyed, itemgetter(0))]
    if min(map(len, runs), default=2) < 2:  # The sheet is in another order, such as by player.
        games: dict[tuple[str, ...], list[Numbered]] = {}
        for key, numbered in keyed:
            games.setdefault(key, []).append(numbered)
        return list(games.values())
    return [table for run in runs for table in _tables(run)]


def read_by_player(layout: Layout, reading: Reading) -> None:
    calendar = Calendar(reading, False)
    for rows in _games(layout):
        number, first = rows[0]
        with reading.at(number):
            calendar.add(number, _game([cells for _, cells in rows], reading), first)
    calendar.finish()
