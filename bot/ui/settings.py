"""Ladders, seasons and settings, as lists."""

from functools import partial
from typing import Any, get_args

from bot.figures import whole
from bot.ladder.styles import BoardWord
from bot.language import Phrase, tr, tr_count
from bot.services.core.log_wording import RESETS
from bot.services.core.paging import Page
from bot.services.core.podiums import Podium
from bot.services.organising.seasons import SeasonView
from bot.services.organising.settings import LadderView
from bot.storage.ladders import Ladder
from bot.storage.messages import Problem
from bot.storage.servers import Server
from bot.ui import actions, role_problems
from bot.ui.cards import Button, Menu, Reply, RoleMenu, card, footer_of, pager
from bot.ui.queues import spent
from bot.ui.text import bold, escape
from bot.words import capitalised

_BOARD_PROBLEMS: dict[Problem, Phrase] = {
    "channel deleted": Phrase("The live board has stopped: its channel was deleted."),
    "message deleted": Phrase("The live board has stopped: its message was deleted."),
    "archived": Phrase("The live board has stopped: its thread is archived."),
    "forbidden": Phrase("The live board has stopped: I may no longer post in its channel."),
}
# Each is a setting and its value. A menu's values are places in this list, so add only at its end.
STYLE_SETTINGS: tuple[tuple[str, Any], ...] = (
    ("offers_draws", True),
    ("offers_draws", False),
    *(("board_word", word) for word in get_args(BoardWord)),
)


def ladder_summary(view: LadderView) -> list[str]:
    ladder = view.ladder
    facts = [bold(ladder.name), tr_count("{count} player", "{count} players", view.players)]
    if view.is_default:
        facts.append(tr("default", context="ladder"))
    if ladder.archived:
        facts.append(tr("archived", context="ladder"))
    if ladder.channel_id:
        facts.append(f"<#{ladder.channel_id}>")
    problems = [role_problems.explained(tier.problem) for tier in view.tiers if tier.problem]
    if view.board and view.board.problem:
        problems.insert(0, f"{_BOARD_PROBLEMS[view.board.problem]} {tr('/ladder board starts a new one.')}")
    return [" · ".join(facts), view.system.describe(), *(f"⚠️ {escape(problem)}" for problem in problems)]


def ladder_list(views: list[LadderView]) -> Reply:
    return Reply(card(tr("Ladders"), ["\n".join(ladder_summary(view)) + "\n" for view in views]))


def _style_label(server: Server, name: str, value: Any) -> str:
    if name == "offers_draws":
        return tr("Offer Draw") if value else tr("Do not offer Draw")
    return tr("Say “{board}”", board=capitalised(server.style._replace(board=value).board_name(1)))


def server_settings(server: Server, ladder_id: int = 0) -> Reply:
    style, role_id = server.style, server.organiser_role_id
    first_board = capitalised(style.board_name(1))
    lines = [
        tr("Kind of club: {kind}", kind=style.title),
        tr("Rounds say “{board}”, and Draw is offered", board=first_board)
        if style.offers_draws
        else tr("Rounds say “{board}”, and Draw is not offered", board=first_board),
        tr("Time zone: {zone}", zone=escape(server.timezone)),
        tr("Language: {language}", language=server.language.name),
        tr("Organisers: everyone with Manage Server, and {role}", role=f"<@&{role_id}>")
        if role_id
        else tr("Organisers: everyone with Manage Server"),
    ]
    options = [
        (_style_label(server, name, value), index)
        for index, (name, value) in enumerate(STYLE_SETTINGS)
        if getattr(server, name) != value
    ]
    buttons = [
        Button(tr("Set up"), actions.OpenSetUp()),
        Button(tr("Ratings and reports"), actions.OpenLadderSettings(ladder_id)),
    ]
    words = Menu(tr("Change words and draws"), actions.ChooseStyle(ladder_id), options)
    organisers = RoleMenu(tr("Let a role organise too"), actions.ChooseOrganisers())
    return Reply(card(tr("Server settings"), lines), [[words], [organisers], buttons], private=True)


def _season_entry(view: SeasonView) -> str:
    winners = ", ".join(f"🥇 {escape(row.name)} {whole(row.rating)}" for row in view.winners)
    ended = tr("Ended {date}", date=view.ended)
    return f"{bold(view.season.name)} {winners}\n*{ended} · {RESETS[view.season.reset]}*"


def changed_podium(podium: Podium | None) -> Reply:
    """The public line after a report has counted in an ended season, and has moved a medal."""
    if podium is None:
        return spent()
    return Reply(card("", [" ".join([tr("A late result has counted."), escape(podium.news)])]))


def season_list(ladder: Ladder, page: Page, views: list[SeasonView]) -> Reply:
    lines = [_season_entry(view) for view in views]
    footer = footer_of(ladder.name, tr("/leaderboard season: shows a final table"), page=page)
    buttons = pager(page, partial(actions.TurnSeasons, ladder.id))
    return Reply(card(tr("Seasons"), lines or [tr("No season has ended yet.")], footer=footer), [buttons])
