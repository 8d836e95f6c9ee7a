"""The next step of a running event, as a line and as buttons."""

from discord import ButtonStyle

from bot.language import Phrase, tr, tr_count
from bot.services.events import entering, late_games, steps, updates
from bot.services.events.state import State
from bot.services.events.steps import Step
from bot.ui import actions
from bot.ui.cards import Button
from bot.ui.events.attendance import count_line, waiting_lines
from bot.ui.events.wording import short
from bot.ui.text import bold
from bot.words import MEDALS

_LINES: dict[Step, Phrase] = {
    "join": Phrase("Press **Join** to play."),
    "play": Phrase("Played? Press **My game**."),
    "confirm": Phrase("Every game is played. Some wait to be confirmed."),
    "next round": Phrase("Every game has its result."),
    "forfeit": Phrase("Someone has left. An organiser confirms their forfeits."),
    "challenge": Phrase("Press **Challenge** to see whom you can reach."),
    "end": Phrase("Every game has its result. **End** posts the podium."),
}


def step_line(state: State, step: Step) -> str:
    line = _usual_line(state, step)
    if updates.held_back(state):
        return " ".join([line, tr("The bracket stands as played, though a result was corrected.")])
    return line


def _takes_attendance(state: State) -> bool:
    return bool(state.event.check_in) and (not state.event.posted or steps.has_rounds_left(state))


def attendance_lines(state: State, step: Step) -> list[str]:
    """Returns who waits for a late game, and how many are here for the next round."""
    lines = waiting_lines(state)
    is_asking = step == "join" or state.format.checks_in_each_round
    if _takes_attendance(state) and is_asking:
        number = state.event.posted + 1
        counts = count_line(state)
        if counts and step == "join":
            lines.append(tr("So far: {counts}.", counts=counts))
        elif counts:
            lines.append(tr("Round {number}: {counts}.", number=number, counts=counts))
        elif step == "next round":
            lines.append(tr("For round {number}, press **I'm here** or **Can't come**.", number=number))
    return lines


def _usual_line(state: State, step: Step) -> str:
    if step == "join" and state.event.check_in:
        return tr("Press **I'm here** when you arrive. Only those who are here play.")
    if step == "join" and state.event.cut_from:
        return tr("These have qualified. An organiser presses **Start**.")
    if step == "join" and state.event.team_size > 1:
        return tr("Press **Join** to enter a team of {size}.", size=state.event.team_size)
    if step == "next round" and (postponed := sum(pairing.is_postponed for pairing in state.undecided)):
        return tr_count(
            "The event can go on, with {count} game postponed.",
            "The event can go on, with {count} games postponed.",
            postponed,
        )
    if step == "end" and state.format.leads_to and not state.unplayed:
        return tr("Every game has its result. **End** names who goes through, and offers the knock-out.")
    if step in ("next round", "end") and state.unplayed:
        return tr("Someone has left with a game open. Going on makes it a forfeit.")
    if step == "end" and len(champions := steps.champions(state)) == 1:
        return f"{MEDALS[1]} " + tr("{name} has won. **End** posts the podium.", name=bold(short(state, *champions)))
    return str(_LINES[step])


def _style(is_next: bool) -> ButtonStyle:
    return ButtonStyle.success if is_next else ButtonStyle.secondary


def playing_buttons(state: State) -> list[Button]:
    table = Button(tr("Table", context="standings"), actions.ShowTable(state.event.id))
    if state.event.status != "running":
        return [table, Button(tr("Series"), actions.ShowSeries(state.series.id))] if state.series else [table]
    if state.format.has_challenges:
        mine = Button(tr("My game"), actions.MyGame(state.event.id))
        return [Button(tr("Challenge"), actions.ShowReach(state.event.id), ButtonStyle.primary), mine, table]
    return [Button(tr("My game"), actions.MyGame(state.event.id), ButtonStyle.primary), table]


def onward_buttons(state: State, step: Step) -> list[Button]:
    """Returns an organiser's ways on: the next round, and the end."""
    event_id, buttons = state.event.id, []
    is_next = step == "next round" and not state.format.checks_in_each_round
    if _takes_attendance(state):
        buttons.append(
            Button(tr("Who is here"), actions.OpenPicker(event_id), _style(step == "next round" and not is_next))
        )
    if step == "join":
        buttons.append(Button(tr("Start"), actions.NextRound(event_id), ButtonStyle.primary))
    elif step == "forfeit":
        buttons.append(Button(tr("Confirm forfeits"), actions.NextRound(event_id), ButtonStyle.success))
    elif updates.held_back(state):
        buttons.append(Button(tr("Replay from the correction"), actions.NextRound(event_id)))
    elif steps.has_rounds_left(state):
        buttons.append(Button(tr("Next round"), actions.NextRound(event_id), _style(is_next)))
    label = tr("Call off") if step == "join" and not state.pairings else tr("End")
    return [*buttons, Button(label, actions.EndEvent(event_id), _style(step == "end"))]


def _attendance_buttons(state: State, step: Step) -> list[Button]:
    event_id, buttons = state.event.id, []
    if step == "challenge":
        buttons = [Button(tr("Pause"), actions.StayAway(event_id)), Button(tr("I'm back"), actions.Arrive(event_id))]
    elif _takes_attendance(state):
        here = Button(tr("I'm here"), actions.Arrive(event_id), _style(step in ("join", "next round")))
        buttons = [here, Button(tr("Can't come"), actions.StayAway(event_id))]
    elif state.event.check_in and state.is_in_play:  # Someone may be late for the last round.
        buttons = [
            Button(tr("I'm here"), actions.Arrive(event_id)),
            Button(tr("Who is here"), actions.OpenPicker(event_id)),
        ]
    if late_games.are_possible(state):
        buttons.append(Button(tr("Late games"), actions.PairLatecomers(event_id), ButtonStyle.success))
    return buttons


def step_rows(state: State, step: Step, *, on_card: bool = False, with_options: bool = False) -> list[list[Button]]:
    """Returns the players' buttons, and below them the organisers'. Only the card offers a way into a closed draw.

    Where attendance is taken, I'm here and Who is here also enter people, so a round's message needs no other way in.
    """
    event_id, has_check_in = state.event.id, state.event.check_in
    playing, organising = [] if step == "join" else playing_buttons(state), onward_buttons(state, step)
    rarely = [Button(tr("Options"), actions.AskForOptions(event_id))] if with_options else []
    if with_options and step == "join" and state.format.takes("seeding"):
        rarely.insert(0, Button(tr("Seeding"), actions.AskForSeeding(event_id)))
    if with_options and not state.entrants and entering.largest_team(state) > 1:
        rarely.insert(0, Button(tr("Teams"), actions.AskForTeams(event_id)))
    if state.undecided:
        organising.insert(0, Button(tr("Enter results"), actions.EnterResults(event_id), _style(step == "confirm")))
    may_join = step == "challenge" or (state.format.allows_late_join and steps.has_rounds_left(state))
    if on_card or step == "join" or (may_join and (with_options or not has_check_in)):
        if state.left or not state.event.cut_from:
            playing.append(
                Button(tr("Join"), actions.Join(event_id, on_card), _style(step == "join" and not has_check_in))
            )
        playing.append(Button(tr("Leave"), actions.Leave(event_id, on_card)))
        add = Button(tr("Add guests"), actions.PickGuests(event_id))
        if has_check_in:
            rarely.insert(0, add)
        else:
            organising.insert(0 if step == "join" else len(organising), add)
    rows = [playing, _attendance_buttons(state, step), organising]
    return [*rows[:2], organising + rarely] if len(organising + rarely) <= 4 else [*rows, rarely]
