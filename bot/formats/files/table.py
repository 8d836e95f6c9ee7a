"""Choosing the one reader for a sheet, or asking until there is one."""

import re
from array import array
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

from bot.formats import online
from bot.formats.files import columns, crosstables, doubts, meanings, partners, rows, sides, titles
from bot.formats.files.by_player import read_by_player
from bot.formats.files.columns import FINISHERS, NAMING, RIVALS, SETS, SETS_IN_HALVES, Choices, Layout
from bot.formats.files.name_columns import ask_whether_to_join, with_whole_names
from bot.formats.files.questions import Hints, other_headings, without_dates
from bot.formats.files.reading import NameParts, Reading
from bot.formats.files.reasons import Why
from bot.formats.files.rosters import read_roster
from bot.formats.files.sheets import Sheet, Source, key_of, squashed, top_rows
from bot.language import tr


class _Form(NamedTuple):
    """A sheet has this form if it has all of one of the `needs`."""

    needs: list[set[str]]
    also_reads: set[str]
    read: Callable[[Layout, Reading], None]


def _read_games(layout: Layout, reading: Reading) -> None:
    (rows.ExportReader if "kind" in layout.columns else rows.GameReader)(layout, reading).read()


_OF_ANY = {"date", "time", "round", "status", "title"}
_OF_A_GAME = _OF_ANY | {"partner1", "partner2", "draw", "result", "score", "score1", "score2", "places", *SETS}
_OF_A_GAME |= {"link", "forfeit", "colour", "neutral", *(role for pair in SETS_IN_HALVES for role in pair)}
_OF_A_SEAT = _OF_ANY | {"side_name", "winner"}
_SIDES = {"player1", "player2"}
_ROSTER = _Form([{"player1", "rating"}, {"player1", "discord_id"}], set(), read_roster)
_FORMS = [
    _Form([_SIDES | {"kind", "result"}], _OF_A_GAME | {"rating", "detail", "instant", "record_points"}, _read_games),
    _Form([{"player1", "game", "place"}, {"player1", "game", "points"}], _OF_A_SEAT, read_by_player),
    _Form(
        [_SIDES | ending for ending in ({"result"}, {"winner"}, {"score"}, {"score1", "score2"}, {"set1"})],
        _OF_A_GAME | {role for rival in RIVALS for role in rival},
        _read_games,
    ),
    _Form([{"winner", "loser"}], _OF_A_GAME, _read_games),
    _Form([{"player1", "game", "winner"}], _OF_A_SEAT, read_by_player),
    _Form([{"places"}, {"place1", "place2"}], _OF_ANY | set(FINISHERS), _read_games),
    _ROSTER,
]


def _is_a_list_of_people(layout: Layout) -> bool:
    listed = layout.values("player1")
    return not layout.indexes(("player2", "result")) and 5 * len(set(listed)) >= 4 * len(listed)


def _usable(layout: Layout) -> Layout:
    """Takes back the roles that a heading suggests, but that the cells or the other columns do not bear out."""
    is_titled = (
        layout.is_our_export or "title" in layout.chosen or titles.holds_titles(layout, layout.columns.get("title", -1))
    )
    kept = {role: index for role, index in layout.columns.items() if role != "title" or is_titled}
    layout = titles.with_shared_column(layout._replace(columns=kept))
    sheet, is_by_player = layout.sheet, layout.has("game") and not layout.has("player2")
    fits = {
        **dict.fromkeys(("score1", "score2"), layout.has("score1", "score2")),
        **dict.fromkeys(("score", "result"), not is_by_player),
        "colour": sides.states_sides(layout.values("colour"), sides.stated_sides(layout)),
        "link": any(map(online.game_id, layout.values("link"))),
    }
    found = {role: index for role, index in layout.columns.items() if role in layout.chosen or fits.get(role, True)}
    if "date" not in found:
        found.pop("time", None)
    if "place2" in found and "place1" not in found and "winner" in found:
        found["place1"] = found.pop("winner")
    if is_by_player and "result" in found:
        found.setdefault("winner", found.pop("result"))
    ids = [i for i, kind in sheet.kinds.items() if kind == "id" and i not in (*layout.answered, *found.values())]
    ids = [index for index in ids if re.fullmatch("(.*discord.*|(user|member)?id)", squashed(sheet.heading(index)))]
    if len(ids) == 1 and "discord_id" not in layout.chosen:
        found["discord_id"] = ids[0]
    return layout._replace(columns=found)


