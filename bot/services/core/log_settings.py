"""Words the `settings` detail of a log entry: what changed on a server, a ladder, an event or a series."""

import json
from collections.abc import Callable
from typing import Any, get_args

from bot.figures import plain
from bot.ladder.styles import KINDS, NEUTRAL, BoardWord
from bot.language import LANGUAGES, Phrase, language_called, tr, tr_count
from bot.ratings import registry
from bot.words import capitalised

# What a setting says when it is None, False or 0.
_UNSET = {
    "channel": Phrase("no channel"),
    "organiser_role": Phrase("no organiser role"),
    "offers_draws": Phrase("do not offer Draw"),
    "publish": Phrase("take its page down"),
    "inactive_days": Phrase("nobody goes inactive"),
    "repeat_limit": Phrase("no limit on matches of the same players"),
    "check_in": Phrase("pair every entrant"),
    "third_place": Phrase("no match for third place"),
    "top": Phrase("the default number go through"),
    "best_of": Phrase("the default length of a match"),
    "top_value": Phrase("the default top value"),
    "reach": Phrase("the default reach"),
    "courts": Phrase("the default number of courts"),
    "table_size": Phrase("the default size of a table"),
    "series": Phrase("in no series"),
    "game": Phrase("no game", context="title"),
    "best": Phrase("every event counts"),
}
_SET = {
    "name": Phrase("name {value}"),
    "channel": Phrase("channel #{value}"),
    "default": Phrase("the default ladder"),
    "time_zone": Phrase("time zone {value}"),
    "organiser_role": Phrase("organiser role {value}"),
    "offers_draws": Phrase("offer Draw"),
    "board": Phrase("a live board in #{value}"),
    "publish": Phrase("publish its page"),
    "check_in": Phrase("pair only those who are here"),
    "third_place": Phrase("a match for third place"),
    "best_of": Phrase("best of {value}"),
    "top_value": Phrase("top value {value}"),
    "reach": Phrase("reach {value}"),
    "table_size": Phrase("table size {value}"),
    "series": Phrase("series {value}"),
    "game": Phrase("game {value}", context="title"),
    "add": Phrase("add {value}", context="an event to a series"),
    "remove": Phrase("remove {value}", context="an event from a series"),
}
_NUMBERS: dict[str, Callable[[float], str]] = {
    "confirm_hours": lambda n: tr_count(
        "an unanswered report counts after {count} hour", "an unanswered report counts after {count} hours", n
    ),
    "qualify_games": lambda n: tr_count("{count} game for a rank", "{count} games for a rank", n),
    "qualify_opponents": lambda n: tr_count("{count} opponent for a rank", "{count} different opponents for a rank", n),
    "inactive_days": lambda n: tr_count("inactive after {count} day", "inactive after {count} days", n),
    "repeat_limit": lambda n: tr_count(
        "{count} match of the same players a day", "{count} matches of the same players a day", n
    ),
    "top": lambda n: tr_count("the top {count} goes through", "the top {count} go through", n),
    "courts": lambda n: tr_count("{count} court", "{count} courts", n),
    "team_size": lambda n: tr("teams of {size}", size=n) if n > 1 else tr("everyone plays alone"),
    "bye_points": lambda n: tr_count("a bye scores {points} point", "a bye scores {points} points", n, points=plain(n)),
    "best": lambda n: tr_count("the best {count} event counts", "the best {count} events count", n),
}
_CONFIRMATIONS = {
    "opponent": Phrase("the other side confirms a report"),
    "anyone": Phrase("one player of any other side confirms a report"),
    "none": Phrase("reports count at once"),
    "automatic": Phrase("a report counts when it is confirmed, or by itself after a time"),
}


def rules(stored: dict[str, Any]) -> str:
    return registry.loads(json.dumps(stored)).describe()


def _rule_change(change: dict[str, Any]) -> str:
    new, old = rules(change["new"]), rules(change["old"])
    if change["all_history"]:
        return tr("{new_rules}, for all history (was {old_rules})", new_rules=new, old_rules=old)
    return tr("{new_rules}, from now (was {old_rules})", new_rules=new, old_rules=old)


def _looked_up(name: str, value: Any) -> str | None:
    """Words a setting whose value is a key or has parts. Returns None for one that this version does not know."""
    match name:
        case "rules":
            return _rule_change(value)
        case "confirmation" if value in _CONFIRMATIONS:
            return str(_CONFIRMATIONS[value])
        case "kind" if value in KINDS:
            return tr("kind of club {kind}", kind=KINDS[value].title)
        case "board_word" if value in get_args(BoardWord):
            return tr("say “{example}”", example=capitalised(NEUTRAL._replace(board=value).board_name(1)))
        case "language" if value in LANGUAGES:
            return tr("language {language}", language=language_called(value).name)
        case "points" if isinstance(value, list | tuple):
            return tr("points {scale}", scale="/".join(map(plain, value)))
    return None


def _setting(name: str, value: Any) -> str:
    if not value and name in _UNSET:
        return str(_UNSET[name])
    if name in _NUMBERS and isinstance(value, int | float):
        return _NUMBERS[name](value)
    if name in _SET:
        return _SET[name].format(value=value)
    return _looked_up(name, value) or f"{name} {value}"


def settings(changed: dict[str, Any]) -> str:
    """A setting or a value that this version does not know is shown as it is stored."""
    return "; ".join(_setting(name, value) for name, value in changed.items())
