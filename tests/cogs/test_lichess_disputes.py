"""Where one player's pick of a Lichess game must not decide alone. Every account and game is made up."""

import re

import pytest

from bot.demo.lichess import made_up_game
from tests.club import DAY
from tests.cogs.test_lichess import a_round, pgn, standing, tournament


@pytest.fixture(autouse=True)
async def _linked(club):
    await club.link_accounts("Ann", "Bob", "Cy")


def without(tags, text):
    return re.sub(rf'\[\w*({tags}) "[^"]*"\]\n?', "", text)


async def say(club, *lines):
    for line in lines:
        said = await club(line)
    return said


@pytest.mark.parametrize("way", ["link", "list", "typed first"])
async def test_the_loser_of_a_boards_game_cannot_put_a_later_win_in_its_place(club, way):
    await a_round(club)
    await club.play_online("Ann", "Bob", "black")
    await club.play_online("Bob", "Ann", None)
    later = await club.play_online("Ann", "Bob")
    lines = {
        "link": [f"Ann: /lichess report {later}", "Ann: Event game"],
        "list": ["Ann: /lichess report", "Ann: Won against Bob · Thu 00:15", "Ann: Event game"],
        "typed first": ["Ann: I won", f"Ann: /lichess report {later}", "Ann: Same game"],
    }
    await say(club, *lines[way])
    assert standing(club) == [(1, "waiting", later)]
    (await club("Bob: /pending")).shows("may not be the first since these two were paired")


async def test_the_first_finished_game_since_the_pairing_counts_at_once(club):
    await club.play_online("Ann", "Bob")
    await a_round(club)
    await club.play_online("Ann", "Bob", None, status="aborted")
    await club.play_online("Ann", "Cy")
    game = await club.play_online("Ann", "Bob", "black")
    await club.play_online("Ann", "Bob")
    await say(club, f"Bob: /lichess report {game}", "Bob: Event game")
    assert standing(club) == [(1, "counted", game)]
    assert club.lichess.requests[-1].query["vs"] == "bob_plays"


async def test_a_boards_game_needs_confirm_if_there_are_too_many_since_to_see_the_first(club):
    await a_round(club)
    games = [await club.play_online("Ann", "Bob") for _ in range(51)]
    await say(club, f"Ann: /lichess report {games[1]}", "Ann: Event game")
    assert standing(club) == [(1, "waiting", games[1])]


async def test_a_dispute_about_a_board_outlasts_the_reporters_game(club):
    await a_round(club)
    game = await club.play_online("Ann", "Bob")
    await say(club, "Ann: I won", "Bob: Dispute", "Bob: Ask an organiser")
    await say(club, f"Ann: /lichess report {game}", "Ann: Same game")
    assert standing(club) == [(1, "disputed", game)]
    (await club("/pending")).shows(f"https://lichess.org/{game}")


async def test_a_dispute_that_names_another_game_outlasts_the_reporters(club):
    bobs, anns = [await club.play_online("Ann", "Bob", winner) for winner in ("black", "white")]
    await say(club, "Ann: /report @Bob win", f"Bob: /lichess report {bobs}", "Bob: Same game")
    await say(club, f"Ann: /lichess report {anns}", "Ann: Same game")
    (await club("/pending")).shows(f"https://lichess.org/{bobs}", f"https://lichess.org/{anns}")
    await club("Ann: Accept")
    assert standing(club) == [(1, "counted", bobs)]


async def test_reporting_a_held_game_again_leaves_its_dispute(club):
    await club("/ladder settings repeat_limit:1")
    first, second = [await club.play_online("Ann", "Bob") for _ in range(2)]
    await say(club, f"Ann: /lichess report {first}", f"Ann: /lichess report {second}", "Bob: Dispute")
    await club(f"Ann: /lichess report {second}")
    assert standing(club)[1] == (2, "disputed", second)


