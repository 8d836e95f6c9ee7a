"""Whatever a server can grow has a limit, and what is past one goes on working."""

import io
import sqlite3
import threading
import time
import zipfile
from contextlib import closing

import pytest

from bot.config import Limits
from bot.errors import Busy, Refusal
from bot.formats.files import writing
from bot.services.core import guests
from bot.services.core.context import Caller, TooSlow
from bot.services.core.dispatch import BotRunner
from bot.services.core.quotas import Allowance
from bot.services.core.runner import Runner
from bot.services.viewing import exporting
from bot.storage import cache
from tests.club import DAY, Club

HEADER = "date,player1,player2,result\n"


@pytest.fixture
def limit(club):
    """As a host would, but with no restart."""

    def set_limits(**limits):
        club.env.bot.settings.limits = Limits(**limits)
        club.env.bot.shared.dispatcher.quotas.clear()

    return set_limits


def games(count, players=7):
    return HEADER + "".join(
        f"2025-03-01 {n // 60 % 24:02}:{n % 60:02},P{n % players},P{(n + 1) % players},1-0\n" for n in range(count)
    )


def with_seasons(count, players):
    played = "".join(f"2020-01-01,P{n},P{n + 1},1-0,,\n" for n in range(0, players, 2))
    detail = '""reset"": ""none"", ""qualify_games"": 0, ""inactive_days"": 0'
    ended = "".join(f'2021-01-01,,,,season,"{{""name"": ""S{n}"", {detail}}}"\n' for n in range(count))
    return "date,player1,player2,result,record_kind,record_detail\n" + played + ended


def stored(club, table):
    return club.sql(f"SELECT count(*) FROM {table}")[0][0]


async def test_a_file_of_large_fields_is_refused_by_its_seats(club):
    row = " > ".join(f"P{n}" for n in range(64))
    (await club.upload(f"places\n{row}")).shows("1 match", "64 new guests")
    # 64 players count eight times each, and 1,954 × 512 is the first multiple past a million.
    (await club.upload("places\n" + f"{row}\n" * 6000)).refuses("Row 1955", "1000000 seats", "Nothing was saved")


async def test_a_full_server_refuses_files_but_takes_a_nights_results(club, limit):
    limit(max_matches=600)
    await club.load(games(600))
    (await club.upload("name,rating\nZed,1700")).refuses("600 matches", "MAX_MATCHES")
    (await club("/record @Ann @Bob win")).refuses("500 results a day")
    assert stored(club, "matches") == 600
    await club.env.advance_time(DAY + 1)
    await club.play("Ann>Bob")
    (await club.upload(games(501).replace("2025", "2024"))).refuses("600 matches")
    await club.apply("/fix void 1")
    (await club("/leaderboard")).shows("Ann")
    limit(max_matches=1200)
    (await club.load(games(501).replace("2025", "2024"))).shows("501 matches")


async def test_a_void_match_keeps_its_room_and_a_repeated_row_takes_none(club, limit):
    limit(max_matches=1001)
    await club.load(games(1000))
    (await club.load(games(1001))).shows("1 match")
    await club.apply("/fix import batch:1")
    (await club.upload(games(600).replace("2025", "2024"))).refuses("1001 matches")


async def test_seasons_count_by_their_players(club, limit):
    (await club.upload(with_seasons(2000, players=500))).refuses("5000 seasons", "MAX_SEASONS")
    limit(max_seasons=12)
    await club.load(with_seasons(12, players=100))
    (await club("/season end Next")).refuses("12 seasons")
    (await club.upload(HEADER + "2020-06-01,New,P1,1-0")).refuses("12 seasons")
    limit(max_seasons=3)
    await club.load(HEADER + "2020-06-01,P2,P1,1-0")
    await club.load(HEADER + "2022-06-01,New,P1,1-0")


async def test_the_list_of_seasons_has_pages(club):
    await club.load(with_seasons(12, players=2))
    first = (await club("Bob: /season list")).shows("S11", "S2", "page 1 of 2")
    assert "S0" not in first
    await club("Bob: Next")
    assert "S0 🥇 P0 1516" in club.now_showing(first)


