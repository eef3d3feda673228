"""Each row is tried before any is imported, so that every fault is found at once and no die can cause one."""

import random
from collections.abc import Collection, Iterator
from typing import Generic, NamedTuple

from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import Values
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import is_member
from rollkeeper.core.state import R
from rollkeeper.core.words import listed
from rollkeeper.dice.live import LiveDice
from rollkeeper.dice.notation import bounds, parse
from rollkeeper.files.building import CreatureBuilder, bad_cell, read_cells
from rollkeeper.files.faults import Fault, FaultList
from rollkeeper.files.party import Row

_WOUNDS = ("hp", "status", "state")


class Plan(NamedTuple):
    """The `values` to import a row with, and whether its HP is still `to_be_rolled`.

    Each of the `notes` has `{}` in place of the creature's name, so that one can be told of several.
    """

    values: Values
    to_be_rolled: bool
    notes: list[str]


class _LowestFaces(random.Random):
    def randint(self, a: int, b: int) -> int:
        return a


def spread(total: int, count: int) -> list[int]:
    """Faces that come to the total, as evenly as they can.

    >>> spread(17, 3)
    [6, 6, 5]
    """
    each, more = divmod(total, count)
    return [each + 1] * more + [each] * (count - more)


class RowChecker(Generic[C, R]):
    """Tries rows on a copy of the scene, with every die at its lowest."""

    def __init__(self, scene: Scene[C, R], faults: FaultList) -> None:
        self._scene = Scene(scene.game, scene.state(), LiveDice())
        self._scene.forced = scene.forced
        self._builder, self._layout, self._faults = CreatureBuilder(self._scene), scene.game.party_layout, faults
        self._rolled = next((field.name for field in scene.game.fields if field.rolled), "")
        sources = [name for names in self._layout.hp_from for name in names]
        hp_sources = (*sources, self._rolled, "max_hp", "effects", "foe")
        self._leans_on = {**self._layout.leans_on, "hp": hp_sources}

    def plan(self, row: Row, present: C | None, unsettled: Collection[str]) -> Plan | None:
        """None for a row at fault. `present` is whom it updates, and `unsettled` the fields that cannot be judged."""
        earlier = len(self._faults.found)
        values = read_cells(row, self._builder.fields_for(row), self._faults)
        bad = {*unsettled, *(row.cells.keys() - values.keys())}
        while True:
            try:
                plan = self._planned(row, self._sound(values, bad), present)
            except Refusal as fault:
                if isinstance(fault, Fault) and "hp" in fault.columns and "max_hp" not in row.cells:
                    fault.reason += self._for_want_of(row)
                self._faults.add(fault)
                if not isinstance(fault, Fault) or bad.issuperset(fault.columns):
                    return None
                bad.update(fault.columns)
            else:
                return plan if len(self._faults.found) == earlier else None

    def _missing(self, given: Collection[str]) -> list[str]:
        """The fields that the maximum HP depends on, and that are not among these."""
        return [names[0] for names in self._layout.hp_from if not any(name in given for name in names)]

    def _for_want_of(self, row: Row) -> str:
        missing = self._missing(row.cells)
        return f" The row gives no {listed(missing, 'or')}, on which the maximum HP depends." if missing else ""

    def _sound(self, values: Values, bad: set[str]) -> Values:
        """Without the bad cells, and without those that would only seem bad for want of them."""
        if not bad:
            return values
        while leaning := {name for name, others in self._leans_on.items() if bad.intersection(others)} - bad:
            bad = bad | leaning
        return {name: value for name, value in values.items() if name not in bad and name != "state"}

    def _planned(self, row: Row, values: Values, present: C | None) -> Plan:
        notes: list[str] = []
        if "hp" in values:
            worked_out = self._from_dice(values, present) or self._from_hit_dice(row, values, present)
            if worked_out:
                values = values | worked_out
                notes.append(self._worked_out_note(worked_out, values["hp"]))
        creature, sides = self._tried(row, values, present)
        to_be_rolled = bool(sides) or isinstance(values.get("max_hp"), str)
        return Plan(values, to_be_rolled, [*notes, *self._warnings(creature, values, is_new=present is None)])

    def _tried(self, row: Row, values: Values, present: C | None) -> tuple[C, list[int]]:
        """The creature at its least, and the sides of the hit dice that it would roll."""
        dice = self._scene.dice = LiveDice(rng=_LowestFaces())
        if isinstance(values.get("max_hp"), str):
            values = values | {"max_hp": _range_of(values["max_hp"])[0]}
        creature = self._builder.updated(present, row, values) if present else self._builder.created(row, values)
        return creature, [sides for roll in dice.tape for sides in roll.sides]

    def _from_dice(self, values: Values, present: C | None) -> Values:
        """Ruling: an HP that the dice in max_hp can give is what they came to."""
        if not isinstance(values.get("max_hp"), str):
            return {}
        lowest, highest = _range_of(values["max_hp"])
        if values["hp"] < lowest or (present and values["hp"] > highest):
            return {}
        return {"max_hp": min(values["hp"], highest)}

    def _from_hit_dice(self, row: Row, values: Values, present: C | None) -> Values:
        """Ruling: an HP that the missing hit dice can give is the maximum, and a lower one is a wound."""
        field, hp = self._rolled, values["hp"]
        if not field or values.get("max_hp") or (not present and self._builder.quick_maximum(row, values)):
            return {}
        least, sides = self._tried(row, {name: value for name, value in values.items() if name not in _WOUNDS}, present)
        if not sides or hp < least.max_hp:
            return {}
        if hp > (most := least.max_hp + sum(sides) - len(sides)):
            if present:
                return {}
            reason = f"{row.name} has at most {most} HP, with every die at its highest. Lower it, or give max_hp."
            raise bad_cell(row, "hp", Refusal(reason))
        rolled = self._builder.fields_for(row)[field].read(self._scene.game.fields_of(self._scene, least)[field])
        # The sheet has just passed, so all that is forced is any earlier roll that it has outgrown.
        return {field: (*rolled[: -len(sides)], *spread(hp - least.max_hp + len(sides), len(sides))), "force": True}

    def _worked_out_note(self, worked_out: Values, hp: int) -> str:
        rolls = worked_out.get(self._rolled)
        how = (
            f"the hit dice come to {sum(rolls)} ({', '.join(map(str, rolls))})" if rolls else "its dice are not rolled"
        )
        return f"The file's {hp} HP is taken as the maximum of {{}}, so {how}."

    def _warnings(self, creature: C, values: Values, *, is_new: bool) -> Iterator[str]:
        missing = self._missing(values) if is_new else []
        if not missing and "max_hp" not in values:
            return
        sources, sheet = self._layout.hp_from, self._scene.game.fields_of(self._scene, creature)
        if "max_hp" not in sheet and missing:
            is_hurt = values.get("hp", creature.max_hp) < creature.max_hp
            usual = [f"{name} {sheet[name]}" for name in missing if name in sheet]
            yield (
                f"The file gives no {listed(missing, 'or')} for {{}}, on which the maximum HP depends. "
                f"It is worked out from the defaults{f' ({listed(usual)})' if usual else ''}."
                + (" If hp is meant as the maximum, read that column as max_hp." if is_hurt else "")
            )
        elif "max_hp" in sheet and sources and is_member(creature):
            follows = listed((names[0] for names in sources), "or")
            remedy = "put auto in max_hp" + (f", and give {listed(missing)}" if missing else "")
            yield f"The file fixes the maximum HP of {{}}, so it will not follow {follows}. To let it, {remedy}."


def _range_of(dice: str) -> tuple[int, int]:
    lowest, highest = bounds(parse(dice), True)
    return max(1, lowest or 1), max(1, highest or 1)
