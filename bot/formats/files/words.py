"""The words in a result or a yes-or-no column. One that is not understood is asked about, and never guessed."""

import re
from collections.abc import Mapping
from functools import lru_cache

from bot.errors import Refusal, quoted
from bot.formats.files.questions import Asking, Choice, Question, pairs
from bot.formats.files.reading import LeftOut, Reading
from bot.formats.files.sheets import narrowed
from bot.formats.scores import dashes

MOST_UNKNOWN = 12  # With more, it is not a column of results.
DRAWS = ("draw", "drawn", "drew", "d", "tie", "tied", "t", "x", "=", "remis", "½", "1/2", "0.5", ".5", "0.50")
_YES = ("yes", "y", "true", "1", "x", "ja", "wahr", "vrai")
_NO = ("", "-", "no", "n", "false", "0", "nein", "falsch", "faux")
_MARKS = {"draw": (*_YES, *DRAWS), "forfeit": (*_YES, "forfeit", "walkover"), "neutral": (*_YES, "neutral")}
_MARKED = {"draw": "A draw", "forfeit": "A forfeit", "neutral": "Neutral ground"}
SKIP = Choice("Not a game: leave it out", "skip")


@lru_cache(maxsize=4096)
def word_of(cell: str) -> str:
    """Go's B+3.5 and B+12 are one word."""
    word = dashes(narrowed(cell[:100]).casefold()).replace(",", ".").replace(";", " ")
    return re.sub(r"(?<=[a-z]\+)[0-9.]+$", "1", " ".join(word.split()))


class UnknownWord(Refusal):
    def __init__(self, role: str, cell: str, *choices: Choice) -> None:
        super().__init__(
            f"I could not read the {role} {quoted(cell)}. Write 1-0, ½-½, 0-1, a score, or the winner's name."
        )
        self.role, self.cell, self.choices = role, cell, choices


class Vocabulary:
    """What the organiser has said that words mean, and the words that are still to be asked about."""

    def __init__(self, reading: Reading) -> None:
        said = pairs(reading.hints.words, "words", "B+R=second; stalemate=draw; n/p=skip")
        self._meanings = {word_of(word): meaning for word, meaning in said}
        self._unknown: dict[str, Question] = {}

    def meaning(self, cell: str) -> str | None:
        meaning = self._meanings.get(word_of(cell))
        if meaning == SKIP.value:
            raise LeftOut(f"Marked {quoted(cell, 20)}")
        return meaning

    def is_marked(self, cells: Mapping[str, str], role: str) -> bool:
        cell = cells.get(role, "")
        word = word_of(cell)
        if word not in _MARKS[role] and word not in _NO:
            word = self.meaning(cell) or word
        if word in _MARKS[role] or word in _NO:
            return word in _MARKS[role]
        raise UnknownWord(role, cell, Choice(_MARKED[role], "yes"), Choice(f"Not {_MARKED[role].lower()}", "no"))

    def note(self, number: int, unknown: UnknownWord, heading: str) -> None:
        word, cell = word_of(unknown.cell), unknown.cell[:100].replace(";", " ")
        if word not in self._unknown and len(self._unknown) <= MOST_UNKNOWN:
            choices = tuple(Choice(label, f"{cell}={value}") for label, value in (*unknown.choices, SKIP))
            text = f"Row {number}: what does {quoted(cell)} mean, under {quoted(heading)}?"
            self._unknown[word] = Question(cell, text, "words", choices)

    def ask(self) -> None:
        if 0 < len(self._unknown) <= MOST_UNKNOWN:
            raise Asking(list(self._unknown.values()))

    @property
    def is_lost(self) -> bool:
        return len(self._unknown) > MOST_UNKNOWN
