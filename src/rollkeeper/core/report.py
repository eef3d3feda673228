"""Tables for people. A command builds them, and each front end draws them its own way."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Struct


class Bar(Struct, frozen=True):
    """A share from 0 to 1, with its text. `marked` is a second share drawn against it, such as sublethal damage."""

    text: str
    share: float
    marked: float = 0.0


Cell: TypeAlias = str | Bar


class Report(Struct, frozen=True):
    """With no `columns`, each row is a label and its value."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
