"""Players: members and guests, their names, and which records are one person."""

import json
from collections.abc import Iterable
from functools import cache
from sqlite3 import Connection
from typing import NamedTuple

from bot.ladder import names
from bot.language import LANGUAGES, Phrase
from bot.storage import ladders
from bot.storage.meta import fresh_id

# An erased record's name, which may have a number after it. It is stored in English, and read in the spoken language.
FORMER_PLAYER = Phrase("Former player")


class Player(NamedTuple):
    id: int
    name: str
    discord_id: int | None
    keeps_name: bool  # An organiser chose the name, so a new nickname does not replace it.
    retired_at: int | None
    forgotten: bool
    merged_into: int | None
    counts_as: int  # The id at the end of the chain of merges, which is the record's own if it is not merged.
    suspended_until: int | None
    is_proposed: bool  # A member has named this guest in a report, and no organiser has confirmed that yet.
    is_visitor: bool  # They are from another club, so are rated but never ranked.

    @property
    def can_answer(self) -> bool:
        """Whether the player can press a report's buttons: they are a member, and are not suspended."""
        return bool(self.discord_id and not self.suspended_until)


class Merged(NamedTuple):
    entry: int  # The merge's entry number, or 0 for a merge made before format 3, which has none.
    record: int
    into: int


_COLUMNS = (
    "id, name, discord_id, keeps_name, retired_at, forgotten, merged_into, coalesce(counts_as, id), suspended_until, "
    "is_proposed, is_visitor"
)
_IS_LISTED = "NOT forgotten AND NOT is_proposed"
_PRESENT = f"server_id = ? AND merged_into IS NULL AND {_IS_LISTED} ORDER BY name_key"
_MEMBERS = "server_id = ? AND discord_id IS NOT NULL AND merged_into IS NULL"
_IN_OPEN_REPORTS = """SELECT player_id FROM matches r INDEXED BY matches_open
    CROSS JOIN participants ON match_id = r.id WHERE r.server_id = ?1 AND status IN ('waiting', 'disputed')"""
# An SQL subquery for the ids of `:player` and of every record that has been merged into them.
FAMILY = "(SELECT :player UNION ALL SELECT id FROM players WHERE counts_as = :player)"


def erased_name(stored: str) -> str:
    return stored.replace(FORMER_PLAYER.english, str(FORMER_PLAYER))


def _select(db: Connection, condition: str, *values: object) -> list[Player]:
    found = map(Player._make, db.execute(f"SELECT {_COLUMNS} FROM players WHERE {condition}", values))
    return [player._replace(name=erased_name(player.name)) if player.forgotten else player for player in found]


@cache
def _stand_ins() -> list[str]:
    return [names.key(language.translations.gettext(FORMER_PLAYER.english)) for language in LANGUAGES.values()]


def _erased_shown_as(db: Connection, server_id: int, key: str) -> list[Player]:
    """Finds an erased record by its name in any language, since a preview may outlast a change of language."""
    english = names.key(FORMER_PLAYER.english)
    sql = "SELECT 1 FROM players WHERE server_id = ?1 AND name_key BETWEEN ?2 AND ?2 || '~' AND forgotten LIMIT 1"
    if not db.execute(sql, (server_id, english)).fetchone():  # This spares most imports from reading the catalogues.
        return []
    stored = next((english + key.removeprefix(shown) for shown in _stand_ins() if key.startswith(shown)), None)
    return _select(db, "server_id = ? AND name_key = ? AND forgotten AND merged_into IS NULL", server_id, stored)


def by_ids(db: Connection, server_id: int, ids: Iterable[int]) -> dict[int, Player]:
    found = _select(db, "id IN (SELECT value FROM json_each(?)) AND +server_id = ?", json.dumps([*ids]), server_id)
    return {player.id: player for player in found}


def by_discord_id(db: Connection, server_id: int, discord_id: int) -> Player | None:
    return next(iter(_select(db, "server_id = ? AND discord_id = ?", server_id, discord_id)), None)


def by_name(db: Connection, server_id: int, name: str) -> Player | None:
    """Finds a record by name: its present holder, else a merged record of that name, else a former holder."""
    values = server_id, names.key(name)
    found = _select(db, "server_id = ? AND name_key = ? ORDER BY merged_into IS NOT NULL, id", *values) or _select(
        db, "+server_id = ? AND id IN (SELECT player_id FROM former_names WHERE name_key = ?) ORDER BY id", *values
    )
    return next(iter(found or _erased_shown_as(db, *values)), None)


def of_server(db: Connection, server_id: int) -> list[Player]:
    return _select(db, "server_id = ? ORDER BY name_key", server_id)


