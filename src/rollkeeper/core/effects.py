"""Named effects and conditions, and the timers that end them."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import Struct

from rollkeeper.core.words import counted

Edge: TypeAlias = Literal["start", "end"]


class Timer(Struct, frozen=True):
    """Counts down as `who`'s turn starts or ends. If `who` is in no fight, it counts down as each round ends."""

    rounds: int
    who: str | None = None
    at: Edge = "start"

    def __str__(self) -> str:
        mark = f", to the {self.at} of {self.who}'s turn" if self.who else ""
        return counted(self.rounds, "round") + mark


class Effect(Struct, frozen=True, omit_defaults=True):
    """A condition, spell, perk or worn item. The game gives `changes` their meaning. No player sees a `secret` one."""

    label: str
    changes: tuple[tuple[str, int | str], ...] = ()
    lasting: bool = False
    timer: Timer | None = None
    source: str | None = None
    secret: bool = False

    def __str__(self) -> str:
        notes = [f"{key} {value:+}" if isinstance(value, int) else f"{key} {value}" for key, value in self.changes]
        notes += ["lasting"] * self.lasting + ["secret"] * self.secret + [f"from {self.source}"] * bool(self.source)
        notes += [str(self.timer)] * bool(self.timer)
        return f"{self.label} ({'; '.join(notes)})" if notes else self.label


def bonus(effects: Iterable[Effect], key: str) -> int:
    """The sum of the effects' changes to one number."""
    return sum(value for effect in effects for name, value in effect.changes if name == key and isinstance(value, int))


def texts(effects: Iterable[Effect], key: str) -> list[str]:
    return [value for effect in effects for name, value in effect.changes if name == key and isinstance(value, str)]
