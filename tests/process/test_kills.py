"""SIGKILL in the middle of work. Run as a module, this is the real command line with writes that a test can hold up."""

import asyncio
import itertools
import json
import random
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from bot.cli import main
from bot.cogs.call import Call
from bot.demo.lichess import made_up_game
from bot.services.core.runner import Runner
from tests.process.test_faults import HISTORY, ROWS, report, sql, statuses, verify
from tests.standin import ORGANISER, Member, StandIn, channel_of, organiser_of, snowflake, until

HOLDING = ("tests.process.test_kills", "run")
MOMENTS = BEFORE_COMMIT, AFTER_COMMIT, AFTER_REPLY = "before the commit", "after the commit", "after the reply"
ENTRANTS = "entrants e, json_each(e.players) j JOIN players p ON p.id = j.value"
RESULTS = """SELECT (SELECT count(match_id) FROM pairings), (SELECT count(*) FROM matches),
    (SELECT count(*) FROM participants), (SELECT total(games) FROM standings WHERE season = 0)"""


async def test_a_kill_during_reports_loses_nothing_acknowledged(discord, path, cli):
    dice, reported, confirmed, pairs = random.Random(1), [], set(), iter(range(100, 10**6, 2))

    async def keep_playing():
        with suppress(ConnectionError):
            for winner in pairs:
                reported.append((winner, await report(discord, winner, winner + 1)))
                await discord.press(reported[-1][1], winner + 1, "Confirm")
                confirmed.add(winner)

    for _ in range(4):
        process = await discord.launch(path)
        await report(discord, next(pairs), 5)
        players = [asyncio.create_task(keep_playing()) for _ in range(4)]
        enough = len(confirmed) + dice.randint(1, 12)
        await until(lambda enough=enough: len(confirmed) >= enough)
        process.kill()
        await process.wait()
        for task in players:
            task.cancel()
        rows = sql(path, "SELECT discord_id, status FROM matches m JOIN players p ON p.id = m.reporter_id")
        assert len(stored := dict(rows)) == len(rows)
        assert all(winner in stored for winner, _ in reported)
        assert all(stored[winner] == "counted" for winner in confirmed)
        assert sql(path, "SELECT count(*) FROM participants") == [(2 * len(rows),)]
        await verify(cli)
    assert confirmed
    await discord.launch(path)
    for winner, waiting in reported[-4:]:
        assert "1500 → 1516" in (await discord.press(waiting, winner + 1, "Confirm")).text


@pytest.mark.parametrize("work", ["import", "correction"])
async def test_a_kill_during_long_work_leaves_all_of_it_or_none(discord, path, cli, work):
    dice, process = random.Random(2), await discord.launch(path)
    preview = await discord.ask(1, ORGANISER, "import", file=HISTORY)
    before, after = ({}, 0), ({"counted": ROWS}, 1)
    if work == "correction":
        await discord.press(preview, ORGANISER, "Apply")
        preview = await discord.ask(1, ORGANISER, "fix void", match=1)
        before, after = after, ({"counted": ROWS - 1, "void": 1}, 2)
    for share in sorted(dice.random() for _ in range(3)):
        click = await discord.click(preview, ORGANISER, "Apply")
        await asyncio.sleep(share * preview.answered_after)  # Apply takes about as long as its preview.
        process.kill()
        await process.wait()
        state = statuses(path), len(sql(path, "SELECT * FROM log"))
        assert state in ([after] if click.body else [before, after]), click.body
        await verify(cli)
        process = await discord.launch(path)
    await discord.press(preview, ORGANISER, "Apply")
    assert (statuses(path), len(sql(path, "SELECT * FROM log"))) == after


async def test_a_kill_during_publishing_leaves_a_whole_page_that_catches_up(discord, path, tmp_path):
    async def page_with(name):
        await until(lambda: any(name in page.read_text() for page in folder.glob("*.html")))

    dice, folder = random.Random(4), tmp_path / "pages"
    process = await discord.launch(path, PUBLISH_FOLDER=str(folder))
    assert "Now public" in (await discord.ask(1, ORGANISER, "ladder settings", publish=True)).text
    await page_with("Club ladder")
    for winner in (100, 200, 300):
        await discord.press(await report(discord, winner, winner + 1), winner + 1, "Confirm")
        await asyncio.sleep(dice.uniform(0, 2))
        process.kill()
        await process.wait()
        (page,) = folder.glob("*.html")
        assert page.read_text().rstrip().endswith("</html>")
        page.with_name(f"{page.name}.partial").write_text("<html>half")  # As if it had been caught writing.
        if winner == 300:
            page.unlink()
        process = await discord.launch(path, PUBLISH_FOLDER=str(folder))
        await page_with(f"P{winner}")
    await until(lambda: list(folder.iterdir()) == [page])


