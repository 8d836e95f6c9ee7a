"""Linking a Lichess account, and the list of recent games to pick from."""

from discord import ButtonStyle

from bot.formats.times import local
from bot.ratings.games import RESULTS
from bot.services.lichess.client import MOST_RECENT_GAMES
from bot.services.lichess.linking import NOT_LINKED, Links
from bot.services.lichess.reports import GameList, Listed
from bot.ui import actions
from bot.ui.cards import AMBER, GREEN, Button, Menu, Option, Reply, card, notice
from bot.ui.matches.wording import short_name
from bot.ui.text import bold, escape

_OWN_RESULTS = {"win": "Won against", "draw": "Drew with", "loss": "Lost to"}


def links(own: Links, site: str) -> Reply:
    """Shows the code that waits for its check, or else the account that is linked."""
    if own.unproven:
        lines = [
            f"To show that {bold(own.unproven.username)} is yours, put the code in its biography, "
            f"under [Edit profile]({site}/account/profile). Save it there, and press **Check**.",
            *([f"Until then, {bold(own.proven.username)} stays linked."] if own.proven else []),
        ]
        check = Button("Check", actions.CheckAccount(), ButtonStyle.success)
        code = [("Your code", [own.unproven.code or ""])]  # A phone can copy a field, but no part of a description.
        return Reply(card("Link your Lichess account", lines, code, colour=AMBER), [[check]], private=True)
    if own.proven is None:
        return notice(escape(NOT_LINKED))
    lines = [
        f"{bold(own.proven.username)} is linked, and its biography no longer needs the code.",
        "After a game against another linked member, use `/lichess report`. Either of you can, and a rated game "
        "then counts without confirmation.",
    ]
    return Reply(card("Lichess", lines, footer="/lichess link undo:true unlinks it", colour=GREEN), private=True)


def unlinked() -> Reply:
    return notice("Your Lichess account is no longer linked. The games that were reported stay.")


def _option(listed: Listed, games: GameList) -> Option:
    game, ended = listed.game, local(listed.game.ended_at, games.zone)
    label = f"{_OWN_RESULTS[RESULTS[listed.own_score]]} {short_name(listed.opponent)} · {ended:%a %H:%M}"
    kind = "casual" if listed.doubt == "casual" else game.variant if listed.doubt == "variant" else None
    hint = " · ".join(filter(None, (game.speed, kind, "your opponent confirms it" if listed.doubt else None)))
    return Option(label, listed.position, hint or None)


def game_list(games: GameList, picks: int = 0) -> Reply:
    if not games.games:
        nothing = (
            f"I found no new game against a linked member in your last week, of which I see {MOST_RECENT_GAMES} games. "
            "Name your `opponent` to see more of theirs, or give the game's link."
        )
        return notice("Every game on that list has been reported." if picks else nothing)
    options = [_option(listed, games) for listed in games.games]
    menu = Menu("Pick one or more games", actions.PickGames(games.proposal_id, picks), options, many=True)
    embed = card(
        "Your games on Lichess",
        ["These are not on the ladder yet." + (" Answer any question below, and then pick again." if picks else "")],
        footer=games.ladder,
    )
    return Reply(embed, [[menu]], private=True)
