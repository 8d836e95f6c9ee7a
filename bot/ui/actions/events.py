"""Buttons about an event."""

from bot.ratings.games import Result
from bot.services.events.attendance import Status
from bot.ui.actions.base import Action, OnProposal


class _OnEvent(Action):
    event_id: int


class _Entering(_OnEvent):
    on_card: bool = True  # The card lists the entrants, so redrawing it is answer enough.


class Join(_Entering, name="join"): ...


class JoinWith(_Entering, name="join-with"): ...


class Leave(_Entering, name="leave"): ...


class Arrive(_OnEvent, name="here"): ...


class ArriveWith(_OnEvent, name="here-with"): ...


class StayAway(_OnEvent, name="away"): ...


class OpenPicker(_OnEvent, name="attendance"):
    round: int = 0  # 0 opens it in a new message, for the round that people are arriving for.
    status: Status = "here"
    page: int = 1


class Tick(_OnEvent, name="tick"):
    round: int
    status: Status
    page: int
    menu: int


class TickTheRest(_OnEvent, name="tick-the-rest"):
    round: int


class PairLatecomers(_OnEvent, name="late-games"): ...


class Postpone(_OnEvent, name="postpone"): ...


class AskForOptions(_OnEvent, name="ask-for-options"): ...


class SubmitOptions(_OnEvent, name="event-options"): ...


class AskForTeams(_OnEvent, name="ask-for-teams"): ...


class SubmitTeams(_OnEvent, name="event-teams"): ...


class AskForSeeding(_OnEvent, name="ask-for-seeding"): ...


class SubmitSeeding(_OnEvent, name="event-seeding"): ...


class PlayOn(_OnEvent, name="play-on"): ...


class ShowReach(_OnEvent, name="reach"): ...


class ChallengeEntrant(_OnEvent, name="challenge-entrant"):
    ladder_id: int
    player_id: int  # 0 on a menu, whose value is the player's id.
    menu: int = 0


class MyGame(_OnEvent, name="my-game"): ...


class ChooseGame(_OnEvent, name="choose-game"):
    menu: int


class ShowTable(_OnEvent, name="event-table"):
    page: int = 0  # 0 opens it in a new message.
    tag_id: int = 0


class ShowRound(_OnEvent, name="event-round"):
    round: int
    page: int


class ExplainRank(_OnEvent, name="explain-rank"): ...


class PickGuests(_OnEvent, name="pick-guests"):
    page: int = 0  # 0 opens it in a new message.


class AddGuests(_OnEvent, name="add-guests"):
    page: int
    menu: int


class AskForEntrants(_OnEvent, name="ask-for-entrants"):
    here_for: int = 0  # The round for which they are also checked in.


class AddTyped(_OnEvent, name="add-typed"):
    here_for: int = 0


class MeanKnownPlayer(OnProposal, name="mean-known-player"):
    position: int = 0  # Of the typed name.
    player_id: int = 0  # 0 takes each name for the one player whom it is like.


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


class ShowSeries(Action, name="series"):
    series_id: int
    tag_id: int = 0
    page: int = 0  # 0 opens it in a new message.


class ExplainSeries(Action, name="explain-series"):
    series_id: int


class PrintSeries(Action, name="print-series"):
    series_id: int


class SettleChallenge(Action, name="settle-challenge"):
    challenge_id: int
    is_forfeit: bool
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


class AskPairingResult(_OnEvent, name="ask-pairing-result"):
    pairing_id: int


class SayPairingResult(_OnEvent, name="say-pairing-result"):
    pairing_id: int


class AskPlaces(_OnPairing, name="ask-places"): ...


class SayPlaces(_OnPairing, name="say-places"): ...


class AskPairingScore(_OnPairing, name="ask-pairing-score"): ...


class SayPairingScore(_OnPairing, name="say-pairing-score"): ...
