import discord
import pytest

from bot.demo.transcript import text_of


def board(club):
    return next(message for message in club.channel.history() if "Live leaderboard" in text_of(message))


def board_edits(club, message_id):
    return sum(r.method == "PATCH" and r.path.endswith(f"/messages/{message_id}") for r in club.env.http_requests)


def holders(club, role="Gold"):
    members = club.env.backend.get_guild(club.guild.id).members
    return {
        name
        for name, member in club.members.items()
        if member.id in members and club.guild.roles[role].id in members[member.id].role_ids
    }


async def edit_role(club, name, **fields):
    club.env.backend.edit_role(club.guild.id, club.guild.roles[name].id, fields)
    await club.env.settle()


async def test_the_board_follows_matches_corrections_and_imports(club):
    await club("/ladder board")
    await club.play("Ann>Bob")
    assert "1  1516  Ann" in text_of(board(club))
    await club.restart()
    await club.apply("/fix edit 1 result:loss")
    assert "1  1516  Bob" in text_of(board(club))
    await club.load("name,rating\nNew,2000")
    assert "1  2000  New" in text_of(board(club))
    await club("/ladder board remove:true")
    await club.play("Cy>Di")
    assert "Live leaderboard" not in club.public_text()


async def test_a_burst_makes_one_edit_and_a_crash_is_caught_up(club):
    await club("/ladder board")
    await club.restart(gather_seconds=100)
    await club.play("Ann>Bob", "Cy>Di", "Ann>Cy")
    await club.env.advance_time(300)
    assert board_edits(club, board(club).id) == 1
    await club.play("Olga>Bob")
    assert "Olga" not in text_of(board(club))
    await club.restart()
    assert "Olga" in text_of(board(club))


async def test_a_deleted_board_is_not_tried_again_and_says_why(club):
    await club("/ladder board")
    gone = board(club).id
    club.env.backend.delete_message(club.channel.id, gone)
    await club.play("Ann>Bob", "Cy>Di")
    assert board_edits(club, gone) == 1
    (await club("/ladder settings")).shows("its message was deleted")
    await club("/ladder board")
    assert "Cy" in text_of(board(club))


async def test_a_board_outlives_an_outage(club):
    await club("/ladder board")
    club.env.inject_error("PATCH", "/channels/*/messages/*", status=503)
    await club.play("Ann>Bob", "Cy>Di")
    assert "Cy" in text_of(board(club))


async def test_roles_follow_the_standings_and_corrections(club):
    await club("/ladder tier Gold top:1")
    await club.play("Ann>Bob")
    assert holders(club) == {"Ann"}
    await club.apply("/fix edit 1 result:loss")
    assert holders(club) == {"Bob"}
    await club("/ladder tier Gold rating:1484")
    assert holders(club) == {"Ann", "Bob"}
    await club("/ladder tier Gold remove:true")
    assert holders(club) == set()


async def test_only_roles_that_the_bot_gave_are_taken(club):
    club.members["Eve"] = club.guild.add_member(club.env.create_user("Eve"), roles=[club.guild.roles["Gold"]])
    await club("/ladder tier Gold top:1")
    await club.play("Eve>Bob", "Bob>Eve")
    assert holders(club) == {"Eve", "Bob"}


async def test_a_member_who_left_is_skipped(club):
    await club.play("Ann>Bob")
    club.guild.remove_member(club.members["Ann"])
    await club("/ladder tier Gold top:2")
    assert holders(club) == {"Bob"}


async def test_a_tier_is_no_way_to_promote_anyone(club):
    club.guild.create_role("Mods", permissions=discord.Permissions(kick_members=True), position=1)
    helpers = club.guild.create_role("Helpers", position=1)
    wardens = club.guild.create_role("Wardens", position=1)
    club.guild.create_text_channel("quiet", overwrites={wardens: discord.PermissionOverwrite(manage_messages=True)})
    club.members["Eve"] = club.guild.add_member(club.env.create_user("Eve"), roles=[helpers])
    await club("/server settings organiser_role:Helpers")
    (await club("Eve: /ladder tier Gold top:1")).refuses("could not give Gold yourself")
    (await club("/ladder tier Boss top:1")).refuses("could not give Boss yourself")
    (await club("/ladder tier Mods top:1")).refuses("moderator powers")
    (await club("/ladder tier Wardens top:1")).refuses("moderator powers")
    (await club("/ladder tier Helpers top:1")).refuses("organiser role")
    (await club("/ladder tier Gold")).refuses("either rating")
    await club("/ladder tier Gold top:1")
    (await club("/server settings organiser_role:Gold")).refuses("win it on a ladder")
    await edit_role(club, "Gold", permissions=discord.Permissions(ban_members=True).value)
    await club.play("Ann>Bob")
    assert holders(club) == set()
    await edit_role(club, "Gold", permissions=0)
    assert holders(club) == {"Ann"}


