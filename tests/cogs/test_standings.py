import io
import re

import pytest
from PIL import Image

from tests.club import DAY

HOSTILE = [
    "`tick```",
    "**bold** _x_",
    "@everyone",
    "<#2> <t:3:R>",
    "\u202eevil\u202c",
    "[a](https://e.x)",
    "# big",
    "||x||",
    "$\\frac$ 李 🎲",
    "_" * 64,
]


async def test_five_hundred_awkward_names_render_as_text(club):
    names = [*HOSTILE, *(f"{'*' * 60}{n}" for n in range(489))]
    await club.load("name\trating\n" + "\n".join(f"{name}\t{3000 - n}" for n, name in enumerate(names)))
    await club("/player add @Ann rating:2700")
    said = (await club("Ann: /leaderboard")).shows("500 players", "page 1 of 34")
    markdown = said.message.embeds[0].description
    names_only = re.sub(r"(?m)^(`[\d\u00a0]+`|\*\*main\*\*)|\\.", "", markdown)
    assert not re.search(r"[*_`|<\[\u202e]|@everyone|://", names_only)
    assert (said.message.mention_everyone, said.message.mentions, markdown.count("\n")) == (False, [], 15)
    (await club("Ann: Next")).shows("16  2985")
    assert (await club("Ann: Find me")).shows("301  2700  Ann", "301  2700  *", "303  2699", "page 21 of 34").private
    (await club("Bob: Find me")).refuses("not in this table")
    (await club("/leaderboard page:99")).shows("page 34 of 34")


async def test_a_tie_across_a_page_break_shares_its_rank(club):
    await club.load("name,rating\n" + "\n".join(f"G{n},{1600 if n < 3 else 1500}" for n in range(20)))
    assert (await club("/leaderboard page:2")).text.count(" 4  1500") == 5


async def test_an_idle_leader_is_inactive_until_they_play(club):
    await club.play("Ann>Bob", "Ann>Cy")
    await club.env.advance_time(200 * DAY)
    (await club("/leaderboard")).shows("1  1531  Ann")  # A break for everyone changes nothing.
    await club.play("Bob=Cy")
    assert re.search(r"(?s)1  1485  Cy.*Inactive.*–  1531  Ann", (await club("/leaderboard")).text)
    (await club("Ann: /profile")).shows("1531 · inactive")
    await club.play("Ann=Di")
    (await club("/leaderboard")).shows("1  1530  Ann")


async def test_games_to_qualify(club):
    await club("/ladder settings qualify_games:2")
    await club.play("Ann>Bob", "Bob>Cy")
    assert re.search(r"(?s)1  1501  Bob.*under 2 games.*–  1516  Ann", (await club("/leaderboard")).text)


async def test_profile_history_and_versus(club):
    await club("/player add @Cy rating:1700")
    await club.play("Ann>Bob", "Ann>Cy", "Ann=Bob")
    (await club("Ann: /profile")).shows("rank 2", "Peak: 1540", "2W 1D 0L", "Streak: 1 draw", "WWD", "Cy at 1700, #2")
    (await club("Bob: /versus Ann")).shows(
        "0 – 1 · 1 drawn", "Bob wins: +18.3 / -18.3", "#3 Ann drew with Bob", "picture.png"
    )
    (await club("Di: /profile")).refuses("Di has not played")
    (await club("Ann: /versus Ann")).refuses("two different")
    await club.play(*["Bob>Ann"] * 9)
    assert re.findall(r"#(\d+)", (await club("Ann: /history")).text) == [str(n) for n in range(12, 2, -1)]
    (await club("Next")).shows("#1 beat Bob · +16.0 → 1516")


@pytest.mark.parametrize(("system", "games"), [("elo", 1), ("glicko2", 1), ("elo", 10_000)])
async def test_a_chart_for_any_name_and_any_number_of_games(club, system, games):
    await club(f"/ladder create x system:{system}")
    rows = (f"{1_500_000_000 + 3600 * n}\t{HOSTILE[8]}\tB\t{n * n % 7 % 2}" for n in range(games))
    await club.load("date\twhite\tblack\tresult\n" + "\n".join(rows), ladder="x")
    said = await club.slash("Ann", "profile", player=HOSTILE[8], ladder="x")
    picture = Image.open(io.BytesIO(await club.attached(said)))
    assert said.message.embeds[0].image.url.endswith("picture.png")
    line = [count for count, colour in picture.getcolors(1 << 20) if colour == (0x3D, 0x94, 0xE0, 255)]
    assert picture.size == (800, 480)
    assert line[0] > 1000


async def test_an_organisers_nickname_cannot_reverse_a_footer(club):
    club.members["Eve"] = club.guild.add_member(
        club.env.create_user("Eve"), roles=[club.guild.roles["Boss"]], nick="Eve\u202e"
    )
    assert (await club("Eve: /player add Guest")).message.embeds[0].footer.text == "By Eve"


@pytest.mark.parametrize(
    ("line", "rest"), [("/profile Ann", "Peak: 1516"), ("/export standings", "club-ladder export")]
)
async def test_a_server_that_refuses_uploads_gets_the_reply_without_its_file(club, line, rest):
    await club.play("Ann>Bob")
    club.env.inject_error("POST", "/interactions/*", status=403, code=400001)
    said = (await club(line)).shows(rest, "would not take the file")
    assert (said.message.attachments, said.message.embeds[0].image.url) == ([], None)


async def test_a_free_for_all_is_shown_by_place_and_counted_by_rivals_beaten(club):
    await club("/player add Eve")
    for places in ("@Ann > @Cy > @Bob > @Di > Eve", "@Bob > @Cy > @Di > Eve > @Ann", "Eve > @Cy > @Di > @Ann > @Bob"):
        await club.again(f'/report-group "{places}"')
    # Three quarters of the points are worth 193, against rivals who average 1498.
    (await club("Cy: /profile")).shows(
        "rank 1", "9W 3L in 3 games", "average place 2", "Streak: 2nd place × 3", "2nd 2nd 2nd", "Performance: 1691"
    )
    assert "🔴" not in (await club("Cy: /history")).shows("🥈 #1 2nd of 5 · +8.0")
    (await club("/leaderboard")).shows("Cy · 9W 3L", "W and L count rivals")
    assert [(await club.table())["Cy"][column] for column in ("games", "wins", "losses")] == ["3", "9", "3"]
