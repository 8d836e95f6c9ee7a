"""Changing the options of a running event, from its card."""

from collections.abc import Collection, Sequence

from bot.errors import Refusal, check_range
from bot.language import tr
from bot.services.core import titles
from bot.services.core.changes import ChangeResult, Section
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import attendance, entering, options, series, updates
from bot.services.events.loading import load_running
from bot.services.events.rounds import OnEvent
from bot.services.events.state import State
from bot.storage import events, matches
from bot.storage import series as stored_series
from bot.storage import titles as stored_titles
from bot.storage.events import Event
from bot.storage.matches import Match
from bot.words import listed

MOST_PREVIEWED = 5
_SWITCHES = ("check_in", "third_place")
_NUMBERS = ("top", "best_of", "top_value", "reach", "courts", "table_size")


def for_the_form(ctx: Context, event_id: int) -> State:
    ctx.require_organiser(tr("Only an organiser can change an event's options."))
    return load_running(ctx, event_id)


def _rescored(state: State, changed: Collection[str]) -> list[Section]:
    """Returns the top of the table, if a change has scored the rounds so far in another way."""
    has_byes = any(pairing.verdict == "bye" for pairing in state.posted)
    if not state.event.posted or not ("top_value" in changed or ("bye_points" in changed and has_byes)):
        return []
    top = [f"{line.rank}. {state.name(line.entrant)}, {state.written(line.points)}" for line in state.tables()[0]]
    if "top_value" in changed:
        return [(tr("Every round is priced again"), top[:MOST_PREVIEWED]), *state.format.advice(state.snapshot)]
    return [(tr("The byes so far are scored again"), top[:MOST_PREVIEWED])]


def _title_its_matches(ctx: Context, state: State, title_id: int | None) -> list[Section]:
    """Gives a new title to the event's matches that name none. The others keep theirs, since rounds may differ."""
    played = [matches.by_id(ctx.db, pairing.match_id) for pairing in state.posted if pairing.game and pairing.match_id]
    untitled = [match for match in played if title_id and not match.title_id]
    others = [match for match in played if match.title_id not in (None, title_id)]
    stored_titles.give(ctx.db, [(match.id, title_id) for match in untitled])
    for match in untitled:
        ctx.touch("match", match.id)
    lines = []
    if untitled:
        lines.append(
            tr(
                "{title} becomes the game of {matches}.",
                title=titles.name_of(ctx, title_id),
                matches=_numbers(untitled),
            )
        )
    if others:
        lines.append(
            tr("The game that was named stays on {matches}. /fix edit changes a match's.", matches=_numbers(others))
        )
    return [(tr("Its matches so far"), lines)] if lines else []


def _numbers(found: Sequence[Match]) -> str:
    return listed([f"#{match.number}" for match in found], MOST_PREVIEWED)


def _check_third_place_can_go(state: State) -> None:
    bracket = state.format.bracket(state.snapshot)
    for pairing in state.posted if bracket else ():
        if pairing.has_result and bracket and bracket.nodes[pairing.node or 0].side == "third place":
            raise Refusal(
                tr("The match for third place has a result ({game}). /fix void it first.", game=state.label(pairing))
            )


class ChangeEvent(OnEvent):
    """Sets all that the Options form holds. None stands for the default, and for a yes or no, for no change."""

    check_in: bool | None = None
    third_place: bool | None = None
    top: int | None = None
    best_of: int | None = None
    bye_points: float | None = None
    top_value: int | None = None
    reach: int | None = None
    courts: int | None = None
    table_size: int | None = None
    series: str | None = None
    game: str | None = None

    def _applied_to(self, old: Event) -> tuple[Event, dict[str, object]]:
        """Returns the event with these options, and those of them that differ."""
        given = {name: value for name, value in self if name in _NUMBERS or (name in _SWITCHES and value is not None)}
        changed = {name: value for name, value in given.items() if value != getattr(old, name)}
        new = old._replace(**changed)
        if old.rules.takes("bye_points"):
            new = new._replace(points=options.with_bye(old.points, self.bye_points))
            changed |= {"bye_points": new.points.of("bye")} if new.points != old.points else {}
        return new, changed

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        options.check(state.format, dict(self))
        old, into = state.event, series.find_or_add(ctx, self.series) if self.series else None
        new, changed = self._applied_to(old)
        if into != state.series:
            changed["series"] = into.name if into else None
        new = new._replace(title_id=titles.ensure(ctx, self.game))
        if new.title_id != old.title_id:
            changed["game"] = titles.name_of(ctx, new.title_id)
        if not changed:
            raise Refusal(tr("That is how {event} stands already.", event=old.name))
        if old.third_place and not new.third_place:
            _check_third_place_can_go(state)
        events.save(ctx.db, new)
        if old.posted and new.check_in and not old.check_in:
            playing = (entrant for pairing in state.of_round(old.posted) for entrant in pairing.entrants)
            attendance.keep_checked_in(ctx, state, playing)
        series.move_event(ctx, new, into)
        stored_series.remove_unused(ctx.db)
        titled = _title_its_matches(ctx, state, new.title_id) if "game" in changed else []
        after = updates.refresh(ctx, old.id, None if {"bye_points", "best_of"} & changed.keys() else [])
        notes = _rescored(after, changed)
        done = log_entry(LogKind.CHANGE_EVENT, event=old.name, settings=changed)
        return ChangeResult(done, needs_preview=bool(notes or titled), is_public=bool(notes), notes=[*notes, *titled])


def _check_nobody_has_entered(state: State) -> None:
    if state.entrants:
        raise Refusal(
            tr(
                "{event} has entrants already, and they set the size of a team. "
                "They can press Leave, or you can /event remove them, first.",
                event=state.event.name,
            )
        )


def for_the_teams_form(ctx: Context, event_id: int) -> State:
    state = for_the_form(ctx, event_id)
    _check_nobody_has_entered(state)
    return state


class SetTeamSize(OnEvent):
    """Sets how many players Join enters together, before the first entrant has settled that."""

    size: int

    def make(self, ctx: Context) -> ChangeResult:
        state = load_running(ctx, self.event)
        _check_nobody_has_entered(state)
        check_range(tr("The size of a team"), self.size, 1, entering.largest_team(state))
        if self.size == state.event.team_size:
            raise Refusal(tr("That is how {event} stands already.", event=state.event.name))
        events.save(ctx.db, state.event._replace(team_size=self.size))
        updates.refresh(ctx, state.event.id, [])
        done = log_entry(LogKind.CHANGE_EVENT, event=state.event.name, settings={"team_size": self.size})
        return ChangeResult(done, needs_preview=False, is_public=False)
