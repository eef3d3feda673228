"""What each sign and function does to numbers, and to amounts that are split between labels."""

from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate, pairwise
from math import ceil, floor
from typing import TypeAlias

from rollkeeper.dice.notation.limits import LARGEST_RESULT
from rollkeeper.dice.notation.tree import Rounding
from rollkeeper.dice.protocol import DiceError

Scalar: TypeAlias = int | Fraction
Amount: TypeAlias = Scalar | tuple[Scalar, ...]
"""A number, or one number for each label."""

UNARY: dict[str, Callable[[Scalar], Scalar]] = {
    "-": lambda value: -value,
    "abs": lambda value: -value if value < 0 else value,
    "floor": floor,
    "ceil": ceil,
    "round": lambda value: (2 * value + 1) // 2,
}


def calculate(sign: str, left: Scalar, right: Scalar, rounding: Rounding) -> Scalar:
    """One step of arithmetic, with no limit on its size."""
    if sign == "+":
        return left + right
    if sign == "-":
        return left - right
    if sign == "*":
        product = left * right
        return product if rounding is None else ceil(product) if rounding else floor(product)
    if sign == "min":
        return min(left, right)
    if sign == "max":
        return max(left, right)
    if right == 0:
        raise DiceError("That divides by 0. Keep the divisor away from 0, as in max(1, 1d4 - 1).")
    if sign == "//" or rounding is False:
        return left // right
    return -(-left // right) if rounding else Fraction(left, right)


def too_large() -> DiceError:
    return DiceError(f"That can come to more than {LARGEST_RESULT:,}. Use smaller numbers.")


def whole(amount: Amount) -> Scalar:
    return sum(amount) if isinstance(amount, tuple) else amount


def unary(name: str, amount: Amount) -> Amount:
    if not isinstance(amount, tuple):
        return UNARY[name](amount)
    if name == "abs":
        return unary("-", amount) if sum(amount) < 0 else amount
    return _share(amount, UNARY[name])


def binary(sign: str, left: Amount, right: Amount, rounding: Rounding) -> Amount:
    if isinstance(left, tuple):
        if not isinstance(right, tuple):
            return _share(left, lambda part: whole(binary(sign, part, right, rounding)))
        if sign in ("min", "max"):
            return left if calculate(sign, sum(left), sum(right), rounding) == sum(left) else right
        return tuple([calculate(sign, a, b, rounding) for a, b in zip(left, right, strict=True)])
    if isinstance(right, tuple):
        return binary(sign, right, left, rounding)  # Only a product has its labels on the right alone.
    result = calculate(sign, left, right, rounding)
    if not -LARGEST_RESULT <= result <= LARGEST_RESULT:
        raise too_large()
    return result


def _share(parts: tuple[Scalar, ...], scale: Callable[[Scalar], Scalar]) -> tuple[Scalar, ...]:
    """Scaling the running totals keeps each part within 1 of its exact share, and their sum equal to the total."""
    return tuple([after - before for before, after in pairwise([0, *map(scale, accumulate(parts))])])
