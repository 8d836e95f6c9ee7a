import errno

import pytest

from bot import workers
from bot.errors import Unavailable


async def test_a_dead_workers_pipe_is_explained_when_it_fails_as_on_windows(monkeypatch):
    def broken(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(workers._Worker, "_converse", broken)
    with pytest.raises(Unavailable, match="lack of memory"):
        await workers.run(print, print, workers.Limits(1024, 0), 60)
