"""Profiles, histories and head-to-heads."""

from functools import partial
from statistics import fmean

import discord

from bot.figures import plain, signed, whole
from bot.formats.lineups import VERBS, describe
from bot.formats.times import day_label
from bot.ladder.replay import Standing
from bot.ladder.statistics import Career, SidesAndPoints
from bot.ladder.styles import Style
from bot.ratings.games import RESULTS
from bot.render.charts import LEGEND, Chart, rating_lines
from bot.services.viewing.profiles import History, Profile, Versus
from bot.storage.matches import Match
from bot.storage.standings import Section
from bot.ui import actions, tables
from bot.ui.cards import Reply, card, footer_of, pager
from bot.ui.challenges import stake_lines
from bot.ui.text import bold, escape
from bot.words import MEDALS, capitalised, counted, listed, ordinal, shortened

_LONGEST_IN_A_LIST = 30  # Of a title.
_LETTERS = {1.0: "W", 0.5: "D", 0.0: "L"}
_MARKS = {1.0: "🟢", 0.5: "⚪", 0.0: "🔴"}
_UNRANKED = {
    Section.QUALIFYING: "not yet ranked",
    Section.INACTIVE: "inactive",
    Section.VISITOR: "visitor",
    Section.RETIRED: "retired",
}


def _with_chart(embed: discord.Embed, chart: Chart | None) -> Reply:
    return Reply(embed, picture=rating_lines(chart) if chart else None)


def _streak(career: Career) -> str:
    newest = career.form[-1]
    if newest.rivals > 1:
        return f"{ordinal(newest.place)} place × {career.streak}"
    return counted(career.streak, RESULTS[newest.after.cause])


def _form(career: Career) -> str:
    marks = [ordinal(finish.place) if finish.rivals > 1 else _LETTERS[finish.after.cause] for finish in career.form]
    return " ".join(marks) if any(finish.rivals > 1 for finish in career.form) else "".join(marks)


def _headline(view: Profile) -> str:
    headline = f"## {whole(view.now.rating)}"
    if view.now.deviation:
        headline += f" ± {whole(view.now.deviation)}"
    if view.place and view.place.rank:
        headline += f" · rank {view.place.rank}"
    elif view.place:
        headline += f" · {_UNRANKED[view.place.section]}"
    return headline


def _detail_lines(details: SidesAndPoints, style: Style) -> list[str]:
    records = zip(style.sides, (details.at_home, details.away), strict=True) if style.shows_sides else ()
    lines = [f"{capitalised(side.phrase)}: **{tables.record(*record)}**" for side, record in records if any(record)]
    if details.points:
        lines.append(f"Points: **{plain(details.points[0])}** for, **{plain(details.points[1])}** against")
    return lines


def profile(view: Profile) -> Reply:
    now, player = view.now, view.player
    is_guest = not (player.discord_id or player.forgotten)
    lines = [f"{bold(player.name)} (guest)" if is_guest else bold(player.name), _headline(view)]
    if view.tags:
        lines[0] += f" · {escape(', '.join(view.tags))}"
    if view.title:
        lines[0] += f" · at {bold(view.title.name)}"
    if view.system.is_provisional(now.games, now.deviation):
        lines.append("Provisional")
    if view.needs:
        lines.append(escape(view.needs))
    lines.append(f"Peak: **{whole(now.peak)}**")
    record = f"**{tables.record(now.wins, now.draws, now.losses)}** in {counted(now.games, 'game')}"
    if view.career and (places := view.career.field_places):
        lines += [
            f"Rival by rival: {record}",
            f"Free-for-all: **won {places.count(1)} of {len(places)}**, average place {plain(fmean(places), 1)}",
        ]
    else:
        lines.append(f"Record: {record}")
    lines += _detail_lines(view.details, view.style)
    if career := view.career:
        lines += [
            f"Streak: **{_streak(career)}**",
            f"Form: **{_form(career)}** ← newest",
        ]
        if career.performance is not None:
            lines.append(f"Performance: **{career.performance}** (last {counted(len(career.form), 'game')})")
        if view.best_win and career.best_win:
            match, beaten = view.best_win
            lines.append(f"Best win: {bold(listed(beaten, 3))} at {whole(career.best_win.faced)}, #{match.number}")
    if view.best_titles:
        best = [f"{escape(name)} **{whole(standing.rating)}**" for name, standing in view.best_titles]
        lines.append(f"Best games: {' · '.join(best)}")
    if view.podiums:
        won = [f"{MEDALS[p.medal or 1]} {p.event}" + (f" (box {p.box})" if p.box else "") for p in view.podiums]
        lines.append(f"Podiums: {escape(listed(won, 5))}")
    footer = footer_of(
        view.ladder.name,
        view.system.title,
        tables.OF_ONE_TITLE if view.title else None,
        "shaded: uncertainty" if view.chart and now.deviation else None,
        "dashed: a season's end" if view.chart and view.chart.season_ends and not view.chart.by_game else None,
    )
    return _with_chart(card("Profile", lines, footer=footer), view.chart)


