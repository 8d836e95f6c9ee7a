"""At 1500 with K 32 a first win gives 1516 and 1484. Other figures are from the formula, by hand."""

import pytest

from bot.services.viewing import leaderboards
from bot.storage import matches
from tests.club import DAY, Club


async def test_a_report_pings_the_opponent_and_becomes_the_result(club):
    (await club("/leaderboard")).shows("Nobody has played yet")
    report = (await club("Ann: /report @Bob win score:3-1")).shows("Ann beat Bob 3-1", "1500 → 1516 (+16.0)")
    assert [user.name for user in report.message.mentions] == ["Bob"]
    assert report.buttons == ["Confirm", "Dispute", "Cancel"]
    assert await club.ratings() == {}
    result = await club("Bob: Confirm")
    result.shows(
        "32 × (1 - 0.5000) = +16.00", "32 × (0 - 0.5000) = -16.00", "1  1516  Ann", "2  1484  Bob", "first game"
    )
    assert (result.message.id, result.buttons) == (report.message.id, ["Working", "Rematch"])
    (await club("Cy: /match 1")).shows("Ann beat Bob 3-1", "1500 + 16.00")


async def test_the_result_shows_rank_moves_the_top_and_the_neighbours(club):
    await club.load("name,rating\n" + "\n".join(f"G{n},{2000 - 10 * n}" for n in range(40)))
    await club("/player add @Ann rating:1795")
    await club("/player add @Bob rating:1655")
    await club("Bob: /report @Ann win")
    # Bob expected 0.3088 and gains 22.1.
    result = (await club("Ann: Confirm")).shows("1655 → 1677 · rank 37 → 35 ▲", "= +22.12", "rank 22 → 24 ▼")
    assert [word for word in result.text.split() if word.startswith("G") and word[1:].isdigit()] == ["G0", "G22"]


async def test_highlights_take_one_line(club):
    await club.play(*["Ann>Cy", "Cy>Ann"] * 3)
    await club("/player add @Bob rating:1700")
    await club.apply("/fix rating @Ann 1540")
    said = await club("/record @Ann @Bob win")
    assert [line for line in said.text.splitlines() if "✨" in line] == [
        "✨ Ann: upset win, new peak · Bob: first game"
    ]
    await club.apply("/fix rating @Ann 1670")
    (await club.again("/record @Ann @Bob win")).shows("new leader")


async def test_a_late_confirmation_counts_from_when_it_was_played(club):
    first = await club("Ann: /report @Bob win")
    await club.env.advance_time(60)
    await club("Bob: /report @Cy win")
    await club("Cy: Confirm")
    await club.click("Bob", first, "Confirm")
    assert await club.ratings() == {"Ann": 1516, "Bob": 1500.74, "Cy": 1483.26}


async def test_matches_at_one_instant_keep_their_entry_order(club):
    await club.play("Ann>Bob", "Bob>Ann")
    assert await club.ratings() == {"Ann": 1498.53, "Bob": 1501.47}


async def test_rounding_does_not_drain_the_pool(club):
    await club("/ladder settings start:1000 k:25")
    await club.play("Ann>Bob")
    assert await club.ratings() == {"Ann": 1012.5, "Bob": 987.5}


@pytest.mark.parametrize("confirmed_first", [False, True])
async def test_both_players_reporting_makes_one_match(club, confirmed_first):
    report = await club("Ann: /report @Bob win")
    if confirmed_first:
        await club("Bob: Confirm")
    assert (await club("Bob: /report @Ann loss")).shows("same game?").private
    await club("Bob: Same game")
    assert await club.ratings() == {"Ann": 1516, "Bob": 1484}
    assert "The ladder now" in club.now_showing(report)


async def test_another_game_is_another_match(club):
    await club("Ann: /report @Bob win")
    await club("Bob: Confirm")
    await club("Bob: /report @Ann loss")
    (await club("Bob: Another game")).shows("Match #2 waits")
    await club("Ann: Confirm")
    assert (await club.ratings())["Ann"] == 1530.53
    await club.env.advance_time(18 * 3600 + 1)
    (await club("Bob: /report @Ann loss")).shows("Match #3 waits")


