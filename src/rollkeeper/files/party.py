"""What a party file holds, whatever its format: rows of the FIELD=VALUE text that `add` and `define` take."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import msgspec
from msgspec import Struct

from rollkeeper.core.errors import Refusal
from rollkeeper.core.homebrew import FaultyFiles
from rollkeeper.core.words import quoted
from rollkeeper.dice.protocol import DiceError
from rollkeeper.files.faults import Fault, FaultList

RULE = "rule"
"""A house rule travels as a definition of this kind, with one `value`."""
OWN_FILE = "homebrew"
"""So does a file of the campaign's own abilities, with its `text`."""


class Row(Struct, frozen=True):
    """A creature or, if it has a `kind`, a definition. `where` names its place in the file, for messages."""

    name: str
    cells: dict[str, str]
    kind: str = ""
    where: str = ""

    def place(self, column: str = "") -> str:
        """
        >>> Row("Finn", {}, where="Row 3").place("hp")
        'Row 3 ("Finn"), column hp'
        """
        row = f"{self.where} ({quoted(self.name)})"
        return f"{row}, column {column}" if column else row


class Column(Struct, frozen=True):
    """A heading, and the `field` that it is read as, if any. That may be `chosen` by the GM, from `choices`.

    A `doubtful` one stops the import until they have chosen.
    """

    heading: str
    key: str
    field: str | None
    choices: tuple[str, ...]
    chosen: bool = False
    suggestion: str | None = None
    doubtful: bool = False


class Party(Struct):
    """`skipped` are the columns that nothing reads, and `notes` whatever else the reader has to tell.

    `guess` tells of an encoding that was guessed. With any `faults`, the rows are fit only to be checked for more.
    """

    rows: list[Row] = []
    skipped: list[str] = []
    notes: list[str] = []
    columns: dict[str, Column] = {}
    guess: str | None = None
    faults: FaultList = msgspec.field(default_factory=FaultList)


@contextmanager
def located(place: str, columns: Sequence[str] = ()) -> Iterator[None]:
    """Put the place at fault before any refusal's message."""
    try:
        yield
    except (Refusal, DiceError) as error:
        if isinstance(error, FaultyFiles) and error.files == (place.removesuffix(".toml"),):
            raise
        raise Fault(place, error, columns) from error
