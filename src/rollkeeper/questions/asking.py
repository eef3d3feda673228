"""A question is a function from an `Inquiry` to an `Answer`. As a command, it gains the flags of a designer's table."""

import inspect
from collections.abc import Callable
from functools import update_wrapper
from typing import Annotated, Any

from rollkeeper.core.binding import bind
from rollkeeper.core.command import Arg, Call, Command, Result
from rollkeeper.core.errors import Refusal, UsageError
from rollkeeper.core.report import Report
from rollkeeper.odds.exact import as_json
from rollkeeper.odds.inquiry import Answer, Inquiry
from rollkeeper.odds.saving import CsvFile, Outputs, Overwrite, SvgFile
from rollkeeper.questions.sweeps import sweep
from rollkeeper.table.desk import Desk

TOPIC = "Odds"


class Question:
    def __init__(self, name: str, answer: Callable[..., Answer]) -> None:
        self._name, self._answer = name, answer
        update_wrapper(self, answer)
        own, shared = (list(inspect.signature(each).parameters.values()) for each in (answer, self.ask))
        self.__signature__ = inspect.Signature([*own, *shared[1:-1]])

    def __call__(self, desk: Desk, **args: Any) -> Result:
        result, reports, log = self.ask(Inquiry(desk.game, desk.state, desk.table.commands, desk.progress), **args)
        desk.reports += reports
        desk.log += log
        spelled: Result = as_json(result)
        return spelled

    def ask(
        self,
        inquiry: Inquiry,
        *,
        over: Annotated[
            str | None, Arg("Make a table over a range, such as Kara.melee=10..90:10; once or twice.", repeats=True)
        ] = None,
        compare: Annotated[str | None, Arg("Put a house rule's settings side by side.", words="rule")] = None,
        show: Annotated[str | None, Arg("What the table shows, such as odds.dead or mean.", repeats=True)] = None,
        csv: CsvFile = None,
        svg: SvgFile = None,
        overwrite: Overwrite = False,
        **args: Any,
    ) -> tuple[Result, list[Report], list[str]]:
        outputs = Outputs(csv, svg, overwrite=overwrite)
        if over is None and compare is None:
            if outputs or show is not None:
                raise UsageError("--show, --csv and --svg are for a table. Give --over level=1..20 or --compare too.")
            answer = self._answer(inquiry, **args)
            return answer.result, answer.reports, []
        command = inquiry.commands[self._name]
        call = Call(self._name, {key: args[param.name] for key, param in command.params.items() if param.name in args})
        grid, result = sweep(
            inquiry, call, lambda each, call: self._answer(each, **_named(command, call)), over, compare, show
        )
        return result, grid.reports(), outputs.write(grid)


def _named(command: Command, call: Call) -> dict[str, Any]:
    return {command.params[key].name: value for key, value in call.args.items()}


def question(name: str, example: str) -> Callable[[Callable[..., Answer]], Command]:
    return lambda answer: Command(name, Question(name, answer), example, TOPIC, scope="table", reads=True)


def exact_result(inquiry: Inquiry, call: Call) -> Result:
    """The result of an `odds` command, with its Fractions and keys as they are."""
    command = inquiry.commands[call.command]
    if not isinstance(command.run, Question):
        raise Refusal(f"{command.name} is no question. Begin the line with odds.")
    return command.run.ask(inquiry, **_named(command, bind(call, inquiry.commands, inquiry.state.creatures)))[0]
