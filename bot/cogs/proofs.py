"""Pictures that back a report or a dispute.

What a member attaches to a command expires, so the bot uploads it again on a public message, where Discord keeps it.
"""

import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace

import discord
from discord.ext import commands

from bot.cogs.call import Call, on_click
from bot.errors import Refusal, Unavailable, quoted
from bot.language import tr
from bot.services.core.changes import NewProof
from bot.services.matches import proofs
from bot.services.matches.views import MatchRef, MatchView
from bot.ui import actions
from bot.ui.cards import File, Reply
from bot.ui.matches import proofs as cards
from bot.ui.responding import NETWORK_ERRORS
from bot.upkeep.failures import logged
from bot.upkeep.messages import MATCH

MOST_BYTES = 10 << 20  # Discord takes this much on every server. A picture is held in memory on its way.
# The first bytes of each picture format that Discord draws. A file's name and stated type cannot be trusted.
_SIGNATURE = re.compile(
    rb"(?P<png>\x89PNG\r\n\x1a\n)|(?P<jpg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF....WEBP)", re.DOTALL
)


def _no_picture(name: str | None) -> str:
    if name is None:
        return tr("The file is no PNG, JPEG, GIF or WebP picture, so nothing was saved. Attach a screenshot.")
    return tr("{file} is no PNG, JPEG, GIF or WebP picture, so nothing was saved. Attach a screenshot.", file=name)


async def _download(call: Call, address: str, name: str | None = None) -> File:
    """Returns the picture at one of Discord's addresses, which is fetched at most once in a call."""
    fetched: dict[str, File] = call.interaction.extras.setdefault("pictures", {})
    if address not in fetched:
        try:
            with call.one_at_a_time():
                data = await call.interaction.client.http.get_from_cdn(address)
        except NETWORK_ERRORS:
            raise Refusal(tr("Discord would not give me the picture. Attach it again.")) from None
        found = _SIGNATURE.match(data)
        if found is None:
            raise Refusal(_no_picture(name))
        fetched[address] = File(f"proof.{found.lastgroup}", data)
    return fetched[address]


async def _picture(call: Call, attached: discord.Attachment) -> File:
    """Returns an attached picture. Refuses any other file, and one that is too large to upload."""
    name, most = quoted(attached.filename), min(MOST_BYTES, call.interaction.filesize_limit)
    if attached.size > most:
        raise Refusal(
            tr(
                "{file} is larger than {size} MB, so nothing was saved. Attach a screenshot.",
                file=name,
                size=most >> 20,
            )
        )
    return await _download(call, attached.url, name)


async def checked(call: Call, attached: discord.Attachment | None) -> str | None:
    """Returns the address of a report's picture, if it has one, once that is known to be fit to show."""
    if attached is None:
        return None
    await _picture(call, attached)
    return attached.url


@asynccontextmanager
async def _after_saving(call: Call, number: int) -> AsyncIterator[None]:
    """For showing the picture of a match that is saved already, where a refusal must not read as if it were not."""
    try:
        yield
    except Unavailable:
        raise
    except Refusal as refusal:
        await call.send(cards.not_shown(number, str(refusal)))


async def _send(call: Call, view: MatchView, reply: Reply, *, is_on_report: bool) -> int | None:
    """Sends a public message, and notes where its picture is if it has one. Returns its id, if Discord took it."""
    message_id = await call.send(reply)
    if message_id and reply.file and not call.responder.has_lost_file:
        with logged("A picture went out, but nothing links to it"):
            await call.write(proofs.note_shown, view.match.id, message_id, is_on_report=is_on_report)
    return message_id


async def post_report(call: Call, view: MatchView) -> None:
    """Posts a new match's message, with the picture that came with it."""
    reply = MATCH.draw(view)
    if view.new_proof:
        async with _after_saving(call, view.match.number):
            reply = replace(reply, file=await _download(call, view.new_proof))
    await call.keep_up(MATCH, view.match.id, reply, await _send(call, view, reply, is_on_report=True))


async def post_apart(call: Call, proof: NewProof) -> None:
    """Posts a picture for a stored match on a message of its own, which says whose it is."""
    async with _after_saving(call, proof.number):
        view = await call.read(proofs.check_has_room, MatchRef(proof.number, proof.tag))
        picture = await _download(call, proof.address)
        await _send(call, view, cards.message(view, call.person, picture), is_on_report=False)


class Proofs(commands.Cog):
    @on_click(actions.AskForProof)
    async def ask(self, call: Call, action: actions.AskForProof) -> None:
        await call.read(proofs.check_may_add, action.match)
        await call.responder.open(cards.upload_form(action.match))

    @on_click(actions.AddProof)
    async def add(self, call: Call, action: actions.AddProof) -> None:
        view = await call.read(proofs.check_may_add, action.match)
        picture = await _picture(call, call.answers.file("proof"))
        await _send(call, view, cards.message(view, call.person, picture), is_on_report=False)
