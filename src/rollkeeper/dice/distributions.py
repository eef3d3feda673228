"""Exact distributions of pools of dice. A die is a polynomial: its weights by the values that they belong to."""

from collections.abc import Mapping
from math import comb
from typing import TypeAlias

from rollkeeper.dice.branching import OverBudget
from rollkeeper.dice.weights import Weights

Polynomial: TypeAlias = Mapping[int, int]

MOST_OUTCOMES = 200_000
_MOST_BITS = 120_000_000
_MOST_WORK = 1_500_000_000


class Meter:
    """Work is paid for before it is done. A unit is about a nanosecond, but no clock is read, so refusals repeat."""

    __slots__ = ("_left",)

    def __init__(self, share: float = 1) -> None:
        self._left = share * _MOST_WORK

    def spend(self, work: float, outcomes: int = 0, bits: int = 0) -> None:
        """Pay for work that will hold this many outcomes, with weights of this many bits."""
        self._left -= work
        if self._left < 0 or outcomes > MOST_OUTCOMES or outcomes * bits > _MOST_BITS:
            raise OverBudget("Those dice have too many outcomes to work out exactly. Ask about fewer or smaller dice.")


def product_cost(bits: int, other_bits: int) -> float:
    """Python multiplies 30 bits at a time, and by Karatsuba's method from 70 such digits."""
    short, long = sorted((bits // 30 + 1, other_bits // 30 + 1))
    return 2.0 * long * (short if short < 70 else 70 * float((short / 70) ** 0.585))


def pool(count: int, sides: int) -> Weights[int]:
    """The total of `count` equal dice.

    >>> pool(2, 3)
    Weights(outcomes={2: 1, 3: 2, 4: 3, 5: 2, 6: 1}, total=9)
    """
    span = count * (sides - 1)
    if span > 1_000:
        Meter().spend(0, span + 1, count * (sides - 1).bit_length())
    # P = ((1 - x^s) / (1 - x))^n satisfies (1 - x)(1 - x^s) P' = n (1 - s x^(s-1) + (s - 1) x^s) P. The leading zeros
    # stand for the coefficients below x^0, and the upper half mirrors the lower.
    ways = [0] * sides
    ways.append(last := 1)
    near, far = 1 - sides - count * sides, span + sides
    for k in range(span // 2):
        last = ((k + count) * last + (k + near) * ways[k + 1] + (far - k) * ways[k]) // (k + 1)
        ways.append(last)
    del ways[:sides]
    ways += ways[::-1] if span % 2 else ways[-2::-1]
    return Weights(dict(enumerate(ways, count)), sides**count)


def power(top: Polynomial, bottom: Polynomial, count: int, highest: int, scale: int, meter: Meter) -> dict[int, int]:
    """`scale * (top / bottom) ** count` up to x ** highest. The scale must make those coefficients whole.

    With P = (T / B) ** n, T B P' = n (T' B - T B') P gives each coefficient from a few earlier ones. Multiplying T and
    B by 1 - x leaves a term only where the weights change, which for dice is in very few places.
    """
    lowest = min(top)
    length = highest - count * lowest + 1
    bits = scale.bit_length() + count * sum(top.values()).bit_length()
    meter.spend(0, length, bits)
    upper, lower = _steps({value - lowest: weight for value, weight in top.items()}), _steps(bottom)
    meter.spend(600 * len(upper) * len(lower))
    fixed: dict[int, int] = {}
    growing: dict[int, int] = {}
    for i, t in upper.items():
        for j, b in lower.items():
            fixed[i + j] = fixed.get(i + j, 0) + t * b * (count * (i - j) + i + j)
            growing[i + j] = growing.get(i + j, 0) + t * b
    rule = [(back, fixed[back], growing[back]) for back in fixed if back and (fixed[back] or growing[back])]
    meter.spend(length * (len(rule) + 5) * (150 + bits / 10))
    ways = [scale * upper[0] ** count // lower[0] ** count]
    for k in range(1, length):
        ways.append(sum([(f - k * g) * ways[k - back] for back, f, g in rule if back <= k]) // (k * growing[0]))
    return {value: weight for value, weight in enumerate(ways, count * lowest) if weight}


def _steps(weights: Polynomial) -> dict[int, int]:
    changes = {at: weights.get(at, 0) - weights.get(at - 1, 0) for value in weights for at in (value, value + 1)}
    return {at: change for at, change in changes.items() if change}


def keep_highest(die: Polynomial, count: int, keep: int, meter: Meter) -> dict[int, int]:
    """The total of the highest `keep` of `count` dice, where 0 < keep <= count.

    Each value in turn is taken as the lowest one kept. Fewer than `keep` dice lie above it, and their totals are powers
    of one polynomial, packed into a big integer so that Python's own multiplication does the convolving.
    """
    values = sorted(die)
    lowest, span = values[0], values[-1] - values[0]
    below = sum(die.values())
    width = count * (below - 1).bit_length() // 8 + 1
    bits, spare = 8 * width, count - keep
    horner = (keep - 1) * product_cost(span * bits // 2, keep * span * bits // 3) if keep > 1 else 0
    each = horner + keep * (600 + 3 * product_cost(bits, bits)) + (keep * span * bits / 8 if keep > 1 else 0)
    meter.spend(len(values) * each, keep * span + 1, bits)
    if keep == 1:
        return _highest(die, values, count)
    packed = above = 0
    previous = values[-1]
    for value in reversed(values):
        weight, reach = die[value], below
        below -= weight
        above <<= (previous - value) * bits
        # `rest` weighs `others` dice that are all at most this value, with no more than `spare` of them below it.
        rest, slipped, ways = reach**spare, below ** (spare + 1), 0
        for others in range(spare + 1, count + 1):
            rest = reach * rest - slipped
            slipped = slipped * weight * others // (others - spare)
            ways = ways * above + comb(count, others) * rest
        packed += ways << (keep * (value - lowest) * bits)
        above += weight
        previous = value
    return _unpack(packed, width, keep * lowest, keep * span + 1)


def _highest(die: Polynomial, values: list[int], count: int) -> dict[int, int]:
    ways, reach, before = {}, 0, 0
    for value in values:
        reach += die[value]
        within = reach**count
        ways[value], before = within - before, within
    return ways


def convolve(left: Polynomial, right: Polynomial, meter: Meter) -> dict[int, int]:
    """The sum of two independent rolls, pair by pair or as one product of big integers, whichever is less work."""
    if len(left) < len(right):
        left, right = right, left
    sizes = [sum(side.values()).bit_length() for side in (left, right)]
    spans = [max(side) - min(side) + 1 for side in (left, right)]
    width, length, pairs = sum(sizes) // 8 + 1, sum(spans) - 1, len(left) * len(right)
    by_pairs = pairs * (130 + product_cost(*sizes) + width / 2)
    by_packing = product_cost(spans[0] * width * 8, spans[1] * width * 8) + length * (800 + 8 * width)
    meter.spend(min(by_pairs, by_packing), min(length, pairs), 8 * width)
    if by_packing < by_pairs:
        return _unpack(_pack(left, width) * _pack(right, width), width, min(left) + min(right), length)
    ways: dict[int, int] = {}
    for shift, factor in right.items():
        for value, weight in left.items():
            ways[value + shift] = ways.get(value + shift, 0) + weight * factor
    return ways


def _pack(weights: Polynomial, width: int) -> int:
    cells = [weights.get(value, 0).to_bytes(width, "little") for value in range(min(weights), max(weights) + 1)]
    return int.from_bytes(b"".join(cells), "little")


def _unpack(packed: int, width: int, lowest: int, length: int) -> dict[int, int]:
    if length < 64:
        bits = 8 * width
        mask = (1 << bits) - 1
        return {lowest + i: weight for i in range(length) if (weight := packed >> i * bits & mask)}
    cells, read = packed.to_bytes(length * width, "little"), int.from_bytes
    return {lowest + i: weight for i in range(length) if (weight := read(cells[i * width : (i + 1) * width], "little"))}
