"""Excel workbooks. openpyxl is slow to import, so this module is imported only when one is met."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice

import openpyxl
from openpyxl.cell import Cell, MergedCell
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import as_value
from rollkeeper.core.words import quoted
from rollkeeper.files.columns import PartyReader
from rollkeeper.files.documents import as_text
from rollkeeper.files.grids import HEADER_WITHIN, GridRow, filled, find_header, read_grid
from rollkeeper.files.headings import heading_key
from rollkeeper.files.limits import MOST_TAGS, MOST_UNPACKED_BYTES, check_count, check_size

MOST_SHEETS = 20
_FOE_SHEETS = ("foes", "enemies", "monsters", "adversaries")


@contextmanager
def _opening() -> Iterator[None]:
    """openpyxl lets through whatever its zip and XML readers raise."""
    try:
        yield
    except Refusal:
        raise
    except Exception as error:
        raise Refusal(
            "It is not an xlsx workbook, or is damaged or has a password. Save it again as xlsx or CSV."
        ) from error


def read_workbook(reader: PartyReader, data: bytes) -> None:
    with warnings.catch_warnings(action="ignore"):  # openpyxl warns of features that we never read.
        _read_sheets(reader, data)


def _read_sheets(reader: PartyReader, data: bytes) -> None:
    """Read the first sheet that holds a party, and any sheet of foes."""
    with _opening():
        _check_archive(data)
        # Once for what formulas last came to, and once to see those that were never worked out.
        books = [
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=values, keep_links=False)
            for values in (True, False)
        ]
        pairs = zip(books[0].worksheets, books[1].worksheets, strict=True)
        sheets = {pair[0].title: pair for pair in pairs if pair[0].sheet_state == "visible"}
    if not 0 < len(sheets) <= MOST_SHEETS:
        raise Refusal(f"It has {len(sheets)} sheets on show, and may have 1 to {MOST_SHEETS}. Save the party's alone.")
    scores = {
        title: find_header(reader, list(islice(_lines(*pair), HEADER_WITHIN)))[0] for title, pair in sheets.items()
    }
    foes = [title for title in sheets if scores[title] and heading_key(title) in _FOE_SHEETS]
    others = [title for title in sheets if scores[title] and title not in foes]
    party = sorted(others, key=lambda title: scores[title] == 1)[:1]
    for title in party + foes or list(sheets)[:1]:
        read_grid(reader, _lines(*sheets[title]), sheet=f" of {quoted(title)}", foes=title in foes)
    reader.party.notes += [
        f"The sheet {quoted(title)} is skipped. To import it, save it as a file of its own."
        for title in others
        if title not in party
    ]


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        check_size(sum(part.file_size for part in parts), MOST_UNPACKED_BYTES, "a workbook once unpacked")
        tags = 0
        for part in parts:
            with archive.open(part) as stream:
                xml = stream.read(part.file_size).replace(b"\0", b"")
            check_count(tags := tags + xml.count(b"<") - xml.count(b"</"), MOST_TAGS, "XML tags")
            # Entities would unpack it further, and no spreadsheet program writes them.
            if b"<!ENTITY" in xml:
                raise zipfile.BadZipFile(part.filename)


def _lines(values: Worksheet, formulas: Worksheet) -> Iterator[GridRow]:
    with _opening():
        # Some programs record a wrong size for the sheet.
        for sheet in (values, formulas):
            sheet.reset_dimensions()  # type: ignore[attr-defined]  # The stubs give it only to a private class.
        pairs = zip(values.iter_rows(), formulas.iter_rows(values_only=True), strict=True)
        yield from filled(list(map(_text, cells, written)) for cells, written in pairs)


def _text(cell: Cell | MergedCell, written: object) -> str:
    if cell.value is None:
        return written if isinstance(written, str) and cell.data_type == "n" else ""
    if (
        cell.data_type == "n"
        and isinstance(cell.value, int | float)
        and "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format)
    ):
        return f"{as_text(cell.value * 100)}%"
    return as_text(cell.value).replace("_x000D_\n", "\n")  # How Excel keeps a pasted Windows line end.


def write_workbook(grid: Sequence[Sequence[str]], hints: Mapping[str, str]) -> bytes:
    """`hints` show as a heading's comment."""
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Party", "B2"
    for number, row in enumerate(grid, 1):
        for column, text in enumerate(row, 1):
            if text:
                cell = sheet.cell(number, column, as_value(text))
                if cell.data_type != "n":
                    cell.data_type, cell.number_format = "s", "@"
    for column, texts in enumerate(zip(*grid, strict=True), 1):
        heading = sheet.cell(1, column)
        heading.font = Font(bold=True)
        heading.comment = Comment(hints[texts[0]], "Rollkeeper", 100, 300) if texts[0] in hints else None
        sheet.column_dimensions[get_column_letter(column)].width = min(40, max(8, *map(len, texts)) + 2)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
