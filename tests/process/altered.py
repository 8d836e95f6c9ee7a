"""The real command line with quick rounds, and with faults that a test switches on through files in its folder."""

from functools import partial
from pathlib import Path

from bot import cli, host
from bot.storage import catalogue
from bot.upkeep import clock

_now, _change_marks = clock.now, catalogue.change_marks


def _stepped_now():
    return _now() + 3_600_000 * len(list(Path().glob("hour-*")))


def _faulty_change_marks(*arguments):
    if Path("fault").exists():
        raise ZeroDivisionError
    return _change_marks(*arguments)


if __name__ == "__main__":
    host.ROUND_SECONDS = 0.1
    host.LadderBot = partial(host.LadderBot, gather_seconds=0.05)
    clock.now, catalogue.change_marks = _stepped_now, _faulty_change_marks
    cli.main()
