"""The sample club on the stand-in for Lichess. Its accounts and games are made up."""

import simcord
from aiohttp import web

from bot.client import LadderBot
from bot.demo.lichess import LichessStandIn, made_up_game
from bot.durations import DAY, HOUR, MINUTE
from bot.formats.lichess import Profile
from bot.formats.times import milliseconds
from bot.services.core.context import Caller, Person
from bot.services.core.runner import Runner
from bot.services.lichess import linking

LINKED = ("Ann", "Chidi", "Dara", "Freya")  # Each as a username like ann_plays. The others can link any name.
_ARENA = (
    ("chidi_plays", "dara_plays", "white"),
    ("freya_plays", "a_stranger", None),
    ("freya_plays", "chidi_plays", "white"),
    ("dara_plays", "freya_plays", "black"),
)


def _add_games(lichess: LichessStandIn, now: int) -> None:
    lichess.add(made_up_game("demoGam1", "ann_plays", "dara_plays", now - 2 * HOUR, "white"))
    lichess.add(made_up_game("demoGam2", "dara_plays", "ann_plays", now - HOUR, None))
    lichess.add(made_up_game("demoGam3", "ann_plays", "freya_plays", now - 20 * MINUTE, "black", rated=False))
    lichess.tournaments["tournament", "demoAren"] = [
        lichess.add(made_up_game(f"demoAre{number}", white, black, now - 12 * DAY + number * 6 * MINUTE, winner))
        for number, (white, black, winner) in enumerate(_ARENA)
    ]


async def set_up(
    lichess: LichessStandIn, env: simcord.Env, members: dict[str, simcord.MemberActor], *, is_empty: bool
) -> None:
    """Fills the stand-in. Nobody can edit a profile there, so each shows the code that was asked for it."""
    bot, now = env.bot, milliseconds(env.now())
    assert isinstance(bot, LadderBot)
    runners = {
        name: Runner(bot.database, Caller(env.guild.id, now - 30 * DAY, Person(member.id, name)))
        for name, member in members.items()
    }

    async def answer(request: web.Request) -> web.StreamResponse:
        for runner in runners.values() if request.path.startswith("/api/user/") else ():
            if account := (await runner.read(linking.own)).unproven:
                lichess.set_bio(account.username, account.code or "")
        return await lichess.usual_answer(request)

    lichess.answer = answer
    _add_games(lichess, now)
    for name in () if is_empty else LINKED:
        username = f"{name.lower()}_plays"
        account = (await runners[name].write(linking.begin, username)).unproven
        await runners[name].write(linking.prove, Profile(id=username, bio=account.code if account else None))
