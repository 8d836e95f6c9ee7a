"""Puts a log entry into words, in the language that is spoken when it is shown.

A stored key that this version does not know is shown as it is, so that the rest of the log can still be read.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bot.figures import plain
from bot.formats.lineups import describe
from bot.ladder.facts import BEGINNING, Lineup, Moment, Reset
from bot.language import Phrase, tr, tr_count
from bot.pairing.registry import FORMATS
from bot.services.core import log_settings, people
from bot.services.core.context import Context
from bot.services.core.log_entries import DISPUTE_SETTLED, FORMER_NAME, LogEntry, LogKind
from bot.services.core.name_search import ERASED
from bot.words import joined, listed, with_label

_Details = dict[str, Any]  # An entry's details, once `_Wording` has worded those that need it.

RESETS: dict[Reset, Phrase] = {
    "none": Phrase("ratings carry over"),
    "half": Phrase("ratings move halfway to the start"),
    "full": Phrase("ratings go back to the start"),
}
_ONLY = {"win": Phrase("only their wins"), "draw": Phrase("only their draws"), "loss": Phrase("only their losses")}
_FACTS: dict[str, Callable[[int], str]] = {
    "match": lambda n: tr_count("{count} match", "{count} matches", n),
    "set_rating": lambda n: tr_count("{count} set rating", "{count} set ratings", n),
    "season": lambda n: tr_count("{count} season", "{count} seasons", n),
    "rule_change": lambda n: tr_count("{count} rule change", "{count} rule changes", n),
    "member": lambda n: tr_count("{count} member", "{count} members", n),
    "guest": lambda n: tr_count("{count} guest", "{count} guests", n),
    "game_name": lambda n: tr_count("{count} game name", "{count} game names", n),
}

# Each kind has its sentence here or in `_COMPOSED`. The placeholders are the names of its details.
_SENTENCES = {
    LogKind.RECORD: Phrase("Record #{new_match}: {result}"),
    LogKind.ACCEPT: Phrase("Accept #{match}: {result}"),
    LogKind.DROP: Phrase("Drop #{match}: {result}"),
    LogKind.TAKE_UP: Phrase("Take up #{match} for its event: {result}"),
    LogKind.VOID: Phrase("Void #{match}: {result}"),
    LogKind.RESTORE: Phrase("Restore #{match}: {result}"),
    LogKind.EDIT: Phrase("Edit #{match}: {old_result} → {result}"),
    LogKind.EDIT_UNCOUNTED: Phrase("Edit #{match}: {old_result} → {result} (it stays {status})"),
    LogKind.ADD_TITLE: Phrase("Name the game of #{match}: {title}"),
    LogKind.ADD_ONLINE_GAME: Phrase("Say which game on Lichess #{match} was"),
    LogKind.FROM_LICHESS: Phrase("Correct #{match} to what Lichess says: {old_result} → {result}"),
    LogKind.RESPELL: Phrase("Spell the game {old_title} as {title}, in all its matches"),
    LogKind.SET_RATING: Phrase("Set {player} to {rating} on {ladder}, from {when}"),
    LogKind.UNDO_RATING: Phrase("Undo setting {player} to {rating} on {ladder}, from {when}"),
    LogKind.IMPORT: Phrase("Import batch {new_batch} into {ladder}: {new_facts}"),
    LogKind.SHEET: Phrase("Enter a sheet on {ladder}, as batch {new_batch}: {new_facts}"),
    LogKind.IMPORT_NOTHING: Phrase("Nothing to add to {ladder}"),
    LogKind.ADD_GUEST: Phrase("Add the guest {player}"),
    LogKind.ADD_RATED_GUEST: Phrase("Add the guest {player}, starting at {rating} on {ladder}"),
    LogKind.ADD_PLAYER: Phrase("Add {player}"),
    LogKind.ADD_RATED_PLAYER: Phrase("Add {player}, starting at {rating} on {ladder}"),
    LogKind.ADD_VISITOR: Phrase("Add {player} as a visitor, who is rated but never ranked"),
    LogKind.ADD_RATED_VISITOR: Phrase(
        "Add {player} as a visitor, who is never ranked, starting at {rating} on {ladder}"
    ),
    LogKind.END_VISIT: Phrase("Rank {player}, who is no longer a visitor"),
    LogKind.END_VISIT_RATED: Phrase("Rank {player}, who is no longer a visitor, starting at {rating} on {ladder}"),
    LogKind.TAG: Phrase("Tag {entrants} as {tag}"),
    LogKind.UNTAG: Phrase("Take the tag {tag} from {entrants}"),
    LogKind.LINK: Phrase("Link the guest {other} to the member {player}"),
    LogKind.LINK_SEVERAL: Phrase("Link guests to members: {links}"),
    LogKind.KEEP_SEVERAL_APART: Phrase("Keep guests and members apart: {links}"),
    LogKind.KEEP_APART: Phrase("Keep {player} and the guest {other} apart"),
    LogKind.MERGE: Phrase("Merge {other} into {player}"),
    LogKind.SEPARATE: Phrase("Separate {other} from {player}"),
    LogKind.RENAME: Phrase("Rename a player to {player}"),
    LogKind.SUSPEND: Phrase("Suspend {player}"),
    LogKind.SUSPEND_UNTIL: Phrase("Suspend {player} until {when}"),
    LogKind.END_SUSPENSION: Phrase("End the suspension of {player}"),
    LogKind.RETIRE: Phrase("Retire {player}"),
    LogKind.BRING_BACK: Phrase("Bring back {player}"),
    LogKind.FORGET: Phrase("Forget a player"),
    LogKind.CREATE_LADDER: Phrase("Create the ladder {ladder}: {rules}"),
    LogKind.ARCHIVE_LADDER: Phrase("Archive the ladder {ladder}"),
    LogKind.REOPEN_LADDER: Phrase("Reopen the ladder {ladder}"),
    LogKind.CHANGE_LADDER: Phrase("Change {ladder}: {settings}"),
    LogKind.CHANGE_SERVER: Phrase("Change the server's settings: {settings}"),
    LogKind.SET_UP: Phrase("Set up the server: {settings}"),
    LogKind.START_BOARD: Phrase("Keep a live board of {ladder} in #{channel}"),
    LogKind.STOP_BOARD: Phrase("Stop the live board of {ladder}"),
    LogKind.TIER_BY_RATING: Phrase("Give the role {role} to everyone rated {rating} or more on {ladder}"),
    LogKind.STOP_TIER: Phrase("Stop giving the role {role}, and take it back"),
    LogKind.END_SEASON: Phrase("End the season {season} on {ladder}, at {when}; {reset}"),
    LogKind.REOPEN_SEASON: Phrase("Reopen the season {season} on {ladder}"),
    LogKind.OPEN_QUEUE: Phrase("Open a queue for matches of {size} players on {ladder}"),
    LogKind.CLOSE_QUEUE: Phrase("Close the queue for matches of {size} players on {ladder}"),
    LogKind.CLEAR_QUEUE: Phrase("Clear the queue for matches of {size} players on {ladder}"),
    LogKind.TAKE_FROM_QUEUE: Phrase("Take {player} out of the queue for matches of {size} players on {ladder}"),
    LogKind.REPLACE_IN_QUEUE: Phrase(
        "Give {other} the place of {player} in the queue for matches of {size} players on {ladder}"
    ),
    LogKind.REPLACE_IN_TEAMS: Phrase("Give {other} the place of {player} in a queue's teams"),
    LogKind.CREATE_EVENT: Phrase("Create the event {event} on {ladder}"),
    LogKind.ADD_ENTRANTS: Phrase("Add {entrants} to {event}"),
    LogKind.REMOVE_ENTRANT: Phrase("Take {entrants} out of {event}"),
    LogKind.WITHDRAW_BYE: Phrase("Take back the bye of {entrants} in round {round} of {event}"),
    LogKind.PAIR: Phrase("Pair {entrants} in round {round} of {event}"),
    LogKind.SEED: Phrase("Set the seeding of {event}"),
    LogKind.POST_ROUND: Phrase("Post round {round} of {event}"),
    LogKind.POST_DRAW: Phrase("Post the draw of {event}"),
    LogKind.UPDATE_DRAW: Phrase("Bring the draw of {event} up to date"),
    LogKind.UNDO_ROUND: Phrase("Take back round {round} of {event}"),
    LogKind.UNDO_DRAW: Phrase("Take back the draw of {event}"),
    LogKind.EVENT_RESULT: Phrase("Set the game of {entrants} in round {round} of {event} to {ending}"),
    LogKind.UNMARK: Phrase("Untick {entrants} for round {round} of {event}"),
    LogKind.START_POSITIONS: Phrase("Start {event}"),
    LogKind.CHALLENGE: Phrase("Set a challenge between {entrants} in {event}"),
    LogKind.FORFEIT_CHALLENGE: Phrase("Give the challenge between {entrants} in {event} to the challenger, by forfeit"),
    LogKind.CALL_OFF_CHALLENGE: Phrase("Call off the challenge between {entrants} in {event}"),
    LogKind.GIVE_PLACE_BACK: Phrase("Give {entrants} back the place that they lost by leaving {event}"),
    LogKind.PAUSE: Phrase("Pause {entrants} in {event}"),
    LogKind.UNPAUSE: Phrase("Bring {entrants} back into {event}"),
    LogKind.CHANGE_EVENT: Phrase("Change {event}: {settings}"),
    LogKind.CHANGE_SERIES: Phrase("Change the series {series}: {settings}"),
    LogKind.ADD_BOARD: Phrase("Add a game to round {round} of {event}"),
    LogKind.END_EVENT: Phrase("End {event}"),
    LogKind.CALL_OFF_EVENT: Phrase("Call off {event}"),
    LogKind.REOPEN_EVENT: Phrase("Reopen {event}"),
}
# These take the place of a kind's usual sentence.
_FROM_THE_START = {
    LogKind.SET_RATING: Phrase("Set {player} to {rating} on {ladder}, from the start"),
    LogKind.UNDO_RATING: Phrase("Undo setting {player} to {rating} on {ladder}, from the start"),
}
_BY_STATUS = {
    "void": Phrase("Edit #{match}: {old_result} → {result} (it stays void)"),
    "cancelled": Phrase("Edit #{match}: {old_result} → {result} (it stays cancelled)"),
}
_BY_ENDING = {
    "forfeit-win": Phrase("Set the game of {entrants} in round {round} of {event} to a win by forfeit for the first"),
    "forfeit-loss": Phrase("Set the game of {entrants} in round {round} of {event} to a win by forfeit for the second"),
    "double-forfeit": Phrase("Set the game of {entrants} in round {round} of {event} to a double forfeit"),
    "postponed": Phrase("Postpone the game of {entrants} in round {round} of {event}"),
}


def _both(first: str, second: str) -> str:
    """Returns "A and B", even for names that have commas, which `listed` would part by a semicolon."""
    return tr("{first} and {second}", first=first, second=second)


class _Wording:
    """Puts a log entry's details into words. A detail is worded by the method of the same name, if there is one."""

    def __init__(self, ctx: Context, log_entry: LogEntry) -> None:
        self._ctx, self._known = ctx, people.by_ids(ctx, log_entry.players())

    def of(self, name: str, value: Any) -> object:
        word: Callable[[Any], object] | None = getattr(self, name.removeprefix("old_"), None)
        return word(value) if word else value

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
            side, name = self._ctx.server.style.sides[0].label, self.player(value["sides"][value["home"]][0])
            result = tr("{result} ({side}: {name})", result=result, side=side, name=name)
        return tr("{result} on {date}", result=result, date=self.when(value["when"])) if "when" in value else result

    def when(self, value: tuple[int, str | None]) -> str | None:
        """Returns None for the start of the ladder's history, which has no date."""
        moment = Moment.from_stored(*value)
        return None if moment.at == BEGINNING else self._ctx.time_label(moment)

    def entrants(self, value: list[list[int]]) -> str:
        teams = [" + ".join(map(self.player, team)) for team in value]
        return _both(*teams) if len(teams) == 2 else listed(teams, 12)

    def links(self, value: list[list[int]]) -> str:
        return joined([_both(self.player(guest), self.player(member)) for guest, member in value])

    def overruled(self, value: list[int]) -> str:
        return listed([self.player(player) for player in value], 4)

    def rating(self, value: float) -> str:
        return plain(value)

    def points(self, value: float | str) -> str:
        """Release 0.2.0 stored a bye's points as text, such as "0.5"."""
        with suppress(ValueError):
            return plain(float(value))
        return str(value)

    def reset(self, value: Reset) -> object:
        return RESETS.get(value, value)

    def only(self, value: str) -> object:
        return _ONLY.get(value, value)

    def new_facts(self, value: dict[str, int]) -> str:
        counts = (_FACTS[key](n) if key in _FACTS else f"{n} {key}" for key, n in value.items() if n)
        return ", ".join(counts) or tr("no match", context="was imported")

    rules = staticmethod(log_settings.rules)
    settings = staticmethod(log_settings.settings)


