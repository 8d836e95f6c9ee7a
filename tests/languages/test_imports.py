"""What an import reads, holds and stores is the same in every language."""

import json
from datetime import date
from gettext import NullTranslations

import pytest

from bot.errors import Refusal
from bot.formats.files.player_lists import read_players
from bot.formats.files.questions import Asking, Hints
from bot.formats.files.reasons import Why
from bot.formats.files.uploads import read_file
from bot.formats.files.writing import write_xlsx
from bot.language import LANGUAGES, speaking, tr

pytestmark = pytest.mark.real_languages
GERMAN = LANGUAGES["de"]
TODAY = date(2026, 1, 1)
HALVES = "date,home,away,score\n2025-03-14,Ann,Bob,2.5-1.5\n2025-03-15,Cy,Di,0.5-3.5"


class OneWord(NullTranslations):
    """A catalogue in which no two messages can be told apart."""

    def gettext(self, *_):
        return "Wort"

    pgettext = ngettext = npgettext = gettext


@pytest.fixture
def one_word(monkeypatch):
    monkeypatch.setitem(vars(GERMAN), "translations", OneWord())
    with speaking(GERMAN):
        yield


async def speak_german(club):
    said = await club("Olga: /server settings language:de")
    if "Apply" in said.buttons:
        await club.click("Olga", said, "Apply")


async def apply_in_german(club, preview):
    with speaking(GERMAN):
        label = tr("Apply")
    return await club.click("Olga", preview, label)


def stored_scores(club):
    return [score for (score,) in club.sql("SELECT score FROM matches ORDER BY number")]


async def test_a_question_is_held_without_wording_and_answered_in_another_language(club):
    question = (await club.upload("winner,loser,score\nAnn & Bob,Cy & Di,3-1")).shows("one name, or partners?")
    ((payload,),) = club.sql("SELECT payload FROM proposals")
    topic, text, _, choices, _ = json.loads(payload)["asked"][0]
    assert (topic, text, choices) == ("", "", [["", "&", None], ["", "not &", None]])
    await speak_german(club)
    await apply_in_german(club, (await club.click("Olga", question, "Partners: Ann + Bob")).shows("Ann + Bob"))
    assert stored_scores(club) == ["3-1"]


async def test_a_preview_is_applied_after_a_change_of_language(club):
    preview = (await club.upload(HALVES)).shows("14 Mar 2025", "2.5-1.5")
    await speak_german(club)
    await club.click("Olga", preview, "Apply")
    assert stored_scores(club) == ["2.5-1.5", "0.5-3.5"]


async def test_a_file_that_was_imported_in_english_is_recognised_in_german(club):
    await club.load(HALVES)
    await speak_german(club)
    preview = await club.upload(f"{HALVES}\n2025-03-16,Ann,Cy,3.5-0.5")
    await apply_in_german(club, preview.shows("16. März 2025", "3,5-0,5"))
    assert stored_scores(club) == ["2.5-1.5", "0.5-3.5", "3.5-0.5"]


async def test_a_starting_rating_is_previewed_with_a_decimal_comma(club):
    await speak_german(club)
    await apply_in_german(club, (await club.upload("name,rating\nEve,1650.5")).shows("1650,5"))
    assert await club.ratings() == {"Eve": 1650.5}


@pytest.mark.parametrize(
    "text",
    [
        "Ann 1650.5\nBob 950.25",
        "Ann 1650,5\nBob 950,25",
        "1650,5 Ann\n950,25 Bob",
        "Ann (1650,5)\nBob;950,25",
        "Ann,1650,5\nBob,950,25",
        "Ann 1650,5, Bob 950,25",
        "1. Ann 1650,50\n2. Bob 950,25",
    ],
)
def test_a_listed_rating_may_have_a_decimal_comma(text):
    reading, unrated = read_players(text, TODAY, Hints())
    assert ([row.fact for row in reading.rows], unrated) == ([("Ann", 1650.5), ("Bob", 950.25)], [])


def test_reasons_that_are_worded_alike_stay_apart_and_lose_no_row(one_word):
    reading = read_file(b"white,black,result\nAnn,Bob,1-0\nCy,Di,*\nAnn,Cy,+/-", Hints(), TODAY)
    assert reading.dropped == {Why.UNPLAYED: [3], Why.FORFEIT: [4]}
    assert reading.left_out == {"Wort": [3, 4]}


def test_questions_that_are_worded_alike_are_each_asked_once(one_word):
    with pytest.raises(Asking) as raised:
        read_file(b"white,black,result\nAnn,Bob,zork\nCy,Di,blip\nAnn,Cy,zork", Hints(), TODAY)
    assert [question.choices[0].value for question in raised.value.questions] == ["zork=first", "blip=first"]


def test_a_workbook_gives_the_same_cells_in_any_language(one_word):
    book = write_xlsx([("home", "away", "home score", "away score"), ("Ann", "Bob", 2.5, 1.5)], "games")
    assert [row.fact.score for row in read_file(book, Hints(), TODAY).rows] == ["2.5-1.5"]


def test_a_damaged_workbook_is_refused_in_the_spoken_language(one_word):
    with pytest.raises(Refusal, match=r"^Wort Wort$"):
        read_file(b"PK\x03\x04 and no more", Hints(), TODAY)


def test_broken_json_is_refused_by_its_place_since_the_parser_speaks_only_english():
    with pytest.raises(Refusal, match="broken at line 2, column 12"):
        read_file(b'[{"winner": "Ann",\n  "loser": }]', Hints(), TODAY)
