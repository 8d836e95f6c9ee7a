"""simcord accepts any command definition, so Discord's limits are checked here."""

import re
from gettext import NullTranslations
from pathlib import Path

import discord
import pytest
from discord import app_commands

from bot.config import Settings
from bot.language import LANGUAGES
from bot.syncing import definitions, sync_if_different

ROOT = Path(__file__).parents[2]
SLASH = discord.AppCommandType.chat_input


def longest(node, key):
    """Discord counts the longest of a text's translations."""
    return max([node[key], *(node.get(f"{key}_localizations") or {}).values()], key=len)


def checked_size(node, depth=0):
    assert re.fullmatch(r"[a-z0-9_-]{1,32}", node["name"])
    assert 1 < len(longest(node, "description")) <= 100, node["name"]
    options, choices = node.get("options", []), node.get("choices", [])
    assert len({option["name"] for option in options}) == len(options) <= 25
    assert len(choices) <= 25
    assert not (choices and node.get("autocomplete"))
    assert all(1 <= len(longest(choice, "name")) <= 100 and len(str(choice["value"])) <= 100 for choice in choices)
    assert node.get("max_length", 0) <= 6000
    assert depth <= 3
    required = [option.get("required", False) for option in options]
    assert required == sorted(required, reverse=True)
    own = node["name"] + longest(node, "description") + "".join(f"{longest(c, 'name')}{c['value']}" for c in choices)
    return len(own) + sum(checked_size(option, depth + 1) for option in options)


@pytest.mark.real_languages
async def test_the_tree_is_within_discords_limits(club):
    tree = club.env.bot.tree
    assert len(tree.get_commands()) <= 100
    for definition in (menu.to_dict(tree) for menu in tree.get_commands(type=discord.AppCommandType.user)):
        assert len(definition["name"]) <= 32
        assert (definition["contexts"], definition["integration_types"]) == ([0], [0])
    for definition in (command for command in definitions(tree) if command["type"] == SLASH.value):
        assert checked_size(definition) <= 8000
        anywhere = definition["name"] in ("elo", "calc", "help")
        assert (definition["contexts"], definition["integration_types"]) == (
            ([0, 1, 2], [0, 1]) if anywhere else ([0], [0])
        )


async def test_no_privileged_intents_and_no_mentions(club):
    assert [name for name, wanted in club.env.bot.intents if wanted] == ["guilds"]
    assert club.env.bot.allowed_mentions.to_dict() == {"parse": []}


@pytest.mark.real_languages
async def test_commands_are_synced_only_when_discords_list_differs(club):
    def syncs():
        return sum(request.method == "PUT" and request.path.endswith("/commands") for request in club.env.http_requests)

    await club.restart()
    assert syncs() == 1
    club.env.bot.tree.remove_command("elo")  # As another version would have left it, whatever the database says.
    await club.env.bot.tree.sync()
    await club.restart()
    assert syncs() == 3
    (await club("/elo 1500 1600 win")).shows("+20.5")


class Reworded(NullTranslations):
    """Rewords the messages of one context."""

    def __init__(self, usual, context):
        super().__init__()
        self.usual, self.context = usual, context

    def pgettext(self, context, message):
        return "anders" if context == self.context else self.usual.pgettext(context, message)


@pytest.mark.parametrize("change", ["permissions", "administrators only", "command", "choice"])
@pytest.mark.real_languages
async def test_a_change_of_permissions_or_translations_alone_is_synced_once(club, change, monkeypatch):
    bot = club.env.bot
    if change == "permissions":
        bot.tree.get_command("elo").default_permissions = discord.Permissions(manage_guild=True)
    elif change == "administrators only":
        bot.tree.get_command("elo").default_permissions = discord.Permissions.none()
    else:
        german = LANGUAGES["de"]
        monkeypatch.setitem(vars(german), "translations", Reworded(german.translations, change))
    for _ in range(2):
        await sync_if_different(bot, bot.tree)
    asked = [request for request in club.env.http_requests if request.path.endswith("/commands")]
    assert [request.method for request in asked] == ["GET", "PUT", "GET", "PUT", "GET"]
    assert asked[-1].params == {"with_localizations": "true"}


async def test_the_manual_lists_exactly_the_commands_and_their_options(club):
    in_tree = {
        " ".join(
            [f"/{c.qualified_name}", *(p.display_name if p.required else f"[{p.display_name}]" for p in c.parameters)]
        )
        for c in club.env.bot.tree.walk_commands()
        if isinstance(c, app_commands.Command)
    }
    assert set(re.findall(r"(?m)^\| `(/[^`]+)` \|", (ROOT / "docs/commands.md").read_text())) == in_tree


def test_the_example_lists_every_setting():
    assert set(re.findall(r"(?m)^(?:# )?([A-Z_]+)=", (ROOT / ".env.example").read_text())) == set(
        map(str.upper, Settings.model_fields)
    )


async def test_help_leads_to_every_command_in_one_screen(club):
    said = await club("/help")
    assert set(re.findall(r"/([a-z-]+)", said.text)) | {"help"} == {
        command.name for command in club.env.bot.tree.get_commands(type=SLASH)
    }
    assert len(said.text.splitlines()) <= 26
