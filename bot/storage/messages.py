"""The public messages that are kept up to date with stored data. `upkeep/messages.py` says how each kind is drawn."""

from collections.abc import Iterable
from sqlite3 import Connection
from typing import Literal, NamedTuple

from bot.storage.matches import IS_OPEN

MessageKind = Literal[
    "match", "challenge", "board", "stopped board", "event", "round", "podium", "teams",
    "queue", "moved queue", "ready check", "season podium",
]  # fmt: skip
Problem = Literal["channel deleted", "message deleted", "archived", "forbidden"]
_UNPOSTED = "(message_id IS NULL OR mentioned IS NOT NULL)"


class Message(NamedTuple):
    id: int
    kind: MessageKind
    subject_id: int
    channel_id: int
    message_id: int | None
    shown: str | None  # A digest of what the message says.
    stale: int  # How many times the subject has changed since the message was drawn.
    live: bool  # The message shows the ladder, so any change on the server may make it out of date.
    problem: Problem | None
    mentioned: int | None  # How many people have been mentioned, if more remain for follow-up messages.

    @property
    def is_posted(self) -> bool:
        return self.message_id is not None and self.mentioned is None

    @property
    def is_blocked(self) -> bool:
        """Whether Discord has refused the message for a reason that someone can put right."""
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
    """Returns the messages that are still to be posted, or to be followed by further mentions."""
    return _select(db, f"INDEXED BY messages_unposted WHERE server_id = ? AND {_UNPOSTED}", server_id)


def podiums_since(db: Connection, server_id: int, since: int) -> dict[int, int]:
    """Returns the id of each event that was ended at or after `since`, by the id of its podium message.

    Only the log has the time of an ending. Each ending adds one podium, so this takes the newest podium for each.
    """
    sql = """SELECT id, subject_id FROM messages WHERE server_id = ?1 AND kind = 'podium' ORDER BY id DESC
        LIMIT (SELECT count(*) FROM log WHERE server_id = ?1 AND kind = 'end_event' AND at >= ?2)"""
    return dict(db.execute(sql, (server_id, since)))


def deleted_channels(db: Connection, server_id: int) -> set[int]:
    sql = """SELECT channel_id FROM messages INDEXED BY messages_in_trouble
        WHERE server_id = ? AND problem IS NOT NULL AND problem = 'channel deleted'"""
    return {channel_id for (channel_id,) in db.execute(sql, (server_id,))}


def move(db: Connection, message: Message, channel_id: int) -> None:
    """Moves the message to another channel, where upkeep will post it afresh."""
    sql = """UPDATE messages SET channel_id = ?, message_id = NULL, mentioned = NULL, problem = NULL, stale = stale + 1
        WHERE id = ?"""
    db.execute(sql, (channel_id, message.id))


def out_of_reach(db: Connection, server_id: int) -> list[Message]:
    """Returns the messages that Discord refused to post or edit, for lack of permission or in an archived thread."""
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
    """Stores a message to keep up to date.

    If it has been posted already, `posted` is its Discord id and the digest of its content. If not, upkeep posts it.
    """
    db.execute(
        """INSERT INTO messages (server_id, kind, subject_id, channel_id, message_id, shown, stale)
        VALUES (?, ?, ?, ?, ?, ?, 1)""",
        (server_id, kind, subject_id, channel_id, *posted),
    )


def change_kind(db: Connection, message: Message, kind: MessageKind) -> None:
    db.execute("UPDATE messages SET kind = ?, stale = stale + 1 WHERE id = ?", (kind, message.id))


def touch_results(db: Connection, server_id: int, ladder_id: int, since: int, most: int) -> None:
    """Marks as stale the messages of matches that a replay from `since` covers, among the server's newest `most`."""
    db.execute(
        """UPDATE messages SET stale = stale + 1 WHERE id IN (
            SELECT recent.id FROM (
                SELECT id, subject_id FROM messages WHERE server_id = ? AND kind = 'match'
                ORDER BY subject_id DESC LIMIT ?) recent
            CROSS JOIN matches m ON m.id = recent.subject_id WHERE m.ladder_id = ? AND m.played_at >= ?)""",
        (server_id, most, ladder_id, since),
    )


def forget_shown(db: Connection, server_id: int, most: int) -> None:
    """Notes that any message may have been edited since a restored backup was made.

    The live ones, the open reports and the newest `most` of each kind are marked as stale.
    """
    db.execute(
        f"""UPDATE messages SET shown = NULL, stale = stale + (live
            OR (kind = 'match' AND subject_id IN (SELECT id FROM matches WHERE {IS_OPEN}))
            OR id IN (SELECT id FROM (
                SELECT id, row_number() OVER (PARTITION BY kind ORDER BY id DESC) AS age FROM messages
                WHERE server_id = ?1) WHERE age <= ?2))
        WHERE server_id = ?1""",
        (server_id, most),
    )


def retry(db: Connection, blocked: Iterable[Message]) -> None:
    sql = "UPDATE messages SET problem = NULL, stale = stale + 1 WHERE id = ?"
    db.executemany(sql, ((message.id,) for message in blocked))


def touch(db: Connection, server_id: int, kind: MessageKind, subject_id: int) -> None:
    """Marks a subject's messages as stale. Any that Discord refused to post or edit will be tried again."""
    db.execute(
        """UPDATE messages SET stale = stale + 1, problem = iif(problem IN ('archived', 'forbidden'), NULL, problem)
        WHERE server_id = ? AND kind = ? AND subject_id = ?""",
        (server_id, kind, subject_id),
    )


def save(db: Connection, old: Message, new: Message) -> None:
    """Saves a message's state after upkeep has posted or edited it, or failed to.

    The message stays stale if its subject has changed again since `old` was read. Nothing is saved if the message has
    moved to another channel since then.
    """
    db.execute(
        """UPDATE messages SET message_id = ?, shown = ?, live = ?, problem = ?, mentioned = ?,
        stale = iif(stale = ?, ?, stale + 1) WHERE id = ? AND channel_id = ?""",
        (new.message_id, new.shown, new.live, new.problem, new.mentioned, old.stale, new.stale, old.id, old.channel_id),
    )


def give_up(db: Connection, message: Message) -> None:
    """Deletes a message that was never posted. For one that was posted, drops only the mentions still to be sent."""
    db.execute("DELETE FROM messages WHERE id = ? AND message_id IS NULL", (message.id,))
    db.execute("UPDATE messages SET mentioned = NULL WHERE id = ?", (message.id,))


def remove(db: Connection, message: Message) -> None:
    db.execute("DELETE FROM messages WHERE id = ?", (message.id,))
