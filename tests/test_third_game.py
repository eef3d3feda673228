"""A game from another package, found by its entry point, gets the terminal, undo, odds and files."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = """
add Ash
add Imp max_hp=4 --foe
odds --of felled strike Ash Imp
rule blades keen
odds --of felled strike Ash Imp
strike Ash Imp --dice 3
answer 1
undo
show Imp
export party.csv
remove Imp
import party.csv --update
show Imp
"""


@pytest.fixture
def rollkeeper(tmp_path):
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent / "third_game")}

    def run(line, typed=""):
        command = [sys.executable, "-m", "rollkeeper", "--json", *line.split()]
        ran = subprocess.run(command, input=typed, capture_output=True, text=True, cwd=tmp_path, env=environment)
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return [json.loads(reply) for reply in ran.stdout.splitlines()]

    return run


def test_a_third_game_gets_the_table_for_free(rollkeeper):
    rollkeeper("new duel.rollkeeper --game tinder")
    _, _, dull, _, keen, waiting, struck, _, undone, *_, imported = rollkeeper("-c duel.rollkeeper run -", SCRIPT)
    assert (dull["result"]["odds"]["true"], keen["result"]["odds"]["true"]) == ("1/2", "11/12")
    assert [due["why"] for due in waiting["waiting"]] == ["blow"]
    assert struck["result"] == {"felled": True}
    assert (undone["result"]["hp"], undone["result"]["status"]) == (4, "up")
    assert imported["result"] == undone["result"]
    [struck] = rollkeeper("-c duel.rollkeeper strike Imp Ash --dice 1,1")
    assert struck["log"][-1] == "Ash takes 2 (now 4 HP)."
