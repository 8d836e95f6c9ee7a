"""Who played, as text: Ann + Bob > Cy + Di. A name that holds one of those signs stands in double quotes."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from bot.errors import Refusal, quoted
from bot.formats.scores import check_thousands, shown_score, thousands_refusal
from bot.formats.typed_words import any_of, words
from bot.ladder.facts import Lineup, check_field_size
from bot.language import Phrase, tr, tr_count

Sides = tuple[tuple[str, ...], ...]

MENTION = re.compile(r"<@!?([0-9]{1,19})>")
_QUOTED = r'"(?:[^"]|"")+"'
IN_QUOTES = re.compile(r'"[^"\t]+"|[“„«][^"“”„«»\t]+[”“»]')  # Straight ones, or the curly ones that a phone types.
_PLACE = re.compile(rf"\s*({_QUOTED}|{MENTION.pattern}|(?!<@)[^+>=\s](?:(?!<@)[^+>=])*+)\s*(?P<sign>[+>=]|$)")
_PARTNER = re.compile(rf"({_QUOTED}|.+?)(?: \+ |$)")
POINTS_UNIT = rf"(?: ?pts?| points?| ?(?i:{any_of(words('points'))})\.?)"
_DECIMAL_COMMA = re.compile(rf"{_QUOTED}|(?<![0-9],)\b[0-9]+,[0-9]{{1,4}}(?={POINTS_UNIT}?\s*(?:[,;]|<@|$))")
# After a side's points, a semicolon stands for a comma. So does an “and” in another language.
_AFTER_POINTS = re.compile(
    rf"{_QUOTED}|(?P<points>[0-9]{POINTS_UNIT}?)(?:\s*;|,? {any_of(words('joining'))} (?![0-9]+(?:[,;]|$)))"
)
_LAST_TWO = re.compile(rf'[^"]+ {any_of(words("joining") - words("also_names"))} [^"]+')
# A dash is a minus sign only with a space before it and none after it: Bob -3, but Bob-80 and Bob - 80.
_WITH_POINTS = re.compile(
    r"(.+?)(?:\s*:\s*|\s*[-–—]\s+|(?<=\S)[-–—]|\s+|(?<=>))(-?[0-9]{1,9}(?:\.[0-9]{1,4})?)"
    rf"(?P<unit>{POINTS_UNIT})?"
)
UNCLEAR_NUMBERS = Phrase(
    "Those numbers could be places or points. Write places like Ann > Bob > Cy, and points like Ann 3 pts, Bob 2, Cy 1."
)
# Words that a results sheet uses for "nobody".
NOBODY = {
    *("bye", "(bye)", "spielfrei", "freilos", "exempt", "exempte"),
    *("-", "--", "?", "tbd", "tba", "nn", "n.n.", "n/a", "#n/a", "#ref!", '"'),
}


def _unquoted(name: str) -> str:
    name = name.strip()
    return name[1:-1].replace('""', '"') if name.startswith('"') and re.fullmatch(_QUOTED, name) else name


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


def with_decimal_points(text: str) -> str:
    """Returns “Ann 87.5, Bob 80” for “Ann 87,5; Bob 80”. A comma is a decimal one only in a side's last number."""
    return _DECIMAL_COMMA.sub(lambda own: own[0] if own[0][0] == '"' else own[0].replace(",", "."), _with_commas(text))


def _with_commas(text: str) -> str:
    return _AFTER_POINTS.sub(lambda found: f"{found['points']}, " if found["points"] else found[0], text)


def _items(text: str) -> list[str]:
    if "," not in re.sub(_QUOTED, "", text):  # With some commas, mentions side by side may be meant as partners.
        text = re.sub(rf"([0-9>]|[0-9]{POINTS_UNIT})\s*(?=<@)", r"\1,", text)
    return [item.strip() for item in re.findall(rf"(?:{_QUOTED}|[^,])+", text) if item.strip()]


