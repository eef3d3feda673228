"""The stated limits, and what fuzzing the importers found."""

import io
import zipfile

import pytest
from files.helpers import creatures, imported, played, refusal, workbook

from rollkeeper import Refusal
from rollkeeper.files.limits import MOST_PARTY_BYTES, MOST_UNPACKED_BYTES

SHEET = "xl/worksheets/sheet1.xml"


def rezipped(change):
    out = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(Party=[["name", "level"], ["Kara", 5]]))) as source,
        zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            target.writestr(name, change(source.read(name)) if name == SHEET else source.read(name))
    return out.getvalue()


def test_two_thousand_rows_in_over_five_megabytes_are_imported():
    text = "name,max_hp,#pad\n" + "".join(f"Guard {number},9,{'x' * 2700}\n" for number in range(2000))
    assert len(text) > 5 * 2**20
    assert len(creatures(imported("ettes", "p.csv", text))) == 2000


def test_a_full_campaign_takes_no_more():
    assert "2,000" in refusal(played("ettes", "add Rat max_hp=1 --count 2000"), "p.csv", "name\nKara")


def test_a_file_past_the_limit_is_refused_by_its_size(tmp_path):
    with (tmp_path / "p.csv").open("wb") as file:
        file.truncate(MOST_PARTY_BYTES + 1)
    with pytest.raises(Refusal, match="10 MB"):
        played("ettes").call("import", file=file.name)


def test_a_workbook_that_misstates_its_own_size_is_read_whole():
    data = rezipped(lambda xml: xml.replace(b'ref="A1:B2"', b'ref="A1:A1"'))
    assert imported("ettes", "p.xlsx", data).sheet("Kara")["level"] == 5


@pytest.mark.parametrize(("kind", "result", "level"), [(b"n", b"7", 7), (b"str", b"", 1)])
def test_a_formula_gives_its_last_result_even_an_empty_one(kind, result, level):
    data = rezipped(lambda xml: xml.replace(b't="n"><v>5</v>', b't="%b"><f>X1</f><v>%b</v>' % (kind, result)))
    assert imported("ettes", "p.xlsx", data).sheet("Kara")["level"] == level


BAD = {
    "too many rows": ("p.csv", lambda: "name\n" + "".join(f"G{n}\n" for n in range(2001)), "2,000"),
    "too many bytes": ("p.json", lambda: " " * (MOST_PARTY_BYTES + 1), "10 MB"),
    "too many columns": ("p.csv", lambda: "name," + ",".join(f"c{n}" for n in range(501)) + "\nKara", "500"),
    "too many cells": ("p.csv", lambda: "name\n" + "," * 2_000_001, "cells"),
    "too many remarks": ("p.csv", lambda: "name,level\n" + "#\n" * 20_000, "20,000 rows"),
    "a far heading": ("p.csv", lambda: "name" + "," * 600 + "level\nKara", "500 columns"),
    "too many empty entries": ("p.json", lambda: "[" + "{}," * 20_000 + "{}]", "20,000 entries"),
    "too many keys": ("p.toml", lambda: "".join(f"k{n} = 1\n" for n in range(501)), "500 keys"),
    "too many lines": ("p.toml", lambda: "#\n" * 300_001, "300,000 lines"),
    "too many tags": ("p.xlsx", lambda: rezipped(lambda xml: xml + b"<c/>" * 1_000_000), "XML tags"),
    "a long cell": ("p.csv", lambda: "name,notes\nKara," + "x" * 200_000, "32,767"),
    "a zip bomb": ("p.xlsx", lambda: rezipped(lambda xml: xml + b" " * MOST_UNPACKED_BYTES), "unpacked"),
    "XML entities": ("p.xlsx", lambda: rezipped(lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml), "damaged"),
    "a sheet cut short": ("p.xlsx", lambda: rezipped(lambda xml: xml[:-90]), "damaged"),
    "text named as a workbook": ("p.xlsx", lambda: "name\nKara", "not an xlsx"),
    "a workbook named as text": ("p.csv", lambda: rezipped(bytes), ".xlsx"),
    "deep JSON": ("p.json", lambda: "[" * 100_000, "nested"),
    "deep TOML": ("p.toml", lambda: "a = " + "[" * 100_000, "nested"),
    "a long dotted key": ("p.toml", lambda: "a." * 100_000 + "a = 1", "nested"),
    "a huge number": ("p.json", lambda: '{"name": "Kara", "level": ' + "9" * 5000 + "}", "JSON"),
    "a repeated key": ("p.json", lambda: '{"name": "Kara", "level": 1, "level": 2}', "twice"),
    "half a surrogate": ("p.json", lambda: '{"name": "\\ud800"}', "cannot be shown"),
    "an escape code": ("p.csv", lambda: "name,\x1b[2Jlevel\nKara,1", "control characters"),
    "a table for a number": ("p.toml", lambda: 'name = "Kara"\nlevel = {now = 3}', "level"),
    "a bare value": ("p.json", lambda: "7", "not a table"),
    "broken TOML": ("p.toml", lambda: "[[characters]]\nname = Kara", "line 2"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_file_that_is_too_much_or_no_party_gets_a_clear_refusal(fault):
    name, make, part = BAD[fault]
    assert part in refusal("ettes", name, make())
