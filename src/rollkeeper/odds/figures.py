"""Which numbers of an `odds` question's answers a table over ranges shows."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import TypeAlias, TypeVar

from msgspec import Struct

from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import key_of, listed, pick
from rollkeeper.odds.display import Number
from rollkeeper.odds.exact import key_text
from rollkeeper.odds.grid import Measure
from rollkeeper.odds.inquiry import Answer
from rollkeeper.odds.sweeps import Settings

K = TypeVar("K")

Numbers: TypeAlias = dict[str, Number | None]
"""Every number in a result, under its dotted path."""

MOST_FIGURES = 12
_OF_THE_FIRST_FIELD = ("odds", "mean")
_AMOUNTS = ("mean", "min", "max", "safe", "missing", "spread", "variance", "percentiles", "rounds", "attempts")


class Digest(Struct):
    """All that a table needs of one answer, as JSON can hold it. A fraction is its two parts in hexadecimal.

    `of` is the answer's first field, `usual` has each figure shown unasked, and `margin` is None if exact.
    """

    numbers: dict[str, int | float | tuple[str, str] | None]
    of: str | None
    usual: dict[str, Measure]
    margin: float | None

    @classmethod
    def of_answer(cls, answer: Answer) -> "Digest":
        result = answer.result
        numbers = {
            key: (hex(number.numerator), hex(number.denominator)) if isinstance(number, Fraction) else number
            for key, number in _numbers(result).items()
        }
        usual = {".".join(map(key_text, each.path)): Measure(each.label, each.is_chance) for each in answer.figures}
        return cls(numbers, result.get("of"), usual, None if result.get("exact", True) else result.get("margin", 0))


class Figures:
    """Gathers the numbers of each cell's answer, and then picks those that `--show` names."""

    def __init__(self) -> None:
        self._usual: dict[str, Measure] = {}
        self._first_fields: set[str | None] = set()

    def read(self, digest: Digest) -> Numbers:
        self._first_fields.add(digest.of)
        self._usual |= digest.usual
        return {
            key: Fraction(*(int(part, 16) for part in number)) if isinstance(number, tuple) else number
            for key, number in digest.numbers.items()
        }

    def shown(
        self, show: str | None, cells: Mapping[Settings, Numbers]
    ) -> tuple[dict[str, Measure], dict[Settings, Sequence[Number | None]]]:
        known = {key: None for numbers in cells.values() for key in numbers if self._means_one_thing(key)}
        known |= dict.fromkeys(self._usual)
        keys = list(self._usual) if show is None else [_find(word, known) for word in show.replace(";", ",").split(",")]
        if not 0 < len(keys) <= MOST_FIGURES:
            raise Refusal(
                f"A table shows 1 to {MOST_FIGURES} figures. Pick from {listed(known)}.", typed="Give --show."
            )
        measures = {key: self._measure(key) for key in keys}
        return measures, {cell: [_value(numbers, key) for key in measures] for cell, numbers in cells.items()}

    def _means_one_thing(self, key: str) -> bool:
        """`odds` and `mean` are those of an answer's first field, which may differ from cell to cell."""
        return len(self._first_fields) == 1 or key.partition(".")[0] not in _OF_THE_FIRST_FIELD

    def _measure(self, key: str) -> Measure:
        if key in self._usual:
            return self._usual[key]
        first = key.partition(".")[0]
        return Measure(key, is_chance=not (first.startswith("mean") or first.rpartition("_")[2] in _AMOUNTS))


def _numbers(result: Mapping[K, object], above: str = "") -> Numbers:
    found: Numbers = {}
    for key, value in result.items():
        if isinstance(value, dict):
            found |= _numbers(value, f"{above}{key_text(key)}.")
        elif value is None or (isinstance(value, int | Fraction | float) and not isinstance(value, bool)):
            found[above + key_text(key)] = value
    return found


def _value(numbers: Numbers, key: str) -> Number | None:
    """A value that is left out of some odds is impossible."""
    holder = key.rpartition(".")[0] + "."
    if key not in numbers and key.startswith(("odds.", "fields.")) and any(k.startswith(holder) for k in numbers):
        return Fraction()
    return numbers.get(key)


def _find(word: str, known: Collection[str]) -> str:
    """`odds.` may be left off, and so may any other beginning that is not needed."""
    wanted, by_key = key_of(word), {key_of(key): key for key in known}
    endings = [key for spelled, key in by_key.items() if spelled.endswith(f".{wanted}")]
    if found := by_key.get(wanted) or by_key.get(f"odds.{wanted}") or (len(endings) == 1 and endings[0]):
        return found
    return pick(word, known, "figure", prefix=False)
