"""The live board's buttons, a member's context menu, first-time guests, and /help."""

import pytest

from bot.demo.lines import buttons_of, fields_of, menus_of
from bot.demo.transcript import text_of
from tests.club import DAY, Said
from tests.cogs.test_events import page, results, start


@pytest.fixture
async def club(club):
    await club("/ladder board")
    return club


async def report(club, member, answers):
    await club(f"{member}: Report")
    return await club(f"Form: {answers}")


async def suggested(club):
    choices = await club.members["Ann"].autocomplete(club.channel, "report-guest", "guest", "")
    return sorted(choice["name"] for choice in choices)


async def test_a_report_from_the_board_is_an_ordinary_report(club):
    said = await report(club, "Ann", 'opponents:@Bob result:"I lost" score:1-3')
    said.shows("Match #1 waits", "Ann lost to Bob 1-3", "@Bob")
    assert not said.private
    (await report(club, "Bob", "opponents:@Ann result:win")).shows("Is this the same game?")
    await club("Bob: Same game")
    assert await club.ratings() == {"Bob": 1516, "Ann": 1484}
    assert "1516" in text_of(page(club, "Live leaderboard"))


@pytest.mark.parametrize(
    ("answers", "sentence"),
    [
        ("opponents:@Bob,@Cy partners:@Di", "Ann + Di beat Bob + Cy"),
        ("opponents:@Bob guests:Ivo partners:@Di", "Ann + Di beat Bob + Ivo"),
        ("guests:Ivo + Lee, Jun, with Kit", "Ann + Kit beat Ivo + Lee, Jun"),
    ],
)
async def test_the_form_takes_doubles_of_members_and_guests(club, answers, sentence):
    for name in ("Ivo", "Lee, Jun", "Kit"):
        await club(f"/player add name:{name}")
    (await report(club, "Ann", f"result:win {answers}")).shows(sentence)


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ("", "Say whom you played"),
        ("opponents:@Ann", "nobody can play themselves"),
        ("opponents:@Bob partners:@Cy", "2 players on your side, against 1"),
        ("guests:Zoe score:1-3", "1-3"),
        ("guests:@Zoe", "did not become a mention"),
        (f"guests:{'z' * 65}", "longer than 64"),
    ],
)
async def test_a_form_that_cannot_be_right_saves_nothing(club, answers, cause):
    (await report(club, "Ann", f"result:win {answers}")).refuses(cause)
    assert club.sql("SELECT name FROM players") == [("Olga",)]


async def test_each_board_reports_on_its_own_ladder_until_that_is_archived(club):
    await club("/ladder create blitz")
    await club("/ladder board ladder:blitz")
    (await report(club, "Ann", "opponents:@Bob result:win")).shows("— blitz")
    await club("/ladder archive blitz")
    assert buttons_of(page(club, "Live leaderboard")) == ["Me", "Pending", "Organise"]


@pytest.mark.parametrize("confirmation", ["opponent", "none", "automatic"])
@pytest.mark.parametrize("way", ["form", "command"])
async def test_a_first_time_guest_exists_only_once_an_organiser_confirms(club, confirmation, way):
    await club(f"/ladder settings confirmation:{confirmation}")
    said = await (report(club, "Ann", "guests:Zoe result:win") if way == "form" else club("Ann: /report-guest Zoe win"))
    said.shows("Match #1 waits", "Waiting for an organiser, because Zoe is a new guest")
    await club.env.advance_time(3 * DAY)
    (await club.click("Ann", said, "Confirm")).refuses("waits for an organiser")
    assert (await suggested(club), await club.ratings()) == ([], {})
    await club.click("Olga", said, "Confirm")
    assert (await suggested(club), await club.ratings()) == (["Zoe"], {"Ann": 1516, "Zoe": 1484})


async def test_an_organisers_own_first_time_guest_counts_at_once(club):
    (await report(club, "Olga", "guests:Zoe result:loss")).shows("The ladder now")
    (await club("/record Zoe Yan win")).refuses("Nobody here is called “Yan”")
    await club("New guest")
    assert await suggested(club) == ["Yan", "Zoe"]


async def test_a_members_confirmation_does_not_create_a_guest(club):
    await report(club, "Ann", "opponents:@Bob,@Cy guests:with Zoe result:win")
    (await club("Bob: Confirm")).shows("Waiting for an organiser, because Zoe is a new guest")
    assert await suggested(club) == []


