"""A list of players, with their ratings or their Discord ids."""

import re
from collections.abc import Mapping

from bot.errors import Refusal, quoted
from bot.formats.files.columns import Layout
from bot.formats.files.reading import FileRow, LeftOut, MemberRow, RatingRow, Reading, Unskippable
from bot.formats.files.reasons import Why
from bot.formats.files.sheets import narrowed
from bot.ladder import names
from bot.language import Phrase, tr
from bot.ratings.games import check_ratings

_SUMMARY = re.compile(r"(?i)(club |team |grand )?(totals?|average):?")
_ROUNDED = Phrase("The spreadsheet has rounded the Discord ids. Format that column as text, and paste them again.")


def is_summary(cells: Mapping[str, str]) -> bool:
    return bool(_SUMMARY.fullmatch(cells.get("player1", "")))


def rating_row(name: str, text: str) -> RatingRow:
    number = narrowed(text).replace(",", ".")
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)?", number):
        raise Refusal(tr("I could not read the rating {cell}. Write a number, like 1500.", cell=quoted(text)))
    check_ratings(float(number))
    return RatingRow(names.clean(name), float(number))


def listed_rating(name: str, text: str) -> RatingRow:
    """Reads a rating from a club's list, where “1,650” and “1.650” both mean 1650."""
    return rating_row(name, re.sub(r"^([0-9])[.,'’\s]([0-9]{3})(?![0-9])", r"\1\2", text))


def _discord_id(cell: str) -> int:
    if re.fullmatch(r"[0-9][.,][0-9]+[Ee]\+[0-9]+", cell):
        raise Unskippable(str(_ROUNDED))
    digits = cell.strip("'<@!>")
    if not re.fullmatch("[0-9]{17,19}", digits) or int(digits) >= 2**63:
        raise Refusal(
            tr("{cell} is not a Discord id, which has 17 to 19 digits. Mend it, or empty the cell.", cell=quoted(cell))
        )
    return int(digits)


def _listed(cells: Mapping[str, str]) -> RatingRow | MemberRow:
    if is_summary(cells):
        raise LeftOut(Why.SUMMARY)
    text, rated = cells.get("rating", ""), None
    if text.casefold() not in ("", "-", "unrated", "unr", "n/a", "0"):
        rated = listed_rating(cells["player1"], text)
    if cells.get("discord_id"):
        return MemberRow(
            names.clean(cells["player1"]), _discord_id(cells["discord_id"]), rated.rating if rated else None
        )
    if rated is None:
        raise LeftOut(Why.NO_RATING)
    return rated


def read_roster(layout: Layout, reading: Reading) -> None:
    for number, row in layout.sheet.rows():
        cells = layout.cells(row)
        with reading.at(number):
            layout.check_is_data(row)
            fact = rating_row(cells["player1"], cells["rating"]) if layout.is_our_export else _listed(cells)
            reading.rows.append(FileRow(number, None, fact))
    ids = [row.fact.discord_id for row in reading.rows if isinstance(row.fact, MemberRow)]
    if len(ids) > 1 and not any(discord_id % 100 for discord_id in ids):
        raise Refusal(str(_ROUNDED))
