"""Who is here for a round, and who has said that they cannot come.

An announced absence is a bye that is planned for the next round. Where there is no round to sit out, it is a flag on
the entrant, which leaves them out of the draw or pauses them on a challenge ladder.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal

from bot.durations import HOUR
from bot.errors import Refusal
from bot.language import tr
from bot.pairing.boards import Ending, bye
from bot.services.core.changes import ChangeResult
from bot.services.core.context import Context
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.events import boards, late_byes
from bot.services.events.state import State
from bot.storage import deadlines, events, pairings
from bot.storage.pairings import Pairing

Status = Literal["here", "away", "duty"]
# For this long after a round is posted, an arrival is late for it, and not early for the next. Some clubs post at noon.
EVENING = 12 * HOUR


def _is_checked_in(state: State, entrant: int) -> bool:
    """Whether an entrant is known to be here for the next round. In most formats, once is enough.

    A latecomer who is still waiting when the round is over is here for another one that evening.
    """
    own, posted = state.entrants[entrant], state.event.posted
    if not state.format.checks_in_each_round:
        return bool(own.checked_in)
    return posted + 1 in own.checked_in or (entrant in state.waiting and not state.is_in_play)


def is_expected(state: State, entrant: int) -> bool:
    """Whether an entrant is to be paired in the next round, or drawn."""
    is_here = not state.event.check_in or _is_checked_in(state, entrant)
    return state.entrants[entrant].is_present and is_here and not state.entrants[entrant].is_away


def statuses(state: State) -> dict[int, Status]:
    """Returns what is known of each entrant for the next round. Those who have said nothing are left out."""
    found: dict[int, Status] = {entrant: "here" for entrant in state.present if _is_checked_in(state, entrant)}
    for pairing in state.of_round(state.event.posted + 1):
        is_duty = pairing.verdict == state.format.duty != state.format.absence
        found |= dict.fromkeys(pairing.entrants, "duty" if is_duty else "away" if pairing.is_bye else "here")
    return found | {entrant: "away" for entrant in state.present if state.entrants[entrant].is_away}


def is_tonight(ctx: Context, state: State) -> bool:
    """Whether the newest round was posted this evening."""
    return ctx.now < state.event.posted_at + EVENING


def takes_latecomers(ctx: Context, state: State) -> bool:
    return is_tonight(ctx, state) and (state.is_in_play or bool(state.waiting))


def here_only_tonight(ctx: Context, state: State) -> set[int]:
    """Returns the entrants who are here for the next round only if it is paired this evening."""
    if not state.format.checks_in_each_round:
        return set()
    lapsing = {due.subject_id for due in deadlines.due(ctx.db, ctx.server.id, ctx.now + EVENING, ["check-in"])}
    return lapsing.union(e for e in state.waiting if state.event.posted + 1 not in state.entrants[e].checked_in)


def is_ticked(ctx: Context, state: State, entrant: int) -> bool:
    """Whether an entrant is checked in for the next round, and that will not lapse."""
    is_checked_in = state.event.posted + 1 in state.entrants[entrant].checked_in
    return is_checked_in and entrant not in here_only_tonight(ctx, state)


def round_of_arrival(ctx: Context, state: State, arriving: Collection[int]) -> int:
    """Returns the round that entrants who arrive now are here for: tonight's if all of them have missed its pairing."""
    is_late = takes_latecomers(ctx, state) and set(state.without_a_board).issuperset(arriving)
    return state.event.posted + (not is_late)


def _check_has_a_round(state: State, number: int) -> None:
    event = state.event
    if not state.format.is_drawn_whole and number > event.last_round:
        raise Refusal(
            tr("{event} has had its last round, so there is none to be here for, or to miss.", event=event.name)
        )


def _planned(state: State, entrants: Collection[int]) -> list[Pairing]:
    later = [] if state.format.is_drawn_whole else state.of_round(state.event.posted + 1)
    return [pairing for pairing in later if not set(entrants).isdisjoint(pairing.entrants)]


def _save(ctx: Context, state: State, entrants: Iterable[int], **fields: Any) -> None:
    events.save_entrants(ctx.db, [state.entrants[entrant]._replace(**fields) for entrant in entrants])


def _later_check_ins(state: State, entrant: int, number: int) -> tuple[int, ...]:
    """Returns the rounds after round `number` that an entrant is checked in for.

    There are any only after /event undo: someone checks in for round 3, and then round 2 is taken back.
    """
    rounds = state.entrants[entrant].checked_in if state.format.checks_in_each_round else ()
    return tuple(later for later in rounds if later > number)


def _check_in(ctx: Context, state: State, entrants: Iterable[int], number: int, **fields: Any) -> None:
    """Checks entrants in for round `number`, and saves `fields` too. Their check-ins for later rounds stay."""
    for entrant in entrants:
        _save(ctx, state, [entrant], checked_in=(number, *_later_check_ins(state, entrant, number)), **fields)


def _clear_lapses(ctx: Context, state: State, entrants: Iterable[int]) -> None:
    """Clears the deadline of entrants' check-in for the next round, which could otherwise end another one."""
    for entrant in entrants:
        if not _later_check_ins(state, entrant, state.event.posted + 1):  # Otherwise the deadline is the later one's.
            deadlines.clear(ctx.db, entrant, "check-in")


