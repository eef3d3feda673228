from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollkeeper.dice.branching import Explorer, OverBudget
from rollkeeper.dice.protocol import Ask, replay
from rollkeeper.dice.readings import Pool
from rollkeeper.dice.weights import tally
from rollkeeper.games.ettes.checks import Check
from rollkeeper.odds.exact import as_json, distribution


def d(sides, dice):
    return dice.read(Pool(1, sides), None, "")


def test_paths_of_unequal_depth_keep_their_weights():
    def rule(dice):
        return "first" if d(2, dice) == 1 else "second" if d(3, dice) == 1 else d(5, dice) > 1

    assert distribution(rule) == {
        "first": Fraction(1, 2),
        "second": Fraction(1, 6),
        False: Fraction(1, 15),
        True: Fraction(4, 15),
    }


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.lists(st.integers(1, 4), max_size=4), min_size=1, max_size=3))
def test_folds_that_share_work_equal_reading_one_by_one(pools):
    def step(so_far, face):
        return (so_far * 2 + face) % 7

    def one_by_one(sides, dice):
        value = 0
        for each in sides:
            value = step(value, d(each, dice))
        return value

    explorer = Explorer()
    for sides in pools:
        asks = [Ask(Pool(1, each), None, "") for each in sides]
        folded = explorer.explore(lambda asks, dice: dice.fold(asks, step, 0), asks)
        assert folded.chances() == distribution(one_by_one, sides)


def test_a_settled_rule_is_worked_out_once_for_equal_arguments():
    calls = []

    def high(sides, dice):
        calls.append(sides)
        return d(sides, dice) > 4

    odds = distribution(lambda dice: dice.settle(high, 6) + dice.settle(high, 6))
    assert odds == {0: Fraction(4, 9), 1: Fraction(4, 9), 2: Fraction(1, 9)}
    assert len(calls) == 6


def test_a_hopeless_rule_is_refused_long_before_the_budget_is_spent():
    calls = []

    def rule(dice):
        calls.append(None)
        return sum(d(6, dice) for _ in range(20))

    with pytest.raises(OverBudget):
        distribution(rule)
    assert len(calls) < 1_000


def test_a_rule_just_past_the_budget_is_refused_and_one_within_it_is_not():
    def rule(dice):
        return d(30, dice) + d(30, dice)

    assert sum(distribution(rule, budget=1_000).values()) == 1
    with pytest.raises(OverBudget):
        distribution(rule, budget=899)


@pytest.mark.parametrize(("edge", "literal"), list(product(("none", "advantage", "disadvantage"), (False, True))))
def test_the_levels_of_a_check_by_its_thresholds_equal_those_face_by_face(edge, literal):
    for target in (-20, 0, 3, 5, 6, 21, 65, 94, 95, 100, 189, 400):
        check = Check(target, edge, literal=literal)
        faces = list(product(range(1, 101), repeat=check.count))
        assert check.weights() == tally(((check.roll(replay(each)), 1) for each in faces), len(faces))


def test_a_fraction_past_pythons_limit_on_digits_is_written_in_full():
    assert as_json(Fraction(1, 10**5000)) == "1/1" + "0" * 5000
