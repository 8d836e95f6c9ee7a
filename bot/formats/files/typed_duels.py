"""One typed line as two sides and a result: Ann - Bob 1-0, Ann beat Bob, Ann 3-1 Bob, or cells."""

import csv
import re
from contextlib import suppress
from typing import NamedTuple

from bot.errors import Refusal, quoted
from bot.formats.files import sentences
from bot.formats.files.reading import LeftOut
from bot.formats.files.reasons import Why
from bot.formats.files.sentences import ENGLISH_VERBS
from bot.formats.files.typed_names import IsKnown, Line, ends_in_a_denial, has_several_words, more_than_a_game
from bot.formats.lineups import as_doubles, parse_side
from bot.formats.scores import SCORE_IN_A_LINE, read_score, with_dashes
from bot.formats.typed_words import any_of, folded, is_d_a_defeat, results
from bot.language import spoken, tr

_RESULT = rf"{SCORE_IN_A_LINE}|[-+] ?[-/:] ?[-+]|draw|win|loss|[wdl=½*]"
_SENTENCE = re.compile(rf"(.+?) ({any_of(ENGLISH_VERBS)}) (.+?)(?:,? \(?({SCORE_IN_A_LINE})\)?)?")
_SCORE_IN_A_VERB = re.compile(rf"(.+?) ([A-Za-z]+) \(?({SCORE_IN_A_LINE})\)? ([A-Za-z.]+) (.+)")
_RESULT_LAST = re.compile(rf"(?i)(.+?)[,:]? \(?({_RESULT})\)?")
_VERSUS = re.compile(r"(?i) (-|vs?\.?|against) ")
_SCORE_BETWEEN = re.compile(rf"(.+?) ({SCORE_IN_A_LINE}) (.+)")
_BETWEEN_PARTNERS = " ?[/&] ?| and "
_LONGEST_SENTENCE = 300


class _Duel(NamedTuple):
    """A line's parts, and how it was written, which tells what its names may have taken in."""

    first: str
    second: str
    result: list[str]  # A verb's result and any score; or else the one thing that tells who won.
    is_translated: bool = False
    may_hide_a_verb: bool = False  # Only the score tells who won, and no dash or cell sets the names apart.
    has_score_between: bool = False
    is_in_cells: bool = False
    has_no_sign: bool = False  # Only a space parts the names, so the second may be a verb: “Ann resigned 1-0”.

    @property
    def has_verb(self) -> bool:
        return len(self.result) > 1


class TypedGame(NamedTuple):
    cells: list[str]  # Player 1, player 2, the result, and any score.
    doubtful_names: list[str]  # They are new, and only the organiser can tell whether they hold a word of the line.


def is_english_sentence(line: str) -> bool:
    return bool(_SENTENCE.fullmatch(line))


def cells(line: str, header: str | None = None) -> list[str]:
    """Splits a pasted row. Its table's `header`, if given, shows the separator, since a short row may have none."""
    separator = next((sign for sign in "\t;|" if sign in (header or line)), ",")
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]


def read(text: str, is_known: IsKnown) -> TypedGame:
    """Reads a line, or refuses one whose names hold more. A known name that holds a verb is read as if in quotes."""
    line = Line.of(text, is_known)
    is_sentence = "\t" not in text and len(line.text) < _LONGEST_SENTENCE
    try:
        game = _checked((_from_words(line) if is_sentence else None) or _from_cells(text), line, text)
    except Refusal:
        if is_sentence and (whole := _with_players_whole(line)):
            return whole
        raise
    return (_with_players_whole(line) if game.doubtful_names else None) or game


def _with_players_whole(line: Line) -> TypedGame | None:
    """Returns the reading in which each known name stands whole and by itself, if there is one."""
    with suppress(Refusal, LeftOut):
        if (whole := line.with_players_quoted()) != line:
            game = _checked(_from_words(whole), whole, line.text)
            if not any('"' in name for side in game.cells[:2] for name in _unquoted_names(side)):
                return game
    return None


