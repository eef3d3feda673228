"""The file in which a long sweep keeps its finished cells, so that a run that was stopped can go on.

It is text. The first line says what the cells are of, and each later one has a checksum and then one cell as JSON.
"""

import os
from collections.abc import Mapping, Set
from functools import cache
from hashlib import sha256
from importlib import import_module
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
from msgspec import Struct

from rollkeeper.core.abilities.library import Kit
from rollkeeper.core.command import TypeForm
from rollkeeper.core.errors import Refusal
from rollkeeper.core.game import AnyGame
from rollkeeper.core.state import AnyState
from rollkeeper.core.words import counted, quoted
from rollkeeper.odds.saving import file_to_write

T = TypeVar("T")

_LONGEST_HEADING = 1_000
_ANEW = "Name another file, or delete that one to begin again."


class Heading(Struct, tag_field="file", tag="rollkeeper sweep"):
    """A digest of each thing that the cells depend on."""

    version: str
    campaign: str
    question: str


_MISMATCHES = {
    "version": "by another version of Rollkeeper",
    "campaign": "for another campaign, or before this one changed",
    "question": "for another question",
}


class Checkpoint(Generic[T]):
    """`cells` are those that are finished, by their numbers. Each is of the type `shape`.

    With no `name`, nothing is read or written. The file is begun with the first cell, so a refusal leaves none behind.
    """

    def __init__(self, name: str | None, shape: TypeForm, game: AnyGame, state: AnyState, question: object) -> None:
        self.cells: dict[int, T] = {}
        self._decoder = msgspec.json.Decoder(tuple[int, shape])
        self._path = None if name is None else file_to_write(name)
        self._resumed = self._damaged = 0
        self._is_begun = False
        self._whole_up_to: int | None = None
        """Where a last line begins that was cut short."""
        if self._path is not None:
            self._heading = Heading(version_of(type(game).__module__), _digest((game.key, state)), _digest(question))
            self._first_line = msgspec.json.encode(self._heading) + b"\n"
            try:
                self._read(self._path)
            except OSError as error:
                raise Refusal(f"{quoted(str(name))} cannot be read: {error.strerror}. Name another file.") from None

    def keep(self, number: int, cell: T) -> None:
        if self._path is None:
            self.cells[number] = cell
            return
        text = msgspec.json.encode((number, cell))
        try:
            if self._whole_up_to is not None:
                os.truncate(self._path, self._whole_up_to)
            with self._path.open("ab") as file:
                file.write((b"" if self._is_begun else self._first_line) + self._checksum(text) + b" " + text + b"\n")
        except OSError as error:
            raise Refusal(
                f"{quoted(str(self._path))} cannot be written: {error.strerror}. Name another file."
            ) from None
        self._is_begun, self._whole_up_to = True, None
        self.cells[number] = cell

    def log(self, noun: str = "cell", plural: str = "") -> list[str]:
        """What was taken from the file, and what was not."""
        lines = [f"Took {counted(self._resumed, noun, plural)} from {self._path}."] if self._resumed else []
        if self._damaged:
            lines.append(f"Left out {counted(self._damaged, 'damaged or unfinished line')} of {self._path}.")
        return lines

    def _checksum(self, text: bytes) -> bytes:
        """It covers the heading too, so that a line from another sweep's file never passes."""
        return sha256(self._first_line + text).hexdigest()[:16].encode()

    def _read(self, path: Path) -> None:
        if not path.exists():
            return
        if not path.is_file():
            raise Refusal(f"{quoted(str(path))} is not a file. Name one.")
        with path.open("rb") as file:
            # An editor or a copy between systems may have put a carriage return at the end of each line.
            first = file.readline(_LONGEST_HEADING).replace(b"\r\n", b"\n")
            self._is_begun = first == self._first_line
            if not self._first_line.startswith(first):
                raise self._why_not(path, first)
            for line in file if self._is_begun else filter(None, [first]):
                checksum, _, text = line.rstrip(b"\r\n").partition(b" ")
                if not line.endswith(b"\n"):
                    self._whole_up_to = file.tell() - len(line)
                if line.endswith(b"\n") and checksum == self._checksum(text):
                    number, cell = self._decoder.decode(text)
                    self.cells[number] = cell
                elif line != self._first_line:
                    self._damaged += 1
        self._resumed = len(self.cells)

    def _why_not(self, path: Path, first_line: bytes) -> Refusal:
        try:
            found = msgspec.json.decode(first_line, type=Heading)
        except ValueError:
            found = self._heading
        for key, words in _MISMATCHES.items():
            if getattr(found, key) != getattr(self._heading, key):
                return Refusal(f"The cells in {quoted(str(path))} were worked out {words}. {_ANEW}")
        return Refusal(f"{quoted(str(path))} is not the file of a sweep, or its first line is damaged. Name another.")


def version_of(game_module: str) -> str:
    """A digest of our code and data, and of a game's from another package. A version's number may outlast a change."""
    return _digest([_code_of(name.partition(".")[0]) for name in (__name__, game_module)])


@cache
def _code_of(package: str) -> str:
    main = Path(getattr(import_module(package), "__file__", None) or package)
    files = (each for ending in ("py", "toml") for each in main.parent.rglob(f"*.{ending}"))
    texts = (each.read_bytes() for each in (files if main.stem == "__init__" else [main]) if each.is_file())
    return _digest(sorted(sha256(text.replace(b"\r\n", b"\n")).hexdigest() for text in texts))


def _digest(value: object) -> str:
    return sha256(_spelled(value).encode(errors="backslashreplace")).hexdigest()[:24]


def _spelled(value: object) -> str:
    """The same text in every process, whatever the order of its sets. A kit follows from the rest of the state."""
    match value:
        case Struct():
            return type(value).__name__ + _spelled(msgspec.structs.astuple(value))
        case Mapping():
            return _spelled(list(value.items()))
        case Set():
            return _spelled(sorted(map(_spelled, value)))
        case tuple() | list():
            return f"[{','.join(map(_spelled, value))}]"
        case Kit():
            return "kit"
    return repr(value)
