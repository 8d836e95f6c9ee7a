"""/ladder and /season."""

import discord
from discord import Interaction
from discord.app_commands import command
from discord.ext import commands

from bot.cogs import ladder_card
from bot.cogs.call import Call, on_click
from bot.cogs.options import LadderName, Text, check_board_channel, described, named
from bot.cogs.previews import conclude, propose
from bot.errors import Refusal
from bot.ladder.facts import Reset
from bot.language import tr
from bot.ratings.registry import SystemKey
from bot.services.core import changes
from bot.services.core.context import Context
from bot.services.organising import seasons, settings
from bot.services.organising.publishing import SetBoard, SetTier
from bot.services.organising.seasons import EndSeason, ReopenSeason
from bot.services.organising.settings import ArchiveLadder, ChangeLadder, CreateLadder
from bot.storage.ladders import Confirmation
from bot.ui import actions
from bot.ui import settings as cards
from bot.upkeep import roles


def _check_tier_role(role: discord.Role, organiser: discord.Member) -> None:
    is_owner = organiser.id == role.guild.owner_id
    if not (is_owner or (organiser.guild_permissions.manage_roles and role < organiser.top_role)):
        raise Refusal(
            tr("You could not give {role} yourself. Ask someone with Manage Roles and a higher role.", role=role.name)
        )
    if problem := roles.obstacle(role.guild, role):
        raise Refusal(problem)


