"""Which side of a row's game had White, or played at home."""

from collections.abc import Mapping

from bot.formats.files.columns import BLACK, WHITE, Layout
from bot.formats.files.questions import Choice
from bot.formats.files.words import Vocabulary, word_of
from bot.language import tr

_HOME = (*WHITE, "home", "host", "heim")
_AWAY = (*BLACK, "away", "visitor", "gast")
# What a colour or venue cell says of the first-named player, as the side that was at home.
_STATED: dict[str, int | None] = {
    **dict.fromkeys(("", "-", "n", "neutral", "neither")),
    **dict.fromkeys((*_HOME, "w", "h", "first"), 0),
    **dict.fromkeys((*_AWAY, "b", "a", "second"), 1),
}


def states_sides(values: list[str]) -> bool:
    """A venue column may as well hold the names of places."""
    return 2 * sum(word_of(value) in _STATED for value in values) >= len(values)


def home_by_headings(layout: Layout) -> int | None:
    """Being named first is not a side, so only headings such as white and away count."""
    first, second = layout.heading("player1"), layout.heading("player2")
    first_is_home = first.startswith(_HOME) or second.startswith(_AWAY)
    second_is_home = second.startswith(_HOME) or first.startswith(_AWAY)
    if first_is_home == second_is_home:
        return None
    return 0 if first_is_home else 1


def home_of(cells: Mapping[str, str], by_headings: int | None, vocabulary: Vocabulary) -> int | None:
    cell = cells.get("colour", "")
    if vocabulary.is_marked(cells, "neutral") or word_of(cell) == "neutral":
        return None
    if by_headings is not None:  # Beside home and away columns, an A or a B is a pitch or a table.
        return by_headings
    word = word_of(cell) if word_of(cell) in _STATED else vocabulary.meaning(cell)
    if word is None or word not in _STATED:
        raise vocabulary.unknown(
            "colour",
            cell,
            Choice(tr("White or home", context="side"), "white"),
            Choice(tr("Black or away", context="side"), "black"),
            Choice(tr("Neither", context="side"), "neither"),
        )
    return _STATED[word]
