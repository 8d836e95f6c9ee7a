"""Checks that what a typed line leaves for a name is a name, and no part of the sentence.

The readers take whatever they do not understand for a name. So “Ann patzt gegen Bob 3:1”, which Ann lost, would be a
win for a guest called “Ann patzt”, and a win for Ann once the organiser had said that the guest is her. No list of
words is complete, so capitals and the names that the server knows are used too. Where they tell nothing, as between
“eve patzt” and “ann lee”, the organiser is asked.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from bot.errors import Refusal, quoted
from bot.formats.date_words import long_weekdays
from bot.formats.files import sentences
from bot.formats.files.questions import Asking, Choice, Hints, Question
from bot.formats.files.sheets import narrowed
from bot.formats.lineups import IN_QUOTES, check_spaced_thousands, spaced_thousands_refusal
from bot.formats.scores import dashes
from bot.formats.typed_words import any_of, composed, folded, is_also_a_name, meanings, words, words_beside_articles
from bot.ladder import names
from bot.language import tr
from bot.words import listed

IsKnown = Callable[[str], bool]  # Whether the server has a player of that name.

_NO_NAME = re.compile(
    r"[0-9½] ?[-:/] ?[0-9½]|:| (-|v\.?|(?i:vs\.?)|against) |\((?![0-9]{1,2}\)$)"
    r"| (on time|by \w+|in the .*|twice|again|today|yesterday|last night)$"
    r"|^(forfeit|default|walkover|resignation)$"
)
_ENGLISH_RESULT = re.compile(
    r"(^| )(won|win|loss|(?i:wins|lost|loses))$| (beaten|was|were|got|gets?|been)$"
    r"| (won|wins|win for|win to|winner) "
)
_ENGLISH_WINNING = {"won", "win", "winner"}
_ENGLISH_TURNING = {"to", "by", "for"}
_ENGLISH_DENIALS = {"nearly", "almost", "never", "not", "didn't", "couldn't"}
_SUFFIXES = {"jr", "jun", "junior", "sr", "sen", "senior"}
_MOST_WORDS = 8  # Of a known name that is looked for within a line.
_MOST_ASKED = 20  # Names in one question.
_SPACED_SECOND_NUMBER = re.compile(r"[0-9]{3} ?[-:x] ?(?P<number>[1-9][0-9]? (?=(?P<name>.+))[0-9]{3}) ")


def more_than_a_game(line: str, name: str | None = None) -> Refusal:
    """Returns the refusal of a line with words left over. `name` is the name that would have held them."""
    cause = tr("{line} has more in it than two names and a result. Write it like Ann - Bob 1-0.", line=quoted(line))
    return Refusal(f"{cause} {advice_to_quote(name)}" if name else cause)


def advice_to_quote(name: str) -> str:
    return tr("If {name} is a name, put it in double quotes.", name=quoted(name))


def ask_whether_only_names(doubtful: Iterable[str], hints: Hints) -> None:
    """Asks once about all the new names that may hold a word of their line. The other answer is to mend the sheet."""
    said = set(hints.said("words"))
    answers = {f"name {re.sub('[;,=]', ' ', names.key(name))}=yes": name for name in doubtful}
    if asked := [answer for answer in answers if answer not in said][:_MOST_ASKED]:
        text = tr(
            "New here: {names}. Is every word a part of a name? If one tells of the game instead, I may have the "
            "wrong player or winner, so mend its line to read like Ann - Bob 1-0.",
            names=listed([quoted(answers[answer]) for answer in asked], _MOST_ASKED),
        )
        raise Asking([Question(tr("Players"), text, "words", (Choice(tr("Yes, only names"), "; ".join(asked)),))])


@cache
def _game_word() -> re.Pattern[str]:
    return re.compile(rf"(?<![^ ]){any_of(sentences.game_words())}(?=[,.!]?(?: |$))")


@cache
def _remark() -> re.Pattern[str]:
    remarks = any_of({*words("remarks"), *words("walkovers"), *meanings("days"), *long_weekdays()})
    return re.compile(rf"(?<= )(?:{remarks}(?= |$)|{any_of(words('prepositions'))}(?= ))")


@cache
def _day() -> re.Pattern[str]:
    return re.compile(rf"{any_of(meanings('days'))}(?=,? )")


def _typed(pattern: re.Pattern[str], name: str) -> list[str]:
    """Returns the pattern's words as the name has them."""
    return [composed(name)[slice(*found.span())] for found in pattern.finditer(folded(name))]


def _as_one_word(text: str) -> str:
    """Returns the text with no-break spaces, at which no reader parts a line."""
    return text.replace(" ", "\N{NO-BREAK SPACE}")


def _shortened(name: str) -> Iterator[tuple[str, list[str]]]:
    """Yields each shorter name that a name begins or ends with, and the words that are left over."""
    parts = name.split()
    for cut in range(1, len(parts)):
        yield " ".join(parts[:cut]).rstrip(","), parts[cut:]
        yield " ".join(parts[cut:]), parts[:cut]


