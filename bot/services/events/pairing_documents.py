"""An event's pairings as a document, to print and write results on."""

from collections.abc import Sequence
from dataclasses import replace

from bot.figures import plain
from bot.formats.lineups import write_list
from bot.language import tr, tr_count
from bot.pairing.boards import WRITTEN
from bot.render.document import Column, Document, Drawing, Table, Value, half_points
from bot.services.events.state import State, is_taken_back
from bot.services.events.wording import byes_by_name, score_of
from bot.storage.pairings import Pairing
from bot.words import capitalised, date_name, ordinal, with_label


def event_document(state: State, what: str, blocks: Sequence[Table | Drawing]) -> Document:
    event, date = state.event, date_name(state.event.started)
    has_later_rounds = event.posted > 1 and not state.format.is_drawn_whole  # A bare date would pass for the round's.
    about = [
        what,
        str(state.format.title),
        tr_count("{count} entrant", "{count} entrants", len(state.entrants)),
        tr("started {date}", date=date) if has_later_rounds else date,
    ]
    return Document(event.name, " · ".join(filter(None, about)), blocks)


def _written(state: State, pairing: Pairing) -> str:
    if name := state.format.bye_names.get(pairing.verdict):
        return str(name)
    if pairing.is_bye:
        worth = half_points(state.points_for(pairing.as_board(), pairing.entrants[0]))
        return tr("bye, {points}", points=worth) if state.format.ranks_by_points else tr("bye")
    return score_of(state, pairing) or (str(WRITTEN[pairing.ending]) if pairing.ending else "")


def _without_boards(state: State, games: Sequence[Pairing], **headings: str) -> Table:
    """Returns games in one run, with a column for the round and none for the board. `headings` go by column."""
    table, new = _rounds_table(state, games), {"board": None, **headings}
    columns = [column._replace(heading=new.get(column.key or "", column.heading)) for column in table.columns]
    return replace(table, columns=columns, breaks={})


def pairings_table(state: State, shown: Sequence[Pairing]) -> Table:
    """Returns the pairings with a row each, as a spreadsheet has them."""
    if state.format.has_challenges:  # They are numbered through, and have no rounds to be grouped by.
        games = [pairing for pairing in shown if not (pairing.is_bye or is_taken_back(pairing))]
        return _without_boards(state, games, round=tr("No.", context="stands for number"), player1=tr("Challenger"))
    return _rounds_table(state, shown)


def _rounds_table(state: State, shown: Sequence[Pairing]) -> Table:
    side, other = (
        (tr("Pair", context="two partners"), tr("Opponents"))
        if state.format.side_size > 1
        else (tr("Player"), tr("Opponent"))
    )
    columns = [
        Column("round", None),
        Column("board", state.style.board_heading),
        Column("player1", str(state.style.sides[0].label) if state.shows_sides else side, "name"),
        Column(None, tr("Result"), "blank"),
        Column("player2", str(state.style.sides[1].label) if state.shows_sides else other, "name"),
        *(Column(key, None) for key in ("result", "points1", "points2", "match", "players")),
    ]
    rows: list[Sequence[Value]] = []
    starts: dict[int, int] = {}
    for pairing in shown:
        starts.setdefault(pairing.round, len(rows))
        game = pairing.game if pairing.ending else None
        if state.format.has_tables and not pairing.is_bye:
            places = ", ".join(map(ordinal, pairing.as_board().places)) or pairing.verdict
            players = write_list([state.names(*side) for side in pairing.sides])
            rows.append((pairing.round, pairing.board, *[None] * 3, places, None, None, game and game.number, players))
            continue
        first, second = state.name(*pairing.sides[0]), state.versus(pairing.sides[1:]) or None
        played = (*(game.points or (None, None))[:2], game.number) if game else (None, None, None)
        rows.append(
            (
                pairing.round,
                pairing.board or None,
                first,
                _written(state, pairing),
                second,
                pairing.ending,
                *played,
                None,
            )
        )
    breaks = {start: tr("Round {number}", number=number) for number, start in starts.items() if len(starts) > 1}
    return Table("", columns, rows, breaks)


def _score_slip(state: State, pairing: Pairing) -> Table:
    """Returns one table's players, with a box for each one's points and place."""
    board = pairing.as_board()
    rows = [
        (
            state.name(*side),
            plain(board.scores[index]) if board.scores else "–" if board.ending else "",
            ordinal(board.places[index]) if board.places else "–" if board.ending else "",
        )
        for index, side in enumerate(pairing.sides)
    ]
    columns = [
        Column(None, tr("Player"), "name"),
        Column(None, tr("Points"), "blank"),
        Column(None, tr("Place"), "blank"),
    ]
    return Table(capitalised(state.style.board_name(pairing.board)), columns, rows)


def round_tables(state: State, number: int, title: str = "") -> list[Table]:
    """Returns a round for people to read. An evening at tables has a slip for each, and any other event one list."""
    shown, games = state.of_round(number), [pairing for pairing in state.of_round(number) if not pairing.is_bye]
    if not (games and (state.format.has_tables or state.format.needs_scores)):
        return [replace(pairings_table(state, shown), title=title)]
    tables = [replace(pairings_table(state, games), title=title)]
    if state.format.has_tables:
        slips = (_score_slip(state, pairing) for pairing in games)
        tables = [replace(slip, title=" · ".join(filter(None, (title, slip.title)))) for slip in slips]
    byes = (
        with_label(capitalised(kind), f"{', '.join(who)}.")
        for kind, who in byes_by_name(state, shown, state.name).items()
    )
    return [*tables[:-1], replace(tables[-1], note=" ".join(byes))]


def pairings_document(state: State, number: int | None) -> Document:
    """Lists one round's pairings. With no `number` that is the current round, or the whole draw of a crosstable."""
    if number is None and state.format.has_groups:  # Each group plays by itself, so it has its own list.
        own = {box: [p for p in state.posted if state.box_of(p) == box] for box in state.boxes}
        lists = [
            replace(_without_boards(state, own[box], round=tr("Round")), title=state.box_title(box)) for box in own
        ]
        return event_document(state, "", [table for table in lists if table.rows])
    if number is None and state.format.layout == "crosstable":
        return event_document(state, "", [pairings_table(state, state.posted)])
    if number is None and state.format.has_challenges:
        return event_document(state, tr("The newest first"), [pairings_table(state, state.posted[::-1])])
    number = number or state.current_round
    return event_document(state, tr("Round {number}", number=number), round_tables(state, number))
