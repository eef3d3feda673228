"""Combat Damage, "Damage Types", and the armor that meets each."""

from functools import lru_cache
from typing import NamedTuple

from rollkeeper.core.amounts import Damage
from rollkeeper.core.effects import Effect, bonus
from rollkeeper.core.words import key_of, pick
from rollkeeper.games.cphera.character import Character, Protection, Sheet

# Ruling: the page names three elements and leaves the list open.
ELEMENTS = ("fire", "cold", "electricity", "acid", "sonic")
ARMORED_TYPES = ("slashing", "piercing", "bludgeoning", "ballistic", "elemental", *ELEMENTS)
TYPES = (*ARMORED_TYPES, "bleeding")
OUTCOMES = ("wearer", "both", "sublethal", *TYPES)
_SYNONYMS = {
    "ice": "cold",
    "lightning": "electricity",
    "shock": "electricity",
    "bleed": "bleeding",
    "untyped": "",
    "damage": "",
}


def type_named(word: str, also: tuple[str, ...] = ()) -> str:
    key = key_of(word).removesuffix("_damage").removeprefix("elemental_").removesuffix("_elemental")
    return (
        _SYNONYMS[key]
        if key in _SYNONYMS
        else pick(word if key == key_of(word) else key, (*TYPES, *also), "damage type")
    )


class Through(NamedTuple):
    """What gets past armor. `absorbed` and `absorbed_sublethal` are what it kept from each kind of damage."""

    lethal: int = 0
    sublethal: int = 0
    bleeding: int = 0
    absorbed: int = 0
    absorbed_sublethal: int = 0
    to_armor: int = 0
    working: str = ""


def protection(sheet: Sheet, kind: str) -> Protection | None:
    """Armor against an element itself comes before armor against elemental damage."""
    by_type = {each.type: each for each in sheet.armor}
    return by_type.get(kind) or (by_type.get("elemental") if kind in ELEMENTS else None)


def resistance(effects: tuple[Effect, ...], kind: str) -> int:
    elemental = bonus(effects, "resist_elemental") if kind in ELEMENTS else 0
    return max(0, bonus(effects, f"resist_{kind}") + elemental)


def meet_armor(character: Character, parts: Damage, *, sublethal: bool, bypass: bool) -> Through:
    """Each part meets the armor of its type, whose threshold doubles against a sublethal attack."""
    return _through(character.sheet, character.effects, parts, sublethal, bypass)


# Odds deal one amount to a character at many different HP, and armor does not depend on HP.
@lru_cache(maxsize=1024)
def _through(sheet: Sheet, effects: tuple[Effect, ...], parts: Damage, sublethal: bool, bypass: bool) -> Through:
    through, absorbed = {False: 0, True: 0}, {False: 0, True: 0}
    bleeding = to_armor = 0
    terms = []
    for kind, amount in parts:
        term, soft = f"{amount} {kind}".rstrip(), sublethal
        if kind and kind != "bleeding" and not bypass:
            if resisted := min(amount, resistance(effects, kind)):
                amount, term = amount - resisted, f"{term} - {resisted} resisted"
            if armor := protection(sheet, kind):
                stopped = min(amount, armor.threshold * (2 if sublethal else 1))
                amount, term = amount - stopped, f"{term} - {stopped} armor"
                soft = soft or armor.outcome == "sublethal"
                absorbed[soft] += stopped
                to_armor += amount if armor.outcome == "both" else 0
                if amount and armor.outcome not in ("wearer", "both"):
                    kind, term = armor.outcome, f"{term} (the rest turns {armor.outcome})"
        if kind == "bleeding":
            bleeding += amount
        else:
            through[soft] += amount
        terms.append(term)
    return Through(
        through[False], through[True], bleeding, absorbed[False], absorbed[True], to_armor, " + ".join(terms)
    )
