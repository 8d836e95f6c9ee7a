"""The sheet that opens holding an event's pairings, and which board each of its lines is for."""

import re
from collections.abc import Container
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from bot.errors import Refusal
from bot.formats import table_numbers
from bot.formats.files import units
from bot.formats.files.reading import GameRow
from bot.formats.files.typed import OwnLine
from bot.formats.lineups import write_side
from bot.formats.scores import dashes
from bot.formats.table_numbers import Numbers
from bot.formats.times import local
from bot.ladder import names
from bot.language import tr
from bot.pairing.boards import Ending
from bot.services.core import people
from bot.services.core.changes import Section
from bot.services.core.context import Context
from bot.services.events import seats
from bot.services.events.loading import load
from bot.services.events.state import State
from bot.services.imports.event_games import EventGames
from bot.services.imports.plan import Plan
from bot.services.matches.same_game import WEEK, Game, TargetBoard
from bot.storage import events
from bot.storage.pairings import Pairing, postponed_last
from bot.words import listed

SHEET_ROOM = 3200  # Of a form's 4,000 characters; the results need the rest.
_LONGER_NAME = re.compile(r"( [^\W\d]\S*)+ [-+0-9½]")  # As in "Ann - Bob Ray 0-1", when "Ann - Bob" is a pairing.
_FORFEITS: dict[str, Ending] = {
    **dict.fromkeys(("+/-", "+-", "+:-", "+--", "1-0f", "1f-0f"), "forfeit-win"),
    **dict.fromkeys(("-/+", "-+", "-:+", "--+", "0-1f", "0f-1f"), "forfeit-loss"),
    **dict.fromkeys(("-/-", "-:-", "---", "0-0f", "0f-0f"), "double-forfeit"),
}


class FilledSheet(NamedTuple):
    text: str  # The sheet with its pre-filled lines blanked.
    own_lines: dict[int, OwnLine]  # What stands on each pre-filled line, by its number.
    forfeits: list[Pairing]


def _sides(state: State, pairing: Pairing) -> list[str]:
    return [write_side(state.names(*side)) for side in pairing.sides]


def _blank_line(state: State, pairing: Pairing) -> str:
    if len(pairing.sides) > 2:
        return table_numbers.blank([state.name(*side) for side in pairing.sides], ", ")
    return f"{' - '.join(_sides(state, pairing))} "


def blank_sheet(state: State) -> str:
    """Returns a line for each unplayed game, as many as fit the form."""
    text = "".join(f"{pairing.board}. {_blank_line(state, pairing)}\n" for pairing in postponed_last(state.unplayed))
    return text if len(text) <= SHEET_ROOM else text[: text.rindex("\n", 0, SHEET_ROOM) + 1]


def _table_numbers(state: State, line: str) -> tuple[Pairing, Numbers, str | None] | None:
    """Returns the table whose pre-filled line this is, its numbers and any title. Colons tell it from a typed line."""
    board, _, typed = names.tidy(line).partition(". ")
    tables = [p for p in reversed(state.posted) if p.board == int(board) and len(p.sides) > 2 and ":" in typed]
    for pairing in sorted(tables, key=lambda pairing: not pairing.is_unplayed):
        for result, title, _ in ((typed, None, None), *table_numbers.ways_to_split(typed)):
            with suppress(Refusal):
                return pairing, table_numbers.read([state.name(*side) for side in pairing.sides], result), title
    return None


def _table_game(state: State, line: int, pairing: Pairing, numbers: Numbers, title: str | None) -> GameRow:
    """Returns the game on a table's line. Numbers that run from 1 upwards are places, unless one has "pts" after it."""
    blank = [side for index, side in enumerate(pairing.sides) if index not in numbers.by_side]
    missing = [state.name(*side) for side in blank if state.entrants[side[0]].is_present]
    if missing or len(numbers.by_side) < 2:
        raise Refusal(
            tr(
                "Line {line} has no number for {names}. "
                "If they did not play, enter that table under Enter results, or with /event places.",
                line=line,
                names=listed(missing or [state.name(*side) for side in blank]),
            )
        )
    order, places, points = numbers.finish("places" if numbers.look_like_places else "points")
    return GameRow(tuple(state.names(*pairing.sides[side]) for side in order), places, points=points, title=title)


def read_filled_sheet(state: State, text: str) -> FilledSheet:
    """Recognises the pre-filled lines whole, since a name may hold anything that would mislead the sheet's reader."""
    ours = {
        names.tidy(" - ".join(_sides(state, pairing))): pairing for pairing in state.posted if len(pairing.sides) == 2
    }
    rest, own_lines, forfeits = list[str](), dict[int, OwnLine](), dict[int, Pairing]()
    for number, line in enumerate(text.splitlines(), 1):
        typed, has_board = re.subn(r"^[0-9]{1,3}\. ", "", names.tidy(line))
        if table := has_board and state.format.has_tables and _table_numbers(state, line):
            rest.append("")
            own_lines |= {number: _table_game(state, number, *table)} if table[1].by_side else {}
            continue
        ends = [len(typed), *(found.start() for found in reversed(list(re.finditer(" ", typed))))]
        end = next((end for end in ends if typed[:end] in ours), None)
        longer = None if end is None else _LONGER_NAME.match(typed, end)
        if longer and not (has_board and longer[1].islower()):  # In "1. Ann - Bob won 3-1", "won" is no surname.
            end = None
        rest.append(line if end is None else "")
        if end is None:
            continue
        pairing, result = ours[typed[:end]], typed[end:].strip(" :")
        verdict = _FORFEITS.get(dashes(result).replace(" ", "").casefold())
        unplayed = next(
            (p for p in postponed_last(state.unplayed) if p.sides == pairing.sides and p.id not in forfeits), None
        )
        if verdict and unplayed:
            forfeits[unplayed.id] = unplayed._replace(verdict=verdict)
        if result and not verdict:
            own_lines[number] = [*_sides(state, pairing), result]
    return FilledSheet("\n".join(rest), own_lines, list(forfeits.values()))