async def test_two_reports_of_one_new_guest_make_one_guest(club):
    first = await report(club, "Ann", "guests:Zoe result:win")
    second = await report(club, "Bob", "guests:zoe result:win")
    (await report(club, "Cy", "guests:Zoey result:win")).shows("Did you mean Zoe?")
    await club.click("Olga", first, "Confirm")
    assert "Waiting for an organiser." in (await club("/pending")).text
    await club.click("Olga", second, "Confirm")
    assert (await club.table())["Zoe"]["games"] == "2"


@pytest.mark.parametrize(("answer", "opponent"), [("Jonathan", "Jonathan"), ("New guest", "Jonathon")])
async def test_a_name_like_a_known_one_is_asked_about(club, answer, opponent):
    await club("/player add Jonathan")
    asked = await report(club, "Ann", "guests:Jonathon result:win")
    assert asked.buttons == ["Jonathan", "New guest: Jonathon"]
    (await club(f"Ann: {answer}")).shows(f"Ann beat {opponent}")
    assert club.sql("SELECT count(*) FROM matches") == [(1,)]


async def test_a_dropped_guest_holds_no_name_but_can_be_restored(club):
    await report(club, "Ann", "guests:Bob result:win")
    await club("Ann: Cancel")
    (await club("Bob: /report @Cy win")).shows("Bob beat Cy")
    assert await suggested(club) == []
    await club.apply("/fix restore 1")
    assert (await suggested(club), await club.ratings()) == (["Bob (2)"], {"Ann": 1516, "Bob (2)": 1484})


async def test_a_dropped_guests_name_can_be_erased(club):
    await report(club, "Ann", "guests:Zebedee result:win")
    await club("Ann: Cancel")
    await club((await club("/player forget Zebedee")).buttons[0])
    assert b"zebedee" not in club.stored_bytes()


async def test_a_member_who_was_named_as_a_new_guest_does_not_count_the_game_twice(club):
    await report(club, "Ann", "guests:Bob result:win")
    (await club("Bob: /report @Ann loss")).shows("Is this the same game?", "#1")


async def test_a_sheet_knows_the_game_and_the_guest_of_an_open_report(club):
    await report(club, "Ann", "guests:Zoe result:win")
    await club("/sheet")
    (await club("Form: Ann beat Zoe\nZoe beat Yan")).shows("may be #1")
    await club("Apply")
    assert await suggested(club) == ["Yan", "Zoe"]
    assert club.sql("SELECT count(*) FROM matches") == [(2,)]


async def test_a_member_cannot_bring_a_proposed_guest_into_an_event(club):
    await report(club, "Ann", "guests:Zoe result:win")
    for line in ("/player add Ivo", "/event create Cup night", '/event add "@Cy + Ivo"', "Ann: Join"):
        await club(line)
    (await club("Form: guests:Zoe")).refuses("Nobody here is called “Zoe”")


async def test_me_pending_and_challenge_do_what_their_commands_do(club):
    await club.play("Ann>Bob", "Cy>Di")
    await club("Bob: /report @Cy win")
    for button, command in (("Me", "/profile private:true"), ("Pending", "/pending"), ("Challenge", "/challenge")):
        pressed = await club(f"Cy: {button}")
        assert pressed.private and pressed.text == (await club(f"Cy: {command}")).text
    (await club("Cy: @Olga")).shows("Cy (1516) challenges Olga (1500)")


async def test_a_members_menu_reports_a_game_and_shows_a_profile(club):
    ann, bob = club.members["Ann"], club.members["Bob"]
    Said(await ann.context_menu(club.channel, "Report a game", ann)).refuses("That is you")
    form = await ann.context_menu(club.channel, "Report a game", bob)
    assert list(fields_of(form)) == ["result", "score", "partners", "opponents"]
    Said(await ann.submit_modal(form, {"result": "win"})).shows("Ann beat Bob")
    await club("Bob: Confirm")
    assert Said(await ann.context_menu(club.channel, "Profile", bob)).shows("Bob", "1484").private


async def test_before_a_link_a_member_is_told_of_the_guest_who_may_be_them(club):
    await club.load("winner,loser\nHana Novak,Ivo")
    club.join("Hana")
    hint = "If Hana is the guest Hana Novak, an organiser can /player link them."
    for line in ("/profile", "Me", "Challenge"):
        (await club(f"Hana: {line}")).shows(hint)
    for line in ("/challenge @Bob", '/teams "@Hana, @Bob"'):
        said = (await club(f"Hana: {line}")).shows("Is Hana the guest Hana Novak?")
    (await club("Hana: Me")).refuses(hint)
    await club("/pending")
    await club("Not the same")
    assert "Novak" not in club.now_showing(said) + (await club("Hana: Me")).text


