"""Keeping Discord's list of commands equal to ours, with their descriptions in each language."""

import logging
from collections.abc import Iterable
from typing import Any

import discord
from discord import app_commands
from discord.http import Route

from bot.language import LANGUAGES

log = logging.getLogger(__name__)

# Discord adds ids and defaults of its own, and leaves out what is empty or false.
_COMPARED = ("name", "description", "type", "required", "autocomplete", "nsfw")
_COMPARED_TRANSLATIONS = ("name_localizations", "description_localizations")
_COMPARED_EVEN_IF_ZERO = ("value", "min_value", "max_value", "min_length", "max_length")
_COMPARED_IN_ANY_ORDER = ("channel_types", "contexts", "integration_types")


def _translations(text: str, context: str) -> dict[str, str]:
    """Returns the text by Discord locale, for each locale in which it differs from the English."""
    found: dict[str, str] = {}
    for language in LANGUAGES.values():
        if (translated := language.translations.pgettext(context, text)) != text:
            found |= dict.fromkeys(language.discord_locales, translated)
    return found


def _add_translations(node: dict[str, Any]) -> None:
    """Translates a command's or an option's description, and its choices. Their own names stay English."""
    if "description" in node:  # A context menu has none.
        node["description_localizations"] = _translations(node["description"], "command")
    for choice in node.get("choices", ()):
        choice["name_localizations"] = _translations(choice["name"], "choice")
    for option in node.get("options", ()):
        _add_translations(option)


def definitions(tree: app_commands.CommandTree[Any]) -> list[dict[str, Any]]:
    """Returns the commands as Discord takes them. One list serves every server, so it holds every language.

    discord.py's Translator is not used, since it is asked about every text in each of Discord's thirty locales.
    """
    commands = [command.to_dict(tree) for command in tree.get_commands()]
    for command in commands:
        _add_translations(command)
    return commands


def _essentials(node: Any) -> dict[str, Any]:
    """A command, an option or a choice."""
    permissions = node.get("default_member_permissions")  # Discord lists it as text. 0 leaves only administrators.
    return {
        "permissions": None if permissions is None else int(permissions),
        **{key: node.get(key) or None for key in (*_COMPARED, *_COMPARED_TRANSLATIONS)},
        **{key: node.get(key) for key in _COMPARED_EVEN_IF_ZERO},
        **{key: sorted(node.get(key) or ()) for key in _COMPARED_IN_ANY_ORDER},
        **{key: [_essentials(child) for child in node.get(key) or ()] for key in ("options", "choices")},
    }


def _by_name(commands: Iterable[Any]) -> dict[tuple[int, str], dict[str, Any]]:
    """A slash command and a context menu may share a name."""
    return {(command["type"], command["name"]): _essentials(command) for command in commands}


async def sync_if_different(client: discord.Client, tree: app_commands.CommandTree[Any]) -> None:
    assert client.application_id
    ours = definitions(tree)
    route = Route("GET", "/applications/{application_id}/commands", application_id=client.application_id)
    try:
        # discord.py's own call cannot ask for the translations, and Discord leaves them out unless it is asked.
        listed = await client.http.request(route, params={"with_localizations": "true"})
        if len(listed) != len(ours) or _by_name(listed) != _by_name(ours):
            await client.http.bulk_upsert_global_commands(client.application_id, ours)
    except discord.HTTPException as error:
        log.warning(
            "Discord did not take the new commands, so the old ones stay until the next start. "
            "Check that both install types are on under Installation in the developer portal. (%s)",
            " ".join(str(error).split()),
        )
