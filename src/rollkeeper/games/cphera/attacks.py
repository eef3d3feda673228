"""The attack roll, threats and criticals, and a weapon's damage."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from rollkeeper.core.amounts import Damage, described, merged, read_damage
from rollkeeper.core.creature import has
from rollkeeper.core.effects import texts
from rollkeeper.dice.notation import Parts
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.readings import signed, summed
from rollkeeper.dice.weights import percent
from rollkeeper.games.cphera.action_points import agility
from rollkeeper.games.cphera.armor import type_named
from rollkeeper.games.cphera.character import Character, Weapon
from rollkeeper.games.cphera.d20 import D20, edge_of
from rollkeeper.games.cphera.facts import FACTS
from rollkeeper.games.cphera.sublethal import action_penalty

BASE_DEFENSE = 10
PULLED_BLOW, HELPLESS_TARGET, PRONE = -4, 4, 6


class Strike(Struct, frozen=True):
    """What the attacker declares. With no `type`, the weapon's usual one."""

    weapon: Weapon
    sublethal: bool = False
    type: str | None = None
    mod: int = 0

    @property
    def is_sublethal(self) -> bool:
        return self.sublethal or self.weapon.sublethal

    @property
    def ap(self) -> int:
        return FACTS.actions["attack"] if self.weapon.ap is None else self.weapon.ap


class Swing(NamedTuple):
    """`extra` is the damage that the margin adds against a flat-footed target."""

    hit: bool
    threat: bool = False
    extra: int = 0


class AttackRoll(D20[Swing], frozen=True):
    """A tie hits, and a natural 20 always does. With no `threat` range, it is a roll to confirm."""

    defense: int
    threat: int | None = None
    margin_counts: bool = False

    def grade(self, face: int) -> Swing:
        margin = face + self.bonus - self.defense
        if margin < 0 and face < 20:
            return Swing(False)
        return Swing(True, self.threat is not None and face >= self.threat, max(0, margin) // 4 * self.margin_counts)

    def explain(self, faces: Sequence[int]) -> str:
        return f"{self.sum(faces)} against {self.defense}, {self._word(faces)}"

    def glimpse(self, faces: Sequence[int], *, own: bool) -> str:
        return f"{self.sum(faces)}, {self._word(faces)}" if own else self._word(faces)

    def hint(self) -> str:
        return f"{self.bonus:+} against {self.defense} ({percent(self.weights().chance(lambda swing: swing.hit))})"

    def verdicts(self) -> Mapping[str, Swing]:
        return {"hit": Swing(True), "miss": Swing(False)} | ({"threat": Swing(True, True)} if self.threat else {})

    def _word(self, faces: Sequence[int]) -> str:
        swing = self.grade(self.kept(faces))
        return "a hit and a threat" if swing.threat else "a hit" if swing.hit else "a miss"


class Blow(NamedTuple):
    hit: bool
    critical: bool = False
    extra: int = 0


def is_flat_footed(character: Character) -> bool:
    return not character.conscious or has(character, "stunned", "flat-footed")


def defense_terms(target: Character, *, ranged: bool) -> dict[str, int]:
    alert = not is_flat_footed(target)
    return {
        "": BASE_DEFENSE,
        "Agility": agility(target) * alert,
        "bonus": target.bonus("defense_bonus") * alert,
        "prone": (PRONE if ranged else -PRONE) * has(target, "prone"),
    }


def attack_terms(attacker: Character, target: Character, strike: Strike) -> dict[str, int]:
    """Ruling: a ranged attack uses Agility to hit, and adds nothing to damage."""
    weapon = strike.weapon
    return {
        **({"Agility": agility(attacker)} if weapon.ranged else {"Strength": attacker.ability("strength")}),
        "bonus": attacker.bonus("attack_bonus"),
        "to deal sublethal": PULLED_BLOW * (strike.sublethal and not weapon.sublethal),
        "for sublethal over HP": -action_penalty(attacker),
        "against the unconscious": HELPLESS_TARGET * (not target.conscious and not weapon.ranged),
        "": strike.mod,
    }


def swing_at(attacker: Character, target: Character, strike: Strike, dice: Dice) -> Blow:
    """The attack roll and, on a threat, a second roll that makes it a critical if it hits too."""
    weapon = strike.weapon
    attack, defense = attack_terms(attacker, target, strike), defense_terms(target, ranged=weapon.ranged)
    flat = " (flat-footed)" * is_flat_footed(target)
    dice.say(
        f"{attacker.name} attacks {target.name} with {weapon.name}: {summed(attack)}.",
        attacker,
        target,
        public=f"{attacker.name} attacks {target.name}.",
    )
    dice.say(f"{target.name}'s defense{flat}: {summed(defense)}.", target)
    numbers = sum(attack.values()), edge_of(attacker, "attacks"), sum(defense.values())
    margin_counts = is_flat_footed(target) and not weapon.ranged and not strike.is_sublethal
    swing = dice.read(AttackRoll(*numbers, weapon.threat, margin_counts), attacker, "attack", against=target)
    critical = swing.threat and dice.read(AttackRoll(*numbers), attacker, "roll to confirm", against=target).hit
    return Blow(swing.hit, critical, swing.extra)


def roll_damage(attacker: Character, strike: Strike, blow: Blow, dice: Dice) -> Damage:
    """The weapon's dice and Strength, with any extra damage from effects. A critical multiplies the whole."""
    weapon = strike.weapon
    kind = next(iter(weapon.types), "") if strike.type is None else strike.type
    parts: Damage = ()
    for index, text in enumerate([weapon.damage, *texts(attacker.effects, "damage")]):
        typed = read_damage(text, type_named)
        usual, why = (typed.type_or(kind), "extra damage") if index else (typed.default or kind, "damage")
        rolled = dice.read(Parts(typed.expression, False, usual), attacker, why)
        parts += tuple((typed.types.get(label, label), amount) for label, amount in rolled)
    terms = {"Strength": 0 if weapon.ranged else attacker.ability("strength"), "for the margin": blow.extra}
    working = described(parts) + "".join(f"{signed(amount)} {what}" for what, amount in terms.items() if amount)
    multiplier = weapon.multiplier if blow.critical else 1
    parts = tuple((each, amount * multiplier) for each, amount in merged((*parts, (parts[0][0], sum(terms.values())))))
    working = f"({working}) x {multiplier} for the critical" if blow.critical else working
    dice.say(f"{attacker.name} deals {working} = {described(parts)}.", attacker)
    return parts