def _checked(duel: _Duel | None, line: Line, typed: str) -> TypedGame:
    if duel is None:
        raise _unread(typed, " ".join(line.text.split())[:_LONGEST_SENTENCE])
    first, second = (re.sub(r"(^|(?<= ))@", "", side) for side in (duel.first, duel.second))
    first, second = as_doubles(first, second, _BETWEEN_PARTNERS)
    duel = duel._replace(first=first, second=second)
    _check_names(duel, line)
    _check_letter(duel)
    return TypedGame([_with_straight_quotes(c, line) for c in (first, second, *duel.result)], _doubtful(duel, line))


def _check_letter(duel: _Duel) -> None:
    """Refuses a lone D on a server whose own word for a defeat begins with it."""
    (result, *_), players = duel.result, (duel.first, duel.second)
    if result in ("d", "D") and result not in players and is_d_a_defeat(spoken().code):
        raise Refusal(tr("{letter} could be a draw or a defeat. Write ½-½ or 0-1.", letter=quoted(result)))


def _unquoted_names(side: str) -> list[str]:
    return [name for name in parse_side(side) if f'"{name}"' not in side]


def _may_turn(duel: _Duel, line: Line) -> bool:
    """Whether a word with a capital, which is mostly a surname, could give the game to the other side.

    Beside a verb, that takes a line in which every word has one. Otherwise it takes a score such as 3-1, which people
    give winner first, as in “Ann - Bob Triumphs 3-1”.
    """
    if duel.has_verb:
        return line.text.istitle()
    score = read_score(duel.result[0])
    return bool(score and score.outcome == 1 and not score.is_bare_result)


def _doubtful(duel: _Duel, line: Line) -> list[str]:
    """Returns the new names that may hold a word which no list knows.

    If only the score tells who won, any second word may be a verb. Otherwise a word can turn the result round only
    before the verb, as “nearly” does, or at the end of “Ann - Bob”. Elsewhere it can still hide a known player.
    """
    if duel.is_in_cells:
        return []
    sides = _unquoted_names(duel.first), _unquoted_names(duel.second)
    if duel.may_hide_a_verb:
        found = [name for side in sides for name in side if has_several_words(name)]
    else:
        deciding, other = sides if duel.has_verb else sides[::-1]
        is_usual = any(map(line.has_small_last_word, other))  # Then small letters are just how names are typed.
        found = [name for side in sides for name in side if line.adds_words_to_a_player(name)]
        found += [name for name in deciding[-1:] if line.has_small_last_word(name) and not is_usual]
        found += [name for name in deciding[-1:] if _may_turn(duel, line) and line.begins_with_a_player(name)]
        found += [name for name in deciding[-1:] if duel.has_verb and ends_in_a_denial(name)]
        found += [duel.second] if duel.has_no_sign and duel.second.islower() else []
    return [name for name in found if not line.is_sure(name)]


def _with_straight_quotes(cell: str, line: Line) -> str:
    """Returns a side, or a winner's name, with straight quotes for curly ones. `GameReader` knows only those."""
    names = ((typed, line.unquoted(typed)) for typed in cell.split(" + "))
    return " + ".join(typed if bare == typed else f'"{bare}"' for typed, bare in names)


def _check_names(duel: _Duel, line: Line) -> None:
    sides = _unquoted_names(duel.first), _unquoted_names(duel.second)
    for is_second, side in enumerate(sides):
        for name in side:
            if _has_more_in_it(name, duel, line, is_second=bool(is_second)) and not line.is_sure(name):
                raise more_than_a_game(line.text, name)
    line.check_thousands([*sides[0], *sides[1]])
    if (word := sentences.draw_word(duel.second, duel.result[0])) and not line.is_sure(duel.second):
        raise _name_or_word(word, line.text)


def _has_more_in_it(name: str, duel: _Duel, line: Line, *, is_second: bool) -> bool:
    if line.has_remark(name):
        return True
    if is_second and not duel.has_verb and "\t" not in line.text and line.names_the_winner(duel.first, name):
        return True
    if is_second and (duel.is_translated or duel.has_score_between) and line.turns_round(name):
        return True
    if duel.is_translated and (line.has_part_of_sentence(name) or (is_second and sentences.has_score(name))):
        return True
    if (duel.is_translated or duel.may_hide_a_verb) and line.ends_in_a_word(name):
        return True
    return duel.may_hide_a_verb and line.adds_words_to_a_player(name)


