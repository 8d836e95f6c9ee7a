"""Linking accounts and reporting games, against the loopback stand-in for Lichess. Every account and game is made up."""

import json
import re
from datetime import UTC, datetime

import pytest

from bot.demo.club import simulated
from bot.demo.lichess import made_up_game
from tests.club import DAY, Club


@pytest.fixture
async def linked(club):
    await club.link_accounts("Ann", "Bob", "Cy")
    club.lichess.requests.clear()
    return club


def standing(club):
    sql = (
        "SELECT number, status, substr(online_id, 21) FROM matches WHERE status NOT IN ('void', 'cancelled') ORDER BY 1"
    )
    return club.sql(sql)


def pgn(club, game_id, *, with_id=True):
    game = club.lichess.games[game_id]
    began, names = (
        datetime.fromtimestamp(game["createdAt"] / 1000, UTC),
        [s["user"]["name"] for s in game["players"].values()],
    )
    tags = {
        "Event": "Rated blitz game",
        "Site": f"https://lichess.org/{game_id if with_id else ''}",
        "White": names[0],
        "Black": names[1],
    }
    tags |= {"Result": "1-0", "UTCDate": f"{began:%Y.%m.%d}", "UTCTime": f"{began:%H:%M:%S}"}
    return "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items()) + "\n1. e4 e5 1-0\n"


async def a_round(club):
    """Ann has White against Bob."""
    for line in ("/event create Cup night", "/event add @Ann,@Bob", "/event next", "Apply"):
        await club(line)
    (await club("Ann: My game")).shows("You have White")


# Linking.


async def test_an_account_is_linked_only_once_its_profile_shows_the_members_own_code(club):
    said = await club("Ann: /lichess link https://lichess.org/@/Ann_Plays")
    code = re.search("ladder-[a-z0-9]{8}", said.text)[0]
    assert said.private
    (await club("Ann: Check")).refuses("Lichess shows no account Ann_Plays")
    club.lichess.profiles["ann_plays"] = {"id": "ann_plays"}
    (await club("Ann: Check")).refuses(f"does not show {code} yet")
    (await club("Ann: /lichess link @ann_plays")).shows(code)
    club.lichess.set_bio("Ann_Plays", f"Hello! {code.upper()}")
    assert code not in await club("Bob: /lichess link ann_plays")
    (await club("Bob: Check")).refuses("does not show")
    (await club("Ann: Check")).shows("Ann_Plays is linked")
    (await club.click_id("Ann", "lichess-check")).shows("Ann_Plays is linked")
    other = await Club.found(club.env, club.users)
    (await other("Ann: /lichess link")).shows("no Lichess account linked here")


@pytest.mark.parametrize(("mark", "cause"), [("disabled", "is closed"), ("tosViolation", "breaking its terms")])
async def test_a_closed_or_marked_account_is_not_linked(club, mark, cause):
    club.lichess.set_bio("ann_plays", (await club("Ann: /lichess link ann_plays")).text)
    club.lichess.profiles["ann_plays"][mark] = True
    (await club("Ann: Check")).refuses(cause)
    assert club.sql("SELECT * FROM lichess_accounts WHERE linked_at") == []


async def test_an_account_has_one_owner_and_stays_linked_until_another_is_proven(linked):
    (await linked("Ann: /lichess link ann_again")).shows("Until then, ann_plays stays linked")
    linked.lichess.set_bio("bob_plays", (await linked("Di: /lichess link bob_plays")).text)
    await linked("Di: Check")
    (await linked("Bob: /lichess report")).refuses("no Lichess account")
    (await linked(f"Ann: /lichess report {await linked.play_online('Ann', 'Bob')}")).shows("Ann beat Di")
    (await linked("Ann: /lichess link undo:true")).shows("no longer linked")
    (await linked("Ann: /lichess link undo:true")).refuses("nothing to undo")
    assert len(standing(linked)) == 1


async def test_a_guest_with_the_username_is_offered_to_the_organisers(club):
    await club.load("winner,loser\nzx81,Ivo")
    club.lichess.set_bio("zx81", (await club("Ann: /lichess link zx81")).text)
    await club("Ann: Check")
    (await club("/pending")).shows("Is Ann the guest zx81?")


