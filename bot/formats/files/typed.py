"""Games typed one to a line, or pasted from a spreadsheet."""

import csv
import re
from collections.abc import Iterable, Mapping
from datetime import date

from bot.errors import Refusal, quoted
from bot.formats.files import columns, sentences, table
from bot.formats.files.columns import Layout
from bot.formats.files.questions import Hints
from bot.formats.files.reading import FileRow, GameRow, LeftOut, NotedRating, Reading
from bot.formats.files.reasons import Why
from bot.formats.files.rows import GameReader
from bot.formats.files.sheets import Sheet, narrowed
from bot.formats.lineups import POINTS_UNIT, UNCLEAR_NUMBERS, as_doubles, parse_finish, with_decimal_points
from bot.formats.scores import SCORE_IN_A_LINE, check_thousands, dashes, read_score, with_dashes
from bot.formats.typed_words import any_of, composed, folded, results, words
from bot.ladder import names
from bot.language import tr

_RESULT = rf"{SCORE_IN_A_LINE}|[-+] ?[-/:] ?[-+]|draw|win|loss|[wdl=½*]"
_VERBS = {
    **dict.fromkeys(("beat", "beats", "defeated", "def", "def.", "won against", "won vs", ">"), "win"),
    **dict.fromkeys(("lost to", "loses to", "lost against", "<"), "loss"),
    **dict.fromkeys(("drew with", "drew against", "draws with", "tied with", "drew", "draws", "tied", "="), "draw"),
}
_SENTENCE = re.compile(rf"(.+?) ({'|'.join(map(re.escape, _VERBS))}) (.+?)(?:,? \(?({SCORE_IN_A_LINE})\)?)?")
_RESULT_LAST = re.compile(rf"(?i)(.+?)[,:]? \(?({_RESULT})\)?")
_SCORE_BETWEEN = re.compile(rf"(.+?) ({SCORE_IN_A_LINE}) (.+)")
_NO_NAME = re.compile(r"[0-9½] ?[-:/] ?[0-9½]|:| - |\((?![0-9]{1,2}\)$)| (on time|by \w+|in the .*|twice|again)$")
_LONGEST_SENTENCE = 300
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


def read_sheet(text: str, today: date, hints: Hints | None = None, own_lines: Mapping[int, OwnLine] = {}) -> Reading:
    """`own_lines` are blank in `text`, and known already. They go by their numbers."""
    reading = Reading(today, hints or Hints(), "Line", source="form", may_skip=False)
    # Pasting can turn a tab into a run of spaces.
    lines = [(number, re.sub(" {3,}", "\t", line.strip())) for number, line in enumerate(text.splitlines(), 1)]
    lines = [(number, line) for number, line in lines if line]
    with reading.offering():
        if lines and not own_lines and len(columns.by_headings(_cells(lines[0][1]))) > 1:
            reading.may_skip = True
            table.read_table(lambda: [(number, _cells(_without_ratings(line))) for number, line in lines], reading)
        else:
            reading.numbers = sorted([*dict(lines), *own_lines])
            _read_lines(lines, own_lines, reading)
        reading.may_skip = False
        reading.close()
    _note_ratings(dict(lines), reading)
    return reading


def _without_ratings(line: str) -> str:
    return _RATING.sub("", line)


def _note_ratings(lines: dict[int, str], reading: Reading) -> None:
    """A rating belongs to the longest of its game's names that ends where the bracket opens."""
    for row in reading.rows:
        playing = [name for side in row.fact.sides for name in side] if isinstance(row.fact, GameRow) else []
        for found in _RATING.finditer(line := lines.get(row.number, "")):
            before = dashes(names.key(line[: found.start()]))
            owner = max((name for name in playing if before.endswith(dashes(names.key(name)))), key=len, default=None)
            if owner and int(found[1] or 0):
                reading.noted_ratings[row.number, owner] = NotedRating(float(found[1]), owner + found[0])


def _read_lines(lines: list[tuple[int, str]], own_lines: Mapping[int, OwnLine], reading: Reading) -> None:
    # A number with no stop after it may begin a name, unless most lines have one.
    has_boards = 2 * sum(bool(_BARE_BOARD.match(line)) for _, line in lines) >= len(lines)
    duels = [(n, [*own[:2], _without_ratings(own[2]).strip()]) for n, own in own_lines.items() if isinstance(own, list)]
    fields = [FileRow(number, None, own) for number, own in own_lines.items() if isinstance(own, GameRow)]
    for number, line in lines:
        with reading.at(number):
            line = _without_translated_board(_without_ratings(_BARE_BOARD.sub("", line) if has_boards else line))
            if _BYE.fullmatch(line) and not _SENTENCE.fullmatch(line):
                raise LeftOut(Why.NO_OPPONENT)
            if field := _finishing_order(line):
                fields.append(FileRow(number, None, field))
            else:
                duels.append((number, _with_plain_names(_game(_BOARD.sub("", line)), line)))
    GameReader(Layout(Sheet(lambda: sorted(duels), (), 0), _ROLES), reading).read()
    reading.rows = sorted([*reading.rows, *fields], key=lambda row: row.number)


