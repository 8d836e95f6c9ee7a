"""The Report form."""

import discord

from bot.services.core.context import Person
from bot.services.matches.report_form import BlankForm
from bot.ui import actions, results
from bot.ui.forms import form, member_field, radio_field, score_field, text_field
from bot.ui.matches.wording import short_name

_TITLE = "Report a game"


def blank_form(blank: BlankForm, opponent: Person | None = None) -> discord.ui.Modal:
    """Returns the report form. Given the `opponent` of a context menu, it asks only for any partner of theirs."""
    most, labels = blank.style.most_partners, results.offered(results.OWN_RESULTS, blank.style.offers_draws)
    score = score_field("Score, yours first (optional)", required=False)
    partners = [member_field("partners", "Your partner or team (optional)", most=most)] if most else []
    if opponent:
        name = short_name(opponent.name)
        result = radio_field("result", f"Your result against {name}", labels)
        theirs = [member_field("opponents", f"Who played with {name} (optional)", most=most)] if most else []
        action = actions.SubmitReport(blank.ladder_id, opponent.discord_id)
        return form(_TITLE, action, result, score, *partners, *theirs)
    hint = "Two guests: Ivo, Jun. A guest as your partner: with Kit" if most else None
    return form(
        _TITLE,
        actions.SubmitReport(blank.ladder_id),
        member_field("opponents", "Your opponent, or opponents" if most else "Your opponent", most=most + 1),
        text_field("guests", "Or a guest's name", longest=600, hint=hint, required=False),
        radio_field("result", "Your result", labels),
        score,
        *partners,
    )
