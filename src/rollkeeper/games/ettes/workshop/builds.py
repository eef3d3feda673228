"""A sensible character of any class and path, made by answering the builder's own questions from the entries' data."""

from collections import Counter
from collections.abc import Callable
from math import sqrt
from statistics import NormalDist

from rollkeeper.core.building import Walk
from rollkeeper.core.errors import Refusal
from rollkeeper.forecast.design.workshop import ClassPath
from rollkeeper.games.ettes import gear
from rollkeeper.games.ettes.building.builder import EttesBuilder
from rollkeeper.games.ettes.building.perk_slots import MULTICLASS
from rollkeeper.games.ettes.building.points import KEEP
from rollkeeper.games.ettes.building.progress import Asked, Build, facts_of_class
from rollkeeper.games.ettes.character import ARMOR_HAMPERS
from rollkeeper.games.ettes.creation import CLASS_SKILLS, SKILL_ROLL
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skills import SKILLS, TOP_LEVEL, tier
from rollkeeper.games.ettes.talents import features
from rollkeeper.games.ettes.weapon_categories import RANGED_CATEGORIES, category_of, hands_of
from rollkeeper.games.ettes.workshop import merits

ANCESTRY = "human"
"""It can raise any skill, and so favours no class."""
_FREE_TEXT = "unnamed"
_FOR_EVERYONE = ("endurance", "agility")
_THE_REST = ("willpower", "perception", "athletics", "melee", "medicine", "insight")


def usual_rolls() -> list[int]:
    """The rolls for the class skills as they fall on average, once they are sorted, by Blom's formula.

    >>> usual_rolls()
    [35, 32, 30, 29, 27, 26, 24, 21]
    """
    count, sides = SKILL_ROLL.count, SKILL_ROLL.sides
    roll = NormalDist(count * (sides + 1) / 2 + SKILL_ROLL.bonus, sqrt(count * (sides**2 - 1) / 12))
    return [round(roll.inv_cdf((nth - 0.375) / (CLASS_SKILLS + 0.25))) for nth in range(CLASS_SKILLS, 0, -1)]


class BuildChooser:
    """It looks ahead to the features of the whole tier, so that a build changes its plan only as a tier opens."""

    def __init__(self, scene: Play, class_path: ClassPath, level: int) -> None:
        self._scene, self._class_path, self._level, edition = scene, class_path, level, scene.edition
        if level > TOP_LEVEL:
            raise Refusal(f"Levels stop at {TOP_LEVEL}. Give lower ones.")
        last = max(each for each in range(1, TOP_LEVEL + 1) if tier(each) == tier(level))
        self._leanings = merits.leanings_of(edition, features(edition, class_path.class_key, class_path.path_key, last))
        self._facts = facts = facts_of_class(edition, class_path.class_key)
        weapons, attacks = {*facts.weapons, *facts.weapon_choices}, self._leanings.attacks
        bows = weapons.intersection(RANGED_CATEGORIES)
        shoots = bows and (bows == weapons or attacks["ranged"] > attacks["melee"])
        self._attack = "spellcasting" if facts.spells else "ranged" if shoots else "melee"
        rolled = [skill for skill, _ in sorted(self._leanings.skills.items(), key=lambda each: (-each[1], each[0]))]
        rolled = [skill for skill in rolled if skill != self._attack]
        self._skills = list(dict.fromkeys((self._attack, *rolled[:1], *_FOR_EVERYONE, *rolled, *_THE_REST, *SKILLS)))

    def walk(self, name: str) -> Walk[Build]:
        builder = EttesBuilder()
        walk = Walk(builder, builder.start(self._scene, name))
        while question := walk.next_question():
            walk = walk.after(question, self._answer(question, walk.build))
        return walk

    def _answer(self, question: Asked, build: Build) -> str:
        class_path = self._class_path
        settled = {
            "level": str(self._level),
            "class": class_path.class_key,
            "path": class_path.path_key,
            "bundle": "no",
        }
        if question.key in settled:
            return settled[question.key]
        if question.rolls:
            return " ".join(map(str, usual_rolls()))
        if question.keys is None:
            return _FREE_TEXT
        # The sort is stable, so among equals the builder's own likeliest comes first.
        ranked = sorted(question.keys, key=self._rank(question.key, build))
        return next(key for key in ranked if question.lock(key) is None)

    def _rank(self, asked: str, build: Build) -> Callable[[str], tuple[float, ...]]:
        """The lowest is the best."""
        if asked in ("class_skills", "points", "ancestry_skill", "background_skill"):
            return lambda skill: (len(SKILLS) if skill == KEEP else self._skills.index(skill),)
        if asked == "ancestry":
            return lambda key: (key != ANCESTRY,)
        if asked == "proficiencies":
            return lambda category: ((category in RANGED_CATEGORIES) != (self._attack == "ranged"),)
        if asked == "weapon":
            return self._rank_of_weapon
        if asked == "armor":
            return self._rank_of_armor
        if asked == "shield":
            return lambda name: (name != "large",)
        if asked in ("background", "amounts"):
            return lambda _key: ()
        edition = build.edition
        roles = Counter[str](merits.of_a_spell(build.character, edition.book[key]).role for key in build.sheet.spells)
        return lambda key: self._rank_of_entry(build, key, roles) if key in edition.book else (0,)

    def _rank_of_weapon(self, name: str) -> tuple[float, ...]:
        """One of the class's own, for its better skill, with the largest die that leaves a hand for any shield."""
        weapon, facts = gear.read_weapon(self._scene, name), self._facts
        is_the_class_s = name in facts.weapons or category_of(weapon) in (*facts.weapons, *facts.weapon_choices)
        is_in_the_way = self._leanings.needs_a_shield and hands_of(weapon) > 1
        return self._skills.index(weapon.kind), not is_the_class_s, is_in_the_way, -weapon.sides

    def _rank_of_armor(self, name: str) -> tuple[float, ...]:
        """The heaviest that does not hamper the skill that it attacks with."""
        armor = gear.read_armor(self._scene, gear.ARMORS, name)
        return (bool(armor and armor.penalty and self._attack in ARMOR_HAMPERS), -armor.reduction if armor else 0)

    def _rank_of_entry(self, build: Build, key: str, roles: Counter[str]) -> tuple[float, ...]:
        """Each spell that it knows lowers the merit of more in that role. What has none should at least do no harm."""
        entry = build.edition.book[key]
        if entry.kind == "spell":
            role, weight = merits.of_a_spell(build.character, entry)
            return (-weight / (1 + roles[role] / 3),)
        weight = merits.of_a_perk(build.character, entry, self._attack)
        return key == MULTICLASS, -weight, entry.choice is not None, len(merits.parts_of(entry))
