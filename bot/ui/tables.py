"""Leaderboards, and the rows that other replies borrow from them."""

from collections.abc import Collection, Sequence
from functools import partial

import discord

from bot.figures import whole
from bot.language import Phrase, tr, tr_count
from bot.ratings.system import System
from bot.services.viewing import leaderboards
from bot.services.viewing.leaderboards import Leaderboard
from bot.storage.ladders import Ladder
from bot.storage.standings import Row
from bot.ui import actions
from bot.ui.cards import GREY, Button, Reply, card, footer_of, pager
from bot.ui.front_door import front_door
from bot.ui.text import bold, escape

OF_ONE_TITLE = Phrase("rated on this game's matches alone")


def record(wins: int, draws: int, losses: int) -> str:
    if draws:
        return tr("{wins}W {draws}D {losses}L", wins=wins, draws=draws, losses=losses)
    return tr("{wins}W {losses}L", wins=wins, losses=losses)


def row_line(row: Row, system: System | None = None, marked: Collection[int | None] = (), rank_width: int = 2) -> str:
    """The figures come first, in a fixed width, so that they line up whatever the names are."""
    doubt = "?" if system and system.is_provisional(row.games, row.deviation) else " "
    figures = f"{row.rank or '–':>{rank_width}}  {whole(row.rating):>4}{doubt}".replace(" ", "\u00a0")
    return f"`{figures}` {bold(row.name) if row.player_id in marked else escape(row.name)}"


def rank_width(rows: Sequence[Row]) -> int:
    return max([2, *(len(str(row.rank or 0)) for row in rows)])


def _why_empty(board: Leaderboard, *, is_live: bool) -> str:
    if board.tag:
        return tr("Nobody with that tag is in this table.")
    if board.title:
        return tr("No confirmed match of that game is in this table.")
    if is_live:
        return tr("Nobody has played yet. Press **Report** after a game.")
    return tr("Nobody has played yet. `/report` a match to start the ladder.")


def board_card(board: Leaderboard, *, is_live: bool = False) -> discord.Embed:
    ladder, system = board.ladder, None if board.season else board.system
    has_unranked = any(row.rank is None for row in board.rows)
    headings = leaderboards.headings(board.scope) if has_unranked else {}
    lines = [bold(ladder.name)]
    lines[0] += " · " + tr("final table of {season}", season=escape(board.season.name)) if board.season else ""
    lines[0] += f" · {bold(board.title.name)}" if board.title else ""
    lines[0] += f" · {escape(board.tag.name)}" if board.tag else ""
    width = rank_width(board.rows)
    for row in board.rows:
        if headings and (heading := headings.pop(row.section, None)):
            lines.append(f"\n*{heading}*")
        played = f" · {record(row.season_wins, row.season_draws, row.season_losses)}" if row.season_games else ""
        lines.append(row_line(row, system, [board.marked], width) + played)
    if not board.rows:
        lines.append(_why_empty(board, is_live=is_live))
    if board.needs:
        lines.append(f"\n{escape(board.needs)}")
    has_doubt = system and any(system.is_provisional(row.games, row.deviation) for row in board.rows)
    footer = footer_of(
        tr_count("{count} player", "{count} players", board.page.total),
        system.describe() if system else None,
        str(OF_ONE_TITLE) if board.title else None,
        tr("? provisional") if has_doubt else None,
        tr("records are this season's") if board.scope.previous_season and not board.season else None,
        tr("W and L count rivals") if leaderboards.counts_rivals(board.rows) else None,
        page=None if is_live else board.page,
    )
    return card(tr("Live leaderboard") if is_live else tr("Leaderboard"), lines, footer=footer)


def leaderboard(board: Leaderboard) -> Reply:
    table, tag_id = (board.ladder.id, board.scope.season), board.tag.id if board.tag else 0
    title_id = board.title.id if board.title else 0
    turn = partial(actions.TurnLeaderboard, *table, tag_id=tag_id, title_id=title_id)
    buttons = [*pager(board.page, turn), Button(tr("Find me"), actions.FindMe(*table, tag_id, title_id))]
    return Reply(board_card(board), [buttons] if board.rows else [], private=board.marked is not None)


def stopped_board(ladder: Ladder) -> Reply:
    lines = [tr("This board of {ladder} has stopped. `/leaderboard` has today's table.", ladder=bold(ladder.name))]
    return Reply(card("", lines, colour=GREY))


def live_board(board: Leaderboard) -> Reply:
    ladder = board.ladder
    rows = front_door(ladder.id, is_open=not ladder.archived)
    if board.page.last > 1:
        rows[0].append(Button(tr("Find me"), actions.FindMe(ladder.id, 0)))
    return Reply(board_card(board, is_live=True), rows, is_live=True)
