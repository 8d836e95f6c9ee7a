"""A person's own data: taking a copy, and having it erased."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple
from zlib import crc32

from pydantic_core import to_json

from bot.errors import Refusal
from bot.formats.lineups import describe
from bot.ladder import names
from bot.ladder.facts import Moment
from bot.language import ENGLISH, speaking, tr, tr_count
from bot.services.core import costs, guests, log, name_search, people
from bot.services.core.changes import THINGS_HAVE_CHANGED, Change, ChangeResult
from bot.services.core.context import Context, Who
from bot.services.core.log_entries import LogKind, log_entry
from bot.services.core.name_search import NameSearch
from bot.services.matches import lifecycle
from bot.services.viewing.exporting import ExportFile
from bot.storage import (
    accounts,
    answers,
    challenges,
    displays,
    erasing,
    events,
    ladders,
    matches,
    personal,
    players,
    proofs,
    proposals,
    queues,
    tags,
    trails,
)
from bot.storage import log as stored_log
from bot.storage.displays import Grant
from bot.storage.players import Player
from bot.words import listed


def _my_player(ctx: Context) -> Player:
    if people.me(ctx) is None:
        stored = [*players.guests(ctx.db, ctx.server.id), *players.proposed(ctx.db, ctx.server.id)]
        if alike := people.alike(ctx.person.name, stored):
            called = listed([guest.name for guest in alike], 3)
            cause = tr_count(
                "Nothing here is linked to your account, but there is a guest called {names}.",
                "Nothing here is linked to your account, but there are guests called {names}.",
                len(alike),
                names=called,
            )
            if people.is_dropped(ctx, alike[0]):
                advice = tr("If that is you, ask an organiser to /player forget it.")
            else:
                advice = tr("If that is you, ask an organiser to /player link or /player forget it.")
            raise Refusal(" ".join([cause, advice]))
        raise Refusal(tr("This server's ladder stores nothing about you, so there is nothing to do."))
    return people.find(ctx, None)


def export_mine(ctx: Context, most_bytes: int) -> ExportFile:
    player = _my_player(ctx)
    ctx.expect(matches.count_of_player(ctx.db, player.id) * costs.LISTED_MATCH)
    with speaking(ENGLISH):  # Programs read the file too, so it is the same on every server.
        data = _stored_about(ctx, player)
    # The standard library indents in pure Python, which took a quarter of a long export's time.
    return ExportFile("my-ladder-data.json", to_json(data, indent=2)).within(most_bytes)


def _stored_about(ctx: Context, player: Player) -> dict[str, object]:
    db = ctx.db
    records = players.family(db, player.id)
    ids = {record.id for record in records}
    name_of = {p.id: p.name for p in players.of_server(db, ctx.server.id)}
    lines = [line for line in stored_log.newest_first(db, ctx.server.id) if log.is_about(line, ids)]
    return {
        "records": [
            {
                "name": r.name,
                "former_names": players.former_names(db, r.id),
                "discord_id": r.discord_id and str(r.discord_id),
            }
            for r in records
        ],
        "lichess_accounts": [
            {
                "username": one.username,
                "code": one.code,
                "linked": one.linked_at and ctx.time_label(Moment(one.linked_at)),
            }
            for one in accounts.of_player(db, player.id)
        ],
        "retired": player.retired_at is not None,
        "suspended": player.suspended_until is not None,
        "visitor": bool(player.is_visitor),
        "tags": tags.names_of_player(db, ctx.server.id, player.id),
        "ratings": {
            ladder.name: now.rating for ladder in ctx.ladders if (now := trails.before(db, ladder.id, player.id))
        },
        "matches": [
            {
                "number": match.number,
                "ladder": ctx.ladder(match.ladder_id).name,
                "played": ctx.time_label(match.moment),
                "result": describe(match.lineup, name_of.__getitem__, match.score),
                "status": match.status,
                **({"game": match.title} if match.title else {}),
                **({"online_game": match.online_id} if match.online_id else {}),
            }
            for match in matches.of_player(db, player.id)
        ],
        "proofs": [
            {"match": number, "channel_id": str(channel_id), "message_id": str(message_id)}
            for number, channel_id, message_id in proofs.shown_by(db, player.id)
        ],
        "challenges": [
            {"from": name_of[c.challenger], "to": name_of[c.opponent], "status": c.status}
            for c in challenges.of_player(db, ctx.server.id, player.id)
        ],
        "waiting_in_queues": [
            {"ladder": ctx.ladder(queue.ladder_id).name, "size": queue.size}
            for queue in queues.of_player(db, player.id)
        ],
        "events": [{"event": p.event, "final_rank": p.rank} for p in events.placings(db, ctx.server.id, player.id)],
        "rounds_sat_out": [
            {"event": name, "round": number, "bye": verdict} for name, number, verdict in personal.byes(db, player.id)
        ],
        "removed_from_events": personal.removed_from(db, player.id),
        "asked_about_matches": [
            {"number": number, "said_it_was_another_game": bool(was_another)}
            for number, was_another in personal.asked_about(db, player.id)
        ],
        "roles": [str(grant.role_id) for grant in displays.grants(db, ctx.server.id) if grant.player_id in ids],
        "log": [line._asdict() for line in log.readable(ctx, lines)],
    }


@dataclass(frozen=True)
class Erasure(ChangeResult):
    revoked: Sequence[Grant] = ()  # Roles to take back at once, since the person's Discord id is no longer stored.


class ErasurePreview(NamedTuple):
    player_id: int
    checksum: int  # Of the records to erase, since a link or a merge after the preview would add someone else's.
    consequences: list[str]


def _checksum(records: Sequence[Player]) -> int:
    return crc32(repr(sorted(record.id for record in records)).encode())


class Forget(Change):
    """Erases a name and a Discord id. The matches stay, so nobody else's rating moves."""

    who: Who | int | None = None  # By default, the caller. A number is a player's id, from a button.
    checksum: int | None = None  # The preview's checksum. The change is refused if the records differ.

    def authorise(self, ctx: Context) -> None:
        if self.who is None:
            _my_player(ctx)
        elif not (isinstance(self.who, int) and self._player(ctx).id == people.me(ctx)):
            ctx.require_organiser(
                tr("Only an organiser can erase someone else; to erase yourself, use /privacy forget.")
            )

    def _player(self, ctx: Context) -> Player:
        if isinstance(self.who, str) and (record := people.by_typed_name(ctx, self.who)) and record.is_proposed:
            player = record  # No other command finds a proposed guest whose report was cancelled.
        else:
            player = people.by_id(ctx, self.who) if isinstance(self.who, int) else people.find(ctx, self.who)
        if player.forgotten:
            raise Refusal(tr("That player has been forgotten already, so there is nothing left to erase."))
        return player

    def make(self, ctx: Context) -> ChangeResult:
        db, player = ctx.db, self._player(ctx)
        records = players.family(db, player.id)
        if self.checksum not in (None, _checksum(records)):
            raise Refusal(str(THINGS_HAVE_CHANGED))
        held = [grant for grant in displays.grants(db, ctx.server.id) if grant.player_id in {r.id for r in records}]
        for grant in held:
            displays.remove_grant(db, ctx.server.id, grant)
        records += _dropped_namesakes(ctx, records)
        _erase_mentions(ctx, records)
        matches.erase_online_ids(db, player.id)
        proofs.erase(db, player.id)
        queues.remove_player(db, player.id)
        for record in records:
            players.erase(db, record.id, people.free_name(ctx, players.FORMER_PLAYER.english, record.id), ctx.now)
        tags.remove_unused(db)
        lifecycle.players_changed(ctx)
        ladders.note_erasure(db)
        erasing.begin(db)
        done = log_entry(LogKind.FORGET, player=player.id, records=sorted(record.id for record in records))
        return Erasure(done, is_public=False, revoked=[grant for grant in held if grant.ours])

    def preview(self, ctx: Context) -> ErasurePreview:
        """Describes what would be erased. It only reads, so it works on a server that has spent its quota of writes."""
        self.authorise(ctx)
        player = self._player(ctx)
        consequences = [
            tr("This erases the name and Discord id of {name} on this server, and cannot be undone.", name=player.name),
            *([tr("Their Lichess account is erased too.")] if accounts.of_player(ctx.db, player.id) else []),
            tr("The matches stay, under “{name}”, so nobody else's rating moves.", name=players.FORMER_PLAYER),
            tr("Reports that wait for them go to the organisers. Old messages and the host's backups are not changed."),
            *(
                tr("The guest {name} is not linked, so stays. An organiser can /player forget it too.", name=guest.name)
                for _, guest in guests.link_offers(ctx, [player.id])
            ),
        ]
        return ErasurePreview(player.id, _checksum(players.family(ctx.db, player.id)), consequences)