def _against(view: History, match: Match) -> str:
    lineup = match.lineup
    side = lineup.side_of(view.player.id) or 0
    if len(lineup.sides) > 2:
        return f"{ordinal(lineup.shape.places[side])} of {len(lineup.sides)}"
    rivals = listed([view.players[player].name for player in lineup.sides[1 - side]], 3)
    partners = [view.players[player].name for player in lineup.sides[side] if player != view.player.id]
    verb = VERBS[lineup.shape.seats[lineup.players.index(view.player.id)].outcome]
    return escape(f"{verb} {rivals}" + (f", with {listed(partners, 2)}" if partners else ""))


def _at_title(match: Match) -> str:
    return f" at {escape(shortened(match.title, _LONGEST_IN_A_LIST))}" if match.title else ""


def _mark(view: History, match: Match, after: Standing) -> str:
    lineup = match.lineup
    if len(lineup.sides) == 2:
        return _MARKS[after.cause]
    return MEDALS.get(lineup.shape.places[lineup.side_of(view.player.id) or 0], "🔹")


def history(view: History) -> Reply:
    lines, last_day = [bold(view.player.name)], None
    for match, after in view.lines:
        day = day_label(match.moment, view.zone)
        if day != last_day:
            lines.append(f"*{day}*")
        last_day = day
        change = f"{signed(after.rating - after.before)} → {whole(after.rating)}"
        played = _against(view, match) + _at_title(match)
        lines.append(f"{_mark(view, match, after)} #{match.number} {played} · {change}")
    footer = footer_of(view.ladder.name, counted(view.page.total, "match"), "/match shows the working", page=view.page)
    turn = partial(actions.TurnHistory, view.player.id, view.ladder.id)
    return Reply(card("History", lines, footer=footer), [pager(view.page, turn)])


def _meeting(view: Versus, match: Match) -> str:
    lineup = match.lineup
    if len(lineup.sides) == 2:
        return describe(lineup, lambda player: view.known[player].name, match.score)[:150]
    places = {player.name: lineup.shape.places[lineup.side_of(player.id) or 0] for player in view.players}
    return ", ".join(f"{name} {ordinal(place)}" for name, place in places.items()) + f" of {len(lineup.sides)}"


def versus(view: Versus) -> Reply:
    first, second = view.players
    ratings = [breakdown.before.rating for breakdown in view.stakes.results["win"]]
    wins, draws, losses = (view.scores.count(score) for score in (1.0, 0.5, 0.0))
    lines = [
        f"{colour} {bold(player.name)} {whole(rating)}"
        for colour, player, rating in zip(LEGEND, view.players, ratings, strict=True)
    ]
    if not view.scores:
        lines.append("They have not met yet.")
    elif draws:
        lines.append(f"## {wins} – {losses} · {draws} drawn")
    else:
        lines.append(f"## {wins} – {losses}")
    percent = whole(100 * view.expected)
    lines.append(f"Odds by {view.system.title}: **{percent}%** to **{100 - percent}%**")
    recent = []
    for match in reversed(view.recent):
        what = _meeting(view, match)
        recent.append(f"#{match.number} {escape(what)}{_at_title(match)} · {day_label(match.moment, view.zone)}")
    if details := _detail_lines(view.details, view.stakes.style):
        lines += [f"For {escape(first.name)}:", *details]
    fields = [("Stakes", stake_lines(view.stakes, first.name, second.name)), ("Last meetings", recent)]
    return _with_chart(card("Head to head", lines, fields, footer=view.ladder.name), view.chart)
