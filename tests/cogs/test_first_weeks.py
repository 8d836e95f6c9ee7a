"""The first week of each kind of club, pressed as docs/getting-started.md tells it."""


async def press(club, *lines):
    for line in lines:
        said = await club(line)
    return said


async def set_up(club, kind):
    await press(club, "/setup", kind, "Apply")


async def test_chess_over_the_board(club):
    await set_up(club, "Chess")
    await press(club, "Organise", "New event", "Form: format:night", "Ann: Join", "Add guests")
    await press(club, "New guests or members", "Form: guests:Ivo")
    card = await press(club, "Start", "Apply", "Enter results")
    await club(next(label for label in card.buttons if "Ivo" in label))
    await press(club, "End", "Apply")
    assert any(label.startswith("Repeat") for label in (await club("Organise")).buttons)
    await press(club, "Results sheet", "Form: Cy - Di 1-0", "Apply")
    assert await club.ratings() == {"Ivo": 1516, "Ann": 1484, "Cy": 1516, "Di": 1484}  # Half of K 32 each way.


async def test_office_table_tennis(club):
    await set_up(club, "Racket sports: table tennis")
    await press(club, "/ladder settings confirmation:automatic", "Ann: Report", "Form: opponents:@Bob result:win")
    await club.env.advance_time(48 * 3600 + 60)
    assert await club.ratings() == {"Ann": 1516, "Bob": 1484}


async def test_esports(club):
    await set_up(club, "Esports")
    await press(club, "/ladder settings system:openskill", "/queue open size:4")
    four = "Ann", "Bob", "Cy", "Di"
    await press(club, *(f"{name}: {button}" for button in ("Join", "Ready") for name in four))
    report = await club("Ann: Team 1 won")
    await club(f"{next(n for n in four if club.members[n].mention in report.message.content)}: Confirm")
    assert [row["games"] for row in (await club.table()).values()] == ["1"] * 4


async def test_board_games(club):
    await set_up(club, "Board games")
    await press(club, 'Ann: /report-group "@Ann 80, @Bob 72, @Cy 41" game:Azul', "Bob: Confirm", "Cy: Confirm")
    (await club("/leaderboard game:Azul")).shows("1516  Ann", "1484  Cy")
    await press(club, "Organise", "New event", "Form: format:tables", "Ann: Join", "Bob: Join", "Di: Join")
    assert (await press(club, "Start", "Apply", "Bob: My game", "Bob: Places or points")).result.modal


async def test_online_chess(club):
    await club.link_accounts("Ann", "Bob")
    await club(f"Ann: /lichess report {await club.play_online('Ann', 'Bob')}")
    assert await club.ratings() == {"Ann": 1516, "Bob": 1484}
