"""A Discord message as terminal text."""

import re
from datetime import UTC, datetime

import discord

from bot.demo.lines import buttons_of, menus_of

_MARKUP = re.compile(r"\\(.)|\*+|`|^## |[\u200b\u200e]", re.MULTILINE)


def _plain(markdown: str) -> str:
    text = re.sub(r"<t:([0-9]+):R>", lambda t: f"at {datetime.fromtimestamp(int(t[1]), UTC):%d %b %H:%M} UTC", markdown)
    return _MARKUP.sub(r"\1", re.sub("(?m)^> ", "  ", text)).replace("\u00a0", " ")


def text_of(message: discord.Message) -> str:
    parts = ["(only you can see this)"] if message.flags.ephemeral else []
    parts += [" ".join(f"@{user.name}" for user in message.mentions)]
    for embed in message.embeds:
        parts += [embed.title or "", _plain(embed.description or "")]
        parts += [f"\n{_plain(field.name or '')}\n{_plain(field.value or '')}" for field in embed.fields]
        parts += [f"— {embed.footer.text}" if embed.footer.text else ""]
    parts += [f"(file: {file.filename}, {file.size} bytes)" for file in message.attachments]
    parts += [f"[{menu.placeholder} ▾ {' | '.join(o.label for o in menu.options)}]" for menu in menus_of(message)]
    parts += [" ".join(f"[{label}]" for label in buttons_of(message))]
    return "\n".join(filter(None, parts))