async def test_an_archived_ladder_does_not_reopen_past_the_limit(club, limit):
    limit(max_ladders=2)
    for number in range(7):
        await club(f"/ladder create l{number}")
        await club(f"/ladder archive l{number}")
    (await club("/ladder create last")).refuses("8 ladders, archived ones too")
    await club("/ladder archive l0 undo:true")
    (await club("/ladder archive l1 undo:true")).refuses("at most 2 ladders")
    assert stored(club, "ladders WHERE NOT archived") == 2


async def test_events_and_guests(club, limit):
    limit(max_events=1, max_players=3)
    await club("/event create One night")
    (await club("/event create Two night")).refuses("1 event,", "MAX_EVENTS")
    (await club.upload(HEADER + "2025-01-01,A,B,1-0\n2025-01-01,C,D,1-0")).refuses("3 players", "MAX_PLAYERS")
    await club.play("Ann>Bob", "Cy>Di")  # A member is never turned away.


async def test_waiting_files_give_way_only_to_their_own_author(club, limit):
    limit(max_held_mb=1)
    large = games(3).replace("1-0\n", "1-0," + "x" * 90_000 + "\n").replace("result", "result,note")
    previews = [(await club.upload(large)).shows("[Apply]") for _ in range(4)]
    assert club.sql("SELECT count(*), sum(size) < 1 << 20 FROM proposals") == [(2, 1)]
    (await club.click("Olga", previews[0], "Apply")).refuses("lapsed")
    club.sql("UPDATE proposals SET author_discord_id = 5")
    (await club.upload(large)).refuses("1 MB of files waiting")
    await club.play("Ann>Bob", "Ann>Bob")  # The question about the same game still has room.


async def test_every_typed_text_has_a_longest_length(club):
    def texts(options):
        for option in options:
            yield from texts(option.get("options", ()))
            if option["type"] == 3 and not option.get("choices"):
                yield option

    tree = club.env.bot.tree
    found = list(
        texts(option for command in tree.get_commands() for option in command.to_dict(tree).get("options", ()))
    )
    assert found
    assert [option["name"] for option in found if not option.get("max_length")] == []
    assert {option["max_length"] for option in found if option.get("autocomplete")} == {100}
    (await club(f'/report-group "{"x" * 5900} > y"')).refuses("Nobody here is called")


async def test_a_server_that_has_had_its_share_is_told_when_to_come_back(club, limit):
    other = await Club.found(club.env, club.users)
    await club.play("Ann>Bob")
    limit(slow_seconds=0.001)
    await club("/leaderboard")  # Its quota is set, and used up.
    club.env.bot.settings.limits = Limits()
    for _ in range(20):
        said = await club("/export standings")
    said.refuses("share of slow work", "Try again in")
    await club.play("Cy>Di")
    (await club("/leaderboard")).shows("Cy")
    assert await other.ratings() == {}


def test_an_allowance_may_be_overdrawn_and_comes_back_evenly(monkeypatch):
    now = 1000
    monkeypatch.setattr(time, "monotonic", lambda: now)
    allowance = Allowance(30, returns_in_seconds=240)
    allowance.spend(30)
    allowance.require(lambda: "Wait.")
    allowance.spend(10)
    with pytest.raises(Busy, match=r"Wait\. Try again in 80 seconds"):  # Each second comes back in eight.
        allowance.require(lambda: "Wait.")
    now += 80
    allowance.require(lambda: "Wait.")
    now += 10_000
    allowance.spend(60)  # Nothing was saved up meanwhile.
    with pytest.raises(Busy, match="4 minutes"):
        allowance.require(lambda: "Wait.")


async def test_a_server_saves_only_so_much_a_day(club, limit):
    limit(max_daily_writes=4)
    said = [await club(f"/player add G{n}") for n in range(8)]
    said[-1].refuses("4 actions a day", "Try again in")
    assert stored(club, "players WHERE discord_id IS NULL") < 8
    (await club("/leaderboard")).shows("Nobody has played")
    await club.env.advance_time(DAY)
    (await club("/player add Late")).shows("Late")


