"""Sheets with a row for each player of a game."""

from collections.abc import Sequence

from bot.errors import Refusal, quoted
from bot.formats.files import partners, results
from bot.formats.files.columns import Layout
from bot.formats.files.reading import GameRow, LeftOut, Reading
from bot.formats.files.rows import Row, by_points, number_in
from bot.formats.files.timing import Calendar
from bot.ladder.facts import check_field_size


def _game(seats: Sequence[Row], reading: Reading) -> GameRow:
    check_field_size(len(seats))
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


def _games(layout: Layout) -> list[list[tuple[int, Row]]]:
    """A game's name or date may be written once, on its first row. Numbers may start again on each date."""
    games: dict[tuple[str, str], list[tuple[int, Row]]] = {}
    key = "", ""
    for number, row in layout.sheet.rows():
        cells = layout.cells(row)
        if row != layout.sheet.header:
            key = cells["game"] or key[0], cells.get("date") or key[1]
            games.setdefault(key, []).append((number, {**cells, "game": key[0], "date": key[1]}))
    return list(games.values())


def read_by_player(layout: Layout, reading: Reading) -> None:
    calendar = Calendar(reading, False)
    for rows in _games(layout):
        number, first = rows[0]
        with reading.at(number):
            calendar.add(number, _game([cells for _, cells in rows], reading), first)
    calendar.finish()
