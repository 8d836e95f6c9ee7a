"""Profiles, histories and head-to-heads."""

from functools import partial
from statistics import fmean

import discord

from bot.figures import plain, signed, whole
from bot.formats.lineups import describe
from bot.formats.scores import MAX_SETS
from bot.formats.times import day_label
from bot.ladder.replay import Standing
from bot.ladder.statistics import Career, SidesAndPoints
from bot.ladder.styles import Style
from bot.language import Phrase, tr, tr_count
from bot.render.charts import LEGEND, Chart, rating_lines
from bot.services.viewing.profiles import History, Profile, Versus
from bot.storage.events import Placing
from bot.storage.matches import Match
from bot.storage.standings import Section
from bot.ui import actions, tables
from bot.ui.cards import Reply, card, footer_of, pager
from bot.ui.challenges import stake_lines
from bot.ui.text import bold, escape
from bot.words import MEDALS, capitalised, listed, ordinal, shortened, with_label

_LONGEST_IN_A_LIST = 30  # Of a title.
_MOST_SETS_WON = MAX_SETS // 2 + 1  # A larger score is that of a single set.
_LETTERS = {
    1.0: Phrase("W", context="stands for win"),
    0.5: Phrase("D", context="stands for draw"),
    0.0: Phrase("L", context="stands for loss"),
}
# Lines of a player's history, under the player's name: alone, and with partners.
_AGAINST = {
    1.0: (Phrase("beat {rivals}"), Phrase("beat {rivals}, with {partners}")),
    0.5: (Phrase("drew with {rivals}"), Phrase("drew with {rivals}, with {partners}")),
    0.0: (Phrase("lost to {rivals}"), Phrase("lost to {rivals}, with {partners}")),
}
_MARKS = {1.0: "🟢", 0.5: "⚪", 0.0: "🔴"}
_UNRANKED = {
    Section.QUALIFYING: Phrase("not yet ranked"),
    Section.INACTIVE: Phrase("inactive"),
    Section.VISITOR: Phrase("visitor"),
    Section.RETIRED: Phrase("retired"),
}


def _with_chart(embed: discord.Embed, chart: Chart | None) -> Reply:
    return Reply(embed, picture=rating_lines(chart) if chart else None)


def _streak(career: Career) -> str:
    newest = career.form[-1]
    if newest.rivals > 1:
        return tr("{place} place × {times}", place=ordinal(newest.place), times=career.streak)
    if newest.after.cause == 1:
        return tr_count("{count} win", "{count} wins", career.streak)
    if newest.after.cause == 0:
        return tr_count("{count} loss", "{count} losses", career.streak)
    return tr_count("{count} draw", "{count} draws", career.streak)


def _form(career: Career) -> str:
    marks = [
        ordinal(finish.place) if finish.rivals > 1 else str(_LETTERS[finish.after.cause]) for finish in career.form
    ]
    return " ".join(marks) if any(finish.rivals > 1 for finish in career.form) else "".join(marks)


def _headline(view: Profile) -> str:
    headline = f"## {whole(view.now.rating)}"
    if view.now.deviation:
        headline += f" ± {whole(view.now.deviation)}"
    if view.place and view.place.rank:
        headline += " · " + tr("rank {rank}", rank=view.place.rank)
    elif view.place:
        headline += f" · {_UNRANKED[view.place.section]}"
    return headline


def _detail_lines(details: SidesAndPoints, style: Style) -> list[str]:
    records = zip(style.sides, (details.at_home, details.away), strict=True) if style.shows_sides else ()
    lines = [
        with_label(capitalised(str(side.phrase)), f"**{tables.record(*record)}**")
        for side, record in records
        if any(record)
    ]
    if details.points:
        scored, conceded = map(plain, details.points)
        if style.plays_sets and details.most_points <= _MOST_SETS_WON:
            lines.append(tr("Sets: **{won}** won, **{lost}** lost", won=scored, lost=conceded))
        else:
            lines.append(tr("Points: **{scored}** for, **{conceded}** against", scored=scored, conceded=conceded))
    return lines


def _record_lines(view: Profile) -> list[str]:
    now = view.now
    record = tables.record(now.wins, now.draws, now.losses)
    record = tr_count("**{record}** in {count} game", "**{record}** in {count} games", now.games, record=record)
    if not (view.career and (places := view.career.field_places)):
        return [tr("Record: {record}", record=record)]
    return [
        tr("Rival by rival: {record}", record=record),
        tr(
            "Free-for-all: **won {wins} of {total}**, average place {place}",
            wins=places.count(1),
            total=len(places),
            place=plain(fmean(places), 1),
        ),
    ]


def _career_lines(view: Profile, career: Career) -> list[str]:
    lines = [tr("Streak: **{streak}**", streak=_streak(career)), tr("Form: **{form}** ← newest", form=_form(career))]
    if career.performance is not None:
        lines.append(
            tr_count(
                "Performance: **{rating}** (last {count} game)",
                "Performance: **{rating}** (last {count} games)",
                len(career.form),
                rating=career.performance,
            )
        )
    if view.best_win and career.best_win:
        match, beaten = view.best_win
        names, rating = bold(listed(beaten, 3)), whole(career.best_win.faced)
        lines.append(tr("Best win: {names} at {rating}, #{number}", names=names, rating=rating, number=match.number))
    return lines


