"""The builder, beside release 1 and for a real party. Times are CPU seconds, on one core."""

import sys

from bench.figures import Figure, duration
from bench.real_party import real_party
from bench.release1 import DRIVER
from tests.released.release_1 import conversation

FIGHTERS = "add Fighter class=fighter level=5 melee=65 endurance=50 weapon=longsword armor=medium --count 6"
SHARE = 0.2


def built(python, line):
    """In a process of its own, so that no table is kept from an earlier question."""
    with conversation(DRIVER, python) as ask:
        ask(do="open", game="ettes", sample=False, disk=False, setup=[FIGHTERS])
        reply = ask(do="play", line=line, restore=None, show=False)
    return reply["seconds"], reply["answer"]["result"]


def beside_release_1(tiny):
    line = "encounter build lieutenant --fights 200" if tiny else "encounter build standard"
    rounds = [[built(python, line) for python in (None, sys.executable)] for _ in range(1 if tiny else 3)]
    (old, theirs), (new, ours) = (min(side, key=lambda each: each[0]) for side in zip(*rounds, strict=True))
    work, measured = f"`{line}`, six level 5 fighters", f"{new / old:.2f}x ({duration(new)}; release 1 {duration(old)})"
    yield Figure(work, measured, f"at most {SHARE}x", new <= SHARE * old)
    counts = f"{ours['count']} foes; release 1 {theirs['count']}"
    yield Figure("Its answer", counts, "the same", ours["count"] == theirs["count"], of_answers=True)


def for_a_real_party():
    """The share of its fights that go to the two numbers between which the answer lies."""
    rows = (result := real_party().do("encounter build lieutenant").result)["rows"]
    fights = sum(row["fights"] for row in rows)
    deciding = sum(row["fights"] for row in rows if abs(row["count"] - result["count"]) <= 1)
    measured = f"{deciding:,} of {fights:,}, for {result['count']} foes"
    work = "`encounter build lieutenant`, four real characters: fights for the answer and its neighbours"
    return Figure(work, measured, "over half", deciding * 2 > fights)


def run(tiny):
    yield from beside_release_1(tiny)
    if not tiny:
        yield for_a_real_party()
