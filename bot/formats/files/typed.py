"""Games typed one to a line, or pasted from a spreadsheet."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from bot.errors import Refusal, quoted
from bot.formats import table_numbers
from bot.formats.files import columns, sentences, table, typed_duels
from bot.formats.files.columns import Layout
from bot.formats.files.questions import Hints
from bot.formats.files.reading import FileRow, GameRow, LeftOut, NotedRating, Reading
from bot.formats.files.reasons import Why
from bot.formats.files.rows import GameReader
from bot.formats.files.sheets import Sheet
from bot.formats.files.typed_duels import cells
from bot.formats.files.typed_names import IsKnown, Line, advice_to_quote
from bot.formats.lineups import IN_QUOTES, POINTS_UNIT, UNCLEAR_NUMBERS, parse_finish, with_decimal_points
from bot.formats.scores import check_thousands, dashes
from bot.formats.typed_words import any_of, composed, folded, words
from bot.ladder import names
from bot.language import tr

_ROLES = {"player1": 0, "player2": 1, "result": 2, "score": 3}
_BOARD = re.compile(
    r"(?i)^(?:(?:board|bd|table|court|game)\.? ?[0-9]{1,3}[.):]?|[0-9]{1,3}[.):]|[-•*])(?:\s+|(?<=[.):])(?=[^\W\d]))"
)
_TRANSLATED_BOARD = re.compile(
    rf"(?:{any_of(words('boards') | words('rounds'))} ?[0-9]{{1,3}}(?:(?P<stop> ?[.):])\s*| )){{1,2}}(?=[^\W\d]|@)"
)
_BARE_BOARD = re.compile(r"^[0-9]{1,3}\s+(?=[^\W\d])")
_RATING = re.compile(r"(?i) ?[(\[](?:([0-9]{3,4})[?*p]?|unr(?:ated)?\.?)[)\]]")
_BYE = re.compile(r"(?i)byes?:? .+|.+[ \t:(]bye\)?(?:[ \t]+\(?[01½][-0-9½.,]*\)?)?")
_NUMBERED = re.compile(
    rf"(?:^|,? (?:{any_of(words('joining'))} )?)([0-9]{{1,2}})(?:[.)]|st|nd|rd|th|{any_of(words('ordinals'))})"
    rf"(?: (?i:{any_of(words('places'))}))?:? "
)
_WITH_POINTS = re.compile(rf"(.*[^\d\s])[ -]-?[0-9]+(?:\.[0-9]+)?{POINTS_UNIT}?")
_NAME_AND_POINTS = re.compile(r"(.+?):? \(?(-?[0-9]{1,9}(?:[.,][0-9]{1,3})?)\)?")


OwnLine = list[str] | GameRow  # Two sides and a result that is still to be read, or a whole table's game.


@dataclass
class TypedReading(Reading):
    doubtful_names: list[str] = field(default_factory=list)  # See `TypedGame`.


def _knows_nobody(_name: str) -> bool:
    return False


def read_sheet(
    text: str,
    today: date,
    hints: Hints | None = None,
    own_lines: Mapping[int, OwnLine] = {},
    is_known: IsKnown = _knows_nobody,
) -> TypedReading:
    """Reads a typed sheet. `is_known` tells which names are the server's players, and so hold no stray words.

    `own_lines` are an event's pre-filled lines, by number. They have been read already, and are blank in `text`.
    """
    reading = TypedReading(today, hints or Hints(), "Line", source="form", may_skip=False)
    # Pasting can turn a tab into a run of spaces.
    lines = [(number, re.sub(" {3,}", "\t", line.strip())) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line) for number, line in lines if line]
    with reading.offering():
        if lines and not own_lines and len(columns.by_headings(cells(lines[0][1]))) > 1:
            reading.may_skip = True
            table.read_table(lambda: [(number, cells(_without_ratings(line))) for number, line in lines], reading)
        else:
            reading.numbers = sorted([*dict(lines), *own_lines])
            _read_lines(lines, own_lines, reading, _or_quoted_in(text, is_known))
        reading.may_skip = False
        reading.close()
    _note_ratings(dict(lines), reading)
    return reading


def _or_quoted_in(text: str, is_known: IsKnown) -> IsKnown:
    """Returns a test that also knows the names in quotes, so that a sheet needs them only once."""
    keys = {names.key(name[1:-1]) for line in text.splitlines() for name in IN_QUOTES.findall(line)}
    return lambda name: names.key(name) in keys or is_known(name)


def _without_ratings(line: str) -> str:
    return _RATING.sub("", line)


def _ending(text: str) -> str:
    """Returns text in the form in which a line and a name are compared: as a key, without a closing quote."""
    return dashes(names.key(text)).rstrip('"”“» ')


def _note_ratings(lines: dict[int, str], reading: Reading) -> None:
    """A rating belongs to the longest of its game's names that ends where the bracket opens."""
    for row in reading.rows:
        playing = [name for side in row.fact.sides for name in side] if isinstance(row.fact, GameRow) else []
        for found in _RATING.finditer(line := lines.get(row.number, "")):
            before = _ending(line[: found.start()])
            owner = max((name for name in playing if before.endswith(_ending(name))), key=len, default=None)
            if owner and int(found[1] or 0):
                reading.noted_ratings[row.number, owner] = NotedRating(float(found[1]), owner + found[0])


