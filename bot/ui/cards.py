"""Replies as plain data, held within Discord's limits."""

import asyncio
import hashlib
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle, ChannelType

from bot.language import tr
from bot.render import typesetting
from bot.render.document import Document, Drawing
from bot.services.core.paging import Page
from bot.ui.actions import Action
from bot.ui.text import inert

BLUE, GREEN, AMBER, RED, GREY = 0x5865F2, 0x2DA562, 0xF0B232, 0xDA373C, 0x80848E
_TITLE, _DESCRIPTION, _FIELD, _FOOTER, _WHOLE, _LABEL = 256, 4096, 1024, 400, 6000, 80


MOST_OPTIONS, MOST_IN_A_ROW = 25, 5
MOST_MENTIONS = 80  # As many as a message's 2,000 characters hold. Only a round can have more.


class Button(NamedTuple):
    label: str
    action: Action
    style: ButtonStyle = ButtonStyle.secondary
    disabled: bool = False

    def __reduce__(self) -> tuple[object, ...]:
        """A worker may draw it, and discord.py's enums do not pickle."""
        return _button, (self.label, self.action, self.style.value, self.disabled)

    def item(self, row: int) -> discord.ui.Item[Any]:
        label, custom_id = inert(self.label)[:_LABEL], self.action.custom_id
        return discord.ui.Button(label=label, custom_id=custom_id, style=self.style, disabled=self.disabled, row=row)


def _button(label: str, action: Action, style: int, disabled: bool) -> Button:
    return Button(label, action, ButtonStyle(style), disabled)


class Option(NamedTuple):
    label: str
    value: int | str
    hint: str | None = None
    is_chosen: bool = False

    def item(self) -> discord.SelectOption:
        label = inert(self.label)[:_LABEL] or "…"
        return discord.SelectOption(label=label, value=str(self.value), description=self.hint, default=self.is_chosen)


class Menu(NamedTuple):
    """It fills a row by itself."""

    placeholder: str
    action: Action
    options: Sequence[Option | tuple[str, int | str]]  # Each at least a label and a value; at most MOST_OPTIONS.
    many: bool = False
    may_be_empty: bool = False  # Its last tick can be taken away.

    def item(self, row: int) -> discord.ui.Item[Any]:
        return discord.ui.Select(
            custom_id=self.action.custom_id,
            placeholder=inert(self.placeholder)[:_LABEL],
            options=[Option(*option).item() for option in self.options],
            min_values=0 if self.may_be_empty else 1,
            max_values=len(self.options) if self.many else 1,
            row=row,
        )


class ChannelMenu(NamedTuple):
    """The server's text channels, with its threads unless `has_threads` is off. It fills a row by itself."""

    placeholder: str
    action: Action
    has_threads: bool = True

    def item(self, row: int) -> discord.ui.Item[Any]:
        threads = [ChannelType.public_thread, ChannelType.private_thread] if self.has_threads else []
        kinds, custom_id = [ChannelType.text, ChannelType.news, *threads], self.action.custom_id
        return discord.ui.ChannelSelect(custom_id=custom_id, placeholder=self.placeholder, channel_types=kinds, row=row)


class MemberMenu(NamedTuple):
    """The server's members. It fills a row by itself."""

    placeholder: str
    action: Action

    def item(self, row: int) -> discord.ui.Item[Any]:
        return discord.ui.UserSelect(custom_id=self.action.custom_id, placeholder=self.placeholder, row=row)


class RoleMenu(NamedTuple):
    """The server's roles. It fills a row by itself."""

    placeholder: str
    action: Action

    def item(self, row: int) -> discord.ui.Item[Any]:
        return discord.ui.RoleSelect(custom_id=self.action.custom_id, placeholder=self.placeholder, row=row)


class File(NamedTuple):
    name: str
    data: bytes


Row = Sequence[Button | Menu | ChannelMenu | MemberMenu | RoleMenu]


