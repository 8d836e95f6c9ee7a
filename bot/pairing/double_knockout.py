"""A double knock-out: an entrant is out after a second loss, and a final that the unbeaten one loses is replayed."""

from bot.pairing.knockout import Knockout


class DoubleKnockout(Knockout):
    key = "double-knockout"
    title = "Double knock-out"
    summary = "Two losses, and you are out"
    is_double = True