def present(db: Connection, server_id: int) -> list[Player]:
    """Returns the players who can be found under their own name: not the merged, the forgotten or the proposed."""
    return _select(db, _PRESENT, server_id)


def present_names(db: Connection, server_id: int) -> dict[int, str]:
    """Returns the names of `present` by id. It takes a third of the time of reading their whole records."""
    return dict(db.execute(f"SELECT id, name FROM players WHERE {_PRESENT}", (server_id,)))


def count(db: Connection, server_id: int) -> int:
    """Counts a server's players. Proposed guests are left out, so that no member can use up its limit with them."""
    sql = "SELECT count(*) FROM players WHERE server_id = ? AND NOT is_proposed"
    return int(db.execute(sql, (server_id,)).fetchone()[0])


def newest_id(db: Connection) -> int:
    """Returns the highest player id in the file, or 0. Any record that is added later gets a higher id."""
    return int(db.execute("SELECT coalesce(max(id), 0) FROM players").fetchone()[0])


def matching(db: Connection, server_id: int, typed: str, limit: int) -> list[Player]:
    """Returns the players whose names contain `typed`: retired ones last, and otherwise names that start so first."""
    return _select(
        db,
        f"""server_id = ?1 AND merged_into IS NULL AND {_IS_LISTED} AND instr(name_key, ?2)
        ORDER BY retired_at IS NOT NULL, instr(name_key, ?2) > 1, name_key LIMIT ?3""",
        server_id,
        names.key(typed),
        limit,
    )


def family(db: Connection, player_id: int) -> list[Player]:
    """Returns the player's own record and every record that has been merged into it."""
    return _select(db, "id = ?1 OR counts_as = ?1", player_id)


def aliases(db: Connection, server_id: int) -> dict[int, int]:
    """Maps the id of each merged record to the id of the player that it counts as."""
    sql = """SELECT id, counts_as FROM players INDEXED BY players_merged
        WHERE counts_as IS NOT NULL AND server_id = ?"""
    return dict(db.execute(sql, (server_id,)))


def guests(db: Connection, server_id: int, *, linked: bool = False) -> list[Player]:
    condition = f"server_id = ? AND discord_id IS NULL AND (merged_into IS NOT NULL) = ? AND {_IS_LISTED}"
    return _select(db, condition, server_id, linked)


def awaited_guests(db: Connection, server_id: int) -> list[Player]:
    """Returns the proposed guests who are in a report that is still open."""
    return _select(db, f"id IN ({_IN_OPEN_REPORTS}) AND is_proposed AND NOT forgotten", server_id)


def proposed(db: Connection, server_id: int) -> list[Player]:
    return _select(db, "server_id = ? AND is_proposed AND NOT forgotten", server_id)


def set_proposed(db: Connection, player: Player, is_proposed: bool) -> Player:
    db.execute("UPDATE players SET is_proposed = ? WHERE id = ?", (is_proposed, player.id))
    return player._replace(is_proposed=is_proposed)


def members(db: Connection, server_id: int) -> list[Player]:
    return _select(db, _MEMBERS, server_id)


def member_names(db: Connection, server_id: int) -> dict[int, str]:
    return dict(db.execute(f"SELECT id, name FROM players WHERE {_MEMBERS}", (server_id,)))


def name_holder(db: Connection, server_id: int, name: str) -> int | None:
    values = server_id, names.key(name)
    found = _select(db, "server_id = ? AND name_key = ? AND merged_into IS NULL", *values)
    return next((player.id for player in found or _erased_shown_as(db, *values)), None)


def add(db: Connection, server_id: int, name: str, discord_id: int | None = None) -> Player:
    (row,) = db.execute(
        f"INSERT INTO players (id, server_id, name, name_key, discord_id) VALUES (?, ?, ?, ?, ?) RETURNING {_COLUMNS}",
        (fresh_id(db, "players"), server_id, name, names.key(name), discord_id),
    )
    return Player(*row)


def discard(db: Connection, ids: list[int]) -> None:
    """Deletes player records. Use it only for guests who were added in this transaction and appear in no fact."""
    db.executemany("DELETE FROM players WHERE id = ?", zip(ids))


def discard_proposed_after(db: Connection, newest: int) -> None:
    """Deletes the guests who have been proposed in this transaction, when `newest` was the highest id before."""
    db.execute("DELETE FROM players WHERE id > ? AND is_proposed", (newest,))


def add_former_name(db: Connection, player_id: int, name: str, batch_id: int | None = None) -> None:
    batch_ids = batch_id and json.dumps([batch_id])
    db.execute("REPLACE INTO former_names VALUES (?, ?, ?)", (player_id, names.key(name), batch_ids))


