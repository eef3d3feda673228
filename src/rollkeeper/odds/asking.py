"""A question is a function from an `Inquiry` to an `Answer`. As a command, it gains the flags of a designer's table."""

from collections.abc import Callable
from functools import partial, update_wrapper
from typing import Annotated

import msgspec
from msgspec.structs import replace

from rollkeeper.core.binding import bind, worded
from rollkeeper.core.command import Arg, Call, Command
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import counted
from rollkeeper.dice.branching import OverBudget
from rollkeeper.odds.figures import Digest, Figures, Numbers
from rollkeeper.odds.inquiry import Answer, Inquiry
from rollkeeper.odds.parameters import find_parameter
from rollkeeper.odds.sampling import Average
from rollkeeper.odds.saving import CsvFile, Outputs, Overwrite, ResumeFile, SvgFile
from rollkeeper.odds.sweeps import AVERAGE_HIT_DICE, Compare, Sweep, WhatIf, wants_a_table

TOPIC = "Odds"


class Question:
    """The function of a command: it has the parameters of `answer`, and then those of a table."""

    def __init__(self, name: str, answer: Callable[..., Answer]) -> None:
        self._name, self._answer = name, answer
        update_wrapper(self, answer)

    def __call__(
        self,
        inquiry: Inquiry,
        *,
        over: Annotated[
            str | None, Arg("Make a table over a range, such as Kara.level=1..20:2; once or twice.", repeats=True)
        ] = None,
        compare: Compare = None,
        show: Annotated[str | None, Arg("What the table shows, such as odds.dead or mean.", repeats=True)] = None,
        csv: CsvFile = None,
        svg: SvgFile = None,
        overwrite: Overwrite = False,
        resume: ResumeFile = None,
        **args: object,
    ) -> Answer:
        outputs = Outputs(csv, svg, overwrite=overwrite, resume=resume)
        if not wants_a_table(over, compare, show, outputs):
            return self._answer(inquiry, **args)
        params = inquiry.commands[self._name].params
        call = Call(self._name, {key: args[param.name] for key, param in params.items() if param.name in args})
        return _table(inquiry, call, over, compare, show, outputs)


def question(name: str, example: str) -> Callable[[Callable[..., Answer]], Command]:
    return lambda answer: Command(
        name, Question(name, answer), example, TOPIC, scope="question", reads=True, flags_from=Question.__call__
    )


def _table(
    inquiry: Inquiry, call: Call, over: str | None, compare: str | None, show: str | None, outputs: Outputs
) -> Answer:
    from rollkeeper.odds.resuming import Checkpoint

    sweep = Sweep(call, inquiry.state.rules, partial(find_parameter, inquiry, call), over, compare)
    kept = Checkpoint[Digest](outputs.resume, Digest, inquiry.game, inquiry.state, (call, sweep.axes))
    figures, dice = Figures(), Average()

    def ask(case: WhatIf[Call], index: int) -> Numbers:
        part = inquiry.part(index, len(sweep.cells))
        part.progress(0)
        dice.restart()
        for step in _setup(case):
            part = replace(part, state=part.play(step, dice)[0].state())
        if index not in kept.cells:
            try:
                answer = part.ask(bind(_as_typed(case.question), part.commands, part.state.creatures))
            except OverBudget as reason:
                # A table that is hopeless from its first cell is refused. Later, a gap keeps the work that is done.
                raise (Refusal(str(reason)) if kept.cells else reason) from None
            kept.keep(index, Digest.of_answer(answer))
        return figures.read(kept.cells[index])

    measures, values = figures.shown(show, sweep.in_each_cell(ask))
    notes = [AVERAGE_HIT_DICE] if dice.rolled else []
    if margins := [cell.margin for cell in kept.cells.values() if cell.margin is not None]:
        notes.append(f"{counted(len(margins), 'cell')} not exact, but within {max(margins):.2g}.")
    grid, result = sweep.table(worded(call, inquiry.commands), measures, values, notes)
    result |= {"exact": False, "margin": max(margins)} if margins else {"exact": True}
    return Answer(result, grid.reports(), log=[*kept.log(), *outputs.write(grid)])


def _setup(case: WhatIf[Call]) -> list[Call]:
    """The commands that set the table. Each creature has one `set`, so that its fields are checked together."""
    rules = [Call("rule", {"key": key, "value": value}) for key, value in case.rules]
    names = dict.fromkeys(change.whose for change in case.sheets)
    return rules + [Call("set", {"names": (name,), "fields": case.fields_for(name), "force": True}) for name in names]


def _as_typed(call: Call) -> Call:
    """A bound call in the plain form that `bind` takes, so that the values of a range are checked like any other."""
    return msgspec.json.decode(msgspec.json.encode(call), type=Call)
