"""What the bot posts by itself reaches everyone, once, whatever stands in the way."""

import re
from collections import Counter
from datetime import timedelta

import discord
import pytest
from simcord.backend.models import Overwrite

from bot.demo.transcript import text_of
from bot.errors import Unavailable
from bot.ladder.facts import MAX_PLAYERS_A_MATCH
from bot.services import notices, scheduled
from bot.ui import notices as ui_notices
from bot.ui.cards import Reply, card
from bot.upkeep import clock, messages, redrawing
from tests.club import DAY
from tests.cogs.test_events import page, results, start


async def deny(club, **permissions):
    """In the club's channel, to the bot alone. Call it with nothing to lift that."""
    bot = club.env.bot.user.id
    for role in club.env.bot.get_guild(club.guild.id).me.roles[1:]:  # simcord makes it an administrator.
        club.env.backend.edit_role(club.guild.id, role.id, {"permissions": discord.Permissions.text().value})
    denied = discord.Permissions(**permissions).value
    club.env.backend.set_overwrite(club.channel.id, Overwrite(target_id=bot, type=1, allow=0, deny=denied))
    await club.env.settle()


def titles(channel):
    return [m.embeds[0].title for m in channel.history() if m.embeds and not m.flags.ephemeral]


def mentions(found):
    return Counter(user.name for message in found for user in message.mentions)


def telling(channel):
    return [m for m in channel.history() if m.embeds and m.embeds[0].title in ("Your move", "Still waiting")]


async def entered(club):
    await club("/event create Cup night")
    await club('/event add "@Ann, @Bob, @Cy, @Di"')


@pytest.mark.parametrize(
    ("permission", "name"),
    [("view_channel", "View Channel"), ("send_messages", "Send Messages"), ("embed_links", "Embed Links")],
)
async def test_a_round_reaches_a_channel_that_the_bot_cannot_post_in(club, permission, name):
    await deny(club, **{permission: True})
    await start(club, "night")
    assert mentions([page(club, "Round 1")]) == {"Ann": 1, "Bob": 1, "Cy": 1, "Di": 1}
    assert f"my role needs {name}." in text_of(page(club, "Round 1"))
    await deny(club)
    assert "my role needs" not in text_of(page(club, "Round 1"))
    assert titles(club.channel).count("Round 1") == 1


async def test_a_podium_reaches_a_channel_that_the_bot_cannot_see(club):
    await deny(club, view_channel=True)
    await start(club, "knockout", "@Ann, @Bob")
    await results(club, "@Ann @Bob win")
    await club.apply("/event end")
    assert "Ann" in text_of(page(club, "Podium"))


@pytest.mark.parametrize("then", ["permitted", "used", "permitted while away"])
async def test_an_organiser_in_another_channel_is_told_what_is_missing_and_the_round_follows(club, then):
    await entered(club)
    await deny(club, embed_links=True)
    await club.env.advance_time(3600)
    ladder, club.channel = club.channel, club.guild.create_text_channel("staff")
    (await club.apply("/event next")).shows("have not been told", f"<#{ladder.id}>", "My role needs Embed Links there")
    assert "Round 1" not in titles(ladder) + titles(club.channel)
    club.channel = ladder
    if then == "used":
        await club("Ann: /pending")
    elif then == "permitted":
        await deny(club)
    else:
        await club.env.bot.upkeep.stop()
        club.env.backend.get_channel(ladder.id).overwrites.clear()
        await club.restart()
    assert titles(ladder).count("Round 1") == 1


async def from_elsewhere(club):
    """Goes on in a channel that is no place for a pointer, long after the last command. Returns the one before."""
    await club.env.advance_time(3600)
    read_only = {club.guild.default_role: discord.PermissionOverwrite(send_messages=False)}
    before, club.channel = club.channel, club.guild.create_text_channel("staff", overwrites=read_only)
    return before


@pytest.mark.parametrize(
    ("permission", "name"),
    [("view_channel", "View Channel"), ("send_messages", "Send Messages"), ("embed_links", "Embed Links")],
)
async def test_only_the_permission_that_is_denied_is_asked_for(club, permission, name):
    await entered(club)
    await deny(club, **{permission: True})
    await from_elsewhere(club)
    (await club.apply("/event next")).shows(f"My role needs {name} there.")
    await club.restart()
    (await club("/pending")).shows(f"My role needs {name} there.")


@pytest.mark.parametrize(("code", "cause"), [(200000, "filter blocked my message"), (50024, "with error 50024")])
async def test_a_refusal_that_is_not_about_permissions_is_named_for_what_it_is(club, code, cause):
    await entered(club)
    club.env.inject_error("POST", "/channels/*/messages", status=400, code=code, times=None)
    await from_elsewhere(club)
    assert "role" not in (await club.apply("/event next")).shows("have not been told", cause)
    await club.restart()
    assert "role" not in (await club("/pending")).shows(cause)


