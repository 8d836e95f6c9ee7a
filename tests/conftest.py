import gc
import logging
import os
import sys

import pytest
from hypothesis import HealthCheck, settings

from bot.demo.club import simulated
from bot.demo.lichess import LichessStandIn
from bot.pairing.registry import FORMATS
from bot.services.events import finding, loading, updates
from bot.storage import catalogue, connections, files, pairings, server_file
from bot.storage.database import Database
from tests.club import Club
from tests.pairing.made_up import EVERY_FORMAT
from tests.pseudo_language import Audit

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Python's container images often set this. Each process that a test starts would then compile the whole bot again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Adds two workers, since tests spend much of their time waiting: for the real process, or for simcord to settle."""
    return (yield) + 2


def pytest_collection_finish():
    """Keeps the garbage collector from walking every module and collected test again and again."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(autouse=True)
def no_logged_errors(caplog, request):
    """The bot turns a crash into a log line and a polite reply, which no test may overlook."""
    yield
    errors = [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    if not getattr(request.node, "expects_errors", False):
        assert not errors


@pytest.fixture(autouse=True)
def no_host_settings(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in ("DISCORD_TOKEN", "SHARD_COUNT", "SHARD_IDS", "PUBLISH_FOLDER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LICHESS_URL", "off")
    monkeypatch.setenv("DATABASE_PATH", str(tmp_path / "ladder.db"))


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch, request):
    """Only a power cut could tell an unsynced commit from a synced one. Processes that a test starts still sync."""

    def connect(*arguments, **options):
        db = connections.connect(*arguments, **options)
        db.execute("PRAGMA synchronous = OFF")
        return db

    if not request.node.get_closest_marker("durable"):
        for module in (catalogue, files, server_file):
            monkeypatch.setattr(module, "connect", connect)


@pytest.fixture(autouse=True)
def no_stale_events(monkeypatch):
    """A use case reads an event once and then only what it has changed, which must equal reading it all again."""
    read_roster, read_pairings = loading.read_roster, pairings.of_event

    def checked(load):
        def load_and_compare(ctx, event_id, *changed):
            loaded, fresh = load(ctx, event_id, *changed), read_roster(ctx, finding.find(ctx, event_id))
            assert loading.with_pairings(loaded, []) == loading.with_pairings(fresh, [])
            assert not changed or loaded.pairings == read_pairings(ctx.db, event_id)
            return loaded

        return load_and_compare

    for name in ("last_roster", "load_changed"):
        monkeypatch.setattr(updates, name, checked(getattr(loading, name)))


@pytest.fixture
def made_up_formats(monkeypatch):
    for key, rules in EVERY_FORMAT.items():
        monkeypatch.setitem(FORMATS, key, rules)


@pytest.fixture
async def database(tmp_path):
    async with Database(tmp_path / "ladder.db") as opened:
        yield opened


@pytest.fixture
def pseudo_language(monkeypatch, request):
    """Fails a test in which the bot shows text that is not marked for translation."""
    if request.node.get_closest_marker("real_languages"):
        yield
        return
    audit = Audit(monkeypatch)
    yield
    expected = [word for marker in request.node.iter_markers("untranslated") for word in marker.args]
    assert audit.unmarked(expected) == {}
    assert audit.labels_too_long() == []


@pytest.fixture
async def club(tmp_path, pseudo_language):
    async with LichessStandIn() as lichess, simulated(tmp_path / "ladder.db", lichess_url=lichess.url) as env:
        made = await Club.found(env)
        made.lichess = lichess
        yield made
        await made.assert_equals_a_rebuild()


@pytest.fixture
def cli(monkeypatch, capsysbinary):
    """Runs the command line, and returns what it printed. A refusal is a SystemExit with its one line."""
    from bot.cli import main

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["club-ladder", *map(str, arguments)])
        capsysbinary.readouterr()
        with pytest.raises(SystemExit) as ending:
            main()
        if ending.value.code:
            raise ending.value
        return capsysbinary.readouterr().out.decode()

    return run
