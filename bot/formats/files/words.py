"""The words in a result or a yes-or-no column. One that is not understood is asked about, and never guessed."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from bot.errors import Refusal, quoted
from bot.formats.files.columns import Layout
from bot.formats.files.questions import Asking, Choice, Question, pairs
from bot.formats.files.reading import LeftOut, Reading
from bot.formats.files.sheets import narrowed
from bot.formats.scores import dashes

DRAWS = ("draw", "drawn", "drew", "d", "tie", "tied", "t", "x", "=", "remis", "½", "1/2", "0.5", ".5", "0.50")
_YES = ("yes", "y", "true", "1", "x", "ja", "wahr", "vrai")
_NO = ("", "-", "no", "n", "false", "0", "nein", "falsch", "faux")
_LOST = ("l", "loss", "lost")  # A no only under winner. Under forfeit, it may be a loss by forfeit.
_MARKS = {
    "draw": (*_YES, *DRAWS), "forfeit": (*_YES, "forfeit", "walkover"), "neutral": (*_YES, "neutral"),
    "winner": (*_YES, "w", "win", "won", "winner"),
}  # fmt: skip
_MARKED = {"draw": "A draw", "forfeit": "A forfeit", "neutral": "Neutral ground", "winner": "A win"}
SKIP = Choice("Not a game: leave it out", "skip")


@lru_cache(maxsize=4096)
def word_of(cell: str) -> str:
    """Go's B+3.5 and B+12 are one word."""
    word = dashes(narrowed(cell[:100]).casefold()).replace(",", ".").replace(";", " ")
    return re.sub(r"(?<=[a-z]\+)[0-9.]+$", "1", " ".join(word.split()))


def is_yes_or_no(values: Sequence[str]) -> bool:
    return all(word_of(value) in (*_MARKS["winner"], *_NO, *_LOST) for value in values)


class Vocabulary:
    """What the organiser has said that words mean, and the questions about the others."""

    def __init__(self, reading: Reading, layout: Layout | None = None) -> None:
        said = pairs(reading.hints, "words", "B+R=second; stalemate=draw; n/p=skip")
        self._meanings = {word_of(word): meaning for word, meaning in said}
        self._layout, self._may_ask = layout, reading.may_skip
        self._questions: dict[str, Question] = {}

    def meaning(self, cell: str) -> str | None:
        meaning = self._meanings.get(word_of(cell))
        if meaning == SKIP.value:
            raise LeftOut(f"Marked {quoted(cell, 20)}")
        return meaning

    def is_marked(self, cells: Mapping[str, str], role: str) -> bool:
        cell = cells.get(role, "")
        word = "no" if role == "winner" and word_of(cell) in _LOST else word_of(cell)
        if word not in _MARKS[role] and word not in _NO:
            word = self.meaning(cell) or word
        if word in _MARKS[role] or word in _NO:
            return word in _MARKS[role]
        raise self.unknown(role, cell, Choice(_MARKED[role], "yes"), Choice(f"Not {_MARKED[role].lower()}", "no"))

    def check_online_game_counts(self, *, is_against_a_computer: bool, variant: str | None, is_casual: bool) -> None:
        """Asks about the kinds of online game that a club may not want rated, and leaves out those that it does not."""
        kinds = {"computer": "against a computer"} if is_against_a_computer else {}
        kinds |= {variant: f"the variant {quoted(variant)}"} if variant else {}
        kinds |= {"casual": "casual"} if is_casual else {}
        if unwanted := [word for word in kinds if self.meaning(word) == "no"]:
            raise LeftOut(f"Marked {quoted(unwanted[0], 20)}")
        if unanswered := [word for word in kinds if self.meaning(word) != "yes"]:
            choices = SKIP._replace(label="Leave them out"), Choice("Count them", "yes")
            raise self.ask(unanswered[0], f"it is {kinds[unanswered[0]]}. Do such games count?", choices)

    def ask(self, word: str, text: str, choices: Sequence[Choice]) -> Asking:
        word = word[:100].replace(";", " ")
        answers = (choice if choice.option else choice._replace(value=f"{word}={choice.value}") for choice in choices)
        return Asking([self._questions.setdefault(word_of(word), Question(word, text, "words", tuple(answers)))])

    def unknown(self, role: str, cell: str, *meanings: Choice, is_needed: bool = True) -> Refusal:
        """The question about a word. Unless its column `is_needed`, the likeliest answer is to ignore that."""
        if not (self._may_ask and self._layout and self._layout.has(role)):
            return Refusal(
                f"I could not read the {role} {quoted(cell)}. Write 1-0, ½-½, 0-1, a score, or the winner's name."
            )
        sheet, index = self._layout.sheet, self._layout.columns[role]
        ignore = Choice(f"Ignore the column {sheet.title(index)}", f"ignore={sheet.reference(index)}", "columns")
        choices = [*meanings, SKIP, ignore] if is_needed else [ignore, *meanings, SKIP]
        return self.ask(cell, f"what does {quoted(cell)} mean, under {quoted(sheet.title(index))}?", choices)