async def test_accounts_are_in_the_export_and_go_with_forget(linked):
    await linked(f"Ann: /lichess report {await linked.play_online('Ann', 'Bob')}")
    await linked.play_online("Bob", "Ann")
    await linked("Bob: /lichess report")  # Its list is held, and names her account.
    await linked.apply("/fix void 1 reason:ann_plays used an engine")
    await linked("Ann: /lichess link second_try")
    data = json.loads(await linked.download("Ann: /privacy export"))
    assert [(one["username"], one["linked"]) for one in data["lichess_accounts"]] == [
        ("ann_plays", "1 Jan 2026 00:00 UTC"),
        ("second_try", None),
    ]
    (await linked("Ann: /privacy forget")).shows("Lichess account")
    await linked("Ann: Apply")
    assert not [trace for trace in (b"ann_plays", b"second_try", b"game0000") if trace in linked.stored_bytes()]


# Reporting by a link.


@pytest.mark.parametrize(
    "form",
    [
        "{}",
        "{}abcd",
        "lichess.org/{}",
        "https://lichess.org/{}abcd",
        "<https://lichess.org/{}/black#12>",
        "https://de.lichess.org/{}?x=1",
    ],
)
async def test_a_rated_game_counts_at_once_with_its_true_time_and_colours(linked, form):
    game = await linked.play_online("Bob", "Ann", "black")
    await linked.env.advance_time(2 * DAY)
    said = await linked.slash("Ann", "lichess report", game=form.format(game))
    said.shows("Match #1\n", "White or home: Bob", "1 Jan 2026 00:05 UTC", f"(https://lichess.org/{game})")
    assert await linked.ratings() == {"Ann": 1516, "Bob": 1484}
    (request,) = linked.lichess.requests
    assert (request.path, request.headers["Accept"]) == (f"/game/export/{game}", "application/json")
    assert "ClubLadder" in request.headers["User-Agent"]


@pytest.mark.parametrize(
    ("status", "winner", "outcome"),
    [
        *((status, "white", "Ann beat Bob") for status in ("mate", "resign", "timeout", "outoftime", "cheat")),
        *((status, None, "Ann drew") for status in ("draw", "stalemate", "outoftime", "insufficientMaterialClaim")),
        *((status, None, "is not over yet") for status in ("created", "started")),
        *((status, None, "no result") for status in ("aborted", "noStart", "unknownFinish", "mate", "somethingNew")),
        ("noStart", "white", "no result"),
    ],
)
async def test_no_winner_is_not_always_a_draw(club, status, winner, outcome):
    await club.link_accounts("Ann", "Bob")
    (await club(f"Bob: /lichess report {await club.play_online('Ann', 'Bob', winner, status=status)}")).shows(outcome)
    assert len(standing(club)) == outcome.startswith("Ann")


@pytest.mark.parametrize(
    ("other", "why"),
    [
        ({"rated": False}, "was casual"),
        ({"variant": "chess960"}, "was a variant"),
        ({"createdAt": 1_767_225_000_000}, "before both accounts were linked"),
    ],
)
async def test_a_casual_game_a_variant_or_one_from_before_the_link_needs_confirm(linked, other, why):
    game = await linked.play_online("Ann", "Bob", **other)
    (await linked(f"Ann: /lichess report {game}")).shows("waits for confirmation", why)
    (await linked(f"Ann: /lichess report {game}")).shows("Waiting for Bob")
    (await linked(f"Cy: /lichess report {game}")).refuses("did not play in")
    (await linked("Bob: /pending")).shows(why)
    (await linked(f"Bob: /lichess report {game}")).shows("#1 counts")
    assert standing(linked) == [(1, "counted", game)]


async def test_a_game_that_is_not_between_linked_members_or_not_the_callers_is_refused(linked):
    robot = linked.lichess.add(made_up_game("computer", "ann_plays", "x", linked.now, "white"))
    robot["players"]["black"] = {"aiLevel": 3}
    for line, cause in [
        ("Ann: /lichess report computer", "against the computer"),
        (f"Ann: /lichess report {await linked.play_online('Ann', 'Di')}", "No member here has linked di_plays"),
        (f"Cy: /lichess report {await linked.play_online('Ann', 'Bob')}", "did not play in"),
        ("Ann: /lichess report game0002 opponent:@Cy", "Cy did not play that game"),
        ("Di: /lichess report game0002", "/lichess link"),
        ("Ann: /lichess report missing1", "Lichess shows no game"),
        (
            f"Ann: /lichess report {await linked.play_online('Ann', 'Bob', lastMoveAt=linked.now + 2000 * DAY)}",
            "in the future",
        ),
    ]:
        (await linked(line)).refuses(cause)
    assert standing(linked) == []


