"""The words in a result or a yes-or-no column. One that is not understood is asked about, and never guessed."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain

from bot.errors import Refusal, quoted
from bot.formats.files.columns import RIVALS, SETS, SETS_IN_HALVES, Layout
from bot.formats.files.questions import Asking, Choice, Question, pairs
from bot.formats.files.reading import LeftOut, Reading
from bot.formats.files.reasons import KINDS_OF_GAME, Marked
from bot.formats.files.sheets import narrowed
from bot.formats.scores import THOUSANDS, dashes, doubtful_thousands, thousands_refusal
from bot.formats.typed_words import folded, results, words
from bot.language import Phrase, tr
from bot.ratings.games import SCORES

DRAWS = ("draw", "drawn", "drew", "d", "tie", "tied", "t", "x", "=", "remis", "½", "1/2", "0.5", ".5", "0.50")
_YES = ("yes", "y", "true", "1", "x", *words("yes"))
_NO = ("", "-", "no", "n", "false", "0", *words("no"))
_LOST = ("l", "loss", "lost")  # A no only under winner. Under forfeit, it may be a loss by forfeit.
_MARKS = {
    "draw": {*_YES, *DRAWS, *(word for word, result in results().items() if result == "draw")},
    "forfeit": {*_YES, "forfeit", "walkover"},
    "neutral": {*_YES, "neutral"},
    "winner": {*_YES, "w", "win", "won", "winner"},
}
_MARKED_OR_NOT = {
    "draw": (Phrase("A draw"), Phrase("Not a draw")),
    "forfeit": (Phrase("A forfeit"), Phrase("Not a forfeit")),
    "neutral": (Phrase("Neutral ground"), Phrase("Not neutral ground")),
    "winner": (Phrase("A win"), Phrase("Not a win")),
}
_AGAINST_A_COMPUTER = Phrase("it is against a computer. Do such games count?")
_A_VARIANT = Phrase("it is the variant {variant}. Do such games count?")
_CASUAL = Phrase("it is casual. Do such games count?")
_SKIP = "skip"
_WITH_POINTS = {"result", "score", "points", *SETS, *chain(*SETS_IN_HALVES), *dict(RIVALS).values()}
_ANY_THOUSANDS = "1.234"  # In the words option, it stands for every number like it.


@lru_cache(maxsize=4096)
def word_of(cell: str) -> str:
    """Go's B+3.5 and B+12 are one word."""
    word = dashes(narrowed(cell[:100]).casefold()).replace(",", ".").replace(";", " ")
    return re.sub(r"(?<=[a-z]\+)[0-9.]+$", "1", " ".join(word.split()))


def is_yes_or_no(values: Sequence[str]) -> bool:
    known = {*_MARKS["winner"], *_NO, *_LOST}
    return all(folded(word_of(value)) in known for value in values)


def result_in_another_language(cell: str, players: Sequence[str], *, is_among_names: bool) -> float | None:
    """Returns the first side's score for a word such as Sieg or tablas, unless it is part of one of the names.

    In a column that `is_among_names` only a draw is read, since Victoria there is someone's name.
    """
    result = results().get(word := folded(word_of(cell)))
    if result is None or (is_among_names and result != "draw"):
        return None
    return None if any(word in re.split(r"\W+", folded(name)) for name in players) else SCORES[result]


def _unread(role: str, cell: str) -> str:
    if role == "result":
        return tr("I could not read the result {text}.", text=quoted(cell))
    if role == "score":
        return tr("I could not read the score {text}.", text=quoted(cell))
    return tr("I could not read {text}.", text=quoted(cell))


