"""An attack's roll, its damage and the Flow that it earns."""

from msgspec import Struct

from rollkeeper.core.amounts import Damage, described, merged, read_damage
from rollkeeper.core.creature import has
from rollkeeper.core.effects import texts
from rollkeeper.dice.notation import Parts
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.readings import Pool, signed
from rollkeeper.games.ettes.character import Character, Weapon
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.damage import type_named
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.opposed import Side
from rollkeeper.games.ettes.skill_checks import PLAIN, Situation, fears, needing, skill_check
from rollkeeper.games.ettes.skills import divide, modifier

# Ruling: a creature with no weapon on its sheet fights as with any one-handed one.
BARE_HANDS = Weapon("one-handed", 6)
SKILL_OF = {"melee": "melee", "ranged": "ranged", "spell": "spellcasting"}
LEVEL_BONUS = {Level.NORMAL: 0, Level.HARD: 1, Level.MAJOR: 2, Level.CRITICAL: 2}
GANGING_UP, OFF_HAND, UNPROFICIENT, PER_INCREMENT = 10, -10, -20, -10
FLOW_FOR_HIT, FLOW_FOR_CRITICAL, FLOW_FOR_KILL, FLOW_FOR_REACTION = 2, 3, 1, 1
FEINTING = "feinting"


class Strike(Struct, frozen=True):
    """What the attacker declares before the roll. A guaranteed critical is paid for only after a success."""

    weapon: Weapon
    situation: Situation = PLAIN
    power_strike: bool = False
    guaranteed_critical: bool = False
    disarm: bool = False

    @property
    def skill(self) -> str:
        return SKILL_OF[self.weapon.kind]


def first_weapon(character: Character) -> Weapon:
    return character.sheet.weapons[0] if character.sheet.weapons else BARE_HANDS


def range_change(increment: int, hexes: int) -> int:
    """Each range increment past the first.

    >>> [range_change(6, hexes) for hexes in (6, 7, 12, 13)]
    [0, -10, -10, -20]
    """
    return PER_INCREMENT * max(0, divide(hexes, increment) - 1)


def has_feinted(attacker: Character, target: Character) -> bool:
    return any(effect.label == FEINTING and effect.source == target.name for effect in attacker.effects)


def attack_situation(attacker: Character, target: Character, strike: Strike) -> Situation:
    """The declared situation, with what both sides' conditions add."""
    prone, kind = has(target, "prone"), strike.weapon.kind
    return strike.situation.plus(
        needing(attacker, "sight"),
        advantage=(prone and kind == "melee") or has_feinted(attacker, target),
        disadvantage=(prone and kind != "melee") or fears(attacker, target) or strike.disarm,
    )


def attacking_side(attacker: Character, target: Character, strike: Strike, rules: HouseRules) -> Side:
    check = skill_check(attacker, strike.skill, rules, attack_situation(attacker, target, strike), "attacks")
    return Side(attacker, attacker.skill(strike.skill), check, f"{strike.skill.capitalize()} attack")


def damage_terms(attacker: Character, strike: Strike, level: Level) -> list[tuple[str, int]]:
    """What is added to the dice. An adversary's weapon adds its skill's modifier alone, and a flat one nothing."""
    weapon, skill = strike.weapon, strike.skill
    terms = [("weapon", weapon.bonus)]
    if weapon.count is None:
        best = max((skill, "agility"), key=attacker.skill)
        terms += [(best.capitalize(), modifier(attacker.skill(best))), (f"for {level.key}", LEVEL_BONUS[level])]
    elif weapon.count:
        terms.append((skill.capitalize(), modifier(attacker.skill(skill))))
    return [(what, amount) for what, amount in terms if amount]


def roll_damage(attacker: Character, strike: Strike, level: Level, multiplier: int, dice: Dice) -> Damage:
    """One die a tier and the terms, with any extra damage from effects. A critical multiplies the whole."""
    weapon = strike.weapon
    count = (attacker.tier if weapon.count is None else weapon.count) + (strike.power_strike and weapon.count != 0)
    rolled = dice.read(Pool(count, weapon.sides), attacker, "damage") if count else 0
    terms = damage_terms(attacker, strike, level)
    parts: Damage = ((weapon.type, rolled + sum(amount for _, amount in terms)),)
    working = str(rolled) + "".join(f"{signed(amount)} {what}" for what, amount in terms) if count else str(parts[0][1])
    for text in texts(attacker.effects, "damage"):
        extra = read_damage(text, type_named)
        more = dice.read(Parts(extra.expression, True, extra.type_or(weapon.type)), attacker, "extra damage")
        more = tuple((extra.types.get(label, label), amount) for label, amount in more)
        parts, working = (*parts, *more), f"{working} + {described(more)} extra"
    parts = tuple((kind, amount * multiplier) for kind, amount in merged(parts))
    working = f"({working}) x {multiplier} for the critical" if multiplier > 1 else working
    dice.say(f"{attacker.name} deals {working} = {described(parts)}.", attacker)
    return parts


def flow_for_hit(strike: Strike, level: Level, *, guaranteed: bool, kill: bool) -> int:
    """Spells and a Guaranteed Critical earn none."""
    if strike.weapon.kind == "spell" or guaranteed:
        return 0
    return (FLOW_FOR_CRITICAL if level is Level.CRITICAL else FLOW_FOR_HIT) + FLOW_FOR_KILL * kill
