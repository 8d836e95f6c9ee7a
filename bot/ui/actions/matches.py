"""Buttons about a match, a challenge or teams."""

from bot.ladder.facts import Side
from bot.ratings.games import Result
from bot.services.matches.views import MatchRef
from bot.ui.actions.base import ON_ITS_MESSAGE, Action, OnProposal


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


class AskForProof(_OnMatch, name="ask-for-proof"): ...


class AddProof(_OnMatch, name="add-proof"): ...


class WithdrawDispute(_OnMatch, name="withdraw-dispute"):
    version: int = 0


class OfferResults(_OnMatch, name="change"):
    page: int = ON_ITS_MESSAGE


class ChangeTo(Action, name="change-to"):
    number: int
    result: Result
    tag: int = 0
    page: int = ON_ITS_MESSAGE


class AnotherGame(OnProposal, name="another-game"): ...


class EarlierGames(OnProposal, name="earlier-games"): ...


class ReadNumbers(OnProposal, name="read-numbers"):
    as_places: bool


class AskTable(OnProposal, name="ask-table"): ...


class SayTable(OnProposal, name="say-table"): ...


class SameGame(OnProposal, name="same-game"):
    number: int
    tag: int = 0


class SayName(OnProposal, name="say-name"):
    player_id: int  # 0 for a new guest.


class SaySide(OnProposal, name="say-side"):
    side: Side | None


class EventGame(OnProposal, name="event-game"):
    pairing_id: int  # 0 for a friendly.


class OpenPending(Action, name="open-pending"): ...


class TurnPending(Action, name="pending"):
    page: int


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
