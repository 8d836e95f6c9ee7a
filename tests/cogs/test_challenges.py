import re

from tests.club import DAY


async def test_an_accepted_challenge_leads_into_an_ordinary_report(club):
    challenge = (await club("Ann: /challenge @Bob")).shows("@Bob", "Ann wins: +16.0 / -16.0")
    (await club("Ann: Accept")).refuses("your own")
    (await club("Cy: Accept")).refuses("two other people")
    (await club("Bob: /challenge @Ann")).refuses("open already")
    await club.restart()
    assert (await club("Bob: Accept")).buttons == ["I won", "Draw", "I lost", "Call off"]
    (await club("Bob: I lost")).shows("Bob lost to Ann", "Waiting for Ann")
    assert "It was played" in club.now_showing(challenge)
    await club("Ann: Confirm")
    assert await club.ratings() == {"Ann": 1516, "Bob": 1484}


async def test_a_report_against_someone_else_leaves_the_challenge_alone(club):
    await club("Ann: /challenge @Bob")
    challenge = await club("Bob: Accept")
    await club("Ann: /report @Cy win")
    await club("Cy: Confirm")
    assert await club.ratings() == {"Ann": 1516, "Cy": 1484}
    assert "[I won]" in club.now_showing(challenge)


async def test_declining_expiry_and_limits(club):
    (await club("Ann: /challenge @Ann")).refuses("twice")
    await club("Ann: /challenge @Bob")
    assert (await club("Bob: Decline")).shows("declined").buttons == []
    for number in range(5):
        club.join(f"N{number}")
        challenge = await club(f"Ann: /challenge @N{number}")
    (await club("Ann: /challenge @Bob")).refuses("5 challenges")
    await club.restart()
    await club.env.advance_time(2 * DAY)
    assert "expired" in club.now_showing(challenge)


async def test_suggestions_are_close_active_members_not_met_lately(club):
    await club("/player add Guest rating:1516")
    await club("/player add @Olga rating:1900")
    await club.play("Ann>Bob", "Cy>Di")
    assert (await club("Ann: /challenge")).buttons == ["Challenge Cy", "Challenge Di", "Challenge Olga"]
    assert not (await club("Ann: Challenge Cy")).shows("challenges Cy").private
    await club.env.advance_time(15 * DAY)
    assert "Challenge Bob" in (await club("Ann: /challenge")).buttons


async def test_an_earlier_game_does_not_answer_a_challenge(club):
    challenge = await club("Ann: /challenge @Bob")
    await club("Ann: /report @Bob win when:yesterday")
    assert "[Accept]" in club.now_showing(challenge)


async def test_archiving_a_ladder_calls_its_challenges_off(club):
    await club("/ladder create blitz")
    challenge = await club("Ann: /challenge @Bob ladder:blitz")
    await club("/ladder archive blitz")
    assert "called off" in club.now_showing(challenge)


async def test_undoing_a_merge_reopens_a_challenge_that_the_other_records_match_had_closed(club):
    for line in ("Ann: /challenge @Bob", "Bob: Accept", "/record @Cy @Bob win"):
        await club(line)
    await club.apply("/player merge @Cy into:@Ann")
    assert club.sql("SELECT status FROM challenges") == [("played",)]
    await club.apply("/player merge Cy undo:true")
    assert club.sql("SELECT status FROM challenges") == [("accepted",)]


async def test_suggestions_show_ranks_in_the_whole_table(club):
    """Two guests, whom nobody can challenge, are first and second. Bob has lost one game and won two."""
    await club("/player add Gus")
    await club("/player add Hal")
    await club.play("Gus>Hal", "Gus>Bob", "Hal>Cy", "Hal>Di", "Bob>Cy", "Bob>Di")
    table = await club.table()
    said = await club("Ann: /challenge")
    assert [table[name]["rank"] for name in ("Bob", "Di", "Cy")] == ["3", "4", "5"]
    assert re.findall(r"([0-9])\s+1[0-9]{3}\W+([A-Z][a-z]+)", said.text) == [("3", "Bob"), ("4", "Di"), ("5", "Cy")]
