"""Ladders, seasons and settings, as lists."""

from functools import partial
from typing import get_args

from bot.figures import whole
from bot.ladder.styles import BoardWord
from bot.services.core.log_entries import RESETS
from bot.services.core.paging import Page
from bot.services.organising.seasons import SeasonView
from bot.services.organising.settings import LadderView
from bot.storage.ladders import Ladder
from bot.storage.messages import Problem
from bot.storage.servers import Server
from bot.ui import actions
from bot.ui.cards import Button, Menu, Reply, RoleMenu, card, footer_of, pager
from bot.ui.text import bold, escape
from bot.words import counted

_CAUSES: dict[Problem, str] = {
    "channel deleted": "its channel was deleted",
    "message deleted": "its message was deleted",
    "archived": "its thread is archived",
    "forbidden": "I may no longer post in its channel",
}
# Each is a label, a setting and its value. A menu's values are places in this list, so add only at its end.
STYLE_SETTINGS = (
    ("Offer Draw", "offers_draws", True),
    ("Do not offer Draw", "offers_draws", False),
    *((f"Say “{word.capitalize()} 1”", "board_word", word) for word in get_args(BoardWord)),
)


def ladder_summary(view: LadderView) -> list[str]:
    ladder = view.ladder
    facts = [bold(ladder.name), counted(view.players, "player")]
    if view.is_default:
        facts.append("default")
    if ladder.archived:
        facts.append("archived")
    if ladder.channel_id:
        facts.append(f"<#{ladder.channel_id}>")
    problems = [tier.problem for tier in view.tiers if tier.problem]
    if view.board and view.board.problem:
        problems.insert(
            0, f"The live board has stopped: {_CAUSES[view.board.problem]}. /ladder board starts a new one."
        )
    return [" · ".join(facts), view.system.describe(), *(f"⚠️ {escape(problem)}" for problem in problems)]


def ladder_list(views: list[LadderView]) -> Reply:
    return Reply(card("Ladders", ["\n".join(ladder_summary(view)) + "\n" for view in views]))


def server_settings(server: Server, ladder_id: int = 0) -> Reply:
    style = server.style
    role = f", and <@&{server.organiser_role_id}>" if server.organiser_role_id else ""
    lines = [
        f"Kind of club: {style.title}",
        f"Rounds say “{style.board.capitalize()} 1”, and Draw is {'offered' if style.offers_draws else 'not offered'}",
        f"Time zone: {escape(server.timezone)}",
        f"Organisers: everyone with Manage Server{role}",
    ]
    options = [
        (label, index) for index, (label, name, value) in enumerate(STYLE_SETTINGS) if getattr(server, name) != value
    ]
    buttons = [
        Button("Set up", actions.OpenSetUp()),
        Button("Ratings and reports", actions.OpenLadderSettings(ladder_id)),
    ]
    words = Menu("Change words and draws", actions.ChooseStyle(ladder_id), options)
    organisers = RoleMenu("Let a role organise too", actions.ChooseOrganisers())
    return Reply(card("Server settings", lines), [[words], [organisers], buttons], private=True)


def _season_entry(view: SeasonView) -> str:
    winners = ", ".join(f"🥇 {escape(row.name)} {whole(row.rating)}" for row in view.winners)
    return f"{bold(view.season.name)} {winners}\n*Ended {view.ended} · {RESETS[view.season.reset]}*"


def season_list(ladder: Ladder, page: Page, views: list[SeasonView]) -> Reply:
    lines = [_season_entry(view) for view in views]
    footer = footer_of(ladder.name, "/leaderboard season: shows a final table", page=page)
    buttons = pager(page, partial(actions.TurnSeasons, ladder.id))
    return Reply(card("Seasons", lines or ["No season has ended yet."], footer=footer), [buttons])
