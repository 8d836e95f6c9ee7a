"""The public messages that follow stored state. `upkeep/messages.py` says how each kind is drawn."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import Literal, NamedTuple

MessageKind = Literal["match", "challenge", "board", "stopped board", "event", "round", "podium", "teams"]
Problem = Literal["channel deleted", "message deleted", "archived", "forbidden"]
_UNPOSTED = "(message_id IS NULL OR mentioned IS NOT NULL)"


class Message(NamedTuple):
    id: int
    kind: MessageKind
    subject_id: int
    channel_id: int
    message_id: int | None
    shown: str | None
    stale: int
    live: bool
    problem: Problem | None
    mentioned: int | None  # How many people so far, while the rest wait for further messages.

    @property
    def is_posted(self) -> bool:
        return self.message_id is not None and self.mentioned is None

    @property
    def is_blocked(self) -> bool:
        """Discord has refused it for a reason that someone can put right."""
        return self.problem in ("forbidden", "archived")


def _select(db: Connection, rest: str, *values: object) -> list[Message]:
    return [Message(*row) for row in db.execute(f"SELECT {', '.join(Message._fields)} FROM messages {rest}", values)]


def of_subject(db: Connection, server_id: int, kind: MessageKind, subject_id: int) -> list[Message]:
    return _select(db, "WHERE server_id = ? AND kind = ? AND subject_id = ? ORDER BY id", server_id, kind, subject_id)


def stale(db: Connection, server_id: int) -> list[Message]:
    return _select(db, "INDEXED BY messages_stale WHERE server_id = ? AND stale AND problem IS NULL", server_id)


def live(db: Connection, server_id: int) -> list[Message]:
    return _select(db, "INDEXED BY messages_live WHERE server_id = ? AND live AND problem IS NULL", server_id)


def unposted(db: Connection, server_id: int) -> list[Message]:
    """Messages that are still to be posted, or to be followed by further mentions."""
    return _select(db, f"INDEXED BY messages_unposted WHERE server_id = ? AND {_UNPOSTED}", server_id)


def podiums_since(db: Connection, server_id: int, since: int) -> set[int]:
    """The ids of those whose events were ended since then. Only the log has that time, and each end adds one podium."""
    sql = """SELECT id FROM messages WHERE server_id = ?1 AND kind = 'podium' ORDER BY id DESC
        LIMIT (SELECT count(*) FROM log WHERE server_id = ?1 AND kind = 'end_event' AND at >= ?2)"""
    return {podium_id for (podium_id,) in db.execute(sql, (server_id, since))}


def deleted_channels(db: Connection, server_id: int) -> set[int]:
    sql = """SELECT channel_id FROM messages INDEXED BY messages_in_trouble
        WHERE server_id = ? AND problem IS NOT NULL AND problem = 'channel deleted'"""
    return {channel_id for (channel_id,) in db.execute(sql, (server_id,))}


def move(db: Connection, message: Message, channel_id: int) -> None:
    """Has it posted afresh, in another channel."""
    sql = """UPDATE messages SET channel_id = ?, message_id = NULL, mentioned = NULL, problem = NULL, stale = stale + 1
        WHERE id = ?"""
    db.execute(sql, (channel_id, message.id))


def out_of_reach(db: Connection, server_id: int) -> list[Message]:
    """Those that are out of date, and that Discord would not let us post or edit."""
    rest = "INDEXED BY messages_in_trouble WHERE server_id = ? AND problem IS NOT NULL AND problem IN (?, ?)"
    return _select(db, rest, server_id, "forbidden", "archived")


def add(
    db: Connection,
    server_id: int,
    kind: MessageKind,
    subject_id: int,
    channel_id: int,
    posted: tuple[int, str] | tuple[None, None] = (None, None),
) -> None:
    """`posted` is its id and its digest. Without them, upkeep posts it."""
    db.execute(
        """INSERT INTO messages (server_id, kind, subject_id, channel_id, message_id, shown, stale)
        VALUES (?, ?, ?, ?, ?, ?, 1)""",
        (server_id, kind, subject_id, channel_id, *posted),
    )


def change_kind(db: Connection, message: Message, kind: MessageKind) -> None:
    db.execute("UPDATE messages SET kind = ?, stale = stale + 1 WHERE id = ?", (kind, message.id))


def touch_results(db: Connection, server_id: int, ladder_id: int, since: int, most: int) -> None:
    """Among the server's newest match messages, those whose figures a replay from `since` may have moved."""
    db.execute(
        """UPDATE messages SET stale = stale + 1 WHERE id IN (
            SELECT recent.id FROM (
                SELECT id, subject_id FROM messages WHERE server_id = ? AND kind = 'match'
                ORDER BY subject_id DESC LIMIT ?) recent
            CROSS JOIN matches m ON m.id = recent.subject_id WHERE m.ladder_id = ? AND m.played_at >= ?)""",
        (server_id, most, ladder_id, since),
    )


def retry(db: Connection, blocked: Iterable[Message]) -> None:
    sql = "UPDATE messages SET problem = NULL, stale = stale + 1 WHERE id = ?"
    db.executemany(sql, ((message.id,) for message in blocked))


def touch(db: Connection, server_id: int, kind: MessageKind, subject_id: int) -> None:
    """Its subject has changed. One that Discord would not let us edit is tried again."""
    db.execute(
        """UPDATE messages SET stale = stale + 1, problem = iif(problem IN ('archived', 'forbidden'), NULL, problem)
        WHERE server_id = ? AND kind = ? AND subject_id = ?""",
        (server_id, kind, subject_id),
    )


def save(db: Connection, old: Message, new: Message) -> None:
    """It stays stale if its subject has changed again since `old` was read, and is left alone if it has moved."""
    db.execute(
        """UPDATE messages SET message_id = ?, shown = ?, live = ?, problem = ?, mentioned = ?,
        stale = iif(stale = ?, ?, stale + 1) WHERE id = ? AND channel_id = ?""",
        (new.message_id, new.shown, new.live, new.problem, new.mentioned, old.stale, new.stale, old.id, old.channel_id),
    )


def give_up(db: Connection, message: Message) -> None:
    """Forgets a message that was never posted. One that is out loses only its further mentions."""
    db.execute("DELETE FROM messages WHERE id = ? AND message_id IS NULL", (message.id,))
    db.execute("UPDATE messages SET mentioned = NULL WHERE id = ?", (message.id,))


def remove(db: Connection, message: Message) -> None:
    db.execute("DELETE FROM messages WHERE id = ?", (message.id,))
