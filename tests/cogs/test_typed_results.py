"""Numbers in a finishing order, and the names in a sheet that opens holding an event's games."""

import pytest

from tests.cogs.test_events import start, table


@pytest.mark.parametrize(
    ("places", "as_places", "as_points"),
    [
        ("@Ann 1, @Bob 2, @Cy 3", "Ann > Bob > Cy", "Cy (3) > Bob (2) > Ann (1)"),
        ("@Bob 2 @Ann 1 @Cy 2 @Di 4", "Ann > Bob = Cy > Di", "Di (4) > Bob (2) = Cy (2) > Ann (1)"),
        ("@Ann-1, @Bob-2", "Ann beat Bob", "Bob (2) beat Ann (1)"),
    ],
)
async def test_numbers_from_one_upwards_are_asked_about(club, places, as_places, as_points):
    for ladder, answer, sentence in (("a", "Places", as_places), ("b", "Points", as_points)):
        await club(f"/ladder create {ladder}")
        asked = (await club(f'Ann: /report-group "{places}" ladder:{ladder}')).shows("Places or points?")
        assert asked.buttons == ["Places: Ann won", f"Points: {as_points.split()[0]} won"]
        (await club(f"Ann: {answer}")).shows(sentence)


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ('"@Ann-87, @Bob-80"', "Ann (87) beat Bob (80)"),
        ('"@Ann - 87, @Bob – 80"', "Ann (87) beat Bob (80)"),
        ('"@Ann -3, @Bob--5"', "Ann (-3) beat Bob (-5)"),
        ('"@Bob @Ann @Cy"', "Bob > Ann > Cy"),
        ('"@Ann 80 @Bob 87"', "Bob (87) beat Ann (80)"),
        ('"@Ann + @Bob @Cy + @Di"', "Ann + Bob beat Cy + Di"),
        ('"@Ann 1 pt, @Bob 2, @Cy 3"', "Cy (3) > Bob (2) > Ann (1)"),
        ('"@Ann 1, @Bob 2, @Cy 3" lowest_wins:true', "Ann (1) > Bob (2) > Cy (3)"),
    ],
)
async def test_a_dash_separates_and_mentions_need_no_commas(club, options, sentence):
    (await club(f"Ann: /report-group {options}")).shows(sentence, "waits")


async def test_where_no_question_can_be_asked_such_numbers_are_refused(club):
    await club('/report-group "@Ann, @Bob, @Cy"')
    (await club('/fix edit 1 places:"@Bob 1, @Ann 2, @Cy 3"')).refuses("places or points")
    await club("/sheet")
    (await club("Form: Xia 1, Yuri 2, Zed 3")).refuses("places or points")
    await club("/sheet")
    (await club("Form: Xia 1 pt, Yuri 2, Zed 3\nXia-87, Yuri-80, Zed-3")).shows(
        "Zed (3) > Yuri (2) > Xia (1)", "Xia (87) > Yuri (80) > Zed (3)"
    )
    (await club('Ann: /report-group "@Ann @Bob, @Cy @Di"')).refuses("could not read")
    (await club('Ann: /report-group "@Ann -87, @Bob -80"')).refuses("minus signs")
    (await club('Ann: /report-group "@Ann: -87, @Bob: -80"')).shows("Bob (-80) beat Ann (-87)")


@pytest.mark.parametrize(
    "name",
    [
        "Alex (she/her)",
        "Tom - Treasurer",
        "Sam (1500)",
        "Bye",
        "Winner",
        "3-1",
        "A > B > C",
        "Jo: the 2nd",
        "x + y",
        '"Q", 2',
    ],
)
@pytest.mark.parametrize("has_white", [False, True])
async def test_a_sheet_reads_its_own_lines_whatever_the_names(club, name, has_white):
    club.join(name, key="Odd")
    await club("/player add Sam")
    await club("/event create Cup round-robin")
    await club(f'/event add "{"@Odd, Sam" if has_white else "Sam, @Odd"}"')
    await club.apply("/event next")
    line = (await club("/sheet")).result.modal["components"][0]["component"]["value"].rstrip("\n")
    preview = (await club(f"Form: {line}{'1-0' if has_white else '0-1'}")).shows("Cup gets 1 game")
    assert "new guest" not in preview
    await club("Apply")
    assert [(rank, points) for rank, player, points in await table(club) if player == "Sam"] == [(2, 0)]
    assert sorted((await club.ratings()).values()) == [1484, 1516]


@pytest.mark.parametrize("result", ["draw ½-½", "won 3-1"])
async def test_a_word_before_a_prefilled_lines_score_makes_no_guest(club, result):
    await start(club, "round-robin", "@Ann, @Bob")
    await club("/sheet")
    assert "new guest" not in (await club(f"Form: 1. Ann - Bob {result}")).shows("could not read the result")


async def test_a_typed_line_may_name_someone_whose_name_ends_in_lower_case(club):
    await club('/player add "Bob jr"')
    await start(club, "round-robin", "@Ann, @Bob")
    await club("/sheet")
    await club("Form: Ann - Bob jr 0-1")
    await club("Apply")
    assert await club.ratings() == {"Bob jr": 1516, "Ann": 1484}
