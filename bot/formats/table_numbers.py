"""A table's result as a form or a sheet holds it: the names that were filled in, each with a number after it."""

import re
from collections.abc import Iterator, Sequence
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
_BEFORE_TITLE = re.compile(rf"(?P<comma>[,;])? (?P<word>at|{any_of(words('before_title'))}) (?=\S)")
_HAS_POINTS = re.compile(rf"(?:^|[ :-])[0-9]+{POINTS_UNIT}?(?:[ ,;.]|$)")
_FURTHER_PLAYER = re.compile(rf"[,;] ?[^\W\d][^,;]*[ :-][0-9]+{POINTS_UNIT}?\W*$")


class Split(NamedTuple):
    result: str
    title: str
    doubtful_word: str | None  # The word between them, if it could as well begin a name: “cy 4, em jones 3”.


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


def ways_to_split(text: str) -> Iterator[Split]:
    """Yields each way to read a line as a result and what was played, as in “Ann 9, Bob 7, Cy 4 at Catan”.

    The other languages' words for “at” also begin names. A capital marks one, as in “Cy 4, Em Jones 3”.
    """
    text = composed(text)
    for found in _BEFORE_TITLE.finditer(folded(text)):
        word, title = text[slice(*found.span("word"))], text[found.end() :]
        is_english, has_comma, has_points = found["word"] == "at", bool(found["comma"]), bool(_HAS_POINTS.search(title))
        begins_a_name = not is_english and ((has_comma and not word.islower()) or (has_points and word.istitle()))
        if not (begins_a_name or _FURTHER_PLAYER.search(title)):
            yield Split(text[: found.start()], title, word if has_comma and has_points and not is_english else None)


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
