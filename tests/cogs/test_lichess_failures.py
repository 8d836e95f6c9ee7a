"""What is sent to Lichess, and what happens when its loopback stand-in refuses, hangs or talks nonsense."""

import asyncio
import gzip
import json

import pytest
from aiohttp import web
from pydantic import ValidationError

from bot.config import Settings
from bot.demo.lichess import LichessStandIn, made_up_game
from bot.errors import Refusal
from bot.services.core.context import Caller
from bot.services.lichess import client
from tests.club import Club
from tests.cogs.test_authority import dump

ASKING = ("Cy: Check", "Ann: /lichess report game0000", "Ann: /lichess report", "/lichess import abcd1234")
GAME = made_up_game("game0000", "ann_plays", "bob_plays", 1_767_225_600_000, "white")


@pytest.fixture
async def asking(club):
    await club.link_accounts("Ann", "Bob")
    await club("Cy: /lichess link cy_plays")
    club.lichess.tournaments["tournament", "abcd1234"] = [club.lichess.games[await club.play_online("Ann", "Bob")]]
    club.lichess.requests.clear()
    return club


def always(**response):
    async def answer(_):
        return web.Response(**response)

    return answer


async def hang(_):
    await asyncio.Event().wait()


async def trickle(request):
    response = web.StreamResponse()
    await response.prepare(request)
    while True:
        await response.write(b" ")
        await asyncio.sleep(0.02)


async def break_off(request):
    response = web.StreamResponse()
    await response.prepare(request)
    await response.write(json.dumps(GAME).encode() + b"\n")
    request.transport.close()
    return response


FAILURES = {
    "forbidden": (always(status=403), "Lichess refused, with error 403"),
    "down": (always(status=503, text="<html>"), "Lichess refused, with error 503"),
    "a page": (always(text="<html>Hello</html>"), "could not make sense"),
    "not text": (always(body=b"\xff\xfe\x00"), "could not make sense"),
    "a list": (always(text="[1, 2]"), "could not make sense"),
    "deep": (always(text="[" * 100_000), "could not make sense"),
    "wrong types": (always(text=json.dumps(GAME | {"id": 5, "rated": "yes"})), "could not make sense"),
    "markup": (always(text=json.dumps(GAME | {"id": "<@1> **x"})), "could not make sense"),
    "endless": (always(body=bytes(9 << 20)), "more than I read"),
    "a zip bomb": (
        always(body=gzip.compress(bytes(30 << 20)), headers={"Content-Encoding": "gzip"}),
        "more than I read",
    ),
    "broken off": (break_off, "broke off"),
}


@pytest.mark.parametrize("failure", FAILURES)
async def test_a_failure_gets_a_plain_message_and_saves_nothing(asking, failure):
    asking.lichess.answer, cause = FAILURES[failure]
    before = dump(asking)
    for line in ASKING:
        (await asking(line)).refuses(cause, "othing was saved")
    assert dump(asking) == before
    asking.lichess.answer = asking.lichess.usual_answer
    (await asking(ASKING[1])).shows("Match #1")


@pytest.mark.parametrize(
    "changed",
    [{"id": "another1"}, {"winner": "both"}, {"createdAt": -1}, {"createdAt": 10**30}, {"players": {}}, {"rated": None},
     {"players": {"white": {"user": {"id": "../x"}}, "black": {}}}],
)  # fmt: skip
async def test_a_game_that_is_not_the_one_asked_for_or_not_whole_is_nonsense(asking, changed):
    asking.lichess.answer = always(text=json.dumps(GAME | changed))
    (await asking(ASKING[1])).refuses("could not make sense")


@pytest.mark.parametrize("answer", [hang, trickle])
async def test_a_slow_answer_is_given_up_and_frees_the_slot(monkeypatch, answer):
    """simcord's clock does not run, so this asks the client itself. tests/process/test_online.py has a member wait."""
    async with LichessStandIn() as standin:
        lichess, standin.answer = client.Lichess(standin.url), answer
        with monkeypatch.context() as short, pytest.raises(Refusal, match="did not answer in time"):
            short.setattr(client, "SHORT", client.SHORT._replace(seconds=0.2))
            await lichess.game(Caller(1, 0), "game0000")
        standin.answer, standin.games = standin.usual_answer, {"game0000": GAME}
        assert (await lichess.game(Caller(2, 0), "game0000")).score == 1


