"""Upkeep in the real process, through crashes, a full disk, slow edits and a clock that steps."""

import asyncio
import json
import signal
import sys

import pytest

from tests.process.test_faults import locked, report, sql, statuses
from tests.standin import ORGANISER, Member, channel_of, until

ALTERED = ("tests.process.altered", "run")


async def ready(discord, path, *command):
    process = await discord.launch(path, *command)
    await until(lambda: b"Ready in" in process.said)
    return process


async def round_preview(discord, server=1):
    await discord.ask(server, ORGANISER, "event create", name="Cup", format="night")
    await discord.ask(server, ORGANISER, "event add", players="<@10>, <@11>")
    return await discord.ask(server, ORGANISER, "event next")


async def accept_a_challenge(discord):
    await discord.press(await discord.ask(1, 10, "challenge", opponent=Member(11)), 11, "Accept")


async def test_a_podium_does_not_wait_for_edits(discord, path):
    await ready(discord, path)
    await discord.press(await round_preview(discord), ORGANISER, "Apply")
    await until(lambda: discord.posts)
    held, let_go = asyncio.Event(), asyncio.Event()
    discord.before_edit = lambda _: (held.set(), let_go.wait())[1]
    await discord.ask(1, ORGANISER, "event result", player="<@10>", opponent="<@11>", result="win")
    await held.wait()
    await discord.press(await discord.ask(1, ORGANISER, "event end"), ORGANISER, "Apply")
    await accept_a_challenge(discord)
    await until(lambda: {"Podium", "Your move"} <= set(discord.titles()))
    let_go.set()
    await until(lambda: "It has ended" in json.dumps(discord.edits))


@pytest.mark.parametrize("when", ["before_post", "after_post"])
@pytest.mark.parametrize("title", ["Round 1", "Your move"])
async def test_a_crash_during_a_post_neither_loses_nor_doubles_it(discord, path, title, when):
    process = await ready(discord, path)
    if title == "Round 1":
        pressed, label = await round_preview(discord), (ORGANISER, "Apply")
    else:
        pressed, label = await discord.ask(1, 10, "challenge", opponent=Member(11)), (11, "Accept")
    discord.crash_at(when, process)
    await discord.click(pressed, *label)
    await process.wait()
    await discord.launch(path)
    await until(lambda: not sql(path, "SELECT id FROM outbox UNION SELECT id FROM messages WHERE message_id IS NULL"))
    assert (discord.titles(), len(discord.post_requests)) == ([title], 2)
    assert "<@10>" in discord.posts[0]["content"]


@pytest.mark.skipif(sys.platform != "linux", reason="fills the disk with a Linux file size limit")
async def test_a_disk_that_fills_as_a_round_is_posted_does_not_repeat_it(discord, path):
    import resource

    async def fill(_):
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))

    process = await ready(discord, path, ALTERED)
    preview, discord.before_post = await round_preview(discord), fill
    await discord.press(preview, ORGANISER, "Apply")
    await until(lambda: process.said.count(b"Upkeep will try again: The host's disk is full") >= 5)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    await until(lambda: not sql(path, "SELECT id FROM messages WHERE message_id IS NULL"))
    assert len(discord.post_requests) == 1
    assert b"nothing was saved" not in process.said


async def test_a_round_reaches_a_server_without_the_bots_user(discord, path):
    await ready(discord, path)
    applied = await discord.press(await round_preview(discord, server=3), ORGANISER, "Apply")
    await until(lambda: any("<@10>" in (body.get("content") or "") for body in applied.later))
    assert discord.post_requests == []


async def test_a_notice_reaches_the_organisers_of_a_server_without_the_bots_user(discord, path):
    await ready(discord, path, ALTERED)
    await discord.ask(3, ORGANISER, "player add", name="Ivo")
    sql(path, "UPDATE servers SET organiser_role_id = 555", 3)
    reported = await discord.ask(3, 10, "report-guest", guest="Ivo", result="win")
    await until(lambda: any("Your move" in json.dumps(body) for body in reported.later))
    assert reported.later[-1]["content"] == f"<@&555> <@{ORGANISER}>"


