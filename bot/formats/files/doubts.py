"""Questions about columns. Doubt comes from what they hold, so it needs no word of any language."""

import re
from collections.abc import Iterable

from bot.errors import Refusal, quoted
from bot.formats.files.columns import FINISHERS, RIVALS, SETS, SETS_IN_HALVES, Layout, Roles
from bot.formats.files.questions import Choice, Question
from bot.formats.files.sheets import Kind, Sheet, squashed
from bot.ratings.figures import listed, ordinal

_NAMING = ("player1", "player2", "partner1", "partner2", "winner", "loser", *FINISHERS, *(name for name, _ in RIVALS))
_MEANINGS = {
    "player1": "First player", "player2": "Second player", "partner1": "First player's partner",
    "partner2": "Second player's partner", "winner": "Winner", "loser": "Loser", "result": "Result",
    "score": "Whole score", "score1": "First player's points", "score2": "Second player's points",
    "draw": "Marks a draw", "forfeit": "Marks a forfeit", "status": "Notes", "date": "Date", "time": "Time of day",
    "colour": "First player's colour or side", "neutral": "Marks neutral ground", "rating": "Starting rating",
    "discord_id": "Discord id", "places": "Finishing order", "round": "Round",
    "game": "Which game (a row a player)", "place": "Place (a row a player)", "points": "Points (a row a player)",
    "side_name": "Team (a row a player)",
    **{role: f"Set {n}" for n, role in enumerate(SETS, 1)},
    **{role: f"Finished {ordinal(n)}" for n, role in enumerate(FINISHERS, 1)},
    **{first: f"Set {n}, first player's points" for n, (first, _) in enumerate(SETS_IN_HALVES, 2)},
    **{second: f"Set {n}, second player's points" for n, (_, second) in enumerate(SETS_IN_HALVES, 2)},
    **{name: f"Player {n} of a free-for-all" for n, (name, _) in enumerate(RIVALS[2:], 3)},
    **{points: f"Player {n}'s points" for n, (_, points) in enumerate(RIVALS[2:], 3)},
}  # fmt: skip
_PLAYERS = ("player1", "player2", "partner1", "partner2", "winner", "loser")
# The likeliest kinds of column first.
_OFFERED: dict[Kind, tuple[str, ...]] = {
    "text": (*_PLAYERS, "result", "draw", "colour", "places", "game", "side_name", "date"),
    "score": ("result", "score"),
    "number": ("score1", "score2", "result", *_PLAYERS, "game", "place", "points", "rating", "side_name", "date"),
    "date": ("date", "game", "result", "player1", "player2", "winner", "loser"),
    "id": ("discord_id", "game", *_PLAYERS),
    "clock": ("time", "score", "game"),
}


def _next_free(roles: Iterable[str], columns: dict[str, int]) -> list[str]:
    return [role for role in roles if role not in columns][:1]


def _set_choices(layout: Layout, reference: str) -> list[Choice]:
    """A column that was taken for the whole score may turn out to be the first set."""
    sheet, columns = layout.sheet, layout.columns
    whole = next((role for role in ("score", "result") if sheet.kinds.get(columns.get(role, -1)) == "score"), None)
    if whole and not columns.keys() & set(SETS):
        first = sheet.reference(columns[whole])
        return [Choice(f"Set 2, after {sheet.title(columns[whole])}", f"set1={first}, set2={reference}")]
    return [Choice(_MEANINGS[role], f"{role}={reference}") for role in _next_free(SETS, columns)]


