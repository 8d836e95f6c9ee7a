"""The results that a player is offered, to say how their game ended."""

from collections.abc import Callable

from discord import ButtonStyle

from bot.ratings.games import Result
from bot.ui import actions
from bot.ui.cards import Button

OWN_RESULTS: dict[Result, str] = {"win": "I won", "draw": "Draw", "loss": "I lost"}


def offered(labels: dict[Result, str], offers_draws: bool) -> dict[Result, str]:
    return {result: label for result, label in labels.items() if offers_draws or result != "draw"}


def named_results(first: str, second: str, draw: str = "Draw") -> dict[Result, str]:
    """Returns the labels for someone who did not play."""
    return {"win": f"{first} won", "draw": draw, "loss": f"{second} won"}


def result_buttons(offers_draws: bool, action: Callable[[Result], actions.Action], suffix: str = "") -> list[Button]:
    labels = offered(OWN_RESULTS, offers_draws)
    return [Button(label + suffix, action(result), ButtonStyle.primary) for result, label in labels.items()]
