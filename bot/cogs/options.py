"""Options that many commands share: their types, suggestions and descriptions."""

import asyncio
import inspect
import re
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

import discord
from discord import app_commands
from discord.app_commands import Choice, Range, Transformer

from bot.cogs.call import caller_of, person_of, shared_of
from bot.errors import Refusal
from bot.formats.lineups import MENTION, parse_finish, parse_teams
from bot.ladder.facts import Side, check_field_size
from bot.language import LANGUAGES, tr
from bot.services.core.context import Context, Person, Who
from bot.services.core.dispatch import BotRunner
from bot.services.viewing import suggestions

F = TypeVar("F", bound=Callable[..., Any])

_USUAL = {
    "ladder": "Which ladder (default: this channel's, or the server's)",
    "when": "When, like 2026-03-14, 2026-03-14 19:30 or yesterday (default: now)",
    "private": "Show the answer only to you",
    "reason": "Why, for the log",
    "match": "The match's number, like 12",
    "score": "Like 3-1 or 11-7 9-11 11-5, first-named side first",
    "rating": "Your rating",
    "games": "Opponents' ratings with results, like: 1450 win, 1520 draw, 1380 loss",
    "k": "The K-factor (default 32)",
    "cap": "Count a gap above 400 as 400",
    "games_played": "How many rated games you had played before",
    "birth_year": "Your year of birth, for the junior K",
    "peak": "The highest rating that you have had",
    "places": "Finishing order or points, like: @Ann, @Bob, @Cy or @Ann 87, @Bob 80 or @Ann + @Bob > @Cy + @Di",
    "event": "Which event (default: the one that is running)",
    "series": "Which series (default: the one with the newest event)",
    "tag": "Only the players who have this tag, like Juniors",
    "game": "What was played, like Azul, if your club plays several games",
    "proof": "A screenshot or a photo, which is shown with the report",
    "side": "The first-named player's side, if it matters",
}
_SIDES = {"first": "White or home", "second": "Black or away"}
any_place = app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
any_install = app_commands.allowed_installs(guilds=True, users=True)


def described(**own: str) -> Callable[[F], F]:
    """Describes every option: as given here, or else in the usual words."""

    def describe(command: F) -> F:
        usual = {name: _USUAL[name] for name in inspect.signature(command).parameters if name in _USUAL}
        return app_commands.describe(**usual | own)(command)

    return describe


async def _who(interaction: discord.Interaction, text: str) -> Who:
    """A mention becomes a member. That of someone who has left stays text, which still finds their record."""
    mention = MENTION.fullmatch(text.strip())
    if not mention or interaction.guild is None or int(mention[1]) >= 2**63:
        return text.strip()
    data: Any = interaction.data
    user, member = (data.get("resolved", {}).get(kind, {}).get(mention[1]) for kind in ("users", "members"))
    if user and member and not user.get("bot"):
        return Person(int(mention[1]), member.get("nick") or user.get("global_name") or user["username"])
    try:
        return person_of(await interaction.guild.fetch_member(int(mention[1])))
    except discord.NotFound:
        return mention[0]


class _Suggesting(Transformer):
    """Text with suggestions. What is submitted need not be one of them."""

    max_value: int | None = 100  # Its length, which is the most that a suggestion may have.

    def __init__(self, suggest: Callable[[Context, suggestions.Typing], Sequence[tuple[str, Any]]]) -> None:
        self._suggest = suggest

    async def transform(self, interaction: discord.Interaction, value: Any) -> Any:
        return value

    async def autocomplete(self, interaction: discord.Interaction, value: Any) -> list[Choice[Any]]:
        given = interaction.namespace
        typing = suggestions.Typing(str(value), given.ladder, bool(given.undo), given.event)
        try:
            runner = BotRunner(shared_of(interaction).dispatcher, caller_of(interaction))
            found = await runner.read(self._suggest, typing)
        except Refusal:
            return []
        return [Choice(name=label, value=choice) for label, choice in found[: suggestions.MOST]]


class _Name(_Suggesting):
    async def transform(self, interaction: discord.Interaction, value: str) -> Who:
        return await _who(interaction, value)


class _Number(_Suggesting):
    type = discord.AppCommandOptionType.integer
    max_value = None


class _Member(Transformer):
    type = discord.AppCommandOptionType.user

    async def transform(self, interaction: discord.Interaction, value: discord.User | discord.Member) -> Person:
        if not isinstance(value, discord.Member):
            raise Refusal(
                tr(
                    "{name} is not on this server. For a game against a guest, use /report-guest.",
                    name=value.display_name,
                )
            )
        return person_of(value)


