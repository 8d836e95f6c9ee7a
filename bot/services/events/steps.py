"""What comes next in a running event, so that its newest message can offer that."""

from typing import Literal

from bot.services.events import leavers
from bot.services.events.state import State

Step = Literal["join", "play", "confirm", "next round", "forfeit", "challenge", "end"]


def has_rounds_left(state: State) -> bool:
    return not state.format.is_drawn_whole and state.event.posted < state.event.last_round


def next_step(state: State) -> Step:
    if not state.event.posted:
        return "join"
    if state.format.has_challenges:
        return "challenge"
    forfeits, goes_on = {pairing.id for pairing in leavers.forfeits(state)}, has_rounds_left(state)
    if state.format.is_drawn_whole and forfeits:
        return "forfeit"
    awaited = [p for p in state.undecided if p.id not in forfeits and not (goes_on and p.is_postponed)]
    if awaited:
        return "play" if any(pairing.is_unplayed for pairing in awaited) else "confirm"
    return "next round" if goes_on else "end"


def champions(state: State) -> list[int]:
    """Returns the winner of a bracket that is played out. Other tables need tie-breaks, which are slow to work out."""
    bracket = state.format.bracket(state.snapshot)
    return [entrant for entrant, rank in bracket.ranks().items() if rank == 1] if bracket else []
