"""Amounts of damage and healing: a number or dice, with damage types that trail or label them."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING, Annotated, TypeAlias

from msgspec import Struct

from rollkeeper.core.command import Arg
from rollkeeper.core.creature import C
from rollkeeper.core.deferred import defer
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import did_you_mean, fold, listed, quoted
from rollkeeper.dice.protocol import GM_ONLY, Dice, Purpose, Who

if TYPE_CHECKING:
    from rollkeeper.dice import notation
else:
    defer(globals(), "rollkeeper.dice", "notation")


Damage: TypeAlias = tuple[tuple[str, int], ...]
"""The parts of one hit, each a type and an amount. The empty type is untyped damage."""

Amount: TypeAlias = Annotated[str, Arg("A number or dice.", rest=True)]
TypedAmount: TypeAlias = Annotated[str, Arg("A number or dice, then the type if it has one.", rest=True, words="type")]
Half: TypeAlias = Annotated[tuple[str, ...], Arg("The targets who take half.", "names")]
Dealer: TypeAlias = Annotated[str | None, Arg("Who deals it, for their abilities and the fight's summary.", "name")]

DAMAGE, EXTRA_DAMAGE = Purpose("damage", "damage"), Purpose("extra_damage", "extra damage")
HEALING = Purpose("healing", "healing")
_PLAIN_HEALING = ("hp", "hit", "points", "heal", "healing", "health")


class TypedDice(Struct, frozen=True):
    """Dice whose labels and trailing word have been checked as damage types."""

    expression: "notation.Expression"
    default: str
    types: dict[str, str]

    def type_or(self, otherwise: str) -> str:
        """The trailing type, or `otherwise` for dice that name no type at all."""
        return self.default if self.default or self.types else otherwise

    def typed(self, parts: Damage) -> Damage:
        return merged(tuple((self.types.get(label, label), amount) for label, amount in parts))


def read_damage(text: str, type_named: Callable[[str], str]) -> TypedDice:
    expression = notation.parse(text)
    default = _one_type(expression.comment, type_named) if expression.comment else ""
    return TypedDice(expression, default, {label: type_named(label) for label in expression.labels})


def _one_type(text: str, type_named: Callable[[str], str]) -> str:
    """A form puts the type from its menu after any that was typed with the amount, and the two may agree."""
    try:
        return type_named(text)
    except Refusal as unknown:
        try:
            kinds = list(dict.fromkeys(filter(None, map(type_named, text.split()))))
        except Refusal:
            raise unknown from None
        if not kinds:
            raise
    if kinds[1:]:
        example = " + ".join(f"2 [{kind}]" for kind in kinds)
        raise Refusal(f"That is {listed(kinds)} at once. Keep one type, or give each its part, as in {example}.")
    return kinds[0]


def without_words(text: str, words: Collection[str]) -> tuple[str, set[str]]:
    """Take these words, which stand for a flag, out of those that trail the dice and out of a label that ends them.

    >>> without_words("2d6 Persistent fire", ["persistent"]), without_words("5 [temporary]", ["temporary"])
    (('2d6 fire', {'persistent'}), ('5', {'temporary'}))
    """
    expression = notation.parse(text)
    dice, trailing = expression.text, fold(expression.comment).split()
    labelled = {word for label in expression.labels for word in fold(label).split()} & set(words)
    if labelled:
        if len(set(expression.labels)) > 1 or not dice.endswith("]"):
            raise Refusal(f"An amount is {min(labelled)} as a whole, not by the part. Put the word after the dice.")
        dice, trailing = re.sub(r" ?\[[^]]*\]", "", dice), [*fold(min(expression.labels)).split(), *trailing]
    found = set(trailing) & set(words)
    return " ".join([dice, *(word for word in trailing if word not in found)]) if found else text, found


def merged(parts: Damage) -> Damage:
    """One part for each type. A hit below 0 counts as 0, and a part below 0 comes off the others.

    >>> merged((("fire", 3), ("cold", -1), ("fire", 2)))
    (('fire', 4), ('cold', 0))
    """
    if len(parts) == 1 and parts[0][1] >= 0:
        return parts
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


def roll_healing(scene: Scene[C, R], text: str, known: Collection[str]) -> int:
    """The `known` words have been taken out of the text. Any other that is left would be ignored, so it is refused."""
    expression = notation.parse(text)
    for word in fold(" ".join([expression.comment, *expression.labels])).split():
        if word not in _PLAIN_HEALING:
            remedy = did_you_mean(word, known) or (
                f"Leave the type out to give back HP, or write {listed(known, 'or')} after the amount."
            )
            raise Refusal(f"Healing cannot be {quoted(word)}. {remedy}", typed="Put a note of your own after #.")
    return max(0, scene.dice.read(notation.Total(expression, scene.game.rounds_up), None, HEALING, against=GM_ONLY))


def roll_hit_points(given: int | str | None, name: str, rounds_up: bool, dice: Dice) -> int | None:
    """A fixed maximum that was given as dice is rolled for each creature, and is at least 1."""
    if not isinstance(given, str):
        return given
    return max(
        1,
        dice.read(
            notation.Total(notation.parse(given), rounds_up),
            None,
            Purpose("hit_points", f"HP of {name}"),
            against=GM_ONLY,
        ),
    )


def roll_extra_damage(
    attacker: Who,
    extra: Sequence[tuple[str, Effect]],
    usual_type: str,
    type_named: Callable[[str], str],
    dice: Dice,
    *,
    rounds_up: bool,
) -> list[tuple[Effect, Damage]]:
    """The dice that effects add to an attack. Those that name no type have the weapon's."""
    rolled = []
    for text, effect in extra:
        typed = read_damage(text, type_named)
        with dice.because_of(effect.label, secret=effect.secret):
            parts = dice.read(
                notation.Parts(typed.expression, rounds_up, typed.type_or(usual_type)), attacker, EXTRA_DAMAGE
            )
        rolled.append((effect, tuple((typed.types.get(label, label), amount) for label, amount in parts)))
    return rolled


