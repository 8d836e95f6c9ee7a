"""A double knock-out: an entrant is out after a second loss, and a final that the unbeaten one loses is replayed."""

from collections.abc import Mapping
from typing import ClassVar

from bot.language import Phrase
from bot.pairing.format import Option
from bot.pairing.knockout import Knockout


class DoubleKnockout(Knockout):
    key = "double-knockout"
    title = Phrase("Double knock-out")
    summary = Phrase("Two losses, and you are out")
    options = ()
    option_refusals: ClassVar[Mapping[Option, Phrase]] = {
        **Knockout.option_refusals,
        "third_place": Phrase("In a double knock-out the losers' side decides third place. Leave out third_place."),
    }
    is_double = True
