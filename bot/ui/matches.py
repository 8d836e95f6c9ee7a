"""A match's message, from report to result, and the list of those that wait."""

from collections.abc import Sequence

from discord import ButtonStyle

from bot.formats.lineups import describe
from bot.formats.times import time_label
from bot.ladder.confirmation import awaited, disputers
from bot.ratings.figures import listed, move
from bot.ratings.games import RESULTS, Result
from bot.services.log import LogLine
from bot.services.matches.confirming import Pending, PendingReport
from bot.services.matches.reporting import MaybeRepeat
from bot.services.matches.views import MatchView
from bot.storage.players import Player
from bot.ui import actions, tables
from bot.ui.cards import AMBER, GREEN, GREY, RED, Button, Reply, card, footer_of, pager
from bot.ui.text import bold, escape, relative_time
from bot.ui.working import step_lines

MOST_WORKINGS = 4
_STATES = {
    "waiting": ("waits for confirmation", AMBER),
    "disputed": ("is disputed", RED),
    "counted": ("", GREEN),
    "cancelled": ("was cancelled", GREY),
    "void": ("is void", GREY),
}


def _sentence(view: MatchView) -> str:
    return describe(view.match.lineup, view.name, view.match.score)[:900]


def _people(view: MatchView, players: Sequence[int]) -> str:
    return escape(listed([view.name(player) for player in players], 6))


def _status_line(view: MatchView, if_disputed: str = "") -> str:
    match = view.match
    if against := disputers(match.lineup, match.agrees):
        return f"Disputed by {_people(view, against)}.{if_disputed}"
    waiting = awaited(match.lineup, match.agrees)
    members = [player for player in waiting if view.players[player].discord_id]
    line = f"Waiting for {_people(view, members)}." if members else "Waiting for an organiser."
    return line + (f" It counts by itself {relative_time(match.deadline)}." if match.deadline else "")


def _rank_move(view: MatchView, player: int) -> str:
    before, after = view.ranks.get(player, (None, None))
    if after is None:
        return ""
    if before is None or before == after:
        return f" · rank {after}"
    return f" · rank {before} → {after} {'▲' if after < before else '▼'}"


def _player_lines(view: MatchView, with_steps: bool) -> list[str]:
    lineup, lines = view.match.lineup, []
    is_field = len(lineup.shape.sizes) > 2
    seats = zip(lineup.players, lineup.shape.seats, view.breakdowns, strict=True)
    for player, seat, (before, after, steps) in sorted(seats, key=lambda s: is_field * lineup.shape.places[s[1].side]):
        if view.focus not in (None, player):
            continue
        place = f"`{lineup.shape.places[seat.side]}` " if is_field else ""
        doubt = " · provisional" if view.system.is_provisional(after.games, after.deviation) else ""
        line = f"{place}{bold(view.name(player))} {move(before.rating, after.rating)}{_rank_move(view, player)}{doubt}"
        lines += ["", line, *(f"> {step}" for step in step_lines(steps))] if with_steps else [line]
    return lines


def _highlight_line(view: MatchView) -> list[str]:
    marked = [f"{escape(view.name(player))}: {', '.join(marks)}" for player, marks in view.highlights.items() if marks]
    return [f"✨ {' · '.join(marked[:3])}"] if marked else []


def _table_lines(view: MatchView) -> list[str]:
    width = tables.rank_width([row for run in view.table for row in run])
    playing = view.match.lineup.players
    runs = [[tables.row_line(row, view.system, playing, width) for row in run] for run in view.table]
    return [line for run in runs for line in ("⋯", *run)][1:]


def log_lines(entries: Sequence[LogLine]) -> list[str]:
    return [
        f"{escape(entry.summary)}{f' · “{escape(entry.reason)}”' if entry.reason else ''}"
        f"\n*{escape(entry.actor)} · {escape(entry.when)}*"
        for entry in entries
    ]


def _offer_line(member: Player, guest: Player) -> str:
    return f"Is {bold(member.name)} the guest {bold(guest.name)}? An organiser can link them into one record."


def _offer_buttons(member: Player, guest: Player) -> list[Button]:
    pair = member.id, guest.id
    return [
        Button(f"Link {guest.name[:24]}", actions.AcceptLink(*pair), ButtonStyle.primary),
        Button("Not the same", actions.DeclineLink(*pair)),
    ]


