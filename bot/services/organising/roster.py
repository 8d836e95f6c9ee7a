"""Adding, linking, merging, separating, renaming and retiring players."""

from bot.errors import Refusal, quoted
from bot.formats.lineups import MENTION
from bot.ladder import names
from bot.ladder.facts import BEGINNING, RatingSet
from bot.language import tr
from bot.ratings.games import check_ratings
from bot.services.core import guests, people
from bot.services.core.changes import Change, ChangeResult
from bot.services.core.context import Context, Person, Who
from bot.services.core.log_entries import FORMER_NAME, LogKind, log_entry
from bot.services.core.proposals import OnLadder
from bot.services.core.rerating import rerate
from bot.services.events.loading import load_roster
from bot.services.matches import lifecycle
from bot.services.organising.merging import merge, separate, terms
from bot.storage import events, players, rulings, trails
from bot.storage.players import Player
from bot.words import listed


def _is_unused(ctx: Context, name: str) -> bool:
    """Returns whether a typed name is free for a new guest. A name that somebody only used to have is free again."""
    if MENTION.fullmatch(name):
        return False
    known = people.by_typed_name(ctx, name)
    return known is None or known.is_proposed or names.key(known.name) not in map(names.key, people.spellings(name))


class AddPlayer(Change, OnLadder):
    """Adds a guest or a member, or sets any player's starting rating, or whether they are a visitor."""

    who: Who
    rating: float | None = None
    visitor: bool | None = None

    def make(self, ctx: Context) -> ChangeResult:
        check_ratings(self.rating)
        ladder = ctx.ladder(self.ladder, in_play=True)
        if is_new_guest := isinstance(self.who, str) and _is_unused(ctx, self.who):
            record = guests.add(ctx, str(self.who))
            plain_kind, rated_kind = LogKind.ADD_GUEST, LogKind.ADD_RATED_GUEST
        else:
            record = people.enrol(ctx, self.who)
            plain_kind, rated_kind = LogKind.ADD_PLAYER, LogKind.ADD_RATED_PLAYER
        changes_visitor = self.visitor not in (None, people.current(ctx, record).is_visitor)
        if changes_visitor:
            players.set_visitor(ctx.db, record.counts_as, bool(self.visitor))
            plain_kind = LogKind.ADD_VISITOR if self.visitor else LogKind.END_VISIT
            rated_kind = LogKind.ADD_RATED_VISITOR if self.visitor else LogKind.END_VISIT_RATED
            lifecycle.touch_recent_messages(ctx)
        elif self.rating is None and isinstance(self.who, str) and not is_new_guest:
            raise Refusal(
                tr("{name} is a player here already. For someone else, add a surname or an initial.", name=record.name)
            )
        # A visitor may have the name of one of the club's own, who must not lose their rank unnoticed.
        notes = []
        if changes_visitor and self.visitor and isinstance(self.who, str) and not is_new_guest:
            notes = [
                (
                    tr("A known player"),
                    [tr("{name} plays here already. For someone else, add a surname.", name=record.name)],
                )
            ]
        if self.rating is None:
            return ChangeResult(log_entry(plain_kind, player=record.counts_as), needs_preview=bool(notes), notes=notes)
        has_history = trails.before(ctx.db, ladder.id, record.counts_as) is not None
        rulings.add(ctx.db, ladder.id, [RatingSet(BEGINNING, ctx.next_entry(), record.id, self.rating)], ctx.now)
        rerate(ctx, ladder, new_starts=[record.id])
        done = log_entry(rated_kind, player=record.counts_as, rating=self.rating, ladder=ladder.name)
        return ChangeResult(done, needs_preview=has_history or bool(notes), notes=notes)


class Link(Change):
    """Links a guest to a member, by merging the guest's record into the member's."""

    guest: Who
    member: Who

    def make(self, ctx: Context) -> ChangeResult:
        member = people.current(ctx, people.enrol(ctx, self.member))
        guest = people.find(ctx, self.guest)
        if guest.discord_id:
            raise Refusal(
                tr(
                    "{name} is a member, not a guest. For one person with two accounts, use /player merge.",
                    name=guest.name,
                )
            )
        notes = merge(ctx, guest, member)
        if isinstance(self.member, Person):
            people.enrol(ctx, self.member)
        lifecycle.players_changed(ctx)
        return ChangeResult(
            log_entry(LogKind.LINK, other=guest.id, player=member.id), notes=notes, terms=terms(ctx, [member.id])
        )


