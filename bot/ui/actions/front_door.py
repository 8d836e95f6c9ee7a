"""Buttons that stand in for commands: those of the welcome, the live board, set-up and /help."""

from bot.ui.actions.base import Action


class OpenSetUp(Action, name="set-up"): ...


class SetUpChoices(Action):
    """What has been chosen on the set-up card so far. Nothing is stored until Apply."""

    kind: int  # A place in `styles.KINDS`, from 1; 0 is none.
    zone: int  # See `times.zone_number`.
    channel_id: int
    language: int  # A place in `LANGUAGES`, from 0.


class ChooseKind(SetUpChoices, name="set-up-kind"): ...


class ChooseLanguage(SetUpChoices, name="set-up-language"): ...


class ChooseZone(SetUpChoices, name="set-up-zone"): ...


class TypeZone(SetUpChoices, name="set-up-city"): ...


class ChooseChannel(SetUpChoices, name="set-up-channel"): ...


class ApplySetUp(SetUpChoices, name="set-up-apply"): ...


class AskForFile(Action, name="ask-for-file"): ...


class SubmitFile(Action, name="file"): ...


class AskForPlayers(Action, name="ask-for-players"): ...


class SubmitPlayers(Action, name="players"): ...


class OpenSettings(Action, name="settings"):
    ladder_id: int


class ChooseStyle(Action, name="choose-style"):
    ladder_id: int


class ChooseOrganisers(Action, name="choose-organisers"): ...


class _OnBoard(Action):
    ladder_id: int  # 0 is the ladder of the channel.


class OpenReport(_OnBoard, name="open-report"): ...


class SubmitReport(_OnBoard, name="report"):
    opponent_account: int = 0  # From a member's context menu, where the form does not ask.
    language: int = 0  # The one that the form was shown in, as a place in `LANGUAGES`.


class OpenChallenge(_OnBoard, name="open-challenge"): ...


class ChallengeMember(_OnBoard, name="challenge-member"): ...


class Me(_OnBoard, name="me"): ...


class Organise(_OnBoard, name="organise"): ...


class AskForEvent(_OnBoard, name="ask-for-event"): ...


class SubmitEvent(_OnBoard, name="create-event"): ...


class NewSheet(_OnBoard, name="new-sheet"): ...


class OpenPrinting(_OnBoard, name="open-printing"): ...


class OpenLadderSettings(_OnBoard, name="ladder-settings"): ...


class Print(_OnBoard, name="print"):
    event_id: int = 0  # 0 prints the ladder.
    is_table: bool = True  # Otherwise it prints the event's pairings.


class RepeatEvent(Action, name="repeat-event"):
    event_id: int


class RunEvent(Action, name="run-event"):
    event_id: int  # 0 on a menu, which sends its own.


class ChooseHelp(Action, name="help"): ...
