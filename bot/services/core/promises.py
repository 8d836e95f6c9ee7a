"""What a preview promises: a digest of its log entry and its terms, which Apply must arrive at again.

A rename or a new time zone changes only wording, and must not make Apply fail. So each player, ladder, event and time
goes into the digest in a form that survives those, and that is the same in the rolled-back preview as in Apply.
"""

import hashlib
import json
from collections.abc import Sequence
from typing import Any

from bot.ladder import names
from bot.services.core import people
from bot.services.core.context import Context
from bot.services.core.log_entries import LogEntry, LogKind
from bot.storage import events, players

Term = tuple[players.Player, object]  # A player, and something about them that the log entry's details leave out.


class Promise:
    """Computes a change's digest. Create it before making the change, which may add players or rename a ladder."""

    def __init__(self, ctx: Context, event: object) -> None:
        """`event` is the change's `event` field, if it has one. Once the change is resolved, that is an event's id."""
        self._ctx, self._event_id = ctx, event if isinstance(event, int) else None
        self._newest_player = players.newest_id(ctx.db)
        # Ladders are identified by position, since a new server's first ladder has no id until something is saved.
        self._ladders = {ladder.name: position for position, ladder in enumerate(ctx.ladders)}

    def digest(self, log_entry: LogEntry, terms: Sequence[Term]) -> str:
        known = people.by_ids(self._ctx, log_entry.players())
        details = log_entry.details_with(lambda player: self._player(known[player]))
        promised = {
            name: self._stable_value(log_entry, name, value)
            for name, value in details.items()
            if not name.startswith("new_")
        }
        further = [(self._player(player), value) for player, value in terms]
        return hashlib.sha256(json.dumps([log_entry.kind.name, promised, further]).encode()).hexdigest()

    def _player(self, record: players.Player) -> str:
        """Identifies a player in the digest. A guest that this change adds goes by name, as their id varies."""
        if record.discord_id:
            return f"member {record.discord_id}"
        return f"new guest {names.key(record.name)}" if record.id > self._newest_player else f"guest {record.id}"

    def _event_called(self, name: str) -> int | str:
        event = events.newest_called(self._ctx.db, self._ctx.server.id, name)
        return event.id if event else name

    def _stable_value(self, log_entry: LogEntry, name: str, value: Any) -> object:
        """Returns a detail's value in a form that neither a rename nor a new time zone changes."""
        match name:
            case "ladder":
                return self._ladders.get(value, value)
            case "event" if log_entry.kind is not LogKind.CREATE_EVENT:
                return self._event_id or self._event_called(value)
            case "when":  # A written date is the same in any time zone, while its instant moves.
                at, written = value
                return written or at
            case "result" | "old_result" if "when" in value:
                return {**value, "when": self._stable_value(log_entry, "when", value["when"])}
        return value
