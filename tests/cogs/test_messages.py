"""No message lies, and whoever must act is told."""

import discord

from bot.demo.transcript import text_of
from tests.club import DAY


async def test_results_follow_a_match_that_is_confirmed_out_of_order(club):
    first, second = await club("Ann: /report @Bob win"), await club("Ann: /report @Cy win")
    await club.click("Cy", second, "Confirm")
    await club.click("Bob", first, "Confirm")
    assert "Ann 1516 → 1531\n" in club.now_showing(second)
    for report in (first, second):
        assert "1  1531  Ann" in club.now_showing(report)
    assert "The ladder now, after later games" in club.now_showing(first)
    await club.play("Di>Bob", "Di>Cy")
    assert "/match 2 and /leaderboard have today's figures" in club.now_showing(second)
    assert "The ladder now" not in club.now_showing(second)


async def test_a_result_follows_a_link(club):
    await club.load("date,winner,loser\n2025-01-01,Ann Lee,X")
    report = await club("Ann: /report @Bob win")
    await club("Bob: Confirm")
    await club.click("Olga", report, "Link Ann Lee")
    await club("Apply")
    assert "Ann 1516 → 1531" in club.now_showing(report)
    assert "guest" not in club.now_showing(report)


async def test_a_busy_evening_makes_few_edits(club):
    await club.restart(gather_seconds=100)
    for number in range(12):
        await club(f"/player add G{number}")
        await club(f"/record G{number} @Bob win")
    await club.env.advance_time(300)
    assert sum(request.method == "PATCH" and "/channels/" in request.path for request in club.env.http_requests) <= 12


async def test_whoever_must_act_is_told_once_and_reminded_once(club):
    await club.load("date,winner,loser\n2025-01-01,Di Novak,X")
    await club("Ann: /report @Bob win")
    await club("Cy: /report @Di win")  # Di may be the guest.
    await club("Di: Dispute")
    await club("Ann: /challenge @Cy")
    await club("Cy: Accept")
    assert [names for _, names in club.notices()] == [{"Olga"}, {"Ann"}]
    await club.env.advance_time(601)
    assert club.notices()[2][1] == {"Cy", "Olga"}
    await club.env.advance_time(60 * DAY)
    reminders = "\n".join(text for text, _ in club.notices()[3:])
    for part in ("Waiting for Bob", "the guest Di Novak", "accepted the", "Disputed by Di"):
        assert reminders.count(part) == 1
    assert (await club("Bob: What waits for me")).shows("#2").private


async def test_downtime_ends_in_one_message(club):
    for number in range(15):
        club.join(f"N{number}")
        await club(f"N{number}: /report @Bob win")
    await club.env.bot.upkeep.stop()
    await club.env.advance_time(9 * DAY)
    await club.restart()
    await club.env.advance_time(9 * DAY)
    ((text, names),) = club.notices()
    assert ("And 7 more" in text, names) == (True, {"Bob", "Test Guild Owner"})


async def test_a_notice_outlives_an_outage_and_goes_to_a_mentionable_organiser_role(club):
    role = club.guild.create_role("Committee", mentionable=True)
    await club("/server settings organiser_role:Committee")
    await club("/player add Ivo")
    club.env.inject_error("POST", "/channels/*/messages", status=503)
    await club("Ann: /report-guest Ivo win")
    await club.env.advance_time(600)
    assert [message.content for message in club.channel.history() if "Your move" in text_of(message)] == [
        f"<@&{role.id}>"
    ]


async def test_pending_says_what_happened_and_shows_the_list_as_it_is(club):
    await club("Ann: /report @Bob win")
    other = await club("Cy: /report @Bob win")
    await club("Bob: /pending")
    listed = (await club("Bob: Confirm #1")).shows("#1 counts: Ann beat Bob", "Bob 1500 → 1484", "#2")
    await club("/pending")
    await club("Change #2")
    preview = await club("Bob won")
    await club.click("Cy", other, "Cancel")
    assert (await club.click("Bob", listed, "Confirm #2")).shows("#2 is cancelled", "Nothing is waiting").buttons == []
    (await club.click("Olga", preview, "Apply")).shows("#2 is already cancelled", "Nothing is waiting")


async def test_a_challenge_follows_its_match(club):
    challenge = await club("Ann: /challenge @Bob")
    await club("Bob: Accept")
    await club("Ann: I won")
    assert "see #1" in club.now_showing(challenge)
    await club("Ann: Cancel")
    assert "[I won]" in club.now_showing(challenge)
    await club("Bob: I won")
    await club("Ann: Confirm")
    await club.apply("/fix edit 2 when:2025-12-01")
    assert "[I won]" in club.now_showing(challenge)


async def test_a_challenge_whose_message_never_arrived_is_in_pending(club):
    club.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    await club("Ann: /challenge @Bob")
    assert (await club("Ann: /pending")).buttons == ["Call off: against Bob"]
    (await club("Bob: /pending")).shows("Ann (1500) challenges Bob")
    await club("Bob: Accept")
    (await club("Bob: I lost")).shows("Bob lost to Ann")


async def test_forgetting_oneself_leaves_true_messages(club):
    await club("/player add Di Novak".replace("Di Novak", '"Di Novak"'))
    (await club("Di: /privacy forget")).refuses("a guest called Di Novak")
    report, challenge = await club("Ann: /report @Bob win"), await club("Bob: /challenge @Cy")
    await club.apply("Bob: /privacy forget")
    assert "Ann beat Former player\nWaiting for an organiser" in club.now_showing(report)
    assert club.now_showing(challenge).endswith("Former player challenged Cy.\nIt was called off.\n— main")


async def test_an_old_board_says_that_it_has_stopped(club):
    for line in ("/ladder board", "/ladder board", "/ladder board remove:true"):
        await club(line)
    assert (club.public_text().count("has stopped"), club.public_text().count("Live leaderboard")) == (2, 0)


async def test_a_result_reaches_a_channel_that_the_bot_cannot_see(club):
    await club("/server settings timezone:UTC")
    report = await club("Ann: /report @Bob win")
    club.env.inject_error("PATCH", "/channels/*/messages/*", status=403, code=50001, times=None)
    await club("Bob: /pending")
    (await club("Bob: Confirm #1")).shows("#1 counts", "The ladder now", "@Olga", "needs View Channel")
    (await club("/pending")).shows("needs View Channel")
    club.env.backend.faults.clear()
    club.env.backend.edit_role(
        club.guild.id, club.guild.roles["Gold"].id, {"permissions": discord.Permissions(1).value}
    )
    await club.env.settle()
    assert "The ladder now" in club.now_showing(report)
