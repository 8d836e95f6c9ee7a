"""A typed sheet's games in other languages: Ann schlägt Bob 3:1, Ann contra Bob tablas, Ann 3x1 Bob.

A word that may be a name counts as a word only in small letters, so a player can be called Bat, Gana or Remis.
"""

import re
from functools import cache
from typing import NamedTuple

from bot.formats.lineups import as_doubles
from bot.formats.scores import SCORE_IN_A_LINE, with_dashes
from bot.formats.typed_words import any_of, composed, folded, meanings, plural_verbs, results, words

_ENGLISH_VERSUS = r"-|vs?\.?|against"


class Sentence(NamedTuple):
    first: str
    second: str
    result: str  # In English, or empty if only the score tells it.
    score: str

    @property
    def has_remark(self) -> bool:
        """Whether a name has taken in a part of the sentence, as in “Bob auf Zeit”."""
        endings = ((name, _patterns().remark.search(folded(name))) for name in (self.first, self.second))
        return any(found and name[found.start() + 1].islower() for name, found in endings)


class _Patterns(NamedTuple):
    score: re.Pattern[str]
    verb: re.Pattern[str]
    versus: re.Pattern[str]
    draw: re.Pattern[str]
    remark: re.Pattern[str]
    bye: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    draws = any_of(word for word, result in results().items() if result == "draw")
    signed = rf"[0-9]{{1,3}}(?:[.,]5)? ?{any_of(words('score_signs'))} ?[0-9]{{1,3}}(?:[.,]5)?"
    byes = any_of(words("byes"))
    patterns = (
        rf",? (?:(?P<word>{any_of(words('before_score'))}) )?"
        rf"\(?(?P<score>{signed}(?:,? {signed})*|{SCORE_IN_A_LINE})\)?(?= |$)",
        rf"(?<= ){any_of(meanings('verbs'))}(?= )",
        rf"(?<= )(?:{any_of(words('versus'))}|{_ENGLISH_VERSUS})(?= )",
        rf"(?P<sign>[,:]? \(?)(?P<word>{draws})\)?$",
        rf" {any_of(words('remarks'))}$",
        rf"{byes}: .+|.+[ :(]{byes}\)?",
    )
    return _Patterns(*map(re.compile, patterns))


def _may_be_a_name(typed: str) -> bool:
    return folded(typed) in words("also_names") and not typed.islower()


def _apart(line: str, pattern: re.Pattern[str]) -> tuple[str, re.Match[str], str] | None:
    """Returns what stands before and after the pattern's word, if the line has just one."""
    spans = [
        found
        for found in pattern.finditer(folded(line))
        if line.isupper() or not _may_be_a_name(line[found.start() : found.end()].split()[0])
    ]
    return (line[: spans[0].start() - 1], spans[0], line[spans[0].end() + 1 :]) if len(spans) == 1 else None


def _without_score(line: str) -> tuple[str, str, int]:
    """Returns the line's words, its last score, and where that stood among them."""
    for found in reversed(list(_patterns().score.finditer(folded(line)))):
        start = found.end("word") if line[found.start("word") : found.end("word")].istitle() else found.start()
        return line[:start] + line[found.end() :], with_dashes(found["score"]), start
    return line, "", len(line)


def _without_draw(line: str, score: str) -> tuple[str, str]:
    """In “Ann - Bob Remis” the last word is the result despite its capital, since the game has no other."""
    found = _patterns().draw.search(folded(line))
    if not found:
        return line, ""
    players, word = line[: found.start()], line[found.start("word") : found.end("word")]
    is_needed = not score and _apart(players, _patterns().versus)
    is_a_name = found["sign"] == " " and _may_be_a_name(word) and not (is_needed or line.isupper())
    return (line, "") if is_a_name else (players, "draw")


def _partnered(first: str, second: str, *, is_plural: bool = False) -> tuple[str, str]:
    """Only a verb in the plural tells “Ann y Bob” from “Ortega y Gasset”."""
    joining = words("joining") if is_plural else words("joining") - words("also_names")
    return as_doubles(first, second, f"(?i) {any_of(joining)} ")


def _by_verb(text: str, score: str, score_at: int) -> Sentence | None:
    if not (parts := _apart(text, _patterns().verb)):
        return None
    first, verb, second = parts
    if score_at < len(text) and not verb.start() < score_at < verb.end():  # As in “gewinnt 3:1 gegen”.
        return None
    if not second.islower():
        second = re.sub(f"^{any_of(words('objects'))} ", "", second)
    return Sentence(*_partnered(first, second, is_plural=verb[0] in plural_verbs()), meanings("verbs")[verb[0]], score)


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
    """Returns None for a line that has cells, since any word in those is a part of a name."""
    text, score, score_at = _without_score(line := composed(line))
    if len(re.findall("[,;|]", line[: score_at + 1] + text[score_at:])) > 1:
        return None
    found = _by_verb(text, score, score_at) or (_by_versus(text, score) if score_at == len(text) else None)
    return found if found and _is_a_name(found.first) and _is_a_name(found.second) else None


def around_a_score(line: str) -> Sentence | None:
    """Reads “Ann 3x1 Bob”. It comes last, since 3x3 may be a part of a team's name."""
    text, score, score_at = _without_score(composed(line))
    if score_at == len(text) or re.search(r"(?i)[,;|]|\b(draw|win|loss)\b", text):
        return None
    return Sentence(*_partnered(text[:score_at], text[score_at:].strip()), "", score)


def doubtful_word(line: str) -> str | None:
    """Returns the word whose capital keeps a line from being read, if there is one."""
    typed = composed(line).split()
    for place, word in enumerate(typed):
        if _may_be_a_name(word) and read(" ".join([*typed[:place], word.lower(), *typed[place + 1 :]])):
            return word
    return None


def hides_a_name(line: str) -> bool:
    """Whether a line has a word that may be a name, and no capitals to tell by."""
    return (line.islower() or line.isupper()) and not words("also_names").isdisjoint(folded(line).split())


def is_name_or_result(cell: str) -> bool:
    """Whether a line's last cell, such as Victoria, could be a third player as well as a result."""
    return _may_be_a_name(cell) and results().get(folded(cell)) in ("win", "loss")


def is_bye(line: str) -> bool:
    return bool(_patterns().bye.fullmatch(folded(line)))
