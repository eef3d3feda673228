"""A one-shot roll or show loads nothing that it does not need. `make bench ONLY=one_shots` gives the times."""

import subprocess
import sys

import pytest

from rollkeeper.campaign import create_file

LIBRARIES = """
    asyncio chardet click concurrent dask dataclasses difflib importlib.metadata inspect jinja2 logging multiprocessing
    numpy openpyxl pickle PIL prompt_toolkit rich.console rich.text starlette subprocess tomllib typing_extensions
"""
OURS = """
    cli.program core.abilities.routines core.abilities.triggers core.actions core.commands.common core.commands.roster
    core.describing dice.branching dice.notation.odds files forecast odds participant pictures table.commands web
"""
GAMES_PARTS = "building commands forecast panel questions routines"
NOT_FOR_A_ROLL = "rich rtoml rollkeeper.core.abilities.entries rollkeeper.core.legality"


def loaded_by(*words):
    """The report of `-X importtime` has a line for an import that failed too, so Python is asked what it has."""
    code = (
        "import os, sys; leave = os._exit\n"
        "os._exit = lambda status: print(*sys.modules, file=sys.stderr, flush=True) or leave(status)\n"
        "from rollkeeper.cli.main import main; main()"
    )
    ran = subprocess.run([sys.executable, "-c", code, *map(str, words)], capture_output=True, text=True, check=True)
    assert "rollkeeper.table.table" in ran.stderr
    return set(ran.stderr.split())


def heavy(game, line):
    names = {*LIBRARIES.split(), *(f"rollkeeper.{name}" for name in OURS.split())}
    names |= {f"rollkeeper.games.{game}.{name}" for name in GAMES_PARTS.split()}
    names |= {f"rollkeeper.games.{other}" for other in ("ettes", "cphera") if other != game}
    return names | (set(NOT_FOR_A_ROLL.split()) if line.startswith("roll") else set())


@pytest.mark.parametrize("game", ["ettes", "cphera"])
def test_a_roll_or_a_show_loads_no_heavy_module(tmp_path, game):
    create_file(file := tmp_path / "campaign", game, sample=True, at_the_table=True)
    for line in ("roll 2d6+3", "--json show", "show Kara"):
        found = loaded_by("-c", file, *line.split()) & heavy(game, line)
        assert not found, f"`{line}` now loads {sorted(found)}. Find the import with python -X importtime, and move it."


def test_a_sheet_as_json_is_given_without_its_card(tmp_path):
    create_file(file := tmp_path / "campaign", "ettes", sample=True)
    assert "rollkeeper.games.ettes.card" not in loaded_by("-c", file, "--json", "show", "Kara")


def test_a_roll_without_a_campaign_loads_no_game():
    assert not loaded_by("roll", "2d6+3") & heavy(None, "roll")
