"""The table's creatures, as a party's rows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from rollkeeper.core.commands.catalog import listings_of
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.game import Game
from rollkeeper.core.homebrew import without_foes
from rollkeeper.core.house_rules import house_rules
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import HOMEBREW, R, State
from rollkeeper.dice.live import LiveDice
from rollkeeper.dice.protocol import DiceError
from rollkeeper.files.building import CreatureBuilder
from rollkeeper.files.columns import is_blank
from rollkeeper.files.effect_cells import spelled_effects
from rollkeeper.files.party import OWN_FILE, RULE, Party, Row
from rollkeeper.files.state_cells import state_cell


def export_party(game: Game[C, R], state: State[C, R], only: Sequence[str] = ()) -> Party:
    """The creatures, with the campaign's definitions and changed house rules.

    A file of `only` some may be meant for a player, so the foe templates stay out of it.
    """
    scene = Scene(game, replace(state, fight=None), LiveDice())
    builder = CreatureBuilder(scene)
    rows = [_row(builder, scene[name]) for name in only or scene.creatures]
    for kind, listing in listings_of(game).items():
        if not (only and kind == "foe"):
            rows += [Row(name, _filled(entry), kind) for name, entry in scene.shelf(listing.shelf).items()]
    for name, text in scene.shelf(HOMEBREW).items():
        if text := without_foes(text) if only else text:
            rows.append(Row(name, {"text": text.strip()}, OWN_FILE))
    usual = house_rules(game.rules_type())
    rules = [rule for key, rule in house_rules(state.rules).items() if rule != usual[key]]
    return Party(rows + [Row(rule.key, {"value": rule.value}, RULE) for rule in rules])


def column_order(game: Game[C, R]) -> list[str]:
    """The sheet, then the state of play, then what only definitions have."""
    defining = [field.name for listing in game.listings for field in listing.fields]
    fields = [field.name for field in game.fields]
    return ["name", "foe", "hidden", *fields, "effects", "force", "state", "define", *defining, "value", "text"]


def _row(builder: CreatureBuilder[C, R], creature: C) -> Row:
    """Each row is imported on the spot, and whatever then differs goes in its `state`: so nothing is ever lost."""
    for cells in _attempts(builder.scene, creature):
        row = Row(creature.name, cells, where="The creature")
        try:
            rebuilt = builder.created(row, builder.read(row))
        except Refusal as error:
            refusal = error
            continue
        state = state_cell(builder.game, creature, rebuilt)
        return Row(creature.name, {**cells, "state": state} if state else cells)
    raise refusal


def _attempts(scene: Scene[C, R], creature: C) -> Iterator[dict[str, str]]:
    """The tidiest cells first. A sheet may have outgrown a rule, and play can take a number past its field's range."""
    game = scene.game
    given = _filled(game.fields_of(scene, creature))
    cells = {"foe": "yes" if creature.foe else "no", "hidden": "yes" if creature.hidden else ""}
    for field in game.fields:
        with suppress(KeyError, Refusal, DiceError):
            field.read(given[field.name])
            cells[field.name] = given[field.name]
    cells = _filled(cells | {"effects": spelled_effects(creature.effects, game.effect_fields)})
    yield cells
    yield cells | {"force": "yes"}
    passing = {"effects", *(field.name for field in game.fields if field.override)}
    yield {name: text for name, text in cells.items() if name not in passing} | {"force": "yes"}


def _filled(cells: Mapping[str, str]) -> dict[str, str]:
    return {name: text.strip() for name, text in cells.items() if not is_blank(text)}
