"""Keeping Discord's list of commands equal to ours."""

import logging
from typing import Any

import discord
from discord import app_commands

log = logging.getLogger(__name__)

# Discord adds ids and defaults of its own, and leaves out what is empty or false.
_COMPARED = (
    "name", "description", "type", "required", "autocomplete", "value", "min_value", "max_value", "min_length",
    "max_length",
)  # fmt: skip
_COMPARED_IN_ANY_ORDER = ("channel_types", "contexts", "integration_types")


def _essentials(node: Any) -> dict[str, Any]:
    """A command, an option or a choice."""
    return {
        **{key: node.get(key) or None for key in _COMPARED},
        **{key: sorted(node.get(key) or ()) for key in _COMPARED_IN_ANY_ORDER},
        **{key: [_essentials(child) for child in node.get(key) or ()] for key in ("options", "choices")},
    }


async def sync_if_different(client: discord.Client, tree: app_commands.CommandTree[Any]) -> None:
    ours = {command.name: _essentials(command.to_dict(tree)) for command in tree.get_commands()}
    try:
        listed = await client.http.get_global_commands(client.application_id or 0)
        if {command["name"]: _essentials(command) for command in listed} != ours:
            await tree.sync()
    except discord.HTTPException as error:
        log.warning(
            "Discord did not take the new commands, so the old ones stay until the next start. "
            "Check that both install types are on under Installation in the developer portal. (%s)",
            " ".join(str(error).split()),
        )
