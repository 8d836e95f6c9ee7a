"""What was planned or said about a round outlasts an absence or an undo, and a voided challenge is no forfeit."""

import pytest

from tests.club import DAY
from tests.cogs.test_attendance import first_round, games
from tests.cogs.test_challenge_ladder import ladder, play, positions  # noqa: F401


async def planned_by_hand(club):
    """Ann and Di are the top and the bottom, whom no Keizer would pair."""
    await club("/event create Season keizer")
    await club('/event add "@Ann, @Bob, @Cy, @Di"')
    await club('/event here "Ann, Bob, Cy, Di"')
    await club("/event pair Di Ann")


@pytest.mark.parametrize(
    ("away", "back"),
    [
        ("Ann: Can't come", "Ann: I'm here"),
        ("/event away Ann", "/event here Ann"),
        ("/event bye Ann", "/event bye Ann undo:true"),
    ],
)
async def test_taking_back_an_absence_restores_a_game_that_was_set_by_hand(club, away, back):
    await planned_by_hand(club)
    await club(away)
    await club(back)
    assert "called off" not in await club.apply("/event next")
    assert await games(club, 1) == {"AD": "", "BC": ""}
    assert (await club.rows("/export event-pairings"))[0]["player1"] == "Di"


async def test_the_round_names_a_game_that_an_absence_has_called_off(club):
    await planned_by_hand(club)
    await club("Ann: Can't come")
    (await club.apply("/event next")).shows("Set by hand, but called off\nDi – Ann")
    assert await games(club, 1) == {"BC": "", "D": "bye", "A": "half-bye"}


async def test_a_newer_game_of_the_opponent_stands(club):
    await planned_by_hand(club)
    await club("Ann: Can't come")
    await club("/event pair Di Bob")
    await club("Ann: I'm here")
    await club.apply("/event next")
    assert await games(club, 1) == {"BD": "", "AC": ""}


@pytest.mark.parametrize(
    ("meanwhile", "first"),
    [((), "ABCD"), (("/event away Ann",), "BCD"), (("/event away Ann", "/event here Ann"), "ABCD")],
)
async def test_undoing_a_round_keeps_the_check_ins_for_the_next(club, meanwhile, first):
    await first_round(club, "Ann, Bob, Cy, Di")
    await club('/event here "Ann, Bob"')
    await club.apply("/event undo")
    for line in meanwhile:
        await club(line)
    await club.apply("/event next")
    drawn = await games(club, 1)
    assert sorted("".join(who for who, result in drawn.items() if result != "half-bye")) == list(first)
    for row in await club.rows("/export event-pairings round:1"):
        if row["player2"]:
            await club(f"/event result {row['player1']} {row['player2']} draw")
    await club.apply("/event next")
    assert await games(club, 2) == {"AB": ""}


async def test_a_voided_challenge_is_listed_nowhere_until_it_is_restored(ladder):  # noqa: F811
    await play(ladder, "Cy", "Bob")
    await ladder.env.advance_time(15 * DAY)  # Too late for the challenge to open again.
    await ladder.apply("/fix void 1")
    assert await ladder.rows("/export event-pairings") == []
    assert "0–0" not in await ladder("/event show round:1")
    await ladder("/event show")
    assert "did not play" not in await ladder("Cy")
    await ladder.apply("/fix restore 1")
    assert [row["match"] for row in await ladder.rows("/export event-pairings")] == ["1"]
    assert await positions(ladder) == "ACBDE"


async def test_two_partners_of_a_team_are_not_linked_into_one(club):
    await club("/player add Ivo")
    await club("/event create Pairs swiss")
    await club('/event add "@Ann + Ivo, @Bob + @Cy"')
    (await club("/player link Ivo @Ann")).refuses("Both are playing in Pairs")


async def test_a_game_on_hold_does_not_return_after_a_newer_one_has_replaced_it(club):
    await planned_by_hand(club)
    await club("Ann: Can't come")
    await club("/event pair Ann Bob")
    await club("/event pair Bob Cy")
    assert club.sql("SELECT count(*) FROM pairings") == [(1,)]


async def test_a_restored_match_seats_nobody_twice_in_a_round(club):
    await planned_by_hand(club)
    await club.apply("/event next")
    await club("/event result Di Ann win")
    await club.apply("/event undo")
    await club.apply("/fix void 1")
    await club("/event away Ann")
    await club("/event pair Di Bob")
    await club.apply("/fix restore 1")
    await club.apply("/event next")
    assert await games(club, 1) == {"BD": "", "C": "bye", "A": "half-bye"}
