"""Plays every scene in each club, checks that they left nothing out, and prints the slowest steps."""

import asyncio
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from discord import app_commands

from benchmarks.measuring import UNLIMITED, redrawn, row
from benchmarks.sweep import events, organising, playing
from benchmarks.sweep.clubs import FULL, LARGE, SIZES, Size, stock
from benchmarks.sweep.driver import BOSS, Club, Step
from bot.client import COGS
from bot.cogs.member_menus import member_menus
from bot.storage.database import Database
from bot.ui.actions import Action
from tests.standin import StandIn

MEMBERS_REPEATS = 5
MOST_FLOORS = 20  # For anything that a member does in the large club.
MOST_GROWTH = 12  # The club at the limits has up to ten times as much of everything as the large one.
LISTED = 10


def _commands() -> Iterator[app_commands.Command]:
    for cog in (kind() for kind in COGS):
        yield from (command for command in cog.walk_app_commands() if isinstance(command, app_commands.Command))


def _suggesting() -> list[tuple[str, str]]:
    """Returns each option that has suggestions, with its command."""
    return [
        (each.qualified_name, option.name) for each in _commands() for option in each.parameters if option.autocomplete
    ]


def everything() -> set[str]:
    """Returns the name of every step that the sweep must take."""
    return {
        *(f"/{command.qualified_name}" for command in _commands()),
        *(f"/{command} {option}:" for command, option in _suggesting()),
        *(menu.name for menu in member_menus()),
        *Action.by_name,
    }


async def suggestions(club: Club) -> None:
    """Discord asks for suggestions whoever types, so these all count as a member's."""
    (ann,) = club.regulars(1)
    for command, option in _suggesting():
        await club.suggest(ann, command, option, club.dice.choice(["", "e", "1", club.name(ann)[:3], "qqq"]))


async def _play(club: Club) -> None:
    print(f"Sweeping the club: {club.size.title}", file=sys.stderr)
    await club.type(BOSS, "export", "starting a worker", what="matches", ladder="blitz")
    club.times.clear()
    for scenes, repeats in (
        ((*playing.SCENES, suggestions), MEMBERS_REPEATS),
        ((*events.SCENES, *organising.SCENES), club.size.repeats),
    ):
        for scene in scenes * repeats:
            club.clear_screen()
            await scene(club)
    if missing := everything() - {step.name for step in club.times}:
        raise RuntimeError(f"The sweep must also time these: {sorted(missing)}")


def _report(clubs: dict[Size, Club]) -> None:
    seconds = {size: {step: median(times) for step, times in club.times.items()} for size, club in clubs.items()}
    large, floor = seconds[LARGE], median(clubs[LARGE].floors)
    slowest_first = sorted(large, key=large.__getitem__, reverse=True)

    def show(heading: str, step: Step, *verdict: object) -> None:
        times = "; ".join(f"{own[step] * 1000:,.1f}" if step in own else "–" for own in seconds.values())
        row(f"{heading}: {step}", f"{times} ms; {large[step] / floor:,.0f} × floor", *verdict)

    row("Floor: a bare bot's embed, from idle", f"{floor * 1000:.2f} ms")
    row(
        f"Steps timed in each club ({'; '.join(size.title for size in SIZES)})",
        f"{len(large)}, of {len(everything())} kinds",
    )
    by_members = [step for step in slowest_first if step.is_by_member and step not in clubs[LARGE].with_pictures]
    for place, step in enumerate(by_members):
        if (is_slow := large[step] > MOST_FLOORS * floor) or place < LISTED:
            show("A member", step, f"at most {MOST_FLOORS} ×", not is_slow)
    for step in [step for step in slowest_first if step.is_by_member and step not in by_members][:3]:
        show("A member, with a picture", step)
    for step in [step for step in slowest_first if not step.is_by_member][:LISTED]:
        show("An organiser", step)
    for step in slowest_first:
        if seconds[FULL].get(step, 0) > MOST_GROWTH * large[step]:
            show("Grows faster than the club", step, f"under {MOST_GROWTH} ×", False)


async def sweep(folder: Path) -> None:
    async with Database(folder / "ladder.db") as database:
        for size in SIZES:
            await stock(database, size)
    async with StandIn([size.server for size in SIZES]) as discord, StandIn() as bare:
        await bare.launch(folder / "bare.db", ["benchmarks.floor_bot"])
        await discord.launch(folder / "ladder.db", **UNLIMITED)
        await asyncio.sleep(3)
        await redrawn(discord)
        clubs = {size: Club(size, discord, bare) for size in SIZES}
        for club in clubs.values():
            await _play(club)
        if b"Traceback" in discord.process.said:
            raise RuntimeError(discord.process.said.decode())
    _report(clubs)
