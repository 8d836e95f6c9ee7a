"""Reports, disputes and Lichess in other languages: what is stored or sent stays as it is in English."""

import pytest
from aiohttp import web

from bot.language import LANGUAGES, speaking, tr
from tests.club import Club

pytestmark = pytest.mark.real_languages


async def switch_to(club, code):
    (await club(f"Olga: /server settings language:{code}")).shows(LANGUAGES[code].name)


async def press(club, member, said, position):
    return await club.click(member, said, said.buttons[position])


def state(club):
    return club.sql("SELECT status, score FROM matches ORDER BY number")


@pytest.mark.parametrize(("before", "after"), [("de", "en"), ("en", "fr")])
async def test_confirm_works_after_a_change_of_language(club, before, after):
    await switch_to(club, before)
    report = await club("Ann: /report @Bob win score:2,5-1,5 game:Azul")
    await switch_to(club, after)
    await club("Bob: Confirm")
    assert state(club) == [("counted", "2.5-1.5")]
    assert ("2,5-1,5" if after == "fr" else "2.5-1.5") in club.now_showing(report)


async def test_a_held_question_is_answered_after_a_change_of_language(club):
    await club("Ann: /report @Bob win score:2.5-1.5")
    await switch_to(club, "de")
    question = await club("Bob: /report @Ann loss score:1,5-2,5")
    await switch_to(club, "en")
    (await press(club, "Bob", question, 0)).shows("#1 counts")
    assert state(club) == [("counted", "2.5-1.5")]


async def test_a_disputed_score_is_stored_with_a_decimal_point(club):
    await club("Ann: /report @Bob win")
    await switch_to(club, "de")
    await club("Bob: Dispute")
    await club("Bob: Another score")
    (await club("Form: 2,5-1,5")).shows("1,5-2,5")
    ((correction,),) = club.sql("SELECT correction FROM matches")
    assert '"1.5-2.5"' in correction
    assert b"2,5" not in club.stored_bytes()


async def test_a_settled_dispute_keeps_its_reason_as_a_key(club):
    await club("Ann: /report @Bob win")
    await club("Bob: Dispute")
    await club("Bob: Draw")
    await club("Olga: /pending")
    choices = await club("Olga: Change #1")
    await switch_to(club, "de")
    await press(club, "Olga", choices, 1)
    await club("Olga: Apply")
    assert b"dispute settled" in club.stored_bytes()
    await switch_to(club, "en")
    (await club("/match 1")).shows("Ann drew with Bob", "“dispute settled”")


async def test_ratings_that_can_be_undone_are_told_apart_from_their_commas(club):
    await club.play("Ann>Bob")
    for rating in (1600.5, 1700.25):
        await club.apply(f"/fix rating @Ann {rating}")
    await switch_to(club, "de")
    (await club("/fix rating @Ann 1600 undo:true")).shows("1600,5; 1700,25")


@pytest.mark.parametrize(
    ("code", "word"), [("de", "mit"), ("de", "with"), ("es", "con"), ("fr", "avec"), ("pt-BR", "Com")]
)
async def test_a_guest_partner_is_marked_in_the_servers_language_or_in_english(club, code, word):
    await club("/ladder board")
    await switch_to(club, code)
    await club("Ann: Report")
    await club(f"Form: result:win guests:Ivo, Jun {word} Kit")
    await switch_to(club, "en")
    (await club("/match 1")).shows("Ann + Kit beat Ivo + Jun")


async def test_another_languages_word_for_a_partner_is_part_of_a_name(club):
    await club("/ladder board")
    await club("Ann: Report")
    (await club("Form: result:win guests:Con Murphy")).shows("Ann beat Con Murphy")


async def test_lichess_is_asked_the_same_in_every_language(club):
    await club.link_accounts("Ann", "Bob")
    await club.play_online("Ann", "Bob")
    asked = []
    for code in ("en", "de"):
        await switch_to(club, code)
        listing = await club("Ann: /lichess report")
        request = club.lichess.requests[-1]
        asked.append(
            (request.path, dict(request.headers), {**request.query, "since": request.query["since"].isdigit()})
        )
    assert asked[0] == asked[1]
    assert listing.menus[0].options[0].label.endswith(" · Do 00:05")


async def test_each_server_hears_of_a_pause_in_its_own_language(club):
    async def slow_down(request):
        return web.Response(status=429)

    other = await Club.found(club.env, club.users)
    await other("Ann: /lichess link ann_plays")
    await club("Ann: /lichess link ann_plays")
    await switch_to(club, "de")
    club.lichess.answer = slow_down
    with speaking(LANGUAGES["de"]):
        in_german = tr("Lichess has asked me to slow down, so nothing was saved. Try again in a minute.")
    (await club("Ann: Check")).shows(in_german)
    (await other("Ann: Check")).refuses("Lichess has asked me to slow down", "seconds")
    assert len(club.lichess.requests) == 1
