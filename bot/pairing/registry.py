"""The event formats by name."""

from typing import Annotated

from pydantic import AfterValidator

from bot.errors import Refusal, quoted
from bot.language import tr
from bot.pairing.americano import Americano
from bot.pairing.boxes import Boxes
from bot.pairing.challenge_ladder import ChallengeLadder
from bot.pairing.double_knockout import DoubleKnockout
from bot.pairing.format import Format
from bot.pairing.groups import Groups
from bot.pairing.keizer import Keizer
from bot.pairing.knockout import Knockout
from bot.pairing.mexicano import Mexicano
from bot.pairing.night import Night
from bot.pairing.round_robin import RoundRobin
from bot.pairing.swiss import Swiss
from bot.pairing.tables import Tables

# /event create offers them in this order.
FORMATS: dict[str, Format] = {
    each.key: each
    for each in (
        Night(), Swiss(), RoundRobin(), Knockout(), DoubleKnockout(), Boxes(), Keizer(), ChallengeLadder(),
        Groups(), Americano(), Mexicano(), Tables(),
    )
}  # fmt: skip


def named(key: str) -> Format:
    if key not in FORMATS:
        raise Refusal(
            tr("This version of Club Ladder has no format {format}. Ask the host to upgrade it.", format=quoted(key))
        )
    return FORMATS[key]


def _known(key: str) -> str:
    if key not in FORMATS:
        raise ValueError(f"There is no format {key}")
    return key


FormatKey = Annotated[str, AfterValidator(_known)]
