"""What the book's entries cost: level 20 characters beside plain ones."""

import random
import re
import shutil
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import httpx

from bench.figures import Figure, duration, not_measured
from bench.web import first_load, serving
from rollkeeper import Campaign
from rollkeeper.games.ettes.abilities import LIBRARY
from tests.random_characters import build_at_random

COMMANDS = ("attack Kara Ogre", "attack Ogre Kara --force", "check Kara agility", "damage Kara 5", "next")
ODDS = "odds attack Kara Ogre"
OGRE = "add Ogre level=20 max_hp=500 armor=3 agility=50 melee=50 weapon=d8 --foe"
SKILLS = ("melee", "ranged", "agility", "endurance", "willpower")


def equip(campaign, class_key, path):
    """Kara is legal at level 20, with every perk, spell and class item that she is owed, and a rune on her weapon."""
    campaign.do("rule abilities book")
    build_at_random(campaign, "Kara", random.Random(path), level=20, prefer={class_key, path, *SKILLS})
    [weapon, *_] = campaign.do("show Kara").result["weapons"] or ["dagger"]
    campaign.do(f'set Kara "weapon={weapon} + armor penetration 3" "items=3 healing potions, rope"')
    return campaign


def plain_twin(campaign, abilities):
    """The same level, skills and die, with no class, perk or weapon category."""
    kara, twin = campaign._table.state().creatures["Kara"], Campaign.scratch("ettes", seed=1)
    skills = " ".join(f"{skill}={kara.skill(skill)}" for skill in SKILLS)
    weapon = kara.sheet.weapons[0]
    twin.do(f"rule abilities {abilities}")
    twin.do(f'add Kara level=20 max_hp={kara.max_hp} {skills} "weapon=it: d{weapon.sides} {weapon.kind}"')
    return twin


def cost_of(campaign, line, rounds):
    """The CPU time of the same seeded rolls, each at its best of three."""
    total = 0
    for seed in range(rounds):
        times = []
        for _ in range(3):
            campaign._table.rng.seed(seed)
            start = time.process_time()
            campaign.do(line)
            times.append(time.process_time() - start)
            if line != ODDS:
                campaign.do("undo")
        total += min(times)
    return total / rounds


def at_level_20(paths, rounds):
    costs = {}
    for class_key, path in paths:
        full = equip(Campaign.scratch("ettes", seed=1), class_key, path)
        sides = full, plain_twin(full, "book"), plain_twin(full, "manual")
        for side in sides:
            side.do(OGRE)
            side.do("fight start Kara,Ogre")
        if class_key == "barbarian":
            full.do("use Kara rage")
        for line in (*COMMANDS, ODDS):
            costs[line, path] = [cost_of(side, line, 1 if line == ODDS else rounds) for side in sides]
    for line in (*COMMANDS, ODDS):
        most = 3 if line == ODDS else 2
        for side, beside in ((1, "by the book"), (2, "with abilities as names")):
            ratios = {path: costs[line, path][0] / costs[line, path][side] for _, path in paths}
            worst = max(ratios, key=ratios.get)
            measured = (
                f"median {median(ratios.values()):.1f}x; {sum(ratio <= most for ratio in ratios.values())} of "
                f"{len(paths)} within it; slowest {ratios[worst]:.1f}x ({duration(costs[line, worst][0])}, {worst})"
            )
            yield Figure(f"`{line}`, beside a plain one {beside}", measured, f"at most {most}x", ratios[worst] <= most)


def phone(folder):
    work, target = "A phone's first load, a level 20 Sorcerer's", "under 200 kB"
    if not shutil.which("chromium"):
        return not_measured(work, "chromium", target)
    with Campaign.create(path := folder / "caster.rollkeeper", "ettes", seed=1) as campaign:
        equip(campaign, "sorcerer", "sorcerer")
        campaign.do(OGRE)
        campaign.do("fight start Kara,Ogre")
    with serving(path) as (_, url, key), httpx.Client(base_url=url, trust_env=False, timeout=60) as gm:
        invitation = re.search(r"/join/([\w-]+)", gm.get(f"/gm?key={key}", follow_redirects=True).text)[1]
        load = first_load(url, invitation) / 1000
    return Figure(work, f"{load:.0f} kB", target, load < 200, of_answers=True)


def run(tiny):
    book = LIBRARY.edition(with_book=True).book
    paths = [(key, path) for key in book.keys_of("class") for path in book[key].facts.paths]
    with TemporaryDirectory() as folder:
        yield from at_level_20(paths[-1:] if tiny else paths, 1 if tiny else 10)
        yield phone(Path(folder))
