"""Creating and pairing events on a server that does not speak English."""

import json

import pytest

from bot.language import LANGUAGES, speaking
from bot.pairing.boards import Points
from bot.services.events.options import parse_points

pytestmark = pytest.mark.real_languages
FOUR = '"@Ann, @Bob, @Cy, @Di"'


async def speak_german(club):
    await club("/server settings language:de")
    assert club.sql("SELECT count(*) FROM log WHERE details LIKE '%\"de\"%'") == [(1,)]


def logged(club, kind):
    return [json.loads(details) for (details,) in club.sql("SELECT details FROM log WHERE kind = ?", kind)]


@pytest.mark.parametrize("code", LANGUAGES)
@pytest.mark.parametrize("typed", ["1/0,5/0", "1/0.5/0", "1; 0,5; 0", "1 0,5 0", "1, 0,5, 0", "1,0.5,0"])
def test_points_take_either_decimal_mark_in_every_language(code, typed):
    with speaking(LANGUAGES[code]):
        assert parse_points(typed) == Points(1, 0.5, 0)


async def test_a_round_is_posted_after_a_change_of_language(club):
    await club("/event create Cup swiss")
    await club(f"/event add {FOUR}")
    preview = (await club("/event create Again swiss like:Cup")).shows("I copied 4 entrants from Cup")
    assert not club.sql("SELECT id FROM proposals WHERE payload LIKE '%I copied%'")
    await speak_german(club)
    preview.message = preview.messages[-1]
    await club.click("Olga", preview, "Apply")
    assert club.sql("SELECT posted FROM events WHERE name = 'Again'") == [(1,)]


@pytest.mark.parametrize(
    ("kind", "worth"), [("swiss", {"points": 0.5}), ("keizer", {"format": "keizer", "bye": "half-bye"})]
)
async def test_a_bye_is_applied_after_a_change_of_language_and_logged_without_wording(club, kind, worth):
    await club(f"/event create Cup {kind} check_in:true")
    await club(f"/event here {FOUR}")
    await club.apply("/event next")
    preview = await club("/event bye Di 0.5 round:1")
    await speak_german(club)
    await club.click("Olga", preview, "Apply")
    assert logged(club, "give_bye") == [{"event": "Cup", "round": 1, "entrants": [[club.player_id("Di")]], **worth}]


async def test_a_refusal_gives_the_points_of_a_bye_with_a_decimal_comma(club):
    await club("/event create Cup swiss")
    await club(f"/event add {FOUR}")
    await speak_german(club)
    (await club("/event bye Di 0.7")).refuses("0,5")
