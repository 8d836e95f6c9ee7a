"""Processes for slow work, which on a thread would share the interpreter and the memory with every server.

A job and its answers are pickled through the process's pipes. concurrent.futures' pool can neither stop one job nor
pass its progress on, and its processes outlive a killed parent.
"""

import asyncio
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from time import monotonic  # By name, since simcord replaces time.monotonic and a worker rests in real time.
from typing import Any, NamedTuple, TypeVar

from bot.errors import Unavailable
from bot.language import Language, Phrase, speak, spoken

T = TypeVar("T")
Progress = Callable[[str], object]

_IDLE_SECONDS = 300  # Then the process ends, and gives its memory back.
_OUT_OF_MEMORY = Phrase("That was stopped, most likely for lack of memory.")
_INTERRUPTED = Phrase("That was stopped, because the bot is stopping.")


class Limits(NamedTuple):
    """What a worker is started with. Only Linux applies them."""

    memory_mb: int
    niceness: int


def no_progress(_text: str) -> None:
    """Ignores progress. Unlike a lambda, it can be pickled."""


def _stopped(cause: Phrase) -> Unavailable:
    return Unavailable(
        Phrase(
            "{cause} If it was a change, it is saved whole or not at all: /fix log shows which. "
            "Tell whoever hosts the bot.",
            cause=cause,
        )
    )


class _Worker:
    def __init__(self, limits: Limits) -> None:
        self.limits, self._rests_since = limits, monotonic()
        self._cause = _OUT_OF_MEMORY  # If the process ends during a job.
        self._listener = ThreadPoolExecutor(1)  # Its own, since it may wait for minutes.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, *map(str, limits)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )

    @property
    def is_ready(self) -> bool:
        """One that is about to end by itself is not."""
        return self._process.poll() is None and monotonic() - self._rests_since < _IDLE_SECONDS - 10

    def _converse(self, job: bytes, progress: Progress) -> Any:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(job)
        self._process.stdin.flush()
        while True:
            kind, content = pickle.load(self._process.stdout)
            if kind == "failure":
                raise RuntimeError(f"A worker failed:\n{content}")
            if kind == "result":
                self._rests_since = monotonic()
                return content
            progress(content)

    async def run(self, job: Callable[[Progress], T], progress: Progress, most_seconds: float) -> T:
        sent = pickle.dumps((spoken(), job))
        answer = asyncio.get_running_loop().run_in_executor(self._listener, self._converse, sent, progress)
        try:
            result: T = await asyncio.wait_for(answer, most_seconds)
        except TimeoutError as error:
            raise _stopped(
                Phrase("That was stopped after {minutes} minutes.", minutes=f"{most_seconds / 60:g}")
            ) from error
        except (EOFError, OSError, pickle.UnpicklingError) as error:  # On Windows, a broken pipe is a plain OSError.
            raise _stopped(self._cause) from error
        return result

    def interrupt(self) -> None:
        self._cause = _INTERRUPTED
        self._process.kill()

    def stop(self) -> None:
        self._process.kill()
        self._listener.shutdown()
        with suppress(OSError), self._process:  # Closes its pipes, and waits for it.
            pass


_resting: list[_Worker] = []
_working: set[_Worker] = set()


def interrupt_all() -> None:
    for worker in _working:
        worker.interrupt()


async def run(job: Callable[[Progress], T], progress: Progress, limits: Limits, most_seconds: float) -> T:
    """Each call has a process to itself, so the caller decides how many run at once."""
    for spent in [worker for worker in _resting if not worker.is_ready]:
        _resting.remove(spent)
        spent.stop()
    if worker := next((worker for worker in reversed(_resting) if worker.limits == limits), None):
        _resting.remove(worker)
    else:
        worker = _Worker(limits)
    _working.add(worker)
    try:
        result = await worker.run(job, progress, most_seconds)
    except BaseException:
        worker.stop()
        raise
    finally:
        _working.remove(worker)
    _resting.append(worker)
    return result


def _take_jobs(jobs: SimpleQueue[Any]) -> None:
    """The pipe closes when the bot ends, however it ends. No work may go on after that."""
    try:
        while True:
            jobs.put(pickle.load(sys.stdin.buffer))
    except EOFError:
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def _do(sent: tuple[Language, Callable[[Progress], T]], progress: Progress) -> T:
    language, job = sent
    speak(language)
    return job(progress)


def _serve() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's print must not get among the answers.

    def say(kind: str, content: object) -> None:
        answers.write(pickle.dumps((kind, content)))
        answers.flush()

    jobs: SimpleQueue[Any] = SimpleQueue()
    threading.Thread(target=_take_jobs, args=(jobs,), daemon=True).start()
    gc.set_threshold(100_000)  # A replay makes millions of tuples, and no cycles.
    while True:
        try:
            say("result", _do(jobs.get(timeout=_IDLE_SECONDS), lambda text: say("progress", text)))
        except (Empty, MemoryError):
            os._exit(0)
        except Exception:
            say("failure", traceback.format_exc())


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the bot, which then ends its workers.
    threading.excepthook = lambda _: os._exit(1)  # Whatever waits for that thread would wait for ever.
    if sys.platform == "linux":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_DATA)
        given = Limits(*map(int, sys.argv[1:]))
        wanted = given.memory_mb << 20
        resource.setrlimit(resource.RLIMIT_DATA, (wanted if most < 0 else min(wanted, most), most))
        os.nice(given.niceness)
    _serve()
