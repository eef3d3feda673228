"""The amounts in an ability: a number, dice, a quantity such as `half level`, a formula, or a list of these by tier.

A formula is dice notation with quantities in braces: `{tier}d6 + {half level}`.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeVar

from msgspec import Struct

from rollkeeper.core.abilities.vocabulary import Circumstances, Knows, Quantity, Vocabulary
from rollkeeper.core.creature import C
from rollkeeper.core.deferred import defer
from rollkeeper.core.durations import Duration
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import spoken

if TYPE_CHECKING:
    from rollkeeper.dice import notation
else:
    defer(globals(), "rollkeeper.dice", "notation")


T = TypeVar("T")
FindQuantity: TypeAlias = Callable[[str], Quantity[C]]
"""Gives the quantity of a name, or raises `ValueError`."""

NO_EFFECT = Effect("")
_BLANK = re.compile(r"\{([^{}]*)\}")
_DIE = re.compile(r"(?<![a-z])d[\d%]")
_BARE_TERM = r"(?i)(?:^|[-+*/]) *([a-z_]{3}[a-z_.: ]*)(?=$|[-+*/)])"
_duration = lru_cache(256)(Duration)


class Formula(Struct, Generic[C], frozen=True):
    """Text with a quantity for each name in braces."""

    text: str
    quantities: dict[str, Quantity[C]]

    def filled(self, now: Circumstances[C], effect: Effect) -> str:
        return _BLANK.sub(lambda blank: str(self.quantities[blank[1]].of(now, effect)), self.text)

    def worded(self, now: Circumstances[C], effect: Effect) -> str:
        """As `filled`, but with the name after each quantity that is no part of a die, nor an entry's own value."""

        def named(blank: re.Match[str]) -> str:
            number = self.quantities[blank[1]].of(now, effect)
            in_a_die = self.text[blank.end() :].startswith("d") or self.text[: blank.start()].endswith("d")
            return (
                str(number) if in_a_die or "." in blank[1] or blank[1] == "held" else f"{number} ({spoken(blank[1])})"
            )

        return _BLANK.sub(named, self.text)

    @property
    def sample(self) -> str:
        """The text with some number for each quantity, by which its notation can be checked."""
        return _BLANK.sub("2", self.text)


def read_formula(text: str, find: FindQuantity[C]) -> Formula[C]:
    return Formula(text, {name: find(name) for name in _BLANK.findall(text)})


@lru_cache(maxsize=1024)
def _worked_out(text: str, rounds_up: bool) -> int | str:
    return text if _DIE.search(text) else notation.bounds(notation.parse(text), rounds_up)[0] or 0


def _name_for(word: str, vocabulary: Vocabulary[C]) -> str:
    """The quantity that a bare word most likely stands for."""
    word = word.lower()
    fitting = (name for name in vocabulary.quantities if name.startswith(word) or word.endswith(name))
    name = word if word in vocabulary.quantities else next(fitting, "level")
    return word if word.endswith(name) else name


def _rows_in(written: object) -> list[object]:
    if written == []:
        raise ValueError("A list by tier needs at least one value.")
    return written if isinstance(written, list) else [written]


def _row_for(rows: Sequence[T], vocabulary: Vocabulary[C], now: Circumstances[C], effect: Effect) -> T:
    """A list shorter than the tiers keeps its last entry for the higher ones."""
    return rows[0] if len(rows) == 1 else rows[min(len(rows), effect.tier or vocabulary.tier(now.me)) - 1]


class Value(Generic[C]):
    """It is read by the tier of the effect that asks or, if that has none, by the creature's own."""

    __slots__ = ("rows", "_vocabulary")  # noqa: RUF023  # A forecast's checksums follow this order.

    def __init__(self, written: object, vocabulary: Vocabulary[C], find: FindQuantity[C]) -> None:
        self._vocabulary = vocabulary
        self.rows = [self._read(row, find) for row in _rows_in(written)]

    def _read(self, row: object, find: FindQuantity[C]) -> int | str | Formula[C]:
        if isinstance(row, int) and not isinstance(row, bool):
            return row
        if not isinstance(row, str) or not row:
            raise ValueError('Give a whole number, or dice or a quantity in double quotes, such as "1d6" or "level".')
        if "{" not in row and not any(map(str.isdecimal, row)) and "+" not in row:
            row = f"{{{row}}}"
        formula = read_formula(row, find)
        try:
            notation.parse(formula.sample)
        except (ValueError, Refusal):
            if not (term := re.search(_BARE_TERM, formula.sample)):
                raise
            meant = _name_for(term[1].strip(), self._vocabulary)
            raise ValueError(f'A quantity among dice or numbers goes in braces, as in "1d8 + {{{meant}}}".') from None
        return formula if formula.quantities else row

    @property
    def dice(self) -> list[str]:
        samples = (row.sample for row in self.rows if isinstance(row, Formula))
        return [*(row for row in self.rows if isinstance(row, str)), *filter(_DIE.search, samples)]

    @property
    def numbers(self) -> list[int]:
        return [row for row in self.rows if isinstance(row, int)]

    @property
    def names(self) -> set[str]:
        return {name for row in self.rows if isinstance(row, Formula) for name in row.quantities}

    @property
    def knows(self) -> Knows:
        formulas = (row for row in self.rows if isinstance(row, Formula))
        return max((each.knows for row in formulas for each in row.quantities.values()), default=Knows.NOTHING)

    def at(self, now: Circumstances[C], effect: Effect = NO_EFFECT) -> int | str:
        """A number, or the text of dice, which may name a type of damage."""
        row = _row_for(self.rows, self._vocabulary, now, effect)
        if not isinstance(row, Formula):
            return row
        if len(row.quantities) == 1 and (alone := row.quantities.get(row.text[1:-1])):
            return alone.of(now, effect)
        text = row.filled(now, effect)
        return text if text[-1].isalpha() or "[" in text else _worked_out(text, self._vocabulary.rounds_up)

    def number(self, now: Circumstances[C], effect: Effect = NO_EFFECT) -> int:
        """For the places that take no dice, which is checked as the file loads."""
        return int(self.at(now, effect))

    def working(self, now: Circumstances[C], effect: Effect) -> str:
        """Its formula with the names of its quantities, or nothing if that would name none."""
        row = _row_for(self.rows, self._vocabulary, now, effect)
        if not isinstance(row, Formula) or (worded := row.worded(now, effect)) == row.filled(now, effect):
            return ""
        return worded


class Span(Generic[C]):
    """How long a step's effect lasts: a duration, perhaps with quantities in braces, or a list of them by tier."""

    __slots__ = ("_vocabulary", "rows")

    def __init__(self, written: object, vocabulary: Vocabulary[C], find: FindQuantity[C]) -> None:
        self._vocabulary = vocabulary
        self.rows = [read_formula(str(row), find) for row in _rows_in(written)]
        for row in self.rows:
            _duration(row.sample)

    def at(self, now: Circumstances[C], effect: Effect) -> Duration:
        return _duration(_row_for(self.rows, self._vocabulary, now, effect).filled(now, effect))
