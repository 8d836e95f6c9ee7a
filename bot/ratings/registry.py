"""The ladder systems by name, and their stored form."""

import json
from dataclasses import asdict, fields, replace
from functools import lru_cache
from typing import Any, Literal

from bot.errors import Refusal, quoted
from bot.ratings.elo import Elo
from bot.ratings.fide import Fide
from bot.ratings.games import check_range
from bot.ratings.glicko2 import Glicko2
from bot.ratings.open_skill import OpenSkill
from bot.ratings.system import System
from bot.ratings.table_tennis import TableTennis

SystemKey = Literal["elo", "fide", "glicko2", "table-tennis", "openskill"]
SYSTEMS: dict[str, type[System]] = {system.key: system for system in (Elo, Fide, Glicko2, TableTennis, OpenSkill)}
DEFAULT_SYSTEM: System = Elo()


def adjusted(system: System, changes: dict[str, Any]) -> System:
    known = {field.name for field in fields(system)}
    if unknown := sorted(changes.keys() - known):
        raise Refusal(f"{system.title} has no setting {quoted(unknown[0])}: it follows its own rules. Leave it out.")
    return replace(system, **changes)


def dumps(system: System) -> str:
    return json.dumps({"system": system.key, **asdict(system)})


@lru_cache(maxsize=256)
def loads(text: str) -> System:
    """Checks every value, because an imported file can carry rules too."""
    try:
        parameters = json.loads(text)
        system = SYSTEMS[parameters.pop("system")]()
        for name, value in parameters.items():
            if (name, value) != ("floor", None):
                check_range(quoted(name), float(value + 0), 0, 10_000)
        return adjusted(system, parameters)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise Refusal(f"{quoted(text)} is not a set of rules that /export wrote. Delete it.") from None
