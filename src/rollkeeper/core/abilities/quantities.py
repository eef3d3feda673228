"""Finding the quantity that a value names."""

from collections.abc import Callable
from functools import partial
from typing import Generic

from msgspec.structs import replace

from rollkeeper.core.abilities.names import Names
from rollkeeper.core.abilities.predicates import check_word
from rollkeeper.core.abilities.vocabulary import Circumstances, Knows, Quantity, Vocabulary
from rollkeeper.core.creature import C
from rollkeeper.core.effects import Effect

_KNOWS_OF = {"other": Knows.ROLL, "source": Knows.STEPS, "third": Knows.STEPS}


class Quantities(Generic[C]):
    """A name is one of the game's quantities, `used:ACTION`, `left:POOL` or `ENTRY.VALUE`.

    It may follow `half`, and the role of whoever it is about. `left` and `value_of` work out the last two.
    """

    def __init__(
        self,
        vocabulary: Vocabulary[C],
        names: Names,
        left: Callable[[C, str], int],
        value_of: Callable[[str, Circumstances[C], Effect], int],
    ) -> None:
        self._vocabulary, self._names, self._left, self._value_of = vocabulary, names, left, value_of

    def find(self, name: str) -> Quantity[C]:
        first, _, rest = name.partition(" ")
        if first == "half" and rest:
            whole, up = self.find(rest), self._vocabulary.rounds_up
            return Quantity(lambda now, effect: (whole.of(now, effect) + up) // 2, whole.knows)
        if first in _KNOWS_OF and rest:
            theirs = self.find(rest)
            return Quantity(partial(_of_another, first, theirs), max(theirs.knows, _KNOWS_OF[first]))
        if name.startswith("left:"):
            pool = check_word(name.removeprefix("left:"), self._names.pools, "pool")
            return Quantity(lambda now, _effect: self._left(now.me, pool))
        if name.startswith("used:"):
            action = check_word(name.removeprefix("used:"), self._names.actions, "action")
            return Quantity(lambda now, _effect: getattr(now.me, "used", ()).count(action))
        if "." in name:
            return Quantity(partial(self._value_of, check_word(name, self._names.values, "value")), Knows.NOTHING)
        return self._vocabulary.quantities[check_word(name, self._vocabulary.quantities, "quantity")]


def _of_another(role: str, quantity: Quantity[C], now: Circumstances[C], effect: Effect) -> int:
    """It is 0 for someone who is not there."""
    who = getattr(now, role)
    return 0 if who is None else quantity.of(replace(now, me=who, other=now.me), effect)
