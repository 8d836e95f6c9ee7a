"""Widths of text in ems, estimated for Noto Sans, because a page without scripts cannot measure its own text."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

_JOINER = "\u200d"
_FLAG_HALF = re.compile("[\U0001f1e6-\U0001f1ff]")
_SKIN_TONE_OR_TAG = re.compile("[\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")
_EMOJI = re.compile("[\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff]")
_BROAD_SCRIPT = re.compile("[\u0b80-\u0d7f\u1000-\u109f]")  # Tamil, Telugu, Kannada, Malayalam and Burmese.
_WIDTHS = {
    letter: width
    for letters, width in (
        (" !'’,.:;|ijlIJ", 0.28),
        ("()[]-/frt", 0.38),
        ("cksvxyzEFLST", 0.53),
        ("…%&wæжмфшщыюФЫ", 0.82),
        ("@mMWÆŒœЖШЩЮЉЊљњ—", 0.98),
    )
    for letter in letters
}
_BOLD = 1.08


def _signs(text: str) -> list[str]:
    """Splits a text into what a reader sees as one sign each, so that no cut parts an accent, a flag or an emoji."""
    signs: list[str] = []
    for letter in text:
        is_attached = letter == _JOINER or unicodedata.category(letter)[0] == "M" or _SKIN_TONE_OR_TAG.match(letter)
        ends_a_flag = signs and _FLAG_HALF.fullmatch(signs[-1]) and _FLAG_HALF.match(letter)
        joins_an_emoji = signs and signs[-1].endswith(_JOINER) and _EMOJI.match(letter)
        if signs and (is_attached or ends_a_flag or joins_an_emoji):
            signs[-1] += letter
        else:
            signs.append(letter)
    return signs


def _sign_width(sign: str) -> float:
    if _EMOJI.search(sign):
        return 1.25
    letter = unicodedata.normalize("NFD", sign)[0]
    if unicodedata.east_asian_width(letter) in ("W", "F") or _BROAD_SCRIPT.match(letter):
        own = 1.0
    else:
        own = _WIDTHS.get(letter, 0.72 if letter.isupper() else 0.59)
    return own + 0.4 * sum(unicodedata.category(mark) == "Mc" for mark in sign)


def width(text: str, *, is_bold: bool = False) -> float:
    return sum(map(_sign_width, _signs(text))) * (_BOLD if is_bold else 1)


def _cut(name: str, room: float, ending: str) -> str:
    """Keeps at least the first sign, so that no player vanishes from a team."""
    if width(name) <= room:
        return name
    signs = _signs(name)
    kept = max(1, sum(end <= room - width(ending) for end in accumulate(map(_sign_width, signs))))
    return name if kept == len(signs) else "".join(signs[:kept]).rstrip() + ending


def shortened(names: Sequence[str], room: float) -> str:
    """Joins a team's names within `room` ems. Each has an equal share, and a short one leaves its rest to the others.

    A team of three or more that does not fit has no spaces or ellipses, since they would leave no room for letters.
    """
    if width(whole := " + ".join(names)) <= room:
        return whole
    between, ending = (" + ", "…") if len(names) <= 2 else ("+", "")
    room -= width(between) * (len(names) - 1)
    fitted = list(names)
    for done, index in enumerate(sorted(range(len(names)), key=lambda index: width(names[index]))):
        fitted[index] = _cut(names[index], room / (len(names) - done), ending)
        room -= width(fitted[index])
    return between.join(fitted)
