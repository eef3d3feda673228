"""The exact solver, the simulation and the ordinary engine give one answer."""

import pytest
from forecast_fights import GAMES, by_the_engine, disagreements, figures, random_fight, table

from rollkeeper.core.scene import Scene
from rollkeeper.dice.branching import Explorer
from rollkeeper.forecast.tables import lookup, simulation
from rollkeeper.forecast.tables.cache import Tables


def tabled_fight(game, *sizes, **options):
    """The tables hold no fight with a boss on each side."""
    campaign, tactics = random_fight(game, *sizes, **options)
    everyone = campaign._table.state().creatures.values()
    if game == "ettes" and len({each.foe for each in everyone if each.sheet.legendary_actions}) > 1:
        campaign.do("set party legendary_actions=0")
    return campaign, tactics


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(6))
def test_an_exact_duel_equals_every_branch_of_the_ordinary_commands(game, seed):
    campaign, tactics = tabled_fight(game, seed, 1, 1, 6, begun=True)
    result = campaign.call("forecast", **tactics).result
    assert result["exact"]
    assert figures(result) == pytest.approx(figures(by_the_engine(campaign, **tactics)), abs=1e-8)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("seed", "players", "foes", "hp"), [(n, 1, 1, 25) for n in (0, 1, 2, 4, 5)] + [(8, 2, 1, 4), (7, 1, 2, 6)]
)
def test_the_simulation_agrees_with_the_exact_solver(game, seed, players, foes, hp):
    campaign, tactics = tabled_fight(game, seed, players, foes, hp)
    exact = campaign.call("forecast", method="exact", **tactics).result
    assert not disagreements(exact, campaign.call("forecast", method="simulated", fights=20_000, **tactics).result)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(5))
def test_the_simulation_agrees_with_fights_played_command_by_command(game, seed):
    campaign, tactics = tabled_fight(game, seed, 2 + seed % 2, 2 + seed % 3, 10)
    simulated = campaign.call("forecast", method="simulated", **tactics).result
    assert not disagreements(simulated, campaign.call("forecast", method="played", fights=200, **tactics).result)


ETTES_DUEL = (
    "add Kara max_hp=8 melee=50 weapon=d6 reaction=none",
    "add Guard max_hp=8 endurance=80 melee=50 weapon=d6 reaction=none --foe",
    "effect Kara keen advantage=attacks --lasting",
    "fight start Guard,Kara",
)
CPHERA_DUEL = (
    "add Kara max_hp=30 speed=4 strength=5 attack_bonus=6 weapon=1d4",
    "add Guard max_hp=30 speed=4 strength=5 endurance=2 attack_bonus=6 weapon=1d4 --foe",
    "set Kara endurance=9",
    "fight start Guard,Kara",
)


@pytest.mark.parametrize(
    ("game", "lines", "rule", "figure"),
    [
        ("ettes", ETTES_DUEL, "advantage higher", lambda result: result["win"]),
        ("ettes", ETTES_DUEL, "foe_death_saves on", lambda result: result["creatures"][1]["death"]),
        ("cphera", CPHERA_DUEL, "stun any", lambda result: result["win"]),
    ],
)
def test_a_house_rule_moves_all_three_methods_alike(game, lines, rule, figure):
    campaign = table(game, *lines)
    methods = {"exact": None, "simulated": 20_000, "played": 800}
    before = {method: campaign.call("forecast", method=method, fights=n).result for method, n in methods.items()}
    campaign.do(f"rule {rule}")
    after = {method: campaign.call("forecast", method=method, fights=n).result for method, n in methods.items()}
    moved = {method: figure(after[method]) - figure(before[method]) for method in methods}
    assert abs(moved["exact"]) > 0.12
    assert moved["simulated"] == pytest.approx(moved["exact"], abs=0.015)
    assert moved["played"] == pytest.approx(moved["exact"], abs=0.07)


@pytest.mark.parametrize("game", GAMES)
def test_tables_too_large_for_an_array_give_the_same_fights(game, monkeypatch):
    campaign, tactics = tabled_fight(game, 1, 3, 3, 20)
    usual = campaign.call("forecast", fights=3_000, **tactics).result
    monkeypatch.setattr(lookup, "MOST_CELLS", 64)
    assert not disagreements(usual, campaign.call("forecast", fights=3_000, **tactics).result)


@pytest.mark.parametrize("game", GAMES)
def test_tables_that_are_begun_afresh_between_batches_give_the_same_odds(game, monkeypatch):
    campaign, tactics = tabled_fight(game, 2, 3, 3, 20)
    usual = campaign.call("forecast", **tactics).result
    monkeypatch.setattr(simulation, "BATCH", 1_500)
    monkeypatch.setattr(Tables, "size", simulation.LARGEST_TABLES - 1)
    afresh = campaign.call("forecast", fights=4_000, **tactics).result
    assert afresh["method"] == "simulated"
    assert not disagreements(usual, afresh)


@pytest.mark.parametrize("game", GAMES)
def test_stragglers_played_together_give_the_same_odds_and_each_fight_counts_once(game, monkeypatch):
    campaign, tactics = tabled_fight(game, 2, 3, 3, 20)
    monkeypatch.setattr(simulation, "STRAGGLERS", 0)
    plain = campaign.call("forecast", **tactics).result
    monkeypatch.setattr(simulation, "BATCH", 1_500)
    monkeypatch.setattr(simulation, "STRAGGLERS", 0.9)
    pooled = campaign.call("forecast", fights=7_000, **tactics).result
    assert (pooled["method"], pooled["fights"]) == ("simulated", 7_000)
    assert not disagreements(plain, pooled)


@pytest.mark.parametrize(("game", "agility"), [("ettes", "agility=50"), ("cphera", "speed=4")])
def test_rolled_initiative_weighs_each_order_as_the_rules_do(game, agility):
    sheet = "max_hp=1 weapon=d6 melee=60" if game == "ettes" else "max_hp=1 weapon=1d6 strength=5"
    campaign = table(game, *(f"add {who} {sheet} {agility}" for who in ("Ann", "Bo", "Guard --foe")))
    campaign.do("set Bo " + ("endurance=80 melee=30" if game == "ettes" else "attack_bonus=9"))
    engine, state = campaign._table.game, campaign._table.state()
    orders = Explorer().explore(
        lambda d: tuple(engine.initiative(Scene(engine, state, d), [*state.creatures.values()]))
    )
    rolled, weighed = campaign.do("forecast").result, 0
    for order, chance in orders.chances().items():
        campaign.call("fight start", names=list(order))
        weighed += chance * campaign.do("forecast").result["win"]
        campaign.do("undo")
    assert rolled["exact"]
    assert rolled["win"] == pytest.approx(weighed, abs=1e-9)
