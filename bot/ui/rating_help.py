"""The topics of /help that explain ratings."""

TOPICS = {
    "how Elo works": [
        "Your rating is a running estimate of your strength against the people you play.",
        "Before a game, the gap between two ratings gives each player an **expected score**. Afterwards you "
        "gain or lose **K × (actual score - expected score)**, and your opponent the opposite.",
        "So beating a stronger player pays well, and beating a weaker one pays little.",
        "Elo is the surname of its inventor, Arpad Elo. See it at work: `/elo 1500 1600 win`",
    ],
    "expected score": [
        "It is the points that you would average against this opponent, with 1 for a win and 0.5 for a draw:",
        "**1 / (1 + 10^((opponent - you) / 400))**",
        "Equal players expect 0.50. A lead of 200 gives 0.76, and 400 gives 0.91.",
        "It is not your chance of winning, because half of every draw is in it. Try `/calc odds 1500 1600`",
    ],
    "K": [
        "K is the most that one game can move a rating. Between equals, a win is worth half of it.",
        "A high K finds a newcomer's level quickly but jumps about; a low K is steady but slow.",
        "A new ladder here uses 32. FIDE uses 40 for newcomers and most juniors, 20 for most adults, "
        "and 10 once a player has reached 2400. Find yours with `/calc k`",
    ],
    "why a draw can cost points": [
        "A draw scores 0.5. The higher-rated player was expected to score more than that, so falls short.",
        "At 1700 against 1500 you expect 0.76. With K 32 a draw gives 32 × (0.5 - 0.76), about **-8**, "
        "and your opponent gains the same.",
    ],
    "performance": [
        "A performance rating is the level that you played at over some games, whatever your own rating.",
        "FIDE takes your opponents' average and adds a figure from a table: 0 for half the points, "
        "+193 for three quarters, +800 for all of them.",
        "Over a few games it swings widely. Try `/calc performance`",
    ],
    "a first rating": [
        "On this server's ladder you start at its starting rating, usually 1500. Just `/report` a match.",
        "For a FIDE rating you need 5 games against rated players, and at least a draw in your first event. "
        "FIDE adds two imagined draws against 1800 and works out your performance. "
        "It must reach 1400, and is held to 2200. Try `/calc first-rating`",
    ],
    "FIDE, national and online ratings": [
        "A rating compares you only with others in the same pool, so 1600 here, at FIDE and online are "
        "three different things, and no fixed sum converts them.",
        "FIDE uses Elo with printed tables. Some federations, such as France's, use that method on more games. "
        "US Chess has its own formulas. Lichess uses Glicko-2, which also tracks how sure it is of you.",
        "`/calc fide`, `/calc uschess` and `/calc glicko2` show each one's working.",
    ],
    "RD": [
        "On a Glicko-2 ladder, RD is how unsure your rating is. The higher it is, the further a game moves you.",
        "It usually starts at 500, falls as you play, and grows again while you are away.",
        "At 110 or more a rating is provisional: it is marked with ? and earns no tier role.",
        "An organiser can change the starting RD and its growth in `/ladder settings`.",
    ],
}
