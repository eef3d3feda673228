"""The armor that meets each type of damage."""

from typing import NamedTuple

from rollkeeper.core.amounts import Damage
from rollkeeper.dice.readings import signed
from rollkeeper.games.cphera.abilities import LIBRARY
from rollkeeper.games.cphera.character import Character, Protection, Sheet
from rollkeeper.games.cphera.damage_types import ELEMENTS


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


def resistance(character: Character, kind: str) -> int:
    """Below 0 it is a weakness."""
    elemental = LIBRARY.number("resist_elemental", 0, character) if kind in ELEMENTS else 0
    return LIBRARY.number(f"resist_{kind}", 0, character) + elemental


def meet_armor(character: Character, parts: Damage, *, sublethal: bool, bypass: bool) -> Through:
    """Each part meets the armor of its type, whose threshold doubles against a sublethal attack.

    Ruling: resistance comes off first, and Damage Reduction last and once for the whole hit.
    """
    if not (character.effects or character.kit) or bypass:
        return _through(character.sheet, parts, (0,) * len(parts), 0, sublethal, bypass)
    resists = tuple([resistance(character, kind) for kind, _ in parts])
    return _through(character.sheet, parts, resists, max(0, LIBRARY.number("dr", 0, character)), sublethal, bypass)


def _through(sheet: Sheet, parts: Damage, resists: tuple[int, ...], dr: int, sublethal: bool, bypass: bool) -> Through:
    through, absorbed = {False: 0, True: 0}, {False: 0, True: 0}
    bleeding = to_armor = 0
    terms = []
    for (kind, amount), resists_it in zip(parts, resists, strict=True):
        term, soft = f"{amount} {kind}".rstrip(), sublethal
        if kind and kind != "bleeding" and not bypass:
            if resisted := min(amount, resists_it) if amount else 0:
                amount, term = (
                    amount - resisted,
                    f"{term}{signed(-resisted)} {'resisted' if resisted > 0 else 'weakness'}",
                )
            if armor := protection(sheet, kind):
                stopped = min(amount, armor.threshold * (2 if sublethal else 1))
                amount, term = amount - stopped, f"{term} - {stopped} armor"
                soft = soft or armor.outcome == "sublethal"
                absorbed[soft] += stopped
                to_armor += amount if armor.outcome == "both" else 0
                if amount and armor.outcome not in ("wearer", "both"):
                    kind, term = armor.outcome, f"{term} (the rest turns {armor.outcome})"
        if kind != "bleeding" and (reduced := min(amount, dr)):
            amount, dr, term = amount - reduced, dr - reduced, f"{term} - {reduced} DR"
            absorbed[soft] += reduced
        if kind == "bleeding":
            bleeding += amount
        else:
            through[soft] += amount
        terms.append(term)
    return Through(
        through[False], through[True], bleeding, absorbed[False], absorbed[True], to_armor, " + ".join(terms)
    )
