"""How numbers are written: halves round away from zero, no separators, no minus zero.

The decimal mark is the spoken language's, so these are for people to read, and not for storing.
"""

from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from bot.language import spoken, tr

_UNITS = [Decimal(1).scaleb(-places) for places in range(10)]


@lru_cache(maxsize=256)  # A working shows most of its figures several times.
def rounded(value: float, places: int = 0) -> Decimal:
    # Nine decimals first, so that binary noise cannot turn a true half into 0.4999...
    return Decimal(f"{value:.9f}").quantize(_UNITS[places], ROUND_HALF_UP) + 0


def whole(value: float) -> int:
    return int(value + (0.5000000005 if value > 0 else -0.5000000005))


def with_decimal_mark(number: str) -> str:
    """Swaps decimal points for the spoken language's mark.

    Babel's own formatting rounds halves to even, and takes longer than all the rest of a calculator's answer.
    """
    return number.replace(".", spoken().decimal_mark)


def fixed(value: float, places: int) -> str:
    return with_decimal_mark(f"{rounded(value, places):f}")


def signed(value: float, places: int = 1) -> str:
    return with_decimal_mark(f"{rounded(value, places):+f}")


def plain(value: float, places: int = 2) -> str:
    """Without trailing zeros: 1500, 1520.48, 0.5."""
    return with_decimal_mark(f"{rounded(value, places).normalize():f}")


def general(value: float) -> str:
    """To six significant figures, for a setting or a typed number of any size: 32, 0.001, 1e+20."""
    return with_decimal_mark(f"{value:g}")


def percentage(figure: object) -> str:
    """Adds the sign to a figure that is written already. Several languages put a space before it."""
    return tr("{percent}%", percent=figure)


def term(value: float, places: int = 2) -> str:
    """As an operand: a negative number stands in brackets."""
    text = plain(value, places)
    return f"({text})" if text.startswith("-") else text


def move(before: float, after: float) -> str:
    return f"{whole(before)} → {whole(after)} ({signed(after - before)})"