def _moment_to_hold(call):
    """Reads the file hold-SERVER, which names a moment and how many writes may pass before the one that is held."""
    order = Path(f"hold-{call.caller.server_id}")
    try:
        since, moment, writes_to_pass = json.loads(order.read_text())
    except FileNotFoundError:
        return None
    if call.interaction.id < since:  # An earlier command may still be noting its reply.
        return None
    if writes_to_pass:
        order.write_text(json.dumps([since, moment, writes_to_pass - 1]))
        return None
    return moment


async def _transact_or_hold(call, access, use_case, *limits):
    """Stops a member's write for good at the moment that the test has asked for, and then makes the file held-SERVER.

    A transaction lasts a millisecond or two, so a kill that went by the clock would seldom land in one.
    """

    def say_held():
        Path(f"held-{call.caller.server_id}").touch()

    def never_commit(ctx):
        use_case(ctx)
        say_held()
        threading.Event().wait()

    moment = _moment_to_hold(call) if access == "write" else None
    result = await Runner.transact(call, access, never_commit if moment == BEFORE_COMMIT else use_case, *limits)
    if moment == AFTER_COMMIT:
        say_held()
        await asyncio.Event().wait()
    return result


class Club:
    """One server, whose every `step` is cut short by a kill at the same moment of it."""

    def __init__(self, discord, path, server, story, moment):
        self.discord, self.path, self.server, self.story, self.moment = discord, path, server, story, moment
        self.organiser = organiser_of(server)
        self.members = [1000 * server + n for n in range(8)]  # Its own, since a member has one slow job at a time.
        self.must_survive = None  # While it waits for the kill: a query, and the row that it must then find.
        self.restarted = asyncio.Event()

    def __str__(self):
        return f"Server {self.server}: {self.story}, killed {self.moment}"

    def sql(self, statement):
        return sql(self.path, statement, self.server)

    def command(self, user, name, /, **values):
        return partial(self.discord.command, self.server, user, name, **values)

    def click(self, exchange, user, label):
        return partial(self.discord.click, exchange, user, label)

    async def organise(self, name, /, **values):
        return await self.discord.ask(self.server, self.organiser, name, **values)

    async def apply(self, name, /, **values):
        """Previews the change, and returns the press of its Apply."""
        preview = await self.organise(name, **values)
        assert "Preview" in preview.text
        return self.click(preview, self.organiser, "Apply")

    def posts(self, title=""):
        own = (post for post in self.discord.posts if post["channel_id"] == channel_of(self.server))
        return [post for post in own if title in post["embeds"][0].get("title", "")]

    def titles(self):
        return [post["embeds"][0].get("title") for post in self.posts()]

    async def posted(self, title):
        await until(lambda: self.posts(title))
        return self.discord.posted(self.posts(title)[0], self.server)

    async def step(self, send, query, before, after, writes_to_pass=0):
        """Sends it, waits for the kill and the restart, and sends it again.

        `before` and `after` are the row that `query` finds without the step and with it.
        """
        draft, order, held = (self.path.with_name(f"{name}-{self.server}") for name in ("draft", "hold", "held"))
        if self.moment == AFTER_REPLY:
            await (await send())
        else:
            draft.write_text(json.dumps([snowflake(), self.moment, writes_to_pass]))
            draft.rename(order)  # The bot must not read half an order.
            first = await send()
            await until(lambda: held.exists() or first.body)
            assert not first.body, f"Answered before its write: {first.text}"
            order.unlink()
            held.unlink()
        self.restarted.clear()
        self.must_survive = query, before if self.moment == BEFORE_COMMIT else after
        await self.restarted.wait()
        again = await (await send())
        assert self.sql(query) == [after], again.text


