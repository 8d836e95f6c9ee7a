"""/player and /privacy."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from discord import Interaction
from discord.app_commands import command
from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.cogs.files import send_file
from bot.cogs.options import GuestName, LadderName, LongText, Member, Name, TagName, Text, described, read_names
from bot.cogs.previews import conclude, propose
from bot.errors import Refusal
from bot.language import tr
from bot.services.core import changes, proposals
from bot.services.core.context import Context
from bot.services.core.runner import Runner
from bot.services.organising import matching, privacy, roster
from bot.services.organising.fair_play import Suspend
from bot.services.organising.privacy import Forget
from bot.services.organising.roster import AddPlayer, DeclineLink, Link, Merge, Rename, Retire, Separate
from bot.services.organising.tagging import TagPlayers
from bot.ui import actions, erasing, imports
from bot.ui.cards import notice

_PLAYER = "A name or an @mention"


@contextmanager
def _beyond_limits(call: Call) -> Iterator[Runner]:
    """No limit may refuse an erasure. Each player can be erased only once, and the server still pays for the time."""
    runner = Runner(call.database, call.caller)
    try:
        yield runner
    finally:
        call.activity.add(runner.activity)
        call.pay(runner.activity.seconds)


async def _ask_before_erasing(call: Call, change: Forget) -> None:
    with _beyond_limits(call) as runner:
        view = await runner.read_slowly(change.preview)
    await call.send(erasing.preview(view))


class Players(commands.GroupCog, group_name="player", group_description="Organisers: guests, duplicates and leavers"):
    @command(description="Organisers: add a guest with no Discord account, or give anyone a starting rating")
    @described(
        name="A new guest's name, or an existing player",
        rating="Their rating before their first match",
        visitor="Someone from another club: rated, but never ranked",
    )
    async def add(
        self,
        interaction: Interaction,
        name: Name,
        rating: float | None = None,
        ladder: LadderName | None = None,
        visitor: bool | None = None,
    ) -> None:
        await propose(Call(interaction), AddPlayer(who=name, rating=rating, ladder=ladder, visitor=visitor))

    @command(description="Organisers: put players in a category, for tables and prize lists")
    @described(players="Names or @mentions, like: Ann, @Bob", tag="Like Juniors", undo="Take the tag from them")
    async def tag(self, interaction: Interaction, players: LongText, tag: TagName, undo: bool = False) -> None:
        call = Call(interaction)
        await call.read(Context.require_organiser)
        await propose(call, TagPlayers(players=await read_names(interaction, players), tag=tag, undo=undo))

    @command(description="Organisers: give a guest's history to a member")
    @described(guest="The guest's name", member="The member that they are", undo="Separate this guest again")
    async def link(
        self, interaction: Interaction, guest: GuestName, member: Member | None = None, undo: bool = False
    ) -> None:
        if undo:
            await propose(Call(interaction), Separate(who=guest))
        elif member:
            await propose(Call(interaction), Link(guest=guest, member=member))
        else:
            raise Refusal(tr("Say which member this guest is, with the member option."))

    @command(name="match", description="Organisers: go through the guests and members who look alike")
    async def match_players(self, interaction: Interaction) -> None:
        await self.open_matching(Call(interaction), actions.OpenMatching())

    @on_click(actions.OpenMatching)
    async def open_matching(self, call: Call, action: actions.OpenMatching) -> None:
        with call.heavy():
            await call.send(imports.matching(await call.read_slowly(matching.look_alikes)))

    @on_click(actions.MatchPlayers)
    async def settle_look_alikes(self, call: Call, action: actions.MatchPlayers) -> None:
        pairs = tuple(zip(call.chosen[::2], call.chosen[1::2], strict=True))
        change = matching.MatchPlayers(pairs=pairs, are_the_same=action.are_the_same)
        if action.are_the_same:
            await propose(call, change)
        else:
            outcome = await changes.submit(call, change)
            await call.update(imports.matching(await call.read_slowly(matching.look_alikes), outcome.summary))

    @command(description="Organisers: make one player of two records")
    @described(player="The duplicate", into="The record to keep", undo="Separate this duplicate again")
    async def merge(self, interaction: Interaction, player: Name, into: Name | None = None, undo: bool = False) -> None:
        if undo:
            await propose(Call(interaction), Separate(who=player))
        elif into:
            await propose(Call(interaction), Merge(duplicate=player, into=into))
        else:
            raise Refusal(tr("Say which record to keep, with the into option."))

    @command(description="Organisers: change the name that the ladder shows")
    @described(player=_PLAYER, name="The new name")
    async def rename(self, interaction: Interaction, player: Name, name: Text) -> None:
        await propose(Call(interaction), Rename(who=player, name=name))

    @command(description="Organisers: take a leaver off the boards, and keep their history")
    @described(player=_PLAYER, undo="Bring them back")
    async def retire(self, interaction: Interaction, player: Name, undo: bool = False) -> None:
        await propose(Call(interaction), Retire(who=player, undo=undo))

    @command(description="Organisers: bar a player from reports, challenges and events, and take their rank")
    @described(
        player=_PLAYER, until="Like 2 weeks, friday or 2027-03-14 (default: until you undo it)", undo="End it now"
    )
    async def suspend(
        self,
        interaction: Interaction,
        player: Name,
        until: Text | None = None,
        reason: Text | None = None,
        undo: bool = False,
    ) -> None:
        await propose(Call(interaction), Suspend(who=player, until=until, reason=reason, undo=undo))

    @command(description="Organisers: erase a player's name and Discord id for good")
    @described(player=_PLAYER)
    async def forget(self, interaction: Interaction, player: Name) -> None:
        await _ask_before_erasing(Call(interaction), Forget(who=player))

    @on_click(actions.AcceptLink)
    async def accept_offer(self, call: Call, action: actions.AcceptLink) -> None:
        guest, member = await call.read(roster.offered_link, action.member_id, action.guest_id)
        await propose(call, Link(guest=guest.name, member=f"<@{member.discord_id}>"), page=action.page)

    @on_click(actions.DeclineLink)
    async def decline_offer(self, call: Call, action: actions.DeclineLink) -> None:
        await propose(call, DeclineLink(member_id=action.member_id, guest_id=action.guest_id), page=action.page)


class Privacy(commands.GroupCog, group_name="privacy", group_description="Your data on this server"):
    @command(description="Everything that this server's ladder stores about you, as a file")
    async def export(self, interaction: Interaction) -> None:
        call = Call(interaction)
        with call.heavy():
            await send_file(call, await call.read_slowly(privacy.export_mine, interaction.filesize_limit))

    @command(description="Erase your name and Discord id on this server; asks first")
    async def forget(self, interaction: Interaction) -> None:
        await _ask_before_erasing(Call(interaction), Forget())

    @on_click(erasing.Erase)
    async def erase(self, call: Call, action: erasing.Erase) -> None:
        if not action.is_confirmed:
            await call.update(notice(tr("Cancelled. Nothing was changed.")))
            return
        # Nothing is stored for this button, so its age is its message's.
        preview, pressed_at = call.interaction.message, call.interaction.created_at
        if preview is None or pressed_at - preview.created_at > timedelta(milliseconds=proposals.LIFETIME):
            raise Refusal(tr("That preview is over an hour old, so nothing was erased. Run the command again."))
        with _beyond_limits(call) as runner:
            outcome = await changes.submit(
                runner, Forget(who=action.player_id, checksum=action.checksum), approved=True
            )
        await conclude(call, outcome, in_place=True)
