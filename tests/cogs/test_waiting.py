"""Every open report is somebody's turn, and reaches an organiser if they do not act."""

import pytest

from tests.club import DAY
from tests.cogs.test_events import results, start

MINUTE = 60


@pytest.fixture(autouse=True)
async def olga_is_known_as_an_organiser(club):
    await club("/server settings timezone:UTC")


def told(club):
    return [names for _, names in club.notices()]


async def bob_says_he_won(club):
    await club("Bob: Dispute")
    await club("Bob: Another score")
    await club("Form: 3-1")


async def test_a_correction_that_the_reporter_ignores_reaches_the_organisers(club):
    await club("Ann: /report @Bob win")
    await bob_says_he_won(club)
    await club.env.advance_time(2 * DAY - MINUTE)
    assert told(club) == [{"Ann"}]
    await club.env.advance_time(60 * DAY)
    assert told(club) == [{"Ann"}, {"Ann", "Olga"}]
    assert "An organiser can settle it" in club.notices()[1][0]


async def test_a_report_that_nobody_answers_reaches_them_too(club):
    await club("Ann: /report @Bob win")
    await club.env.advance_time(60 * DAY)
    assert told(club) == [{"Bob", "Olga"}]


async def test_one_that_will_count_by_itself_does_not(club):
    await club("/ladder settings confirmation:automatic confirm_hours:100")
    await club("Ann: /report @Bob win")
    await club.env.advance_time(3 * DAY)
    assert told(club) == [{"Bob"}]
    await club("/ladder settings confirmation:opponent")
    await club.env.advance_time(3 * DAY)
    assert told(club) == [{"Bob"}, {"Bob", "Olga"}]


async def test_a_dispute_that_is_withdrawn_leaves_the_others_their_deadline(club):
    await club('Ann: /report-group "@Ann, @Bob, @Cy"')
    await club("Bob: Dispute")
    await club("Bob: It was right")
    await club.env.advance_time(3 * DAY)
    assert told(club) == [{"Cy", "Olga"}]


@pytest.mark.parametrize("kind", ["night", "swiss", "round-robin", "knockout"])
async def test_a_dispute_in_an_event_reaches_them_in_ten_minutes(club, kind):
    await start(club, kind, "@Ann, @Bob")
    await club("Ann: My game")
    await club("Ann: I won")
    await bob_says_he_won(club)
    await club.env.advance_time(9 * MINUTE)
    assert told(club) == [{"Ann"}]
    await club.env.advance_time(MINUTE)
    assert told(club) == [{"Ann"}, {"Ann", "Olga"}]
    assert "It holds up Cup, round 1" in club.notices()[1][0]
    await club("/player rename @Bob Robert")
    await club.env.advance_time(DAY)
    assert len(told(club)) == 2


async def test_an_unconfirmed_game_does_when_it_is_all_that_a_round_waits_for(club):
    await start(club, "swiss")
    await club("Ann: My game")
    await club("Ann: I won")
    await club.env.advance_time(60 * MINUTE)
    assert told(club) == []
    await results(club, "Di Bob draw")
    await club.env.advance_time(10 * MINUTE)
    assert told(club) == [{"Cy", "Olga"}]


async def test_whoever_settles_it_sees_both_versions(club):
    report = await club("Ann: /report @Bob win score:3-0")
    await bob_says_he_won(club)
    await club("Bob: Dispute")
    await club("Bob: Ask an organiser")
    assert told(club)[-1] == {"Ann", "Olga"}
    assert "[Confirm: Ann beat Bob 3-0]" in club.now_showing(report)
    waiting = (await club("/pending")).shows("Ann beat Bob 3-0", "Bob says: Ann lost to Bob 1-3")
    assert waiting.buttons == ["Confirm #1: Ann beat Bob 3-0", "Count #1: Bob beat Ann 3-1", "Change #1", "Drop #1"]
    await club.apply("Count #1")
    assert "Ann lost to Bob 1-3" in club.now_showing(report)
    assert await club.ratings() == {"Ann": 1484, "Bob": 1516}


async def test_a_third_version_does_not_erase_the_second(club):
    await club('Ann: /report-group "@Ann, @Bob, @Cy"')
    for member, order in (("Bob", "@Bob, @Ann, @Cy"), ("Cy", "@Cy, @Ann, @Bob")):
        await club(f'{member}: /report-group "{order}"')
        await club(f"{member}: Same game")
    (await club("/pending")).shows("Bob says: Bob > Ann > Cy", "Cy says: Cy > Ann > Bob")
    await club("Change #1")
    (await club("Olga: As disputed: Bob > Ann > Cy")).shows("→ Bob > Ann > Cy")
    await club("Cy: Dispute")
    await club("Cy: It was right")
    assert "Cy says" not in (await club("Ann: /pending")).shows("[Accept #1: Bob > Ann > Cy]")


async def test_each_button_in_the_list_says_whose_it_is_and_what_it_counts(club):
    await club("Ann: /report @Bob loss")
    await club("Cy: /challenge @Bob")
    await club("Di: /challenge @Bob")
    await club("Bob: Accept")
    assert (await club("Bob: /pending")).buttons == [
        "Confirm #1: Bob beat Ann", "Dispute #1",
        "Accept: Cy's challenge", "Decline: Cy's challenge",
        "I won: against Di", "Draw: against Di", "I lost: against Di", "Call off: against Di",
    ]  # fmt: skip


async def test_a_second_correction_after_a_refused_one_is_told_to_whoever_must_act(club):
    await club("Ann: /report @Bob win")
    for answer in ("I won", "Draw"):
        await club("Bob: Dispute")
        await club(f"Bob: {answer}")
        await club("Ann: Ask an organiser")
    assert told(club) == [{"Ann"}, {"Olga"}, {"Ann"}, {"Olga"}]


async def test_an_unlinked_members_other_version_is_told(club):
    await club("/player add name:Bob Ray")
    await club("Ann: /report-guest guest:Bob Ray result:win")
    await club("Bob: /report @Ann win")
    before = len(told(club))
    await club("Bob: Same game")
    assert told(club)[before:] == [{"Ann", "Olga"}]
    assert "Bob Ray says: Ann lost to Bob Ray" in club.notices()[-1][0]


async def test_organisers_hear_of_no_holdup_that_is_over(club):
    await start(club, "swiss")
    await club("Ann: My game")
    await club("Ann: I won")
    await club("Cy: Dispute")
    await club("Cy: I won")
    await club.apply("/event undo")
    await club.env.advance_time(20 * MINUTE)
    assert told(club) == [{"Ann"}]


async def test_buttons_tell_long_names_apart_and_count_only_what_they_say(club):
    club.join("Christopher Adams", key="Adams")
    club.join("Christopher Allen", key="Allen")
    await club("Adams: /report @Allen win")
    await club("Allen: Dispute")
    await club("Allen: I won")
    (await club("/pending")).shows("Confirm #1: Christopher Adams beat", "Count #1: Christopher Allen beat")
    stale = await club("Change #1")
    await club("Adams: /report @Allen draw")
    await club("Adams: Same game")
    (await club.click("Olga", stale, "As reported")).shows("has been changed, and now says")