class Vocabulary:
    """What the organiser has said that words mean, and the questions about the others."""

    def __init__(self, reading: Reading, layout: Layout | None = None) -> None:
        said = pairs(reading.hints, "words", "B+R=second; stalemate=draw; n/p=skip")
        self._meanings = {word_of(word): meaning for word, meaning in said}
        self._layout, self._may_ask = layout, reading.may_skip
        self._questions: dict[str, Question] = {}
        self._numbered = sorted(_WITH_POINTS.intersection(layout.columns)) if layout else []

    def meaning(self, cell: str) -> str | None:
        meaning = self._meanings.get(word_of(cell)) if self._meanings else None
        if meaning == _SKIP:
            raise LeftOut(Marked(cell))
        return meaning

    def is_marked(self, cells: Mapping[str, str], role: str) -> bool:
        if not (cell := cells.get(role)):
            return False
        word = "no" if role == "winner" and word_of(cell) in _LOST else folded(word_of(cell))
        if word not in _MARKS[role] and word not in _NO:
            word = self.meaning(cell) or word
        if word in _MARKS[role] or word in _NO:
            return word in _MARKS[role]
        marked, unmarked = _MARKED_OR_NOT[role]
        raise self.unknown(role, cell, Choice(str(marked), "yes"), Choice(str(unmarked), "no"))

    def with_plain_numbers(self, cells: Mapping[str, str]) -> Mapping[str, str]:
        """Returns a row with 1200 or 1.2 in place of 1.200, as the organiser has said."""
        if not (number := doubtful_thousands(*map(cells.__getitem__, self._numbered))):
            return cells
        mark = {"thousands": "", "decimals": "."}.get(self._meanings.get(_ANY_THOUSANDS, ""))
        if mark is None:
            raise self._about_thousands(number)
        plain = {
            role: THOUSANDS.sub(lambda found: re.sub("[.,]", mark, found[0]), cells[role]) for role in self._numbered
        }
        return {**cells, **plain}

    def _about_thousands(self, number: str) -> Refusal:
        if not self._may_ask:
            return thousands_refusal(number)
        text = tr("is {number} in thousands, or has it decimals?", number=quoted(number))
        choices = Choice(tr("Thousands"), "thousands"), Choice(tr("Decimals"), "decimals")
        return self.ask(_ANY_THOUSANDS, text, choices)

    def check_online_game_counts(self, *, is_against_a_computer: bool, variant: str | None, is_casual: bool) -> None:
        """Asks about the kinds of online game that a club may not want rated, and leaves out those that it does not."""
        kinds = {"computer": _AGAINST_A_COMPUTER} if is_against_a_computer else {}
        kinds |= {variant: _A_VARIANT} if variant else {}
        kinds |= {"casual": _CASUAL} if is_casual else {}
        if unwanted := [word for word in kinds if self.meaning(word) == "no"]:
            raise LeftOut(Marked(unwanted[0]))
        if unanswered := [word for word in kinds if self.meaning(word) != "yes"]:
            word, choices = unanswered[0], (Choice(tr("Leave them out"), _SKIP), Choice(tr("Count them"), "yes"))
            raise self.ask(word, kinds[word].format(variant=quoted(word)), choices, KINDS_OF_GAME.get(word))

    def ask(self, word: str, text: str, choices: Sequence[Choice], topic: Phrase | None = None) -> Asking:
        word = word[:100].replace(";", " ")
        answers = (choice if choice.option else choice._replace(value=f"{word}={choice.value}") for choice in choices)
        question = Question(str(topic or word), text, "words", tuple(answers))
        return Asking([self._questions.setdefault(word_of(word), question)])

    def unknown(self, role: str, cell: str, *answers: Choice, is_needed: bool = True) -> Refusal:
        """The question about a word. Unless its column `is_needed`, the likeliest answer is to ignore that."""
        if not (self._may_ask and self._layout and self._layout.has(role)):
            return Refusal(" ".join([_unread(role, cell), tr("Write 1-0, ½-½, 0-1, a score, or the winner's name.")]))
        if asked := self._questions.get(word_of(cell)):  # A big file may have the word in every row.
            return Asking([asked])
        sheet, index = self._layout.sheet, self._layout.columns[role]
        ignore = Choice(
            tr("Ignore the column {column}", column=sheet.title(index)), f"ignore={sheet.reference(index)}", "columns"
        )
        skip = Choice(tr("Not a game: leave it out"), _SKIP)
        text = tr("what does {word} mean, under {column}?", word=quoted(cell), column=quoted(sheet.title(index)))
        return self.ask(cell, text, [*answers, skip, ignore] if is_needed else [ignore, *answers, skip])
