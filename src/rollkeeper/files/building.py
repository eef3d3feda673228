"""One row as a creature: a new one, or one that the row brings up to date."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Generic, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.commands.roster import IDENTITY, with_identity
from rollkeeper.core.creature import C, Creature, changed
from rollkeeper.core.effects import Effect, repointed
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import Field, Values, flag, with_quick_maximum
from rollkeeper.core.names import departed, valid_name
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R, State
from rollkeeper.core.words import fold, listed, quoted
from rollkeeper.dice.live import LiveDice, Waiting
from rollkeeper.dice.protocol import GM_DETAIL, DiceError
from rollkeeper.dice.supply import Supply
from rollkeeper.files.effect_cells import read_effects
from rollkeeper.files.faults import Fault, FaultList
from rollkeeper.files.party import Row, located
from rollkeeper.files.soundness import SheetChecker
from rollkeeper.files.state_cells import with_state_cell

_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[,.'\s]\d{3})+")

Write: TypeAlias = Callable[[Scene[C, R], Values], C]
"""Makes a creature from the fields of a sheet, or changes one by them."""


def read_cells(row: Row, fields: Mapping[str, Field], faults: FaultList) -> Values:
    """The values of the cells that can be read. The others go to `faults`."""
    values = {}
    for name, text in row.cells.items():
        try:
            values[name] = fields[name].read(text)
        except (Refusal, DiceError) as error:
            grouped = Refusal(f"{quoted(text)} has a thousands separator. Write the digits alone.")
            faults.add(bad_cell(row, name, grouped if _THOUSANDS.fullmatch(text) else error))
    return values


def bad_cell(row: Row, column: str, error: Exception) -> Fault:
    place, value = row.place(column), quoted(row.cells.get(column, ""))
    return Fault(place if value in str(error) else f"{place}, {value}", error, [column])


def sheet_changes(scene: Scene[C, R], before: C, after: C, but: Collection[str] = ()) -> str:
    """What differs between two sheets, in the words of their fields."""
    old, new = (
        {**scene.game.fields_of(scene, each), **{key: "yes" for key in ("foe", "hidden") if getattr(each, key)}}
        for each in (before, after)
    )
    names = [field.name for field in (*IDENTITY, *scene.game.fields) if not field.override and field.name not in but]
    changes = [f"{name} {new.get(name, 'cleared')[:40]}" for name in names if old.get(name) != new.get(name)]
    return ", ".join(changes + [effect.label for effect in after.effects if not _has_already(before, effect)])


def _has_already(creature: Creature, effect: Effect) -> bool:
    """Whether it has this effect already, under whatever id, and from the same creatures, be they here or gone."""

    def without_ids(effect: Effect) -> Effect:
        return replace(repointed(effect, departed), id=0)

    return without_ids(effect) in map(without_ids, creature.effects)


class CreatureBuilder(Generic[C, R]):
    """Turns the rows of one file into creatures of one scene."""

    def __init__(self, scene: Scene[C, R]) -> None:
        self.scene, self.game = scene, scene.game
        file_fields = (
            flag("force", "Whether the GM allows this row to break a rule."),
            Field("state", "", str),
        )
        self._fields = {each.name: each for each in (*IDENTITY, *file_fields, *self.game.fields)}
        self._present = {fold(name): name for name in scene.creatures}
        self._checker = SheetChecker(scene)

    def fields_for(self, row: Row) -> Mapping[str, Field]:
        def effects(text: str) -> list[Effect]:
            return read_effects(text, self.game.effect_fields, self._name_of(row), self.scene.turn)

        return self._fields | {"effects": Field("effects", "", effects)}

    def read(self, row: Row) -> Values:
        values = read_cells(row, self.fields_for(row), faults := FaultList())
        faults.check()
        return values

    def _name_of(self, row: Row) -> str:
        """A row may spell the name of a creature that it updates in another case."""
        return self._present.get(fold(row.name)) or valid_name(row.name)

    def created(self, row: Row, values: Values) -> C:
        """The sheet comes first, then the effects that may move its maximum HP, and then the wounds."""
        quick = self.quick_maximum(row, values)
        fixed = values.get("foe", False) or values.get("side", "party") != "party" or bool(quick)
        creature = self._written(row, values | quick, self._creator(row, values), fixed=fixed)
        for effect in values.get("effects", ()):
            with located(row.place("effects"), ["effects"]):
                creature = self.game.begin_effect(self._trial_scene(), creature, effect)
        if overrides := self._of_game(values, override=True):
            with located(row.place(listed(f"{key}, {quoted(row.cells[key])}" for key in overrides)), [*overrides]):
                after = self.game.change(self._trial_scene(), creature, overrides)
            creature = changed(after, effects=tuple(dict.fromkeys((*creature.effects, *after.effects))))
        if "state" in values:
            with located(row.place("state")):
                creature = with_state_cell(self.game, creature, values["state"])
                self._checker.check(creature)
        return creature

    def updated(self, creature: C, row: Row, values: Values) -> C:
        """The sheet and any lasting effects are the file's. Wounds, and all else that passes, stay the table's."""
        shown = with_identity(creature, values)
        after = self._written(
            row, values, lambda scene, new: self.game.change(scene, shown, new) if new else shown, fixed=shown.foe
        )
        for effect in values.get("effects", ()):
            if effect.lasting and not _has_already(after, effect):
                with located(row.place("effects"), ["effects"]):
                    after = self.game.begin_effect(self.scene, after, effect)
        changes = sheet_changes(self.scene, creature, after) or "its sheet"
        told = "is as it was" if after == creature else f"is updated: {changes} (now {after.hp}/{after.max_hp} HP)"
        public = None if creature.foe or after.foe or after == creature else f"{creature.name}'s sheet is updated."
        self.scene.dice.say(f"{creature.name} {told}.", creature, after, GM_DETAIL, public=public)
        return after

    def _creator(self, row: Row, values: Values) -> Write[C, R]:
        foe, hidden = values.get("foe", False), values.get("hidden", False)
        return lambda scene, sheet: self.game.create(scene, valid_name(row.name), sheet, foe=foe, hidden=hidden)

    def quick_maximum(self, row: Row, values: Values) -> Values:
        """HP that `add` would take for the maximum too is so here, though a row's wounds come after its sheet."""
        sheet = self._of_game(values, override=False)
        if "hp" in sheet or "max_hp" in sheet or "max_hp" not in with_quick_maximum(values):
            return {}
        with suppress(Refusal, DiceError, Waiting):
            trial = self._trial_scene(Supply(asked="everyone"))
            trial.forced = True
            added = self._creator(row, values)(trial, sheet | {"hp": values["hp"]})
            if added.max_hp == values["hp"] and "max_hp" in self.game.fields_of(trial, added):
                return {"max_hp": added.max_hp}
        return {}

    def _written(self, row: Row, values: Values, write: Write[C, R], *, fixed: bool) -> C:
        """A maximum HP that is not to be `fixed` is left out if the rules give the same."""
        sheet, forced = self._of_game(values, override=False), self.scene.forced
        self.scene.forced = forced or values.get("force", False)
        try:
            return write(self.scene, dict(sheet) if fixed else self._without_needless_maximum(sheet, write))
        except (Refusal, DiceError) as error:
            column = self._column_at_fault(sheet, write, str(error))
            raise (bad_cell(row, column, error) if column else Fault(row.place(), error)) from error
        finally:
            self.scene.forced = forced

    def _without_needless_maximum(self, sheet: Values, write: Write[C, R]) -> Values:
        """A player character's Max HP that is just what the rules give must not fix it for good."""
        rest = {key: value for key, value in sheet.items() if key != "max_hp"}
        if rest and "max_hp" in sheet:
            with suppress(Refusal, DiceError, Waiting):
                by_rule = write(self._trial_scene(Supply(asked="everyone")), dict(rest))
                if by_rule.max_hp == sheet["max_hp"]:
                    return rest
        return dict(sheet)

    def _column_at_fault(self, sheet: Values, write: Write[C, R], complaint: str) -> str | None:
        """The game names no field, so look for one without which its complaint would be another, or none.

        Later fields build on earlier ones, and so are the likelier.
        """
        if self._complaint(sheet, write) is None:
            return None  # The fault is in the typed dice.
        for column in [*filter(complaint.startswith, sheet), *reversed(sheet)]:
            if self._complaint({key: value for key, value in sheet.items() if key != column}, write) != complaint:
                return column
        return None

    def _complaint(self, sheet: Values, write: Write[C, R]) -> str | None:
        try:
            write(self._trial_scene(), dict(sheet))
        except (Refusal, DiceError) as error:
            return str(error)
        return None

    def _of_game(self, values: Values, *, override: bool) -> Values:
        return {f.name: values[f.name] for f in self.game.fields if f.name in values and f.override == override}

    def _trial_scene(self, supply: Supply | None = None) -> Scene[C, R]:
        """A scene whose log is dropped: a wound that a file records does not happen again."""
        trial = Scene(self.game, State(self.scene.rules, shelves=self.scene.shelves), LiveDice(supply))
        trial.forced = self.scene.forced
        return trial