def match_message(view: MatchView) -> Reply:
    match = view.match
    state, colour = _STATES[match.status]
    fits = len(match.lineup.players) <= MOST_WORKINGS
    lines = [bold(_sentence(view))] if fits or len(match.lineup.sides) == 2 or not view.breakdowns else []
    rows, pinged = [], []
    if match.is_open:
        status = _status_line(view, if_disputed=" An organiser settles it in `/pending`.")
        lines += [status, "", "If it is confirmed:", *_player_lines(view, with_steps=False)]
        where = match.number, actions.ON_ITS_MESSAGE, match.tag
        rows.append(
            [
                Button("Confirm", actions.Confirm(*where), ButtonStyle.success),
                Button("Dispute", actions.Dispute(*where), ButtonStyle.danger),
                Button("Cancel", actions.Cancel(*where)),
            ]
        )
        accounts = (view.players[player].discord_id for player in awaited(match.lineup, match.agrees))
        pinged = list(filter(None, accounts))
    elif match.status == "counted":
        lines += [*_highlight_line(view), *_player_lines(view, with_steps=fits or view.focus is not None)]
        lines += [f"{escape(view.name(player))} was retired, and is on the boards again." for player in view.returning]
        if not fits and view.focus is None:
            rows.append([Button("My working", actions.MyWorking(match.number, match.tag))])
    else:
        lines.append("It moves no rating. An organiser can count it with `/fix restore`.")
    offers = view.offers[:3]
    fields = [
        ("The ladder now", _table_lines(view)),
        ("Played here before?", [_offer_line(*offer) for offer in offers]),
        ("Log", log_lines(view.corrections[-6:])),
    ]
    footer = footer_of(view.ladder.name, view.system.title, time_label(match.moment, view.zone))
    embed = card(f"Match #{match.number} {state}".strip(), lines, fields, footer=footer, colour=colour)
    return Reply(embed, [*rows, *(_offer_buttons(*offer) for offer in offers)], ping=pinged)


def repeat_question(question: MaybeRepeat) -> Reply:
    view = question.earlier
    match = view.match
    reporter = escape(view.name(match.reporter)) if match.reporter else "An organiser"
    lines = [
        f"{reporter} entered this result {relative_time(match.reported_at)}:",
        f"{bold(_sentence(view))} (#{match.number}, {match.status})",
    ]
    buttons = [
        Button("Same game", actions.SameGame(question.request_id, match.number, match.tag), ButtonStyle.success),
        Button("Another game", actions.AnotherGame(question.request_id)),
    ]
    return Reply(card("Is this the same game?", lines, colour=AMBER), [buttons], private=True)


def _pending_buttons(report: PendingReport, pending: Pending) -> list[Button]:
    number, tag = report.view.match.number, report.view.match.tag
    where = number, pending.page.number, tag
    choices = [
        (report.can_confirm, Button(f"Confirm #{number}", actions.Confirm(*where), ButtonStyle.success)),
        (report.can_dispute, Button(f"Dispute #{number}", actions.Dispute(*where), ButtonStyle.danger)),
        (pending.is_organiser, Button(f"Change #{number}", actions.OfferResults(number, tag))),
        (
            report.can_cancel,
            Button(f"{'Drop' if pending.is_organiser else 'Cancel'} #{number}", actions.Cancel(*where)),
        ),
    ]
    return [button for allowed, button in choices if allowed]


def pending_list(pending: Pending) -> Reply:
    lines = []
    for report in pending.reports:
        view = report.view
        lines += [
            f"**#{view.match.number}** {escape(_sentence(view)[:300])}",
            _status_line(view),
            f"*{escape(view.ladder.name)} · {escape(time_label(view.match.moment, view.zone))}*",
            "",
        ]
    lines += [_offer_line(*offer) for offer in pending.offers]
    rows = [
        *(_pending_buttons(report, pending) for report in pending.reports),
        *(_offer_buttons(*offer) for offer in pending.offers),
        pager(pending.page, actions.TurnPending),
    ]
    embed = card("Waiting reports", lines or ["Nothing is waiting for you."], footer=footer_of(page=pending.page))
    return Reply(embed, rows, private=True)


def other_results(view: MatchView) -> Reply:
    """For an organiser who settles a dispute."""
    match, buttons = view.match, []
    if len(match.lineup.sides) == 2:
        first, second = (view.name(side[0])[:24] for side in match.lineup.sides)
        labels: dict[Result, str] = {"win": f"{first} won", "draw": "Draw", "loss": f"{second} won"}
        del labels[RESULTS[match.lineup.shape.seats[0].outcome]]
        if not view.system.rates_draws:
            labels.pop("draw", None)
        buttons = [Button(label, actions.ChangeTo(match.number, result, match.tag)) for result, label in labels.items()]
    lines = [
        f"Reported: {bold(_sentence(view))}",
        f"For players, places, score or date, use `/fix edit match:{match.number}`.",
    ]
    return Reply(card(f"Change #{match.number}", lines), [buttons], private=True)
