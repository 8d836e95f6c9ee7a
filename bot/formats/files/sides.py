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
_WHITE_CELLS = (*WHITE, "blanc", "blanco", "blanca", "branco", "branca")
_BLACK_CELLS = (*BLACK, "noir", "negro", "negra", "preto", "preta")
# Under these headings B is White: blancs, blancas or brancas.
_WHERE_B_IS_WHITE = {"couleur", "cor", "joueur", "jugador", "jogador", "adversaire", "oponente", "adversario"}


def _colours(layout: Layout) -> dict[str, int]:
    """Returns the side of each word and letter for a colour. The letters depend on the sheet's language."""
    headings = {layout.heading(role) for role in ("colour", "player1", "player2")}
    cells = set(map(word_of, layout.values("colour")))
    if "w" not in cells and (headings & _WHERE_B_IS_WHITE or cells in ({"b", "n"}, {"b", "p"})):
        letters = {"b": 0, "n": 1, "p": 1}
    else:
        letters = {"b": 1, "s": 1} if "farbe" in headings else {"b": 1}
    return dict.fromkeys(_WHITE_CELLS, 0) | dict.fromkeys(_BLACK_CELLS, 1) | letters


def stated_sides(layout: Layout) -> Mapping[str, int | None]:
    """Returns what each cell that a sheet's colour column may hold says of the first-named player."""
    return {**_STATED, **_colours(layout)}


def words_for_black(layout: Layout) -> set[str]:
    return {word for word, side in _colours(layout).items() if side == 1}


def states_sides(values: list[str], stated: Mapping[str, int | None] = _STATED) -> bool:
    """A venue column may as well hold the names of places."""
    return 2 * sum(word_of(value) in stated for value in values) >= len(values)


def home_by_headings(layout: Layout) -> int | None:
    """Being named first is not a side, so only headings such as white and away count."""
    first, second = layout.heading("player1"), layout.heading("player2")
    first_is_home = first.startswith(_HOME) or second.startswith(_AWAY)
    second_is_home = second.startswith(_HOME) or first.startswith(_AWAY)
    if first_is_home == second_is_home:
        return None
    return 0 if first_is_home else 1


def home_of(
    cells: Mapping[str, str], by_headings: int | None, stated: Mapping[str, int | None], vocabulary: Vocabulary
) -> int | None:
    cell = cells.get("colour", "")
    if vocabulary.is_marked(cells, "neutral") or (cell and word_of(cell) == "neutral"):
        return None
    if by_headings is not None:  # Beside home and away columns, an A or a B is a pitch or a table.
        return by_headings
    word = word_of(cell) if word_of(cell) in stated else vocabulary.meaning(cell)
    if word is None or word not in stated:
        raise vocabulary.unknown(
            "colour",
            cell,
            Choice(tr("White or home", context="side"), "white"),
            Choice(tr("Black or away", context="side"), "black"),
            Choice(tr("Neither", context="side"), "neither"),
        )
    return stated[word]
