"""Deciding whether a ladder takes over the rating rules in another ladder's export."""

from bot.ladder.facts import END, FOUNDING, RuleChange
from bot.ratings.registry import DEFAULT_SYSTEM
from bot.ratings.system import System
from bot.services.core.context import Context
from bot.storage import matches, rulings
from bot.storage.ladders import Ladder


def in_effect(changes: list[RuleChange]) -> list[RuleChange]:
    """Returns the rule changes that take effect. Of several sets of first rules, only the last one does."""
    first = [change for change in changes if change.at == FOUNDING]
    return [*first[-1:], *(change for change in changes if change.at != FOUNDING)]


def _as_rules(changes: list[RuleChange]) -> list[tuple[int, System]]:
    return [(change.at, change.system) for change in changes]


def are_stored(ctx: Context, ladder: Ladder, wanted: list[RuleChange]) -> bool:
    """Returns whether the ladder has exactly these rules already, from the same times."""
    return _as_rules(wanted) == _as_rules(in_effect(rulings.rule_changes(ctx.db, ladder.id)))


def may_adopt(ctx: Context, ladder: Ladder, own: System, wanted: list[RuleChange]) -> bool:
    """Returns whether the `wanted` rules may replace the ladder's `own`.

    The ladder must have no match, and the file must give first rules. All the file's rules must be of the ladder's own
    rating system, or of any one system if the ladder still has the default rules.
    """
    keys = {change.system.key for change in wanted}
    may_switch = own == DEFAULT_SYSTEM and len(keys) == 1
    is_empty = matches.newest(ctx.db, ladder.id, END) is None and wanted[0].at == FOUNDING
    return is_empty and (keys == {own.key} or may_switch)
