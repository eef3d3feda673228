"""Forecasts beside the same fights written on the d20 package, and an exact duel beside dyce and icepool.

Every forecast goes through the command and builds its tables from nothing. Times are CPU seconds.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

from bench import forecast_peers
from bench.figures import Figure, best_of, duration, faster, within
from bench.rolling import ENVIRONMENT, d20_python
from rollkeeper import Campaign

MANY, THEIR_FIGHTS = 200_000, 1_000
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
table(sys.argv[1], 10).do("forecast --fights 100000")
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def table(game, times=1):
    campaign = Campaign.scratch(game)
    for line, count in zip(LINEUPS[game], (4, 6), strict=True):
        campaign.do(f"{line} --count {count * times}")
    return campaign


def forecast(campaign, flags="", repeats=3):
    return best_of(repeats, lambda: campaign.do(f"forecast {flags}").result, time.process_time)


def output(*command):
    return subprocess.run(command, capture_output=True, check=True, cwd=Path(__file__).parent.parent).stdout


def against_d20(game, usual):
    """The two take turns, so that a busy spell of the machine slows both."""
    work = f"{game.capitalize()}, four against six: a fight, among {MANY:,}"
    python = d20_python()
    if python is None:
        yield Figure(work, f"not measured: install d20 in {ENVIRONMENT.name}", f"{TARGETS[game]}x", False)
        return
    ours = theirs = float("inf")
    for _ in range(5):
        seconds, result = forecast(table(game), f"--fights {MANY}", repeats=1)
        plain = json.loads(output(python, "bench/forecast_plain.py", game, str(THEIR_FIGHTS)))
        ours, theirs = min(ours, seconds), min(theirs, plain["seconds"] / THEIR_FIGHTS)
        assert abs(plain["win"] - result["win"]) < 0.035, "The baseline plays another fight."
    figure = faster(work, ours / MANY, "d20", theirs, TARGETS[game])
    yield figure._replace(measured=f"{figure.measured}; {theirs * 10_000 / usual:.0f}x among the default 10,000")


def scaling(game, usual):
    many = forecast(table(game), "--fights 100000")[0], forecast(table(game, 10))[0]
    for what, seconds in zip(("fights", "creatures"), many, strict=True):
        measured = f"{seconds / usual:.1f}x ({duration(seconds)})"
        yield Figure(f"{game.capitalize()}, ten times the {what}", measured, "at most 12x", seconds <= 12 * usual)
    if sys.platform != "win32":
        peak = float(output(sys.executable, "-c", MEMORY, game))
        yield Figure(f"{game.capitalize()}, ten times both: peak memory", f"{peak:.0f} MB", "under 500 MB", peak < 500)


def duel():
    campaign = Campaign.scratch("ettes")
    for name, (melee, sides) in zip(("Ann", "Bo --foe"), forecast_peers.DUELLISTS, strict=True):
        campaign.do(f"add {name} level=5 max_hp={forecast_peers.HP} melee={melee} weapon=d{sides} reaction=none")
    campaign.do("fight start Ann,Bo")
    ours, result = forecast(campaign)
    peer, (theirs, win) = "dyce", best_of(1, lambda: forecast_peers.by_dyce(float("inf")), time.process_time)
    seconds, other = best_of(1, lambda: forecast_peers.by_icepool(theirs), time.process_time)
    if other is not None and seconds < theirs:
        peer, theirs, win = "icepool", seconds, other
    assert result["exact"] and abs(result["win"] - win) < 1e-9, "The peer solves another duel."
    return faster("An exact duel at 100 HP each, beside the faster of dyce and icepool", ours, peer, theirs, 100)


def run():
    for game in LINEUPS:
        usual, _ = forecast(table(game))
        yield from against_d20(game, usual)
        yield within(f"{game.capitalize()}, the default forecast", usual, 1)
        yield from scaling(game, usual)
    yield duel()
