"""Made-up files that the menus alone must mend, from a question, a refusal or a preview."""

import pytest

from bot.demo.lines import menus_of
from tests.club import Said
from tests.cogs.test_import_questions import SHEETS, answer_all, stored_games
from tests.formats.test_files import xlsx


def choices(said, menu=0):
    return [option.label for option in menus_of(said.message)[menu].options]


async def choose(club, said, start):
    """From any of the message's menus."""
    menu, option = next((m, o) for m in menus_of(said.message) for o in m.options if o.label.startswith(start))
    return Said(await club.members["Olga"].select(said.message, [option.value], custom_id=menu.custom_id))


async def test_sets_in_halves_are_asked_for_one_by_one_with_the_right_answer_first(club):
    answers = {"column 2": "First player", "column 3": "Second player", "column 10": "Winner"}
    said = await answer_all(club, await club.upload((SHEETS / "sets-in-halves-no-header.csv").read_bytes()), answers)
    said = await choose(club, said, "column 4")
    for column in range(4, 10):
        said = await choose(club, said.shows(f"What is “column {column}”"), choices(said)[0])
    said.shows("Boris lost to Cleo 11-8 6-11 9-11", "Alba beat Boris 11-7 11-9", "[Apply]")


@pytest.mark.parametrize(
    ("name", "game"),
    [
        ("short-first-row.csv", "Cleo lost to Alba"),
        ("partners-by-dash.csv", "14 Nov 2026: Rossi + Verdi lost to Bianchi + Neri 4-6"),
        ("portuguese.csv", "Célia lost to Abel"),
        ("sets-in-german.csv", "Cora lost to Anke 6-4 2-6 7-10"),
        ("play-log.csv", "Cleo (70)"),
        ("outcome-is-how-it-ended.csv", "Alba lost to Boris"),
    ],
)
async def test_the_likeliest_answer_comes_first(club, name, game):
    await club.env.advance_time(365 * 86_400)
    said = await club.upload((SHEETS / name).read_bytes())
    while "Apply" not in said.buttons:
        is_in_a_menu = len(menus_of(said.message)) > 1
        said = await (choose(club, said, choices(said)[0]) if is_in_a_menu else club(f"Olga: {said.buttons[0]}"))
    said.shows(game)


async def test_a_refusal_that_an_answer_can_mend_has_the_menu(club):
    said = (await club.upload("home,away,result,score\nAnn,Bob,W,0-2\nCy,Di,W,1-3")).refuses("disagree")
    said = await choose(club, await choose(club, said, "result"), "Ignore this column")
    said.shows("Ann lost to Bob 0-2", "Not read: result")


async def test_a_row_that_only_the_ladder_can_refuse_has_the_menu_too(club):
    said = (await club.upload("date,winner,loser\n2031-01-05,Ann,Bob")).refuses("Row 2")
    (await choose(club, said, "Go on without dates")).shows("Ann beat Bob", "[Apply]")


async def test_a_column_with_no_heading_can_be_ignored(club):
    said = (await club.upload("white,black,result\nAnn,Bob,1-0,late")).refuses("more cells")
    (await choose(club, await choose(club, said, "column 4"), "Ignore this column")).shows("Ann beat Bob")


async def test_a_column_of_many_unknown_words_can_be_ignored(club):
    rows = "".join(f"A{n},B{n},1,by move {n}\n" for n in range(40))
    said = await club.upload(f"player 1,player 2,winner,outcome\n{rows}")
    (await choose(club, said, "Ignore the column outcome")).shows("40 matches")


async def test_the_last_column_of_a_wide_file_is_in_a_menu(club):
    extra = [f"x{n}x" for n in range(60)]
    text = f"winner,loser,{','.join(extra)},Tag\nAnn,Bob,{'7,' * 60}7"
    (await choose(club, await club.upload(text), "Tag")).shows("What is “Tag”")


async def test_a_title_is_named_and_the_headings_can_be_moved(club):
    (await club.upload("Spring,2025\n\nwinner,loser\nAnn,Bob")).shows("Taken for a title: row 1")
    said = (await club.upload("Ann,Bob,1-0\nCy,Di,0-1\nWhite,Black,draw\nAnn,Cy,1-0")).refuses("White: first player")
    said = await choose(club, await choose(club, said, "Take another row"), "There are none")
    answers = {"column 1": "First player", "column 2": "Second player", "column 3": "Result"}
    (await answer_all(club, said, answers)).shows("4 matches")


