"""An ability as a content file gives it. docs/abilities.md has examples."""

from collections.abc import Callable, Iterator
from typing import Generic, Literal, TypeAlias

from msgspec import Struct

from rollkeeper.core.abilities.predicates import Predicate
from rollkeeper.core.abilities.values import Span, Value
from rollkeeper.core.abilities.vocabulary import Side
from rollkeeper.core.creature import C
from rollkeeper.core.durations import Duration

AbilityKind: TypeAlias = Literal["condition", "effect", "action", "reaction", "rider"]
Watched: TypeAlias = Literal["own", "source", "ally", "enemy"]
"""To whom an occasion must come for a trigger to fire."""
Role: TypeAlias = Literal["me", "other", "third", "bearer", "source"]
Company: TypeAlias = Literal["targets", "allies", "other allies", "enemies", "others", "bound"]
"""Whom a step goes through. The `bound` bear an effect that the actor caused."""
Where: TypeAlias = Literal["", "between", "behind", "in reach", "reaching", "in range"]
"""How else a creature must stand: as near to the actor as to the centre; in line behind the centre; in the actor's
reach; with the centre in its own reach; or in range of the action that is under way."""
Refill: TypeAlias = Literal["turn", "round", "fight", "rest", "session", "never"]


class Modifier(Struct, Generic[C], frozen=True, forbid_unknown_fields=True):
    """A change to a stat, in fixed stages: add, multiply, divide, at least, at most. With none, it is a switch."""

    stat: str
    add: Value[C] | None = None
    multiply: Value[C] | None = None
    at_least: Value[C] | None = None
    at_most: Value[C] | None = None
    when: Predicate[C] | None = None
    side: Side = "own"
    divide: Value[C] | None = None

    @property
    def has_stages(self) -> bool:
        """Whether it does more than add."""
        return bool(self.multiply or self.divide or self.at_least or self.at_most)


class Restriction(Struct, Generic[C], frozen=True, forbid_unknown_fields=True):
    """Forbids an action or a reaction. The GM can overrule it, unless the action is `impossible` then."""

    when: Predicate[C]
    says: str
    side: Side = "own"
    impossible: bool = False