def _form_of(layout: Layout) -> _Form | None:
    form = next((form for form in _FORMS if any(layout.has(*needed) for needed in form.needs)), None)
    return None if form is _ROSTER and not ("rating" in layout.chosen or _is_a_list_of_people(layout)) else form


def _layout(sheet: Sheet, choices: Choices, name_parts: dict[str, NameParts]) -> Layout:
    return _usable(columns.assign(with_whole_names(sheet, choices, name_parts), choices))


def promise(source: Source, hints: Hints) -> int:
    """For choosing among a workbook's sheets: 2 if it plainly holds games, 1 for ratings, and otherwise 0."""
    choices = columns.parse_choices(hints)
    form = _form_of(_layout(columns.find_header(source, choices), choices, {}))
    return 0 if form is None else 1 if form is _ROSTER else 2


def _names(layout: Layout) -> Iterator[str]:
    """The names that could be split. Until the players' columns are known, those are all the cells with text."""
    sheet = layout.sheet
    indexes = layout.indexes((*NAMING, "places")) or [index for index, kind in sheet.kinds.items() if kind == "text"]
    for _, row in sheet.rows():
        yield from (name for index in indexes if index < len(row) for name in partners.names_in(row[index]))


def _account_for_the_top(sheet: Sheet, reading: Reading) -> None:
    """Starts the account of the sheet's rows, with its headings as used and any title as left out."""
    top = {number: cells for number, cells in top_rows(sheet.source) if number < sheet.first_row}
    above = list(top)
    reading.numbers = array("i", chain(above, sheet.numbers))
    # The key is of the headings as the file has them, before any columns of a name were joined.
    reading.headings = key_of(top[above[-1]]) if sheet.header else None
    reading.parts |= {number: number for number in above[-1:] if sheet.header}
    reading.leave_out(Why.TITLE, set(above) - reading.parts.keys())


def _ignored_date_column(sheet: Sheet, choices: Choices) -> int | None:
    """The column that would be read as the date, had the organiser not ignored it or gone on without dates."""
    about_dates = [(role, column) for role, column in choices if role == "date" and column != "none"]
    return columns.assign(sheet, about_dates).columns.get("date")


def read_table(source: Source, reading: Reading) -> None:
    reading.other_ways += [other_headings()] if reading.hints.columns else []  # An answer may be what is at fault.
    choices = columns.parse_choices(reading.hints)
    as_written = columns.find_header(source, choices)
    ask_whether_to_join(as_written, choices)
    known = _layout(as_written, choices, reading.name_parts)
    sheet, form = known.sheet, _form_of(known)
    doubts.check_is_a_table(sheet)
    _account_for_the_top(sheet, reading)
    read = form.also_reads.union(*form.needs) if form else known.columns.keys()
    layout = known._replace(columns={role: index for role, index in known.columns.items() if role in read})
    if form and layout.is_our_export:
        reading.notes.append(tr("An export of Club Ladder's"))
        form.read(layout, reading)
        return
    reading.other_ways += [without_dates()] if layout.has("date") else []
    reading.other_ways += [] if form is _ROSTER else [partners.offer_to_split()]
    reading.other_ways += [other_headings(), *meanings.offers_to_reread(layout)]
    partners.ask_where_to_split(_names(layout), reading.hints)
    meanings.ask_about(layout, layout.reopened)
    if crosstable := crosstables.recognise(known):
        crosstables.read_crosstable(known, crosstable, reading)
        return
    if form is None:
        doubts.ask_until_complete(layout)
    doubts.ask_what_could_matter(layout, known, is_roster=form is _ROSTER)
    reading.columns = meanings.describe(layout)
    if "date" in read and not layout.has("date") and (index := _ignored_date_column(sheet, choices)) is not None:
        layout.columns["date"], reading.ignored_dates = index, {}
    form.read(layout, reading)
