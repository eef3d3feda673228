"""Forecasts beside the same fights written on the d20 package, and an exact duel beside dyce and icepool.

Every forecast goes through the command and builds its tables from nothing. Times are CPU seconds.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from bench import forecast_peers
from bench.figures import Figure, best_of, duration, faster, not_measured, within
from bench.rolling import ENVIRONMENT, d20_python
from rollkeeper import Campaign
from rollkeeper.forecast.plan import DEFAULT_FIGHTS


class Size(NamedTuple):
    many: int = 200_000
    usual: int = 10_000
    their_fights: int = 1_000
    duel_hp: int = 100
    repeats: int = 3
    turns: int = 5


TINY = Size(many=2_000, usual=100, their_fights=300, duel_hp=20, repeats=1, turns=1)
LINEUPS = {
    "ettes": (
        "add Fighter class=fighter level=5 melee=65 agility=50 endurance=60 weapon=d10 armor=medium",
        "add Raider level=5 max_hp=70 melee=55 agility=40 weapon=d8 --foe",
    ),
    "cphera": (
        "add Fighter level=5 max_hp=45 strength=6 endurance=6 agility=4 speed=4 attack_bonus=3 weapon=longsword"
        " armor_slashing=2",
        "add Raider level=3 max_hp=30 strength=4 endurance=4 agility=4 speed=4 attack_bonus=2 weapon=1d8"
        " weapon_type=slashing --foe",
    ),
}
TARGETS = {"ettes": 200, "cphera": 100}

MEMORY = """
import resource, sys
from bench.forecast import table
table(sys.argv[1], 10).do(f"forecast --fights {sys.argv[2]}")
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def table(game, times=1):
    campaign = Campaign.scratch(game)
    for line, count in zip(LINEUPS[game], (4, 6), strict=True):
        campaign.do(f"{line} --count {count * times}")
    return campaign


def forecast(campaign, repeats, flags=""):
    return best_of(repeats, lambda: campaign.do(f"forecast {flags}").result, time.process_time)


def output(*command):
    return subprocess.run(command, capture_output=True, check=True, cwd=Path(__file__).parent.parent).stdout


def against_d20(game, size):
    """The two take turns, so that a busy spell of the machine slows both."""
    work = f"{game.capitalize()}, four against six: a fight, among the default {DEFAULT_FIGHTS:,}"
    python = d20_python()
    if python is None:
        yield not_measured(work, f"d20 in {ENVIRONMENT.name}", f"{TARGETS[game]}x")
        return
    ours = theirs = float("inf")
    for _ in range(size.turns):
        seconds, result = forecast(table(game), size.repeats)
        plain = json.loads(output(python, "bench/forecast_plain.py", game, str(size.their_fights)))
        ours, theirs = min(ours, seconds), min(theirs, plain["seconds"] / size.their_fights)
        allowed = 0.035 * (1_000 / size.their_fights) ** 0.5
        assert abs(plain["win"] - result["win"]) < allowed, "The baseline plays another fight."
    many, _ = forecast(table(game), size.repeats, f"--fights {size.many}")
    figure = faster(work, ours / result["fights"], "d20", theirs, TARGETS[game])
    yield figure._replace(measured=f"{figure.measured}; {theirs * size.many / many:.0f}x among {size.many:,}")


def scaling(game, usual, size):
    many = (
        forecast(table(game), size.repeats, f"--fights {10 * size.usual}")[0],
        forecast(table(game, 10), size.repeats, f"--fights {size.usual}")[0],
    )
    for what, seconds in zip(("fights", "creatures"), many, strict=True):
        measured = f"{seconds / usual:.1f}x ({duration(seconds)})"
        yield Figure(f"{game.capitalize()}, ten times the {what}", measured, "at most 12x", seconds <= 12 * usual)
    if sys.platform != "win32":
        peak = float(output(sys.executable, "-c", MEMORY, game, str(10 * size.usual)))
        yield Figure(f"{game.capitalize()}, ten times both: peak memory", f"{peak:.0f} MB", "under 500 MB", peak < 500)


def duel(size):
    hp = size.duel_hp
    campaign = Campaign.scratch("ettes")
    for name, (melee, sides) in zip(("Ann", "Bo --foe"), forecast_peers.DUELLISTS, strict=True):
        campaign.do(f"add {name} level=5 max_hp={hp} melee={melee} weapon=d{sides} reaction=none")
    campaign.do("fight start Ann,Bo")
    ours, result = forecast(campaign, size.repeats)
    peer, (theirs, win) = "dyce", best_of(1, lambda: forecast_peers.by_dyce(hp, float("inf")), time.process_time)
    seconds, other = best_of(1, lambda: forecast_peers.by_icepool(hp, theirs), time.process_time)
    if other is not None and seconds < theirs:
        peer, theirs, win = "icepool", seconds, other
    assert result["exact"] and abs(result["win"] - win) < 1e-9, "The peer solves another duel."
    return faster(f"An exact duel at {hp} HP each, beside the faster of dyce and icepool", ours, peer, theirs, 100)


def run(tiny):
    size = TINY if tiny else Size()
    for game in LINEUPS:
        usual, _ = forecast(table(game), size.repeats)
        yield from against_d20(game, size)
        yield within(f"{game.capitalize()}, the default forecast", usual, 1)
        yield from scaling(game, usual, size)
    yield duel(size)
