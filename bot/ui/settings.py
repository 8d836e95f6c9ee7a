"""Ladders, seasons and settings, as lists."""

from functools import partial

from bot.figures import whole
from bot.services.core.log_entries import RESETS
from bot.services.core.paging import Page
from bot.services.organising.seasons import SeasonView
from bot.services.organising.settings import LadderView
from bot.storage.ladders import Ladder
from bot.storage.messages import Problem
from bot.storage.servers import Server
from bot.ui import actions
from bot.ui.cards import Reply, card, footer_of, pager
from bot.ui.text import bold, escape
from bot.words import counted

_CAUSES: dict[Problem, str] = {
    "channel deleted": "its channel was deleted",
    "message deleted": "its message was deleted",
    "archived": "its thread is archived",
    "forbidden": "I may no longer post in its channel",
}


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


def server_settings(server: Server) -> Reply:
    role = f", and <@&{server.organiser_role_id}>" if server.organiser_role_id else ""
    lines = [f"Time zone: {escape(server.timezone)}", f"Organisers: everyone with Manage Server{role}"]
    return Reply(card("Server settings", lines, footer="Add an option to the command to change one."), private=True)


def _season_entry(view: SeasonView) -> str:
    winners = ", ".join(f"🥇 {escape(row.name)} {whole(row.rating)}" for row in view.winners)
    return f"{bold(view.season.name)} {winners}\n*Ended {view.ended} · {RESETS[view.season.reset]}*"


def season_list(ladder: Ladder, page: Page, views: list[SeasonView]) -> Reply:
    lines = [_season_entry(view) for view in views]
    footer = footer_of(ladder.name, "/leaderboard season: shows a final table", page=page)
    buttons = pager(page, partial(actions.TurnSeasons, ladder.id))
    return Reply(card("Seasons", lines or ["No season has ended yet."], footer=footer), [buttons])
