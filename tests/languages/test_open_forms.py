"""A form that is open while the server changes its language."""

import pytest

from tests.club import Said

pytestmark = pytest.mark.real_languages


@pytest.mark.parametrize(("code", "word"), [("de", "mit"), ("es", "Con")])
async def test_the_report_form_takes_the_word_of_its_own_hint(club, code, word):
    await club("/ladder board")
    await club(f"/server settings language:{code}")
    opened = await club("Ann: Report")
    await club("/server settings language:en")
    filled = {"result": "win", "guests": f"Ivo, Jun, {word} Kit"}
    Said(await club.members["Ann"].submit_modal(opened.result, filled)).shows("Ann + Kit beat Ivo + Jun")
