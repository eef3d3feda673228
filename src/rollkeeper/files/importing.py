"""A party's rows, onto the table."""

from collections.abc import Callable
from typing import Any, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.command import Result
from rollkeeper.core.commands.catalog import define, listings_of
from rollkeeper.core.commands.house_rules import rule
from rollkeeper.core.commands.roster import IDENTITY, MOST_CREATURES, enrol
from rollkeeper.core.creature import C, changed
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import Field, Values, flag, read_fields
from rollkeeper.core.house_rules import find_rule, with_rule
from rollkeeper.core.names import valid_name
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import fold, key_of, listed, quoted
from rollkeeper.dice.live import LiveDice
from rollkeeper.dice.protocol import GM_ONLY, DiceError
from rollkeeper.files.effect_cells import read_effects
from rollkeeper.files.leftovers import with_leftovers
from rollkeeper.files.party import RULE, Party, Row, located
from rollkeeper.files.soundness import Inspector

Write: TypeAlias = Callable[[Scene[Any, Any], Values], Any]

FORCE = flag("force", "Whether the GM allows this row to break a rule, as --force does.")


def import_party(scene: Scene[C, R], party: Party, *, update: bool) -> Result:
    """House rules come first, then definitions, then the creatures that may use them."""
    if not party.rows:
        raise Refusal("It holds nobody and defines nothing. Fill in a row for each character.")
    _check_names(party.rows)
    for row in party.rows:
        if row.kind == RULE:
            with located(row.place()):
                _adopt_rule(scene, row)
    defined, redefined = _define_all(scene, [row for row in party.rows if row.kind not in ("", RULE)])
    rows = [row for row in party.rows if not row.kind]
    present = {fold(name): name for name in scene.creatures}
    updated = [present[key] for row in rows if (key := fold(row.name)) in present]
    if not update and (updated or redefined):
        raise Refusal(
            f"The campaign has {listed([*updated, *redefined])} already, so nothing was imported. "
            "Give --update to take the file's version; wounds and conditions are kept."
        )
    if len(present) + len(rows) - len(updated) > MOST_CREATURES:
        raise Refusal(f"A campaign holds at most {MOST_CREATURES:,} creatures. Remove some first.")
    builder, added = Builder(scene), []
    for row in rows:
        if fold(row.name) in present:
            scene.put(builder.updated(scene[present[fold(row.name)]], row))
        else:
            enrol(scene, creature := builder.created(row))
            added.append(creature.name)
    return {"added": added, "updated": updated, "defined": defined, "redefined": redefined}


def _check_names(rows: list[Row]) -> None:
    seen: dict[tuple[str, str], Row] = {}
    for row in rows:
        with located(row.place("name")):
            name = valid_name(row.name)
            first = seen.setdefault((row.kind, key_of(name) if row.kind else fold(name)), row)
            if first is not row:
                raise Refusal(f"{first.where} has that name too. Rename one, or remove it.")


def _adopt_rule(scene: Scene[C, R], row: Row) -> None:
    """Ruling: a file's house rules are taken only by a campaign with nobody in it, whose sheets they cannot change."""
    ours = find_rule(scene.rules, row.name)
    theirs = find_rule(with_rule(scene.rules, ours.key, row.cells.get("value", "")), ours.key).value
    if theirs != ours.value and scene.creatures:
        scene.dice.say(f"The file has the house rule {ours.key} {theirs}; the campaign keeps {ours.value}.", GM_ONLY)
    elif theirs != ours.value:
        rule.run(scene, ours.key, theirs)


def _define_all(scene: Scene[C, R], rows: list[Row]) -> tuple[list[str], list[str]]:
    listings = listings_of(scene.game)
    own = {
        (kind, key_of(name)): entry
        for kind, each in listings.items()
        for name, entry in scene.shelf(each.shelf).items()
    }
    fields = {kind: {field.name: field for field in each.fields} for kind, each in listings.items()}
    defined: list[str] = []
    redefined: list[str] = []
    for row in rows:
        values = _read_cells(row, fields[row.kind])
        before = own.get((row.kind, key_of(row.name)))
        if before is None or read_fields(before, listings[row.kind].fields) != values:
            with located(row.place()):
                define.run(scene, row.kind, row.name, row.cells)
            (defined if before is None else redefined).append(f"{row.kind} {valid_name(row.name).lower()}")
    return defined, redefined


