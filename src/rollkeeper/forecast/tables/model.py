"""What the tables need of a game: its plain actions, cut into pieces that are small enough to tabulate.

A whole creature has too many states, so the tables hold it as two halves, each of which is a creature of the game's
own type:

- Its *health* has its wounds and effects, and no points.
- Its *readiness* has its points and effects, and only a *summary* of its wounds: as much as an action depends on.

Legality and prices come from the action engine, and the pieces call the game's own rules. But their order is
written here a second time. That is why a model has a `coverage`, and why each forecast audits it against the engine.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import ClassVar, Generic

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.creature import C, changed
from rollkeeper.core.fight import Fight
from rollkeeper.core.legality import Assessment
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R, State
from rollkeeper.dice.protocol import Dice
from rollkeeper.forecast.action_tactics import ACTING, WAITING, ActionTactics
from rollkeeper.forecast.tables.coverage import Coverage
from rollkeeper.forecast.tactics import Intent, attempt_of
from rollkeeper.odds.sampling import seeded

THIS_TURN = "--turn"
"""Stands in a new timer for whoever is acting, so that equal creatures share their tables. No name begins so."""

NO_LOG = seeded()
"""Dice for the rules that take them only to write in the log."""


class HealthChange(Struct, Generic[C], frozen=True):
    """Something that befalls a creature's health, as `rule(health, *args, dice)`."""

    rule: Callable[..., C]
    args: tuple[Hashable, ...] = ()


class ActionOutcome(Struct, Generic[C], frozen=True):
    """How an action came out. `points` is the model's own record of what each side pays and earns."""

    points: Hashable
    to_target: HealthChange[C] | None = None
    to_actor: HealthChange[C] | None = None


class TableModel(ABC, Generic[C, R]):
    coverage: ClassVar[Coverage]
    points: ClassVar[Mapping[str, object]]
    """The fields that belong to readiness alone, each with the value that it has in health."""
    draws_lots: ClassVar[bool]
    """Whether a full tie in initiative goes by lot, or else to whoever was added first."""
    has_reactions: ClassVar[bool] = False
    """Whether `target_after` does anything."""
    out_of_turn: ClassVar[Collection[str]] = ()
    """The actions with which a creature may interrupt, once as each other's turn ends. None may begin a timer."""

    def __init__(self, tactics: ActionTactics[C, R], rules: R) -> None:
        self.game = tactics.game
        self.tactics = tactics
        self.rules = rules

    def health_of(self, creature: C) -> C:
        if creature.status == "dead":
            return self.simplified(creature)
        return self.simplified(changed(creature, **self.points))

    def with_points(self, half: C, holder: C) -> C:
        """Health or a summary, with the points that the `holder` has."""
        return self.simplified(changed(half, **{key: getattr(holder, key) for key in self.points}))

    def scene_of(self, creature: C, dice: Dice) -> Scene[C, R]:
        """A fight of this creature alone, in its turn."""
        fight = Fight((creature.name,), turn=creature.name)
        return Scene(self.game, State(self.rules, {creature.name: creature}, fight), dice)

    def assess(self, intent: Intent, actor: C, target: C) -> Assessment:
        other = None if intent.aim == "self" else target
        table = WAITING if intent.action in self.out_of_turn else ACTING
        return self.game.actions.assess(actor, other, attempt_of(intent, actor, target), table)

    def next_intent(self, readiness: C, *, ally_down: bool) -> Intent | None:
        intents = self.tactics.intents(self.scene_of(readiness, NO_LOG), readiness, 0)
        return self._first_legal(readiness, (intent for intent in intents if ally_down or intent.aim != "ally"))

    def interruption(self, readiness: C) -> Intent | None:
        return self._first_legal(readiness, self.tactics.interruptions(self.scene_of(readiness, NO_LOG), readiness))

    def may_interrupt(self, creature: C) -> bool:
        """Whether it has a mind to, now or at any later time."""
        return bool(self.out_of_turn and self.tactics.interruptions(self.scene_of(creature, NO_LOG), creature))

    def _first_legal(self, readiness: C, intents: Iterable[Intent]) -> Intent | None:
        """Nothing that the tables cover makes one target less legal than another, so a stand-in serves for all."""
        for intent in intents:
            other = changed(readiness, name="--other", effects=())
            target = self.as_patient(other) if intent.aim == "ally" else changed(other, foe=not other.foe)
            if self.tactics.accepts(readiness, self.assess(intent, readiness, target)):
                return intent
        return None

    @abstractmethod
    def abilities_used(self) -> Sequence[str]:
        """The keys of those that may come into any fight, whoever is in it."""

    @abstractmethod
    def as_patient(self, creature: C) -> C:
        """The creature, fallen and in need of aid."""

    @abstractmethod
    def simplified(self, creature: C) -> C:
        """The creature without the fields that cannot bear on a fight that the tables cover. The dead lose all."""

    @abstractmethod
    def initiative(self, creature: C) -> Mapping[tuple[int, ...], int]:
        """The weight of each rank that the creature may roll. Lower goes first."""

    @abstractmethod
    def summary_of(self, health: C) -> C:
        """Health with its wounds rounded to one value for all that no action can tell apart."""

    def actor_key(self, readiness: C) -> C:
        """Only as much of a creature as the dice of its own action depend on."""
        return readiness

    def target_key(self, readiness: C) -> C:
        """Only as much of a creature as the dice of an action aimed at it depend on."""
        return readiness

    @abstractmethod
    def rule_of(
        self, intent: Intent, actor: C, target: C, assessment: Assessment
    ) -> Callable[[Dice], ActionOutcome[C]]:
        """What rolls an action, between an actor's key and a target's."""

    def rewards_kills(self) -> bool:
        """Whether `actor_after` may give another readiness for a kill, once it is simplified."""
        return False

    def in_own_turn(self, change: HealthChange[C]) -> HealthChange[C]:
        """What an interruption's change is for a target whose turn it is."""
        return change

    def target_after(self, readiness: C, points: Hashable) -> C:
        """The target's readiness, with its points paid and earned."""
        return readiness

    @abstractmethod
    def actor_after(self, readiness: C, points: Hashable, *, kill: bool) -> C:
        """The actor's readiness, with its points paid and earned."""


def in_turn_of(health: C, name: str, dice: Dice) -> C:
    """Tie the creature's new timers to the turn of the one who is acting."""
    effects = (
        replace(effect, timer=replace(effect.timer, who=name))
        if effect.timer and effect.timer.who == THIS_TURN
        else effect
        for effect in health.effects
    )
    return changed(health, effects=tuple(effects))
