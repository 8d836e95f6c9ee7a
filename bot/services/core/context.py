"""Who is asking, on which server and when. Every use case takes a Context first."""

import math
from collections.abc import Collection
from functools import cached_property
from sqlite3 import Connection
from typing import Any, NamedTuple

from bot.config import Limits
from bot.errors import Refusal, quoted
from bot.formats import times
from bot.ladder import names
from bot.ladder.facts import FOUNDING, Moment, RuleChange
from bot.ladder.styles import Style
from bot.language import Language, tr
from bot.ratings.registry import DEFAULT_SYSTEM
from bot.ratings.system import System
from bot.services.core.notes import Notes
from bot.storage import connections, ladders, messages, queues, rulings, servers
from bot.storage.cache import Effect
from bot.storage.ladders import Ladder
from bot.storage.servers import Server
from bot.workers import Progress, no_progress

FIRST_LADDER = "main"


class Person(NamedTuple):
    """A member, as Discord shows them now."""

    discord_id: int
    name: str


Who = Person | str  # A member, or a name as it was typed.
LadderChoice = str | int | None  # A typed name, a button's id, or the channel's ladder.
WhenChoice = str | tuple[int, str | None] | None  # Typed text, a stored Moment, or now.


class Caller(NamedTuple):
    """Who is asking, and from where. `person` is None for the host's command line and for the bot's own upkeep."""

    server_id: int
    now: int
    person: Person | None = None
    manages_server: bool = False
    role_ids: Collection[int] = ()
    channel_id: int | None = None
    parent_channel_id: int | None = None
    progress: Progress = no_progress  # Called from any thread.
    limits: Limits = Limits()
    language: Language | None = None  # None for the server's own.


def may_organise(server: Server, manages_server: bool, role_ids: Collection[int]) -> bool:
    return manages_server or server.organiser_role_id in role_ids


