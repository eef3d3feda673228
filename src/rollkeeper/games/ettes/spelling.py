"""A character as the fields that would make it again."""

from rollkeeper.core.fields import changed_fields, spelled_list
from rollkeeper.games.ettes import book_fields, gear
from rollkeeper.games.ettes.belongings import goods, pieces
from rollkeeper.games.ettes.belongings.coins import spelled_coins
from rollkeeper.games.ettes.character import Character, Sheet
from rollkeeper.games.ettes.fields import read_persistent
from rollkeeper.games.ettes.magic import spells
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skills import SKILLS, TIERS

_PLAIN = Character("", Sheet(), 0, 0)
_SHEET = (
    *("ancestry", "background", "size", "senses", "speed", "reaction", "max_ap", "max_rp", "uses_flow"),
    *("legendary_actions", "legendary_resistances", "notes", "major_points", "minor_points"),
)
_STATE = ("status", "temp_hp", "ap", "rp", "flow", "treated", "first_aided")


def fields_of(scene: Play, character: Character) -> dict[str, str]:
    sheet = character.sheet
    perks = [perk.name + f":{TIERS[perk.tier - 1]}" * (perk.tier != 1) for perk in sheet.perks]
    persistent = [f"{each.amount} {each.type}" for each in character.persistent]
    for each in persistent:
        read_persistent(each)
    fields = {
        "level": sheet.level,
        **_classes(scene, sheet),
        **dict(zip(SKILLS, sheet.skills, strict=True)),
        "class_skills": ", ".join(sheet.class_skills),
        "max_hp": sheet.fixed_hp,
        "hit_rolls": " ".join(map(str, sheet.hit_rolls)),
        "perks": ", ".join(perks),
        **book_fields.spelled(character),
        "weapon": spelled_list([pieces.spelled(scene, weapon, "weapon") for weapon in sheet.weapons]),
        "armor": sheet.armor and pieces.spelled(scene, sheet.armor, "armor"),
        "shield": sheet.shield and pieces.spelled(scene, sheet.shield, "shield"),
        "items": goods.spelled_pack(scene, sheet.pack),
        "coins": spelled_coins(sheet.coins) if sheet.coins else None,
        **{f"resist_{kind}": amount for kind, amount in sheet.resists},
        "side": sheet.side,
        "prefers": spelled_list([*sheet.prefers]),
        **changed_fields(sheet, _PLAIN.sheet, _SHEET),
        **changed_fields(character, _PLAIN, _STATE),
        "hp": character.hp if character.hp != character.max_hp else None,
        "mana": spells.mana(character) if spells.is_set_apart(character) else None,
        "death_successes": character.saves.successes or None,
        "death_rolls_left": character.saves.rolls_left if character.saves != _PLAIN.saves else None,
        "legendary_actions_left": character.legendary_actions or None,
        "legendary_resistances_left": character.legendary_resistances or None,
        "persistent": "; ".join(persistent),
    }
    return {key: str(value) for key, value in fields.items() if value not in (None, "")}


def _classes(scene: Play, sheet: Sheet) -> dict[str, object]:
    known = gear.CLASSES.entries(scene)
    fields: dict[str, object] = {"class": sheet.class_name}
    if sheet.class_name in known:
        usual = gear.CLASSES.find(scene, sheet.class_name)[1]["hit_die"]
    else:
        usual = _PLAIN.sheet.hit_die if sheet.fixed_hp and not sheet.class_name else None
    if sheet.hit_die != usual:
        fields["hit_die"] = f"d{sheet.hit_die}"
    if sheet.secondary_class in known:
        fields |= {"secondary_class": sheet.secondary_class, "secondary_level": sheet.secondary_level}
    return fields