def _check_commas(text: str) -> None:
    """Refuses points that have two readings."""
    text = _with_commas(re.sub(_QUOTED, "", text))
    if found := re.search(rf"[0-9]+,[0-9]{{3}}(?={POINTS_UNIT}?\s*(?:,|<@|$))", text):
        raise thousands_refusal(found[0])
    if found := re.search(r"[0-9]+,[0-9]{1,2}(?= \S)", with_decimal_points(text)):
        raise Refusal(
            tr(
                "The comma in {number} could be a decimal comma, or stand between two sides. "
                "Put a comma and a space between sides, like: Ann 87.5, Bob 80",
                number=quoted(found[0]),
            )
        )


def check_spaced_thousands(scored: Sequence[tuple[str, str]]) -> None:
    """Refuses “Ann 1 200”, given as a name and its number. Names that count up, like Team 1 and Team 2, are clear."""
    numbered = [(found, number) for name, number in scored if (found := re.fullmatch(r"(.+)\s([1-9][0-9]?)", name))]
    stems = Counter(found[1] for found, _ in numbered)
    for found, number in numbered:
        if stems[found[1]] == 1 and re.fullmatch(r"[0-9]{3}([.,][0-9]+)?", number):
            raise spaced_thousands_refusal(f"{found[2]} {number}")


def spaced_thousands_refusal(number: str) -> Refusal:
    return Refusal(
        tr(
            "{number} could be one number. If so, leave out the space. If not, put the name in double quotes.",
            number=quoted(number),
        )
    )


def parse_finish(text: str, lowest_wins: bool = False) -> Finish:
    """Typed in chat, where commas also give the order, and each side may have its points: @Bob 87, @Cy 80."""
    outside_names = re.sub(rf"{_QUOTED}|{MENTION.pattern}", "", text)
    if re.search("[>=]", outside_names):
        # Among the signs, a comma may be part of a name, unless it stands beside a mention.
        return Finish(*parse_places(re.sub(r"(?<=[0-9]>)\s*,|,(?=\s*<@)", " > ", text)))
    items = _items(with_decimal_points(text))
    if len(items) > 1 and all(map(_WITH_POINTS.fullmatch, items)):
        _check_commas(text)
    else:
        items = _items(text)
    scored = [found for item in items if (found := _WITH_POINTS.fullmatch(item))]
    if not any(re.search(r'[>"]$', found[1]) for found in scored) and len(scored) < len(items):
        if len(items) > 1 and _LAST_TWO.fullmatch(items[-1]):  # Two sides, two partners, or one name.
            raise _unreadable_places(tr("I could not read {text} in the places.", text=quoted(items[-1])))
        return Finish(*parse_places(" > ".join(items)))
    if len(scored) < len(items):
        raise Refusal(tr("Some sides have points and some have none. Give them for all, like: @Bob 87, @Cy 80."))
    # Discord puts a space after a mention, so the dash of "@Ann-87" may arrive looking like a minus sign.
    if not lowest_wins and all(re.search(r"[^-:\s]\s+-[0-9.]+$", item) for item in items):
        raise Refusal(tr("Those dashes could be minus signs. Write @Ann 87 for points, or @Ann: -87 for minus points."))
    check_thousands(*(found[2] for found in scored))
    check_spaced_thousands([(found[1], found[2]) for found in scored if ":" not in found[0]])
    scored.sort(key=lambda found: float(found[2]), reverse=not lowest_wins)
    points = [float(found[2]) for found in scored]
    sides, _ = parse_places(" > ".join(found[1] for found in scored))
    may_be_places = are_places(points) and not (lowest_wins or any(found["unit"] for found in scored))
    return Finish(sides, tuple(points.index(own) + 1 for own in points), tuple(points), may_be_places)


def _unreadable_places(cause: str) -> Refusal:
    advice = tr("Write them in finishing order, like: @Ann + @Bob > @Cy + @Di, or @Ann > @Bob = @Cy > @Di.")
    return Refusal(f"{cause} {advice}")


