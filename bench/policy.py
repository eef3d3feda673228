"""The default policy beside plain attacks, for every path: the same characters and foes, on the same dice."""

import time
from random import Random
from statistics import fmean, stdev

from bench.figures import Figure, duration
from bench.real_party import real_party
from rollkeeper import Campaign
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.played import Matchup
from rollkeeper.forecast.policy.playbook import playbook_of
from rollkeeper.forecast.tactics import PLAIN, ChosenTactics, tactics_of
from rollkeeper.games.ettes.abilities import LIBRARY
from tests.random_characters import build_at_random

LEVELS = (1, 6, 12)
FOES = 3
"""Standard ones, against two characters: enough that plain attacks often lose."""
SKILLS = {"druid": "spellcasting", "sorcerer": "spellcasting", "witch": "spellcasting", "hunter": "ranged"}


def pair(class_key, path, level, seed):
    """Two random legal characters of a path, who raise the skill that their class fights with."""
    campaign, rng = Campaign.scratch("ettes", seed=seed), Random(f"{path} {level} {seed}")
    campaign.do("rule abilities book")
    for name in ("Ada", "Bran"):
        build_at_random(campaign, name, rng, level=level, prefer={class_key, path, SKILLS.get(class_key, "melee")})
    campaign.do(f"muster {FOES} Raider standard")
    return campaign._table


def lead_in(matchup, outcome):
    """The share of its HP that the party has left, less the foes' share of theirs. It runs from -1 to 1."""
    foes = matchup.lineup.side(foe=True)
    theirs = sum(outcome.ending.hp[place] for place in foes) / sum(matchup.lineup.creatures[p].max_hp for p in foes)
    return outcome.figures["party_hp"] - theirs


def fought(table, party, fights):
    matchup = Matchup(table.game, table.state(), ChosenTactics(frozenset(party)), 1)
    return [(outcome.figures["win"], lead_in(matchup, outcome)) for outcome in map(matchup, range(fights))]


def against_plain(class_key, path, level, builds, fights):
    tables = [pair(class_key, path, level, seed) for seed in range(builds)]
    plain, ours = ([each for table in tables for each in fought(table, party, fights)] for party in ([PLAIN], []))
    gains = [lead - plain_lead for (_, lead), (_, plain_lead) in zip(ours, plain, strict=True)]
    gain, margin = fmean(gains), 1.96 * stdev(gains) / len(gains) ** 0.5
    wins = " against ".join(f"{fmean(won for won, _ in each):.0%}" for each in (ours, plain))
    measured = f"wins {wins}; lead in HP {gain * 100:+.0f} ± {margin * 100:.0f} points"
    return Figure(f"{class_key}, {path}, level {level}: policy against plain", measured, "a gain", gain > margin)


def planning():
    table = real_party()._table
    playbook_of.cache_clear()
    start = time.process_time()
    _ = tactics_of(table.game)(table.game, ChosenTactics()).policy(Lineup(table.state()).state).prepared
    seconds = time.process_time() - start
    return Figure("The plan for four level 6 characters against six", duration(seconds), "under 1 s", seconds < 1)


def run(tiny, *words):
    yield planning()
    book = LIBRARY.edition(with_book=True).book
    paths = [(key, path) for key in book.keys_of("class") for path in book[key].facts.paths]
    for key, path in [each for each in paths if set(words) <= set(each)][: 1 if tiny else None]:
        for level in LEVELS[:1] if tiny else LEVELS:
            yield against_plain(key, path, level, *((1, 2) if tiny else (3, 12)))
