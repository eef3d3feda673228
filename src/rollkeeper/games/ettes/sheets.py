"""Making and changing a character from fields, with the GM's overrides."""

from msgspec.structs import replace

from rollkeeper.core.amounts import roll_hit_points
from rollkeeper.core.breaches import Breaches, over, tell_breaches, tell_if_fixed, tell_what_follows
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import Values, items, with_quick_maximum
from rollkeeper.core.kits import equipped
from rollkeeper.core.pool_field import with_uses
from rollkeeper.core.preference_field import read_preferences
from rollkeeper.core.preferences import check_preferences
from rollkeeper.core.sides import with_side
from rollkeeper.core.words import counted, fold, listed
from rollkeeper.dice.protocol import GM_ONLY
from rollkeeper.games.ettes import book_fields, dying, gear, health, points, proficiencies
from rollkeeper.games.ettes.belongings import goods, inventory, pieces
from rollkeeper.games.ettes.character import Character, DeathSaves, Sheet
from rollkeeper.games.ettes.damage_types import TYPES
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.magic import spells
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skills import SKILLS, TIER_LEVELS, TIERS, UNTRAINED, UNTRAINED_FOE, divide

_AS_GIVEN = frozenset(Sheet.__struct_fields__) - {
    "armor",
    "shield",
    "secondary_class",
    "side",
    "prefers",
    *(field.name for field in book_fields.FIELDS),
}
_STATE = {key: key for key in ("temp_hp", "persistent", "ap", "rp", "flow", "treated", "first_aided")} | {
    "legendary_actions_left": "legendary_actions",
    "legendary_resistances_left": "legendary_resistances",
}


def create(scene: Play, name: str, values: Values, *, foe: bool, hidden: bool) -> Character:
    blank = Sheet((UNTRAINED_FOE if foe else UNTRAINED,) * len(SKILLS))
    values = with_quick_maximum(values, "class", "hit_die", "hit_rolls")
    if not values.keys() & {"class", "hit_die", "max_hp"}:
        scene.dice.say(f"{name} has no class, hit die or max HP, so the hit die is a d{blank.hit_die}.", GM_ONLY)
    character = Character(name, _written(scene, name, blank, values), 0, 0, foe, hidden)
    character = equipped(scene.game, scene.edition, character)
    character = health.with_hit_rolls(character, scene.rules, scene.dice)
    if unworn := proficiencies.why_not_worn(character):
        scene.dice.say(unworn, character, GM_ONLY)
    _tell_doubts(scene, character, values)
    maximum, working = health.worked_max_hp(character, scene.rules)
    if character.sheet.fixed_hp is None:
        scene.dice.say(f"{name}'s maximum HP: {working}.", character)
    return _overridden(scene, replace(character, hp=maximum, max_hp=maximum), values)


def change(scene: Play, character: Character, values: Values) -> Character:
    after = replace(character, sheet=_written(scene, character.name, character.sheet, values))
    if after.sheet.level < character.sheet.level and after.sheet.gains:
        # Loaded only now, so that other commands start without it.
        from rollkeeper.games.ettes.building.lowering import lowered

        after = replace(after, sheet=lowered(scene, character, after.sheet, values))
    recomputed = scene.game.recompute(scene, character, after)
    after = _overridden(scene, recomputed, values)
    follows = {
        f"has {after.hp} HP": "hp" not in values and after.hp != recomputed.hp,
        "is up": "status" not in values and after.status == "up" != character.status,
        "loses their temporary HP": "temp_hp" not in values and after.temp_hp < character.temp_hp,
    }
    tell_what_follows(after, follows, scene.dice)
    tell_breaches(after, _breaches(character, scene.rules), _breaches(after, scene.rules), values, scene.dice)
    _tell_doubts(scene, after, values)
    if _hp_comes_from(after.sheet) != _hp_comes_from(character.sheet):
        tell_if_fixed(after, after.sheet.fixed_hp, values, scene.dice)
    return after


def _tell_doubts(scene: Play, character: Character, values: Values) -> None:
    if not scene.edition.with_book:
        scene.names_only |= any(values.get(field) for field in ("class", "perks", "path", "trait", "spells"))
    elif values.keys() & {"perks", "trait", "ancestry", "path", "class"}:
        from rollkeeper.games.ettes.building.typed_sheets import doubts

        for doubt in doubts(character, values):
            scene.dice.say(doubt, character, GM_ONLY)


def _hp_comes_from(sheet: Sheet) -> object:
    return sheet.level, sheet.hit_die, sheet.base("endurance")


def _breaches(character: Character, rules: HouseRules) -> Breaches:
    sheet = character.sheet
    perks, can_block = why_not_perks(sheet), sheet.shield is not None or sheet.reaction != "block"
    return {
        "perks": perks and f"{perks} It has {listed(perk.name for perk in sheet.perks)}.",
        "secondary_level": over("levels in its second class", sheet.secondary_level, divide(sheet.level, 2)),
        "hit_rolls": _why_not_rolls(sheet) if rules.hit_points == "rolled" and sheet.fixed_hp is None else None,
        "reaction": None if can_block else "Its standing order is to Block, and it has no shield.",
        "worn": proficiencies.why_not_worn(character),
        "ap": over("AP", character.ap, points.full_ap(character)),
        "rp": over("RP", character.rp, points.full_rp(character)),
        "legendary_actions_left": over("legendary actions", character.legendary_actions, sheet.legendary_actions),
        "legendary_resistances_left": over(
            "legendary resistances", character.legendary_resistances, sheet.legendary_resistances
        ),
    }