async def test_organise_starts_repeats_and_prints_an_event(club):
    said = await club("Organise")
    assert said.private and said.buttons == ["New event", "Results sheet", "What waits", "Print", "Settings"]
    await club("New event")
    (await club("Form: rounds:two")).refuses("not a whole number")
    await club("New event")
    (await club("Form: format:Swiss name:Blitz night rounds:3")).shows("Swiss, 3 rounds", "Blitz night")
    await club('/event add "@Ann, @Bob"')
    await club("Organise")
    assert (await club("Run Blitz night")).private
    await club.apply("Start")
    await club("Print")
    for button in ("The ladder", "Pairings", "Olga: Table: Blitz night"):
        assert (await club.download(button)).startswith(b"%PDF")
    await results(club, "Ann Bob win")
    await club.apply("/event end")
    await club.env.advance_time(7 * DAY)
    await club("Organise")
    (await club("Repeat Blitz night")).shows("Swiss, 3 rounds", "Post round 1 of Blitz night 2026-01-08", "2 entrants")
    (await club("Repeat Blitz night")).refuses("is running")


async def test_organise_leads_to_a_sheet_and_the_settings(club):
    await club("Organise")
    await club("Results sheet")
    await club.apply("Form: X beat Y")
    assert await club.ratings() == {"X": 1516, "Y": 1484}
    await club("Settings")
    (await club("Say “Court 1”")).shows("Rounds say “Court 1”")
    (await club("Ratings and reports")).shows("Ladder settings")
    await start(club, "night", "@Ann, @Bob")
    (await club("Ann: My game")).shows("court 1")


@pytest.mark.untranslated("Report", "game")  # The name of the context menu.
async def test_help_starts_from_tasks_and_keeps_an_organisers_part_to_organisers(club):
    for member, is_organiser in (("Ann", False), ("Olga", True)):
        said = (await club(f"{member}: /help")).shows("What do you want to do?", "Report a game: /report")
        assert ("Fix a mistake" in said, "Organise" in said.buttons) == (is_organiser, is_organiser)
        for option in menus_of(said.message)[0].options:
            title = (await club(f"{member}: {option.label}")).message.embeds[0].title
            assert title.casefold() == option.label.removeprefix("Ratings: ").casefold()
    (await club("Ann: Ratings: K")).shows("K is the most that one game can move a rating")
    (await report(club, "Ann", "opponents:@Bob result:win")).shows("Match #1 waits")


async def test_a_sheet_compares_its_names_with_a_guest_whose_report_waits(club):
    await report(club, "Ann", "guests:Zoe Miller result:win")
    await club("/sheet")
    (await club("Form: Ann beat Zoe Miler")).shows("May be one person")
    (await club("Zoe Miler is Zoe Miller")).shows("may be #1")


async def test_a_member_who_is_like_a_proposed_guest_is_asked_about_that_game(club):
    club.join("Jonathan")
    await club.play("Jonathan>Cy")
    await report(club, "Ann", "guests:Jonathon result:win")
    await club("Ann: New guest")
    (await club("Jonathan: /report @Ann loss")).shows("Is this the same game?", "#2")


@pytest.mark.parametrize("cancelling", [[], ["Ann: Cancel"]])
async def test_a_pasted_list_adds_a_guest_who_was_only_proposed(club, cancelling):
    await report(club, "Ann", "guests:Zoe result:win")
    for line in (*cancelling, "/setup", "Apply", "Paste players"):
        await club(line)
    (await club.apply("Form: Zoe")).shows("1 new guest")
    assert await suggested(club) == ["Zoe"]
    assert club.sql("SELECT count(*) FROM participants") == [(2,)]


async def test_a_dropped_guest_is_nobody_except_to_privacy(club):
    await report(club, "Ann", "guests:Di result:win")
    await club("Ann: Cancel")
    (await club("Di: /privacy export")).refuses("there is a guest called Di")
    for line in ('/teams "@Bob, Di"', "/versus Di Ann"):
        (await club(f"Bob: {line}")).refuses("Nobody here is called “Di”")


async def test_a_link_offer_goes_with_the_proposed_guests_report(club):
    await report(club, "Ann", "guests:Bob result:win")
    await club("Bob: /report @Cy win")
    (await club("/pending")).shows("the guest Bob")
    assert "the guest" not in await club("Drop #1")


