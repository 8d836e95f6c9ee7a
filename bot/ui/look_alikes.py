"""The preview of new entrants whose names are like known players'."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.language import tr
from bot.services.core.changes import ChangeOutcome
from bot.services.events.look_alikes import LookAlike, are_unambiguous
from bot.ui import actions
from bot.ui.cards import MOST_IN_A_ROW, Button, Menu
from bot.ui.outcomes import ChangeReplies
from bot.words import shortened

_MOST_BUTTONS = 4 * MOST_IN_A_ROW  # The fifth row has Apply. Further names get theirs as these are answered.
_ON_A_BUTTON = 28


class LookAlikeReplies(ChangeReplies):
    def __init__(self, outcome: ChangeOutcome, found: Sequence[LookAlike]) -> None:
        super().__init__(outcome)
        self.found = found

    def preview_rows(self, proposal_id: int, page: int) -> list[Sequence[Button | Menu]]:
        buttons = [
            Button(
                tr(
                    "{typed} is {known}",
                    typed=shortened(typed, _ON_A_BUTTON),
                    known=shortened(player.name, _ON_A_BUTTON),
                ),
                actions.MeanKnownPlayer(proposal_id, position, player.id),
            )
            for position, typed, player in self.found[:_MOST_BUTTONS]
        ]
        rows = [buttons[start : start + MOST_IN_A_ROW] for start in range(0, len(buttons), MOST_IN_A_ROW)]
        return [*rows, *super().preview_rows(proposal_id, page)]

    def amending_buttons(self, proposal_id: int) -> list[Button]:
        if len(self.found) < 2 or not are_unambiguous(self.found):
            return []
        return [Button(tr("All are the known players"), actions.MeanKnownPlayer(proposal_id), ButtonStyle.primary)]