def _without_translated_board(line: str) -> str:
    """Drops a leading “Brett 1:”. With a verb after it and no stop, “Mesa 1” is a team's name, and stays."""
    if not (board := _TRANSLATED_BOARD.match(folded(line))):
        return line
    rest = composed(line)[board.end() :]
    has_verb = sentences.begins_with_a_verb(rest) or rest.casefold().startswith(tuple(f"{v} " for v in _VERBS))
    return line if has_verb and not board["stop"] else rest


def _has_points(line: str) -> bool:
    """Whether a line lists three or more names with points. “Team 1;Team 2;Team 1” is one game's cells instead."""
    items = with_decimal_points(line[:2000]).rstrip(", ").split(",")
    scored = [found[1].strip().casefold() for item in items if (found := _WITH_POINTS.fullmatch(item))]
    return len(scored) == len(items) > 2 and ("," in line or len(set(scored)) == len(scored))


def _finishing_order(line: str) -> GameRow | None:
    """Of three or more: Ann > Bob = Cy; or 1. Ann 2. Bob 3. Cy; or Ann 87, Bob 80, Cy 61."""
    _, *numbered = _NUMBERED.split(line)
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
    if len(sides) != len(places) or not all(_is_plain(name, line) for side in sides for name in side):
        raise Refusal(
            tr("I could not read the finishing order {line}. Write it like Ann > Bob > Cy.", line=quoted(line))
        )
    if all(len(side) == 1 and re.search(r"\S ?[/&] ?\S", side[0]) for side in sides):
        sides = tuple(tuple(re.split(" ?[/&] ?", side[0])) for side in sides)
    teams = tuple(tuple(names.clean(name.removeprefix("@")) for name in side) for side in sides)
    return GameRow(teams, tuple(places), points=points)


def _is_plain(name: str, line: str) -> bool:
    """Whether a name is free of remarks and of words that tell of a game.

    Any word is a name in double quotes, or alone beside an English verb, as in “hier beat bob”. Between tabs, or alone
    beside a dash, so is a word that cannot change the result.
    """
    if _NO_NAME.search(name):
        return False
    if not sentences.has_game_word(name, line) or f'"{name}"' in line or _is_alone_beside(_VERBS, name, line):
        return True
    return ("\t" in line or _is_alone_beside(["-"], name, line)) and not sentences.has_deciding_word(name, line)


def _is_alone_beside(signs: Iterable[str], name: str, line: str) -> bool:
    return " " not in name and any(f"{name} {sign} " in line or f" {sign} {name}" in line for sign in signs)


def _with_more_in_it(line: str) -> Refusal:
    return Refusal(
        tr("{line} has more in it than two names and a result. Write it like Ann - Bob 1-0.", line=quoted(line))
    )


def _name_or_word(word: str, line: str) -> Refusal:
    return Refusal(
        tr(
            "{word} in {line} could be a name. If it is not, write it in small letters.",
            word=quoted(word),
            line=quoted(line),
        )
    )


def _with_plain_names(game: list[str], line: str) -> list[str]:
    """A remark that ended up inside a name would make a guest of it."""
    if not all(_is_plain(name, line) for name in game[:2]):
        raise _with_more_in_it(line)
    if word := sentences.draw_word(game[1], game[2]):
        raise _name_or_word(word, line)
    first, second = (re.sub(r"(^|(?<= ))@", "", name) for name in game[:2])
    return [*as_doubles(first, second, " ?[/&] ?| and "), *game[2:]]


def _cells(line: str) -> list[str]:
    separator = next((sign for sign in "\t;|" if sign in line), ",")
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def _is_a_result(cell: str, *players: str) -> bool:
    return cell in players or folded(cell) in results() or bool(re.fullmatch(f"(?i){_RESULT}", with_dashes(cell)))


def _game(line: str) -> list[str]:
    """Player 1, player 2, the result, and any score."""
    typed = re.sub(r"(?<=\w\w)[.!]$", "", dashes(narrowed(" ".join(line.split()))))
    if "\t" not in line and len(typed) < _LONGEST_SENTENCE and (game := _from_words(typed)):
        return game
    match [cell for cell in _cells(line) if cell and cell not in ("-", "–", "v", "vs")]:
        case [_, score, second] if sentences.turns_round(second, typed) and read_score(with_dashes(score)):
            raise _with_more_in_it(line)
        case [first, score, second] if read_score(score):
            return [first, second, score]
        case [first, score, second] if read_score(with_dashes(score)) and not _is_a_result(second, first, score):
            return [first, second, score]
        case [first, second, result] if result in (first, second) or not sentences.is_name_or_result(result):
            return [first, second, result]
        case [first, second, own, other] if read_score(f"{own}-{other}"):
            return [first, second, f"{own}-{other}"]
        case [first, own, other, second] | [first, own, second, other] if read_score(f"{own}-{other}"):
            return [first, second, f"{own}-{other}"]
    raise _unread(line, typed[:_LONGEST_SENTENCE])