async def test_a_stale_confirm_changes_nothing(club):
    await club("Ann: /report @Bob win")
    await club("Bob: Confirm")
    (await club.click_id("Bob", f"confirm:1:0:{club.tag(1)}")).shows("1500 → 1516")
    (await club.click_id("Bob", f"dispute:1:0:{club.tag(1)}")).refuses("already counted")
    (await club.click_id("Bob", "gone:1")).refuses("out of date")
    assert (await club.table())["Ann"]["games"] == "1"


async def test_only_the_right_people_may_press(club):
    await club("Ann: /report @Bob win")
    (await club("Ann: Confirm")).refuses("other side confirms")
    (await club("Ann: Dispute")).refuses("your own report")
    (await club("Cy: Confirm")).refuses("did not play")
    (await club("Cy: Dispute")).refuses("who played")
    (await club("Bob: Cancel")).refuses("Only the reporter")
    (await club("Ann: Cancel")).shows("was cancelled")
    await club("Olga: /report @Bob win")
    (await club("Olga: Confirm")).refuses("who did not play")
    await club("Cy: /report @Di win")
    await club("Olga: Confirm")
    assert await club.ratings() == {"Cy": 1516, "Di": 1484}


async def test_impossible_reports_are_refused_and_leave_nothing(club):
    club.join("Robo", bot=True)
    (await club("Ann: /report @Ann win")).refuses("twice")
    (await club("Ann: /report @Bob win partner:@Cy opponent_partner:@Ann")).refuses("twice")
    (await club("Ann: /report @Bob win partner:@Cy")).refuses("both partner")
    (await club("Ann: /report @Robo win")).refuses("is a bot")
    (await club('Ann: /report-group "@Ann > @Robo"')).refuses("is a bot")
    (await club('Ann: /report-group "@Bob > @Cy"')).refuses("Only an organiser")
    (await club("Ann: /report @Bob win score:1-3")).refuses("is a loss")
    (await club("Ann: /report @Bob win when:2026-01-02")).refuses("future")
    (await club("Ann: /report @Bob win ladder:blits")).refuses("Choose from: main")
    (await club.slash("Ann", "report", opponent=club.env.create_user("Stranger"), result="win")).refuses(
        "not on this server"
    )
    (await club("/match 1")).refuses("no match #1")
    assert club.sql("SELECT * FROM players") == []


async def test_buttons_survive_a_restart(club):
    await club("Ann: /report @Bob win")
    await club.restart()
    await club("Bob: Confirm")
    assert await club.ratings() == {"Ann": 1516, "Bob": 1484}


async def test_pending_lets_a_member_settle_from_the_list(club):
    reports = [await club.again("Ann: /report @Bob win") for _ in range(5)]
    (await club("Cy: /pending")).shows("Nothing is waiting")
    assert (await club("Ann: /pending")).buttons[:2] == ["Cancel #1", "Cancel #2"]
    assert (await club("Bob: /pending")).shows("page 1 of 2").private
    (await club("Bob: Next")).shows("#5")
    assert "Confirm #5" not in (await club("Bob: Confirm #5")).buttons
    assert "The ladder now" in club.now_showing(reports[4])
    await club("Bob: Dispute #1")
    assert "is disputed" in club.now_showing(reports[0])


async def test_an_organiser_accepts_changes_or_drops_disputes(club):
    for _ in range(3):
        report = await club.again("Ann: /report @Bob win")
        (await club("Bob: Dispute")).shows("Disputed by Bob")
    await club("/pending")
    await club("Confirm #1")
    await club("Drop #2")
    assert (await club("Change #3")).buttons == ["As reported: Ann beat Bob", "Draw", "Bob won", "Back"]
    await club.apply("Bob won")
    assert await club.ratings() == {"Ann": 1498.53, "Bob": 1501.47}
    assert "Ann lost to Bob" in club.now_showing(report)
    (await club("/fix log")).shows("Accept #1", "Drop #2", "Edit #3")


