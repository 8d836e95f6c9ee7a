"""What an organiser can say about a file, and what is asked when the file alone does not tell."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal, NamedTuple

from bot.errors import Refusal
from bot.formats.dates import Order

Option = Literal["dates", "columns", "sheet", "encoding", "words", "partners", "same", "unreadable"]
_LISTS = ("columns", "words", "partners", "same")  # A later answer is added to these, and replaces any other.
ASK = "ask"  # As an answer: the organiser has chosen from a menu what they want to be asked about.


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

    def answered(self, option: Option, value: str) -> "Hints":
        earlier = (getattr(self, option) or "").split("; ") if option in _LISTS else []
        said = "; ".join(filter(None, [*(answer for answer in earlier if answer != ASK), value]))
        return replace(self, **{option: said or None})  # type: ignore[arg-type]

    def lasting(self) -> "Hints":
        """What also holds for the next file with these headings, wherever they stand in it."""
        kept = self.keeping(lambda option, answer: not (option == "columns" and answer.startswith("header")))
        return replace(kept, dates=None, usual_dates=self.dates or self.usual_dates, same=None, unreadable=None)

    def after(self, earlier: "Hints") -> "Hints":
        """What was said of an earlier file, wherever nothing is said of this one."""
        both = replace(self, usual_dates=earlier.usual_dates)
        for option in ("columns", "words", "partners"):
            old, new = ((getattr(hints, option) or "").split("; ") for hints in (earlier, self))
            said = "; ".join(filter(None, [*(answer for answer in old if answer not in new), *new]))
            both = replace(both, **{option: said or None})  # type: ignore[arg-type]
        return both

    def without(self, undone: "Hints", earlier: "Hints") -> "Hints":
        """These hints, less what `undone` added to the `earlier` ones."""
        kept = asdict(self)
        for option, own in kept.items():
            wrong, before = getattr(undone, option), getattr(earlier, option)
            if own == wrong:
                kept[option] = before
            elif option in _LISTS and own and wrong:
                added = set(wrong.split("; ")) - set((before or "").split("; "))
                kept[option] = "; ".join(answer for answer in own.split("; ") if answer not in added) or None
        return Hints(**kept)

    def keeping(self, is_kept: Callable[[str, str], bool]) -> "Hints":
        """Only those of the freely typed answers that `is_kept` accepts, given the option and one answer."""
        kept = asdict(self)
        for option in (*_LISTS, "sheet"):
            said = [answer for item in (kept[option] or "").split(";") for answer in _parts(item)]
            wanted = [answer.strip() for answer in said if is_kept(option, answer.strip())]
            if len(wanted) < len(said):
                kept[option] = "; ".join(wanted) or None
        return Hints(**kept)


class Choice(NamedTuple):
    label: str
    value: str
    option: Option | None = None  # Where it is not the question's own.


WITHOUT_DATES = Choice("Go on without dates", "date=none", "columns")


class Question(NamedTuple):
    """Its text shows the file's own values. A choice's value is what to set the option to."""

    topic: str  # A few words, for a menu.
    text: str
    option: Option
    choices: tuple[Choice, ...]  # None where the text only says why the file cannot be read as it is.
    many: bool = False


class Asking(Refusal):
    offers: Sequence[Question] = ()  # Other ways to read the file, which may be taken instead of an answer.
    hints: Hints | None = None  # What it was read with.

    def __init__(self, questions: Sequence[Question]) -> None:
        super().__init__(" ".join(question.text for question in questions))
        self.questions = questions


def _parts(item: str) -> list[str]:
    """Commas separate answers too, where each part is one."""
    return item.split(",") if item.count("=") == item.count(",") + 1 else [item]


def pairs(text: str | None, option: str, example: str) -> list[tuple[str, str]]:
    """From `this=that; other=more`."""
    found = []
    for item in filter(str.strip, (text or "").split(";")):
        for part in _parts(item):
            left, _, right = (side.strip() for side in part.rpartition("="))
            if not (left and right):
                raise Refusal(f"I could not read the {option} option. Write it like: {example}")
            found.append((left, right))
    return found
