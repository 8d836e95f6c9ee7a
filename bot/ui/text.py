"""Users' text, made safe to stand in Discord's markdown."""

import re

from bot.ladder.names import tidy

# discord.py's own escaper leaves mentions, links, timestamps and lists alone.
_MARKUP = re.compile(r"[\\*_~`|<>\[\]]|^[#+-](?=[#\s])|(?<=^[0-9])\.(?= )|(?<=^[0-9]{2})\.(?= )")
_SEAMS = re.compile(r"(?<=@)(?=everyone|here)|(?<=:)(?=//)|(?<=discord\.)(?=gg|com)|(?<=www)(?=\.)", re.IGNORECASE)
_RIGHT_TO_LEFT = re.compile(
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+(?: [\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+)*"
)


def escape(text: str) -> str:
    text = _SEAMS.sub("\u200b", _MARKUP.sub(r"\\\g<0>", tidy(text)))
    # A left-to-right mark after Arabic or Hebrew keeps the numbers beside a name in their order.
    return _RIGHT_TO_LEFT.sub("\\g<0>\u200e", text)


def bold(text: str) -> str:
    return f"**{escape(text)}**"


def relative_time(at: int) -> str:
    """Discord shows it as “in 2 days”, and keeps it current."""
    return f"<t:{at // 1000}:R>"
