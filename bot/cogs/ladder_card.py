"""The menus on a ladder's settings card, and tuning."""

from discord.ext import commands
from pydantic import ValidationError

from bot.cogs.call import Call, on_click
from bot.cogs.previews import conclude, propose
from bot.errors import Refusal, quoted
from bot.language import tr
from bot.services.core import changes, proposals
from bot.services.core.context import LadderChoice
from bot.services.organising import settings, tuning
from bot.services.organising.settings import ChangeLadder
from bot.services.organising.tuning import AdoptRules
from bot.ui import actions, ladder_card, outcomes
from bot.ui import tuning as tuning_cards
from bot.ui.cards import Reply
from bot.ui.ladder_card import SETTINGS


async def card_of(call: Call, choice: LadderChoice) -> Reply:
    return ladder_card.ladder_settings(await call.read(settings.ladder_settings, choice), call.shared.settings)


def check_host_allows(call: Call, change: ChangeLadder) -> None:
    if change.publish and not call.shared.settings.publish_folder:
        raise Refusal(tr("The host has set no PUBLISH_FOLDER. Ask them to, or use /export with the format html."))


async def tune(call: Call, choice: LadderChoice, *, with_figures: bool = False) -> None:
    with call.heavy():
        ladder, found = await call.read_slowly(tuning.tune, choice)
        held = (
            await call.write(proposals.hold, AdoptRules.of(ladder, found.best.system))
            if found.is_worth_applying
            else None
        )
        await call.send((tuning_cards.figures if with_figures else tuning_cards.verdict)(ladder, found, held))


async def _set(call: Call, ladder_id: int, name: str, value: object) -> None:
    try:
        change = ChangeLadder.model_validate({"ladder": ladder_id, name: value})
    except ValidationError:
        raise Refusal(
            tr("{value} is not a number that this setting takes. Choose it again.", value=quoted(str(value)))
        ) from None
    check_host_allows(call, change)
    with call.heavy():
        outcome = await changes.submit(call, change)
    await call.update(await card_of(call, ladder_id))
    if outcome.applied:
        await call.send(outcomes.ChangeReplies(outcome).announcement(call.person.name))
    else:
        await conclude(call, outcome)


class LadderCard(commands.Cog):
    @on_click(actions.OpenLadderSettings)
    async def open(self, call: Call, action: actions.OpenLadderSettings) -> None:
        await call.send(await card_of(call, action.ladder_id))

    @on_click(actions.ChooseSetting)
    async def choose(self, call: Call, action: actions.ChooseSetting) -> None:
        view = await call.read(settings.ladder_settings, action.ladder_id)
        (index,) = call.chosen
        setting = SETTINGS[index]
        if setting.value is None:
            await call.responder.open(ladder_card.setting_form(view, index))
        else:
            await _set(call, action.ladder_id, setting.name, setting.value)

    @on_click(actions.TypeSetting)
    async def take_typed(self, call: Call, action: actions.TypeSetting) -> None:
        await _set(
            call, action.ladder_id, SETTINGS[action.setting].name, call.answers.text("value").strip().replace(",", ".")
        )

    @on_click(actions.Tune)
    async def tune(self, call: Call, action: actions.Tune) -> None:
        await tune(call, action.ladder_id, with_figures=action.with_figures)

    @on_click(actions.AdoptRules)
    async def adopt(self, call: Call, action: actions.AdoptRules) -> None:
        change = await call.read(proposals.recall, action.proposal_id, AdoptRules)
        await propose(call, change.model_copy(update={"rerate": action.all_history}))
