"""Users' text, made safe to stand in Discord's markdown."""

import re
from functools import lru_cache

from bot.ladder.names import tidy

# discord.py's own escaper leaves mentions, links, timestamps and lists alone.
_MARKUP = re.compile(r"[\\*_~`|<>\[\]]|^[#+-](?=[#\s])|(?<=^[0-9])\.(?= )|(?<=^[0-9]{2})\.(?= )")
# Where a zero-width space breaks a ping or a link. An invitation needs no https, only a domain and a path.
_SEAMS = re.compile(r"(?<=@)(?=everyone|here)|(?<=:)(?=//)|(?<=www)(?=\.)|(?<=\w\.)(?=[a-z]{2,}/|gg\b)", re.IGNORECASE)
_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+(?: [\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+)*"
)


@lru_cache(maxsize=1024)  # Labels and footers come again and again.
def inert(text: str) -> str:
    """For where Discord draws no markdown: a footer, a title, a button or a menu."""
    text = _SEAMS.sub("\u200b", tidy(text))
    # A left-to-right mark after Arabic or Hebrew keeps the numbers beside a name in their order.
    return _RIGHT_TO_LEFT.sub("\\g<0>\u200e", text)


@lru_cache(maxsize=1024)  # A table's names come again and again.
def escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", inert(text))


def bold(text: str) -> str:
    return f"**{escape(text)}**"


def relative_time(at: int) -> str:
    """Discord shows it as “in 2 days”, and keeps it current."""
    return f"<t:{at // 1000}:R>"
