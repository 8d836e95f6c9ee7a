"""A made-up list of results with no dates, which is edited and then imported again a month later."""

from itertools import combinations

import pytest

from bot.services.matches.repeats import running_lists
from tests.club import DAY

GAMES = [
    "Fay,Gus",
    "Ann,Bob",
    "Eve,Cy",
    "Di,Ann",
    "Bob,Cy",
    "Gus,Eve",
    "Cy,Fay",
    "Ann,Eve",
    "Di,Bob",
    "Fay,Ann",
    "Gus,Cy",
    "Bob,Eve",
]
OLD, NEW = GAMES[:10], GAMES[10:]
CORRECTED = [*OLD[:3], "Ann,Di", *OLD[4:]]


def sheet(rows):
    return "\n".join(["winner,loser", *rows])


async def upload_later(club, earlier, rows):
    for text in earlier:
        await club.load(text)
    await club.env.advance_time(30 * DAY)
    return await club.upload(sheet(rows))


@pytest.mark.parametrize(
    ("earlier", "rows"),
    [
        pytest.param([sheet(OLD)], sorted(GAMES), id="sorted"),
        pytest.param([sheet(OLD)], sorted(CORRECTED + NEW), id="sorted and corrected"),
        pytest.param([sheet(OLD)], sorted(GAMES[3:]), id="sorted and trimmed"),
        pytest.param([sheet(OLD)], GAMES[7:], id="trimmed"),
        pytest.param([sheet(OLD)], NEW + OLD[:3], id="trimmed, newest first"),
        pytest.param([sheet(GAMES[:3]), sheet(GAMES[:7]), sheet(OLD)], CORRECTED + NEW, id="corrected"),
        pytest.param([sheet([*OLD[:9], "Fay,Anm"])], GAMES, id="a name corrected"),
        pytest.param([sheet(OLD)], [*OLD[:4], NEW[0], *OLD[4:7], *OLD[8:], NEW[1]], id="rows added and removed"),
        pytest.param(["\n".join(["winner,loser,date", *(f"{row},2025-03-01" for row in OLD)])], GAMES, id="no dates"),
    ],
)
async def test_an_edited_list_adds_only_its_two_new_games(club, earlier, rows):
    (await upload_later(club, earlier, rows)).shows("main: 2 matches", "Are these the same games?")
    await club("Apply")
    assert [(row["player1"], row["player2"]) for row in await club.rows("/export matches")][-2:] == [
        tuple(row.split(",")) for row in rows if row in NEW
    ]


async def test_a_corrected_row_is_named_first_and_counts_once_its_match_is_voided(club):
    (await upload_later(club, [sheet(OLD)], CORRECTED)).shows("same games?\nRow 5, Ann beat Di, may be #4: Di beat Ann")
    await club.apply("/fix void 4")
    (await upload_later(club, [], CORRECTED)).shows("main: 1 match", "Games\nAnn beat Di")


@pytest.mark.parametrize(
    "rows",
    [
        pytest.param([OLD[9], OLD[1], *NEW, OLD[4]], id="some rematches"),
        pytest.param(
            [row if n % 3 else ",".join(row.split(",")[::-1]) for n, row in enumerate(OLD)], id="same fixtures"
        ),
    ],
)
async def test_a_list_of_new_games_is_not_asked_about(club, rows):
    assert "same games" not in (await upload_later(club, [sheet(OLD)], rows)).shows(f"main: {len(rows)} matches")


async def test_a_row_that_its_correction_moves_in_a_sorted_list_is_its_edited_match(club):
    await club.load(sheet(sorted(OLD)))
    await club.apply(f"/fix edit {sorted(OLD).index('Di,Ann') + 1} result:loss")
    (await upload_later(club, [], sorted(CORRECTED + NEW[:1]))).shows("main: 1 match", "Games\nGus beat Cy")


class Counted(list):
    reads = 0

    def __getitem__(self, index):
        self.reads += 1
        return super().__getitem__(index)


def test_fixtures_that_recur_are_not_followed_from_every_round(monkeypatch):
    monkeypatch.setattr(running_lists, "_MOST_FOLLOWED", 1000)
    fixtures = list(combinations(range(1, 7), 2)) * 100
    stored = Counted(((1, a), (2, b)) for a, b in fixtures)
    rows = [((1, b), (2, a)) if n % 7 == 6 else ((1, a), (2, b)) for n, (a, b) in enumerate(fixtures)]
    running_lists.Follower(rows, stored).trail(is_continued=False)
    assert stored.reads < 10 * len(fixtures)  # Each of the 100 rounds is a start, with 750 rows after it on average.


@pytest.mark.parametrize(("title", "new"), [("Azul", 2), ("", 2), ("Catan", 12)])
async def test_a_sorted_list_repeats_only_matches_of_its_own_game(club, title, new):
    await club.load("\n".join(["winner,loser,title", *(f"{row},Azul" for row in OLD)]))
    await club.env.advance_time(30 * DAY)
    listed = "\n".join(["winner,loser,title", *(f"{row},{title}" for row in sorted(GAMES))])
    (await club.upload(listed)).shows(f"main: {new} matches")
