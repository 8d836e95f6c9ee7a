"""A table's result as a form or a sheet holds it: the names that were filled in, each with a number after it."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from bot.errors import Refusal, quoted
from bot.formats.lineups import POINTS_UNIT, are_places
from bot.formats.scores import dashes, thousands_refusal
from bot.formats.typed_words import any_of, composed, folded, words
from bot.ladder import names
from bot.language import tr

Meaning = Literal["places", "points", "fewest points"]

_NUMBER = re.compile(
    r"(?i) ?:? ?(?:(?P<number>-?[0-9]{1,9}(?:[.,][0-9]{1,4}(?![^\s,;]))?)"
    rf"(?:(?P<unit>{POINTS_UNIT})|st|nd|rd|th|\.?o|{any_of(words('ordinals'))}|\.)?)?"
    r"(?: ?[,;] ?| |$)"
)
# What follows is more players and no title, as in “, Em Jones 3”, where Em is also Portuguese for “at”.
_MORE_PLAYERS = re.compile(r"[,;:].*[0-9]\W*$")
_BEFORE_TITLE = re.compile(rf",? (?:at|{any_of(words('before_title'))}) (?=\S)")


class Numbers(NamedTuple):
    by_side: dict[int, float]  # By the index of the name. Whoever has no number is left out.
    has_unit: bool  # One of them is marked as points, like "3 pts".

    @property
    def look_like_places(self) -> bool:
        figures = list(self.by_side.values())
        return not self.has_unit and (are_places(figures) or set(figures) == {1})

    def finish(self, meaning: Meaning) -> tuple[list[int], tuple[int, ...], tuple[float, ...] | None]:
        """Returns the sides' indexes from the winner down, their places, and their points unless these are places."""
        if len(self.by_side) < 2:
            raise Refusal(tr("Type each player's place or points after their name, like: Ann: 87"))
        if meaning == "places" and not self.look_like_places:
            raise Refusal(
                tr("Those numbers are not places, which run from 1 upwards. If they are points, choose that.")
            )
        order = sorted(self.by_side, key=self.by_side.__getitem__, reverse=meaning == "points")
        figures = tuple(self.by_side[side] for side in order)
        return order, tuple(figures.index(own) + 1 for own in figures), None if meaning == "places" else figures


def blank(sides: Sequence[str], separator: str) -> str:
    return separator.join(f"{name}: " for name in sides)


def ways_to_split(text: str) -> list[tuple[str, str]]:
    """Returns each way to read a line as a result and what was played, as in “Ann 9, Bob 7, Cy 4 at Catan”."""
    text = composed(text)
    splits = (found for found in _BEFORE_TITLE.finditer(folded(text)) if not _MORE_PLAYERS.search(text, found.start()))
    return [(text[: found.start()], text[found.end() :]) for found in splits]


def _key(text: str) -> str:
    return composed(dashes(names.key(text)))


def read(sides: Sequence[str], text: str) -> Numbers:
    """Reads the number after each of the `sides`. It looks for those names, so that a name may hold anything."""
    rest, numbers, has_unit = _key(text), {}, False
    waiting = {side: _key(name) for side, name in enumerate(sides)}
    while rest:
        fitting = {
            s: found
            for s, name in waiting.items()
            if rest.startswith(name) and (found := _NUMBER.match(folded(rest), len(name)))
        }
        if not fitting:
            raise Refusal(
                tr(
                    "I could not read {text}. Keep the names as they are, and type a number after each.",
                    text=quoted(rest),
                )
            )
        side = max(fitting, key=lambda side: len(waiting[side]))
        if number := fitting[side]["number"]:
            if re.search("[.,][0-9]{3}$", number):
                raise thousands_refusal(number)
            numbers[side] = float(number.replace(",", "."))
        has_unit |= bool(fitting[side]["unit"])
        rest = rest[fitting[side].end() :]
        del waiting[side]
    return Numbers(numbers, has_unit)
