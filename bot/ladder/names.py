"""Names of players, ladders, seasons and titles: their clean form, and which of them look alike."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from rapidfuzz import fuzz, process

from bot.errors import Refusal, quoted
from bot.language import tr

MAX_LENGTH = 64
# Controls and direction marks. Joiners stay, because emoji and Persian need them.
_INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff\ufffe\uffff]"
)
# Only the accents of Latin, Greek and Cyrillic letters go, since other scripts' marks make other words. A sign between
# two digits stays, so that 1.5 is not 15.
_NOT_IN_A_TITLE = re.compile(r"[\u0300-\u036f ()/\"“”]|(?<![0-9])[-–—:.,!?']|[-–—:.,!?'](?![0-9])")
_STROKED = str.maketrans("øłđı", "oldi")  # Unicode does not count these as accents.


def tidy(text: str) -> str:
    """One line of visible text."""
    return unicodedata.normalize("NFC", " ".join(_INVISIBLE.sub("", " ".join(text.split())).split()))


def clean(name: str) -> str:
    name = tidy(name)
    if not name:
        raise Refusal(tr("A name is missing. Fill it in."))
    if "<@" in name:
        raise Refusal(tr("{name} is a mention, not a name. Write the name itself.", name=quoted(name)))
    if len(name) > MAX_LENGTH:
        raise Refusal(tr("{name} is longer than {most} characters. Shorten it.", name=quoted(name), most=MAX_LENGTH))
    return name


@lru_cache(maxsize=8192)  # A list of events or of time zones is compared whole at each letter that a member types.
def key(name: str) -> str:
    """Names with one key are one name."""
    return unicodedata.normalize("NFKC", tidy(name)).casefold().replace("’", "'")


@lru_cache(maxsize=8192)
def title_key(name: str) -> str:
    """Returns a key that is equal for titles that differ only in case, spacing, accents or punctuation."""
    return _NOT_IN_A_TITLE.sub("", unicodedata.normalize("NFKD", key(name)).translate(_STROKED)) or key(name)


def are_different_titles(one: str | None, other: str | None) -> bool:
    """Whether two games name different titles. A game that names none may be of any."""
    return bool(one and other and title_key(one) != title_key(other))


def are_alike_titles(one: str, other: str) -> bool:
    """Whether one title may be a slip of the pen for the other."""
    return fuzz.ratio(title_key(one), title_key(other)) >= 75


def is_chosen(choice: str | int, number: int, name: str) -> bool:
    """A member chooses by name, and a button by number."""
    return key(choice) == key(name) if isinstance(choice, str) else choice == number


@lru_cache(maxsize=1 << 15)  # Room for all of a full server's players, with whom each new name is compared.
def _words(name: str) -> str:
    """Without accents, punctuation or word order, so that “Núñez, Ana” meets “ana nunez”."""
    name = re.sub(r"(?<=\S) ?\([0-9]{3,4}\)$", "", name)  # A rating beside the name.
    spelt = unicodedata.normalize("NFKD", name.casefold())[:MAX_LENGTH]  # One sign can stand for eighteen letters.
    letters = "".join(c for c in spelt if not unicodedata.combining(c))
    return " ".join(sorted(re.findall(r"[^\W_]+", letters))) or name[:MAX_LENGTH]


def nearest(name: str, known: Iterable[str]) -> list[str]:
    return [found for found, _, _ in process.extract(name, list(known), processor=_words, limit=3, score_cutoff=55)]


class LookAlikes:
    """Finds the known names that may be the same person: a slip of the pen, or a part of the name."""

    def __init__(self, known: Iterable[str]) -> None:
        self._words = list(map(_words, known))

    def of(self, name: str, *, loosely: bool = False) -> list[int]:
        """Indexes into the known names, likeliest first. `loosely` allows for a slip in a short name."""
        words = _words(name)
        close = process.extract(
            words, self._words, scorer=fuzz.token_set_ratio, score_cutoff=75 if loosely else 85, limit=20
        )
        digits = re.findall(r"\d+", words)
        # “Player 11” and “Player 12” are numbered apart on purpose.
        found = [i for other, _, i in close if not digits or re.findall(r"\d+", other) in (digits, [])]
        return sorted(found, key=lambda i: -fuzz.ratio(words, self._words[i]))


class LookAlikesById:
    """Works like `LookAlikes` among names that each have an id, and finds those ids."""

    def __init__(self, known: Mapping[int, str]) -> None:
        self._ids, self._finder = list(known), LookAlikes(known.values())

    def of(self, name: str, *, loosely: bool = False) -> list[int]:
        return [self._ids[index] for index in self._finder.of(name, loosely=loosely)]
