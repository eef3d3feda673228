"""Reports as tables and bars. Users' text is never markup, and what does not fit is wrapped."""

from collections.abc import Iterable, Sequence
from math import ceil
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rollkeeper.cli.output import shown
from rollkeeper.core.report import Bar, Cell, Report

BAR_WIDTH = 10


def draw(reports: Iterable[Report], stream: TextIO) -> None:
    console = Console(file=stream, markup=False, emoji=False, highlight=False)
    for number, report in enumerate(reports):
        if number:
            console.line()
        if report.title:
            console.print(Text(shown(report.title), "bold"))
        if report.rows:
            console.print(_table(report, console))
        if report.note:
            console.print(Text(shown(report.note)))


def _table(report: Report, console: Console) -> Table:
    plain = console.options.ascii_only
    headings = report.columns or [""] * max(map(len, report.rows))
    rows = [[_cell(cell, plain) for cell in [*row, *[""] * len(headings)][: len(headings)]] for row in report.rows]
    used = [index for index in range(len(headings)) if any(row[index] for row in rows)]
    table = Table(
        box=box.SIMPLE_HEAD if report.columns and not plain else None,
        show_header=bool(report.columns),
        show_edge=False,
        pad_edge=False,
        padding=(0, 0, 0, 1 if report.columns and not plain else 2),
    )
    for index in used:
        label = not report.columns and index == 0
        table.add_column(Text(shown(headings[index])), overflow="fold", style="cyan" if label else "")
    for row in rows:
        table.add_row(*(row[index] for index in used))
    return table


def _cell(cell: Cell, plain: bool) -> Text:
    return _bar(cell, "#/." if plain else "█▒·") if isinstance(cell, Bar) else Text(shown(cell))


def _bar(bar: Bar, glyphs: Sequence[str]) -> Text:
    """The marked share eats into the filled one. Each part has a glyph of its own, so colour only repeats them."""
    filled = _cells(bar.share)
    marked = min(filled, _cells(bar.marked))
    colour = "green" if bar.share > 1 / 2 else "yellow" if bar.share > 1 / 4 else "red"
    return Text.assemble(
        (glyphs[0] * (filled - marked), colour),
        (glyphs[1] * marked, "magenta"),
        (glyphs[2] * (BAR_WIDTH - filled), "dim"),
        f" {shown(bar.text)}",
    )


def _cells(share: float) -> int:
    """Only nothing looks empty, and only the whole looks full."""
    return BAR_WIDTH if share >= 1 else max(0, min(BAR_WIDTH - 1, ceil(round(share * BAR_WIDTH, 9))))
