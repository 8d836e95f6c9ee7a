import socket

import pytest
from playwright.async_api import expect

from bot.demo.show import OPENING
from tests.demo.browser import PATIENCE, demo_in_a_browser


def test_try_answers_typed_lines_and_leaves_the_real_database_alone(cli, tmp_path):
    newcomer = ("Hana: /report @Bob win", "Hana: Another game")  # As a guest, she played Bob three days ago.
    said = cli("try", "/elo 1500 1600 win k:32", "/season list", "/leaderboard", "/ladder settings", *newcomer)
    for part in (
        "+20.5 · 1500 → 1520",
        "First half",
        "Inactive",
        "the top 1",
        "Live board: <#",
        "Is this the same game?",
        "the guest Hana Novak",
    ):
        assert part in said
    assert list(tmp_path.iterdir()) == []


def test_the_demos_organiser_may_set_a_tier(cli):
    assert "Give the role Champion to the top 2" in cli("try", "/ladder tier Champion top:2")


def test_a_busy_port_is_refused_in_one_line(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(SystemExit, match=rf"^Port {port} cannot be used \(.*\)\. Choose another.*\.$"):
            cli("demo", "--port", port)


async def test_the_demo_page_answers_elo_in_a_browser():
    async with demo_in_a_browser() as (page, printed):
        assert "The ladder now" in printed
        answers = page.locator("#channel-message-list").get_by_text("+20.5 · 1500 → 1520")
        await expect(answers).to_have_count(1, timeout=PATIENCE)
        await page.locator("#channel-composer-input").press_sequentially("/elo")
        await page.get_by_role("option").filter(has_text="What one game does").click()
        for value in ("1500", "1600", "win"):
            await page.keyboard.type(value, delay=30)
            await page.keyboard.press("Tab")
        await page.locator("#send-message").click()
        await expect(answers).to_have_count(2, timeout=PATIENCE)


def test_try_can_start_from_an_empty_server(cli):
    said = cli("try", "--empty", "Set up", "Chess", "Apply", "Bob: Report", "Form: opponents:@Dara result:win")
    for part in ("Kind of club: Chess", "All set", '"Form: opponents:… guests:…', "Match #1 waits", "Bob beat Dara"):
        assert part in said


def test_the_sample_club_plays_on_the_stand_in_for_lichess(cli):
    lines = (
        "Bob: /lichess link anyone",
        "Bob: Check",
        "/lichess report https://lichess.org/demoGam1",
        "/lichess import demoAren",
    )
    said = cli("try", *lines)
    for part in ("anyone is linked", "Ann beat Dara", "into main: 3 matches"):
        assert part in said


@pytest.mark.parametrize(
    ("code", "confirm"), [("de", "Bestätigen"), ("es", "Confirmar"), ("fr", "Confirmer"), ("pt-BR", "Confirmar")]
)
def test_the_demo_starts_in_each_language(cli, code, confirm):
    said = cli("try", "--language", code, *OPENING)
    assert "+20,5 · 1500 → 1520" in said
    assert f"[{confirm}]" in said
    assert "The ladder now" not in said


def test_an_empty_demo_proposes_its_language_and_an_unknown_one_is_refused(cli):
    assert "Sprache: Deutsch" in cli("try", "--empty", "--language", "de", "Set up")
    with pytest.raises(SystemExit, match=r"There is no language nl\. Choose from: en, de, es, fr, pt-BR"):
        cli("try", "--language", "nl", "/help")