def _void_many(details: _Details) -> str:
    return tr_count(
        "Void {count} match of {player} on {ladder}",
        "Void {count} matches of {player} on {ladder}",
        details["voided"],
        player=details["player"],
        ladder=details["ladder"],
    )


def _restore_many(details: _Details) -> str:
    return tr_count(
        "Restore {count} match of {player} on {ladder}",
        "Restore {count} matches of {player} on {ladder}",
        details["voided"],
        player=details["player"],
        ladder=details["ladder"],
    )


def _void_results(details: _Details) -> str:
    return with_label(_void_many(details), details["only"])


def _restore_results(details: _Details) -> str:
    return with_label(_restore_many(details), details["only"])


def _undo_import(details: _Details) -> str:
    return tr_count(
        "Undo batch {batch} on {ladder}: void {count} match",
        "Undo batch {batch} on {ladder}: void {count} matches",
        details["voided"],
        batch=details["batch"],
        ladder=details["ladder"],
    )


def _tier_by_rank(details: _Details) -> str:
    return tr_count(
        "Give the role {role} to the top {count} on {ladder}",
        "Give the role {role} to the top {count} on {ladder}",
        details["top"],
        role=details["role"],
        ladder=details["ladder"],
    )


def _postpone(details: _Details) -> str:
    count, event = len(details["games"]), details["event"]
    return tr_count("Postpone {count} game of {event}", "Postpone {count} games of {event}", count, event=event)