async def test_a_blocked_channel_is_not_asked_again_while_the_permission_is_still_missing(club):
    await start(club, "night")
    await deny(club, view_channel=True)
    await results(club, "@Ann @Di win")
    asked = sum(request.method == "PATCH" and "/channels/" in request.path for request in club.env.http_requests)
    await deny(club, view_channel=True, add_reactions=True)
    await club.restart()
    assert (
        sum(request.method == "PATCH" and "/channels/" in request.path for request in club.env.http_requests) == asked
    )
    await deny(club)
    assert "Ann 1–0 Di" in text_of(page(club, "Round 1"))


async def test_a_round_follows_its_channels_use_after_a_restart_and_a_timeout_that_ends_unannounced(club):
    await entered(club)
    await deny(club)
    until = club.env.now() + timedelta(days=2)
    club.env.backend.edit_member(club.guild.id, club.env.bot.user.id, {"timed_out_until": until.isoformat()})
    await club.env.settle()
    ladder = await from_elsewhere(club)
    (await club.apply("/event next")).shows("have not been told")
    await club.restart()
    await club.env.advance_time(3 * DAY)
    club.channel = ladder
    await club("Ann: /leaderboard")
    assert titles(ladder).count("Round 1") == 1


async def test_a_notice_follows_up_the_click_that_caused_it(club):
    await deny(club, view_channel=True)
    await club("Ann: /challenge @Cy")
    await club("Cy: Accept")
    ((text, names),) = club.notices()
    assert ("Cy accepted" in text, "my role needs View Channel" in text, names) == (True, True, {"Ann"})


async def test_a_later_notice_points_from_an_open_channel_and_repeats_nothing_there(club):
    everyone = club.guild.default_role
    rules = club.guild.create_text_channel(
        "rules", overwrites={everyone: discord.PermissionOverwrite(send_messages=False)}
    )
    general = club.guild.create_text_channel("general")
    await deny(club, view_channel=True)
    await club("Ann: /report @Bob win")
    await club.env.advance_time(2 * DAY + 60)
    (pointer,) = telling(general)
    assert "Bob" in mentions([pointer])
    assert f"<#{club.channel.id}>, where I cannot post. My role needs View Channel" in text_of(pointer)
    assert ("Ann" in text_of(pointer), titles(rules)) == (False, [])


async def test_a_notice_with_nowhere_to_go_waits_for_the_channels_next_use(club):
    await deny(club, view_channel=True)
    await club("Ann: /report @Bob win")
    await club.env.advance_time(2 * DAY + 60)
    await club.restart()
    assert club.notices() == []
    await club("Cy: /leaderboard")
    await club("Di: /leaderboard")
    assert mentions(telling(club.channel))["Bob"] == 1


async def test_a_notice_that_was_held_up_is_dropped_once_its_subject_is_settled(club):
    await deny(club, view_channel=True)
    report = await club("Ann: /report @Bob win")
    await club.env.advance_time(2 * DAY + 60)
    await club.click("Bob", report, "Confirm")
    assert (club.notices(), club.sql("SELECT * FROM outbox")) == ([], [])


async def test_each_of_29_people_is_mentioned_beside_their_own_match(club):
    for number in range(29):
        club.join(f"N{number}")
        club.join(f"R{number}")
        await club(f"R{number}: /report @N{number} win")
    await club.env.bot.upkeep.stop()
    await club.env.advance_time(2 * DAY + 60)
    await club.restart()
    told = telling(club.channel)
    assert [mentions(told)[f"N{number}"] for number in range(29)] == [1] * 29
    for message in told:
        for user in message.mentions:
            assert not user.name.startswith("N") or re.search(rf"\b{user.name}\b", message.embeds[0].description)


async def draw_of_128(club):
    names = [club.join(f"N{number}").name for number in range(128)]
    await club("/event create Cup round-robin")
    for first in range(0, 128, 32):
        teams = (" + ".join(f"@{name}" for name in names[at : at + 8]) for at in range(first, first + 32, 8))
        await club(f'/event add "{", ".join(teams)}"')
    return names


async def test_all_128_in_a_draw_of_teams_are_mentioned_once_though_the_second_message_fails(club, monkeypatch):
    names, further, failures = await draw_of_128(club), Reply.further_mentions, [OSError("Connection reset")]

    def failing_once(*arguments):
        if failures:
            raise failures.pop()
        return further(*arguments)

    monkeypatch.setattr(Reply, "further_mentions", failing_once)
    await club.apply("/event next")
    await club.restart()
    first, second = [message for message in club.channel.history() if len(message.mentions) > 8]
    assert (mentions([first, second]), failures) == (dict.fromkeys(names, 1), [])
    assert second.embeds[0].title == first.embeds[0].title
    assert ("Cup" in text_of(second), str(first.id) in text_of(second)) == (True, True)