@pytest.mark.parametrize("ending", ["accepted", "settled", "reported apart", "forgotten"])
async def test_a_dispute_from_lichess_keeps_its_game(club, ending):
    game = await club.play_online("Bob", "Ann")
    await say(club, "Ann: /report @Bob win", f"Bob: /lichess report {game}", "Bob: Same game")
    (await club("/pending")).shows(f"(https://lichess.org/{game}) shows that")
    if ending == "accepted":
        await club("Ann: Accept")
        assert standing(club) == [(1, "counted", game)]
    elif ending == "settled":
        await club.apply("/fix edit 1 result:loss")
        assert standing(club) == [(1, "counted", game)]
    elif ending == "reported apart":
        await say(club, f"Bob: /lichess report {game}", "Bob: Another game", "Ann: Accept")
        assert standing(club) == [(1, "counted", None), (2, "counted", game)]
    else:
        await club.apply("Ann: /privacy forget")
        assert game.encode() not in club.stored_bytes()


async def test_a_casual_game_that_corrects_ones_own_report_is_linked(club):
    game = await club.play_online("Ann", "Bob", rated=False)
    await say(club, "Ann: /report @Bob loss", f"Ann: /lichess report {game}", "Ann: Same game")
    (await club("Bob: /pending")).shows("Ann beat Bob", "was casual")
    assert standing(club) == [(1, "waiting", game)]


async def test_a_casual_game_does_not_free_a_typed_win_to_count_again(club):
    casual, rated = [await club.play_online("Ann", "Bob", rated=rated) for rated in (False, True)]
    await say(club, "Ann: /report @Bob win", "Bob: Confirm", f"Ann: /lichess report {casual}", "Ann: Same game")
    (await club(f"Ann: /lichess report {rated}")).shows("Is this the same game?")
    await club("Ann: Same game")
    assert standing(club) == [(1, "counted", rated)]


async def test_one_game_does_not_count_for_two_events_on_one_players_word(club):
    await a_round(club)
    await say(
        club, "/event create League night", "/event add @Ann,@Bob event:League", "/event next event:League", "Apply"
    )
    game = await club.play_online("Bob", "Ann", "black")
    await say(club, "Ann: /report @Bob win", "Ann: Cup", "Bob: Confirm", f"Ann: /lichess report {game}")
    (await club("Ann: Event game")).shows("Is this the same game?")
    await club("Ann: Another game")
    assert standing(club) == [(1, "counted", None), (2, "waiting", game)]


async def test_a_game_with_swapped_colours_confirms_the_opponents_report_of_its_result(club):
    await a_round(club)
    game = await club.play_online("Bob", "Ann", "black")
    await say(club, "Ann: I won", f"Bob: /lichess report {game}", "Bob: Same game")
    assert standing(club) == [(1, "counted", game)]


async def test_a_dispute_about_the_colours_alone_says_so(club):
    await say(club, "Ann: /report @Bob win side:first", "Bob: /report @Ann loss side:first", "Bob: Same game")
    (await club("/pending")).shows("Ann beat Bob (White or home: Bob)")


async def test_the_opponents_friendly_is_not_taken_up_for_a_board(club):
    await a_round(club)
    game = await club.play_online("Ann", "Bob")
    await say(club, "Bob: /report @Ann loss", "Bob: Friendly", f"Ann: /lichess report {game}", "Ann: Event game")
    (await club("Ann: Same game")).refuses("was entered as a friendly")


async def test_a_report_is_not_moved_into_an_ended_season(club):
    game = await club.play_online("Ann", "Bob")
    await club.play("Cy>Di")
    await club.env.advance_time(3600)
    await club.apply("/season end Winter")
    await club.env.advance_time(3600)
    (await say(club, "Ann: /report @Bob win", f"/lichess report {game}", "Same game")).shows("#2 counts")
    (await club("/match 2")).shows("02:05 UTC")


@pytest.mark.parametrize("came_as", ["report", "pgn"])
async def test_a_member_who_was_forgotten_and_links_again_cannot_add_an_old_game_twice(club, came_as):
    old = await club.play_online("Ann", "Bob")
    await (club(f"Ann: /lichess report {old}") if came_as == "report" else club.load(pgn(club, old), name="a.pgn"))
    await club.apply("Ann: /privacy forget")
    await club.link_accounts("Ann")
    await club.env.advance_time(3 * DAY)
    (await club("Ann: /lichess report")).shows("no new game")
    (await club(f"Ann: /lichess report {old}")).refuses("entered already, as #1")
    (await club(f"Cy: /lichess report {old}")).refuses("did not play in")
    reported, new = [await club.play_online("Ann", "Cy") for _ in range(2)]
    await club(f"Ann: /lichess report {reported}")
    await club.load("\n".join(pgn(club, game) for game in (old, reported, new)), name="b.pgn")
    assert standing(club) == [(1, "counted", None), (2, "counted", reported), (3, "counted", new)]


