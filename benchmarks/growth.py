"""Whether ten times as much takes ten times as long, up to each limit; and an import against the last release."""

from collections.abc import Callable
from pathlib import Path

from benchmarks import release
from benchmarks.ladders import made_up_fields, made_up_file, made_up_seasons
from benchmarks.measuring import UNLIMITED, expect, peak_megabytes, row
from tests.standin import ORGANISER, StandIn

MOST_ROWS = 250_000
FILES: dict[str, tuple[Callable[[int], bytes], int]] = {
    "rows": (made_up_file, MOST_ROWS),
    "fields of 64": (made_up_fields, 1950),
    "seasons of 500 players": (made_up_seasons, 1000),
}


async def _import(path: Path, data: bytes, **settings: str) -> tuple[float, float, int]:
    """The seconds of the preview and of Apply, and the memory."""
    async with StandIn() as discord:
        process = await discord.launch(path, **UNLIMITED, **settings)
        await discord.ask(1, ORGANISER, "export", what="matches")  # Starts a worker.
        preview = expect("Preview", await discord.ask(1, ORGANISER, "import", file=data))
        applied = expect("/fix import batch:1", await discord.press(preview, ORGANISER, "Apply"))
        return preview.answered_after, applied.answered_after, peak_megabytes(process.pid)


async def _against_the_release(folder: Path) -> None:
    data, old_code = made_up_file(MOST_ROWS), release.unpacked(folder)
    *then, _ = await _import(folder / "old.db", data, PYTHONPATH=str(old_code))
    *now, megabytes = await _import(folder / "new.db", data)
    what, ratio = f"Import {MOST_ROWS:,} rows, preview and Apply together", sum(now) / sum(then)
    measured = f"{sum(now):.1f} s, {ratio:.2f} × version {release.VERSION}'s {sum(then):.1f} s"
    row(what, measured, "at most 0.5 ×", ratio <= 0.5)
    row(what, f"{megabytes} MB", "under 400 MB", megabytes < 400)


async def growth(folder: Path) -> None:
    for name, (make, most) in FILES.items():
        _, small, _ = await _import(folder / f"small {name}.db", make(most // 10))
        preview, large, megabytes = await _import(folder / f"large {name}.db", make(most))
        measured = f"preview {preview:.1f} s, Apply {large:.1f} s, {large / small:.1f} × a tenth's; {megabytes} MB"
        row(f"Import {most:,} {name}", measured, "linear (under 12 ×)", large < 12 * small)
    _, seconds, megabytes = await _import(folder / "usual.db", made_up_file(100_000))
    row("Import 100,000 rows", f"Apply {seconds:.1f} s; {megabytes} MB", "under 300 MB", megabytes < 300)
    await _against_the_release(folder)
