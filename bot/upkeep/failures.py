"""Letting upkeep go on when one piece of it fails."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bot.errors import Refusal
from bot.storage.connections import for_the_host
from bot.ui.responding import BAD_BODY_CODES, NETWORK_ERRORS

log = logging.getLogger(__name__)


@dataclass
class Attempt:
    has_failed: bool = False


@contextmanager
def logged(outcome: str = "Upkeep will try again") -> Iterator[Attempt]:
    """Ends any error in the log: a warning for an outage or a full disk, and a traceback for a fault of our own."""
    attempt = Attempt()
    try:
        yield attempt
    except Exception as error:
        attempt.has_failed = True
        if isinstance(error, (Refusal, *NETWORK_ERRORS)) and getattr(error, "code", None) not in BAD_BODY_CODES:
            log.warning("%s: %s", outcome, for_the_host(error))
        else:
            log.exception("Upkeep failed")
