"""What comes next in a running event, so that its newest message can offer that."""

from typing import Literal

from bot.services.events import leavers
from bot.services.events.state import State

Step = Literal["join", "play", "confirm", "next round", "forfeit", "end"]


def has_rounds_left(state: State) -> bool:
    return not state.format.is_drawn_whole and state.event.posted < state.event.last_round


def next_step(state: State) -> Step:
    if not state.event.posted:
        return "join"
    forfeits = leavers.forfeits(state)
    if state.format.is_drawn_whole and forfeits:
        return "forfeit"
    if len(state.unplayed) > len(forfeits):
        return "play"
    if any(pairing.game and not pairing.ending for pairing in state.posted):
        return "confirm"
    return "next round" if has_rounds_left(state) else "end"


def champions(state: State) -> list[int]:
    """Returns the winner of a bracket that is played out. Other tables need tie-breaks, which are slow to work out."""
    bracket = state.format.bracket(state.snapshot)
    return [entrant for entrant, rank in bracket.ranks().items() if rank == 1] if bracket else []
