"""Named effects and conditions, and how long they last."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.words import counted, field_in_words, listed, spoken

Boundary: TypeAlias = Literal["start", "end"]
Until: TypeAlias = Literal["fight", "rest", "roll"]
"""What ends an effect besides time: the end of a fight, a full rest, or the first roll, hit or action to use it."""

ROUNDS_IN = {"day": 14_400, "hour": 600, "minute": 10, "round": 1}
"""A round is six seconds."""
UNTIL_WORDS: dict[Until, str] = {"fight": "this fight", "rest": "until a rest", "roll": "next use"}


def span_of(rounds: int) -> str:
    """
    >>> span_of(600), span_of(1_213)
    ('1 hour', '2 hours, 1 minute and 3 rounds')
    """
    parts = []
    for unit, size in ROUNDS_IN.items():
        whole, rounds = divmod(rounds, size)
        if whole:
            parts.append(counted(whole, unit))
    return listed(parts)


class Timer(Struct, frozen=True):
    """Counts down as `who`'s turn starts or ends. If `who` is in no fight, it counts down as each round ends.

    A timer that `follows` the creature goes along when `who` moves in the order. One that follows the place stays at
    that point of the round. One that follows the clock was given in minutes, hours or days, and has no `who`.
    """

    rounds: int
    who: str | None = None
    at: Boundary = "start"
    follows: Literal["creature", "place", "clock"] = "creature"

    def __str__(self) -> str:
        if self.follows == "clock":
            return span_of(self.rounds)
        mark = f", to the {self.at} of {self.who}'s turn" if self.who else ""
        return counted(self.rounds, "round") + mark


class Effect(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """A condition, spell, perk or worn item. No player sees a `secret` one.

    If the game has an ability of this `label`, the bearer has that ability. `changes` are the GM's own modifiers.
    It has no hold on the `exempt`, such as those who have found an invisible creature.
    `id` tells it from the bearer's other effects, which may share its label. Below 0, it is borne by nobody, and only
    carries an entry of the book or a rider.

    An ability that gives an effect leaves on it the `tier` by which its values are read, an `amount`, what was picked,
    and `notes` of how its roll went. One that is `tied` ends once its source, or else its bearer, has no effect of that
    label. One that lasts until a use may have several `uses`.
    """

    label: str
    changes: tuple[tuple[str, int | str], ...] = ()
    lasting: bool = False
    timer: Timer | None = None
    source: str | None = None
    secret: bool = False
    until: Until | None = None
    exempt: tuple[str, ...] = ()
    id: int = 0
    tier: int = 0
    amount: int = 0
    pick: str = ""
    notes: tuple[str, ...] = ()
    tied: str = ""
    uses: int = 0

    @property
    def picks(self) -> list[str]:
        return self.pick.split(",") if self.pick else []

    def __str__(self) -> str:
        values = [(field_in_words(key), value) for key, value in self.changes]
        notes = [f"{what} {value:+}" if isinstance(value, int) else f"{what} {value}" for what, value in values]
        marks = (
            spoken(self.pick),
            self.amount and str(self.amount),
            self.lasting and "lasting",
            self.secret and "secret",
            self.source and f"from {self.source}",
            self.exempt and f"not for {listed(self.exempt)}",
            self.timer and str(self.timer),
            f"next {self.uses} uses" if self.uses > 1 else self.until and UNTIL_WORDS[self.until],
            self.tied and f"while {spoken(self.tied).replace(':', ' ')} lasts",
        )
        notes += [mark for mark in marks if mark]
        return f"{self.label} ({'; '.join(notes)})" if notes else self.label


def repointed(effect: Effect, new_name: Callable[[str], str]) -> Effect:
    """The effect with every creature that it names passed through `new_name`."""
    timer = effect.timer
    return replace(
        effect,
        source=effect.source and new_name(effect.source),
        timer=replace(timer, who=new_name(timer.who)) if timer and timer.who else timer,
        exempt=tuple(map(new_name, effect.exempt)),
    )


def lasts_as_long(one: Effect, other: Effect, *, is_new: bool) -> bool:
    """Whether the first is sure to end no sooner. A new timer of whole rounds outlasts an older one of as many."""
    if (other.lasting and not one.lasting) or one.tied not in ("", other.tied):
        return False
    if one.until not in (None, other.until):
        return False
    if one.timer is None or other.timer is None:
        return one.timer is None
    if one.timer.rounds != other.timer.rounds:
        return one.timer.rounds > other.timer.rounds
    return one.timer == other.timer or (is_new and one.timer.follows == "place")
