"""The GM's questions about fights to come. They change nothing, and load numpy only when asked."""

from typing import Annotated, TypeAlias

from rollkeeper.core.command import Arg, Result, command
from rollkeeper.core.commands.encounters import TOPIC
from rollkeeper.core.encounters import MOST_FIGHTERS
from rollkeeper.forecast import reports
from rollkeeper.forecast.plan import DEFAULT_SEED, MOST_FIGHTS, Method, read_plan
from rollkeeper.forecast.scenario import FoeKind, Scenario, plan_for, staged, untold
from rollkeeper.odds.inquiry import Answer, Inquiry
from rollkeeper.odds.saving import CsvFile, Outputs, Overwrite, ResumeFile, SvgFile
from rollkeeper.odds.sweeps import Cluster, Compare, WhatIf, wants_a_table

SavedFoes: TypeAlias = Annotated[str | None, Arg("A saved encounter, in place of the table's foes.", words="encounter")]
Against: TypeAlias = Annotated[str | None, Arg("A template or foe, in place of the table's foes.", words="template")]
FoeCount: TypeAlias = Annotated[int | None, Arg("How many of that kind.", low=1, high=MOST_FIGHTERS)]
Ours: TypeAlias = Annotated[str, Arg("The party's tactics, joined by commas.", words="tactic", repeats=True)]
Theirs: TypeAlias = Annotated[str, Arg("The foes' tactics.", words="tactic", repeats=True)]
Seed: TypeAlias = Annotated[int, Arg("Another seed gives another sample.", low=0, high=10**12 - 1)]
Fights: TypeAlias = Annotated[int | None, Arg("How many to simulate, whatever the margin.", low=1, high=MOST_FIGHTS)]


@command("forecast", "forecast --tactics focus,aid", TOPIC, scope="question", reads=True)
def forecast(
    inquiry: Inquiry,
    encounter: SavedFoes = None,
    *,
    against: Against = None,
    count: FoeCount = None,
    tactics: Ours = "",
    foe_tactics: Theirs = "",
    seed: Seed = DEFAULT_SEED,
    fights: Fights = None,
    method: Annotated[Method, Arg("Insist on one; played uses the ordinary commands, and is slow.")] = "auto",
    over: Annotated[str | None, Arg("Make a table over a range, such as level=1..20.", repeats=True)] = None,
    compare: Compare = None,
    show: Annotated[str | None, Arg("What the table shows, such as win,any_death,rounds.", repeats=True)] = None,
    csv: CsvFile = None,
    svg: SvgFile = None,
    overwrite: Overwrite = False,
    resume: ResumeFile = None,
    dask: Cluster = None,
) -> Answer:
    """Forecast the fight from its present state: who wins, who drops, who dies, the rounds and what it costs.

    Outside a fight, everyone living starts one. It is exact where the fight is small enough, and else simulated.
    """
    from rollkeeper.forecast import forecaster

    plan = read_plan(inquiry.game, tactics, foe_tactics, seed, fights, method)
    kind = None if against is None else FoeKind(against)
    scenario = Scenario(plan, encounter, kind, count, untold(tactics, foe_tactics))
    outputs = Outputs(csv, svg, overwrite=overwrite, resume=resume)
    if wants_a_table(over, compare, show, outputs, dask):
        from rollkeeper.forecast.design.sweeps import forecast_table

        return forecast_table(inquiry, scenario, over, compare, show, outputs, dask)
    state = staged(inquiry.game, inquiry.state, WhatIf(scenario))
    plan = plan_for(inquiry.game, inquiry.state, scenario)
    show_rough = (lambda rough: inquiry.show(lambda: _answer(rough))) if inquiry.is_watched else None
    return _answer(forecaster.Forecaster(inquiry.game, state.rules, plan).forecast(state, inquiry.progress, show_rough))


def _answer(result: Result) -> Answer:
    return Answer(result, reports.forecast_reports(result), log=[reports.headline(result)])
