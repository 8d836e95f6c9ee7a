"""How much processor time and how many writes one server may use, so that it cannot starve the others."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Callable

from bot.config import Limits
from bot.errors import Busy
from bot.language import tr_count

# An empty allowance refills completely in this many seconds.
SLOW_SECONDS_RETURN_IN = 4 * 60
WRITES_RETURN_IN = 24 * 60 * 60


def _try_again_in(seconds: int) -> str:
    if seconds < 100:
        return tr_count("Try again in {count} second.", "Try again in {count} seconds.", seconds)
    return tr_count("Try again in {count} minute.", "Try again in {count} minutes.", math.ceil(seconds / 60))


class _Overdrawn(Busy):
    """A quota's refusal. It is worded only when shown, since upkeep's refusals go to the host's log, in English."""

    def __init__(self, cause: Callable[[], str], seconds: int) -> None:
        self._cause, self._seconds = cause, seconds

    def __str__(self) -> str:
        return f"{self._cause()} {_try_again_in(self._seconds)}"


class Allowance:
    """An amount that a server may spend, and that refills at an even rate.

    It may be overdrawn, since a job's cost is known only afterwards.
    """

    def __init__(self, most: float, returns_in_seconds: int) -> None:
        self._seconds_each, self._returns_in = returns_in_seconds / most, returns_in_seconds
        self._full_again_at = 0.0

    def spend(self, amount: float) -> None:
        self._full_again_at = max(self._full_again_at, time.monotonic()) + amount * self._seconds_each

    @property
    def seconds_to_wait(self) -> int:
        # Rounded first, or a float's last bit would make a whole second of an allowance that is just used up.
        return max(0, math.ceil(round(self._full_again_at - self._returns_in - time.monotonic(), 6)))

    def require(self, cause: Callable[[], str]) -> None:
        """Refuses if the allowance is overdrawn. `cause` gives a whole sentence."""
        if seconds := self.seconds_to_wait:
            raise _Overdrawn(cause, seconds)


class Quota:
    """One server's allowances, and locks that give it one job at a time in each queue, so that servers take turns."""

    def __init__(self, limits: Limits) -> None:
        self.seconds = Allowance(limits.slow_seconds, SLOW_SECONDS_RETURN_IN)
        self.writes = Allowance(limits.max_daily_writes, WRITES_RETURN_IN)
        self.turns: defaultdict[object, asyncio.Lock] = defaultdict(asyncio.Lock)
