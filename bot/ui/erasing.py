"""Asking before someone is erased. Nothing is stored for these buttons, so no limit can get in their way."""

from discord import ButtonStyle

from bot.language import tr
from bot.services.organising.privacy import ErasurePreview
from bot.ui.actions import Action
from bot.ui.cards import AMBER, Button, Reply, card
from bot.ui.text import escape


class Erase(Action, name="erase"):
    player_id: int
    checksum: int
    is_confirmed: bool


def preview(view: ErasurePreview) -> Reply:
    buttons = [
        Button(tr("Apply"), Erase(view.player_id, view.checksum, True), ButtonStyle.danger),
        Button(tr("Cancel"), Erase(view.player_id, view.checksum, False)),
    ]
    fields = [(tr("What happens"), [escape(line) for line in view.consequences])]
    embed = card(tr("Preview"), [tr("Forget a player")], fields, footer=tr("Nothing has been saved."), colour=AMBER)
    return Reply(embed, [buttons], private=True)
