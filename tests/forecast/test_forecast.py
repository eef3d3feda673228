"""What `forecast` answers, and what it says of its answer."""

import subprocess
import sys

import numpy as np
import pytest
from forecast_fights import GAMES, disagreements, model_of, table
from hypothesis import given, settings
from hypothesis import strategies as st

from rollkeeper import Campaign, Refusal
from rollkeeper.campaign import read_line
from rollkeeper.core.request import Seat
from rollkeeper.forecast.tables import simulation
from rollkeeper.forecast.tables.lookup import Ids, Lookup
from rollkeeper.forecast.tactics import PLAIN, tactics_of
from rollkeeper.games import find_game
from rollkeeper.text.completion import completions

PLAINLY = "forecast --tactics plain --foe-tactics plain"
SKIRMISH = {
    "ettes": (
        "add Hero level=5 max_hp=40 melee=60 medicine=80 weapon=d8 --count 3",
        "add Thug level=5 max_hp=35 melee=55 weapon=d8 --foe --count 4",
    ),
    "cphera": (
        "add Hero max_hp=20 speed=4 endurance=6 agility=4 heal_bonus=14 weapon=1d8 --count 4",
        "add Thug max_hp=18 speed=4 weapon=1d8 --foe --count 5",
    ),
}


def words(reply):
    return " ".join([*reply.log, *(report.note for report in reply.reports)])


@pytest.mark.parametrize("game", GAMES)
def test_a_large_fight_is_simulated_to_one_point_and_labelled(game):
    reply = table(game, *SKIRMISH[game]).do("forecast")
    result = reply.result
    assert (result["exact"], result["method"], result["fights"], result["seed"]) == (False, "simulated", 10_000, 1)
    assert 0.005 < result["margin"] <= 0.01
    assert result["win"] + result["lose"] + result["endless"] == pytest.approx(1)
    assert result["all_dead"] <= result["lose"] <= result["any_drop"] >= result["any_death"]
    assert "Simulated: 10,000 fights, seed 1" in words(reply)
    assert "Position" in " ".join(result["left_out"])


@pytest.mark.parametrize("game", GAMES)
def test_one_seed_gives_one_answer_and_the_campaign_is_left_alone(game):
    campaign, twin = table(game, *SKIRMISH[game]), table(game, *SKIRMISH[game])
    first, again, other = (campaign.call("forecast", seed=seed, fights=500).result for seed in (5, 5, 6))
    assert first == again
    assert first["creatures"] != other["creatures"]
    assert campaign.do("fight start").rolls == twin.do("fight start").rolls


def test_the_margin_holds_the_exact_chance_nineteen_times_in_twenty():
    campaign = table("cphera", "add Kara max_hp=1 speed=4 weapon=1d6", "add Guard max_hp=1 speed=4 weapon=1d6 --foe")
    samples = [campaign.call("forecast", method="simulated", seed=seed, fights=200).result for seed in range(150)]
    inside = sum(abs(each["win"] - 591 / 1160) <= each["margin"] for each in samples)
    assert 135 <= inside < 150


@pytest.mark.parametrize(
    ("game", "setup", "tactic", "figure", "way"),
    [
        ("ettes", "show", "focus", "win", 1),
        ("ettes", "show", "power-strike", "win", 1),
        ("ettes", "set party max_hp=70", "aid", "any_death", -1),
        ("ettes", "effect party prone", "stand", "win", 1),
        ("cphera", "show", "focus", "win", 1),
        ("cphera", "set party max_hp=26", "aid", "any_death", -1),
        ("cphera", "effect party prone", "stand", "win", 1),
        ("cphera", "show", "strain", "win", 1),
    ],
)
def test_each_tactic_helps_the_side_that_has_it(game, setup, tactic, figure, way):
    campaign = table(game, *SKIRMISH[game], setup)
    fights = 4_000 if tactic in model_of(game).coverage.tactics else 100
    plain = campaign.call("forecast", fights=4_000).result
    ours = campaign.call("forecast", tactics=tactic, fights=fights).result
    assert (ours[figure] - plain[figure]) * way > 0.04
    assert ours["tactics"] == {"party": [tactic], "foes": ["plain"]}
    assert tactics_of(find_game(game)).meanings[tactic] in " ".join(ours["assumed"])


@pytest.mark.parametrize("game", GAMES)
def test_the_foes_have_tactics_of_their_own(game):
    campaign = table(game, *SKIRMISH[game])
    assert campaign.do("forecast --foe-tactics focus").result["win"] < campaign.do("forecast").result["win"] - 0.04


@pytest.mark.parametrize("game", GAMES)
def test_every_tactic_is_offered_for_completion(game):
    empty = table(game)._table
    offers = completions("forecast --tactics ", empty.commands, empty.game, empty.state())
    assert {offer.text.strip() for offer in offers} == {PLAIN, *tactics_of(find_game(game)).meanings}


@pytest.mark.parametrize("count", [1, 5])
def test_a_fight_that_cannot_end_is_reported_as_that_with_its_cause(count):
    campaign = table("cphera", f"add Hero max_hp=9 --count {count}", "add Thug max_hp=9 --foe")
    reply = campaign.do(f"{PLAINLY} --fights 99")
    assert (reply.result["endless"], reply.result["win"], reply.result["rounds"]) == (1, 0, None)
    assert "This fight cannot end" in words(reply)
    assert "one would cost strain" in words(reply)


