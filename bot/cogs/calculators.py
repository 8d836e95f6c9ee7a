"""/elo and /calc. They store nothing, so they work anywhere."""

from typing import Literal

import discord
from discord import Interaction
from discord.app_commands import command
from discord.ext import commands

from bot.cogs.options import LongText, Text, any_install, any_place, described
from bot.formats.games import parse_games
from bot.formats.scores import parse_goals
from bot.ratings import elo_calculators, fide_calculators, football, glicko, glicko2, levels, table_tennis, uschess
from bot.ratings.fide_calculators import Background
from bot.ratings.games import SCORES, Result
from bot.ratings.steps import Working
from bot.ui.responding import Responder
from bot.ui.working import calculation

_OPPONENT = "Your opponent's rating"
_FIDE_K = "The K-factor (default: worked out by FIDE's rules)"
_WITH_RD = "Opponents as rating/RD with results, like: 1400/30 win, 1550/100 loss"
_RD = "Your rating deviation"


async def _answer(interaction: Interaction, working: Working, private: bool) -> None:
    await Responder.of(interaction).send(calculation(working, private))


def _this_year() -> int:
    return discord.utils.utcnow().year


class Basics(commands.Cog):
    @command(description="What one game does to an Elo rating, step by step")
    @described(opponent=_OPPONENT, result="Your result")
    @any_place
    @any_install
    async def elo(
        self,
        interaction: Interaction,
        rating: float,
        opponent: float,
        result: Result,
        k: float | None = None,
        cap: bool = False,
        private: bool = False,
    ) -> None:
        await _answer(interaction, elo_calculators.single_game(rating, opponent, SCORES[result], k, cap), private)


@any_place
@any_install
class Calc(commands.GroupCog, group_name="calc", group_description="Rating calculators that show their working"):
    @command(description="Several games at one rating, by the Elo formula")
    @described()
    async def event(
        self,
        interaction: Interaction,
        rating: float,
        games: LongText,
        k: float | None = None,
        cap: bool = False,
        private: bool = False,
    ) -> None:
        await _answer(interaction, elo_calculators.event(rating, parse_games(games), k, cap), private)

    @command(description="A rating change by FIDE's own tables, cap and rounding")
    @described(k=_FIDE_K, time_control="Default: standard")
    async def fide(
        self,
        interaction: Interaction,
        rating: int,
        games: LongText,
        k: int | None = None,
        games_played: int | None = None,
        birth_year: int | None = None,
        peak: int | None = None,
        time_control: Literal["standard", "rapid", "blitz"] = "standard",
        private: bool = False,
    ) -> None:
        background = Background(_this_year(), games_played, birth_year, peak)
        working = fide_calculators.rating_change(rating, parse_games(games), k, background, time_control == "standard")
        await _answer(interaction, working, private)

    @command(description="Your FIDE K-factor, and why")
    @described()
    async def k(
        self,
        interaction: Interaction,
        rating: int,
        games_played: int | None = None,
        birth_year: int | None = None,
        peak: int | None = None,
        private: bool = False,
    ) -> None:
        background = Background(_this_year(), games_played, birth_year, peak)
        await _answer(interaction, fide_calculators.k_factor(rating, background), private)

    @command(description="Your FIDE performance rating over some games")
    @described()
    async def performance(self, interaction: Interaction, games: LongText, private: bool = False) -> None:
        await _answer(interaction, fide_calculators.performance(parse_games(games)), private)

    @command(name="first-rating", description="Your first FIDE rating, or what is still missing")
    @described()
    async def first_rating(self, interaction: Interaction, games: LongText, private: bool = False) -> None:
        await _answer(interaction, fide_calculators.first_rating(parse_games(games)), private)

    @command(description="The expected score, and what each result is worth to both sides")
    @described(opponent=_OPPONENT)
    async def odds(
        self, interaction: Interaction, rating: float, opponent: float, k: float | None = None, private: bool = False
    ) -> None:
        await _answer(interaction, elo_calculators.odds(rating, opponent, k), private)

    @command(description="What a rating means on the chess scale")
    @described()
    async def level(self, interaction: Interaction, rating: float, private: bool = False) -> None:
        await _answer(interaction, levels.level(rating), private)

    @command(name="uschess", description="An estimate of your US Chess rating after an event")
    @described()
    async def us_chess(
        self,
        interaction: Interaction,
        rating: float,
        games: LongText,
        games_played: int,
        peak: float | None = None,
        private: bool = False,
    ) -> None:
        await _answer(interaction, uschess.estimate(rating, parse_games(games), games_played, peak), private)

    @command(name="glicko", description="One Glicko rating period")
    @described(rd=_RD, games=_WITH_RD)
    async def glicko_period(
        self, interaction: Interaction, rating: float, rd: float, games: LongText, private: bool = False
    ) -> None:
        await _answer(interaction, glicko.period(rating, rd, parse_games(games, deviations=True)), private)

    @command(name="glicko2", description="One Glicko-2 rating period")
    @described(rd=_RD, games=_WITH_RD, volatility="Default 0.06", tau="Default 0.5")
    async def glicko2_period(
        self,
        interaction: Interaction,
        rating: float,
        rd: float,
        games: LongText,
        volatility: float | None = None,
        tau: float | None = None,
        private: bool = False,
    ) -> None:
        await _answer(
            interaction, glicko2.period(rating, rd, parse_games(games, deviations=True), volatility, tau), private
        )

    @command(name="table-tennis", description="The USATT point exchange")
    @described(games="Opponents' ratings with results, like: 1450 win, 1380 loss")
    async def usatt(self, interaction: Interaction, rating: int, games: LongText, private: bool = False) -> None:
        await _answer(interaction, table_tennis.first_pass(rating, parse_games(games)), private)

    @command(name="football", description="One match in the FIFA women's ranking")
    @described(
        rating="Your team's points",
        opponent="The other team's points",
        score="Like 2-1, your goals first",
        venue="Default: neutral",
        importance="From 1, a friendly (the default), to 4",
    )
    async def fifa(
        self,
        interaction: Interaction,
        rating: float,
        opponent: float,
        score: Text,
        venue: football.Venue | None = None,
        importance: float | None = None,
        private: bool = False,
    ) -> None:
        await _answer(interaction, football.match(rating, opponent, parse_goals(score), venue, importance), private)
