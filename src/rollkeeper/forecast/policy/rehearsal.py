"""A small fight on which the engine tries things out: the actor, an ally, and two like the usual enemy."""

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
from rollkeeper.forecast.policy.forks import Ways, ways_of
from rollkeeper.forecast.policy.style import Style
from rollkeeper.odds.sampling import Average

ACTOR, FOIL, ALLY, FURTHER = "Actor", "Foil", "Ally", "Further"
"""`FURTHER` is the second enemy, who shows what an action does beyond its first target."""
OWNER = "Owner"
"""An actor that is a follower has one, who looks on."""


class Cast(Struct, Generic[C, R], frozen=True, cache_hash=True):
    """All that a rehearsal depends on. Equal casts share their plays.

    A foil that `recovers` stands up, escapes and the like.
    """

    style: Style[C, R]
    rules: R
    homebrew: tuple[tuple[str, str], ...]
    actor: C
    foil: C
    ally: C
    foil_recovers: bool
    owner: C | None


def casts_of(
    style: Style[C, R], state: State[C, R], actor: C, enemies: Iterable[C], ally: C, *, recovers: bool
) -> dict[str, Cast[C, R]]:
    """With each enemy as the foil, by its name."""
    edition = style.game.edition(state.rules, state.shelves)

    def understudy(creature: C, name: str) -> C:
        """It keeps the lasting effects that are its own, and has no standing order or preference."""
        kept = (each for each in creature.effects if each.lasting and not each.source and each.label != FOLLOWER)
        effects = tuple(repointed(each, lambda _: name) for each in kept)
        sheet = changed(sheet_of(creature), offers=(), prefers=())
        return equipped(style.game, edition, changed(style.fresh(creature), name=name, effects=effects, sheet=sheet))

    lead, friend, owner = understudy(actor, ACTOR), understudy(ally, ALLY), None
    if (bond := bond_of(actor)) and bond.source and bond.source in state.creatures:
        owner = understudy(state.creatures[bond.source], OWNER)
        own_bond = Effect(FOLLOWER, lasting=True, source=OWNER, pick=bond.pick, tier=bond.tier)
        lead = changed(lead, effects=(*lead.effects, own_bond))
    table = style, state.rules, tuple(state.shelves.get(HOMEBREW.name, {}).items())
    kinds = {each.name: (sheet_of(each), each.max_hp, each.effects) for each in enemies}
    alike = {kind: name for name, kind in kinds.items()}
    foils = {kind: understudy(state.creatures[name], FOIL) for kind, name in alike.items()}
    casts = {kind: Cast(*table, lead, foil, friend, recovers, owner) for kind, foil in foils.items()}
    return {name: casts[kind] for name, kind in kinds.items()}


def sheet_of(creature: OwnCreature) -> OwnCreature:
    return creature.sheet


class Rehearsal(Generic[C, R]):
    """It is the actor's turn. The actor and the ally are just short of bloodied, so that healing shows."""

    def __init__(self, cast: Cast[C, R]) -> None:
        self.style, self.game = cast.style, cast.style.game
        hurt = (changed(each, hp=each.max_hp // 2 + 1) for each in (cast.actor, cast.ally))
        everyone = [next(hurt), cast.foil, next(hurt), changed(cast.foil, name=FURTHER)]
        fight = Fight(tuple(each.name for each in everyone), round=2, turn=ACTOR)
        shelves = {HOMEBREW.name: dict(cast.homebrew)} if cast.homebrew else {}
        scene = self.scene(State(cast.rules, {each.name: each for each in everyone}, fight, shelves=shelves))
        scene.put(*(self.game.gain_turn(self.game.enter_fight(scene, each)) for each in everyone))
        scene.put(*filter(None, [cast.owner]))
        self.start = scene.state()

    def scene(self, state: State[C, R], dice: Dice | None = None) -> Scene[C, R]:
        return Scene(self.game, state, dice or Average())

    def with_changed(self, state: State[C, R], *creatures: C) -> State[C, R]:
        return replace(state, creatures={**state.creatures, **{each.name: each for each in creatures}})

    def in_turn_of(self, state: State[C, R], name: str) -> State[C, R]:
        return replace(state, fight=self.start.fight and replace(self.start.fight, turn=name))

    def with_effect(self, name: str, effect: Effect) -> State[C, R]:
        """As the effect stands once it has begun."""
        before = self.start.creatures[name]
        after = changed(before, effects=(*before.effects, replace(effect, id=len(before.effects) + 1)))
        return self.with_changed(self.start, self.game.recompute(self.scene(self.start), before, after))

    def completed(self, state: State[C, R], attempt: Attempt) -> Attempt:
        ability = self.game.library.of(state.creatures[attempt.actor])[attempt.action]
        return self.style.completed(self.scene(state), attempt, ability)

    def assess(self, state: State[C, R], attempt: Attempt) -> Assessment:
        return assess(self.scene(state), self.completed(state, attempt))

    def ways(self, state: State[C, R], rule: Callable[[Scene[C, R]], object]) -> Ways[State[C, R]]:
        """What the GM could overrule is overruled: whether the moment is right is for the real fight to say."""

        def run(dice: Dice) -> State[C, R]:
            scene = self.scene(state, dice)
            scene.forced = True
            rule(scene)
            return scene.state()

        return ways_of(run)

    def taking(self, state: State[C, R], attempt: Attempt) -> Ways[State[C, R]]:
        return self.ways(state, partial(take, attempt=self.completed(state, attempt)))

    def gain(self, before: State[C, R], after: State[C, R], name: str) -> float:
        """In health. One who has come or gone gains none."""
        was, now = before.creatures.get(name), after.creatures.get(name)
        return 0 if was is None or now is None or was is now else self.style.health(now) - self.style.health(was)

    def mean_gain(self, before: State[C, R], ways: Ways[State[C, R]], *names: str) -> float:
        return sum([chance * self.gain(before, after, name) for chance, after in ways for name in names])


class Mark(NamedTuple):
    """An effect that an action has left on someone."""

    bearer: str
    label: str
    source: str | None
    pick: str


def marks_on(creatures: Mapping[str, C]) -> frozenset[Mark]:
    bearers: Iterable[C] = creatures.values()
    return frozenset([Mark(c.name, each.label, each.source, each.pick) for c in bearers for each in c.effects])
