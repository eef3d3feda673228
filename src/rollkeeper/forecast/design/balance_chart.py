"""The chart of classes as one SVG picture: a row for each path, and a shaded figure for each level and encounter."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from textwrap import wrap
from typing import NamedTuple

from rollkeeper.core.command import Result
from rollkeeper.forecast.design.balance_reports import ALL, FIGURES, ChartCells, basis
from rollkeeper.odds.charts import blend, box, middle, picture, text, tip
from rollkeeper.odds.ranges import Setting

_LOW, _EVEN, _HIGH = (213, 94, 0), (247, 247, 247), (0, 114, 178)
_LESS_IS_BETTER = ("any_death", "foe_hp", "rounds")
_EDGE, _TOP, _ROW, _GAP, _LINE, _LETTER, _NARROWEST = 20, 96, 24, 14, 16, 7, 760
_LONGEST_NAME = 40
_BOLD = 'font-weight="bold"'


class _ChartColumn(NamedTuple):
    level: Setting
    encounter: str
    heading: str
    left: int
    width: int


def as_svg(result: Result) -> str:
    """A cell's colour compares it with the mean of its column, since the foes' own steps would hide the classes."""
    cells, classes = ChartCells(result), result["classes"]
    columns = list(_columns(result, _EDGE + _LETTER * min(_LONGEST_NAME, max(map(len, classes))) + _GAP))
    width, bottom = max(_NARROWEST, columns[-1].left + columns[-1].width + _EDGE), _TOP + _ROW * len(classes)
    gaps = {column: _gaps(cells, classes, column) for column in columns}
    widest = max((abs(gap) for column in gaps.values() for gap in column), default=0) or 1
    title = f"Classes and paths against the standard encounters: {FIGURES[cells.key].label}"
    parts = [text(_EDGE, 32, title, f'font-size="18" {_BOLD}'), *_headings(columns)]
    for row, name in enumerate(classes):
        top = _TOP + _ROW * row
        parts.append(text(_EDGE, top + 16, name[:_LONGEST_NAME]))
        for column in columns:
            parts += _cell(cells, name, column, top, gaps[column][row] / widest)
    for row, name in enumerate(classes):
        if not row or name.partition(":")[0] != classes[row - 1].partition(":")[0]:
            across = columns[-1].left + columns[-1].width - _EDGE
            parts.append(f'<path d="M{_EDGE} {_TOP + _ROW * row}h{across}" stroke="#888"/>')
    parts += _legend(bottom + 14, widest if cells.key not in _LESS_IS_BETTER else -widest)
    top = bottom + 40
    notes = [
        basis(result),
        *result["caveats"],
        " ".join(result["assumed"]),
        f"Left out: {' '.join(result['left_out'])}",
    ]
    for note in notes:
        for line in wrap(note, (width - 2 * _EDGE) // 6):
            parts.append(text(_EDGE, top := top + _LINE, line, 'fill="#444" font-size="11"'))
        top += _LINE // 3
    return picture(title, width, top + 14, parts)


def _columns(result: Result, left: int) -> Iterator[_ChartColumn]:
    groups: list[list[tuple[Setting, str, str]]] = [
        [(level, ALL, str(level)) for level in result["levels"]],
        [(ALL, name, name) for name in result["encounters"]],
        [(ALL, ALL, ALL)],
    ]
    for group in groups:
        for level, encounter, heading in group:
            yield (column := _ChartColumn(level, encounter, heading, left, max(52, _LETTER * len(heading) + 8)))
            left += column.width
        left += _GAP


def _headings(columns: Sequence[_ChartColumn]) -> Iterator[str]:
    yield text(columns[0].left, _TOP - 30, "Level", _BOLD)
    yield text(next(each for each in columns if each.encounter != ALL).left, _TOP - 30, "Encounter", _BOLD)
    yield from (middle(each.left + each.width / 2, _TOP - 9, each.heading) for each in columns)


def _gaps(cells: ChartCells, classes: Sequence[str], column: _ChartColumn) -> list[float]:
    """How much better each class does than the mean of all."""
    values = [cells.value(name, column.level, column.encounter) for name in classes]
    mean, way = fmean([each for each in values if each is not None] or [0]), -1 if cells.key in _LESS_IS_BETTER else 1
    return [0 if value is None else way * (value - mean) for value in values]


def _shade(share: float) -> str:
    return blend(_EVEN, _HIGH if share > 0 else _LOW, abs(share))


def _cell(cells: ChartCells, name: str, column: _ChartColumn, top: int, share: float) -> Iterator[str]:
    at = name, column.level, column.encounter
    margin = cells.value(*at, of="margins") or 0
    about = f"{name}, level {column.level}, encounter {column.encounter}: {cells.text(*at)} ± {margin:.1f}"
    yield box(column.left, top, column.width, _ROW, _shade(share), tip(about))
    weight = _BOLD if column.level == column.encounter else ""
    ink = f'fill="{"#fff" if share > 0.75 else "#000"}" pointer-events="none" {weight}'
    yield middle(column.left + column.width / 2, top + 16, cells.text(*at), ink)


def _legend(top: int, widest: float) -> Iterator[str]:
    yield text(_EDGE, top + 11, "Against the mean of its column:")
    yield text(_EDGE + 250, top + 11, f"{-widest:+.3g}", 'text-anchor="end"')
    yield from (box(_EDGE + 256 + 14 * at, top, 14, 14, _shade(at / 5 - 1)) for at in range(11))
    yield text(_EDGE + 416, top + 11, f"{widest:+.3g}")
