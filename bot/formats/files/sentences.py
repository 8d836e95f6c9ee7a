"""A typed sheet's games in other languages: Ann schlägt Bob 3:1, Ann contra Bob tablas, Ann 3x1 Bob.

A word that may be a name counts as a word only in small letters, so a player can be called Bat, Gana or Remis.
"""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from bot.formats.lineups import as_doubles
from bot.formats.scores import SCORE_IN_A_LINE, read_score, with_dashes
from bot.formats.typed_words import any_of, composed, folded, is_also_a_name, meanings, plural_verbs, results, words

_ENGLISH_VERSUS = {"v", "v.", "vs", "vs.", "against"}
ENGLISH_VERBS = {
    **dict.fromkeys(("beat", "beats", "defeated", "def", "def.", ">"), "win"),
    **{f"{verb} {versus}": "win" for verb in ("won", "wins") for versus in _ENGLISH_VERSUS},
    **{f"{verb} {versus}": "loss" for verb in ("lost", "loses") for versus in ("to", *_ENGLISH_VERSUS)},
    **{f"{verb} by": "loss" for verb in ("beat", "beaten", "defeated", "def", "def.")},
    **{f"{was} {verb} by": "loss" for was in ("was", "were", "is", "are") for verb in ("beaten", "defeated")},
    "<": "loss",
    **{f"{verb} {versus}": "draw" for verb in ("drew", "draws", "tied") for versus in ("with", *_ENGLISH_VERSUS)},
    **dict.fromkeys(("drew", "draws", "tied", "="), "draw"),
}
_GAP = " … "


class Sentence(NamedTuple):
    first: str
    second: str
    result: str  # In English, or empty if only the score tells it.
    score: str


class _Verb(NamedTuple):
    result: str
    is_plural: bool


class _Patterns(NamedTuple):
    score: re.Pattern[str]
    verb: re.Pattern[str]
    split_verb: re.Pattern[str]
    versus: re.Pattern[str]
    draw: re.Pattern[str]
    bye: re.Pattern[str]
    any_verb: re.Pattern[str]


def _stem(verb: str) -> str:
    """Returns a verb without the word that leads to the opponent."""
    return re.sub(f" {any_of(words('versus') | words('objects') | words('of'))}$", "", verb)


@cache
def _verbs() -> Mapping[str, _Verb]:
    """Returns each verb's meaning, by every way to type it.

    Any word for versus may follow a verb, unless that makes a noun of it: “derrota contra” is a loss.
    """
    listed = {**meanings("verbs"), **meanings("split_verbs")}
    verbs = {verb: _Verb(result, verb in plural_verbs()) for verb, result in listed.items()}
    stems = {_stem(verb): verbs[verb] for verb in meanings("verbs")}
    return verbs | {
        f"{stem} {versus}": verb
        for stem, verb in stems.items()
        for versus in words("versus") | _ENGLISH_VERSUS
        if results().get(stem, verb.result) == verb.result
    }


def game_words() -> set[str]:
    """Returns the words that tell of a game, and so are no part of a name."""
    verbs = {*meanings("verbs"), *map(_stem, meanings("verbs"))}
    participles = {verb.partition(_GAP)[2] for verb in meanings("split_verbs")}
    others = {
        *results(),
        *words("winners"),
        *words("versus"),
        *words("remarks"),
        *words("walkovers"),
        *meanings("days"),
    }
    return (verbs | participles | others) - words("also_english")


@cache
def losing_words() -> frozenset[str]:
    return frozenset(
        _stem(word) for word, result in (*meanings("verbs").items(), *results().items()) if result == "loss"
    )


def _score_pattern() -> str:
    number = r"[0-9]{1,3}(?:[.,][0-9]{1,2})?"
    signed = rf"{number} ?{any_of(words('score_signs'))} ?{number}"
    one_set, joining = rf"(?:{signed}|[0-9]{{1,3}}[-:][0-9]{{1,3}})", any_of(words("joining"))
    joined = rf"{one_set}(?:,? {one_set}){{0,8}},? {joining} {one_set}"
    # Only tennis, and from two sets on, since 6/4 may be a date and 1/2 a half.
    slashed = r"(?:[67]/[0-7]|[0-5]/[67])(?:,? [0-9]{1,2}/[0-9]{1,2})+"
    return (
        rf"[,:]? (?:(?P<word>{any_of(words('before_score'))}) )?"
        rf"\(?(?P<score>{joined}|{signed}(?:,? {signed})*|(?P<slashed>{slashed})|{SCORE_IN_A_LINE})\)?(?= |$)"
    )


