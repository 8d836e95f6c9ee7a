"""A double knock-out: an entrant is out after a second loss, and a final that the unbeaten one loses is replayed."""

from collections.abc import Mapping
from typing import ClassVar

from bot.pairing.format import Option
from bot.pairing.knockout import Knockout


class DoubleKnockout(Knockout):
    key = "double-knockout"
    title = "Double knock-out"
    summary = "Two losses, and you are out"
    options = ()
    option_refusals: ClassVar[Mapping[Option, str]] = {
        **Knockout.option_refusals,
        "third_place": "In a double knock-out the losers' side decides third place. Leave out third_place.",
    }
    is_double = True
