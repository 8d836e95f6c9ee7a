"""Finds the player that a member or a typed name stands for, and enrols new members as players."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any

from pydantic import BaseModel

from bot.errors import Refusal, quoted
from bot.formats.lineups import MENTION
from bot.ladder import names
from bot.ladder.facts import END, Lineup, Moment
from bot.language import Phrase, tr
from bot.ratings.system import System
from bot.services.core import name_search
from bot.services.core.context import Context, Person, Who
from bot.storage import players, servers
from bot.storage.players import Player
from bot.words import one_of

MOST_PARTS_OF_A_NAME = 4
_GUEST = Phrase("guest", context="follows a name in a suggestion")


def by_ids(ctx: Context, ids: Iterable[int]) -> dict[int, Player]:
    return players.by_ids(ctx.db, ctx.server.id, ids)


def by_id(ctx: Context, player_id: int) -> Player:
    """Returns the player that an id from a button counts as after merges. Refuses an unknown id."""
    record = by_ids(ctx, [player_id]).get(player_id)
    if record is None:
        raise Refusal(tr("This server has no such player. Run the command again."))
    return current(ctx, record)


def me(ctx: Context) -> int | None:
    """Returns the id of the player that the caller counts as, or None if the caller has no player record."""
    record = ctx.caller.person and players.by_discord_id(ctx.db, ctx.server.id, ctx.caller.person.discord_id)
    return record.counts_as if record else None


def with_guest_label(name: str) -> str:
    """Returns a guest's name as an autocomplete suggestion shows it."""
    return f"{name} · {_GUEST}"


def without_guest_label(typed: str) -> str:
    name, dot, label = typed.rpartition(" · ")
    return name if dot and label in (_GUEST.english, str(_GUEST)) else typed


def spellings(typed: str) -> list[str]:
    """Returns the names that typed text may stand for: as typed, without the guest label, and without a leading @.

    Discord submits a suggestion's label after a paste, and leaves a mention that it did not resolve as text.
    """
    return [typed, without_guest_label(typed), typed.removeprefix("@")]


def by_typed_name(ctx: Context, typed: str) -> Player | None:
    for name in spellings(typed):
        if record := players.by_name(ctx.db, ctx.server.id, name):
            return record
    return None


def typed_names(ctx: Context, typed: str) -> list[str]:
    """Splits a form's list of names at commas and plus signs, except inside a known name such as “Smith, J”."""
    pieces, found = re.split(r"([,;]| \+ )", typed), []  # Every second piece is a separator.
    while pieces:
        length = 1
        if pieces[0].strip():
            lengths = range(min(len(pieces), 2 * MOST_PARTS_OF_A_NAME - 1), 1, -2)
            length = next((n for n in lengths if by_typed_name(ctx, "".join(pieces[:n]).strip(' "'))), 1)
            found.append("".join(pieces[:length]).strip(' "'))
        del pieces[: length + 1]
    return found


def new_name(typed: str) -> str:
    """Cleans a name that an organiser typed for a player. Refuses one that starts with @, as a failed mention does."""
    name = names.clean(without_guest_label(typed))
    if name.startswith("@"):
        raise Refusal(
            tr(
                "{name} did not become a mention. For a member, pick them from Discord's list as you type; "
                "for a name, leave out the @.",
                name=quoted(name),
            )
        )
    return name


def record_of(ctx: Context, who: Who) -> Player:
    """Returns the record with that name or account, even if it has been merged into another. Refuses if none has."""
    if isinstance(who, Person) or MENTION.fullmatch(who):
        discord_id = who.discord_id if isinstance(who, Person) else min(int(who.strip("<@!>")), 2**63 - 1)
        if record := players.by_discord_id(ctx.db, ctx.server.id, discord_id):
            return record
        if isinstance(who, Person):
            cause, hint = tr("{name} has not played here yet.", name=who.name), guest_hint(ctx, who.name)
        else:
            cause, hint = tr("That person has not played here yet."), None
        raise Refusal(" ".join([cause, hint or tr("A first match starts with Report or /report.")]))
    if (record := by_typed_name(ctx, who)) and not is_dropped(ctx, record):
        return record
    close = names.nearest(who, players.present_names(ctx.db, ctx.server.id).values())
    sentences = [
        tr("Nobody here is called {name}.", name=quoted(who)),
        *([tr("Did you mean {names}?", names=one_of(close))] if close else []),
        tr("For a member who has not played yet, @mention them; an organiser adds a guest with /player add."),
    ]
    raise Refusal(" ".join(sentences))