def _name_or_word(word: str, line: str) -> Refusal:
    return Refusal(
        tr(
            "{word} in {line} could be a name. If it is not, write it in small letters.",
            word=quoted(word),
            line=quoted(line),
        )
    )


def _is_a_result(cell: str, *players: str) -> bool:
    return cell in players or folded(cell) in results() or bool(re.fullmatch(f"(?i){_RESULT}", with_dashes(cell)))


def _from_cells(line: str) -> _Duel | None:
    match [cell for cell in cells(line) if cell and cell not in ("-", "–", "v", "vs")]:
        case [first, score, second] if read_score(score):
            return _Duel(first, second, [score], has_score_between=True, is_in_cells=True)
        case [first, score, second] if read_score(with_dashes(score)) and not _is_a_result(second, first, score):
            return _Duel(first, second, [score], has_score_between=True, is_in_cells=True)
        case [first, second, result] if result in (first, second) or not sentences.is_name_or_result(result):
            return _Duel(first, second, [result], is_in_cells=True)
        case [first, second, own, other] if read_score(f"{own}-{other}"):
            return _Duel(first, second, [f"{own}-{other}"], is_in_cells=True)
        case [first, own, other, second] | [first, own, second, other] if read_score(f"{own}-{other}"):
            return _Duel(first, second, [f"{own}-{other}"], is_in_cells=True)
    return None


def _unread(line: str, typed: str) -> Exception:
    if sentences.is_bye(typed):
        return LeftOut(Why.NO_OPPONENT)
    last = cells(line)[-1] if line else ""
    if word := last if sentences.is_name_or_result(last) else sentences.doubtful_word(typed):
        return _name_or_word(word, line)
    if len(re.findall(r", ?@?[^\W\d]", line)) > 1 and not sentences.count_verbs(typed):  # It lists a table's names.
        return Refusal(
            tr("I could not read {line}. Write a table like Ann: 10, Bob: 8, Cy: 7 at Catan.", line=quoted(line))
        )
    cause = tr(
        "I could not read {line}. Write Ann - Bob 1-0 or Ann beat Bob, or paste rows with their header.",
        line=quoted(line),
    )
    advice = tr("A new name that holds a word such as beat or vs needs double quotes.")
    return Refusal(f"{cause} {advice}" if sentences.count_verbs(typed) > 1 else cause)


def _told(first: str, second: str, result: str, written: str) -> _Duel | None:
    """Returns a sentence's game, or None if its score cannot be read."""
    score = read_score(written)
    if written and not score:
        return None
    if score and result == "loss" and score.outcome == 1:
        score = score.reversed()  # "Lost 3-1" is how people say it.
    return _Duel(first, second, [result, str(score or "")] if result else [written])


def _told_in_english(first: str, second: str, result: str, written: str) -> _Duel | None:
    """Returns None also if a side has a verb of its own, since the line then tells of two games."""
    return None if is_english_sentence(first) or is_english_sentence(second) else _told(first, second, result, written)


def _from_words(line: Line) -> _Duel | None:
    ending = _RESULT_LAST.fullmatch(line.text)
    # Before the verbs, since one of them is also a name: Drew.
    if ending and len(parts := _VERSUS.split(ending[1])) == 3:
        return _against(line, ending, *parts)
    between = _SCORE_BETWEEN.fullmatch(line.text)
    has_sure_names = between and line.is_sure(between[1]) and line.is_sure(between[3])
    found = _SCORE_IN_A_VERB.fullmatch(line.text)
    if found and (result := _verb_around(found[2], found[4])) and (found[2].islower() or not has_sure_names):
        return _told_in_english(found[1], found[5], result, found[3])
    if between and has_sure_names:
        return _Duel(between[1], between[3], [between[2]])
    # A capital marks a name, as in "Mary Drew beat Bob", unless that leaves the line without a verb.
    exact, found = _SENTENCE.fullmatch(line.text), re.fullmatch(_SENTENCE.pattern, line.text, re.IGNORECASE)
    if not (exact or (found and line.text.isupper())) and (sentence := sentences.read(line.text)):
        _check_one_reading(line, ending, sentence)
        return _translated(sentence)
    if found := exact or found:
        _check_whole_verb(line, found[2], found[3])
        return _told_in_english(found[1], found[3], ENGLISH_VERBS[found[2].casefold()], found[4] or "")
    return _without_words(line, ending)


