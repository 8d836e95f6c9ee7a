"""An event as rows, and as a TRF file."""

from collections.abc import Iterator, Sequence

from bot.errors import Refusal
from bot.formats.files import trf
from bot.formats.files.writing import Cell
from bot.services.context import Context
from bot.services.events.entering import strengths
from bot.services.events.state import State


def pairing_rows(state: State) -> Iterator[Sequence[Cell]]:
    yield "round", "board", "player1", "player2", "result", "points1", "points2", "match"
    for pairing in state.posted:
        game = pairing.game if pairing.ending else None
        points = game.points if game and game.points else (None, None)
        second = state.name(pairing.black) if pairing.black else None
        named = pairing.round, pairing.board or None, state.name(pairing.white), second
        yield *named, pairing.ending, *map(_number, points), game.number if game else None


def _number(value: float | None) -> Cell:
    return int(value) if value is not None and value == int(value) else value


def table_rows(state: State) -> Iterator[Sequence[Cell]]:
    has_boxes = state.event.format == "boxes"
    yield "rank", "player", "points", *state.event.tiebreaks, *(["box"] if has_boxes else [])
    for box, lines in state.tables().items():
        for line in lines:
            figures = [_number(figure.value) for figure in line.figures]
            yield line.rank, state.name(line.entrant), _number(line.points), *figures, *([box] if has_boxes else [])


def as_trf(ctx: Context, state: State) -> bytes:
    event, number = state.event, {entrant: n for n, entrant in enumerate(state.entrants, 1)}
    if not event.posted:
        raise Refusal(f"{event.name} has no round yet, so there is nothing to report.")
    shown = [pairing for pairing in state.pairings if pairing.round <= event.posted or pairing.black is None]
    boards = [p.as_board()._replace(white=number[p.white], black=p.black and number[p.black]) for p in shown]
    keyed = {trf.key(board): pairing for board, pairing in zip(boards, shown, strict=True)}
    extras = trf.Extras(
        format=event.format,
        rounds=event.rounds,
        posted=event.posted,
        points=event.points,
        tiebreaks=event.tiebreaks,
        teams=[tuple(player.name for player in team) for team in state.teams.values()],
        boxes=[entrant.box for entrant in state.entrants.values()],
        boards={key: pairing.board for key, pairing in keyed.items()},
        nodes={key: pairing.node for key, pairing in keyed.items() if pairing.node is not None},
        advanced={key: pairing.advanced for key, pairing in keyed.items() if pairing.advanced},
        scores={key: p.game.points for key, p in keyed.items() if p.ending and p.game and p.game.points},
    )
    absent = {number[entrant.id] for entrant in state.entrants.values() if not entrant.is_present}
    ranks = {number[line.entrant]: line.rank for lines in state.tables().values() for line in lines}
    ratings = {number[entrant]: rating for entrant, rating in strengths(ctx, state).items()}
    return trf.write_trf(
        trf.Tournament(event.name, event.started, event.top_has_white, boards, absent, extras), ranks, ratings
    )
