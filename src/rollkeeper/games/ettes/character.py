"""An Ettes Eternal character: a sheet that seldom changes, and the state of play."""

from typing import Literal, TypeAlias

from msgspec import Struct

from rollkeeper.core.abilities.library import Kit
from rollkeeper.core.creature import Status
from rollkeeper.core.effects import Effect
from rollkeeper.core.sides import SheetSide
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.skills import SKILLS, UNTRAINED, tier
from rollkeeper.games.ettes.words.health import SIZES

StandingOrder: TypeAlias = Literal["best", "none", "dodge", "parry", "block", "ask"]
WeaponKind: TypeAlias = Literal["melee", "ranged", "spell"]

_PLACE = {skill: place for place, skill in enumerate(SKILLS)}
SHIELD_HAMPERS = ("agility", "athletics", "thievery")
ARMOR_HAMPERS = (*SHIELD_HAMPERS, "spellcasting")


class Rune(Struct, frozen=True):
    """`key` is that of its entry, and `pick` its type of damage if it has one."""

    key: str
    tier: int = 1
    pick: str = ""

    @property
    def tag(self) -> str:
        """That of an attack with a weapon that bears it."""
        return f"rune:{self.key}:{self.tier}:{self.pick}"


class Weapon(Struct, frozen=True, omit_defaults=True):
    """With no `count`, one die for each tier. With one it is an adversary's, and with a count of 0 it is flat.

    With no `category` or `hands`, they follow from its name and its die.
    """

    name: str
    sides: int
    count: int | None = None
    bonus: int = 0
    kind: WeaponKind = "melee"
    range: int = 0
    type: str = ""
    category: str = ""
    hands: int = 0
    runes: tuple[Rune, ...] = ()


class Armor(Struct, frozen=True, omit_defaults=True):
    """Also a shield. Armor that `grows` stops 1 more for each tier past the first."""

    name: str
    reduction: int
    penalty: int = 0
    block: int = 0
    grows: bool = False
    material: str = ""
    runes: tuple[Rune, ...] = ()


class Item(Struct, frozen=True, omit_defaults=True):
    """Some of one thing in a pack: an `entry` of the book, a piece that is not in use, or only a name."""

    name: str
    count: int = 1
    entry: str = ""
    weapon: Weapon | None = None
    armor: Armor | None = None
    shield: Armor | None = None
    in_hand: bool = False


class Perk(Struct, frozen=True, array_like=True):
    name: str
    tier: int = 1


class Gain(Struct, frozen=True, array_like=True):
    """What was chosen for a level, so that it goes again with that level. `building/gains.py` has the kinds."""

    level: int
    kind: str
    key: str