def _unread(line: str, typed: str) -> Exception:
    if sentences.is_bye(typed):
        return LeftOut(Why.NO_OPPONENT)
    last = _cells(line)[-1] if line else ""
    if word := last if sentences.is_name_or_result(last) else sentences.doubtful_word(typed):
        return _name_or_word(word, line)
    return Refusal(
        tr(
            "I could not read {line}. Write Ann - Bob 1-0 or Ann beat Bob, or paste rows with their header.",
            line=quoted(line),
        )
    )


def _told(first: str, second: str, result: str, written: str) -> list[str] | None:
    """Returns a sentence's game, or None if its score cannot be read."""
    score = read_score(written)
    if written and not score:
        return None
    if score and result == "loss" and score.outcome == 1:
        score = score.reversed()  # "Lost 3-1" is how people say it.
    return [first, second, result, str(score or "")] if result else [first, second, written]


def _from_words(line: str) -> list[str] | None:
    ending = _RESULT_LAST.fullmatch(line)
    # Before the verbs, since one of them is also a name: Drew.
    if ending and len(pair := re.split(r"(?i) (?:-|vs?\.?|against) ", ending[1])) == 2:
        has_words = any(sentences.has_game_word(name, line) for name in pair) or sentences.draw_word(pair[1], ending[2])
        is_english = ending[2].casefold() in ("draw", "win", "loss")
        sentence = sentences.read(line) if has_words and not is_english else None
        return (_translated(sentence, line, ending) if sentence else None) or [*pair, ending[2]]
    # A capital marks a name, as in "Mary Drew beat Bob", unless that leaves the line without a verb.
    exact, found = _SENTENCE.fullmatch(line), re.fullmatch(_SENTENCE.pattern, line, re.IGNORECASE)
    if not (exact or (found and line.isupper())) and (sentence := sentences.read(line)):
        return _translated(sentence, line, ending)
    if found := exact or found:
        is_single = not _SENTENCE.fullmatch(found[3])
        return _told(found[1], found[3], _VERBS[found[2].casefold()], found[4] or "") if is_single else None
    return _without_words(line, ending)


def _translated(sentence: sentences.Sentence, line: str, ending: re.Match[str] | None) -> list[str] | None:
    """Returns the game of a sentence in another language, and refuses one that is doubtful."""
    _check_one_reading(line, ending, sentence)
    if sentences.has_remark(sentence, line):
        raise _with_more_in_it(line)
    return _told(*sentence)


def _check_one_reading(line: str, ending: re.Match[str] | None, sentence: sentences.Sentence) -> None:
    """Refuses a line such as “Ann x Cy-Bob 1-0”, where either the word or the dash may part the players."""
    has_one_dash = bool(ending and ending[1].count("-") == 1 and " - " not in ending[1])
    if has_one_dash and re.search(" [x×] ", line):
        raise _with_more_in_it(line)
    between = None if ending else _SCORE_BETWEEN.fullmatch(line)  # As in “Fruit bat 3-1 Bob”.
    may_be_english = between and between[3] == sentence.second and sentences.ends_in_english(between[1])
    if may_be_english or (has_one_dash and sentences.hides_a_name(line)):
        raise Refusal(
            tr(
                "{line} can be read in two ways. Begin each name with a capital, and write the rest in small letters.",
                line=quoted(line),
            )
        )


def _without_words(line: str, ending: re.Match[str] | None) -> list[str] | None:
    if ending and not re.search("[,;|]|[0-9]-[0-9]", ending[1]):
        for pair in (ending[1].split("-"), ending[1].split()):
            if len(pair) == 2:
                return [*map(str.strip, pair), ending[2]]
    if sentences.ends_in_a_remark(line):
        raise _with_more_in_it(line)
    if (found := _SCORE_BETWEEN.fullmatch(line)) and not re.search("[;|]|,.*,", found[1] + found[3]):
        if sentences.has_unknown_verb(found[1], found[3]) or sentences.turns_round(found[3], line):
            raise _with_more_in_it(line)
        return [found[1], found[3], found[2]]
    translated = sentences.around_a_score(line)
    if translated and sentences.has_remark(translated, line):
        raise _with_more_in_it(line)
    return _told(*translated) if translated else None
