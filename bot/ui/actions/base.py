"""How an action is written as an id, and read back."""

from dataclasses import dataclass, fields
from typing import Any, ClassVar, dataclass_transform

from bot.errors import Refusal
from bot.ladder.facts import Side
from bot.language import tr
from bot.ratings.games import Result
from bot.services.events.attendance import Status

# How a field that is not a number is written.
_CODES: dict[Any, dict[Any, int]] = {
    Result: {"win": 0, "draw": 1, "loss": 2},
    Side | None: {None: 0, "first": 1, "second": 2},
    Status: {"here": 0, "away": 1, "duty": 2},
    bool: {False: 0, True: 1},
}
ON_ITS_MESSAGE = 0  # In place of the page of /pending that a button stands on.


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class Action:
    name: ClassVar[str]
    by_name: ClassVar[dict[str, type["Action"]]] = {}

    def __init_subclass__(cls, name: str | None = None) -> None:
        dataclass(frozen=True)(cls)
        if name in Action.by_name:
            raise TypeError(f"Two actions are called {name}")
        if name:
            cls.name, Action.by_name[name] = name, cls

    @property
    def custom_id(self) -> str:
        values = ((field.type, getattr(self, field.name)) for field in fields(self))
        codes = (_CODES[kind][value] if kind in _CODES else value for kind, value in values)
        return ":".join([self.name, *map(str, codes)])

    @staticmethod
    def parse(custom_id: str) -> "Action":
        name, *numbers = custom_id.split(":")
        try:
            kind, values = Action.by_name[name], []
            for field, number in zip(fields(kind), map(int, numbers), strict=False):
                meanings = {code: value for value, code in _CODES.get(field.type, {}).items()}
                values.append(meanings[number] if meanings else number)
            return kind(*values)
        except (KeyError, TypeError, ValueError):
            raise Refusal(tr("That button is out of date. Run the command again.")) from None


class OnProposal(Action):
    proposal_id: int
