"""What organisers answered about their files."""

import json
from dataclasses import asdict
from sqlite3 import Connection
from typing import NamedTuple

from bot.formats.files.questions import Hints

MOST_REMEMBERED = 50  # Sets of headings.
MOST_VERSIONS = 10  # Of the answers for each.


class Answers(NamedTuple):
    id: int
    headings: str
    hints: Hints
    batch_id: int | None


def every_version(db: Connection, server_id: int) -> list[Answers]:
    """Oldest first."""
    rows = db.execute("SELECT id, headings, hints, batch_id FROM answers WHERE server_id = ? ORDER BY id", (server_id,))
    return [Answers(own, headings, Hints(**json.loads(hints)), batch_id) for own, headings, hints, batch_id in rows]


def of_server(db: Connection, server_id: int) -> dict[str, Hints]:
    newest = {version.headings: version.hints for version in every_version(db, server_id)}
    return {headings: hints for headings, hints in newest.items() if hints != Hints()}


def rewrite(db: Connection, version: Answers, hints: Hints) -> None:
    db.execute("UPDATE answers SET hints = ? WHERE id = ?", (json.dumps(asdict(hints)), version.id))


def remember(db: Connection, server_id: int, headings: str, hints: Hints, batch_id: int) -> None:
    if hints == of_server(db, server_id).get(headings, Hints()):
        return
    row = server_id, headings, json.dumps(asdict(hints)), batch_id
    db.execute("INSERT INTO answers VALUES (NULL, ?, ?, ?, ?)", row)
    db.execute(
        """DELETE FROM answers WHERE server_id = ?1 AND (
            id IN (SELECT id FROM answers WHERE server_id = ?1 AND headings = ?2 ORDER BY id DESC LIMIT -1 OFFSET ?3)
            OR headings IN (SELECT headings FROM answers WHERE server_id = ?1
                GROUP BY headings ORDER BY max(id) DESC LIMIT -1 OFFSET ?4))""",
        (server_id, headings, MOST_VERSIONS, MOST_REMEMBERED),
    )


def take_back(db: Connection, server_id: int, batch_id: int) -> bool:
    """Forgets a batch's answers, also where later batches inherited them. Returns whether it had any."""
    versions = every_version(db, server_id)
    undone = next((version for version in versions if version.batch_id == batch_id), None)
    if undone is None:
        return False
    earlier = Hints()
    for version in (version for version in versions if version.headings == undone.headings):
        if version.id < undone.id:
            earlier = version.hints
        elif version.id > undone.id:
            rewrite(db, version, version.hints.without(undone.hints, earlier))
    db.execute("DELETE FROM answers WHERE id = ?", (undone.id,))
    return True
