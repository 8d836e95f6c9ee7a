"""Keeping an event in line with its matches and its players. Every change of an event ends in `refresh`."""

from collections.abc import Iterable, Sequence

from bot.durations import MINUTE
from bot.errors import Refusal
from bot.pairing.boards import Board, Ending
from bot.services.core import costs
from bot.services.core.context import Context
from bot.services.events import holdups
from bot.services.events.state import State, load
from bot.storage import deadlines, events, ladders, messages, pairings, servers
from bot.storage.events import Event
from bot.storage.matches import Match
from bot.storage.pairings import Pairing

BOARDS_A_PAGE = 20  # Forty names of any length fit an embed.
PLAYERS_A_PAGE = 80  # As many mentions as fit a message.
TIME_TO_RETURN = 10 * MINUTE  # Before organisers are told of a leaver.
MOST_PAGES_OF_BOXES = 13
RECENT_EVENTS = 5  # Redrawn when a name changes.


def page_of(state: State, pairing: Pairing, boxes: int) -> tuple[int, int]:
    """The round and the part of the page that shows it."""
    if state.is_all_play_all:
        return 0, max(0, state.entrants[pairing.white].box - 1) // -(-boxes // MOST_PAGES_OF_BOXES)
    return pairing.round, max(0, pairing.board - 1) // min(BOARDS_A_PAGE, PLAYERS_A_PAGE // (2 * state.largest_team))


def add_boards(ctx: Context, state: State, boards: Iterable[Board]) -> list[Pairing]:
    """Stores boards, each under the first number that its round has free."""
    taken = {(pairing.round, pairing.board) for pairing in pairings.of_event(ctx.db, state.event.id)}
    lowest: dict[int, int] = {}
    added = []
    for board in boards:
        number = 0
        if board.black is not None:
            number = lowest.get(board.round, 1)
            while (board.round, number) in taken:
                number += 1
            lowest[board.round] = number + 1
        new = Pairing(0, state.event.id, board.round, number, board.white, board.black, board.node, board.ending)
        added.append(pairings.add(ctx.db, new._replace(is_by_leaving=board.is_by_leaving)))
    return added


def tell(ctx: Context, added: Iterable[Pairing]) -> None:
    """Of games that join a page which has been posted, since an edit mentions nobody."""
    for pairing in added:
        if pairing.is_unplayed:
            deadlines.put(ctx.db, ctx.server.id, "tell pairing", pairing.id, ctx.now)


def forfeit_by_absence(state: State, pairing: Pairing) -> Ending | None:
    white_left, black_left = (not state.entrants[e].is_present for e in (pairing.white, pairing.black or pairing.white))
    if white_left and black_left:
        return "double-forfeit"
    if white_left or black_left:
        return "forfeit-loss" if white_left else "forfeit-win"
    return None


def leavers_forfeits(state: State) -> list[Pairing]:
    """Their unplayed games, each with the verdict that an organiser has yet to confirm."""
    judged = (pairing._replace(verdict=forfeit_by_absence(state, pairing)) for pairing in state.unplayed)
    return [pairing for pairing in judged if pairing.verdict]


def confirm_forfeits(ctx: Context, state: State, forfeits: Sequence[Pairing]) -> tuple[str, list[str]]:
    for pairing in forfeits:
        pairings.save(ctx.db, pairing._replace(match_id=None, is_by_leaving=True))
    return "Forfeited by leaving", [state.labels(forfeits)] if forfeits else []


def misfits(state: State, among: Sequence[Pairing]) -> list[Pairing]:
    bracket = state.bracket(among)
    return [pairing for pairing in among if not bracket.fits(pairing.as_board())]


def _winner(ending: Ending | None) -> str | None:
    return ending and ending.removeprefix("forfeit-")


def held_back(state: State) -> list[Pairing]:
    """A bracket's results that were corrected after it had gone on by the old ones."""
    return [p for p in state.posted if state.is_knockout and p.advanced and _winner(p.advanced) != _winner(p.ending)]


def _go_on(ctx: Context, state: State) -> list[Pairing]:
    """Lets each result take effect in the bracket, unless games that it would undo have been played."""
    current, undone = sorted(state.posted, key=lambda pairing: pairing.node or 0), []
    for index, pairing in enumerate(current):
        if pairing.advanced != pairing.ending:
            current[index] = pairing._replace(advanced=pairing.ending)
            played = [p for p in misfits(state, current) if p.has_result] if pairing.advanced else []
            if played:
                current[index] = pairing
                undone += played
            else:
                pairings.save(ctx.db, current[index])
    ctx.notes.drop("outdated bracket", state.event.id)
    if undone:
        ctx.notes.put(
            "outdated bracket",
            state.event.id,
            f"{state.event.name} went on from the old result: {state.labels(undone)}. "
            "Apply keeps the bracket as it was played. To play on from the new result instead, then run /event next.",
        )
    return current