class Sheet(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """`skills` follow the order of `SKILLS`. `fixed_hp` replaces the maximum that the rules would give.

    `path`, `trait`, `spells` and `abilities` are keys of the book's entries, and `choices` has the pick of each entry
    that leaves one. `offers` are standing orders, by an ability's label. With no `proficiencies`, it has them all.
    A `secondary_class` with no `secondary_level` is one whose features the Multiclass perk buys. `trained` are the
    skills that a point has raised since the last session ended.
    `coins` are counted in copper. `prefers` names what it tries first in a forecast.
    """

    skills: tuple[int, ...] = (UNTRAINED,) * len(SKILLS)
    level: int = 1
    class_name: str = ""
    hit_die: int = 8
    hit_rolls: tuple[int, ...] = ()
    fixed_hp: int | None = None
    secondary_class: str = ""
    secondary_level: int = 0
    ancestry: str = ""
    background: str = ""
    perks: tuple[Perk, ...] = ()
    size: str = "medium"
    senses: str = ""
    speed: int = 6
    weapons: tuple[Weapon, ...] = ()
    armor: Armor | None = None
    shield: Armor | None = None
    resists: tuple[tuple[str, int], ...] = ()
    reaction: StandingOrder = "best"
    max_ap: int = 5
    max_rp: int = 2
    uses_flow: bool = True
    legendary_actions: int = 0
    legendary_resistances: int = 0
    notes: str = ""
    path: str = ""
    trait: str = ""
    spells: tuple[str, ...] = ()
    abilities: tuple[str, ...] = ()
    proficiencies: tuple[str, ...] | None = None
    choices: tuple[tuple[str, str], ...] = ()
    offers: tuple[tuple[str, Literal["ask", "always", "never"]], ...] = ()
    secondary_path: str = ""
    class_skills: tuple[str, ...] = ()
    major_points: int = 0
    minor_points: int = 0
    trained: tuple[str, ...] = ()
    gains: tuple[Gain, ...] = ()
    pack: tuple[Item, ...] = ()
    coins: int = 0
    side: SheetSide = ""
    prefers: tuple[str, ...] = ()

    def base(self, skill: str) -> int:
        return self.skills[_PLACE[skill]]


class DeathSaves(Struct, frozen=True):
    successes: int = 0
    rolls_left: int = 4


class Persistent(Struct, frozen=True, omit_defaults=True):
    """It lands `rounds` more times at most, unless that is 0, and a check of the level that it `needs` ends it.

    One that is `tied` ends with its victim's effect of that label and, if it is `linked`, ends that effect too.
    """

    type: str
    amount: str
    rounds: int = 0
    needs: Literal["normal", "hard", "major", "critical", "never"] = "normal"
    tied: str = ""
    linked: bool = False
    magical: bool = False


class Character(Struct, frozen=True, omit_defaults=True):
    """`used` lists its counted actions since its turn began, and `suffered` the conditions it has had in this fight.

    `saved` is whether it has rolled a death save this turn, and `reacted` whether a reaction has earned it Flow this
    round. `treated` and `first_aided` are the day's limits. `drawn` is what it has taken from its abilities' own pools.
    `spared_hp` is what a lowered maximum could not take from its HP, and so does not give back as it rises again.
    `had_turn` is whether its first turn of the fight has begun, which is noted only for abilities to ask.
    """

    name: str
    sheet: Sheet
    hp: int
    max_hp: int
    foe: bool = False
    hidden: bool = False
    status: Status = "up"
    saves: DeathSaves = DeathSaves()
    saved: bool = False
    temp_hp: int = 0
    effects: tuple[Effect, ...] = ()
    persistent: tuple[Persistent, ...] = ()
    ap: int = 0
    rp: int = 0
    flow: int = 0
    used: tuple[str, ...] = ()
    reacted: bool = False
    suffered: tuple[str, ...] = ()
    legendary_actions: int = 0
    legendary_resistances: int = 0
    treated: bool = False
    first_aided: bool = False
    drawn: tuple[tuple[str, int], ...] = ()
    spared_hp: int = 0
    had_turn: bool = False
    kit: "Kit[Character] | None" = None

    @property
    def tier(self) -> int:
        return tier(self.sheet.level)

    @property
    def size(self) -> int:
        size = SIZES.index(self.sheet.size)
        return max(0, min(len(SIZES) - 1, LIBRARY.number("size", size, self))) if self.kit else size

    def skill(self, skill: str) -> int:
        """The skill as it stands, with effects and armor."""
        sheet = self.sheet
        change = LIBRARY.number(skill, 0, self) if self.effects or self.kit else 0
        if sheet.armor and skill in ARMOR_HAMPERS:
            change -= sheet.armor.penalty
        if sheet.shield and skill in SHIELD_HAMPERS:
            change -= sheet.shield.penalty
        return shifted(sheet.base(skill), change)


def shifted(base: int, change: int) -> int:
    """Effects and armor cannot push a skill below 10 or above 90, though a sheet may lie outside that.

    >>> shifted(75, 20), shifted(20, -20), shifted(95, 5), shifted(95, -3)
    (90, 10, 95, 92)
    """
    return max(min(base, 10), min(max(base, 90), base + change)) if change else base
