"""The list of all that waits for a member, and the receipts for what is done from it."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.figures import move
from bot.services.challenges import ChallengeView
from bot.services.matches.pending import Pending, PendingReport
from bot.services.matches.views import MatchView
from bot.ui import actions
from bot.ui.cards import Button, Reply, card, footer_of, pager
from bot.ui.challenges import challenge_buttons, challenge_lines
from bot.ui.matches import proofs
from bot.ui.matches.wording import offer_buttons, offer_line, on_a_button, online_lines, sentence, status_line
from bot.ui.notices import out_of_reach_line
from bot.ui.text import escape


def receipt(view: MatchView) -> list[str]:
    """What has become of a report."""
    unsaved = f"It keeps the {' and '.join(view.unsaved)} that it had. An organiser can change that with `/fix edit`."
    return [*_standing(view), unsaved] if view.unsaved else _standing(view)


def _standing(view: MatchView) -> list[str]:
    match, result = view.match, escape(sentence(view, 200))
    if match.is_open:
        return [f"**#{match.number}** {result}", status_line(view)]
    if match.status != "counted":
        return [f"**#{match.number} is {match.status}.** It moves no rating."]
    seats = list(zip(match.lineup.players, view.breakdowns, strict=True))[:8]
    moves = [f"{escape(view.name(player))} {move(b.before.rating, b.after.rating)}" for player, b in seats]
    return [f"✅ **#{match.number} counts:** {result}", *moves, *([escape(view.outcome)] if view.outcome else [])]


def _report_buttons(report: PendingReport, pending: Pending) -> list[Button]:
    """Several reports share the list, so each button names its match, and the result that it counts."""
    view, match, said = report.view, report.view.match, report.view.match.correction
    number, where = match.number, (match.number, pending.page.number, match.tag)
    buttons = []
    if report.can_accept and said:
        label = f"Accept #{number}: {on_a_button(view, said)}"
        buttons.append(Button(label, actions.AcceptCorrection(*where, said.version), ButtonStyle.success))
        if not said.is_for_organisers:
            buttons.append(Button(f"Ask an organiser: #{number}", actions.RejectCorrection(*where, said.version)))
    if report.can_confirm:
        style = ButtonStyle.secondary if said else ButtonStyle.success  # In a dispute, neither version is the default.
        buttons.append(Button(f"Confirm #{number}: {on_a_button(view)}", actions.Confirm(*where, match.version), style))
    if said and said.places and pending.is_organiser and pending.me not in match.lineup.players:
        label = f"Count #{number}: {on_a_button(view, said)}"
        buttons.append(Button(label, actions.TakeCorrection(*where, said.version)))
    if report.can_dispute:
        buttons.append(Button(f"Dispute #{number}", actions.Dispute(*where), ButtonStyle.danger))
    if pending.is_organiser:
        buttons.append(Button(f"Change #{number}", actions.OfferResults(number, match.tag, pending.page.number)))
    if report.can_cancel:
        label = f"Cancel #{number}" if pending.me == match.reporter else f"Drop #{number}"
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
    paragraphs = [list(news), *(paragraphs or [["Nothing is waiting for you."]]), troubles]
    lines = ["\n".join(paragraph) + "\n" for paragraph in paragraphs if paragraph]
    embed = card("What waits", lines, footer=footer_of(page=pending.page))
    return Reply(embed, [*rows, pager(pending.page, actions.TurnPending)], private=True)