def _give_bye(details: _Details) -> str:
    """A bye that has no fixed worth goes by its format's name for it."""
    entrants, number, event = details["entrants"], details["round"], details["event"]
    if "points" in details:
        return tr(
            "Sit {entrants} out of round {round} of {event}, scoring {points}",
            entrants=entrants,
            round=number,
            event=event,
            points=details["points"],
        )
    rules, bye = FORMATS.get(details["format"]), details["bye"]
    return tr(
        "Sit {entrants} out of round {round} of {event}, scoring as “{kind_of_bye}”",
        entrants=entrants,
        round=number,
        event=event,
        kind_of_bye=rules.bye_names.get(bye, bye) if rules else bye,
    )


def _seed_by_hand(details: _Details) -> str:
    return tr_count(
        "Seed {entrants} first in {event}",
        "Seed {entrants} first in {event}",
        details["entrant_count"],
        entrants=details["entrants"],
        event=details["event"],
    )


def _mark_here(details: _Details) -> str:
    return tr_count(
        "Mark {entrants} as here for round {round} of {event}",
        "Mark {entrants} as here for round {round} of {event}",
        details["entrant_count"],
        entrants=details["entrants"],
        round=details["round"],
        event=details["event"],
    )


def _mark_away(details: _Details) -> str:
    return tr_count(
        "Mark {entrants} as away in round {round} of {event}",
        "Mark {entrants} as away in round {round} of {event}",
        details["entrant_count"],
        entrants=details["entrants"],
        round=details["round"],
        event=details["event"],
    )