async def test_next_weeks_headings_may_stand_in_another_row(club):
    said = await club.upload("Spring,\nUno,Due\nAnn,Bob\nCy,Di")
    await answer_all(club, said, {"the headings": "Headings", "Uno": "Winner", "Due": "Loser"})
    await club("Apply")
    (await club.upload("Uno,Due\nEve,Fay\nGus,Hal")).shows("Eve beat Fay", "2 matches")


@pytest.mark.parametrize("sign", [" - ", "・", " / ", " – "])
async def test_a_sign_between_two_names_is_asked_about(club, sign):
    await club.upload(f"winner,loser\nAnne-Marie{sign}Bob,Cy\nJean-Luc,Cy")
    await club("Partners")
    await club("Apply")
    assert stored_games(club.path) == ["Anne-Marie + Bob beat Cy", "Jean-Luc beat Cy"]


async def test_a_slash_may_be_part_of_a_name(club):
    await club.upload("winner,loser\nAC/DC,Cy\nAC/DC,On/Off")
    (await club("One name")).shows("AC/DC beat Cy", "AC/DC beat On/Off")


@pytest.mark.parametrize(
    "text",
    [
        "winner,loser\nAnn Bob,Cy Lee",
        "places\nAnn Bob > Cy Lee",
        '[White "Ann Bob"]\n[Black "Cy Lee"]\n[Result "1-0"]',
    ],
)
async def test_any_name_can_be_split_from_the_preview(club, text):
    await club.upload(text)
    await club("Split a name into partners")
    (await club("None of these")).shows("Ann Bob beat Cy Lee")
    await club("Split a name into partners")
    (await club("Only Ann + Bob")).shows("Ann + Bob beat Cy Lee")
    await club("Split a name into partners")
    (await club("At every space: Cy + Lee")).shows("Ann + Bob beat Cy + Lee")


async def test_an_order_that_the_dates_showed_is_remembered_until_that_import_is_undone(club):
    header = "date,winner,loser\n"
    assert "Start again" not in await club.upload(f"{header}15/10/2025,Ann,Bob\n22/10/2025,Bob,Cy")
    await club("Apply")
    (await club.upload(f"{header}05/11/2025,Cy,Ann")).shows("5 Nov 2025", "as in an earlier file")
    (await club("Start again")).shows("Which day")
    await club.apply("/fix import 1")
    await club.load(f"{header}05/05/2025,Ann,Bob")
    (await club.upload(f"{header}05/11/2025,Cy,Ann")).shows("Which day")


async def test_every_row_of_a_game_that_is_left_out_is_named(club):
    text = "date,game,player,place\n" + "".join(f"2025-03-01,{g},{p},{n}\n" for g, p, n in ("aA1", "aB2", "bA-", "bC-"))
    (await club.load(text.replace(",-", ","), columns="game=game")).shows("Unplayed: rows 4–5")
    (await club.upload(text.replace(",-", ","))).shows("Already on the ladder: rows 2–3")


async def test_many_rows_that_are_left_out_are_counted(club):
    rows = "".join(f"A{n},B{n},1-0\nA{n},C{n},\n" for n in range(20))
    (await club.upload(f"white,black,result\n{rows}")).shows("Unplayed: rows 3, 5, 7", "(20 in all)")


async def test_an_unknown_column_of_yes_and_no_may_mark_the_winner(club):
    text = "game,player,rank,vinnare\n1,Ann,0,false\n1,Bob,0,true\n2,Ann,0,true\n2,Cy,0,false"
    said = await answer_all(club, await club.upload(text), {"game": "Which game", "vinnare": "Winner"})
    said.shows("Ann lost to Bob", "Ann beat Cy")


def growing(games, form):
    if form == "pgn":
        return "".join(
            f'[White "{a}"]\n[Black "{b}"]\n[Date "{day or "?"}"]\n[Result "1-0"]\n\n' for day, a, b in games
        )
    return "date,winner,loser\n" + "\n".join(map(",".join, games[:: -1 if form == "newest first" else 1]))


