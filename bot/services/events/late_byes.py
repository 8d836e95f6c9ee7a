"""Storing the bye of a latecomer who got no game. While they wait for one, `State.late_byes` only works it out."""

from collections.abc import Container

from bot.services.core.context import Context
from bot.services.events import boards, pages
from bot.services.events.state import State
from bot.storage import pairings
from bot.storage.pairings import Pairing


def store(ctx: Context, state: State, entrants: Container[int] | None = None) -> list[Pairing]:
    """Stores and returns the byes of the latecomers whose wait is ending: by default, all of them."""
    ending = state.waiting if entrants is None else entrants
    pairings.remove(ctx.db, [absence for absence in state.outdated_absences if absence.entrants[0] in ending])
    stored = boards.add(ctx, state.event, [bye for bye in state.late_byes if bye.white in ending])
    if stored:  # One page lists all of a round's byes.
        pages.update_one(ctx, state, stored[0])
    return stored


def are_earned(state: State) -> bool:
    """Whether the round is over, so that what a latecomer says now is about the next one."""
    return bool(state.late_byes) and not state.is_in_play


def keep_if_earned(ctx: Context, state: State, entrants: Container[int]) -> list[Pairing]:
    """Stores these latecomers' byes if the round is over, so that an answer about the next one cannot cost them it."""
    return store(ctx, state, entrants) if are_earned(state) else []