def _mark_duty(details: _Details) -> str:
    return tr_count(
        "Mark {entrants} as on club duty in round {round} of {event}",
        "Mark {entrants} as on club duty in round {round} of {event}",
        details["entrant_count"],
        entrants=details["entrants"],
        round=details["round"],
        event=details["event"],
    )


# The kinds whose sentence has a plural, or more than one form.
_COMPOSED: dict[LogKind, Callable[[_Details], str]] = {
    LogKind.SENTENCE: lambda details: details["sentence"],
    LogKind.VOID_MANY: _void_many,
    LogKind.RESTORE_MANY: _restore_many,
    LogKind.VOID_RESULTS: _void_results,
    LogKind.RESTORE_RESULTS: _restore_results,
    LogKind.UNDO_IMPORT: _undo_import,
    LogKind.TIER_BY_RANK: _tier_by_rank,
    LogKind.POSTPONE: _postpone,
    LogKind.MARK_HERE: _mark_here,
    LogKind.MARK_AWAY: _mark_away,
    LogKind.MARK_DUTY: _mark_duty,
    LogKind.SEED_BY_HAND: _seed_by_hand,
    LogKind.GIVE_BYE: _give_bye,
}


def _phrase(kind: LogKind, details: _Details) -> Phrase:
    usual = _SENTENCES[kind]
    if kind is LogKind.EDIT_UNCOUNTED:
        return _BY_STATUS.get(details["status"], usual)
    if kind is LogKind.EVENT_RESULT:
        return _BY_ENDING.get(details["ending"], usual)
    return usual if details.get("when") else _FROM_THE_START.get(kind, usual)


def sentence(ctx: Context, log_entry: LogEntry) -> str:
    kind, wording = log_entry.kind, _Wording(ctx, log_entry)
    details: _Details = {name: wording.of(name, value) for name, value in log_entry.details.items()}
    details["entrant_count"] = len(log_entry.details.get("entrants", ()))
    done = _COMPOSED[kind](details) if kind in _COMPOSED else _phrase(kind, details).format(**details)
    if not (overruled := details.get("overruled")):
        return done
    if details.get("were_silent"):
        remark = tr_count(
            "The organiser played in it, and {names} had not answered.",
            "The organiser played in it, and {names} had not answered.",
            len(log_entry.details["overruled"]),
            names=overruled,
        )
    else:
        remark = tr("The organiser played in it, and overruled {names}.", names=overruled)
    return " ".join([f"{done}.", remark])


def reason(kind: LogKind, stored: str) -> str:
    """Returns a reason as the organiser typed it, with the bot's own marks in it translated."""
    if stored == DISPUTE_SETTLED:
        return tr("dispute settled")
    text = stored.replace(ERASED, tr("[erased]"))
    if kind is LogKind.RENAME and text.startswith(FORMER_NAME):
        return tr("was {name}", context="a former name", name=text.removeprefix(FORMER_NAME))
    return text