def open_boards(club):
    """Returns each board that has no result, as its sides' names."""
    names = dict(club.sql(f"SELECT e.id, p.name FROM {ENTRANTS}"))
    boards = club.sql("SELECT sides FROM pairings WHERE match_id IS NULL ORDER BY id")
    return [[" + ".join(names[one] for one in side) for side in json.loads(sides)] for (sides,) in boards]


def result_of(club, sides, seats):
    if seats == 2:
        return club.command(club.organiser, "event result", player=sides[0], opponent=sides[1], result="win")
    places = ", ".join(f"{side} {21 - 5 * place}" for place, side in enumerate(sides))
    return club.command(club.organiser, "event places", places=places)


def results(games, seats):
    """What `RESULTS` finds after so many games of an event."""
    return games, games, games * seats, games * seats


async def end_event(club):
    query = "SELECT status, (SELECT count(final_rank) FROM entrants) FROM events"
    await club.step(await club.apply("event end"), query, ("running", 0), ("ended", 8))
    await club.posted("Podium")


async def event(club, format, boards, seats, rounds=(["Round 1"], ["Round 2"])):
    """Eight guests play `boards` games a round, with `seats` players in each. `rounds` has each one's messages."""
    guests = ", ".join(f"G{n}" for n in range(8))
    roster = "name,rating\n" + "\n".join(f"G{n},{1400 + n}" for n in range(8))
    await club.discord.press(await club.organise("import", file=roster.encode()), club.organiser, "Apply")
    await club.organise("event create", name="Open", format=format)
    await club.organise("event add", players=guests)
    for done, titles in enumerate(rounds):
        if format == "keizer":
            await club.organise("event here", players=guests)
        played = done * boards
        query = "SELECT (SELECT count(*) FROM pairings), (SELECT count(*) FROM proposals)"
        await club.step(await club.apply("event next"), query, (played, 1), (played + boards, 0))
        await club.posted(titles[0])
        first, *others = (result_of(club, sides, seats) for sides in open_boards(club))
        await club.step(first, RESULTS, results(played, seats), results(played + 1, seats))
        for send in others:
            await (await send())
        assert club.sql(RESULTS) == [results(played + boards, seats)]
    await end_event(club)
    assert club.titles() == [*itertools.chain(*rounds), "Podium"]


async def challenge_ladder(club):
    def last_two(order):
        return [member for (member,) in club.sql(f"SELECT discord_id FROM {ENTRANTS} ORDER BY {order}")][-2:]

    await club.organise("event create", name="Open", format="challenge")
    await club.organise("event add", players=", ".join(f"<@{member}>" for member in club.members))
    query = "SELECT posted, (SELECT count(*) FROM proposals) FROM events"
    await club.step(await club.apply("event next"), query, (0, 1), (1, 0))
    above, last = last_two("seed")
    query = "SELECT (SELECT count(*) FROM pairings), count(*), count(pairing_id) FROM challenges"
    await club.step(club.command(last, "challenge", opponent=Member(above)), query, (0, 0, 0), (1, 1, 1))
    query = f"{RESULTS}, (SELECT count(match_id) FROM challenges)"
    await club.step(result_of(club, [f"<@{last}>", f"<@{above}>"], 2), query, (0, 0, 0, 0, 0), (1, 1, 2, 2, 1))
    await end_event(club)
    assert (last_two("final_rank"), club.titles()) == ([last, above], ["Podium"])


async def queue(club):
    query = "SELECT count(*), count(call_id), total(is_ready), (SELECT count(*) FROM splits) FROM queue_places"
    *early, last = club.members[:4]
    await club.organise("queue open", size=4)
    card = await club.posted("Queue")
    for member in early:
        await club.discord.press(card, member, "Join")
    await club.step(club.click(card, last, "Join"), query, (3, 0, 0, 0), (4, 4, 0, 0))
    check = await club.posted("Are you ready?")
    await club.step(club.click(check, last, "Ready"), query, (4, 4, 0, 0), (4, 4, 1, 0))
    for member in early[1:]:
        await club.discord.press(check, member, "Ready")
    # The last Ready is saved first, and the teams are made in a second write.
    await club.step(club.click(check, early[0], "Ready"), query, (4, 4, 4, 0), (0, 0, 0, 1), writes_to_pass=1)
    teams = await club.posted("The fairest teams")
    ((choices,),) = club.sql("SELECT choices FROM splits")
    members = dict(club.sql("SELECT id, discord_id FROM players"))
    winners, losers = ([members[player] for player in team] for team in json.loads(choices)[0])
    await club.step(club.click(teams, winners[0], "Team 1 won"), RESULTS, (0, 0, 0, 0), (0, 1, 4, 0))
    pending = await club.discord.ask(club.server, losers[0], "pending")
    await club.step(club.click(pending, losers[0], "Confirm #1"), RESULTS, (0, 1, 4, 0), (0, 1, 4, 4))
    ratings = dict(club.sql("SELECT discord_id, rating FROM standings JOIN players p ON p.id = player_id"))
    assert ratings == dict.fromkeys(winners, 1516) | dict.fromkeys(losers, 1484)
    assert club.titles() == ["Queue: 2 v 2", "Are you ready?", "The fairest teams"]


