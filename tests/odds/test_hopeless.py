"""A question that is too large is seen to be so early, and is simulated or refused. One that fits stays exact."""

from fractions import Fraction

import pytest
from forecast_fights import table

from rollkeeper import Refusal
from rollkeeper.dice.branching import DEFAULT_BUDGET, Explorer
from rollkeeper.dice.weights import Weights
from rollkeeper.forecast import budgets
from rollkeeper.forecast.tables.matrices import Work
from rollkeeper.odds import walks
from rollkeeper.odds.elimination import STEPS, endings_from
from rollkeeper.odds.questions import durations, survival

HUGE = "add Kara max_hp=1000000"


@pytest.fixture
def shares_spent(monkeypatch):
    """The most of its budget that any exact sum has spent, apart from the small ones within it."""
    shares, spend, work = [0], Explorer.spend, Work.spend

    def spend_runs(self, runs):
        spend(self, runs)
        if self._budget != DEFAULT_BUDGET:
            shares[0] = max(shares[0], 1 - self.runs_left / self._budget)

    def spend_work(self, units):
        work(self, units)
        shares[0] = max(shares[0], self.done / self._budget)

    monkeypatch.setattr(Explorer, "spend", spend_runs)
    monkeypatch.setattr(Work, "spend", spend_work)
    return shares


@pytest.mark.parametrize(
    ("game", "line", "question", "remedy"),
    [
        ("ettes", "show", "lasts Kara 2d6", "fewer HP, or larger hits"),
        ("ettes", "show", "lasts Kara 1", "fewer HP, or larger hits"),
        ("cphera", "show", 'lasts Kara "2d6, 1d8+4 sublethal"', "fewer HP, or larger hits"),
        ("cphera", "damage Kara 1 bleeding", "survive Kara", "Kara has fewer HP"),
        ("ettes", "damage Kara 999999", "nights Kara", "Kara lacks fewer HP"),
    ],
)
def test_a_process_that_is_too_long_even_to_simulate_is_refused_early(game, line, question, remedy, shares_spent):
    with pytest.raises(Refusal, match=remedy):
        table(game, HUGE, line).odds(question)
    assert shares_spent[0] < 0.03


@pytest.mark.parametrize(
    ("game", "lines", "question", "budget"),
    [
        ("ettes", ["add Kara max_hp=400"], "lasts Kara 10d20", 24_000),
        ("ettes", ["add Kara max_hp=3000", "damage Kara 1 fire --persistent"], "survive Kara", 12_000),
    ],
)
def test_a_process_past_its_budget_is_simulated_and_says_so(game, lines, question, budget, monkeypatch):
    campaign = table(game, *lines)
    monkeypatch.setattr(durations, "ROUNDS_BUDGET", budget)
    monkeypatch.setattr(survival, "BUDGET", budget)
    reply = campaign.do(f"odds {question}")
    assert not reply.result["exact"]
    assert 0 < reply.result["margin"] < 0.1
    assert "simulated" in " ".join(report.note for report in reply.reports)


def test_a_table_has_a_gap_for_a_hopeless_cell_unless_that_is_its_first():
    campaign, line = table("ettes", "add Kara max_hp=9"), "odds extended Kara crafting --successes 2 --over attempts="
    reply = campaign.do(line + "4,10000")
    assert "too many" in " ".join(report.note for report in reply.reports)
    with pytest.raises(Refusal, match="too many"):
        campaign.do(line + "9000,10000")


def test_simulated_rounds_lie_within_their_margin_of_the_exact_ones(monkeypatch):
    campaign = table("ettes", "add Kara max_hp=300")
    exact = campaign.odds("lasts Kara 10d20")
    monkeypatch.setattr(durations, "ROUNDS_BUDGET", 24_000)
    sample = campaign.odds("lasts Kara 10d20")
    assert exact["exact"] and not sample["exact"]
    assert all(abs(sample["odds"].get(n, 0) - chance) < 2 * sample["margin"] for n, chance in exact["odds"].items())


