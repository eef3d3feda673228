"""Making each foe of a campaign's own files on trial, to tell which of its fields are at fault."""

from collections.abc import Mapping

from rollkeeper.core.abilities.names import TomlTable, name_in
from rollkeeper.core.abilities.own_files import FOE, abilities_in
from rollkeeper.core.catalog import as_typed
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import read_fields
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import HOMEBREW, R, State
from rollkeeper.core.words import key_of, printable
from rollkeeper.dice.live import LiveDice

CIRCULAR = "One of its numbers depends on itself. Work it out from another."


def foe_faults(scene: Scene[C, R], table: TomlTable, *, with_homebrew: bool) -> list[str]:
    """While the homebrew's abilities are at fault, the foe is made without them and the fields that name them."""
    typed = dict(as_typed({FOE: {field: each for field, each in table.items() if field not in ("kind", "name")}})[FOE])
    state: State[C, R] = State(scene.rules, shelves=scene.shelves)
    if not with_homebrew:
        own = (each for text in scene.shelf(HOMEBREW).values() for each in abilities_in(text).items())
        words = {key_of(spelling).partition("_")[0] for key, each in own for spelling in (key, name_in(key, each))}
        typed = {field: text for field, text in typed.items() if words.isdisjoint(_words_in(text))}
        state = State(scene.rules, shelves={**scene.shelves, HOMEBREW.name: {}})

    def fault_of(fields: Mapping[str, str]) -> str:
        try:
            values = read_fields(fields, scene.game.fields)
            scene.game.create(Scene(scene.game, state, LiveDice()), "It", values, foe=True, hidden=False)
        except RecursionError:
            return CIRCULAR
        except (ValueError, Refusal) as error:
            return str(error)
        return ""

    faults: list[str] = []
    while fault := fault_of(typed):
        blamed = next((field for field in typed if fault_of({field: typed[field]}) == fault != fault_of({})), None)
        if blamed is None:
            return faults or ([fault] if with_homebrew else [])
        faults.append(f"{printable(blamed)}: {fault}")
        del typed[blamed]
    return faults


def _words_in(text: str) -> list[str]:
    return key_of("".join(letter if letter.isalnum() else " " for letter in text)).split("_")
