"""Upgrades or restores a database, and is stopped on the way: python -m tests.released.stopping PATH WORK HOW WHEN"""

import itertools
import os
import signal
import sys
from pathlib import Path

from bot.errors import Refusal
from bot.storage import opening, restoring


def kill_before(step, events):
    """Every step that opens, makes, moves or deletes a file raises one of Python's audit events first."""
    steps = itertools.count(1)
    sys.addaudithook(lambda event, _: event in events and next(steps) == step and os._exit(9))


def limit_files(most_bytes, past_it):
    import resource

    signal.signal(signal.SIGXFSZ, past_it)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))


if __name__ == "__main__":
    _, path, work, how, when = sys.argv
    sys.dont_write_bytecode = True
    match how:
        case "kill":
            kill_before(int(when), ("sqlite3.connect", "os.mkdir", "os.rename", "os.remove", "shutil.rmtree"))
        case "kill at renames":
            kill_before(int(when), ("os.rename",))
        case _:
            limit_files(int(when), signal.SIG_IGN if how == "full disk" else signal.SIG_DFL)
    try:
        if work == "upgrade":
            opening.make_ready(Path(path))
        else:
            restoring.restore_all(Path(path), Path(__file__).with_name("format_2_servers.sqlite"))
    except Refusal as refusal:
        sys.exit(str(refusal))
