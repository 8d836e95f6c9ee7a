"""What a link or a merge carries over, and that undoing it is exact. Elo figures are worked out by hand."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.storage import history
from tests.club import DAY
from tests.released.samples import opened_as_a_club
from tests.released.test_format_2 import RELEASED

EVENT_STATE = """SELECT e.players, e.seed, e.is_present, p.round, p.board, json_extract(sides, '$[0][0]') = e.id,
        p.verdict, p.match_id
    FROM entrants e LEFT JOIN pairings p ON e.id IN (SELECT atom FROM json_tree(sides)) ORDER BY e.players, p.round"""


async def add(club, **ratings):
    for name, rating in ratings.items():
        await club(f"/player add {name} rating:{rating}")


@pytest.mark.parametrize("starts", [{"Zed": 1700, "Zedd": 1400}, {"Zedd": 1400, "Zed": 1700}])
@pytest.mark.parametrize(
    ("games", "rating", "said"),
    [
        ([], 1700, "Zed starts at 1700, not at 1400"),
        (["Zed>Ann", "Zedd>Bob"], 1715.12, "Zed starts at 1700, not at 1400"),  # +7.69, +7.43
        (["Zedd>Bob", "Zed>Ann"], 1440.08, "Zed starts at 1400, as Zedd played first"),  # +20.48, +19.60
    ],
)
async def test_the_kept_start_stands_unless_the_other_record_played_first(club, starts, games, rating, said):
    await add(club, **starts)
    await club.play(*games)
    before = await club.table()
    (await club.apply("/player merge Zedd Zed")).shows(said)
    assert (await club.ratings())["Zed"] == rating
    await assert_survives_an_export(club)
    await club.apply("/player merge Zedd undo:true")
    assert await club.table() == before


async def test_links_keep_the_members_start_and_a_guests_fills_a_gap(club):
    await club("/player add @Ann rating:1700")
    await club("/player add @Bob rating:1650")
    await add(club, Annie=1400, Robert=1300, Cyril=1800)
    await club.apply("/player link Annie @Ann")
    (await club.apply("/player link Cyril @Cy")).shows("Cy starts at 1800, as Cyril did")
    (await club.load(f"name,discord\nRobert,{club.members['Bob'].id}")).shows("Bob starts at 1650")
    assert await club.ratings() == {"Ann": 1700, "Bob": 1650, "Cy": 1800}
    await club.apply("/player add @Ann rating:1600")
    assert (await club.ratings())["Ann"] == 1600


async def test_a_chain_of_merges_comes_apart_in_any_order(club):
    await add(club, Kept=1700, Middle=1600, First=1400)
    await club.play("First>Ann")
    await club.apply("/player merge First Middle")
    await club.apply("/player merge Middle Kept")
    assert (await club.ratings())["Kept"] == 1420.48
    await club.apply("/player merge First undo:true")
    assert await club.ratings() == {"Kept": 1700, "First": 1420.48, "Ann": 1479.52}


async def assert_survives_an_export(club):
    await club.assert_equals_a_rebuild()
    await club("/ladder create copy")
    await club.load(await club.download("/export matches"), ladder="copy")
    assert await club.ratings("copy") == await club.ratings()


@pytest.mark.parametrize(
    ("line", "kept", "said"),
    [
        ("/player merge Newer Veteran", "Veteran", "Veteran starts at 1500, not at 2100"),
        ("/player merge Veteran Newer", "Newer", "Newer starts at 1500, as Veteran played first"),
    ],
)
async def test_a_veteran_who_began_at_the_default_is_not_rebased_on_a_newer_start(club, line, kept, said):
    await club.load("date,winner,loser\n2025-01-01,Veteran,X")
    await add(club, Newer=2100, Y=1500)
    await club.play("Newer>Y")
    before = await club.table()
    (await club(line)).shows(said)
    await club("Apply")
    assert await club.ratings() == {kept: 1531.26, "X": 1484, "Y": 1484.74}  # +16, +15.26
    await assert_survives_an_export(club)
    await club.apply(f"/player merge {kept} undo:true")
    assert await club.table() == before


@pytest.mark.parametrize(("other", "kept"), [("Listed", "Typo"), ("Typo", "Listed")])
async def test_a_rating_that_was_listed_before_any_game_is_the_start(club, other, kept):
    await club.load("name,rating\nListed,1700")
    await club.load("date,winner,loser\n2025-01-01,Typo,X")
    (await club.apply(f"/player merge {other} {kept}")).shows(f"{kept} starts at 1700")
    assert (await club.ratings())[kept] == 1707.69


async def test_a_history_that_is_imported_late_still_came_first(club):
    await add(club, Newer=2100, Y=1500)
    await club.play("Newer>Y")
    await club.load("date,winner,loser\n2025-01-01,Veteran,X")
    await club.apply("/player merge Newer Veteran")
    assert (await club.ratings())["Veteran"] == 1531.26


async def test_a_member_with_games_does_not_take_a_guests_start(club):
    await club.play("Ann>Bob")
    await add(club, Annie=1840)
    (await club.apply("/player link Annie @Ann")).shows("Ann starts at 1500, not at 1840")
    assert await club.ratings() == {"Ann": 1516, "Bob": 1484}
    await club.apply("/player link Annie undo:true")
    assert await club.ratings() == {"Annie": 1840, "Ann": 1516, "Bob": 1484}


@pytest.mark.parametrize(
    ("games", "start", "rating"),
    [(["Zed>Bob", "Zeddy>Cy"], 1700, 1715.12), (["Zeddy>Cy", "Zed>Bob"], 1000, 1060.29)],  # +30.30, +29.99
)
async def test_the_remaining_records_choose_their_start_again(club, games, start, rating):
    await add(club, Zed=1700, Zedd=1400, Zeddy=1000)
    await club.play("Zedd>Ann", *games)
    await club.apply("/player merge Zedd Zed")
    await club.apply("/player merge Zeddy Zed")
    (await club.apply("/player merge Zedd undo:true")).shows(f"Zed starts at {start}, not at 1400")
    ratings = await club.ratings()
    assert (ratings["Zed"], ratings["Zedd"]) == (rating, 1420.48)
    await assert_survives_an_export(club)


async def test_a_start_that_was_set_after_the_merges_outlives_a_separation(club):
    await add(club, Zed=1700, Zedd=1400, Zeddy=1000)
    await club.play("Zeddy>Cy")
    await club.apply("/player merge Zedd Zed")
    await club.apply("/player merge Zeddy Zed")
    await club.apply("/player add Zed rating:1500")
    await club.apply("/player merge Zedd undo:true")
    assert await club.ratings() == {"Zed": 1516, "Cy": 1484, "Zedd": 1400}


async def test_undoing_the_batch_that_played_first_gives_the_kept_start_back(club):
    await club.load("date,winner,loser\n2025-01-01,Old,X")
    await add(club, Zed=1700)
    await club.apply("/player merge Old Zed")
    assert (await club.ratings())["Zed"] == 1516
    (await club.apply("/fix import 1")).shows("Zed starts at 1700, not at 1500")
    assert await club.ratings() == {"Zed": 1700}


def standing_of(club):
    return [
        club.sql("SELECT name, suspended_until, retired_at FROM players ORDER BY id"),
        club.sql(
            "SELECT * FROM deadlines WHERE kind IN ('suspension', 'count', 'challenge') ORDER BY kind, subject_id"
        ),
        club.sql("SELECT number, status, is_held FROM matches"),
        club.sql("SELECT id, status FROM challenges"),
        club.sql(EVENT_STATE),
    ]


@pytest.mark.parametrize("is_posted", [False, True])
@pytest.mark.parametrize("until", ["", "until:2 weeks"])
async def test_undoing_a_link_frees_a_member_from_the_guests_suspension(club, until, is_posted):
    await club("/ladder settings confirm_hours:48")
    await club("/player add Rogue")
    await club(f"/player suspend Rogue {until}")
    await club("Ann: /report @Bob win")
    await club("Ann: /challenge @Di")
    await club("/event create Cup night")
    await club('/event add "@Bob, @Ann, @Cy, @Di"')
    if is_posted:
        await club.apply("/event next")
    await club("/event bye @Ann round:3")
    before = standing_of(club)
    (await club("/player link Rogue @Ann")).shows("Rogue is suspended", "That will hold for Ann too", "Ann leaves Cup")
    await club("Apply")
    (await club("Ann: /report @Cy win")).refuses("suspended")
    assert all(now != then for now, then in zip(standing_of(club), before, strict=True))
    said = await club.apply("/player link Rogue undo:true")
    said.shows("Ann is no longer suspended", "Rogue is suspended", "Ann is in Cup again")
    assert standing_of(club) == before
    assert "suspended" not in club.public_text()


@pytest.mark.parametrize("order", [("Gus", "Hal"), ("Hal", "Gus")])
async def test_a_member_is_put_back_when_the_last_of_two_suspended_guests_is_unlinked(club, order):
    for guest in order:
        await club(f"/player add {guest}")
        await club(f"/player suspend {guest}")
    await club("Ann: /report @Bob win")
    await club("Ann: /challenge @Di")
    await club("/event create Cup swiss")
    await club('/event add "@Ann, @Bob, @Cy, @Di"')
    await club.apply("/event next")
    before = standing_of(club)
    await club.apply("/player link Gus @Ann")
    await club.apply("/player link Hal @Ann")
    (await club.apply(f"/player link {order[0]} undo:true")).shows("Ann is suspended", "Ann is still out of Cup")
    (await club.apply(f"/player link {order[1]} undo:true")).shows("Ann is in Cup again")
    assert standing_of(club) == before


async def test_a_suspension_that_came_through_two_merges_is_undone_at_its_source(club):
    await add(club, Gus=1500, Middle=1500)
    await club("/player suspend Gus")
    await club("/event create Cup swiss")
    await club('/event add "@Ann, @Bob"')
    await club.apply("/event next")
    before = club.sql(EVENT_STATE)
    await club.apply("/player merge Gus Middle")
    await club.apply("/player link Middle @Ann")
    (await club.apply("/player merge Gus undo:true")).shows("Ann is in Cup again")
    assert club.sql(EVENT_STATE) == before


@pytest.mark.parametrize("entrants", ["Jon, John", "John, Jon"])
async def test_separating_two_entrants_does_not_say_that_one_had_left(club, entrants):
    await add(club, Jon=1500, John=1500)
    await club("/event create Cup swiss")
    await club(f'/event add "{entrants}"')
    await club.apply("/player merge Jon John")
    (await club.apply("/player merge Jon undo:true")).shows("Jon and John each have their own place in Cup again")
    assert club.sql("SELECT count(*) FROM entrants") == [(2,)]


async def test_undoing_a_link_frees_a_guest_from_the_members_suspension(club):
    await club("/player add Hana")
    await club("/player suspend @Ann until:2 weeks")
    await club("Bob: /report-guest Hana win")
    await club("/event create Cup night")
    await club('/event add "Hana, @Cy"')
    before = standing_of(club)
    (await club.apply("/player link Hana @Ann")).shows("Ann is suspended until 15 Jan", "hold for Hana too")
    assert club.sql("SELECT is_held FROM matches") == [(1,)]
    await club.apply("/player link Hana undo:true")
    assert standing_of(club) == before


async def test_each_record_gets_back_the_length_of_its_own_suspension(club):
    await add(club, Jon=1500, John=1500, Johnny=1500)
    for name, days in (("Jon", 30), ("John", 20), ("Johnny", 10)):
        await club(f"/player suspend {name} until:{days} days")
    await club.apply("/player merge Jon Johnny")
    await club.apply("/player merge John Johnny")
    (await club.apply("/player merge Jon undo:true")).shows("Johnny is suspended until 21 Jan")
    (await club.apply("/player merge John undo:true")).shows("Johnny is suspended until 11 Jan")
    await club.env.advance_time(11 * DAY)
    assert [name for name, row in (await club.table()).items() if row["rank"]] == ["Johnny"]


async def test_a_suspension_that_was_ended_does_not_come_back(club):
    await add(club, Rogue=1500)
    await club("/player suspend Rogue")
    await club.apply("/player link Rogue @Ann")
    await club("/player suspend @Ann undo:true")
    assert "uspen" not in await club.apply("/player link Rogue undo:true")
    assert (await club.table())["Rogue"]["rank"] == "1"


async def test_two_entrants_who_were_made_one_are_two_again(club):
    await add(club, Annie=1500)
    await club("/event create Cup night")
    await club('/event add "Annie, @Bob"')
    await club.apply("/event next")
    await club("/event result Annie @Bob win")
    await club("/event add @Ann")
    before = standing_of(club)
    await club.apply("/player link Annie @Ann")
    assert club.sql("SELECT count(*) FROM entrants") == [(2,)]
    await club.apply("/player link Annie undo:true")
    assert standing_of(club) == before


async def test_a_retirement_resumes_only_for_someone_who_is_still_away(club):
    await club.load("date,winner,loser\n2025-01-01,Jon,X\n2025-01-01,John,X\n2025-01-01,Johnny,X")
    await club("/player retire Johnny")
    await club.apply("/player merge Jon Johnny")
    await club.apply("/player merge John Johnny")
    await club.apply("/player merge Jon undo:true")
    assert (await club.table())["Johnny"]["status"] == "ranked"
    await club.apply("/player merge John undo:true")
    assert (await club.table())["Johnny"]["status"] == "retired"
    await club.apply("/player merge Jon Johnny")
    await club.env.advance_time(DAY)
    await club.play("Johnny>X")
    await club.apply("/player merge Jon undo:true")
    assert (await club.table())["Johnny"]["status"] == "ranked"


@pytest.mark.parametrize("was_suspended_himself", [False, True])
async def test_a_suspension_that_a_link_passed_on_in_format_2_is_undone_too(tmp_path, was_suspended_himself):
    """In the sample, the suspended guest Kim is linked to Cy, whose suspension was then ended."""
    path = Path(shutil.copy(RELEASED, tmp_path / "ladder.db"))
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("UPDATE players SET suspended_until = (SELECT max(suspended_until) FROM players) WHERE name = 'Cy'")
        if was_suspended_himself:
            db.execute("UPDATE log SET kind = 'suspend' WHERE kind = 'end_suspension'")
    async with opened_as_a_club(path) as club:
        said = (await club.apply("/player link Kim undo:true")).shows("Kim is suspended")
        said.shows("Cy is suspended" if was_suspended_himself else "Cy is no longer suspended")


async def test_a_starting_rating_replays_only_from_its_players_first_match(club, monkeypatch):
    await club.play("Ann>Bob")
    await club.apply("/season end Spring reset:half")
    await club.env.advance_time(DAY)
    await club.play("Cy>Di")
    await club.apply("/season end Summer reset:half")
    replayed, facts_since = [], history.facts_since

    def noted(*arguments):
        replayed.append(list(facts_since(*arguments)))
        return iter(replayed[-1])

    with monkeypatch.context() as patch:
        patch.setattr(history, "facts_since", noted)
        await add(club, Zed=1700)
        assert replayed == [[]]
        await club.apply("/player add @Cy rating:1600")
        assert len(replayed[-1]) == 2  # Cy's match, and the second season's end.
    # Ann's +16 is halved twice. Cy's expected score is 0.6401, so he gains 11.52, and goes half way back to 1500.
    assert await club.ratings() == {"Zed": 1700, "Cy": 1555.76, "Ann": 1504, "Bob": 1496, "Di": 1494.24}
