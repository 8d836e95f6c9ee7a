import json


async def guest_with_three_games(club, name="Ann Smith"):
    await club.load(f"date,winner,loser\n2025-01-01,{name},X\n2025-01-02,{name},Y\n2025-01-03,Z,{name}")


async def test_a_typo_never_makes_a_player(club):
    await club("/player add Hannah")
    (await club("/record Hanah @Bob win")).refuses("Did you mean Hannah?")
    (await club("/player add hannah")).refuses("already")
    (await club("/record HANNAH @Bob win")).shows("Hannah beat Bob")


async def test_a_starting_rating_precedes_a_match_of_any_date(club):
    await club("/player add Guest rating:1600")
    await club.apply("/record @Ann Guest win when:1999-01-01")
    assert await club.ratings() == {"Ann": 1520.48, "Guest": 1579.52}


async def test_linking_makes_one_replayed_player_and_can_be_undone(club):
    await guest_with_three_games(club)
    await club.play("Ann>Bob", "Ann>Cy")
    before = await club.table()
    await club.apply('/player link "Ann Smith" @Ann')
    table = await club.table()
    # 1516, 1531.26, 1513.83, 1529.19, then a win worth 14.66.
    assert ("Ann Smith" in table, table["Ann"]["games"], round(float(table["Ann"]["rating"]), 2)) == (
        False,
        "5",
        1543.85,
    )
    (await club('/history "Ann Smith"')).shows("5 matches")
    await club.apply('/player link "Ann Smith" undo:true')
    assert await club.table() == before


async def test_records_that_played_each_other_cannot_be_one(club):
    await club("/player add Twin")
    await club.play("Bob>Cy", "Ann>Twin")
    (await club("/player link Twin @Ann")).refuses("#2")
    await club.apply("/fix void 2")
    await club.apply("/player link Twin @Ann")
    (await club("/fix restore 2")).refuses("twice")


async def test_a_newcomer_with_a_guests_name_is_offered_a_link(club):
    await guest_with_three_games(club, "Ann")
    (await club("Ann: /report @Bob win")).shows("Is Ann (2) the guest Ann?")
    (await club("Bob: Confirm")).shows("the guest Ann?")
    (await club("Ann: Link Ann")).refuses("Only an organiser")
    assert (await club.table())["Ann"]["games"] == "3"
    (await club("/pending")).shows("the guest Ann?")
    await club.apply("Link Ann")
    assert (await club.table())["Ann"]["games"] == "4"
    (await club("/pending")).shows("Nothing is waiting")
    await club.apply("/player link Ann undo:true")
    assert {name: row["games"] for name, row in (await club.table()).items() if "Ann" in name} == {
        "Ann": "3",
        "Ann (2)": "1",
    }


async def test_an_offer_can_be_turned_down(club):
    await guest_with_three_games(club)
    await club("Bob: /report @Ann win")
    await club("Not the same")
    assert "guest" not in await club("Bob: /report @Ann win")


async def test_merges_chain_and_come_apart_exactly(club):
    await club.load("winner,loser\nJon,X\nJohn,Y\nJohnny,Z")
    before = await club.table()
    await club.apply("/player merge Jon John")
    await club.apply("/player merge John Johnny")
    assert (await club.table())["Johnny"]["games"] == "3"
    (await club("/player merge Johnny undo:true")).refuses("several")
    await club.apply("/player merge John undo:true")
    assert (await club.table())["John"]["games"] == "2"
    await club.apply("/player merge Jon undo:true")
    assert await club.table() == before


async def test_members_who_rename_or_leave_keep_their_history(club):
    await club.play("Ann>Bob")
    await (await club.env.bot.get_guild(club.guild.id).fetch_member(club.members["Ann"].id)).edit(nick="Annie")
    await club.play("Ann>Cy")
    club.guild.remove_member(club.members["Bob"])
    (await club("/history @Bob")).shows("#1 lost to Annie")
    (await club("/player rename Annie Cy")).refuses("Another player")
    await club('/player rename Annie "Ann Lee"')
    await club.play("Ann>Cy")
    assert (await club.table())["Ann Lee"]["games"] == "3"


async def test_retiring_hides_a_player_until_undone_or_they_play(club):
    await club.play("Ann>Bob")
    await club("/player retire Ann")
    assert "Ann" not in (await club("/leaderboard")).shows("1  1484  Bob")
    assert (await club.table())["Ann"]["status"] == "retired"
    await club("/player retire Ann undo:true")
    (await club("/leaderboard")).shows("1  1516  Ann")
    await club("/player retire Ann")
    await club("Ann: /report @Cy win")
    (await club("Cy: Confirm")).shows("1  1531  Ann")


async def test_privacy_export_holds_my_data_only(club):
    (await club("Ann: /privacy export")).refuses("stores nothing about you")
    await club.play("Ann>Bob", "Cy>Di")
    data = json.loads(await club.download("Ann: /privacy export"))
    assert data["records"][0]["discord_id"] == str(club.members["Ann"].id)
    assert (data["ratings"], [match["result"] for match in data["matches"]]) == ({"main": 1516}, ["Ann beat Bob"])
    assert "Cy" not in json.dumps(data)


