"""Questions at the largest sizes: how soon each is answered, is refused or is simulated. Times are CPU seconds."""

import time
from typing import NamedTuple

from bench.figures import Figure, duration
from rollkeeper import Campaign, Refusal

EXACT, SIMULATED, REFUSED = "exact", "simulated", "refused"
LIMITS = {EXACT: 2, SIMULATED: 5, REFUSED: 1}

HUGE = "add Kara max_hp=1000000"
ARMS = {"ettes": "melee=50 weapon=d8", "cphera": "speed=4 weapon=1d8"}
BY_THE_ENGINE = "effect A* fury advantage=attacks when=bloodied"


class Case(NamedTuple):
    about: str
    game: str
    setup: tuple[str, ...]
    line: str
    fate: str


def fight(game, hp, players, foes):
    sides = ("A", players), ("B --foe", foes)
    return *(f"add {name} max_hp={hp} {ARMS[game]} --count {count}" for name, count in sides), "fight start"


CRAFTER = ("add Kara max_hp=9 crafting=55",)
EXTENDED, EXACTLY = "odds extended Kara crafting", "forecast --method exact"
CASES = (
    Case("a million HP", "ettes", (HUGE,), "odds lasts Kara 2d6", REFUSED),
    Case("a million HP", "cphera", (HUGE,), 'odds lasts Kara "2d6, 1d8+4 sublethal"', REFUSED),
    Case("bleeding at a million HP", "cphera", (HUGE, "damage Kara 1 bleeding"), "odds survive Kara", REFUSED),
    Case("a million HP to heal", "ettes", (HUGE, "damage Kara 999999"), "odds nights Kara", REFUSED),
    Case("skill 55", "ettes", CRAFTER, f"{EXTENDED} --successes 10000 --attempts 10000", REFUSED),
    Case("any table", "ettes", (), "odds roll 1000d1000", REFUSED),
    Case("a duel at a million HP", "ettes", fight("ettes", 10**6, 1, 1), EXACTLY, REFUSED),
    Case("four against six", "ettes", fight("ettes", 30, 4, 6), EXACTLY, REFUSED),
    Case("four against six", "cphera", fight("cphera", 30, 4, 6), EXACTLY, REFUSED),
    Case("four against six, by the engine", "ettes", (*fight("ettes", 30, 4, 6), BY_THE_ENGINE), EXACTLY, REFUSED),
    Case("skill 55", "ettes", CRAFTER, f"{EXTENDED} --successes 300 --attempts 900", EXACT),
    Case("1,000 HP", "ettes", ("add Kara max_hp=1000",), "odds lasts Kara 2d6", EXACT),
    Case("58 members", "ettes", ("add P max_hp=9 --count 58",), "odds leader crafting", EXACT),
    Case("a million HP", "ettes", (HUGE,), "odds damage Kara 1000d6", EXACT),
    Case("20,000 HP", "ettes", ("add Kara max_hp=20000",), "odds lasts Kara 20d20", SIMULATED),
    Case("burning at a million HP", "ettes", (HUGE, "damage Kara 1 fire --persistent"), "odds survive Kara", SIMULATED),
    Case("a duel at a million HP", "ettes", fight("ettes", 10**6, 1, 1), "forecast", SIMULATED),
)


def measured(case):
    campaign = Campaign.scratch(case.game, seed=1)
    for line in case.setup:
        campaign.do(line)
    start = time.process_time()
    try:
        fate = EXACT if campaign.do(case.line).result["exact"] else SIMULATED
    except Refusal:
        fate = REFUSED
    return fate, time.process_time() - start


def run(tiny):
    for case in CASES[:6] if tiny else CASES:
        (fate, seconds), limit = measured(case), LIMITS[case.fate]
        assert fate == case.fate, f"{case.line} is {fate}, for {case.about}"
        work = f"{case.game.capitalize()}, {case.about}: `{case.line}`"
        yield Figure(work, f"{fate} in {duration(seconds)}", f"under {duration(limit)}", seconds < limit)
