"""Classes, "Weapon Proficiencies" and "Starting Equipment", for a new character.

Ruling: for a class that is proficient with shields, the set of armor may include one.
"""

from collections.abc import Iterator, Mapping, Sequence

from rollkeeper.core.abilities.finding import names_of
from rollkeeper.core.building import Option, Question
from rollkeeper.core.catalog import Listing
from rollkeeper.games.ettes import gear, proficiencies
from rollkeeper.games.ettes.attacks import SKILL_OF, UNARMED
from rollkeeper.games.ettes.belongings import goods, inventory
from rollkeeper.games.ettes.building.perks import proficiency_name, why_not_proficiency
from rollkeeper.games.ettes.building.progress import Asked, Build
from rollkeeper.games.ettes.character import Sheet
from rollkeeper.games.ettes.facts import FACTS
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.weapon_categories import ARMOR_KINDS, CATEGORIES, RANGED_CATEGORIES, category_of, hands_of

EXTRA_PROFICIENCIES = 1
CLASS_ITEMS = 2
STARTING_EQUIPMENT = "starting equipment"
NO_ARMOR = "none"
_LIGHT = ("finesse", *RANGED_CATEGORIES)


def questions(build: Build) -> Iterator[Asked]:
    if not build.is_new:
        return
    facts, picked = build.class_facts, build.answered.count("proficiencies")
    if picked < facts.weapon_picks:
        yield _proficiency(build, f"weapon proficiency of the {build.sheet.class_name.title()}", facts.weapon_choices)
    if picked < facts.weapon_picks + EXTRA_PROFICIENCIES:
        yield _proficiency(build, "extra weapon proficiency", CATEGORIES)
    if "weapon" not in build.answered:
        yield _weapon(build)
    if "armor" not in build.answered and any(proficiencies.has(build.character, kind) for kind in ARMOR_KINDS):
        yield _worn(build, "armor", gear.ARMORS, {kind: kind for kind in ARMOR_KINDS})
    has_a_hand_free = all(hands_of(weapon) == 1 for weapon in build.sheet.weapons)
    if "shield" not in build.answered and proficiencies.has(build.character, "shields") and has_a_hand_free:
        yield _worn(build, "shield", gear.SHIELDS, dict.fromkeys(FACTS.shield, "shields"))
    if build.answered.count("class_items") < CLASS_ITEMS:
        yield _class_item(build)


def _class_item(build: Build) -> Asked:
    names = names_of(build.edition, (key for key in build.class_facts.equipment if key in build.edition.book))
    return Question(
        key="class_items",
        title=f"class item {build.answered.count('class_items') + 1} of {CLASS_ITEMS}",
        noun="class item",
        keys=list(names),
        option=build.entry_option,
        lock=lambda key: f"{names[key]} is chosen already." if any(i.entry == key for i in build.sheet.pack) else None,
        take=lambda key: build.with_sheet(with_items(build.scene, build.sheet, key)).having_answered("class_items"),
    )


def with_items(scene: Play, sheet: Sheet, text: str) -> Sheet:
    return inventory.with_goods(sheet, goods.read_goods(scene, text))


def _proficiency(build: Build, title: str, categories: Sequence[str]) -> Asked:
    def skill(category: str) -> int:
        return build.sheet.base("ranged" if category in RANGED_CATEGORIES else "melee")

    def rank(category: str) -> tuple[int, bool, bool]:
        """One who is no fighter at close quarters is offered a light weapon first."""
        is_heavy = "melee" not in build.sheet.class_skills[:2] and category not in _LIGHT
        return -skill(category), category not in build.class_facts.weapon_choices, is_heavy

    return Question(
        key="proficiencies",
        title=title,
        noun="weapon proficiency",
        keys=sorted(categories, key=rank),
        option=lambda category: Option(proficiency_name(category)),
        lock=lambda category: why_not_proficiency(build.character, category),
        take=lambda category: build.having_answered("proficiencies").changed(
            proficiencies=tuple(dict.fromkeys((*(build.sheet.proficiencies or ()), category)))
        ),
    )


def _weapon(build: Build) -> Asked:
    weapons = {name: weapon for name in FACTS.weapon if category_of(weapon := gear.read_weapon(build.scene, name))}

    def option(name: str) -> Option:
        weapon = weapons[name]
        reach = f"range {weapon.range}" if weapon.range else "two-handed" if hands_of(weapon) > 1 else "one-handed"
        return Option(name.capitalize(), f"d{weapon.sides} {weapon.type}, {reach}", category_of(weapon).capitalize())

    def lock(name: str) -> str | None:
        if proficiencies.can_wield(build.character, weapons[name]):
            return None
        return f"{build.character.name} is not proficient with {category_of(weapons[name])} weapons."

    def rank(name: str) -> tuple[int, int, int]:
        weapon, order = weapons[name], [*(build.sheet.proficiencies or ()), *CATEGORIES]
        return -build.sheet.base(SKILL_OF[weapon.kind]), order.index(category_of(weapon)), -weapon.sides

    return Question(
        key="weapon",
        title="weapon",
        noun="weapon",
        keys=sorted(weapons, key=rank),
        option=option,
        lock=lock,
        take=lambda name: build.having_answered("weapon").changed(
            weapons=() if name == UNARMED.name else (weapons[name],)
        ),
    )


def _worn(build: Build, slot: str, listing: Listing, needs: Mapping[str, str]) -> Asked:
    """`needs` has the proficiency for each piece."""
    pieces = {name: gear.read_armor(build.scene, listing, name) for name in (*needs, NO_ARMOR)}

    def option(name: str) -> Option:
        if (piece := pieces[name]) is None:
            return Option("None")
        grows = " and 1 more each tier" if piece.grows else ""
        block = f", Block {piece.block:+}" if piece.block else ""
        hampers = f", -{piece.penalty} to the skills that it hampers" if piece.penalty else ""
        return Option(name.capitalize(), f"stops {piece.reduction}{grows}{block}{hampers}")

    def lock(name: str) -> str | None:
        if name == NO_ARMOR or proficiencies.has(build.character, needs[name]):
            return None
        return f"{build.character.name} is not proficient with {proficiency_name(needs[name]).lower()}."

    return Question(
        key=slot,
        title=slot,
        noun=slot,
        keys=list(pieces),
        option=option,
        lock=lock,
        take=lambda name: build.having_answered(slot).changed(**{slot: pieces[name]}),
    )
