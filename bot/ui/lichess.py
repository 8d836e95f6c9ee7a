"""Linking a Lichess account, and the list of recent games to pick from."""

from discord import ButtonStyle

from bot.formats.times import local
from bot.language import Phrase, tr, tr_count
from bot.ratings.games import RESULTS
from bot.services.lichess.client import MOST_RECENT_GAMES
from bot.services.lichess.linking import NOT_LINKED, Links
from bot.services.lichess.reports import GameList, Listed
from bot.ui import actions
from bot.ui.cards import AMBER, GREEN, Button, Menu, Option, Reply, card, notice
from bot.ui.matches.wording import short_name
from bot.ui.text import bold, escape
from bot.words import date_name

_OWN_RESULTS = {
    "win": Phrase("Won against {name}"),
    "draw": Phrase("Drew with {name}"),
    "loss": Phrase("Lost to {name}"),
}
# By Lichess's keys. One that is missing here, such as a variant with one name everywhere, is shown as it is.
_KINDS = {
    "ultraBullet": Phrase("ultrabullet", context="speed of chess"),
    "bullet": Phrase("bullet", context="speed of chess"),
    "blitz": Phrase("blitz", context="speed of chess"),
    "rapid": Phrase("rapid", context="speed of chess"),
    "classical": Phrase("classical", context="speed of chess"),
    "correspondence": Phrase("correspondence", context="speed of chess"),
    "fromPosition": Phrase("from position", context="chess variant"),
    "kingOfTheHill": Phrase("king of the hill", context="chess variant"),
    "threeCheck": Phrase("three-check", context="chess variant"),
    "racingKings": Phrase("racing kings", context="chess variant"),
    "antichess": Phrase("antichess", context="chess variant"),
    "atomic": Phrase("atomic", context="chess variant"),
    "horde": Phrase("horde", context="chess variant"),
}


def links(own: Links, site: str) -> Reply:
    """Shows the code that waits for its check, or else the account that is linked."""
    if own.unproven:
        lines = [
            tr(
                "To show that {username} is yours, put the code in its biography, "
                "under [Edit profile]({address}). Save it there, and press **Check**.",
                username=bold(own.unproven.username),
                address=f"{site}/account/profile",
            )
        ]
        if own.proven:
            lines.append(tr("Until then, {username} stays linked.", username=bold(own.proven.username)))
        check = Button(tr("Check"), actions.CheckAccount(), ButtonStyle.success)
        # A phone can copy a field, but no part of a description.
        code = [(tr("Your code"), [own.unproven.code or ""])]
        return Reply(card(tr("Link your Lichess account"), lines, code, colour=AMBER), [[check]], private=True)
    if own.proven is None:
        return notice(escape(str(NOT_LINKED)))
    lines = [
        tr("{username} is linked, and its biography no longer needs the code.", username=bold(own.proven.username)),
        tr(
            "After a game against another linked member, use `/lichess report`. Either of you can, and a rated game "
            "then counts without confirmation."
        ),
        tr("**Me** on the board leads there too."),
    ]
    return Reply(card("Lichess", lines, footer=tr("/lichess link undo:true unlinks it"), colour=GREEN), private=True)


def games_button(ladder_id: int) -> Button:
    return Button(tr("Report from Lichess"), actions.ListGames(ladder_id), ButtonStyle.success)


def unlinked() -> Reply:
    return notice(tr("Your Lichess account is no longer linked. The games that were reported stay."))


def _option(listed: Listed, games: GameList) -> Option:
    game, ended = listed.game, local(listed.game.ended_at, games.zone)
    result = _OWN_RESULTS[RESULTS[listed.own_score]].format(name=short_name(listed.opponent))
    keys = game.speed, game.variant if listed.doubt == "variant" else None
    hints = [str(_KINDS.get(key, key)) for key in keys if key]
    if listed.doubt == "casual":
        hints.append(tr("casual", context="a game that Lichess does not rate"))
    if listed.doubt:
        hints.append(tr("your opponent confirms it"))
    label = f"{result} · {date_name(ended.date(), 'E')} {ended:%H:%M}"
    return Option(label, listed.position, " · ".join(hints) or None)


def game_list(games: GameList, picks: int = 0) -> Reply:
    if not games.games:
        nothing = tr_count(
            "I found no new game against a linked member in your last week, of which I see {count} game. "
            "Name your `opponent` to see more of theirs, or give the game's link.",
            "I found no new game against a linked member in your last week, of which I see {count} games. "
            "Name your `opponent` to see more of theirs, or give the game's link.",
            MOST_RECENT_GAMES,
        )
        return notice(tr("Every game on that list has been reported.") if picks else nothing)
    options = [_option(listed, games) for listed in games.games]
    menu = Menu(tr("Pick one or more games"), actions.PickGames(games.proposal_id, picks), options, many=True)
    sentences = [tr("These are not on the ladder yet.")]
    if picks:
        sentences.append(tr("Answer any question below, and then pick again."))
    embed = card(tr("Your games on Lichess"), [" ".join(sentences)], footer=games.ladder)
    return Reply(embed, [[menu]], private=True)
