"""Buttons about an event."""

from bot.ratings.games import Result
from bot.ui.actions.base import Action, OnProposal


class _OnEvent(Action):
    event_id: int


class _Entering(_OnEvent):
    on_card: bool = True  # The card lists the entrants, so redrawing it is answer enough.


class Join(_Entering, name="join"): ...


class JoinWith(_Entering, name="join-with"): ...


class Leave(_Entering, name="leave"): ...


class MyGame(_OnEvent, name="my-game"): ...


class ChooseGame(_OnEvent, name="choose-game"):
    menu: int


class ShowTable(_OnEvent, name="event-table"):
    page: int = 0  # 0 opens it in a new message.


class ShowRound(_OnEvent, name="event-round"):
    round: int
    page: int


class ExplainRank(_OnEvent, name="explain-rank"): ...


class PickGuests(_OnEvent, name="pick-guests"):
    page: int = 0  # 0 opens it in a new message.


class AddGuests(_OnEvent, name="add-guests"):
    page: int
    menu: int


class AskForEntrants(_OnEvent, name="ask-for-entrants"): ...


class AddTyped(_OnEvent, name="add-typed"): ...


class EnterResults(_OnEvent, name="enter-results"):
    pairing_id: int = 0  # Turns to the page that has it. 0 opens a new message, at the first open game.


class EventSheet(_OnEvent, name="event-sheet"): ...


class NextRound(_OnEvent, name="next-round"):
    rematches: bool = False


class EndEvent(_OnEvent, name="end-event"):
    skip_unplayed: bool = False


class MoveEvent(_OnEvent, name="move-event"): ...


class TurnEvents(Action, name="events"):
    page: int


class ChooseRound(OnProposal, name="choose-round"):
    round: int


class _OnPairing(Action):
    pairing_id: int


class ReportPairing(_OnPairing, name="report-pairing"):
    result: Result


class SetPairing(_OnEvent, name="set-pairing"):
    pairing_id: int
    result: Result


class AskPairingScore(_OnPairing, name="ask-pairing-score"): ...


class SayPairingScore(_OnPairing, name="say-pairing-score"): ...
