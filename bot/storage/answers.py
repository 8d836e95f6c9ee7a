"""Organisers' answers to questions about imported files, remembered for the next file with the same headings."""

import json
from dataclasses import asdict
from sqlite3 import Connection
from typing import NamedTuple

from bot.formats.files.questions import Hints

MOST_REMEMBERED = 50  # Answers are kept for this many different sets of headings.
MOST_VERSIONS = 10  # This many versions of the answers are kept for each set of headings.


class Answers(NamedTuple):
    """One version of the answers for a set of headings. Older versions are kept in case an import is undone."""

    id: int
    headings: str
    hints: Hints
    batch_id: int | None


def every_version(db: Connection, server_id: int) -> list[Answers]:
    """Returns every stored version of the server's answers, oldest first."""
    rows = db.execute("SELECT id, headings, hints, batch_id FROM answers WHERE server_id = ? ORDER BY id", (server_id,))
    return [Answers(own, headings, Hints(**json.loads(hints)), batch_id) for own, headings, hints, batch_id in rows]


def of_server(db: Connection, server_id: int) -> dict[str, Hints]:
    """Returns the newest answers for each set of headings, leaving out those that are empty."""
    newest = {version.headings: version.hints for version in every_version(db, server_id)}
    return {headings: hints for headings, hints in newest.items() if hints != Hints()}


def rewrite(db: Connection, version: Answers, hints: Hints) -> None:
    db.execute("UPDATE answers SET hints = ? WHERE id = ?", (json.dumps(asdict(hints)), version.id))


def remember(db: Connection, server_id: int, headings: str, hints: Hints, batch_id: int) -> None:
    """Stores the answers as a new version if they have changed, and deletes the oldest ones beyond the limits."""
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
    """Forgets a batch's answers, also where later batches inherited them. Returns whether the batch had any."""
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
