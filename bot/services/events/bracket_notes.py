"""What the preview of a correction says about the bracket that it changes."""

from collections.abc import Sequence
from dataclasses import replace

from bot.language import tr
from bot.pairing.boards import Board
from bot.pairing.snapshot import Changes
from bot.services.core.context import Context
from bot.services.events.roster import MOST_LABELS
from bot.services.events.state import State


def _games(state: State, boards: Sequence[Board]) -> str:
    games = [board for board in boards if not board.is_bye][:MOST_LABELS]
    return "; ".join(tr("round {number}: {sides}", number=game.round, sides=state.versus(game.sides)) for game in games)


def _if_played_on(state: State) -> str:
    """Names the games that the bracket would gain if it went on from the corrected results."""
    corrected = [board._replace(advanced=board.ending) for board in state.boards]
    return _games(state, state.format.follow_results(replace(state.snapshot, boards=corrected)).added)


def note(ctx: Context, state: State, changes: Changes) -> None:
    event = state.event
    dropped = [pairing for pairing in state.pairings_of(changes.removed) if not pairing.is_bye]
    if dropped and event.status == "running":
        sentences = [tr("{event} drops {games}.", event=event.name, games=state.labels(dropped))]
        if new := _games(state, changes.added):
            sentences.append(tr("It gains {games}.", games=new))
        ctx.notes.put("changed bracket", event.id, " ".join(sentences))
    ctx.notes.drop("outdated bracket", event.id)
    if changes.outdated:
        outdated = state.labels(state.pairings_of(changes.outdated))
        sentences = [tr("{event} went on from the old result: {games}.", event=event.name, games=outdated)]
        if new := _if_played_on(state):
            sentences.append(tr("The new result would bring {games}.", games=new))
        advice = tr(
            "Apply keeps the bracket as it was played. "
            "To go on from the new result instead, then press Replay from the correction, or run /event next."
        )
        ctx.notes.put("outdated bracket", event.id, " ".join([*sentences, advice]))