def _read_cells(row: Row, fields: dict[str, Field]) -> Values:
    values = {}
    for name, text in row.cells.items():
        try:
            values[name] = fields[name].read(text)
        except (Refusal, DiceError) as error:
            raise _bad_cell(row, name, error) from error
    return values


def _bad_cell(row: Row, column: str, error: Exception) -> Refusal:
    value = quoted(row.cells[column])
    return Refusal(f"{row.place(column)}{f', {value}' * (value not in str(error))}: {error}")


class Builder:
    """Makes creatures from rows."""

    def __init__(self, scene: Scene[Any, Any]) -> None:
        self.scene, self.game = scene, scene.game
        effects = Field("effects", "", lambda text: read_effects(text, self.game.effect_fields))
        self._fields = {
            each.name: each for each in (*IDENTITY, FORCE, effects, Field("state", "", str), *self.game.fields)
        }
        self._inspector = Inspector(scene)

    def created(self, row: Row) -> Any:
        """The sheet comes first, then the effects that may move its maximum HP, and then the wounds."""
        values = _read_cells(row, self._fields)
        foe, hidden = values.get("foe", False), values.get("hidden", False)
        creature = self._written(
            row,
            values,
            lambda scene, sheet: self.game.create(scene, valid_name(row.name), sheet, foe=foe, hidden=hidden),
        )
        with located(row.place("effects")):
            creature = self._affected(creature, values.get("effects", []))
        if overrides := self._of_game(values, override=True):
            with located(row.place(listed(overrides))):
                after = self.game.change(self._aside(), creature, overrides)
            creature = changed(after, effects=tuple(dict.fromkeys((*creature.effects, *after.effects))))
        if "state" in values:
            with located(row.place("state")):
                creature = with_leftovers(creature, values["state"])
                self._inspector.check(creature)
        return creature

    def updated(self, creature: Any, row: Row) -> Any:
        """The sheet and any lasting effects are the file's. Wounds, and all else that passes, stay the table's."""
        values = _read_cells(row, self._fields)
        shown = changed(creature, **{key: values[key] for key in ("foe", "hidden") if key in values})
        after = self._written(
            row, values, lambda scene, sheet: self.game.change(scene, shown, sheet) if sheet else shown
        )
        with located(row.place("effects")):
            for effect in values.get("effects", []):
                if effect.lasting and effect not in after.effects:
                    after = self.game.begin_effect(self.scene, after, effect)
        told = "is as it was" if after == creature else f"is updated, and has {after.hp}/{after.max_hp} HP"
        self.scene.dice.say(f"{creature.name} {told}.", creature, after)
        return after

    def _written(self, row: Row, values: Values, write: Write) -> Any:
        sheet, forced = self._of_game(values, override=False), self.scene.forced
        self.scene.forced = forced or values.get("force", False)
        try:
            return write(self.scene, dict(sheet))
        except (Refusal, DiceError) as error:
            column = self._at_fault(sheet, write, str(error))
            raise (_bad_cell(row, column, error) if column else Refusal(f"{row.place()}: {error}")) from error
        finally:
            self.scene.forced = forced

    def _at_fault(self, sheet: Values, write: Write, complaint: str) -> str | None:
        """The game names no field, so look for one without which its complaint would be another, or none."""
        for column in sorted([*sheet][::-1], key=lambda column: not complaint.startswith(column)):
            try:
                write(self._aside(), {key: value for key, value in sheet.items() if key != column})
            except (Refusal, DiceError) as other:
                if str(other) == complaint:
                    continue
            return column
        return None

    def _affected(self, creature: Any, effects: list[Effect]) -> Any:
        for effect in effects:
            creature = self.game.begin_effect(self._aside(), creature, effect)
        return creature

    def _of_game(self, values: Values, *, override: bool) -> Values:
        return {f.name: values[f.name] for f in self.game.fields if f.name in values and f.override == override}

    def _aside(self) -> Scene[Any, Any]:
        """A scene whose log is dropped: a wound that a file records does not happen again."""
        aside = Scene(self.game, replace(self.scene.state(), creatures={}, fight=None), LiveDice())
        aside.forced = self.scene.forced
        return aside
