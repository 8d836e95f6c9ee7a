"""An event's pairings, each with what its match says, and the pages that show them."""

import json
from collections.abc import Collection
from sqlite3 import Connection
from typing import NamedTuple, cast

from bot.pairing.boards import Board, Ending
from bot.ratings.games import RESULTS, SCORES
from bot.ratings.shape import score_against
from bot.storage.matches import Status
from bot.storage.meta import fresh_id


class Game(NamedTuple):
    """A pairing's match, while that stands, from White's side."""

    number: int
    status: Status
    ending: Ending
    points: tuple[float, float] | None
    score: str | None = None  # As the match has it, so not always from White's side.


class Pairing(NamedTuple):
    id: int
    event_id: int
    round: int
    board: int
    white: int
    black: int | None
    node: int | None = None
    verdict: Ending | None = None  # An ending with no match: a bye, a forfeit or an unrated game.
    advanced: Ending | None = None
    after_entry: int = 0
    match_id: int | None = None
    white_side: int = 0
    batch_id: int | None = None
    is_by_leaving: bool = False  # The verdict is a forfeit that came from an entrant's leaving.
    game: Game | None = None

    @property
    def entrants(self) -> tuple[int, ...]:
        return (self.white,) if self.black is None else (self.white, self.black)

    @property
    def ending(self) -> Ending | None:
        return self.game.ending if self.game and self.game.status == "counted" else self.verdict

    @property
    def is_unplayed(self) -> bool:
        """Nothing is even reported."""
        return self.verdict is None and self.game is None

    @property
    def has_result(self) -> bool:
        """It is no bye, and a game or a forfeit has been entered."""
        return self.black is not None and not self.is_unplayed

    @property
    def is_forfeit(self) -> bool:
        return self.verdict in ("forfeit-win", "forfeit-loss", "double-forfeit")

    @property
    def is_unrated(self) -> bool:
        return self.verdict in SCORES

    def as_board(self) -> Board:
        return Board(
            self.round, self.white, self.black, self.ending,
            node=self.node, is_by_leaving=bool(self.is_by_leaving), is_unrated=self.is_unrated,
        )  # fmt: skip


_STORED = Pairing._fields[:-1]


def _select(db: Connection, condition: str, *values: object) -> list[Pairing]:
    rows = db.execute(
        f"""SELECT {", ".join(f"p.{column}" for column in _STORED)},
            m.number, m.status, a.place, b.place, a.points, b.points, m.score
        FROM pairings p LEFT JOIN matches m ON m.id = p.match_id AND m.status NOT IN ('void', 'cancelled')
        LEFT JOIN participants a ON a.match_id = m.id AND a.seat = iif(p.white_side, m.seats - 1, 0)
        LEFT JOIN participants b ON b.match_id = m.id AND b.seat = iif(p.white_side, 0, m.seats - 1)
        WHERE {condition} ORDER BY p.round, p.board = 0, p.board, p.id""",
        values,
    )
    found = []
    for *stored, number, status, own_place, other_place, own_points, other_points, score in rows:
        game = None
        if number is not None:
            ending = cast(Ending, RESULTS[score_against(own_place, other_place)])
            game = Game(number, status, ending, None if own_points is None else (own_points, other_points), score)
        found.append(Pairing._make((*stored, game)))
    return found


def of_event(db: Connection, event_id: int) -> list[Pairing]:
    return _select(db, "p.event_id = ?", event_id)


def get(db: Connection, server_id: int, pairing_id: int) -> Pairing | None:
    condition = "p.id = ? AND (SELECT server_id FROM events WHERE id = p.event_id) = ?"
    return next(iter(_select(db, condition, pairing_id, server_id)), None)


def of_match(db: Connection, match_id: int) -> Pairing | None:
    return next(iter(_select(db, "p.match_id = ?", match_id)), None)


def event_rounds(db: Connection, server_id: int) -> dict[int, tuple[str, int]]:
    """By match id: the name of its event, and its round."""
    sql = """SELECT match_id, name, round FROM events v CROSS JOIN pairings p ON p.event_id = v.id
        WHERE server_id = ? AND status != 'called off' AND match_id IS NOT NULL"""
    return {match_id: (name, number) for match_id, name, number in db.execute(sql, (server_id,))}


