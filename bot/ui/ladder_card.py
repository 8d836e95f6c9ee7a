"""A ladder's settings, with a menu for each group of them."""

from typing import Any, NamedTuple

import discord

from bot.config import Settings
from bot.figures import plain
from bot.language import Phrase, tr, tr_count
from bot.ratings.fide import Fide
from bot.ratings.registry import SYSTEMS, usual
from bot.services.organising.publishing import tier_rule
from bot.services.organising.settings import SWITCH_TO, USUAL_RULES, LadderView
from bot.storage.ladders import Ladder
from bot.ui import actions
from bot.ui.cards import Button, Menu, Reply, card
from bot.ui.forms import form, text_field
from bot.ui.settings import ladder_summary
from bot.words import with_label

_GROUPS = (Phrase("Change the rating"), Phrase("Change reports"), Phrase("Change ranks and display"))
_MENU_ORDER = {"confirmation": -1, "system": 1}  # The other settings stand between these, as they are listed.
_CONFIRMATIONS = {
    "opponent": Phrase("The other side confirms"),
    "anyone": Phrase("One player of any other side confirms"),
    "none": Phrase("They count at once"),
}


class Setting(NamedTuple):
    group: int
    name: str  # That of its option.
    label: Phrase
    value: object = None  # What choosing it sets. With none, a form asks for a number.


# A menu's values are places in this list, so add only at its end.
SETTINGS = (
    Setting(0, "k", Phrase("K: how far one game moves a rating")),
    Setting(0, "advantage", Phrase("Points that {first_side} is worth")),
    Setting(0, "margin", Phrase("Usual winning margin (0: ignore scores)")),
    Setting(0, "provisional_games", Phrase("Provisional games")),
    Setting(0, "provisional_k", Phrase("K in provisional games")),
    Setting(0, "start", Phrase("Starting rating")),
    Setting(0, "floor", Phrase("Floor (0: none)")),
    Setting(0, "cap", Phrase("Count a gap above 400 as 400"), True),
    Setting(0, "cap", Phrase("Count every gap in full"), False),
    *(Setting(0, "system", SWITCH_TO, key) for key in SYSTEMS),
    *(Setting(1, "confirmation", _CONFIRMATIONS[key], key) for key in ("opponent", "anyone", "none")),
    Setting(1, "confirm_hours", Phrase("Hours until one counts by itself")),
    Setting(1, "repeat_limit", Phrase("Same players a day (0: no limit)")),
    Setting(2, "qualify_games", Phrase("Games for a rank")),
    Setting(2, "qualify_opponents", Phrase("Different opponents for a rank")),
    Setting(2, "inactive_days", Phrase("Idle days until inactive (0: never)")),
    Setting(2, "publish", Phrase("Publish a web page"), True),
    Setting(2, "publish", Phrase("Take the web page down"), False),
    Setting(0, "deviation", Phrase("Starting RD: how unsure (usually 500)")),
    Setting(0, "growth", Phrase("RD's growth with time away, % (usually 100)")),
    Setting(0, "usual_rules", USUAL_RULES, True),
    Setting(1, "confirmation", _CONFIRMATIONS["opponent"], "automatic"),  # `_label` adds the hours.
)


def _now(view: LadderView, name: str) -> Any:
    """None where the ladder's system has no such setting."""
    if name == "system":
        return view.system.key
    if name == "usual_rules":
        return view.system == usual(view.system, type(view.system))
    if hasattr(view.ladder, name):
        return getattr(view.ladder, name)
    return getattr(view.system, name) or 0 if hasattr(view.system, name) else None


def _counting_by_itself(ladder: Ladder) -> str:
    return tr_count(
        "The other side confirms, or they count after {count} hour",
        "The other side confirms, or they count after {count} hours",
        ladder.confirm_hours,
    )


def _is_offered(view: LadderView, setting: Setting) -> bool:
    """Leaves out what is so already, the figure of a rule that is off, and what the club has no use for."""
    if _now(view, setting.name) in (None, setting.value):
        return False
    if setting.name == "confirm_hours":
        return view.ladder.confirmation == "automatic"
    if setting.name == "provisional_k":
        return bool(_now(view, "provisional_games"))
    return setting.value != Fide.key or view.style.may_play_chess


def _label(view: LadderView, setting: Setting) -> str:
    if setting.value == "automatic":
        return _counting_by_itself(view.ladder)
    if setting.name == "system":
        return setting.label.format(system=SYSTEMS[str(setting.value)].title)
    return setting.label.format(first_side=view.style.sides[0].label)


def _menu(view: LadderView, group: int) -> Menu:
    options = []
    for index, setting in sorted(enumerate(SETTINGS), key=lambda entry: _MENU_ORDER.get(entry[1].name, 0)):
        if setting.group == group and _is_offered(view, setting):
            label = _label(view, setting)
            if setting.value is None:
                label = " · ".join([label, tr("now {value}", value=plain(_now(view, setting.name)))])
            options.append((label, index))
    return Menu(str(_GROUPS[group]), actions.ChooseSetting(view.ladder.id, group), options)


def setting_form(view: LadderView, index: int) -> discord.ui.Modal:
    now = plain(_now(view, SETTINGS[index].name) or 0)
    field = text_field("value", _label(view, SETTINGS[index]), default=now, longest=12)
    return form(tr("Ladder settings"), actions.TypeSetting(view.ladder.id, index), field)


def _page(ladder: Ladder, host: Settings) -> str:
    if not (ladder.publish and host.publish_folder):
        return tr("off", context="a public page")
    return (
        f"{host.publish_url.rstrip('/')}/{ladder.page}"
        if host.publish_url
        else tr("`{file}` in the host's folder", file=ladder.page)
    )


def _reports(ladder: Ladder) -> list[str]:
    if ladder.confirmation == "automatic":
        confirmation = _counting_by_itself(ladder)
    else:
        confirmation = str(_CONFIRMATIONS[ladder.confirmation])
    if ladder.repeat_limit:
        return [confirmation, tr("Same players a day: {limit}", limit=ladder.repeat_limit)]
    return [confirmation, tr("Same players a day: no limit")]


def _ranks(ladder: Ladder) -> list[str]:
    days = ladder.inactive_days
    return [
        tr("Games to qualify: {number}", number=ladder.qualify_games),
        tr("Different opponents: {number}", number=ladder.qualify_opponents),
        tr_count("Inactive after: {count} day", "Inactive after: {count} days", days)
        if days
        else tr("Inactive after: never"),
    ]


def ladder_settings(view: LadderView, host: Settings) -> Reply:
    ladder = view.ladder
    display = [
        tr("Live board: {channel}", channel=f"<#{view.board.channel_id}>") if view.board else tr("Live board: none"),
        tr("Public page: {page}", page=_page(ladder, host)),
        *(with_label(f"<@&{tier.role_id}>", tier_rule(tier)) for tier in view.tiers),
    ]
    footer = tr(
        "A new rule applies from now. The command's options also rename, bind a channel and re-rate all history."
    )
    embed = card(
        tr("Ladder settings"),
        ladder_summary(view),
        [(tr("Reports"), _reports(ladder)), (tr("Ranks"), _ranks(ladder)), (tr("Display"), display)],
        footer=footer,
    )
    menus = [[_menu(view, group)] for group in range(len(_GROUPS))]
    return Reply(embed, [*menus, [Button(tr("Which rules suit us?"), actions.Tune(ladder.id))]], private=True)