async def test_an_organisers_spelling_of_a_proposed_guest_holds(club):
    await club("/ladder settings repeat_limit:3")
    await report(club, "Ann", "guests:zoe result:win")
    await club("/player add Zoe")
    (await club("Ann: /pending")).shows("Ann beat Zoe\nWaiting for an organiser.")
    await report(club, "Bob", "guests:Yan result:win")
    await club("/player rename Yan Ian")
    (await club("/player add Yan")).shows("Add the guest Yan")


@pytest.mark.parametrize(
    ("typed", "sentence"),
    [
        ("Lee, Zoe", "[New guest: Lee, Zoe]"),
        ("Ivo, Jun with Kit", "Ann + Kit beat Ivo + Jun"),
        ("Withers", "Ann beat Withers"),
    ],
)
async def test_new_guests_are_read_as_people_write_them(club, typed, sentence):
    (await report(club, "Ann", f"result:win guests:{typed}")).shows(sentence)


async def test_a_report_that_is_left_at_a_question_stores_no_guest(club):
    await club("/ladder settings advantage:50")
    (await report(club, "Ann", "guests:Zoe result:win")).shows("Which side")
    assert club.sql("SELECT name FROM players WHERE discord_id IS NULL") == []
    (await club("Ann: Neither")).shows("because Zoe is a new guest")


async def test_the_settings_card_names_a_role_of_organisers(club):
    role = club.guild.create_role("Staff")
    club.members["Eve"] = club.guild.add_member(club.env.create_user("Eve"), roles=[role])
    card = await club("/server settings")
    await club.members["Olga"].select(card.message, [role], custom_id="choose-organisers")
    (await club("Eve: Organise")).shows("No event is running")


async def test_a_sheet_takes_up_a_dropped_guest_so_that_restoring_their_game_warns(club):
    await report(club, "Ann", "guests:zoe result:win")
    for line in ("Ann: Cancel", "/sheet"):
        await club(line)
    (await club.apply("Form: Ann beat Zoe")).shows("1 new guest")
    (await club("/fix restore 1")).shows("Ann beat Zoe\n", "Is it in already?")


async def test_saying_that_a_listed_name_is_a_proposed_guest_adds_them(club):
    await report(club, "Ann", "guests:Zoe Miller result:win")
    for line in ("/setup", "Apply", "Paste players", "Form: Zoe Miler 1700", "Zoe Miler is Zoe Miller", "Apply"):
        await club(line)
    assert (await suggested(club), await club.ratings()) == (["Zoe Miller"], {"Zoe Miller": 1700})


async def test_erasing_a_member_erases_the_dropped_guest_who_had_their_name(club):
    club.join("Zebedee")
    await report(club, "Ann", "guests:Zebedee result:win")
    for line in ("Ann: Cancel", "Zebedee: /report @Bob win"):
        await club(line)
    await club(f"Zebedee: {(await club('Zebedee: /privacy forget')).buttons[0]}")
    assert b"zebedee" not in club.stored_bytes()


async def test_a_pasted_name_that_means_a_proposed_guest_adds_that_guest(club):
    await report(club, "Ann", "guests:Zoe Miller result:win")
    for line in ("/setup", "Apply", "Paste players", "Form: Zoe Miler"):
        await club(line)
    assert "1 new guest" in (await club("Zoe Miler is Zoe Miller")).text
    await club("Apply")
    assert club.sql("SELECT name, is_proposed FROM players WHERE discord_id IS NULL") == [("Zoe Miller", 0)]


async def test_forgetting_a_numbered_member_erases_the_dropped_guest_who_kept_their_name(club):
    club.join("Zebedee")
    await report(club, "Ann", "guests:Zebedee result:win")
    await club("Zebedee: /report @Bob win")
    await club.apply("/fix void 1")
    assert club.sql("SELECT name FROM players WHERE name LIKE 'Zeb%' ORDER BY id") == [("Zebedee",), ("Zebedee (2)",)]
    await club((await club("/player forget @Zebedee")).buttons[0])
    assert club.sql("SELECT name FROM players WHERE name LIKE 'Zeb%'") == []


async def test_only_a_player_is_told_to_report_a_name_with_a_comma_again_with_a_partner(club):
    assert "with your partner" in (await club('Ann: /report-guest "Lee, Zoe" win')).text
    asked = (await club('/record "Lee, Zoe" @Bob win')).text
    assert "@mention" in asked
    assert "partner" not in asked
