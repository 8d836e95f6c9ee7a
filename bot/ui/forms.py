"""Forms: their fields, and the answers that come back."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import discord
from discord import ui

from bot.errors import Refusal, quoted
from bot.formats import table_numbers
from bot.ladder.styles import Style
from bot.language import tr
from bot.services.core.limits import LONGEST_TITLE
from bot.ui.actions import Action
from bot.ui.cards import Option
from bot.ui.text import inert

Field = ui.Label[Any]
_LONGEST_LABEL = 45


def form(title: str, action: Action, *fields: Field) -> ui.Modal:
    """Returns a form whose answers go to `action`. Discord allows up to five fields."""
    modal = ui.Modal(title=title, custom_id=action.custom_id)
    for field in fields:
        modal.add_item(field)
    return modal


def _labelled(label: str, hint: str | None, control: ui.Item[Any]) -> Field:
    return ui.Label(text=inert(label)[:_LONGEST_LABEL], description=hint, component=control)


def text_field(
    key: str,
    label: str,
    *,
    longest: int | None = None,
    example: str | None = None,
    default: str | None = None,
    hint: str | None = None,
    required: bool = True,
) -> Field:
    """Returns a field to type in. With no `longest`, it has several lines and takes Discord's 4,000 characters."""
    style = discord.TextStyle.short if longest else discord.TextStyle.paragraph
    control: ui.TextInput[Any] = ui.TextInput(
        custom_id=key, style=style, placeholder=example, default=default, max_length=longest, required=required
    )
    return _labelled(label, hint, control)


def score_field(style: Style, label: str | None = None, *, required: bool = True) -> Field:
    return text_field(
        "score",
        label or tr("Your own points first"),
        longest=200,
        example=str(style.score_example),
        required=required,
    )


def title_field(label: str, *, example: str = "Azul", default: str | None = None) -> Field:
    return text_field("game", label, longest=LONGEST_TITLE, example=example, default=default, required=False)


def places_fields(sides: Sequence[str]) -> list[Field]:
    """Returns the fields for a table's result: its names to type a number after, and what those numbers mean."""
    meanings: dict[table_numbers.Meaning, str] = {
        "places": tr("Places"),
        "points": tr("Points"),
        "fewest points": tr("Points, and the fewest win"),
    }
    return [
        text_field("numbers", tr("Type a number after each name"), default=table_numbers.blank(sides, "\n")),
        radio_field("meaning", tr("Those numbers are"), meanings),
    ]


def member_field(key: str, label: str, *, fewest: int = 0, most: int = 1) -> Field:
    control: ui.UserSelect[Any] = ui.UserSelect(
        custom_id=key, min_values=fewest, max_values=most, required=bool(fewest)
    )
    return _labelled(label, None, control)


def radio_field(key: str, label: str, labels: Mapping[Any, str]) -> Field:
    """Shows every choice at once, so that choosing is one tap. It holds up to ten, by their values."""
    options = [discord.RadioGroupOption(label=shown, value=value) for value, shown in labels.items()]
    return _labelled(label, None, ui.RadioGroup(custom_id=key, options=options))


def menu_field(key: str, label: str, options: Sequence[Option], *, hint: str | None = None) -> Field:
    return _labelled(label, hint, ui.Select(custom_id=key, options=[option.item() for option in options]))


def file_field(key: str, label: str, hint: str) -> Field:
    return _labelled(label, hint, ui.FileUpload(custom_id=key))


class Answers:
    """What stands in the fields of a form that was sent. A field that the form did not have reads as empty."""

    def __init__(self, interaction: discord.Interaction) -> None:
        data: Any = interaction.data
        self._interaction, self._resolved = interaction, data.get("resolved", {})
        self._fields = {label["component"]["custom_id"]: label["component"] for label in data["components"]}

    def text(self, key: str) -> str:
        """Returns what was typed, or the value of the chosen radio button."""
        return self._fields.get(key, {}).get("value") or ""

    def number(self, key: str) -> int | None:
        """Returns a whole number that was typed, or None for an empty field."""
        typed = self.text(key).strip()
        if typed and not (typed.isdecimal() and len(typed) < 10):
            raise Refusal(tr("{typed} is not a whole number. Give one like 5, or leave it out.", typed=quoted(typed)))
        return int(typed) if typed else None

    def decimal(self, key: str) -> float | None:
        """Returns a number of points, which may have a half or decimals, or None for an empty field."""
        typed = self.text(key).strip()
        if not re.fullmatch(r"[0-9]{0,9}(½|[.,][0-9]{1,9})?", typed):
            raise Refusal(
                tr("{typed} is not a number of points. Give one like 0.5, or leave it out.", typed=quoted(typed))
            )
        return float(typed.replace("½", ".5").replace(",", ".")) if typed else None

    def switch(self, key: str) -> bool | None:
        """Returns whether a menu of "on" and "off" is on, or None if the form did not have it."""
        return next((choice == "on" for choice in self.chosen(key)), None)

    def chosen(self, key: str) -> list[str]:
        return self._fields.get(key, {}).get("values") or []

    def file(self, key: str) -> discord.Attachment:
        # discord.py builds attachments only for a form that it keeps in memory, which a restart would lose.
        (attachment_id,) = self.chosen(key)
        return discord.Attachment(data=self._resolved["attachments"][attachment_id], state=self._interaction._state)
