"""Finds a person's name in free text, in files and in stored proposals, so that it can be erased."""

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
from bot.storage import accounts, players
from bot.storage import proposals as stored_proposals
from bot.storage.players import Player

ERASED = "[erased]"
MOST_UNPACKED_BYTES = 20 << 20
# Only Latin letters beside a name stop it from matching. In other scripts a name may run into the next word, or take
# an ending.
_LATIN = "A-Za-zÀ-ÖØ-öø-ɏ"


def _any_of(words: Sequence[str], exactly: Sequence[str] = ()) -> re.Pattern[str]:
    """Returns a pattern for any of `words` in any letter case, or of `exactly` as written, trying the longest first."""
    forms = {word: re.escape(word) for word in exactly} | {word: f"(?i:{re.escape(word)})" for word in words}
    longest_first = "|".join(forms[word] for word in sorted(forms, key=len, reverse=True))
    return re.compile(rf"(?<![{_LATIN}])(?:{longest_first})(?![{_LATIN}])")


class NameSearch:
    """Searches text for one person's names. A word that is part of another player's name there means that player."""

    def __init__(self, whole: Sequence[str], parts: Sequence[str], others: Sequence[str]) -> None:
        """`whole` holds the person's full names, `parts` the words in them, and `others` other players' names."""
        self._keys = {names.key(word) for word in (*whole, *parts)}
        own = _any_of([*whole, *parts])
        others = [name for name in others if own.search(name) or own.search(names.key(name))]
        self._others = set(map(names.key, others))
        capitalised = [form for part in parts if len(part) > 2 for form in (part.title(), part.upper())]
        self._anywhere = _any_of([*whole, *others, *self._others], exactly=capitalised)
        self._in_any_case = _any_of([*whole, *parts, *self._keys, *others, *self._others])

    @classmethod
    def of(cls, ctx: Context, records: Sequence[Player]) -> "NameSearch":
        """Builds a search for one person's present and former names, Discord ids and Lichess usernames."""
        whole = [name for r in records for name in (r.name, names.key(r.name), *players.former_names(ctx.db, r.id))]
        parts = [part for name in whole for part in re.findall(r"[^\W\d_]{2,}", name)]
        whole += [str(record.discord_id) for record in records if record.discord_id]
        whole += [account.username for record in records for account in accounts.of_record(ctx.db, record.id)]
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
        """Returns whether the text may name the person.

        Any part of the name counts, in any case and with any spacing, since little is lost by a false alarm.
        """
        folded = names.key(re.sub("[\t\r\n]", "|", text))  # Two cells must not read as someone else's full name.
        if not any(key in folded for key in self._keys):  # This spares most large files the slower pattern.
            return False
        return any(names.key(found[0]) not in self._others for found in self._in_any_case.finditer(folded))

    def erased_from(self, text: str, *, is_about_them: bool) -> str:
        """Returns the text with the person's names replaced by `ERASED`, or only `ERASED` if a name would remain.

        A part of a name is replaced if it is capitalised or in capitals, or in any case if the text is about the
        person.
        """
        for found in reversed(list(self._found(text, is_about_them))):
            text = text[: found.start()] + ERASED + text[found.end() :]
        is_still_there = any(self._found(names.key(text.replace(ERASED, " ")), is_about_them))
        # A name remains if it is spelt in a way that only its key matches, as Groß has the key gross.
        return ERASED if is_still_there else text

    def may_be_in_file(self, data: bytes) -> bool:
        """Returns whether a file may name the person. A file that cannot be searched is assumed to."""
        if data.startswith(b"PK"):
            text = _workbook_text(data)
            return text is None or self.is_in(text)
        is_utf_16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = data.decode("utf-16" if is_utf_16 else "utf-8", errors="replace")
        hides_accents = "\ufffd" in text or "\\u" in text  # A legacy code page or JSON's escapes can do so.
        return "\0" in text or self.is_in(text) or (hides_accents and not all(map(str.isascii, self._keys)))


def _workbook_text(data: bytes) -> str | None:
    """Returns the text in a zipped workbook, or None if the workbook is unreadable or too large to unpack."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_UNPACKED_BYTES:
                return None
            xml = b" ".join(archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        return None
    # Only the text between tags is kept, since tags hold words such as Default and Normal.
    return html.unescape(re.sub("<[^<>]*>", "\n", xml.decode(errors="replace")))


def _is_named_in(search: NameSearch, value: object) -> bool:
    if isinstance(value, Person):  # A member is identified by their Discord id, whatever their nickname was.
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
    """Deletes the stored proposals that may name the person, and leaves all others working."""
    for proposal_id, kind in stored_proposals.kinds(ctx.db, ctx.server.id).items():
        proposal = Proposal.kinds.get(kind)  # The command line has not loaded every kind.
        payload = stored_proposals.payload(ctx.db, proposal_id)
        if _is_named_in(
            search, proposal.model_validate_json(payload) if proposal else json.loads(payload, parse_int=str)
        ):
            stored_proposals.remove(ctx.db, ctx.server.id, proposal_id)
