"""Files for people follow the server's language, and files for programs do not."""

import asyncio
import io
import re
import sqlite3
import zipfile
from datetime import datetime
from gettext import NullTranslations
from typing import get_args

import pytest
from pypdf import PdfReader

from bot.demo.club import simulated
from bot.errors import Refusal, Unavailable
from bot.language import LANGUAGES, speaking
from bot.render import charts
from bot.render.document import half_points
from bot.services.core.context import Caller
from bot.services.core.runner import Runner
from bot.services.viewing.exporting import Wanted, What, export
from bot.storage.connections import explained_troubles, for_the_host
from tests.club import Club
from tests.cogs.test_events import results, start
from tests.cogs.test_series import round_robin
from tests.cogs.test_tables import enter

pytestmark = pytest.mark.real_languages
FRENCH = LANGUAGES["fr"]


class Bracketed(NullTranslations):
    """A catalogue that changes every message, even one that a real language would leave as it is."""

    def gettext(self, message):
        return f"«{message}»"

    def ngettext(self, singular, plural, number):
        return self.gettext(singular if number == 1 else plural)

    def pgettext(self, context, message):
        return self.gettext(message)

    def npgettext(self, context, singular, plural, number):
        return self.ngettext(singular, plural, number)


@pytest.fixture
def bracketed(monkeypatch):
    monkeypatch.setitem(FRENCH.__dict__, "translations", Bracketed())


def set_language(club, code):
    club.sql("UPDATE servers SET language_code = ?", code)


async def exported(club, *options, **named):
    """In this process, where the catalogue can be replaced."""
    caller = Caller(club.guild.id, club.now, manages_server=True)
    return await Runner(club.env.bot.database, caller).read(export, Wanted(*options, **named))


def timeless(file):
    """A workbook records when it was written."""
    if not file.name.endswith(".xlsx"):
        return file.data
    with zipfile.ZipFile(io.BytesIO(file.data)) as book:
        return {name: book.read(name) for name in book.namelist() if name != "docProps/core.xml"}


async def every_file_for_programs(club):
    files = {}
    for what in get_args(What):
        for file_format in ("csv", "xlsx", "pgn", "trf"):
            try:
                file = await exported(club, what, file_format)
            except Refusal:
                continue
            files[file.name] = timeless(file)
    return files


async def a_series_with_halves(club):
    await club.apply("/series settings Tour points:10/7.5/5")
    await round_robin(club, "Cup", "Ann>Bob Ann=Cy Bob>Cy")
    await club.again("/record @Ann @Di win score:2.5-1.5")
    await club.apply("/season end Spring reset:half")


async def an_evening_at_tables(club):
    await start(club, "tables", "@Ann, @Bob, @Cy")
    await enter(club, 1, "Ann: 80.5 Bob: 70 Cy: 20", "points")


async def a_swiss_with_a_forfeit(club):
    await start(club, "swiss", "@Ann, @Bob, @Cy")
    await results(club, "Ann Bob forfeit-win")


@pytest.mark.parametrize(
    ("history", "file_count", "name", "part"),
    [
        (a_series_with_halves, 15, "Tour-series-table.csv", b"2,Bob,7.5000"),
        (an_evening_at_tables, 9, "Cup-event-pairings.csv", b'"1st, 2nd, 3rd"'),
        (a_swiss_with_a_forfeit, 13, "Cup-event-pairings.csv", b"forfeit-"),
    ],
)
async def test_a_file_for_programs_is_the_same_in_every_language(club, bracketed, history, file_count, name, part):
    await history(club)
    english = await every_file_for_programs(club)
    assert len(english) == file_count
    assert part in english[name]
    for code in LANGUAGES:
        set_language(club, code)
        assert await every_file_for_programs(club) == english


async def test_what_is_said_about_an_english_file_is_in_the_servers_language(club, bracketed):
    await an_evening_at_tables(club)
    set_language(club, "fr")
    assert (await exported(club, "matches", "pgn")).note.startswith("«PGN holds")
    for options in (("standings", "pgn"), ("event-table", "trf"), ("series-table", "pgn")):
        with pytest.raises(Refusal, match=r"^«"):
            await exported(club, *options)


