"""Log entries: what an organiser did, stored as a kind and its details, and put into words only when shown."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from bot.ratings import registry
from bot.ratings.system import System
from bot.storage.matches import Match

# The reasons that the bot gives itself. They are stored as these keys, and translated when shown.
DISPUTE_SETTLED = "dispute settled"
FORMER_NAME = "was "  # The former name follows. It is kept in the reason, since an erasure searches those.


class LogKind(Enum):
    """The kinds of log entry. `log_wording` has their sentences.

    The names of the kinds and of their details are stored, so they must not change. A detail holds names, numbers and
    keys, and never wording.
    """

    SENTENCE = auto()  # An entry from format 1, which stored finished sentences.
    RECORD = auto()
    ACCEPT = auto()
    DROP = auto()
    TAKE_UP = auto()
    VOID = auto()
    VOID_MANY = auto()
    RESTORE_MANY = auto()
    VOID_RESULTS = auto()
    RESTORE_RESULTS = auto()
    RESTORE = auto()
    EDIT = auto()
    EDIT_UNCOUNTED = auto()
    ADD_TITLE = auto()
    ADD_ONLINE_GAME = auto()
    FROM_LICHESS = auto()
    RESPELL = auto()
    SET_RATING = auto()
    UNDO_RATING = auto()
    IMPORT = auto()
    SHEET = auto()
    IMPORT_NOTHING = auto()
    UNDO_IMPORT = auto()
    ADD_GUEST = auto()
    ADD_RATED_GUEST = auto()
    ADD_PLAYER = auto()
    ADD_RATED_PLAYER = auto()
    ADD_VISITOR = auto()
    ADD_RATED_VISITOR = auto()
    END_VISIT = auto()
    END_VISIT_RATED = auto()
    TAG = auto()
    UNTAG = auto()
    LINK = auto()
    LINK_SEVERAL = auto()
    KEEP_SEVERAL_APART = auto()
    KEEP_APART = auto()
    MERGE = auto()
    SEPARATE = auto()
    RENAME = auto()
    SUSPEND = auto()
    SUSPEND_UNTIL = auto()
    END_SUSPENSION = auto()
    RETIRE = auto()
    BRING_BACK = auto()
    FORGET = auto()
    CREATE_LADDER = auto()
    ARCHIVE_LADDER = auto()
    REOPEN_LADDER = auto()
    CHANGE_LADDER = auto()
    CHANGE_SERVER = auto()
    SET_UP = auto()
    START_BOARD = auto()
    STOP_BOARD = auto()
    TIER_BY_RANK = auto()
    TIER_BY_RATING = auto()
    STOP_TIER = auto()
    END_SEASON = auto()
    REOPEN_SEASON = auto()
    OPEN_QUEUE = auto()
    CLOSE_QUEUE = auto()
    CLEAR_QUEUE = auto()
    TAKE_FROM_QUEUE = auto()
    REPLACE_IN_QUEUE = auto()
    REPLACE_IN_TEAMS = auto()
    CREATE_EVENT = auto()
    ADD_ENTRANTS = auto()
    REMOVE_ENTRANT = auto()
    GIVE_BYE = auto()
    WITHDRAW_BYE = auto()
    PAIR = auto()
    SEED = auto()
    SEED_BY_HAND = auto()
    POST_ROUND = auto()
    POST_DRAW = auto()
    UPDATE_DRAW = auto()
    UNDO_ROUND = auto()
    UNDO_DRAW = auto()
    EVENT_RESULT = auto()
    POSTPONE = auto()
    MARK_HERE = auto()
    MARK_AWAY = auto()
    MARK_DUTY = auto()
    UNMARK = auto()
    START_POSITIONS = auto()
    CHALLENGE = auto()
    FORFEIT_CHALLENGE = auto()
    CALL_OFF_CHALLENGE = auto()
    GIVE_PLACE_BACK = auto()
    PAUSE = auto()
    UNPAUSE = auto()
    CHANGE_EVENT = auto()
    CHANGE_SERIES = auto()
    ADD_BOARD = auto()
    END_EVENT = auto()
    CALL_OFF_EVENT = auto()
    REOPEN_EVENT = auto()


@dataclass(frozen=True)
class LogEntry:
    """One action of an organiser's, as a kind and the details that fill in its sentence.

    A detail named new_… is known only once the change is applied, so a preview does not promise it.
    """

    kind: LogKind
    details: dict[str, Any]

    @classmethod
    def stored_as(cls, kind: str, details: dict[str, Any]) -> "LogEntry":
        """A kind that this version lacks reads as its stored name."""
        if kind.upper() not in LogKind.__members__:
            return cls(LogKind.SENTENCE, {"sentence": {"text": [kind], "players": []}})
        return cls(LogKind[kind.upper()], details)

    def details_with(self, stand_in: Callable[[int], object]) -> dict[str, Any]:
        """Returns a copy of the details in which each player's id is replaced by `stand_in(id)`."""

        def each(value: Any) -> object:
            return stand_in(value) if isinstance(value, int) else [*map(each, value)]

        details = dict(self.details)
        for name, value in self.details.items():
            if name in ("player", "other", "entrants", "links", "overruled"):
                details[name] = each(value)
            elif name in ("result", "old_result"):
                details[name] = {**value, "sides": each(value["sides"])}
            elif name == "sentence":
                details[name] = {**value, "players": each(value["players"])}
        return details

    def players(self) -> list[int]:
        found: list[int] = []
        self.details_with(found.append)
        return found


def log_entry(kind: LogKind, **details: object) -> LogEntry:
    return LogEntry(kind, details)


def result_of(match: Match, *, dated: bool = False) -> dict[str, Any]:
    """Returns a match's result in the form that a log entry's `result` detail stores."""
    result: dict[str, Any] = {"sides": match.lineup.sides, "places": match.lineup.shape.places, "score": match.score}
    if match.lineup.home is not None:
        result["home"] = match.lineup.home
    if match.lineup.points and not match.score:
        result["points"] = match.lineup.points
    if match.title:
        result["title"] = match.title
    return {**result, "when": match.moment.stored()} if dated else result


def rules_of(system: System) -> dict[str, Any]:
    rules: dict[str, Any] = json.loads(registry.dumps(system))
    return rules