def _is_a_word(part: str) -> bool:
    """Whether a part of a name could be an ordinary word. An initial, a number or “jr” could not."""
    plain = part.strip(".,")
    return len(plain) > 1 and plain[0].isalpha() and folded(plain) not in _SUFFIXES


def has_several_words(name: str) -> bool:
    return sum(map(_is_a_word, name.split())) > 1


def ends_in_a_denial(name: str) -> bool:
    """Whether a name ends in a word that would undo the verb after it, whatever its capitals, like “Eve Nearly”."""
    return names.key(name).rpartition(" ")[2] in _ENGLISH_DENIALS and has_several_words(name)


def _without_stop(text: str, is_known: IsKnown) -> str:
    """Returns a line without its full stop or exclamation mark, unless that ends a player's name, such as “Wham!”."""
    if not re.search(r"\w\w[.!]$", text):
        return text
    last = text.split()[-_MOST_WORDS:]
    return text if any(is_known(" ".join(last[start:])) for start in range(len(last))) else text[:-1]


@dataclass(frozen=True)
class Line:
    """A typed line, whose capitals and signs tell a name from a word."""

    text: str
    is_known: IsKnown

    @classmethod
    def of(cls, line: str, is_known: IsKnown) -> "Line":
        """Returns a line with plain dashes, single spaces and no full stop. Tabs stay, since they part cells.

        A quoted name becomes one word, so that a verb or a score inside it is not read.
        """
        text = _without_stop(dashes(narrowed(re.sub(r"[^\S\t]+", " ", line).strip())), is_known)
        return cls(IN_QUOTES.sub(lambda found: _as_one_word(found[0]), text), is_known)

    def is_quoted(self, name: str) -> bool:
        """Whether a name stands in quotes, which a reader may have taken off already."""
        return bool(IN_QUOTES.fullmatch(name)) or f'"{_as_one_word(name)}"' in self.text

    def is_sure(self, name: str) -> bool:
        """Whether a name needs no check: it is in double quotes, or the server knows it.

        “Ann lost” is not sure beside Ann, since a line that was once misread may have left that name behind.
        """
        if self.is_quoted(name):
            return True
        if not self.is_known(name):
            return False
        return not (self._has_deciding_word(name) and any(self.is_known(shorter) for shorter, _ in _shortened(name)))

    def with_players_quoted(self) -> "Line":
        """Returns the line with quotes around each known name of several words, so that no reader parts one."""
        parts, done = self.text.split(" "), []
        while parts:
            runs = (" ".join(parts[:count]) for count in range(min(len(parts), _MOST_WORDS), 1, -1))
            name = next((run for run in runs if '"' not in run and self.is_sure(run)), None)
            done.append(f'"{_as_one_word(name)}"' if name else parts[0])
            parts = parts[name.count(" ") + 1 if name else 1 :]
        return Line(" ".join(done), self.is_known)

    def unquoted(self, name: str) -> str:
        """Returns a name without the quotes around it, unless a player's name has them."""
        return name[1:-1].strip() if IN_QUOTES.fullmatch(name) and not self.is_known(name) else name

    def _is_small(self, word: str) -> bool:
        """Whether a word lacks the capital that would mark it as a name. A line in capitals marks none."""
        return word.islower() or (self.text.isupper() and word.isupper())

    def _stray_words(self, name: str) -> Iterator[str]:
        """Yields, folded, the words of a game that a name has taken in. Capitals tell “Ana Gana” from “Ana gana”."""
        for word in _typed(_game_word(), name):
            if is_also_a_name(word):
                is_stray = word.islower() and not name.islower()
            else:
                is_stray = self._is_small(word) or folded(word) in sentences.losing_words() or f", {word}" in name
            if is_stray:
                yield folded(word)

    def _has_deciding_word(self, name: str) -> bool:
        """Whether a name holds a word that bears on who played or won, as “verliert” does and “ontem” does not."""
        return bool(_ENGLISH_RESULT.search(name.lower() if self.text.isupper() else name)) or any(
            word not in words("remarks") and word not in meanings("days") for word in self._stray_words(name)
        )

    def has_game_word(self, name: str) -> bool:
        """Whether a name holds another language's word, such as “verliert” or “ontem”."""
        if any(self._stray_words(name)):
            return True
        day = _day().match(folded(name))  # A line's first word has a capital anyway.
        return bool(day and self.text.startswith(name) and day[0] not in words("also_names"))

    def _is_alone_beside(self, signs: Iterable[str], name: str) -> bool:
        return " " not in name and any(f"{name} {s} " in self.text or f" {s} {name}" in self.text for s in signs)

    def has_remark(self, name: str) -> bool:
        """Whether a name holds a score, a remark or a word of the game, in a line of any form.

        Any word is a name alone beside an English verb, as in “hier beat bob”. Between tabs, or alone beside a dash, so
        is a word that cannot change the result.
        """
        if _NO_NAME.search(name):
            return True
        if self._is_alone_beside(sentences.ENGLISH_VERBS, name):
            return False
        is_set_apart = "\t" in self.text or self._is_alone_beside(["-"], name)
        return self._has_deciding_word(name) or (self.has_game_word(name) and not is_set_apart)

    def has_part_of_sentence(self, name: str) -> bool:
        """Whether a name in another language's sentence holds a part of it, as in “Bob auf Zeit” or “O João”."""
        word, _, rest = folded(name).partition(" ")
        is_article = word in words("articles") and not words_beside_articles().isdisjoint(folded(self.text).split())
        if rest and (is_article or (word in words("objects") and name.islower()) or word in meanings("days")):
            return True
        return any(not remark.istitle() or "." in remark for remark in _typed(_remark(), name))

    def turns_round(self, second: str) -> bool:
        """Whether the second name begins with a word that may make it the winner's, as in “Ann 3:1 für Bob”."""
        word, _, rest = second.partition(" ")
        if not (rest and (self._is_small(word) or self.is_known(rest))):
            return False
        if word.islower() and folded(word) in words("objects"):
            return True
        text = folded(sentences.without_score(" ".join(self.text.split()))[0])
        turning = (own for own in words("turning") | _ENGLISH_TURNING if own.split()[-1] == folded(word))
        return any(own == folded(word) or f" {own} " in text for own in turning)

    def names_the_winner(self, first: str, second: str) -> bool:
        """Whether the second name goes on to say who won, as in “Bob deu Bob”, “Bob Sieg Ann” or “Bob Won”."""
        parts = re.findall(r"[^\s,]+", folded(second))
        tells = [part in _ENGLISH_WINNING or bool(_game_word().fullmatch(part)) for part in parts]
        beginnings = (shorter for shorter, _ in _shortened(second) if second.startswith(shorter))
        if len(parts) > 1 and tells[-1] and any(map(self.is_known, beginnings)):
            return True
        if len(parts) < 3:
            return False
        names_either = len(set(parts)) < len(parts) or f" {folded(first)} " in f"{folded(second)} "
        return parts[-1] in parts[:-2] or (any(tells[1:]) and names_either)

    def _are_words(self, parts: Sequence[str]) -> bool:
        """Whether all the parts are ordinary words in small letters."""
        return all(self._is_small(part) and _is_a_word(part) for part in parts)

    def has_small_last_word(self, name: str) -> bool:
        """Whether a name of several words ends in one that no capital marks as a name."""
        return has_several_words(name) and self._are_words(name.split()[-1:])

    def ends_in_a_word(self, name: str) -> bool:
        """Whether a capitalised name ends in a word in small letters, like “Ann patzt”.

        A line whose only capital is its first letter shows nothing, since a phone adds that one.
        """
        *before, last = name.split() or [""]
        has_capitals = any(map(str.isupper, self.text[1:])) and any(part[0].isupper() for part in before)
        return has_capitals and last.islower() and self._are_words([last])

    def adds_words_to_a_player(self, name: str) -> bool:
        """Whether a name is a known player's with words around it, like “ann patzt” or “do Bob”."""
        return any(self._are_words(rest) and self.is_known(shorter) for shorter, rest in _shortened(name))

    def begins_with_a_player(self, name: str) -> bool:
        """Whether a name is a known player's with a word after it, whatever its capitals, like “Bob Triumphs”."""
        beginnings = ((shorter, rest) for shorter, rest in _shortened(name) if name.startswith(shorter))
        return any(any(map(_is_a_word, rest)) and self.is_known(shorter) for shorter, rest in beginnings)

    def ends_in_a_remark(self) -> bool:
        """Whether a whole sentence is followed by more, as in “ann bat bob 3-1 hier”."""
        text, _, score_at = sentences.without_score(line := composed(self.text))
        rest = text[score_at:]
        return bool(rest.islower() and _remark().match(folded(rest), 1) and sentences.read(line.removesuffix(rest)))

    def _number_after(self, name: str) -> str:
        """Returns the number that follows a name after a space, or an empty text."""
        numbers = re.finditer(" ([0-9]+)", self.text)
        return next((found[1] for found in numbers if self.text.endswith(name, 0, found.start())), "")

    def check_thousands(self, names: Sequence[str]) -> None:
        """Refuses “Ann 1 200 - 950 Bob”, where a name may have taken in a part of a number."""
        check_spaced_thousands([(name, "" if self.is_sure(name) else self._number_after(name)) for name in names])
        if (found := _SPACED_SECOND_NUMBER.search(self.text)) and not self.is_sure(found["name"]):
            raise spaced_thousands_refusal(found["number"])
