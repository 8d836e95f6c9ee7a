"""A sheet asks about a new name that may hold a word of its line, and keeps a known name whole."""

from datetime import date

import pytest

from bot.errors import Refusal
from bot.formats.files.typed import read_sheet
from bot.ladder import names
from bot.language import LANGUAGES, speaking
from tests.formats.test_sheet_names import game

pytestmark = pytest.mark.real_languages


def doubtful(line, *known):
    keys = set(map(names.key, known))
    return set(read_sheet(line, date(2026, 3, 18), is_known=lambda name: names.key(name) in keys).doubtful_names)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("eve patzt gegen fay 3:1", "eve patzt"),
        ("Eve Patzt gegen Fay 3:1", "Eve Patzt"),
        ("EVE FELL VS FAY 3-1", "EVE FELL"),
        ("Ann Fell Vs Bob 3-1", "Ann Fell"),
        ("eve 3-1 behind fay", "behind fay"),
        ("eve gegen fay vergeigt 3:1", "fay vergeigt"),
        ("eve - fay triumphiert 3:1", "fay triumphiert"),
        ("Ann - Bob Triumphs 3-1", "Bob Triumphs"),
        ("Ann Nearly Beat Bob", "Ann Nearly"),
        ("Ann Nearly beat Bob", "Ann Nearly"),
        ("Eve Almost beat Fay 3-1", "Eve Almost"),
        ("Ann resigned 1-0", "resigned"),
        ("eve nearly beat fay", "eve nearly"),
        ("Ann beat Bob easily", "Bob easily"),
        ("cy + eve fell vs di + fay 3-1", "eve fell"),
    ],
)
def test_a_word_that_no_list_knows_is_doubted(line, name):
    assert doubtful(line, "Ann", "Bob") == {name}
    assert not doubtful(line, name)
    assert not doubtful(line.replace(name, f'"{name}"'))


@pytest.mark.parametrize(
    "line",
    ["Ann Lee - Bob Ray 1-0", "ann lee - bob ray 1-0", "Ann Lee beat Bob Ray 3-1", "ann lee drew with bob ray",
     "eve vs fay 3-1", "Team 1 vs Team 2 3-1", "Eve B. 3-1 Fay jr", "eve lee\t3-1\tfay", "eve lee, fay ray, 3-1"],
)  # fmt: skip
def test_a_line_that_leaves_no_room_for_a_word_is_not_doubted(line):
    assert not doubtful(line)


@pytest.mark.parametrize("line", ["Ann Lee beat Bob Ray 3-1", "Ann - Bob Ray 1-0", "Ann Lee - Bob Ray 1-3"])
def test_a_newcomer_may_have_a_known_first_name(line):
    assert not doubtful(line, "Ann", "Bob")


async def test_the_organiser_mends_the_line_or_says_that_they_are_names(club):
    await club("Olga: /sheet")
    said = (await club("Form: eve patzt gegen fay 3:1\nGus Lee vs Hal 3-1")).shows("“eve patzt” and “Gus Lee”")
    assert "Apply" not in said.buttons
    await club("Mend the sheet")
    (await club("Form: eve - fay 1:3\nGus Lee vs Hal 3-1")).shows("New here: “Gus Lee”.")
    await club("Yes, only names")
    await club("Apply")
    assert await club.ratings() == {"fay": 1516, "eve": 1484, "Gus Lee": 1516, "Hal": 1484}  # K 32, level ratings.
    await club("Olga: /sheet")
    assert "Apply" in (await club("Form: Gus Lee vs fay 3-1")).buttons


async def test_many_names_are_asked_about_in_turn(club):
    await club("Olga: /sheet")
    await club("Form: " + "\n".join(f"Eve Lee{n}, Jr vs Fay Ray{n}=x 3-1" for n in range(15)))
    (await club("Yes, only names")).shows("Lee14")
    assert "Apply" in (await club("Yes, only names")).buttons


@pytest.mark.parametrize("name", ["the beat boys", "by the way", "us vs them", "with love", "Wham!", "Acme Inc."])
@pytest.mark.parametrize(
    ("form", "meant"),
    [("{} beat {}", "{} > {}"), ("{} lost to {} 1-3", "{} < {} 1-3"), ("{} drew {}", "{} = {}"),
     ("{} 3-1 {}", "{} > {} 3-1"), ("{} schlägt {}", "{} > {}")],
)  # fmt: skip
def test_a_known_name_is_never_cut(name, form, meant):
    for first, second in (name, "ann"), ("ann", name):
        assert game(form.format(first, second), name) == meant.format(first, second)


def test_a_new_name_that_may_begin_inside_the_verb_is_refused():
    with pytest.raises(Refusal, match="can be read in two ways"):
        game("ann beat by the way")
    assert game("Ann beat By The Way") == "Ann > By The Way"
    assert game("ann beat by the way", "the way") == "ann < the way"
    with pytest.raises(Refusal, match="needs double quotes"):
        game("the beat boys beat ann")


@pytest.mark.parametrize("line", ["Ann - Bob D", "Ann\tBob\td"])
def test_a_lone_d_is_refused_where_it_may_be_a_defeat(line):
    assert game(line) == "Ann = Bob"
    for code in "es", "fr", "pt-BR":
        with speaking(LANGUAGES[code]), pytest.raises(Refusal, match="½-½"):
            game(line)


@pytest.mark.parametrize("line", ["ann lee patzt gegen bob ray 3:1", "Ann Lee - Bob Ray Won 3-1"])
def test_a_word_beside_a_known_name_of_two_words_is_still_refused(line):
    with pytest.raises(Refusal, match="more in it than two names"):
        game(line, "Ann Lee", "Bob Ray")
