"""Within one state, records name creatures. This keeps those names true when a creature is renamed or leaves."""

from msgspec.structs import replace

from rollkeeper.core.creature import C, changed
from rollkeeper.core.effects import repointed
from rollkeeper.core.encounters import encounters_of
from rollkeeper.core.names import departed, has_departed
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R


def rename(scene: Scene[C, R], old: str, new: str) -> None:
    """The creature keeps its id and its place, and all that named it follows."""
    creatures = (changed(each, name=new) if each.name == old else each for each in scene.creatures.values())
    scene.creatures = {creature.name: creature for creature in creatures}
    scene.ids = {new if name == old else name: id for name, id in scene.ids.items()}
    _repoint(scene, {old: new})


def forget(scene: Scene[C, R], names: list[str]) -> None:
    """Take creatures that are in no fight off the table. Nothing that named them passes to a newcomer."""
    scene.creatures = scene.creatures.copy()
    for name in names:
        del scene.creatures[name]
    scene.ids = {name: id for name, id in scene.ids.items() if name in scene.creatures}
    _repoint(scene, {name: departed(name) for name in names})


def _repoint(scene: Scene[C, R], names: dict[str, str]) -> None:
    def new_name(name: str) -> str:
        return names.get(name, name)

    def followed(creature: C) -> C:
        effects = tuple(repointed(effect, new_name) for effect in creature.effects)
        return creature if effects == creature.effects else changed(creature, effects=effects)

    scene.put(*map(followed, scene.bearers()))
    scene.fight = scene.fight and scene.fight.repointed(new_name)
    scene.atlas = scene.atlas.repointed(lambda name: None if has_departed(new_name(name)) else new_name(name))
    shelf = encounters_of(scene.game)
    for label, encounter in scene.shelf(shelf).items():
        party = {new_name(name): hex for name, hex in encounter.party.items()}
        if (after := replace(encounter, foes=tuple(map(followed, encounter.foes)), party=party)) != encounter:
            scene.shelve(shelf, label, after)
    scene.game.repoint(scene, new_name)
