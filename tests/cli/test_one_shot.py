"""The short way in for a roll or a show answers as the whole program does."""

import pytest

from rollkeeper import Campaign
from rollkeeper.cli.one_shot import run_quickly
from rollkeeper.cli.program import run_program


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("ROLLKEEPER_HOME", str(tmp_path))
    Campaign.create(tmp_path / "c", "ettes", sample=True).close()
    return str(tmp_path / "c")


@pytest.mark.parametrize("start", ["-c FILE", "--json -c FILE", "-c FILE --json", "-c missing", "", "--json"])
@pytest.mark.parametrize("line", ["show", "show Kara", "show Karra", "show a b", "roll 7", "roll", "roll 2d"])
def test_the_short_way_gives_the_same_answer(file, capsys, start, line):
    args = [file if word == "FILE" else word for word in f"{start} {line}".split()]
    quick = run_quickly(args), capsys.readouterr()
    assert (run_program(args), capsys.readouterr()) == quick


@pytest.mark.parametrize("line", ["", "-c", "-c --json show", "show --help", "roll 1d6 --dice 3", "show -c x", "log"])
def test_any_other_line_is_left_to_the_program(line):
    assert run_quickly(line.split()) is None
