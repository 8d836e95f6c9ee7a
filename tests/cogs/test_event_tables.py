"""How an event's table scores and ranks. The events are made up, and their figures worked by hand."""

from itertools import cycle, product
from typing import get_args

import pytest

from bot.demo.transcript import text_of
from bot.pairing.boards import TIEBREAK_NAMES, TieBreak
from tests.club import Club
from tests.cogs.test_events import FOUR, games, page, results, rows, start, table

TIEBREAKS = get_args(TieBreak)
KINDS = ("night", "swiss", "round-robin", "boxes")


@pytest.mark.parametrize("kind", ["swiss", "night"])
async def test_the_direct_encounter_leaves_level_those_who_have_not_met(club, kind):
    await start(club, kind, options='tiebreaks:"direct, buchholz"')
    played = [game.split("-") for game in await games(club, 1)]
    await results(club, *(f"{white} {black} win" for white, black in played))
    expected = {(1, white, 1) for white, _ in played} | {(3, black, 0) for _, black in played}
    assert set(await table(club)) == expected
    (await club("/event end")).shows(*(f"🥇 {white}" for white, _ in played))


@pytest.mark.parametrize(
    ("kind", "order"),
    [*product(KINDS, [TIEBREAKS, TIEBREAKS[::-1]]), *zip(cycle(KINDS), zip(TIEBREAKS))],
    ids=lambda value: value if value in KINDS else "+".join(value),
)
async def test_every_tie_break_is_shown_explained_and_exported_with_byes_forfeits_and_leavers(club, kind, order):
    """Each kind has all of them together. tests/pairing/test_contract.py has each one alone in every format."""
    await start(club, kind, f"{FOUR}, Eve", f'tiebreaks:"{",".join(order)}"')
    first, second = [game.replace("-", " ") for game in await games(club, 1)][:2]
    await results(club, f"{first} win 3-1", f"{second} forfeit-win")
    await club(f"/event remove {second.split()[1]}")
    await (club("Apply") if kind in ("round-robin", "boxes") else club.apply("/event next"))
    unplayed = next(row for row in await rows(club, "pairings") if not row["result"])
    await results(club, f"{unplayed['player1']} {unplayed['player2']} draw")
    assert (await club("/event show")).message.attachments
    (await club(first.split()[0])).shows("How it adds up", *(TIEBREAK_NAMES[name].english for name in order))
    await club("/event end")
    await club("End without them")
    await club("Apply")
    exported = await rows(club, "table")
    assert [column for column in exported[0] if column in TIEBREAKS] == list(order)
    assert f"🥇 {exported[0]['player']}" in text_of(page(club, "Podium"))


@pytest.mark.parametrize(
    ("scale", "allowed", "refused"),
    [
        ("1/0.5/0", [0, 0.5, 1], [2]),
        ("3/2/1", [0, 2, 3], [0.5, 1]),
        ("3/1/0", [0, 1, 3], [0.5]),
        ("2/1/0", [0, 1, 2], [0.5]),
        ("1/0/0", [0, 1], [0.5]),
    ],
)
async def test_a_bye_scores_the_points_that_were_typed(club, scale, allowed, refused):
    await start(club, "swiss", options=f"points:{scale}")
    await club("/player add Eve")
    await club("/event add Eve")
    win, draw, _ = scale.split("/")
    for points in refused:
        (await club(f"/event bye Eve {points}")).refuses(f"0, or {draw} like a draw, or {win} like a win")
    for points in allowed:
        (await club.apply(f"/event bye Eve {points} round:1")).shows(f"scoring {points}")
        assert {name: scored for _, name, scored in await table(club)}["Eve"] == points


@pytest.mark.parametrize(
    ("scores", "unit", "differences"),
    [
        (["11-3", "11-9", "11-6"], "points", {"Ann": 3, "Cy": 3, "Bob": -6}),
        (["11-3", "11-3 11-3 11-3", "11-9 9-11 11-9"], "sets", {"Bob": 2, "Ann": 0, "Cy": -2}),
        (["3-1", "11-3 11-3", "11-9"], "sets", {"Ann": 1, "Bob": 0, "Cy": -1}),
        (["6-0", "7-5 7-6", "2-1"], "sets", {"Bob": 1, "Ann": 0, "Cy": -1}),
        (["4-0", "4-1 4-2", "2-0"], "sets", {"Bob": 1, "Cy": 0, "Ann": -1}),
        (["2-0", "6-4 3-6 1-0", "2-1"], "sets", {"Ann": 1, "Cy": 0, "Bob": -1}),
        (["2-0", "6-4 2-1", "3-0"], "sets", {"Cy": 1, "Bob": 0, "Ann": -1}),
        (["4-0", "5-4 4-2", "2-0"], "sets", {"Bob": 1, "Cy": 0, "Ann": -1}),
    ],
)
async def test_the_score_difference_has_one_unit_which_is_named_and_survives_a_trf_file(
    club, scores, unit, differences
):
    async def shown(club):
        return [(row["player"], int(row["score_difference"])) for row in await rows(club, "table")]

    await start(club, "round-robin", "@Ann, @Bob, @Cy", "rounds:6 tiebreaks:score_difference")
    circle = ["Ann Bob", "Bob Cy", "Cy Ann"]
    await results(club, *(f'{game} win "{score}"' for game, score in zip(circle, scores, strict=True)))
    assert await shown(club) == list(differences.items())
    (await club("/event show")).shows(f"Score difference in {unit}")
    (await club("Ann")).shows(f"{unit.capitalize()} won in the games, less {unit} lost.")
    assert f"Score difference in {unit}." in (await club.download("/export event-table html")).decode()
    elsewhere = await Club.found(club.env, club.users)
    await elsewhere.load(await club.download("/export event-table trf"))
    assert await shown(elsewhere) == list(differences.items())


async def test_a_list_of_sets_that_black_reported_reads_back_from_a_trf_file(club):
    await start(club, "round-robin", "@Ann, @Bob")
    await results(club, 'Bob Ann win "11-3 9-11 11-5"')
    written = (await club.download("/export event-table trf")).decode()
    elsewhere = await Club.found(club.env, club.users)
    await elsewhere.load(written)
    (await elsewhere("/match 1")).shows("Bob", "3-11 11-9 5-11")
