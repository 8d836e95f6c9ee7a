"""Who played, as text: Ann + Bob > Cy + Di. A name that holds one of those signs stands in double quotes."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.errors import Refusal, quoted
from bot.ladder.facts import Lineup, check_field_size

Sides = tuple[tuple[str, ...], ...]

VERBS = {1.0: "beat", 0.5: "drew with", 0.0: "lost to"}
MENTION = re.compile(r"<@!?([0-9]{1,19})>")
_QUOTED = r'"(?:[^"]|"")+"'
_PLACE = re.compile(rf"\s*({_QUOTED}|{MENTION.pattern}|(?!<@)[^+>=\s](?:(?!<@)[^+>=])*+)\s*(?P<sign>[+>=]|$)")
_PARTNER = re.compile(rf"({_QUOTED}|.+?)(?: \+ |$)")
# A dash is a minus sign only with a space before it and none after it: Bob -3, but Bob-80 and Bob - 80.
_WITH_POINTS = re.compile(
    r"(.+?)(?:\s*:\s*|\s*[-–—]\s+|(?<=\S)[-–—]|\s+|(?<=>))(-?[0-9]{1,9}(?:\.[0-9]{1,4})?)(?P<unit> ?pts?| points?)?"
)
UNCLEAR_NUMBERS = (
    "Those numbers could be places or points. Write places like Ann > Bob > Cy, and points like Ann 3 pts, Bob 2, Cy 1."
)
# Words that a results sheet uses for "nobody".
NOBODY = {"bye", "(bye)", "spielfrei", "-", "--", "?", "tbd", "tba", "nn", "n.n.", "n/a", "#n/a", "#ref!", '"'}


def _unquoted(name: str) -> str:
    name = name.strip()
    return name[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, name) else name


def _in_quotes(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Finish(NamedTuple):
    sides: Sides
    places: tuple[int, ...]
    points: tuple[float, ...] | None = None
    may_be_places: bool = False  # The points run from 1 upwards, so whoever has the fewest may have won.


def are_places(numbers: Sequence[float]) -> bool:
    """Whether they are 1 to n, where those who are level share a number: 1, 2, 2, 4 or 1, 2, 2, 3."""
    rising, different = sorted(numbers), sorted(set(numbers))
    leaves_gaps = all(number == rising.index(number) + 1 for number in rising)
    return len(different) > 1 and (leaves_gaps or different == list(range(1, len(different) + 1)))


def parse_finish(text: str, lowest_wins: bool = False) -> Finish:
    """Typed in chat, where commas also give the order, and each side may have its points: @Bob 87, @Cy 80."""
    outside_names = re.sub(rf"{_QUOTED}|{MENTION.pattern}", "", text)
    if re.search("[>=]", outside_names):
        # Among the signs, a comma may be part of a name, unless it stands beside a mention.
        return Finish(*parse_places(re.sub(r"(?<=[0-9]>)\s*,|,(?=\s*<@)", " > ", text)))
    if "," not in outside_names:  # With some commas, mentions side by side may be meant as partners.
        text = re.sub(r"([0-9>]|[0-9] ?(?:pts?|points?))\s*(?=<@)", r"\1,", text)
    items = [item.strip() for item in re.findall(rf"(?:{_QUOTED}|[^,])+", text) if item.strip()]
    scored = [found for item in items if (found := _WITH_POINTS.fullmatch(item))]
    if not any(re.search(r'[>"]$', found[1]) for found in scored) and len(scored) < len(items):
        return Finish(*parse_places(" > ".join(items)))
    if len(scored) < len(items):
        raise Refusal("Some sides have points and some have none. Give them for all, like: @Bob 87, @Cy 80.")
    # Discord puts a space after a mention, so the dash of "@Ann-87" may arrive looking like a minus sign.
    if not lowest_wins and all(re.search(r"[^-:\s]\s+-[0-9.]+$", item) for item in items):
        raise Refusal("Those dashes could be minus signs. Write @Ann 87 for points, or @Ann: -87 for minus points.")
    scored.sort(key=lambda found: float(found[2]), reverse=not lowest_wins)
    points = [float(found[2]) for found in scored]
    sides, _ = parse_places(" > ".join(found[1] for found in scored))
    may_be_places = are_places(points) and not (lowest_wins or any(found["unit"] for found in scored))
    return Finish(sides, tuple(points.index(own) + 1 for own in points), tuple(points), may_be_places)


def parse_places(text: str) -> tuple[Sides, tuple[int, ...]]:
    example = "Write them in finishing order, like: @Ann + @Bob > @Cy + @Di, or @Ann > @Bob = @Cy > @Di."
    sides: list[list[str]] = []
    places: list[int] = []
    position, sign = 0, ">"
    while sign:
        found = _PLACE.match(text, position)
        if not found:
            rest = quoted(text[position:]) if text[position:].strip() else "a name after the last sign"
            raise Refusal(f"I could not read {rest} in the places. {example}")
        if sign != "+":
            places.append(places[-1] if sign == "=" else len(sides) + 1)
            sides.append([])
        sides[-1].append(_unquoted(found[1]))
        check_field_size(sum(map(len, sides)))
        position, sign = found.end(), found["sign"]
    if len(sides) < 2:
        raise Refusal(f"A match needs at least two sides, and {quoted(text)} has one. {example}")
    return tuple(map(tuple, sides)), tuple(places)


def parse_teams(text: str) -> Sides:
    """A list with commas, in which a plus joins partners. Mentions need no commas between them."""
    text = re.sub(r"(?<=[0-9]>)\s*(?=<@)", ",", text)
    items = [item for item in re.findall(rf"(?:{_QUOTED}|[^,;])+", text) if item.strip()]
    teams = tuple(parse_side(re.sub(r"(?<=[0-9]>)\s*\+\s*|\s*\+\s*(?=<@)", " + ", item.strip())) for item in items)
    if not teams:
        raise Refusal("There are no names in that. Write them like: Ann, @Bob, Cy + Di")
    return teams


def parse_side(cell: str) -> tuple[str, ...]:
    """In a cell of its own only a plus between spaces joins partners, so “C++” stays a name."""
    return tuple(_unquoted(name) for name in _PARTNER.findall(cell))


def as_doubles(first: str, second: str, sign: str) -> tuple[str, str]:
    """Ann/Bob against Cy/Di: where both sides hold the `sign` (a pattern) once, it joins partners."""
    pairs = [re.split(sign, side) for side in (first, second) if '"' not in side]
    if [len(pair) for pair in pairs if all(pair)] == [2, 2]:
        return " + ".join(pairs[0]), " + ".join(pairs[1])
    return first, second


def write_side(names: Sequence[str]) -> str:
    def plain(name: str) -> bool:
        return not re.search(r'(^| )\+( |$)|^"|/', name) and name.casefold() not in NOBODY

    return " + ".join(name if plain(name) else _in_quotes(name) for name in names)


def write_list(sides: Sequence[Sequence[str]]) -> str:
    """Writes sides as `parse_teams` reads them: with commas between, so a name that holds one stands in quotes."""
    return ", ".join(" + ".join(_in_quotes(n) if re.search('[,;+"]', n) else n for n in side) for side in sides)


def write_places(lineup: Lineup, name: Callable[[int], str]) -> str:
    def safe(player: int) -> str:
        return _in_quotes(name(player)) if re.search(r'[+>="<]', name(player)) else name(player)

    return _in_order(lineup, [" + ".join(map(safe, side)) for side in lineup.sides])


def _in_order(lineup: Lineup, sides: Sequence[str]) -> str:
    by_place: dict[int, list[str]] = {}
    for place, side in zip(lineup.shape.places, sides, strict=True):
        by_place.setdefault(place, []).append(side)
    return " > ".join(" = ".join(by_place[place]) for place in sorted(by_place))


def describe(lineup: Lineup, name: Callable[[int], str], score: str | None = None, title: str | None = None) -> str:
    """“Ann beat Bob 3-1 at Azul”, or the finishing order of a free-for-all."""
    if title:
        return f"{describe(lineup, name, score)} at {title}"
    sides = [" + ".join(map(name, side)) for side in lineup.sides]
    if lineup.points and not score:
        sides = [f"{side} ({points:.10g})" for side, points in zip(sides, lineup.points, strict=True)]
    if len(sides) > 2:
        return _in_order(lineup, sides)
    verb = VERBS[lineup.shape.seats[0].outcome]
    sentence = f"{sides[0]} {verb} {sides[1]}"
    return f"{sentence} {score}" if score else sentence