async def test_suspensions_the_repeat_limit_and_the_week_hold(linked):
    await linked("/ladder settings repeat_limit:1")
    first, second, third = [await linked.play_online("Ann", "Bob") for _ in range(3)]
    await linked(f"Ann: /lichess report {first}")
    for name in ("Ann", "Ann", "Bob"):
        (await linked(f"{name}: /lichess report {second}")).shows("an organiser", "met often today")
    await linked("/player suspend @Bob until:1 day")
    (await linked(f"Ann: /lichess report {third}")).refuses("Bob is suspended")
    await linked.env.advance_time(8 * DAY)
    (await linked(f"Ann: /lichess report {third}")).refuses("over 7 days ago")
    await linked.apply(f"/lichess report {third}")
    assert standing(linked) == [(1, "counted", first), (2, "waiting", second), (3, "counted", third)]


async def test_it_closes_the_challenge_that_a_queue_made(linked):
    for line in ("/queue open 2", "Ann: Join", "Bob: Join"):
        await linked(line)
    await linked(f"Bob: /lichess report {await linked.play_online('Ann', 'Bob')}")
    assert "It was played: see #1" in linked.public_text()


# Picking from recent games.


async def test_recent_games_are_listed_without_those_that_cannot_count_and_several_can_be_picked(linked):
    await linked(f"Ann: /lichess report {await linked.play_online('Ann', 'Bob')}")
    await linked.play_online("Bob", "Ann", None)
    await linked.play_online("Ann", "Stranger")
    await linked.play_online("Ann", "Bob", None, status="aborted")
    await linked.play_online("Cy", "Ann", rated=False)
    await linked.play_online("Bob", "Ann", "black")
    labels = ["Won against Bob · Thu 00:30", "Lost to Cy · Thu 00:25", "Drew with Bob · Thu 00:10"]
    assert [o.label for o in (await linked("Ann: /lichess report opponent:@Bob")).menus[0].options] == labels[::2]
    assert linked.lichess.requests[-1].query["vs"] == "bob_plays"
    listing = await linked("Ann: /lichess report")
    assert [option.label for option in listing.menus[0].options] == labels
    assert b"stranger" not in linked.stored_bytes()
    asked = len(linked.lichess.requests)
    await linked("Bob: /lichess report game0001")
    await linked.restart()
    (await linked(f"Ann: {'; '.join(labels)}")).shows(
        "entered already, as #2", "Match #3 waits", "Match #4", "Every game on that list"
    )
    assert len(linked.lichess.requests) == asked + 1
    assert standing(linked)[2:] == [(3, "waiting", "game0004"), (4, "counted", "game0005")]
    (await linked("Ann: /lichess report")).shows("no new game")
    (await linked("Ann: /lichess report opponent:@Di")).refuses("Di has no Lichess account")
    (await linked("Ann: /lichess report opponent:@Ann")).refuses("themselves")


# Counting once.


async def test_a_game_counts_once_and_a_rematch_is_not_asked_about(linked):
    await linked("/ladder create blitz")
    first, second = [await linked.play_online("Ann", "Bob") for _ in range(2)]
    await linked(f"Ann: /lichess report {first}")
    (await linked(f"Bob: /lichess report {first}")).refuses("entered already, as #1")
    (await linked(f"Ann: /lichess report {first} ladder:blitz")).refuses("as #1 on main")
    assert len(linked.lichess.requests) == 1
    (await linked(f"Bob: /lichess report {second}")).shows("Match #2")
    (await linked("Bob: /report @Ann loss")).shows("Is this the same game?")
    (await linked("Bob: Same as #2")).shows("#2 counts")
    await linked.apply("/fix void 1")
    for ladder in ("main", "blitz"):
        (await linked(f"Ann: /lichess report {first} ladder:{ladder}")).refuses("#1, which was voided")
    assert standing(linked) == [(2, "counted", second)]


