"""The buttons with which a player says how their game ended."""

from collections.abc import Callable

from discord import ButtonStyle

from bot.ratings.games import Result
from bot.ui import actions
from bot.ui.cards import Button

OWN_RESULTS: dict[Result, str] = {"win": "I won", "draw": "Draw", "loss": "I lost"}


def result_buttons(rates_draws: bool, action: Callable[[Result], actions.Action], suffix: str = "") -> list[Button]:
    return [
        Button(label + suffix, action(result), ButtonStyle.primary)
        for result, label in OWN_RESULTS.items()
        if rates_draws or result != "draw"
    ]
