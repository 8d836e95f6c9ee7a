"""The words that people type in languages other than English. Adding a language means adding a `Words` here.

The names of months and weekdays are Babel's.
"""

from collections.abc import Mapping
from typing import NamedTuple

from bot.ratings.games import Result


class Words(NamedTuple):
    """One language's words. Each text is a list with commas, and a mapping has one under each English meaning."""

    days: Mapping[str, str]
    day_parts: Mapping[str, str]
    which: Mapping[str, str]  # These stand before or after a weekday.
    directions: Mapping[str, str]  # These stand before a length of time.
    counts: Mapping[str, str]
    units: Mapping[str, str]
    calendar: Mapping[str, str]  # Months and weekdays that Babel lacks.
    leading: str  # These may stand before a date, and add nothing to it.
    of: str  # Between a day, its month and its year.
    at: str  # Before a time of day.
    hours: str  # After a time of day, or a number of hours.
    o_clock: str  # After a time of day only.
    ordinals: str  # What follows the digits of a place, or of a day of the month.
    results: Mapping[Result, str]
    verbs: Mapping[Result, str]  # Between two sides. A slash parts the singular from the plural.
    split_verbs: Mapping[Result, str]  # The second side stands in place of the dots.
    versus: str
    joining: str  # "And".
    objects: str  # Between a result and the opponent's rating, or a verb and the opponent's name.
    score_signs: str  # Between a score's two numbers.
    before_score: str
    before_title: str  # Between a result and what was played.
    articles: str  # These may stand before a person's name.
    remarks: str  # A name that holds one of these has taken in a part of the sentence.
    prepositions: str  # So has one that goes on after one of these.
    walkovers: str  # Remarks that say that the game was not played.
    winners: str  # Remarks that come before the name of whoever won.
    places: str  # After the number of a place.
    turning: str  # Before the second name, these say that it may be the winner's.
    byes: str
    boards: str
    rounds: str
    points: str
    yes: str
    no: str
    also_names: str  # With a capital, each of these may be a player's name or a part of one.
    also_english: str  # These may be so even in small letters.


