"""The Report form."""

import discord

from bot.language import LANGUAGES, spoken, tr
from bot.services.core.context import Person
from bot.services.matches.report_form import BlankForm, partner_word
from bot.services.matches.table_results import FriendlyTable
from bot.ui import actions, results
from bot.ui.forms import Field, form, member_field, places_fields, radio_field, score_field, text_field, title_field
from bot.ui.matches.wording import short_name
from bot.words import shortened


def _title_fields(blank: BlankForm, typed: str | None = None) -> list[Field]:
    """Returns the field for what was played, or nothing in a club that has no use for it."""
    if not (typed or blank.recent_titles or blank.style.asks_title):
        return []
    example = ", ".join(shortened(name, 30) for name in blank.recent_titles) or "Azul"
    return [title_field(tr("What you played (optional)"), example=example, default=typed)]


def _guest_hint(takes_members: bool) -> str:
    if takes_members:
        return tr(
            "Two guests: Ivo, Jun. A guest or a member as your partner: {with_word} Kit", with_word=partner_word()
        )
    return tr("Two guests: Ivo, Jun. A guest as your partner: {with_word} Kit", with_word=partner_word())


def blank_form(blank: BlankForm, opponent: Person | None = None) -> discord.ui.Modal:
    """Returns the report form. Given the `opponent` of a context menu, it asks only for any partner of theirs."""
    most, labels = (
        blank.style.most_partners,
        results.offered(results.own_results(blank.style), blank.style.offers_draws),
    )
    score = score_field(blank.style, tr("Score, yours first (optional)"), required=False)
    partners = [member_field("partners", tr("Your partner or team (optional)"), most=most)] if most else []
    title = _title_fields(blank)
    if opponent:
        name = short_name(opponent.name)
        result = radio_field("result", tr("Your result against {name}", name=name), labels)
        theirs = (
            [member_field("opponents", tr("Who played with {name} (optional)", name=name), most=most)] if most else []
        )
        action = actions.SubmitReport(blank.ladder_id, opponent.discord_id)
        return form(tr("Report a game"), action, result, score, *title, *partners, *theirs)
    has_no_partner_field = bool(most and blank.style.asks_title)  # A form holds five fields, and four are taken.
    hint = _guest_hint(has_no_partner_field) if most else None
    last = title if has_no_partner_field else partners or title
    return form(
        tr("Report a game"),
        actions.SubmitReport(blank.ladder_id, language=[*LANGUAGES].index(spoken().code)),
        member_field("opponents", tr("Your opponent, or opponents") if most else tr("Your opponent"), most=most + 1),
        text_field("guests", tr("Or a guest's name"), longest=600, hint=hint, required=False),
        radio_field("result", tr("Your result"), labels),
        score,
        *last,
    )


def blank_table(proposal_id: int, table: FriendlyTable, blank: BlankForm) -> discord.ui.Modal:
    fields = *places_fields(table.names), *_title_fields(blank, table.title or None)
    return form(tr("Report a game"), actions.SayTable(proposal_id), *fields)
