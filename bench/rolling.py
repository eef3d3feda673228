"""Rolling typed dice with their faces kept, beside the d20 package, which runs in its own environment."""

import subprocess
import timeit
from pathlib import Path

from bench.figures import Figure, faster
from rollkeeper.dice.notation import roll

TEXTS = ("1d20+5", "2d6+3", "4d6kh3")
ROUNDS, OUR_ROLLS, THEIR_ROLLS = 5, 20_000, 2_000
ENVIRONMENT = Path(__file__).parent.parent / ".venv-d20"

# Both sides parse once, from their own cache, and neither writes out its arithmetic.
PEER = f"""
import sys, timeit
from d20 import roll
text = sys.argv[1]
print(min(timeit.repeat("roll(text).total", globals=globals(), number={THEIR_ROLLS}, repeat={ROUNDS})) / {THEIR_ROLLS})
"""


def d20_python():
    """None if its environment has not been made."""
    return next((path for name in ("bin/python", "Scripts/python.exe") if (path := ENVIRONMENT / name).exists()), None)


def run():
    python = d20_python()
    for text in TEXTS:
        work = f"Roll `{text}`"
        if python is None:
            yield Figure(work, f"not measured: install d20 in {ENVIRONMENT.name}", "15x", False)
            continue
        theirs = float(subprocess.run([python, "-c", PEER, text], capture_output=True, check=True).stdout)
        times = timeit.repeat("roll(text).total", globals={"roll": roll, "text": text}, number=OUR_ROLLS, repeat=ROUNDS)
        yield faster(work, min(times) / OUR_ROLLS, "d20", theirs, 15)