class Step(Struct, Generic[C], frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """One thing that an action or a trigger does. `do` names a routine, which says which other fields it takes."""

    do: str
    when: Predicate[C] | None = None
    to: Role = "me"
    amount: Value[C] | None = None
    type: str = ""
    pool: str = ""
    effect: str = ""
    lasts: Span[C] | None = None
    source: Role | None = None
    rolls: tuple[str, ...] = ()
    against: tuple[str, ...] = ()
    need: str = ""
    text: str = ""
    double: Predicate[C] | None = None
    """When its amount, or the time that its effect lasts, is doubled."""
    halve: Predicate[C] | None = None
    steps: "tuple[Step[C], ...]" = ()
    among: Company | None = None
    within: Value[C] | None = None
    count: Value[C] | None = None
    picks: tuple[str, ...] = ()
    pick: str = ""
    tied: str = ""
    tags: frozenset[str] = frozenset()
    action: str = ""
    entry: str = ""
    modifier: Value[C] | None = None
    """A change to the target of the roll that it makes."""
    around: Role | None = None
    """The centre from which `within` is measured, if that is not `me`."""
    where: Where = ""

    @property
    def has_place(self) -> bool:
        return bool(self.within or self.where)


class Trigger(Struct, Generic[C], frozen=True, forbid_unknown_fields=True, eq=False):
    """Steps that run by themselves on an occasion. One with a `cost` runs only if that can be paid.

    With an `offer`, which says what it would do, its owner is asked first, and may have `picks` to choose from.
    """

    on: str
    steps: tuple[Step[C], ...]
    when: Predicate[C] | None = None
    side: Watched = "own"
    cost: dict[str, int] = {}
    offer: str = ""
    picks: tuple[str, ...] = ()
    within: Value[C] | None = None
    """How near the other must be, in hexes, or else the creature that `around` names."""
    around: Role | None = None
    where: Literal["", "in reach"] = ""


class Pool(Struct, Generic[C], frozen=True, forbid_unknown_fields=True):
    """Uses, or a counter, that belong to one ability and go by its key.

    It goes back to where it `starts`, which is full unless that is given, at the moment named.
    """

    size: Value[C]
    refills: Refill
    starts: Value[C] | None = None
    name: str = ""


class Ability(Struct, Generic[C], frozen=True, forbid_unknown_fields=True, eq=False):
    """A `condition` or an `effect` belongs to whoever bears an effect with its key as the label.

    Players see a condition on a foe, and a creature may have it from several sources. An `action`, a `reaction` and a
    `rider` are open to anyone whom `refused` does not stop or, if they are part of an `entry`, to those who have that.
    A rider is declared with an action or a reaction that has the tag which it `rides`. The modifiers and the triggers
    of these three kinds hold for that one action alone.
    """

    kind: AbilityKind
    key: str = ""
    name: str = ""
    synonyms: tuple[str, ...] = ()
    tags: frozenset[str] = frozenset()
    pool: Pool[C] | None = None
    modifiers: tuple[Modifier[C], ...] = ()
    forbids: tuple[Restriction[C], ...] = ()
    triggers: tuple[Trigger[C], ...] = ()
    lasts: Duration | None = None
    """How long it lasts where nothing else is said."""
    cost: dict[str, int] = {}
    """The first pool is the one whose amount the GM's --cost replaces."""
    limit: int | None = None
    """How often in a round."""
    target: Literal["none", "other", "anyone", "several"] = "none"
    refused: tuple[Restriction[C], ...] = ()
    while_helpless: bool = False
    picks: tuple[str, ...] = ()
    steps: tuple[Step[C], ...] = ()
    rolls: tuple[str, ...] = ()
    """What a reaction rolls, or an escape from a condition: the best of these."""
    offered: Predicate[C] | None = None
    """When `options` lists it, if that is not whenever it is legal."""
    typed: str = ""
    """How it is typed, if not with `use`; for a rider, its flag."""
    rides: str = ""
    paid: Literal["at_once", "if_used"] = "at_once"
    prefix: str = ""
    """The word that stands before a reaction that is offered with this rider."""
    entry: str = ""
    """The key of the book's entry that it is part of."""
    moment: str = ""
    """When a rider comes into play, if that is after the roll. It is offered then, and paid for only then."""
    most: Value[C] | None = None
    """How many of `several` targets it may have."""
    range: Value[C] | None = None
    area: Literal["", "blast", "burst", "cone", "line", "hexes"] = ""
    """A `burst` is a blast that is centred on the actor."""
    size: Value[C] | None = None
    most_picks: Value[C] | None = None
    """How many of its picks may be given at once, if more than one."""
    takes_amount: bool = False
    """Whether its pick is a number, which its steps have as `amount`."""
    grants: tuple[str, ...] = ()
    """The entries, actions and riders that an effect gives its bearer."""
    granted: bool = False
    """Whether only an effect gives it, so that having its entry does not."""
    like: str = ""
    """The condition that an effect of the book counts as."""
    suspends: str = ""
    """The label of an effect whose rules do not hold for its bearer meanwhile."""

    @property
    def is_borne(self) -> bool:
        return self.kind in ("condition", "effect")

    @property
    def is_condition(self) -> bool:
        return self.kind == "condition" or bool(self.like)

    def all_steps(self) -> Iterator[Step[C]]:
        """Its own and its triggers', however deep they stand."""
        steps = [*self.steps, *(step for trigger in self.triggers for step in trigger.steps)]
        while steps:
            yield (step := steps.pop(0))
            steps[:0] = step.steps

    @property
    def label(self) -> str:
        """What the arithmetic calls it."""
        return self.name.lower() if self.entry and not self.is_borne else self.key


class Choice(Struct, Generic[C], frozen=True, forbid_unknown_fields=True):
    """What an entry leaves to its owner: some of these `options`, or of the entries of a kind.

    An option that is the key of an entry gives that entry, if the choice `grants`. With neither list, it is free text.
    """

    options: tuple[str, ...] = ()
    of: str = ""
    count: Value[C] | None = None
    grants: bool = False
    daily: bool = False
    """Whether it may be made anew each day."""


class Entry(Struct, Generic[C], frozen=True, forbid_unknown_fields=True, eq=False):
    """One thing of the book, such as a perk or a spell, with all of its parts.

    `standing` has what holds for as long as a creature has it. `facts` are those of its kind, such as a perk's tier.
    Its `values` are numbers that other entries may change. The `reminder` says what the table leaves to the GM.
    """

    kind: str
    key: str = ""
    name: str = ""
    support: Literal["automatic", "partly", "story"] = "automatic"
    reminder: str = ""
    ruling: str = ""
    values: dict[str, Value[C]] = {}
    choice: Choice[C] | None = None
    pools: dict[str, Pool[C]] = {}
    file: str = ""
    facts: object = None
    standing: Ability[C] | None = None
    read_parts: Callable[[], tuple[Ability[C], ...]] = tuple

    @property
    def parts(self) -> tuple[Ability[C], ...]:
        """Its actions, reactions, riders and effects. A sheet can be shown without reading them."""
        return self.read_parts()
