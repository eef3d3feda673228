"""The types of damage, and the other words that people use for them."""

from functools import cache

from rollkeeper.core.words import key_of, pick

PHYSICAL = ("slashing", "piercing", "bludgeoning")
ELEMENTAL = ("fire", "ice", "shock", "acid", "poison")
TYPES = (*PHYSICAL, *ELEMENTAL, "bleed")
RARE_ELEMENTS = ("earth", "air")
"""Only abilities deal and resist these, so no field of a sheet names them."""
ALL_TYPES = (*TYPES, *RARE_ELEMENTS)
TYPE_TAGS = frozenset(("physical", "elemental", *(f"type:{kind}" for kind in ALL_TYPES)))
_SYNONYMS = {
    "cold": "ice",
    "lightning": "shock",
    "electricity": "shock",
    "bleeding": "bleed",
    "untyped": "",
    "damage": "",
    **{kind: kind for kind in RARE_ELEMENTS},
}


@cache
def tags_of_type(kind: str) -> frozenset[str]:
    members = {"physical": PHYSICAL, "elemental": (*ELEMENTAL, *RARE_ELEMENTS)}
    return frozenset([f"type:{kind}", *(family for family in members if kind in members[family])] if kind else [])


def type_named(word: str) -> str:
    key = key_of(word).removesuffix("_damage")
    return _SYNONYMS[key] if key in _SYNONYMS else pick(word if key == key_of(word) else key, TYPES, "damage type")
