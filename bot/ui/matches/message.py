"""A match's own message, which is short, and its full working."""

from dataclasses import replace

from discord import ButtonStyle

from bot.figures import move, signed, whole
from bot.ladder.replay import Breakdown
from bot.language import Phrase, tr
from bot.services.matches.views import MatchView
from bot.storage import standings
from bot.ui import actions, tables
from bot.ui.cards import AMBER, GREEN, GREY, RED, Button, Reply, card, footer_of
from bot.ui.matches import proofs
from bot.ui.matches.wording import (
    first_side,
    log_lines,
    offer_buttons,
    offer_line,
    on_a_button,
    online_lines,
    sentence,
    status_line,
)
from bot.ui.text import bold, escape
from bot.ui.working import step_lines
from bot.words import shortened, side_name, with_label

MOST_WORKINGS = 4
RESULT_LINES = 11  # With its title, footer and buttons, a result for two is then one phone screen.
FEWEST_ROWS = 3
MOST_PROOFS = 12
MOST_PLAYER_LINES = 12
LONGEST_ON_A_BUTTON = 20  # So that a title's button shares a phone's row with the other two.
_TITLES = {
    "waiting": (Phrase("Match #{number} waits for confirmation"), AMBER),
    "disputed": (Phrase("Match #{number} is disputed"), RED),
    "counted": (Phrase("Match #{number}"), GREEN),
    "cancelled": (Phrase("Match #{number} was cancelled"), GREY),
    "void": (Phrase("Match #{number} is void"), GREY),
}


def _sides(view: MatchView) -> list[tuple[int, list[tuple[int, Breakdown]]]]:
    """Each with its place; a free-for-all's in finishing order."""
    lineup = view.match.lineup
    seats = lineup.shape.split(list(zip(lineup.players, view.breakdowns, strict=True)))
    sides = list(zip(lineup.shape.places, seats, strict=True))
    return sorted(sides, key=lambda side: side[0]) if len(sides) > 2 else sides


def _rank_move(view: MatchView, player: int) -> str:
    rank = view.ranks.get(player)
    if rank is None or rank.after is None or view.outcome:  # A rank would be taken for a challenge ladder's place.
        return ""
    if rank.before in (None, rank.after):
        return " · " + tr("rank {rank}", rank=rank.after)
    moved = tr("rank {before} → {after}", before=rank.before, after=rank.after)
    return f" · {moved} {'▲' if rank.after < (rank.before or 0) else '▼'}"


def _player(view: MatchView, player: int, breakdown: Breakdown, *, with_change: bool) -> str:
    before, after = breakdown.before, breakdown.after
    doubt = "?" if view.system.is_provisional(after.games, after.deviation) else ""
    ratings = (
        move(before.rating, after.rating) if with_change else f"{whole(before.rating)} → {whole(after.rating)}{doubt}"
    )
    return f"{bold(view.name(player))} {ratings}{_rank_move(view, player)}"


def _team_line(view: MatchView, seats: list[tuple[int, Breakdown]]) -> str:
    """Sums up a team in a match that is too large to give each player a line."""
    changes = [breakdown.after.rating - breakdown.before.rating for _, breakdown in seats]
    low, high = signed(min(changes)), signed(max(changes))
    span = low if low == high else tr("{low} to {high}", low=low, high=high)
    return f"{bold(side_name([view.name(player) for player, _ in seats], 28))} {span}"


def _side_lines(view: MatchView, *, with_gist: bool) -> list[str]:
    """Gives each player a line. A team shares its line of working, where that is the same for all."""
    lines, sides = [], _sides(view)
    for place, seats in sides:
        gists = {breakdown.gist for _, breakdown in seats}
        has_gist = with_gist and len(gists) == 1 and len(sides) <= MOST_WORKINGS
        own = [_player(view, *seat, with_change=not has_gist) for seat in seats]
        if len(seats) > 1 and len(view.match.lineup.players) > MOST_PLAYER_LINES:
            own = [_team_line(view, seats)]
        lines += [f"`{place}` {line}" if len(sides) > 2 else line for line in own]
        if has_gist:
            lines.append(gists.pop())
    return lines


def _remarks(view: MatchView) -> list[str]:
    marked = [
        with_label(escape(view.name(player)), ", ".join(marks)) for player, marks in view.highlights.items() if marks
    ]
    lines = [f"✨ {' · '.join(marked[:3])}"] if marked else []
    if view.needs:
        lines.append(escape(" ".join(view.needs)))
    return lines + [
        tr("{name} was retired, and is on the boards again.", name=escape(view.name(p))) for p in view.returning
    ]


def _ladder_lines(view: MatchView, room: int) -> list[str]:
    if not view.match.shows_ladder:
        line = tr("`/match {number}` and `/leaderboard` have today's figures.", number=view.match.number)
        return [f"*{line}*"]
    rows = list(view.table[: max(FEWEST_ROWS, room - 1)])
    rows.sort(key=lambda row: (standings.LISTED.index(row.section), -row.rating, row.player_id))
    if view.has_later_games:
        heading = (
            tr("**Ratings now**, after later games") if view.outcome else tr("**The ladder now**, after later games")
        )
    else:
        heading = tr("**Ratings now**") if view.outcome else tr("**The ladder now**")
    width = tables.rank_width(rows)
    return [heading, *(tables.row_line(row, view.system, view.match.lineup.players, width) for row in rows)]


