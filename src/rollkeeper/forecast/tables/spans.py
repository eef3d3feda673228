"""What a change does to healths that differ only in HP. One traced run of its rule serves a whole span of them.

The tables know a health, which is a creature as wounds have left it, and a change, such as a hit, by their numbers.
"""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, NamedTuple, TypeAlias

import numpy as np

from rollkeeper.core.creature import C, changed
from rollkeeper.forecast.tables.lookup import Ids, Ints, Numbering
from rollkeeper.odds.tracing import FAILURES, UNBOUNDED, Trace, check_unwritten

_MOST_LISTED = 2_000

FamilyAndHp: TypeAlias = tuple[int, int]
"""A health as its *family*, which is all that are alike but for their HP, and its HP."""


class Span(NamedTuple):
    """From `lowest` to `highest` HP, the result is of this `family`, at `slope * hp + offset`. None if it rolls."""

    lowest: int
    highest: int
    family: int | None
    slope: int = 0
    offset: int = 0


class Spans(Generic[C]):
    def __init__(self, healths: Ids[C], rule: Callable[[C, int], C | None]) -> None:
        """The `rule` gives a health after a change, or None if that takes a roll."""
        self._healths, self._rule = healths, rule
        self._families = Numbering[C]()
        self._members: dict[FamilyAndHp, int] = {}
        self._places: dict[int, FamilyAndHp] = {}
        self._spans: dict[tuple[int, int], list[Span]] = defaultdict(list)
        self._by_hp: dict[int, Ints] = {}
        """For some families, the members from 1 HP up."""
        self._room_to_list = _MOST_LISTED

    def expect(self, health: int) -> None:
        """Number now all that this health may come to by losing HP alone, so that its spans can be filled at once."""
        family, hp = self._place_of(health)
        if self._healths[health].status == "up" and len(self._by_hp.get(family, ())) < hp <= self._room_to_list:
            places = ((family, lower) for lower in range(1, hp + 1))
            self._by_hp[family] = np.array([self._members.get(place) or self._new_member(place) for place in places])
            self._room_to_list -= hp

    def alike(self, health: int, change: int) -> tuple[Ints, Ints | int] | None:
        """The listed healths in the same span as this one, and what the change makes of each or of them all."""
        if not change or not health or (by_hp := self._by_hp.get((place := self._places[health])[0])) is None:
            return None
        lowest, highest, family, slope, offset = self._span(place, health, change)
        lowest, highest = max(lowest, 1), min(highest, len(by_hp))
        if (family, slope) == (place[0], 1):
            lowest, highest = max(lowest, 1 - offset), min(highest, len(by_hp) - offset)
            outcomes = by_hp[lowest - 1 + offset : highest + offset]
            return (by_hp[lowest - 1 : highest], outcomes) if lowest < highest else None
        if family is None or slope or lowest >= highest:
            return None
        return by_hp[lowest - 1 : highest], self._members[family, offset]

    def certain(self, health: int, change: int) -> int | None:
        """None if the change takes a roll."""
        if not change or not health:
            return health
        _, hp = place = self._places.get(health) or self._place_of(health)
        _, _, family, slope, offset = self._span(place, health, change)
        if family is None:
            return None
        return self._members.get(place := (family, slope * hp + offset)) or self._new_member(place)

    def leaves_alone(self, health: int, change: int) -> bool:
        """Finding this out brings up no new health."""
        _, hp = place = self._places.get(health) or self._place_of(health)
        span = self._span(place, health, change)
        return (span.family, span.slope * hp + span.offset) == place

    def _span(self, place: FamilyAndHp, health: int, change: int) -> Span:
        family, hp = place
        spans = self._spans[family, change]
        for span in spans:
            if span[0] <= hp <= span[1]:
                return span
        spans.append(self._span_around(self._healths[health], change))
        return spans[-1]

    def _place_of(self, health: int) -> FamilyAndHp:
        place = self._places[health] = self._place(self._healths[health])
        return place

    def _new_member(self, place: FamilyAndHp) -> int:
        health = self._members[place] = self._healths(changed(self._families[place[0]], hp=place[1]))
        self._places[health] = place
        return health

    def _place(self, creature: C) -> FamilyAndHp:
        return self._families(changed(creature, hp=0)), creature.hp

    def _span_around(self, creature: C, change: int) -> Span:
        """The fallen have too few HP for tracing to pay."""
        if creature.status == "up":
            with suppress(*FAILURES):
                return self._traced(creature, change)
        if (after := self._rule(creature, change)) is None:
            return Span(creature.hp, creature.hp, None)
        return Span(creature.hp, creature.hp, self._place(after)[0], offset=after.hp)

    def _traced(self, creature: C, change: int) -> Span:
        trace = Trace()
        after = self._rule(changed(creature, hp=trace.inputs([creature.hp])[0]), change)
        bounds = trace.bounds()
        lowest, highest = bounds.pop((1,), (-UNBOUNDED, UNBOUNDED))
        if bounds:
            lowest = highest = creature.hp
        if after is None:
            return Span(lowest, highest, None)
        if self._families.find(alike := changed(after, hp=0)) is None:
            check_unwritten(alike)
        (slope,), offset = trace.sum_of(after.hp)
        return Span(lowest, highest, self._families(alike), slope, offset)
