"""The next step of a running event, as a line and as buttons."""

from discord import ButtonStyle

from bot.services.events import steps, updates
from bot.services.events.state import State
from bot.services.events.steps import Step
from bot.ui import actions
from bot.ui.cards import Button
from bot.ui.events.wording import short
from bot.ui.text import bold
from bot.words import MEDALS

_LINES: dict[Step, str] = {
    "join": "Press **Join** to play.",
    "play": "Played? Press **My game**.",
    "confirm": "Every game is played. Some wait to be confirmed.",
    "next round": "Every game has its result.",
    "forfeit": "Someone has left. An organiser confirms their forfeits.",
    "end": "Every game has its result. **End** posts the podium.",
}


def step_line(state: State, step: Step) -> str:
    line = _usual_line(state, step)
    return f"{line} The bracket stands as played, though a result was corrected." if updates.held_back(state) else line


def _usual_line(state: State, step: Step) -> str:
    if step in ("next round", "end") and state.unplayed:
        return "Someone has left with a game open. Going on makes it a forfeit."
    if step == "end" and len(champions := steps.champions(state)) == 1:
        return f"{MEDALS[1]} {bold(short(state, *champions))} has won. **End** posts the podium."
    return _LINES[step]


def _style(is_next: bool) -> ButtonStyle:
    return ButtonStyle.success if is_next else ButtonStyle.secondary


def playing_buttons(state: State) -> list[Button]:
    table = Button("Table", actions.ShowTable(state.event.id))
    if state.event.status != "running":
        return [table]
    return [Button("My game", actions.MyGame(state.event.id), ButtonStyle.primary), table]


def onward_buttons(state: State, step: Step) -> list[Button]:
    """Returns an organiser's ways on: the next round, and the end."""
    event_id, buttons = state.event.id, []
    if step == "join":
        buttons.append(Button("Start", actions.NextRound(event_id), ButtonStyle.primary))
    elif step == "forfeit":
        buttons.append(Button("Confirm forfeits", actions.NextRound(event_id), ButtonStyle.success))
    elif updates.held_back(state):
        buttons.append(Button("Replay from the correction", actions.NextRound(event_id)))
    elif steps.has_rounds_left(state):
        buttons.append(Button("Next round", actions.NextRound(event_id), _style(step == "next round")))
    label = "Call off" if step == "join" and not state.pairings else "End"
    return [*buttons, Button(label, actions.EndEvent(event_id), _style(step == "end"))]


def step_rows(state: State, step: Step, *, on_card: bool = False) -> list[list[Button]]:
    """Returns the players' buttons, and below them the organisers'. Only the card offers a way into a closed draw."""
    event_id = state.event.id
    playing, organising = [] if step == "join" else playing_buttons(state), onward_buttons(state, step)
    if step != "join" and not all(pairing.ending for pairing in state.posted):
        organising.insert(0, Button("Enter results", actions.EnterResults(event_id), _style(step == "confirm")))
    if on_card or step == "join" or (state.format.allows_late_join and steps.has_rounds_left(state)):
        playing.append(Button("Join", actions.Join(event_id, on_card), _style(step == "join")))
        playing.append(Button("Leave", actions.Leave(event_id, on_card)))
        organising.insert(0 if step == "join" else len(organising), Button("Add guests", actions.PickGuests(event_id)))
    return [playing, organising]