class Ladders(commands.GroupCog, group_name="ladder", group_description="This server's ladders"):
    @command(description="Organisers: start another ladder")
    @described(
        name="Like blitz or doubles",
        system="Default: elo",
        start="A newcomer's rating (default 1500)",
        k="For elo: the K-factor (default 32)",
    )
    async def create(
        self,
        interaction: Interaction,
        name: Text,
        system: SystemKey = "elo",
        start: float | None = None,
        k: float | None = None,
    ) -> None:
        await propose(Call(interaction), CreateLadder(name=name, system=system, start=start, k=k))

    @command(name="list", description="Every ladder, with its rules")
    async def list_ladders(self, interaction: Interaction) -> None:
        call = Call(interaction)
        await call.send(cards.ladder_list(await call.read(settings.list_ladders)))

    @command(name="settings", description="Organisers: see or change a ladder's settings")
    @described(
        name="A new name",
        default="Make it the server's default ladder",
        channel="Commands in this channel use this ladder",
        unbind="Free it from its channel",
        system="Another rating system; re-rates all history",
        start="A newcomer's rating",
        k="For elo: the K-factor",
        provisional_k="For elo: the K-factor in a player's first games",
        provisional_games="For elo: how many games are provisional (0: none)",
        cap="For elo: count a gap above 400 as 400",
        floor="No loss takes a rating below this (0: no floor)",
        confirmation="What makes a report count",
        confirm_hours="Count an unanswered report after this many hours",
        qualify_games="Games needed for a rank",
        inactive_days="Idle days until a player is listed as inactive (0: never)",
        rerate="Apply the rules to all history, not only from now",
        publish="Keep a public web page of this ladder",
        advantage="For elo and glicko2: the rating points that White or home is worth (0: off)",
        margin="For elo and glicko2: the usual winning margin, so that wider wins count more (0: off)",
        repeat_limit="Past this many matches of the same players in a day, a report needs an organiser (0: off)",
        qualify_opponents="Different recent opponents needed for a rank",
    )
    async def change_settings(
        self,
        interaction: Interaction,
        ladder: LadderName | None = None,
        name: Text | None = None,
        default: bool | None = None,
        channel: discord.TextChannel | None = None,
        unbind: bool | None = None,
        system: SystemKey | None = None,
        start: float | None = None,
        k: float | None = None,
        provisional_k: float | None = None,
        provisional_games: int | None = None,
        cap: bool | None = None,
        floor: float | None = None,
        confirmation: Confirmation | None = None,
        confirm_hours: int | None = None,
        qualify_games: int | None = None,
        inactive_days: int | None = None,
        rerate: bool | None = None,
        publish: bool | None = None,
        advantage: float | None = None,
        margin: float | None = None,
        repeat_limit: int | None = None,
        qualify_opponents: int | None = None,
    ) -> None:
        call = Call(interaction)
        # The options and the change's fields have the same names.
        change = ChangeLadder.model_validate(dict(iter(interaction.namespace)) | {"channel": named(channel)})
        if not change.model_dump(exclude={"ladder"}, exclude_none=True):
            await call.send(await ladder_card.card_of(call, ladder))
            return
        ladder_card.check_host_allows(call, change)
        ladder_id = (await call.read(settings.ladder_settings, ladder)).ladder.id  # Its name may be about to change.
        with call.one_at_a_time():
            outcome = await changes.submit(call, change)
        await conclude(call, outcome)
        if publish and outcome.applied:  # The card has the page's address.
            await call.send(await ladder_card.card_of(call, ladder_id))

    @command(description="Organisers: try other rules on this ladder's own history")
    @described()
    async def tune(self, interaction: Interaction, ladder: LadderName | None = None) -> None:
        await ladder_card.tune(Call(interaction), ladder)

    @command(description="Organisers: close a ladder to new matches, and keep its history")
    @described(undo="Open it again")
    async def archive(self, interaction: Interaction, ladder: LadderName | None = None, undo: bool = False) -> None:
        await propose(Call(interaction), ArchiveLadder(ladder=ladder, undo=undo))

    @command(description="Organisers: post a leaderboard that keeps itself current")
    @described(channel="Where (default: here)", remove="Stop the ladder's board")
    async def board(
        self,
        interaction: Interaction,
        channel: discord.TextChannel | None = None,
        ladder: LadderName | None = None,
        remove: bool = False,
    ) -> None:
        call = Call(interaction)
        await call.read(Context.require_organiser)
        place = None if remove else check_board_channel(channel or interaction.channel, call.member)
        await propose(call, SetBoard(channel=named(place), ladder=ladder))

    @command(description="Organisers: give a role by rating or by rank")
    @described(
        role="The role to give",
        rating="To everyone at or above this rating",
        top="To the best so many",
        remove="Stop giving it, and take it back",
    )
    async def tier(
        self,
        interaction: Interaction,
        role: discord.Role,
        rating: float | None = None,
        top: int | None = None,
        ladder: LadderName | None = None,
        remove: bool = False,
    ) -> None:
        call = Call(interaction)
        await call.read(Context.require_organiser)
        if not remove:
            _check_tier_role(role, call.member)
        await propose(call, SetTier(role=(role.id, role.name), rating=rating, top=top, ladder=ladder, remove=remove))


class Seasons(commands.GroupCog, group_name="season", group_description="A ladder's seasons"):
    @command(description="Organisers: end the season, and keep its final table")
    @described(
        name="The season that is ending, like Spring 2026",
        reset="How far ratings go back to the start (default: none)",
        when="Its last day, like 2026-06-30 (default: now)",
    )
    async def end(
        self,
        interaction: Interaction,
        name: Text,
        reset: Reset = "none",
        when: Text | None = None,
        ladder: LadderName | None = None,
    ) -> None:
        await propose(Call(interaction), EndSeason(name=name, reset=reset, when=when, ladder=ladder))

    @command(name="list", description="Ended seasons, and their winners")
    @described()
    async def list_seasons(self, interaction: Interaction, ladder: LadderName | None = None) -> None:
        call = Call(interaction)
        await call.send(cards.season_list(*await call.read(seasons.list_seasons, ladder)))

    @on_click(actions.TurnSeasons)
    async def turn_seasons(self, call: Call, action: actions.TurnSeasons) -> None:
        await call.update(cards.season_list(*await call.read(seasons.list_seasons, action.ladder_id, action.page)))

    @command(description="Organisers: undo the end of the last season")
    @described()
    async def reopen(self, interaction: Interaction, ladder: LadderName | None = None) -> None:
        await propose(Call(interaction), ReopenSeason(ladder=ladder))
