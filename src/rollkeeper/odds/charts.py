"""A grid as one SVG picture: lines over a range, bars over a list of words, and a heat map over two ranges."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby
from math import ceil, floor, log10
from textwrap import shorten, wrap

from rollkeeper.odds.display import amount
from rollkeeper.odds.grid import MOST_SERIES, Facet, Grid, Series
from rollkeeper.odds.ranges import Axis

# Okabe and Ito's colours, which the colour-blind can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("none", "7 3", "2 3")
_PALE, _DEEP = (244, 248, 252), (8, 64, 129)
_WIDTH, _HEIGHT, _LEFT, _TOP, _LINE, _LETTER = 640, 320, 84, 34, 18, 7


def as_svg(grid: Grid) -> str:
    """Panels stand two abreast, on one scale."""
    facets = [part for facet in grid.facets() for part in _by_unit(facet)]
    amounts = [float(v) for p in facets for s in p.series if not s.measure.is_chance for v in s.values if v is not None]
    abreast = min(2, len(facets))
    width = abreast * (_LEFT + _WIDTH + 30)
    parts = [text(20, 30, shorten(grid.title, width // 10), 'font-size="18" font-weight="bold"')]
    top = 46
    for start in range(0, len(facets), abreast):
        tallest = 0
        for place, facet in enumerate(facets[start : start + abreast]):
            is_chance = facet.series[0].measure.is_chance
            is_map = facet.across is not None and len(facet.series) > MOST_SERIES
            scale = amounts if is_map and amounts else [0, *amounts]
            ticks = [n / 5 for n in range(6)] if is_chance else _ticks(min(scale), max(scale))
            drawing = (_heat_map if is_map else _plot)(facet, grid.axes[0], ticks)
            heading = text(0, -12, facet.title, 'font-size="14" font-weight="bold"')
            left = _LEFT + place * (_LEFT + _WIDTH + 30)
            parts += [f'<g transform="translate({left} {top + _TOP})">', heading, *drawing, "</g>"]
            tallest = max(tallest, _TOP + _HEIGHT + 56 + (0 if is_map else _LINE * ceil(len(facet.series) / 2)))
        top += tallest
    for line in wrap(grid.note, width // _LETTER):
        parts.append(text(20, top := top + _LINE, line, 'fill="#555"'))
    return picture(grid.title, width, top + 14, parts)


def picture(title: str, width: int, height: int, parts: Sequence[str]) -> str:
    size = f'width="{width}" height="{height}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {width} {height}" role="img"'
    backdrop = f'{tip(title)}<rect {size} fill="#fff"/>'
    return "\n".join([f'{opening} font-family="sans-serif" font-size="12">', backdrop, *parts, "</svg>\n"])


def _by_unit(facet: Facet) -> Iterator[Facet]:
    for is_chance in (True, False):
        if series := [each for each in facet.series if each.measure.is_chance == is_chance]:
            yield facet._replace(series=series)


def _ticks(low: float, high: float) -> list[float]:
    """
    >>> _ticks(0, 37), _ticks(-4, 0)
    ([0, 10, 20, 30, 40], [-4, -3, -2, -1, 0])
    """
    rough = (high - low or 1) / 6
    step = next(size for size in (n * 10 ** floor(log10(rough)) for n in (1, 2, 5, 10)) if size >= rough)
    whole = int(step) if step >= 1 else step
    return [n * whole for n in range(floor(low / step), max(ceil(high / step), floor(low / step) + 1) + 1)]


def text(x: float, y: float, words: object, more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {more}>{escape(str(words))}</text>'


def middle(x: float, y: float, words: object, more: str = "") -> str:
    return text(x, y, words, f'text-anchor="middle" {more}')


def _foot(axis: Axis, places: Sequence[float]) -> Iterator[str]:
    """The bottom axis, with as many of its labels as fit."""
    free = float("-inf")
    for x, label in sorted(zip(places, (str(value)[:20] for value in axis.values), strict=True)):
        if x - len(label) * _LETTER / 2 >= free:
            yield middle(x, _HEIGHT + 17, label)
            free = x + len(label) * _LETTER / 2 + 8
    yield middle(_WIDTH / 2, _HEIGHT + 37, axis.name, 'font-weight="bold"')


def _plot(facet: Facet, axis: Axis, ticks: Sequence[float]) -> Iterator[str]:
    def height(value: float) -> float:
        return _HEIGHT * (ticks[-1] - value) / (ticks[-1] - ticks[0])

    for tick in ticks:
        yield f'<path d="M0 {height(tick):.1f}h{_WIDTH}" stroke="{"#ddd" if tick else "#555"}"/>'
        label = f"{tick:.0%}" if facet.series[0].measure.is_chance else amount(tick)
        yield text(-8, height(tick) + 4, label, 'text-anchor="end"')
    numbers = [value for value in axis.values if isinstance(value, int)]
    as_lines, slot = len(numbers) == len(axis.values) > 1, _WIDTH / len(axis.values)
    if as_lines:
        places = [10 + (_WIDTH - 20) * (n - min(numbers)) / (max(numbers) - min(numbers)) for n in numbers]
    else:
        places = [slot * (at + 0.5) for at in range(len(axis.values))]
    yield from _foot(axis, places)
    for index, series in enumerate(facet.series):
        colour, dashes = COLOURS[index % len(COLOURS)], _DASHES[index % len(_DASHES)]
        stroke = f'fill="none" stroke="{colour}" stroke-width="2" stroke-dasharray="{dashes}"'
        label = f"{facet.across.name} {series.label}" if facet.across else series.label
        ys = [None if value is None else height(float(value)) for value in series.values]
        for drawn, run in groupby(sorted(zip(places, ys, strict=True)), key=lambda point: point[1] is not None):
            if drawn and as_lines:
                yield f'<polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in run)}" {stroke}/>'
        thick = min(60, 0.8 * slot / len(facet.series))
        for x, y, setting, value in zip(places, ys, axis.values, series.values, strict=True):
            about = tip(f"{label}, {axis.name} {setting}: {series.measure.text(value)}")
            if y is not None and as_lines:
                yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{min(3, slot / 4):.1f}" fill="{colour}">{about}</circle>'
            elif y is not None:
                left = x + thick * (index - len(facet.series) / 2)
                yield box(left, min(y, height(0)), thick, abs(y - height(0)), colour, about)
        x, y = index % 2 * _WIDTH // 2, _HEIGHT + 56 + index // 2 * _LINE
        yield f'<path d="M{x} {y - 4}h26" {stroke}/>' if as_lines else box(x + 12, y - 10, 14, 12, colour)
        yield text(x + 32, y, label[:44])


def box(x: float, y: float, width: float, height: float, colour: str, inside: str = "") -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{colour}">{inside}</rect>'


def tip(words: str) -> str:
    return f"<title>{escape(words)}</title>"


def blend(pale: Sequence[int], deep: Sequence[int], share: float) -> str:
    return "#" + "".join(f"{round(one + (other - one) * share):02x}" for one, other in zip(pale, deep, strict=True))


def _heat_map(facet: Facet, down: Axis, ticks: Sequence[float]) -> Iterator[str]:
    assert facet.across
    wide, tall = _WIDTH / len(facet.series), _HEIGHT / len(down.values)
    yield from _foot(facet.across, [wide * (at + 0.5) for at in range(len(facet.series))])
    for row in range(0, len(down.values), ceil(14 / tall)):
        yield text(-8, tall * (row + 0.5) + 4, str(down.values[row])[:8], 'text-anchor="end"')
    yield middle(-_HEIGHT / 2, 18 - _LEFT, down.name, 'font-weight="bold" transform="rotate(-90)"')
    for column, series in enumerate(facet.series):
        for row, value in enumerate(series.values):
            where = f"{down.name} {down.values[row]}, {facet.across.name} {series.label}"
            about = tip(f"{where}: {series.measure.text(value)}")
            share = 0 if value is None else (float(value) - ticks[0]) / (ticks[-1] - ticks[0])
            yield box(wide * column, tall * row, wide + 0.1, tall + 0.1, blend(_PALE, _DEEP, share), about)
            if len(words := _brief(series, row)) * 6 < wide and tall >= 11:
                ink = f'font-size="10" fill="{"#fff" if share > 0.55 else "#000"}"'
                yield middle(wide * (column + 0.5), tall * (row + 0.5) + 3.5, words, ink)
    for at in range(10):
        yield box(_WIDTH - 140 + 10 * at, _HEIGHT + 27, 10, 12, blend(_PALE, _DEEP, at / 9))
    yield text(_WIDTH - 144, _HEIGHT + 37, facet.series[0].measure.text(ticks[0]), 'text-anchor="end"')
    yield text(_WIDTH - 36, _HEIGHT + 37, facet.series[0].measure.text(ticks[-1]))


def _brief(series: Series, row: int) -> str:
    if (value := series.values[row]) is None:
        return "-"
    if not series.measure.is_chance:
        return f"{float(value):z.{int(-100 < value < 100)}f}"
    return "<1%" if 0 < value < 0.01 else ">99%" if 0.99 < value < 1 else f"{float(value):.0%}"
