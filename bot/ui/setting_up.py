"""The welcome, the set-up card, and the forms that bring in a club's players and history."""

from dataclasses import astuple
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

import discord
from discord import ButtonStyle

from bot.formats import times
from bot.ladder.styles import KINDS, NEUTRAL, ClubKind
from bot.language import ENGLISH, LANGUAGES, Language, Phrase, tr
from bot.ui import actions
from bot.ui.cards import GREEN, Button, ChannelMenu, Menu, Option, Reply, Row, card
from bot.ui.forms import file_field, form, text_field
from bot.ui.text import bold

ANOTHER_CITY = 0
# The menu also needs room for the zone that is chosen, and for "Another city".
_USUAL_ZONES = {
    "America/Los_Angeles": Phrase("Los Angeles, Vancouver"),
    "America/Denver": Phrase("Denver"),
    "America/Mexico_City": Phrase("Mexico City"),
    "America/Chicago": Phrase("Chicago"),
    "America/Bogota": Phrase("Bogotá, Lima"),
    "America/New_York": Phrase("New York, Toronto"),
    "America/Sao_Paulo": Phrase("São Paulo, Buenos Aires"),
    "Europe/London": Phrase("London, Dublin, Lisbon"),
    "Africa/Lagos": Phrase("Lagos"),
    "Europe/Berlin": Phrase("Berlin, Paris, Madrid, Rome"),
    "Africa/Johannesburg": Phrase("Johannesburg"),
    "Europe/Athens": Phrase("Athens, Helsinki, Kyiv"),
    "Europe/Istanbul": Phrase("Istanbul, Moscow, Nairobi"),
    "Asia/Dubai": Phrase("Dubai"),
    "Asia/Kolkata": Phrase("Delhi, Kolkata"),
    "Asia/Bangkok": Phrase("Bangkok, Jakarta"),
    "Asia/Singapore": Phrase("Singapore, Beijing, Manila"),
    "Asia/Tokyo": Phrase("Tokyo, Seoul"),
    "Australia/Sydney": Phrase("Sydney, Melbourne"),
    "Pacific/Auckland": Phrase("Auckland"),
}


class Choices(NamedTuple):
    kind: ClubKind | None
    zone: str
    channel_id: int
    language: Language

    @classmethod
    def of(cls, action: actions.SetUpChoices) -> Self:
        kind, zone, channel_id, language = astuple(action)
        return cls(numbered_kind(kind), times.numbered_zone(zone), channel_id, numbered_language(language))

    @property
    def numbers(self) -> tuple[int, int, int, int]:
        kind, language = [None, *KINDS].index(self.kind), [*LANGUAGES].index(self.language.code)
        return kind, times.zone_number(self.zone), self.channel_id, language


def numbered_kind(number: int) -> ClubKind | None:
    return dict(enumerate(KINDS, 1)).get(number)


def numbered_language(number: int) -> Language:
    return dict(enumerate(LANGUAGES.values())).get(number, ENGLISH)


def welcome() -> Reply:
    lines = [
        tr("I keep your club's ladder and events."),
        tr("An organiser sets me up in a minute."),
        tr("Then anyone can report a game."),
    ]
    return Reply(card("Club Ladder", lines), [[Button(tr("Set up"), actions.OpenSetUp(), ButtonStyle.primary)]])


def _time_in(zone: str, now: int) -> str:
    return f"{times.local(now, ZoneInfo(zone)):%H:%M}"


def _zone_options(chosen: str, now: int) -> list[Option]:
    """Returns the menu's zones, each with its time of day, which is the quickest way to know one's own."""
    zones = _USUAL_ZONES if chosen in _USUAL_ZONES else [chosen, *_USUAL_ZONES]
    options = [
        Option(str(_USUAL_ZONES.get(zone, zone)), times.zone_number(zone), tr("{time} now", time=_time_in(zone, now)))
        for zone in zones
    ]
    return [*options, Option(tr("Another city…"), ANOTHER_CITY)]


def set_up_card(choices: Choices, channel_name: str | None, now: int) -> Reply:
    """Apply is its only button, since an import's "Done" would be taken for the end of set-up."""
    kinds = [Option(str(style.title), number) for number, style in enumerate(KINDS.values(), 1)]
    languages = [Option(language.name, number) for number, language in enumerate(LANGUAGES.values())]
    lines = [
        tr("Kind of club: {kind}", kind=bold(str(KINDS[choices.kind].title)) if choices.kind else NEUTRAL.title),
        tr("Time zone: {zone}, {time} now", zone=bold(choices.zone), time=_time_in(choices.zone, now)),
        tr("Language: {language}", language=bold(choices.language.name)),
        tr("The board goes in {channel}", channel=bold(f"#{channel_name}"))
        if channel_name
        else tr("The board needs a channel that I can see."),
    ]
    rows: list[Row] = [
        [Menu(tr("Kind of club"), actions.ChooseKind(*choices.numbers), kinds)],
        [Menu(tr("Time zone"), actions.ChooseZone(*choices.numbers), _zone_options(choices.zone, now))],
        [Menu(f"🌐 {tr('Language')}", actions.ChooseLanguage(*choices.numbers), languages)],
        [ChannelMenu(tr("Another channel"), actions.ChooseChannel(*choices.numbers), has_threads=False)],
        [Button(tr("Apply"), actions.ApplySetUp(*choices.numbers), ButtonStyle.success)],
    ]
    return Reply(card(tr("Set up"), lines, footer=tr("You can change all of this later.")), rows, private=True)


def city_form(choices: Choices) -> discord.ui.Modal:
    field = text_field(
        "city", tr("A large city in your time zone"), longest=100, example=tr("Brisbane, or America/Phoenix")
    )
    return form(tr("Time zone"), actions.TypeZone(*choices.numbers), field)


def finished_card(zone: str, channel_name: str) -> Reply:
    lines = [
        tr("Time zone: {zone}", zone=bold(zone)),
        tr("The board is in {channel}. Pin it, so that players always find it.", channel=bold(f"#{channel_name}")),
        tr("Have you earlier results, or players who are not on Discord?"),
    ]
    buttons = [
        Button(tr("Import a spreadsheet"), actions.AskForFile()),
        Button(tr("Paste players"), actions.AskForPlayers()),
    ]
    return Reply(card(tr("All set"), lines, colour=GREEN), [buttons], private=True)


def file_form() -> discord.ui.Modal:
    field = file_field("file", tr("Results or ratings"), tr("A spreadsheet, PGN or TRF. You see a preview first."))
    return form(tr("Import a spreadsheet"), actions.SubmitFile(), field)


def players_form() -> discord.ui.Modal:
    hint = tr("They become guests. Members need no entry.")
    field = text_field(
        "players", tr("One a line, with a rating if you like"), example="Ann Lee 1650\nBob Ray", hint=hint
    )
    return form(tr("Paste players"), actions.SubmitPlayers(), field)
