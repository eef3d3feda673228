"""What befalls a creature in one phase of a round, in two steps: the dice of its damage, and what that does."""

from collections.abc import Callable
from typing import Generic, NamedTuple

from rollkeeper.core.amounts import Damage
from rollkeeper.core.creature import C
from rollkeeper.dice.protocol import Dice


class Blow(NamedTuple, Generic[C]):
    land: Callable[[C, Damage, Dice], C]
    roll: Callable[[Dice], Damage] = lambda _: ()

    def rule(self, creature: C, dice: Dice) -> C:
        return self.land(creature, self.roll(dice), dice)
