"""What organisers answered about their files."""

import json
from dataclasses import asdict
from sqlite3 import Connection

from bot.formats.files.questions import Hints

MOST_REMEMBERED = 50


def of_server(db: Connection, server_id: int) -> dict[str, Hints]:
    rows = db.execute("SELECT headings, hints FROM answers WHERE server_id = ?", (server_id,))
    return {headings: Hints(**json.loads(hints)) for headings, hints in rows}


def remember(db: Connection, server_id: int, headings: str, hints: Hints) -> None:
    db.execute("DELETE FROM answers WHERE server_id = ? AND headings = ?", (server_id, headings))
    if hints != Hints():
        db.execute("INSERT INTO answers VALUES (NULL, ?, ?, ?)", (server_id, headings, json.dumps(asdict(hints))))
    db.execute(
        """DELETE FROM answers WHERE id IN (
            SELECT id FROM answers WHERE server_id = ? ORDER BY id DESC LIMIT -1 OFFSET ?)""",
        (server_id, MOST_REMEMBERED),
    )


def forget_words(db: Connection, server_id: int) -> None:
    """One of them may be a misspelt name."""
    db.execute("UPDATE answers SET hints = json_remove(hints, '$.words') WHERE server_id = ?", (server_id,))