def test_notices_for_more_people_than_a_message_mentions_are_shared_out(monkeypatch):
    monkeypatch.setattr(ui_notices, "_lines", lambda *_: ["A match of 30"])
    waiting = {n: notices.Notice(None, 1, list(range(100 * n, 100 * n + 30)), False, False) for n in range(1, 6)}
    assert ui_notices.batches(1, waiting) == [[1, 2], [3, 4], [5]]  # Three would be 90, and a message mentions 80.


def test_a_reply_can_mention_everyone_in_the_largest_match():
    accounts = [2**62 + number for number in range(MAX_PLAYERS_A_MATCH)]
    content = Reply(card("Match #1"), ping=accounts).for_sending()["content"]
    assert content.split() == [f"<@{account}>" for account in accounts]
    assert len(content) <= 2000


async def test_an_edit_that_keeps_failing_holds_up_no_post_edit_or_role(club):
    await club("/ladder board")
    board = page(club, "Live leaderboard")
    await club("/ladder tier Gold top:1")
    club.env.inject_error("PATCH", f"/channels/*/messages/{board.id}", status=503, times=None)
    await start(club, "knockout", "@Ann, @Bob")
    await results(club, "@Ann @Bob win")
    assert "Ann 1–0 Bob" in club.public_text()
    await club.apply("/event end")
    assert "Ann" in text_of(page(club, "Podium"))
    assert (
        club.guild.roles["Gold"].id
        in club.env.backend.get_guild(club.guild.id).members[club.members["Ann"].id].role_ids
    )
    club.env.backend.faults.clear()
    await club.env.advance_time(61)
    assert "1516  Ann" in text_of(page(club, "Live leaderboard"))


async def test_a_message_that_cannot_be_drawn_holds_up_no_other(club, monkeypatch, request, caplog):
    request.node.expects_errors = True
    monkeypatch.setitem(messages._BY_KIND, "board", messages.Followed("board", lambda *_: 1 / 0, None))
    await club("/ladder board")
    await start(club, "night")
    assert len(page(club, "Round 1").mentions) == 4
    assert "Could not draw board" in caplog.text


async def test_a_deadline_that_fails_holds_up_no_other_and_is_tried_again(club, monkeypatch, request):
    request.node.expects_errors = True
    await club("Ann: /challenge @Cy")
    with monkeypatch.context() as patch:
        patch.setitem(notices.WHEN_DUE, "tell challenge", lambda *_: 1 / 0)
        await club("Cy: Accept")
        await club("/player add Ivo")
        await club("Bob: /report-guest Ivo win")
        await club.env.advance_time(900)
    assert [names for _, names in club.notices()] == [{"Olga"}]
    await club.env.advance_time(3600)
    assert [names for _, names in club.notices()] == [{"Olga"}, {"Ann"}]


def full_disk(*_):
    raise Unavailable("The host's disk is full")


async def test_a_round_that_cannot_be_noted_as_posted_is_not_posted_again(club, monkeypatch):
    await entered(club)
    with monkeypatch.context() as patch:
        patch.setattr(redrawing, "_save", full_disk)
        await club.apply("/event next")
        await club.env.advance_time(600)
    await club.env.advance_time(600)
    await club.restart()
    assert titles(club.channel).count("Round 1") == 1


async def test_a_notice_that_cannot_be_noted_as_delivered_is_not_sent_again(club, monkeypatch):
    await club("Ann: /challenge @Cy")
    with monkeypatch.context() as patch:
        patch.setattr(scheduled, "note_delivered", full_disk)
        await club("Cy: Accept")
        await club.env.advance_time(600)
    await club.env.advance_time(600)
    await club.restart()
    assert [names for _, names in club.notices()] == [{"Ann"}]


async def test_a_report_is_not_called_unsaved_when_the_disk_fills_just_after_it(club, monkeypatch):
    monkeypatch.setattr(messages, "note_posted", full_disk)
    assert "disk is full" not in await club("Ann: /report @Bob win")
    (await club("Bob: Confirm")).shows("1500 → 1516")


async def test_an_alarm_that_the_wall_clock_has_passed_does_not_stop_upkeep(club, monkeypatch):
    await club("/ladder settings confirmation:automatic confirm_hours:1")
    await club("Ann: /report @Bob win")
    now = clock.now
    monkeypatch.setattr(clock, "now", lambda: now() + 2 * 3_600_000)  # As after sleep: no timer has run.
    await club("/player add Ivo")  # It wakes upkeep, as the host also does every 30 seconds.
    assert club.sql("SELECT status FROM matches") == [("counted",)]


def test_long_notices_go_in_as_many_messages_as_show_them_whole(monkeypatch):
    monkeypatch.setattr(ui_notices, "_lines", lambda _, notice: [f"{notice.players[0]} " + "x" * 900])
    waiting = {number: notices.Notice(None, 1, [number], False, False) for number in range(1, 9)}
    shared_out = ui_notices.batches(1, waiting)
    assert shared_out == [[1, 2, 3, 4], [5, 6, 7, 8]]  # An embed's text holds 4,096 characters.
    assert "…" not in ui_notices.notice_message(1, [waiting[number] for number in shared_out[0]]).embed.description