@cache
def _patterns() -> _Patterns:
    draws = any_of(word for word, result in results().items() if result == "draw")
    openings, _, closings = zip(*(verb.partition(_GAP) for verb in meanings("split_verbs")), strict=True)
    byes = any_of(words("byes"))
    patterns = (
        _score_pattern(),
        rf"(?<= ){any_of(verb for verb in _verbs() if _GAP not in verb)}(?= )",
        rf".+? (?P<opening>{any_of(set(openings))}) (?P<second>.+?) (?P<closing>{any_of(set(closings))})",
        rf"(?<= ){any_of({'-', *words('versus'), *_ENGLISH_VERSUS})}(?= )",
        rf"(?P<sign>[,:]? \(?)(?P<word>{draws})\)?$",
        rf"{byes}: .+|.+[ :(]{byes}\)?",
        rf"(?<= ){any_of({*ENGLISH_VERBS, *_ENGLISH_VERSUS, *meanings('verbs'), *words('versus')})}(?= )",
    )
    return _Patterns(*map(re.compile, patterns))


def _may_be_a_name(typed: str) -> bool:
    return is_also_a_name(typed) and not typed.islower()


def _apart(line: str, pattern: re.Pattern[str]) -> tuple[str, re.Match[str], str] | None:
    """Returns what stands before and after the pattern's word, if the line has just one."""
    spans = [
        found
        for found in pattern.finditer(folded(line))
        if line.isupper() or not _may_be_a_name(line[found.start() : found.end()].split()[0])
    ]
    return (line[: spans[0].start() - 1], spans[0], line[spans[0].end() + 1 :]) if len(spans) == 1 else None


def without_score(line: str) -> tuple[str, str, int]:
    """Returns the line's words, its last score, and where that stood among them."""
    for found in reversed(list(_patterns().score.finditer(folded(line)))):
        start = found.end("word") if line[found.start("word") : found.end("word")].istitle() else found.start()
        score = found["score"].replace("/", "-") if found["slashed"] else with_dashes(found["score"])
        return line[:start] + line[found.end() :], score, start
    return line, "", len(line)


def _without_draw(line: str, score: str) -> tuple[str, str]:
    """Returns the line without a last word for a draw, and "draw" if it had one.

    In “Ann - Bob Remis” the last word is the result despite its capital, since the game has no other.
    """
    found = _patterns().draw.search(folded(line))
    if not found:
        return line, ""
    players, word = line[: found.start()], line[found.start("word") : found.end("word")]
    is_needed = not score and _apart(players, _patterns().versus)
    is_a_name = found["sign"] == " " and _may_be_a_name(word) and not (is_needed or line.isupper())
    return (line, "") if is_a_name else (players, "draw")


def _partnered(first: str, second: str, *, is_plural: bool = False) -> tuple[str, str]:
    """Splits both sides into partners. Only a verb in the plural tells “Ann y Bob” from “Ortega y Gasset”."""
    joining = words("joining") if is_plural else words("joining") - words("also_names")
    return as_doubles(first, second, f" (?i:{any_of(joining)}) ")


def _sentence(first: str, verb: _Verb, second: str, score: str) -> Sentence:
    return Sentence(*_partnered(first, second, is_plural=verb.is_plural), verb.result, score)


def _by_verb(text: str, score: str, score_at: int) -> Sentence | None:
    if not (parts := _apart(text, _patterns().verb)):
        return None
    first, verb, second = parts
    if score_at < len(text) and not verb.start() < score_at <= verb.end():  # As in “gewinnt 3:1 gegen”.
        return None
    if not second.islower():
        second = re.sub(f"^{any_of(words('objects'))} ", "", second)
    return _sentence(first, _verbs()[verb[0]], second, score)


