"""An event's figures in a language with a decimal comma: shown with it, read back from forms, and stored without."""

import json

import pytest

from bot.language import LANGUAGES, speaking, tr

pytestmark = pytest.mark.real_languages


def in_german(label):
    with speaking(LANGUAGES["de"]):
        return tr(label)


async def test_a_series_scale_that_was_previewed_in_english_is_applied_in_german(club):
    preview = await club("/series settings Tour points:10/7.5/5 best:3")
    await club("/server settings language:de")
    (await club.click("Olga", preview, "Apply")).shows("10/7,5/5")
    ((details,),) = club.sql("SELECT details FROM log WHERE details LIKE '%Tour%'")
    assert json.loads(details)["settings"] == {"points": [10, 7.5, 5], "best": 3}


async def test_the_options_form_reads_its_own_decimal_comma_back(club):
    await club("/server settings language:de")
    await club("/event create Cup swiss bye_points:0.5")
    form = await club(in_german("Options"))
    assert "'0,5'" in repr(form.result.modal)
    await club('Form: bye_points:"0,5" series:Tour')
    ((details,),) = club.sql("SELECT details FROM log ORDER BY id DESC LIMIT 1")
    assert json.loads(details)["settings"] == {"series": "Tour"}
