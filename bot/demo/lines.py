"""Typed lines, sent to the bot as a member of a simulated server would send them.

/elo 1500 1600 win k:32      a command: positional values, then name:value
Bob: /report @Ann loss       as another member
Bob: Confirm                 presses the newest such button that Bob can see, named in English or as it is shown
Ivo; Jun                     chooses from the newest menu that has these options
Form: Ann beat Bob           fills in the form that the last line opened
Form: guest:Ivo result:win   fills in a form of several fields
@Bob                         chooses a member from the newest menu of members; #ladder, a channel
"""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Any

import discord
import simcord
from discord import AppCommandOptionType as Kind
from discord import ComponentType as Control
from discord import app_commands

from bot.errors import Refusal, quoted
from bot.language import LANGUAGES

_WORD = re.compile(r'(?:(?P<name>[a-z_]+):(?!//)\s*)?(?:"(?P<quoted>[^"]*)"|“(?P<curly>[^”]*)”|(?P<bare>\S+))')
_SPEAKER = re.compile(r"([^/:]+):\s*(.*)", re.DOTALL)


class Typist:
    def __init__(
        self, env: simcord.Env, channel: simcord.ChannelHandle, members: dict[str, simcord.MemberActor]
    ) -> None:
        self.env, self.channel, self.members = env, channel, members
        self._form: tuple[simcord.MemberActor, simcord.InteractionResult] | None = None

    def speaker(self, line: str) -> tuple[simcord.MemberActor, str]:
        """By default, the first member."""
        found = _SPEAKER.fullmatch(line.strip())
        # A menu's label may hold a colon.
        if found and found[1] != "Form" and (found[1] in self.members or " " not in found[1]):
            return self._member(found[1]), found[2]
        return next(iter(self.members.values())), line.strip()

    async def send(self, line: str) -> simcord.InteractionResult:
        member, text = self.speaker(line)
        try:
            if text.startswith("/"):
                name, options = self._parse(text[1:])
                result = await member.slash(self.channel, name, **options)
            elif text.startswith("Form:") and self._form:
                filler, opened = self._form
                result = await filler.submit_modal(opened, self._filled_in(fields_of(opened), text[5:].strip()))
            else:
                result = await self._press(text, member)
        except simcord.SetupError as error:
            raise Refusal(f"Discord would not send {quoted(line)}: {error}") from None
        self._form = (member, result) if result.modal else None
        return result

    def _member(self, name: str) -> simcord.MemberActor:
        return self._choose(self.members, name.strip().removeprefix("@"), "member")  # type: ignore[no-any-return]

    def _channel(self, name: str) -> Any:
        return self._choose((self.channel.guild or self.env.guild).channels, name.removeprefix("#"), "channel")

    def _filled_in(self, fields: dict[str, Any], text: str) -> dict[str, Any]:
        """Returns a form's answers. A field that is left out keeps its default, as it does in Discord."""
        typed = dict.fromkeys(fields, text) if len(fields) == 1 else self._named_values(fields, text, "The form")
        answers = {}
        for key, field in fields.items():
            default = next((o["value"] for o in field.get("options", ()) if o.get("default")), field.get("value"))
            if answer := self._answer(field, typed[key]) if key in typed else default:
                answers[key] = [answer] if Control(field["type"]) is Control.select else answer
        return answers

    def _answer(self, field: dict[str, Any], text: str) -> Any:
        match Control(field["type"]):
            case Control.user_select:
                return list(map(self._member, text.split(",")))
            case Control.file_upload:
                return Path(text).name, Path(text).read_bytes()
            case Control.select | Control.radio_group:
                known = {option[key]: option["value"] for key in ("label", "value") for option in field["options"]}
                return self._choose(known, text, "choice")
        return text

    def _named_values(self, names: Collection[str], text: str, owner: str) -> dict[str, str]:
        """Reads values in the order of `names`, and then as name:value."""
        typed: dict[str, str] = {}
        last = None
        for word in _WORD.finditer(text):
            value = word["quoted"] or word["curly"] or word["bare"] or ""
            if word["name"]:
                last = self._choose({name: name for name in names}, word["name"], "option")
                typed[last] = value
            elif last:  # As in Discord, a named value runs on to the next name.
                typed[last] += f" {value}"
            elif len(typed) < len(names):
                typed[[*names][len(typed)]] = value
            else:
                raise Refusal(f"{owner} has no place for {quoted(value)}. Quote a value that has spaces.")
        return typed

    @staticmethod
    def _choose(known: dict[str, Any], name: str, kind: str) -> Any:
        for candidate, thing in known.items():
            if candidate.casefold() == name.casefold():
                return thing
        raise Refusal(f"There is no {kind} {quoted(name)}. Choose from: {', '.join(known)}.")

    async def _press(self, label: str, member: simcord.MemberActor) -> simcord.InteractionResult:
        for message in reversed(self.channel.history(viewer=member)):
            if button := labelled(message, label):
                return await member.click(message, label=button)
            for menu in menus_of(message):
                if (menu.type, label[:1]) in ((Control.user_select, "@"), (Control.channel_select, "#")):
                    chosen = self._member(label) if label[0] == "@" else self._channel(label)
                    return await member.select(message, [chosen], custom_id=menu.custom_id)
                values = [option.value for option in menu.options if option.label in label.split("; ")]
                if len(values) == len(label.split("; ")):
                    return await member.select(message, values, custom_id=menu.custom_id)
        raise Refusal(f"{member.name} sees no button {quoted(label)}. A command starts with /, like /help.")

    def _parse(self, text: str) -> tuple[str, dict[str, Any]]:
        tree: app_commands.CommandTree[Any] = self.env.bot.tree  # type: ignore[attr-defined]
        command: Any = None
        while not isinstance(command, app_commands.Command):
            word, _, text = text.strip().partition(" ")
            known = command.commands if command else tree.get_commands(type=discord.AppCommandType.chat_input)
            command = self._choose({child.name: child for child in known}, word, "command")
        parameters = {parameter.display_name: parameter for parameter in command.parameters}
        typed = self._named_values(parameters, text, f"/{command.qualified_name}")
        return command.qualified_name, {name: self._value(parameters[name], value) for name, value in typed.items()}

    def _value(self, parameter: app_commands.Parameter, text: str) -> Any:
        guild = self.env.guild if self.channel.guild is None else self.channel.guild
        match parameter.type:
            case Kind.integer | Kind.number:
                try:
                    return (int if parameter.type is Kind.integer else float)(text.removeprefix("#"))
                except ValueError:
                    raise Refusal(f"{parameter.display_name} takes a number, not {quoted(text)}.") from None
            case Kind.boolean:
                return self._choose({"true": True, "false": False}, text, f"value of {parameter.display_name}")
            case Kind.user:
                return self._member(text)
            case Kind.role:
                return self._choose(guild.roles, text.removeprefix("@"), "role")
            case Kind.channel:
                return self._channel(text)
            case Kind.attachment:
                return Path(text).name, Path(text).read_bytes()
        return re.sub(
            r"@(\w+)", lambda found: self.members[found[1]].mention if found[1] in self.members else found[0], text
        )


def fields_of(opened: simcord.InteractionResult) -> dict[str, Any]:
    """Returns the fields of the form that a line has opened, by their keys."""
    return {label["component"]["custom_id"]: label["component"] for label in (opened.modal or {})["components"]}


def _controls(message: discord.Message) -> list[object]:
    return [control for row in message.components for control in getattr(row, "children", ())]


def buttons_of(message: discord.Message) -> list[str]:
    return [control.label or "" for control in _controls(message) if isinstance(control, discord.Button)]


def labelled(message: discord.Message, typed: str) -> str | None:
    """The label of the button that is meant. What follows a colon in it may be left out."""
    labels = buttons_of(message)
    names = [typed, *(language.translations.gettext(typed) for language in LANGUAGES.values())]
    whole = (name for name in names if name in labels)
    return next(whole, None) or next((label for label in labels if label.partition(":")[0].rstrip() in names), None)


def menus_of(message: discord.Message) -> list[discord.SelectMenu]:
    return [control for control in _controls(message) if isinstance(control, discord.SelectMenu)]