async def test_a_long_tournament_gives_way_to_another_server(monkeypatch):
    async def stream(request):
        if "tournament" not in request.path:
            return web.json_response(GAME)
        response = web.StreamResponse()
        await response.prepare(request)
        while True:
            await response.write(json.dumps(GAME).encode() + b"\n")
            streaming.set()
            await asyncio.sleep(0.05)

    monkeypatch.setattr(client, "GIVE_WAY_SECONDS", 0.1)
    async with LichessStandIn() as standin:
        lichess, standin.answer, streaming = client.Lichess(standin.url), stream, asyncio.Event()
        importing = asyncio.create_task(lichess.tournament_games(Caller(1, 0), ["tournament"], "abcd1234"))
        await streaming.wait()
        assert (await lichess.game(Caller(2, 0), "game0000")).score == 1
        with pytest.raises(Refusal, match="other servers wait"):
            await importing


async def test_a_lichess_that_cannot_be_reached_is_said_to_be():
    async with LichessStandIn() as standin:
        lichess = client.Lichess(standin.url)
    with pytest.raises(Refusal, match="could not reach Lichess"):
        await lichess.game(Caller(1, 0), "game0000")


async def test_another_accounts_profile_proves_nothing(asking):
    profile = {"id": "someone", "profile": {"bio": (await asking("Cy: /lichess link")).text}}
    asking.lichess.answer = always(text=json.dumps(profile))
    (await asking("Cy: Check")).refuses("could not make sense")


async def test_a_tournament_past_the_limit_is_refused(asking):
    asking.lichess.tournaments["tournament", "abcd1234"] = [GAME] * 2001
    (await asking(ASKING[3])).refuses("over 2000 games", "/import")


async def test_a_redirect_is_not_followed(asking):
    async with LichessStandIn() as elsewhere:
        asking.lichess.answer = always(status=302, headers={"Location": f"{elsewhere.url}/game/export/game0000"})
        (await asking(ASKING[1])).refuses("error 302")
        assert elsewhere.requests == []


async def test_only_validated_ids_are_ever_sent(asking):
    async with LichessStandIn() as elsewhere:
        typed = [
            f"{elsewhere.url}/game0000",
            "../../api/account",
            "game0000/../x",
            "lichess.org.example/game0000",
            "a b",
            "gäme0000",
            "%2e%2e%2fab",
            "x" * 40,
        ]
        for text in typed:
            (await asking.slash("Ann", "lichess report", game=text)).refuses("is no link to a game")
            (await asking.slash("Olga", "lichess import", tournament=text)).refuses("is no link to an arena")
            (await asking.slash("Di", "lichess link", username=text)).refuses("is no Lichess username")
        (await asking("Ann: /lichess report lichess.org/training")).refuses("is no link to a game")
        assert asking.lichess.requests == elsewhere.requests == []
    (await asking(f"Ann: /lichess report {asking.lichess.url}/game0000")).shows("Match #1")


async def test_nothing_about_discord_is_sent(asking):
    for line in ASKING:
        await asking(line)
    sent = " ".join(f"{request.path_qs} {dict(request.headers)}" for request in asking.lichess.requests)
    assert len(asking.lichess.requests) == 4
    assert not [known for known in (asking.guild, asking.channel, *asking.members.values()) if str(known.id) in sent]


async def test_after_a_429_nobody_asks_for_a_minute(asking):
    other = await Club.found(asking.env, asking.users)
    await other("Ann: /lichess link ann_plays")
    asking.lichess.answer = always(status=429)
    (await asking(ASKING[1])).refuses("slow down", "in a minute")
    asking.lichess.answer = asking.lichess.usual_answer
    await asking.env.advance_time(45)
    (await other("Ann: Check")).refuses("slow down")
    assert len(asking.lichess.requests) == 1
    await asking.env.advance_time(16)
    (await asking(ASKING[1])).shows("Match #1")


async def test_neither_a_member_nor_a_server_can_use_up_the_others_requests(club, monkeypatch):
    monkeypatch.setattr(client, "MEMBER_REQUESTS", 2)
    monkeypatch.setattr(client, "SERVER_REQUESTS", 4)
    monkeypatch.setattr(client, "SECONDS_A_REQUEST", 1000)  # Each counts as one, however slow the machine.
    other = await Club.found(club.env, club.users)
    other.lichess = club.lichess
    for name in ("Ann", "Bob", "Cy"):
        await club(f"{name}: /lichess link nobody")
    anns = [await club("Ann: Check") for _ in range(5)]
    anns[-1].refuses("You have asked Lichess a lot", "Try again in")
    assert len(club.lichess.requests) == 3  # An allowance may be overdrawn by one.
    for name in ("Bob", "Bob"):
        (await club(f"{name}: Check")).refuses("no account")
    (await club("Cy: Check")).refuses("This server has had its share of Lichess")
    await other.link_accounts("Ann")
    await club.env.advance_time(600)
    (await club("Ann: Check")).refuses("no account")


@pytest.mark.parametrize("address", ["lichess.org", "file:///etc", "https://", "https://a.example/?x=", "no"])
def test_the_hosts_address_is_checked(address):
    with pytest.raises(ValidationError, match="or off"):
        Settings(lichess_url=address)
