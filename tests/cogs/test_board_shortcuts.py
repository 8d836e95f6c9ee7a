"""What the board's buttons lead to: a table's places, a queue, and a member's games on Lichess."""

import discord
import pytest

from bot.demo.lines import fields_of


async def name_a_table(club):
    await club("/player add Ivo")
    club.sql("UPDATE servers SET kind = 'board games'")
    await club("Ann: /help")
    await club("Ann: Report")
    return await club("Form: opponents:Bob,Cy,Ann guests:Ivo result:win game:Azul")


async def test_several_opponents_in_the_report_form_lead_to_places_or_points(club):
    said = (await name_a_table(club)).shows("1 player on your side", "[Places or points]")
    assert said.private
    fields = fields_of((await club("Ann: Places or points")).result)
    assert (fields["numbers"]["value"], fields["game"]["value"]) == ("Ann: \nBob: \nCy: \nIvo: ", "Azul")
    (await club('Form: numbers:"Ann: 50 Bob: 60 Cy: 40" meaning:points')).refuses("no number: Ivo")
    await club("Ann: Places or points")
    said = await club('Form: numbers:"Ann: 50 Bob: 60 Cy: 40 Ivo: 9" meaning:points')
    said.shows("Bob (60) > Ann (50) > Cy (40) > Ivo (9) at Azul", "Waiting for Bob and Cy")
    assert club.sql("SELECT count(*) FROM proposals") == [(0,)]


async def test_a_club_that_plays_only_doubles_is_not_offered_a_table(club):
    await club.play("Ann>Bob")
    club.sql("UPDATE servers SET kind = 'table tennis'")
    await club("Ann: /help")
    await club("Ann: Report")
    assert not (await club("Form: opponents:Bob,Cy result:win")).refuses("against 2").buttons


async def test_challenge_offers_the_queue_only_while_there_is_one(club):
    assert "ueue" not in await club("Ann: /challenge")
    await club("/queue open 4")
    await club("Ann: /help")
    (await club("Ann: Challenge")).shows("[Queue: 2 v 2](https://discord.com/channels/")
    (await club("Ann: Join the queue")).shows("You are in the queue, which has 1 of 4")
    (await club("Ann: Join the queue")).shows("in the queue already")
    await club("/ladder create blitz")
    assert "ueue" not in await club("Ann: /challenge ladder:blitz")
    await club("/queue close")
    assert "ueue" not in await club("Ann: /challenge")


async def test_a_queue_in_another_channel_is_linked_to(club):
    await club("/queue open 4")
    queue_channel, club.channel = club.channel, club.guild.create_text_channel("other")
    await club.env.settle()
    said = (await club("Ann: /challenge")).shows(f"/{queue_channel.id}/")
    assert "Join the queue" not in said.buttons


@pytest.mark.parametrize("has_played", [False, True])
async def test_me_leads_a_linked_member_to_their_games_on_lichess(club, has_played):
    await club.link_accounts("Ann", "Bob")
    await club.play("Cy>Di", *(["Ann>Cy"] if has_played else []))
    await club.play_online("Ann", "Bob")
    for name in ("Cy", "Ann"):
        await club(f"{name}: /help")
        said = await club(f"{name}: Me")
        assert said.private
        assert said.buttons == (["Report from Lichess"] if name == "Ann" else [])
    (option,) = (await club("Ann: Report from Lichess")).menus[0].options
    (await club(f"Ann: {option.label}")).shows("Ann beat Bob", "The ladder now")


async def test_a_queue_is_not_shown_to_someone_who_cannot_see_its_channel(club):
    sight = {club.guild.default_role: False, club.members["Olga"]: True, club.members["Bob"]: True}
    overwrites = {who: discord.PermissionOverwrite(view_channel=sees) for who, sees in sight.items()}
    everyones, club.channel = club.channel, club.guild.create_text_channel("first-team", overwrites=overwrites)
    await club.env.settle()
    await club("/queue open 4")
    club.channel = everyones
    assert "ueue" not in await club("Ann: /challenge")