def check_half(names: Sequence[str], half: Sequence[str]) -> None:
    if strays := [name for name in half if name not in names]:
        raise Refusal(f"Only a target can take half. Add {listed(strays)} to the targets.")


def deal(
    scene: Scene[C, R],
    names: Sequence[str],
    dice: TypedDice,
    half: Sequence[str],
    hit: Callable[[C, Damage], C],
    dealer: str | None = None,
) -> int:
    """Roll once, and pass each target through `hit` with the whole or the half. Gives the amount rolled."""
    from rollkeeper.core.abilities.triggers import after_harm, credit, listens, reach_others

    check_half(names, half)
    up = scene.game.rounds_up
    reading = notation.Parts(dice.expression, up, dice.default)
    whole = dice.typed(scene.dice.read(reading, None, DAMAGE, against=GM_ONLY))
    if dice.default and dice.types and dice.default not in dict(whole):
        scene.dice.say(f"Each part of that has a type of its own, so none of it is {dice.default}.", GM_ONLY)
    halved = tuple((kind, (amount + up) // 2) for kind, amount in whole)

    def strike(target: C) -> C:
        if target.name in half:
            scene.dice.say(f"{target.name} takes half of {described(whole)}: {described(halved)}.", target)
        return hit(target, halved if target.name in half else whole)

    by, before = scene[dealer] if dealer else None, [scene[name] for name in names] if scene.bearers() else []
    occasions = scene.game.occasions_in_a_hit
    dealer_listens = by is not None and any(listens(scene, by, occasion) for occasion in occasions)
    scene.update_each(names, strike, apart=not (dealer_listens or reach_others(scene, occasions)))
    for victim in before:
        credit(scene, dealer, victim)
    if before:
        tags = {f"type:{kind}" for kind, _ in whole} | ({"area"} if len(names) > 1 else set())
        after_harm(scene, by, before, frozenset(tags))
    return sum(amount for _, amount in whole)
