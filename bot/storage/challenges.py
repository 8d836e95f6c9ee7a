"""Challenges between two players. A challenge is live while it is open or accepted."""

import json
from collections.abc import Collection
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
    event_id: int | None  # The challenge ladder that it is for.
    pairing_id: int | None  # Its board there, which is deleted if it is called off.
    unplayed_as: Status | None  # "declined" or "expired", if it has been either. Voiding its game brings that back.
    is_from_queue: bool
    deadline: int | None

    @property
    def players(self) -> tuple[int, int]:
        return self.challenger, self.opponent

    @property
    def is_live(self) -> bool:
        return self.status in ("open", "accepted")

    @property
    def is_undecided(self) -> bool:
        return self.is_live or self.awaits_organiser

    @property
    def awaits_organiser(self) -> bool:
        """Whether it is a challenge ladder's and was not played, so that an organiser decides if it is a forfeit."""
        return self.event_id is not None and self.status in ("declined", "expired")


def _select(db: Connection, server_id: int, condition: str = "1", *values: object) -> list[Challenge]:
    rows = db.execute(
        f"""SELECT c.id, ladder_id, coalesce(a.counts_as, a.id), coalesce(b.counts_as, b.id), status,
            issued_at, after_entry, channel_id, match_id, was_accepted, event_id, pairing_id, unplayed_as,
            is_from_queue, {deadlines.due_at("challenge", "c.id")}
        FROM challenges c CROSS JOIN players a ON a.id = challenger_id CROSS JOIN players b ON b.id = opponent_id
        WHERE c.server_id = ? AND {condition} ORDER BY c.id""",
        (server_id, *values),
    )
    return [Challenge(*row) for row in rows]


def add(
    db: Connection,
    server_id: int,
    ladder_id: int,
    pair: tuple[int, int],
    now: int,
    channel_id: int | None,
    board: tuple[int, int] | tuple[None, None] = (None, None),
) -> Challenge:
    """Stores an open challenge. On a challenge ladder, `board` is the id of that event and of the pairing."""
    challenge_id = fresh_id(db, "challenges")
    db.execute(
        """INSERT INTO challenges (id, server_id, ladder_id, challenger_id, opponent_id, status, issued_at, channel_id,
            event_id, pairing_id, after_entry)
        SELECT ?, id, ?, ?, ?, 'open', ?, ?, ?, ?, last_entry FROM servers WHERE id = ?""",
        (challenge_id, ladder_id, *pair, now, channel_id, *board, server_id),
    )
    return _select(db, server_id, "c.id = ?", challenge_id)[0]


def set_pairing(db: Connection, challenge_id: int, pairing_id: int) -> None:
    db.execute("UPDATE challenges SET pairing_id = ? WHERE id = ?", (pairing_id, challenge_id))


def set_from_queue(db: Connection, challenge: Challenge) -> Challenge:
    db.execute("UPDATE challenges SET is_from_queue = 1 WHERE id = ?", (challenge.id,))
    return challenge._replace(is_from_queue=True)


def get(db: Connection, server_id: int, challenge_id: int) -> Challenge | None:
    return next(iter(_select(db, server_id, "c.id = ?", challenge_id)), None)


def live(db: Connection, server_id: int) -> list[Challenge]:
    return _select(db, server_id, "status IN ('open', 'accepted')")


def awaiting_organisers(db: Connection, server_id: int) -> list[Challenge]:
    return _select(db, server_id, "status IN ('declined', 'expired') AND event_id NOT NULL")


def of_event(db: Connection, server_id: int, event_id: int, pairings: Collection[int] = ()) -> list[Challenge]:
    """Returns a challenge ladder's challenges that are neither played nor called off, and those of these pairings."""
    condition = """event_id = ?
        AND (status NOT IN ('played', 'withdrawn') OR pairing_id IN (SELECT value FROM json_each(?)))"""
    return _select(db, server_id, condition, event_id, json.dumps([*pairings]))


def unsettled(db: Connection, server_id: int, played_since: int, *, every_played: bool) -> list[Challenge]:
    """Returns the live challenges, and the played ones issued since `played_since` whose match may no longer be theirs.

    Unless `every_played` is set, that is a match which has been taken back or edited, since a queue makes too many to
    look at after each result. It leaves out those of challenge ladders, which follow their pairings.
    """
    doubtful = """event_id IS NULL AND c.id IN (
        SELECT played.id FROM challenges played INDEXED BY challenges_played CROSS JOIN matches m ON m.id = match_id
        WHERE played.status = 'played' AND issued_at >= ?
            AND (? OR m.status IN ('void', 'cancelled') OR first_form NOT NULL))"""
    ordinary = (challenge for challenge in live(db, server_id) if not challenge.event_id)
    return [*ordinary, *_select(db, server_id, doubtful, played_since, every_played)]


def has_match(db: Connection, match_id: int) -> bool:
    """Whether the match is the game of a challenge that is no challenge ladder's."""
    sql = "SELECT 1 FROM challenges WHERE match_id = ? AND event_id IS NULL"
    return db.execute(sql, (match_id,)).fetchone() is not None


def of_player(db: Connection, server_id: int, player: int) -> list[Challenge]:
    return [challenge for challenge in _select(db, server_id) if player in challenge.players]


def set_status(db: Connection, challenge_id: int, status: Status, match_id: int | None = None) -> None:
    db.execute(
        """UPDATE challenges SET status = ?1, match_id = ?2, was_accepted = was_accepted OR ?1 = 'accepted',
        unplayed_as = iif(?1 IN ('declined', 'expired'), ?1, unplayed_as) WHERE id = ?3""",
        (status, match_id, challenge_id),
    )
