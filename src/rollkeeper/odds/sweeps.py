"""A question asked again at every setting of some ranges. Odds and forecasts both make their tables with this."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Annotated, Generic, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.command import Arg, Result
from rollkeeper.core.errors import Refusal, UsageError
from rollkeeper.core.house_rules import find_rule, house_rules
from rollkeeper.core.words import counted, did_you_mean, key_of, quoted
from rollkeeper.dice.branching import OverBudget
from rollkeeper.dice.protocol import DiceError
from rollkeeper.odds.display import Number
from rollkeeper.odds.grid import Grid, Measure
from rollkeeper.odds.ranges import Axis, Setting, check_axes, read_axes
from rollkeeper.odds.saving import Outputs

Q = TypeVar("Q")
T = TypeVar("T")

Settings: TypeAlias = tuple[Setting, ...]
"""One setting of each range, which makes one cell of a table."""

Compare: TypeAlias = Annotated[str | None, Arg("Put a house rule's settings side by side.", words="rule")]
Cluster: TypeAlias = Annotated[
    str | None, Arg("Work on a Dask cluster: local, or a scheduler's address.", words="cluster")
]

AVERAGE_HIT_DICE = "Hit dice that had not been rolled count as average."


class SheetChange(Struct, frozen=True):
    """A field's value, as `set` takes it, for one creature or for a group that the question knows."""

    whose: str
    field: str
    value: str


class WhatIf(Struct, Generic[Q], frozen=True):
    """A question, and the house rules and sheets that differ from the campaign's while it is asked."""

    question: Q
    rules: tuple[tuple[str, str], ...] = ()
    sheets: tuple[SheetChange, ...] = ()

    def fields_for(self, *whose: str) -> dict[str, str]:
        """The changes to a creature that goes by all of these names. A later name overrules an earlier one."""
        return {change.field: change.value for who in whose for change in self.sheets if change.whose == who}


class Parameter(Struct, Generic[Q], frozen=True):
    """Something that a range can vary. If it has `choices`, its range needs no values."""

    name: str
    apply: Callable[[WhatIf[Q], str], WhatIf[Q]]
    choices: Sequence[Setting] = ()


def of_the_question(name: str, change: Callable[[Q, str], Q], choices: Sequence[Setting] = ()) -> Parameter[Q]:
    return Parameter(name, lambda case, value: replace(case, question=change(case.question, value)), choices)


def of_a_sheet(name: str, whose: str, field: str, choices: Sequence[Setting]) -> Parameter[Q]:
    return Parameter(
        name, lambda case, value: replace(case, sheets=(*case.sheets, SheetChange(whose, field, value))), choices
    )


def of_a_house_rule(rules: Struct, word: str) -> Parameter[Q]:
    rule = find_rule(rules, word)
    return Parameter(rule.key, lambda case, value: replace(case, rules=(*case.rules, (rule.key, value))), rule.options)


def is_house_rule(rules: Struct, word: str) -> bool:
    return key_of(word) in house_rules(rules)


def no_such_parameter(word: str, known: Sequence[str], advice: str) -> Refusal:
    return Refusal(f"Nothing called {quoted(word)} can be given a range. {did_you_mean(word, known) or advice}")


def wants_a_table(
    over: str | None, compare: str | None, show: str | None, outputs: Outputs, dask: str | None = None
) -> bool:
    """Flags that only a table uses are refused without one."""
    if over is not None or compare is not None:
        return True
    if dask is not None:
        raise UsageError(
            "Only a table is worked out on a cluster.", typed="Give --over level=1..20, or leave out --dask."
        )
    if outputs or show is not None:
        raise UsageError(
            "Only a table has figures to pick, to save or to resume. Give a range, or a house rule to compare.",
            typed="Give --over level=1..20 or --compare too.",
        )
    return False


class Sweep(Generic[Q]):
    """The cells of a table. A cell that the rules refuse is left as a gap, and the campaign itself never changes."""

    def __init__(
        self, question: Q, rules: Struct, find: Callable[[str], Parameter[Q]], over: str | None, compare: str | None
    ) -> None:
        """`find` gives the parameter that the name of a range stands for."""
        typed = [] if over is None else read_axes(over, lambda word: find(word).choices)
        self._question = question
        self._parameters = [find(axis.name) for axis in typed]
        if compare is not None:
            rule: Parameter[Q] = of_a_house_rule(rules, compare)
            self._parameters.append(rule)
            typed.append(Axis(rule.name, tuple(rule.choices)))
        self.axes = [Axis(each.name, axis.values) for each, axis in zip(self._parameters, typed, strict=True)]
        check_axes(self.axes)
        self.cells: list[Settings] = list(product(*(axis.values for axis in self.axes)))
        self._refusals: dict[Settings, str] = {}

    def in_each_cell(self, work: Callable[[WhatIf[Q], int], T]) -> dict[Settings, T]:
        """What `work` makes of each cell's case and its index, but for the cells that it refuses."""
        done = {}
        for index, cell in enumerate(self.cells):
            try:
                done[cell] = work(self._case(cell), index)
            except OverBudget:
                raise
            except (Refusal, DiceError) as refusal:
                self.refuse(cell, str(refusal))
        return done

    def refuse(self, cell: Settings, reason: str) -> None:
        """Leave a gap. A table of nothing but gaps is refused as a whole."""
        self._refusals[cell] = reason
        if len(self._refusals) == len(self.cells):
            raise Refusal(self._first_refusal())

    def table(
        self,
        title: str,
        measures: Mapping[str, Measure],
        values: Mapping[Settings, Sequence[Number | None]],
        notes: Sequence[str],
    ) -> tuple[Grid, Result]:
        """`values` has one number for each of the `measures`, in every cell that was not refused."""
        filled = {cell: list(values.get(cell) or [None] * len(measures)) for cell in self.cells}
        if self._refusals:
            notes = [f"{counted(len(self._refusals), 'cell')} refused. {self._first_refusal()}", *notes]
        rows = [{"at": list(cell), "values": numbers} for cell, numbers in filled.items()]
        result = {"over": [axis.name for axis in self.axes], "show": list(measures), "rows": rows}
        return Grid(title, self.axes, list(measures.values()), filled, " ".join(notes)), result

    def _case(self, cell: Settings) -> WhatIf[Q]:
        case = WhatIf(self._question)
        for parameter, setting in zip(self._parameters, cell, strict=True):
            case = parameter.apply(case, str(setting))
        return case

    def _first_refusal(self) -> str:
        return next(self._refusals[cell] for cell in self.cells if cell in self._refusals)
