"""The types of damage, and the other words that people use for them."""

from functools import cache

from rollkeeper.core.words import key_of, pick

PHYSICAL = ("slashing", "piercing", "bludgeoning")
ELEMENTAL = ("fire", "ice", "shock", "acid", "poison")
TYPES = (*PHYSICAL, *ELEMENTAL, "bleed")
TYPE_TAGS = frozenset(("physical", "elemental", *(f"type:{kind}" for kind in TYPES)))
_SYNONYMS = {
    "cold": "ice",
    "lightning": "shock",
    "electricity": "shock",
    "bleeding": "bleed",
    "untyped": "",
    "damage": "",
}


@cache
def tags_of_type(kind: str) -> frozenset[str]:
    families = [family for family, kinds in (("physical", PHYSICAL), ("elemental", ELEMENTAL)) if kind in kinds]
    return frozenset([f"type:{kind}", *families] if kind else [])


def type_named(word: str) -> str:
    key = key_of(word).removesuffix("_damage")
    return _SYNONYMS[key] if key in _SYNONYMS else pick(word if key == key_of(word) else key, TYPES, "damage type")
