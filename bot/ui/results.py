"""The results that a player is offered, to say how their game ended."""

from collections.abc import Callable

from discord import ButtonStyle

from bot.ladder.styles import Style
from bot.language import tr
from bot.ratings.games import Result
from bot.ui import actions
from bot.ui.cards import Button


def own_results(style: Style) -> dict[Result, str]:
    return {"win": tr("I won"), "draw": str(style.draw), "loss": tr("I lost")}


def offered(labels: dict[Result, str], offers_draws: bool) -> dict[Result, str]:
    return {result: label for result, label in labels.items() if offers_draws or result != "draw"}


def named_results(first: str, second: str, draw: str) -> dict[Result, str]:
    """Returns the labels for someone who did not play."""
    return {"win": tr("{name} won", name=first), "draw": draw, "loss": tr("{name} won", name=second)}


def result_buttons(style: Style, offers_draws: bool, action: Callable[[Result], actions.Action]) -> list[Button]:
    labels = offered(own_results(style), offers_draws)
    return [Button(label, action(result), ButtonStyle.primary) for result, label in labels.items()]