async def test_a_cancelled_report_can_be_made_again_and_then_not_restored(linked):
    game = await linked.play_online("Ann", "Bob", rated=False)
    for line in (f"Ann: /lichess report {game}", "Ann: Cancel", f"Ann: /lichess report {game}"):
        await linked(line)
    (await linked("/fix restore 1")).refuses("the same online game as #2")
    assert standing(linked) == [(2, "waiting", game)]


@pytest.mark.parametrize("typed", ["win score:1-0", "win side:second", "loss", "draw"])
@pytest.mark.parametrize("is_disputed", [False, True])
async def test_lichess_settles_a_typed_report_of_the_same_game(linked, typed, is_disputed):
    game = await linked.play_online("Bob", "Ann", "black")
    await linked.env.advance_time(3600)
    await linked(f"Ann: /report @Bob {typed}")
    if is_disputed:
        await linked("Bob: Dispute")
    name = "Bob" if typed.startswith("win") else "Ann"  # Only its reporter has a report's result replaced.
    (await linked(f"{name}: /lichess report {game}")).shows(
        "Is this the same game?", "On Lichess: Bob lost to Ann, 1 Jan 2026 00:05"
    )
    (await linked(f"{name}: Same game")).shows("#1 counts")
    said = (await linked("/match 1")).shows("Ann beat Bob", "White or home: Bob", "00:05 UTC")
    assert ("to what Lichess says" in said) == (typed in ("loss", "draw"))
    assert standing(linked) == [(1, "counted", game)]
    assert await linked.ratings() == {"Ann": 1516, "Bob": 1484}


@pytest.mark.parametrize("rated", [False, True])
async def test_another_result_is_only_offered_to_the_opponents_typed_report(linked, rated):
    game = await linked.play_online("Bob", "Ann", rated=rated)
    for line in ("Ann: /report @Bob win", f"Bob: /lichess report {game}", "Bob: Same game"):
        await linked(line)
    assert standing(linked) == [(1, "disputed", None)]


@pytest.mark.parametrize("days_late", [0, 3])
async def test_a_typed_match_that_counts_is_asked_about_until_it_has_its_game(linked, days_late):
    first, second = [await linked.play_online("Ann", "Bob") for _ in range(2)]
    await linked.env.advance_time(days_late * DAY)
    for line in (
        "Ann: /report @Bob win side:second",
        "Bob: Confirm",
        f"Bob: /lichess report {first}",
        "Bob: Another game",
    ):
        await linked(line)
    (await linked(f"Bob: /lichess report {first}")).shows("Waiting for Ann")
    (await linked(f"Bob: /lichess report {second}")).shows("Is this the same game?")
    (await linked("Bob: Same game")).shows("#1 counts", "It keeps the side")
    (await linked(f"Ann: /lichess report {second}")).refuses("as #1")
    assert standing(linked) == [(1, "counted", second), (2, "waiting", first)]
    (await linked("/fix log")).shows("Say which game on Lichess #1 was")


async def test_two_questions_about_one_game_add_it_once(linked):
    game = await linked.play_online("Ann", "Bob")
    await linked.play("Bob>Ann")
    for line in (f"Ann: /lichess report {game}", f"Bob: /lichess report {game}", "Ann: Another game"):
        await linked(line)
    for answer in ("Another game", "Same game"):
        (await linked(f"Bob: {answer}")).refuses("entered already, as #2")


async def test_a_pgn_and_a_report_of_one_game_count_once_in_either_order(linked):
    first, second, third = [await linked.play_online("Ann", "Bob") for _ in range(3)]
    await linked(f"Ann: /lichess report {first}")
    said = await linked.load(pgn(linked, first) + pgn(linked, second), name="games.pgn")
    said.shows("Already on the ladder: game 1", "Ann beat Bob")
    (await linked(f"Ann: /lichess report {second}")).refuses("as #2")
    await linked("Ann: /report @Bob win")
    await linked("Ann: Another game")
    (await linked.upload(pgn(linked, third), name="games.pgn")).shows("may be #3")
    assert (await linked.table()).keys() == {"Ann", "Bob"}


async def test_a_name_in_our_own_export_is_not_taken_for_an_account(linked):
    await linked.load(
        '[White "cy_plays"]\n[Black "Ivo"]\n[Result "1-0"]\n[Site "?"]\n[Link "https://lichess.org/abcdefgh"]\n',
        name="a.pgn",
    )
    assert (await linked.table()).keys() == {"cy_plays", "Ivo"}


