"""/event."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

from discord import Interaction
from discord.app_commands import Choice, Range, choices, command
from discord.ext import commands

from bot.cogs.call import Call
from bot.cogs.options import (
    EntrantName,
    EventName,
    LadderName,
    LongText,
    Places,
    SeriesName,
    TagName,
    Text,
    TitleName,
    described,
    read_finish,
    read_names,
    read_teams,
)
from bot.cogs.previews import propose
from bot.cogs.reports import announce
from bot.errors import Refusal
from bot.language import tr
from bot.pairing.registry import FORMATS
from bot.pairing.snapshot import Seeding
from bot.services.core import changes
from bot.services.core.context import Context
from bot.services.events import rounds, views
from bot.services.events.attendance_commands import MarkAway, MarkHere
from bot.services.events.creating import Created, CreateEvent, PlayOn, RepeatEvent
from bot.services.events.ending import EndEvent
from bot.services.events.entering import AddEntrants, RemoveEntrant
from bot.services.events.finding import EventChoice
from bot.services.events.loading import load
from bot.services.events.manual_pairing import GiveBye, Pair
from bot.services.events.round_pairing import Impasse
from bot.services.events.seeding import SeedByHand
from bot.services.matches import event_results
from bot.services.matches.event_results import EventResult, SetResult
from bot.services.matches.table_results import SetPlaces
from bot.ui.cards import notice
from bot.ui.events import private, tables
from bot.ui.responding import explained
from bot.ui.text import escape
from bot.upkeep.messages import EVENT

_ENTRANT = "An entrant, or one of their team"


@asynccontextmanager
async def with_ways_out(call: Call) -> AsyncIterator[None]:
    try:
        yield
    except Impasse as impasse:
        await call.send(replace(explained(impasse), rows=[private.ways_out(impasse)]))


async def pair_next(call: Call, event: EventChoice, *, rematches: bool = False, copied: str | None = None) -> None:
    async with with_ways_out(call):
        with call.heavy():
            change = await call.read_slowly(rounds.next_round, event, rematches=rematches)
        await propose(call, change.model_copy(update={"copied": copied}))


async def create_event(call: Call, change: CreateEvent | RepeatEvent | PlayOn) -> None:
    done = (await changes.submit(call, change)).result
    assert isinstance(done, Created)
    await call.post(EVENT, done.event_id, await call.read(load, done.event_id))
    if done.can_start:
        await pair_next(call, done.event_id, copied=done.copied)
    elif done.copied:
        await call.send(notice(escape(done.copied)))


class Events(commands.GroupCog, group_name="event", group_description="Club nights and tournaments"):
    @command(description="Organisers: start a club night or a tournament")
    @described(
        name="Like Club night or Championship",
        format="How it is paired",
        rounds="How many rounds (default: until you end it); for round-robin, twice the cycle gives return games",
        points="For a win, a draw and a loss (default 1/0.5/0)",
        box_size="For boxes and groups: about how many in each (default 5, and 4 in groups)",
        tiebreaks="In order, like: buchholz, wins or direct, set_ratio, point_ratio or omw, gw, ogw",
        like="Copy the entrants and settings of the newest event of this name",
        check_in="Pair only those who are here (always on in a keizer)",
        seeding="What the seeds go by (default rating)",
        top="With like: only that event's best so many, of each group. For groups: how many go through (2)",
        third_place="For knockout: play a match for bronze",
        best_of="Refuse a score that is not a finished best of so many",
        bye_points="For night and swiss: what the odd one out scores (default: a win)",
        courts="For americano and mexicano: the most games in a round",
        table_size="For tables: how many at each, from 3 to 6 (default 4)",
        series="The series that it counts for; a new name starts one",
        top_value="For keizer: what first place is worth (default: 1.5 times the other entrants)",
        reach="For challenge: how many places up one may challenge (default 3)",
    )
    @choices(format=[Choice(name=key, value=key) for key in FORMATS])
    async def create(
        self,
        interaction: Interaction,
        name: Text,
        format: str,
        rounds: int | None = None,
        points: Text | None = None,
        box_size: int | None = None,
        tiebreaks: Text | None = None,
        like: EventName | None = None,
        ladder: LadderName | None = None,
        check_in: bool | None = None,
        seeding: Seeding | None = None,
        top: int | None = None,
        series: SeriesName | None = None,
        third_place: bool | None = None,
        best_of: int | None = None,
        bye_points: float | None = None,
        top_value: int | None = None,
        reach: int | None = None,
        courts: int | None = None,
        table_size: int | None = None,
        game: TitleName | None = None,
    ) -> None:
        # The options and the change's fields have the same names.
        await create_event(Call(interaction), CreateEvent.model_validate(dict(iter(interaction.namespace))))

    @command(description="Organisers: enter members, guests or teams")
    @described(players="Names or @mentions, like: Ann, @Bob, Cy + Di")
    async def add(self, interaction: Interaction, players: LongText, event: EventName | None = None) -> None:
        call = Call(interaction)
        await call.read(Context.require_organiser)
        await propose(call, AddEntrants(event=event, teams=await read_teams(interaction, players)))

    @command(description="Organisers: mark who is here; a latecomer gets a game if one is free")
    @described(players="Names or @mentions, like: Ann, @Bob. Whoever is new to the event is entered")
    async def here(self, interaction: Interaction, players: LongText, event: EventName | None = None) -> None:
        call = Call(interaction)
        await call.read(Context.require_organiser)
        await propose(call, MarkHere(event=event, teams=await read_teams(interaction, players)))

    @command(description="Organisers: announce absences from the next round, or pause players on a challenge ladder")
    @described(
        players="Names or @mentions, like: Ann, @Bob", duty="They are on club duty, which scores more in a keizer"
    )
    async def away(
        self, interaction: Interaction, players: LongText, duty: bool = False, event: EventName | None = None
    ) -> None:
        call = Call(interaction)
        await call.read(Context.require_organiser)
        await propose(call, MarkAway(event=event, players=await read_names(interaction, players), is_duty=duty))

    @command(description="Organisers: put entrants first in the seeding, before the draw")
    @described(players="Names or @mentions, the top seed first, like: Ann, @Bob")
    async def seed(self, interaction: Interaction, players: LongText, event: EventName | None = None) -> None:
        call = Call(interaction)
        await call.read(Context.require_organiser)
        await propose(call, SeedByHand(event=event, players=await read_names(interaction, players)))

    @command(description="Organisers: take someone out; their results stay")
    @described(player=_ENTRANT)
    async def remove(self, interaction: Interaction, player: EntrantName, event: EventName | None = None) -> None:
        await propose(Call(interaction), RemoveEntrant(event=event, player=player))

    @command(description="Organisers: sit someone out of a round")
    @described(
        player=_ENTRANT,
        points="What it scores: 0 (the default), or this event's points for a draw or a win, usually 0.5 or 1",
        round="Default: the next",
        undo="Take a bye back",
    )
    async def bye(
        self,
        interaction: Interaction,
        player: EntrantName,
        points: float = 0.0,
        round: int | None = None,
        event: EventName | None = None,
        undo: bool = False,
    ) -> None:
        await propose(Call(interaction), GiveBye(event=event, player=player, points=points, round=round, undo=undo))

    @command(name="next", description="Organisers: pair the next round, or make the draw")
    @described()
    async def next_round(self, interaction: Interaction, event: EventName | None = None) -> None:
        await pair_next(Call(interaction), event)

    @command(description="Organisers: set a pairing by hand")
    @described(player="Who has White or home", opponent=_ENTRANT)
    async def pair(
        self, interaction: Interaction, player: EntrantName, opponent: EntrantName, event: EventName | None = None
    ) -> None:
        await propose(Call(interaction), Pair(event=event, player=player, opponent=opponent))

    @command(description="Organisers: take back the newest round; no result is lost")
    @described()
    async def undo(self, interaction: Interaction, event: EventName | None = None) -> None:
        await propose(Call(interaction), rounds.UndoRound(event=event))

    @command(description="Organisers: enter or correct a game or a forfeit, or postpone a game")
    @described(player=_ENTRANT, opponent=_ENTRANT, result="The first player's result", round="If they meet twice")
    async def result(
        self,
        interaction: Interaction,
        player: EntrantName,
        opponent: EntrantName,
        result: EventResult,
        score: Text | None = None,
        event: EventName | None = None,
        round: int | None = None,
    ) -> None:
        call = Call(interaction)
        change = SetResult(event=event, player=player, opponent=opponent, result=result, score=score, round=round)
        await announce(call, await call.write(event_results.enter, change))

    @command(description="Organisers: enter or correct the result of one table")
    @described(lowest_wins="With points: the fewest win, as in golf", round="For a game of an earlier round")
    async def places(
        self,
        interaction: Interaction,
        places: Places,
        event: EventName | None = None,
        lowest_wins: bool = False,
        round: int | None = None,
    ) -> None:
        call = Call(interaction)
        await call.read(Context.require_organiser)
        change = SetPlaces(event=event, round=round, **(await read_finish(interaction, places, lowest_wins))._asdict())
        await announce(call, await call.write(event_results.enter, change))

    @command(description="An event's table, pairings and results")
    @described(round="One round's pairings, in place of the table")
    async def show(
        self,
        interaction: Interaction,
        event: EventName | None = None,
        round: Range[int, 1] | None = None,
        tag: TagName | None = None,
    ) -> None:
        call = Call(interaction)
        if round and tag:
            raise Refusal(tr("A tag filters the table, not a round. Leave one of them out."))
        if round:
            await call.send(tables.one_round(await call.read(views.one_round, event, round)))
            return
        with call.heavy():
            view = await call.read_slowly(views.table, event, 1, tag)
            if view.lines:
                await call.send(tables.overview(view))
            else:
                await call.post(EVENT, view.state.event.id, view.state)

    @command(name="list", description="Every event, with its winner")
    async def list_events(self, interaction: Interaction) -> None:
        call = Call(interaction)
        await call.send(tables.listing(*await call.read(views.listing, 1)))

    @command(description="Organisers: end an event and post its podium")
    @described(undo="Reopen it")
    async def end(self, interaction: Interaction, event: EventName | None = None, undo: bool = False) -> None:
        call = Call(interaction)
        async with with_ways_out(call):
            await propose(call, EndEvent(event=event, undo=undo))
