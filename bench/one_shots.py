"""One-shot `roll` and `show` beside release 1, in CPU time from the start of Python to its end."""

import os
import resource
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.figures import Figure, duration
from rollkeeper.campaign import create_file
from tests.released.release_1 import interpreter

ROLLS = ("roll 2d6+3", "--json roll 2d6+3")
SHOWS = ("show", "--json show", "show Kara", "--json show Kara")
MOST = 0.6


def cold_start(folder, python, *words):
    """An inherited PYTHONPATH would put today's code in release 1's place. The data folder holds no campaign."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("PYTHON", "ROLLKEEPER"))}
    environment["ROLLKEEPER_HOME"] = str(folder)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([python, "-P", "-m", "rollkeeper", *words], env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def beside_release_1(folder, line, theirs, ours, rounds):
    """`theirs` names release 1's campaign, and `ours` each of today's by its title. Each has its best of the rounds."""
    sides = [(interpreter(), *theirs), *((sys.executable, *flags) for flags in ours.values())]
    runs = [[cold_start(folder, *side, *line.split()) for side in sides] for _ in range(rounds)]
    old, *new = map(min, zip(*runs, strict=True))
    for title, seconds in zip(ours, new, strict=True):
        measured = f"{seconds / old:.2f}x ({duration(seconds)}; release 1 {duration(old)})"
        yield Figure(f"`{line}`, {title}", measured, f"at most {MOST}x", seconds <= MOST * old)


def campaigns(folder, game):
    """Release 1 has its sample. Here there is that one too and, in Ettes, the first evening's party by the book."""
    old, same, real = (folder / f"{game}-{name}" for name in ("old", "same", "real"))
    cold_start(folder, interpreter(), "new", old, "--game", game, "--sample")
    create_file(same, game, sample=True)
    ours = {f"{game.title()}, release 1's sample": ("-c", same)}
    if game == "ettes":
        create_file(real, game, sample=True, at_the_table=True)
        ours["Ettes, real characters"] = ("-c", real)
    return ("-c", old), ours


def run(tiny):
    rounds = 1 if tiny else 15
    with TemporaryDirectory() as name:
        folder = Path(name)
        for line in ROLLS:
            yield from beside_release_1(folder, line, (), {"no campaign": ()}, rounds)
        for game in ("ettes", "cphera"):
            theirs, ours = campaigns(folder, game)
            for line in (*ROLLS, *SHOWS):
                yield from beside_release_1(folder, line, theirs, ours, rounds)