def _written(scene: Play, name: str, sheet: Sheet, values: Values) -> Sheet:
    changes = {key: value for key, value in values.items() if key in _AS_GIVEN}
    changes["skills"] = tuple(values.get(skill, sheet.base(skill)) for skill in SKILLS)
    resists = {kind: values.get(f"resist_{kind}", dict(sheet.resists).get(kind, 0)) for kind in TYPES}
    changes["resists"] = tuple((kind, amount) for kind, amount in resists.items() if amount)
    if "class" in values:
        changes["class_name"], die = _class(scene, values["class"], homemade="hit_die" in values)
        changes.setdefault("hit_die", die or sheet.hit_die)
    if "secondary_class" in values:
        changes["secondary_class"], _ = _class(scene, values["secondary_class"], homemade=False)
        changes.setdefault("secondary_level", max(1, sheet.secondary_level) if changes["secondary_class"] else 0)
    if "prefers" in values:
        changes["prefers"] = read_preferences(values["prefers"])
    if "max_hp" in values:
        changes["fixed_hp"] = roll_hit_points(values["max_hp"], name, True, scene.dice)
    if "weapon" in values:
        changes["weapons"] = pieces.told_apart(
            pieces.read_weapon(scene, each) for each in items(values["weapon"], "weapon")
        )
    for slot in ("armor", "shield"):
        if slot in values:
            changes[slot] = pieces.read_armor(scene, slot, values[slot])
    sheet = replace(sheet, **changes)
    if "items" in values:
        sheet = inventory.with_goods(replace(sheet, pack=()), goods.read_goods(scene, values["items"]))
    if scene.edition.with_book and values.keys() & {"perks", "trait"}:
        from rollkeeper.games.ettes.building.typed_sheets import apart, with_bracketed

        trait, pick = apart(values.get("trait", ""))
        sheet = replace(sheet, **book_fields.written(scene, sheet, values | ({"trait": trait} if pick else {})))
        sheet = with_bracketed(scene.edition, sheet, values, pick)
    elif any(field.name in values for field in book_fields.FIELDS):
        sheet = replace(sheet, **book_fields.written(scene, sheet, values))
    if sheet.secondary_level and not sheet.secondary_class:
        raise Refusal("secondary_level needs a secondary_class. Give both.")
    if "hit_rolls" in values:
        scene.forbid(_why_not_rolls(sheet))
    if "perks" in values:
        scene.forbid(why_not_perks(sheet))
    return sheet


def _class(scene: Play, text: str, *, homemade: bool) -> tuple[str, int | None]:
    """A class that the catalog lacks will do if its hit die is given too."""
    if fold(text) in ("", "none"):
        return "", None
    if homemade:
        return text.lower(), None
    name, values = gear.CLASSES.find(scene, text)
    return name, values["hit_die"]


def _why_not_rolls(sheet: Sheet) -> str | None:
    if len(sheet.hit_rolls) > sheet.level:
        return f"hit_rolls has {len(sheet.hit_rolls)} rolls, but level {sheet.level} has one for each level."
    if max(sheet.hit_rolls, default=0) > sheet.hit_die:
        return f"hit_rolls holds {max(sheet.hit_rolls)}, which a d{sheet.hit_die} cannot roll."
    return None


def why_not_perks(sheet: Sheet) -> str | None:
    """One perk a level, of a tier already reached."""
    for number, (name, first_level) in enumerate(zip(TIERS, TIER_LEVELS, strict=True), 1):
        allowed = max(0, sheet.level - first_level + 1)
        if sum(perk.tier >= number for perk in sheet.perks) > allowed:
            most = counted(allowed, "perk")
            return f"Level {sheet.level} allows {most} of {name} tier or above: one a level from {first_level}."
    return None


def _overridden(scene: Play, character: Character, values: Values) -> Character:
    """HP and status follow each other unless both are given. An override rolls nothing."""
    character = with_side(character, values, scene.dice)
    if "prefers" in values:
        check_preferences(scene, character)
    hp, status = values.get("hp"), values.get("status")
    if hp is not None and hp > character.max_hp:
        raise Refusal(f"{character.name} has at most {character.max_hp} HP. Raise max HP too, or give temp HP.")
    if (
        status in ("up", "unconscious", "dying", "stable")
        and hp is not None
        and (hp > 0) != (status in ("up", "unconscious"))
    ):
        raise Refusal(f"Nobody is {status} at {hp} HP: the dying and the stable are at 0, and others above. Give one.")
    if status in ("up", "unconscious") or (hp and status is None):
        stays = "unconscious" if character.status == "unconscious" else "up"
        character = replace(character, hp=hp or max(1, character.hp), status=status or stays, saves=DeathSaves())
    elif status is not None:
        character = dying.at_zero(character, scene.rules, scene.dice) if character.hp else character
        character = replace(
            character, status=status, saves=character.saves if status == character.status else DeathSaves()
        )
    elif hp == 0 and character.hp:
        character = dying.drop(character, scene.rules, scene.dice)
    if hp is not None:
        character = replace(character, spared_hp=0)
    if "mana" in values:
        character = spells.with_mana(scene, character, values["mana"])
    character = with_uses(scene, character, values.get("uses_left", ()))
    saves = character.saves
    saves = DeathSaves(values.get("death_successes", saves.successes), values.get("death_rolls_left", saves.rolls_left))
    return replace(character, saves=saves, **{ours: values[key] for key, ours in _STATE.items() if key in values})
