"""An Ettes Eternal sheet for people: all that is needed to play with dice and a pencil.

Every figure is asked of the rule that play uses, against an opponent who has nothing special.
"""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from rollkeeper.core.deferred import defer
from rollkeeper.core.followers import commander_of
from rollkeeper.core.quoting import ANOTHERS_TURN, price_list
from rollkeeper.core.report import Report, dice_text, joined, pairs, with_working
from rollkeeper.core.words import counted, in_hexes, listed, spoken
from rollkeeper.dice.live import LiveDice
from rollkeeper.games.ettes import attacks, dying, health, points, proficiencies, recovery, turns
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attack_card import OPPONENT, attack_lines, oddities, roll_text
from rollkeeper.games.ettes.attacks import BARE_HANDS, Strike
from rollkeeper.games.ettes.character import ARMOR_HAMPERS, SHIELD_HAMPERS, Character, DeathSaves, Sheet
from rollkeeper.games.ettes.checks import thresholds
from rollkeeper.games.ettes.damage import armor_of, resistance
from rollkeeper.games.ettes.damage_types import TYPES
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.movement import FEET_PER_HEX, METRES_PER_HEX, move_speed
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.reactions import Readiness, possible_reactions
from rollkeeper.games.ettes.skill_checks import PLAIN, skill_check
from rollkeeper.games.ettes.skills import SKILL_GROUPS, TIERS, modifier
from rollkeeper.games.ettes.weapon_categories import PROFICIENCIES

if TYPE_CHECKING:
    from rollkeeper.games.ettes import persistent
else:
    defer(globals(), "rollkeeper.games.ettes", "persistent")


def card(character: Character, rules: HouseRules) -> list[Report]:
    notes = [Report("Notes", (), [], character.sheet.notes)] if character.sheet.notes else []
    return [
        attack_lines(character, rules),
        _skills(character, rules),
        _reactions(character, rules),
        _fighting(character),
        _costs(character),
        _health(character, rules),
        _person(character),
        *notes,
    ]


def _skills(character: Character, rules: HouseRules) -> Report:
    rows = []
    for group, members in SKILL_GROUPS.items():
        for skill in members:
            check, bonus = skill_check(character, skill, rules), f"+{modifier(character.skill(skill))}"
            heading = group if skill == members[0] else ""
            rows.append((heading, skill.capitalize(), *map(str, thresholds(check.target)), bonus, oddities(check)))
    return Report("Skills", ("", "Skill", "Normal", "Hard", "Major", "Modifier", ""), rows, kind="checks")


def _reactions(character: Character, rules: HouseRules) -> Report:
    rows = []
    for ability in LIBRARY.of_kind("reaction"):
        if commander_of(character) and ability.key != "dodge":
            continue
        if character.sheet.shield or "shielded" not in ability.tags:
            ready = Readiness(ability.key, ANOTHERS_TURN, forced=True)
            [reaction] = possible_reactions(character, OPPONENT, Strike(BARE_HANDS, PLAIN), ready)
            check = skill_check(character, reaction.skill, rules, reaction.situation)
            rows.append((ability.name, roll_text(reaction.skill, check), ACTIONS.worded(reaction.assessment.price)))
    note = (
        "One reaction answers a hit. The better success wins, and then the higher skill. Parry and Riposte meet melee "
        f"only. Standing order: {character.sheet.reaction}."
    )
    return Report("Reactions", ("Reaction", "Roll", "Cost"), rows, note)


def _fighting(character: Character) -> Report:
    sheet, speed, initiative = character.sheet, move_speed(character), turns.initiative_roll(character)
    worn = [
        joined(piece.name, spoken(piece.material.removesuffix("_armor")), what, by=" ")
        for piece, what in ((sheet.armor, "armor"), (sheet.shield, "shield"))
        if piece
    ]
    armor = f"{armor_of(character)} off each hit" if worn or armor_of(character) else ""
    resists = {kind: resistance(character, kind) for kind in TYPES}
    earned = (
        f"+{attacks.FLOW_FOR_HIT} a hit (+{attacks.FLOW_FOR_CRITICAL} if critical, none for a spell), "
        f"+{attacks.FLOW_FOR_KILL} a kill, +{attacks.FLOW_FOR_REACTION} the round's first won reaction"
    )
    decay = LIBRARY.number("flow_decay", 1, character)
    flow = f"{turns.enter_fight(character).flow} to start, {points.flow_cap(character)} at most; {earned}"
    flow += f"; -{decay} a turn" if decay > 0 else ""
    facts = {
        "Initiative": dice_text(f"d{initiative.sides}", initiative.bonus),
        "Each turn": f"{points.full_ap(character)} AP, {points.full_rp(character)} RP",
        "Legendary": joined(
            f"{counted(sheet.legendary_actions, 'action')} a round" if sheet.legendary_actions else "",
            f"{counted(sheet.legendary_resistances, 'resistance')} a fight" if sheet.legendary_resistances else "",
        ),
        "Flow": flow if points.flow_cap(character) else "",
        "Move": f"{in_hexes(speed)} ({speed * FEET_PER_HEX} ft, {speed * METRES_PER_HEX} m)",
        "Armor": joined(armor, f"({listed(worn)})" if worn else "", by=" "),
        "Hampered": _hampered(sheet, by_the_book=attacks.by_the_book(character)),
        "Resists": ", ".join(f"{amount} {kind}" for kind, amount in resists.items() if amount > 0),
        "Weak to": ", ".join(f"{-amount} {kind}" for kind, amount in resists.items() if amount < 0),
    }
    return pairs("In a fight", facts)


