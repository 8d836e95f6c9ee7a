"""A ladder's settings, with a menu for each group of them."""

from typing import Any, NamedTuple

import discord

from bot.config import Settings
from bot.figures import plain
from bot.ratings.registry import SYSTEMS, usual
from bot.services.organising.publishing import tier_rule
from bot.services.organising.settings import USUAL_RULES, LadderView
from bot.storage.ladders import Ladder
from bot.ui import actions
from bot.ui.cards import Button, Menu, Reply, card
from bot.ui.forms import form, text_field
from bot.ui.settings import ladder_summary
from bot.words import counted

_GROUPS = ("Change the rating", "Change reports", "Change ranks and display")


class Setting(NamedTuple):
    group: int
    name: str  # That of its option.
    label: str
    value: object = None  # What choosing it sets. With none, a form asks for a number.


# A menu's values are places in this list, so add only at its end.
SETTINGS = (
    Setting(0, "k", "K: how far one game moves a rating"),
    Setting(0, "advantage", "Points that {first_side} is worth"),
    Setting(0, "margin", "Usual winning margin (0: ignore scores)"),
    Setting(0, "provisional_games", "Provisional games"),
    Setting(0, "provisional_k", "K in provisional games"),
    Setting(0, "start", "Starting rating"),
    Setting(0, "floor", "Floor (0: none)"),
    Setting(0, "cap", "Count a gap above 400 as 400", True),
    Setting(0, "cap", "Count every gap in full", False),
    *(Setting(0, "system", f"Switch to {system.title}", key) for key, system in SYSTEMS.items()),
    Setting(1, "confirmation", "The other side confirms", "opponent"),
    Setting(1, "confirmation", "One player of any other side confirms", "anyone"),
    Setting(1, "confirmation", "They count at once", "none"),
    Setting(1, "confirm_hours", "Hours until one counts by itself"),
    Setting(1, "repeat_limit", "Same players a day (0: no limit)"),
    Setting(2, "qualify_games", "Games for a rank"),
    Setting(2, "qualify_opponents", "Different opponents for a rank"),
    Setting(2, "inactive_days", "Idle days until inactive (0: never)"),
    Setting(2, "publish", "Publish a web page", True),
    Setting(2, "publish", "Take the web page down", False),
    Setting(0, "deviation", "Starting RD: how unsure (usually 500)"),
    Setting(0, "growth", "RD's growth with time away, % (usually 100)"),
    Setting(0, "usual_rules", USUAL_RULES, True),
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


def _label(view: LadderView, setting: Setting) -> str:
    return setting.label.format(first_side=view.style.sides[0].label)


def _menu(view: LadderView, group: int) -> Menu:
    options = []
    for index, setting in sorted(enumerate(SETTINGS), key=lambda entry: entry[1].name == "system"):
        now = _now(view, setting.name)
        if setting.group == group and now is not None and now != setting.value:
            label = _label(view, setting)
            options.append((f"{label} · now {plain(now)}" if setting.value is None else label, index))
    return Menu(_GROUPS[group], actions.ChooseSetting(view.ladder.id, group), options)


def setting_form(view: LadderView, index: int) -> discord.ui.Modal:
    now = plain(_now(view, SETTINGS[index].name) or 0)
    field = text_field("value", _label(view, SETTINGS[index]), default=now, longest=12)
    return form("Ladder settings", actions.TypeSetting(view.ladder.id, index), field)


def _page(ladder: Ladder, host: Settings) -> str:
    if not (ladder.publish and host.publish_folder):
        return "off"
    return (
        f"{host.publish_url.rstrip('/')}/{ladder.page}" if host.publish_url else f"`{ladder.page}` in the host's folder"
    )


def ladder_settings(view: LadderView, host: Settings) -> Reply:
    ladder = view.ladder
    confirmation = {
        "opponent": "The other side confirms",
        "anyone": "One player of any other side confirms",
        "none": "They count at once",
        "automatic": f"The other side confirms, or they count after {counted(ladder.confirm_hours, 'hour')}",
    }
    reports = [confirmation[ladder.confirmation], f"Same players a day: {ladder.repeat_limit or 'no limit'}"]
    ranks = [
        f"Games to qualify: {ladder.qualify_games}",
        f"Different opponents: {ladder.qualify_opponents}",
        f"Inactive after: {counted(ladder.inactive_days, 'day') if ladder.inactive_days else 'never'}",
    ]
    display = [
        f"Live board: {f'<#{view.board.channel_id}>' if view.board else 'none'}",
        f"Public page: {_page(ladder, host)}",
        *(f"<@&{tier.role_id}>: {tier_rule(tier)}" for tier in view.tiers),
    ]
    footer = "A new rule applies from now. The command's options also rename, bind a channel and re-rate all history."
    embed = card(
        "Ladder settings",
        ladder_summary(view),
        [("Reports", reports), ("Ranks", ranks), ("Display", display)],
        footer=footer,
    )
    menus = [[_menu(view, group)] for group in range(len(_GROUPS))]
    return Reply(embed, [*menus, [Button("Which rules suit us?", actions.Tune(ladder.id))]], private=True)
