"""Proving that a Lichess account is a member's: its profile must show a code that only that member was given."""

import secrets
from typing import NamedTuple

from bot.errors import Refusal
from bot.formats import lichess
from bot.formats.lichess import Profile
from bot.language import Phrase, tr
from bot.services.core import guests, people
from bot.services.core.context import Context
from bot.storage import accounts, players
from bot.storage.accounts import Account

NOT_LINKED = Phrase("You have no Lichess account linked here. Use /lichess link with your username.")
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # None that is easily taken for another.


class Links(NamedTuple):
    """A member's own accounts."""

    proven: Account | None
    unproven: Account | None


def own(ctx: Context) -> Links:
    record = players.by_discord_id(ctx.db, ctx.server.id, ctx.person.discord_id)
    stored = accounts.of_record(ctx.db, record.id) if record else []
    return Links(next((one for one in stored if not one.code), None), next((one for one in stored if one.code), None))


def begin(ctx: Context, typed: str) -> Links:
    """Gives the caller a code for the account. Asking again gives the same one, which may be in the profile by now."""
    username, record, links = lichess.username(typed), people.enrol(ctx, ctx.person), own(ctx)
    if links.proven and links.proven.username.lower() == username.lower():
        _keep_only(ctx, links.proven)
    else:
        code = (
            links.unproven.code if links.unproven else "ladder-" + "".join(secrets.choice(_LETTERS) for _ in range(8))
        )
        accounts.put(ctx.db, ctx.server.id, Account(record.id, username, code))
    return own(ctx)


def _keep_only(ctx: Context, account: Account) -> None:
    accounts.remove(ctx.db, account.player_id)
    accounts.put(ctx.db, ctx.server.id, account)


def prove(ctx: Context, profile: Profile) -> Links:
    """Links the account if its profile shows the caller's code.

    Any other member who had linked the account loses it, since whoever can edit its profile now is its owner.
    """
    links = own(ctx)
    waiting = links.unproven
    if waiting is None or waiting.username.lower() != profile.id.lower():  # Another press or command came first.
        return links
    if profile.disabled:
        raise Refusal(tr("The account {username} is closed, so I cannot link it.", username=waiting.username))
    if profile.tos_violation:
        raise Refusal(
            tr(
                "The account {username} is marked by Lichess for breaking its terms, so I cannot link it.",
                username=waiting.username,
            )
        )
    if not (waiting.code and waiting.code in (profile.bio or "").lower()):
        raise Refusal(
            tr(
                "The biography of {username} does not show {code} yet. "
                "Save your profile on Lichess, and press Check again.",
                username=waiting.username,
                code=waiting.code,
            )
        )
    username = profile.username if (profile.username or "").lower() == profile.id.lower() else None
    _keep_only(ctx, Account(waiting.player_id, username or waiting.username, None, ctx.now))
    guests.offer_link_by_name(ctx, people.by_id(ctx, waiting.player_id), waiting.username)
    return own(ctx)


def unlink(ctx: Context) -> None:
    """Forgets the caller's accounts. The games that have been reported stay."""
    account = next(filter(None, own(ctx)), None)
    if account is None:
        raise Refusal(tr("You have no Lichess account linked here, so there is nothing to undo."))
    accounts.remove(ctx.db, account.player_id)
