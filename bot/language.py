"""The languages, the one that is being spoken, and the marks that put a message in the catalogues.

A message's id is its English text. `tools/extraction.py` finds every call of `tr`, `tr_count` and `Phrase`, so their
text must be written in the call. The rules for writing a message are in docs/languages.md.
"""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from babel import Locale
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.numbers import get_decimal_symbol

CATALOGUES = Path(__file__).with_name("locales")


@dataclass(frozen=True)
class Language:
    code: str  # What users choose and servers store.
    name: str  # In the language itself.
    babel_name: str
    discord_locales: tuple[str, ...]

    def __reduce__(self) -> tuple[object, ...]:
        """Pickles a language as its code, so that a worker reads the catalogue for itself."""
        return language_called, (self.code,)

    @cached_property
    def locale(self) -> Locale:
        return Locale.parse(self.babel_name)

    @cached_property
    def decimal_mark(self) -> str:
        return get_decimal_symbol(self.locale)

    @cached_property
    def translations(self) -> NullTranslations:
        """Compiles the .po file on first use, so that no built file can be missing or out of date."""
        if self is ENGLISH:
            return NullTranslations()
        compiled = io.BytesIO()
        with (CATALOGUES / f"{self.code}.po").open("rb") as source:
            write_mo(compiled, read_po(source))
        compiled.seek(0)
        return GNUTranslations(compiled)


ENGLISH = Language("en", "English", "en_GB", ("en-GB", "en-US"))
# A button's id holds a place in this table, so add only at its end.
LANGUAGES = {
    language.code: language
    for language in (
        ENGLISH,
        Language("de", "Deutsch", "de", ("de",)),
        Language("es", "Español", "es", ("es-ES", "es-419")),
        Language("fr", "Français", "fr", ("fr",)),
        Language("pt-BR", "Português (Brasil)", "pt_BR", ("pt-BR",)),
    )
}
_BY_DISCORD_LOCALE = {locale: language for language in LANGUAGES.values() for locale in language.discord_locales}
_spoken = ContextVar("language", default=ENGLISH)
spoken = _spoken.get


def language_called(code: str) -> Language:
    """Returns English for a code that this version lacks, such as one that another host had added."""
    return LANGUAGES.get(code, ENGLISH)


def language_of_locale(discord_locale: object) -> Language:
    return _BY_DISCORD_LOCALE.get(str(discord_locale), ENGLISH)


def speak(language: Language) -> None:
    """Sets the language for the rest of the current task, and for the tasks that it starts."""
    _spoken.set(language)


@contextmanager
def speaking(language: Language) -> Iterator[None]:
    token = _spoken.set(language)
    try:
        yield
    finally:
        _spoken.reset(token)


def tr(message: str, /, *, context: str | None = None, **values: object) -> str:
    """Returns the message in the spoken language, with its {placeholders} filled.

    `context` tells apart messages that are alike only in English, such as a draw of 1-1 and the draw of a cup.
    Values are never read as templates, so braces in a player's name stay text.
    """
    translations = spoken().translations
    text = translations.pgettext(context, message) if context else translations.gettext(message)
    return text.format_map(values) if values else text


def tr_count(singular: str, plural: str, count: float, /, *, context: str | None = None, **values: object) -> str:
    """Like `tr`, in the form that the language uses for `count`, which fills {count}."""
    language = spoken()
    # gettext counts only in whole numbers. One and a half takes the plural in English, and the singular in French.
    number = int(count) if count == int(count) else 1 if language.locale.plural_form(count) == "one" else 2
    if context:
        text = language.translations.npgettext(context, singular, plural, number)
    else:
        text = language.translations.ngettext(singular, plural, number)
    return text.format(count=count, **values)


class Phrase:
    """A message that is translated each time it is shown, for a constant that is made before any language is known.

    `str`, an f-string and a placeholder of `tr` all show it. It is no `str`, so mypy finds any other use.
    """

    def __init__(self, message: str, /, *, context: str | None = None, **values: object) -> None:
        self.english, self._context, self._values = message, context, values

    def format(self, **values: object) -> str:
        """Returns the message in the spoken language, with the placeholders filled that were left open."""
        return tr(self.english, context=self._context, **self._values, **values)

    def __str__(self) -> str:
        return self.format()

    # From Python 3.12 an enum's member is pickled by its value, so a copy of a Phrase must equal it.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Phrase) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(self.english)