def _podium(placing: Placing) -> str:
    event = tr("{event} (box {number})", event=placing.event, number=placing.box) if placing.box else placing.event
    return f"{MEDALS[placing.medal or 1]} {event}"


def profile(view: Profile) -> Reply:
    now, player = view.now, view.player
    is_guest = not (player.discord_id or player.forgotten)
    lines = [tr("{name} (guest)", name=bold(player.name)) if is_guest else bold(player.name), _headline(view)]
    if view.tags:
        lines[0] += f" · {escape(', '.join(view.tags))}"
    if view.title:
        lines[0] += " · " + tr("at {title}", title=bold(view.title.name))
    if view.system.is_provisional(now.games, now.deviation):
        lines.append(tr("Provisional"))
    if view.needs:
        lines.append(escape(view.needs))
    lines.append(tr("Peak: **{rating}**", rating=whole(now.peak)))
    lines += _record_lines(view)
    lines += _detail_lines(view.details, view.style)
    if view.career:
        lines += _career_lines(view, view.career)
    if view.best_titles:
        best = [f"{escape(name)} **{whole(standing.rating)}**" for name, standing in view.best_titles]
        lines.append(tr("Best games: {titles}", titles=" · ".join(best)))
    if view.podiums:
        lines.append(tr("Podiums: {events}", events=escape(listed(list(map(_podium, view.podiums)), 5))))
    footer = footer_of(
        view.ladder.name,
        str(view.system.title),
        str(tables.OF_ONE_TITLE) if view.title else None,
        tr("shaded: uncertainty") if view.chart and now.deviation else None,
        tr("dashed: a season's end") if view.chart and view.chart.season_ends and not view.chart.by_game else None,
    )
    return _with_chart(card(tr("Profile"), lines, footer=footer), view.chart)


def _against(view: History, match: Match) -> str:
    lineup = match.lineup
    side = lineup.side_of(view.player.id) or 0
    if len(lineup.sides) > 2:
        return tr("{place} of {total}", place=ordinal(lineup.shape.places[side]), total=len(lineup.sides))
    rivals = listed([view.players[player].name for player in lineup.sides[1 - side]], 3)
    partners = [view.players[player].name for player in lineup.sides[side] if player != view.player.id]
    alone, together = _AGAINST[lineup.shape.seats[lineup.players.index(view.player.id)].outcome]
    return escape(
        together.format(rivals=rivals, partners=listed(partners, 2)) if partners else alone.format(rivals=rivals)
    )


def _with_title(result: str, match: Match) -> str:
    if not match.title:
        return result
    return tr("{result} at {title}", result=result, title=escape(shortened(match.title, _LONGEST_IN_A_LIST)))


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
        played = _with_title(_against(view, match), match)
        lines.append(f"{_mark(view, match, after)} #{match.number} {played} · {change}")
    total = tr_count("{count} match", "{count} matches", view.page.total)
    footer = footer_of(view.ladder.name, total, tr("/match shows the working"), page=view.page)
    turn = partial(actions.TurnHistory, view.player.id, view.ladder.id)
    return Reply(card(tr("History"), lines, footer=footer), [pager(view.page, turn)])


def _meeting(view: Versus, match: Match) -> str:
    lineup = match.lineup
    if len(lineup.sides) == 2:
        return describe(lineup, lambda player: view.known[player].name, match.score)[:150]
    places = {player.name: lineup.shape.places[lineup.side_of(player.id) or 0] for player in view.players}
    both = ", ".join(f"{name} {ordinal(place)}" for name, place in places.items())
    return tr("{places} of {total}", context="Ann 1st, Bob 3rd of 4", places=both, total=len(lineup.sides))


def versus(view: Versus) -> Reply:
    first, second = view.players
    ratings = [breakdown.before.rating for breakdown in view.stakes.results["win"]]
    wins, draws, losses = (view.scores.count(score) for score in (1.0, 0.5, 0.0))
    lines = [
        f"{colour} {bold(player.name)} {whole(rating)}"
        for colour, player, rating in zip(LEGEND, view.players, ratings, strict=True)
    ]
    if not view.scores:
        lines.append(tr("They have not met yet."))
    elif draws:
        lines.append(f"## {wins} – {losses} · " + tr_count("{count} drawn", "{count} drawn", draws))
    else:
        lines.append(f"## {wins} – {losses}")
    percent = whole(100 * view.expected)
    lines.append(
        tr(
            "Odds by {system}: **{first}%** to **{second}%**",
            system=view.system.title,
            first=percent,
            second=100 - percent,
        )
    )
    recent = []
    for match in reversed(view.recent):
        what = _with_title(escape(_meeting(view, match)), match)
        recent.append(f"#{match.number} {what} · {day_label(match.moment, view.zone)}")
    if details := _detail_lines(view.details, view.stakes.style):
        lines += [tr("For {name}:", name=escape(first.name)), *details]
    fields = [(tr("Stakes"), stake_lines(view.stakes, first.name, second.name)), (tr("Last meetings"), recent)]
    return _with_chart(card(tr("Head to head"), lines, fields, footer=view.ladder.name), view.chart)
