"""The little that the table must know of any game's creatures."""

from collections.abc import Collection
from typing import Any, Literal, Protocol, TypeAlias, TypeVar, cast

from msgspec.structs import replace

from rollkeeper.core.effects import Effect
from rollkeeper.dice.protocol import GM_ONLY, Dice, Who

Status: TypeAlias = Literal["up", "unconscious", "dying", "stable", "dead"]


class Creature(Who, Protocol):
    """A frozen `msgspec.Struct` with at least these attributes."""

    @property
    def hp(self) -> int: ...
    @property
    def max_hp(self) -> int: ...
    @property
    def status(self) -> Status: ...
    @property
    def effects(self) -> tuple[Effect, ...]: ...


C = TypeVar("C", bound=Creature)


def changed(creature: C, **changes: object) -> C:
    return cast(C, replace(cast(Any, creature), **changes))


def has(creature: Creature, *labels: str) -> bool:
    return any(effect.label in labels for effect in creature.effects)


def with_effect(creature: C, effect: Effect) -> C:
    """An effect replaces any other of its label."""
    return changed(creature, effects=(*(e for e in creature.effects if e.label != effect.label), effect))


def without(creature: C, *labels: str) -> C:
    return changed(creature, effects=tuple(e for e in creature.effects if e.label not in labels))


def shows(creature: Creature, effect: Effect, conditions: Collection[str]) -> bool:
    """Whether players see it. On a foe, only the game's own `conditions` do: a GM's label may be a trait, or a plan."""
    return not effect.secret and not (creature.foe and (effect.lasting or effect.label not in conditions))


def tell_end(creature: Creature, effect: Effect, conditions: Collection[str], dice: Dice) -> None:
    line = f"{effect.label[0].upper()}{effect.label[1:]} ends for {creature.name}."
    dice.announce(line, creature if shows(creature, effect, conditions) else GM_ONLY)


def stays_fixed(creature: Creature) -> str:
    name = creature.name
    return f'{name}\'s maximum HP is fixed at {creature.max_hp}. To let it follow the rules: set "{name}" max_hp=auto'


def health_word(creature: Creature) -> str:
    """All that players know of a foe's HP."""
    if creature.status != "up":
        return "dead" if creature.status == "dead" else "down"
    if creature.hp >= creature.max_hp:
        return "unhurt"
    return "hurt" if creature.hp * 2 > creature.max_hp else "bloodied"
