import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import Refusal
from bot.formats.games import parse_games

FORMS = {
    1.0: ["{} win", "{} W", "{}:1", "+{}", "{} 1", "beat {}", "{}+", "{}w", "{} 1.0"],
    0.5: ["{} draw", "{} d", "{}:½", "={}", "{} 0,5", "{} 0.5", "{} 1/2", "drew with {}", "{}="],
    0.0: ["{} loss", "{} l", "{}:0", "-{}", "{} 0", "lost to {}", "−{}"],
}


def read(text):
    return [(game.opponent, game.score) for game in parse_games(text)]


@pytest.mark.parametrize(
    "text",
    [
        "1450 win, 1520 draw, 1380 loss",
        "1450 w 1520 d 1380 l",
        "1450:1; 1520:½; 1380:0",
        "+1450 =1520 -1380",
        "1450 1,1520 0,5,1380 0",
    ],
)
def test_the_documented_forms(text):
    assert read(text) == [(1450, 1), (1520, 0.5), (1380, 0)]


@given(st.lists(st.tuples(st.integers(100, 4000), st.sampled_from(list(FORMS))), min_size=1, max_size=20), st.randoms())
def test_any_mix_of_forms_reads_back(games, dice):
    text = dice.choice([", ", "; ", " ", "\n", ","]).join(
        dice.choice(FORMS[score]).format(rating) for rating, score in games
    )
    assert read(text) == games


@given(st.text(alphabet="0145 ,.;:+-=/½wdlnaife", max_size=25) | st.text())
def test_any_text_gives_sane_games_or_a_refusal(text):
    try:
        games = parse_games(text)
    except Refusal as refusal:
        assert "1450 win" in str(refusal)
    else:
        assert all(100 <= game.opponent <= 4000 and game.score in FORMS for game in games)


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("1450 win, 1520", "“1520”"), ("1450 1-0", "1450 1-0"), ("1450 -1380", "1450 -1380"), ("+1450 loss", "“loss”"),
        ("nan win", "nan"), ("inf win", "inf"), ("1e999 win", "1e999"), ("99999 win", "99999"), ("1450 1,5", "“5”"),
        ("1,450 win", "1,450"), ("1450 2", "1450 2"), ("1450-1", "1450-1"), ("", "no games"), ("1400/30 win", "slash"),
        ("+1500 " * 101, "more than 100"),
    ],
)  # fmt: skip
def test_what_is_unreadable_is_quoted_back(text, quote):
    with pytest.raises(Refusal) as refusal:
        parse_games(text)
    assert quote in str(refusal.value)


@pytest.mark.parametrize(
    "text", ["1720 - win, 1580 - draw", "1720 (W) 1580 (D)", "1720-W; 1580-D", "R1 1720 W R2 1580 D"]
)
def test_games_as_players_copy_them_from_a_results_page(text):
    assert [(game.opponent, game.score) for game in parse_games(text)] == [(1720, 1), (1580, 0.5)]


def test_a_result_by_colour_does_not_say_who_won():
    with pytest.raises(Refusal, match="not which you had"):
        parse_games("1720 1-0")
