"""What the preview of a correction says about the bracket that it changes."""

from collections.abc import Sequence
from dataclasses import replace

from bot.pairing.boards import Board
from bot.pairing.snapshot import Changes
from bot.services.core.context import Context
from bot.services.events.roster import MOST_LABELS
from bot.services.events.state import State


def _games(state: State, boards: Sequence[Board]) -> str:
    games = [f"round {board.round}: {state.versus(board.sides)}" for board in boards if not board.is_bye]
    return "; ".join(games[:MOST_LABELS])


def _if_played_on(state: State) -> str:
    """Names the games that the bracket would gain if it went on from the corrected results."""
    corrected = [board._replace(advanced=board.ending) for board in state.boards]
    return _games(state, state.format.follow_results(replace(state.snapshot, boards=corrected)).added)


def note(ctx: Context, state: State, changes: Changes) -> None:
    event = state.event
    dropped = [pairing for pairing in state.pairings_of(changes.removed) if not pairing.is_bye]
    if dropped and event.status == "running":
        new = _games(state, changes.added)
        gains = f" It gains {new}." if new else ""
        ctx.notes.put("changed bracket", event.id, f"{event.name} drops {state.labels(dropped)}.{gains}")
    ctx.notes.drop("outdated bracket", event.id)
    if changes.outdated:
        new = _if_played_on(state)
        would = f" The new result would bring {new}." if new else ""
        ctx.notes.put(
            "outdated bracket",
            event.id,
            f"{event.name} went on from the old result: {state.labels(state.pairings_of(changes.outdated))}.{would} "
            "Apply keeps the bracket as it was played. "
            "To go on from the new result instead, then press Replay from the correction, or run /event next.",
        )