@pytest.mark.real_languages
async def test_an_export_too_large_for_discord_is_zipped_or_refused_with_advice_that_helps(club, monkeypatch):
    async def export(file_format, most_bytes):
        runner = Runner(club.env.bot.database, Caller(club.guild.id, 0, manages_server=True))
        return await runner.read(exporting.export, exporting.Wanted("matches", file_format, most_bytes=most_bytes))

    await club.load(games(1000))
    whole, zipped = await export("csv", None), await export("csv", 20_000)
    assert zipfile.ZipFile(io.BytesIO(zipped.data)).read("main-matches.csv") == whole.data
    with pytest.raises(Refusal, match="one season at a time"):
        await export("csv", 100)
    assert len((await export("xlsx", None)).data) > 1000 * exporting.LEAST_XLSX_ROW_BYTES
    monkeypatch.delattr(writing, "write_xlsx")  # It is refused before the long part.
    with pytest.raises(Refusal, match="Choose csv"):
        await export("xlsx", 20_000)


async def test_a_crowd_of_newcomers_is_compared_with_only_so_many_guests(club, monkeypatch):
    monkeypatch.setattr(guests, "MOST_NAME_COMPARISONS", 6)
    await club.load("name,rating\nAnn Lee,1500\nBob Lee,1500\nCy Lee,1500")
    await club('Ann: /report-group "@Ann > @Bob > @Cy"')
    assert stored(club, "link_offers") == 2


async def test_everyday_work_gives_the_same_in_a_worker(club, monkeypatch):
    async def too_slow(*_):
        raise TooSlow(1)

    monkeypatch.setattr(BotRunner, "transact", too_slow)
    await club.play("Ann>Bob")
    for line in ("/ladder board", "/event create Night night", '/event add "@Ann, @Bob"', "/event next", "Apply"):
        await club(line)
    assert "Round 1" in club.public_text()
    await club.apply("/fix edit 1 result:loss")
    await club.env.advance_time(5)
    assert "1516 Bob" in " ".join(club.public_text().split("Live leaderboard")[1].split())


async def test_waiting_for_the_command_lines_write_is_not_charged(club, limit):
    await club.upload(games(1))  # Starts a worker.
    limit(slow_seconds=0.8)
    with closing(sqlite3.connect(f"{club.path}.writing", isolation_level=None, check_same_thread=False)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        threading.Timer(1.3, lock.rollback).start()
        await club.upload(games(1))
    assert await club.ratings() == {}


async def test_a_server_without_a_share_can_still_suspend_and_forget(club, limit):
    await club.play("Ann>Bob")
    limit(slow_seconds=0.0001)
    (await club("/player suspend @Ann")).shows("Suspend Ann")
    await club.apply("Bob: /privacy forget")
    (await club("/export standings")).refuses("share of slow work")
    assert "Bob" not in await club("/leaderboard")


@pytest.mark.parametrize("line", ["Bob: /privacy forget", "/player forget Bob"])
async def test_no_limit_refuses_an_erasure(club, limit, monkeypatch, line):
    await club.play("Ann>Bob")
    limit(max_daily_writes=1, max_players=1)
    quota = club.env.bot.shared.dispatcher.quotas[club.guild.id, False]
    quota.writes.spend(10)
    quota.seconds.spend(10_000)
    (await club("Ann: /report @Cy win")).refuses("at most 1 action a day")
    club.env.bot.shared.busy_members.update(member.id for member in club.members.values())
    monkeypatch.setattr("bot.services.core.dispatch.OVERDRAWN_THREAD_SECONDS", -1)
    asker = club.speaker(line)[0].name
    (await club.click(asker, await club(line), "Cancel")).shows("Nothing was changed")
    (await club.apply(line)).shows("Erased")
    assert club.sql("SELECT name FROM players ORDER BY name") == [("Ann",), ("Former player",), ("Olga",)]


async def test_a_long_replay_is_refused_before_it_starts_on_a_server_without_a_share(club, limit, monkeypatch):
    await club.load(games(2500, players=1009))
    limit(slow_seconds=0.0001)
    await club("/leaderboard")
    monkeypatch.delattr(cache, "refresh")
    (await club("/record P1 P500 win when:2020-01-01")).refuses("share of slow work")
    assert stored(club, "matches") == 2500
