"""Changing the options of a running event, from its card."""

from bot.errors import Refusal
from bot.services.core.changes import ChangeResult
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import attendance, options, series, updates
from bot.services.events.loading import load_running
from bot.services.events.rounds import OnEvent
from bot.services.events.state import State
from bot.storage import events
from bot.storage import series as stored_series

MOST_PREVIEWED = 5


def for_the_form(ctx: Context, event_id: int) -> State:
    ctx.require_organiser("change an event's options")
    return load_running(ctx, event_id)


class ChangeEvent(OnEvent):
    """Sets all the options that can change. None stands for the default, and for `check_in`, for no change."""

    check_in: bool | None = None
    top_value: int | None = None
    reach: int | None = None
    series: str | None = None

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        options.check(state.format, dict(self))
        old, into = state.event, series.find_or_add(ctx, self.series) if self.series else None
        check_in = old.check_in if self.check_in is None else self.check_in
        new = old._replace(check_in=check_in, top_value=self.top_value, reach=self.reach)
        changed: dict[str, object] = {
            name: "the default" if getattr(new, name) is None else getattr(new, name)
            for name in ("check_in", "top_value", "reach")
            if getattr(new, name) != getattr(old, name)
        }
        if into != state.series:
            changed["series"] = into.name if into else None
        if not changed:
            raise Refusal(f"That is how {old.name} stands already.")
        events.save(ctx.db, new)
        if old.posted and new.check_in and not old.check_in:
            playing = (entrant for pairing in state.of_round(old.posted) for entrant in pairing.entrants)
            attendance.keep_checked_in(ctx, state, playing)
        series.move_event(ctx, new, into)
        stored_series.remove_unused(ctx.db)
        after, notes = updates.refresh(ctx, old.id, []), []
        if old.posted and "top_value" in changed:
            top = [f"{n.rank}. {after.name(n.entrant)}, {after.written(n.points)}" for n in after.tables()[0]]
            notes = [("Every round is priced again", top[:MOST_PREVIEWED]), *after.format.advice(after.snapshot)]
        done = log_entry(LogKind.CHANGE_EVENT, event=old.name, settings=changed)
        return ChangeResult(done, needs_preview=bool(notes), is_public=bool(notes), notes=notes)
