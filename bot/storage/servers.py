"""Servers: their settings, their counters, and whether the bot is still in them."""

from sqlite3 import Connection
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.ladder.styles import KINDS, NEUTRAL, BoardWord, ClubKind, Style
from bot.language import ENGLISH, Language, language_called


class Server(NamedTuple):
    id: int
    timezone: str = "UTC"
    organiser_role_id: int | None = None
    default_ladder_id: int = 0
    revision: int = 0  # Rises with each change that may make boards and roles out of date.
    newest_at: int = 0  # No fact of the server's is later than this time.
    left_at: int | None = None
    lacks_bot: bool = False  # The server has the commands but not the bot's user, so Discord never lists it.
    kind: ClubKind | None = None
    board_word: BoardWord = "board"
    offers_draws: bool = True
    language_code: str | None = None  # None until an organiser has chosen one.

    @property
    def language(self) -> Language:
        return language_called(self.language_code) if self.language_code else ENGLISH

    @property
    def style(self) -> Style:
        """The style of the club's kind, with the settings that an organiser can change one by one."""
        usual = KINDS[self.kind] if self.kind else NEUTRAL
        return usual._replace(board=self.board_word, offers_draws=bool(self.offers_draws))

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)


class Holding(NamedTuple):
    """How much a server has stored."""

    server: Server
    players: int
    matches: int


_COLUMNS = ", ".join(Server._fields)
_SETTINGS = (
    "timezone",
    "organiser_role_id",
    "default_ladder_id",
    "kind",
    "board_word",
    "offers_draws",
    "language_code",
)


def get(db: Connection, server_id: int) -> Server | None:
    row = db.execute(f"SELECT {_COLUMNS} FROM servers WHERE id = ?", (server_id,)).fetchone()
    return Server(*row) if row else None


def ids(db: Connection) -> list[int]:
    """Returns the ids of the servers in the file: one for a server's own file, and all for a file of format 1 or 2."""
    return [server_id for (server_id,) in db.execute("SELECT id FROM servers ORDER BY id")]


def save(db: Connection, server: Server) -> None:
    db.execute("INSERT OR IGNORE INTO servers (id) VALUES (?)", (server.id,))
    assignments = ", ".join(f"{column} = :{column}" for column in _SETTINGS)
    db.execute(f"UPDATE servers SET {assignments} WHERE id = :id", server._asdict())


def take_numbers(db: Connection, server_id: int, now: int, entries: int, matches: int = 0) -> tuple[int, int]:
    """Reserves `entries` consecutive entry numbers and `matches` match numbers, and returns the first of each."""
    ((last_entry, last_match),) = db.execute(
        """UPDATE servers SET last_entry = last_entry + ?, last_match = last_match + ?, newest_at = max(newest_at, ?)
        WHERE id = ? RETURNING last_entry, last_match""",
        (entries, matches, now, server_id),
    )
    return last_entry - entries + 1, last_match - matches + 1


def take_seats(db: Connection, server_id: int, seats: int) -> int:
    """Adds `seats` to the total that counts against the server's limit on matches, and returns the new total."""
    ((taken,),) = db.execute("UPDATE servers SET seats = seats + ? WHERE id = ? RETURNING seats", (seats, server_id))
    return int(taken)


def touch(db: Connection, server_id: int, changed_at: int = 0) -> None:
    """Marks the server's boards and roles as out of date. If facts have changed, pass the time as `changed_at`."""
    sql = "UPDATE servers SET revision = revision + 1, newest_at = max(newest_at, ?) WHERE id = ?"
    db.execute(sql, (changed_at, server_id))


def newest_fact(db: Connection, server_id: int) -> int:
    """Returns the time of the latest ruling or open or counted match. `Server.newest_at` is a quicker upper bound."""
    (newest,) = db.execute(
        """SELECT coalesce(max(at), 0) FROM (
            SELECT (SELECT max(played_at) FROM matches WHERE ladder_id = l.id AND status = 'counted') AS at
            FROM ladders l WHERE server_id = ?1
            UNION ALL SELECT (SELECT max(at) FROM rulings WHERE ladder_id = l.id) FROM ladders l WHERE server_id = ?1
            UNION ALL SELECT max(played_at) FROM matches INDEXED BY matches_open
            WHERE server_id = ?1 AND status IN ('waiting', 'disputed'))""",
        (server_id,),
    ).fetchone()
    return int(newest)


def has_stale_boards(db: Connection, server_id: int) -> bool:
    """Returns whether the server has changed since its boards and roles were last brought up to date."""
    return bool(
        db.execute("SELECT 1 FROM servers WHERE id = ? AND revision != published_revision", (server_id,)).fetchall()
    )


def mark_boards_current(db: Connection, server_id: int, revision: int) -> None:
    db.execute("UPDATE servers SET published_revision = ? WHERE id = ?", (revision, server_id))


def set_present(db: Connection, server_id: int, *, lacks_bot: bool = False) -> None:
    db.execute("UPDATE servers SET left_at = NULL, lacks_bot = ? WHERE id = ?", (lacks_bot, server_id))


def set_left(db: Connection, server_id: int, left_at: int) -> None:
    db.execute("UPDATE servers SET left_at = ?, lacks_bot = 0 WHERE id = ?", (left_at, server_id))


def holding(db: Connection, server_id: int) -> Holding | None:
    server = get(db, server_id)
    sql = "SELECT (SELECT count(*) FROM players WHERE server_id = s.id), last_match FROM servers s WHERE id = ?"
    return Holding(server, *db.execute(sql, (server_id,)).fetchone()) if server else None
