"""An event whose channel is deleted goes on where an organiser says, and nowhere else."""

import discord

from bot.demo.transcript import text_of
from tests.club import DAY, Club, Said
from tests.cogs.test_delivery import deny, entered, from_elsewhere, mentions, telling, titles
from tests.cogs.test_events import games, results, start

QUESTION = "The channel of Cup has been deleted"


async def delete(club, channel):
    club.env.backend.delete_channel(channel.id)
    await club.env.settle()


async def go_on_in(club, name, **options):
    """After deleting the club's channel."""
    await delete(club, club.channel)
    club.channel = club.guild.create_text_channel(name, **options)
    return club.channel


async def choose(club, asked, channel):
    return Said(await club.members["Olga"].select(asked.shows(QUESTION).messages[-1], [channel]))


async def test_a_round_paired_in_a_staff_channel_goes_where_the_organiser_says_and_later_ones_follow(club):
    await entered(club)
    hidden = {
        club.guild.default_role: discord.PermissionOverwrite(view_channel=False),
        club.guild.roles["Boss"]: discord.PermissionOverwrite(view_channel=True),
    }
    staff, general = await go_on_in(club, "staff", overwrites=hidden), club.guild.create_text_channel("general")
    asked = await club.apply("/event next")
    assert (asked.private, titles(staff), titles(general)) == (True, [], [])
    (await choose(club, asked, general)).shows(f"Cup has moved to <#{general.id}>")
    assert titles(general) == ["Club night", "Round 1"]
    assert mentions(general.history()) == {"Ann": 1, "Bob": 1, "Cy": 1, "Di": 1}
    await results(club, "@Ann @Di win", "@Bob @Cy win")
    assert QUESTION not in await club.apply("/event next")
    await club.env.advance_time(600)
    assert titles(general) == ["Club night", "Round 1", "Round 2"]


async def test_organisers_are_called_once_when_a_final_has_nowhere_to_go(club):
    await start(club, "knockout")
    general = await go_on_in(club, "general")
    for game in await games(club, 1):
        winner, loser = game.split("-")
        if "Event game" in await club(f"{winner}: /report @{loser} win"):
            await club(f"{winner}: Event game")
        assert QUESTION not in await club(f"{loser}: Confirm")
    await club.env.advance_time(DAY)
    await club.restart()
    await club.env.advance_time(600)
    (pointer,) = telling(general)
    assert (mentions([pointer]), "Cup" in text_of(pointer), "Round 2" in titles(general)) == ({"Olga": 1}, False, False)
    assert QUESTION not in await club("Ann: /pending")
    before = len(titles(general))
    await choose(club, Said(await club.members["Olga"].click(pointer, label="What waits for me")), general)
    assert titles(general)[before:] == ["Knock-out", "Round 2"]


async def test_a_channel_that_was_blocked_and_then_deleted_is_no_longer_asked_for(club):
    await entered(club)
    await deny(club, view_channel=True)
    ladder = await from_elsewhere(club)
    await club.apply("/event next")
    await delete(club, ladder)
    asked = await club("/pending")
    assert "role" not in asked
    await choose(club, asked, club.channel)
    assert "Round 1" in titles(club.channel)
    assert QUESTION not in await club("/pending")


async def test_a_round_that_went_with_its_channel_is_posted_again(club):
    await start(club, "night")
    general = await go_on_in(club, "general")
    await results(club, "@Ann @Di win")
    await choose(club, await club("/pending"), general)
    assert titles(general)[-2:] == ["Club night", "Round 1"]


async def test_an_ended_event_brings_only_its_podium(club):
    await start(club, "knockout", "@Ann, @Bob")
    await results(club, "@Ann @Bob win")
    general = await go_on_in(club, "general")
    await choose(club, await club.apply("/event end"), general)
    assert titles(general) == ["Podium"]


async def test_a_second_choice_and_another_servers_choice_move_nothing(club):
    await entered(club)
    general, other = await go_on_in(club, "general"), await Club.found(club.env, club.users)
    first, second = await club.apply("/event next"), await club("/pending")
    view = discord.ui.View().add_item(discord.ui.ChannelSelect(custom_id=f"move-event:{club.newest_id('events')}"))
    view.stop()
    copied = await club.env.bot.get_channel(other.channel.id).send(view=view)
    Said(await other.members["Olga"].select(copied, [other.channel])).refuses("no longer needs a channel")
    await choose(club, first, general)
    (await choose(club, second, club.guild.create_text_channel("spare"))).refuses("no longer needs a channel")
    assert club.sql("SELECT channel_id FROM events") == [(general.id,)]
