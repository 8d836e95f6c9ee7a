"""Buttons on tables and histories."""

from bot.ui.actions.base import Action


class TurnSeasons(Action, name="seasons"):
    ladder_id: int
    page: int


class TurnLeaderboard(Action, name="leaderboard"):
    ladder_id: int
    season: int
    page: int


class FindMe(Action, name="find-me"):
    ladder_id: int
    season: int


class TurnHistory(Action, name="history"):
    player_id: int
    ladder_id: int
    page: int
