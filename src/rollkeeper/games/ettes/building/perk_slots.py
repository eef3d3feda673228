"""Perks, "Perk Advancement": one for each level, of a tier reached by that level."""

from collections.abc import Sequence
from functools import lru_cache

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.finding import plainly
from rollkeeper.games.ettes.building.gains import Slot, filled, gains_of
from rollkeeper.games.ettes.character import Character, Perk, Sheet
from rollkeeper.games.ettes.skills import TIERS, tier
from rollkeeper.games.ettes.talents import facts_of, perk_key
from rollkeeper.games.ettes.words.advancement import PerkFacts

MULTICLASS = "multiclass"


def tier_of(facts: PerkFacts) -> int:
    return TIERS.index(facts.tier) + 1


@lru_cache(maxsize=256)
def _held(edition: Edition[Character], perks: tuple[Perk, ...]) -> Sequence[tuple[str, int]]:
    """Each with its tier. One that the book lacks goes by its name."""
    keys = [(perk_key(edition, perk) or perk.name, perk.tier) for perk in perks]
    return [(key, tier_of(facts) if (facts := facts_of(edition, key, PerkFacts)) else typed) for key, typed in keys]


@lru_cache(maxsize=256)
def perk_slots(edition: Edition[Character], sheet: Sheet) -> Sequence[Slot]:
    """Classes, "Multiclass Perks": each level of a second class has cost a perk, whether the sheet lists it or not."""
    held = list(_held(edition, sheet.perks))
    unlisted = sheet.secondary_level - sum(plainly(key).startswith(MULTICLASS) for key, _ in held)
    held += [(sheet.secondary_class, 1)] * unlisted
    return filled([Slot(level, 1, tier(level)) for level in range(1, sheet.level + 1)], held, gains_of(sheet, "perk"))


def stack_levels(edition: Edition[Character], sheet: Sheet, key: str) -> list[int]:
    """The level of each time that a perk was taken. One beyond what the levels allow counts as of the present one."""
    levels = [slot.level for slot in perk_slots(edition, sheet) if slot.key == key]
    stacks = sum(held == key for held, _ in _held(edition, sheet.perks))
    return levels + [sheet.level] * (stacks - len(levels))
