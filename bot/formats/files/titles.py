"""Whether a column headed Game or Title holds what was played, such as Azul, or something else, such as an id."""

import re
from collections import defaultdict
from collections.abc import Collection
from itertools import groupby

from bot.formats.files.columns import HEADINGS, NAMING, Layout
from bot.formats.files.sheets import squashed

_NUMBERED = "game|match|play|round|table|board|set|leg|no|nr|spiel|partie|runde|tisch"
_NO_TITLE = re.compile(
    rf"""(?ix) ({_NUMBERED})(\W*[0-9].*|\W+[a-z])
    | .?|[a-z]?\W*[0-9].{{0,8}}(?<![a-z]{{2}})       # A, g1, #12, R1-B2
    | (?=\S*[0-9])\S{{12,}} | https?:.*              # A key or an address
    | ((semi|quarter)\W?)?finals?\W*[0-9]* | [qs]f\W*[0-9]*
    | first|second|third|decider | win|won|loss|lost|draw|yes|no|true|false|played|forfeit|home|away
    | [wa]?[gifcn]m | mrs?\.? | ms\.? | dr\.?        # A person's title
    """
)
_AN_EVENT = re.compile(r"(?i)\b(open|championships?|cup|tournament|night)$")
_MOST_SEQUELS = 3
_SURELY_REPEATED = 100  # A club that has played this many times has played something twice.


def _names_players(cell: str, players: list[str]) -> bool:
    """Whether the cell is one of its row's players, as a winner is, or holds two of them, as in Ann v Bob."""
    return cell in players or sum(player in cell for player in filter(None, players)) > 1


def _counted_off(values: Collection[str]) -> set[str]:
    """Returns the values that only a counter tells apart, like Friendly 1 and Friendly 2, but not Tekken 7 and 8."""
    by_stem = defaultdict(list)
    for value in values:
        by_stem[re.sub("[0-9]+", "", value)].append(value)
    return {
        value
        for alike in by_stem.values()
        if len(alike) > _MOST_SEQUELS or (len(alike) > 1 and any(re.search(r"\b0*1\b", own) for own in alike))
        for value in alike
    }


def holds_titles(layout: Layout, index: int) -> bool:
    """Whether most of the column's different values are names of games."""
    rows, naming = layout.sheet.samples.get(index, []), layout.indexes(NAMING)
    values = {row[index] for row in rows}
    is_a_key = len(values) > 2 and len(set(map(len, values))) == 1 and all(re.fullmatch(r"\w{8,}", v) for v in values)
    if len(values) == len(rows) and ((is_a_key and not all(map(str.istitle, values))) or len(rows) >= _SURELY_REPEATED):
        return False
    of_players = {row[index] for row in rows if _names_players(row[index], [row[i] for i in naming if i < len(row)])}
    named = [
        value
        for value in values - of_players - _counted_off(values)
        if any(map(str.isalpha, value)) and not (_NO_TITLE.fullmatch(value[:100]) or _AN_EVENT.search(value[-20:]))
    ]
    return bool(named) and 2 * len(named) >= len(values)


def _may_tell_more(layout: Layout, index: int) -> bool:
    """Whether an unread column could be the opponent, or could say which rows are one game."""
    values = layout.sheet.values(index)
    return layout.sheet.kinds[index] == "text" or 2 * sum(1 for _ in groupby(values)) <= len(values)


def with_shared_column(layout: Layout) -> Layout:
    """In a sheet with a row a player, one column may both name what was played and keep a game's rows together."""
    sheet, columns = layout.sheet, layout.columns
    if layout.has("game") and not (layout.has("title") or "title" in layout.chosen):
        is_shared = squashed(sheet.heading(columns["game"])) in HEADINGS["title"] and holds_titles(
            layout, columns["game"]
        )
        return layout._replace(columns=columns | {"title": columns["game"]}) if is_shared else layout
    is_by_player = layout.has("title", "player1") and not layout.indexes(("player2", "loser", "rating", "discord_id"))
    if not is_by_player or layout.has("game") or "game" in layout.chosen:
        return layout
    unread = sheet.kinds.keys() - columns.values() - set(layout.answered)
    if any(_may_tell_more(layout, index) for index in unread):
        return layout
    return layout._replace(columns=columns | {"game": columns["title"]})
