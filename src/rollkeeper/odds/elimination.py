"""Where a process ends, in closed form. Each state in turn is taken out, and those that led to it lead on past it."""

from collections.abc import Callable
from fractions import Fraction
from math import fsum
from typing import TypeAlias

from rollkeeper.dice.branching import Explorer

Node: TypeAlias = int | str
"""A state's number, or the name of an ending."""
Row: TypeAlias = dict[Node, Fraction | float]

STEPS = ""
"""Stands in a row for the rounds that are expected to pass."""


def endings_from(first: int, row_of: Callable[[int], Row], at_rest: Callable[[int], str], explorer: Explorer) -> Row:
    """The chance of each ending, and the `STEPS`. They are floats if fractions would grow past the budget.

    Fractions only grow, so the cost of the latest state is taken to be the least that each of the others will have.
    """
    rows, sources, order = _all_rows(first, row_of)
    in_floats = False
    for done, node in enumerate(order):
        row = _past_itself(node, rows.pop(node)) or {at_rest(node): Fraction(1)}
        leading = [each for each in sources.get(node, ()) if each in rows]
        digits = [each.denominator.bit_length() // 1_000 for each in row.values() if isinstance(each, Fraction)]
        if len(leading) * sum(each**2 for each in digits) * (len(order) - done) > explorer.runs_left:
            in_floats = True
        if in_floats:
            row, digits = {target: float(chance) for target, chance in row.items()}, []
        explorer.spend(len(leading) * (len(row) + sum(each**2 for each in digits)))
        for source in leading:
            earlier = rows[source]
            through = earlier.pop(node)
            for target, chance in row.items():
                earlier[target] = earlier.get(target, 0) + through * chance
                sources.setdefault(target, set()).add(source)
    return row


def _all_rows(first: int, row_of: Callable[[int], Row]) -> tuple[dict[int, Row], dict[Node, set[int]], list[int]]:
    """Also the states that lead to each, and an order with the last states first, which keeps the rows short."""
    rows = {first: row_of(first)}
    sources: dict[Node, set[int]] = {}
    order, trail = [], [(first, iter(rows[first]))]
    while trail:
        node, targets = trail[-1]
        for target in targets:
            sources.setdefault(target, set()).add(node)
            if isinstance(target, int) and target not in rows:
                rows[target] = row_of(target)
                trail.append((target, iter(rows[target])))
                break
        else:
            order.append(trail.pop()[0])
    return rows, sources, order


def _past_itself(node: int, row: Row) -> Row:
    """The row of a state once it has stopped returning to itself; empty if it never does."""
    leaves = 1 - row.pop(node, 0)
    if isinstance(leaves, float):
        # A subtraction would lose the digits of a small chance, and could not tell it from none.
        leaves = fsum(chance for target, chance in row.items() if target != STEPS)
    if leaves == 1:
        return row
    return {target: chance / leaves for target, chance in row.items()} if leaves else {}
