r"""A map as hexes of text. Each has two characters in its upper half, and two more on its lower edge.

   A  B  C
   __    __
1 /Ka\__/##\
  \__/o1\##/
     \~~/
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rollkeeper.cli.map_marks import Layer, layers_of, token_marks
from rollkeeper.cli.styled import Console, Text, assembled, styled
from rollkeeper.core.board.atlas import LONGEST_SIDE
from rollkeeper.core.board.chart import Ground, Sketch
from rollkeeper.core.board.hexes import Hex, column_and_row, column_name, distance, hex_at, name_of
from rollkeeper.core.board.spelling import block, read_hex, read_hexes
from rollkeeper.core.report import Report
from rollkeeper.core.words import listed, printable

COLUMN_WIDTH = 3
ALWAYS_WHOLE = 20
"""A map of so many rows is drawn to its foot in any window."""
FEWEST_ROWS = 12
OTHER_LINES = 14
"""What a window needs besides the hexes and a line of the legend for each token."""


class Window(NamedTuple):
    columns: range
    rows: range

    @property
    def corners(self) -> tuple[Hex, Hex]:
        return hex_at(self.columns[0], self.rows[0]), hex_at(self.columns[-1], self.rows[-1])


def drawn(report: Report, sketch: Sketch, console: Console) -> tuple[list[Text], Report]:
    """The lines of the hexes and their key, and the report as a legend of the tokens that are among them."""
    ground = sketch.chart.map
    assert ground is not None
    margin = len(str(ground.rows)) + 1
    across = max(1, (console.width - margin - 1) // COLUMN_WIDTH)
    spare = console.height - OTHER_LINES - len(report.rows)
    down = ground.rows if ground.rows <= ALWAYS_WHOLE else max(FEWEST_ROWS, spare // 2)
    window, marks = _window(sketch, ground, across, down), token_marks(sketch)
    shown = frozenset(block(*window.corners))
    layers, lines = layers_of(sketch, marks, shown), list[Text]()
    acting = {_hex(token.hex) for token in sketch.chart.tokens if token.name in sketch.acting}
    for start in range(0, len(window.columns), across):
        strip = Window(window.columns[start : start + across], window.rows)
        lines += [*_grid(strip, layers, acting, margin), Text()]
    lines += _key(layers, console)
    rows, elsewhere = [], []
    for token, row in zip(sketch.chart.tokens, report.rows, strict=True):
        if shown.intersection(read_hexes(token.covers or token.hex, LONGEST_SIDE, LONGEST_SIDE)):
            rows.append([row[0], marks[token.name], *row[1:]])
        elif token.name not in sketch.dead:
            elsewhere.append(f"{token.name} ({token.hex})")
    notes = [f"Elsewhere: {listed(elsewhere)}."] if elsewhere else []
    notes += [report.note] if report.note else []
    if len(shown) < ground.columns * ground.rows:
        part = ":".join(map(name_of, window.corners))
        notes.append(f"This is {part}. For another part, give map a name, a hex, a block or all.")
    return lines, replace(report, columns=("", *report.columns), rows=rows, note="\n".join(notes))


def _hex(name: str) -> Hex:
    return read_hex(name, LONGEST_SIDE, LONGEST_SIDE)


def _window(sketch: Sketch, ground: Ground, across: int, down: int) -> Window:
    if sketch.block:
        (left, top), (right, bottom) = (column_and_row(_hex(corner)) for corner in sketch.block)
        return Window(range(left, right + 1), range(top, bottom + 1))
    first, *others = map(column_and_row, [_hex(sketch.centre)] if sketch.centre else _action(sketch, ground))
    left, top = right, bottom = first
    for column, row in others:
        if max(right, column) - min(left, column) < across and max(bottom, row) - min(top, row) < down:
            left, right, top, bottom = min(left, column), max(right, column), min(top, row), max(bottom, row)
    return Window(_around(left, right, across, ground.columns), _around(top, bottom, down, ground.rows))


def _around(low: int, high: int, length: int, whole: int) -> range:
    """
    >>> _around(10, 12, 7, 60), _around(58, 58, 7, 60), _around(1, 1, 7, 3)
    (range(8, 15), range(53, 60), range(0, 3))
    """
    start = max(0, min(low - (length - (high - low + 1)) // 2, whole - length))
    return range(start, min(whole, start + length))


def _action(sketch: Sketch, ground: Ground) -> list[Hex]:
    """What is worth seeing, the most first: whoever has the turn or else the party, and then those nearest to them."""
    tokens = sorted(
        (token for token in sketch.chart.tokens if token.name not in sketch.dead),
        key=lambda token: (token.name not in sketch.acting, token.name in sketch.foes),
    )
    hexes = [_hex(token.hex) for token in tokens]
    if not hexes:
        everything = read_hexes("all", ground.columns, ground.rows)
        hexes = sorted(everything - read_hexes(ground.fog, ground.columns, ground.rows) or everything)
    return sorted(hexes, key=lambda hex: distance(hexes[0], hex))


def _grid(window: Window, layers: Sequence[Layer], acting: set[Hex], margin: int) -> Iterator[Text]:
    """Every other column sits a line lower. A row's number is level with its higher hexes' marks."""
    width, height = COLUMN_WIDTH * len(window.columns) + 1, 2 * len(window.rows) + 2
    canvas = [[(" ", "")] * width for _ in range(height)]
    shown, stacks = frozenset(block(*window.corners)), dict[Hex, list[Layer]]()
    for layer in layers:
        for hex in layer.hexes & shown:
            stacks.setdefault(hex, []).append(layer)

    def write(line: int, start: int, text: str, style: str) -> None:
        canvas[line][start : start + len(text)] = [(character, style) for character in text]

    for hex in sorted(shown, key=lambda hex: hex in acting):
        column, row = column_and_row(hex)
        line, start = 2 * (row - window.rows[0]) + column % 2 + 1, COLUMN_WIDTH * (column - window.columns[0])
        if row == window.rows[0]:
            write(line - 1, start + 1, "__", "dim")
        write(line, start, *(("[  ]", "bold") if hex in acting else ("/  \\", "dim")))
        write(line + 1, start, "\\__/", "dim")
        for half, layer in enumerate(_halves(stacks.get(hex, []))):
            write(line + half, start + 1, layer.mark, layer.style)
    letters = "".join(f"{column_name(column):<{COLUMN_WIDTH}}" for column in window.columns)
    yield styled(f"{'':{margin + 1}}{letters.rstrip()}", "bold")
    for number, cells in enumerate(canvas):
        row, is_level = divmod(number, 2)
        label = str(window.rows[row] + 1) if is_level and row < len(window.rows) else ""
        text = assembled([(f"{label:>{margin - 1}} ", "bold"), *cells]).rstripped()
        if text:
            yield text


def _halves(stack: Sequence[Layer]) -> Sequence[Layer]:
    """The topmost thing, and one beneath it: the fog if there is any, so that the GM always sees where that is."""
    if not stack or not (stack[1:] or stack[0].solid):
        return stack
    return stack[0], stack[-1] if stack[-1].solid else stack[1]


def _key(layers: Sequence[Layer], console: Console) -> list[Text]:
    """As many entries to a line as fit."""
    lines: list[Text] = []
    for layer in layers:
        if layer.meaning:
            entry = styled(layer.mark, layer.style) + styled(f" {printable(layer.meaning)}")
            if lines and lines[-1].cells + entry.cells + 3 <= console.width:
                lines[-1] += styled("   ") + entry
            else:
                lines += entry.wrapped(console.width)
    return [*lines, Text()] if lines else []