def _read_lines(
    lines: list[tuple[int, str]], own_lines: Mapping[int, OwnLine], reading: TypedReading, is_known: IsKnown
) -> None:
    # A number with no stop after it may begin a name, unless most lines have one.
    has_boards = 2 * sum(bool(_BARE_BOARD.match(line)) for _, line in lines) >= len(lines)
    duels = [(n, [*own[:2], _without_ratings(own[2]).strip()]) for n, own in own_lines.items() if isinstance(own, list)]
    fields = [FileRow(number, None, own) for number, own in own_lines.items() if isinstance(own, GameRow)]
    for number, line in lines:
        with reading.at(number):
            line = _without_translated_board(_without_ratings(_BARE_BOARD.sub("", line) if has_boards else line))
            if _BYE.fullmatch(line) and not typed_duels.is_english_sentence(line):
                raise LeftOut(Why.NO_OPPONENT)
            result, title = _without_title(line, is_known)
            if finish := _finishing_order(result, is_known):
                fields.append(FileRow(number, None, finish._replace(title=title)))
            else:
                game = typed_duels.read(_BOARD.sub("", line), is_known)
                duels.append((number, game.cells))
                reading.doubtful_names += game.doubtful_names
    GameReader(Layout(Sheet(lambda: sorted(duels), (), 0), _ROLES), reading).read()
    reading.rows = sorted([*reading.rows, *fields], key=lambda row: row.number)


def _without_translated_board(line: str) -> str:
    """Drops a leading “Brett 1:”. With a verb after it and no stop, “Mesa 1” is a team's name, and stays."""
    if not (board := _TRANSLATED_BOARD.match(folded(line))):
        return line
    rest = composed(line)[board.end() :]
    return line if sentences.begins_with_a_verb(rest) and not board["stop"] else rest


def _has_points(line: str) -> bool:
    """Whether a line lists three or more names with points. “Team 1;Team 2;Team 1” is one game's cells instead."""
    items = with_decimal_points(line[:2000]).rstrip(", ").split(",")
    scored = [found[1].strip().casefold() for item in items if (found := _WITH_POINTS.fullmatch(item))]
    return len(scored) == len(items) > 2 and ("," in line or len(set(scored)) == len(scored))


def _without_title(line: str, is_known: IsKnown) -> tuple[str, str | None]:
    """Parts a line of points from what was played. Only after a number is it sure that “at” is no part of a name."""
    for result, title, word in table_numbers.ways_to_split(line):
        if not _has_points(_BOARD.sub("", result)):
            continue
        if word is None:
            return result, title
        if not is_known(re.split(r"[ :-]+[0-9]", f"{word} {title}")[0]):
            raise Refusal(
                tr(
                    "{word} in {line} could begin a name, or say what was played. Begin a name with a capital, or "
                    "leave out the comma before a game.",
                    word=quoted(word),
                    line=quoted(line),
                )
            )
    return line, None


def _finishing_order(line: str, is_known: IsKnown) -> GameRow | None:
    """Of three or more: Ann > Bob = Cy; or 1. Ann 2. Bob 3. Cy; or Ann 87, Bob 80, Cy 61."""
    _, *numbered = _NUMBERED.split(re.sub(r"[^\S\t]", " ", line))
    places = [int(place) for place in numbered[::2]]
    if len(places) > 2 and places[0] == 1 and places == sorted(places):
        scored = [found for name in numbered[1::2] if (found := _NAME_AND_POINTS.fullmatch(name))]
        check_thousands(*(found[2] for found in scored))
        written = [found[1] for found in scored] if len(scored) == len(places) else numbered[1::2]
        sides = parse_finish(" > ".join(written)).sides
        points = tuple(float(found[2].replace(",", ".")) for found in scored) if len(scored) == len(places) else None
    else:
        line = _BOARD.sub("", line)
        if not (_has_points(line) or len(re.findall(" [>=] ", line)) > 1):
            return None
        sides, order, points, may_be_places = parse_finish(line)
        if may_be_places:
            raise Refusal(str(UNCLEAR_NUMBERS))
        places = list(order)
    typed, finishers = Line.of(line, is_known), [name for side in sides for name in side]
    doubtful = [name for name in finishers if typed.has_remark(name) and not typed.is_sure(name)]
    if doubtful or len(sides) != len(places):
        cause = tr("I could not read the finishing order {line}. Write it like Ann > Bob > Cy.", line=quoted(line))
        raise Refusal(" ".join([cause, *map(advice_to_quote, doubtful[:1])]))
    typed.check_thousands(finishers)
    if all(len(side) == 1 and re.search(r"\S ?[/&] ?\S", side[0]) and not typed.is_quoted(side[0]) for side in sides):
        sides = tuple(tuple(re.split(" ?[/&] ?", side[0])) for side in sides)
    teams = tuple(tuple(names.clean(typed.unquoted(name.removeprefix("@"))) for name in side) for side in sides)
    return GameRow(teams, tuple(places), points=points)
