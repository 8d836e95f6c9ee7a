"""Buttons about Lichess."""

from bot.ui.actions.base import Action, OnProposal


class CheckAccount(Action, name="lichess-check"): ...


class PickGames(OnProposal, name="lichess-pick"):
    listed: int  # How many games the menu has. A changed list needs a new id, or Discord keeps the old ticks.
