"""An Ettes Eternal sheet for people: all that is needed to play with dice and a pencil.

Every figure is asked of the rule that play uses, against an opponent who has nothing special.
"""

from msgspec.structs import replace

from rollkeeper.core.followers import commander_of
from rollkeeper.core.quoting import ANOTHERS_TURN, price_list, quote
from rollkeeper.core.report import Report, dice_text, joined, pairs, with_working
from rollkeeper.core.words import counted, listed
from rollkeeper.dice.live import LiveDice
from rollkeeper.games.ettes import attacks, dying, health, points, recovery, turns
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.aiming import aimed
from rollkeeper.games.ettes.attacks import BARE_HANDS, Declaration, Strike
from rollkeeper.games.ettes.character import ARMOR_HAMPERS, SHIELD_HAMPERS, Character, DeathSaves, Sheet, Weapon
from rollkeeper.games.ettes.checks import CRITICAL_UP_TO, FUMBLES_FROM, Check, Level, thresholds
from rollkeeper.games.ettes.damage import armor_of, resistance
from rollkeeper.games.ettes.damage_types import TYPES
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.movement import FEET_PER_HEX, METRES_PER_HEX, move_speed
from rollkeeper.games.ettes.persistent import ENDED_BY
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.reactions import Readiness, possible_reactions
from rollkeeper.games.ettes.skill_checks import PLAIN, Situation, skill_check
from rollkeeper.games.ettes.skills import SKILL_GROUPS, TIERS, modifier

_OPPONENT = Character("", Sheet(), 1, 1)


def card(character: Character, rules: HouseRules) -> list[Report]:
    notes = [Report("Notes", (), [], character.sheet.notes)] if character.sheet.notes else []
    return [
        _attacks(character, rules),
        _skills(character, rules),
        _reactions(character, rules),
        _fighting(character),
        _costs(character),
        _health(character, rules),
        _person(character),
        *notes,
    ]


def _oddities(check: Check) -> str:
    edge = "" if check.edge == "none" else check.edge.capitalize()
    return joined(edge, "" if check.critical == CRITICAL_UP_TO else f"critical on {check.critical} or less", by=", ")


def _roll(skill: str, check: Check) -> str:
    levels = " / ".join(map(str, thresholds(check.target)))
    return joined(f"{skill.capitalize()} {levels}", _oddities(check), by=", ")


def _attacks(character: Character, rules: HouseRules) -> Report:
    carried = () if attacks.natural_weapon(character) else character.sheet.weapons
    weapons = carried or (attacks.first_weapon(character),)
    kept = "lower" if PLAIN.plus(advantage=True).check(0, rules).kept((1, 2)) == 1 else "higher"
    note = (
        f"For any check, roll a d100 at or under the normal / hard / major number. {CRITICAL_UP_TO} or less is a "
        f"critical, and {FUMBLES_FROM} or more a critical failure. Advantage keeps the {kept} of two rolls, and "
        f"Disadvantage the other. To hit: ganging up in melee {attacks.GANGING_UP:+}, off hand {attacks.OFF_HAND:+}, "
        f"no proficiency {attacks.UNPROFICIENT:+}, each range past the first {attacks.PER_INCREMENT:+}."
    )
    rows = [_attack(character, weapon, rules) for weapon in weapons]
    return Report("Attacks", ("Weapon", "To hit", "Damage", "Details"), rows, note)


def _attack(character: Character, weapon: Weapon, rules: HouseRules) -> tuple[str, ...]:
    quoted = quote(ACTIONS, character, "attack", _OPPONENT, Declaration(weapon))
    strike = Strike(weapon, Situation(tags=quoted.tags, other=_OPPONENT, extras=quoted.extras))
    strike = aimed(character, strike, 0, LiveDice())
    usual = _damage(character, strike, Level.NORMAL)
    damage = {level.key: _damage(character, strike, level) for level in (Level.HARD, Level.MAJOR)}
    better = [f"{key} {text}" for key, text in damage.items() if text != usual]
    on_a_critical = attacks.on_hit(character, strike, Level.CRITICAL)
    times = LIBRARY.total("critical_multiplier", attacks.CRITICAL_MULTIPLIER, on_a_critical).value
    critical = f"critical ({_damage(character, strike, Level.CRITICAL)}) x {times}"
    return (
        weapon.name,
        _roll(strike.skill, skill_check(character, strike.skill, rules, strike.situation)),
        _damage(character, strike, Level.NORMAL, strike.weapon.type),
        joined(ACTIONS.worded(quoted.price), f"range {weapon.range}" if weapon.range else "", *better, critical),
    )


def _damage(character: Character, strike: Strike, level: Level, kind: str = "") -> str:
    count, extra, _ = attacks.damage_dice(character, strike, level)
    bonus = sum(amount for _, amount in attacks.damage_terms(character, strike, level))
    own = joined(
        dice_text(f"{count}d{attacks.die_of(character, strike, level).value}" if count else "", bonus), kind, by=" "
    )
    return " + ".join([own, *(text for text, _ in extra)])


