"""Log entries: what an organiser did, stored as a kind and its details, and put into words only when shown."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, unique
from typing import Any

from bot.figures import plain
from bot.formats.lineups import describe
from bot.ladder.facts import BEGINNING, Lineup, Moment, Reset
from bot.ladder.styles import KINDS
from bot.ratings import registry
from bot.ratings.games import Result
from bot.ratings.system import System
from bot.services.core import people
from bot.services.core.context import Context
from bot.storage.matches import Match
from bot.words import counted, listed

RESETS: dict[Reset, str] = {
    "none": "ratings carry over",
    "half": "ratings move halfway to the start",
    "full": "ratings go back to the start",
}


_OVERRULING = "{done}. The organiser played in it, and overruled {overruled}."


@unique
class LogKind(Enum):
    """The kinds of log entry, each with the template of its sentence.

    The names of the kinds and of their details are stored, so they must not change. The sentences may.
    """

    SENTENCE = "{sentence}"  # An entry from format 1, which stored finished sentences.
    RECORD = "Record #{new_match}: {result}"
    ACCEPT = "Accept #{match}: {result}"
    DROP = "Drop #{match}: {result}"
    TAKE_UP = "Take up #{match} for its event: {result}"
    VOID = "Void #{match}: {result}"
    VOID_MANY = "Void {voided} of {player} on {ladder}"
    RESTORE_MANY = "Restore {voided} of {player} on {ladder}"
    VOID_RESULTS = "Void {voided} of {player} on {ladder}: only their {only}"
    RESTORE_RESULTS = "Restore {voided} of {player} on {ladder}: only their {only}"
    RESTORE = "Restore #{match}: {result}"
    EDIT = "Edit #{match}: {old_result} → {result}"
    EDIT_UNCOUNTED = "Edit #{match}: {old_result} → {result} (it stays {status})"
    ADD_TITLE = "Name the game of #{match}: {title}"
    ADD_ONLINE_GAME = "Say which game on Lichess #{match} was"
    FROM_LICHESS = "Correct #{match} to what Lichess says: {old_result} → {result}"
    RESPELL = "Spell the game {old_title} as {title}, in all its matches"
    SET_RATING = "Set {player} to {rating} on {ladder}, from {when}"
    UNDO_RATING = "Undo setting {player} to {rating} on {ladder}, from {when}"
    IMPORT = "Import batch {new_batch} into {ladder}: {new_facts}"
    SHEET = "Enter a sheet on {ladder}, as batch {new_batch}: {new_facts}"
    IMPORT_NOTHING = "Nothing to add to {ladder}"
    UNDO_IMPORT = "Undo batch {batch} on {ladder}: void {voided}"
    ADD_GUEST = "Add the guest {player}"
    ADD_RATED_GUEST = "Add the guest {player}, starting at {rating} on {ladder}"
    ADD_PLAYER = "Add {player}"
    ADD_RATED_PLAYER = "Add {player}, starting at {rating} on {ladder}"
    ADD_VISITOR = "Add {player} as a visitor, who is rated but never ranked"
    ADD_RATED_VISITOR = "Add {player} as a visitor, who is never ranked, starting at {rating} on {ladder}"
    END_VISIT = "Rank {player}, who is no longer a visitor"
    END_VISIT_RATED = "Rank {player}, who is no longer a visitor, starting at {rating} on {ladder}"
    TAG = "Tag {entrants} as {tag}"
    UNTAG = "Take the tag {tag} from {entrants}"
    LINK = "Link the guest {other} to the member {player}"
    LINK_SEVERAL = "Link guests to members: {links}"
    KEEP_SEVERAL_APART = "Keep guests and members apart: {links}"
    KEEP_APART = "Keep {player} and the guest {other} apart"
    MERGE = "Merge {other} into {player}"
    SEPARATE = "Separate {other} from {player}"
    RENAME = "Rename a player to {player}"
    SUSPEND = "Suspend {player}"
    SUSPEND_UNTIL = "Suspend {player} until {when}"
    END_SUSPENSION = "End the suspension of {player}"
    RETIRE = "Retire {player}"
    BRING_BACK = "Bring back {player}"
    FORGET = "Forget a player"
    CREATE_LADDER = "Create the ladder {ladder}: {rules}"
    ARCHIVE_LADDER = "Archive the ladder {ladder}"
    REOPEN_LADDER = "Reopen the ladder {ladder}"
    CHANGE_LADDER = "Change {ladder}: {settings}"
    CHANGE_SERVER = "Change the server's settings: {settings}"
    SET_UP = "Set up the server: {settings}"
    START_BOARD = "Keep a live board of {ladder} in #{channel}"
    STOP_BOARD = "Stop the live board of {ladder}"
    TIER_BY_RANK = "Give the role {role} to the top {top} on {ladder}"
    TIER_BY_RATING = "Give the role {role} to everyone rated {rating} or more on {ladder}"
    STOP_TIER = "Stop giving the role {role}, and take it back"
    END_SEASON = "End the season {season} on {ladder}, at {when}; {reset}"
    REOPEN_SEASON = "Reopen the season {season} on {ladder}"
    OPEN_QUEUE = "Open a queue for matches of {size} players on {ladder}"
    CLOSE_QUEUE = "Close the queue for matches of {size} players on {ladder}"
    CLEAR_QUEUE = "Clear the queue for matches of {size} players on {ladder}"
    TAKE_FROM_QUEUE = "Take {player} out of the queue for matches of {size} players on {ladder}"
    REPLACE_IN_QUEUE = "Give {other} the place of {player} in the queue for matches of {size} players on {ladder}"
    REPLACE_IN_TEAMS = "Give {other} the place of {player} in a queue's teams"
    CREATE_EVENT = "Create the event {event} on {ladder}"
    ADD_ENTRANTS = "Add {entrants} to {event}"
    REMOVE_ENTRANT = "Take {entrants} out of {event}"
    GIVE_BYE = "Sit {entrants} out of round {round} of {event}, scoring {points}"
    WITHDRAW_BYE = "Take back the bye of {entrants} in round {round} of {event}"
    PAIR = "Pair {entrants} in round {round} of {event}"
    SEED = "Set the seeding of {event}"
    SEED_BY_HAND = "Seed {entrants} first in {event}"
    POST_ROUND = "Post round {round} of {event}"
    POST_DRAW = "Post the draw of {event}"
    UPDATE_DRAW = "Bring the draw of {event} up to date"
    UNDO_ROUND = "Take back round {round} of {event}"
    UNDO_DRAW = "Take back the draw of {event}"
    EVENT_RESULT = "Set the game of {entrants} in round {round} of {event} to {ending}"
    POSTPONE = "Postpone {games} of {event}"
    MARK_HERE = "Mark {entrants} as here for round {round} of {event}"
    MARK_AWAY = "Mark {entrants} as away in round {round} of {event}"
    MARK_DUTY = "Mark {entrants} as on club duty in round {round} of {event}"
    UNMARK = "Untick {entrants} for round {round} of {event}"
    START_POSITIONS = "Start {event}"
    CHALLENGE = "Set a challenge between {entrants} in {event}"
    FORFEIT_CHALLENGE = "Give the challenge between {entrants} in {event} to the challenger, by forfeit"
    CALL_OFF_CHALLENGE = "Call off the challenge between {entrants} in {event}"
    GIVE_PLACE_BACK = "Give {entrants} back the place that they lost by leaving {event}"
    PAUSE = "Pause {entrants} in {event}"
    UNPAUSE = "Bring {entrants} back into {event}"
    CHANGE_EVENT = "Change {event}: {settings}"
    CHANGE_SERIES = "Change the series {series}: {settings}"
    ADD_BOARD = "Add a game to round {round} of {event}"
    END_EVENT = "End {event}"
    CALL_OFF_EVENT = "Call off {event}"
    REOPEN_EVENT = "Reopen {event}"


@dataclass(frozen=True)
class LogEntry:
    """One action of an organiser's, as a kind and the details that fill in its sentence.

    A detail named new_… is known only once the change is applied, so a preview does not promise it.
    """

    kind: LogKind
    details: dict[str, Any]

    @classmethod
    def stored_as(cls, kind: str, details: dict[str, Any]) -> "LogEntry":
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


class _Wording:
    """Puts a log entry's details into words. A detail is worded by the method of the same name, or else by `str`."""

    def __init__(self, ctx: Context, log_entry: LogEntry) -> None:
        self._ctx, self._known = ctx, people.by_ids(ctx, log_entry.players())

    def of(self, name: str, value: Any) -> str:
        word: Callable[[Any], str] = getattr(self, name.removeprefix("old_"), str)
        return word(value)

    def player(self, player_id: int) -> str:
        return self._known[player_id].name

    other = player

    def sentence(self, value: dict[str, Any]) -> str:
        names = [*map(self.player, value["players"]), ""]
        return "".join(text + name for text, name in zip(value["text"], names, strict=True))

    def result(self, value: dict[str, Any]) -> str:
        lineup = Lineup.of(value["sides"], value["places"], points=value.get("points"))
        result = describe(lineup, self.player, value["score"], value.get("title"))
        if "home" in value:
            result = (
                f"{result} ({self._ctx.server.style.sides[0].label}: {self.player(value['sides'][value['home']][0])})"
            )
        return f"{result} on {self.when(value['when'])}" if "when" in value else result

    def when(self, value: tuple[int, str | None]) -> str:
        moment = Moment.from_stored(*value)
        return "the start" if moment.at == BEGINNING else self._ctx.time_label(moment)

    def entrants(self, value: list[list[int]]) -> str:
        teams = [" + ".join(map(self.player, team)) for team in value]
        return " and ".join(teams) if len(teams) == 2 else listed(teams, 12)

    def links(self, value: list[list[int]]) -> str:
        return listed([f"{self.player(guest)} and {self.player(member)}" for guest, member in value], 25)

    def overruled(self, value: list[int]) -> str:
        return listed([self.player(player) for player in value], 4)

    def rating(self, value: float) -> str:
        return plain(value)

    def rules(self, value: dict[str, Any]) -> str:
        return registry.loads(json.dumps(value)).describe()

    def reset(self, value: Reset) -> str:
        return RESETS[value]

    def voided(self, value: int) -> str:
        return counted(value, "match")

    def games(self, value: list[int]) -> str:
        return counted(len(value), "game")

    def only(self, value: Result) -> str:
        return {"win": "wins", "draw": "draws", "loss": "losses"}[value]

    def new_facts(self, value: dict[str, int]) -> str:
        return ", ".join(counted(count, noun.replace("_", " ")) for noun, count in value.items() if count) or "no match"

    def settings(self, value: dict[str, Any]) -> str:
        return "; ".join(self._setting(name, setting) for name, setting in value.items())

    def _setting(self, name: str, value: Any) -> str:
        match name:
            case "rules":
                reach = "for all history" if value["all_history"] else "from now"
                return f"{self.rules(value['new'])}, {reach} (was {self.rules(value['old'])})"
            case "channel":
                return f"channel #{value}" if value else "no channel"
            case "default":
                return "the default ladder"
            case "kind":
                return f"kind of club {KINDS[value].title}"
            case "board_word":
                return f"say “{value.capitalize()} 1”"
            case "offers_draws":
                return "offer Draw" if value else "do not offer Draw"
            case "check_in":
                return "pair only those who are here" if value else "pair every entrant"
            case "third_place":
                return "a match for third place" if value else "no match for third place"
            case "board":
                return f"a live board in #{value}"
            case "publish":
                return "publish its page" if value else "take its page down"
        return f"{name.replace('_', ' ')} {'none' if value is None else value}"


def sentence(ctx: Context, log_entry: LogEntry) -> str:
    wording = _Wording(ctx, log_entry)
    words = {name: wording.of(name, value) for name, value in log_entry.details.items()}
    done = log_entry.kind.value.format_map(words)
    return _OVERRULING.format(done=done, overruled=words["overruled"]) if words.get("overruled") else done
