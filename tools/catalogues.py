"""Brings the catalogues in bot/locales up to date with the source, and lists what is wrong in them.

Run it as `make catalogues`. It adds new messages, drops those that are gone, and starts a new language's file.
"""

import re
import sys
from collections.abc import Iterator
from functools import cache

from babel.messages import Catalog, Message
from babel.messages.pofile import read_po, write_po

from bot.language import CATALOGUES, ENGLISH, LANGUAGES, Language
from bot.ui.matches.wording import LONGEST_NAME
from tools.extraction import Marked, marked_in_commands, marked_in_source, placeholders

TRANSLATED = [language for language in LANGUAGES.values() if language is not ENGLISH]
Key = tuple[str | None, str]  # A message's context, and its English text.
_PLACEHOLDER = re.compile(r"\{\w+\}")
# What a member types stays English: a command, an option before its colon, and a name with an underscore.
_TYPED = re.compile(r"(?<![\w/}])/[a-z][a-z-]+|\b[a-z]+(?:_[a-z]+)+\b|\b[a-z]+:(?:true|false)\b")
_MARKUP = re.compile(r"\*\*|`|\]\(|\n")
_NAMED_BUTTON = re.compile(r"\*\*([A-Z][^*{}]*)\*\*|\b[Pp]ress(?:es|ed)? ([A-Z][^.,;:{}]*)")


@cache
def source_messages() -> dict[Key, list[Marked]]:
    found: dict[Key, list[Marked]] = {}
    for marked in (*marked_in_commands(), *marked_in_source()):
        found.setdefault((marked.context, marked.texts[0]), []).append(marked)
    return found


def _limit(uses: list[Marked]) -> int | None:
    return min((use.limit for use in uses if use.limit), default=None)


def length(text: str) -> int:
    """Counts {name} as a name that has been shortened for a label, and any other placeholder as three characters."""
    return len(_PLACEHOLDER.sub("000", text.replace("{name}", "N" * LONGEST_NAME)))


def read(language: Language) -> Catalog:
    path = CATALOGUES / f"{language.code}.po"
    if not path.exists():
        return Catalog(language.babel_name, project="Club Ladder", fuzzy=False)
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def _as_forms(text: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return tuple(text) if isinstance(text, tuple | list) else (text or "",)


def update(language: Language) -> None:
    catalogue = read(language)
    old = {(message.context, _as_forms(message.id)): message for message in catalogue if message.id}
    for message in old.values():
        catalogue.delete(message.id, message.context)
    for (context, text), uses in source_messages().items():
        texts, limit = uses[0].texts, _limit(uses)
        kept = old.get((context, texts)) or Message(texts if len(texts) > 1 else text)
        catalogue.add(
            kept.id,
            kept.string,
            locations=[(place, None) for place in list(dict.fromkeys(use.place.split()[0] for use in uses))[:3]],
            flags=kept.flags & {"fuzzy"},
            auto_comments=[f"At most {limit} characters."] if limit else [],
            user_comments=kept.user_comments,
            context=context,
        )
    with (CATALOGUES / f"{language.code}.po").open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True)


def _faults_of_form(english: str, others: set[str], translated: str, limit: int | None) -> Iterator[str]:
    """`others` are the placeholders that the form may have besides those of `english`."""
    try:
        has = placeholders(translated)
    except ValueError as error:
        yield f"has a bad placeholder: {error}"
        return
    if not (wanted := placeholders(english)) <= has <= wanted | others:
        yield f"has the placeholders {sorted(has)}, and needs {sorted(wanted)}"
    if limit and length(translated) > limit:
        yield f"has {length(translated)} characters, and may have {limit}"
    if lost := [typed for typed in _TYPED.findall(_PLACEHOLDER.sub("{}", english)) if typed not in translated]:
        yield f"must keep {', '.join(lost)} as it is typed"
    if sorted(_MARKUP.findall(english)) != sorted(_MARKUP.findall(translated)):
        yield "must keep the bold, code, links and line breaks of the English"


def _faults_of_message(message: Message | None, uses: list[Marked], plurals: int) -> Iterator[str]:
    texts, limit = uses[0].texts, _limit(uses)
    if any(use.texts != texts for use in uses):
        yield "has different plurals in the source; give one of them a context"
    if limit and max(map(length, texts)) > limit:
        yield f"is over {limit} characters in English"
    forms = _as_forms(message.string) if message else ("",)
    if message is None or not all(forms):
        yield "is missing"
    elif message.fuzzy or _as_forms(message.id) != texts or len(forms) != (plurals if len(texts) > 1 else 1):
        yield "is out of date"
    else:
        every = set().union(*map(placeholders, texts))
        for number, form in enumerate(forms):
            yield from _faults_of_form(texts[min(number, len(texts) - 1)], every, form, limit)


def _misnamed_buttons(messages: list[Message]) -> Iterator[str]:
    """A message that names a button, in bold or after "press", must use that button's own translation."""
    labels: dict[str, list[str]] = {}
    for message in messages:
        if isinstance(message.id, str) and isinstance(message.string, str):
            labels.setdefault(message.id, []).append(message.string)
    for message in messages:
        english, translated = _as_forms(message.id)[0], _as_forms(message.string)[0]
        for bold, pressed in _NAMED_BUTTON.findall(english):
            words = pressed.split()
            names = [bold, *(" ".join(words[:end]) for end in range(len(words), 0, -1))]
            label = next((labels[name] for name in names if name in labels), None)
            if translated and label and not any(name in translated for name in label):
                yield f"{english!r} must call the button {label[0]!r}"


def faults(catalogue: Catalog, wanted: dict[Key, list[Marked]]) -> list[str]:
    found = {(message.context, _as_forms(message.id)[0]): message for message in catalogue if message.id}
    return [
        *(f"{key[1]!r} is no longer in the source" for key in found if key not in wanted),
        *(
            f"{key[1]!r} {fault}"
            for key, uses in wanted.items()
            for fault in _faults_of_message(found.get(key), uses, catalogue.num_plurals)
        ),
        *_misnamed_buttons(list(found.values())),
    ]


def main() -> None:
    found = []
    for language in TRANSLATED:
        update(language)
        found += [f"{language.code}.po: {fault}" for fault in faults(read(language), source_messages())]
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
