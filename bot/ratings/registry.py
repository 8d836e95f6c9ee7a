"""The ladder systems by name, and their stored form."""

import json
from dataclasses import asdict, replace
from functools import cache, lru_cache
from typing import Any, Literal, TypeVar, get_args, get_type_hints

from pydantic import TypeAdapter, ValidationError

from bot.errors import Refusal, out_of_range, quoted
from bot.language import Phrase, tr
from bot.ratings.elo import Elo
from bot.ratings.fide import Fide
from bot.ratings.glicko2 import Glicko2
from bot.ratings.open_skill import OpenSkill
from bot.ratings.sides_and_margins import SideAndMarginSystem
from bot.ratings.system import System
from bot.ratings.table_tennis import TableTennis

S = TypeVar("S", bound=System)
SystemKey = Literal["elo", "fide", "glicko2", "table-tennis", "openskill"]
SYSTEMS: dict[str, type[System]] = {system.key: system for system in (Elo, Fide, Glicko2, TableTennis, OpenSkill)}
DEFAULT_SYSTEM: System = Elo()


@cache
def _schema(kind: type[System]) -> dict[str, Any]:
    properties: dict[str, Any] = TypeAdapter(kind).json_schema()["properties"]
    return properties


def _label(kind: type[System], name: str) -> Phrase | str:
    """Returns the Phrase in a parameter's annotation. pydantic's own titles cannot be translated."""
    hint = get_type_hints(kind, include_extras=True)[name]
    marks = (mark for choice in (hint, *get_args(hint)) for mark in getattr(choice, "__metadata__", ()))
    return next((mark for mark in marks if isinstance(mark, Phrase)), quoted(name))


def _refusal(system: System, name: str, value: object) -> Refusal:
    if name not in _schema(type(system)):
        return Refusal(
            tr(
                "{system} has no setting {name}: it follows its own rules. Leave it out.",
                system=system.title,
                name=quoted(name),
            )
        )
    about = _schema(type(system))[name]
    about = about.get("anyOf", [about])[0]
    if "minimum" in about and isinstance(value, int | float) and not about["minimum"] <= value <= about["maximum"]:
        return out_of_range(_label(type(system), name), value, about["minimum"], about["maximum"])
    return Refusal(
        tr(
            "{system}'s setting {name} cannot be {value}. Check it for a typo.",
            system=system.title,
            name=quoted(name),
            value=quoted(str(value)),
        )
    )


def adjusted(system: System, changes: dict[str, Any]) -> System:
    try:
        return type(system)(**asdict(system) | changes)
    except ValidationError as error:
        first = error.errors()[0]
        raise _refusal(system, str(first["loc"][0]), first["input"]) from None


def switched(system: System, kind: type[S]) -> S:
    """Returns `kind` with the rules of `system` that mean the same on both, and otherwise its defaults."""
    new = usual(system, kind)
    if isinstance(system, SideAndMarginSystem) and isinstance(new, SideAndMarginSystem):
        return replace(new, advantage=system.advantage, margin=system.margin)
    return new


def usual(system: System, kind: type[S]) -> S:
    """Returns `kind` with its defaults. The start and the floor of `system` stay, since they set the club's scale."""
    return kind(start=system.start, floor=system.floor)


def dumps(system: System) -> str:
    return json.dumps({"system": system.key, **asdict(system)})


@lru_cache(maxsize=256)
def loads(text: str) -> System:
    """Checks every value, because an imported file can carry rules too."""
    try:
        parameters = json.loads(text)
        return adjusted(SYSTEMS[parameters.pop("system")](), parameters)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise Refusal(tr("{text} is not a set of rules that /export wrote. Delete it.", text=quoted(text))) from None