def _by_split_verb(text: str, score: str, score_at: int) -> Sentence | None:
    """Reads “Ann hat gegen Bob gewonnen”. The score may stand anywhere but inside a name."""
    found = _patterns().split_verb.fullmatch(folded(text))
    if not (found and (verb := _verbs().get(found["opening"] + _GAP + found["closing"]))):
        return None
    if score_at < found.start("opening") or found.start("second") < score_at < found.end("second"):
        return None
    return _sentence(text[: found.start("opening") - 1], verb, text[slice(*found.span("second"))], score)


def _by_versus(text: str, score: str) -> Sentence | None:
    text, result = _without_draw(text, score)
    if (result or score) and (parts := _apart(text, _patterns().versus)):
        return Sentence(*_partnered(parts[0], parts[2]), result, score)
    if result and not score and len(pair := text.split("-" if "-" in text else " ")) == 2:
        return Sentence(pair[0].strip(), pair[1].strip(), result, score)
    return None


def _is_a_name(text: str) -> bool:
    return bool(text) and not _apart(text, _patterns().versus)


def read(line: str) -> Sentence | None:
    """Returns a line's sides and result, or None. A line with cells is no sentence, since any word there is a name."""
    text, score, score_at = without_score(line := composed(line))
    if len(re.findall("[,;|]", line[: score_at + 1] + text[score_at:])) > 1:
        return None
    found = _by_split_verb(text, score, score_at) or _by_verb(text, score, score_at)
    found = found or (_by_versus(text, score) if score_at == len(text) else None)
    return found if found and _is_a_name(found.first) and _is_a_name(found.second) else None


def around_a_score(line: str) -> Sentence | None:
    """Reads “Ann 3x1 Bob”. It comes last, since 3x3 may be a part of a team's name."""
    text, score, score_at = without_score(composed(line))
    if score_at == len(text) or re.search(r"(?i)[,;|]|\b(draw|win|loss)\b", text):
        return None
    return Sentence(*_partnered(text[:score_at], text[score_at:].strip()), "", score)


def has_score(text: str) -> bool:
    return bool(_patterns().score.search(folded(text)))


def draw_word(name: str, result: str) -> str | None:
    """Returns the last word of “Bob Remis” if the score is level, since it may then be the result."""
    found, score = _patterns().draw.search(folded(name)), read_score(result)
    return composed(name)[found.start("word") :] if found and score and score.outcome == 0.5 else None


def begins_with_a_verb(text: str) -> bool:
    """Whether the text begins with a verb such as “beat” or “schlägt”, or with a word for versus."""
    if text.casefold().startswith(tuple(f"{verb} " for verb in ENGLISH_VERBS)):
        return True
    return any(pattern.match(f" {folded(text)}", 1) for pattern in (_patterns().verb, _patterns().versus))


def count_verbs(line: str) -> int:
    """Counts the verbs and the words for versus, in any language. A line with several may have one in a name."""
    return len(_patterns().any_verb.findall(folded(line)))


def doubtful_word(line: str) -> str | None:
    """Returns the word whose capital keeps a line from being read, if there is one."""
    typed = composed(line).split()
    for place, word in enumerate(typed):
        if _may_be_a_name(word) and read(" ".join([*typed[:place], word.lower(), *typed[place + 1 :]])):
            return word
    return None


def hides_a_name(line: str) -> bool:
    """Whether a line has a word that may be a name, and no capitals to tell by."""
    return (line.islower() or line.isupper()) and any(map(is_also_a_name, line.split()))


def ends_in_english(name: str) -> bool:
    """Whether a name's last word is an English one as well as another language's."""
    return folded(name).split()[-1] in words("also_english")


def is_name_or_result(cell: str) -> bool:
    """Whether a line's last cell, such as Victoria, could be a third player as well as a result."""
    return _may_be_a_name(cell) and results().get(folded(cell)) in ("win", "loss")


def is_bye(line: str) -> bool:
    return bool(_patterns().bye.fullmatch(folded(line)))