def _advance(ctx: Context, state: State) -> tuple[State, list[Pairing]]:
    """Returns the games that are new, too."""
    current = _go_on(ctx, state)
    gone = misfits(state, current)
    pairings.remove(ctx.db, gone)
    nodes = {pairing.node for pairing in current if pairing not in gone}
    due = [board for node, board in state.bracket(current).due.items() if node not in nodes]
    added = add_boards(ctx, state, due if state.event.status == "running" else [])
    if any(forfeit_by_absence(state, pairing) for pairing in added):
        deadlines.put_unless_sooner(ctx.db, ctx.server.id, "tell leavers", state.event.id, ctx.now)
    events.save(ctx.db, state.event._replace(posted=max(p.round for p in pairings.of_event(ctx.db, state.event.id))))
    return load(ctx, state.event.id), added


def _keep_pages(ctx: Context, state: State, touched: Iterable[Pairing] | None) -> set[tuple[int, int]]:
    """Returns the pages that had been posted before."""
    event, boxes = state.event, len(state.boxes())
    have = {(page.round, page.part): page.id for page in pairings.pages(ctx.db, event.id)}
    wanted = {page_of(state, pairing, boxes) for pairing in state.posted}
    changed = have.keys() if touched is None else {page_of(state, pairing, boxes) for pairing in touched}
    for key, page_id in have.items():
        if key not in wanted:
            pairings.take_back_page(ctx.db, page_id)
        if key in changed or key not in wanted:
            ctx.touch("round", page_id)
    # Of an imported event's rounds, only those with games still to play are news.
    news = {page_of(state, pairing, boxes) for pairing in state.unplayed} - have.keys()
    for key in sorted(news) if event.channel_id and event.status == "running" else ():
        page_id = pairings.add_page(ctx.db, event.id, *key)
        messages.add(ctx.db, ctx.server.id, "round", page_id, event.channel_id or 0)
        ctx.touch("round", page_id)
    return set(have)


def _store_placings(ctx: Context, state: State) -> None:
    ctx.expect(len(state.pairings) * costs.RANKED_BOARD)
    tables = state.tables()
    ranks = {line.entrant: line.rank for lines in tables.values() for line in lines if line.is_placed}
    medals = {entrant: medal for box in state.honours(tables).values() for entrant, medal in box.medals.items()}
    placed = (e._replace(final_rank=ranks.get(e.id), medal=medals.get(e.id)) for e in state.entrants.values())
    events.save_entrants(ctx.db, placed)


def refresh(ctx: Context, event_id: int, touched: Sequence[Pairing] | None = None) -> State:
    """`touched` says that only these pairings have changed."""
    state, added = load(ctx, event_id), list[Pairing]()
    if state.is_knockout and state.event.posted and state.event.status != "called off":
        state, added = _advance(ctx, state)
        touched = None
    if state.event.status == "ended":
        _store_placings(ctx, state)
        state = load(ctx, event_id)
    if state.usual_team_size > state.event.team_size:  # Only an organiser makes it smaller.
        events.save(ctx.db, state.event._replace(team_size=state.usual_team_size))
        state = load(ctx, event_id)
    posted_before = _keep_pages(ctx, state, touched)
    tell(ctx, [pairing for pairing in added if page_of(state, pairing, 1) in posted_before])
    holdups.set_deadlines(ctx, state)
    servers.touch(ctx.db, ctx.server.id)
    ladders.touch(ctx.db, state.ladder.id)
    ctx.touch("event", event_id)
    ctx.touch("podium", event_id)
    return state


def link(ctx: Context, state: State, pairing: Pairing, match: Match) -> Pairing:
    """Makes a match the pairing's game, or a friendly again if it is now between others."""
    side = state.white_side(pairing, match.lineup.sides)
    if side is None:
        pairing = pairing._replace(match_id=None)
    else:
        said = [match.lineup.shape.places, match.correction and match.correction.places]
        if state.is_knockout and match.stands and (1, 1) in said:
            raise Refusal(
                f"{state.event.name} is a knock-out, so a game needs a winner. Play a decider, and enter that."
            )
        batch_id = pairing.batch_id if pairing.match_id == match.id else None
        pairing = pairing._replace(match_id=match.id, white_side=side, verdict=None, batch_id=batch_id)
    pairings.save(ctx.db, pairing)
    return pairing


def note_if_ended(ctx: Context, event: Event) -> None:
    if event.status == "ended":
        ctx.notes.put("ended event", event.id, f"{event.name} has ended, and its final table follows this.")


