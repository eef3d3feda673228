"""What the policy must be told of a game, beside its abilities' data."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from pkgutil import resolve_name
from typing import ClassVar, Generic

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.creature import C
from rollkeeper.core.effects import Effect
from rollkeeper.core.game import Game
from rollkeeper.core.preferences import names_preferred
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.dice.readings import Pool
from rollkeeper.forecast.tactics import NO_DAILY_USES, PLAIN, Tactics

ATTACK = "attack"
"""The key of the action that everyone has."""
ROUNDS_OF_AN_AILMENT = 1.8
"""How often damage that goes on is expected to land."""
_DAILY = ("rest", "session", "never")


class Style(ABC, Generic[C, R]):
    """It holds nothing of one fight or of one side's tactics, so rehearsals can be kept for other forecasts."""

    remedies: ClassVar[frozenset[str]] = frozenset(["end"])
    """The steps that may rid a creature of something."""
    moves: ClassVar[frozenset[str]] = frozenset()
    """The steps, stats and occasions that matter only where creatures have places."""
    idle_stats: ClassVar[frozenset[str]] = frozenset()
    """Those that bear on no attack, by either side."""
    defences: ClassVar[tuple[str, ...]] = ()
    """How the stats begin that bear only on attacks against their bearer."""

    def __init__(self, game: Game[C, R]) -> None:
        self.game, self.actions, self.library = game, game.actions, game.library
        self.turn_pool = next(iter(game.actions.points))
        """The points that a turn is made of."""

    @abstractmethod
    def fresh(self, creature: C) -> C:
        """With its sheet and its kit, and nothing that has befallen it."""

    @abstractmethod
    def fallen(self, creature: C) -> C:
        """Just dropped, and dying."""

    def health(self, creature: C) -> float:
        """It is worth 1 less for each HP that the creature has lost, or is about to lose."""
        return -self.game.wounds(creature)

    def ailments(self, creature: C) -> Mapping[str, Hashable]:
        """What goes on harming it and is no effect, by its kind. Two of one kind do not add up."""
        return {}

    def with_ailment(self, creature: C, ailment: Hashable) -> C:
        return creature

    def may_end(self, bearer: C, ability: Ability[C], trouble: Hashable) -> bool:
        """Whether an action's steps may rid a creature of an effect or an ailment."""
        labels = ("", *self.game.labels_of(bearer, trouble)) if isinstance(trouble, Effect) else ()
        steps = (step for step in ability.all_steps() if step.do in self.remedies)
        return "hostile" not in ability.tags and any(step.do != "end" or step.effect in labels for step in steps)

    def may_resist(self, creature: C) -> bool:
        """Whether some sorts of harm may do less to it than others."""
        stats = self.library.in_force(creature).modifiers["own"]
        return any(stat.startswith("resist") or stat.endswith("immune") for stat in stats)

    def with_reaction(self, creature: C, key: str, enemies: Iterable[C] = ()) -> C | None:
        """With a standing order for this reaction. None if it has one of its own, or if that fails against some."""
        return None

    def spare(self, creature: C, chosen: frozenset[str]) -> int:
        """How many of its turn's points it is willing to spend, by these tactics."""
        return self.actions.left(creature, self.turn_pool)

    def completed(self, scene: Scene[C, R], attempt: Attempt, ability: Ability[C]) -> Attempt:
        """With all that the action's own command would add."""
        return attempt

    def is_partner(self, creature: C, ally: C) -> bool:
        """Whether the creature's attacks are the better for this ally's standing by."""
        return False

    def caught(self, shape: str, size: int) -> Pool:
        """How many enemies an area catches where there is no map. Ruling: two, in a game that gives no count."""
        return Pool(0, 1, 2)

    def has_no_room(self, creature: C, ability: Ability[C]) -> bool:
        """Whether taking it would end something of the same sort that the creature is keeping up."""
        return False

    def holding_back(self, edition: Edition[C], entry: str, pools: Iterable[str]) -> frozenset[str]:
        """The tactics that forbid a part of this entry, which draws on these pools."""
        is_daily = any((pool := edition.pool(key)) and pool.refills in _DAILY for key in pools)
        return frozenset([NO_DAILY_USES] if is_daily else [])


@cache
def _style_at(place: str, game: Game[C, R]) -> Style[C, R]:
    style: Style[C, R] = resolve_name(place)(game)
    return style


class StyledTactics(Tactics[C, R]):
    """All that the policy asks of a game's tactics."""

    style_at: ClassVar[str]
    """A subclass of `Style`, as "module:attribute"."""

    @property
    def style(self) -> Style[C, R]:
        return _style_at(self.style_at, self.game)

    def goes_by_policy(self, creature: C) -> bool:
        """Whether it has a kit or an order of preference, and a side that is not `plain`."""
        return PLAIN not in self.chosen.of(creature.foe) and bool(
            getattr(creature, "kit", None) or names_preferred(creature)
        )

    def riders_ordered(self, creature: C) -> list[str]:
        """Those that its side's tactics put on every attack."""
        return []