def test_a_fight_that_may_stall_gives_the_share_that_does():
    campaign = table("cphera", "add Kara max_hp=1 speed=4 weapon=1d6", "add Guard max_hp=1 weapon=1d6 --foe")
    campaign.do("fight start Kara,Guard")
    campaign.do("set Kara speed=3")
    campaign.do("effect Kara haste speed=+1 --rounds 1")
    results = [campaign.do(f"{PLAINLY} --method {each} --fights 2000").result for each in ("auto", "simulated")]
    assert (results[0]["win"], results[0]["endless"]) == (0.55, 0.45)
    assert not disagreements(*results)


def test_a_duel_among_many_dead_is_still_forecast():
    campaign = table("ettes", "add Kara max_hp=9", "add Rat max_hp=1 --foe --count 70", "add Guard max_hp=9 --foe")
    for line in ("fight start", "damage Rat* 5"):
        campaign.do(line)
    assert 0.5 < campaign.do("forecast --fights 500").result["win"] < 1


def test_a_large_fight_that_is_decided_is_exact():
    campaign = table("ettes", *SKIRMISH["ettes"], "fight start", "damage foes 99")
    reply = campaign.do("forecast")
    assert (reply.result["win"], reply.result["exact"]) == (1, True)
    assert reply.log == ["The fight is decided already: the party has won."]


def test_whoever_is_outside_the_order_is_left_out_and_named():
    reply = table("ettes", *SKIRMISH["ettes"], 'fight start "Hero 1,Thug 1"').do("forecast")
    assert [each["name"] for each in reply.result["creatures"]] == ["Hero 1", "Thug 1"]
    assert "without Hero 2" in words(reply)


def test_dice_that_cannot_be_tabulated_are_played_by_the_ordinary_commands_and_it_says_so():
    lines = 'add Kara max_hp=9 speed=4 weapon="1d1000*1d1000*1d1000"', "add Guard max_hp=9 speed=3 --foe"
    reply = table("cphera", *lines).do(PLAINLY)
    assert (reply.result["method"], reply.result["win"]) == ("played", 1)
    assert reply.result["margin"] <= 0.01
    assert "the ordinary commands played it" in words(reply)


def test_exploding_dice_are_tabulated():
    campaign = table("cphera", "add Kara max_hp=9 speed=4 weapon=1d4!", "add Guard max_hp=9 speed=4 --foe")
    exact = campaign.do("forecast").result
    assert exact["exact"]
    assert not disagreements(exact, campaign.do("forecast --method played --fights 500").result)


def test_tables_that_outgrow_their_memory_give_way_to_the_ordinary_commands(monkeypatch):
    monkeypatch.setattr(simulation, "LARGEST_TABLES", 50)
    assert table("cphera", *SKIRMISH["cphera"]).do("forecast --fights 20").result["method"] == "played"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("forecast --tactics strain", 'no tactic called "strain"'),
        ("forecast --fights 0", "from 1 to 10,000,000"),
        ("forecast --seed -1", "whole number"),
        ("forecast --method exact --against Thug --count 9", "cannot be worked out exactly"),
        ("forecast --count 3", "Give it with --against"),
        ("forecast --against Thog", "Did you mean Thug"),
        ("forecast --against Thug --count 499", "at most 500 creatures"),
        ("forecast Ambush", "No encounter is saved"),
        ("forecast --csv a.csv", "--over"),
        ("forecast --dice 5", "Too many dice"),
    ],
)
def test_bad_input_is_refused_with_its_remedy(line, message):
    with pytest.raises(Refusal, match=message):
        table("ettes", *SKIRMISH["ettes"]).do(line)


@pytest.mark.parametrize(
    "line",
    [
        "forecast",
        "forecast --method played",
        "encounter build Thug",
        "forecast --over level=1..2",
    ],
)
def test_progress_only_rises_and_raising_from_it_stops_the_work(line):
    shares = []

    def progress(share):
        shares.append(share)
        if len(shares) == 30:
            raise Refusal("Stopped.")

    with pytest.raises(Refusal, match="Stopped"):
        table("ettes", *SKIRMISH["ettes"]).do(line, progress=progress)
    assert len(shares) == 30
    assert shares == sorted(shares)
    assert 0 <= shares[0] <= shares[-1] <= 1


@pytest.mark.parametrize("seat", [Seat("player", "Kara"), Seat("viewer")])
@pytest.mark.parametrize(
    "line", ["forecast", "encounter list", "encounter build mook", "encounter start A", "encounter add A mook"]
)
def test_only_the_gm_may_ask(seat, line):
    engine = Campaign.scratch("ettes", sample=True)._table
    engine.submit(read_line(engine, "encounter add A mook"))
    with pytest.raises(Refusal, match="GM"):
        engine.submit(read_line(engine, line), seat)


def test_numpy_is_not_loaded_until_a_forecast_is_asked_for():
    script = "import sys, rollkeeper as r; r.Campaign.scratch('ettes').do('help'); print('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.strip() == "False"


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.lists(st.integers(1, 1_000), min_size=1, max_size=12), min_size=1, max_size=3))
def test_a_lookup_draws_each_outcome_by_its_chance(rows):
    ids = Ids()
    ids.values *= len(rows)
    lookup = Lookup(ids, ids, lambda row, _: [(id, weight / sum(rows[row])) for id, weight in enumerate(rows[row])])
    draws = lookup(np.tile(np.arange(len(rows)), 40_000), 0, np.random.default_rng(0)).reshape(-1, len(rows))
    for weights, column in zip(rows, draws.T, strict=True):
        shares = np.bincount(column, minlength=len(weights)) / len(column)
        assert shares == pytest.approx(np.array(weights) / sum(weights), abs=0.012)
