"""What was held up is posted only while it still has something to announce."""

import pytest

from bot.demo.transcript import text_of
from tests.club import DAY
from tests.cogs.test_delivery import deny, entered, from_elsewhere, mentions, telling, titles
from tests.cogs.test_events import games, page, results, start


@pytest.fixture
async def ladder(club):
    """The channel of an event, which the bot cannot see. The organiser works from another."""
    await entered(club)
    await deny(club, view_channel=True)
    return await from_elsewhere(club)


async def lift_block(club, channel):
    """Returns the titles of what is posted then."""
    club.channel, before = channel, len(titles(channel))
    await deny(club)
    await club.env.advance_time(60)
    return titles(channel)[before:]


async def play_round(club, number):
    await club.apply("/event next")
    await results(club, *(f"@{game.replace('-', ' @')} win" for game in await games(club, number)))


async def test_a_round_that_was_undone_before_it_was_posted_is_never_posted(club, ladder):
    await club.apply("/event next")
    assert "have not been told" not in await club.apply("/event undo")
    await club.apply("/event next")
    assert await lift_block(club, ladder) == ["Round 1"]
    assert "taken back" not in club.public_text()


async def test_only_the_round_with_a_game_to_play_is_posted(club, ladder):
    await play_round(club, 1)
    await club.apply("/event next")
    assert await lift_block(club, ladder) == ["Round 2"]
    assert mentions(ladder.history()) == {"Ann": 1, "Bob": 1, "Cy": 1, "Di": 1}


@pytest.mark.parametrize(("days", "posted"), [(6, ["Podium"]), (8, [])])
async def test_an_ended_event_has_its_podium_posted_for_a_week_and_no_round(club, ladder, days, posted):
    await play_round(club, 1)
    await club.apply("/event next")
    await club("/event end")
    await club("End without them")
    await club("Apply")
    await club.env.advance_time(days * DAY)
    assert await lift_block(club, ladder) == posted


async def test_the_podium_of_a_reopened_event_waits_for_its_next_end(club, ladder):
    await play_round(club, 1)
    await club.apply("/event end")
    assert "have not been told" not in await club("/event end undo:true")
    await club.apply("/event end")
    assert await lift_block(club, ladder) == ["Podium"]
    assert "reopened" not in text_of(page(club, "Podium"))


async def test_of_the_posts_that_an_earlier_version_left_behind_only_this_weeks_podium_is_made(club):
    for players in ("@Ann, @Bob", "@Cy, @Di"):
        await club.env.advance_time(30 * DAY)
        await start(club, "night", players)
        await results(club, f"{players.replace(',', '')} win")
        await club.apply("/event end")
    # As version 0.2.0 stored a post that Discord refused. It never gave one up.
    lost = "message_id = NULL, shown = NULL, stale = 3, problem = 'forbidden'"
    before = len(titles(club.channel))
    await club.restart(meanwhile=lambda: club.sql(f"UPDATE messages SET {lost} WHERE kind IN ('round', 'podium')"))
    assert titles(club.channel)[before:] == ["Podium"]
    assert "🥇 Cy" in text_of(page(club, "Podium"))


@pytest.mark.parametrize("held_by", ["a permission", "an outage"])
async def test_organisers_are_not_told_of_a_holdup_that_was_settled_while_its_notice_waited(club, held_by):
    await start(club, "night", "@Ann, @Bob")
    report = await club("Ann: /report @Bob win")
    if "Event game" in report:
        report = await club("Ann: Event game")
        report.message = report.messages[-1]
    if held_by == "an outage":
        club.env.inject_error("POST", "/channels/*/messages", status=503, times=None)
    else:
        await deny(club, view_channel=True)
    await club.restart()  # So that no recent command is left to follow up.
    await club.env.advance_time(1000)
    assert club.sql("SELECT kind FROM outbox") == [("tell holdup",)]
    await club.click("Bob", report, "Confirm")
    club.env.backend.faults.clear()
    await lift_block(club, club.channel)
    await club.env.advance_time(120)
    assert (telling(club.channel), club.sql("SELECT * FROM outbox")) == ([], [])


async def test_players_are_not_told_of_a_new_game_once_its_event_has_ended(club, ladder):
    await club.apply("/event next")
    await club("/event pair @Ann @Bob")
    await results(club, "@Cy @Di win")
    assert ("tell pairing",) in club.sql("SELECT kind FROM outbox")
    await club("/event end")
    await club("End without them")
    await club("Apply")
    assert await lift_block(club, ladder) == ["Podium"]
    assert club.sql("SELECT * FROM outbox") == []
