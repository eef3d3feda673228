"""Reports as tables and bars. Users' text is never markup, and what does not fit is wrapped."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import TextIO

from rich.cells import cell_len

from rollkeeper.cli.styled import Console, Text, assembled, styled
from rollkeeper.core.report import Bar, Cell, Report
from rollkeeper.core.words import printable_lines

BAR_WIDTH = 10
GAP = 2
NARROWEST = 2
"""Some characters are two cells wide."""


def draw(reports: Iterable[Report], stream: TextIO) -> None:
    console = Console(stream)
    for number, report in enumerate(reports):
        lines = [Text()] if number else []
        if report.title:
            lines += styled(printable_lines(report.title), "bold").wrapped(console.width)
        if report.sketch:
            from rollkeeper.cli.map_drawing import drawn  # Every other table starts without it.

            hexes, report = drawn(report, report.sketch, console)
            lines += hexes
        if report.rows:
            lines += list(_table(report, console)) or [Text()]
        if report.note:
            lines += styled(printable_lines(report.note)).wrapped(console.width)
        console.write(lines)


def _table(report: Report, console: Console) -> Iterator[Text]:
    """Rich's own tables narrow the widest column, so that one long cell can double the height of every row."""
    plain = console.ascii_only
    rows = [[_cell(cell, plain) for cell in row] for row in report.rows]
    heading = [[styled(printable_lines(name), "bold") for name in report.columns]] if report.columns else []
    columns = [column for column in zip_longest(*heading, *rows, fillvalue=Text()) if any(column[len(heading) :])]
    widths = _widths(columns, console.width)
    for number, row in enumerate(zip(*columns, strict=True)):
        if not heading and len(row) > 1:
            row = (styled(row[0].plain, "cyan"), *row[1:])
        yield from _lines(row, widths)
        if heading and number == 0:
            yield styled(("-" if plain else "─") * (sum(widths) + GAP * (len(widths) - 1)), "dim")


def _widths(columns: Sequence[Sequence[Text]], room: int) -> list[int]:
    """Narrow wide columns first, and all the sooner those in which few cells would wrap."""
    needs = [sorted(max(map(cell_len, cell.plain.split("\n"))) for cell in column) for column in columns]
    widths = [min(each[-1], room) for each in needs]

    def slack(index: int) -> float:
        return widths[index] * (1 + bisect_left(needs[index], widths[index]) / len(needs[index]))

    while sum(widths) + GAP * (len(widths) - 1) > room and max(widths) > NARROWEST:
        widths[max((index for index, width in enumerate(widths) if width > NARROWEST), key=slack)] -= 1
    return widths


def _lines(row: Sequence[Text], widths: Sequence[int]) -> Iterator[Text]:
    wrapped = [
        [cell] if cell.cells <= width and "\n" not in cell.plain else cell.wrapped(width)
        for cell, width in zip(row, widths, strict=True)
    ]
    for parts in zip_longest(*wrapped, fillvalue=Text()):
        line = Text()
        for part, width in zip(parts, widths, strict=True):
            line += part + styled(" " * (width + GAP - part.cells))
        yield line.rstripped()


def _cell(cell: Cell, plain: bool) -> Text:
    return _bar(cell, "#/." if plain else "█▒·") if isinstance(cell, Bar) else styled(printable_lines(cell))


def _bar(bar: Bar, glyphs: Sequence[str]) -> Text:
    """The marked share eats into the filled one. Each part has a glyph of its own, so colour only repeats them."""
    filled = _cells(bar.share)
    marked = min(filled, _cells(bar.marked))
    colour = "green" if bar.share > 1 / 2 else "yellow" if bar.share > 1 / 4 else "red"
    return assembled(
        [
            (glyphs[0] * (filled - marked), colour),
            (glyphs[1] * marked, "magenta"),
            (glyphs[2] * (BAR_WIDTH - filled), "dim"),
            (f" {printable_lines(bar.text)}", ""),
        ]
    )


def _cells(share: float) -> int:
    """Only nothing looks empty, and only the whole looks full."""
    return 0 if share <= 0 else BAR_WIDTH if share >= 1 else min(BAR_WIDTH - 1, max(1, round(share * BAR_WIDTH)))