async def lichess(club):
    site, players = club.discord.lichess, club.members[:4]
    for member in players:
        asked = await club.discord.ask(club.server, member, "lichess link", username=f"user{member}")
        site.set_bio(f"user{member}", asked.text)
        await club.discord.press(asked, member, "Check")
    now, arena = int(time.time() * 1000) + 1, f"club{club.server:04}"
    games = [
        site.add(
            made_up_game(f"g{club.server:03}{n:04}", f"user{players[0]}", f"user{black}", now, "white", lastMoveAt=now)
        )
        for n, black in enumerate(players[1:])
    ]
    site.tournaments["swiss", arena] = games
    query = """SELECT count(*), count(DISTINCT online_id), (SELECT total(games) FROM standings),
        (SELECT count(*) FROM batches) FROM matches"""
    await club.step(club.command(players[0], "lichess report", game=games[0]["id"]), query, (0, 0, 0, 0), (1, 1, 2, 0))
    await club.step(await club.apply("lichess import", tournament=arena), query, (1, 1, 2, 0), (3, 3, 6, 1))
    await club.organise("lichess import", tournament=arena)
    await club.discord.ask(club.server, players[2], "lichess report", game=games[1]["id"])
    assert club.sql(query) == [(3, 3, 6, 1)]


STORIES = {
    "swiss": partial(event, format="swiss", boards=4, seats=2),
    "keizer": partial(event, format="keizer", boards=4, seats=2),
    # Two groups of four are drawn whole, and each has a message.
    "groups": partial(event, format="groups", boards=2 * 6, seats=2, rounds=[["The draw"] * 2]),
    "americano": partial(event, format="americano", boards=2, seats=4),
    "mexicano": partial(event, format="mexicano", boards=2, seats=4),
    "tables": partial(event, format="tables", boards=2, seats=4),
    "challenge ladder": challenge_ladder,
    "queue": queue,
    "lichess": lichess,
}


async def test_a_kill_in_an_event_a_queue_or_a_lichess_report_leaves_each_step_whole_or_undone(path, cli):
    """Each story is played on a server for each moment. All share the process and its kills, since a start is slow.

    Its processes are not forks, so each orders its sets differently, as after a real restart.
    """

    async def all_waiting():
        """Returns the clubs that wait for a kill, once the others have finished. Raises any story's failure."""
        await until(lambda: all(club.must_survive or story.done() for club, story in stories.items()))
        failed = {club: story.exception() for club, story in stories.items() if story.done() and story.exception()}
        if failed:
            raise ExceptionGroup("; ".join(map(str, failed)), list(failed.values()))
        return [club for club in stories if club.must_survive]

    cases = dict(enumerate(itertools.product(STORIES, MOMENTS), 1))
    async with StandIn(servers=list(cases)) as discord:
        clubs = [Club(discord, path, server, *case) for server, case in cases.items()]
        await discord.launch(path, HOLDING)
        stories = {club: asyncio.create_task(STORIES[club.story](club)) for club in clubs}
        while waiting := await all_waiting():
            discord.process.kill()
            await discord.process.wait()
            for club in waiting:
                query, row = club.must_survive
                assert club.sql(query) == [row], str(club)
            await verify(cli)
            await discord.launch(path, HOLDING)
            for club in waiting:
                club.must_survive = None
                club.restarted.set()
    await verify(cli)


if __name__ == "__main__":
    Call.transact = _transact_or_hold
    main()
