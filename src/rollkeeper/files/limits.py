"""How much a file may hold. docs/files.md states each of these."""

from rollkeeper.core.errors import Refusal

MEGABYTE = 2**20
MOST_PARTY_BYTES = 10 * MEGABYTE
MOST_CAMPAIGN_BYTES = 100 * MEGABYTE
MOST_UNPACKED_BYTES = 25 * MEGABYTE
MOST_COLUMNS = 500
MOST_CELLS = 2_000_000
"""Empty ones too: a workbook can place one cell a million rows down."""
LONGEST_CELL = 32_767
"""What a spreadsheet's cell holds."""


def check_size(size: int, most: int, what: str) -> None:
    if size > most:
        raise Refusal(f"It is larger than {most // MEGABYTE} MB, the limit for {what}. Split it into smaller files.")