async def test_a_boards_game_counts_for_the_event_once(linked):
    await a_round(linked)
    game = await linked.play_online("Ann", "Bob", "black")
    (await linked(f"Bob: /lichess report {game}")).shows("Was this the event's game?")
    await linked("Bob: Event game")
    assert [row["result"] for row in await linked.rows("/export event-pairings")] == ["loss"]
    (await linked("Ann: /report @Bob loss")).shows("Is this the same game?")
    assert standing(linked) == [(1, "counted", game)]


async def test_a_boards_typed_report_is_settled_by_its_game(linked):
    await a_round(linked)
    game = await linked.play_online("Ann", "Bob", "black")
    for line in ("Ann: I lost", f"Ann: /lichess report {game}", "Ann: Same game"):
        await linked(line)
    assert [row["result"] for row in await linked.rows("/export event-pairings")] == ["loss"]
    assert standing(linked) == [(1, "counted", game)]


@pytest.mark.parametrize("is_warm_up", [True, False])
async def test_a_warm_up_or_the_rematch_does_not_become_the_boards_game_unconfirmed(linked, is_warm_up):
    warm_up = await linked.play_online("Ann", "Bob", "black")
    await a_round(linked)
    game = warm_up if is_warm_up else await linked.play_online("Bob", "Ann")
    await linked(f"Bob: /lichess report {game}")
    (await linked("Bob: Event game")).shows("before these two were paired" if is_warm_up else "other colours")
    await linked(f"Bob: /lichess report {game}")
    assert standing(linked) == [(1, "waiting", game)]


async def test_a_warm_up_does_not_confirm_the_boards_report(linked):
    warm_up = await linked.play_online("Ann", "Bob")
    await a_round(linked)
    for line in ("Ann: I won", f"Ann: /lichess report {warm_up}", "Ann: Same game"):
        await linked(line)
    assert standing(linked) == [(1, "waiting", warm_up)]


@pytest.mark.parametrize("is_accepted", [False, True])
async def test_a_game_takes_a_place_on_a_challenge_ladder_by_itself_only_once_the_challenge_is_accepted(
    linked, is_accepted
):
    for line in ("/event create Rungs challenge", "/event add @Ann,@Bob", "Start", "Apply", "Bob: /challenge @Ann"):
        await linked(line)
    if is_accepted:
        await linked("Ann: Accept")
    await linked(f"Bob: /lichess report {await linked.play_online('Bob', 'Ann')}")
    (await linked("Bob: Event game")).shows("Bob takes 1st" if is_accepted else "was not accepted")


async def test_a_game_that_was_played_after_a_typed_report_is_not_that_report(linked):
    await linked("Ann: /report @Bob win")
    (await linked(f"Bob: /lichess report {await linked.play_online('Ann', 'Bob')}")).shows("Match #2\n")


async def test_a_reporter_cannot_change_the_result_and_keep_the_link(linked):
    await linked(f"Ann: /lichess report {await linked.play_online('Bob', 'Ann', rated=False)}")
    await linked("Ann: /report @Bob win")
    (await linked("Ann: Same game")).refuses("has its result from Lichess")


async def test_picked_games_are_asked_about_one_at_a_time(linked):
    await a_round(linked)
    for winner in ("white", "black"):
        await linked.play_online("Ann", "Bob", winner)
    labels = [option.label for option in (await linked("Ann: /lichess report")).menus[0].options]
    said = (await linked(f"Ann: {'; '.join(labels)}")).shows("On Lichess: Ann beat Bob", "then pick again")
    assert said.text.count("Was this the event's game?") == 1
    await linked("Ann: Event game")
    (await linked(f"Ann: {labels[0]}")).shows("Match #2")


async def test_undoing_a_merge_gives_a_game_back_to_its_account(linked):
    await linked.apply("/player merge @Cy into:@Ann")
    (await linked(f"Bob: /lichess report {await linked.play_online('Cy', 'Bob')}")).shows("Ann beat Bob")
    await linked.apply("/player merge Cy undo:true")
    assert await linked.ratings() == {"Cy": 1516, "Bob": 1484}