def _dropped_namesakes(ctx: Context, records: list[Player]) -> list[Player]:
    """Returns the proposed guests of cancelled reports who have or had the name of one of these records."""

    def all_names(record: Player) -> set[str]:
        return {names.key(people.unnumbered(record.name)), *players.former_names(ctx.db, record.id)}

    own = set[str]().union(*map(all_names, records))
    others = (guest for guest in players.proposed(ctx.db, ctx.server.id) if guest not in records)
    return [guest for guest in others if own & all_names(guest) and people.is_dropped(ctx, guest)]


def _erase_mentions(ctx: Context, records: list[Player]) -> None:
    """Erases the person's names from log reasons and from imports' saved answers, and keeps the rest of those.

    Proposals that the person made, or that name them, are deleted.
    """
    db, server_id = ctx.db, ctx.server.id
    search, ids = NameSearch.of(ctx, records), {record.id for record in records}
    for line_id, line in stored_log.with_reasons(db, server_id).items():
        reason = search.erased_from(line.reason or "", is_about_them=log.is_about(line, ids))
        if reason != line.reason:
            stored_log.set_reason(db, line_id, reason)
    for discord_id in filter(None, (record.discord_id for record in records)):
        proposals.keep_newest(db, server_id, discord_id, 0)
    name_search.drop_proposals(ctx, search)
    misspelt = names.LookAlikes([record.name for record in records])
    for version in answers.every_version(db, server_id):
        # A result word that an import asked about may really be the winner's name, misspelt.
        hints = version.hints.keeping(
            lambda option, answer: (
                not (search.is_in(answer) or (option == "words" and misspelt.of(answer.rpartition("=")[0])))
            )
        )
        if hints != version.hints:
            answers.rewrite(db, version, hints)


def forget_proposals(ctx: Context, discord_id: int) -> None:
    """Deletes a person's proposals. Someone who has only previewed a change has no record, but those hold their id."""
    if proposals.remove_by(ctx.db, discord_id):
        erasing.begin(ctx.db)
