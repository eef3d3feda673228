"""Seeded fights, paired comparisons, figures that sharpen, and what a fight costs."""

from collections import Counter
from random import Random

import pytest
from forecast_fights import table

from rollkeeper.dice.readings import Pool
from rollkeeper.dice.streams import Streams
from rollkeeper.forecast import methods
from rollkeeper.forecast.costs import spent, stocks
from rollkeeper.forecast.paired import mean_difference
from rollkeeper.forecast.plan import wilson_margin
from rollkeeper.forecast.played import Matchup, play_fight
from rollkeeper.forecast.reports import forecast_reports
from rollkeeper.forecast.tactics import ChosenTactics
from rollkeeper.odds.watching import Watcher

DUEL = "add Kara max_hp=9 melee=60 weapon=d8", "add Guard max_hp=9 melee=55 weapon=d8 --foe"


def matchup(*lines):
    own = table("ettes", *lines)._table
    return Matchup(own.game, own.state(), ChosenTactics(), seed=1)


def test_the_dice_of_one_roll_and_of_the_next_are_fair_and_independent():
    within, across = Counter(), Counter()
    for number in range(7_200):
        dice = Streams(str(number))
        within[dice.read(Pool(2, 6), None, "damage")] += 1
        across[dice.read(Pool(1, 6), None, "check") + dice.read(Pool(1, 6), None, "check")] += 1
    expected = {total: 200 * (6 - abs(total - 7)) for total in range(2, 13)}
    for counts in (within, across):
        # The 99.9th percentile of chi-squared with ten degrees of freedom.
        assert sum((counts[total] - mean) ** 2 / mean for total, mean in expected.items()) < 29.6


def test_a_fight_depends_only_on_the_seed_its_number_and_its_leg():
    one, other = matchup(*DUEL), matchup(*DUEL)
    fights = [one(number) for number in range(12)]
    assert fights == [other(number) for number in reversed(range(12))][::-1]
    for seed, leg in ((2, 0), (1, 1)):
        assert fights != [play_fight(one.tactics, one.lineup, seed, number, leg=leg) for number in range(12)]


def test_the_state_after_a_fight_has_the_fate_of_the_fallen():
    duel = matchup(*DUEL)
    outcomes = [play_fight(duel.tactics, duel.lineup, 1, number, keep_state=True) for number in range(30)]
    assert all(each.state.fight is None for each in outcomes)
    fates = {(each.state.creatures["Kara"].status, each.figures["win"], each.figures["any_death"]) for each in outcomes}
    assert fates == {("up", True, False), ("stable", False, False), ("dead", False, True)}


def test_variants_share_their_dice_so_that_a_difference_has_a_narrow_margin():
    variants = matchup(*DUEL), matchup(*DUEL, "set Kara melee=64")
    base, better = ([variant(number).figures["win"] for number in range(150)] for variant in variants)
    difference = mean_difference([one - other for one, other in zip(better, base, strict=True)])
    assert difference.margin < wilson_margin(sum(base) / 150, 150) * 0.7


def test_the_margin_of_a_difference_holds_the_truth_nineteen_times_in_twenty():
    rng = Random(1)
    estimates = [mean_difference(rng.choices((1, -1, 0), (8, 3, 89), k=200)) for _ in range(400)]
    assert 0.93 <= sum(abs(value - 0.05) <= margin for value, margin in estimates) / 400 <= 0.99


def test_a_forecast_sharpens_and_is_the_same_whether_it_is_watched_or_served():
    campaign, line, seen = table("ettes", *DUEL), "forecast --method played --fights 60", []
    reply = campaign.do(line, progress=Watcher(lambda _: None, seen.append, is_serving=True))
    assert reply.result == campaign.do(line).result
    sizes = [each.result["fights"] for each in seen]
    assert sizes == sorted(set(sizes))
    assert sizes[0] == 2
    assert seen[0].result.keys() == reply.result.keys()
    assert seen[0].result["margin"] > reply.result["margin"]
    assert "give or take" in reply.log[0]


def test_whoever_watches_an_exact_forecast_gets_a_rough_one_first():
    campaign, seen = table("ettes", *DUEL), []
    result = campaign.do("forecast", progress=Watcher(lambda _: None, seen.append)).result
    assert (result["exact"], [each.result["exact"] for each in seen]) == (True, [False])
    assert result == campaign.do("forecast").result


@pytest.mark.parametrize("method", ["exact", "simulated", "played"])
def test_every_method_gives_the_hp_that_the_party_loses_and_leaves_out_its_allies(method):
    campaign = table("ettes", *DUEL, "damage Kara 3", "add Dog max_hp=1 side=ally")
    reply = campaign.do(f"forecast --method {method} --fights 20")
    kara, _, dog = reply.result["creatures"]
    assert reply.result["costs"] == kara["costs"]
    assert kara["costs"]["hp"] == pytest.approx(6 - kara["hp"])
    assert (dog["side"], dog["costs"]["hp"] > 0) == ("ally", True)
    assert "the help of Dog" in reply.log[0]


def test_mana_daily_uses_and_items_are_told_apart():
    lines = "rule abilities book", 'add Sela class=sorcerer level=3 spellcasting=60 "items=2 healing potions"'
    campaign = table("ettes", *lines, "damage Sela 9")
    game, before = campaign._table.game, campaign._table.state().creatures["Sela"]
    for line in ('use Sela "healing potion"', "set Sela mana=1", 'set Sela "uses_left=mana leech 0"'):
        campaign.do(line)
    had = {each.key: each for each in stocks(game, before)}
    costs = {had[key].kind: amount for key, amount in spent(game, before, campaign._table.state().creatures["Sela"])}
    assert costs == {"mana": had["mana"].left - 1, "daily_uses": 1, "items": 1}


def test_no_exact_sum_is_tried_for_a_duel_of_real_characters(monkeypatch):
    monkeypatch.setattr(methods, "enumerate_fight", None)
    campaign = table("ettes", "rule abilities book", "add Kara class=fighter", "add Guard max_hp=20 --foe")
    assert campaign.do("forecast --fights 2 --tactics plain --foe-tactics plain").result["method"] == "played"


def test_the_report_gives_the_wider_margin_of_the_other_chances_when_the_win_is_near_certain():
    lines = "add Kara max_hp=500 melee=90", "add Bo max_hp=1", "add Guard max_hp=20 --foe"
    reply = table("ettes", *lines).do("forecast --method played --fights 40")
    assert reply.result["win"] == 1
    assert "8.8 points for the win, and up to" in reply.reports[0].note


def test_each_unused_ability_is_named_under_its_reason():
    result = table("ettes", *DUEL).do("forecast").result
    result["used"] = [{"name": "Kara", "ability": "Cleave", "times": 1}]
    rows = [("Guard", "Cleave", "map", "needs a map (of hexes)"), ("Guard", "Castle", "map", "needs a map")]
    rows += [("Kara", "Castle", "map", "needs a map"), ("Kara", "Rage", "held", "held back")]
    result["unused"] = [dict(zip(("name", "ability", "reason", "why"), row, strict=True)) for row in rows]
    reports = {report.title: report.rows for report in forecast_reports(result)}
    assert reports["Unused"] == [("Needs a map", "Castle"), ("Held back", "Rage")]
    assert reports["Unused by the foes"] == [("Needs a map", "Cleave, Castle")]
