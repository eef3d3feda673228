"""A small fight in which the engine tries actions out, with stand-ins for the actor, an ally and two enemies."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Generic, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.actions import assess, take
from rollkeeper.core.assessment import Assessment
from rollkeeper.core.creature import C, OwnCreature, changed
from rollkeeper.core.effects import Effect, repointed
from rollkeeper.core.fight import Fight
from rollkeeper.core.followers import FOLLOWER, bond_of
from rollkeeper.core.kits import equipped
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import HOMEBREW, R, State
from rollkeeper.dice.protocol import Dice
from rollkeeper.forecast.policy.adapter import GameAdapter
from rollkeeper.forecast.policy.likely_branches import Branches, likely_branches
from rollkeeper.odds.sampling import Average

ACTOR, ENEMY, ALLY, SECOND_ENEMY = "Actor", "Enemy1", "Ally", "Enemy2"
"""The names of the stand-ins. The second enemy shows what an action does beyond its first target."""
OWNER = "Owner"
"""The name of the stand-in for a follower's owner, who takes no part."""


class RehearsalSetup(Struct, Generic[C, R], frozen=True, cache_hash=True):
    """All that a rehearsal depends on. Equal setups share one playbook.

    If `enemy_recovers`, the enemy spends points to stand up, to escape and the like.
    """

    adapter: GameAdapter[C, R]
    rules: R
    homebrew: tuple[tuple[str, str], ...]
    actor: C
    enemy: C
    ally: C
    enemy_recovers: bool
    owner: C | None


def setups_by_enemy(
    adapter: GameAdapter[C, R], state: State[C, R], actor: C, enemies: Iterable[C], ally: C, *, recovers: bool
) -> dict[str, RehearsalSetup[C, R]]:
    """A setup against each of the enemies, by that enemy's name."""
    edition = adapter.game.edition(state.rules, state.shelves)

    def stand_in(creature: C, name: str) -> C:
        """An unhurt copy, with the creature's own lasting effects, and no standing orders or preferences."""
        kept = (each for each in creature.effects if each.lasting and not each.source and each.label != FOLLOWER)
        effects = tuple(repointed(each, lambda _: name) for each in kept)
        sheet = changed(sheet_of(creature), offers=(), prefers=())
        return equipped(
            adapter.game, edition, changed(adapter.fresh(creature), name=name, effects=effects, sheet=sheet)
        )

    acting, friend, owner = stand_in(actor, ACTOR), stand_in(ally, ALLY), None
    if (bond := bond_of(actor)) and bond.source and bond.source in state.creatures:
        owner = stand_in(state.creatures[bond.source], OWNER)
        own_bond = Effect(FOLLOWER, lasting=True, source=OWNER, pick=bond.pick, tier=bond.tier)
        acting = changed(acting, effects=(*acting.effects, own_bond))
    table = adapter, state.rules, tuple(state.shelves.get(HOMEBREW.name, {}).items())
    kinds = {each.name: (sheet_of(each), each.max_hp, each.effects) for each in enemies}
    alike = {kind: name for name, kind in kinds.items()}
    stand_ins = {kind: stand_in(state.creatures[name], ENEMY) for kind, name in alike.items()}
    setups = {kind: RehearsalSetup(*table, acting, enemy, friend, recovers, owner) for kind, enemy in stand_ins.items()}
    return {name: setups[kind] for name, kind in kinds.items()}


def sheet_of(creature: OwnCreature) -> OwnCreature:
    return creature.sheet


class Rehearsal(Generic[C, R]):
    """The fight at the actor's turn. The actor and the ally are just short of bloodied, so that healing shows."""

    def __init__(self, setup: RehearsalSetup[C, R]) -> None:
        self.adapter, self.game = setup.adapter, setup.adapter.game
        self.enemy_recovers = setup.enemy_recovers
        hurt = (changed(each, hp=each.max_hp // 2 + 1) for each in (setup.actor, setup.ally))
        everyone = [next(hurt), setup.enemy, next(hurt), changed(setup.enemy, name=SECOND_ENEMY)]
        fight = Fight(tuple(each.name for each in everyone), round=2, turn=ACTOR)
        shelves = {HOMEBREW.name: dict(setup.homebrew)} if setup.homebrew else {}
        scene = self.scene(State(setup.rules, {each.name: each for each in everyone}, fight, shelves=shelves))
        scene.put(*(self.game.gain_turn(self.game.enter_fight(scene, each)) for each in everyone))
        scene.put(*filter(None, [setup.owner]))
        self.start = scene.state()

    def scene(self, state: State[C, R], dice: Dice | None = None) -> Scene[C, R]:
        return Scene(self.game, state, dice or Average())

    def with_changed(self, state: State[C, R], *creatures: C) -> State[C, R]:
        return replace(state, creatures={**state.creatures, **{each.name: each for each in creatures}})

    def in_turn_of(self, state: State[C, R], name: str) -> State[C, R]:
        return replace(state, fight=self.start.fight and replace(self.start.fight, turn=name))

    def with_effect(self, name: str, effect: Effect) -> State[C, R]:
        """The starting state, with an effect on one stand-in."""
        before = self.start.creatures[name]
        after = changed(before, effects=(*before.effects, replace(effect, id=len(before.effects) + 1)))
        return self.with_changed(self.start, self.game.recompute(self.scene(self.start), before, after))

    def completed(self, state: State[C, R], attempt: Attempt) -> Attempt:
        ability = self.game.library.of(state.creatures[attempt.actor])[attempt.action]
        return self.adapter.completed(self.scene(state), attempt, ability)

    def assess(self, state: State[C, R], attempt: Attempt) -> Assessment:
        return assess(self.scene(state), self.completed(state, attempt))

    def branches(self, state: State[C, R], rule: Callable[[Scene[C, R]], object]) -> Branches[State[C, R]]:
        """The likely states after a rule. It is forced past objections, since the real fight will check those."""

        def run(dice: Dice) -> State[C, R]:
            scene = self.scene(state, dice)
            scene.forced = True
            rule(scene)
            return scene.state()

        return likely_branches(run)

    def taking(self, state: State[C, R], attempt: Attempt) -> Branches[State[C, R]]:
        """The likely states after an attempt."""
        return self.branches(state, partial(take, attempt=self.completed(state, attempt)))

    def gain(self, before: State[C, R], after: State[C, R], name: str) -> float:
        """The health that a creature gains between two states. One who has come or gone gains none."""
        was, now = before.creatures.get(name), after.creatures.get(name)
        return 0 if was is None or now is None or was is now else self.adapter.health(now) - self.adapter.health(was)

    def mean_gain(self, before: State[C, R], branches: Branches[State[C, R]], *names: str) -> float:
        return sum([chance * self.gain(before, after, name) for chance, after in branches for name in names])


class EffectKey(NamedTuple):
    """What tells one effect in a rehearsal from another, whatever its timer and its uses."""

    bearer: str
    label: str
    source: str | None
    pick: str


def effect_keys_on(creatures: Mapping[str, C]) -> frozenset[EffectKey]:
    bearers: Iterable[C] = creatures.values()
    return frozenset([EffectKey(c.name, each.label, each.source, each.pick) for c in bearers for each in c.effects])
