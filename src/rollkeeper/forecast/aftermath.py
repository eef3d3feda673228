"""What befalls the fallen once a fight is over. Those who stood at the end are safe, and give no help."""

from collections.abc import Iterable
from typing import Generic

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.creature import C, changed
from rollkeeper.core.scene import Rulebook, Scene
from rollkeeper.core.state import R, State
from rollkeeper.core.timers import count_down
from rollkeeper.core.turns import close_fight, pass_time
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.sampler import Sampler
from rollkeeper.forecast.battle import LONGEST_AFTERMATH


class Aftermath(Struct, Generic[C], frozen=True):
    """Those who have died, and the fallen whose fate is still open. An exact sum merges equal ones."""

    dead: frozenset[str]
    fallen: tuple[C, ...]


def as_it_ends(game: Rulebook[C, R], state: State[C, R], dice: Dice) -> Aftermath[C]:
    return _sorted_out(frozenset(), closed(game, state, dice).creatures.values())


def after_a_round(game: Rulebook[C, R], table: State[C, R], aftermath: Aftermath[C], dice: Dice) -> Aftermath[C]:
    return _sorted_out(aftermath.dead, _a_round_later(game, table, aftermath.fallen, dice))


def _sorted_out(dead: frozenset[str], creatures: Iterable[C]) -> Aftermath[C]:
    return Aftermath(dead | {each.name for each in creatures if each.status == "dead"}, _the_fallen(creatures))


def closed(game: Rulebook[C, R], state: State[C, R], dice: Dice) -> Scene[C, R]:
    """End the fight as the GM would."""
    scene = Scene(game, state, dice)
    if scene.fight is not None:
        close_fight(scene)
    return scene


def _a_round_later(game: Rulebook[C, R], table: State[C, R], fallen: Iterable[C], dice: Dice) -> Iterable[C]:
    scene = Scene(game, replace(table, creatures={each.name: each for each in fallen}, fight=None), dice)
    pass_time(scene)
    return scene.creatures.values()


def _the_fallen(creatures: Iterable[C]) -> tuple[C, ...]:
    """Those whose fate is still open."""
    return tuple(creature for creature in creatures if creature.status not in ("up", "dead"))


def settled(game: Rulebook[C, R], state: State[C, R], dice: Sampler) -> State[C, R]:
    """End the fight, and pass rounds until nothing more can befall those who are down."""
    scene = closed(game, state, dice)
    table = scene.state()
    creatures, fallen = dict(table.creatures), _the_fallen(table.creatures.values())
    for _ in range(LONGEST_AFTERMATH):
        if not fallen:
            break
        before, rolled = fallen, dice.rolled
        after = _a_round_later(game, table, fallen, dice)
        creatures |= {each.name: each for each in after}
        fallen = _the_fallen(after)
        if dice.rolled == rolled and _untimed(fallen) == _untimed(before):
            timers = [effect.timer.rounds for each in fallen for effect in each.effects if effect.timer]
            if not timers:
                break
            # Only time is passing, so go straight to the round in which the first effect runs out.
            fallen = tuple(count_down(scene, each, lambda _: True, min(timers) - 1) for each in fallen)
    return replace(table, creatures=creatures)


def _untimed(fallen: Iterable[C]) -> list[tuple[C, int]]:
    """Each without its timed effects, and with their number."""
    return [
        (changed(each, effects=tuple(effect for effect in each.effects if not effect.timer)), len(each.effects))
        for each in fallen
    ]
