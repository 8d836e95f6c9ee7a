"""When to ask about a sheet's columns. Doubt comes from what they hold, so it needs no word of any language."""

import re
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import NoReturn

from bot.errors import Refusal, quoted
from bot.formats.files import meanings, sides
from bot.formats.files.columns import NAMING, RIVALS, SETS, SETS_IN_HALVES, Layout
from bot.formats.files.meanings import POINTS
from bot.formats.files.questions import Asking, Choice, Question
from bot.formats.files.sheets import Sheet, squashed
from bot.formats.files.words import is_yes_or_no
from bot.formats.scores import read_score
from bot.language import tr
from bot.words import listed

_IS_ANYONES = re.compile(r"(?i)[0-9]+ ?[-–:]|[012]$|(win|won|loss|lost|l)$")


def _unread(layout: Layout) -> list[int]:
    """The columns with no role and no answer, in the order of asking: names, then the kind that is still lacking."""
    sheet, last = layout.sheet, max(layout.indexes(POINTS), default=0)
    has_players = layout.has("player1", "player2") or layout.has("game")
    lacks_a_result = has_players and not layout.indexes(("result", "winner", "score", "score1"))
    order = ("score", "number", "text") if lacks_a_result else ("text", "number", "score")
    spare = sheet.kinds.keys() - layout.columns.values() - set(layout.answered)

    def urgency(index: int) -> tuple[object, ...]:
        kind = sheet.kinds[index]
        is_too_short_to_tell = len(sheet.numbers) < 5 and not has_players and _holds_names(sheet, index)
        is_of_people = is_too_short_to_tell or _shares_names(sheet, index, sheet.kinds)
        return not is_of_people, (*order, kind).index(kind), index < last, index

    return sorted((index for index in spare if index < len(sheet.header) or not sheet.header), key=urgency)


def _holds_names(sheet: Sheet, index: int) -> bool:
    """Whether a column's text is more than codes, such as R for a hand, GM for a title or ESP for a country."""
    is_code = (len(own) == 1 or (len(own) <= 4 and own.isascii() and not own.istitle()) for own in sheet.values(index))
    return sheet.kinds[index] == "text" and not all(is_code)


def _shares_names(sheet: Sheet, index: int, others: Iterable[int]) -> bool:
    own = set(sheet.values(index)) if _holds_names(sheet, index) else set()
    return any(3 * len(own.intersection(sheet.values(other))) >= len(own) > 0 for other in others if other != index)


def _is_headed_like(layout: Layout, index: int, roles: Iterable[str]) -> bool:
    """Player 3 beside Player 1; or no heading, after one that may span two cells."""
    sheet = layout.sheet
    own = squashed(sheet.heading(index))
    read = layout.indexes(roles)
    if not own:
        is_spanned = bool(sheet.header) and index - 1 in read
        return is_spanned and any(map(str.isalnum, "".join(sheet.values(index)).strip("vsVS.")))
    stems = {re.sub("[0-9]+|(?<=.)[ab]$", "", squashed(sheet.heading(other))) for other in read}
    return re.sub("[0-9]+|(?<=.)[ab]$", "", own) in stems


def _holds_other_players(layout: Layout, index: int) -> bool:
    sheet = layout.sheet
    naming = layout.indexes(role for role in NAMING if role != "winner" or not layout.has("player1"))
    known = {value for column in naming for value in sheet.values(column)}
    rows = sheet.samples[index]
    others = [row for row in rows if row[index] in known and row[index] not in (row[i] for i in naming if i < len(row))]
    return 2 * len(others) >= len(rows)


def _may_hold_partners(layout: Layout, index: int) -> bool:
    """Partners come in two columns: one beside each side's, or two that hold the same people."""
    sheet = layout.sheet
    spare = [i for i in sheet.kinds if i not in (*layout.columns.values(), *layout.answered) and _holds_names(sheet, i)]
    beside = {named + 1 for named in layout.indexes(("player1", "player2", "winner", "loser"))}.intersection(spare)
    is_varied = len(set(sheet.values(index))) > 2
    return (is_varied and _shares_names(sheet, index, spare)) or (index in beside and len(beside) > 1)


