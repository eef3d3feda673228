"""Text with styles, and the console that it is written to.

Rich's own take longer to load than a `show` takes without them. Its measure of characters is still the one used.
"""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby, pairwise
from operator import itemgetter
from typing import TextIO

from msgspec import Struct
from rich.cells import cell_len, chop_cells, set_cell_size

_MARKS = {"bold": "1", "dim": "2", "reverse": "7"}
_COLOURS = {"red": "31", "green": "32", "yellow": "33", "blue": "34", "magenta": "35", "cyan": "36"}
_OF_16 = {"brown": "33", "grey": "37"}
_OF_256 = {"brown": "38;5;166", "grey": "38;5;244"}


class Text(Struct, frozen=True):
    """`styles` has one for each character: words such as "bold red", or none."""

    plain: str = ""
    styles: tuple[str, ...] = ()

    def __add__(self, other: "Text") -> "Text":
        return Text(self.plain + other.plain, self.styles + other.styles)

    def __getitem__(self, part: slice) -> "Text":
        return Text(self.plain[part], self.styles[part])

    def __len__(self) -> int:
        return len(self.plain)

    @property
    def cells(self) -> int:
        return cell_len(self.plain)

    def rstripped(self) -> "Text":
        return self[: len(self.plain.rstrip())]

    def wrapped(self, width: int) -> Iterator["Text"]:
        """Lines break between words, and within one only if it is longer than a line."""
        start = 0
        for paragraph in self.plain.split("\n"):
            for first, last in pairwise([0, *_breaks(paragraph, width), len(paragraph)]):
                yield self[start + first : start + last].cropped(width)
            start += len(paragraph) + 1

    def cropped(self, width: int) -> "Text":
        plain = self.plain.rstrip() + self.plain[len(self.plain.rstrip()) : width]
        plain = plain if cell_len(plain) <= width else set_cell_size(plain, width)
        return Text(plain, self.styles[: len(plain)])


def styled(plain: str, style: str = "") -> Text:
    return Text(plain, (style,) * len(plain))


def assembled(parts: Iterable[tuple[str, str]]) -> Text:
    return sum((styled(*part) for part in parts), Text())


def _breaks(line: str, width: int) -> Iterator[int]:
    used = 0
    for word in re.finditer(r"\s*\S+\s*", line):
        start, needed = word.start(), cell_len(word[0].rstrip())
        if used + needed <= width:
            used += cell_len(word[0])
            continue
        for piece in chop_cells(word[0], width) if needed > width else [word[0]]:
            if start:
                yield start
            start, used = start + len(piece), cell_len(piece)


class Console:
    """It obeys COLUMNS, LINES, TERM, NO_COLOR, FORCE_COLOR and TTY_COMPATIBLE as Rich's does."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.ascii_only = not (getattr(stream, "encoding", None) or "utf-8").lower().startswith("utf")
        is_terminal, term = _is_terminal(stream), os.environ.get("TERM", "").lower()
        is_dumb = is_terminal and term in ("dumb", "unknown")
        self.width, self.height = (80, 25) if is_dumb and not {"COLUMNS", "LINES"} <= os.environ.keys() else _size()
        self._codes = dict(_MARKS) if is_terminal and not is_dumb else {}
        if self._codes and not os.environ.get("NO_COLOR"):
            has_256 = term.endswith(("256color", "kitty")) or os.environ.get("COLORTERM") in ("truecolor", "24bit")
            self._codes |= _COLOURS | (_OF_256 if has_256 or sys.platform == "win32" else _OF_16)

    def write(self, lines: Iterable[Text]) -> None:
        text = "".join(f"{self._with_codes(line) if self._codes else line.plain}\n" for line in lines)
        if self._codes and sys.platform == "win32":
            self._write_on_windows(text)
        else:
            print(text, end="", file=self._stream, flush=True)

    def _write_on_windows(self, text: str) -> None:
        """Its older console takes no codes."""
        import rich.console
        import rich.text

        rich.console.Console(file=self._stream).print(rich.text.Text.from_ansi(text), soft_wrap=True, end="")

    def _with_codes(self, line: Text) -> str:
        parts = []
        for style, run in groupby(zip(line.plain, line.styles, strict=True), itemgetter(1)):
            plain = "".join(character for character, _ in run)
            codes = ";".join(code for word, code in self._codes.items() if word in style.split())
            parts.append(f"\x1b[{codes}m{plain}\x1b[0m" if codes else plain)
        return "".join(parts)


def _is_terminal(stream: TextIO) -> bool:
    if (told := os.environ.get("TTY_COMPATIBLE")) in ("0", "1"):
        return told == "1"
    return stream.isatty() if (forced := os.environ.get("FORCE_COLOR")) is None else forced != ""


def _size() -> tuple[int, int]:
    """Output that goes to a pipe still fits the terminal that it was asked from."""
    width = height = 0
    for descriptor in range(3):
        with suppress(OSError, ValueError):
            width, height = os.get_terminal_size(descriptor)
            break
    columns, lines = os.environ.get("COLUMNS", ""), os.environ.get("LINES", "")
    return (int(columns) if columns.isdecimal() else width) or 80, (int(lines) if lines.isdecimal() else height) or 25
