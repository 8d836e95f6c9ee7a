"""Challenges. One is live while it has a deadline."""

from sqlite3 import Connection
from typing import Literal, NamedTuple

from bot.storage.meta import fresh_id

Status = Literal["open", "accepted", "declined", "withdrawn", "expired", "played"]


class Challenge(NamedTuple):
    id: int
    ladder_id: int
    challenger: int
    opponent: int
    status: Status
    issued_at: int
    deadline: int | None
    channel_id: int | None
    message_id: int | None

    @property
    def players(self) -> tuple[int, int]:
        return self.challenger, self.opponent


_SELECT = """SELECT c.id, ladder_id, coalesce(a.counts_as, a.id), coalesce(b.counts_as, b.id), status,
        issued_at, deadline, channel_id, message_id
    FROM challenges c CROSS JOIN players a ON a.id = challenger_id CROSS JOIN players b ON b.id = opponent_id
    WHERE c.server_id = ?"""


def add(db: Connection, server_id: int, ladder_id: int, pair: tuple[int, int], now: int, deadline: int) -> Challenge:
    challenge_id = fresh_id(db, "challenges")
    db.execute(
        """INSERT INTO challenges (id, server_id, ladder_id, challenger_id, opponent_id, status, issued_at, deadline)
        VALUES (?, ?, ?, ?, ?, 'open', ?, ?)""",
        (challenge_id, server_id, ladder_id, *pair, now, deadline),
    )
    return Challenge(challenge_id, ladder_id, *pair, "open", now, deadline, None, None)


def get(db: Connection, server_id: int, challenge_id: int) -> Challenge | None:
    row = db.execute(f"{_SELECT} AND c.id = ?", (server_id, challenge_id)).fetchone()
    return Challenge(*row) if row else None


def live(db: Connection, server_id: int) -> list[Challenge]:
    return [Challenge(*row) for row in db.execute(f"{_SELECT} AND deadline IS NOT NULL", (server_id,))]


def of_player(db: Connection, server_id: int, player: int) -> list[Challenge]:
    return [c for row in db.execute(_SELECT, (server_id,)) if player in (c := Challenge(*row)).players]


def set_status(db: Connection, challenge: Challenge, status: Status, deadline: int | None = None) -> Challenge:
    db.execute("UPDATE challenges SET status = ?, deadline = ? WHERE id = ?", (status, deadline, challenge.id))
    return challenge._replace(status=status, deadline=deadline)


def set_message(db: Connection, challenge_id: int, channel_id: int, message_id: int) -> None:
    sql = "UPDATE challenges SET channel_id = ?, message_id = ? WHERE id = ?"
    db.execute(sql, (channel_id, message_id, challenge_id))
