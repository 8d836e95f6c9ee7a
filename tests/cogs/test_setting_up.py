"""The welcome, the set-up card, and what a kind of club changes."""

import pytest

from bot.demo.lines import buttons_of, fields_of
from bot.demo.transcript import text_of
from tests.club import Club
from tests.cogs.test_events import page, results, start


async def add_bot(env, *channels):
    guild = env.create_guild()
    made = [guild.create_text_channel(name) for name in channels]
    await env.settle()
    return guild, made


async def set_up(club, *choices):
    for line in ("/setup", *choices):
        await club(line)
    return await club("Apply")


def boards(channel):
    return [message for message in channel.history() if "Live leaderboard" in text_of(message)]


async def test_a_new_server_is_welcomed_once_in_three_lines_and_nothing_is_stored(club):
    guild, (first, second) = await add_bot(club.env, "general", "games")
    for event in ("guild_available", "guild_join"):
        club.env.bot.dispatch(event, club.env.bot.get_guild(guild.id))
    await club.restart()
    club.env.bot.dispatch("guild_available", club.env.bot.get_guild(guild.id))
    await club.env.settle()
    (welcome,) = first.history()
    assert (len(welcome.embeds[0].description.splitlines()), buttons_of(welcome)) == (3, ["Set up"])
    assert second.history() == club.channel.history() == []
    assert await club.env.bot.database.change_marks() == {}


async def test_a_server_that_joined_long_ago_or_has_played_is_not_welcomed(club):
    await club.play("Ann>Bob")
    idle = await Club.found(club.env)
    for seconds, server in ((0, club), (3600, idle)):
        await club.env.advance_time(seconds)
        club.env.bot._greeter._seen.clear()  # As in a process that meets the server for the first time.
        club.env.bot.dispatch("guild_join", club.env.bot.get_guild(server.guild.id))
        await club.env.settle()
        assert "Set up" not in server.public_text()


async def test_set_up_saves_nothing_until_apply_and_survives_a_restart(club):
    elsewhere = club.guild.create_text_channel("standings")
    for line in ("/setup", "Racket sports: on a court", "Tokyo, Seoul"):
        await club(line)
    (await club("#standings")).shows("Racket sports: on a court", "Asia/Tokyo, 09:00 now", "#standings")
    assert not club.path.exists()
    await club.restart()
    (await club("Apply")).shows("All set", "[Import a spreadsheet] [Paste players]")
    (board,) = boards(elsewhere)
    assert buttons_of(board) == ["Report", "Challenge", "Me", "Pending", "Organise"]
    assert club.public_text() == ""
    (await club("/server settings")).shows("“Court 1”", "Draw is not offered", "Asia/Tokyo")
    (await club("/fix log")).shows("Set up the server", "time zone Asia/Tokyo", "a live board in #standings")


async def test_any_city_can_be_typed(club):
    for line in ("/setup", "Another city…"):
        await club(line)
    (await club("Form: Brisbaen")).refuses("no time zone", "Australia/Brisbane")
    await club("Another city…")
    (await club("Form: brisbane")).shows("Australia/Brisbane, 10:00 now")


async def test_a_second_set_up_keeps_the_settings_and_the_board_unless_that_was_deleted(club):
    await club("/server settings timezone:Lima")
    await set_up(club, "Esports")
    for line in ("/server settings", "Offer Draw"):
        await club(line)
    (await club("/setup")).shows("Esports", "America/Lima")
    await club("Apply")
    (await club("/server settings")).shows("Draw is offered", "America/Lima")
    (board,) = boards(club.channel)
    await board.delete()
    await set_up(club)
    assert len(boards(club.channel)) == 1


async def test_a_kind_never_rerates_and_a_zone_only_after_a_preview(club):
    await club.env.advance_time(3 * 86_400)
    await club.load("date,winner,loser\n2026-01-02 12:00,X,Y\n2026-01-02T10:00Z,Y,X")
    before = await club.ratings()
    assert before == {"X": 1501.47, "Y": 1498.53}
    await set_up(club, "Racket sports: table tennis")
    assert await club.ratings() == before
    (await set_up(club, "Tokyo, Seoul")).shows("Preview", "Who moves")
    assert await club.ratings() == before
    await club("Apply")
    assert await club.ratings() == {"Y": 1501.47, "X": 1498.53}  # Noon in Tokyo is before 10:00 UTC.


