"""Attendance: the answer to a member's press, and the organiser's picker."""

from collections import Counter
from functools import partial

from discord import ButtonStyle

from bot.language import Phrase, tr, tr_count
from bot.services.events import attendance, late_games
from bot.services.events.attendance import Status
from bot.services.events.attendance_picker import Picker
from bot.services.events.checking_in import Answered
from bot.services.events.state import State
from bot.ui import actions
from bot.ui.cards import GREEN, MOST_OPTIONS, Button, Menu, Option, Reply, Row, card, footer_of, notice, pager
from bot.ui.events.wording import board_line, short, span
from bot.ui.text import bold, escape
from bot.words import listed

_LISTS: dict[Status, Phrase] = {
    "here": Phrase("Who is here"),
    "away": Phrase("Who can't come"),
    "duty": Phrase("Who is on club duty"),
}
_HINTS: dict[Status, Phrase] = {
    "here": Phrase("Here"),
    "away": Phrase("Can't come", context="said of a player in a list"),
    "duty": Phrase("Club duty"),
}
_ABOUT_A_ROUND: dict[Status, Phrase] = {
    "here": Phrase("Who is here for round {number} of {event}?"),
    "away": Phrase("Who can't come for round {number} of {event}?"),
    "duty": Phrase("Who is on club duty for round {number} of {event}?"),
}
_ABOUT_A_DRAW: dict[Status, Phrase] = {
    "here": Phrase("Who is here for {event}?"),
    "away": Phrase("Who can't come for {event}?"),
    "duty": Phrase("Who is on club duty for {event}?"),
}


def count_line(state: State) -> str | None:
    """Returns how many have said what about the next round, or None if nobody has."""
    counts = Counter(attendance.statuses(state).values())
    labels: dict[Status, str] = {
        "here": tr_count("{count} here", "{count} here", counts["here"]),
        "away": tr_count("{count} can't come", "{count} can't come", counts["away"]),
        "duty": tr_count("{count} on club duty", "{count} on club duty", counts["duty"]),
    }
    return ", ".join(label for status, label in labels.items() if counts[status]) or None


def waiting_lines(state: State) -> list[str]:
    """Returns the line that names the latecomers with no game, if there are any."""
    waiting = [short(state, entrant) for entrant in state.waiting]
    return [tr("Waiting for a game: {names}", names=escape(listed(waiting)))] if waiting else []


def _here_for(answer: Answered) -> str:
    event, number = bold(answer.state.event.name), answer.round
    if answer.state.format.is_drawn_whole:
        if answer.has_joined:
            return tr("You have joined, and are here for {event}.", event=event)
        return tr("You are here for {event}.", event=event)
    if answer.has_joined:
        return tr("You have joined, and are here for round {number} of {event}.", number=number, event=event)
    return tr("You are here for round {number} of {event}.", number=number, event=event)


def _waiting_for_a_game(answer: Answered) -> str:
    event, number = bold(answer.state.event.name), answer.round
    if answer.has_joined:
        text = tr(
            "You have joined, and are waiting for a game in round {number} of {event}, which has begun.",
            number=number,
            event=event,
        )
    else:
        text = tr(
            "You are waiting for a game in round {number} of {event}, which has begun.", number=number, event=event
        )
    if late_games.are_possible(answer.state):
        how = tr("Tell an organiser, who can press **Late games** to find you an opponent.")
    else:
        how = tr("The next latecomer is yours.")
    otherwise = [tr("With no game, you score as the odd one out.")] if answer.state.format.late_bye else []
    return " ".join([text, how, *otherwise])


def arrived(answer: Answered) -> Reply:
    state, entrant, number, event = answer.state, answer.entrant, answer.round, bold(answer.state.event.name)
    if state.format.has_challenges:
        return notice(tr("You can challenge and be challenged in {event}.", event=event), GREEN)
    if state.format.is_drawn_whole and state.event.posted:
        return notice(tr("The draw of {event} has been made, and you are in it. Press **My game**.", event=event))
    if number > state.event.posted:
        if attendance.statuses(state).get(entrant) != "here":
            return notice(
                tr(
                    "An organiser has sat you out of round {number} of {event}. Ask them, if you can play.",
                    number=number,
                    event=event,
                )
            )
        until = [tr("That holds for tonight; for another day, press it again then.")] if answer.lapses else []
        return notice(" ".join(["✅", _here_for(answer), *until]), GREEN)
    if game := next((p for p in state.of_round(number) if entrant in p.entrants and not p.is_bye), None):
        return notice(
            "✅ " + tr("You play in round {number}: {game}", number=number, game=board_line(state, game)), GREEN
        )
    return notice(_waiting_for_a_game(answer))


