"""The library's quick call: text in, total and faces out."""

import random
from collections.abc import Callable
from math import prod

from msgspec import Struct

from rollkeeper.dice.notation import rolling
from rollkeeper.dice.notation.parser import parse
from rollkeeper.dice.notation.tree import Expression, terms_of
from rollkeeper.dice.protocol import replay

_MOST_REMEMBERED_WAYS = 1_296
_MOST_PLANS = 64


class Rolled(Struct, frozen=True):
    """A total, and every face in the order in which it was drawn."""

    total: int
    faces: tuple[int, ...]
    expression: Expression
    round_up: bool

    def explain(self) -> str:
        return rolling.explain(self.expression, self.round_up, self.faces)


class _Plan(Struct):
    """If the dice can fall in only a few `ways`, one random number picks the way, and each is worked out just once."""

    expression: Expression
    sides: list[int]
    ways: int
    bits: int
    known: list[Rolled | None]


_plans: tuple[dict[str, _Plan], dict[str, _Plan]] = ({}, {})


def roll(text: str, *, round_up: bool = False, rng: random.Random | None = None) -> Rolled:
    """Roll dice. Without `rng`, the faces come from the `random` module's own generator.

    >>> roll("3d1 + 2").explain()
    '3d1 (1, 1, 1) + 2 = 5'
    """
    plan = _plans[round_up].get(text) or _plan(text, round_up)
    getrandbits = random.getrandbits if rng is None else rng.getrandbits
    if not plan.ways:
        return _roll_each(plan.expression, round_up, getrandbits)
    way = getrandbits(plan.bits)
    while way >= plan.ways:  # Drawing again, unlike a remainder, favours no face.
        way = getrandbits(plan.bits)
    return plan.known[way] or _work_out(plan, way, round_up)


def _plan(text: str, round_up: bool) -> _Plan:
    expression = parse(text)
    terms = terms_of(expression.tree)
    sides = [term.sides for term in terms for _ in range(term.count)]
    few = len(sides) <= 10 and prod(sides) <= _MOST_REMEMBERED_WAYS and all(term.fixed for term in terms)
    ways = prod(sides) if few else 0
    plans = _plans[round_up]
    if len(plans) >= _MOST_PLANS:
        plans.clear()
    plan = plans[text] = _Plan(expression, sides if few else [], ways, (ways - 1).bit_length(), [None] * ways)
    return plan


def _work_out(plan: _Plan, way: int, round_up: bool) -> Rolled:
    faces, rest = [], way
    for sides in plan.sides:
        rest, face = divmod(rest, sides)
        faces.append(face + 1)
    total = rolling.total(plan.expression.tree, round_up, replay(faces))
    rolled = plan.known[way] = Rolled(total, tuple(faces), plan.expression, round_up)
    return rolled


def _roll_each(expression: Expression, round_up: bool, getrandbits: Callable[[int], int]) -> Rolled:
    faces: list[int] = []

    def draw(count: int, sides: int) -> list[int]:
        start, bits = len(faces), (sides - 1).bit_length()
        for _ in range(count):
            while (face := getrandbits(bits)) >= sides:
                pass
            faces.append(face + 1)
        return faces[start:]

    total = rolling.total(expression.tree, round_up, draw)
    return Rolled(total, tuple(faces), expression, round_up)
