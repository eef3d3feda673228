"""Effects and their timers, as they are stored."""

from collections.abc import Iterable
from typing import Literal, Self

from rollkeeper.core.effects import Effect, Timer
from rollkeeper.schema.base import Naming, Reference, Stored, carried, optional_name, optional_reference


class StoredTimer(Stored, frozen=True):
    rounds: int
    who: Reference | None = None
    at: Literal["start", "end"] = "start"
    follows: Literal["creature", "place", "clock"] = "creature"

    @classmethod
    def of(cls, timer: Timer, naming: Naming) -> Self:
        return carried(timer, cls, who=optional_reference(timer.who, naming))

    def loaded(self, naming: Naming) -> Timer:
        return carried(self, Timer, who=optional_name(self.who, naming))


class StoredEffect(Stored, frozen=True):
    label: str
    changes: tuple[tuple[str, int | str], ...] = ()
    lasting: bool = False
    timer: StoredTimer | None = None
    source: Reference | None = None
    secret: bool = False
    until: Literal["fight", "rest", "roll"] | None = None
    exempt: tuple[Reference, ...] = ()
    id: int = 0
    tier: int = 0
    amount: int = 0
    pick: str = ""
    notes: tuple[str, ...] = ()
    tied: str = ""
    uses: int = 0

    @classmethod
    def of(cls, effect: Effect, naming: Naming) -> Self:
        return carried(
            effect,
            cls,
            timer=effect.timer and StoredTimer.of(effect.timer, naming),
            source=optional_reference(effect.source, naming),
            exempt=tuple(map(naming.reference, effect.exempt)),
        )

    def loaded(self, naming: Naming) -> Effect:
        return carried(
            self,
            Effect,
            timer=self.timer and self.timer.loaded(naming),
            source=optional_name(self.source, naming),
            exempt=tuple(map(naming.name, self.exempt)),
        )


def stored_effects(effects: Iterable[Effect], naming: Naming) -> tuple[StoredEffect, ...]:
    return tuple([StoredEffect.of(effect, naming) for effect in effects])


def loaded_effects(effects: Iterable[StoredEffect], naming: Naming) -> tuple[Effect, ...]:
    return tuple([effect.loaded(naming) for effect in effects])