def about(layout: Layout, index: int) -> Question:
    sheet, columns = layout.sheet, layout.columns
    kind, reference = sheet.kinds.get(index, "text"), sheet.reference(index)
    roles = list(_OFFERED[kind])
    if kind == "text":
        roles += [*_next_free(FINISHERS, columns), *_next_free((name for name, _ in RIVALS[2:]), columns)]
    if kind == "number" and "score2" in columns:
        for further in (*zip(*SETS_IN_HALVES, strict=True), [points for _, points in RIVALS[2:]]):
            roles += _next_free(further, columns)
    choices = _set_choices(layout, reference) if kind in ("score", "clock") else []
    for role in sorted(roles, key=lambda role: role in columns):
        instead = f", not {sheet.title(columns[role])}" if role in columns else ""
        choices.append(Choice(_MEANINGS[role] + instead, f"{role}={reference}"))
    text = f"What is {quoted(sheet.title(index))}? It holds: {sheet.examples(index)}"
    return Question(
        sheet.title(index), text, "columns", (*choices, Choice("Nothing that matters", f"ignore={reference}"))
    )


def unread(layout: Layout, roles: Roles) -> list[int]:
    """Those that hold something, and that nobody has spoken for."""
    order, kinds = list(_OFFERED), layout.sheet.kinds
    spare = kinds.keys() - layout.columns.values() - roles.ignored
    return sorted(spare, key=lambda index: (index not in roles.reopened, order.index(kinds[index]), index))


def _is_headed_like(layout: Layout, index: int, roles: Iterable[str]) -> bool:
    """Player 3 beside Player 1; or no heading, after one that may span two cells."""
    sheet = layout.sheet
    own = squashed(sheet.heading(index))
    read = [layout.columns[role] for role in roles if role in layout.columns]
    if not own:
        return index - 1 in read and any(map(str.isalnum, "".join(sheet.values(index)).strip("vsVS.")))
    stems = {re.sub("[0-9]+|(?<=.)[ab]$", "", squashed(sheet.heading(other))) for other in read}
    return re.sub("[0-9]+|(?<=.)[ab]$", "", own) in stems


def _holds_other_players(layout: Layout, index: int) -> bool:
    sheet = layout.sheet
    naming = {layout.columns[role] for role in _NAMING if role in layout.columns}
    known = {value for column in naming for value in sheet.values(column)}
    rows = sheet.samples[index]
    others = [row for row in rows if row[index] in known and row[index] not in (row[i] for i in naming if i < len(row))]
    return 2 * len(others) >= len(rows)


def _has_a_counterpart(layout: Layout, index: int) -> bool:
    """Partners come in two columns: one beside each side's, or two that hold the same people."""
    sheet, own = layout.sheet, set(layout.sheet.values(index))
    spare = [i for i, kind in sheet.kinds.items() if kind == "text" and i not in layout.columns.values()]
    beside = {layout.columns[role] + 1 for role in ("player1", "player2", "winner", "loser") if role in layout.columns}
    if all(len(value) <= 4 and not value.istitle() for value in own):  # Titles, or countries' codes.
        return False
    shares = any(3 * len(own.intersection(sheet.values(other))) >= len(own) > 2 for other in spare if other != index)
    return shares or (index in beside and len(beside.intersection(spare)) > 1)


def _may_be_a_further_set(layout: Layout, index: int) -> bool:
    """One of two columns of like numbers, straight after those that alone decide the result."""
    sheet, columns = layout.sheet, layout.columns
    read = [columns[role] for pair in (("score1", "score2"), *SETS_IN_HALVES) for role in pair if role in columns]
    if not read or columns.keys() & {"result", "winner"}:
        return False
    start = max(read) + 1 - len(read) % 2
    points = [
        [int(value) if value.isdecimal() else -1 for value in sheet.values(i)]
        for i in (start, start + 1, read[0], read[1])
    ]
    highest = max(points[2] + points[3], default=0)
    return index in (start, start + 1) and all(
        own and 0 <= min(own) <= max(own) <= 2 * highest + 2 for own in points[:2]
    )


