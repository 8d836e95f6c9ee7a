"""Giving and taking tier roles, and which roles may be used as tiers at all."""

from collections.abc import Iterable
from contextlib import suppress

import discord

from bot.language import Phrase, tr
from bot.services.core.runner import Runner
from bot.services.organising.publishing import Publication
from bot.storage import displays
from bot.storage.displays import Grant, Tier
from bot.storage.standings import Row
from bot.ui import role_problems
from bot.ui.cards import AMBER, Reply, card
from bot.ui.responding import best_effort
from bot.ui.text import escape
from bot.upkeep.posting import OutOfReach, Poster

REASON = Phrase("Club Ladder tier")
MODERATOR_POWERS = discord.Permissions.elevated() | discord.Permissions(
    manage_nicknames=True,
    manage_events=True,
    mention_everyone=True,
    view_audit_log=True,
    mute_members=True,
    deafen_members=True,
    move_members=True,
)


def _problem(guild: discord.Guild, role: discord.Role) -> str | None:
    """Why the bot cannot, or must not, hand out this role. A role can change, so this is asked every time."""
    if role.is_default() or role.managed:
        return role_problems.stored("managed", role.name)
    allowed = [role.permissions, *(channel.overwrites_for(role).pair()[0] for channel in guild.channels)]
    # What everyone may do already is no power, and a new role often starts as a copy of it.
    if any(p.value & MODERATOR_POWERS.value & ~guild.default_role.permissions.value for p in allowed):
        return role_problems.stored("powerful", role.name)
    if not guild.me.guild_permissions.manage_roles:
        return role_problems.stored("unpermitted", role.name)
    if not role.is_assignable():
        return role_problems.stored("above", role.name)
    return None


def obstacle(guild: discord.Guild, role: discord.Role) -> str | None:
    """Returns the role's problem in words, if it has one."""
    problem = _problem(guild, role)
    return role_problems.explained(problem) if problem else None


async def take_back(client: discord.Client, server_id: int, grants: Iterable[Grant]) -> None:
    for grant in grants:
        with suppress(discord.NotFound):
            await client.http.remove_role(server_id, grant.discord_id, grant.role_id, reason=str(REASON))


async def publish(poster: Poster, guild: discord.Guild, runner: Runner, publication: Publication) -> None:
    tiers = {tier.role_id: tier for tier in publication.tiers}
    for role_id in tiers.keys() | {grant.role_id for grant in publication.grants}:
        role = guild.get_role(role_id)
        held = {grant.player_id: grant for grant in publication.grants if grant.role_id == role_id}
        earned = {row.player_id: row for row in publication.earned.get(role_id, [])}
        problem = _problem(guild, role) if role else None
        try:
            if role is None or (role.is_assignable() and guild.me.guild_permissions.manage_roles):
                for player in held.keys() - earned.keys() if role else held:
                    await _take(poster.client, guild, runner, held[player], exists=role is not None)
            if role and not problem:
                for player, row in earned.items():
                    await _give(guild, runner, role, row, held.get(player))
        except discord.Forbidden:
            problem = role_problems.stored("refused", str(role))
        if role_id in tiers:
            await _note_problem(poster, runner, tiers[role_id], problem, is_gone=role is None)


async def _take(client: discord.Client, guild: discord.Guild, runner: Runner, grant: Grant, exists: bool) -> None:
    if grant.ours and exists:
        await take_back(client, guild.id, [grant])
    await runner.file.write(lambda db: displays.remove_grant(db, guild.id, grant))


async def _give(guild: discord.Guild, runner: Runner, role: discord.Role, row: Row, old: Grant | None) -> None:
    """Looks at a member again only after they have played, which also finds one who left and came back."""
    if old and old.checked_games == row.games:
        return
    grant = old or Grant(role.id, row.player_id, row.discord_id or 0, False, None)
    with suppress(discord.NotFound):
        member = await guild.fetch_member(grant.discord_id)
        if member.get_role(role.id) is None:
            # Noted first: after a crash between the two steps, the role must still be known as ours.
            grant = grant._replace(ours=True, checked_games=None)
            await runner.file.write(lambda db: displays.save_grant(db, guild.id, grant))
            try:
                await member.add_roles(role, reason=str(REASON))
            except discord.Forbidden:
                await runner.file.write(lambda db: displays.remove_grant(db, guild.id, grant))
                raise
    await runner.file.write(lambda db: displays.save_grant(db, guild.id, grant._replace(checked_games=row.games)))


async def _note_problem(poster: Poster, runner: Runner, tier: Tier, problem: str | None, is_gone: bool) -> None:
    server_id = runner.caller.server_id
    if is_gone:
        await runner.file.write(lambda db: displays.remove_tier(db, server_id, tier.role_id))
    elif problem != tier.problem:
        await runner.file.write(lambda db: displays.set_tier_problem(db, server_id, tier.role_id, problem))
        if problem and tier.channel_id:
            with best_effort("a note about a tier role"), suppress(OutOfReach):  # /ladder list shows it too.
                lines = [escape(role_problems.explained(problem))]
                note = Reply(card(tr("A tier role is on hold"), lines, colour=AMBER))
                await poster.post(server_id, tier.channel_id, note, (tier.role_id, problem))
