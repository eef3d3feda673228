"""Writing a grid to the files that a command names."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeAlias

from rollkeeper.core.command import Arg
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import printable, quoted
from rollkeeper.odds.grid import Grid

CsvFile: TypeAlias = Annotated[str | None, Arg("Write the table to this .csv file.", words="file")]
SvgFile: TypeAlias = Annotated[str | None, Arg("Draw the table in this .svg file.", words="file")]
Overwrite: TypeAlias = Annotated[bool, Arg("Replace those files if they exist.")]
ResumeFile: TypeAlias = Annotated[
    str | None, Arg("Keep finished work in this file, and go on from what it holds.", words="file")
]


def file_to_write(name: str) -> Path:
    try:
        path = Path(name).expanduser()
        has_folder = path.parent.is_dir()
        is_writable = os.access(path if path.exists() else path.parent, os.W_OK)
    except (OSError, RuntimeError, ValueError):
        has_folder, is_writable = True, False
    if not has_folder:
        raise Refusal(f"There is no folder {quoted(str(path.parent))}. Make it, or name another.")
    if not is_writable or not name or printable(name) != name:
        raise Refusal(f"{quoted(name)} cannot be written. Name another file.")
    return path


class Outputs:
    """Make it before the work, so that a wrong name is refused at once.

    A name must end as its kind does, so that no typing error can overwrite a campaign.
    """

    def __init__(self, csv: str | None, svg: str | None, *, overwrite: bool, resume: str | None = None) -> None:
        self.resume = resume
        self._mode = "w" if overwrite else "x"
        self._paths: list[Path] = []
        for name, suffix in ((csv, ".csv"), (svg, ".svg")):
            if name is None:
                continue
            if Path(name).suffix.lower() != suffix or printable(name) != name:
                raise Refusal(f"--{suffix[1:]} needs a name such as table{suffix}, not {quoted(name)}.")
            path = file_to_write(name)
            if resume is not None and path.resolve() == file_to_write(resume).resolve():
                raise Refusal(f"{quoted(name)} cannot hold both the table and the work so far. Name two files.")
            if path.exists() and not overwrite:
                raise Refusal(f"{quoted(name)} exists already. Name another file.", typed="Or give --overwrite.")
            self._paths.append(path)

    def __bool__(self) -> bool:
        return bool(self._paths) or self.resume is not None

    def write(self, grid: Grid, draw: Callable[[Grid], str] | None = None) -> list[str]:
        """Gives a line for the log about each file. A table that has a chart of its own says how to `draw` it."""
        from rollkeeper.odds.charts import as_svg

        for path in self._paths:
            # Excel reads a CSV file as UTF-8 only if it has the byte order mark.
            is_table = path.suffix.lower() == ".csv"
            text, encoding = (grid.as_csv(), "utf-8-sig") if is_table else ((draw or as_svg)(grid), "utf-8")
            try:
                with path.open(self._mode, encoding=encoding, newline="") as file:
                    file.write(text)
            except OSError as error:
                raise Refusal(f"{quoted(str(path))} cannot be written: {error.strerror}. Name another file.") from None
        return [f"Wrote {path}." for path in self._paths]
