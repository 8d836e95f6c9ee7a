"""Which side of a row's game had White, or played at home."""

from collections.abc import Mapping

from bot.formats.files.columns import Layout
from bot.ladder import names

_HOME = ("white", "home", "host", "weiss", "heim", "blancs", "blancas")
_AWAY = ("black", "away", "visitor", "schwarz", "gast", "noirs", "negras")
# What a colour or venue cell says of the first-named player, as the side that was at home.
_STATED: dict[str, int] = {
    **dict.fromkeys((*_HOME, "w", "h", "first"), 0),
    **dict.fromkeys((*_AWAY, "b", "a", "second"), 1),
}
_YES = ("true", "yes", "y", "1", "x", "neutral", "wahr", "vrai", "ja")


def home_by_headings(layout: Layout) -> int | None:
    """Being named first is not a side, so only headings such as white and away count."""
    first, second = layout.heading("player1"), layout.heading("player2")
    first_is_home = first.startswith(_HOME) or second.startswith(_AWAY)
    second_is_home = second.startswith(_HOME) or first.startswith(_AWAY)
    if first_is_home == second_is_home:
        return None
    return 0 if first_is_home else 1


def home_of(cells: Mapping[str, str], by_headings: int | None) -> int | None:
    stated = names.key(cells.get("colour", ""))
    if cells.get("neutral", "").casefold() in _YES or stated == "neutral":
        return None
    # Beside home and away columns, an A or a B is a pitch or a table.
    return _STATED.get(stated) if by_headings is None else by_headings
