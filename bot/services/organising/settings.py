"""Creating ladders, and the settings of a ladder."""

from dataclasses import dataclass
from itertools import chain
from typing import Any

from bot.errors import Refusal, check_range, quoted
from bot.ladder import names
from bot.ladder.facts import END, FOUNDING, RuleChange
from bot.ladder.styles import Style
from bot.language import Phrase, tr
from bot.ratings.registry import SYSTEMS, SystemKey, adjusted, switched, usual
from bot.ratings.system import System
from bot.services.core import limits
from bot.services.core.changes import Change, ChangeResult, Section
from bot.services.core.context import Context, LadderChoice
from bot.services.core.log_entries import LogKind, log_entry, rules_of
from bot.services.core.proposals import OnLadder
from bot.services.core.rerating import rerate
from bot.services.events import updates
from bot.services.hosting import pages
from bot.services.matches import confirming, lifecycle
from bot.services.organising import provisional
from bot.storage import displays, matches, messages, rulings, standings
from bot.storage.displays import Tier
from bot.storage.ladders import Confirmation, Ladder
from bot.storage.messages import Message

USUAL_PROVISIONAL_GAMES = 10
USUAL_RULES = Phrase("Go back to the usual rules")  # The card's name for `usual_rules`.
SWITCH_TO = Phrase("Switch to {system}")  # The card's name for a choice of `system`.
_RULES = {
    "start",
    "k",
    "provisional_k",
    "provisional_games",
    "cap",
    "floor",
    "advantage",
    "margin",
    "deviation",
    "growth",
}
_BOARD_AND_REPORTS = {
    "confirmation",
    "confirm_hours",
    "qualify_games",
    "qualify_opponents",
    "inactive_days",
    "repeat_limit",
    "publish",
}
_WHAT_IS_PUBLIC = Phrase(
    "Anyone with the address of its page can see this ladder's names, ratings, results, events and series. "
    "/ladder settings shows the address, and /privacy forget takes a name off it."
)


def _unused_name(ctx: Context, name: str, own_id: int | None = None) -> str:
    name = names.clean(name)
    if any(names.key(ladder.name) == names.key(name) and ladder.id != own_id for ladder in ctx.ladders):
        raise Refusal(tr("There is a ladder called {name} already. Choose another name.", name=quoted(name)))
    return name


def check_can_rate(ctx: Context, ladder: Ladder, system: System) -> None:
    """Refuses a rating system that cannot rate one of the ladder's counted matches or open reports."""
    waiting = (match for match in matches.open_reports(ctx.db, ctx.server.id) if match.ladder_id == ladder.id)
    for match in chain(waiting, matches.counted(ctx.db, ladder.id)):
        try:
            system.check(match.lineup.shape)
        except Refusal:
            if match.lineup.shape.is_duel:
                cause = tr("{system} cannot rate #{match}, which is a draw.", system=system.title, match=match.number)
            else:
                cause = tr(
                    "{system} cannot rate #{match}, which is a team or free-for-all match.",
                    system=system.title,
                    match=match.number,
                )
            advice = tr("Void such matches first, or start a new ladder with /ladder create.")
            raise Refusal(" ".join([cause, advice])) from None


class CreateLadder(Change):
    name: str
    system: SystemKey = "elo"
    start: float | None = None
    k: float | None = None

    def make(self, ctx: Context) -> ChangeResult:
        limits.check_ladders(ctx)
        system = adjusted(SYSTEMS[self.system](), self.model_dump(include=_RULES, exclude_none=True))
        ladder = ctx.add_ladder(_unused_name(ctx, self.name), system)
        hint = tr("Add ladder:{ladder} to a command, or give it a channel with /ladder settings.", ladder=ladder.name)
        return ChangeResult(
            log_entry(LogKind.CREATE_LADDER, ladder=ladder.name, rules=rules_of(system)),
            needs_preview=False,
            news=[(tr("To use it"), [hint])],
        )


class ArchiveLadder(Change, OnLadder):
    undo: bool = False

    def make(self, ctx: Context) -> ChangeResult:
        ladder = ctx.ladder(self.ladder)
        if self.undo and not ladder.archived:
            raise Refusal(tr("{ladder} is not archived. See /ladder list.", ladder=ladder.name))
        if ladder.archived and not self.undo:
            raise Refusal(tr("{ladder} is archived already. See /ladder list.", ladder=ladder.name))
        if ladder.id == ctx.server.default_ladder_id:
            raise Refusal(
                tr(
                    "{ladder} is the default ladder. First give another default:true in /ladder settings.",
                    ladder=ladder.name,
                )
            )
        if self.undo:
            limits.check_open_ladders(ctx)
        ctx.save_ladder(ladder._replace(archived=not self.undo))
        lifecycle.changed(ctx, ladder)
        kind = LogKind.REOPEN_LADDER if self.undo else LogKind.ARCHIVE_LADDER
        return ChangeResult(log_entry(kind, ladder=ladder.name), needs_preview=False)


