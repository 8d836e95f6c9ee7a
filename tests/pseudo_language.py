"""A pseudo-language, in which the `club` fixture runs every test, to find text that was never marked.

It is English with each letter swapped for an Armenian one. Whatever the bot sends to Discord or sets as a document is
looked through, and then swapped back, so tests read plain English. A Latin word that is left over must be something
that a member typed or is called. Wording that is stored, compared or exported stays Armenian, and so fails its test.
"""

import ast
import dataclasses
import re
from functools import cache
from gettext import NullTranslations
from itertools import compress
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase
from types import SimpleNamespace

from babel.dates import format_skeleton
from babel.lists import format_list
from simcord import interactions
from simcord.http import router

import bot
from bot import client, words
from bot.cogs import languages
from bot.language import ENGLISH, LANGUAGES, Language, speaking, spoken
from bot.render import pages, typesetting
from bot.render.document import Table
from bot.storage.servers import Server
from bot.upkeep import welcome
from tools import catalogues
from tools.extraction import marked_in_commands

_LETTERS = ascii_uppercase + ascii_lowercase
_SWAPPED = "".join(chr(first + place) for first in (0x531, 0x561) for place in range(26))
_THERE, _BACK = str.maketrans(_LETTERS, _SWAPPED), str.maketrans(_SWAPPED, _LETTERS)
_WORD = re.compile(r"(?<![\w'])[A-Za-z]{2,}(?![\w])")
_COMMANDS = "|".join(sorted({marked.place for marked in marked_in_commands()}, key=len, reverse=True))
# Addresses, Discord's own markup, file names, Lichess's link code, time zones and commands are the same in every language.
_NOT_WORDING = re.compile(
    rf"\w+://\S+|<t:\d+:R>|[\w-]+\.[a-z]{{3,4}}\b|ladder-\w{{8}}|US Chess|[A-Z]\w+/[A-Z]\w+|(?:{_COMMANDS})(?: \w+:\S*)*"
)
_READ_BY_PEOPLE = {"content", "title", "description", "name", "value", "text", "label", "placeholder", "reason"}
# Discord's limits, by the kind of component (None for a form or an option) and the part of it.
_LIMITS = {(2, "label"): 80, (18, "label"): 45, (18, "description"): 100, (4, "placeholder"): 100}
_LIMITS |= {(None, "title"): 45, (None, "label"): 80, (None, "description"): 100}
_LIMITS |= {(menu, "placeholder"): 80 for menu in (3, 5, 6, 8)}
_SAME_IN_EVERY_LANGUAGE = {
    *("Club", "Ladder", "Elo", "Glicko", "OpenSkill", "FIDE", "Lichess", "English", "Deutsch", "Brasil"),
    *("UTC", "PGN", "TRF", "JSON", "RD", "tau", "dp", "min", "max"),
    *("main", "Ann", "Bob", "Lee", "Ray", "Ivo", "Jun", "Park", "Azul"),  # The first ladder, and names in examples.
    "Stale",  # The label of `Club.click_id`.
}


@cache
def _swap(template):
    return re.sub(r"\{\w+\}|[^{]+", lambda part: part[0] if part[0][0] == "{" else part[0].translate(_THERE), template)


class _Swapping(NullTranslations):
    def __init__(self):
        super().__init__()
        self.served = {}  # The key of each message that has been asked for, by its swapped text.

    def _swapped(self, context, key, text):
        self.served[_swap(text)] = context, key
        return _swap(text)

    def gettext(self, message):
        return self._swapped(None, message, message)

    def pgettext(self, context, message):
        return self._swapped(context, message, message)

    def ngettext(self, singular, plural, count):
        return self.npgettext(None, singular, plural, count)

    def npgettext(self, context, singular, plural, count):
        return self._swapped(context, singular, singular if count == 1 else plural)


class _Pseudo(Language):
    translations = _Swapping()

    def __reduce__(self):
        return _set_up_in_a_worker, ()


PSEUDO = _Pseudo(ENGLISH.code, ENGLISH.name, ENGLISH.babel_name, ())
_stored_language = Server.language.fget


