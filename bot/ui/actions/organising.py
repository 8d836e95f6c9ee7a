"""Buttons on an organiser's previews, imports and settings."""

from bot.ui.actions.base import ON_ITS_MESSAGE, Action, OnProposal


class Apply(OnProposal, name="apply"):
    page: int = ON_ITS_MESSAGE


class Discard(OnProposal, name="discard"):
    page: int = ON_ITS_MESSAGE


class KeepRepeats(OnProposal, name="keep-repeats"): ...


class Answer(OnProposal, name="answer"):
    question: int
    choice: int = -1  # A menu sends its own.


class StartAgain(OnProposal, name="start-again"): ...


class MendSheet(OnProposal, name="mend-sheet"): ...


class CountRows(OnProposal, name="count-rows"): ...


class OpenSheet(Action, name="open-sheet"):
    ladder_id: int
    at: int
    written_digits: int
    event_id: int


class SubmitSheet(Action, name="sheet"):
    ladder_id: int
    at: int
    written_digits: int = 0
    event_id: int = 0
    mends: int = 0  # The proposal that holds the sheet as it was, with the answers about it.


class OpenMatching(Action, name="open-matching"): ...


class MatchPlayers(Action, name="match-players"):
    are_the_same: bool


class _OnOffer(Action):
    member_id: int
    guest_id: int
    page: int = ON_ITS_MESSAGE


class AcceptLink(_OnOffer, name="link"): ...


class DeclineLink(_OnOffer, name="no-link"): ...


class TurnLog(Action, name="log"):
    page: int


class AdoptRules(OnProposal, name="adopt-rules"):
    all_history: bool


class _OnLadder(Action):
    ladder_id: int


class ChooseSetting(_OnLadder, name="choose-setting"):
    group: int


class TypeSetting(_OnLadder, name="type-setting"):
    setting: int


class Tune(_OnLadder, name="tune"):
    with_figures: bool = False
