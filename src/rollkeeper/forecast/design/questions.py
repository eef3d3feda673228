"""A designer's questions: what one thing is worth, and how the classes compare. They change nothing."""

from typing import Annotated

from rollkeeper.core.command import Arg, command
from rollkeeper.core.commands.encounters import TOPIC
from rollkeeper.core.words import pick
from rollkeeper.forecast.commands import Against, FoeCount, Ours, SavedFoes, Seed, Theirs
from rollkeeper.forecast.plan import DEFAULT_SEED, read_plan
from rollkeeper.forecast.scenario import FoeKind, Scenario, untold
from rollkeeper.odds.inquiry import Answer, Inquiry
from rollkeeper.odds.saving import CsvFile, Outputs, Overwrite, ResumeFile, SvgFile
from rollkeeper.odds.sweeps import Cluster


@command("worth", "worth level=6 --for Kara --fights 100", TOPIC, scope="question", reads=True)
def worth(
    inquiry: Inquiry,
    thing: Annotated[
        str,
        Arg(
            "An ability, a piece of gear, an effect or a house rule; FIELD=VALUE; homebrew=FILE.",
            rest=True,
            words="entry",
        ),
    ],
    *,
    whose: Annotated[
        str | None, Arg("Who is with it and without: names, party or foes. By default, whoever has it.", flag="for")
    ] = None,
    encounter: SavedFoes = None,
    against: Against = None,
    count: FoeCount = None,
    tactics: Ours = "",
    foe_tactics: Theirs = "",
    seed: Seed = DEFAULT_SEED,
    fights: Annotated[
        int | None, Arg("How many to play each way: 10 or more, by default 1,000.", low=10, high=100_000)
    ] = None,
    resume: ResumeFile = None,
    dask: Cluster = None,
) -> Answer:
    """Say what something is worth: the same fights with it and without, and the change in each figure with its margin.

    What a creature has is taken away for the one sample, and what it lacks is given for the other.
    """
    from rollkeeper.forecast.design.worth import worth_of

    plan = read_plan(inquiry.game, tactics, foe_tactics, seed, fights)
    scenario = Scenario(
        plan, encounter, None if against is None else FoeKind(against), count, untold(tactics, foe_tactics)
    )
    return worth_of(inquiry, scenario, thing, whose, resume, dask)


@command("balance", "balance --classes fighter --levels 1 --fights 4", TOPIC, scope="question", reads=True)
def balance(
    inquiry: Inquiry,
    *,
    classes: Annotated[str | None, Arg("Classes or paths, joined by commas; by default all.", words="class")] = None,
    levels: Annotated[str | None, Arg("Such as 1..7, the default, or 1,5,9.")] = None,
    encounters: Annotated[str | None, Arg("Some of the standard encounters, joined by commas.")] = None,
    show: Annotated[str, Arg("The figure to chart: lead, win, any_death, party_hp, foe_hp or rounds.")] = "lead",
    tactics: Ours = "",
    foe_tactics: Theirs = "",
    seed: Seed = DEFAULT_SEED,
    fights: Annotated[int | None, Arg("How many of each encounter; by default 20.", low=4, high=10_000)] = None,
    csv: CsvFile = None,
    svg: SvgFile = None,
    overwrite: Overwrite = False,
    resume: ResumeFile = None,
    dask: Cluster = None,
) -> Answer:
    """Chart every class and path, level by level, as a party of four against the book's standard encounters.

    It uses the campaign's homebrew and house rules, and none of its characters. The whole chart takes minutes.
    A game that has no classes has no chart: there, compare builds with forecast --over, or with worth.
    """
    from rollkeeper.forecast.design.balance import ClassChart
    from rollkeeper.forecast.design.balance_reports import FIGURES

    outputs = Outputs(csv, svg, overwrite=overwrite, resume=resume)
    shown = pick(show, FIGURES, "figure")
    chart = ClassChart(
        inquiry, read_plan(inquiry.game, tactics, foe_tactics, seed, fights), classes, levels, encounters
    )
    return chart.answer(shown, outputs, dask)