def is_doubtful_in_a_roster(layout: Layout, index: int) -> bool:
    """A list of ratings that also holds games would lose them."""
    kind, values = layout.sheet.kinds[index], layout.sheet.values(index)
    results = sum(bool(re.fullmatch(r"(?i)[01½x=]( ?[01½])+|[½x=]|[0-9]+[-+=].{0,3}", value)) for value in values)
    is_unclaimed_id = kind == "id" and "discord_id" not in layout.columns
    return kind == "score" or is_unclaimed_id or 4 * results >= len(values) or _holds_other_players(layout, index)


def is_doubtful(layout: Layout, index: int) -> bool:
    kind, columns = layout.sheet.kinds[index], layout.columns
    if kind == "date":
        return "date" not in columns
    if kind == "score":
        return True
    if kind == "text":
        lacks_a_partner = ("partner1" in columns) != ("partner2" in columns)
        is_twin = _is_headed_like(layout, index, (*_NAMING, "result"))
        return lacks_a_partner or is_twin or _holds_other_players(layout, index) or _has_a_counterpart(layout, index)
    if _may_be_a_further_set(layout, index):
        return True
    numbered = [role for role in _NAMING if layout.sheet.kinds.get(columns.get(role, -1)) == kind]
    return _is_headed_like(layout, index, ("score", "score1", "score2", "result", *SETS, *numbered))


def check_is_a_table(sheet: Sheet) -> None:
    """Refuses what no answer could make readable."""
    first = next(sheet.rows(), None)
    if first is None:
        raise Refusal("There are no games or ratings below the headings. Put one on each row.")
    if not sheet.kinds:
        raise Refusal(
            f"No separator was found in {quoted(' '.join(first[1]))}: each row is one cell. Put commas, semicolons or "
            "tabs between the cells, or paste lines such as Ann - Bob 1-0 into /sheet."
        )
    values = [sheet.values(index) for index in sheet.kinds]
    if sheet.header and all(len(own) == 1 and re.fullmatch(r"[0-9]{3,4}([.,][0-9]+)?", own[0]) for own in values):
        raise Refusal(
            "These look like ratings across one row. Give each player a row, under the headings name and rating."
        )


def check_can_be_completed(layout: Layout, spare: list[int]) -> None:
    """For a layout that does not add up to games or to ratings."""
    sheet, columns = layout.sheet, layout.columns
    winners = sheet.values(columns.get("winner", -1))
    for index in spare if winners and sum(sheet.kinds[i] == "text" for i in spare) == 1 else ():
        if all(winner in cell != winner for winner, cell in zip(winners, sheet.values(index), strict=False)):
            raise Refusal(
                f"{quoted(sheet.title(index))} has several players in one cell: {quoted(sheet.values(index)[0])}. "
                "Give each player, and each score, a column or a row of its own."
            )
    if spare:
        return
    if not columns.keys() & {"player1", "winner"}:
        missing = "No column names the first player. Add one, headed player, even if it is the same name on every row."
    elif not columns.keys() & {"player2", "loser", "game"}:
        missing = "No column names the opponent, or holds a rating. Add one."
    else:
        missing = "No column holds the result, or both sides' points. Add one."
    raise Refusal(f"{missing} I read: {'; '.join(describe(layout))}.")


def describe(layout: Layout) -> list[str]:
    sheet, meanings = layout.sheet, _MEANINGS
    if not layout.columns.keys() & {"player2", "loser"}:
        meanings = meanings | {"player1": "Player"}
    by_index = sorted((index, role) for role, index in layout.columns.items() if role in meanings)
    read = [f"{sheet.title(index)}: {meanings[role][0].lower()}{meanings[role][1:]}" for index, role in by_index]
    rest = [sheet.title(index) for index in sheet.kinds if index not in layout.columns.values()]
    return [*read, f"Not read: {listed(rest, 15)}"] if rest else read


def offer_to_reread(layout: Layout) -> Question:
    sheet = layout.sheet
    choices = [Choice(f"{sheet.title(i)}: {sheet.examples(i)}", f"ask={sheet.reference(i)}") for i in sheet.kinds]
    return Question("Read a column differently", "", "columns", tuple(choices))
