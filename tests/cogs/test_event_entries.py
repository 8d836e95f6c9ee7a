"""Teams that are set on an event's card, typed names that are like known players', and teams after an undone merge."""

import pytest

from tests.cogs.test_events import results, start


async def test_an_organiser_makes_it_a_team_cup_before_anyone_joins(club):
    card = await club("/event create Cup knockout")
    (await club("Ann: Teams")).refuses("Only an organiser")
    await club("Teams")
    (await club("Form: Teams of 2")).shows("Change Cup: teams of 2")
    assert "Press Join to enter a team of 2." in club.now_showing(card)
    await club("Ann: Join")
    await club("Ann: Form: Bob")
    await club('/event add "@Cy + @Di"')
    assert "Ann + Bob and Cy + Di" in club.now_showing(card)
    assert "[Teams]" not in club.now_showing(card)


async def test_the_size_of_a_team_is_refused_once_someone_has_entered(club):
    await club("/event create Cup knockout")
    await club("Ann: Join")
    (await club.click_id("Olga", f"ask-for-teams:{club.newest_id('events')}")).refuses("has entrants already")


@pytest.mark.parametrize("kind", ["americano", "challenge"])
async def test_a_format_that_is_played_alone_offers_no_teams(club, kind):
    assert "Teams" not in (await club(f"/event create Cup {kind}")).buttons


async def walk_ins(club, known, typed):
    for name in known:
        await club(f'/player add "{name}"')
    card = await club("/event create Season keizer")
    await club("Who is here")
    await club("Walk-ins")
    return card, await club(f'Form: guests:"{typed}"')


async def test_one_tap_takes_every_name_for_its_known_player(club):
    card, preview = await walk_ins(club, ["Ivo Marsh", "Jun Sato"], "Ivo, Jun, Zed")
    assert preview.buttons == ["Ivo is Ivo Marsh", "Jun is Jun Sato", "Apply", "All are the known players", "Cancel"]
    (await club("All are the known players")).shows("Done", "Ivo Marsh, Jun Sato and Zed")
    assert "3 here" in club.now_showing(card)
    assert club.sql("SELECT name FROM players WHERE name IN ('Ivo', 'Jun')") == []
    (await club.click_id("Olga", preview.message.components[0].children[0].custom_id)).refuses("answered already")


async def test_names_are_answered_one_at_a_time_and_the_rest_stay_new(club):
    _, preview = await walk_ins(club, ["Ivo Marsh", "Ivo Park", "Jun Sato"], "Ivo, Jun")
    assert "All are the known players" not in preview.buttons
    assert (await club("Ivo is Ivo Park")).buttons == ["Jun is Jun Sato", "Apply", "Cancel"]
    (await club("Apply")).shows("Ivo Park and Jun as here")


async def test_add_guests_takes_a_name_for_a_known_player(club):
    await club('/player add "Ivo Marsh"')
    await club("/event create Cup night")
    await club("Add guests")
    await club("New guests or members")
    await club('Form: guests:"Ivo, Zed"')
    (await club("Ivo is Ivo Marsh")).shows("Add Ivo Marsh and Zed to Cup")


async def merge_a_suspension_into_ann(club):
    await club("/player add Zed")
    await club("/player suspend Zed")
    await club.apply("/player merge Zed @Ann")


async def test_undoing_a_merge_restores_the_team_that_it_took_out(club):
    card = await start(club, "night", "@Ann + @Bob, Ivo + Jun")
    await results(club, "Ann Ivo win")
    await club("Ann: Leave")
    await club('/event add "@Ann + @Cy"')
    await merge_a_suspension_into_ann(club)
    (await club.apply("/player merge Zed undo:true")).shows("Ann + Cy is in Cup again")
    assert "Ivo + Jun and Ann + Cy\n\nLeft\nAnn + Bob" in club.now_showing(card)


async def test_undoing_a_merge_leaves_a_team_out_whose_partner_has_another(club):
    card = await start(club, "night", "@Ann + @Bob, Ivo + Jun")
    await results(club, "Ann Ivo win")
    await merge_a_suspension_into_ann(club)
    await club('/event add "@Bob + @Cy"')
    (await club.apply("/player merge Zed undo:true")).shows("Cup has gone on without Ann + Bob")
    assert "Ivo + Jun and Bob + Cy\n\nLeft\nAnn + Bob" in club.now_showing(card)


async def test_two_merges_into_one_player_are_undone_oldest_first(club):
    card = await start(club, "night", "@Ann, @Bob, Ivo, Jun")
    await merge_a_suspension_into_ann(club)
    await club.apply("/player merge Ivo @Ann")
    await club.apply("/player merge Zed undo:true")
    await club.apply("/player merge Ivo undo:true")
    assert "4 entrants" in club.now_showing(card)
