"""Suspending a player, and voiding many of their matches at once."""

import re
from collections import Counter
from datetime import datetime, time
from typing import Self

from bot.durations import DAY
from bot.errors import Refusal
from bot.formats import times
from bot.formats.date_words import length_in_english
from bot.formats.lineups import describe
from bot.ladder.facts import END, FOUNDING, Moment
from bot.language import tr, tr_count
from bot.ratings.games import Result
from bot.services.core import people
from bot.services.core.changes import Change, ChangeResult
from bot.services.core.context import Context, Who
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.core.proposals import OnLadder
from bot.services.events.loading import load
from bot.services.matches import corrections, lifecycle
from bot.storage import deadlines, events, matches, players, servers
from bot.storage.matches import Match
from bot.storage.players import Player
from bot.words import with_label

MOST_LISTED = 10
_LENGTH = re.compile(r"(?i)(?:in |for )?([0-9]{1,3}|an?) ?(day|week|month|year)s?")
_DAYS_IN = {"day": 1, "week": 7, "month": 30, "year": 365}


def _end_of(ctx: Context, text: str) -> int:
    """Returns when a suspension ends, from a typed length of time or a date. A date includes its whole day."""
    if found := _LENGTH.fullmatch(text.strip()) or _LENGTH.fullmatch(length_in_english(text) or ""):
        return ctx.now + (int(found[1]) if found[1].isdigit() else 1) * _DAYS_IN[found[2].casefold()] * DAY
    zone = ctx.server.zone
    until = times.moment_of(times.parse_when(text, zone, ctx.now, is_future=True), zone, END, closing=True).at
    if until <= ctx.now:
        raise Refusal(tr("That time has passed. Give a later day, like friday, or a length, like 2 weeks."))
    return until


def set_suspension(ctx: Context, player_id: int, until: int | None) -> None:
    """Stores when a player's suspension ends, and sets the deadline for that. END means never, and None lifts it."""
    players.set_suspended(ctx.db, player_id, until)
    deadlines.clear(ctx.db, player_id, "suspension")
    if until and until < END:
        deadlines.put(ctx.db, ctx.server.id, "suspension", player_id, until)


def end_suspension(ctx: Context, player_id: int) -> None:
    """Lifts the suspension of a player and of every record merged into them, or separating one would bring it back."""
    for record in players.family(ctx.db, player_id):
        players.set_own_suspension(ctx.db, record.id, None)
        set_suspension(ctx, record.id, None)
    lifecycle.players_changed(ctx)
    servers.touch(ctx.db, ctx.server.id)


def _events_of(ctx: Context, player_id: int, *, is_present: bool) -> list[str]:
    """Returns the names of the running events that the player is present in, or else of those that they have left."""
    running = (load(ctx, event.id) for event in events.running(ctx.db, ctx.server.id))
    return [
        state.event.name
        for state in running
        if (entrant := state.entrant_of(player_id)) and state.entrants[entrant].is_present == is_present
    ]


def leaving(ctx: Context, player: Player) -> list[str]:
    """Returns a line for each running event that the player will leave when their suspension begins."""
    return [
        tr("{name} leaves {event}.", name=player.name, event=name)
        for name in _events_of(ctx, player.id, is_present=True)
    ]


class Suspend(Change):
    who: Who
    until: str | int | None = None
    reason: str | None = None
    undo: bool = False

    def resolved(self, ctx: Context) -> Self:
        return self.model_copy(update={"until": _end_of(ctx, self.until)}) if isinstance(self.until, str) else self

    def make(self, ctx: Context) -> ChangeResult:
        player = people.current(ctx, people.enrol(ctx, self.who))
        if self.undo:
            if not player.suspended_until:
                raise Refusal(tr("{name} is not suspended. Check the name.", name=player.name))
            end_suspension(ctx, player.id)
            left = [
                tr("{name} is still out of {event}. /event add puts them back.", name=player.name, event=name)
                for name in _events_of(ctx, player.id, is_present=False)
            ]
            done = log_entry(LogKind.END_SUSPENSION, player=player.id)
            return ChangeResult(
                done, needs_preview=False, is_public=False, reason=self.reason, notes=[(tr("Events"), left)]
            )
        withdrawals = leaving(ctx, player)
        until = int(self.until or END)
        players.set_own_suspension(ctx.db, player.id, until)
        set_suspension(ctx, player.id, until)
        lifecycle.players_changed(ctx)
        done = (
            log_entry(LogKind.SUSPEND_UNTIL, player=player.id, when=(until, None))
            if until < END
            else log_entry(LogKind.SUSPEND, player=player.id)
        )
        effects = [
            tr(
                "No reports, confirmations, challenges or events, and no rank. Their open reports wait for an "
                "organiser."
            ),
            *withdrawals,
            tr("Their matches stay. /fix void-many takes them out."),
        ]
        return ChangeResult(
            done, needs_preview=False, is_public=False, reason=self.reason, notes=[(tr("What it means"), effects)]
        )