def known_names(ctx: Context) -> dict[int, str]:
    """Returns by id the names that a new one is compared with: of listed players, and of guests whose reports wait.

    Whole records would take three times as long to read.
    """
    awaited = players.awaited_guests(ctx.db, ctx.server.id)
    return players.present_names(ctx.db, ctx.server.id) | {guest.id: guest.name for guest in awaited}


def known_guests(ctx: Context) -> list[Player]:
    return [*players.guests(ctx.db, ctx.server.id), *players.awaited_guests(ctx.db, ctx.server.id)]


def alike(name: str, among: Sequence[Player], *, loosely: bool = False) -> list[Player]:
    """Returns those who may be the person of that name, the likeliest first."""
    return [among[index] for index in names.LookAlikes([player.name for player in among]).of(name, loosely=loosely)]


def guest_hint(ctx: Context, name: str, member_id: int | None = None) -> str | None:
    """Returns a sentence for a member with no games, who may have played as a guest of a like name."""
    declined = players.declined_links(ctx.db, ctx.server.id)
    found = [guest.name for guest in alike(name, known_guests(ctx)) if (member_id, guest.id) not in declined]
    if not found:
        return None
    return tr("If {name} is the guest {guest}, an organiser can /player link them.", name=name, guest=one_of(found[:2]))


def is_dropped(ctx: Context, record: Player) -> bool:
    """Whether the record is a proposed guest whose reports have all been cancelled, so that nobody knows of it."""
    return bool(record.is_proposed) and record not in players.awaited_guests(ctx.db, ctx.server.id)


def current(ctx: Context, record: Player) -> Player:
    """Returns the player that a record counts as after merges."""
    return by_id(ctx, record.counts_as) if record.merged_into else record


def find(ctx: Context, who: Who | None) -> Player:
    """Returns the player that a name or a member counts as after merges; by default, the caller's."""
    return current(ctx, record_of(ctx, who or ctx.person))


def release_name(ctx: Context, wanted: str) -> None:
    """Numbers a dropped guest who holds a name that a player needs. The record stays, for /fix restore."""
    holder = players.by_name(ctx.db, ctx.server.id, wanted)
    if holder and names.key(holder.name) == names.key(wanted) and is_dropped(ctx, holder):
        players.rename(ctx.db, holder, free_name(ctx, holder.name))


def free_name(ctx: Context, wanted: str, holder: int | None = None) -> str:
    """Returns `wanted`, with a number added if a player other than `holder` has that name.

    Names are unique on a server, so that a typed or exported name means one player.
    """
    candidates = (f"{wanted[: names.MAX_LENGTH - 8]} ({n})" if n > 1 else wanted for n in count(1))
    return next(name for name in candidates if players.name_holder(ctx.db, ctx.server.id, name) in (None, holder))


def unnumbered(name: str) -> str:
    """Returns a name without the number that `free_name` may have added."""
    return re.sub(r" \([0-9]+\)$", "", name)


def claim_name(ctx: Context, name: str, player_id: int | None = None) -> str:
    """Returns `name`, after deleting the proposals that contain it if it is passing from one player to another.

    Such a proposal would otherwise act on the wrong person.
    """
    earlier = players.by_name(ctx.db, ctx.server.id, name)
    if earlier and earlier.counts_as != player_id:
        longer = [p.name for p in players.matching(ctx.db, ctx.server.id, name, -1) if len(p.name) > len(name)]
        name_search.drop_proposals(ctx, name_search.NameSearch([name, names.key(name)], [], longer))
    return name


