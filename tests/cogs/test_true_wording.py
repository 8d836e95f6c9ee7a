"""Cards say only what is so, and offer only what the club can use."""

import pytest

from bot.demo.lines import fields_of
from bot.ladder.styles import KINDS


async def of_kind(club, kind):
    await club.play("Ann>Bob")
    if kind:
        for line in ("/setup", f"Olga: {KINDS[kind].title.english}", "Apply"):
            await club(line)


def options(said):
    return [option.label for menu in said.menus for option in menu.options]


async def test_counting_by_itself_is_one_choice_and_shows_its_hours_only_while_it_is_on(club):
    hours = "Hours until one counts by itself · now 48"
    said = await club("/ladder settings")
    assert hours not in options(said)
    assert "K in provisional games" not in said
    said = await club("The other side confirms, or they count after 48 hours")
    assert hours in options(said)
    (await club("Ann: /report @Bob win")).shows("It counts by itself")
    assert hours not in options(await club("The other side confirms"))


@pytest.mark.parametrize("kind", [None, "chess", "esports", "table tennis"])
async def test_only_a_club_that_may_play_chess_is_offered_fide(club, kind):
    await of_kind(club, kind)
    for line in ("/ladder settings", "/help"):
        assert any("FIDE" in label for label in options(await club(line))) == (kind in (None, "chess"))
    (await club("/ladder settings system:fide")).shows("FIDE")
    (await club('/help topic:"a first rating"')).shows("FIDE")


async def test_a_chess_club_gets_a_chess_score_as_its_example(club):
    await of_kind(club, "chess")
    await club("Cy: /help")
    assert fields_of((await club("Cy: Report")).result)["score"]["placeholder"] == "1-0, or 2½-1½"
    (await club("Form: opponents:Di result:win score:2½-1½")).shows("Cy beat Di 2.5-1.5")


async def test_players_are_brought_in_only_once_set_up_is_applied(club):
    assert (await club("/setup")).buttons == ["Apply"]
    assert (await club("Apply")).shows("All set").buttons == ["Import a spreadsheet", "Paste players"]


@pytest.mark.parametrize(("guest", "is_offered"), [("Ivo", False), ("Ann Price", True)])
async def test_match_players_is_offered_only_if_a_guest_looks_like_a_member(club, guest, is_offered):
    await club.play("Ann>Bob")
    assert ("Match players" in await club.load(f"winner,loser\n{guest},Jun")) == is_offered
    if is_offered:
        (await club("Match players")).shows("The guest Ann Price may be Ann")


async def test_an_organiser_confirms_her_own_table_in_pending_and_overrules_nobody(club):
    await club("/report-group places:@Olga > @Ann > @Bob > @Cy")
    await club("Cy: Confirm")
    await club("/pending")
    told = "The organiser played in it, and Ann and Bob had not answered."
    (await club("Confirm #1")).shows("Preview", told)
    (await club("Apply")).shows("Change made", told)
    assert "overruled" not in club.public_text()


async def test_a_dispute_after_the_preview_is_not_passed_off_as_silence(club):
    for line in ("/report @Ann win", "/pending", "Confirm #1", "Ann: Dispute"):
        await club(line)
    said = (await club("Apply")).shows("Things have changed")
    assert not [label for label in said.buttons if label.startswith("Confirm")]


async def test_an_edit_says_that_it_removes_a_score(club):
    await club('/record @Ann @Bob win score:"11-7 11-4"')
    (await club("/fix edit 1 result:loss")).shows("The score 11-7 11-4 no longer fits", "add the score option")
    for rest in ('result:loss score:"7-11 4-11"', "score:none", "opponent:@Cy"):
        assert "no longer fits" not in (await club(f"/fix edit 1 {rest}")).shows("Preview")


async def test_a_report_says_whether_one_confirm_is_enough(club):
    (await club("Ann: /report @Bob win partner:@Di opponent_partner:@Cy")).shows("Waiting for Bob or Cy.")
    (await club("Ann: /report-group places:@Ann > @Bob > @Cy")).shows("Waiting for Bob and Cy.")
    await club("/ladder settings confirmation:anyone")
    (await club("Ann: /match 2")).shows("Waiting for Bob or Cy.")


@pytest.mark.parametrize(
    ("score", "line"), [("11-7 9-11 11-5", "Sets: 2 won, 1 lost"), ("21-15", "Points: 21 for, 15 against")]
)
async def test_a_racket_clubs_profile_calls_sets_sets(club, score, line):
    await of_kind(club, "table tennis")
    await club(f'/record @Cy @Di win score:"{score}"')
    (await club("Cy: /profile")).shows(line)


async def test_a_preview_counts_the_ratings_that_barely_move(club):
    await club.play("Ann>Bob", "Bob>Cy", "Cy>Di", "Di>Olga")
    said = (await club("/fix void 1")).shows("2 ratings move by under 0.1")
    assert "Olga" not in said


async def test_a_shared_table_has_drawn_only_if_the_club_has_draws(club):
    await of_kind(club, "table tennis")
    assert b"Drawn" not in await club.download("/export standings format:html")
    assert "draws" in (await club.table())["Ann"]
    await club.play("Cy=Di")
    assert b"Drawn" in await club.download("/export standings format:html")