class Merge(Change):
    duplicate: Who
    into: Who

    def make(self, ctx: Context) -> ChangeResult:
        source, target = people.find(ctx, self.duplicate), people.find(ctx, self.into)
        if source.discord_id and not target.discord_id:
            source, target = target, source  # The record that is kept must be the one with the account.
        notes = merge(ctx, source, target)
        lifecycle.players_changed(ctx)
        return ChangeResult(
            log_entry(LogKind.MERGE, other=source.id, player=target.id), notes=notes, terms=terms(ctx, [target.id])
        )


class Separate(Change):
    """Undoes a link or a merge."""

    who: Who

    def make(self, ctx: Context) -> ChangeResult:
        named = people.record_of(ctx, self.who)
        if named.forgotten:
            raise Refusal(tr("A forgotten player stays as they are. Correct single matches with /fix edit."))
        joined = [p for p in players.family(ctx.db, named.counts_as) if p.merged_into]
        exact = [p for p in joined if p.id == named.id or names.key(p.name) == names.key(named.name)]
        if not joined:
            raise Refusal(tr("{name} has no linked or merged records. Check the name.", name=named.name))
        if len(exact or joined) > 1:
            choices = listed([record.name for record in joined])
            raise Refusal(
                tr("{name} has several linked or merged records. Name one of: {names}.", name=named.name, names=choices)
            )
        (source,) = exact or joined
        notes = separate(ctx, source)
        players.decline_link(ctx.db, source.counts_as, source.id)
        lifecycle.players_changed(ctx)
        done = log_entry(LogKind.SEPARATE, other=source.id, player=source.counts_as)
        return ChangeResult(done, notes=notes, terms=terms(ctx, [source.id, source.counts_as]))


class DeclineLink(Change):
    """Declines an offered link, because the guest and the member are different people."""

    member_id: int
    guest_id: int

    def make(self, ctx: Context) -> ChangeResult:
        guest, member = offered_link(ctx, self.member_id, self.guest_id)
        players.decline_link(ctx.db, member.id, guest.id)
        lifecycle.players_changed(ctx)
        return ChangeResult(
            log_entry(LogKind.KEEP_APART, player=member.id, other=guest.id), needs_preview=False, is_public=False
        )


def offered_link(ctx: Context, member_id: int, guest_id: int) -> tuple[Player, Player]:
    """Returns the guest and the member of a link that is on offer, and refuses if the offer has been settled."""
    ctx.require_organiser(tr("Only an organiser can link a member to a guest; this one waits for them in /pending."))
    for member, guest in guests.link_offers(ctx, [member_id]):
        if guest.id == guest_id:
            return guest, member
    raise Refusal(tr("That has been settled already. /player link can still link them."))


class Rename(Change):
    who: Who
    name: str

    def make(self, ctx: Context) -> ChangeResult:
        player, name = people.find(ctx, self.who), people.new_name(self.name)
        if player.forgotten:
            raise Refusal(tr("A forgotten player stays anonymous. Add a new player instead."))
        if names.key(name) != names.key(player.name):
            people.release_name(ctx, name)
        if people.free_name(ctx, name, player.id) != name:
            raise Refusal(
                tr("Another player is called {name}. If they are one person, use /player merge.", name=quoted(name))
            )
        players.rename(ctx.db, player, people.claim_name(ctx, name, player.id), keep=True)
        lifecycle.players_changed(ctx)
        return ChangeResult(
            log_entry(LogKind.RENAME, player=player.id), needs_preview=False, reason=FORMER_NAME + player.name
        )


class Retire(Change):
    who: Who
    undo: bool = False

    def make(self, ctx: Context) -> ChangeResult:
        player = people.find(ctx, self.who)
        if player.forgotten:
            raise Refusal(tr("A forgotten player stays off the boards. Add a new player instead."))
        if self.undo and player.retired_at is None:
            raise Refusal(tr("{name} is not retired. Check the name.", name=player.name))
        if not self.undo and player.retired_at is not None:
            raise Refusal(tr("{name} is retired already. Check the name.", name=player.name))
        players.set_retired(ctx.db, player.id, None if self.undo else ctx.now)
        running = [] if self.undo else events.running(ctx.db, ctx.server.id)
        still_in = [event.name for event in running if load_roster(ctx, event.id).playing_as(player.id)]
        news = [
            (
                tr("Still entered"),
                [tr("{events}. /event remove takes them out.", events=listed(still_in))] if still_in else [],
            )
        ]
        done = log_entry(LogKind.BRING_BACK if self.undo else LogKind.RETIRE, player=player.id)
        return ChangeResult(done, needs_preview=False, news=news)
