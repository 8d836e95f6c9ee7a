"""Buttons about Lichess."""

from bot.ui.actions.base import Action, OnProposal


class CheckAccount(Action, name="lichess-check"): ...


class ListGames(Action, name="lichess-games"):
    ladder_id: int


class PickGames(OnProposal, name="lichess-pick"):
    picks: int  # How often the menu has been used. It needs a new id each time, or it keeps its ticks.