@dataclass(frozen=True)
class Reply:
    embed: discord.Embed
    rows: Sequence[Row] = ()
    private: bool = False
    ping: Sequence[int] = ()
    ping_role: int | None = None
    file: File | None = None
    picture: Document | Drawing | None = None  # `drawn` makes a file of it.
    is_live: bool = False  # It shows the ladder as it stands, so any change on the server may outdate it.
    is_spent: bool = False  # The message has done its job, and upkeep deletes it.
    keeps_files: bool = False  # As an edit, it leaves the files that the message has.

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr((self.embed.to_dict(), self.rows, self.picture)).encode()).hexdigest()

    async def drawn(self) -> "Reply":
        if self.picture is None:
            return self
        data = await asyncio.to_thread(typesetting.for_a_message, self.picture)
        embed = self.embed.copy().set_image(url="attachment://picture.png")
        return replace(self, embed=embed, file=File("picture.png", data), picture=None)

    def _view(self) -> discord.ui.View | None:
        if not any(self.rows):
            return None
        view = discord.ui.View(timeout=None)
        for row, controls in enumerate(filter(None, self.rows)):
            for control in controls:
                view.add_item(control.item(row))
        view.stop()  # discord.py keeps a live view in memory. Clicks are routed by their id instead.
        return view

    def _files(self) -> list[discord.File]:
        return [discord.File(io.BytesIO(self.file.data), self.file.name)] if self.file else []

    def for_sending(self) -> dict[str, Any]:
        parts: dict[str, Any] = {"view": self._view(), "files": self._files()}
        users = self.ping[:MOST_MENTIONS]
        roles = [self.ping_role] if self.ping_role else []
        if users or roles:
            parts["content"] = " ".join([*(f"<@&{role}>" for role in roles), *(f"<@{user}>" for user in users)])
            parts["allowed_mentions"] = discord.AllowedMentions(
                everyone=False, roles=list(map(discord.Object, roles)), users=list(map(discord.Object, users))
            )
        return {"embed": self.embed} | {name: part for name, part in parts.items() if part}

    def further_mentions(self, link: str, mentioned: int) -> "Reply":
        """A message for the next people in `ping`, when the first `mentioned` have filled earlier ones."""
        subject = (self.embed.description or "").partition("\n")[0][:_FIELD]
        lines = [subject, tr("[The message above]({link}) is for you too.", link=link)]
        colour = self.embed.colour.value if self.embed.colour else BLUE
        return Reply(card(self.embed.title or "", lines, colour=colour), ping=self.ping[mentioned:][:MOST_MENTIONS])

    def without_file(self, why: str) -> "Reply":
        embed = self.embed.copy().set_image(url=None)
        return replace(self, embed=embed.add_field(name=tr("No file"), value=why, inline=False), file=None)

    def for_editing(self) -> dict[str, Any]:
        files = {} if self.keeps_files and not self.file else {"attachments": self._files()}
        return {"content": None, "embed": self.embed, "view": self._view(), **files}


def message_link(server_id: int | None, channel_id: int | None, message_id: int | None) -> str:
    return f"https://discord.com/channels/{server_id}/{channel_id}/{message_id}"


def _width(text: str) -> int:
    """In UTF-16 units, the stricter of the two ways to count."""
    return len(text.encode("utf-16-le", "replace")) // 2


def _fitted(lines: Sequence[str], room: int) -> tuple[str, Sequence[str]]:
    """As many whole lines as fit, and the rest."""
    text = "\n".join(lines)
    if _width(text) <= room:
        return text, ()
    used = 0
    for count, line in enumerate(lines):
        used += _width(line) + 1
        if used > room and count:
            return "\n".join(lines[:count]), lines[count:]
        if used > room:
            return f"{line[: room // 2 - 1]}…", lines[1:]
    return text, ()


def card(
    title: str,
    lines: Sequence[str] = (),
    fields: Iterable[tuple[str, Sequence[str]]] = (),
    *,
    footer: str = "",
    colour: int = BLUE,
) -> discord.Embed:
    """Users' text belongs in lines, escaped, or in the footer, which has no markdown. Never in a title."""
    description, rest = _fitted(lines, _DESCRIPTION - 2)
    embed = discord.Embed(title=title[:_TITLE], description=description + ("\n…" if rest else ""), colour=colour)
    footer = inert(footer)[:_FOOTER]
    if footer:
        embed.set_footer(text=footer)
    room = _WHOLE - _width(title + description + footer) - 20
    for name, rest in fields:
        while rest:
            if room - len(name) < 200 or len(embed.fields) == 24:
                return embed.add_field(name="…", value=tr("Cut short"), inline=False)
            value, rest = _fitted(rest, min(_FIELD, room - len(name)))
            embed.add_field(name=name, value=value, inline=False)
            room -= len(name) + _width(value)
            name = "\u200b"
    return embed


def notice(text: str, colour: int = GREY) -> Reply:
    """One private sentence, already escaped."""
    return Reply(card("", [text], colour=colour), private=True)


def pager(page: Page, turn: Callable[[int], Action]) -> list[Button]:
    if page.last == 1:
        return []
    return [
        Button(tr("Previous", context="page"), turn(page.number - 1), disabled=page.number == 1),
        Button(tr("Next", context="page"), turn(page.number + 1), disabled=page.number == page.last),
    ]


def footer_of(*parts: str | None, page: Page | None = None) -> str:
    paging = tr("page {number} of {last}", number=page.number, last=page.last) if page and page.last > 1 else None
    return " · ".join(filter(None, (*parts, paging)))
