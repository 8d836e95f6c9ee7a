"""Joining an event with partners, and after being taken out of it."""

import pytest

from tests.club import Club, Said
from tests.cogs.test_events import games, results, start, table


async def of_teams(club, *team):
    for name in team:
        await club(f"/player add {name}")
    card = await club("/event create Cup night")
    await club(f'/event add "{" + ".join(team)}"')
    return card


async def join(club, member, *partners, guests=None, form=None):
    form = form or await club(f"{member}: Join")
    values = {"members": [club.members[name] for name in partners]} if partners else {}
    values |= {"guests": guests} if guests else {}
    return Said(await club.members[member].submit_modal(form.result, values))


async def test_join_asks_for_a_partner_who_is_told_and_can_leave(club):
    card = await of_teams(club, "Eve", "Fay")
    form = await club("Ann: Join")
    assert "1 entrant\n" in club.now_showing(card)
    told = (await join(club, "Ann", "Bob", form=form)).shows("Ann + Bob have joined Cup").messages[-1]
    assert [user.name for user in told.mentions] == ["Bob"] and not told.flags.ephemeral
    assert "Eve + Fay and Ann + Bob" in club.now_showing(card)
    await club("Bob: Leave")
    assert "Ann" not in club.now_showing(card)


async def test_a_team_of_three_may_mix_members_and_guests(club):
    card = await of_teams(club, "Eve", "Fay", "Gus")
    await club("/player add Zed")
    (await join(club, "Ann", "Bob")).refuses("need 2 partners", "chose 1")
    await join(club, "Ann", "Bob", guests="zed")
    assert "Ann + Bob + Zed" in club.now_showing(card)


async def test_on_a_server_with_no_guests_the_form_only_asks_for_a_member(club):
    card = await club("/event create Cup night")
    await club('/event add "@Cy + @Di"')
    form = await club("Ann: Join")
    assert len(form.result.modal["components"]) == 1
    await join(club, "Ann", "Bob", form=form)
    assert "Ann + Bob" in club.now_showing(card)


async def test_a_partner_who_cannot_play_is_refused_and_nobody_is_entered(club):
    card = await of_teams(club, "Eve", "Fay")
    await club("/player suspend @Cy")
    (await join(club, "Ann")).refuses("need 1 partner", "chose 0")
    (await join(club, "Ann", "Ann")).refuses("besides yourself")
    (await join(club, "Ann", "Bob", guests="Eve")).refuses("chose 2")
    (await join(club, "Ann", guests="Eve")).refuses("Eve has entered Cup already, as Eve + Fay")
    (await join(club, "Ann", guests="Nobody")).refuses("Nobody here is called")
    (await join(club, "Ann", "Cy")).refuses("Cy is suspended")
    (await club("Cy: Join")).refuses("Cy is suspended")
    assert "1 entrant\n" in club.now_showing(card)


async def test_a_form_is_checked_against_the_event_as_it_is_when_it_is_sent(club):
    await of_teams(club, "Eve", "Fay")
    slow = await club("Ann: Join")
    await join(club, "Cy", "Bob")
    (await join(club, "Ann", "Bob", form=slow)).refuses("as Cy + Bob")


async def test_a_team_that_left_comes_back_only_when_its_partners_are_chosen_again(club):
    card = await start(club, "night", "@Ann + @Bob, @Cy + @Di")
    await results(club, "Ann Cy win")
    await club("Ann: Leave")
    form = await club("Bob: Join")
    assert "1 entrant\n" in club.now_showing(card)
    (await join(club, "Bob", "Ann", form=form)).shows("Ann + Bob have joined")
    assert await table(club) == [(1, "Ann + Bob", 1), (2, "Cy + Di", 0)]


async def test_a_member_comes_back_with_their_guest_in_one_press(club):
    card = await start(club, "night", "@Ann + Eve, @Cy + @Di")
    await club("Ann: Leave")
    await club("Ann: Join")
    assert "2 entrants" in club.now_showing(card)