async def test_a_match_that_is_given_other_players_keeps_its_link_until_the_first_ones_are_forgotten(linked):
    await linked(f"Ann: /lichess report {await linked.play_online('Ann', 'Bob')}")
    await linked.apply("/fix edit 1 player:@Cy")
    (await linked("Ann: /lichess report game0000")).refuses("as #1")
    await linked.apply("Ann: /privacy forget")
    assert standing(linked) == [(1, "counted", None)]


# A whole tournament.


def tournament(club, kind="tournament"):
    games = [
        ("ann_plays", "bob_plays", "white"),
        ("Stranger", "ann_plays", None),
        ("cy_plays", "bob_plays", "black"),
        ("Di", "Stranger", "white"),
    ]
    made = [
        made_up_game(f"arena00{n}", *game[:2], club.now - 10**7 + n * 10**6, game[2]) for n, game in enumerate(games)
    ]
    made.append(made_up_game("arena009", "ann_plays", "cy_plays", club.now, None, status="started"))
    club.lichess.tournaments[kind, "abcd1234"] = list(map(club.lichess.add, made))


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        ("tournament", "https://lichess.org/tournament/abcd1234"),
        ("swiss", "lichess.org/swiss/abcd1234"),
        ("swiss", "abcd1234"),
    ],
)
async def test_a_tournament_is_previewed_with_members_only_and_can_be_undone(linked, kind, typed):
    tournament(linked, kind)
    (await linked(f"/lichess import {typed}")).shows(
        "2 matches", "Ann beat Bob", "Not between two members", "No result: 1 game"
    )
    assert standing(linked) == []
    asked = len(linked.lichess.requests)
    await linked("Apply")
    assert len(linked.lichess.requests) == asked
    # 1500 beats 1500, and then the loser, at 1484, beats 1500: 32 × (1 - 0.47699) = 16.74.
    assert await linked.ratings() == {"Ann": 1516, "Bob": 1500.74, "Cy": 1483.26}
    (await linked(f"/lichess import {typed}")).shows("Nothing to add", "Already on the ladder")
    (await linked("Ann: /lichess report arena000")).refuses("as #1")
    await linked.apply("/fix import 1")
    assert standing(linked) == []
    await linked.apply(f"/lichess import {typed}")
    assert len(standing(linked)) == 2


@pytest.mark.untranslated("on")
async def test_everyones_games_count_only_if_the_organiser_says_so_each_time(linked):
    tournament(linked)
    await linked("/player add @Di")
    await linked("/lichess import abcd1234")
    said = await linked("Count everyone's games, and add the others as guests")
    said.shows("4 matches", "2 new guests\nStranger and Di on Lichess")
    await linked("Apply")
    await linked.apply("/fix import 1")
    (await linked("/lichess import abcd1234")).shows("2 matches")


async def test_a_tournament_asks_about_casual_games_and_typed_reports(linked):
    tournament(linked)
    linked.lichess.games["arena002"]["rated"] = False
    await linked("Ann: /report @Bob win")
    (await linked("/lichess import abcd1234")).shows("it is casual. Do such games count?")
    (await linked("Count them")).shows("1 match", "may be #1")
    linked.lichess.tournaments["swiss", "noGames1"] = []
    (await linked("/lichess import noGames1")).refuses("no games yet")
    (await linked("/lichess import missing1")).refuses("no such tournament")


async def test_a_member_who_was_forgotten_and_links_again_does_not_get_an_imported_game_twice(linked):
    tournament(linked)
    await linked.apply("/lichess import abcd1234")
    await linked.apply("Ann: /privacy forget")
    await linked.link_accounts("Ann")
    await linked.play("Ann>Di")
    (await linked("/lichess import abcd1234")).shows("Nothing to add")


# The host's switch.


async def test_off_offers_no_command_and_an_old_button_says_so(tmp_path):
    async with simulated(tmp_path / "ladder.db", lichess_url="off") as env:
        club = await Club.found(env)
        assert env.bot.tree.get_command("lichess") is None
        assert "Lichess" not in await club("/help")
        (await club.click_id("Ann", "lichess-check")).refuses("turned Lichess off")


async def test_help_names_lichess_only_to_a_club_that_may_play_chess(club):
    assert "/lichess" in await club("/help")
    await club.play("Ann>Bob")
    club.sql("UPDATE servers SET kind = 'table tennis'")
    assert "ichess" not in await club("/help")
