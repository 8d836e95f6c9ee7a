"""A database that release 0.2.0 wrote opens whole. write_format_2.py says how it was made."""

import json
import re
import shutil
from pathlib import Path

import pytest

from bot.demo.transcript import text_of
from tests.released.samples import dump, empty_tables, opened_as_a_club
from tests.released.write_format_2 import event_table

RELEASED = Path(__file__).with_name("format_2.sqlite")
SHOWN = json.loads(RELEASED.with_suffix(".json").read_text())


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copy(RELEASED, tmp_path / "ladder.db"))


@pytest.fixture
async def club(path):
    async with opened_as_a_club(path) as made:
        await made.env.advance_time(2 * 3600)
        yield made


async def assert_ratings_as_before(club):
    for ladder, ratings in SHOWN["ratings"].items():
        table = await club.table(ladder)
        assert {name: [row["rank"], row["rating"], row["games"]] for name, row in table.items()} == ratings


def test_the_sample_fills_every_table(path):
    assert empty_tables(path) == []


async def test_every_rating_is_as_before_also_after_a_replay_of_all_history(club):
    await assert_ratings_as_before(club)
    assert (await club("/leaderboard season:Spring")).message.embeds[0].description == SHOWN["Spring"]
    assert dump(f"{club.env.bot.database.path}.format-2.bak") == dump(RELEASED)
    await club.apply("/fix rating Zed 1000 when:2024-01-01")
    await club.apply("/fix rating Zed 1000 undo:true")
    await assert_ratings_as_before(club)
    (await club.upload(SHOWN["export"])).shows("Nothing to add")


async def test_an_ended_event_keeps_its_table_and_its_podium_when_it_is_worked_out_again(club):
    club.sql("UPDATE messages SET message_id = NULL WHERE kind = 'podium'")  # So that they are posted here.
    await club("/player rename Eve Eva")
    await club("/player rename Eva Eve")
    podiums = [text_of(m) for m in club.channel.history() if m.embeds and m.embeds[0].title == "Podium"]
    for event, podium in zip(SHOWN["podiums"], podiums, strict=True):
        assert await event_table(club, event) == SHOWN["tables"][event]
        announced = re.sub(r"Best upset: .* rated [0-9]{1,2} higher\n", "", SHOWN["podiums"][event])  # Too slight now.
        assert podium.partition("(file:")[0] == announced.partition("(file:")[0]


async def test_the_board_and_running_events_get_their_buttons_and_the_club_keeps_its_words(club):
    await club.restart()
    edits = str([request.json for request in club.env.http_requests if request.method == "PATCH"])
    assert "open-report:" in edits and "enter-results:" in edits
    (await club("/server settings")).shows("not chosen", "“Board 1”, and Draw is offered")


async def test_events_in_progress_go_on(club):
    def points(table):
        return {row["player"]: float(row["points"]) for row in table}

    assert points(await event_table(club, "League")) == points(SHOWN["tables"]["League"])
    await club("/event result Cy Ann draw event:League")
    assert points(await event_table(club, "League")) == {"Ann": 1.5, "Bob": 1, "Cy": 0.5, "Di": 0}
    for game in ("Ann Bob", "Gus Fay", "Gus Ann"):
        await club.again(f"/event result {game} win event:Cup")
    (await club("/event end event:Cup")).shows("🥇 Gus", "🥈 Ann")


@pytest.mark.parametrize(
    ("message", "member", "label", "answer"),
    [
        ("Ann: /report @Olga win score:3-2", "Olga", "Confirm", "The ladder now"),
        ("Cy: /report @Olga win", "Cy", "Cancel", "was cancelled"),
        ("accepted challenge", "Bob", "I lost", "Bob lost to Di"),
        ('Bob: /teams "@Ann, @Bob, @Cy, @Di"', "Bob", "Team 1 won", "Match #15 waits"),
        ("Di: My game", "Di", "Draw", "League, round"),
        ("/fix void 1", "Olga", "Apply", "Run the command again"),
    ],
)
async def test_the_buttons_that_it_posted_still_work(club, message, member, label, answer):
    (await club.click_id(member, SHOWN["buttons"][message][label])).shows(answer)


def test_its_backup_can_be_restored(cli):
    cli("restore", RELEASED)
    assert "14 matches): ok" in cli("verify")
