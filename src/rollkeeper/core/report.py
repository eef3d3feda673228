"""Tables for people. A command builds them, and each front end draws them its own way."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from rollkeeper.core.board.chart import Sketch


class Bar(Struct, frozen=True):
    """A share from 0 to 1, with its text. `marked` is a second share drawn against it, such as sublethal damage."""

    text: str
    share: float
    marked: float = 0.0


Cell: TypeAlias = str | Bar
ReportKind: TypeAlias = Literal["table", "distribution", "checks"]


class Report(Struct, frozen=True):
    """With no `columns`, each row is a label and its value.

    A front end goes by `kind`, and never by the title. Each row of a "distribution" is a number, its chance as a `Bar`,
    and the chance of at least so much. "checks" lists what a creature can roll, which a screen shows as buttons.
    The last `typed` columns hold command lines, which a page leaves out. With a `sketch`, the rows are those of its
    tokens, and a terminal draws it above them.
    """

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    kind: ReportKind = "table"
    typed: int = 0
    sketch: Sketch | None = None


def pairs(title: str, values: Mapping[str, str], note: str = "") -> Report:
    """Labels and their values, without those that have none."""
    return Report(title, (), [(label, text) for label, text in values.items() if text], note)


def joined(*parts: str | None, by: str = "; ") -> str:
    """
    >>> joined("2 AP", "", None, "range 6")
    '2 AP; range 6'
    """
    return by.join(filter(None, parts))


def dice_text(dice: str, bonus: int) -> str:
    """
    >>> dice_text("2d10", 6), dice_text("d20", 0), dice_text("", 3)
    ('2d10+6', 'd20', '3')
    """
    return (f"{dice}{bonus:+}" if bonus else dice) if dice else str(bonus)


def with_working(value: int, worked: int, working: str) -> str:
    """A value's arithmetic, unless that misses it, as it does for a player when a secret effect is part of it."""
    return working if worked == value else str(value)