async def test_a_notice_that_discord_does_not_answer_holds_up_no_deadline(discord, path, tmp_path):
    await ready(discord, path, ALTERED)
    await discord.ask(1, ORGANISER, "ladder settings", confirmation="automatic", confirm_hours=1)
    await report(discord)
    let_go = asyncio.Event()
    discord.before_post = lambda _: let_go.wait()
    await accept_a_challenge(discord)
    await until(lambda: discord.post_requests)
    (tmp_path / "hour-1").touch()
    (tmp_path / "hour-2").touch()
    await until(lambda: statuses(path) == {"counted": 1})
    assert discord.posts == []
    let_go.set()
    await until(lambda: "Your move" in discord.titles())


async def test_a_rate_limit_and_a_locked_file_on_other_servers_delay_no_deadline_or_post(discord, path, tmp_path):
    discord.servers, discord.limited_channels = (1, 2, 3), {channel_of(1)}
    await ready(discord, path, ALTERED)
    await accept_a_challenge(discord)
    await until(lambda: discord.post_requests)
    for server in (2, 3):
        await discord.ask(server, ORGANISER, "ladder settings", confirmation="automatic", confirm_hours=1)
        await report(discord, server=server)
    with locked(path, 2):
        (tmp_path / "hour-1").touch()
        (tmp_path / "hour-2").touch()
        await until(lambda: statuses(path, 3) == {"counted": 1})
        await discord.press(await round_preview(discord, server=3), ORGANISER, "Apply")
        await until(lambda: "Round 1" in discord.titles())
        assert channel_of(1) not in {post["channel_id"] for post in discord.posts}
    await until(lambda: statuses(path, 2) == {"counted": 1})


async def test_deadlines_are_met_after_the_clock_steps_forward(discord, path, tmp_path):
    await ready(discord, path, ALTERED)
    await discord.ask(1, ORGANISER, "ladder settings", confirmation="automatic", confirm_hours=1)
    await report(discord)
    await until(lambda: not sql(path, "SELECT id FROM messages WHERE stale"))
    assert statuses(path) == {"waiting": 1}
    (tmp_path / "hour-1").touch()
    (tmp_path / "hour-2").touch()
    await until(lambda: statuses(path) == {"counted": 1})


async def test_an_unexpected_error_in_a_round_is_logged_and_the_bot_goes_on(discord, path, tmp_path):
    (tmp_path / "fault").touch()
    process = await ready(discord, path, ALTERED)
    await until(lambda: process.said.count(b"ZeroDivisionError\n") >= 4 or process.returncode is not None)
    assert "#1 waits" in (await report(discord)).text


async def test_a_bot_with_few_logins_left_waits_for_more_and_can_be_stopped(discord, path):
    discord.logins |= {"remaining": 3, "reset_after": 5 * 3_600_000}
    process = await discord.spawn(path)
    await until(lambda: b"Waiting 300 minutes" in process.said)
    process.send_signal(signal.SIGTERM)
    assert (await process.wait(), discord.identities) == (0, [])


async def test_a_slow_form_updates_the_card_that_opened_it(discord, path):
    await discord.launch(path)
    dispute = await discord.press(await report(discord), 11, "Dispute")
    await dispute.followed_up.wait()
    dispute.body = dispute.later[0]
    label = next(b["label"] for row in dispute.body["components"] for b in row["components"] if "core" in b["label"])
    form = await discord.click(dispute, 11, label)
    with locked(path):
        answer = await discord.submit(dispute, 11, form, "3-1")
        await until(lambda: answer.requests)
    assert "#1" in (await answer).text
    # Type 6 makes the card the "original response" that the edit goes to. Type 5 would make a new message that.
    assert (answer.requests[0][1]["type"], answer.requests[-1][0]) == (6, "PATCH")