def _hampered(sheet: Sheet, *, by_the_book: bool) -> str:
    worn = [(sheet.armor, "armor", ARMOR_HAMPERS), (sheet.shield, "shield", SHIELD_HAMPERS)]
    worn += [(item.shield, "shield in the pack", SHIELD_HAMPERS) for item in sheet.pack if by_the_book]
    penalties = [
        f"-{piece.penalty} to {listed(map(str.capitalize, skills))} ({piece.name} {what}"
        f"{', before its runes' if piece.runes and piece is sheet.armor and by_the_book else ''})"
        for piece, what, skills in worn
        if piece and piece.penalty
    ]
    return joined(*penalties, "the skills shown include this") if penalties else ""


def _costs(character: Character) -> Report:
    sheet = character.sheet
    most = {"flow": points.flow_cap(character), "legendary_actions": sheet.legendary_actions}
    most["legendary_resistances"] = sheet.legendary_resistances
    abilities = [
        each
        for each in (*LIBRARY.of_kind("action"), *LIBRARY.of_kind("rider"))
        if "unlisted" not in each.tags and each.key != "attack" and all(most.get(pool, 1) for pool in each.cost)
    ]
    abilities += [each for each, _ in LIBRARY.in_force(character).actions.values() if "flow" in each.cost]
    abilities = list({each.name: each for each in abilities}.values())
    note = (
        "Power Strike adds a weapon die. Perfect Defense is a normal success, unrolled. Deflection passes on the "
        "damage after a won Parry."
    )
    return Report("Costs", (), price_list(ACTIONS, character, abilities, OPPONENT), note if most["flow"] else "")


def _health(character: Character, rules: HouseRules) -> Report:
    luck = recovery.luck_dice(character.sheet.level, character.sheet.hit_die)
    had = joined("Applied Healing" if character.treated else "", "first aid" if character.first_aided else "", by=", ")
    ongoing = (
        f"{each.amount} {each.type}, until {persistent.ENDED_BY[each.type].title()} passes"
        for each in character.persistent
    )
    facts = {
        "Maximum HP": with_working(character.max_hp, *health.worked_max_hp(character, rules)),
        "Recovery Roll": f"Safe {recovery.safe_recovery(character.max_hp)} HP, or Luck {luck.count}d{luck.sides}",
        "Had today": had,
        "Persistent": joined(*ongoing),
        "At 0 HP": _at_zero(character, rules),
    }
    return pairs("Health", facts, "A Long Rest gives one Recovery Roll, and a Medicine success one more a day.")


def _at_zero(character: Character, rules: HouseRules) -> str:
    fallen = dying.drop(replace(character, status="up"), rules, LiveDice())
    if fallen.status == "dead":
        return "dead"
    tally = f"{dying.SUCCESSES_NEEDED} successes in {DeathSaves().rolls_left} rolls stabilize, a critical counting 2"
    return f"a death save each turn, against Endurance {fallen.skill('endurance')}; {tally}"


def _person(character: Character) -> Report:
    sheet = character.sheet
    level = joined(sheet.class_name.title(), str(sheet.level), by=" ")
    known = (proficiencies.of(character) if attacks.by_the_book(character) else None) or ()
    second = f" / {sheet.secondary_class.title()} {sheet.secondary_level or 'by perk'}" if sheet.secondary_class else ""
    unspent = {"major": sheet.major_points, "minor": sheet.minor_points}
    facts = {
        "Level": f"{level}{second} ({TIERS[character.tier - 1].capitalize()})",
        "Origin": joined(sheet.ancestry, sheet.background, by=", "),
        "Class skills": ", ".join(map(str.capitalize, sheet.class_skills)),
        "Skill points": ", ".join(f"{left} {kind}" for kind, left in unspent.items() if left),
        "Side": sheet.side,
        "Prefers": ", ".join(sheet.prefers),
        "Size": sheet.size,
        "Senses": sheet.senses,
        "Proficient": ", ".join(word for word in PROFICIENCIES if word in known),
        "Perks": ", ".join(f"{perk.name} ({TIERS[perk.tier - 1].capitalize()})" for perk in sheet.perks),
    }
    return pairs("Character", facts)
