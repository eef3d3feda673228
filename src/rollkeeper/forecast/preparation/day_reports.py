"""A day's forecast for people."""

from rollkeeper.core.command import Result
from rollkeeper.core.report import Bar, Cell, Report
from rollkeeper.core.words import counted, spoken
from rollkeeper.dice.weights import percent
from rollkeeper.forecast.reports import assumptions, chance_bar, give_or_take, lesser_remarks, so_many_points


def headline(result: Result) -> str:
    def how_often(chance: float) -> str:
        if chance in (0, 1):
            return f"in {'all' if chance else 'none'} of {counted(result['days'], 'sample')}"
        return f"{percent(chance)} of the time"

    win, death = result["win"], result["any_death"]
    line = f"The party comes through the day {how_often(win)}, and someone dies {how_often(death)}"
    within = "" if {win, death} <= {0, 1} else give_or_take(result["margin"])
    return " ".join([f"{line}{within}.", *result["caveats"]])


def day_reports(result: Result) -> list[Report]:
    kinds = list(result["start"]["pools"])

    def left(figures: Result | None) -> list[Cell]:
        if figures is None:
            return ["-"] * (2 + len(kinds))
        hp = Bar(percent(figures["party_hp"]), min(1, figures["party_hp"]))
        return [f"{figures['standing']:.1f}", hp, *(f"{figures['pools'][kind]:.1f}" for kind in kinds)]

    def chance(figure: float | None) -> str:
        return "" if figure is None else chance_bar(figure, result).text

    rows: list[tuple[Cell, ...]] = [("At the start", "", "", "", *left(result["start"]))]
    rows += [
        (stop["name"], *(chance(stop[key]) for key in ("reach", "win", "any_death")), *left(stop["left"]))
        for stop in result["stops"]
    ]
    columns = ("", "Reached", "Won", "A death so far", "Standing", "HP", *(spoken(kind).capitalize() for kind in kinds))
    note = (
        "Won is among the days that reach it. What is left is the mean of those that go on, after healing. "
        f"Played command by command: {counted(result['days'], 'day')}, seed {result['seed']}, "
        f"95% margin {so_many_points(result['margin'])}, and wider where few days reach a fight."
    )
    fates = [(each["name"], chance_bar(each["death"], result)) for each in result["creatures"]]
    return [
        Report("The day", columns, rows, " ".join([note, *lesser_remarks(result)])),
        Report("Each character", ("Name", "Dies"), fates),
        assumptions(result),
    ]