def _sides_of(ctx: Context, games: list[Game]) -> dict[int, list[list[int]]]:
    """Returns the players on each side of each row's game, as they count after merges."""
    records = people.by_ids(ctx, {player for game in games for player in game.lineup.players})
    return {game.key: [[records[p].counts_as for p in side] for side in game.lineup.sides] for game in games}


def _boards_between(state: State, among: list[Pairing]) -> dict[frozenset[frozenset[int]], list[Pairing]]:
    """Groups pairings by the players of their sides. A table also stands under each choice of its leavers."""
    found: dict[frozenset[frozenset[int]], list[Pairing]] = {}
    for pairing in among:
        sides = frozenset(frozenset(state.ids(*side)) for side in pairing.sides)
        left = [
            frozenset(state.ids(*s)) for s in pairing.sides if len(sides) > 2 and not state.entrants[s[0]].is_present
        ]
        for gone in (gone for count in range(len(left) + 1) for gone in combinations(left, count)):
            found.setdefault(sides.difference(gone), []).append(pairing)
    return found


def games_for_event(ctx: Context, state: State, plan: Plan, sheet: FilledSheet) -> EventGames:
    """Finds the board for each line of a sheet.

    A pre-filled line names its board, unless a board with a result reads the same. Any other line gets the next
    board that its players have open.
    """
    games = EventGames(state, verdicts=sheet.forfeits, has_news=bool(sheet.forfeits))
    forfeited = {pairing.id for pairing in sheet.forfeits}
    free = _boards_between(
        state, [pairing for pairing in postponed_last(state.unplayed) if pairing.id not in forfeited]
    )
    decided, sides = {pairing.entrants for pairing in state.posted if pairing.has_result}, _sides_of(ctx, plan.games)
    taken = set[int]()
    for by_name in (True, False):
        for row in (row for row in sides if row not in games.boards):
            theirs = [p for p in free.get(frozenset(map(frozenset, sides[row])), []) if p.id not in taken]
            in_order = [
                pairing
                for pairing in theirs
                if len(pairing.sides) > 2 or state.match_sides(pairing, sides[row]) == (0, 1)
            ]
            named = [pairing for pairing in in_order if row in sheet.own_lines and pairing.entrants not in decided]
            if fitting := named if by_name else in_order or theirs:
                games.boards[row] = TargetBoard(fitting[0], "named" if by_name else "guessed")
                taken.add(fitting[0].id)
    for index, game in enumerate(plan.games):
        if board := games.boards.get(game.key):
            home = state.home_in(board.pairing, sides[game.key])
            plan.games[index] = game._replace(lineup=game.lineup._replace(home=home))
    return games


def about_friendlies(ctx: Context, plan: Plan, event_games: EventGames | None) -> Section:
    """Names the new games that go to no board, where an event's game may have been meant."""
    on_a_board: Container[int] = event_games.boards if event_games else ()
    recent = [game for game in plan.games if game.key not in on_a_board and game.moment.at > ctx.now - WEEK]
    lines, named = [], set[int]()
    running = [event for event in events.running(ctx.db, ctx.server.id) if event.ladder_id == plan.ladder.id]
    sides = _sides_of(ctx, recent) if running else {}
    for state in (load(ctx, event.id) for event in running if sides):
        open_boards = _boards_between(state, state.unplayed)
        if rows := [row for row in sides if frozenset(map(frozenset, sides[row])) in open_boards]:
            named.update(rows)
            lines.append(
                tr(
                    "{event} has a game open for the players of {rows}. "
                    "If it was that game, /event result takes it up afterwards.",
                    event=state.event.name,
                    rows=units.numbered(plan.reading.unit, listed(list(map(str, rows))), len(rows)),
                )
            )
        since_its_start = (g.key for g in recent if local(g.moment.at, ctx.server.zone).date() >= state.event.started)
        if rows := [row for row in since_its_start if row not in named and seats.could_take(state, sides[row])]:
            named.update(rows)
            lines.append(
                tr(
                    "Not counted for {event}: {rows}. /event places can add each game afterwards.",
                    event=state.event.name,
                    rows=units.numbered(plan.reading.unit, listed(list(map(str, rows))), len(rows)),
                )
            )
    if event_games and (
        rows := [game.key for game in plan.games if game.key not in on_a_board and game.key not in named]
    ):
        numbers = listed(list(map(str, rows)))
        lines.append(tr("No open pairing fits these lines, so they are not its games: {numbers}.", numbers=numbers))
    return tr("Entered as friendlies"), lines
