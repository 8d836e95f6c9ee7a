"""Starts a module as `python -m` would, in a fork of a process that has imported the bot. That saves a second each."""

import asyncio
import multiprocessing
import os
import runpy
import sys

from tests.standin import start_afresh, until


def _run(module, arguments, cwd, env, log):
    os.dup2(log.fileno(), 2)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = [module, *arguments]
    runpy.run_module(module, run_name="__main__")


class Forked:
    """Has as much of asyncio's Process as the tests use."""

    def __init__(self, process, pipe, stderr):
        self._process, self._pipe, self.stderr = process, pipe, stderr
        self.pid, self.kill, self.terminate = process.pid, process.kill, process.terminate

    @property
    def returncode(self):
        return self._process.exitcode

    def send_signal(self, number):
        os.kill(self.pid, number)

    async def wait(self):
        """Waits for its workers too, which hold its pipe open."""
        await until(lambda: self.returncode is not None and self._pipe.is_closing())
        await asyncio.sleep(0)  # The pipe closes on the event loop's next turn.
        return self.returncode


async def start_forked(module, *arguments, cwd, env):
    if sys.platform != "linux":  # Windows cannot fork, and on macOS it is unsafe.
        return await start_afresh(module, *arguments, cwd=cwd, env=env)
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["bot.cli", "bot.host", "pytest"])
    (reading, writing), stderr = context.Pipe(duplex=False), asyncio.StreamReader()
    with writing:
        process = context.Process(target=_run, args=(module, arguments, cwd, dict(env), writing))
        process.start()
    pipe, _ = await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(stderr), reading)
    return Forked(process, pipe, stderr)
