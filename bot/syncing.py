"""Keeping Discord's list of commands equal to ours, with their descriptions in each language."""

import logging
from collections.abc import Iterable
from typing import Any

import discord
from discord import app_commands
from discord.http import Route

from bot.language import language_of_locale

log = logging.getLogger(__name__)

# Discord adds ids and defaults of its own, and leaves out what is empty or false.
_COMPARED = ("name", "description", "type", "required", "autocomplete", "nsfw")
_COMPARED_TRANSLATIONS = ("name_localizations", "description_localizations")
_COMPARED_EVEN_IF_ZERO = ("value", "min_value", "max_value", "min_length", "max_length")
_COMPARED_IN_ANY_ORDER = ("channel_types", "contexts", "integration_types")

_Place = app_commands.TranslationContextLocation
# The catalogue's context for each kind of text that is translated. The names of commands and options are not.
CONTEXTS = {
    _Place.command_description: "command",
    _Place.group_description: "command",
    _Place.parameter_description: "command",
    _Place.choice_name: "choice",
}


class Descriptions(app_commands.Translator):
    """Translates the commands' descriptions. One list serves every server, so Discord picks each member's language."""

    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        if kind := CONTEXTS.get(context.location):
            text = language_of_locale(locale).translations.pgettext(kind, string.message)
            return None if text == string.message else text
        return None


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
    ours = [
        await command.get_translated_payload(tree, tree.translator) if tree.translator else command.to_dict(tree)
        for command in tree.get_commands()
    ]
    route = Route("GET", "/applications/{application_id}/commands", application_id=client.application_id)
    try:
        # discord.py's own call cannot ask for the translations, and Discord leaves them out unless it is asked.
        listed = await client.http.request(route, params={"with_localizations": "true"})
        if _by_name(listed) != _by_name(ours):
            await tree.sync()
    except discord.HTTPException as error:
        log.warning(
            "Discord did not take the new commands, so the old ones stay until the next start. "
            "Check that both install types are on under Installation in the developer portal. (%s)",
            " ".join(str(error).split()),
        )