async def test_a_game_between_accounts_that_were_merged_is_not_offered(club):
    tournament(club)
    await club.apply("/player merge @Bob into:@Ann")
    (await club("Ann: /lichess report")).shows("no new game")
    said = (await club("/lichess import abcd1234")).shows("Go on with the rest?")
    assert "file" not in said


@pytest.mark.parametrize("way", ["buttons", "link", "both link"])
async def test_a_wrong_pick_for_a_board_that_is_corrected_leaves_each_game_counted_once(club, way):
    await a_round(club)
    bobs, anns = [await club.play_online("Ann", "Bob", winner) for winner in ("black", "white")]
    await say(club, f"Ann: /lichess report {anns}", "Ann: Event game")
    by_link = [f"Bob: /lichess report {bobs}", "Bob: Same game"]
    lines = {
        "buttons": ["Bob: Dispute", "Bob: I won", "Ann: Accept", *by_link],
        "link": [*by_link, "Ann: Accept"],
        "both link": [*by_link, f"Ann: /lichess report {bobs}", "Ann: Same game"],
    }
    await say(club, *lines[way])
    assert standing(club) == [(1, "counted", bobs)]
    await club(f"Ann: /lichess report {anns}")
    assert standing(club) == [(1, "counted", bobs), (2, "counted", anns)]


async def test_a_counted_game_keeps_its_link_when_an_organiser_overturns_it(club):
    game = await club.play_online("Ann", "Bob", rated=False)
    await say(club, f"Ann: /lichess report {game}", "Bob: Confirm")
    await club.apply("/fix edit 1 result:loss")
    (await club(f"Ann: /lichess report {game}")).refuses("entered already")


async def test_a_casual_game_does_not_free_a_win_that_the_loser_typed(club):
    casual, rated = [await club.play_online("Ann", "Bob", rated=rated) for rated in (False, True)]
    await say(club, "Bob: /report @Ann loss", f"Ann: /lichess report {casual}", "Ann: Same game")
    await say(club, f"Ann: /lichess report {rated}", "Ann: Same game")
    assert standing(club) == [(1, "counted", rated)]


async def test_a_third_result_from_the_reporter_leaves_a_dispute_and_its_link(club):
    await a_round(club)
    bobs, anns = [await club.play_online("Ann", "Bob", winner) for winner in ("black", "white")]
    await say(club, "Ann: Draw", f"Bob: /lichess report {bobs}", "Bob: Same game")
    await say(club, f"Ann: /lichess report {anns}", "Ann: Same game")
    assert standing(club) == [(1, "disputed", anns)]
    (await club("/pending")).shows(f"https://lichess.org/{bobs}", f"https://lichess.org/{anns}")


async def test_typing_ones_version_again_keeps_its_link(club):
    game = await club.play_online("Bob", "Ann")
    await say(club, "Ann: /report @Bob win", f"Bob: /lichess report {game}", "Bob: Same game")
    await say(club, "Bob: /report @Ann win", "Bob: Same game", "Ann: Accept")
    assert standing(club) == [(1, "counted", game)]


@pytest.mark.parametrize("links_afterwards", [False, True])
async def test_a_forgotten_players_match_during_a_long_game_is_not_taken_for_it(club, links_afterwards):
    began = club.now
    await club.env.advance_time(DAY)
    await club.play("Di>Ann")
    await club.apply("Di: /privacy forget")
    await club.env.advance_time(DAY)
    club.lichess.add(made_up_game("longGame", "ann_plays", "bob_plays", began, "white", lastMoveAt=club.now - 1000))
    if links_afterwards:
        await club("Bob: /lichess link bob_plays undo:true")
        await club.link_accounts("Bob")
    await club("Ann: /lichess report longGame")
    assert standing(club)[1] == (2, "waiting" if links_afterwards else "counted", "longGame")