class ChangeLadder(Change, OnLadder):
    """Changes a ladder's settings and rules. A field that is None leaves its setting as it is."""

    name: str | None = None
    default: bool | None = None
    channel: tuple[int, str] | None = None
    unbind: bool | None = None
    system: SystemKey | None = None
    start: float | None = None
    k: float | None = None
    provisional_k: float | None = None
    provisional_games: int | None = None
    cap: bool | None = None
    floor: float | None = None
    confirmation: Confirmation | None = None
    confirm_hours: int | None = None
    qualify_games: int | None = None
    inactive_days: int | None = None
    rerate: bool | None = None
    publish: bool | None = None
    advantage: float | None = None
    margin: float | None = None
    repeat_limit: int | None = None
    qualify_opponents: int | None = None
    # The command has no option for these three. They come from the ladder's card, or from tuning.
    deviation: float | None = None
    growth: float | None = None
    usual_rules: bool | None = None

    def make(self, ctx: Context) -> ChangeResult:
        ladder = ctx.ladder(self.ladder)
        changed = self._change_settings(ctx, ladder)
        old_name, ladder = ladder.name, ctx.ladder(ladder.id)
        if "qualify_opponents" in changed:
            rerate(ctx, ladder, FOUNDING)
        old, new = ctx.system(ladder), self._new_system(ctx.system(ladder))
        has_matches = matches.newest(ctx.db, ladder.id, END) is not None
        whole_history = bool(self.rerate) or new.key != old.key or not has_matches
        news: list[Section] = []
        if new != old or self.rerate:
            provisional.check_newcomers(old, new)
            were_provisional = provisional.players(ctx, ladder, old)
            self._change_rules(ctx, ladder, new, whole_history)
            news.append((tr("Provisional ratings"), provisional.consequences(ctx, ladder, old, were_provisional)))
            if ctx.server.style.under(new) != ctx.server.style.under(old):
                updates.refresh_running(ctx)
            changed["rules"] = {"new": rules_of(new), "old": rules_of(old), "all_history": whole_history}
        if not changed:
            raise Refusal(
                tr("{ladder} has those settings already. /ladder settings alone shows them all.", ladder=ladder.name)
            )
        rewrites = has_matches and whole_history
        done = log_entry(LogKind.CHANGE_LADDER, ladder=old_name, settings=changed)
        news.append((tr("Now public"), [str(_WHAT_IS_PUBLIC)] if changed.get("publish") else []))
        return ChangeResult(done, needs_preview=rewrites, news=news)

    def _change_settings(self, ctx: Context, old: Ladder) -> dict[str, Any]:
        """Saves every setting but the rating rules, and returns the changes for the log entry."""
        check_range(tr("The hours until a report counts"), self.confirm_hours, 1, 720)
        check_range(tr("The games to qualify"), self.qualify_games, 0, 1000)
        check_range(tr("The days to go inactive"), self.inactive_days, 0, 3650)
        check_range(tr("The different opponents to qualify"), self.qualify_opponents, 0, 100)
        check_range(tr("The matches of the same players in a day"), self.repeat_limit, 0, 1000)
        given = self.model_dump(include=_BOARD_AND_REPORTS, exclude_none=True)
        if self.confirm_hours:
            given.setdefault("confirmation", "automatic")
        if self.name:
            given["name"] = _unused_name(ctx, self.name, old.id)
        changed = {key: value for key, value in given.items() if getattr(old, key) != value}
        new = old._replace(**given)
        if new.publish and not new.page:
            new = new._replace(page=pages.new_name())
        if self.channel:
            for other in ctx.ladders:
                if other.channel_id == self.channel[0]:
                    ctx.save_ladder(other._replace(channel_id=None))
            new = new._replace(channel_id=self.channel[0])
            changed["channel"] = names.tidy(self.channel[1])
        elif self.unbind and old.channel_id:
            new = new._replace(channel_id=None)
            changed["channel"] = None
        if self.default:
            ctx.save_server(ctx.server._replace(default_ladder_id=ctx.ladder(old.id, in_play=True).id))
            changed["default"] = True
        ctx.save_ladder(new)
        if new.confirmation != old.confirmation:
            confirming.follow_settings(ctx, new)
        return changed

    def _new_system(self, old: System) -> System:
        changes: dict[str, Any] = self.model_dump(include=_RULES, exclude_none=True)
        if self.floor == 0:
            changes["floor"] = None
        if self.provisional_k and not getattr(old, "provisional_games", 0):
            changes.setdefault("provisional_games", USUAL_PROVISIONAL_GAMES)
        kind = SYSTEMS[self.system or old.key]
        base = usual(old, kind) if self.usual_rules else old if kind.key == old.key else switched(old, kind)
        return adjusted(base, changes)

    @staticmethod
    def _change_rules(ctx: Context, ladder: Ladder, system: System, whole_history: bool) -> None:
        if system.key != ctx.system(ladder).key:
            check_can_rate(ctx, ladder, system)
        if whole_history:
            rulings.remove(ctx.db, ladder.id, rulings.rule_changes(ctx.db, ladder.id))
        at = FOUNDING if whole_history else ctx.now
        rulings.add(ctx.db, ladder.id, [RuleChange(at, ctx.next_entry(), system)], ctx.now)
        rerate(ctx, ladder, at)
        lifecycle.touch_recent_teams(ctx)  # Their odds and buttons depend on the system.


@dataclass(frozen=True)
class LadderView:
    ladder: Ladder
    system: System
    style: Style
    is_default: bool
    players: int
    board: Message | None
    tiers: list[Tier]


def _ladder_view(ctx: Context, ladder: Ladder) -> LadderView:
    return LadderView(
        ladder,
        ctx.system(ladder),
        ctx.style(ladder),
        ladder.id == ctx.server.default_ladder_id,
        sum(standings.sizes(ctx.db, standings.scope_of(ctx.db, ladder)).values()),
        next(iter(messages.of_subject(ctx.db, ctx.server.id, "board", ladder.id)), None),
        [tier for tier in displays.tiers(ctx.db, ctx.server.id) if tier.ladder_id == ladder.id],
    )


def list_ladders(ctx: Context) -> list[LadderView]:
    return [_ladder_view(ctx, ladder) for ladder in sorted(ctx.ladders, key=lambda ladder: ladder.archived)]


def ladder_settings(ctx: Context, choice: LadderChoice) -> LadderView:
    ctx.require_organiser(tr("Only an organiser can see or change a ladder's settings; /ladder list shows its rules."))
    return _ladder_view(ctx, ctx.ladder(choice))