@pytest.mark.parametrize("form", ["oldest first", "newest first", "pgn"])
async def test_a_file_that_loses_its_dates_and_gets_them_back_counts_each_game_once(club, form):
    games = [("2025-03-01", "Ann", "Bob"), ("2025-03-08", "Cy", "Di"), ("", "Ann", "Cy"), ("2025-03-22", "Ann", "Bob")]
    games += [("2025-03-29", "Di", "Bob"), ("2025-04-05", "Cy", "Bob")]
    await club.load(growing(games[:2], form))
    for rows, added in ((4, "2 matches"), (5, "1 match")):
        await club.env.advance_time(30 * 86_400)
        await club.upload(growing(games[:rows], form))
        (await club("Go on without dates")).shows(f"main: {added}", "Already on the ladder")
        await club("Apply")
    games[2] = ("2025-03-15", "Ann", "Cy")
    await club.env.advance_time(30 * 86_400)
    await club.load(growing(games, form))
    assert sorted(stored_games(club.path)) == sorted(f"{a} beat {b}" for _, a, b in games)


async def test_a_later_file_brings_back_only_what_an_undone_batch_had(club):
    games = [("", "Ann", "Bob"), ("", "Cy", "Di"), ("", "Ann", "Cy"), ("", "Bob", "Di")]
    for rows in (2, 4):
        await club.load(growing(games[:rows], "oldest first"))
    await club.apply("/fix import 1")
    await club.env.advance_time(30 * 86_400)
    (await club.upload(growing(games, "oldest first"))).shows("main: 2 matches", "may be #3", "may be #4")


@pytest.mark.untranslated("Ratings", "Title", "name", "rating")
async def test_a_workbooks_answers_choose_its_sheet_and_a_heading_row_holds_for_one_sheet(club):
    def book(*game):
        return xlsx(Games=[["Uno", "Due"], game], Ratings=[["Title"], ["name", "rating"], ["Zed", 1600]])

    await club.load(book("Ann", "Bob"), columns="winner=Uno, loser=Due")
    (await club.upload(book("Cy", "Di"))).shows("Cy beat Di")
    said = await club.upload(book("Cy", "Di"), columns="header=3", sheet="Games")
    said = (await choose(club, said, "The sheet Ratings")).shows("Zed starts at 1600")
    (await choose(club, said, "The sheet Games")).shows("Cy beat Di")


async def test_headings_that_were_moved_are_found_next_week_and_earlier_answers_are_gone(club):
    top = "Kevät,Sarja,Yksi\nKuka voitti?,Kuka hävisi?,Tulos?\n"
    said = await answer_all(
        club, await club.upload(f"{top}Ann,Bob,3-1\nCy,Di,3-2", columns="winner=Kevät, loser=B"), {}
    )
    said = await choose(club, await choose(club, said, "Take another row"), "Row 2")
    await answer_all(club, said, {"Kuka voitti?": "Winner", "Kuka hävisi?": "Loser"})
    await club("Apply")
    (await club.upload(f"{top}Eve,Fay,3-0")).shows("1 match", "Eve beat Fay")


async def test_headings_with_nothing_below_them_can_be_moved_back(club):
    said = await choose(club, await club.upload("winner,loser\nAnn,Bob"), "Take another row")
    await club("Row 2: Ann, Bob")
    await club("Take another row for the headings, or none")
    (await club("Row 1: winner, loser")).shows("Ann beat Bob")
    assert "Which row" in said


async def test_a_crosstables_round_can_be_ignored_and_a_row_with_no_game_is_named(club):
    said = await club.upload("No,Name,Rd 1,Rd 2\n1,Ann,W3,W2\n2,Bob,W4,L1\n3,Cy,L1,D4\n4,Di,L2,D3\n5,Eve,B,H")
    said = await choose(club, said.shows("4 matches", "Not read: row 6"), "Rd 2")
    (await choose(club, said, "Ignore this column")).shows("2 matches")


