"""Amounts of damage and healing: a number or dice, with damage types that trail or label them."""

from collections.abc import Callable, Collection, Sequence
from typing import Annotated, NamedTuple, TypeAlias

from rollkeeper.core.command import Arg
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import fold, listed
from rollkeeper.dice.notation import Expression, Parts, Total, parse
from rollkeeper.dice.protocol import GM_ONLY

Damage: TypeAlias = tuple[tuple[str, int], ...]
"""The parts of one hit, each a type and an amount. The empty type is untyped damage."""

Amount: TypeAlias = Annotated[str, Arg("A number or dice.", rest=True)]
TypedAmount: TypeAlias = Annotated[str, Arg("A number or dice, then the type if it has one.", rest=True, words="type")]
Half: TypeAlias = Annotated[tuple[str, ...], Arg("The targets who take half.", "names")]
Dealer: TypeAlias = Annotated[str | None, Arg("Who deals it, for the fight's summary.", "name")]


class TypedDice(NamedTuple):
    """Dice whose labels and trailing word have been checked as damage types."""

    expression: Expression
    default: str
    types: dict[str, str]

    def type_or(self, otherwise: str) -> str:
        """The trailing type, or `otherwise` for dice that name no type at all."""
        return self.default if self.default or self.types else otherwise

    def typed(self, parts: Damage) -> Damage:
        return merged(tuple((self.types.get(label, label), amount) for label, amount in parts))


def read_damage(text: str, type_named: Callable[[str], str]) -> TypedDice:
    expression = parse(text)
    default = type_named(expression.comment) if expression.comment else ""
    return TypedDice(expression, default, {label: type_named(label) for label in expression.labels})


def without_words(text: str, words: Collection[str]) -> tuple[str, set[str]]:
    """Take these words out of those that trail the dice, where they stand for a flag.

    >>> without_words("2d6 Persistent fire", ["persistent"])
    ('2d6 fire', {'persistent'})
    """
    expression = parse(text)
    trailing = fold(expression.comment).split()
    found = set(trailing) & set(words)
    return " ".join([expression.text, *(word for word in trailing if word not in found)]) if found else text, found


def merged(parts: Damage) -> Damage:
    """One part for each type. A hit below 0 counts as 0, and a part below 0 comes off the others.

    >>> merged((("fire", 3), ("cold", -1), ("fire", 2)))
    (('fire', 4), ('cold', 0))
    """
    totals: dict[str, int] = {}
    for kind, amount in parts:
        totals[kind] = totals.get(kind, 0) + amount
    debt = -sum(amount for amount in totals.values() if amount < 0)
    for kind, amount in totals.items():
        paid = min(debt, max(0, amount))
        totals[kind], debt = max(0, amount) - paid, debt - paid
    return tuple(totals.items())


def described(parts: Damage) -> str:
    return " + ".join(f"{amount} {kind}".strip() for kind, amount in parts)


def roll_amount(scene: Scene[C, R], text: str, why: str) -> int:
    return max(0, scene.dice.read(Total(parse(text), scene.game.rounds_up), None, why, against=GM_ONLY))


def check_half(names: Sequence[str], half: Sequence[str]) -> None:
    if strays := [name for name in half if name not in names]:
        raise Refusal(f"--half names {listed(strays)}, but the targets do not. Add them to the targets.")


def deal(
    scene: Scene[C, R], names: Sequence[str], dice: TypedDice, half: Sequence[str], hit: Callable[[C, Damage], C]
) -> int:
    """Roll once, and pass each target through `hit` with the whole or the half. Gives the amount rolled."""
    check_half(names, half)
    up = scene.game.rounds_up
    reading = Parts(dice.expression, up, dice.default)
    whole = dice.typed(scene.dice.read(reading, None, "damage", against=GM_ONLY))
    halved = tuple((kind, (amount + up) // 2) for kind, amount in whole)

    def strike(target: C) -> C:
        if target.name in half:
            scene.dice.say(f"{target.name} takes half of {described(whole)}: {described(halved)}.", target)
        return hit(target, halved if target.name in half else whole)

    scene.update_each(names, strike)
    return sum(amount for _, amount in whole)
