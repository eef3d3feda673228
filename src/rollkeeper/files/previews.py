"""What an import would do, as tables."""

import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rollkeeper.core.command import Result
from rollkeeper.core.creature import C
from rollkeeper.core.game import Game
from rollkeeper.core.report import Report
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import is_member, side_of
from rollkeeper.core.state import R, State
from rollkeeper.core.words import fold
from rollkeeper.dice.events import Happening
from rollkeeper.dice.live import LiveDice
from rollkeeper.files.building import sheet_changes
from rollkeeper.files.importing import import_party
from rollkeeper.files.party import Party, Row

_LONGEST_VALUE = 60
_OTHER = "Other"


class Preview(NamedTuple):
    result: Result
    notes: list[str]
    reports: list[Report]


def preview_party(game: Game[C, R], state: State[C, R], party: Party, *, force: bool) -> Preview:
    """The import itself, on a scene that is then dropped. The same file and state always give the same preview."""
    dice = LiveDice(rng=random.Random(0))
    scene = Scene(game, state, dice)
    scene.forced = force
    imported = import_party(scene, party, update=True)
    result, names = imported.result, [*imported.result["added"], *imported.result["updated"]]
    rows = [_outcome(scene, state.creatures.get(name), scene[name], name in imported.rolled) for name in names]
    for key, what in (("defined", "new"), ("redefined", "update")):
        rows += [(name, kind, what, "", "", "") for kind, _, name in (each.partition(" ") for each in result[key])]
    note = "Nothing has changed yet." + (" Updates keep wounds and conditions." if result["updated"] else "")
    reports = [Report("Preview", ("Name", "Kind", "Import", "Level", "HP", "Conditions"), rows, note)]
    headings, by_name = _headings(game), {fold(row.name): row for row in party.rows if not row.kind}
    sheets = [_sheet(scene, scene[name], by_name[fold(name)], headings) for name in names]
    if sheets := [sheet for sheet in sheets if any(sheet[1:])]:
        reports.append(Report("As the sheets are read", ("Name", *headings), sheets))
    overruled = [event.text for event in dice.events if event.kind is Happening.OVERRULE]
    return Preview(result, [*overruled, *imported.notes], reports)


def _outcome(scene: Scene[C, R], before: C | None, creature: C, is_rolled: bool) -> Sequence[str]:
    sheet = scene.game.sheet(creature, scene.rules)
    side = ("hidden " if creature.hidden else "") + ("character" if is_member(creature) else side_of(creature))
    if before is None:
        change = "new"
    elif creature == before and not is_rolled:
        change = "no change"
    else:
        unknown = ["max_hp", *_rolled_fields(scene)] if is_rolled else []
        change = f"update: {sheet_changes(scene, before, creature, but=unknown)}".removesuffix(": ")
    hp = "to be rolled" if is_rolled else f"{creature.hp}/{creature.max_hp}"
    return creature.name, side, change, str(sheet["level"]), hp, ", ".join(sheet["conditions"])


def _headings(game: Game[C, R]) -> Mapping[str, Sequence[str]]:
    """The game's own, and then one for the rest of a sheet."""
    own = game.party_layout.preview
    shown = {"level", "max_hp", *(name for names in own.values() for name in names)}
    return {**own, _OTHER: [field.name for field in game.fields if not field.override and field.name not in shown]}


def _sheet(scene: Scene[C, R], creature: C, row: Row, headings: Mapping[str, Sequence[str]]) -> Sequence[str]:
    """Each field that the row gives, in the game's spelling."""
    # Hit dice that the row lacks are rolled anew by the import, so only its own are shown.
    rolled = _rolled_fields(scene)
    read = {name: text for name, text in scene.game.fields_of(scene, creature).items() if name not in rolled}
    cells = [creature.name]
    for heading, names in headings.items():
        values = {name: _clipped(read.get(name, row.cells[name])) for name in names if name in row.cells}
        parts = [value if name == heading.lower() else f"{name} {value}" for name, value in values.items()]
        cells.append(("; " if any("," in part for part in parts) else ", ").join(parts))
    return cells


def _rolled_fields(scene: Scene[C, R]) -> list[str]:
    return [field.name for field in scene.game.fields if field.rolled]


def _clipped(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_VALUE else f"{line[: _LONGEST_VALUE - 3]}..."
