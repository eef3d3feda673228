"""Everything a campaign holds at one moment."""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from msgspec import Struct

from rollkeeper.core.creature import C
from rollkeeper.core.fight import Fight

R = TypeVar("R", bound=Struct)
T = TypeVar("T")


class Shelf(Struct, Generic[T], frozen=True):
    """A kind of named record that a campaign keeps beside its creatures, such as extended checks or weapons."""

    name: str
    shape: type[T]


class State(Struct, Generic[C, R], frozen=True):
    """`numbers` holds the highest number ever given to each name, and `clock` counts the turns that have passed."""

    rules: R
    creatures: Mapping[str, C] = {}
    fight: Fight | None = None
    numbers: Mapping[str, int] = {}
    clock: int = 0
    shelves: Mapping[str, Mapping[str, Any]] = {}
