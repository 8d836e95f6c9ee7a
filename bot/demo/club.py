"""The sample club. Its people and games are made up."""

import random
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import discord
import simcord

from bot.client import LadderBot
from bot.config import Settings
from bot.demo import online
from bot.demo.lichess import LichessStandIn
from bot.demo.lines import Typist
from bot.durations import DAY
from bot.formats.times import milliseconds
from bot.language import ENGLISH, Language, speaking, spoken, tr
from bot.ratings.elo import expected_score
from bot.ratings.games import RESULTS
from bot.services.core import changes
from bot.services.core.context import Caller, Person
from bot.services.core.runner import Runner
from bot.services.events import rounds
from bot.services.events.creating import CreateEvent
from bot.services.events.ending import EndEvent
from bot.services.events.entering import AddEntrants
from bot.services.events.loading import load
from bot.services.imports.importing import ImportFile
from bot.services.matches.event_results import SetResult
from bot.services.organising.publishing import SetTier
from bot.services.organising.roster import AddPlayer
from bot.services.organising.seasons import EndSeason
from bot.services.organising.server_settings import ChangeServer, SetUp
from bot.services.organising.settings import CreateLadder

# Each with the strength that their made-up results are drawn from. Ann is the organiser.
MEMBERS = {"Ann": 1640, "Bob": 1560, "Chidi": 1760, "Dara": 1500, "Emre": 1420, "Freya": 1620, "Goran": 1340}
GUESTS = {"Hana Novak": 1580, "Ivo": 1380, "Jun": 1460}
AWAY = {"Kit": 1700}  # Stopped coming, so is listed as inactive.
_TONIGHT = (
    '/event add "Chidi, Dara, Emre, Freya, Goran, Ivo, Jun"',
    "/event next",
    "Apply",
    "Emre: My game",
    "Emre: I won",
)
NEWCOMER = "Hana"  # A member who has played only as the guest Hana Novak.


@asynccontextmanager
async def simulated(
    database_path: Path, publish_folder: Path | None = None, lichess_url: str = "off"
) -> AsyncIterator[simcord.Env]:
    """The real bot in a simulated Discord. It reads none of the host's settings."""
    settings = Settings.model_construct(
        database_path=database_path, shard_count=1, publish_folder=publish_folder, lichess_url=lichess_url
    )
    bot = LadderBot(settings, gather_seconds=0)
    env = simcord.Env(bot, settle_timeout=60)
    try:
        await env.start()
        yield env
    finally:
        await env.shutdown()
        # simcord never closes a bot, and an open database would keep the process alive.
        if isinstance(env.bot, LadderBot):
            await env.bot.database.close()


def _drawn(dice: random.Random, white: float, black: float) -> float:
    luck = expected_score(black - white) - dice.random()
    if abs(luck) < 0.07:
        return 0.5
    return 1.0 if luck > 0 else 0.0


def _club_nights(seed: int, today: date, weeks: int) -> bytes:
    dice, rows = random.Random(seed), ["date,white,black,result"]
    for week in range(weeks, 0, -1):
        strengths = MEMBERS | GUESTS | (AWAY if week > 20 else {})
        present = dice.sample(list(strengths), 8)
        for white, black in zip(present[::2], present[1::2], strict=True):
            result = RESULTS[_drawn(dice, strengths[white], strengths[black])]
            rows.append(f"{today - timedelta(weeks=week)},{white},{black},{result}")
    return "\n".join(rows).encode()


@asynccontextmanager
async def sample_club(language: Language = ENGLISH, *, is_empty: bool = False) -> AsyncIterator[Typist]:
    """With `is_empty`, the server has only its members, and has just added the bot. Set-up proposes `language`."""
    with TemporaryDirectory(prefix="club-ladder-demo-") as folder:
        async with (
            LichessStandIn() as lichess,
            simulated(Path(folder, "demo.db"), publish_folder=Path(folder, "pages"), lichess_url=lichess.url) as env,
        ):
            await env.advance_time(max(0, (datetime.now(UTC) - env.now()).total_seconds()))
            name = "Sample Club" if is_empty else "Sample Chess Club"
            guild = env.create_guild(name, preferred_locale=language.discord_locales[0])
            if not is_empty:
                await env.settle()  # A server that has no channel yet gets no welcome.
            channel = guild.create_text_channel("ladder")
            champion = guild.create_role("Champion")
            powers = discord.Permissions(manage_guild=True, manage_roles=True)
            committee = guild.create_role("Committee", permissions=powers, position=2)  # Above the role it gives.
            members = {
                name: guild.add_member(env.create_user(name), roles=[committee] if name == "Ann" else [])
                for name in (*MEMBERS, NEWCOMER)
            }
            await env.settle()
            await online.set_up(lichess, env, members, is_empty=is_empty)
            if not is_empty:
                with speaking(language):
                    await _seed(env, channel, members, champion)
            yield Typist(env, channel, members)


async def _seed(
    env: simcord.Env,
    channel: simcord.ChannelHandle,
    members: dict[str, simcord.MemberActor],
    champion: simcord.RoleHandle,
) -> None:
    bot, today = env.bot, env.now().date()
    assert isinstance(bot, LadderBot)
    people = {name: Person(members[name].id, name) for name in MEMBERS}
    runner = Runner(
        bot.database, Caller(env.guild.id, milliseconds(env.now()), people["Ann"], True, channel_id=channel.id)
    )
    for change in (
        ChangeServer(language=spoken().code),
        *(AddPlayer(who=person) for person in people.values()),
        ImportFile(data=_club_nights(7, today, 44)),
        EndSeason(
            name=tr("First half", context="sample season"), reset="half", when=str(today - timedelta(weeks=22, days=-2))
        ),
        CreateLadder(name="blitz", system="glicko2"),
        ImportFile(data=_club_nights(3, today, 16), ladder="blitz"),
        SetTier(role=(champion.id, champion.name), top=1),
        SetUp(kind="chess", timezone="UTC", channel=(channel.id, "ladder")),
    ):
        await changes.submit(runner, change, approved=True)
    await _play_a_swiss(Runner(bot.database, runner.caller._replace(now=runner.caller.now - 3 * DAY, channel_id=None)))
    await members["Ann"].slash(channel, "challenge", opponent=members["Chidi"])
    typist = Typist(env, channel, members)
    tonight = tr("Club night", context="sample event")
    for line in (f'/event create "{tonight}" night', *_TONIGHT):
        await typist.send(line)


async def _play_a_swiss(runner: Runner) -> None:
    dice, strengths = random.Random(5), MEMBERS | GUESTS
    await changes.submit(runner, CreateEvent(name=tr("Championship", context="sample event"), format="swiss", rounds=4))
    await changes.submit(runner, AddEntrants(teams=tuple(zip(strengths))))
    for _ in range(4):
        await changes.submit(runner, await runner.read(rounds.next_round, None), approved=True)
        state = await runner.read(load, None)
        for pairing in state.unplayed:
            white, black = map(state.name, pairing.entrants)
            result = RESULTS[_drawn(dice, strengths[white], strengths[black])]
            await changes.submit(runner, SetResult(player=white, opponent=black, result=result))
    await changes.submit(runner, EndEvent(), approved=True)
