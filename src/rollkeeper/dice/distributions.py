"""Exact distributions of pools of dice."""

from rollkeeper.dice.weights import Weights, tally


def pool(count: int, sides: int) -> Weights[int]:
    """The total of `count` equal dice."""
    totals = Weights({0: 1}, 1)
    for _ in range(count):
        pairs = ((t + face, weight) for t, weight in totals.outcomes.items() for face in range(1, sides + 1))
        totals = tally(pairs, totals.total * sides)
    return totals
