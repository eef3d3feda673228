"""A follower's sheet: made from its entry and its owner, growing with the owner, and advanced by choice."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Entry, Pool
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.followers import FOLLOWER
from rollkeeper.games.ettes.character import Armor, Character, Sheet, Weapon
from rollkeeper.games.ettes.skills import SKILLS, TOP_LEVEL
from rollkeeper.games.ettes.words.followers import ALL, CreatureFacts
from rollkeeper.games.ettes.words.health import SIZES

COMMANDS, ATTACKS, ADVANCEMENT = "companion_commands", "companion_attacks", "companion_advancement"
"""The entries with the rules of those who are commanded, of companions, and of the companions that are kept."""
STATED_DAMAGE = "stated_damage"
TOP_SKILL = 70
_DAMAGE = re.compile(r"(?:(\d*)d(\d+))?((?:[+-]?\d+)(?:[+-]\d+)*)?")
_DIE_STEPS = (4, 6, 8, 10, 12)
_GROWING = ("level", "hit_rolls", "fixed_hp", "weapons", "armor", "size")
_WITH_SIZE = {"endurance": 1, "athletics": 1, "agility": -1, "thievery": -1}


def is_kept(bond: Effect) -> bool:
    """Whether it stays for good, as a companion does and a summoned creature does not."""
    return not (bond.timer or bond.until or bond.tied)


def sheet_for(entry: Entry[Character], owner: Character, bond: Effect, level: int | None = None) -> Sheet:
    """What an entry makes for this owner. Its values are read by the bond's tier."""
    facts, now = entry.facts, Circumstances(owner)
    if not isinstance(facts, CreatureFacts):
        raise Refusal(f"{entry.name} is no creature, so it cannot be summoned. Name a creature or a companion.")
    if level is None:
        level = facts.level.number(now, bond) if facts.level else owner.sheet.level
    level = max(1, min(TOP_LEVEL, level))

    def rating(skill: str) -> int:
        if skill in facts.skills:
            return facts.skills[skill].number(now, bond)
        lent = facts.borrows.get(skill, skill if ALL in facts.borrows else None)
        return owner.sheet.base(lent) if lent else facts.starts_with(skill)

    rules = [COMMANDS] if facts.commanded else []
    if facts.damage and not facts.adds_skill:
        rules.append(STATED_DAMAGE)
    elif entry.kind == "companion":
        rules.append(ATTACKS)
    if entry.kind == "companion" and is_kept(bond):
        rules.append(ADVANCEMENT)
    sheet = Sheet(
        tuple(map(rating, SKILLS)),
        level,
        hit_die=facts.hit_die,
        hit_rolls=(facts.hit_die,) * level,
        fixed_hp=max(1, facts.hp.number(now, bond)) if facts.hp else None,
        size=facts.size,
        speed=facts.speed,
        max_ap=facts.ap,
        max_rp=facts.rp,
        uses_flow=False,
        abilities=(entry.key, FOLLOWER, *rules),
    )
    if facts.damage is None:
        return sheet
    damage = str(facts.damage.at(now, bond))
    reaches = (facts.volley, facts.reach) if facts.volley else (facts.reach,)
    return replace(sheet, weapons=tuple(_weapon(entry.name, facts, damage, reach) for reach in reaches))


def _weapon(name: str, facts: CreatureFacts, damage: str, reach: int) -> Weapon:
    if (found := _DAMAGE.fullmatch(damage.replace(" ", ""))) is None:
        raise Refusal(f"{name} deals {damage}, and a creature's damage is one kind of die and numbers. Correct it.")
    count, sides = (int(found[1] or 1), int(found[2])) if found[2] else (0, 0)
    bonus = sum(map(int, re.findall(r"[+-]?\d+", found[3] or "")))
    if reach:
        return Weapon("volley", sides, count, bonus, "ranged", reach, facts.damage_type)
    return Weapon("natural", sides, count, bonus, type=facts.damage_type)


def grown(sheet: Sheet, was: Sheet, now: Sheet) -> Sheet:
    """A sheet after what its entry makes has changed from `was` to `now`. The GM's changes stay."""
    skills = tuple(own + new - old for own, old, new in zip(sheet.skills, was.skills, now.skills, strict=True))
    changed = [key for key in _GROWING if getattr(was, key) != getattr(now, key)]
    return replace(sheet, skills=skills, **{key: getattr(now, key) for key in changed})


class Advance(NamedTuple):
    """What a companion has gained for one from a pool. Its bond notes each, in their order."""

    pool: str
    pick: str
    amount: int

    def __str__(self) -> str:
        return f"{self.pool}:{self.pick}:{self.amount}"


def advances_of(bond: Effect) -> list[Advance]:
    found = (re.fullmatch(r"(\w+):(\w+):(\d{1,3})", note) for note in bond.notes)
    return [Advance(each[1], each[2], int(each[3])) for each in found if each]


def advanced(sheet: Sheet, advance: Advance) -> Sheet:
    _, pick, amount = advance
    if pick in SKILLS:
        return raised(sheet, pick, amount)
    if pick in ("larger", "smaller"):
        return resized(sheet, 1 if pick == "larger" else -1, amount)
    return with_more_dice(sheet, amount) if pick == "damage" else with_more_hide(sheet, amount)


def as_advanced(entry: Entry[Character], owner: Character, bond: Effect, pools: Mapping[str, Pool[Character]]) -> Sheet:
    """What an entry makes for this owner, with as many of the advances from each pool as that level allows."""
    sheet = sheet_for(entry, owner, bond)
    left = {key: pool.size.number(Circumstances(owner), bond) for key, pool in pools.items()}
    for advance in advances_of(bond):
        if left.get(advance.pool, 0) > 0:
            left[advance.pool] -= 1
            sheet = advanced(sheet, advance)
    return sheet


def raised(sheet: Sheet, skill: str, amount: int) -> Sheet:
    """Animal Companions, "Advancement": no gain takes a skill past 70."""
    value = min(sheet.base(skill) + amount, max(TOP_SKILL, sheet.base(skill)))
    return replace(sheet, skills=tuple(value if each == skill else sheet.base(each) for each in SKILLS))


def with_more_dice(sheet: Sheet, more: int) -> Sheet:
    return replace(sheet, weapons=tuple(replace(each, count=(each.count or 0) + more) for each in sheet.weapons))


def with_more_hide(sheet: Sheet, more: int) -> Sheet:
    armor = sheet.armor or Armor("hide", 0)
    return replace(sheet, armor=replace(armor, reduction=armor.reduction + more))


def resized(sheet: Sheet, steps: int, amount: int) -> Sheet:
    """One size up or down. Ruling: the book's changes for Large and Small go with the direction, from any size."""
    for skill, sign in _WITH_SIZE.items():
        sheet = raised(sheet, skill, sign * steps * amount)
    weapons = sheet.weapons
    if steps < 0:
        smaller = dict(zip(_DIE_STEPS[1:], _DIE_STEPS, strict=False))
        weapons = tuple(replace(each, sides=smaller.get(each.sides, each.sides)) for each in weapons)
    return replace(sheet, size=SIZES[max(0, min(len(SIZES) - 1, SIZES.index(sheet.size) + steps))], weapons=weapons)
