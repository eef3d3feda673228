"""Classes, "Weapon Proficiencies" and "Starting Equipment", for a new character."""

from collections.abc import Iterator, Sequence

from rollkeeper.core.abilities.finding import names_of
from rollkeeper.core.building import Option, Question
from rollkeeper.games.ettes import gear, goods, inventory, proficiencies
from rollkeeper.games.ettes.attacks import SKILL_OF, UNARMED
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
        yield _armor(build)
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

    return Question(
        key="proficiencies",
        title=title,
        noun="weapon proficiency",
        keys=sorted(categories, key=lambda category: -skill(category)),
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

    def rank(name: str) -> tuple[int, str, int]:
        return -build.sheet.base(SKILL_OF[weapons[name].kind]), category_of(weapons[name]), -weapons[name].sides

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


def _armor(build: Build) -> Asked:
    pieces = {name: gear.read_armor(build.scene, gear.ARMORS, name) for name in (*ARMOR_KINDS, NO_ARMOR)}

    def option(name: str) -> Option:
        if (armor := pieces[name]) is None:
            return Option("None")
        hampers = f", -{armor.penalty} to the skills that it hampers" if armor.penalty else ""
        return Option(name.capitalize(), f"stops {armor.reduction}, and 1 more each tier{hampers}")

    def lock(name: str) -> str | None:
        if name == NO_ARMOR or proficiencies.has(build.character, name):
            return None
        return f"{build.character.name} is not proficient with {name} armor."

    return Question(
        key="armor",
        title="armor",
        noun="armor",
        keys=list(pieces),
        option=option,
        lock=lock,
        take=lambda name: build.having_answered("armor").changed(armor=pieces[name]),
    )