def _skills(character: Character, rules: HouseRules) -> Report:
    rows = []
    for group, members in SKILL_GROUPS.items():
        for skill in members:
            check, bonus = skill_check(character, skill, rules), f"+{modifier(character.skill(skill))}"
            heading = group if skill == members[0] else ""
            rows.append((heading, skill.capitalize(), *map(str, thresholds(check.target)), bonus, _oddities(check)))
    return Report("Skills", ("", "Skill", "Normal", "Hard", "Major", "Modifier", ""), rows, kind="checks")


def _reactions(character: Character, rules: HouseRules) -> Report:
    rows = []
    for ability in LIBRARY.of_kind("reaction"):
        if commander_of(character) and ability.key != "dodge":
            continue
        if character.sheet.shield or "shielded" not in ability.tags:
            ready = Readiness(ability.key, ANOTHERS_TURN, forced=True)
            [reaction] = possible_reactions(character, _OPPONENT, Strike(BARE_HANDS, PLAIN), ready)
            check = skill_check(character, reaction.skill, rules, reaction.situation)
            rows.append((ability.name, _roll(reaction.skill, check), ACTIONS.worded(reaction.assessment.price)))
    note = (
        "One reaction answers a hit. The better success wins, and then the higher skill. Parry and Riposte meet melee "
        f"only. Standing order: {character.sheet.reaction}."
    )
    return Report("Reactions", ("Reaction", "Roll", "Cost"), rows, note)


def _fighting(character: Character) -> Report:
    sheet, speed, initiative = character.sheet, move_speed(character), turns.initiative_roll(character)
    worn = [f"{piece.name} {what}" for piece, what in ((sheet.armor, "armor"), (sheet.shield, "shield")) if piece]
    armor = f"{armor_of(character)} off each hit" if worn or armor_of(character) else ""
    resists = {kind: resistance(character, kind) for kind in TYPES}
    earned = (
        f"+{attacks.FLOW_FOR_HIT} a hit (+{attacks.FLOW_FOR_CRITICAL} if critical, none for a spell), "
        f"+{attacks.FLOW_FOR_KILL} a kill, +{attacks.FLOW_FOR_REACTION} the round's first won reaction"
    )
    flow = f"{turns.enter_fight(character).flow} to start, {points.flow_cap(character)} at most; {earned}; -1 a turn"
    facts = {
        "Initiative": dice_text(f"d{initiative.sides}", initiative.bonus),
        "Each turn": f"{points.full_ap(character)} AP, {points.full_rp(character)} RP",
        "Legendary": joined(
            f"{counted(sheet.legendary_actions, 'action')} a round" if sheet.legendary_actions else "",
            f"{counted(sheet.legendary_resistances, 'resistance')} a fight" if sheet.legendary_resistances else "",
        ),
        "Flow": flow if points.flow_cap(character) else "",
        "Move": f"{counted(speed, 'hex', 'hexes')} ({speed * FEET_PER_HEX} ft, {speed * METRES_PER_HEX} m)",
        "Armor": joined(armor, f"({listed(worn)})" if worn else "", by=" "),
        "Hampered": _hampered(sheet),
        "Resists": ", ".join(f"{amount} {kind}" for kind, amount in resists.items() if amount > 0),
        "Weak to": ", ".join(f"{-amount} {kind}" for kind, amount in resists.items() if amount < 0),
    }
    return pairs("In a fight", facts)


def _hampered(sheet: Sheet) -> str:
    worn = ((sheet.armor, "armor", ARMOR_HAMPERS), (sheet.shield, "shield", SHIELD_HAMPERS))
    penalties = [
        f"-{piece.penalty} to {listed(map(str.capitalize, skills))} ({piece.name} {what})"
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
    note = (
        "Power Strike adds a weapon die. Perfect Defense is a normal success, unrolled. Deflection passes on the "
        "damage after a won Parry."
    )
    return Report("Costs", (), price_list(ACTIONS, character, abilities, _OPPONENT), note if most["flow"] else "")


def _health(character: Character, rules: HouseRules) -> Report:
    luck = recovery.luck_dice(character.sheet.level, character.sheet.hit_die)
    had = joined("Applied Healing" if character.treated else "", "first aid" if character.first_aided else "", by=", ")
    ongoing = (
        f"{each.amount} {each.type}, until {ENDED_BY[each.type].title()} passes" for each in character.persistent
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
    second = f" / {sheet.secondary_class.title()} {sheet.secondary_level}" if sheet.secondary_class else ""
    facts = {
        "Level": f"{level}{second} ({TIERS[character.tier - 1].capitalize()})",
        "Origin": joined(sheet.ancestry, sheet.background, by=", "),
        "Size": sheet.size,
        "Senses": sheet.senses,
        "Perks": ", ".join(f"{perk.name} ({TIERS[perk.tier - 1].capitalize()})" for perk in sheet.perks),
    }
    return pairs("Character", facts)