def _may_be_a_further_set(layout: Layout, index: int) -> bool:
    """Whether this column and the next follow the points that are read, and hold numbers of about their size."""
    read = layout.indexes(POINTS)
    if not read or index != max(read) + 1:
        return False
    first, second, *known = ([*map(_whole_number, layout.sheet.values(i))] for i in (index, index + 1, *read))
    return bool(second) and 0 <= min(first + second) <= max(first + second) <= 2 * max(chain([0], *known)) + 2


def _whole_number(cell: str) -> int:
    return int(cell) if re.fullmatch("[0-9]{1,9}", cell) else -1


def _could_change_a_result(layout: Layout, index: int) -> bool:
    """Whether an unread column could change who won, who played, or the order in which the games count."""
    kind, values = layout.sheet.kinds[index], layout.sheet.values(index)
    is_decided = layout.has("winner") or layout.has("result")
    has_ties = any(one == other for one, other in pairwise(layout.values("place") or layout.values("points")))
    lacks_a_mark = (has_ties and not is_decided) or ("loser" in layout.chosen and not layout.has("draw"))
    if lacks_a_mark and is_yes_or_no(values) and len(set(values)) > 1:
        return True
    if kind == "date":
        return not (layout.has("date") or "date" in layout.chosen)
    if kind == "text":
        lacks_a_partner = layout.has("partner1") != layout.has("partner2")
        is_twin = _is_headed_like(layout, index, (*NAMING, "result"))
        return lacks_a_partner or is_twin or _holds_other_players(layout, index) or _may_hold_partners(layout, index)
    if kind == "score":  # It may be a further set, unless words say who won. A level score makes a draw of any game.
        is_in_words = layout.has("winner") or layout.sheet.kinds.get(layout.columns.get("result", -1), kind) != kind
        is_ever_level = any((score := read_score(value)) and score.outcome == 0.5 for value in values)
        return not is_in_words or (is_ever_level and layout.has("loser")) or "set1" in layout.chosen
    halves = [("score1", "score2"), *SETS_IN_HALVES, *(RIVALS[2:] if layout.has("score1") else ())]
    if kind == "number" and any(layout.has(one) != layout.has(other) for one, other in halves):
        return True
    if ("score1" in layout.chosen or not is_decided) and _may_be_a_further_set(layout, index):
        return True
    numbered = [role for role in NAMING if layout.sheet.kinds.get(layout.columns.get(role, -1)) == kind]
    return _is_headed_like(layout, index, ("score", "score1", "score2", "result", *SETS, *numbered))


def _may_hold_games(layout: Layout, index: int) -> bool:
    """A list of ratings that also holds games would lose them."""
    kind, values = layout.sheet.kinds[index], layout.sheet.values(index)
    results = sum(bool(re.fullmatch(r"(?i)[01½x=]( ?[01½])+|[½x=]|[0-9]+[-+=].{0,3}", value)) for value in values)
    is_unclaimed_id = kind == "id" and "discord_id" not in layout.columns
    return kind == "score" or is_unclaimed_id or 4 * results >= len(values) or _holds_other_players(layout, index)


def _ask_who_played(known: Layout) -> None:
    """Asks who is rated if the winner is neither side, as where the sides are teams and the winner is a person."""
    if not (known.has("player1", "player2", "winner", "loser") and known.values("winner")):
        return
    index, winners = known.columns["winner"], known.values("winner")
    are_sides = sides.states_sides(winners) or re.fullmatch("(?i)(player|team|p) ?[12]", winners[0])
    are_people = known.sheet.kinds[index] == "text" and winners != known.values("loser") and not are_sides
    if are_people and not meanings.share_naming_a_player(known, index):
        first, second, winner, loser = map(known.sheet.title, known.indexes(("player1", "player2", "winner", "loser")))
        teams_points = "" if known.heading("score1").startswith("winner") else ", score1=none, score2=none"
        people = Choice(listed([winner, loser]), f"player1=none, player2=none{teams_points}")
        choices = people, Choice(listed([first, second]), "loser=none")
        raise Asking([Question(tr("Players"), tr("Which columns name those who are rated?"), "columns", choices)])


