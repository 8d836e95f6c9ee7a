"""Finding a person's name in free text, and in the previews and questions that wait for a button."""

import codecs
import html
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import is_dataclass

from pydantic import BaseModel

from bot.ladder import names
from bot.services.core.context import Context, Person
from bot.services.core.proposals import Proposal
from bot.storage import players
from bot.storage import proposals as stored_proposals
from bot.storage.players import Player

ERASED = "[erased]"
MOST_UNPACKED_BYTES = 20 << 20
_LATIN = "A-Za-zÀ-ÖØ-öø-ɏ"  # In other scripts a name may run into the next word, or take an ending.


def _any_of(words: Sequence[str], exactly: Sequence[str] = ()) -> re.Pattern[str]:
    """`words` in any letter case, the longest first."""
    forms = {word: re.escape(word) for word in exactly} | {word: f"(?i:{re.escape(word)})" for word in words}
    longest_first = "|".join(forms[word] for word in sorted(forms, key=len, reverse=True))
    return re.compile(rf"(?<![{_LATIN}])(?:{longest_first})(?![{_LATIN}])")


class NameSearch:
    """The words that mean one person. Where they are part of another player's name, they mean that player."""

    def __init__(self, whole: Sequence[str], parts: Sequence[str], others: Sequence[str]) -> None:
        self._keys = {names.key(word) for word in (*whole, *parts)}
        own = _any_of([*whole, *parts])
        others = [name for name in others if own.search(name) or own.search(names.key(name))]
        self._others = set(map(names.key, others))
        capitalised = [form for part in parts if len(part) > 2 for form in (part.title(), part.upper())]
        self._anywhere = _any_of([*whole, *others, *self._others], exactly=capitalised)
        self._in_any_case = _any_of([*whole, *parts, *self._keys, *others, *self._others])

    @classmethod
    def of(cls, ctx: Context, records: Sequence[Player]) -> "NameSearch":
        whole = [name for r in records for name in (r.name, names.key(r.name), *players.former_names(ctx.db, r.id))]
        parts = [part for name in whole for part in re.findall(r"[^\W\d_]{2,}", name)]
        whole += [str(record.discord_id) for record in records if record.discord_id]
        ids = {record.id for record in records}
        return cls(
            whole, parts, [other.name for other in players.present(ctx.db, ctx.server.id) if other.id not in ids]
        )

    def _found(self, text: str, is_about_them: bool) -> Iterator[re.Match[str]]:
        for found in (self._in_any_case if is_about_them else self._anywhere).finditer(text):
            key = names.key(found[0])
            if key not in self._others or (is_about_them and key in self._keys):
                yield found

    def is_in(self, text: str) -> bool:
        """Any part of the name counts, in any case and with any spacing, since little is lost by a false alarm."""
        folded = names.key(re.sub("[\t\r\n]", "|", text))  # Two cells must not read as someone else's full name.
        if not any(key in folded for key in self._keys):  # This spares most large files the slower pattern.
            return False
        return any(names.key(found[0]) not in self._others for found in self._in_any_case.finditer(folded))

    def erased_from(self, text: str, *, is_about_them: bool) -> str:
        """A part of a name counts if it is capitalised or in capitals, or the text is about them."""
        for found in reversed(list(self._found(text, is_about_them))):
            text = text[: found.start()] + ERASED + text[found.end() :]
        is_still_there = any(self._found(names.key(text.replace(ERASED, " ")), is_about_them))
        return ERASED if is_still_there else text  # Such as Groß, whose key is gross.

    def may_be_in_file(self, data: bytes) -> bool:
        """A file that cannot be searched may name anyone."""
        if data.startswith(b"PK"):
            text = _workbook_text(data)
            return text is None or self.is_in(text)
        is_utf_16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if is_utf_16 else "utf-8", errors="replace")
        hides_accents = "\ufffd" in text or "\\u" in text  # A legacy code page, or JSON's escapes.
        return "\0" in text or self.is_in(text) or (hides_accents and not all(map(str.isascii, self._keys)))


def _workbook_text(data: bytes) -> str | None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
                return None
            xml = b" ".join(archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        return None
    # Only the text between tags, since tags hold words such as Default and Normal.
    return html.unescape(re.sub("<[^<>]*>", "\n", xml.decode(errors="replace")))


def _is_named_in(search: NameSearch, value: object) -> bool:
    if isinstance(value, Person):  # Their account says who they are, whatever they were called.
        return search.is_in(str(value.discord_id))
    if isinstance(value, str):
        return search.is_in(value)
    if isinstance(value, bytes):
        return search.may_be_in_file(value)
    if isinstance(value, BaseModel) or is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        value = [*value.values()]
    return isinstance(value, list | tuple) and any(_is_named_in(search, part) for part in value)


def drop_proposals(ctx: Context, search: NameSearch) -> None:
    """Those that name the person lapse. Everyone else's still work."""
    for proposal_id, kind in stored_proposals.kinds(ctx.db, ctx.server.id).items():
        proposal = Proposal.kinds.get(kind)  # The command line has not loaded every kind.
        payload = stored_proposals.payload(ctx.db, proposal_id)
        if _is_named_in(
            search, proposal.model_validate_json(payload) if proposal else json.loads(payload, parse_int=str)
        ):
            stored_proposals.remove(ctx.db, ctx.server.id, proposal_id)