async def test_a_reporter_may_have_twenty_waiting(club):
    for _ in range(20):
        (await club.again("Ann: /report @Bob win")).shows("waits")
    (await club("Ann: /report @Cy win")).refuses("20 reports waiting")


async def test_members_go_back_seven_days_and_organisers_further(club):
    await club("/server settings timezone:Europe/Berlin")
    (await club("Ann: /report @Bob win when:2025-12-25 19:30")).shows("25 Dec 2025 19:30 Europe/Berlin")
    (await club("Ann: /report @Bob win when:2025-12-24")).refuses("over 7 days ago")
    (await club.apply("/record @Cy @Di win when:2020-02-02")).shows("Record #2", "on 2 Feb 2020\n")
    assert await club.ratings() == {"Cy": 1516, "Di": 1484}


async def test_silence_confirms_only_when_turned_on_and_across_a_restart(club):
    await club("Cy: /report @Di win")
    await club("/ladder settings confirm_hours:2")
    report = (await club("Ann: /report @Bob win")).shows("counts by itself")
    await club("Ann: /report @Cy win")
    await club("Cy: Dispute")
    await club.env.advance_time(3600)
    await club.restart()
    assert await club.ratings() == {}
    await club.env.advance_time(30 * DAY)
    assert await club.ratings() == {"Ann": 1516, "Bob": 1484}
    assert "The ladder now" in club.now_showing(report)


async def test_with_no_confirmation_a_report_counts_at_once(club):
    await club("/ladder settings confirmation:none")
    (await club("Ann: /report @Bob win")).shows("The ladder now")
    (await club("Bob: /report @Ann loss")).shows("same game?")


async def test_doubles_use_each_sides_mean(club):
    await club("/player add @Ann rating:1700")
    await club("Ann: /report @Cy loss partner:@Bob opponent_partner:@Di")
    (await club("Bob: Confirm")).refuses("Your side")
    await club("Di: Confirm")
    (await club("Di: Working")).shows("(1700 + 1500) / 2 = 1600")
    assert await club.ratings() == {"Ann": 1679.52, "Bob": 1479.52, "Cy": 1520.48, "Di": 1520.48}


async def test_a_free_for_all_needs_every_other_side(club):
    await club('Ann: /report-group "@Ann > @Bob = @Cy > @Di"')
    await club("Bob: Confirm")
    (await club("Cy: Dispute")).shows("is disputed")
    (await club("Di: Confirm")).shows("is disputed")
    (await club("Cy: Confirm")).shows("32 / 3 × (3 - 1.5000)")
    table = await club.table()
    assert [(name, row["rank"], float(row["rating"])) for name, row in table.items()] == [
        ("Ann", "1", 1516), ("Bob", "2", 1500), ("Cy", "2", 1500), ("Di", "4", 1484),
    ]  # fmt: skip


async def test_a_field_of_forty(club):
    guests = [f"G{n}" for n in range(39)]
    await club.load("name,rating\n" + "\n".join(f"{name},1500" for name in guests))
    (await club.slash("Olga", "report-group", places=" > ".join([club.members["Ann"].mention, *guests]))).shows(
        "Ann 1500 → 1516", "G38 1500 → 1484"
    )
    assert (await club("Ann: Working")).shows("32 / 39 × (39 - 19.5000)").private
    (await club("/match 1 player:G38")).shows("32 / 39 × (0 - 19.5000)")


@pytest.mark.parametrize(
    ("system", "winner", "provisional"),
    [
        ("fide", 1520, True),  # 40 x 0.5
        ("table-tennis", 1508, False),
        ("glicko2", 1741.48, True),  # g 0.53314, RD' 396.69: 396.69^2 / 173.718 x 0.26657
        ("openskill", 1579.06, True),  # 250.01^2 / 395.3 x 0.5
    ],
)
async def test_each_system_is_reported_explained_and_ranked(club, system, winner, provisional):
    await club(f"/ladder create other system:{system}")
    await club("Ann: /report @Bob win ladder:other")
    (await club("Bob: Confirm")).shows("rank 1")
    result = (await club("Bob: Working")).shows("Change:", "New rating:")
    assert ("provisional" in result) == ("? Ann" in await club("/leaderboard other")) == provisional
    assert (await club.ratings("other"))["Ann"] == pytest.approx(winner, abs=0.1)
    assert await club.ratings() == {}