def _check_whole_verb(line: Line, verb: str, second: str) -> None:
    """Refuses “ann beat by the way”, where the verb's last word may begin the name, and so turn the result round."""
    stem, _, last = verb.rpartition(" ")
    if stem.casefold() not in ENGLISH_VERBS or line.is_sure(second):
        return
    changes_result = ENGLISH_VERBS[stem.casefold()] != ENGLISH_VERBS[verb.casefold()]
    may_be_one_name = len(parse_side(second)) == 1 and has_several_words(second) and not second[0].isupper()
    if line.is_sure(f"{last} {second}") or (changes_result and may_be_one_name):
        raise _two_readings(line)


def _two_readings(line: Line) -> Refusal:
    return Refusal(
        tr(
            "{line} can be read in two ways. Begin each name with a capital, and write the rest in small letters.",
            line=quoted(line.text),
        )
    )


def _verb_around(verb: str, versus: str) -> str | None:
    """Returns the result that two words such as “lost” and “to” tell, if they are a verb."""
    return ENGLISH_VERBS.get(f"{verb} {versus}".lower())


def _against(line: Line, ending: re.Match[str], first: str, versus: str, second: str) -> _Duel | None:
    """Reads “Ann - Bob 1-0” and “Ann vs Bob 1-0”. The first part may end in a verb: “Ann lost vs Bob 3-1”."""
    name, _, verb = first.rpartition(" ")
    result = _verb_around(verb, versus) if verb.islower() or line.text.isupper() else None
    last_partner = re.split(rf" \+ |{_BETWEEN_PARTNERS}", first)[-1].removeprefix("@")
    if result and " " in last_partner and not line.is_sure(last_partner):
        return _told_in_english(name, second, result, ending[2])
    has_words = any(line.has_game_word(own) and not line.is_sure(own) for own in (first, second))
    is_english = ending[2].casefold() in ("draw", "win", "loss")
    may_be_translated = (has_words or sentences.draw_word(second, ending[2])) and not is_english
    if may_be_translated and (sentence := sentences.read(line.text)):
        _check_one_reading(line, ending, sentence)
        if duel := _translated(sentence):
            return duel
    return _Duel(first, second, [ending[2]], may_hide_a_verb=versus != "-")


def _translated(sentence: sentences.Sentence) -> _Duel | None:
    duel = _told(*sentence)
    return duel._replace(is_translated=True, may_hide_a_verb=not sentence.result) if duel else None


def _check_one_reading(line: Line, ending: re.Match[str] | None, sentence: sentences.Sentence) -> None:
    """Refuses a line such as “Ann x Cy-Bob 1-0”, where either the word or the dash may part the players."""
    if line.is_sure(sentence.first) and line.is_sure(sentence.second):
        return
    has_one_dash = bool(ending and ending[1].count("-") == 1 and " - " not in ending[1])
    if has_one_dash and re.search(" [x×] ", line.text):
        raise more_than_a_game(line.text)
    between = None if ending else _SCORE_BETWEEN.fullmatch(line.text)  # As in “Fruit bat 3-1 Bob”.
    may_be_english = between and between[3] == sentence.second and sentences.ends_in_english(between[1])
    if may_be_english or (has_one_dash and sentences.hides_a_name(line.text)):
        raise _two_readings(line)


def _without_words(line: Line, ending: re.Match[str] | None) -> _Duel | None:
    if ending and not re.search("[,;|]|[0-9]-[0-9]", ending[1]):
        for pair in (ending[1].split("-"), ending[1].split()):
            if len(pair) == 2:
                return _Duel(pair[0].strip(), pair[1].strip(), [ending[2]], has_no_sign="-" not in ending[1])
    if line.ends_in_a_remark():
        raise more_than_a_game(line.text)
    if (found := _SCORE_BETWEEN.fullmatch(line.text)) and not re.search("[;|]|,.*,", found[1] + found[3]):
        return _Duel(found[1], found[3], [found[2]], may_hide_a_verb=True, has_score_between=True)
    sentence = sentences.around_a_score(line.text)
    return _translated(sentence) if sentence else None
