"""Boards with partners and with several sides, as members see them. The formats are made up for these tests."""

import pytest

from bot.cogs.call import Call
from bot.demo.transcript import text_of
from bot.services.core.runner import Runner
from tests.cogs.test_events import page, results, rows, table

pytestmark = pytest.mark.usefixtures("made_up_formats")


@pytest.fixture(autouse=True)
def no_workers(monkeypatch):
    """A worker would not know the made-up formats."""
    monkeypatch.setattr(Call, "run", Runner.run)


async def begin(club, kind, players="@Ann, @Bob, @Cy, @Di"):
    """Discord offers only the formats that were registered at the start, so a night is turned into this one."""
    await club("/event create Cup night")
    club.sql("UPDATE events SET format = ?", kind)
    await club(f'/event add "{players}"')
    await club.apply("/event next")


async def test_partners_report_one_match_and_each_banks_the_score(club):
    await begin(club, "partners")
    assert "1 Ann + Di – Bob + Cy" in text_of(page(club, "Round 1"))
    said = (await club("Cy: My game")).shows("against Ann + Di", "You play with Bob")
    assert "White" not in said
    await club("Cy: With a score")
    await club("Form: 21-15")
    await club("Di: Confirm")
    assert "1 Ann + Di 15–21 Bob + Cy" in text_of(page(club, "Round 1"))
    assert await table(club) == [(1, "Bob", 21), (1, "Cy", 21), (3, "Ann", 15), (3, "Di", 15)]
    await club.apply("/event result @Di @Bob win score:21-19")
    assert await table(club) == [(1, "Ann", 21), (1, "Di", 21), (3, "Bob", 19), (3, "Cy", 19)]
    (await club("/event result @Di @Ann win")).refuses("no such game")
    (await club("/event pair @Di @Ann")).refuses("more than two entrants")
    (await club("/event bye @Di round:1")).refuses("/fix void")
    (await club("/export event-table trf")).refuses("one entrant against one")


async def test_a_sheet_holds_the_partners(club):
    await begin(club, "partners")
    await club("/sheet")
    await club("Form: 1. Ann + Di - Bob + Cy 21-12")
    await club("Apply")
    (row,) = await rows(club, "pairings")
    assert (row["player1"], row["player2"], row["points1"], row["points2"]) == ("Ann + Di", "Bob + Cy", "21", "12")


async def test_a_table_of_three_is_one_free_for_all_and_follows_its_corrections(club):
    await begin(club, "threes")
    assert "1 Ann, Bob, Cy\nDi: bye (1)" in text_of(page(club, "Round 1"))
    (await club("Bob: My game")).shows("against Ann, Cy", "/report-group")
    (await club("/event result @Ann @Bob win")).refuses("more than two sides", "/report-group")
    (await club("/event bye @Ann round:1")).refuses("break up round 1, board 1")
    (await club('/report-group "@Cy > @Ann > @Bob"')).shows("Was this the event's game?", "Ann – Bob – Cy")
    await club("Event game")
    assert "1 1st Cy, 2nd Ann, 3rd Bob" in text_of(page(club, "Round 1"))
    assert await table(club) == [(1, "Cy", 10), (2, "Ann", 6), (3, "Bob", 2), (4, "Di", 1)]
    await club("/event show")
    (await club("Ann")).shows("came 2nd against Bob, Cy · 6")
    await club.apply("/fix edit 1 places:@Bob > @Cy > @Ann")
    assert await table(club) == [(1, "Bob", 10), (2, "Cy", 6), (3, "Ann", 2), (4, "Di", 1)]
    await club.apply("/fix edit 1 places:@Bob > @Cy")
    assert [row["result"] for row in await rows(club, "pairings")] == ["", "bye"]


@pytest.mark.parametrize("leaving", ["Ann: Leave", "/event remove @Ann"])
async def test_a_table_plays_on_without_a_leaver(club, leaving):
    await begin(club, "threes")
    await club(leaving)
    assert "1 Bob – Cy" in text_of(page(club, "Round 1"))
    await results(club, "@Cy @Bob win")
    assert (await table(club))[:2] == [(1, "Cy", 10), (2, "Bob", 6)]


async def test_a_table_whose_game_is_voided_plays_on_without_a_leaver_and_nobody_forfeits(club):
    await begin(club, "threes")
    await club('/report-group "@Cy > @Ann > @Bob"')
    await club("Event game")
    await club("Ann: Leave")
    assert "1st Cy, 2nd Ann" in text_of(page(club, "Round 1"))
    await club.apply("/fix void 1")
    assert "1 Bob – Cy" in text_of(page(club, "Round 1"))
    await club.apply("/fix restore 1")  # It is a friendly now, since Ann is no longer at the table.
    assert [row["result"] for row in await rows(club, "pairings")] == ["", "bye"]


async def test_undoing_a_link_that_took_someone_off_a_table_leaves_the_table_as_it_is(club):
    await begin(club, "threes")
    await club("/player add Zed")
    await club("/player suspend Zed")
    await club.apply("/player link Zed @Ann")
    (await club.apply("/player link Zed undo:true")).shows("Ann is in Cup again")
    assert "1 Bob – Cy" in text_of(page(club, "Round 1"))
