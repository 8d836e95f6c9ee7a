"""Sheets with a row for each player of a game."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Literal

from bot.errors import Refusal, quoted
from bot.formats.files import partners, results
from bot.formats.files.columns import Layout
from bot.formats.files.reading import GameRow, LeftOut, Reading, Unskippable
from bot.formats.files.reasons import Why
from bot.formats.files.rows import Row, by_points, number_in
from bot.formats.files.timing import Calendar
from bot.formats.files.words import Vocabulary
from bot.ladder.facts import check_field_size
from bot.ladder.names import key, title_key
from bot.language import tr

Numbered = tuple[int, Row]


def _winners(teams: Sequence[Sequence[Row]], vocabulary: Vocabulary) -> list[bool]:
    """The winner column marks each row with yes or no, or repeats the winner's name."""
    playing = {seat["player1"] for team in teams for seat in team}

    def has_won(seat: Row) -> bool:
        cell = seat.get("winner", "")
        return cell == seat["player1"] if cell in playing else vocabulary.is_marked(seat, "winner")

    return [any(map(has_won, team)) for team in teams]


def _title(seats: Sequence[Row]) -> str | None:
    named = {title_key(seat["title"]): seat["title"] for seat in reversed(seats) if seat.get("title")}
    if len(named) > 1:
        raise Refusal(tr("Its rows name different games as what was played. Give each play its own number."))
    return next(iter(named.values()), None)


def _game(seats: Sequence[Row], side: Callable[[str], tuple[str, ...]], vocabulary: Vocabulary) -> GameRow:
    """By places, or else by points. Among those who are level, whoever is marked as the winner comes first."""
    check_field_size(len(seats))
    results.check_played(seats[0], vocabulary)
    teams: dict[object, list[Row]] = {}
    for index, seat in enumerate(map(vocabulary.with_plain_numbers, seats)):
        if not seat["player1"]:
            raise Refusal(tr("A player's name is missing. Fill it in."))
        teams.setdefault(seat.get("side_name") or index, []).append(seat)
    if len(teams) < 2:
        raise Refusal(
            tr(
                "The game {game} has only one side. Give each of its rows the same game, "
                "or leave it out if it was played solo.",
                game=quoted(seats[0]["game"]),
            )
        )
    has_places = any(seat.get("place", "").strip("0") for seat in seats)  # Apps write 0 for none.
    role: Literal["place", "points"] = "place" if has_places else "points"
    has_figures, winners = any(seat.get(role) for seat in seats), _winners(list(teams.values()), vocabulary)
    if not (has_figures or any(winners)):
        raise LeftOut(Why.UNPLAYED)
    if len(winners) > 2 and all(winners) and not has_figures and _title(seats):
        raise LeftOut(Why.COOPERATIVE)
    if not has_figures and min(winners.count(True), winners.count(False)) > 1:
        raise Refusal(
            tr("It has several winners and several losers. Give each game its own name, or add a team column.")
        )
    names = [tuple(name for seat in team for name in side(seat["player1"])) for team in teams.values()]
    figures = [
        {number_in(seat[role].rstrip("stndrh.=").lstrip("="), role) if has_figures else 0 for seat in team}
        for team in teams.values()
    ]
    if any(len(own) > 1 for own in figures):
        raise Refusal(
            tr("Partners have different values for their place. Give a team one.")
            if has_places
            else tr("Partners have different values for their points. Give a team one.")
        )
    game = by_points(names, [-min(own) if role == "place" else min(own) for own in figures], winners)
    return game._replace(points=game.points if has_figures and role == "points" else None, title=_title(seats))


def _tables(rows: list[Numbered]) -> list[list[Numbered]]:
    """Games under one name, such as Catan, each with its places from 1."""
    places = [int(found[0]) if (found := re.match("[0-9]{1,3}", cells.get("place", ""))) else 0 for _, cells in rows]
    starts = [0, *(n for n in range(1, len(rows)) if places[n] == 1 < places[n - 1]), len(rows)]
    parts = [places[start:end] for start, end in pairwise(starts)]
    if all(len(part) > 1 and part == sorted(part) and part[0] == 1 and part[1] <= 2 for part in parts):
        return [rows[start:end] for start, end in pairwise(starts)]
    return [rows]


def _games(layout: Layout, reading: Reading) -> list[list[Numbered]]:
    """A game's name or date may be written once, on its first row. Numbers may start again each date or round."""
    above = dict.fromkeys(("game", "round", "date") if reading.ignored_dates is None else ("game", "round"), "")
    is_by_title = layout.columns.get("title") == layout.columns["game"]
    above |= {"title": ""} if is_by_title else {}
    alike = title_key if layout.has("place") else key  # With no places to tell plays apart, a “!” may do that.
    keyed: list[tuple[tuple[str, ...], Numbered]] = []
    for number, row in layout.sheet.rows():
        cells = layout.cells(row)
        with reading.at(number):
            try:
                layout.check_is_data(row)
            except Refusal as refusal:  # Its game would count without this player.
                raise Unskippable(str(refusal)) from None
            above = {role: cells.get(role) or above[role] for role in above}
            if sum(map(bool, row)) == 1 and not (cells["player1"] and above["game"]):
                raise LeftOut(Why.NOT_A_GAME)
            shared = above | dict.fromkeys(("game", "title"), alike(above["game"])) if is_by_title else above
            keyed.append((tuple(shared.values()), (number, cells | above)))
    runs = [[row for _, row in run] for _, run in groupby(keyed, itemgetter(0))]
    if min(map(len, runs), default=2) < 2:  # The sheet is in another order, such as by player.
        games: dict[tuple[str, ...], list[Numbered]] = {}
        for game, numbered in keyed:
            games.setdefault(game, []).append(numbered)
        return list(games.values())
    return [table for run in runs for table in _tables(run)]


def _has_players_titles(layout: Layout, games: list[list[Numbered]]) -> bool:
    """Whether a column headed Title holds such as Captain: each player has one, and they differ within a game."""
    if layout.heading("title") not in ("title", "titel") or "title" in layout.chosen:
        return False
    held = {(cells["player1"], cells["title"]) for rows in games for _, cells in rows if cells.get("title")}
    differ = any(len({cells.get("title") for _, cells in rows} - {""}) > 1 for rows in games)
    return differ and len(held) == len(dict(held))


def read_by_player(layout: Layout, reading: Reading) -> None:
    named = layout.sheet.whole_columns(layout.indexes(["player1"]))
    partners.ask_about_partners([*named.values()], reading.hints, False)
    side, vocabulary = partners.side_reader(reading.hints), Vocabulary(reading, layout)
    calendar = Calendar(reading, False)
    games = _games(layout, reading)
    if _has_players_titles(layout, games):
        games = [[(number, {**cells, "title": ""}) for number, cells in rows] for rows in games]
        reading.notes.append(
            tr(
                "The titles differ within a game, so they are taken for the players' own",
                context="titles such as Captain",
            )
        )
    for rows in games:
        number, first = rows[0]
        reading.parts |= {further: number for further, _ in rows[1:]}
        with reading.at(number):
            calendar.add(number, _game([cells for _, cells in rows], side, vocabulary), first)
    calendar.finish()
