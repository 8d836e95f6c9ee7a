"""The Report form."""

import discord

from bot.services.core.context import Person
from bot.services.matches.report_form import BlankForm
from bot.ui import actions, results
from bot.ui.forms import Field, form, member_field, radio_field, score_field, text_field, title_field
from bot.ui.matches.wording import short_name
from bot.words import shortened

_TITLE = "Report a game"


def _title_fields(blank: BlankForm) -> list[Field]:
    """Returns the field for what was played, or nothing in a club that has no use for it."""
    if not (blank.recent_titles or blank.style.asks_title):
        return []
    example = ", ".join(shortened(name, 30) for name in blank.recent_titles) or "Azul"
    return [title_field("What you played", example=example)]


def blank_form(blank: BlankForm, opponent: Person | None = None) -> discord.ui.Modal:
    """Returns the report form. Given the `opponent` of a context menu, it asks only for any partner of theirs."""
    most, labels = blank.style.most_partners, results.offered(results.OWN_RESULTS, blank.style.offers_draws)
    score = score_field("Score, yours first (optional)", required=False)
    partners = [member_field("partners", "Your partner or team (optional)", most=most)] if most else []
    title = _title_fields(blank)
    if opponent:
        name = short_name(opponent.name)
        result = radio_field("result", f"Your result against {name}", labels)
        theirs = [member_field("opponents", f"Who played with {name} (optional)", most=most)] if most else []
        action = actions.SubmitReport(blank.ladder_id, opponent.discord_id)
        return form(_TITLE, action, result, score, *title, *partners, *theirs)
    hint = "Two guests: Ivo, Jun. A guest as your partner: with Kit" if most else None
    last = partners or title  # A form holds five fields, and four are taken.
    if most and blank.style.asks_title:
        hint, last = "Two guests: Ivo, Jun. A guest or a member as your partner: with Kit", title
    return form(
        _TITLE,
        actions.SubmitReport(blank.ladder_id),
        member_field("opponents", "Your opponent, or opponents" if most else "Your opponent", most=most + 1),
        text_field("guests", "Or a guest's name", longest=600, hint=hint, required=False),
        radio_field("result", "Your result", labels),
        score,
        *last,
    )