class _Named(Transformer):
    """A choice of values, each shown under a name."""

    def __init__(self, names: dict[str, str]) -> None:
        self._names = names

    @property
    def choices(self) -> list[Choice[Any]]:
        return [Choice(name=name, value=value) for value, name in self._names.items()]

    async def transform(self, interaction: discord.Interaction, value: str) -> str:
        return value


def named(thing: discord.Role | discord.abc.GuildChannel | None) -> tuple[int, str] | None:
    return (thing.id, thing.name) if thing else None


def check_board_channel(channel: object, organiser: discord.Member) -> discord.TextChannel:
    if not isinstance(channel, discord.TextChannel):
        raise Refusal(tr("A live board needs an ordinary text channel that I can see. Choose another channel."))
    if not channel.permissions_for(organiser).send_messages:
        raise Refusal(
            tr(
                "You may not post in #{channel}, so cannot put a board there. Choose another channel.",
                channel=channel.name,
            )
        )
    mine = channel.permissions_for(channel.guild.me)
    if not (mine.send_messages and mine.embed_links):
        raise Refusal(
            tr(
                "I need View Channel, Send Messages and Embed Links in #{channel}. Grant them, then try again.",
                channel=channel.name,
            )
        )
    return channel


class Finished(NamedTuple):
    sides: tuple[tuple[Who, ...], ...]
    places: tuple[int, ...]
    points: tuple[float, ...] | None
    may_be_places: bool


async def read_finish(interaction: discord.Interaction, text: str, lowest_wins: bool = False) -> Finished:
    mentions = list(dict.fromkeys(found[0] for found in MENTION.finditer(text)))
    check_field_size(len(mentions))
    members = dict(zip(mentions, await asyncio.gather(*(_who(interaction, m) for m in mentions)), strict=True))
    try:
        sides, places, points, may_be_places = parse_finish(text, lowest_wins)
    except Refusal as refusal:
        # The words are quoted back, and a member cannot read an id.
        def name(found: re.Match[str]) -> str:
            who = members.get(found[0])
            return f"@{who.name}" if isinstance(who, Person) else "@…"

        raise Refusal(re.sub(r"<@!?[0-9]*[>…]", name, str(refusal))) from None
    if lowest_wins and not points:
        raise Refusal(tr("lowest_wins needs points, like: @Ann 72, @Bob 75. Without them, name the winner first."))
    playing = tuple(tuple(members.get(name, name) for name in side) for side in sides)
    return Finished(playing, places, points, may_be_places)


async def read_members(interaction: discord.Interaction, accounts: Sequence[int | str]) -> tuple[Who, ...]:
    """Returns the members who were picked from a menu, as if each had been mentioned."""
    return tuple([await _who(interaction, f"<@{account}>") for account in accounts])


async def read_teams(interaction: discord.Interaction, text: str) -> tuple[tuple[Who, ...], ...]:
    teams = parse_teams(text)
    found = {name: await _who(interaction, name) for team in teams for name in team}
    return tuple(tuple(found[name] for name in team) for team in teams)


async def read_names(interaction: discord.Interaction, text: str) -> tuple[Who, ...]:
    return tuple(who for team in await read_teams(interaction, text) for who in team)


Member = Annotated[Person, _Member]
EntrantName = Annotated[Who, _Name(suggestions.for_entrant)]
EventName = Annotated[str, _Suggesting(suggestions.for_event)]
Name = Annotated[Who, _Name(suggestions.for_player)]
GuestName = Annotated[Who, _Name(suggestions.for_guest)]
SideOption = Annotated[Side, _Named(_SIDES)]
EditedSide = Annotated[Side | Literal["none"], _Named({**_SIDES, "none": "Neither"})]
LanguageCode = Annotated[str, _Named({code: language.name for code, language in LANGUAGES.items()})]
LadderName = Annotated[str, _Suggesting(suggestions.for_ladder)]
SeasonName = Annotated[str, _Suggesting(suggestions.for_season)]
SeriesName = Annotated[str, _Suggesting(suggestions.for_series)]
TagName = Annotated[str, _Suggesting(suggestions.for_tag)]
TitleName = Annotated[str, _Suggesting(suggestions.for_title)]
ZoneName = Annotated[str, _Suggesting(suggestions.for_zone)]
BatchNumber = Annotated[int, _Number(suggestions.for_batch)]
MatchNumber = Range[int, 1, 2**31]
Text = Range[str, 1, 200]
LongText = Range[str, 1, 6000]  # Discord's own limit.
Places = LongText
