"""Weapons, armor, shields and classes: by name from the catalog, or spelled out as dice and numbers."""

import re
from functools import partial

from msgspec.structs import replace

from rollkeeper.core import fields
from rollkeeper.core.catalog import Listing, as_typed, find_with_dice
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import Field, Values, read_die, read_fields
from rollkeeper.core.words import fold, plain_text, quoted, whole_number
from rollkeeper.games.ettes.attacks import SKILL_OF
from rollkeeper.games.ettes.character import Armor, Weapon
from rollkeeper.games.ettes.damage_types import TYPES, type_named
from rollkeeper.games.ettes.facts import FACTS
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.weapon_categories import CATEGORIES, NO_CATEGORY

_DAMAGE = re.compile(r"(\d{1,2})?d(\d{1,3})([+-]\d{1,4})?|(\d{1,4})")
_SPELLED = {
    **{kind: ("kind", kind) for kind in SKILL_OF},
    **{category: ("category", category) for category in (*CATEGORIES, NO_CATEGORY)},
    **{"1h": ("hands", "1"), "2h": ("hands", "2"), "fixed": ("fixed", "yes")},
}


def _read_damage(text: str) -> tuple[int | None, int, int]:
    """The count, sides and bonus. A single die is one for each tier."""
    match = _DAMAGE.fullmatch(fold(text).replace(" ", ""))
    if not match or (match[2] and not 2 <= int(match[2]) <= 100) or int(match[1] or 1) == 0:
        raise Refusal(f"{quoted(text)} is no weapon damage. Give a die (d8, d8+1), fixed dice (2d8) or a flat number.")
    if match[4]:
        return 0, 0, int(match[4])
    return None if int(match[1] or 1) == 1 else int(match[1]), int(match[2]), int(match[3] or 0)


def _weapon(name: str, values: Values) -> Weapon:
    count, sides, bonus = values["damage"]
    kind = values.get("kind", "ranged" if values.get("range") else "melee")
    count = 1 if count is None and values.get("fixed") else count
    weapon = Weapon(name, sides, count, bonus, kind, values.get("range", 0), values.get("type", ""))
    return replace(weapon, category=values.get("category", ""), hands=values.get("hands", 0))


def _armor(name: str, values: Values, *, grows: bool = True) -> Armor:
    grows = grows and not values.get("fixed")
    return Armor(name, values["reduction"], values.get("penalty", 0), values.get("block", 0), grows)


def _by_name(*pieces: Weapon | Armor | None) -> dict[str, Weapon | Armor]:
    """As the catalog gave them, without what has been done to them since."""
    bare = (replace(piece, runes=()) for piece in pieces if piece)
    return {piece.name: replace(piece, material="") if isinstance(piece, Armor) else piece for piece in bare}


HIT_DIE = Field("hit_die", "The hit die, such as d12, in place of a class's.", lambda text: read_die(text, "hit_die"))
_REDUCTION = fields.number("reduction", "What it takes off each hit.", high=1000)
_PENALTY = fields.number("penalty", "What it takes off the skills that it hampers.", high=100)

CLASSES = Listing(
    "class",
    [HIT_DIE],
    as_typed(FACTS.classes),
    ("hit_die",),
    copy_of=lambda _name, values: values["hit_die"],
    copies_in=lambda who: {who.sheet.class_name: who.sheet.hit_die} if who.sheet.class_name else {},
)
WEAPONS = Listing(
    "weapon",
    [
        Field(
            "damage", "A die for each tier (d8, d8+1), an adversary's fixed dice (2d8), or a flat number.", _read_damage
        ),
        fields.flag("fixed", "Whether a single die stays single at every tier, as an adversary's does."),
        fields.choice("kind", "Which skill it uses.", SKILL_OF),
        fields.number("range", "Its range increment, in hexes.", high=1000),
        Field("type", "Its damage type.", type_named, TYPES),
        fields.choice("category", "Its category, if its name does not say.", (*CATEGORIES, NO_CATEGORY)),
        fields.number("hands", "How many hands it takes, if its die does not say.", 1, 2),
    ],
    as_typed(FACTS.weapon),
    ("damage",),
    copy_of=_weapon,
    copies_in=lambda who: _by_name(*who.sheet.weapons),
)
ARMORS = Listing(
    "armor",
    [_REDUCTION, _PENALTY, fields.flag("fixed", "Whether it stops no more at higher tiers.")],
    as_typed(FACTS.armor),
    ("reduction",),
    copy_of=_armor,
    copies_in=lambda who: _by_name(who.sheet.armor),
)
SHIELDS = Listing(
    "shield",
    [_REDUCTION, _PENALTY, fields.number("block", "Its change to Block.", -100, 100)],
    as_typed(FACTS.shield),
    ("reduction",),
    copy_of=partial(_armor, grows=False),
    copies_in=lambda who: _by_name(who.sheet.shield),
)


def read_weapon(scene: Play, text: str) -> Weapon:
    """A name from the catalog, or `[NAME:] DAMAGE [melee|ranged|spell] [RANGE] [TYPE] [CATEGORY] [1h|2h] [fixed]`."""
    name, _, spec = text.rpartition(":")
    words = re.sub(r"\s*([+-])\s*(?=\d)", r"\1", fold(spec)).split()
    if not name and not (words and _DAMAGE.fullmatch(words[0])):
        return _weapon(*find_with_dice(WEAPONS, scene, text))
    typed = {"damage": words[0] if words else ""}
    for word in words[1:]:
        key, value = _SPELLED.get(word, ("range" if word.isdecimal() else "type", word))
        typed[key] = value
    return _weapon(plain_text(name, "A weapon's name", 60).lower() or words[0], read_fields(typed, WEAPONS.fields))


def spelled_weapon(weapon: Weapon) -> str:
    """The weapon as `read_weapon` reads it, whatever the catalog holds."""
    bonus = f"{weapon.bonus:+}" if weapon.bonus else ""
    damage = str(weapon.bonus) if weapon.count == 0 else f"{weapon.count or ''}d{weapon.sides}{bonus}"
    kind = weapon.kind if weapon.kind != "melee" or weapon.range else ""
    hands = f"{weapon.hands}h" if weapon.hands else ""
    words = [damage, kind, str(weapon.range or ""), weapon.type, weapon.category, hands, "fixed" * (weapon.count == 1)]
    return f"{weapon.name}: " * (weapon.name != damage) + " ".join(filter(None, words))


def read_armor(scene: Play, listing: Listing, text: str) -> Armor | None:
    """A name from the catalog, a flat number, or `none`."""
    if fold(text) in ("", "none", "no"):
        return None
    if fold(text)[0].isdecimal():
        reduction = whole_number(text, listing.kind, 0, 1000)
        return Armor(str(reduction), reduction)
    return _armor(*listing.find(scene, text), grows=listing is ARMORS)
