from collections import Counter
from itertools import product
from math import prod

import dyce
import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rollkeeper.dice.branching import OverBudget
from rollkeeper.dice.distributions import Meter, convolve, keep_highest, pool, power

DICE = st.dictionaries(st.integers(-4, 9), st.integers(1, 300), min_size=1, max_size=5)
quick = settings(derandomize=True, max_examples=80, deadline=None)


def enumerated(dice, read=sum):
    ways = Counter()
    for faces in product(*(die.items() for die in dice)):
        ways[read([value for value, _ in faces])] += prod(weight for _, weight in faces)
    return dict(ways)


@pytest.mark.parametrize(("count", "sides"), list(product(range(5), range(1, 7))))
def test_a_pool_counts_every_way_its_dice_can_fall(count, sides):
    weights = pool(count, sides)
    assert weights.outcomes == enumerated([dict.fromkeys(range(1, sides + 1), 1)] * count)
    assert weights.total == sides**count


def test_a_large_pool_agrees_with_dyce():
    assert pool(30, 12).outcomes == dict((30 @ dyce.H(12)).items())


def test_a_thousand_dice_sum_to_certainty_about_their_mean():
    weights = pool(1000, 6)
    assert weights.beyond == 0
    assert sum(value * weight for value, weight in weights.outcomes.items()) == 3500 * weights.total


def test_a_pool_too_large_to_hold_is_refused():
    with pytest.raises(OverBudget):
        pool(1000, 1000)


@quick
@given(DICE, st.integers(1, 4))
def test_a_power_is_the_total_of_equal_weighted_dice(die, count):
    assert power(die, {0: 1}, count, count * max(die), 1, Meter()) == enumerated([die] * count)


@quick
@given(DICE, st.integers(1, 3), st.integers(0, 2))
def test_keeping_the_highest_counts_every_way(die, keep, spare):
    expected = enumerated([die] * (keep + spare), lambda values: sum(sorted(values)[spare:]))
    assert keep_highest(die, keep + spare, keep, Meter()) == expected


def test_keeping_many_agrees_with_icepool():
    assert keep_highest(dict.fromkeys(range(1, 11), 1), 20, 10, Meter()) == dict(icepool.d10.highest(20, 10).items())


@quick
@given(DICE, DICE)
def test_a_short_sum_counts_every_pair(left, right):
    assert convolve(left, right, Meter()) == enumerated([left, right])


def test_a_long_sum_counts_every_pair():
    left, right = {value: value**2 + 1 for value in range(-50, 150)}, dict.fromkeys(range(0, 300, 2), 255)
    assert convolve(left, right, Meter()) == enumerated([left, right])