def _not_playing(answer: Answered) -> str:
    state, number, event = answer.state, answer.round, bold(answer.state.event.name)
    if number <= state.event.posted:
        return tr("You are no longer waiting for a game in round {number} of {event}.", number=number, event=event)
    if any(p.verdict != state.format.absence for p in state.of_round(number) if answer.entrant in p.entrants):
        return tr("An organiser has sat you out of round {number} of {event} already.", number=number, event=event)
    if state.format.has_challenges:
        return tr("You are paused in {event}, and keep your place. Press **I'm back** to play again.", event=event)
    if state.format.is_drawn_whole:
        return tr("You will not be paired in {event}. **I'm here** takes that back.", event=event)
    return tr(
        "You will not be paired in round {number} of {event}. **I'm here** takes that back.", number=number, event=event
    )


def stays_away(answer: Answered) -> Reply:
    sentences = [_not_playing(answer)]
    if any(answer.entrant in pairing.entrants for pairing in answer.state.unplayed):
        sentences.append(tr("The game that you have open stays open."))
    return notice(" ".join(sentences))


def _menus(view: Picker, status: Status) -> list[Row]:
    state, rows = view.state, list[Row]()
    for start in range(0, len(view.shown), MOST_OPTIONS):
        part = view.shown[start : start + MOST_OPTIONS]
        options = []
        for entrant in part:
            known = view.statuses.get(entrant)
            hint = str(_HINTS[known]) if known and known != status else None
            options.append(Option(short(state, entrant), state.ids(entrant)[0], hint, known == status))
        names = span(state.name(part[0]), state.name(part[-1]))
        action = actions.Tick(state.event.id, view.round, status, view.page.number, start)
        rows.append([Menu(names if len(view.shown) > MOST_OPTIONS else tr("Tick names"), action, options, True, True)])
    return rows


def _question(state: State, number: int, status: Status) -> str:
    event = bold(state.event.name)
    if number <= state.event.posted:
        return tr("Who has come late for round {number} of {event}?", number=number, event=event)
    if state.format.is_drawn_whole:
        return _ABOUT_A_DRAW[status].format(event=event)
    return _ABOUT_A_ROUND[status].format(number=number, event=event)


def picker(view: Picker, status: Status, news: str = "") -> Reply:
    state, event_id, number = view.state, view.state.event.id, view.round
    show, is_late = partial(actions.OpenPicker, event_id), number <= state.event.posted
    status = "here" if is_late else status
    lines = [*filter(None, [news]), _question(state, number, status)]
    going_on = [Button(tr("Walk-ins"), actions.AskForEntrants(event_id, number))]
    if is_late:
        lines += waiting_lines(state)
        if late_games.are_possible(state):
            going_on.insert(0, Button(tr("Late games"), actions.PairLatecomers(event_id), ButtonStyle.success))
        next_list = Button(tr("List for round {number}", number=number + 1), show(number + 1))
        lists = [next_list] if number < state.event.last_round else []
    else:
        lines.append(count_line(state) or tr("Nobody has said yet."))
        label = tr("Make the draw") if state.format.is_drawn_whole else tr("Pair round {number}", number=number)
        going_on.insert(0, Button(label, actions.NextRound(event_id), ButtonStyle.success))
        if status == "here" and view.rest:
            going_on.append(Button(tr("Tick the rest"), actions.TickTheRest(event_id, number)))
        kinds = (kind for kind in _LISTS if kind != "duty" or state.format.duty != state.format.absence)
        lists = [Button(str(_LISTS[kind]), show(number, kind)) for kind in kinds if kind != status]
        if state.is_in_play:
            lists.append(Button(tr("Late for round {number}", number=number - 1), show(number - 1)))
    rows = [*_menus(view, status), going_on, [*lists, *pager(view.page, partial(show, number, status))]]
    return Reply(card(tr("Attendance"), lines, footer=footer_of(page=view.page)), rows, private=True)
