"""A forecast of a real party: its speed beside release 1's played fights, its memory, and a roll's time meanwhile."""

import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx

from bench.figures import Figure, duration, faster, not_measured, within
from bench.forecast import LINEUPS
from bench.real_party import real_party
from bench.release1 import DRIVER
from bench.web import serving
from rollkeeper import Campaign
from tests.released.release_1 import ENVIRONMENT, ROOT, conversation


class Size(NamedTuple):
    fights: int = 2_500
    their_fights: int = 100
    turns: int = 2
    rolls: int = 60


TINY = Size(fights=6, their_fights=2, turns=1, rolls=3)
TIMES, MOST_MB, MOST_SLOWED, FIRST_FIGURE = 20, 300, 1.5, 2

FROM_COLD = """
import json, os, sys, time
from pathlib import Path
from rollkeeper import Campaign
from rollkeeper.forecast.parallel import processes
from rollkeeper.odds.watching import Watcher

path, fights, cores = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
processes.cores = lambda: cores
figures = []
with Campaign(path) as campaign:
    cpu, start = time.process_time(), time.perf_counter()
    watcher = Watcher(lambda _: None, lambda _: figures.append(time.perf_counter() - start))
    result = campaign.do(f"forecast --fights {fights}", progress=watcher).result
    cpu, wall = time.process_time() - cpu, time.perf_counter() - start
pids = [os.getpid(), *(worker.pid for worker in processes.shared()._workers)]
lines = [line for pid in pids for file in Path("/proc").glob(f"{pid}/status") for line in file.read_text().splitlines()]
peaks = [int(line.split()[1]) * 1024 / 1e6 for line in lines if line.startswith("VmHWM")]
print(json.dumps({"cpu": cpu, "wall": wall, "first": figures[0], "peaks": peaks, "result": result}))
"""


def from_cold(path, fights, cores):
    """In a new process, so that the time includes all that a first forecast has to learn."""
    words = [sys.executable, "-c", FROM_COLD, path, str(fights), str(cores)]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    return json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True, cwd=ROOT, env=environment).stdout)


def plain_fight_in_release_1(fights):
    setup = [f"{line} --count {count}" for line, count in zip(LINEUPS["ettes"], (4, 6), strict=True)]
    with conversation(DRIVER) as ask:
        ask(do="open", game="ettes", sample=False, disk=False, setup=setup)
        reply = ask(do="play", line=f"forecast --method played --fights {fights}", restore=None, show=False)
    return reply["seconds"] / fights


def beside_release_1(work, run, theirs):
    result = run["result"]
    figure = faster(work, run["cpu"] / result["fights"], "release 1's plain one", theirs, TIMES)
    return figure._replace(measured=f"{figure.measured}; it lasts {result['rounds']['mean']:.1f} rounds")


def speed_and_memory(path, with_bosses, size):
    """The two releases take turns, so that a busy spell of the machine slows both."""
    work, ours, theirs = f"Four real level 6 characters against six: a fight, among {size.fights:,}", [], []
    for _ in range(size.turns):
        ours.append(from_cold(path, size.fights, 1))
        if ENVIRONMENT.exists():
            theirs.append(plain_fight_in_release_1(size.their_fights))
    alone, cores = min(ours, key=lambda run: run["cpu"]), os.cpu_count()
    if theirs:
        yield beside_release_1(work, alone, min(theirs))
        longer = from_cold(with_bosses, max(2, size.fights // 5), 1)
        work = f"The same with two bosses more, among {longer['result']['fights']:,}"
        yield beside_release_1(work, longer, min(theirs))
    else:
        yield not_measured(work, "release 1", f"{TIMES}x")
    yield within("Its first figure, from a cold start", min(run["first"] for run in ours), FIRST_FIGURE)
    shared = from_cold(path, size.fights, cores)
    measured = f"{duration(shared['wall'])}; {duration(alone['wall'])} on one"
    is_same = shared["result"] == alone["result"]
    yield Figure(f"All of it on {cores} cores, by the clock", measured, "the same answer", is_same, of_answers=True)
    if peaks := shared["peaks"]:
        measured = f"{sum(peaks):.0f} MB ({' + '.join(f'{peak:.0f}' for peak in peaks)})"
        yield Figure("Its peak memory, workers included", measured, f"under {MOST_MB} MB", sum(peaks) < MOST_MB)


def time_of_a_roll(client, rolls):
    times = []
    for _ in range(rolls):
        time.sleep(0.05)
        start = time.perf_counter()
        client.post("/api/line", json={"line": "check Kara melee"}).raise_for_status()
        times.append(time.perf_counter() - start)
    return median(times)


def roll_meanwhile(path, size):
    with serving(path) as (_, url, key), httpx.Client(base_url=url, trust_env=False, timeout=300) as gm:
        gm.headers["Authorization"] = f"Bearer {key}"
        gm.post("/api/line", json={"line": "forecast --fights 2"}).raise_for_status()
        idle = time_of_a_roll(gm, size.rolls)

        def ask():
            try:
                gm.post("/api/line", json={"line": "forecast --fights 1000000"})
            except httpx.TransportError:
                return

        (asker := threading.Thread(target=ask, daemon=True)).start()
        busy = time_of_a_roll(gm, size.rolls)
        assert asker.is_alive(), "The forecast was over too soon."
    measured = f"{busy / idle:.2f}x ({duration(busy)}; {duration(idle)} with none)"
    work = "A roll at the web table while a forecast runs, median"
    return Figure(work, measured, f"at most {MOST_SLOWED}x", busy <= MOST_SLOWED * idle)


def run(tiny):
    size = TINY if tiny else Size()
    with TemporaryDirectory() as folder:
        with Campaign.create(path := Path(folder, "party.rollkeeper"), "ettes", seed=1) as campaign:
            real_party(campaign)
        with Campaign.create(with_bosses := Path(folder, "bosses.rollkeeper"), "ettes", seed=1) as campaign:
            real_party(campaign).do("muster 2 Chief boss")
        yield from speed_and_memory(path, with_bosses, size)
        yield roll_meanwhile(path, size)
