"""A new club's first evening, in Chromium at a phone's width, with no command typed."""

from playwright.async_api import expect

from tests.demo.browser import PATIENCE, Phone, demo_in_a_browser


async def set_up(phone):
    await phone.tap("Set up", then="Kind of club: not chosen")
    await phone.choose("Kind of club", "Racket sports: table tennis", then="club: Racket sports")
    await phone.choose("Time zone", "Berlin", then="Time zone: Europe/Berlin")
    await phone.tap("Apply", then="Nobody has played yet")


async def play_a_member(phone):
    await phone.hand_to("Bob")
    phone.taps = 0
    await phone.tap("Report", then="Your result")
    await phone.pick_member("Your opponent", "Dara")
    await phone.tick("I won")
    await phone.tap("Submit", then="Match #1 waits for confirmation")
    assert phone.taps <= 4
    await phone.hand_to("Dara")
    await phone.tap("Confirm", then="Bob 1500 → 1516 · rank 1")  # 32 × (1 - 0.5)


async def play_a_new_guest(phone):
    phone.taps = 0
    await phone.tap("Report", then="Your result")
    await phone.write("Or a guest's name", "Ivo")
    await phone.tick("I lost")
    await phone.tap("Submit", then="because Ivo is a new guest")
    assert phone.taps <= 4
    await phone.hand_to("Ann")
    await phone.tap("Confirm", then="Ivo 1500 → 1515")  # 32 × (1 - 0.5230), against 1484


async def run_a_night(phone):
    await phone.tap("Organise", then="No event is running")
    await phone.tap("New event", then="What kind of event?")
    await phone.tap("Submit", then="Press Join to play")
    for name, entrants in (("Bob", "1 entrant"), ("Dara", "2 entrants"), ("Emre", "3 entrants")):
        await phone.hand_to(name)
        await phone.tap("Join", then=entrants)
    await phone.hand_to("Ann")
    await phone.tap("Add guests", then="Who else plays")
    await phone.tap("New guests or members", then="Guests' names")
    await phone.write("Guests' names", "Ivo")
    await phone.tap("Submit", then="4 entrants")

    await phone.tap("Start", then="Table 1: Ivo – Bob")
    await phone.tap("Apply", then="Played? Press My game")
    await phone.hand_to("Emre")
    await phone.tap("My game", then="table 2")
    await phone.tap("I won", then="Match #3 waits")
    await phone.hand_to("Dara")
    await phone.tap("Confirm", then="Dara 0–1 Emre")
    await phone.hand_to("Ann")
    await phone.tap("Enter results", then="1 game to go")
    await phone.tap("Bob won", then="Every game has its result")

    await phone.tap("Next round", then="Post round 2")
    await phone.tap("Apply", then="Round 2: 2 games to go")
    await phone.tap("Enter results", then="Club night, round 2")
    await phone.tap("Bob won", then="Is this the same game?")  # He beat Dara before the night began, too.
    await phone.tap("Another game", then="Match #5")
    await phone.tap("Ivo won", then="#6 counts")
    await phone.tap("End", then="End Club night")
    await phone.tap("Apply", then="Biggest gain")
    await phone.sees("🥇 Bob · 2", "🥈 Ivo · 1", "🥈 Emre · 1")


async def test_an_empty_server_gets_to_a_podium_with_no_command():
    async with demo_in_a_browser("--empty", viewport={"width": 390, "height": 844}) as (page, _):
        phone = Phone(page)
        for step in (set_up, play_a_member, play_a_new_guest, run_a_night):
            await step(phone)
        await phone.hand_to("Goran")  # He has only watched, so sees only what is public.
        await expect(phone.channel).not_to_contain_text("Only you can see this", timeout=PATIENCE)
        await expect(phone.channel).not_to_contain_text("Match #3", timeout=PATIENCE)
        await expect(phone.channel).not_to_contain_text("White", timeout=PATIENCE)