def note_use_of_names(db: Connection, used: Iterable[tuple[int, str]], batch_id: int) -> None:
    """Records that a batch used former names which an earlier batch added, so that they last until both are undone."""
    db.executemany(
        """UPDATE former_names SET batch_ids = json_insert(batch_ids, '$[#]', ?)
        WHERE player_id = ? AND name_key = ? AND batch_ids IS NOT NULL""",
        {(batch_id, player_id, names.key(name)) for player_id, name in used},
    )


def release_names(db: Connection, server_id: int, batch_id: int) -> tuple[list[int], list[int]]:
    """Removes an undone batch from the former names that it added or used, and deletes those that no batch needs.

    Returns the ids of the players who lose a name, and of those who keep a name that this batch added because a later
    batch used it.
    """
    sql = """SELECT player_id, f.name_key, batch_ids FROM players CROSS JOIN former_names f ON player_id = id
        WHERE server_id = ? AND ? IN (SELECT value FROM json_each(batch_ids))"""
    losing, keeping, one = set(), set(), "player_id = ? AND name_key = ?"
    for player, key, stored in db.execute(sql, (server_id, batch_id)).fetchall():
        if rest := [other for other in json.loads(stored) if other != batch_id]:
            db.execute(f"UPDATE former_names SET batch_ids = ? WHERE {one}", (json.dumps(rest), player, key))
            if batch_id < min(rest):
                keeping.add(player)
        else:
            db.execute(f"DELETE FROM former_names WHERE {one}", (player, key))
            losing.add(player)
    return sorted(losing), sorted(keeping)


def rename(db: Connection, player: Player, name: str, *, keep: bool = False) -> Player:
    add_former_name(db, player.id, player.name)
    db.execute(
        "UPDATE players SET name = ?, name_key = ?, keeps_name = ? WHERE id = ?",
        (name, names.key(name), keep, player.id),
    )
    ladders.touch_those_of(db, player.id)
    return player._replace(name=name, keeps_name=keep)


def former_names(db: Connection, player_id: int) -> list[str]:
    return [name for (name,) in db.execute("SELECT name_key FROM former_names WHERE player_id = ?", (player_id,))]


def retired_by(db: Connection, server_id: int, at: int) -> list[int]:
    rows = db.execute("SELECT id FROM players WHERE server_id = ? AND retired_at <= ?", (server_id, at))
    return [player for (player,) in rows]


def suspended(db: Connection, server_id: int) -> list[int]:
    sql = "SELECT id FROM players INDEXED BY players_suspended WHERE server_id = ? AND suspended_until IS NOT NULL"
    return [player for (player,) in db.execute(sql, (server_id,))]


def visitors(db: Connection, server_id: int) -> list[int]:
    sql = "SELECT id FROM players INDEXED BY players_visiting WHERE server_id = ? AND is_visitor"
    return [player for (player,) in db.execute(sql, (server_id,))]


def set_visitor(db: Connection, player_id: int, is_visitor: bool) -> None:
    db.execute("UPDATE players SET is_visitor = ? WHERE id = ?", (is_visitor, player_id))
    ladders.touch_those_of(db, player_id)


def set_suspended(db: Connection, player_id: int, until: int | None) -> None:
    db.execute("UPDATE players SET suspended_until = ? WHERE id = ?", (until, player_id))
    ladders.touch_those_of(db, player_id)


def set_own_suspension(db: Connection, player_id: int, until: int | None) -> None:
    """Stores the suspension that an organiser gave this very record, as opposed to one that came with a merge."""
    db.execute("UPDATE players SET own_suspension = ? WHERE id = ?", (until, player_id))


def longest_own_suspension(db: Connection, player_id: int) -> int | None:
    """Returns the latest end of a suspension that was given to the player or to any record merged into them."""
    sql = f"SELECT max(own_suspension) FROM players WHERE id IN {FAMILY}"
    until: int | None = db.execute(sql, {"player": player_id}).fetchone()[0]
    return until


def set_retired(db: Connection, player_id: int, at: int | None) -> None:
    db.execute("UPDATE players SET retired_at = ? WHERE id = ? AND NOT forgotten", (at, player_id))
    ladders.touch_those_of(db, player_id)


def set_ended_retirement(db: Connection, merged_id: int, since: int | None) -> None:
    """Records that merging this active record ended a retirement that began at `since`, so separating can resume it."""
    db.execute("UPDATE players SET ended_retirement = ? WHERE id = ?", (since, merged_id))


def take_ended_retirement(db: Connection, merged_id: int) -> int | None:
    since: int | None = db.execute("SELECT ended_retirement FROM players WHERE id = ?", (merged_id,)).fetchone()[0]
    set_ended_retirement(db, merged_id, None)
    return since


