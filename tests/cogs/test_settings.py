async def test_ladders_are_chosen_by_name_then_channel_then_default(club):
    await club("/ladder create Blitz start:1000")
    (await club("/ladder create blitz")).refuses("already")
    (await club("/ladder create go system:glicko2 k:20")).refuses("no setting “k”")
    club.guild.create_text_channel("other")
    await club("/ladder settings blitz channel:#ladder")
    await club.play("Ann>Bob")
    (await club("/record @Cy @Di win ladder:main")).shows("1516")
    assert await club.ratings("blitz") == {"Ann": 1016, "Bob": 984}
    await club("/ladder settings unbind:true")
    (await club("/leaderboard")).shows("Cy")
    await club("/ladder settings blitz default:true name:Fast")
    (await club("Di: /ladder list")).shows("Fast · 2 players · default", "Elo, start 1000, K 32")


async def test_archiving_closes_a_ladder_and_can_be_undone(club):
    await club("/ladder create old")
    await club("/record @Ann @Bob win ladder:old")
    (await club("/ladder archive")).refuses("default ladder")
    await club("/ladder archive old")
    (await club("Ann: /report @Bob win ladder:old")).refuses("archived")
    (await club("/leaderboard old")).shows("1516")
    await club("/ladder archive old undo:true")
    (await club("Ann: /report @Cy win ladder:old")).shows("waits")


async def test_a_rule_change_applies_from_now_unless_rerated(club):
    await club.play("Ann>Bob")
    (await club("/ladder settings k:10")).shows("from now")
    await club.play("Cy>Di")
    assert await club.ratings() == {"Ann": 1516, "Bob": 1484, "Cy": 1505, "Di": 1495}
    (await club("/match 1")).shows("32 × (1")
    await club.apply("/ladder settings k:20 rerate:true")
    assert await club.ratings() == {"Ann": 1510, "Bob": 1490, "Cy": 1510, "Di": 1490}


async def test_with_no_matches_a_rule_change_applies_from_the_beginning(club):
    await club("/ladder settings k:10")
    await club.apply("/record @Ann @Bob win when:2001-01-01")
    assert (await club.ratings())["Ann"] == 1505


async def test_a_change_of_system_rerates_after_a_preview(club):
    await club.play("Ann>Bob", "Cy=Di")
    (await club("/ladder settings system:table-tennis")).refuses("#2", "draw")
    await club.apply("/ladder settings system:fide")
    assert (await club.ratings())["Ann"] == 1520


async def test_provisional_k_cap_and_floor(club):
    await club("/ladder settings provisional_k:60 provisional_games:1 cap:true floor:1480")
    await club("/player add @Cy rating:2500")
    await club.play("Ann>Bob", "Ann>Cy")
    # Against a gap counted as 400, the expected score is 1/11.
    assert await club.ratings() == {"Ann": 1559.09, "Bob": 1480, "Cy": 2445.45}
    (await club("/match 1")).shows("Held by the floor: 1480")
    (await club("/ladder settings")).shows("60 for the first game", "floor 1480", "Inactive after: 90 days")
    (await club("/ladder settings floor:1600")).refuses("floor cannot be above")


async def test_the_organiser_role(club):
    role = club.guild.create_role("Committee")
    club.members["Eve"] = club.guild.add_member(club.env.create_user("Eve"), roles=[role])
    (await club("Eve: /record @Ann @Bob win")).refuses("Only an organiser")
    (await club("/server settings organiser_role:@everyone".replace("@", "@@"))).refuses("Everyone has that role")
    await club("/server settings organiser_role:Committee")
    (await club("Eve: /record @Ann @Bob win")).shows("1516")
    (await club("Eve: /server settings organiser_role:Gold")).refuses("Manage Server")
    await club("Eve: /server settings timezone:tokyo")
    (await club("Eve: /server settings")).shows("Asia/Tokyo")
    await club("Eve: /fix void 1")
    await club("/server settings no_organiser_role:true")
    (await club("Eve: Apply")).refuses("Only an organiser")


async def test_suggestions(club):
    await club.load("winner,loser\nAnnika,Joanna")
    await club.apply("/season end Spring")

    async def offered(command, option, typed):
        return [
            choice["name"] for choice in await club.members["Olga"].autocomplete(club.channel, command, option, typed)
        ]

    assert await offered("record", "player", "ann") == ["Annika · guest", "Joanna · guest"]
    assert await offered("player link", "guest", "") == ["Annika", "Joanna"]
    assert await offered("leaderboard", "season", "s") == ["Spring"]
    assert await offered("fix import", "batch", "") == ["1: main, 1 Jan 2026"]
    assert await offered("server settings", "timezone", "new y") == ["America/New_York"]
    assert len(await offered("server settings", "timezone", "")) == 25