def _ask_whose_score_is_first(layout: Layout) -> None:
    """Where Black or the away side stands first, a 1-0 or a win could be either's."""
    sheet, columns = layout.sheet, layout.columns
    values = (value for role in ("result", "winner", "score") for value in layout.values(role))
    unclear = next((value for value in values if _IS_ANYONES.match(value)), None)
    is_open = unclear and "score1" not in columns and not {"player1", "player2"} <= set(layout.chosen)
    if "winner" in columns and not any(map(_IS_ANYONES.match, layout.values("winner"))):
        return
    if is_open and sides.home_by_headings(layout) == 0 and columns["player2"] < columns["player1"]:
        both = columns["player2"], columns["player1"]
        choices = [
            Choice(sheet.title(one), f"player1={sheet.reference(one)}, player2={sheet.reference(other)}")
            for one, other in (both, both[::-1])
        ]
        text = tr(
            "{cell} could be either way round. Whose result or points does it give first?", cell=quoted(unclear or "")
        )
        raise Asking([Question(tr("Scores"), text, "columns", tuple(choices))])


def ask_what_could_matter(layout: Layout, known: Layout, *, is_roster: bool) -> None:
    """Asks what could still change a `layout` that adds up. `known` also has the roles that it leaves unread."""
    _ask_who_played(known)
    is_doubtful = _may_hold_games if is_roster else _could_change_a_result
    spare = _unread(known if layout.has("loser") else layout)
    meanings.ask_about(layout, [index for index in spare if is_doubtful(layout, index)])
    if layout.has("player1", "player2"):
        _ask_whose_score_is_first(layout)


def check_is_a_table(sheet: Sheet) -> None:
    """Refuses what no answer could make readable."""
    first = next(sheet.rows(), None)
    if first is None or (sum(map(bool, sheet.header)) > 1 and not sheet.kinds):
        raise Refusal(tr("There are no games or ratings below the headings. Put one on each row."))
    if not sheet.kinds:
        raise Refusal(
            tr(
                "No separator was found in {row}: each row is one cell. Put commas, semicolons or "
                "tabs between the cells, or paste lines such as Ann - Bob 1-0 into /sheet.",
                row=quoted(" ".join(first[1])),
            )
        )
    values = [sheet.values(index) for index in sheet.kinds]
    if sheet.header and all(len(own) == 1 and re.fullmatch(r"[0-9]{3,4}([.,][0-9]+)?", own[0]) for own in values):
        raise Refusal(
            tr(
                "These look like ratings across one row. Give each player a row, under the headings {headings}.",
                headings=listed(["name", "rating"]),
            )
        )


def ask_until_complete(layout: Layout) -> NoReturn:
    """Asks about the next column of a layout that is not yet games or ratings. With none left, says what it lacks."""
    sheet, columns, spare, winners = layout.sheet, layout.columns, _unread(layout), layout.values("winner")
    for index in spare if winners and sum(sheet.kinds[i] == "text" for i in spare) == 1 else ():
        if all(winner in cell != winner for winner, cell in zip(winners, sheet.values(index), strict=False)):
            raise Refusal(
                tr(
                    "{column} has several players in one cell: {cell}. "
                    "Give each player, and each score, a column or a row of its own.",
                    column=quoted(sheet.title(index)),
                    cell=quoted(sheet.values(index)[0]),
                )
            )
    meanings.ask_about(layout, spare)
    if not columns.keys() & {"player1", "winner"}:
        missing = tr(
            "No column names the first player. Add one, headed {heading}, even if it is the same name on every row.",
            heading="player",
        )
    elif not columns.keys() & {"player2", "loser", "game"}:
        missing = tr("No column names the opponent, or holds a rating. Add one.")
    else:
        missing = tr("No column holds the result, or both sides' points. Add one.")
    read = tr("I read: {columns}.", columns="; ".join(meanings.describe(layout)))
    raise Refusal(f"{missing} {read}")