def set_before_merge(db: Connection, record_id: int, commitments: str | None) -> None:
    """Stores, as JSON, the open reports, challenges and places in events that merging this record disturbed."""
    db.execute("UPDATE players SET before_merge = ? WHERE id = ?", (commitments, record_id))


def before_merge(db: Connection, record_id: int) -> str | None:
    commitments: str | None = db.execute("SELECT before_merge FROM players WHERE id = ?", (record_id,)).fetchone()[0]
    return commitments


def merges(db: Connection, player_id: int) -> list[Merged]:
    """Returns the merges that joined other records to the player, in the order in which they were made."""
    sql = "SELECT coalesce(merge_entry, 0), id, merged_into FROM players WHERE counts_as = ? ORDER BY 1"
    return [Merged(*row) for row in db.execute(sql, (player_id,))]


def set_merged(db: Connection, player_id: int, into: int | None, entry: int | None = None) -> None:
    """Merges a record into a player, or separates it if `into` is None. Records merged into it move with it."""
    db.execute(
        """WITH RECURSIVE branch(id) AS (
            SELECT ?1 UNION SELECT p.id FROM players p JOIN branch ON p.merged_into = branch.id
            WHERE p.server_id = (SELECT server_id FROM players WHERE id = ?1))
        UPDATE players SET counts_as = nullif(coalesce(?2, ?1), id), merged_into = iif(id = ?1, ?2, merged_into),
            merged_by_batch = iif(id = ?1, NULL, merged_by_batch), merge_entry = iif(id = ?1, ?3, merge_entry)
        WHERE id IN branch""",
        (player_id, into, entry),
    )
    ladders.touch_those_of(db, player_id)


def erase(db: Connection, player_id: int, label: str, at: int) -> None:
    db.execute(
        """UPDATE players SET name = ?, name_key = ?, discord_id = NULL, forgotten = 1,
        retired_at = coalesce(retired_at, ?) WHERE id = ?""",
        (label, names.key(label), at, player_id),
    )
    db.execute("DELETE FROM former_names WHERE player_id = ?", (player_id,))
    db.execute("DELETE FROM lichess_accounts WHERE player_id = ?", (player_id,))
    db.execute("DELETE FROM tagged WHERE player_id = ?", (player_id,))
    db.execute("DELETE FROM link_offers WHERE member_id = ?1 OR guest_id = ?1", (player_id,))
    ladders.touch_those_of(db, player_id)


def offer_link(db: Connection, member_id: int, guest_id: int, channel_id: int | None) -> bool:
    """Records that the guest may be the same person as the member. Returns whether this link offer is new."""
    sql = "INSERT OR IGNORE INTO link_offers (member_id, guest_id, channel_id) VALUES (?, ?, ?)"
    return bool(db.execute(sql, (member_id, guest_id, channel_id)).rowcount)


def offer_channel(db: Connection, member_id: int) -> int | None:
    sql = "SELECT max(channel_id) FROM link_offers WHERE member_id = ?"
    channel_id: int | None = db.execute(sql, (member_id,)).fetchone()[0]
    return channel_id


def decline_link(db: Connection, member_id: int, guest_id: int) -> None:
    db.execute("UPDATE link_offers SET declined = 1 WHERE member_id = ? AND guest_id = ?", (member_id, guest_id))


def link_offers(db: Connection, server_id: int, members: Iterable[int] | None = None) -> list[tuple[int, int]]:
    """Returns the member's and the guest's id for each link offer that is not declined, where neither is merged.

    A proposed guest's offers last only as long as their reports.
    """
    sql = f"""SELECT m.id, g.id FROM players m JOIN link_offers o ON o.member_id = m.id
        JOIN players g ON g.id = o.guest_id
        WHERE {{}} AND NOT o.declined AND m.merged_into IS NULL AND g.merged_into IS NULL
        AND (NOT g.is_proposed OR g.id IN ({_IN_OPEN_REPORTS})) ORDER BY o.rowid"""
    if members is None:
        return db.execute(sql.format("m.server_id = ?1"), (server_id,)).fetchall()
    among = "+m.server_id = ?1 AND m.id IN (SELECT value FROM json_each(?2))"
    return db.execute(sql.format(among), (server_id, json.dumps([*members]))).fetchall()


def declined_links(db: Connection, server_id: int) -> set[tuple[int, int]]:
    sql = "SELECT member_id, guest_id FROM players JOIN link_offers ON member_id = id WHERE server_id = ? AND declined"
    return set(db.execute(sql, (server_id,)))
