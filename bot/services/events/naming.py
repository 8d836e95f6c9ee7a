"""Events that share a name. The first keeps it, each later one gets its date, and the bare name means the newest."""

import re
from collections.abc import Container, Iterable, Sequence
from itertools import chain, count

from bot.ladder import names
from bot.storage.events import Event

_DATE = re.compile(r" [0-9]{4}-[0-9]{2}-[0-9]{2}( \([0-9]+\))?$")


def _dated(event: Event, taken: Container[str], first_number: int) -> str:
    dated = f"{event.name} {event.started}"
    candidates = chain([dated], (f"{dated} ({number})" for number in count(first_number)))
    return next(name for name in candidates if names.key(name) not in taken)


def undated(name: str) -> str:
    return _DATE.sub("", name)


def free_name(new: Event, known: Iterable[Event]) -> str:
    taken = {names.key(event.name) for event in known}
    return _dated(new, taken, 2) if names.key(new.name) in taken else new.name


def _newest_by_name(known: Iterable[Event]) -> dict[str, Event]:
    """Maps the key of each event's name, with and without its date, to the newest event that has that name."""
    oldest_first = sorted(known, key=lambda event: (event.started, event.id))
    return {names.key(name): event for event in oldest_first for name in (event.name, undated(event.name))}


def unique_names(known: Sequence[Event]) -> dict[int, str]:
    """Returns a name for each event that means no other: its own, or with its date if a newer event shares it."""
    newest = _newest_by_name(known)
    return {e.id: e.name if newest[names.key(e.name)].id == e.id else _dated(e, newest, 1) for e in known}


def newest(known: Sequence[Event], name: str) -> Event | None:
    """Returns the newest event of that name, or the one that `unique_names` calls so."""
    wanted = names.key(name)
    if event := _newest_by_name(known).get(wanted):
        return event
    unique = unique_names(known)
    return next((event for event in known if names.key(unique[event.id]) == wanted), None)
