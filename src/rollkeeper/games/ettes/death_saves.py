"""A death save among the creatures of a scene, where riders may be declared with it or offered."""

from rollkeeper.games.ettes import dying
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.contests import is_eventful, roll_check
from rollkeeper.games.ettes.play import Play


def roll_death_save(scene: Play, character: Character, riders: str = "") -> Character:
    """The character after the save, if one is due."""
    if not (riders or character.kit) or not dying.must_save(character):
        return dying.death_save(character, scene.rules, scene.dice)
    name, situation = character.name, dying.DEATH_SAVE
    scene.put(character)
    if riders:
        from rollkeeper.games.ettes.check_riders import declared  # It brings the commands with it.

        situation = declared(scene, name, "endurance", situation, riders)
    elif not is_eventful(scene, name, situation):
        return dying.death_save(character, scene.rules, scene.dice)
    level = roll_check(scene, name, "endurance", situation, "death_save", "death save")
    return dying.with_save(scene[name], level, scene.dice)
