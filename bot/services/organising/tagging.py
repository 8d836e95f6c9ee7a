"""Giving players a tag, and taking it away."""

from bot.errors import Refusal
from bot.ladder import names
from bot.language import tr
from bot.services.core import people
from bot.services.core.changes import Change, ChangeResult
from bot.services.core.context import Context, Who
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.core.tags import find, lookup
from bot.services.posts import PODIUM_IS_NEWS_FOR
from bot.storage import messages, tags
from bot.storage.tags import Tag

MOST_TAGS = 25  # As many as Discord suggests.


class TagPlayers(Change):
    players: tuple[Who, ...]
    tag: str
    undo: bool = False

    def _tag(self, ctx: Context) -> Tag:
        if tag := (find if self.undo else lookup)(ctx, self.tag):
            return tag
        if len(tags.names(ctx.db, ctx.server.id)) >= MOST_TAGS:
            raise Refusal(
                tr("A server has at most {most} tags. Take one from all its players first, with undo.", most=MOST_TAGS)
            )
        return tags.add(ctx.db, ctx.server.id, names.clean(self.tag))

    def make(self, ctx: Context) -> ChangeResult:
        tag = self._tag(ctx)
        named = {p.id: p for p in (people.chosen(ctx, who) for who in self.players)}
        if any(player.forgotten for player in named.values()):
            raise Refusal(tr("A forgotten player stays anonymous, so takes no tag. Leave them out."))
        changed = [player for player in named if (player in tag.players) == self.undo]
        if not changed:
            raise Refusal(
                tr("They do not have the tag {tag}.", tag=tag.name)
                if self.undo
                else tr("They have the tag {tag} already.", tag=tag.name)
            )
        (tags.take if self.undo else tags.give)(ctx.db, tag.id, changed)
        tags.remove_unused(ctx.db)
        # A tag may be put right after the prizes are given out. Next season's tags must leave older podiums alone.
        for event_id in messages.podiums_since(ctx.db, ctx.server.id, ctx.now - PODIUM_IS_NEWS_FOR).values():
            ctx.touch("podium", event_id)
        done = log_entry(LogKind.UNTAG if self.undo else LogKind.TAG, entrants=[[p] for p in changed], tag=tag.name)
        return ChangeResult(done, needs_preview=False, is_public=False)