def _result_for(player: int, match: Match) -> Result:
    """Returns the player's result. In a free-for-all, only first place is a win, and a shared first place is a draw."""
    places = match.lineup.shape.places
    if places[match.lineup.side_of(player) or 0] > min(places):
        return "loss"
    return "win" if places.count(min(places)) == 1 else "draw"


def _listing(ctx: Context, player: Player, chosen: list[Match]) -> list[str]:
    """Returns the preview's lines: the player's tally in the chosen matches, and then the newest of those matches."""
    results = Counter(_result_for(player.id, match) for match in chosen)
    counts: dict[Result, str] = {
        "win": tr_count("{count} won", "{count} won", results["win"], context="matches"),
        "draw": tr_count("{count} drawn", "{count} drawn", results["draw"], context="matches"),
        "loss": tr_count("{count} lost", "{count} lost", results["loss"], context="matches"),
    }
    tally = ", ".join(text for result, text in counts.items() if results[result])
    shown = sorted(chosen, key=lambda match: match.key)[-MOST_LISTED:]
    known = people.by_ids(ctx, {seated for match in shown for seated in match.lineup.players})
    lines = [f"#{m.number} {describe(m.lineup, lambda own: known[own].name, m.score, m.title)[:80]}" for m in shown]
    rest = len(chosen) - len(shown)
    earlier = [tr_count("and {count} earlier", "and {count} earlier", rest, context="matches")] if rest else []
    return [with_label(player.name, tally), *reversed(lines), *earlier]


class VoidMany(Change, OnLadder):
    player: Who
    opponent: Who | None = None
    since: str | int | None = None
    reason: str | None = None
    undo: bool = False
    result: Result | None = None

    def resolved(self, ctx: Context) -> Self:
        change = super().resolved(ctx)
        if not isinstance(self.since, str):
            return change
        moment = ctx.moment(self.since)
        if moment.written and moment.is_date_only:  # A bare date means from the start of that day.
            moment = Moment(times.milliseconds(datetime.combine(moment.written, time(), ctx.server.zone)))
        return change.model_copy(update={"since": moment.at})

    def _fitting_matches(self, ctx: Context, player: int, ladder_id: int) -> list[Match]:
        """Returns the player's matches, of any status, that fit the options `opponent`, `since` and `result`."""
        opponent = people.find(ctx, self.opponent).id if self.opponent else None
        found = matches.between(
            ctx.db, player, opponent or player, ladder_id, FOUNDING if self.since is None else int(self.since)
        )
        return [
            match
            for match in found
            if (opponent is None or match.lineup.side_of(player) != match.lineup.side_of(opponent))
            and self.result in (None, _result_for(player, match))
        ]

    def make(self, ctx: Context) -> ChangeResult:
        ladder, player = ctx.ladder(self.ladder), people.find(ctx, self.player)
        chosen = [
            match
            for match in self._fitting_matches(ctx, player.id, ladder.id)
            if (match.was_swept if self.undo else match.stands)
        ]
        if not chosen:
            raise Refusal(
                tr(
                    "/fix void-many has voided no such match of {name} on {ladder}.",
                    name=player.name,
                    ladder=ladder.name,
                )
                if self.undo
                else tr(
                    "{name} has no such match on {ladder}. Check the names and the other options.",
                    name=player.name,
                    ladder=ladder.name,
                )
            )
        pairs = [(match, self._changed(ctx, match)) for match in chosen]
        for _, new in pairs:
            matches.save_state(ctx.db, new)
        lifecycle.changed(ctx, ladder, min(match.played_at for match in chosen), pairs)
        details = {"player": player.id, "ladder": ladder.name, "voided": len(chosen)}
        details |= {"numbers": sorted(match.number for match in chosen)}
        if self.result:
            done = log_entry(
                LogKind.RESTORE_RESULTS if self.undo else LogKind.VOID_RESULTS, **details, only=self.result
            )
        else:
            done = log_entry(LogKind.RESTORE_MANY if self.undo else LogKind.VOID_MANY, **details)
        lines = []
        if self.opponent:
            lines.append(tr("Only those against {name}", name=people.find(ctx, self.opponent).name))
        if self.since is not None:
            lines.append(tr("Only those since {date}", date=times.day_label(Moment(int(self.since)), ctx.server.zone)))
        if waiting := sum(match.is_open for match in chosen):
            lines.append(
                tr_count(
                    "{count} report still waited. Such reports are cancelled, and stay so after an undo.",
                    "{count} reports still waited. Such reports are cancelled, and stay so after an undo.",
                    waiting,
                )
            )
        return ChangeResult(
            done, reason=self.reason, notes=[(tr("The matches"), _listing(ctx, player, chosen)), (tr("Note"), lines)]
        )

    def _changed(self, ctx: Context, match: Match) -> Match:
        if self.undo:
            corrections.check_can_count(ctx, match)
            return match._replace(status="counted")
        return match._replace(status="cancelled" if match.is_open else "void", was_swept=True, correction=None)
