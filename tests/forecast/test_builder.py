"""The number of foes that comes closest to a risk, and the line that saves them."""

import random

import pytest
from forecast_fights import table

from rollkeeper.forecast.preparation.count_search import PLAYED_MARGIN, CountForecast, CountSearch
from rollkeeper.odds.watching import Watcher

PARTY = "add Hero level=3 max_hp=25 melee=60 weapon=d8 --count 2"
THUG = "Thug max_hp=14 melee=50 weapon=d8"


@pytest.mark.parametrize(("of", "key"), [("lose", "lose"), ("death", "any_death"), ("drop", "any_drop")])
def test_the_builder_names_the_number_whose_risk_is_closest(of, key):
    result = (
        table("ettes", "add Hero max_hp=90 melee=60 --count 3")
        .do(f"encounter build {THUG} --risk 30 --of {of} --fights 500")
        .result
    )
    risks = [row[key] for row in result["rows"]]
    assert [row["count"] for row in result["rows"]] == list(range(1, len(risks) + 1))
    assert risks[0] < 0.3 < risks[-1]
    assert abs(risks[result["count"] - 1] - 0.3) == min(abs(risk - 0.3) for risk in risks)


def test_a_row_of_the_builder_is_the_forecast_of_that_encounter():
    campaign = table("ettes", PARTY, "encounter add Alley Chief max_hp=40 melee=40")
    rows = campaign.do(f"encounter build {THUG} --with Alley --most 2 --tactics focus").result["rows"]
    campaign.do(f"encounter add Alley {THUG} --count 2")
    assert rows[1]["win"] == pytest.approx(campaign.do("forecast Alley --tactics focus").result["win"], abs=0.02)
    assert rows[0]["win"] > rows[1]["win"] + 0.1


@pytest.mark.parametrize(("foe", "advice"), [("mook", "No number up to 1 reaches it"), ("boss", "Even one is riskier")])
def test_the_builder_says_when_no_number_fits(foe, advice):
    assert advice in table("ettes", PARTY).do(f"encounter build {foe} --risk 30% --fights 300 --most 1").log[0]


def test_when_all_risks_tie_at_nothing_the_builder_recommends_no_number():
    reply = table("ettes", "add Hero max_hp=900 melee=90 --count 3").do("encounter build mook --most 3 --fights 10")
    assert [row["risk"] for row in reply.result["rows"]] == [0, 0, 0]
    assert [reply.result[key] for key in ("count", "reached", "close", "save")] == [3, False, [], None]
    assert reply.log[0].startswith("There is no number to recommend")


@pytest.mark.parametrize(
    ("game", "party", "foe", "flags"),
    [
        ("ettes", PARTY, 'Rat mook "weapon=claw: 4"', "--tactics focus"),
        ("ettes", PARTY, "Rat mook", "--foe-tactics default"),
        ("cphera", "add Hero max_hp=30 speed=8 weapon=d8 --count 2", "Orc primary=strength weapon=d6", ""),
    ],
)
def test_what_the_line_saves_forecasts_at_the_risk_that_was_shown(game, party, foe, flags):
    gate = "encounter add Gate Chief max_hp=25 speed=4 weapon=d6 --count 2 --foe-tactics focus"
    campaign = table(game, party, gate)
    built = campaign.do(f"encounter build {foe} --with Gate --of drop --risk 40 --most 3 --fights 200 {flags}").result
    labels = [campaign.do(built["save"]).result["encounter"]]
    labels.append(campaign.call("encounter add", **built["saving"] | {"label": "Again"}).result["encounter"])
    for label in labels:
        forecast = campaign.call("forecast", encounter=label, fights=200).result
        assert 0 < forecast["any_drop"] == built["risk"] < 1
        assert forecast["tactics"] == built["tactics"]


def test_the_builder_shows_rough_answers_that_recommend_nothing_and_ends_on_a_full_sample():
    campaign, rough, shares = table("ettes", "add Hero max_hp=40 melee=60 --count 4"), [], []
    final = campaign.do(f"encounter build {THUG} --risk 20", progress=Watcher(shares.append, rough.append)).result
    fights = {row["count"]: row["fights"] for row in final["rows"]}
    assert fights[final["count"]] == 10_000 > fights[1]
    assert {final["count"] - 1, final["count"] + 1} & fights.keys()
    assert len(rough) >= len(fights)
    assert not any(answer.result["save"] for answer in rough)
    assert shares == sorted(shares)


def searched(risks, wanted, seed):
    """The search, on numbers whose true risks are known, with the fights that it played."""
    trials, played = {}, 0
    while True:
        search = CountSearch(trials, wanted, len(risks))
        if not (step := (count, 25) if (count := search.next_count()) else search.next_sample()):
            return search, played
        count, fights = step
        rng = random.Random(f"{seed} {count}")
        risk = sum(rng.random() < risks[count - 1] for _ in range(fights)) / fights
        trials[count], played = CountForecast(risk, risk, fights, True), played + fights


@pytest.mark.parametrize("wanted", [0.05, 0.1, 0.33, 0.5])
@pytest.mark.parametrize("steepness", [1.3, 2, 5])
def test_the_search_names_a_number_within_its_margin_of_the_closest_risk_with_few_fights(wanted, steepness):
    risks = [1 / (1 + steepness ** (13 - count)) for count in range(1, 21)]
    closest = min(abs(risk - wanted) for risk in risks)
    runs = [searched(risks, wanted, seed) for seed in range(20)]
    misses = [
        min(abs(risks[count - 1] - wanted) for count in (each.best, *each.rivals())) - closest for each, _ in runs
    ]
    assert sum(miss <= PLAYED_MARGIN for miss in misses) >= 19
    assert sum(played for _, played in runs) / len(runs) < 20 * 2_500 / 7


def best_of(risks, wanted, fights=None):
    search = CountSearch(
        {count: CountForecast(risk, risk, fights, False) for count, risk in enumerate(risks, 1)}, wanted, 20
    )
    return search.best, search.rivals()


def test_of_numbers_that_tie_the_builder_takes_the_one_next_to_the_wanted_risk():
    assert best_of([0, 0, 0, 0.9], 0.1) == (3, [])
    assert best_of([0, 0, 0.01], 0) == (2, [])
    assert best_of([0.2, 1, 1], 0.9) == (2, [])
    assert best_of([0.25, 0.75], 0.5) == (1, [2])


def test_a_number_that_the_margin_cannot_tell_from_the_best_is_named():
    assert best_of([0, 0.07, 0.14, 0.6], 0.1, fights=200) == (2, [3])
    assert best_of([0, 0.09, 0.14, 0.6], 0.1, fights=10_000) == (2, [])


def test_a_sample_that_cannot_tell_many_numbers_apart_says_so_first():
    campaign = table("ettes", "add Kara max_hp=30 melee=70 weapon=d8")
    reply = campaign.do("encounter build Rat max_hp=2 melee=30 weapon=d4 --risk 50 --fights 3")
    assert len(reply.result["close"]) > 3
    assert reply.log[0].startswith("These fights are too few to tell")


@pytest.mark.parametrize(("game", "is_told"), [("cphera", True), ("ettes", False)])
def test_the_builder_says_when_the_party_falls_with_hp_left(game, is_told):
    reply = table(game, "add Mira max_hp=30").do("encounter build Wolf max_hp=10 --most 3 --fights 60")
    assert ("falls with HP left" in reply.reports[0].note) is is_told