def _open_buttons(view: MatchView) -> list[Button]:
    match, turn = view.match, view.turn
    where = match.number, actions.ON_ITS_MESSAGE, match.tag
    if match.correction and turn and turn.move == "accept":
        version = match.correction.version
        return [
            Button(
                tr("Accept: {result}", result=on_a_button(view, match.correction)),
                actions.AcceptCorrection(*where, version),
                ButtonStyle.success,
            ),
            Button(tr("Ask an organiser"), actions.RejectCorrection(*where, version)),
            Button(tr("Dispute"), actions.Dispute(*where)),
        ]
    # With a correction, two results stand above the button.
    confirm = tr("Confirm: {result}", result=on_a_button(view)) if match.correction else tr("Confirm")
    return [
        Button(confirm, actions.Confirm(*where, match.version), ButtonStyle.success),
        Button(tr("Dispute"), actions.Dispute(*where), ButtonStyle.danger),
        Button(tr("Cancel", context="withdraws a report"), actions.Cancel(*where)),
    ]


def _heading(view: MatchView) -> list[str]:
    """A large field's finishing order is in the lines that follow."""
    lineup = view.match.lineup
    is_repeated = len(lineup.sides) > MOST_WORKINGS and view.match.status == "counted" and not lineup.points
    heading = view.match.title if is_repeated else sentence(view)
    return [bold(heading)] if heading else []


def _side_label(view: MatchView) -> str | None:
    """Says who had White or home. In a club with no sides, an event's game may still have one stored, and hides it."""
    lineup = view.match.lineup
    if lineup.home is None or (view.event and not view.style.shows_sides):
        return None
    return first_side(view, lineup.home)


def _reply(view: MatchView, lines: list[str], rows: list[list[Button]]) -> Reply:
    match = view.match
    title, colour = _TITLES[match.status]
    if not match.stands:
        lines.append(tr("It moves no rating. An organiser can count it with `/fix restore`."))
    footer = footer_of(view.event, view.ladder.name, str(view.system.title), _side_label(view), view.when)
    embed = card(
        title.format(number=match.number),
        lines,
        [(tr("Log"), log_lines(view.corrections[-6:]))],
        footer=footer,
        colour=colour,
    )
    return Reply(embed, rows)


def match_message(view: MatchView) -> Reply:
    """The public message. That of an event's game shrinks to a line once it counts, and mostly goes altogether.

    Only Discord has the picture that came with the report, so an edit must leave it on the message.
    """
    if view.is_one_line:
        embed = card("", [f"✅ {escape(sentence(view))}"], footer=f"#{view.match.number} · {view.event}", colour=GREEN)
        return Reply(embed, is_spent=not view.keeps_its_line, keeps_files=True)
    return replace(_standing(view), keeps_files=True)


def private_result(view: MatchView) -> Reply:
    """What whoever entered or confirmed an event's game is shown, in place of a long public message."""
    return replace(_standing(view), private=True)


def _standing(view: MatchView) -> Reply:
    match, lines, buttons = view.match, [*_heading(view), *online_lines(view)], []
    offers = view.offers[:2] if match.stands else ()
    questions = [offer_line(*offer) for offer in offers]
    if view.left_out_of:
        event = bold(view.left_out_of)
        lines.append(tr("This does not count for {event}. An organiser can add it with `/event places`.", event=event))
    if match.is_open:
        lines += [status_line(view), *proofs.link_lines(view, [p for p in view.proofs if not p.is_on_report])]
        if match.status == "waiting" and not view.is_on_a_round:
            lines += ["", tr("If it is confirmed:"), *_side_lines(view, with_gist=False)]
        may_lack_proof = match.status == "disputed" or match.queue_card_id  # A queue's buttons take no picture.
        buttons = [*_open_buttons(view), *([proofs.add_button(view)] if may_lack_proof else [])]
    elif match.status == "counted":
        lines += [f"🪜 {escape(view.outcome)}"] if view.outcome else []
        lines += [*_side_lines(view, with_gist=True), *_remarks(view)]
        lines += _ladder_lines(view, RESULT_LINES - len(lines) - len(questions))
        buttons = [Button(tr("Working"), actions.Working(match.number, match.tag))]
        if len(match.lineup.sides) == 2 and not (view.is_on_a_round or view.outcome):
            buttons.append(Button(tr("Rematch"), actions.Rematch(match.number, match.tag), ButtonStyle.primary))
        if match.title and match.title_id:
            table = actions.ShowTitle(match.ladder_id, match.title_id)
            buttons.append(
                Button(
                    tr("{title} table", context="standings", title=shortened(match.title, LONGEST_ON_A_BUTTON)), table
                )
            )
    rows = [buttons, *(offer_buttons(*offer) for offer in offers)]
    reply = _reply(view, lines + questions, rows)
    turn = view.turn
    accounts = [view.players[player].discord_id for player in (turn.players if turn and turn.move == "confirm" else ())]
    return replace(reply, ping=list(filter(None, accounts)), is_live=bool(view.table))


def full_working(view: MatchView) -> Reply:
    """Every step: of everyone in a small match, and of `focus` in a large one."""
    match, lines = (
        view.match,
        [*_heading(view), *online_lines(view), *proofs.link_lines(view, view.proofs, MOST_PROOFS)],
    )
    if match.is_open:
        lines += [status_line(view), "", tr("If it is confirmed:")]
    is_small = len(match.lineup.players) <= MOST_WORKINGS
    for place, seats in _sides(view) if match.stands else ():
        for player, breakdown in seats:
            if view.focus not in (None, player):
                continue
            line = _player(view, player, breakdown, with_change=True)
            if view.system.is_provisional(breakdown.after.games, breakdown.after.deviation):
                line += " · " + tr("provisional")
            lines.append(f"`{place}` {line}" if len(match.lineup.sides) > 2 else line)
            if is_small or view.focus:
                lines += [*(f"> {step}" for step in step_lines(breakdown.steps)), ""]
    if match.stands and not is_small:
        lines.append(tr("`/match {number} player:` shows anyone's steps.", number=match.number))
    return _reply(view, lines, [])
