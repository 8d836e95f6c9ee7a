"""Challenges between two players. A challenge is live while it is open or accepted."""

from sqlite3 import Connection
from typing import Literal, NamedTuple

from bot.storage import deadlines
from bot.storage.meta import fresh_id

Status = Literal["open", "accepted", "declined", "withdrawn", "expired", "played"]


class Challenge(NamedTuple):
    id: int
    ladder_id: int
    challenger: int
    opponent: int
    status: Status
    issued_at: int
    after_entry: int  # Only a match with a later entry number can be the challenge's game.
    channel_id: int | None
    match_id: int | None
    was_accepted: bool
    deadline: int | None

    @property
    def players(self) -> tuple[int, int]:
        return self.challenger, self.opponent

    @property
    def is_live(self) -> bool:
        return self.status in ("open", "accepted")


def _select(db: Connection, server_id: int, condition: str = "1", *values: object) -> list[Challenge]:
    rows = db.execute(
        f"""SELECT c.id, ladder_id, coalesce(a.counts_as, a.id), coalesce(b.counts_as, b.id), status,
            issued_at, after_entry, channel_id, match_id, was_accepted, {deadlines.due_at("challenge", "c.id")}
        FROM challenges c CROSS JOIN players a ON a.id = challenger_id CROSS JOIN players b ON b.id = opponent_id
        WHERE c.server_id = ? AND {condition} ORDER BY c.id""",
        (server_id, *values),
    )
    return [Challenge(*row) for row in rows]


def add(db: Connection, server_id: int, ladder_id: int, pair: tuple[int, int], now: int, channel_id: int | None) -> int:
    challenge_id = fresh_id(db, "challenges")
    db.execute(
        """INSERT INTO challenges
        (id, server_id, ladder_id, challenger_id, opponent_id, status, issued_at, channel_id, after_entry)
        SELECT ?, id, ?, ?, ?, 'open', ?, ?, last_entry FROM servers WHERE id = ?""",
        (challenge_id, ladder_id, *pair, now, channel_id, server_id),
    )
    return challenge_id


def get(db: Connection, server_id: int, challenge_id: int) -> Challenge | None:
    return next(iter(_select(db, server_id, "c.id = ?", challenge_id)), None)


def live(db: Connection, server_id: int) -> list[Challenge]:
    return _select(db, server_id, "status IN ('open', 'accepted')")


def unsettled(db: Connection, server_id: int, played_since: int) -> list[Challenge]:
    """Returns the live challenges, and the played ones issued since `played_since`, whose match may yet be voided."""
    condition = "status IN ('open', 'accepted', 'played') AND (status != 'played' OR match_id AND issued_at >= ?)"
    return _select(db, server_id, condition, played_since)


def of_player(db: Connection, server_id: int, player: int) -> list[Challenge]:
    return [challenge for challenge in _select(db, server_id) if player in challenge.players]


def set_status(db: Connection, challenge_id: int, status: Status, match_id: int | None = None) -> None:
    db.execute(
        """UPDATE challenges SET status = ?1, match_id = ?2, was_accepted = was_accepted OR ?1 = 'accepted'
        WHERE id = ?3""",
        (status, match_id, challenge_id),
    )
