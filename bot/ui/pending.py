"""The list of all that waits for a member, and the receipts for what is done from it."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.figures import move
from bot.language import Phrase, tr
from bot.services.challenges import ChallengeView
from bot.services.matches.pending import Pending, PendingReport
from bot.services.matches.views import Detail, MatchView
from bot.ui import actions
from bot.ui.cards import Button, Reply, card, footer_of, pager
from bot.ui.challenges import challenge_buttons, challenge_lines
from bot.ui.matches import proofs
from bot.ui.matches.wording import offer_buttons, offer_line, on_a_button, online_lines, sentence, status_line
from bot.ui.notices import out_of_reach_line
from bot.ui.text import escape

_KEPT: dict[tuple[Detail, ...], Phrase] = {
    ("score",): Phrase("It keeps the score that it had."),
    ("side",): Phrase("It keeps the side that it had."),
    ("date",): Phrase("It keeps the date that it had."),
    ("score", "side"): Phrase("It keeps the score and side that it had."),
    ("score", "date"): Phrase("It keeps the score and date that it had."),
    ("side", "date"): Phrase("It keeps the side and date that it had."),
    ("score", "side", "date"): Phrase("It keeps the score, side and date that it had."),
}


def receipt(view: MatchView) -> list[str]:
    """What has become of a report."""
    if not view.unsaved:
        return _standing(view)
    advice = tr("An organiser can change that with `/fix edit`.")
    return [*_standing(view), f"{_KEPT[view.unsaved]} {advice}"]


def _standing(view: MatchView) -> list[str]:
    match, result = view.match, escape(sentence(view, 200))
    if match.is_open:
        return [f"**#{match.number}** {result}", status_line(view)]
    if match.status == "cancelled":
        return [tr("**#{number} is cancelled.** It moves no rating.", number=match.number)]
    if match.status == "void":
        return [tr("**#{number} is void.** It moves no rating.", number=match.number)]
    seats = list(zip(match.lineup.players, view.breakdowns, strict=True))[:8]
    moves = [f"{escape(view.name(player))} {move(b.before.rating, b.after.rating)}" for player, b in seats]
    counts = tr("**#{number} counts:** {result}", number=match.number, result=result)
    return [f"✅ {counts}", *moves, *([escape(view.outcome)] if view.outcome else [])]


def _report_buttons(report: PendingReport, pending: Pending) -> list[Button]:
    """Several reports share the list, so each button names its match, and the result that it counts."""
    view, match, said = report.view, report.view.match, report.view.match.correction
    number, where = match.number, (match.number, pending.page.number, match.tag)
    buttons = []
    if report.can_accept and said:
        label = tr("Accept #{number}: {result}", number=number, result=on_a_button(view, said))
        buttons.append(Button(label, actions.AcceptCorrection(*where, said.version), ButtonStyle.success))
        if not said.is_for_organisers:
            label = tr("Ask an organiser: #{number}", number=number)
            buttons.append(Button(label, actions.RejectCorrection(*where, said.version)))
    if report.can_confirm:
        style = ButtonStyle.secondary if said else ButtonStyle.success  # In a dispute, neither version is the default.
        label = tr("Confirm #{number}: {result}", number=number, result=on_a_button(view))
        buttons.append(Button(label, actions.Confirm(*where, match.version), style))
    elif pending.is_organiser and match.status == "waiting":  # It is their own game, so Uphold previews it.
        label = tr("Confirm #{number}: {result}", number=number, result=on_a_button(view))
        buttons.append(Button(label, actions.Uphold(*where, match.version)))
    if said and said.places and pending.is_organiser and pending.me not in match.lineup.players:
        label = tr("Count #{number}: {result}", number=number, result=on_a_button(view, said))
        buttons.append(Button(label, actions.TakeCorrection(*where, said.version)))
    if report.can_dispute:
        buttons.append(Button(tr("Dispute #{number}", number=number), actions.Dispute(*where), ButtonStyle.danger))
    if pending.is_organiser:
        buttons.append(
            Button(tr("Change #{number}", number=number), actions.OfferResults(number, match.tag, pending.page.number))
        )
    if report.can_cancel:
        label = (
            tr("Cancel #{number}", number=number)
            if pending.me == match.reporter
            else tr("Drop #{number}", number=number)
        )
        buttons.append(Button(label, actions.Cancel(*where)))
    return buttons[-5:]  # A row holds five. Change leads to every result that is left out.


def pending_list(pending: Pending, news: Sequence[str] = ()) -> Reply:
    """`news` says what the button that was just pressed has done."""
    paragraphs, rows = [], []
    for item in pending.items:
        if isinstance(item, PendingReport):
            view = item.view
            heading = f"**#{view.match.number}** {escape(sentence(view, 300))}"
            where = f"*{escape(view.ladder.name)} · {escape(view.when)}*"
            evidence = [*online_lines(view), *proofs.link_lines(view, view.proofs, 3)]
            paragraphs.append([heading, status_line(view), *evidence, where])
            rows.append(_report_buttons(item, pending))
        elif isinstance(item, ChallengeView):
            paragraphs.append(challenge_lines(item))
            rows.append(challenge_buttons(item, pending.page.number, pending.me))
        else:
            paragraphs.append([offer_line(*item)])
            rows.append(offer_buttons(*item, pending.page.number))
    troubles = [out_of_reach_line(*trouble) for trouble in list(pending.out_of_reach.items())[:3]]
    paragraphs = [list(news), *(paragraphs or [[tr("Nothing is waiting for you.")]]), troubles]
    lines = ["\n".join(paragraph) + "\n" for paragraph in paragraphs if paragraph]
    embed = card(tr("What waits"), lines, footer=footer_of(page=pending.page))
    return Reply(embed, [*rows, pager(pending.page, actions.TurnPending)], private=True)
