"""An Ettes Eternal sheet, as JSON and at a glance."""

from typing import TYPE_CHECKING

from rollkeeper.core.command import Result
from rollkeeper.core.deferred import defer
from rollkeeper.games.ettes import points, proficiencies
from rollkeeper.games.ettes.belongings import inventory
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.damage import armor_of
from rollkeeper.games.ettes.magic import spells, sustaining
from rollkeeper.games.ettes.movement import move_speed
from rollkeeper.games.ettes.skills import SKILLS, TIERS, modifier
from rollkeeper.games.ettes.words.health import SIZES

if TYPE_CHECKING:
    from rollkeeper.games.ettes import book_fields, dying
else:
    defer(globals(), "rollkeeper.games.ettes", "book_fields dying")


_AS_KEPT = (
    "level",
    "secondary_class",
    "secondary_level",
    "ancestry",
    "background",
    "senses",
    "reaction",
    "notes",
    "major_points",
    "minor_points",
)


def details(character: Character) -> Result:
    sheet, known = character.sheet, proficiencies.of(character)
    skills = {skill: character.skill(skill) for skill in SKILLS}
    return {
        **{key: getattr(sheet, key) for key in _AS_KEPT},
        **{key: getattr(character, key) for key in ("temp_hp", "ap", "rp", "flow", "treated", "first_aided")},
        "class": sheet.class_name,
        "hit_die": f"d{sheet.hit_die}",
        "tier": TIERS[character.tier - 1],
        "skills": skills,
        "class_skills": list(sheet.class_skills),
        "modifiers": {skill: modifier(value) for skill, value in skills.items()},
        "perks": [{"name": perk.name, "tier": TIERS[perk.tier - 1]} for perk in sheet.perks],
        "path": next(iter(book_fields.entry_names(character, [sheet.path])), None) if sheet.path else None,
        "trait": next(iter(book_fields.entry_names(character, [sheet.trait])), None) if sheet.trait else None,
        "spells": book_fields.entry_names(character, sheet.spells) if sheet.spells else [],
        "mana": spells.mana(character),
        "max_mana": spells.max_mana(character),
        "sustaining": ", ".join(sustaining.sustained_names(character)).lower() or None,
        "size": SIZES[character.size],
        "speed": move_speed(character),
        "prefers": list(sheet.prefers),
        "weapons": [weapon.name for weapon in sheet.weapons],
        "armor": sheet.armor and sheet.armor.name,
        "shield": sheet.shield and sheet.shield.name,
        **inventory.details(sheet),
        "proficiencies": None if known is None else sorted(known),
        "reduction": armor_of(character),
        "uses": points.ACTIONS.uses(character),
        "death_successes": character.saves.successes,
        "death_rolls_left": character.saves.rolls_left,
        "legendary_actions_left": character.legendary_actions,
        "legendary_resistances_left": character.legendary_resistances,
    }


def brief(character: Character, *, fighting: bool) -> str:
    if character.status != "up":
        return dying.tally_of(character.saves) if character.status == "dying" else ""
    notes = [points.points_left(character)] if fighting or character.flow else []
    if most := spells.max_mana(character):
        notes.append(f"{spells.mana(character)}/{most} mana")
    if character.temp_hp:
        notes.append(f"{character.temp_hp} temporary HP")
    if fighting and (character.sheet.legendary_actions or character.sheet.legendary_resistances):
        notes.append(f"legendary: {character.legendary_actions} actions, {character.legendary_resistances} resistances")
    return "; ".join(notes)
