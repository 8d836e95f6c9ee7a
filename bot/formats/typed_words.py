"""Finds the words of `word_lists` in typed text, whatever their capitals and accents.

Every language is understood on every server: a preview may be applied after the language has changed, and members read
an option's description in their own language. English is read by the parsers themselves, and comes first.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import Literal

from bot.formats.word_lists import BY_CODE
from bot.ratings.games import Result

Plain = Literal[
    "leading", "of", "at", "hours", "ordinals", "versus", "joining", "objects", "score_signs", "before_score",
    "remarks", "byes", "turning", "boards", "rounds", "points", "yes", "no", "also_names", "also_english", "o_clock",
    "articles", "prepositions", "places", "walkovers", "winners",
]  # fmt: skip
Meaningful = Literal["days", "day_parts", "which", "directions", "counts", "units", "calendar", "verbs", "split_verbs"]
_LANGUAGES = BY_CODE.values()
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


@lru_cache(maxsize=1024)
def _plain_letter(letter: str) -> str:
    return "'" if letter == "’" else unicodedata.normalize("NFD", letter.lower())[0]


def folded(text: str) -> str:
    """Returns the text in small letters without accents. Each letter keeps its position, if the text is `composed`."""
    return text.lower() if text.isascii() else "".join(map(_plain_letter, composed(text)))


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def spellings(word: str) -> set[str]:
    """Returns the folded ways to type a word: “März” is marz or maerz, and a hyphen may be a space."""
    return {folded(own).replace("-", dash) for own in (word, word.translate(_UMLAUTS)) for dash in "- "}


def _split(listing: str) -> set[str]:
    return {own for word in re.split(", |/", listing) if word for own in spellings(word)}


@cache
def words(kind: Plain) -> frozenset[str]:
    """Returns every language's words of one kind, folded."""
    return frozenset(word for language in _LANGUAGES for word in _split(getattr(language, kind)))


@cache
def meanings(kind: Meaningful) -> Mapping[str, str]:
    """Returns what every language's words of one kind mean in English, by the folded word."""
    listings = (item for language in _LANGUAGES for item in getattr(language, kind).items())
    return {word: meaning for meaning, listing in listings for word in _split(listing)}


@cache
def results() -> Mapping[str, Result]:
    listings = (item for language in _LANGUAGES for item in language.results.items())
    return {word: result for result, listing in listings for word in _split(listing)}


@cache
def _names() -> frozenset[str]:
    return words("also_names") | {word for language in _LANGUAGES for word in language.also_names.split(", ")}


def is_also_a_name(word: str) -> bool:
    """Whether a typed word may be a player's name. An accent that the name lacks rules that out: Gano, but not ganó."""
    return composed(word).lower() in _names()


@cache
def plural_verbs() -> frozenset[str]:
    listings = ", ".join(listing for own in _LANGUAGES for listing in (*own.verbs.values(), *own.split_verbs.values()))
    return frozenset(own for verb in re.findall("/([^,]+)", listings) for own in spellings(verb))


@cache
def words_beside_articles() -> frozenset[str]:
    """Returns the verbs and the words for versus of the languages that put an article before a name."""
    listings = (listing for own in _LANGUAGES if own.articles for listing in (*own.verbs.values(), own.versus))
    return frozenset(word.split()[0] for listing in listings for word in _split(listing))


def is_d_a_defeat(code: str) -> bool:
    """Whether a language's word for a loss begins with the letter that is a draw in English."""
    return code in BY_CODE and BY_CODE[code].results["loss"].startswith("d")


@cache
def results_beside_d() -> frozenset[str]:
    """Returns the results beside which a D may be a defeat."""
    listings = (listing for code, own in BY_CODE.items() if is_d_a_defeat(code) for listing in own.results.values())
    return frozenset(word for listing in listings for word in _split(listing))


def any_of(choices: Iterable[str]) -> str:
    """Returns a pattern that tries the longest first."""
    return f"(?:{'|'.join(map(re.escape, sorted(choices, key=lambda word: (-len(word), word))))})"
