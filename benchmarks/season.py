"""A Keizer and a series at their limits, and a long challenge ladder, against an ordinary Confirm."""

import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.ladders import FIRST_MEMBER, stock
from benchmarks.measuring import UNLIMITED, dice, expect, ratio_row, redrawn, row
from bot.durations import DAY
from bot.pairing.boards import MOST_ROUNDS, duel
from bot.pairing.keizer import MOST_ENTRANTS
from bot.pairing.series import MOST_EVENTS
from bot.services.core import changes
from bot.services.core.context import Caller, Context
from bot.services.core.runner import Runner
from bot.services.events import boards, rounds
from bot.services.events.attendance_commands import MarkHere
from bot.services.events.creating import CreateEvent
from bot.services.events.ending import EndEvent
from bot.services.events.entering import AddEntrants
from bot.services.events.loading import load
from bot.services.imports.typed import ImportSheet
from bot.storage.database import Database
from tests.standin import ORGANISER, Exchange, Member, StandIn

KEIZER, LADDER = 1, 2  # Servers.
EVERYONE = tuple((f"P{n}",) for n in range(FIRST_MEMBER, FIRST_MEMBER + MOST_ENTRANTS))
IN_A_NIGHT, CHALLENGES, REPEATS = 40, 2000, 15
Times = defaultdict[str, list[float]]


async def _play_round(runner: Runner, event: int) -> None:
    state = await runner.read(load, event)
    lines = [
        f"{p.board}. {' - '.join(map(state.name, p.entrants))} {dice.choice(['1-0', '0-1'])}" for p in state.unplayed
    ]
    sheet = ImportSheet(text="\n".join(lines), moment=(runner.caller.now, None), event=event, keep_repeats=True)
    await changes.submit(runner, sheet, approved=True)


async def _a_season(database: Database) -> list[tuple[int, int]]:
    """Plays a series of nights and all but the last round of its Keizer. Returns the members of that round's games."""
    runner = Runner(database, Caller(KEIZER, int(time.time() * 1000), manages_server=True))

    async def post(event: int, here: tuple[tuple[str, ...], ...]) -> None:
        await changes.submit(runner, MarkHere(event=event, teams=here))
        await changes.submit(runner, await runner.read(rounds.next_round, event), approved=True)

    for number in range(1, MOST_EVENTS):
        made = await changes.submit(runner, CreateEvent(name=f"Night {number}", format="night", series="Tour"))
        await post(made.result.event_id, tuple(dice.sample(EVERYONE, IN_A_NIGHT)))
        await _play_round(runner, made.result.event_id)
        await changes.submit(runner, EndEvent(), approved=True)
    event = (await changes.submit(runner, CreateEvent(name="Season", format="keizer", series="Tour"))).result.event_id
    for _ in range(MOST_ROUNDS - 1):
        await post(event, EVERYONE)
        await _play_round(runner, event)
    await changes.submit(runner, MarkHere(teams=EVERYONE))
    change = await runner.read(rounds.next_round, event)
    state = await runner.read(load, event)
    return [(state.accounts(sides[0])[0], state.accounts(sides[1])[0]) for _, sides, *_ in change.paired]


async def _a_long_ladder(database: Database) -> None:
    def forfeit_challenges(ctx: Context) -> None:
        state = load(ctx, None)
        won = [duel(n, *dice.sample(state.present, 2), "forfeit-win", n) for n in range(1, CHALLENGES + 1)]
        boards.post_up_to(ctx, state.event, boards.add(ctx, state.event, won))

    runner = Runner(database, Caller(LADDER, int(time.time() * 1000) - DAY, manages_server=True))
    for change in (CreateEvent(name="Squash", format="challenge"), AddEntrants(teams=EVERYONE)):
        await changes.submit(runner, change)
    await changes.submit(runner, await runner.read(rounds.next_round, None), approved=True)
    await runner.write(forfeit_challenges)


async def _settled(discord: StandIn, answer: Exchange, member: int) -> Exchange:
    """Says that a game is another, if it looks like one of the ladder's own made-up matches."""
    while "same game?" in answer.text:
        await redrawn(discord)
        answer = await discord.press(answer, member, "Another game")
    await redrawn(discord)
    return answer


