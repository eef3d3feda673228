"""The benchmark's two fights, written plainly on the d20 package. It runs in that package's own environment.

Usage: python forecast_plain.py ettes|cphera FIGHTS. Prints the seconds, the share won and the mean deaths as JSON.
Only the rules that these creatures can meet are here, which favours the baseline.
"""

import json
import random
import sys
import time
from dataclasses import dataclass

from d20 import roll

FUMBLE, FAILURE, NORMAL, HARD, MAJOR, CRITICAL = range(6)


def check(target):
    face = roll("1d100").total
    if face >= 95:
        return FUMBLE
    if face <= 5:
        return CRITICAL
    if face > target:
        return FAILURE
    return MAJOR if face <= -(-target // 4) else HARD if face <= -(-target // 2) else NORMAL


@dataclass
class Ettin:
    """Its Melee is its best reaction skill, so it always parries."""

    foe: bool
    hp: int
    melee: int
    agility: int
    endurance: int
    dice: str
    armor: int
    status: str = "up"
    rp: int = 2
    flow: int = 2
    reacted: bool = False
    successes: int = 0
    rolls_left: int = 4

    def initiative(self):
        return -roll(f"1d10+{self.agility // 10}").total, -self.agility, self.foe, random.random()

    def gain_flow(self, amount):
        self.flow = min(self.melee // 10, self.flow + amount)

    def attack(self, target):
        level = check(self.melee)
        if level < NORMAL:
            return
        multiplier = 2 if level == CRITICAL else 1
        if target.rp and (level < CRITICAL or target.melee > self.melee):
            answer = check(target.melee)
            target.rp -= not (answer == CRITICAL and level < CRITICAL)
            if answer > level or (answer == level and target.melee > self.melee):
                target.gain_flow(not target.reacted)
                target.reacted = True
                return
            if level == CRITICAL and answer == FUMBLE:
                multiplier = 3
        damage = roll(f"{self.dice}+{self.melee // 10 + min(2, level - NORMAL)}").total * multiplier
        target.hp = max(0, target.hp - max(0, damage - target.armor))
        if not target.hp:
            target.status = "dead" if target.foe else "dying"
        self.gain_flow(2 + (level == CRITICAL) + (target.status == "dead"))

    def turn(self, everyone):
        self.rp = 2
        if self.status == "dying":
            level = check(self.endurance)
            self.successes += 2 if level == CRITICAL else level >= NORMAL
            self.rolls_left -= 1
            self.status = "stable" if self.successes >= 3 else "dying" if self.rolls_left else "dead"
        for _ in range(2):
            if self.status == "up" and (foes := standing(everyone, not self.foe)):
                self.attack(random.choice(foes))
        self.flow = max(0, self.flow - 1)

    def end_round(self):
        self.reacted = False


@dataclass
class Cpheran:
    """Speed 4 pays for one attack, and for none at 0 HP. Agility is 4, so the attack does not lower it."""

    foe: bool
    max_hp: int
    strength: int
    endurance: int
    attack_bonus: int
    fortitude: int
    dice: str
    threat: int
    armor: int
    status: str = "up"

    def __post_init__(self):
        self.hp = self.max_hp

    def initiative(self):
        return -roll("1d20+4").total, self.foe

    def swing(self, target):
        face = roll("1d20").total
        return face if face == 20 or face + self.strength + self.attack_bonus >= 14 - 6 * (target.hp == 0) else 0

    def fall_to(self, hp):
        self.hp = hp
        self.status = "dead" if hp <= -self.endurance else "dying" if hp < 0 else "up"

    def turn(self, everyone):
        if self.status != "up" or not self.hp:
            return
        target = random.choice(standing(everyone, not self.foe))
        if not (face := self.swing(target)):
            return
        multiplier = 2 if face >= self.threat and self.swing(target) else 1
        damage = max(0, roll(f"{self.dice}+{self.strength}").total * multiplier - target.armor)
        target.fall_to(target.hp - damage)
        excess = damage - (15 + target.max_hp // 4)
        if excess > 0 and target.status == "up" and roll(f"1d20+{target.fortitude}").total < 15 + excess:
            target.fall_to(-1)

    def end_round(self):
        if self.status == "dying":
            if roll("1d100").total <= 10:
                self.status = "stable"
            else:
                self.fall_to(self.hp - 1)


def standing(everyone, foe):
    return [each for each in everyone if each.foe == foe and each.status == "up"]


def fight(everyone):
    order = sorted(everyone, key=lambda each: each.initiative())
    while standing(everyone, True) and standing(everyone, False):
        for each in order:
            each.turn(everyone)
            if not standing(everyone, not each.foe):
                break
        else:
            for each in order:
                each.end_round()
    for each in everyone:
        while each.status == "dying":
            each.turn(everyone)
            each.end_round()
    return bool(standing(everyone, False)), sum(each.status == "dead" and not each.foe for each in everyone)


LINEUPS = {
    "ettes": lambda: (
        [Ettin(False, 100, 65, 40, 60, "2d10", 4) for _ in range(4)]
        + [Ettin(True, 70, 55, 40, 10, "2d8", 0) for _ in range(6)]
    ),
    "cphera": lambda: (
        [Cpheran(False, 45, 6, 6, 3, 9, "1d8", 19, 2) for _ in range(4)]
        + [Cpheran(True, 30, 4, 4, 2, 6, "1d8", 20, 0) for _ in range(6)]
    ),
}

if __name__ == "__main__":
    random.seed(1)
    count = int(sys.argv[2])
    start = time.process_time()
    wins, deaths = zip(*(fight(LINEUPS[sys.argv[1]]()) for _ in range(count)), strict=True)
    print(json.dumps({"seconds": time.process_time() - start, "win": sum(wins) / count, "deaths": sum(deaths) / count}))
