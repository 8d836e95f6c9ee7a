"""The real command line with quick rounds, and with faults that a test switches on through files in its folder."""

from functools import partial
from pathlib import Path

from bot import cli, host
from bot.storage import proposals
from bot.upkeep import clock

_now, _remove_before = clock.now, proposals.remove_before


def _stepped_now():
    return _now() + 3_600_000 * len(list(Path().glob("hour-*")))


def _faulty_removal(*arguments):
    if Path("fault").exists():
        raise ZeroDivisionError
    _remove_before(*arguments)


if __name__ == "__main__":
    host.ROUND_SECONDS = 0.1
    host.LadderBot = partial(host.LadderBot, gather_seconds=0.05)
    clock.now, proposals.remove_before = _stepped_now, _faulty_removal
    cli.main()
