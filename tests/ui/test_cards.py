import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.ladder.names import tidy
from bot.ui.cards import card
from bot.ui.text import escape

lines = st.lists(st.tuples(st.sampled_from("a🎲"), st.integers(1, 5000)).map(lambda run: run[0] * run[1]), max_size=30)


@given(lines, st.lists(st.tuples(st.just("Field"), lines), max_size=30))
def test_a_card_is_always_within_discords_limits(description, fields):
    embed = card("Title", description, fields, footer="f" * 3000)
    assert len(embed) <= 6000
    assert len(embed.description) <= 4096
    assert len(embed.fields) <= 25
    assert all(0 < len(field.value) <= 1024 for field in embed.fields)


@given(st.text(alphabet="a1 .*_`~[]()<>#-+\\!|\n", min_size=1, max_size=20).filter(lambda text: "a" in text))
def test_escaped_text_reads_back_as_itself_in_an_independent_parser(text):
    tokens = MarkdownIt().enable("strikethrough").parse(escape(text))
    assert [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]
    assert [(child.type, child.content) for child in tokens[1].children] == [("text", tidy(text))]


@pytest.mark.parametrize(
    "live",
    ["@everyone", "@here", "https://", "discord.gg/", "discordapp.com/invite/", "Discord.COM/invite/", "dsc.gg/", "\u202e"],
)  # fmt: skip
def test_pings_links_and_direction_marks_are_defused(live):
    assert live not in escape(f"x {live}y")
    assert live not in card("Title", footer=f"x {live}y").footer.text
