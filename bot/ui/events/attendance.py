"""Attendance: the answer to a member's press, and the organiser's picker."""

from collections import Counter
from functools import partial

from discord import ButtonStyle

from bot.services.events import attendance, late_games
from bot.services.events.attendance import Status
from bot.services.events.attendance_picker import Picker
from bot.services.events.checking_in import Answered
from bot.services.events.state import State
from bot.ui import actions
from bot.ui.cards import GREEN, MOST_OPTIONS, Button, Menu, Option, Reply, Row, card, footer_of, notice, pager
from bot.ui.events.wording import board_line, short
from bot.ui.text import bold, escape
from bot.words import listed

_QUESTIONS: dict[Status, str] = {"here": "Who is here", "away": "Who can't come", "duty": "Who is on club duty"}
_HINTS: dict[Status | None, str] = {"here": "Here", "away": "Can't come", "duty": "Club duty"}


def _occasion(state: State, number: int) -> str:
    name = bold(state.event.name)
    return name if state.format.is_drawn_whole else f"round {number} of {name}"


def count_line(state: State) -> str | None:
    """Returns how many have said what about the next round, or None if nobody has."""
    counts = Counter(attendance.statuses(state).values())
    words: dict[Status, str] = {"here": "here", "away": "can't come", "duty": "on club duty"}
    return ", ".join(f"{counts[status]} {word}" for status, word in words.items() if counts[status]) or None


def waiting_lines(state: State) -> list[str]:
    """Returns the line that names the latecomers with no game, if there are any."""
    waiting = [short(state, entrant) for entrant in attendance.waiting(state)]
    return [f"Waiting for a game: {escape(listed(waiting))}"] if waiting else []


def arrived(answer: Answered) -> Reply:
    state, entrant, number = answer.state, answer.entrant, answer.round
    if state.format.has_challenges:
        return notice(f"You can challenge and be challenged in {bold(state.event.name)}.", GREEN)
    if state.format.is_drawn_whole and state.event.posted:
        return notice(f"The draw of {bold(state.event.name)} has been made, and you are in it. Press **My game**.")
    joined = "You have joined, and are" if answer.has_joined else "You are"
    if number > state.event.posted:
        if attendance.statuses(state).get(entrant) != "here":
            return notice(f"An organiser has sat you out of {_occasion(state, number)}. Ask them, if you can play.")
        until = " That holds for tonight; for another day, press it again then." if answer.lapses else ""
        return notice(f"✅ {joined} here for {_occasion(state, number)}.{until}", GREEN)
    if game := next((p for p in state.of_round(number) if entrant in p.entrants and not p.is_bye), None):
        return notice(f"✅ You play in round {number}: {board_line(state, game)}", GREEN)
    how = "The next latecomer is yours."
    if late_games.are_possible(state):
        how = "Tell an organiser, who can press **Late games** to find you an opponent."
    return notice(f"{joined} waiting for a game in {_occasion(state, number)}, which has begun. {how}")


def stays_away(answer: Answered) -> Reply:
    state = answer.state
    text = f"You will not be paired in {_occasion(state, answer.round)}. **I'm here** takes that back."
    if answer.round <= state.event.posted:
        text = f"You are no longer waiting for a game in {_occasion(state, answer.round)}."
    elif any(p.verdict != state.format.absence for p in state.of_round(answer.round) if answer.entrant in p.entrants):
        text = f"An organiser has sat you out of {_occasion(state, answer.round)} already."
    elif state.format.has_challenges:
        text = f"You are paused in {bold(state.event.name)}, and keep your place. Press **I'm back** to play again."
    if any(answer.entrant in pairing.entrants for pairing in state.unplayed):
        text += " The game that you have open stays open."
    return notice(text)


def _menus(view: Picker, status: Status) -> list[Row]:
    state, rows = view.state, list[Row]()
    for start in range(0, len(view.shown), MOST_OPTIONS):
        part = view.shown[start : start + MOST_OPTIONS]
        options = []
        for entrant in part:
            known = view.statuses.get(entrant)
            hint = None if known == status else _HINTS.get(known)
            options.append(Option(short(state, entrant), state.ids(entrant)[0], hint, known == status))
        span = f"{state.name(part[0])[:20]} to {state.name(part[-1])[:20]}"
        action = actions.Tick(state.event.id, view.round, status, view.page.number, start)
        rows.append([Menu(span if len(view.shown) > MOST_OPTIONS else "Tick names", action, options, True, True)])
    return rows


def picker(view: Picker, status: Status, news: str = "") -> Reply:
    state, event_id, number = view.state, view.state.event.id, view.round
    show, is_late = partial(actions.OpenPicker, event_id), number <= state.event.posted
    status = "here" if is_late else status
    question = "Who has come late" if is_late else _QUESTIONS[status]
    lines = [*filter(None, [news]), f"{question} for {_occasion(state, number)}?"]
    going_on = [Button("Walk-ins", actions.AskForEntrants(event_id, number))]
    if is_late:
        lines += waiting_lines(state)
        if late_games.are_possible(state):
            going_on.insert(0, Button("Late games", actions.PairLatecomers(event_id), ButtonStyle.success))
        lists = [Button(f"List for round {number + 1}", show(number + 1))] if number < state.event.last_round else []
    else:
        lines.append(count_line(state) or "Nobody has said yet.")
        label = "Make the draw" if state.format.is_drawn_whole else f"Pair round {number}"
        going_on.insert(0, Button(label, actions.NextRound(event_id), ButtonStyle.success))
        if status == "here" and view.rest:
            going_on.append(Button("Tick the rest", actions.TickTheRest(event_id, number)))
        kinds = (kind for kind in _QUESTIONS if kind != "duty" or state.format.duty != state.format.absence)
        lists = [Button(_QUESTIONS[kind], show(number, kind)) for kind in kinds if kind != status]
        lists += [Button(f"Late for round {number - 1}", show(number - 1))] if attendance.is_in_play(state) else []
    rows = [*_menus(view, status), going_on, [*lists, *pager(view.page, partial(show, number, status))]]
    return Reply(card("Attendance", lines, footer=footer_of(page=view.page)), rows, private=True)