def parse_places(text: str) -> tuple[Sides, tuple[int, ...]]:
    sides: list[list[str]] = []
    places: list[int] = []
    position, sign, players = 0, ">", 0
    while sign:
        found = _PLACE.match(text, position)
        if not found:
            raise _unreadable_places(
                tr("I could not read {text} in the places.", text=quoted(text[position:]))
                if text[position:].strip()
                else tr("I could not read a name after the last sign in the places.")
            )
        if sign != "+":
            places.append(places[-1] if sign == "=" else len(sides) + 1)
            sides.append([])
        sides[-1].append(_unquoted(found[1]))
        check_field_size(players := players + 1)
        position, sign = found.end(), found["sign"]
    if len(sides) < 2:
        raise _unreadable_places(tr("A match needs at least two sides, and {text} has one.", text=quoted(text)))
    return tuple(map(tuple, sides)), tuple(places)


def parse_teams(text: str) -> Sides:
    """A list with commas, in which a plus joins partners. Mentions need no commas between them."""
    text = re.sub(r"(?<=[0-9]>)\s*(?=<@)", ",", text)
    items = [item for item in re.findall(rf"(?:{_QUOTED}|[^,;])+", text) if item.strip()]
    teams = tuple(parse_side(re.sub(r"(?<=[0-9]>)\s*\+\s*|\s*\+\s*(?=<@)", " + ", item.strip())) for item in items)
    if not teams:
        raise Refusal(tr("There are no names in that. Write them like: Ann, @Bob, Cy + Di"))
    return teams


def parse_side(cell: str) -> tuple[str, ...]:
    """In a cell of its own only a plus between spaces joins partners, so “C++” stays a name."""
    return tuple(_unquoted(name) for name in _PARTNER.findall(cell))


def as_doubles(first: str, second: str, sign: str) -> tuple[str, str]:
    """Ann/Bob against Cy/Di: where both sides hold the `sign` (a pattern) once outside quotes, it joins partners."""
    one, other = _as_partners(first, sign), _as_partners(second, sign)
    return (one, other) if one and other else (first, second)


def _as_partners(side: str, sign: str) -> str | None:
    signs = [found for found in re.finditer(rf"{IN_QUOTES.pattern}|(?P<sign>{sign})", side) if found["sign"]]
    if len(signs) != 1 or signs[0].start() == 0 or signs[0].end() == len(side):
        return None
    return f"{side[: signs[0].start()]} + {side[signs[0].end() :]}"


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


def _duel(first: str, second: str, outcome: float, count: int) -> str:
    """`count` is the number of players on the first side, with which the verb agrees in most languages."""
    if outcome == 1:
        return tr_count("{first} beat {second}", "{first} beat {second}", count, first=first, second=second)
    if outcome == 0:
        return tr_count("{first} lost to {second}", "{first} lost to {second}", count, first=first, second=second)
    return tr_count("{first} drew with {second}", "{first} drew with {second}", count, first=first, second=second)


def describe(lineup: Lineup, name: Callable[[int], str], score: str | None = None, title: str | None = None) -> str:
    """“Ann beat Bob 3-1 at Azul”, or the finishing order of a free-for-all."""
    if title:
        return tr("{result} at {title}", result=describe(lineup, name, score), title=title)
    sides = [" + ".join(map(name, side)) for side in lineup.sides]
    if lineup.points and not score:
        points = [shown_score(f"{own:.10g}") for own in lineup.points]
        sides = [f"{side} ({own})" for side, own in zip(sides, points, strict=True)]
    if len(sides) > 2:
        return _in_order(lineup, sides)
    sentence = _duel(sides[0], sides[1], lineup.shape.seats[0].outcome, len(lineup.sides[0]))
    return f"{sentence} {shown_score(score)}" if score else sentence
