"""The welcome, the set-up card, and the forms that bring in a club's players and history."""

from dataclasses import astuple
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

import discord
from discord import ButtonStyle

from bot.formats import times
from bot.ladder.styles import KINDS, ClubKind
from bot.ui import actions
from bot.ui.cards import GREEN, Button, ChannelMenu, Menu, Option, Reply, Row, card
from bot.ui.forms import file_field, form, text_field
from bot.ui.text import bold

ANOTHER_CITY = 0
# The menu also needs room for the zone that is chosen, and for "Another city".
_USUAL_ZONES = {
    "America/Los_Angeles": "Los Angeles, Vancouver",
    "America/Denver": "Denver",
    "America/Mexico_City": "Mexico City",
    "America/Chicago": "Chicago",
    "America/Bogota": "Bogotá, Lima",
    "America/New_York": "New York, Toronto",
    "America/Sao_Paulo": "São Paulo, Buenos Aires",
    "Europe/London": "London, Dublin, Lisbon",
    "Africa/Lagos": "Lagos",
    "Europe/Berlin": "Berlin, Paris, Madrid, Rome",
    "Africa/Johannesburg": "Johannesburg",
    "Europe/Athens": "Athens, Helsinki, Kyiv",
    "Europe/Istanbul": "Istanbul, Moscow, Nairobi",
    "Asia/Dubai": "Dubai",
    "Asia/Kolkata": "Delhi, Kolkata",
    "Asia/Bangkok": "Bangkok, Jakarta",
    "Asia/Singapore": "Singapore, Beijing, Manila",
    "Asia/Tokyo": "Tokyo, Seoul",
    "Australia/Sydney": "Sydney, Melbourne",
    "Pacific/Auckland": "Auckland",
}
_BRINGING_IN = [Button("Import a spreadsheet", actions.AskForFile()), Button("Paste players", actions.AskForPlayers())]


class Choices(NamedTuple):
    kind: ClubKind | None
    zone: str
    channel_id: int

    @classmethod
    def of(cls, action: actions.SetUpChoices) -> Self:
        kind, zone, channel_id = astuple(action)
        return cls(numbered_kind(kind), times.numbered_zone(zone), channel_id)

    @property
    def numbers(self) -> tuple[int, int, int]:
        return [None, *KINDS].index(self.kind), times.zone_number(self.zone), self.channel_id


def numbered_kind(number: int) -> ClubKind | None:
    return dict(enumerate(KINDS, 1)).get(number)


def welcome() -> Reply:
    lines = [
        "I keep your club's ladder and events.",
        "An organiser sets me up in a minute.",
        "Then anyone can report a game.",
    ]
    return Reply(card("Club Ladder", lines), [[Button("Set up", actions.OpenSetUp(), ButtonStyle.primary)]])


def _zone_options(chosen: str, now: int) -> list[Option]:
    """Returns the menu's zones, each with its time of day, which is the quickest way to know one's own."""
    zones = _USUAL_ZONES if chosen in _USUAL_ZONES else {chosen: chosen} | _USUAL_ZONES
    options = [
        Option(cities, times.zone_number(zone), f"{times.local(now, ZoneInfo(zone)):%H:%M} now")
        for zone, cities in zones.items()
    ]
    return [*options, Option("Another city…", ANOTHER_CITY)]


def set_up_card(choices: Choices, channel_name: str | None, now: int) -> Reply:
    kinds = [Option(style.title, number) for number, style in enumerate(KINDS.values(), 1)]
    lines = [
        f"Kind of club: {bold(KINDS[choices.kind].title) if choices.kind else 'not chosen'}",
        f"Time zone: {bold(choices.zone)}, {times.local(now, ZoneInfo(choices.zone)):%H:%M} now",
        f"The board goes in {bold(f'#{channel_name}')}"
        if channel_name
        else "The board needs a channel that I can see.",
    ]
    rows: list[Row] = [
        [Menu("Kind of club", actions.ChooseKind(*choices.numbers), kinds)],
        [Menu("Time zone", actions.ChooseZone(*choices.numbers), _zone_options(choices.zone, now))],
        [ChannelMenu("Another channel", actions.ChooseChannel(*choices.numbers), has_threads=False)],
        [Button("Apply", actions.ApplySetUp(*choices.numbers), ButtonStyle.success), *_BRINGING_IN],
    ]
    return Reply(card("Set up", lines, footer="You can change all of this later."), rows, private=True)


def city_form(choices: Choices) -> discord.ui.Modal:
    field = text_field("city", "A large city in your time zone", longest=100, example="Brisbane, or America/Phoenix")
    return form("Time zone", actions.TypeZone(*choices.numbers), field)


def finished_card(zone: str, channel_name: str) -> Reply:
    lines = [
        f"Time zone: {bold(zone)}",
        f"The board is in {bold(f'#{channel_name}')}. Pin it, so that players always find it.",
        "Have you earlier results, or players who are not on Discord?",
    ]
    return Reply(card("All set", lines, colour=GREEN), [_BRINGING_IN], private=True)


def file_form() -> discord.ui.Modal:
    field = file_field("file", "Results or ratings", "A spreadsheet, PGN or TRF. You see a preview first.")
    return form("Import a spreadsheet", actions.SubmitFile(), field)


def players_form() -> discord.ui.Modal:
    hint = "They become guests. Members need no entry."
    field = text_field("players", "One a line, with a rating if you like", example="Ann Lee 1650\nBob Ray", hint=hint)
    return form("Paste players", actions.SubmitPlayers(), field)
