"""What a column can mean, in the organiser's words, and the question that offers those meanings."""

from collections.abc import Collection, Iterable
from itertools import chain, groupby

from bot.errors import quoted
from bot.formats.files.columns import FINISHERS, NAMING, RIVALS, SETS, SETS_IN_HALVES, Layout
from bot.formats.files.questions import ASK, Asking, Choice, Question
from bot.formats.files.words import is_yes_or_no
from bot.language import Phrase, tr
from bot.words import capitalised, listed, ordinal, with_label

# As they follow a column's heading and a colon. A menu capitalises them.
_MEANINGS = {
    "player1": Phrase("first player", context="what a column holds"),
    "player2": Phrase("second player", context="what a column holds"),
    "partner1": Phrase("first player's partner", context="what a column holds"),
    "partner2": Phrase("second player's partner", context="what a column holds"),
    "winner": Phrase("winner", context="what a column holds"),
    "loser": Phrase("loser", context="what a column holds"),
    "result": Phrase("result", context="what a column holds"),
    "score": Phrase("whole score", context="what a column holds"),
    "score1": Phrase("first player's points", context="what a column holds"),
    "score2": Phrase("second player's points", context="what a column holds"),
    "draw": Phrase("marks a draw", context="what a column holds"),
    "forfeit": Phrase("marks a forfeit", context="what a column holds"),
    "status": Phrase("notes", context="what a column holds"),
    "date": Phrase("date", context="what a column holds"),
    "time": Phrase("time of day", context="what a column holds"),
    "colour": Phrase("first player's colour or side", context="what a column holds"),
    "neutral": Phrase("marks neutral ground", context="what a column holds"),
    "rating": Phrase("starting rating", context="what a column holds"),
    "discord_id": Phrase("Discord id", context="what a column holds"),
    "places": Phrase("finishing order", context="what a column holds"),
    "round": Phrase("round", context="what a column holds"),
    "title": Phrase("what was played", context="what a column holds"),
    "game": Phrase("which game (a row a player)", context="what a column holds"),
    "place": Phrase("place: fewest win (a row a player)", context="what a column holds"),
    "points": Phrase("points: most win (a row a player)", context="what a column holds"),
    "side_name": Phrase("team (a row a player)", context="what a column holds"),
    "link": Phrase("online game", context="what a column holds"),
    **{role: Phrase("set {number}", context="what a column holds", number=n) for n, role in enumerate(SETS, 1)},
    **dict.fromkeys(FINISHERS, Phrase("finished {ordinal}", context="what a column holds")),
    **{
        first: Phrase("set {number}, first player's points", number=n) for n, (first, _) in enumerate(SETS_IN_HALVES, 2)
    },
    **{
        second: Phrase("set {number}, second player's points", number=n)
        for n, (_, second) in enumerate(SETS_IN_HALVES, 2)
    },
    **{name: Phrase("player {number} of a free-for-all", number=n) for n, (name, _) in enumerate(RIVALS[2:], 3)},
    **{points: Phrase("player {number}'s points", number=n) for n, (_, points) in enumerate(RIVALS[2:], 3)},
}
POINTS = ["score1", "score2", *chain(*SETS_IN_HALVES)]
# Of each series only the next is offered, and for each kind of column not all, so that one menu holds them.
_SERIES = (SETS, FINISHERS, POINTS[2:], *zip(*RIVALS[2:], strict=True))
_ONLY_NUMBERS = {*POINTS, *dict(RIVALS).values(), "points", "rating", "discord_id"}
_NO_NUMBERS = {*SETS, *FINISHERS, "score", "places", "status", "colour", "time", "title"}


def _meaning(role: str) -> str:
    if role in FINISHERS:
        return _MEANINGS[role].format(ordinal=ordinal(FINISHERS.index(role) + 1))
    return str(_MEANINGS[role])


def _free(layout: Layout, roles: Iterable[str]) -> list[str]:
    return [role for role in roles if not layout.has(role)]


def share_naming_a_player(layout: Layout, index: int) -> float:
    """The share of a column's cells that repeat one of their own row's players, as a winner's does."""
    rows, naming = layout.sheet.samples.get(index, []), set(layout.indexes(NAMING)) - {index}
    named = sum(row[index].casefold() in (row[i].casefold() for i in naming if i < len(row)) for row in rows)
    return named / max(1, len(rows))


