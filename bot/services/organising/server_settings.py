"""The server's own settings, and the set-up that chooses the first of them."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.errors import Refusal
from bot.formats import times
from bot.ladder import names
from bot.ladder.facts import END, SeasonEnd
from bot.ladder.styles import KINDS, BoardWord, ClubKind
from bot.language import tr
from bot.services.core.changes import Change, ChangeResult
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.core.rerating import rerate
from bot.services.events import updates
from bot.services.matches import lifecycle
from bot.services.organising.publishing import SetBoard
from bot.storage import challenges, displays, matches, messages, queues, rulings
from bot.storage.messages import Message
from bot.storage.servers import Server


def _move_to_zone(ctx: Context, zone: ZoneInfo) -> None:
    """Works out again the instant of each fact whose date or time was written with no zone, and replays.

    What was written stays the same in the new time zone, so the instant that orders the fact moves.
    """
    instant = partial(times.instant_in, zone, old_zone=ctx.server.zone, now=ctx.now)
    for ladder in ctx.ladders:
        earliest, instants = END, {}
        for match_id, moment in matches.written_times(ctx.db, ctx.server.id, ladder.id):
            if (at := instant(moment)) != moment.at:
                instants[match_id] = at
                earliest = min(earliest, at, moment.at)
        matches.set_instants(ctx.db, instants)
        for fact in rulings.since(ctx.db, ladder.id):
            if (at := instant(fact.moment, closing=isinstance(fact, SeasonEnd))) != fact.at:
                rulings.set_instant(ctx.db, ladder.id, fact, at)
                earliest = min(earliest, at, fact.at)
        if earliest < END:
            rerate(ctx, ladder, earliest)


def _redraw_in_new_words(ctx: Context) -> None:
    """Has every message that is still in play redrawn, and the newest results. Live boards follow any change."""
    lifecycle.touch_recent_messages(ctx)
    updates.refresh_running(ctx)
    for match in matches.open_reports(ctx.db, ctx.server.id):
        ctx.touch("match", match.id)
    for challenge in (*challenges.live(ctx.db, ctx.server.id), *challenges.awaiting_organisers(ctx.db, ctx.server.id)):
        ctx.touch("challenge", challenge.id)
    for queue in queues.of_server(ctx.db, ctx.server.id):
        ctx.touch("queue", queue.id)
        for call in queues.running_calls(ctx.db, queue.id):
            ctx.touch("ready check", call.id)


class ChangeServer(Change):
    """Changes the server's settings. A field that is None leaves its setting as it is."""

    timezone: str | None = None
    organiser_role: tuple[int, str] | None = None
    no_organiser_role: bool = False
    kind: ClubKind | None = None  # A new kind also sets the next two.
    board_word: BoardWord | None = None
    offers_draws: bool | None = None
    language: str | None = None  # A code in `LANGUAGES`.

    def make(self, ctx: Context) -> ChangeResult:
        server = old = ctx.server
        changed: dict[str, object] = {}
        if self.kind and self.kind != server.kind:
            usual = KINDS[self.kind]
            server = server._replace(kind=self.kind, board_word=usual.board, offers_draws=usual.offers_draws)
            changed["kind"] = self.kind
        details = self.model_dump(include={"board_word", "offers_draws"}, exclude_none=True)
        server, changed = server._replace(**details), changed | details
        if self.language:
            server = server._replace(language_code=self.language)
            changed["language"] = self.language
        if self.timezone:
            server = server._replace(timezone=times.parse_zone(self.timezone))
            changed["time_zone"] = server.timezone
            _move_to_zone(ctx, server.zone)
        if self.organiser_role or self.no_organiser_role:
            role_id, role_name = self.organiser_role or (None, "")
            if not ctx.caller.manages_server:
                raise Refusal(tr("Only someone with Manage Server can change the organiser role. Ask one of them."))
            if role_id == server.id or any(tier.role_id == role_id for tier in displays.tiers(ctx.db, server.id)):
                raise Refusal(
                    tr("Everyone has that role, or can win it on a ladder. Choose one that you hand out yourself.")
                )
            server = server._replace(organiser_role_id=role_id)
            changed["organiser_role"] = names.tidy(role_name) or None
        ctx.save_server(server)
        if (server.style, server.language) != (old.style, old.language):
            _redraw_in_new_words(ctx)
        rewrites = any(effect.moves or effect.seasons for effect in ctx.effects)
        done = log_entry(LogKind.CHANGE_SERVER, settings=changed)
        return ChangeResult(done, needs_preview=rewrites, is_public=not details)


class SetUp(Change):
    """Applies the set-up card. It is previewed only if the new time zone would reorder games and move a rating."""

    kind: ClubKind | None
    timezone: str
    language: str | None = None
    channel: tuple[int, str] | None  # Where to post the default ladder's live board. None keeps the one that stands.

    def make(self, ctx: Context) -> ChangeResult:
        zone = None if self.timezone == ctx.server.timezone else self.timezone
        language = self.language if self.language != ctx.server.language_code else None
        done = ChangeServer(kind=self.kind, timezone=zone, language=language).make(ctx)
        changed = done.log_entry.details["settings"]
        if self.channel:
            SetBoard(channel=self.channel, ladder=ctx.server.default_ladder_id).make(ctx)
            changed["board"] = names.tidy(self.channel[1])
        return replace(done, log_entry=log_entry(LogKind.SET_UP, settings=changed), is_public=done.needs_preview)


class ServerView(NamedTuple):
    server: Server
    board: Message | None  # The default ladder's live board, unless it has stopped.


def server_settings(ctx: Context) -> ServerView:
    ctx.require_organiser(tr("Only an organiser can see or change the server's settings."))
    boards = messages.of_subject(ctx.db, ctx.server.id, "board", ctx.server.default_ladder_id)
    return ServerView(ctx.server, next((board for board in boards if board.problem is None), None))
