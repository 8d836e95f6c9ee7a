"""What an organiser can say about a file, and what is asked when the file alone does not tell."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal, NamedTuple

from bot.errors import Refusal
from bot.formats.dates import Order
from bot.language import tr

Option = Literal["dates", "columns", "sheet", "encoding", "words", "partners", "same", "unreadable"]
_LISTS = ("columns", "words", "partners", "same")  # A later answer is added to these, and replaces any other.
ASK = "ask"  # As an answer: the organiser has chosen from a menu what they want to be asked about.
NO_DATES = "date=none"
_ASK_FOR_HEADINGS = f"header={ASK}"


@dataclass(frozen=True)
class Hints:
    """Each is an option of /import and of the command line."""

    dates: Order | None = None
    columns: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    words: str | None = None
    partners: str | None = None
    same: str | None = None
    unreadable: Literal["skip"] | None = None
    usual_dates: Order | None = None  # From an earlier file. It decides only where this one's dates cannot.

    def said(self, option: str) -> list[str]:
        """The answers that one option holds, oldest first."""
        items = filter(str.strip, (getattr(self, option) or "").split(";"))
        answers = [answer.strip() for item in items for answer in _parts(item)]
        # Asking for other headings voids the answers before it, which named columns by the old headings.
        return answers[max((n for n, answer in enumerate(answers) if answer == _ASK_FOR_HEADINGS), default=0) :]

    def _saying(self, answers: Mapping[str, Iterable[str]]) -> "Hints":
        return replace(self, **{option: "; ".join(own) or None for option, own in answers.items()})  # type: ignore[arg-type]

    def answered(self, option: Option, value: str) -> "Hints":
        earlier = [own for own in self.said(option) if own not in (ASK, value)] if option in _LISTS else []
        return self._saying({option: [*earlier, value]})

    def lasting(self) -> "Hints":
        """What also holds for the next file with these headings, wherever they stand in it."""
        for_one_file = "header", NO_DATES
        kept = self.keeping(lambda option, answer: not (option == "columns" and answer.startswith(for_one_file)))
        return replace(kept, dates=None, usual_dates=self.dates or self.usual_dates, same=None, unreadable=None)

    def after(self, earlier: "Hints") -> "Hints":
        """What was said of an earlier file, wherever nothing is said of this one."""
        old = earlier.keeping(lambda option, answer: answer not in self.said(option))
        both = self._saying({option: old.said(option) + self.said(option) for option in _LISTS})
        return replace(both, usual_dates=earlier.usual_dates)

    def without(self, undone: "Hints", earlier: "Hints") -> "Hints":
        """These hints, less what `undone` added to the `earlier` ones."""
        kept = self.keeping(lambda option, answer: answer not in undone.said(option) or answer in earlier.said(option))
        unchanged = [option for option, own in asdict(self).items() if own == getattr(undone, option)]
        return replace(kept, **{option: getattr(earlier, option) for option in unchanged})

    def keeping(self, is_kept: Callable[[str, str], bool]) -> "Hints":
        """Only those of the freely typed answers that `is_kept` accepts, given the option and one answer."""
        kept = {option: [own for own in self.said(option) if is_kept(option, own)] for option in (*_LISTS, "sheet")}
        return self._saying({option: own for option, own in kept.items() if own != self.said(option)})


class Choice(NamedTuple):
    label: str
    value: str
    option: Option | None = None  # Where it is not the question's own.


def without_dates() -> Choice:
    return Choice(tr("Go on without dates"), NO_DATES, "columns")


def other_headings() -> Choice:
    return Choice(tr("Take another row for the headings, or none"), _ASK_FOR_HEADINGS, "columns")


class Question(NamedTuple):
    """Its text shows the file's own values. A choice's value is what to set the option to."""

    topic: str  # A few words, for a menu.
    text: str
    option: Option
    choices: tuple[Choice, ...]  # Empty where the text only says why the file cannot be read as it is.
    many: bool = False

    def unworded(self) -> "Question":
        """Returns only what its answers do, which holds in every language."""
        return self._replace(topic="", text="", choices=tuple(choice._replace(label="") for choice in self.choices))


class Asking(Refusal):
    offers: Sequence[Question] = ()  # Other ways to read the file, which may be taken instead of an answer.
    hints: Hints | None = None  # What it was read with.

    def __init__(self, questions: Sequence[Question]) -> None:
        super().__init__(" ".join(question.text for question in questions))
        self.questions = questions


def _parts(item: str) -> list[str]:
    """Commas separate answers too, where each part is one."""
    return item.split(",") if item.count("=") == item.count(",") + 1 else [item]


def pairs(hints: Hints, option: Option, example: str) -> list[tuple[str, str]]:
    """From `this=that; other=more`."""
    found = [
        (left.strip(), right.strip()) for answer in hints.said(option) for left, _, right in [answer.rpartition("=")]
    ]
    if not all(map(all, found)):
        raise Refusal(
            tr("I could not read the {option} option. Write it like: {example}", option=option, example=example)
        )
    return found