async def test_a_missing_permission_is_explained_once_and_fails_no_report(club):
    await club("/ladder tier Gold top:1")
    club.env.inject_error("PUT", "/guilds/*/members/*/roles/*", status=403, code=50013, times=None)
    await club.play("Ann>Bob", "Ann>Cy", "Ann>Di")
    assert club.public_text().count("on hold") == 1
    (await club("/ladder list")).shows("Discord refused")


async def test_a_board_goes_only_where_both_the_organiser_and_the_bot_may_post(club):
    everyone, boss = club.guild.default_role, club.guild.roles["Boss"]
    silent = discord.PermissionOverwrite(send_messages=False)
    club.guild.create_text_channel("notices", overwrites={everyone: silent})
    (await club("/ladder board #notices")).refuses("You may not post in #notices")
    club.guild.create_text_channel(
        "staff", overwrites={everyone: silent, boss: discord.PermissionOverwrite(send_messages=True)}
    )
    for role in club.env.bot.get_guild(club.guild.id).me.roles[1:]:
        club.env.backend.edit_role(club.guild.id, role.id, {"permissions": 0})
    await club.env.settle()
    (await club("/ladder board #staff")).refuses("I need View Channel")
    (await club("/ladder tier Gold top:1")).refuses("Manage Roles permission")


@pytest.mark.parametrize("reset", ["full", "half", "none"])
async def test_a_seasons_winner_keeps_the_role_until_the_next_has_a_result(club, reset):
    await club("/ladder tier Gold top:1")
    await club.play("Ann>Bob", "Ann>Bob", "Cy>Di")
    await club.apply(f"/season end Spring reset:{reset}")
    assert holders(club) == {"Ann"}
    await club.env.advance_time(60)
    await club.play("Bob=Di")
    # After a full reset all four are level, but only two have played for it.
    assert holders(club) == ({"Bob", "Di"} if reset == "full" else {"Ann"})
    await club.play("Bob>Ann")
    assert "Cy" not in holders(club)


async def test_a_provisional_rating_earns_no_role(club):
    await club("/ladder settings system:glicko2")
    (await club("/ladder tier Gold rating:1600")).shows("provisional rating")
    await club.play("Ann>Bob")
    (await club("/leaderboard")).shows("1741? Ann")
    assert holders(club) == set()
    await club("/ladder tier Gold top:1")
    await club.apply("/season end Spring")
    assert holders(club) == set()


@pytest.mark.parametrize("rule", ["rating:1505", "top:1"])
async def test_a_role_passes_over_a_provisional_leader_until_the_rating_is_established(club, rule):
    await club("/ladder settings provisional_k:32 provisional_games:2")
    await club("/player add @Cy rating:1900")
    await club(f"/ladder tier Gold {rule}")
    await club.play("Ann>Bob", "Ann>Bob", "Cy>Di")
    assert holders(club) == {"Ann"}
    await club.play("Cy>Di")
    assert holders(club) == ({"Cy"} if rule == "top:1" else {"Ann", "Cy"})


async def test_an_idle_player_keeps_a_ratings_role_only_if_they_had_qualified(club):
    await club("/ladder settings qualify_opponents:2 inactive_days:30")
    await club("/ladder tier Gold rating:1505")
    await club.play("Ann>Bob", "Ann>Di", "Cy>Di")
    assert holders(club) == {"Ann"}
    await club.env.advance_time(31 * 86_400)
    await club.play("Bob=Di")
    assert holders(club) == {"Ann"}