_GERMAN = Words(
    days={
        "now": "jetzt, gerade, gerade eben", "today": "heute", "yesterday": "gestern", "last night": "letzte nacht",
        "2 days ago": "vorgestern", "tomorrow": "morgen", "in 2 days": "übermorgen",
    },
    day_parts={
        "morning": "morgen, morgens, früh, vormittag, vormittags", "afternoon": "nachmittag, nachmittags",
        "evening": "abend, abends", "night": "nacht, nachts",
    },
    which={
        "last": "letzten, letzter, vergangenen, vorigen", "this": "diesen, dieser",
        "next": "nächsten, nächster, nächste, nächstes, kommenden, kommende",
    },
    directions={"ago": "vor", "in": "in, für"},
    counts={"1": "ein, eine, einem, einen, einer", "2": "zwei", "3": "drei"},
    units={
        "minute": "minute, minuten, min", "hour": "stunde, stunden, std", "day": "tag, tage, tagen",
        "week": "woche, wochen", "month": "monat, monate, monaten", "year": "jahr, jahre, jahren",
    },
    calendar={"jan": "jänner, jän", "mar": "mrz", "sat": "sonnabend"},
    leading="am, den, der, bis, zum",
    of="",
    at="um, gegen",
    hours="h",
    o_clock="uhr",
    ordinals="",
    results={
        "win": "sieg, gewonnen, gewinn", "draw": "remis, unentschieden", "loss": "niederlage, verloren, verlust",
    },
    verbs={
        "win": "schlägt/schlagen, schlug/schlugen, besiegt/besiegen, besiegte/besiegten, gewinnt gegen/gewinnen gegen, "
        "gewann gegen/gewannen gegen, siegt gegen/siegen gegen, siegte gegen/siegten gegen",
        "draw": "remis gegen, unentschieden gegen, spielt remis gegen/spielen remis gegen, "
        "spielte remis gegen/spielten remis gegen, spielt unentschieden gegen/spielen unentschieden gegen, "
        "spielte unentschieden gegen/spielten unentschieden gegen, remisiert gegen/remisieren gegen, "
        "remisierte gegen/remisierten gegen",
        "loss": "verliert gegen/verlieren gegen, verlor gegen/verloren gegen, unterliegt/unterliegen, "
        "unterlag/unterlagen, unterliegt gegen/unterliegen gegen, unterlag gegen/unterlagen gegen",
    },
    split_verbs={
        "win": "hat gegen … gewonnen/haben gegen … gewonnen, hat … geschlagen/haben … geschlagen, "
        "hat … besiegt/haben … besiegt",
        "draw": "hat gegen … remis gespielt/haben gegen … remis gespielt, "
        "hat gegen … unentschieden gespielt/haben gegen … unentschieden gespielt",
        "loss": "hat gegen … verloren/haben gegen … verloren, ist … unterlegen/sind … unterlegen",
    },
    versus="gegen, gg., gg",
    joining="und",
    objects="",
    score_signs="zu",
    before_score="mit",
    before_title="in",
    articles="",
    remarks="hat, haben, spielt, spielte, auf zeit, zweimal, knapp",
    prepositions="mit, durch, am, im, beim, nach",
    walkovers="kampflos",
    winners="sieger, siegerin, gewinner, gewinnerin",
    places="platz, rang",
    turning="für, durch, besiegt von, besiegte von",
    byes="spielfrei, freilos",
    boards="brett, tisch, platz, feld, spiel, partie",
    rounds="runde, spiel, partie",
    points="punkte, punkt, pkt",
    yes="ja, wahr",
    no="nein, falsch",
    also_names="remis, sieg, sieger, morgen, knapp",
    also_english="gg, hat",
)  # fmt: skip
_SPANISH = Words(
    days={
        "now": "ahora, ahora mismo", "today": "hoy, esta mañana", "this afternoon": "esta tarde",
        "tonight": "esta noche", "yesterday": "ayer", "last night": "anoche",
        "2 days ago": "anteayer, antier, antes de ayer", "tomorrow": "mañana", "in 2 days": "pasado mañana",
    },
    day_parts={
        "morning": "por la mañana, de la mañana, en la mañana", "afternoon": "por la tarde, de la tarde, en la tarde",
        "night": "por la noche, de la noche, en la noche",
    },
    which={"last": "pasado, último", "this": "este", "next": "próximo, próxima, que viene"},
    directions={"ago": "hace", "in": "en, dentro de, por, durante"},
    counts={"1": "un, una", "2": "dos", "3": "tres"},
    units={
        "minute": "minuto, minutos", "hour": "hora, horas", "day": "día, días", "week": "semana, semanas",
        "month": "mes, meses", "year": "año, años",
    },
    calendar={"sep": "setiembre"},
    leading="el, la, hasta, día",
    of="de, del",
    at="a las, a la, las",
    hours="h, hs, hrs, horas",
    o_clock="",
    ordinals="º, ª, °, .º, .ª, ro, do, to",
    results={
        "win": "victoria, ganada, ganado, gané, ganó", "draw": "tablas, empate, empatada, empatado, empaté, empató",
        "loss": "derrota, perdida, perdido, perdí, perdió",
    },
    verbs={
        "win": "gana a/ganan a, ganó a/ganaron a, le gana a/le ganan a, le ganó a/le ganaron a, "
        "ha ganado a/han ganado a, gana contra/ganan contra, ganó contra/ganaron contra, vence a/vencen a, "
        "venció a/vencieron a, derrota a/derrotan a, derrotó a/derrotaron a",
        "draw": "empata con/empatan con, empató con/empataron con, empata contra/empatan contra, "
        "empató contra/empataron contra, ha empatado con/han empatado con, tablas con, tablas contra, "
        "hace tablas con/hacen tablas con, hizo tablas con/hicieron tablas con",
        "loss": "pierde con/pierden con, pierde contra/pierden contra, pierde ante/pierden ante, "
        "perdió con/perdieron con, perdió contra/perdieron contra, perdió ante/perdieron ante, "
        "ha perdido con/han perdido con, ha perdido contra/han perdido contra, "
        "cae contra/caen contra, cayó contra/cayeron contra",
    },
    split_verbs={},
    versus="contra",
    joining="y",
    objects="a, con, ante",
    score_signs="a",
    before_score="por",
    before_title="en",
    articles="",
    remarks="juega, jugó, dos veces",
    prepositions="por, con, en",
    walkovers="",
    winners="ganador, ganadora",
    places="lugar, puesto",
    turning="por, para",
    byes="descansa, descanso, libre",
    boards="tablero, mesa, pista, cancha, partida, partido",
    rounds="ronda, partida",
    points="puntos, punto, ptos, pto",
    yes="sí, verdadero",
    no="falso",
    also_names="gana, gano, gane, cae, cayo, vence, contra, tablas, victoria, y, hoy, ayer",
    also_english="",
)  # fmt: skip
_FRENCH = Words(
    days={
        "now": "maintenant, à l'instant", "today": "aujourd'hui, aujourdhui, ce matin",
        "this afternoon": "cet après-midi", "this evening": "ce soir", "yesterday": "hier",
        "last night": "la nuit dernière", "2 days ago": "avant-hier", "tomorrow": "demain", "in 2 days": "après-demain",
    },
    day_parts={
        "morning": "matin, du matin", "afternoon": "après-midi, de l'après-midi", "evening": "soir, au soir, du soir",
    },
    which={"last": "dernier, passé", "this": "ce", "next": "prochain, prochaine"},
    directions={"ago": "il y a", "in": "dans, pour, pendant, d'ici"},
    counts={"1": "un, une", "2": "deux", "3": "trois"},
    units={
        "minute": "minute, minutes, min", "hour": "heure, heures, h", "day": "jour, jours",
        "week": "semaine, semaines", "month": "mois", "year": "an, ans, année, années",
    },
    calendar={},
    leading="le, la, l', jusqu'à, jusqu'au",
    of="",
    at="à, vers",
    hours="h, heure, heures",
    o_clock="",
    ordinals="er, re, ère, e, ème",
    results={
        "win": "victoire, gagné, gagnée, gain", "draw": "nulle, nul, match nul, partie nulle, égalité",
        "loss": "défaite, perdu, perdue, perte",
    },
    verbs={
        "win": "bat/battent, a battu/ont battu, gagne contre/gagnent contre, a gagné contre/ont gagné contre, "
        "l'emporte sur/l'emportent sur, l'emporte contre/l'emportent contre",
        "draw": "nulle contre, nulle avec, match nul contre, match nul avec, fait nulle contre/font nulle contre, "
        "fait nulle avec/font nulle avec, a fait nulle contre/ont fait nulle contre, "
        "a fait nulle avec/ont fait nulle avec, fait match nul contre/font match nul contre, "
        "fait match nul avec/font match nul avec, a fait match nul contre/ont fait match nul contre, "
        "a fait match nul avec/ont fait match nul avec, annule contre/annulent contre",
        "loss": "perd contre/perdent contre, a perdu contre/ont perdu contre, perd face à/perdent face à, "
        "a perdu face à/ont perdu face à, s'incline contre/s'inclinent contre, s'incline face à/s'inclinent face à, "
        "s'est incliné contre/se sont inclinés contre, s'est inclinée contre/se sont inclinées contre",
    },
    split_verbs={},
    versus="contre",
    joining="et",
    objects="avec, face à",
    score_signs="à",
    before_score="par, sur le score de",
    before_title="à",
    articles="",
    remarks="joue, deux fois",
    prepositions="par, avec, au, aux, en, dans",
    walkovers="",
    winners="vainqueur, gagnant, gagnante",
    places="place",
    turning="par, pour",
    byes="exempt, exempte",
    boards="échiquier, terrain, partie",
    rounds="ronde, partie",
    points="",
    yes="oui, vrai",
    no="non, faux",
    also_names="bat, victoire, gagné, gain, perdue, demain",
    also_english="bat, gain",
)  # fmt: skip
_PORTUGUESE = Words(
    days={
        "now": "agora, agora mesmo", "today": "hoje, esta manhã", "this afternoon": "esta tarde",
        "tonight": "esta noite", "yesterday": "ontem", "last night": "noite passada", "2 days ago": "anteontem",
        "tomorrow": "amanhã", "in 2 days": "depois de amanhã",
    },
    day_parts={
        "morning": "de manhã, da manhã, pela manhã", "afternoon": "à tarde, de tarde, da tarde",
        "night": "à noite, de noite, da noite",
    },
    which={
        "last": "passada, passado, última, último", "this": "esta, este, nesta, neste",
        "next": "próxima, próximo, que vem",
    },
    directions={"ago": "há, faz, atrás", "in": "em, daqui a, daqui, dentro de, por"},
    counts={"1": "um, uma", "2": "dois, duas", "3": "três"},
    units={
        "minute": "minuto, minutos", "hour": "hora, horas", "day": "dia, dias", "week": "semana, semanas",
        "month": "mês, meses", "year": "ano, anos",
    },
    calendar={},
    leading="o, a, no, na, em, até, dia",
    of="de",
    at="às, à",
    hours="h, hs, hrs, horas",
    o_clock="",
    ordinals="º, ª, °",
    results={
        "win": "vitória, venci, venceu, ganhei, ganhou", "draw": "empate, empatei, empatou",
        "loss": "derrota, perdi, perdeu",
    },
    verbs={
        "win": "vence/vencem, venceu/venceram, derrotou/derrotaram, ganha de/ganham de, ganha do/ganham do, "
        "ganha da/ganham da, ganhou de/ganharam de, ganhou do/ganharam do, ganhou da/ganharam da, "
        "ganhou contra/ganharam contra, venceu contra/venceram contra",
        "draw": "empata com/empatam com, empatou com/empataram com, empatou contra/empataram contra",
        "loss": "perde para/perdem para, perde pra/perdem pra, perde pro/perdem pro, perde de/perdem de, "
        "perde do/perdem do, perde da/perdem da, perdeu para/perderam para, perdeu pra/perderam pra, "
        "perdeu pro/perderam pro, perdeu de/perderam de, perdeu do/perderam do, perdeu da/perderam da, "
        "perdeu contra/perderam contra",
    },
    split_verbs={},
    versus="contra, x, ×",
    joining="e",
    objects="o, a, com, para",
    score_signs="x, ×, a",
    before_score="por, de",
    before_title="em",
    articles="o, a, os, as",
    remarks="joga, jogou, duas vezes",
    prepositions="por, com, no, na, nos, em",
    walkovers="w.o, w.o., wo",
    winners="vencedor, vencedora",
    places="lugar, colocado, colocada",
    turning="por, para, pra, pro, pelo, pela",
    byes="folga",
    boards="tabuleiro, mesa, quadra, jogo, partida",
    rounds="rodada, jogo, partida",
    points="pontos, ponto",
    yes="sim, verdadeiro",
    no="não, falso",
    also_names="vence, contra, vitória, x, e, agora, wo",
    also_english="x, ×",
)  # fmt: skip
BY_CODE = {"de": _GERMAN, "es": _SPANISH, "fr": _FRENCH, "pt-BR": _PORTUGUESE}
