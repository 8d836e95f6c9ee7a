"""Races over a queue and over Lichess, in the real process. Lichess is a loopback stand-in."""

import asyncio
import json
import re
import time
from collections import Counter

import pytest

from bot.demo.lichess import made_up_game
from tests.process.test_faults import sql
from tests.process.test_upkeep import ready
from tests.standin import ORGANISER, Member, until


async def card(discord, size, server=1):
    posted = len(discord.posts)
    await discord.ask(server, ORGANISER, "queue open", size=size)
    await until(lambda: len(discord.posts) > posted)
    return discord.posted(discord.posts[posted], server)


async def all_at_once(discord, message, label, users):
    return await asyncio.gather(*[await discord.click(message, user, label) for user in users])


def posts(discord, title):
    return [post for post in discord.posts if post["embeds"][0].get("title") == title]


def mentioned(discord):
    return Counter(int(user) for post in discord.posts for user in re.findall("<@([0-9]+)>", post.get("content") or ""))


async def link(discord, server, *users):
    for user in users:
        asked = await discord.ask(server, user, "lichess link", username=f"user{user}")
        discord.lichess.set_bio(f"user{user}", asked.text)
        assert "is linked" in (await discord.press(asked, user, "Check")).text


def play(discord, game_id, white, black):
    now = int(time.time() * 1000) + 1
    return discord.lichess.add(made_up_game(game_id, f"user{white}", f"user{black}", now, "white", lastMoveAt=now))


@pytest.mark.parametrize("taps", [1, 2])
async def test_simultaneous_joins_pair_everyone_once(discord, path, taps):
    await ready(discord, path)
    await all_at_once(discord, await card(discord, 2), "Join", [*range(10, 31)] * taps)
    await until(lambda: len(posts(discord, "Challenge")) == 10)
    seats = sql(
        path,
        "SELECT challenger_id FROM challenges UNION ALL SELECT opponent_id FROM challenges UNION ALL SELECT player_id FROM queue_places",
    )
    assert len(seats) == len(set(seats)) == 21
    assert sorted(mentioned(discord).values()) == [1] * 20


async def test_simultaneous_double_presses_seat_nobody_twice(discord, path):
    await ready(discord, path)
    standing, users = await card(discord, 10), range(10, 23)
    await all_at_once(discord, standing, "Join", [*users, *users])
    await until(lambda: posts(discord, "Are you ready?"))
    await all_at_once(discord, discord.posted(posts(discord, "Are you ready?")[0]), "Ready", [*users, *users])
    await until(lambda: posts(discord, "The fairest teams"))
    ((choices,),) = sql(path, "SELECT choices FROM splits")
    seats = [player for team in json.loads(choices)[0] for player in team]
    waiting = [player for (player,) in sql(path, "SELECT player_id FROM queue_places")]
    assert (len(seats), len(waiting), len({*seats, *waiting})) == (10, 3, 13)
    assert sorted(mentioned(discord).values()) == [1] * 10
    await until(lambda: "**3 of 10**" in json.dumps(discord.edits))


@pytest.mark.parametrize("when", ["before_post", "after_post"])
async def test_a_crash_as_the_teams_are_posted_neither_loses_nor_doubles_them(discord, path, when):
    process = await ready(discord, path)
    await all_at_once(discord, await card(discord, 4), "Join", range(10, 14))
    await until(lambda: not sql(path, "SELECT id FROM messages WHERE message_id IS NULL"))
    check = discord.posted(posts(discord, "Are you ready?")[0])
    await all_at_once(discord, check, "Ready", range(10, 13))
    discord.crash_at(when, process)
    await discord.click(check, 13, "Ready")
    await process.wait()
    await discord.launch(path)
    await until(lambda: not sql(path, "SELECT id FROM messages WHERE message_id IS NULL"))
    assert (len(posts(discord, "The fairest teams")), sql(path, "SELECT * FROM queue_places")) == (1, [])


async def test_twenty_who_are_ready_at_once_are_split_once(discord, path):
    await ready(discord, path)
    await all_at_once(discord, await card(discord, 20), "Join", range(10, 30))
    await until(lambda: posts(discord, "Are you ready?"))
    await all_at_once(discord, discord.posted(posts(discord, "Are you ready?")[0]), "Ready", range(10, 30))
    await until(lambda: posts(discord, "The fairest teams"))
    assert sql(path, "SELECT count(*) FROM splits") == [(1,)]


async def test_both_players_and_an_import_at_once_count_a_game_once(discord, path):
    await ready(discord, path)
    await link(discord, 1, 10, 11)
    discord.lichess.tournaments["swiss", "abcd1234"] = [play(discord, "game0001", 10, 11)]
    preview = await discord.ask(1, ORGANISER, "lichess import", tournament="abcd1234")
    reports = [await discord.command(1, user, "lichess report", game="game0001") for user in (10, 11)]
    await asyncio.gather(*reports, await discord.click(preview, ORGANISER, "Apply"))
    assert sql(path, "SELECT status FROM matches") == [("counted",)]


async def test_a_hanging_lichess_holds_up_no_report_and_servers_take_turns_one_request_at_a_time(discord, path):
    async def held(request):
        in_flight.append(request)
        most.append(len(in_flight))
        await let_go.wait()
        await asyncio.sleep(0.01)
        in_flight.remove(request)
        return await discord.lichess.usual_answer(request)

    await ready(discord, path)
    await link(discord, 1, *range(10, 16))
    await link(discord, 2, 20, 21)
    in_flight, most, let_go, discord.lichess.answer = [], [], asyncio.Event(), held
    discord.lichess.requests.clear()
    burst = [await discord.command(1, user, "lichess report", game=f"server1{user % 10}") for user in range(10, 16)]
    await until(lambda: in_flight)
    other = await discord.command(2, 20, "lichess report", game=play(discord, "server20", 20, 21)["id"])
    await until(lambda: other.progress)
    assert "waits for confirmation" in (await discord.ask(1, 16, "report", opponent=Member(17), result="win")).text
    let_go.set()
    await asyncio.gather(*burst, other)
    assert ("Match #1" in other.text, max(most)) == (True, 1)
    assert [request.path[-2] for request in discord.lichess.requests] == [*"1211111"]


async def test_a_lichess_that_never_answers_gets_a_plain_message_and_saves_nothing(discord, path):
    await ready(discord, path)
    await link(discord, 1, 10, 11)
    discord.lichess.answer = lambda _: asyncio.Event().wait()
    said = await discord.ask(1, 10, "lichess report", game=play(discord, "game0001", 10, 11)["id"])
    assert "Lichess did not answer in time, so nothing was saved" in said.text
    assert (said.progress, sql(path, "SELECT * FROM matches")) == (["⏳ Asking Lichess…"], [])
