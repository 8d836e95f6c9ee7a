"""Choosing the one reader for a sheet, or asking until there is one."""

import re
from collections.abc import Callable
from typing import NamedTuple

from bot.formats.files import columns, crosstables, doubts, rows, sides
from bot.formats.files.by_player import read_by_player
from bot.formats.files.columns import FINISHERS, RIVALS, SETS, SETS_IN_HALVES, Layout, Roles
from bot.formats.files.questions import Asking
from bot.formats.files.reading import Reading
from bot.formats.files.rosters import read_roster
from bot.formats.files.sheets import Sheet, Source, key_of, squashed

MOST_QUESTIONS = 12


class _Form(NamedTuple):
    """A sheet has this form if it has all of one of the `needs`."""

    needs: list[set[str]]
    also_reads: set[str]
    read: Callable[[Layout, Reading], None]


def _read_games(layout: Layout, reading: Reading) -> None:
    (rows.ExportReader if "kind" in layout.columns else rows.GameReader)(layout, reading).read()


_WHEN = {"date", "time", "round", "status"}
_OF_A_GAME = _WHEN | {"partner1", "partner2", "draw", "result", "score", "score1", "score2", "places", *SETS}
_OF_A_GAME |= {"status", "forfeit", "colour", "neutral", *(role for pair in SETS_IN_HALVES for role in pair)}
_SIDES = {"player1", "player2"}
_ROSTER = _Form([{"player1", "rating"}, {"player1", "discord_id"}], set(), read_roster)
_FORMS = [
    _Form([_SIDES | {"kind", "result"}], _OF_A_GAME | {"rating", "detail", "instant", "record_points"}, _read_games),
    _Form([{"player1", "game", "place"}, {"player1", "game", "points"}], _WHEN | {"side_name"}, read_by_player),
    _Form(
        [_SIDES | {ending} for ending in ("result", "winner", "score", "score1", "set1")],
        _OF_A_GAME | {role for rival in RIVALS for role in rival},
        _read_games,
    ),
    _Form([{"winner", "loser"}], _OF_A_GAME, _read_games),
    _Form([{"places"}, {"place1", "place2"}], _WHEN | set(FINISHERS), _read_games),
    _ROSTER,
]


def _is_a_list_of_people(sheet: Sheet, found: dict[str, int]) -> bool:
    listed = sheet.values(found["player1"])
    return not found.keys() & {"player2", "result"} and 5 * len(set(listed)) >= 4 * len(listed)


def _usable(sheet: Sheet, roles: Roles) -> dict[str, int]:
    found = dict(roles.columns)
    if not {"score1", "score2"} <= found.keys():
        found = {role: index for role, index in found.items() if role not in ("score1", "score2")}
    if "colour" in found.keys() - roles.chosen and not sides.states_sides(sheet.values(found["colour"])):
        del found["colour"]
    if "date" not in found:
        found.pop("time", None)
    ids = [
        index for index, kind in sheet.kinds.items() if kind == "id" and index not in {*roles.ignored, *found.values()}
    ]
    ids = [index for index in ids if re.fullmatch("(.*discord.*|(user|member)?id)", squashed(sheet.heading(index)))]
    if "place2" in found and "place1" not in found and "winner" in found:
        found["place1"] = found.pop("winner")
    if len(ids) == 1 and "discord_id" not in roles.chosen:
        found["discord_id"] = ids[0]
    return found


def _form_of(sheet: Sheet, roles: Roles) -> tuple[_Form, Layout] | None:
    found = _usable(sheet, roles)
    for form in _FORMS:
        if any(needed <= found.keys() for needed in form.needs):
            if form is _ROSTER and not ("rating" in roles.chosen or _is_a_list_of_people(sheet, found)):
                return None
            read = form.also_reads.union(*form.needs)
            return form, Layout(sheet, {role: index for role, index in found.items() if role in read})
    return None


def promise(source: Source, reading: Reading) -> int:
    """For choosing among a workbook's sheets: 2 if it plainly holds games, 1 for ratings, and otherwise 0."""
    choices = columns.parse_choices(reading.hints.columns)
    sheet = columns.find_header(source, choices)
    found = _form_of(sheet, columns.assign(sheet.header, choices))
    if found is None:
        return 0
    return 1 if found[0] is _ROSTER else 2


def _ask(layout: Layout, indexes: list[int]) -> None:
    if indexes:
        raise Asking([doubts.about(layout, index) for index in indexes[:MOST_QUESTIONS]])


def read_table(source: Source, reading: Reading) -> None:
    choices = columns.parse_choices(reading.hints.columns)
    sheet = columns.find_header(source, choices)
    reading.headings = key_of(sheet.header) if sheet.header else None
    doubts.check_is_a_table(sheet)
    roles = columns.assign(sheet.header, choices)
    known, found = Layout(sheet, roles.columns), _form_of(sheet, roles)
    _ask(known, sorted(roles.reopened))
    if not known.is_our_export and (crosstable := crosstables.recognise(known)):
        crosstables.read_crosstable(known, crosstable, reading)
        return
    if found is None:
        spare = doubts.unread(known, roles)
        doubts.check_can_be_completed(known, spare)
        raise Asking([doubts.about(known, index) for index in spare[:MOST_QUESTIONS]])
    form, layout = found
    if form is _ROSTER and not layout.is_our_export:
        _ask(layout, [index for index in doubts.unread(layout, roles) if doubts.is_doubtful_in_a_roster(layout, index)])
    elif not layout.is_our_export:
        spare = [
            i for i in doubts.unread(layout, roles) if not ("loser" in layout.columns and i in roles.columns.values())
        ]
        _ask(layout, [index for index in spare if doubts.is_doubtful(layout, index)])
        if {"player1", "player2"} <= layout.columns.keys():
            rows.ask_whose_score_is_first(layout, roles.chosen)
    if layout.is_our_export:
        reading.notes.append("An export of Club Ladder's")
    else:
        reading.columns = doubts.describe(layout)
        reading.offers.append(doubts.offer_to_reread(layout))
    form.read(layout, reading)