@pytest.mark.parametrize(
    ("game", "lines", "question"),
    [
        ("ettes", ["add Kara max_hp=300"], "lasts Kara 2d6"),
        ("ettes", ["add Kara max_hp=1050"], "lasts Kara 1"),
        ("ettes", ["add Kara max_hp=40 armor=5"], "lasts Kara 1d6 slashing"),
        ("cphera", ["add Kara max_hp=50 endurance=5"], 'lasts Kara "2d6, 1d8+4 sublethal"'),
        ("cphera", ["add Kara max_hp=1010", "damage Kara 1 bleeding"], "survive Kara"),
    ],
)
def test_a_process_that_just_fits_its_budget_is_not_given_up(game, lines, question, shares_spent, monkeypatch):
    campaign = table(game, *lines)
    exact = campaign.odds(question)
    for module, name in ((durations, "ROUNDS_BUDGET"), (survival, "BUDGET")):
        monkeypatch.setattr(module, name, int(getattr(module, name) * shares_spent[0] * 1.5))
    assert exact["exact"]
    assert campaign.odds(question) == exact


def test_endings_whose_fractions_would_pass_the_budget_are_given_as_decimals():
    def rows(state):
        """A step down, or back to the top, or else to two states that lead only to each other."""
        if state > 6:
            return {STEPS: Fraction(1), 19 - state: Fraction(1)}
        down = Fraction(3**700, 3**700 + 2**1100 + state)
        return {STEPS: Fraction(1), state - 1 or "out": down, 6: (1 - down) / 3, 9: (1 - down) * 2 / 3}

    exact, rough = (endings_from(6, rows, lambda _: "stuck", Explorer(budget)) for budget in (10**6, 100))
    assert all(isinstance(each, Fraction) for each in exact.values())
    assert all(isinstance(each, float) for each in rough.values())
    assert rough == pytest.approx({name: float(each) for name, each in exact.items()}, rel=1e-12)


@pytest.mark.parametrize("outcomes", [{-2: 6, -1: 39, 1: 27, 2: 14, 4: 14}, {1: 2, 3: 1}, {-1: 5, 0: 2, 2: 3}])
@pytest.mark.parametrize("goal", [1, 9, 200])
def test_a_long_walk_in_a_list_equals_one_in_an_integer(outcomes, goal, monkeypatch):
    steps = Weights(outcomes, sum(outcomes.values()))
    packed = walks.first_passage(steps, goal, 30, lambda _: None)
    monkeypatch.setattr(walks, "_WIDEST_PACKED", 0)
    assert walks.first_passage(steps, goal, 30, lambda _: None) == packed


FIGHTERS = {"ettes": "melee=50 weapon=d4 reaction=none", "cphera": "speed=4 weapon=1d8"}
UNCOVERED = "effect A* fury advantage=attacks when=bloodied"


def fight(game, hp, *lines, count=1):
    sides = (f"add {side} max_hp={hp} {FIGHTERS[game]} --count {count}" for side in ("A", "B --foe"))
    return table(game, *sides, "fight start", *lines)


@pytest.mark.parametrize(
    ("game", "hp", "count", "line"),
    [("cphera", 1_000_000, 1, "show"), ("ettes", 1_000_000, 1, UNCOVERED), ("cphera", 30, 5, UNCOVERED)],
)
def test_an_exact_forecast_with_no_hope_is_refused_early(game, hp, count, line, shares_spent):
    with pytest.raises(Refusal, match="Leave the method open"):
        fight(game, hp, line, count=count).do("forecast --method exact")
    assert shares_spent[0] < 0.03


def test_a_duel_that_just_fits_its_budget_is_not_given_up(shares_spent, monkeypatch):
    campaign = fight("cphera", 80)
    exact = campaign.do("forecast --method exact").result
    monkeypatch.setattr(budgets, "ON_REQUEST", int(budgets.ON_REQUEST * shares_spent[0] * 1.01))
    monkeypatch.setattr("rollkeeper.forecast.tables.exact._FIRST_LOOK", 0)
    assert campaign.do("forecast --method exact").result == exact


def test_a_duel_of_vast_hp_and_vast_flat_blows_is_exact_by_the_engine():
    campaign = fight("ettes", 900, "set A*,B* weapon=500", UNCOVERED)
    assert campaign.do("forecast --method exact").result["exact"]
