"""What a change does to healths that differ only in HP. One traced run of its rule serves a whole span of them."""

from collections.abc import Callable
from typing import Generic, NamedTuple

from rollkeeper.core.creature import C, changed
from rollkeeper.forecast.tables.lookup import Ids, Numbering
from rollkeeper.odds.tracing import UNBOUNDED, Trace, Untraceable, check_unwritten


class Span(NamedTuple):
    """From `lowest` to `highest` HP, the result is one of a `family`, at `slope * hp + offset` HP."""

    lowest: int
    highest: int
    family: int
    slope: int
    offset: int


class Families(Generic[C]):
    """A *family* is all the healths that are alike but for their HP."""

    def __init__(self, healths: Ids[C]) -> None:
        self._healths = healths
        self._families = Numbering[C]()
        self._members: dict[tuple[int, int], int] = {}
        self._places: dict[int, tuple[int, int]] = {}

    def place_of(self, health: int) -> tuple[int, int]:
        """Its family and its HP."""
        if (place := self._places.get(health)) is None:
            creature = self._healths[health]
            place = self._places[health] = self._families(changed(creature, hp=0)), creature.hp
        return place

    def member(self, family: int, hp: int) -> int:
        if (health := self._members.get((family, hp))) is None:
            health = self._members[family, hp] = self._healths(changed(self._families[family], hp=hp))
        return health

    def span_around(self, creature: C, rule: Callable[[C], C]) -> Span:
        """Raises one of tracing's `FAILURES` if the rule cannot be followed."""
        trace = Trace()
        after = rule(changed(creature, hp=trace.inputs([creature.hp])[0]))
        (slope,), offset = trace.sum_of(after.hp)
        if (family := self._families.find(alike := changed(after, hp=0))) is None:
            check_unwritten(alike)
            family = self._families(alike)
        bounds = trace.bounds()
        lowest, highest = bounds.pop((1,), (-UNBOUNDED, UNBOUNDED))
        if bounds:
            raise Untraceable
        return Span(lowest, highest, family, slope, offset)