def _speak_it_instead_of_english(setattr, is_on):
    def language(server):
        stored = _stored_language(server)
        return PSEUDO if stored is ENGLISH and is_on() else stored

    def list_in_it(items, *rest, **options):
        pattern = format_list([f"{{{place}}}" for place in range(len(items))], *rest, **options)
        return (_swap(pattern) if spoken() is PSEUDO else pattern).format(*items)

    def date_in_it(*given, **options):
        return (_swap if spoken() is PSEUDO else str)(format_skeleton(*given, **options))

    setattr(Server, "language", property(language))
    setattr(words, "format_list", list_in_it)
    setattr(words, "format_skeleton", date_in_it)


def _set_documents_in_english(setattr, look_through):
    typeset, template = typesetting._typeset, pages._template()

    def typeset_in_english(document, *rest, **options):
        swapped_back = _swapped_back(document, look_through)
        with speaking(ENGLISH if spoken() is PSEUDO else spoken()):
            return typeset(swapped_back, *rest, **options)

    def render_in_english(document, **rest):
        return template.render(document=_swapped_back(document, look_through), **rest).translate(_BACK)

    setattr(typesetting, "_typeset", typeset_in_english)
    setattr(pages, "_template", lambda: SimpleNamespace(render=render_in_english))


@cache
def _set_up_in_a_worker():
    """Runs when a worker is first sent the language. The worker may go on to serve tests that do not speak it."""
    _speak_it_instead_of_english(setattr, lambda: spoken() is PSEUDO)
    _set_documents_in_english(setattr, lambda text: None)
    return PSEUDO


def _swapped_back(value, look_through):
    """Copies a document or a drawing."""
    if isinstance(value, str):
        look_through(value)
        return value.translate(_BACK)
    if isinstance(value, Table) and not all(shown := [column.heading is not None for column in value.columns]):
        # The other columns are for CSV and xlsx alone.
        rows = [list(compress(row, shown)) for row in value.rows]
        value = dataclasses.replace(value, columns=list(compress(value.columns, shown)), rows=rows)
    if dataclasses.is_dataclass(value):
        parts = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "_fields"):
        parts = value._asdict()
    elif isinstance(value, dict):
        return {key: _swapped_back(item, look_through) for key, item in value.items()}
    elif isinstance(value, list | tuple):
        return type(value)(_swapped_back(item, look_through) for item in value)
    else:
        return value
    is_a_key = {"key", "kind", "colour", "anchor"}.__contains__
    return type(value)(
        **{name: part if is_a_key(name) else _swapped_back(part, look_through) for name, part in parts.items()}
    )


@cache
def _words_in_the_source():
    """Any other word has come from the test."""
    trees = (ast.parse(path.read_text("utf-8")) for path in Path(bot.__file__).parent.rglob("*.py"))
    nodes = [node for tree in trees for node in ast.walk(tree)]
    return {word.lower() for node in nodes if isinstance(node, ast.Constant) for word in _WORD.findall(str(node.value))}


@cache
def _translated_lengths():
    """Returns the longest translation of each message, with its language."""
    longest = {}
    for language in catalogues.TRANSLATED:
        for message in catalogues.read(language):
            key = message.context, message.id[0] if message.pluralizable else message.id
            for form in message.string if message.pluralizable else [message.string]:
                longest[key] = max(longest.get(key, (0, "")), (catalogues.length(form), language.code))
    return longest


def _texts(message):
    return [embed.get("description") for embed in (message or {}).get("embeds") or ()]


_dispatch = router.dispatch
_commands = {}  # As simcord stores them, by whether the host has Lichess on.


async def _register_commands(bot, tree):
    """Gives simcord the commands directly, since a real sync is over half of the bot's start. `test_tree.py` has those."""
    has_lichess, backend = bot.settings.has_lichess, bot.http.backend
    if has_lichess not in _commands:
        definitions = [command.to_dict(tree) for command in tree.get_commands()]
        _dispatch(backend, "PUT", f"/applications/{bot.application_id}/commands", json=definitions)
        _commands[has_lichess] = backend.commands[None]
    backend.commands[None] = dict(_commands[has_lichess])


