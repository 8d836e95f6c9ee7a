"""Apply is held to what a preview would do, and not to the words in which it said so."""

import pytest


async def change_nickname(club, member, nickname):
    await (await club.env.bot.get_guild(club.guild.id).fetch_member(club.members[member].id)).edit(nick=nickname)
    await club(f"/player add @{member}")


@pytest.fixture
async def busy(club):
    await club.load("date,winner,loser\n2025-06-01,Sam,Tom\n2025-06-02,Uma,Vic")
    await club.play("Ann>Bob")
    await club("/event create Cup night")
    await club('/event add "Sam, Tom, @Ann, @Bob"')
    await club.apply("/event next")
    return club


@pytest.mark.parametrize(
    "line",
    [
        "/fix void 1",
        "/fix edit 1 opponent:@Ann when:2025-05-01",
        "/fix edit 1 opponent:@Di",
        "/fix rating @Ann 1600 when:2025-07-01 19:30",
        "/fix rating @Di 1600",
        "/fix void-many Sam",
        "/fix import 1",
        "/player merge Uma Sam",
        "/player link Vic @Di",
        "/season end Spring when:2025-06-30",
        "/ladder settings main k:20 rerate:true",
        "/record Vic @Ann win when:2025-01-01",
        "/event remove Sam",
        "/event undo",
    ],
)
async def test_no_rename_and_no_new_time_zone_refuses_apply(busy, line):
    preview = (await busy(line)).shows("Preview")
    await busy("/player rename Sam Samuel")
    await busy("/player rename Vic Victor")
    await change_nickname(busy, "Ann", "Annie")
    await busy("/ladder settings name:rapid")
    busy.sql("UPDATE events SET name = 'Shield'")
    (await busy("/server settings timezone:Asia/Tokyo")).shows("Change made")
    (await busy.click("Olga", preview, "Apply")).shows("Done")
    assert busy.sql("SELECT name FROM players WHERE discord_id = ?", busy.members["Ann"].id) == [("Annie",)]


@pytest.mark.parametrize(
    ("line", "meanwhile"),
    [
        ("/fix void 1", "/fix edit 1 result:loss"),
        ("/fix void 1", "/fix edit 1 opponent:Uma"),
        ("/fix void-many Sam", "/record Sam Vic win when:2025-01-01"),
        ("/fix rating Uma 1600", "/player merge Uma Sam"),
        ("/fix edit 1 when:2025-05-01", "/fix edit 1 when:2025-04-01"),
    ],
)
async def test_a_real_change_still_refuses_apply(busy, line, meanwhile):
    preview = await busy(line)
    await busy.apply(meanwhile)
    (await busy.click("Olga", preview, "Apply")).refuses("Things have changed")


async def preview_of(club, kind, winner):
    if kind == "file":
        return await club.upload(f"winner,loser\n{winner},Zoe")
    await club("/sheet")
    return await club(f"Form: {winner} beat Zoe")


async def do(club, lines):
    for line in lines:
        if "Apply" in (await club(line)).buttons:
            await club("Apply")


@pytest.mark.parametrize("kind", ["sheet", "file"])
@pytest.mark.parametrize(
    ("winner", "meanwhile"),
    [
        ("Sasha", ["/fix import 2"]),
        ("Sam", ["/player merge Sam Uma"]),
        ("Vic", ["/player link Vic undo:true"]),
        ("Newcomer", ["/player rename Tom Newcomer"]),
        ("Lee  Ray", ['/player rename "Lee Ray" Lee', '/player rename Tom "Lee Ray"']),
    ],
)
async def test_games_are_not_applied_for_someone_else_than_the_preview_said(club, kind, winner, meanwhile):
    await club.load("date,winner,loser\n2025-06-01,Sam,Tom\n2025-06-02,Uma,Vic\n2025-06-02,Lee Ray,Tom")
    await club.load("date,winner,loser\n2025-07-01,Sasha,Tom", same="Sasha=Sam")
    await club.apply("/player link Vic @Di")
    preview = (await preview_of(club, kind, winner)).shows("Preview")
    await do(club, meanwhile)
    (await club.click("Olga", preview, "Apply")).refuses("Run the command again")
    assert "Zoe" not in await club.ratings()


@pytest.mark.parametrize("kind", ["sheet", "file"])
async def test_games_are_applied_after_a_rename_and_other_peoples_games(club, kind):
    await club.load("date,winner,loser\n2025-06-01,Sam,Tom")
    preview = await preview_of(club, kind, "Sam")
    await club("/player rename Sam Samuel")
    await club("/player add Uma")
    await club.play("Ann>Bob")
    (await club.click("Olga", preview, "Apply")).shows("Done")
    assert (await club.table())["Samuel"]["games"] == "2"


async def test_a_sheet_is_not_applied_without_the_start_that_it_promised(club):
    await club("/player add Smeets")
    preview = (await preview_of(club, "sheet", "Smeets (2250)")).shows("Smeets starts at 2250")
    await club.play("Smeets>Bob")
    (await club.click("Olga", preview, "Apply")).refuses("Things have changed")


@pytest.mark.parametrize("line", ["/player link Gus @Ann", "/player merge Gus @Ann", "roster"])
@pytest.mark.parametrize(
    "meanwhile", ["/player suspend Gus", "/player suspend @Ann", "/player add @Ann rating:1300", "/record Gus @Bob win"]
)
async def test_a_link_is_held_to_the_suspension_and_the_start_that_it_showed(club, line, meanwhile):
    await club("/player add Gus rating:1400")
    await club("/player add @Ann rating:1700")
    roster = f"name,discord\nGus,{club.members['Ann'].id}"
    preview = (await (club.upload(roster) if line == "roster" else club(line))).shows("Ann starts at 1700")
    await do(club, [meanwhile])
    (await club.click("Olga", preview, "Apply")).refuses("Things have changed")


async def test_a_name_that_passes_on_lapses_only_the_previews_that_hold_it(busy):
    await busy('/player add "Sam Jones"')
    about_sam, about_jones, unnamed = [
        await busy(line) for line in ("/fix rating sam 1600", '/fix rating "Sam Jones" 1600', "/fix void 2")
    ]
    await busy("/player rename Sam Samuel")
    await busy("/player rename Tom Sam")
    (await busy.click("Olga", about_sam, "Apply")).refuses("passed to someone else")
    for preview in (about_jones, unnamed):
        (await busy.click("Olga", preview, "Apply")).shows("Done")


async def test_a_ladder_is_renamed_and_published_in_one_previewed_change(club, tmp_path):
    club.env.bot.settings.publish_folder = tmp_path / "pages"
    await club("/ladder create blitz system:glicko2")
    await club("/record @Ann @Bob win ladder:blitz")
    said = await club("/ladder settings ladder:blitz name:rapid system:elo publish:true")
    assert len(said.shows("Preview").messages) == 1
    (await club("Apply")).shows("Now public")
    assert await club.ratings("rapid") == {"Ann": 1516, "Bob": 1484}
