"""What each button, menu and form does.

Its id is the action's name and then its fields, as whole numbers, so it works after any restart. Posted messages
keep their ids for years: never reorder fields, and give a new one a default.
"""

from dataclasses import dataclass, fields
from typing import Any, ClassVar, dataclass_transform

from bot.errors import Refusal
from bot.ladder.facts import Side
from bot.ratings.games import Result
from bot.services.matches.views import MatchRef

# How a field that is not a number is written.
_CODES: dict[Any, dict[Any, int]] = {
    Result: {"win": 0, "draw": 1, "loss": 2},
    Side | None: {None: 0, "first": 1, "second": 2},
    bool: {False: 0, True: 1},
}
ON_ITS_MESSAGE = 0  # In place of the page of /pending that a button stands on.


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Action:
    name: ClassVar[str]
    by_name: ClassVar[dict[str, type["Action"]]] = {}

    def __init_subclass__(cls, name: str | None = None) -> None:
        dataclass(frozen=True)(cls)
        if name in Action.by_name:
            raise TypeError(f"Two actions are called {name}")
        if name:
            cls.name, Action.by_name[name] = name, cls

    @property
    def custom_id(self) -> str:
        values = ((field.type, getattr(self, field.name)) for field in fields(self))
        codes = (_CODES[kind][value] if kind in _CODES else value for kind, value in values)
        return ":".join([self.name, *map(str, codes)])

    @staticmethod
    def parse(custom_id: str) -> "Action":
        name, *numbers = custom_id.split(":")
        try:
            kind, values = Action.by_name[name], []
            for field, number in zip(fields(kind), map(int, numbers), strict=False):
                meanings = {code: value for value, code in _CODES.get(field.type, {}).items()}
                values.append(meanings[number] if meanings else number)
            return kind(*values)
        except (KeyError, TypeError, ValueError):
            raise Refusal("That button is out of date. Run the command again.") from None


class _OnReport(Action):
    number: int
    page: int
    tag: int = 0

    @property
    def match(self) -> MatchRef:
        return MatchRef(self.number, self.tag)


class Confirm(_OnReport, name="confirm"):
    version: int = 0


class Uphold(_OnReport, name="uphold"):
    version: int = 0


class Dispute(_OnReport, name="dispute"): ...


class Cancel(_OnReport, name="cancel"): ...


class AcceptCorrection(_OnReport, name="accept-correction"):
    version: int = 0


class RejectCorrection(_OnReport, name="reject-correction"):
    version: int = 0


class TakeCorrection(_OnReport, name="take-correction"):
    version: int = 0


class _OnMatch(Action):
    number: int
    tag: int = 0

    @property
    def match(self) -> MatchRef:
        return MatchRef(self.number, self.tag)


class Working(_OnMatch, name="my-working"): ...


class Rematch(_OnMatch, name="rematch"): ...


class ReportRematch(_OnMatch, name="report-rematch"):
    result: Result = "win"


class SayResult(_OnMatch, name="say-result"):
    result: Result = "win"


class AskScore(_OnMatch, name="ask-score"): ...


class SayScore(_OnMatch, name="say-score"): ...


class SayUnplayed(_OnMatch, name="say-unplayed"): ...


class AskOrganisers(_OnMatch, name="ask-organisers"): ...


class WithdrawDispute(_OnMatch, name="withdraw-dispute"):
    version: int = 0


class OfferResults(_OnMatch, name="change"):
    page: int = ON_ITS_MESSAGE


class ChangeTo(Action, name="change-to"):
    number: int
    result: Result
    tag: int = 0
    page: int = ON_ITS_MESSAGE


class _OnRequest(Action):
    proposal_id: int


class Apply(_OnRequest, name="apply"):
    page: int = ON_ITS_MESSAGE


class Discard(_OnRequest, name="discard"):
    page: int = ON_ITS_MESSAGE


class KeepRepeats(_OnRequest, name="keep-repeats"): ...


class Answer(_OnRequest, name="answer"):
    question: int
    choice: int = -1  # A menu sends its own.