def _likely(layout: Layout, index: int) -> list[str]:
    """A column's likeliest roles, judged by what it holds and what the layout still lacks."""
    kind, values = layout.sheet.kinds.get(index, "text"), layout.sheet.values(index)
    has_sides = layout.has("player1", "player2") or layout.has("winner", "loser")
    if kind in ("date", "clock", "id", "score"):
        return {"date": ["date"], "clock": ["time"], "id": ["discord_id"], "score": ["result", "score"]}[kind]
    if layout.has("game") and not has_sides:
        return ["winner"] if is_yes_or_no(values) else ["points", "place"] if kind == "number" else ["player1"]
    if not has_sides:
        if layout.has("player1") and 2 * sum(1 for _ in groupby(values)) <= len(values):
            return ["game", "player2"]
        if layout.has("player1") and kind == "number":
            return ["rating", "player2"]
        return [*_free(layout, ("player1", "player2"))[:1], "winner", "loser"]
    if kind == "number":
        return [*(points for name, points in RIVALS[2:] if layout.has(name)), *_free(layout, POINTS)[:1], "result"]
    if share_naming_a_player(layout, index) >= 0.5:
        return ["winner", "loser"]
    if is_yes_or_no(values):
        return ["draw", "result"]
    return ["partner1", "partner2"] if layout.indexes(("result", "winner", "score", "score1", "set1")) else ["result"]


def ask_about(layout: Layout, indexes: Collection[int]) -> None:
    """Asks what the first of these columns is. The others wait, since its answer changes what they can be."""
    if not indexes:
        return
    sheet, columns, index = layout.sheet, layout.columns, next(iter(indexes))
    kind, reference = sheet.kinds.get(index, "text"), sheet.reference(index)
    roles = [role for role in _MEANINGS if not any(role in series for series in _SERIES) and role != "link"]
    roles += [role for series in _SERIES for role in _free(layout, series)[:1]]
    likely = _free(layout, _likely(layout, index))
    unfit = _NO_NUMBERS if kind in ("number", "id") else _ONLY_NUMBERS

    def choice(role: str) -> Choice:
        whole = [i for i in layout.indexes(("score", "result")) if sheet.kinds.get(i) == "score"]
        if role == "set1" and whole:  # What was taken for the whole score turns out to be the first set.
            first = sheet.reference(whole[0])
            return Choice(tr("Set 2, after {column}", column=sheet.title(whole[0])), f"set1={first}, set2={reference}")
        label = capitalised(_meaning(role))
        if role in columns:
            label = tr("{meaning}, not {other_column}", meaning=label, other_column=sheet.title(columns[role]))
        return Choice(label, f"{role}={reference}")

    if kind == "score":
        is_among_scores = "score" in (sheet.kinds.get(index - 1), sheet.kinds.get(index + 1))
        likely.insert(0 if is_among_scores else 2, (_free(layout, SETS) or SETS)[0])
    others = sorted((role for role in roles if role not in unfit and role not in likely), key=layout.has)
    choices = *map(choice, likely), Choice(tr("Ignore this column"), f"ignore={reference}"), *map(choice, others)
    text = tr(
        "What is {column}? It holds: {examples}", column=quoted(sheet.title(index)), examples=sheet.examples(index)
    )
    raise Asking([Question(sheet.title(index), text, "columns", choices)])


def describe(layout: Layout) -> list[str]:
    sheet, meanings = layout.sheet, {role: _meaning(role) for role in layout.columns if role in _MEANINGS}
    if not layout.columns.keys() & {"player2", "loser"}:
        meanings["player1"] = tr("player", context="what a column holds")
    by_index = sorted((index, role) for role, index in layout.columns.items() if role in meanings)
    read = [with_label(sheet.title(index), meanings[role]) for index, role in by_index]
    rest = [sheet.title(index) for index in sheet.kinds if index not in layout.columns.values()]
    return [*read, tr("Not read: {columns}", columns=listed(rest, 15))] if rest else read


def offers_to_reread(layout: Layout) -> list[Choice]:
    """A menu entry for each column, which reopens its question. The columns that are read come first."""
    sheet = layout.sheet
    indexes = sorted(sheet.kinds, key=lambda index: index not in layout.columns.values())
    return [Choice(with_label(sheet.title(i), sheet.examples(i)), f"{ASK}={sheet.reference(i)}") for i in indexes]