async def test_a_page_and_a_printout_are_in_the_servers_language(club, bracketed):
    await a_series_with_halves(club)
    set_language(club, "fr")
    page = (await exported(club, "standings", "html")).data.decode()
    for part in (
        '<html lang="fr">',
        "«Trend»",
        'aria-label="«From 1500',
        "1 janv. 2026",
        "10/7,5/5",
        ">7½<",
        "2,5–1,5",
    ):
        assert part in page
    lines = re.findall(r'points="(.*?)"', page)
    assert lines
    assert all(re.fullmatch(r"[0-9.]+,[0-9.]+", point) for line in lines for point in line.split())
    printout = PdfReader(io.BytesIO((await exported(club, "event-table", "pdf")).data))
    assert printout.root_object["/Lang"] == "fr"
    assert "«Player»" in printout.pages[0].extract_text()


async def test_a_published_page_follows_a_change_of_language(tmp_path):
    async with simulated(tmp_path / "ladder.db", publish_folder=tmp_path / "www") as env:
        club = await Club.found(env)
        await club.play("Ann>Bob")
        await club("/ladder settings publish:true")
        (file,) = (tmp_path / "www").iterdir()
        assert '<html lang="en">' in file.read_text()
        await club("/server settings language:pt-BR")
        assert '<html lang="pt-BR">' in file.read_text()
        assert "1 de jan. de 2026" in file.read_text()


async def test_the_command_line_refuses_in_english_and_prints_in_the_servers_language(club, cli, bracketed):
    await club.play("Ann>Bob")
    set_language(club, "fr")
    standings = "export", "standings", "--server", club.guild.id, "--format"
    assert "«Player»" in await asyncio.to_thread(cli, *standings, "html")
    assert "1,Ann,1516.0000" in await asyncio.to_thread(cli, *standings, "csv")

    def refused():
        with pytest.raises(SystemExit, match=r"^PGN holds games"):
            cli(*standings, "pgn")

    await asyncio.to_thread(refused)


def test_a_half_is_a_fraction_whatever_the_decimal_mark():
    with speaking(FRENCH):
        assert [half_points(value) for value in (0.5, 10.5, 2.25, -1.5)] == ["½", "10½", "2,25", "-1,5"]


def test_a_charts_axis_has_the_languages_dates():
    line = [charts.Point(datetime.fromisoformat(f"2026-{month}-01"), 1500, 1516, 0) for month in ("02", "05")]
    with speaking(LANGUAGES["de"]):
        labels = [label.text for label in charts.rating_lines(charts.Chart([line], [])).labels]
    assert labels[-4:] == ["Feb", "Mär", "Apr", "Mai"]


def test_the_host_reads_english_of_a_trouble_that_members_read_in_theirs(bracketed, tmp_path):
    with speaking(FRENCH):
        with pytest.raises(Unavailable, match=r"^«The database file cannot.*» «Try") as raised, explained_troubles():
            sqlite3.connect(tmp_path / "missing" / "ladder.db")
        assert for_the_host(raised.value) == "The database file cannot be opened (unable to open database file)"
        assert "«" not in for_the_host(type(raised.value)(*raised.value.args))


async def test_a_role_on_hold_is_told_once_across_a_change_of_language(club, bracketed):
    await club("/ladder tier Gold top:1")
    club.env.inject_error("PUT", "/guilds/*/members/*/roles/*", status=403, code=50013, times=None)
    await club.play("Ann>Bob")
    await club.env.advance_time(3600)  # Discord would drop a repeat within a few minutes.
    await club.play("Ann>Cy")
    await club("/server settings language:fr")
    await club("/record @Ann @Di win")
    assert club.public_text().count("on hold") == 1
    (await club("/ladder list")).shows("«Discord refused to let me change the role Gold.")
