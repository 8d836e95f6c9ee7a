"""What a file's own program calls the things that are numbered, and the wording that depends on that."""

from typing import Literal

from bot.language import tr_count
from bot.words import capitalised

Unit = Literal["Row", "Line", "Game", "Play", "Record"]  # A play is one of BG Stats, and a record one of JSON.


def numbered(unit: Unit, numbers: str, count: int) -> str:
    """Returns such as “rows 2–4 and 9”. `count` is how many the `numbers` stand for."""
    match unit:
        case "Row":
            return tr_count("row {numbers}", "rows {numbers}", count, numbers=numbers)
        case "Line":
            return tr_count("line {numbers}", "lines {numbers}", count, numbers=numbers)
        case "Game":
            return tr_count("game {numbers}", "games {numbers}", count, numbers=numbers)
        case "Play":
            return tr_count("play {numbers}", "plays {numbers}", count, context="in BG Stats", numbers=numbers)
        case "Record":
            return tr_count("record {numbers}", "records {numbers}", count, context="in JSON", numbers=numbers)


def heading(unit: Unit, number: int) -> str:
    """Returns such as “Row 3”, to begin a line."""
    return capitalised(numbered(unit, str(number), 1))


def cannot_read(unit: Unit, count: int) -> str:
    match unit:
        case "Row":
            return tr_count("I cannot read {count} row.", "I cannot read {count} rows.", count)
        case "Line":
            return tr_count("I cannot read {count} line.", "I cannot read {count} lines.", count)
        case "Game":
            return tr_count("I cannot read {count} game.", "I cannot read {count} games.", count)
        case "Play":
            return tr_count("I cannot read {count} play.", "I cannot read {count} plays.", count, context="in BG Stats")
        case "Record":
            return tr_count("I cannot read {count} record.", "I cannot read {count} records.", count, context="in JSON")


def leave_out(unit: Unit, count: int) -> str:
    match unit:
        case "Row":
            return tr_count("Leave out {count} row", "Leave out {count} rows", count)
        case "Line":
            return tr_count("Leave out {count} line", "Leave out {count} lines", count)
        case "Game":
            return tr_count("Leave out {count} game", "Leave out {count} games", count)
        case "Play":
            return tr_count("Leave out {count} play", "Leave out {count} plays", count, context="in BG Stats")
        case "Record":
            return tr_count("Leave out {count} record", "Leave out {count} records", count, context="in JSON")