class Audit:
    def __init__(self, monkeypatch):
        self._typed, self._latin, self._labels, self._backend = set(), {}, {}, None
        PSEUDO.translations.served.clear()
        _speak_it_instead_of_english(monkeypatch.setattr, lambda: True)
        monkeypatch.setitem(LANGUAGES, "en", PSEUDO)
        monkeypatch.setattr(client, "sync_if_different", _register_commands)
        for module in (languages, welcome):
            monkeypatch.setattr(module, "language_of_locale", lambda locale: PSEUDO)
        _set_documents_in_english(monkeypatch.setattr, self._look_through)
        base_payload = interactions.base_payload

        def send(backend, method, path, *, json=None, reason=None, **rest):
            in_english, audit_log = self._outgoing([json, {"reason": reason}])
            answer = _dispatch(backend, method, path, json=in_english, **audit_log, **rest)
            # The bot compares the message that Discord answers with to the one that it sent.
            if isinstance(answer, dict) and answer.get("embeds") and _texts(answer) == _texts(in_english):
                return answer | {"embeds": json["embeds"]}
            return answer

        def receive(backend, **parts):
            self._backend = backend
            self._incoming(parts["data"])
            for file in parts["data"].get("resolved", {}).get("attachments", {}).values():
                self._note_typed(backend.cdn.get(file["url"])[:100_000].decode("latin-1"))
            return base_payload(backend, **parts)

        monkeypatch.setattr(router, "dispatch", send)
        monkeypatch.setattr(interactions, "base_payload", receive)

    def _note_typed(self, text):
        self._typed.update(word.lower() for word in _WORD.findall(text))

    def _incoming(self, data):
        if isinstance(data, dict):
            self._note_typed(str(data.get("value", "")))
        if isinstance(data, dict | list):
            for part in data.values() if isinstance(data, dict) else data:
                self._incoming(part)

    def _look_through(self, text):
        for word in _WORD.findall(_NOT_WORDING.sub(" ", text.replace("\\", ""))):
            self._latin.setdefault(word, text)

    def _outgoing(self, data, is_control=False):
        """Returns a copy of a request's body in English."""
        if isinstance(data, list):
            return [self._outgoing(item, is_control) for item in data]
        if not isinstance(data, dict):
            return data
        is_control, copy = is_control or "custom_id" in data, {}
        for key, part in data.items():
            if isinstance(part, str) and key in _READ_BY_PEOPLE and not (key == "value" and "name" not in data):
                self._look_through(part)
                if is_control and (limit := _LIMITS.get((data.get("type"), key))):
                    self._labels[part] = limit
                copy[key] = part.translate(_BACK)
            else:
                copy[key] = self._outgoing(part, is_control or key == "components")
        return copy

    def unmarked(self, expected):
        """Returns each word that was shown untranslated, with the text that it stood in."""
        if self._backend:
            roles = (role for guild in self._backend.guilds.values() for role in guild.roles.values())
            for named in (*self._backend.users.values(), *self._backend.channels.values(), *roles):
                self._note_typed(named.name or "")
        suspect = _words_in_the_source() - self._typed - {word.lower() for word in expected}
        return {
            word: text.translate(_BACK)
            for word, text in self._latin.items()
            if word.lower() in suspect and word not in _SAME_IN_EVERY_LANGUAGE
        }

    def labels_too_long(self):
        """Returns the messages that were shown as a label, and that some language has too long for it."""
        found = []
        for swapped, key in PSEUDO.translations.served.items():
            length, code = _translated_lengths().get(key, (0, ""))
            if length > 45:
                shape = ".*".join(map(re.escape, re.split(r"\{\w+\}", swapped)))
                limits = [limit for label, limit in self._labels.items() if re.fullmatch(shape, label)]
                found += [f"{key[1]!r} in {code} is over {limit}" for limit in limits if length > limit]
        return found
