"""The topics of /help that explain ratings."""

from typing import NamedTuple

from bot.language import Phrase


class Topic(NamedTuple):
    title: Phrase
    paragraphs: list[Phrase]
    is_about_chess: bool = False


_TOPICS = [
    Topic(
        Phrase("how Elo works"),
        [
            Phrase("Your rating is a running estimate of your strength against the people you play."),
            Phrase(
                "Before a game, the gap between two ratings gives each player an **expected score**. Afterwards you "
                "gain or lose **K × (actual score - expected score)**, and your opponent the opposite."
            ),
            Phrase("So beating a stronger player pays well, and beating a weaker one pays little."),
            Phrase("Elo is the surname of its inventor, Arpad Elo. See it at work: `/elo 1500 1600 win`"),
        ],
    ),
    Topic(
        Phrase("expected score"),
        [
            Phrase(
                "It is the points that you would average against this opponent, with 1 for a win and 0.5 for a draw:"
            ),
            Phrase("**1 / (1 + 10^((opponent - you) / 400))**"),
            Phrase("Equal players expect 0.50. A lead of 200 gives 0.76, and 400 gives 0.91."),
            Phrase("It is not your chance of winning, because half of every draw is in it. Try `/calc odds 1500 1600`"),
        ],
    ),
    Topic(
        Phrase("K", context="the K-factor"),
        [
            Phrase("K is the most that one game can move a rating. Between equals, a win is worth half of it."),
            Phrase("A high K finds a newcomer's level quickly but jumps about; a low K is steady but slow."),
            Phrase(
                "A new ladder here uses 32. FIDE uses 40 for newcomers and most juniors, 20 for most adults, "
                "and 10 once a player has reached 2400. Find yours with `/calc k`"
            ),
        ],
    ),
    Topic(
        Phrase("why a draw can cost points"),
        [
            Phrase("A draw scores 0.5. The higher-rated player was expected to score more than that, so falls short."),
            Phrase(
                "At 1700 against 1500 you expect 0.76. With K 32 a draw gives 32 × (0.5 - 0.76), about **-8**, "
                "and your opponent gains the same."
            ),
        ],
    ),
    Topic(
        Phrase("performance"),
        [
            Phrase("A performance rating is the level that you played at over some games, whatever your own rating."),
            Phrase(
                "FIDE takes your opponents' average and adds a figure from a table: 0 for half the points, "
                "+193 for three quarters, +800 for all of them."
            ),
            Phrase("Over a few games it swings widely. Try `/calc performance`"),
        ],
    ),
    Topic(
        Phrase("a first rating"),
        [
            Phrase("On this server's ladder you start at its starting rating, usually 1500. Just `/report` a match."),
            Phrase(
                "For a FIDE rating you need 5 games against rated players, and at least a draw in your first event. "
                "FIDE adds two imagined draws against 1800 and works out your performance. "
                "It must reach 1400, and is held to 2200. Try `/calc first-rating`"
            ),
        ],
        is_about_chess=True,
    ),
    Topic(
        Phrase("FIDE, national and online ratings"),
        [
            Phrase(
                "A rating compares you only with others in the same pool, so 1600 here, at FIDE and online are "
                "three different things, and no fixed sum converts them."
            ),
            Phrase(
                "FIDE uses Elo with printed tables. Some federations, such as France's, use that method on more games. "
                "US Chess has its own formulas. Lichess uses Glicko-2, which also tracks how sure it is of you."
            ),
            Phrase("`/calc fide`, `/calc uschess` and `/calc glicko2` show each one's working."),
        ],
        is_about_chess=True,
    ),
    Topic(
        Phrase("RD", context="rating deviation"),
        [
            Phrase(
                "On a Glicko-2 ladder, RD is how unsure your rating is. The higher it is, the further a game moves you."
            ),
            Phrase("It usually starts at 500, falls as you play, and grows again while you are away."),
            Phrase("At 110 or more a rating is provisional: it is marked with ? and earns no tier role."),
            Phrase("An organiser can change the starting RD and its growth in `/ladder settings`."),
        ],
    ),
]
TOPICS = {topic.title.english: topic for topic in _TOPICS}  # By the value of /help's option.