def enrol(ctx: Context, who: Who) -> Player:
    """Works like `record_of`, but also adds a record for a new member, and renames a member whose nickname changed."""
    if not isinstance(who, Person):
        return record_of(ctx, who)
    # A nickname that reads as a mention would be taken for someone else. The stand-in for an empty one is not
    # translated, or a change of language would rename the member.
    wanted = re.sub("<+@", "@", names.tidy(who.name))[: names.MAX_LENGTH] or "Player"
    record = players.by_discord_id(ctx.db, ctx.server.id, who.discord_id)
    if record and (record.name == wanted or record.keeps_name or record.merged_into):
        return record
    release_name(ctx, wanted)
    if record is None:
        return players.add(ctx.db, ctx.server.id, claim_name(ctx, free_name(ctx, wanted)), who.discord_id)
    if (name := free_name(ctx, wanted, record.id)) != record.name:
        servers.touch(ctx.db, ctx.server.id)
        return players.rename(ctx.db, record, claim_name(ctx, name, record.id))
    return record


def chosen(ctx: Context, who: Who | int) -> Player:
    """Returns the player that an organiser typed, or picked from a menu by id. A new member is enrolled."""
    return by_id(ctx, who) if isinstance(who, int) else current(ctx, enrol(ctx, who))


def as_called_now(ctx: Context, held: Any) -> Any:
    """Returns a copy of a stored proposal in which members' outdated nicknames are replaced by their present names.

    Applying the proposal would otherwise rename those members back.
    """
    if isinstance(held, Person):
        record = players.by_discord_id(ctx.db, ctx.server.id, held.discord_id)
        is_outdated = record and names.key(held.name) in players.former_names(ctx.db, record.id)
        return held._replace(name=record.name) if record and is_outdated else held
    if isinstance(held, BaseModel):
        return held.model_copy(update={name: as_called_now(ctx, value) for name, value in held})
    return tuple(as_called_now(ctx, part) for part in held) if type(held) is tuple else held


def suspension_end(ctx: Context, player: Player) -> str | None:
    """Returns when a suspension ends, for display, or None if it lasts until it is lifted."""
    until = player.suspended_until
    return None if until is None or until == END else ctx.time_label(Moment(until))


def suspension(ctx: Context, player: Player) -> str:
    if until := suspension_end(ctx, player):
        return tr("{name} is suspended until {date}.", name=player.name, date=until)
    return tr("{name} is suspended.", name=player.name)


def check_not_suspended(ctx: Context, player: Player) -> None:
    if not player.suspended_until:
        return
    if until := suspension_end(ctx, player):
        raise Refusal(
            tr(
                "{name} is suspended until {date}, and takes no part in reports, challenges or events. Ask an "
                "organiser.",
                name=player.name,
                date=until,
            )
        )
    raise Refusal(
        tr(
            "{name} is suspended, and takes no part in reports, challenges or events. Ask an organiser.",
            name=player.name,
        )
    )


def check_caller(ctx: Context) -> None:
    if player := me(ctx):
        check_not_suspended(ctx, by_id(ctx, player))


def lineup_of(sides: Sequence[Sequence[Player]], places: Sequence[int], system: System) -> Lineup:
    """Builds a lineup. Refuses if a player is in it twice, or if `system` cannot rate a match of that shape."""
    seen = set()
    for player in (player for side in sides for player in side):
        if player.counts_as in seen:
            raise Refusal(
                tr("{name} is in this match twice, and nobody can play themselves. Check the names.", name=player.name)
            )
        seen.add(player.counts_as)
    lineup = Lineup.of([[player.id for player in side] for side in sides], places)
    system.check(lineup.shape)
    return lineup


def unretire(ctx: Context, player: Player) -> None:
    players.set_retired(ctx.db, player.id, None)
    ctx.notes.put(
        "unretired player", player.id, tr("{name} was retired, and is on the boards again.", name=player.name)
    )


def welcome_back(ctx: Context, playing: Iterable[Player], last_played: Mapping[int, int]) -> None:
    """Ends the retirement of each player who has played since retiring. `last_played` has the times, by player id."""
    for player in playing:
        if not player.forgotten and player.retired_at is not None and last_played[player.id] >= player.retired_at:
            unretire(ctx, player)
