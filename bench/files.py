"""Importing and exporting: how the time grows with the rows, and how soon too much is refused."""

import io
import zipfile
from contextlib import suppress
from functools import partial

from bench.figures import Figure, best_of, duration, within
from rollkeeper import Refusal
from rollkeeper.campaign import read_line, scratch_table
from rollkeeper.files import transfer
from rollkeeper.files.limits import MOST_PARTY_BYTES

SHEET = "class=fighter level=5 melee=70 endurance=55 weapon=sword,shortbow armor=medium hp=40"


def table_after(*lines):
    table = scratch_table("ettes", seed=1)
    for line in lines:
        table.submit(read_line(table, line))
    return table


def import_anew(name, data):
    transfer.import_bytes(scratch_table("ettes"), name, data)


def refuse(name, data):
    with suppress(Refusal):
        import_anew(name, data)
        raise AssertionError(f"{name} was not refused")


def growth(work, small, large):
    """The runs alternate, so that a busy moment weighs on both alike."""
    pairs = [(best_of(1, small)[0], best_of(1, large)[0]) for _ in range(5)]
    few, many = map(min, zip(*pairs, strict=True))
    return Figure(work, f"{many / few:.1f}x ({duration(few)}, then {duration(many)})", "at most 12x", many <= 12 * few)


def zip_bomb():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("xl/workbook.xml", "w") as part:
        for _ in range(200):
            part.write(b" " * 2**20)
    return out.getvalue()


def run():
    tables = [table_after(f"add Guard {SHEET} --count {rows}") for rows in (100, 1000)]
    for format in transfer.FORMATS:
        files = [transfer.party(table, format) for table in tables]
        yield growth(f"Import 100 rows of {format}, then 1,000", *(partial(import_anew, f.name, f.data) for f in files))
    gear = ["".join(f'[weapon.w{n}]\ndamage = "d6"\n' for n in range(rows)).encode() for rows in (100, 1000)]
    yield growth("Import 100 definitions, then 1,000", *(partial(import_anew, "gear.toml", data) for data in gear))
    yield growth("Export 100 rows of csv, then 1,000", *(partial(transfer.party, table, "csv") for table in tables))
    histories = [table_after(f"add Kara {SHEET}", *["damage Kara 1", "heal Kara 1"] * pairs) for pairs in (250, 2500)]
    files = [transfer.campaign(table) for table in histories]
    yield growth("Import a campaign of 500 entries, then 5,000", *(partial(import_anew, f.name, f.data) for f in files))
    for work, name, data in (
        ("Refuse a file over 10 MB", "party.csv", b"x" * (MOST_PARTY_BYTES + 1)),
        ("Refuse a million rows", "party.csv", b"name\n" + b"".join(b"G%d\n" % row for row in range(10**6))),
        ("Refuse a workbook that unpacks to 200 MB", "party.xlsx", zip_bomb()),
    ):
        yield within(work, best_of(3, partial(refuse, name, data))[0], 0.5)