@pytest.mark.parametrize("kind", ["night", "swiss", "round-robin"])
async def test_someone_whose_partner_left_goes_on_with_another(club, kind):
    await start(club, kind, "@Ann + @Bob, @Cy + @Di")
    await results(club, "Ann Cy win")
    await club("Ann: Leave")
    if kind == "round-robin":
        (await join(club, "Bob", "Olga")).refuses("Ask an organiser to /event add")
        await club('/event add "@Bob + @Olga"')
    else:
        await join(club, "Bob", "Olga")
        await club.apply("/event next")
    (await join(club, "Ann", "Bob")).refuses("as Bob + Olga")
    (await club('/event add "@Ann + @Bob"')).refuses("Bob is in Cup already", "/event remove")
    await club("/event remove Ann")
    await club("Bob: Leave")
    await join(club, "Bob", "Olga")
    await results(club, "Bob Cy draw")
    assert {name: points for _, name, points in await table(club)} == {
        "Ann + Bob": 1,
        "Bob + Olga": 0.5,
        "Cy + Di": 0.5,
    }


async def test_the_form_reads_a_guests_name_whole_and_its_errors_fit_a_form(club):
    card = await of_teams(club, "Eve", "Fay", "Gus")
    for line in ('add "Smith, J"', "add Zed", "add Old", "retire Old"):
        if "Preview" in await club(f"/player {line}"):
            await club("Apply")
    refused = (await join(club, "Ann", "Bob", guests="Zedd")).refuses("Did you mean Zed?", "from the list")
    assert "mention" not in refused
    (await join(club, "Ann", "Bob", guests="Old")).refuses("Old is retired")
    (await join(club, "Ann", "Bob", guests=" , ;")).refuses("chose 1")
    await join(club, "Ann", guests="smith, j, Zed")
    assert "Ann + Smith, J + Zed" in club.now_showing(card)


async def test_an_event_of_pairs_stays_one_until_an_organiser_says_otherwise(club):
    card = await club("/event create Cup night")
    await club('/event add "@Ann + @Bob"')
    await club("Ann: Leave")
    assert (await club("Cy: Join")).result.modal
    await club("/event create Again night like:Cup")
    assert (await club("Cy: Join")).result.modal
    (await club("/event add @Di event:Again")).shows("whoever joins plays alone")
    await club("Apply")
    assert not (await club("Cy: Join")).result.modal
    assert "Nobody yet" in club.now_showing(card)


async def test_an_imported_event_of_pairs_is_one(club):
    await start(club, "night", "@Ann + @Bob, @Cy + @Di")
    await results(club, "Ann Cy win")
    elsewhere = await Club.found(club.env, club.users)
    await elsewhere.load(await club.download("/export event-table trf"))
    await elsewhere("/player add Zed")
    (await elsewhere("/event add Zed")).shows("Every entrant is a team of 2, except Zed.")


async def test_an_organiser_is_warned_of_uneven_sides(club):
    card = await of_teams(club, "Eve", "Fay")
    (await club("/event add @Ann")).shows("Preview", "Every entrant is a team of 2, except Ann.")
    assert "Ann" not in club.now_showing(card)
    await club("Apply")
    (await club('/event add "@Cy + @Di"')).shows("Done")
    (await club("/event next")).shows("Uneven sides", "except Ann.")


async def test_guests_are_picked_a_team_at_a_time(club):
    card = await of_teams(club, "Eve", "Fay")
    for name in ("Gus", "Hal"):
        await club(f"/player add {name}")
    (await club("Add guests")).shows("2 players of one team")
    (await club("Gus")).refuses("teams of 2")
    await club("Gus; Hal")
    assert "Gus + Hal" in club.now_showing(card)


@pytest.mark.parametrize("has_started", [False, True])
async def test_only_an_organiser_readmits_someone_who_was_removed(club, has_started):
    card = await club("/event create Cup night")
    await club('/event add "@Ann, @Bob, @Cy"')
    if has_started:
        await club.apply("/event next")
    if "Preview" in await club("/event remove Ann"):
        await club("Apply")
    (await club("Ann: Join")).refuses("An organiser took Ann out of Cup")
    if has_started:
        await club.apply("/event undo")
        (await club("Ann: Join")).refuses("An organiser took Ann out of Cup")
    assert "2 entrants" in club.now_showing(card)
    await club("/event add @Ann")
    await club("Ann: Leave")
    await club("Ann: Join")
    assert "3 entrants" in club.now_showing(card)