@pytest.mark.parametrize("links_afterwards", [False, True])
async def test_an_import_tells_new_members_apart_although_someone_was_forgotten(club, links_afterwards):
    club.join("Eve")
    await club.play("Eve>Di")
    await club.apply("Eve: /privacy forget")
    await club.env.advance_time(20 * DAY)
    games = [await club.play_online(*pair) for pair in (("Ann", "Bob"), ("Cy", "Ann"))]
    await club.env.advance_time(60)
    await say(club, "Cy: /report @Ann win", "Ann: Confirm")
    for name in ("Ann", "Bob", "Cy") if links_afterwards else ():
        await club(f"{name}: /lichess link {name.lower()}_plays undo:true")
        await club.link_accounts(name)
    await club.load("\n".join(pgn(club, game) for game in games), name="a.pgn")
    assert standing(club) == [(1, "counted", None), (2, "counted", None), (3, "counted", games[0])]


async def test_an_import_knows_a_game_whose_players_were_both_forgotten_and_link_again(club):
    old = await club.play_online("Ann", "Bob")
    await club(f"Ann: /lichess report {old}")
    for name in ("Ann", "Bob"):
        await club.apply(f"{name}: /privacy forget")
    await club.link_accounts("Ann", "Bob")
    new = await club.play_online("Ann", "Bob")
    await club.load("\n".join(pgn(club, game) for game in (old, new)), name="a.pgn")
    assert standing(club) == [(1, "counted", None), (2, "counted", new)]


async def test_an_established_member_who_links_later_is_not_taken_for_a_forgotten_player(club):
    await club.play("Ann>Cy", "Di>Bob")
    await club.env.advance_time(3600)  # PGN has whole seconds, so the game could otherwise seem older than these.
    await club.apply("Di: /privacy forget")
    game = await club.play_online("Ann", "Bob")
    await club("Ann: /lichess link ann_plays undo:true")
    await club.link_accounts("Ann")
    await club.load(pgn(club, game), name="a.pgn")
    assert standing(club)[2:] == [(3, "counted", game)]


@pytest.mark.parametrize("lacking", ["Time", "Time|Date"])
async def test_a_file_without_times_adds_nothing_again_for_a_member_who_was_forgotten_and_links_again(club, lacking):
    games = [await club.play_online("Ann", "Bob", winner) for winner in ("white", "black")]
    text = without(lacking, "\n".join(pgn(club, game) for game in games))
    await club.load(text, name="a.pgn")
    await club.apply("Ann: /privacy forget")
    await club.link_accounts("Ann")
    await club.env.advance_time(DAY)
    (await club.upload(text, name="a.pgn")).shows("Nothing to add")


async def test_a_reporter_who_concedes_by_reporting_the_game_links_it(club):
    game = await club.play_online("Bob", "Ann", rated=False)
    await say(club, "Ann: /report @Bob win", "Bob: Dispute", "Bob: I won")
    await say(club, f"Ann: /lichess report {game}", "Ann: Same game")
    assert standing(club) == [(1, "counted", game)]


async def test_an_open_report_keeps_its_link_when_it_is_given_another_player(club):
    game = await club.play_online("Ann", "Bob", rated=False)
    await club(f"Ann: /lichess report {game}")
    await club.apply("/fix edit 1 opponent:@Di")
    assert standing(club) == [(1, "counted", game)]


@pytest.mark.parametrize("lacking", ["Time", "Time|Date"])
async def test_a_new_members_game_that_resembles_a_forgotten_players_is_asked_about(club, lacking):
    cys, anns = [await club.play_online(name, "Bob") for name in ("Cy", "Ann")]
    await club.load(without(lacking, pgn(club, cys)), name="a.pgn")
    await club.apply("Cy: /privacy forget")
    await club.env.advance_time(2 * DAY)
    said = await club.upload(without(lacking, pgn(club, anns, with_id=False)), name="b.pgn")
    said.shows("may be #1", "[Count the repeats too]")


async def test_a_member_who_links_again_and_is_edited_into_an_older_match_gets_no_game_twice(club):
    await club.play("Cy>Di")
    await club.env.advance_time(3600)
    game = await club.play_online("Ann", "Bob")
    await club(f"Ann: /lichess report {game}")
    await club.apply("Ann: /privacy forget")
    await club.link_accounts("Ann")
    await club.apply("/fix edit 1 opponent:@Ann")
    (await club.upload(pgn(club, game), name="a.pgn")).shows("Nothing to add", "may be #2")
