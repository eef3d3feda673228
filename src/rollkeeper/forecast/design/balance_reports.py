"""The chart of classes as tables, for people and for a spreadsheet."""

from collections.abc import Collection, Iterable, Mapping

from rollkeeper.core.command import Result
from rollkeeper.core.report import Report
from rollkeeper.core.words import counted, listed
from rollkeeper.forecast.reports import assumptions
from rollkeeper.odds.grid import Grid, Measure
from rollkeeper.odds.ranges import Axis, Setting
from rollkeeper.odds.sweeps import Settings

ALL, LEAD = "all", "lead"
FIGURES = {
    LEAD: Measure("lead"),
    "win": Measure("party wins"),
    "any_death": Measure("someone dies"),
    "party_hp": Measure("HP left"),
    "foe_hp": Measure("foes' HP left"),
    "rounds": Measure("rounds", is_chance=False),
}
_MEANINGS = {
    LEAD: "The lead is the party's share of its HP left less the foes' share of theirs, in points: +100 is a win"
    " without a scratch, and -100 a loss without a blow landed. It goes on moving where the chance to win cannot.",
    "win": "Each figure is the party's chance to win, in percent.",
    "any_death": "Each figure is the chance that one of the party dies, in percent.",
    "party_hp": "Each figure is the party's share of its HP left, in percent.",
    "foe_hp": "Each figure is the foes' share of their HP left, in percent.",
    "rounds": "Each figure is the mean length of a fight, in rounds.",
}


class ChartCells:
    """The figure that a result shows, by class, level and encounter. A level or an encounter may be `ALL`."""

    def __init__(self, result: Result, key: str = "") -> None:
        self.key: str = key or result["show"]
        self._rows: dict[Settings, Result] = {
            (row["class"], row["level"], row["encounter"]): row for row in result["rows"]
        }

    def value(self, *at: Setting, of: str = "figures") -> float | None:
        found = self._rows[at][of]
        return None if found is None else found[self.key] * (100 if FIGURES[self.key].is_chance else 1)

    def text(self, *at: Setting) -> str:
        if (value := self.value(*at)) is None:
            return "-"
        return (
            f"{value:+z.0f}" if self.key == LEAD else f"{value:.0f}" if FIGURES[self.key].is_chance else f"{value:.1f}"
        )

    def widest_margin(self, *, over_levels: bool, over_encounters: bool) -> str:
        alike = (at for at in self._rows if (at[1] == ALL, at[2] == ALL) == (over_levels, over_encounters))
        return f"{max(self.value(*at, of='margins') or 0 for at in alike):.1f}"


def encounters_in_words(encounters: Mapping[str, Mapping[str, int]], names: Iterable[str]) -> str:
    return listed(f"{name} ({', '.join(f'{n} {kind}' for kind, n in encounters[name].items())})" for name in names)


def basis(result: Result) -> str:
    cells = ChartCells(result)
    margins = [
        cells.widest_margin(over_levels=a, over_encounters=b) for a, b in ((False, True), (True, False), (True, True))
    ]
    return (
        f"{_MEANINGS[cells.key]} {counted(result['fights'], 'fight')} of each encounter at each level, seed"
        f" {result['seed']}. The 95% margin is at most {margins[0]} for a level, {margins[1]} for an encounter, and"
        f" {margins[2]} over all."
    )


def _all_of(encounters: Collection[str]) -> str:
    return f"the encounter{'s' if len(encounters) > 1 else ''} {listed(encounters)}"


def reports(result: Result) -> list[Report]:
    cells, wins, classes = ChartCells(result), ChartCells(result, "win"), result["classes"]
    label, levels, encounters = FIGURES[cells.key].label.capitalize(), [*result["levels"], ALL], result["encounters"]

    def with_wins(*at: Setting) -> str:
        return cells.text(*at) + (f" ({wins.text(*at)}%)" if cells.key != "win" and wins.value(*at) is not None else "")

    unused = [(name, listed(abilities, most=30)) for name, abilities in result["unused"].items() if abilities]
    return [
        Report(
            f"{label} by level, over {_all_of(encounters)}",
            ("Class", *map(str, levels)),
            [(name, *(cells.text(name, level, ALL) for level in levels)) for name in classes],
            " ".join([basis(result), *result["caveats"]]),
        ),
        Report(
            f"{label} by encounter, over all levels{'' if cells.key == 'win' else ' (and fights won)'}",
            ("Class", *encounters),
            [(name, *(with_wins(name, ALL, each) for each in encounters)) for name in classes],
        ),
        *([Report(f"Features never used by name at level {max(result['levels'])}", (), unused)] if unused else []),
        assumptions(result, "What the chart rests on"),
    ]


def grid_of(result: Result) -> Grid:
    """Every figure, each followed by its margin."""
    axes = [
        Axis("class", tuple(result["classes"])),
        Axis("level", (*result["levels"], ALL)),
        Axis("encounter", (*result["encounters"], ALL)),
    ]
    measures = [each for it in FIGURES.values() for each in (it, it._replace(label=f"{it.label} margin"))]
    cells: dict[Settings, list[float | None]] = {
        (row["class"], row["level"], row["encounter"]): [
            row[part] and row[part][key] for key in FIGURES for part in ("figures", "margins")
        ]
        for row in result["rows"]
    }
    return Grid("Balance", axes, measures, cells)
