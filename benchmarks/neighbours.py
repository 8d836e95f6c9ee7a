"""What other servers' heaviest work does to one server's reports."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import heavy
from benchmarks.heavy import CROWDED, EMPTY, FULL, HOARDING, NEIGHBOUR, OVERDRAWN, PUBLISHED, SERVERS, SWISS, TUNED
from benchmarks.ladders import FIRST_MEMBER, made_up_fields, made_up_file, made_up_seasons
from benchmarks.measuring import UNLIMITED, expect, ratio_row, row
from tests.standin import Exchange, Member, StandIn, organiser_of, until

_newcomers = itertools.count(100_000, 2)
Job = Callable[[int], Awaitable[object]]  # It is given a server.


async def _reports_during(discord: StandIn, work: Awaitable[object]) -> list[float]:
    """Five a second, each sent on time whether or not the last was answered."""
    working, sent = asyncio.ensure_future(work), []
    while not working.done():
        member = next(_newcomers)
        sent.append(await discord.command(NEIGHBOUR, member, "report", opponent=Member(member + 1), result="win"))
        await asyncio.wait([working], timeout=0.2)
    await working
    return [expect("waits", await report).answered_after for report in sent]


async def _ask(discord: StandIn, name: str, answer: str, server: int, /, **values: object) -> Exchange:
    return expect(answer, await discord.ask(server, organiser_of(server), name, **values))


async def _apply(discord: StandIn, name: str, answer: str, server: int, /, **values: object) -> None:
    preview = await _ask(discord, name, "Preview", server, **values)
    expect(answer, await discord.press(preview, organiser_of(server), "Apply"))


async def _small_jobs(discord: StandIn) -> list[float]:
    """The seconds that the neighbour waits for a night of four's pairing, and for a short file's preview."""
    await asyncio.sleep(1)
    pairing = await _ask(discord, "event next", "2 games", NEIGHBOUR)
    preview = await _ask(discord, "import", "Preview", NEIGHBOUR, file=made_up_file(20, 8))
    return [pairing.answered_after, preview.answered_after]


async def _measure(discord: StandIn, name: str, job: Job, servers: Iterable[int]) -> None:
    """On one server, or on several at once."""
    started, jobs = time.perf_counter(), [job(server) for server in servers]
    small = asyncio.ensure_future(_small_jobs(discord)) if len(jobs) > 1 else None
    worst, most = max(await _reports_during(discord, asyncio.gather(*jobs))), 2 if small else 0.5
    what, measured = f"{name} ({time.perf_counter() - started:.0f} s)", f"worst {worst:.2f} s"
    if small:
        pairing, preview = await small
        what, worst = f"{len(jobs)} servers at once: {what}", max(worst, pairing, preview)
        measured += f"; a night of four {pairing:.2f} s; a short file {preview:.2f} s"
    row(f"Neighbour: {what}", measured, f"{most} s", worst <= most)


async def _each_kind(discord: StandIn) -> None:
    ask, apply = partial(_ask, discord), partial(_apply, discord)
    jobs: dict[str, tuple[Job, range]] = {
        "a preview of 1,950 fields of 64": (partial(ask, "import", "Preview", file=made_up_fields(1950)), EMPTY),
        "a preview of 1,000 seasons": (partial(ask, "import", "Preview", file=made_up_seasons(1000)), EMPTY),
        "preview and Apply of 250,000 rows": (partial(apply, "import", "batch:1", file=made_up_file(250_000)), EMPTY),
        "voiding the oldest of 500,000": (partial(apply, "fix void", "Done", match=1), FULL),
        "forget, among 500,000": (partial(apply, "player forget", "Erased", player=f"P{FIRST_MEMBER}"), FULL),
        "a CSV of 500,000": (partial(ask, "export", "zipped", what="matches"), FULL),
        "an xlsx of 100,000": (partial(ask, "export", "ready", what="matches", format="xlsx"), TUNED),
        "tuning 100,000": (partial(ask, "ladder tune", ""), TUNED),
        "round 2 of a Swiss of 512": (partial(ask, "event next", "256 games"), SWISS),
        "renames with an ended event of 7,936 games": (partial(_renames, discord), CROWDED),
        "guests' reports among 19,900 names": (partial(_guest_reports, discord), CROWDED),
    }
    for name, (job, servers) in jobs.items():
        await _measure(discord, name, job, servers[:1])
        await _measure(discord, name, job, servers[1:])


async def _renames(discord: StandIn, server: int) -> None:
    for number in range(3):
        await _ask(discord, "player rename", "Rename", server, player=f"<@{FIRST_MEMBER}>", name=f"Renamed {number}")


async def _guest_reports(discord: StandIn, server: int) -> None:
    for number in range(10):
        expect(
            "waits", await discord.ask(server, next(_newcomers), "report-guest", guest=f"Guest {number}", result="win")
        )


async def _pages(discord: StandIn, folder: Path) -> None:
    """A newcomer is on no page. A rename changes all 25."""

    def rewritten() -> int:
        return sum(page.stat().st_mtime > since for page in folder.glob("*.html"))

    async def rename(server: int) -> None:
        await _ask(discord, "player rename", "Rename", server, player=f"<@{FIRST_MEMBER}>", name="Renamed")
        await until(lambda: rewritten() == heavy.PUBLISHED_LADDERS)

    since = time.time()
    await _ask(discord, "player add", "Newcomer", PUBLISHED, name="Newcomer")
    await asyncio.sleep(8)
    row("Pages rewritten after `/player add`, of 25 with 2,500 players", str(rewritten()), "none", not rewritten())
    await _measure(discord, "redrawing all 25 after a rename", rename, [PUBLISHED])


async def _forget_beside_held_files(discord: StandIn) -> None:
    padded = b"winner,loser,note\n" + b"".join(b"A%d,B%d,%s\n" % (n, n, b"x" * 90_000) for n in range(112))
    for _ in range(5):
        await asyncio.gather(*(_ask(discord, "import", "Preview", server, file=padded) for server in HOARDING))
    preview = await _ask(discord, "player forget", "Preview", NEIGHBOUR, player=f"P{FIRST_MEMBER + 9}")
    erased = expect("Erased", await discord.press(preview, organiser_of(NEIGHBOUR), "Apply"))
    row("Forget, while eight other servers hold five 10 MB previews each", f"{erased.answered_after:.2f} s")


async def _keep_backdating(discord: StandIn, server: int) -> None:
    """The first few are previewed, which uses up the server's share, and the rest are refused."""
    ends = time.monotonic() + 15
    while time.monotonic() < ends:
        await discord.ask(
            server, organiser_of(server), "record", player="P1000", opponent="P1001", result="win", when="2020-01-01"
        )
        await asyncio.sleep(0.1)


async def _without_a_share(discord: StandIn) -> None:
    for server in OVERDRAWN:
        await _ask(discord, "export", "ready", server, what="standings")
    quiet = await _reports_during(discord, asyncio.sleep(10))
    pressed = await _reports_during(discord, asyncio.gather(*(_keep_backdating(discord, n) for n in OVERDRAWN)))
    what = "Neighbour: 20 servers with no share left repeat a backdated `/record`"
    row(what, f"worst {max(pressed):.2f} s", "2 s", max(pressed) <= 2)
    ratio_row(f"{what}: median", median(pressed), median(quiet), 2, "its quiet time")


async def neighbours(folder: Path) -> None:
    path, pages = folder / "ladder.db", folder / "pages"
    await heavy.stock_all(path)
    async with StandIn(SERVERS) as discord:
        await discord.launch(path, PUBLISH_FOLDER=str(pages), **UNLIMITED)
        await until(lambda: len(list(pages.glob("*.html"))) == heavy.PUBLISHED_LADDERS)
        await _pages(discord, pages)
        await _forget_beside_held_files(discord)
        await _each_kind(discord)
    async with StandIn(SERVERS) as discord:
        await discord.launch(path, SLOW_SECONDS="0.001")
        await _without_a_share(discord)
