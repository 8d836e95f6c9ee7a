"""Published pages are redrawn one by one, and only when they would change."""

import asyncio

import pytest

from bot.demo.club import simulated
from bot.render import pages
from bot.services.core import changes
from bot.services.core.context import Caller
from bot.services.core.runner import Runner
from bot.services.hosting import pages as hosted_pages
from bot.services.organising.privacy import Forget
from bot.services.viewing import documents
from bot.storage import ladders
from tests.club import Club


@pytest.fixture
async def club(tmp_path, pseudo_language):
    async with simulated(tmp_path / "ladder.db", publish_folder=tmp_path / "www") as env:
        made = await Club.found(env)
        await made("/ladder settings publish:true")
        yield made


def page_of(club, ladder="main"):
    ((name,),) = club.sql("SELECT page FROM ladders WHERE name = ?", ladder)
    return club.env.bot.settings.publish_folder / name


@pytest.fixture
def drawn(monkeypatch):
    """The names of the ladders whose pages are drawn."""
    found, draw = [], documents.ladder_page
    monkeypatch.setattr(documents, "ladder_page", lambda ctx, ladder: (found.append(ladder.name), draw(ctx, ladder))[1])
    return found


async def test_only_the_pages_that_change_are_redrawn(club, drawn):
    await club("/ladder create blitz")
    await club("/ladder settings ladder:blitz publish:true")
    for line, expected in (
        ("/player add Ivo", []),
        ("Ann: /report @Bob win", []),
        ("Bob: Confirm", ["main"]),
        ("/record @Cy @Di win ladder:blitz", ["blitz"]),
        ("/player rename @Cy Cyril", ["blitz"]),
        ("/server settings timezone:Asia/Tokyo", ["blitz", "main"]),
    ):
        drawn.clear()
        if "Apply" in (await club(line)).buttons:
            await club("Apply")
        assert sorted(drawn) == expected, line


async def test_a_series_is_on_a_page_only_while_all_its_ladders_are_published(club):
    await club("/ladder create secret")
    for ladder, (first, second) in (("main", ("Ann", "Bob")), ("secret", ("Cy", "Di"))):
        await club(f"/event create {ladder}-cup knockout series:Tour ladder:{ladder}")
        await club(f'/event add "@{first}, @{second}"')
        await club.apply("/event next")
        await club(f"/event result {first} {second} win")
        await club.apply("/event end")
        assert ("Tour" in page_of(club).read_text()) == (ladder == "main")
    for publish in (True, False):
        await club(f"/ladder settings ladder:secret publish:{publish}")
        assert ("<bdi>Cy" in page_of(club).read_text()) == publish


async def test_a_page_equals_a_fresh_one_after_every_kind_of_change(club):
    runner, seen = Runner(club.env.bot.database, Caller(club.guild.id, 0)), set()
    for line in (
        "/record @Ann @Bob win score:3-1",
        "/player add Ivo rating:1700",
        "/record Ivo @Cy draw",
        "/fix edit 1 score:3-2",
        "/player rename Ivo Ivan",
        "/player retire Ivan",
        "/player retire Ivan undo:true",
        "/player suspend @Cy",
        "/player suspend @Cy undo:true",
        "/ladder settings qualify_games:2",
        "/player add Jun",
        "/event create Cup round-robin",
        '/event add "@Di, Jun, @Bob"',
        "/event next",
        "/player rename Jun Juno",
        "/event result Di Juno forfeit-win",
        "/event remove @Bob",
        "/event end",
        "/series settings Tour add:Cup",
        "/series settings points:3/2/1",
        "/event result Di Juno forfeit-loss",
        "/player add Di visitor:true",
        "/player link Juno @Olga",
        "/player forget Ivan",
        "/season end Spring",
        "/fix void 1",
    ):
        said = await club(line)
        if "Apply" in said.buttons:
            await club("Apply")
        runner.caller = runner.caller._replace(now=int(club.env.now().timestamp() * 1000))
        fresh = await runner.read(lambda ctx: pages.html(documents.ladder_page(ctx, ctx.ladder())))
        assert page_of(club).read_bytes() == fresh, line
        seen.add(fresh)
    assert len(seen) >= 15


async def test_a_page_that_cannot_be_drawn_holds_up_no_other_and_keeps_no_erased_name(club, monkeypatch, request):
    def faulty(ctx, ladder):
        if (ctx.server.id, ladder.name) == (club.guild.id, "main"):
            raise ZeroDivisionError
        return draw(ctx, ladder)

    club.env.settle_timeout = 30  # Or simcord would sit out the minute before each new try.
    other = await Club.found(club.env, club.users)
    await other("/ladder settings publish:true")
    await club("/ladder create blitz")
    await club("/ladder settings ladder:blitz publish:true")
    await club.play("Ann>Bob")
    request.node.expects_errors, draw = True, documents.ladder_page
    with monkeypatch.context() as fault:
        fault.setattr(documents, "ladder_page", faulty)
        await club.play("Cy>Di")
        await club("/record @Cy @Olga win ladder:blitz")
        await other.play("Cy>Di")
        assert [">Cy<" in page.read_text() for page in (page_of(club), page_of(club, "blitz"), page_of(other))] == [
            False,
            True,
            True,
        ]
        await club.apply("Ann: /privacy forget")
        assert not page_of(club).exists()
    await club.env.advance_time(61)
    assert ">Cy<" in page_of(club).read_text()


@pytest.mark.parametrize("step", ["_as_html", "_write"])
async def test_a_name_that_is_erased_while_a_page_is_drawn_does_not_come_back(club, monkeypatch, step):
    def then_erase(*arguments):
        done = usual(*arguments)
        asyncio.run_coroutine_threadsafe(changes.submit(runner, Forget(who="Ann"), approved=True), loop).result()
        return done

    await club.play("Ann>Bob")
    await club.env.bot.upkeep.stop()
    page_of(club).unlink()
    runner = Runner(club.env.bot.database, Caller(club.guild.id, 2 * 10**12, manages_server=True))
    usual, loop = getattr(hosted_pages, step), asyncio.get_running_loop()
    monkeypatch.setattr(hosted_pages, step, then_erase)
    (page,) = await runner.file.read(lambda db: ladders.pages(db, club.guild.id))
    await hosted_pages.draw(runner, page_of(club).parent, page)
    assert club.sql("SELECT count(*) FROM players WHERE forgotten") == [(1,)]
    assert not page_of(club).exists()
