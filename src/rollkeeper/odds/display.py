"""Odds as tables for people."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import TypeAlias, TypeVar, cast

from rollkeeper.core.report import Bar, Cell, Report
from rollkeeper.core.words import spoken
from rollkeeper.dice.weights import Weights, percent
from rollkeeper.odds.exact import key_text
from rollkeeper.odds.sampling import margin

T = TypeVar("T")

Number: TypeAlias = Fraction | float

MOST_ROWS = 30
_TAIL_ONE_IN = 2_000


def bar(chance: Number, full: Number = 1) -> Bar:
    return Bar(percent(chance), float(chance / full) if full else 0)


def amount(number: Number) -> str:
    """
    >>> amount(Fraction(39, 2)), amount(Fraction(7)), amount(1234.5678), amount(-0.001)
    ('19.5', '7', '1,234.57', '0')
    """
    return f"{float(number):z,.2f}".rstrip("0").rstrip(".")


def worded(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value is None else spoken(text) if (text := key_text(value)).islower() else text


def is_numeric(weights: Weights[T]) -> bool:
    return all(type(value) is int for value in weights.outcomes)


def as_numbers(weights: Weights[T]) -> Weights[int] | None:
    """The same weights if every outcome is a whole number, which yes and no are not."""
    return cast(Weights[int], weights) if is_numeric(weights) else None


def in_order(weights: Weights[T], words: Sequence[object] = ()) -> Weights[T]:
    """Numbers from the lowest, then yes before no, then `words` in their order, then the rest as they came."""
    known = [*words]

    def place(value: object) -> tuple[int, int]:
        if isinstance(value, int):
            return (1, not value) if isinstance(value, bool) else (0, value)
        return 2, known.index(value) if value in known else len(known)

    return Weights({value: weights.outcomes[value] for value in sorted(weights.outcomes, key=place)}, weights.total)


def chances_report(title: str, heading: str, chances: Mapping[T, Number], note: str = "") -> Report:
    rows: list[list[Cell]] = [[worded(value), bar(chance)] for value, chance in chances.items()]
    if len(rows) > MOST_ROWS:
        note = f"{len(rows) - MOST_ROWS:,} more are left out here, and kept in the JSON. {note}".strip()
    return Report(title, (heading, "Chance"), rows[:MOST_ROWS], note)


def numbers_report(title: str, heading: str, weights: Weights[int], note: str = "") -> Report:
    """Each number's chance, and that of at least so much. A long list has thin tails joined and the rest in bands."""
    values = sorted(weights.outcomes)
    below = [0, *accumulate(weights.outcomes[value] for value in values)]
    bands = _bands(values, below, weights.total)
    tallest = max(below[end] - below[start] for start, end in bands)
    rows: list[list[Cell]] = []
    for start, end in bands:
        label = str(values[start]) if end - start == 1 else f"{values[start]} to {values[end - 1]}"
        weight = below[end] - below[start]
        chance = Bar(percent(Fraction(weight, weights.total)), weight / tallest)
        rows.append([label, chance, percent(Fraction(weights.total - below[start], weights.total))])
    return Report(title, (heading, "Chance", "At least"), rows, note, kind="distribution")


def _bands(values: Sequence[int], below: Sequence[int], total: int) -> list[tuple[int, int]]:
    count = len(values)
    if count <= MOST_ROWS:
        return [(at, at + 1) for at in range(count)]
    thin = total // _TAIL_ONE_IN
    first = next(at for at in range(count) if below[at + 1] > thin)
    last = next(at for at in range(count) if below[-1] - below[at + 1] <= thin)
    width = (values[last] - values[first]) // (MOST_ROWS - 2) + 1
    bands = [(values[at] - values[first]) // width for at in range(first, last + 1)]
    cuts = {0, first, last + 1, count, *(first + at for at in range(1, len(bands)) if bands[at] != bands[at - 1])}
    return list(pairwise(sorted(cuts)))


def thinned(rows: Sequence[Sequence[Cell]]) -> list[Sequence[Cell]]:
    """Of rows whose bars are running totals, the stretch in which they move, and of a long one only every so many."""
    shares = [[cell.share for cell in row if isinstance(cell, Bar)] for row in rows]
    first = next((at for at, row in enumerate(shares) if max(row) * _TAIL_ONE_IN > 1), 0)
    still = (at for at, row in enumerate(shares) if all(map(_is_near, row, shares[-1])))
    moving = rows[first : max(first, next(still, 0)) + 1]
    step = -(-len(moving) // MOST_ROWS)
    return [row for at, row in enumerate(moving, 1) if at % step == 0 or at == len(moving)]


def _is_near(share: float, final: float) -> bool:
    return (final - share) * _TAIL_ONE_IN < 1


def simulated(trials: int) -> str:
    return f"Too large to work out exactly: simulated {trials:,} times, to within {percent(margin(trials))} (95%)."


def left_out(beyond: Number) -> str:
    if not beyond:
        return ""
    return f"Exploding dice have no limit: the longest runs, {max(float(beyond), 1e-300):.1e} of all, are left out."