class TooSlow(Exception):
    """A use case expects to take longer than it may where it is running. Nothing is saved, and a worker takes it."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds


class Context:
    def __init__(self, db: Connection, caller: Caller, most_seconds: float = math.inf) -> None:
        self.db, self.caller = db, caller
        self._most_seconds, self._expected_seconds = most_seconds, 0.0
        stored = servers.get(db, caller.server_id)
        self.is_new_server = stored is None
        self.server = stored or Server(caller.server_id)
        self.now = caller.now
        if caller.now < self.server.newest_at:  # The host's clock has stepped back, but facts must keep their order.
            self.now = max(caller.now, servers.newest_fact(db, caller.server_id))
        self.effects: list[Effect] = []
        self.touched: set[tuple[messages.MessageKind, int]] = set()
        self.notes = Notes()
        self.loaded_events: dict[int, Any] = {}  # By id, what `events/loading.py` has read in this use case.

    def expect(self, seconds: float) -> None:
        """Announces work that may be slow, with an estimate from `costs.py`. Raises TooSlow if a worker must do it."""
        self.check_has_time(seconds)
        self._expected_seconds += seconds

    @property
    def seconds_left(self) -> float:
        """How much more work may be expected where the use case is running."""
        return self._most_seconds - self._expected_seconds

    def check_has_time(self, seconds: float) -> None:
        """Raises TooSlow if `expect` would, but does not count the work yet."""
        if self._expected_seconds + seconds > self._most_seconds:
            raise TooSlow(self._expected_seconds + seconds)

    def start_over(self) -> None:
        """Takes back everything that this use case has written, and begins a new transaction."""
        connections.start_over(self.db)
        self.loaded_events.clear()
        self.server = servers.get(self.db, self.server.id) or Server(self.server.id)

    @property
    def language(self) -> Language:
        return self.caller.language or self.server.language

    @property
    def is_organiser(self) -> bool:
        return may_organise(self.server, self.caller.manages_server, self.caller.role_ids)

    def require_organiser(self, refusal: str | None = None) -> None:
        """`refusal` is a whole sentence that says what only an organiser can do."""
        if not self.is_organiser:
            advice = tr("Ask someone with Manage Server or the server's organiser role.")
            raise Refusal(" ".join([refusal or tr("Only an organiser can do that."), advice]))

    @property
    def person(self) -> Person:
        if self.caller.person is None:
            raise Refusal(tr("Only a member can do that, in Discord."))
        return self.caller.person

    @cached_property
    def ladders(self) -> list[Ladder]:
        """The server's ladders. A server that has stored nothing yet reads as if it had its first one."""
        return ladders.of_server(self.db, self.server.id) or [Ladder(0, self.server.id, FIRST_LADDER)]

    def ladder(self, choice: LadderChoice = None, *, in_play: bool = False) -> Ladder:
        if choice in (None, 0):  # A button has 0 for the ladder of a server that had stored nothing yet.
            open_ladders = {ladder.channel_id: ladder.id for ladder in self.ladders if not ladder.archived}
            here = filter(None, (self.caller.channel_id, self.caller.parent_channel_id))
            choice = next((open_ladders[c] for c in here if c in open_ladders), self.server.default_ladder_id)
        for ladder in self.ladders:
            if names.is_chosen(choice or 0, ladder.id, ladder.name):
                if in_play and ladder.archived:
                    raise Refusal(
                        tr(
                            "The ladder {ladder} is archived. "
                            "An organiser can reopen it with /ladder archive undo:true.",
                            ladder=quoted(ladder.name),
                        )
                    )
                return ladder
        known = ", ".join(ladder.name for ladder in self.ladders)
        if isinstance(choice, str):
            raise Refusal(
                tr("This server has no ladder {ladder}. Choose from: {known}.", ladder=quoted(choice), known=known)
            )
        raise Refusal(tr("This server has no such ladder. Choose from: {known}.", known=known))

    def system(self, ladder: Ladder) -> System:
        return rulings.system_before(self.db, ladder.id)

    def style(self, ladder: Ladder) -> Style:
        return self.server.style.under(self.system(ladder))

    def moment(self, when: WhenChoice, *, closing: bool = False) -> Moment:
        if when is None:
            return Moment(self.now)
        if not isinstance(when, str):
            return Moment.from_stored(*when)
        zone = self.server.zone
        return times.moment_of(times.parse_when(when, zone, self.now), zone, self.now, closing=closing)

    def time_label(self, moment: Moment) -> str:
        return times.time_label(moment, self.server.zone)

    def take_numbers(self, entries: int, matches: int = 0) -> tuple[int, int]:
        """Reserves so many entry numbers and match numbers, and returns the first of each."""
        return servers.take_numbers(self.db, self.server.id, self.now, entries, matches)

    def touch(self, kind: messages.MessageKind, subject_id: int) -> None:
        """Has the subject's messages redrawn as soon as this use case is saved."""
        messages.touch(self.db, self.server.id, kind, subject_id)
        self.touched.add((kind, subject_id))

    def post(self, kind: messages.MessageKind, subject_id: int, channel_id: int) -> None:
        """Has a message about the subject posted once this use case is saved. A crash neither loses nor repeats it."""
        messages.add(self.db, self.server.id, kind, subject_id, channel_id)
        self.touch(kind, subject_id)

    def next_entry(self) -> int:
        return self.take_numbers(1)[0]

    def ensure_server(self) -> None:
        """Gives a new server its row and its first ladder, so that it needs no set-up."""
        if self.is_new_server and servers.get(self.db, self.server.id) is None:
            self.save_server(Server(self.server.id))
            self.save_server(self.server._replace(default_ladder_id=self.add_ladder(FIRST_LADDER, DEFAULT_SYSTEM).id))

    def save_server(self, server: Server) -> None:
        servers.save(self.db, server)
        if (server.timezone, server.style, server.language) != (
            self.server.timezone,
            self.server.style,
            self.server.language,
        ):
            ladders.touch(self.db)
        self.server = server

    def save_ladder(self, ladder: Ladder) -> None:
        ladders.save(self.db, ladder)
        ladders.touch_those_with_a_series(self.db)  # A page shows a series only while all its ladders are published.
        queues.wake(self.db, self.server.id, self.now)
        self.__dict__.pop("ladders", None)

    def add_ladder(self, name: str, system: System) -> Ladder:
        ladder = ladders.add(self.db, Ladder(0, self.server.id, name))
        rulings.add(self.db, ladder.id, [RuleChange(FOUNDING, self.next_entry(), system)], self.now)
        self.__dict__.pop("ladders", None)
        return ladder