class StartAgain(_OnRequest, name="start-again"): ...


class OpenMatching(Action, name="open-matching"): ...


class MatchPlayers(Action, name="match-players"):
    are_the_same: bool


class MendSheet(_OnRequest, name="mend-sheet"): ...


class AnotherGame(_OnRequest, name="another-game"): ...


class EarlierGames(_OnRequest, name="earlier-games"): ...


class ChooseRound(_OnRequest, name="choose-round"):
    round: int


class ReadNumbers(_OnRequest, name="read-numbers"):
    as_places: bool


class CountRows(_OnRequest, name="count-rows"): ...


class OpenSheet(Action, name="open-sheet"):
    ladder_id: int
    at: int
    written_digits: int
    event_id: int


class SameGame(_OnRequest, name="same-game"):
    number: int
    tag: int = 0


class SubmitSheet(Action, name="sheet"):
    ladder_id: int
    at: int
    written_digits: int = 0
    event_id: int = 0


class _OnChallenge(Action):
    challenge_id: int


class Accept(_OnChallenge, name="accept"):
    page: int = ON_ITS_MESSAGE


class Decline(_OnChallenge, name="decline"):
    page: int = ON_ITS_MESSAGE


class Played(_OnChallenge, name="played"):
    result: Result
    page: int = ON_ITS_MESSAGE


class IssueChallenge(Action, name="challenge"):
    player_id: int
    ladder_id: int


class _OnOffer(Action):
    member_id: int
    guest_id: int
    page: int = ON_ITS_MESSAGE


class AcceptLink(_OnOffer, name="link"): ...


class DeclineLink(_OnOffer, name="no-link"): ...


class OpenPending(Action, name="open-pending"): ...


class TurnPending(Action, name="pending"):
    page: int


class TurnLog(Action, name="log"):
    page: int


class TurnSeasons(Action, name="seasons"):
    ladder_id: int
    page: int


class TurnLeaderboard(Action, name="leaderboard"):
    ladder_id: int
    season: int
    page: int


class FindMe(Action, name="find-me"):
    ladder_id: int
    season: int


class TurnHistory(Action, name="history"):
    player_id: int
    ladder_id: int
    page: int


class EventGame(_OnRequest, name="event-game"):
    pairing_id: int  # 0 for a friendly.


class _OnEvent(Action):
    event_id: int


class Join(_OnEvent, name="join"): ...


class JoinWith(_OnEvent, name="join-with"): ...


class Leave(_OnEvent, name="leave"): ...


class MyGame(_OnEvent, name="my-game"): ...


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


class NextRound(_OnEvent, name="next-round"):
    rematches: bool = False


class EndEvent(_OnEvent, name="end-event"):
    skip_unplayed: bool = False


class MoveEvent(_OnEvent, name="move-event"): ...


class TurnEvents(Action, name="events"):
    page: int


class _OnPairing(Action):
    pairing_id: int


class ChooseGame(_OnEvent, name="choose-game"):
    menu: int


class ReportPairing(_OnPairing, name="report-pairing"):
    result: Result


class AskPairingScore(_OnPairing, name="ask-pairing-score"): ...


class SayPairingScore(_OnPairing, name="say-pairing-score"): ...


class SaySide(_OnRequest, name="say-side"):
    side: Side | None


class AdoptRules(_OnRequest, name="adopt-rules"):
    all_history: bool


class OtherTeams(Action, name="other-teams"):
    offer_id: int
    choice: int


class TeamWon(Action, name="team-won"):
    offer_id: int
    choice: int
    winner: int
    after: int = 0  # For a rematch: the number of the match before it.


class TeamsRematch(Action, name="teams-rematch"):
    offer_id: int
    choice: int


class _OnLadder(Action):
    ladder_id: int


class ChooseSetting(_OnLadder, name="choose-setting"):
    group: int


class TypeSetting(_OnLadder, name="type-setting"):
    setting: int


class Tune(_OnLadder, name="tune"): ...