async def test_a_system_says_at_the_report_what_it_cannot_rate(club):
    await club("/ladder create tt system:table-tennis")
    (await club("Ann: /report @Bob draw ladder:tt")).refuses("no draws")
    (await club('Ann: /report-group "@Ann > @Bob > @Cy" ladder:tt')).refuses("one player against one")


async def test_nothing_crosses_between_servers(club):
    other = await Club.found(club.env, club.users)
    await club("/ladder create secret")
    await club("/player add Hidden")
    await club("Ann: /report @Bob win")
    await club("Ann: /challenge @Cy")
    await club("/fix rating @Ann 2000")
    await other.play("Cy>Di")
    (await other("/leaderboard secret")).refuses("Choose from: main.")
    assert "Hidden" not in (await other("/profile Hiden")).refuses("Nobody here")
    ladder, player = club.newest_id(f"ladders WHERE server_id = {club.guild.id}"), club.player_id("Ann")
    for member, stale in (
        ("Olga", f"leaderboard:{ladder}:0:1"),
        ("Olga", f"find-me:{ladder}:0"),
        ("Olga", f"history:{player}:{ladder}:1"),
        ("Cy", f"accept:{club.newest_id('challenges')}"),
        ("Olga", f"apply:{club.newest_id('proposals')}"),
        ("Olga", f"challenge:{player}:{ladder}"),
        ("Olga", f"link:{player}:{club.player_id('Hidden')}"),
        ("Bob", f"confirm:1:0:{club.tag(1)}"),
    ):
        (await other.click_id(member, stale)).refuses()
    assert await club.ratings() == {}
    for command, option, own in (("profile", "player", "Hidden"), ("profile", "ladder", "secret")):
        assert [
            c["value"] for c in await club.members["Olga"].autocomplete(club.channel, command, option, own[:3])
        ] == [own]
        assert await other.members["Olga"].autocomplete(other.channel, command, option, own[:3]) == []


async def test_a_crash_gives_a_private_reference_that_is_in_the_log(club, monkeypatch, caplog, request):
    request.node.expects_errors = True
    await club.play("Ann>Bob")
    await club("/leaderboard")
    monkeypatch.setattr(leaderboards, "leaderboard", lambda *_: 1 / 0)
    for line in ("/leaderboard", "Find me"):
        said = await club(line)
        assert said.private
        assert f"reference {said.text.split('reference: ')[1][:8]}" in caplog.text
    assert "ZeroDivisionError" in caplog.text


async def test_a_large_team_match_says_who_claimed_what(club):
    (await club('Ann: /report-group "@Ann + @Bob + @Cy = @Di + @Olga"')).shows("Ann + Bob + Cy drew with Di + Olga")


async def test_recording_ones_own_waiting_report_asks_first(club):
    await club("/report @Bob win")
    (await club("/record @Olga @Bob win")).shows("same game?")


async def test_a_reply_that_the_servers_filter_blocks_keeps_its_buttons(club):
    club.env.inject_error("POST", "/interactions/*", status=400, code=200000)
    (await club("Ann: /report @Bob win")).shows("filter blocked")
    (await club("Bob: Confirm")).shows("1500 → 1516")


async def test_a_report_loads_no_other_players_open_reports(club, monkeypatch):
    """Each would slow every report on a busy server."""
    await club("Cy: /report @Di win")
    loaded, select = set(), matches._select

    def watched(*arguments, **values):
        found = list(select(*arguments, **values))
        loaded.update(match.number for match in found)
        return iter(found)

    monkeypatch.setattr(matches, "_select", watched)
    (await club("Ann: /report @Bob win")).shows("#2 waits")
    assert loaded == {2}
