"""Bringing prepared foes to a table, for real or for a forecast."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from rollkeeper.core.command import Args
from rollkeeper.core.commands.catalog import foe, listings_of
from rollkeeper.core.commands.roster import add, enrol, new_names
from rollkeeper.core.creature import C, changed
from rollkeeper.core.encounters import Encounter, encounters_of
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import read_fields
from rollkeeper.core.names import starting_with
from rollkeeper.core.scene import Rulebook, Scene
from rollkeeper.core.sides import is_friend
from rollkeeper.core.state import R, State
from rollkeeper.core.words import fold, key_of, listed, pick
from rollkeeper.dice.protocol import Dice


def stem(name: str) -> str:
    """
    >>> stem("Bandit 12"), stem("Ogre")
    ('Bandit', 'Ogre')
    """
    return re.sub(r" \d+$", "", name)


def by_kind(creatures: Iterable[C]) -> str:
    """Such as "Bandit x3 and Ogre"."""
    kinds = Counter(stem(creature.name) for creature in creatures)
    return listed(f"{kind} x{count}" if count > 1 else kind for kind, count in kinds.items())


def find_encounter(scene: Scene[C, R], word: str) -> tuple[str, Encounter[C]]:
    saved = scene.shelf(encounters_of(scene.game))
    if not saved:
        raise Refusal("No encounter is saved. Prepare one first.", typed="Use encounter add or encounter save.")
    label = pick(word, saved, "encounter")
    return label, saved[label]


def backstage(game: Rulebook[C, R], state: State[C, R], dice: Dice) -> Scene[C, R]:
    """A copy of the table with only the living party and its allies, in no fight. It takes any sheet, as if forced."""
    scene = Scene(game, State(state.rules, shelves=state.shelves), dice)
    scene.forced = True
    scene.put(*(game.leave_fight(scene, c) for c in state.creatures.values() if is_friend(c) and c.status != "dead"))
    return scene


def bring_on(scene: Scene[C, R], foes: Iterable[C]) -> list[str]:
    """Put prepared foes on the table, under today's house rules. A numbered or taken name gets the next number."""
    names = []
    for creature in foes:
        taken = any(fold(name) == fold(creature.name) for name in scene.creatures)
        [name] = new_names(scene, stem(creature.name), 1 if taken or stem(creature.name) != creature.name else None)
        creature = changed(creature, name=name)
        enrol(scene, scene.game.recompute(scene, creature, creature))
        names.append(name)
    return names


def templates(scene: Scene[C, R]) -> list[str]:
    return [*scene.game.templates(scene, None), *listings_of(scene.game)["foe"].entries(scene)]


def doubt_of_level(scene: Scene[C, R], kind: str, fields: Mapping[str, str]) -> str:
    """The game's word on the party's level, if a foe of this kind goes by it."""
    own = listings_of(scene.game)["foe"].entries(scene)
    follows = starting_with(kind, scene.game.templates(scene, None)) and key_of(kind) not in map(key_of, own)
    return scene.game.doubt_of_level(scene) if follows and "level" not in map(key_of, fields) else ""


def models(known: Mapping[str, C]) -> dict[str, C]:
    """The foes that can be copied, each by its name. The first of a numbered kind stands for that kind too."""
    kinds = {stem(c.name): c for c in reversed(list(known.values())) if c.foe}
    return kinds | {c.name: c for c in known.values() if c.foe}


def recruit(
    scene: Scene[C, R],
    known: Mapping[str, C],
    name: str,
    template: str | None,
    fields: Mapping[str, str],
    count: int | None,
    *,
    hidden: bool = False,
) -> list[str]:
    """Add foes of a kind: a template, a copy of a foe that is `known`, or one made of its fields alone."""
    ready, foes = templates(scene), models(known)
    kinds = {key_of(kind): kind for kind in (*foes, *ready)}
    args: Args = {"name": name, "fields": fields, "count": count, "hidden": hidden}
    if template is None and fields and key_of(name) not in kinds:
        return list(add.invoke(scene, args | {"foe": True})["added"])
    try:
        kind = pick(template or name, list(kinds.values()), "foe or foe template")
    except Refusal as unknown:
        if template:
            raise
        remedy = f"For a new kind, give {'what it is made from, or ' if kinds else ''}its numbers."
        raise Refusal(f"{unknown.reason} {remedy}", typed="They follow the name, as in: Rat max_hp=5") from None
    if kind in ready:
        return list(foe.invoke(scene, args | {"template": kind})["added"])
    names = new_names(scene, stem(kind) if template is None else name, count)
    for each in names:
        enrol(scene, _fresh_copy(scene, foes[kind], each, fields, hidden=hidden))
    return names


def _fresh_copy(scene: Scene[C, R], model: C, name: str, fields: Mapping[str, str], *, hidden: bool) -> C:
    """Unhurt, and with only its lasting effects. The copy of a bystander fights."""
    game = scene.game
    passing = {"side", *(field.name for field in game.fields if field.override)}
    sheet = {key: text for key, text in game.fields_of(scene, model).items() if key not in passing}
    own = read_fields(fields, game.fields)
    maximum = {"max_hp": own.pop("max_hp")} if "max_hp" in own else {}
    copy = game.create(scene, name, read_fields(sheet, game.fields) | maximum, foe=True, hidden=hidden)
    for effect in model.effects:
        copy = game.begin_effect(scene, copy, effect) if effect.lasting else copy
    return game.change(scene, copy, own) if own else copy
