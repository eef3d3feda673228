"""The 19 skills, the five tiers, and the game's arithmetic."""

from bisect import bisect_right

from rollkeeper.core.words import key_of, pick

SKILL_GROUPS = {
    "Combat": ("melee", "ranged", "spellcasting"),
    "Physical": ("agility", "athletics", "endurance"),
    "Mental": ("perception", "willpower"),
    "Social": ("deception", "influence", "insight"),
    "Technical": ("crafting", "medicine", "survival", "thievery"),
    "Knowledge": ("academia", "arcana", "nature", "religion"),
}
SKILLS = tuple(skill for group in SKILL_GROUPS.values() for skill in group)
GROUP_OF = {skill: name.lower() for name, group in SKILL_GROUPS.items() for skill in group}
UNTRAINED, UNTRAINED_FOE = 30, 10
ALIASES = {"thievery": "stealth"}
"""Ruling: the book's "Stealth" is Thievery."""

TIERS = ("apprentice", "journeyman", "expert", "master", "legendary")
TIER_LEVELS = (1, 5, 10, 14, 17)
TOP_LEVEL = 20


def skill_named(word: str) -> str:
    if word in SKILLS:
        return word
    return next((skill for skill, alias in ALIASES.items() if alias == key_of(word)), "") or pick(word, SKILLS, "skill")


def divide(number: int, by: int) -> int:
    """Basics, "Rounding": every fraction rounds up.

    >>> divide(51, 2), divide(133, 4)
    (26, 34)
    """
    return -(-number // by)


def modifier(skill: int) -> int:
    """A skill's tens digit: the one exception to rounding up.

    >>> modifier(65)
    6
    """
    return skill // 10


def tier(level: int) -> int:
    """Basics, "Tiered Systems": from 1 for Apprentice to 5 for Legendary."""
    return bisect_right(TIER_LEVELS, level)