def add(db: Connection, pairing: Pairing) -> Pairing:
    """Its `after_entry` is the server's newest entry, or that of a pairing of the same two that was taken back."""
    sql = "SELECT after_entry FROM withdrawn_pairings WHERE event_id = ? AND lower = ? AND higher = ?"
    withdrawn = db.execute(sql, (pairing.event_id, min(pairing.entrants), max(pairing.entrants))).fetchall()
    sql = "SELECT last_entry FROM servers WHERE id = (SELECT server_id FROM events WHERE id = ?)"
    ((after_entry,),) = withdrawn or db.execute(sql, (pairing.event_id,))
    pairing = pairing._replace(id=fresh_id(db, "pairings"), after_entry=after_entry)
    db.execute(f"INSERT INTO pairings ({', '.join(_STORED)}) VALUES ({', '.join('?' for _ in _STORED)})", pairing[:-1])
    return pairing


def save(db: Connection, pairing: Pairing) -> None:
    """`is_by_leaving` is about one verdict, so it lapses when that is replaced or taken away."""
    values = {column: f":{column}" for column in _STORED[2:]}
    values["is_by_leaving"] = ":is_by_leaving AND :verdict NOT NULL AND coalesce(verdict, :verdict) = :verdict"
    assignments = ", ".join(f"{column} = {value}" for column, value in values.items())
    db.execute(f"UPDATE pairings SET {assignments} WHERE id = :id", pairing._asdict())


def remove(db: Connection, gone: Collection[Pairing]) -> None:
    db.executemany(
        """INSERT INTO withdrawn_pairings VALUES (?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET round = excluded.round, after_entry = min(after_entry, excluded.after_entry)""",
        [(p.event_id, *sorted(p.entrants), p.round, p.after_entry) for p in gone if p.black is not None],
    )
    db.executemany("DELETE FROM pairings WHERE id = ?", [(pairing.id,) for pairing in gone])


def withdrawn(db: Connection, event_id: int, round_number: int) -> list[tuple[int, int, int]]:
    """The round's pairings that were taken back: both entrants, and the entry after which they were paired."""
    sql = "SELECT lower, higher, after_entry FROM withdrawn_pairings WHERE event_id = ? AND round = ?"
    return db.execute(sql, (event_id, round_number)).fetchall()


def events_of_batch(db: Connection, server_id: int, batch_id: int) -> list[int]:
    rows = db.execute(
        """SELECT id FROM events v WHERE server_id = ?1 AND (batch_id = ?2 OR EXISTS (
            SELECT 1 FROM pairings p LEFT JOIN matches m ON m.id = p.match_id
            WHERE p.event_id = v.id AND ?2 IN (p.batch_id, m.batch_id)))""",
        (server_id, batch_id),
    )
    return [event_id for (event_id,) in rows]


class NightBoard(NamedTuple):
    event_id: int
    white: list[int]  # Players, as they were entered.
    black: list[int]  # Empty for a bye.
    match_id: int | None


def night_history(db: Connection, server_id: int, ladder_id: int) -> list[NightBoard]:
    """Every board of the ladder's club nights but the forfeits, the newest night first."""
    rows = db.execute(
        """SELECT v.id, w.players, coalesce(b.players, '[]'), match_id
        FROM events v CROSS JOIN pairings p ON p.event_id = v.id
        CROSS JOIN entrants w ON w.id = p.white LEFT JOIN entrants b ON b.id = p.black
        WHERE server_id = ? AND ladder_id = ? AND format = 'night' AND status != 'called off' AND round <= posted
            AND (p.black IS NULL OR verdict IS NULL)
        ORDER BY started DESC, v.id DESC""",
        (server_id, ladder_id),
    )
    return [NightBoard(event, json.loads(white), json.loads(black), match) for event, white, black, match in rows]


class RoundPage(NamedTuple):
    id: int
    event_id: int
    round: int
    part: int
    is_taken_back: bool


def pages(db: Connection, event_id: int) -> list[RoundPage]:
    sql = "SELECT * FROM round_pages WHERE event_id = ? AND NOT is_taken_back ORDER BY id"
    return [RoundPage(*row) for row in db.execute(sql, (event_id,))]


def page(db: Connection, page_id: int) -> RoundPage:
    return RoundPage(*db.execute("SELECT * FROM round_pages WHERE id = ?", (page_id,)).fetchone())


def add_page(db: Connection, event_id: int, round_number: int, part: int) -> int:
    sql = "INSERT INTO round_pages (event_id, round, part) VALUES (?, ?, ?) RETURNING id"
    ((page_id,),) = db.execute(sql, (event_id, round_number, part))
    return int(page_id)


def take_back_page(db: Connection, page_id: int) -> None:
    db.execute("UPDATE round_pages SET is_taken_back = 1 WHERE id = ?", (page_id,))