def _end_check_in(ctx: Context, state: State, entrants: Collection[int], **fields: Any) -> None:
    """Takes back entrants' check-in for the next round, and saves `fields` too. Those for later rounds stay."""
    for entrant in entrants:
        _save(ctx, state, [entrant], checked_in=_later_check_ins(state, entrant, state.event.posted + 1), **fields)
    _clear_lapses(ctx, state, entrants)


def mark_here(ctx: Context, state: State, entrants: Collection[int], number: int, *, is_own_word: bool = False) -> None:
    """Checks entrants in, in place of any bye that was planned. Their own word takes back only an absence."""
    if number <= state.event.posted:
        stays = {} if state.format.checks_in_each_round else {"checked_in": (number,)}
        _save(ctx, state, entrants, late_for=number, **stays)
        deadlines.put(ctx.db, ctx.server.id, "latecomers", state.event.id, ctx.now + EVENING)
        return
    _check_has_a_round(state, number)
    byes = [pairing for pairing in _planned(state, entrants) if pairing.is_bye]
    pairings.remove(ctx.db, [p for p in byes if p.verdict == state.format.absence or not is_own_word])
    _check_in(ctx, state, entrants, number, is_away=False)
    _clear_lapses(ctx, state, entrants)


def mark_away(ctx: Context, state: State, entrants: Collection[int], *, is_duty: bool = False) -> None:
    """Announces entrants' absence from the next round. It replaces a bye, and puts a planned game on hold."""
    event, rules, number = state.event, state.format, state.event.posted + 1
    _check_has_a_round(state, number)
    if rules.is_drawn_whole and event.posted and not rules.has_challenges:
        raise Refusal(
            tr(
                "The draw of {event} has been made, so there is no round to miss. Leave withdraws from it.",
                event=event.name,
            )
        )
    planned = _planned(state, entrants)
    if played := [pairing for pairing in planned if pairing.has_result]:
        raise Refusal(
            tr(
                "That round has a result already ({games}). If it is wrong, /fix void it first.",
                games=state.labels(played),
            )
        )
    # Where one check-in lasts for the event, it also outlasts one round's absence, once the event has begun.
    ends_check_in = rules.checks_in_each_round or not event.posted
    (_end_check_in if ends_check_in else _save)(ctx, state, entrants, is_away=rules.is_drawn_whole)
    if not rules.is_drawn_whole:
        verdict: Ending = rules.duty if is_duty else rules.absence
        pairings.remove(ctx.db, [pairing for pairing in planned if pairing.is_bye])
        boards.add(ctx, event, [bye(number, entrant, verdict) for entrant in entrants])


def unmark(ctx: Context, state: State, entrants: Collection[int], number: int) -> None:
    """Forgets what entrants have said about a round."""
    if number <= state.event.posted:
        _save(ctx, state, entrants, late_for=0, **({} if state.format.checks_in_each_round else {"checked_in": ()}))
        return
    pairings.remove(ctx.db, [pairing for pairing in _planned(state, entrants) if not pairing.has_result])
    late_byes.keep_if_earned(ctx, state, entrants)
    # Once the round is over, a latecomer's wait is what makes them here for the next.
    _end_check_in(ctx, state, entrants, is_away=False, **({} if state.is_in_play else {"late_for": 0}))


def end_wait(ctx: Context, state: State, entrant: int, number: int) -> None:
    """Forgets that an entrant came late for a round, and stores their bye, so that an organiser can change it.

    Otherwise they would be waiting again as soon as they had no board, and so score as the odd one out.
    """
    if state.entrants[entrant].late_for == number:
        late_byes.store(ctx, state, [entrant])
        _save(ctx, state, [entrant], late_for=0)


def take_back(ctx: Context, state: State, taken: Collection[Pairing]) -> None:
    """Checks in again those who were here for the newest round, which is being taken back."""
    number = state.event.posted
    paired = {e for pairing in taken if not pairing.is_bye or pairing.verdict == "bye" for e in pairing.entrants}
    late = set(state.waiting)
    pairings.remove(ctx.db, [pairing for pairing in taken if pairing.is_bye and pairing.entrants[0] in late])
    were_here = [entrant for entrant in state.present if entrant in paired or entrant in late]
    if state.event.check_in:
        _check_in(ctx, state, were_here, number, late_for=0)
    else:
        _save(ctx, state, were_here, late_for=0)


def keep_checked_in(ctx: Context, state: State, entrants: Iterable[int]) -> None:
    """Checks in those who are evidently here, in an event where once is enough."""
    if not state.format.checks_in_each_round:
        _save(ctx, state, [e for e in entrants if not state.entrants[e].checked_in], checked_in=(1,))


def change_result(state: State, status: Status | None, entrants: Sequence[int], number: int) -> ChangeResult:
    """Returns what an organiser's marking of entrants is logged as. None for `status` is an untick."""
    kinds = {"here": LogKind.MARK_HERE, "away": LogKind.MARK_AWAY, "duty": LogKind.MARK_DUTY, None: LogKind.UNMARK}
    details = {"event": state.event.name, "entrants": [state.ids(entrant) for entrant in entrants]}
    if state.format.has_challenges:
        entry = log_entry(LogKind.UNPAUSE if status in ("here", None) else LogKind.PAUSE, **details)
    else:
        entry = log_entry(kinds[status], **details, round=number)
    return ChangeResult(entry, needs_preview=False, is_public=False)
