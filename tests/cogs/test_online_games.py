"""Made-up downloads from Lichess and Chess.com."""

import pytest

from bot.formats.online import game_id
from tests.club import Club
from tests.cogs.test_import_questions import stored_games

MOVES = "1. e4 e5 2. Qh5 Ke7 3. Qxe5#"
ONE, OTHER = "https://lichess.org/aB3dE6gH", "https://lichess.org/zY9xW8vU"


def game(moves=MOVES, **tags):
    tags = {
        "Event": "Rated blitz game",
        "Date": "2025.03.14",
        "White": "Alba",
        "Black": "Boris",
        "Result": "1-0",
    } | tags
    return "".join(f'[{tag} "{value}"]\n' for tag, value in tags.items()) + f"\n{moves} 1-0\n\n"


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("lichess.org/aB3dE6gHx1y2", ONE),
        (f"{ONE}/black#12", ONE),
        ("https://lichess.org/study/aB3dE6gH/zY9xW8vU", None),
        ("https://lichess.org/analysis", None),
        ("https://www.chess.com/analysis/game/live/123?move=4", "https://www.chess.com/game/live/123"),
        ("https://www.chess.com/live/game/123", "https://www.chess.com/game/live/123"),
        ("https://www.chess.com/game/daily/123", "https://www.chess.com/game/daily/123"),
        ("Chess.com", None),
    ],
)
def test_every_form_of_a_link_gives_one_id(link, expected):
    assert game_id(link) == expected


@pytest.mark.parametrize(
    ("games", "count"),
    [
        ([game(), game("1.e4! {best} e5 $2 (1... c5 (1... e6) 2. Nf3) 2.Qh5 Ke7?? 3.Qxe5", WhiteElo="900")], 1),
        ([game(), game(Site=ONE), game(GameId="aB3dE6gH", White="Alba2")], 1),
        ([game(Site=ONE), game(Site=OTHER)], 2),
        ([game(EndTime="19:00:00 PST"), game(EndTime="19:05:00 PST")], 2),
        ([game(Round="1"), game(Round="2")], 2),
        ([game(), game("1. d4 d5")], 2),
        ([game(Event="Blitz"), game(Event="Rapid")], 2),
        ([game(GameId="202503140001"), game("1. d4", GameId="202503140002")], 2),
        ([game(Site=ONE), game(Site=ONE, Result="0-1")], 1),
        (['[Event "Twice"]\n' + game(Variant="Standard").replace("\n\n1.", '\n[Variant "Standard"]\n\n1.')], 1),
    ],
)
async def test_a_copy_in_one_file_counts_once(club, games, count):
    said = await club.load("".join(games))
    assert (len(stored_games(club.path)), "A copy of another game" in said) == (count, count < len(games))


async def test_an_id_settles_whether_a_later_file_has_the_same_game(club):
    await club.load(game(Site=ONE))
    (await club.upload(game(Site=ONE, White="Alba_new", Date="2025.03.15"))).shows("Already on the ladder")
    (await club.upload(f"winner,loser,url\nAlba,Boris,{ONE}/white")).shows("Already on the ladder")
    (await club.upload(game())).shows("Already on the ladder")
    assert "same games" not in await club.load(game(Site=OTHER))
    assert stored_games(club.path) == ["Alba beat Boris"] * 2


async def test_a_voided_game_stays_out_and_an_undone_one_comes_back(club):
    await club.load(game(Site=ONE))
    await club.apply("/fix void 1")
    (await club.upload(game(Site=ONE, Date="2025.04.01"))).shows("Already on the ladder")
    await club.apply("/fix import 1")
    (await club.upload(game(Site=ONE))).shows("1 match")


@pytest.mark.parametrize("form", ["csv", "pgn"])
async def test_an_id_moves_with_an_export(club, form):
    await club.load(game(Site=ONE))
    elsewhere = await Club.found(club.env)
    await elsewhere.load(await club.download(f"/export matches {form}"))
    (await elsewhere.upload(game(Site=ONE, Date="2025.04.01"))).shows("Already on the ladder")


async def test_forgetting_a_player_erases_the_links_to_their_games(club):
    await club.load(game(Site=ONE) + game(Site=OTHER, White="Cleo"))
    await club("/player forget Alba")
    await club("Apply")
    assert club.sql("SELECT online_id FROM matches ORDER BY number") == [(None,), (OTHER,)]
    (await club.upload(game(Site=ONE))).shows("Nothing to add", "Former player")


@pytest.mark.parametrize(
    "tags", [{"Event": "Play vs Bot"}, {"BlackTitle": "BOT"}, {"Variant": "Chess960"}, {"Event": "Casual Rapid game"}]
)
async def test_which_kinds_of_game_count_is_asked_once(club, tags):
    (await club.upload(game() + game("1. d4", **tags))).shows("Game 2", "Do such games count?")
    (await club("Leave them out")).shows("1 match", "game 2")
    await club("Apply")
    (await club.upload(game("1. c4", Date="2025.04.01", **tags))).shows("Nothing to add", "Left out")
    await club("Start again")
    (await club("Count them")).shows("1 match")


async def test_going_on_without_dates_holds_for_that_file_alone(club):
    await club.upload(game() + game("1. d4", Date="????.??.??"))
    (await club("Go on without dates")).shows("2 matches", "No dates")
    await club("Apply")
    (await club.upload(game(White="Cleo"))).shows("14 Mar 2025")


async def test_undated_games_with_different_ids_are_two(club):
    await club.load(f"winner,loser,url\nAlba,Boris,{ONE}")
    (await club.load(f"winner,loser,url\nAlba,Boris,{OTHER}")).shows("1 match")


async def test_an_online_game_only_may_be_a_typed_one_of_its_day(club):
    await club.env.advance_time(12 * 3600)
    await club.play("Ann>Bob")
    tags = {"White": "Ann", "Black": "Bob", "UTCDate": "2026.01.01", "UTCTime": "10:00:00"}
    (await club.upload(game(Site=ONE, **tags))).shows("Nothing to add", "may be #1")
    (await club("Count the repeats too")).shows("1 match")


async def test_an_online_game_with_no_time_only_may_be_an_imported_one_with_no_id(club):
    await club.load("date,winner,loser\n2025-03-14,Alba,Boris")
    (await club.upload(game(Site=ONE))).shows("may be #1", "Count the repeats too")


async def test_a_game_that_was_restored_after_its_import_was_undone_is_known(club):
    await club.load(game(Site=ONE))
    await club.apply("/fix import 1")
    await club.apply("/fix restore 1")
    (await club.upload(game(Site=ONE))).shows("Already on the ladder")


async def test_no_leaves_a_kind_of_game_out(club):
    (await club.upload(game(Event="Casual game"), words="casual=no")).shows("Nothing to add", "Marked “casual”")


@pytest.mark.parametrize(("present", "missing"), [("White", "Black"), ("Black", "White")])
@pytest.mark.untranslated("Black", "White")
async def test_a_game_that_lacks_a_players_tag_is_named(club, present, missing):
    said = await club.upload(f'[Event "Club"]\n[{present} "Ivo"]\n[Result "1-0"]\n', name="games.pgn")
    said.shows(f"Game 1: It has no {missing} tag")
