"""The GM's questions about encounters: how many foes, and how a day of them would go. They change nothing."""

from typing import Annotated

from rollkeeper.core.command import Arg, Result, command
from rollkeeper.core.commands.encounters import TOPIC, FoeName, Template
from rollkeeper.core.commands.roster import Fields
from rollkeeper.core.fields import NO_FIELDS
from rollkeeper.core.words import printable
from rollkeeper.forecast.commands import Fights, Ours, Seed, Theirs
from rollkeeper.forecast.plan import DEFAULT_SEED, Risk, read_plan
from rollkeeper.forecast.scenario import FoeKind, Scenario, untold
from rollkeeper.odds.inquiry import Answer, Inquiry

MOST_DAYS = 100_000


@command("encounter build", "encounter build Bandit max_hp=20 --risk 10", TOPIC, scope="question", reads=True)
def build(
    inquiry: Inquiry,
    name: FoeName,
    template: Template = None,
    fields: Fields = NO_FIELDS,
    *,
    risk: Annotated[int, Arg("The risk wanted, in percent.", low=0, high=100)] = 10,
    of: Annotated[Risk, Arg("The risk of losing, of a drop, of a death, or of the whole party's.")] = "lose",
    beside: Annotated[str | None, Arg("A saved encounter that they join.", flag="with", words="encounter")] = None,
    most: Annotated[int | None, Arg("Try every number up to this.", low=1, high=100)] = None,
    tactics: Ours = "",
    foe_tactics: Theirs = "",
    seed: Seed = DEFAULT_SEED,
    fights: Fights = None,
) -> Answer:
    """Find the number of foes of a kind that comes closest to the risk wanted.

    It changes nothing, and gives the line that saves them as an encounter.
    """
    from rollkeeper.forecast.preparation.builder import Builder
    from rollkeeper.forecast.preparation.builder_reports import advice, builder_reports, so_far

    def show(rough: Result) -> None:
        inquiry.show(lambda: Answer(rough, builder_reports(rough, kind), log=[so_far(rough, kind)]))

    kind, plan = printable(name), read_plan(inquiry.game, tactics, foe_tactics, seed, fights)
    scenario = Scenario(plan, beside, FoeKind(name, template, fields), as_saved=untold(tactics, foe_tactics))
    result = Builder(inquiry, scenario, risk / 100, of, most, show).build()
    return Answer(result, builder_reports(result, kind), log=advice(result, kind))


@command("encounter day", "encounter day Gate,short,Ambush,rest,Lair", TOPIC, scope="question", reads=True)
def day(
    inquiry: Inquiry,
    stops: Annotated[
        str,
        Arg("Saved encounters and rests in order, joined by commas: rest, short or 2h.", rest=True, words="encounter"),
    ],
    *,
    tactics: Ours = "",
    foe_tactics: Theirs = "",
    seed: Seed = DEFAULT_SEED,
    days: Annotated[
        int | None, Arg("How many to play, whatever the margin.", low=1, high=MOST_DAYS, elsewhere="fights")
    ] = None,
) -> Answer:
    """Forecast several saved encounters in a row, with wounds, spent abilities and deaths carried over.

    After each fight the party helps its fallen and heals as it can. Each encounter has its own saved tactics, unless
    others are given.
    """
    from rollkeeper.forecast.preparation.day_result import forecast_day

    plan = read_plan(inquiry.game, tactics, foe_tactics, seed, days)
    return forecast_day(inquiry, stops, Scenario(plan, as_saved=untold(tactics, foe_tactics)))