async def _confirm(discord: StandIn, server: int, white: int, black: int, *, is_event_game: bool) -> float:
    report = await discord.ask(server, white, "report", opponent=Member(black), result="win")
    if is_event_game:
        report = await discord.press(report, white, "Event game")
    report = await _settled(discord, report, white)
    if report.later:
        report.body = report.later[0]
    answer = expect("beat", await discord.press(report, black, "Confirm"))
    await redrawn(discord)
    return float(answer.answered_after)


async def _results(discord: StandIn, games: list[tuple[int, int]], times: Times) -> None:
    organise = await discord.press(await discord.ask(KEIZER, ORGANISER, "help"), ORGANISER, "Organise")
    controls = await discord.press(organise, ORGANISER, "Run Season")
    for _ in range(REPEATS):
        (white, black), (one, other), (third, _) = games.pop(), games.pop(), games.pop()
        times["ordinary"].append(await _confirm(discord, KEIZER, one, third, is_event_game=False))
        times["a player's Confirm"].append(await _confirm(discord, KEIZER, white, black, is_event_game=True))
        game = {"player": f"P{one}", "opponent": f"P{other}", "result": "win", "round": MOST_ROUNDS}
        answer = await _settled(discord, await discord.ask(KEIZER, ORGANISER, "event result", **game), ORGANISER)
        times["`/event result`"].append(expect("beat", answer).answered_after)
        page = await _settled(discord, await discord.press(controls, ORGANISER, "Enter results"), ORGANISER)
        rows = (buttons["components"] for buttons in page.body["components"])
        label = next(game[0]["label"] for game in rows if all(button["style"] == 2 for button in game))
        answer = await _settled(discord, await discord.press(page, ORGANISER, label), ORGANISER)
        times["a tap on **Enter results**"].append(expect("#", answer).answered_after)


async def _timed(discord: StandIn, what: str, expected: str, command: str, **options: object) -> Exchange:
    taken = []
    for _ in range(5):
        answer = expect(expected, await discord.ask(KEIZER, ORGANISER, command, **options))
        taken.append(answer.answered_after)
        await redrawn(discord)
    row(what, f"{median(taken) * 1000:.0f} ms")
    return answer


async def season(folder: Path) -> None:
    async with Database(folder / "ladder.db") as database:
        for server in (KEIZER, LADDER):
            await stock(database, server, 1000, MOST_ENTRANTS)
        games = await _a_season(database)
        await _a_long_ladder(database)
    times = Times(list)
    async with StandIn() as discord:
        await discord.launch(folder / "ladder.db", **UNLIMITED)
        preview = await _timed(discord, f"Pairing round {MOST_ROUNDS} of a Keizer of 200", "100 games", "event next")
        expect("Done", await discord.press(preview, ORGANISER, "Apply"))
        await _results(discord, games, times)
        ordinary = median(times.pop("ordinary"))
        row("An ordinary Confirm on that server", f"{ordinary * 1000:.2f} ms")
        for name, taken in times.items():
            ratio_row(f"A result in that round: {name}", median(taken), ordinary, 10, "an ordinary Confirm")
        await _timed(discord, "Its `/event show`, with the picture", "Season", "event show")
        await _timed(discord, f"`/series show` of {MOST_EVENTS} events, with the picture", "Tour", "series show")
        confirmed = []
        for member in range(FIRST_MEMBER, FIRST_MEMBER + 2 * REPEATS, 2):
            set_up = await discord.ask(LADDER, ORGANISER, "event pair", player=f"P{member}", opponent=f"P{member + 1}")
            if "Preview" in set_up.text:
                await discord.press(set_up, ORGANISER, "Apply")
            confirmed.append(await _confirm(discord, LADDER, member, member + 1, is_event_game=True))
        row(
            f"Confirm on a challenge ladder of 200, after {CHALLENGES:,} challenges",
            f"{median(confirmed) * 1000:.1f} ms",
        )