async def test_forget_leaves_no_trace_and_moves_nobody(club):
    member = club.join("Zebulon")
    await guest_with_three_games(club, "Zeb Quixote")
    await club.apply('/player link "Zeb Quixote" @Zebulon')
    await club.play("Zebulon>Bob", "Bob>Cy")
    await club("/player rename Zebulon Xerxes")
    await club.apply("/fix void 5 reason:ZEBULON's fault, says Mr Quixote to @Zebulon")
    await club("/ladder tier Gold top:1")
    await club("Zebulon: /challenge @Cy")
    await club.again("Bob: /report @Zebulon win")
    await club.upload("winner,loser\nXerxes,Bob")
    others = {name: rating for name, rating in (await club.ratings()).items() if name != "Xerxes"}

    assert (await club.apply("Zebulon: /privacy forget")).shows("Erased").private
    stored = club.stored_bytes()
    for trace in (b"zeb", b"quixote", b"xerxes", str(member.id).encode(), member.id.to_bytes(8, "big")):
        assert trace not in stored
    assert {name: rating for name, rating in (await club.ratings()).items() if "Former" not in name} == others
    assert club.env.backend.get_guild(club.guild.id).members[member.id].role_ids == []
    (await club("/fix log")).shows("Forget a player\nFormer player")
    (await club("Bob: /pending")).shows("Waiting for an organiser")
    assert "Confirm #6: Bob beat Former player" in (await club("/pending")).buttons


async def test_an_organiser_can_forget_a_guest(club):
    await guest_with_three_games(club)
    await club.apply('/player forget "Ann Smith"')
    (await club("/match 1")).shows("Former player beat X")


async def test_forget_scrubs_only_what_names_the_player(club):
    await club.load("winner,loser\nJo Li,X\nX,Y")
    await club.apply("/fix void 1 reason:Jo was ill, says Mrs Li")
    await club.apply("/fix void 2 reason:JO LI saw Li Wei cheat")
    await club.apply('/player forget "Jo Li"')
    (await club("/fix log")).shows("[erased] was ill, says Mrs [erased]", "[erased] saw Li Wei cheat")
    (await club('/record "Former player" X win')).refuses("forgotten")


async def test_a_mention_is_never_a_name(club):
    await club.play("Ann>Bob")
    club.guild.remove_member(club.members["Ann"])
    await club.apply("/player add @Ann rating:1600")
    assert (await club.ratings()).keys() == {"Ann", "Bob"}
    club.join(club.members["Bob"].mention, key="Eve")
    await club("Cy: /challenge @Eve")
    await club("Eve: Accept")
    assert [user.id for user in (await club("Cy: I won")).message.mentions] == [club.members["Eve"].id]


async def test_a_preview_lapses_when_its_name_passes_to_someone_else(club):
    await club("/player add Sam")
    await club("/fix rating Sam 1600")
    await club("/player rename Sam Samuel")
    (await club("/player add Sam")).shows("Add the guest Sam")
    (await club("Apply")).refuses("passed to someone else")


async def test_a_member_with_only_a_starting_rating_is_still_offered_the_link(club):
    await guest_with_three_games(club)
    await club("/player add @Ann rating:1600")
    (await club("Ann: /report @Bob win")).shows("the guest Ann Smith?")


async def test_a_suggestions_label_works_as_its_value_and_a_failed_mention_makes_no_guest(club):
    await club('/player add "Hana Novak"')
    (await club('/player add "Hana Novak · guest"')).refuses("Hana Novak is a player here already")
    (await club('/player add "@Hana Novak"')).refuses("Hana Novak is a player here already")
    (await club('/record "Hana Novak · guest" @Bob win')).shows("Hana Novak beat Bob")
    (await club("/player add @Newbie")).refuses("did not become a mention")
    (await club("/player rename Bob @Newbie")).refuses("did not become a mention")
    assert club.sql("SELECT name FROM players ORDER BY name") == [("Bob",), ("Hana Novak",), ("Olga",)]


async def test_merging_an_active_player_into_a_retired_one_lists_them_again(club):
    await club.load("winner,loser\nJon,X\nJohn,Y")
    await club("/player retire John")
    before = await club.table()
    (await club.apply("/player merge Jon John")).shows("John was retired, and is on the boards again")
    (await club("/leaderboard")).shows("John · 2W 0L")
    await club.apply("/player merge Jon undo:true")
    assert await club.table() == before


async def test_a_retired_guest_is_back_after_a_new_game_but_not_an_old_one(club):
    await club.load("date,winner,loser\n2025-12-01,Ivo,Jun")
    await club("/player retire Ivo")
    await club("/player retire Jun")
    await club.load("date,winner,loser\n2025-12-02,Ivo,Jun")
    assert {row["status"] for row in (await club.table()).values()} == {"retired"}
    (await club("/record Ivo @Bob win")).shows("Ivo was retired, and is on the boards again")
    await club("/sheet")
    (await club.apply("Form: Jun beat Bob")).shows("Jun was retired, and is on the boards again")
    assert {row["status"] for row in (await club.table()).values()} == {"ranked"}