@pytest.mark.parametrize(
    ("kind", "board", "side", "results_offered", "first_format"),
    [
        (None, "board 1", "White or home is named first", ["I won", "Draw", "I lost"], "night"),
        ("Chess", "board 1", "White is named first", ["I won", "Draw", "I lost"], "night"),
        ("Racket sports: table tennis", "table 1", None, ["I won", "I lost"], "night"),
        ("Racket sports: on a court", "court 1", None, ["I won", "I lost"], "night"),
        ("Board games", "table 1", None, ["I won", "Draw", "I lost"], "tables"),
        ("Card games", "table 1", None, ["I won", "Draw", "I lost"], "swiss"),
        ("Esports", "game 1", None, ["I won", "I lost"], "double-knockout"),
        ("Other", "game 1", None, ["I won", "Draw", "I lost"], "night"),
    ],
)
async def test_a_kind_chooses_words_draws_and_formats(club, kind, board, side, results_offered, first_format):
    await set_up(club, *filter(None, [kind]))
    form = fields_of((await club("Ann: Report")).result)
    assert [option["label"] for option in form["result"]["options"]] == results_offered
    assert ("partners" in form, "game" in form) == (kind not in ("Chess", "Board games"), kind == "Board games")
    await club("Organise")
    formats = fields_of((await club("New event")).result)["format"]["options"]
    assert (formats[0]["value"], formats[0]["default"]) == (first_format, True)
    await start(club, "night", "@Ann, @Bob")
    assert (await club("Ann: My game")).shows(board).buttons[:-1] == results_offered
    assert page(club, "Round 1").embeds[0].footer.text == side
    seen = [await club(line) for line in ("Ann: I won", "Bob: Confirm", "/profile Ann", "/challenge @Ann", "/fix log")]
    printed = [await club.download(f"/export event-{what} html") for what in ("pairings", "table")]
    everything = " ".join([*(said.text for said in seen), club.public_text(), *map(bytes.decode, printed)])
    assert "Home" not in everything + (await club("/fix void 1")).text
    assert ("White" in everything, ">Board<" in everything) == (bool(side), board == "board 1")


async def test_a_new_kind_redraws_a_running_event_and_a_typed_draw_still_counts(club):
    await start(club, "night", "@Ann, @Bob")
    await set_up(club, "Esports")
    assert "White" not in club.public_text()
    await results(club, "Ann Bob draw")
    assert "Ann ½–½ Bob" in text_of(page(club, "Round 1"))


async def test_sides_are_named_wherever_they_count(club):
    await set_up(club, "Racket sports: on a court")
    await start(club, "night", "@Cy, @Di")
    await club("/ladder settings advantage:50")
    assert page(club, "Round 1").embeds[0].footer.text == "Home is named first"
    await club("Ann: Report")
    assert (await club("Form: opponents:@Bob result:win")).buttons == ["Home", "Away", "Neither"]
    (await club("Ann: Away")).shows("Home: Bob")
    (await club("Cy: /challenge @Di")).shows("Cy at home: +13.7 a win, -18.3 a loss")  # 32 × (1 - 0.5715)


async def test_a_spreadsheet_comes_in_through_the_form(club, tmp_path):
    (tmp_path / "games.csv").write_text("winner,loser\nX,Y")
    for line in ("/setup", "Apply", "Import a spreadsheet"):
        await club(line)
    await club.apply("Form: games.csv")
    assert await club.ratings() == {"X": 1516, "Y": 1484}


@pytest.mark.parametrize(
    "pasted",
    [
        "Ivo Lee 1650\nJun\n\nKit Ray",
        "Name\tRating\r\nIvo Lee\t1650\r\nJun\t\r\nKit Ray\tunrated\r\n",
        "1. Ivo Lee (1650)\n2. Jun\n3. Kit Ray",
        "- Ivo Lee - 1650\n- @Jun\n- Kit Ray",
        "Ivo Lee, 1650\nJun,\nKit Ray",
        "Ivo Lee 1650, Jun, Kit Ray",
        "Ivo Lee: 1650; Jun; Kit Ray; jun",
    ],
)
async def test_a_pasted_list_makes_guests_however_it_is_written(club, pasted):
    for line in ("/setup", "Apply", "Paste players"):
        await club(line)
    (await club.apply(f"Form: {pasted}")).shows("3 new guests")
    assert club.sql("SELECT name FROM players WHERE discord_id IS NULL ORDER BY 1") == [
        ("Ivo Lee",),
        ("Jun",),
        ("Kit Ray",),
    ]
    assert await club.ratings() == {"Ivo Lee": 1650}
    await club("Paste players")
    assert "Apply" not in (await club(f"Form: {pasted}")).shows("Nothing to add").buttons


async def test_a_pasted_list_keeps_surnames_first_asks_about_look_alikes_and_refuses_a_table(club):
    await club("/player add Jonathan")
    for line in ("/setup", "Apply", "Paste players"):
        await club(line)
    (await club("Form: Lee, Ivo\nJonathon")).shows("2 new guests", "Lee, Ivo; Jonathon")
    (await club("Jonathon is Jonathan")).shows("1 new guest")
    await club("Apply")
    await club("Paste players")
    (await club("Form: Zed\nKit\tU12\t1400")).refuses("Line 2", "import the spreadsheet")
    assert club.sql("SELECT name FROM players WHERE discord_id IS NULL ORDER BY 1") == [("Jonathan",), ("Lee, Ivo",)]