@pytest.mark.parametrize(
    "text",
    [
        "date,winner,loser\n2026-01-01,Ann,Bob\n2026-01-01,Cy,Di\nEaster,Di,Ann",
        "date,winner,loser\n2026-01-01,,\n,Ann,Bob\n,Cy,Di\n2026-01-20,,\n,Di,Ann",
        "entered,date,winner,loser\n2026-01-25,1/1/2026,Ann,Bob\n2026-01-25,,Cy,Di\n2026-01-25,1/20/2026,Di,Ann",
    ],
)
@pytest.mark.parametrize("answer", ["date=none", "ignore=date"])
async def test_dates_that_are_not_used_still_show_the_games_that_were_reported(club, text, answer):
    await club.play("Ann>Bob", "Cy>Di")
    await club.env.advance_time(30 * 86_400)
    said = await club.upload(text, columns=answer + ", ignore=entered" * text.startswith("entered"))
    said.shows("main: 1 match", "Already on the ladder", "No dates")


async def test_a_repeat_that_was_counted_is_known_when_its_file_comes_again(club):
    await club.load("winner,loser\nAnn,Bob")
    await club.env.advance_time(30 * 86_400)
    await club.upload(text := "winner,loser\nCy,Di\nEve,Fay\nAnn,Bob")
    await club.apply("Count the repeats too")
    assert "same games" not in (await club.upload(text)).shows("Nothing to add")


async def test_a_game_dated_after_an_undated_import_is_none_of_its_games(club):
    await club.load("winner,loser\nAnn,Bob")
    await club.env.advance_time(90 * 86_400)
    (await club.upload("date,winner,loser\n2026-03-01,Ann,Bob\n2026-03-01,Cy,Di")).shows("main: 2 matches")


async def test_a_rematch_in_chat_does_not_hide_an_undated_batch(club):
    await club.load(text := "date,winner,loser\n2026-01-01,Ann,Bob\n2026-01-01,Cy,Di\n,Eve,Fay", columns="date=none")
    await club.play("Ann>Bob")
    await club.env.advance_time(30 * 86_400)
    (await club.upload(text, columns="date=none")).shows("Nothing to add", "Already on the ladder: rows 2–4")


async def test_a_row_that_its_date_skipped_comes_back_alone(club):
    await club.load("date,winner,loser\n2026-01-01,Ann,Bob")
    await club.load(text := "date,winner,loser\n2026-01-01,Cy,Di\n2026-01-01,Ann,Bob\n,Eve,Fay", columns="date=none")
    await club.apply("/fix import 1")
    await club.env.advance_time(30 * 86_400)
    (await club.upload(text, columns="date=none")).shows("main: 1 match", "may be #2", "may be #3")


async def test_a_stray_blank_takes_no_other_rows_date(club):
    await club.load("date,winner,loser\n2026-01-01,Ann,Bob")
    await club.env.advance_time(30 * 86_400)
    text = "date,winner,loser\n2026-01-01,Cy,Di\n2026-01-01,Eve,Fay\n,Ann,Bob"
    (await club.upload(text, columns="date=none")).shows("main: 3 matches")


async def test_a_history_that_gets_dates_and_a_mended_row_is_asked_about(club):
    games = [("Ann", "Bob"), ("Cy", "Di"), ("Ann", "Cy"), ("Bob", "Di")]
    await club.load(growing([("", *game) for game in games], "newest first"))
    await club.env.advance_time(30 * 86_400)
    dated = [(f"2025-03-0{day}", *game) for day, game in enumerate([("Bob", "Ann"), *games[1:]], 1)]
    (await club.upload(growing(dated, "newest first"))).shows("Nothing to add", "Bob beat Ann, may be #4: Ann beat Bob")


async def test_pasted_rows_use_their_ignored_dates_and_our_export_keeps_its_own(club):
    await club.play("Ann>Bob")
    exported = await club.download("/export matches")
    await club.env.advance_time(30 * 86_400)
    await club("/sheet")
    await club("Form: date,winner,loser\n2026-01-01,Ann,Bob\n2026-01-20,Cy,Di")
    (await club("Go on without dates")).shows("1 match", "Already on the ladder")
    assert "Go on without dates" not in (await club.upload(exported + b",Eve,Fay,1-0")).shows("date is missing")