def follow_match(ctx: Context, old: Match | None, new: Match) -> None:
    if pairing := pairings.of_match(ctx.db, new.id):
        state = load(ctx, pairing.event_id)
        note_if_ended(ctx, state.event)
        is_same_lineup = old and old.lineup.sides == new.lineup.sides
        # Undoing a link can leave a game under another record than its entrant's, and it stays their game.
        if not is_same_lineup or state.white_side(pairing, new.lineup.sides) is not None:
            link(ctx, state, pairing, new)
        refresh(ctx, pairing.event_id, [pairing])


def _follow_entrant(ctx: Context, state: State, entrant: int) -> None:
    is_present = state.entrants[entrant].is_present
    twin = next((other for other in map(state.entrant_of, state.ids(entrant)) if other and other != entrant), None)
    if twin and _can_be_one(state, entrant, twin):
        taken = {pairing.round for pairing in state.pairings if twin in pairing.entrants}
        for pairing in state.pairings:
            if entrant in pairing.entrants and pairing.round not in taken:
                colour = "white" if pairing.white == entrant else "black"
                pairings.save(ctx.db, pairing._replace(**{colour: twin}))  # type: ignore[arg-type]
        events.remove_entrant(ctx.db, state.event.id, entrant)
    elif twin and is_present:
        raise Refusal(f"Both are playing in {state.event.name}. End it, or /event remove one of them, first.")
    elif is_present and any(player.forgotten or player.suspended_until for player in state.teams[entrant]):
        withdraw(ctx, state, entrant)


def _can_be_one(state: State, entrant: int, twin: int) -> bool:
    """They are the same players, and no round has a game of the one and anything of the other."""
    own = {pairing.round for pairing in state.pairings if entrant in pairing.entrants and pairing.black}
    is_free = not any(pairing.round in own for pairing in state.pairings if twin in pairing.entrants)
    return (
        is_free and set(state.ids(entrant)) == set(state.ids(twin)) and (state.goes_by_rounds or not state.event.posted)
    )


def _readmit_those_present(ctx: Context, state: State) -> None:
    """Someone who is playing is not barred by being merged with a record that was removed, such as their duplicate."""
    removed = events.removed(ctx.db, state.event.id)
    for entrant in state.present if removed else ():
        for player, entered_as in zip(state.ids(entrant), state.entrants[entrant].players, strict=True):
            if player in removed:
                events.readmit(ctx.db, state.event.id, player, entered_as)


def follow_players(ctx: Context) -> None:
    """Someone forgotten plays no more, and someone found to be two entrants goes on as one."""
    for index, event in enumerate(events.of_server(ctx.db, ctx.server.id)):
        if event.status == "running":
            state = load(ctx, event.id)
            _readmit_those_present(ctx, state)
            for entrant in state.entrants:
                _follow_entrant(ctx, state, entrant)
        if event.status == "running" or index < RECENT_EVENTS:
            refresh(ctx, event.id)


def withdraw(ctx: Context, state: State, entrant: int) -> None:
    """Their results and their place stay. What was only planned for them goes."""
    theirs = [pairing for pairing in state.pairings if entrant in pairing.entrants]
    planned = [pairing for pairing in theirs if pairing.round > state.event.posted and not pairing.game]
    if len(planned) == len(theirs) and not (state.event.posted and state.is_knockout):
        events.remove_entrant(ctx.db, state.event.id, entrant)
        return
    pairings.remove(ctx.db, planned)
    events.save_entrants(ctx.db, [state.entrants[entrant]._replace(is_present=False)])
    deadlines.put_unless_sooner(ctx.db, ctx.server.id, "tell leavers", state.event.id, ctx.now + TIME_TO_RETURN)


def follow_undone_batch(ctx: Context, batch_id: int) -> None:
    for event_id in pairings.events_of_batch(ctx.db, ctx.server.id, batch_id):
        state = load(ctx, event_id)
        for pairing in state.pairings:
            if pairing.batch_id == batch_id and pairing.black is None:
                pairings.remove(ctx.db, [pairing])
            elif pairing.batch_id == batch_id:
                pairings.save(ctx.db, pairing._replace(verdict=None, match_id=None, batch_id=None))
                ctx.touch("match", pairing.match_id or 0)
        has_games = any(pairing.game and pairing.batch_id != batch_id for pairing in state.pairings)
        if state.event.batch_id == batch_id and not has_games:
            call_off(ctx, state)
        refresh(ctx, event_id)


def call_off(ctx: Context, state: State) -> None:
    pairings.remove(ctx.db, state.pairings)
    events.clear_placings(ctx.db, state.event.id)
    events.save(ctx.db, state.event._replace(status="called off", posted=0))
