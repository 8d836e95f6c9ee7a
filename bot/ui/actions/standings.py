"""Buttons on tables and histories."""

from bot.ui.actions.base import Action


class TurnSeasons(Action, name="seasons"):
    ladder_id: int
    page: int


class TurnLeaderboard(Action, name="leaderboard"):
    ladder_id: int
    season: int
    page: int
    tag_id: int = 0
    title_id: int = 0


class FindMe(Action, name="find-me"):
    ladder_id: int
    season: int
    tag_id: int = 0
    title_id: int = 0


class ShowTitle(Action, name="game-table"):
    ladder_id: int
    title_id: int


class TurnHistory(Action, name="history"):
    player_id: int
    ladder_id: int
    page: int