async def test_a_removal_holds_for_a_partner_and_a_linked_guest_but_not_in_another_event(club):
    await of_teams(club, "Eve", "Fay")
    await club("/player add Zed")
    await club('/event add "Zed + @Bob"')
    await club("/event remove Zed")
    (await join(club, "Ann", "Bob")).refuses("took Bob out")
    if "Preview" in await club("/player link Zed @Cy"):
        await club("Apply")
    (await club("Cy: Join")).refuses("took Cy out")
    other = await club("/event create Other night")
    await club("Cy: Join")
    assert "Cy" in club.now_showing(other)


async def test_someone_who_has_left_can_still_be_kept_out(club):
    await start(club, "night", "@Ann, @Bob")
    await club(f"/event result {(await games(club, 1))[0].replace('-', ' ')} draw")
    await club("Ann: Leave")
    (await club("/event remove Ann")).shows("Take Ann out of Cup")
    (await club("Ann: Join")).refuses("An organiser took Ann out")
    (await club("/event remove Ann")).refuses("taken out of Cup already")


@pytest.mark.parametrize("has_started", [False, True])
async def test_removing_a_members_duplicate_does_not_bar_them_and_holds_again_once_unlinked(club, has_started):
    async def done(line):
        if "Preview" in await club(line):
            await club("Apply")

    await club("/player add Zed")
    card = await club("/event create Cup round-robin")
    await club('/event add "@Ann + @Bob, @Cy + @Di, Zed + @Olga"')
    if has_started:
        await club.apply("/event next")
    await done("/event remove Zed")
    await done("/player link Zed @Cy")
    await club("Cy: Leave")
    await join(club, "Cy", "Di")
    assert "2 entrants" in club.now_showing(card)
    await done("/player link Zed @Cy undo:true")
    await club("Cy: Leave")
    (await join(club, "Cy", guests="Zed")).refuses("took Zed out")
    (await join(club, "Cy", "Di")).shows("have joined")


async def second_round_with_a_new_partner(club, first_team="@Ann + @Bob"):
    await start(club, "night", f"{first_team}, @Cy + @Di")
    await results(club, "Ann Cy win")
    await club("Ann: Leave")
    await join(club, "Bob", "Olga")
    await club.apply("/event next")


async def test_a_player_who_changed_partners_reads_back_from_a_trf_file(club):
    await second_round_with_a_new_partner(club)
    await results(club, "Bob Cy draw")
    elsewhere = await Club.found(club.env, club.users)
    await elsewhere.load(await club.download("/export event-table trf"))
    assert await table(elsewhere) == await table(club)


async def test_the_next_night_enters_the_later_of_two_teams_that_left_early(club):
    await second_round_with_a_new_partner(club)
    await results(club, "Bob Cy win")
    await club("Bob: Leave")
    await club.apply("/event end")
    await club("/event create Next night like:Cup")
    assert "Ann" not in (await club("/event next")).shows("Bob + Olga", "Cy + Di")


async def test_an_organiser_enters_the_game_of_a_team_whose_players_have_new_partners(club):
    club.join("Eve")
    await start(club, "night", "@Ann + @Bob, @Cy + @Di")
    await club("Ann: Leave")
    await join(club, "Bob", "Olga")
    await join(club, "Ann", "Eve")
    await results(club, "Ann Cy win")
    assert [name for _, name, points in await table(club) if points] == ["Ann + Bob"]


async def back_with_the_first_partner(club):
    await second_round_with_a_new_partner(club, "@Bob + @Ann")
    await results(club, "Bob Cy draw")
    await club("Bob: Leave")
    await join(club, "Bob", "Ann")


async def test_a_player_who_went_back_to_their_first_team_counts_as_in_that_one_after_leaving(club):
    await back_with_the_first_partner(club)
    await club.apply("/event next")
    await club("Bob: Leave")
    await results(club, "Bob Cy loss round:3")
    await club.apply("/event end")
    await club("/event create Next night like:Cup")
    assert "Olga" not in (await club("/event next")).shows("Bob + Ann")


async def test_undoing_a_suspension_brings_back_the_team_that_it_took_out(club):
    club.join("Eve")
    await back_with_the_first_partner(club)
    await join(club, "Olga", "Eve")
    await club("/player add Zed")
    await club("/player suspend Zed")
    await club.apply("/player link Zed @Bob")
    (await club.apply("/player link Zed undo:true")).shows("Bob + Ann is in Cup again")
