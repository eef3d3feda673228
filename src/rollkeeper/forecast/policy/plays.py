"""A play is one thing that a creature can do, with what its rehearsals say that it is worth."""

from enum import Enum
from typing import Literal, NamedTuple, TypeAlias

from msgspec import Struct

from rollkeeper.core.claims import Price
from rollkeeper.dice.readings import Pool
from rollkeeper.forecast.policy.outlook import Outlook
from rollkeeper.forecast.policy.rehearsal import Mark

Aim: TypeAlias = Literal["nobody", "enemy", "self", "ally", "fallen"]
Picks: TypeAlias = tuple[tuple[str, str], ...]
"""Of riders, by their keys."""
ONE = Pool(0, 1, 1)


class Reason(Enum):
    """Why an ability goes unused. Of several that hold for its parts, the earlier is told."""

    PLAIN = "plain"
    HELD_BACK = "held_back"
    REFUSED = "refused"
    CANNOT_PAY = "cannot_pay"
    NO_OCCASION = "no_occasion"
    WORTH_LESS = "worth_less"
    NEEDS_A_MAP = "needs_a_map"
    BY_ITSELF = "by_itself"
    JUDGED = "judged"
    OUTSIDE_A_FIGHT = "outside_a_fight"
    NO_EFFECT = "no_effect"
    STORY = "story"


Failures: TypeAlias = dict[str, tuple[Reason, str]]
"""Why some abilities have no play, by key, with anything that the rules said."""


class Trace(NamedTuple):
    """Effects that a play leaves with some `chance`, and what follows from them."""

    chance: float
    marks: frozenset[Mark]
    outlook: Outlook


class Play(Struct, frozen=True, eq=False):
    """An action with its pick and its riders, aimed at some sort of creature. `count` is how many of them it takes.

    The `price` must be there, and `spent` is the mean that each pool loses by it, which gains make negative.
    It takes so many of the turn's points `dearer` after its first time.
    At once, the first enemy takes `harm`, and a second `further`. A share of that is `lingering`,
    from the kinds of ailment that it `afflicts` them with. The actor gains `own` HP, and the ally `allied`;
    it `heals` if those are HP that they had lost.
    `raises` is the chance that it gets a fallen ally up. `cures` is what it rids its target of, which is a `relief`.
    `objection` is what stood against it in rehearsal, and may not in a fight. `held_by` are the tactics against it.
    """

    action: str
    aim: Aim
    pick: str | None = None
    riders: tuple[str, ...] = ()
    chosen: Picks = ()
    count: Pool = ONE
    most: int = 1
    price: Price = ()
    dearer: int = 0
    spent: tuple[tuple[str, float], ...] = ()
    harm: float = 0
    further: float = 0
    afflicts: frozenset[str] = frozenset()
    lingering: float = 0
    own: float = 0
    allied: float = 0
    heals: bool = False
    ends_turn: bool = False
    raises: float = 0
    cures: object = None
    relief: Trace | None = None
    traces: tuple[Trace, ...] = ()
    objection: str = ""
    held_by: frozenset[str] = frozenset()
    base: "Play | None" = None
    """The same without its riders."""

    @property
    def keys(self) -> tuple[str, ...]:
        return (self.action, *self.riders)
