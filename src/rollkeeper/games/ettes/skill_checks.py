"""A character's check of a skill, with all that their effects and the situation do to it."""

from msgspec import Struct

from rollkeeper.core.creature import has
from rollkeeper.core.effects import texts
from rollkeeper.dice.protocol import Ask, Dice
from rollkeeper.dice.readings import signed
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Check, Level, edge
from rollkeeper.games.ettes.house_rules import HouseRules

SENSELESS = -50
EDGE_SCOPES = ("checks", "attacks", "reactions")
"""What an effect's Advantage or Disadvantage may cover, beside single skills."""


class Situation(Struct, frozen=True):
    """What holds for one roll. `changes` are each a reason and its change to the target, which is not clamped."""

    changes: tuple[tuple[str, int], ...] = ()
    advantage: bool = False
    disadvantage: bool = False
    need: Level = Level.NORMAL

    def plus(self, *changes: tuple[str, int], advantage: bool = False, disadvantage: bool = False) -> "Situation":
        changes = (*self.changes, *(change for change in changes if change[1]))
        return Situation(changes, self.advantage or advantage, self.disadvantage or disadvantage, self.need)

    def check(self, target: int, rules: HouseRules) -> Check:
        return Check(
            target + sum(change for _, change in self.changes),
            edge(advantage=self.advantage, disadvantage=self.disadvantage),
            self.need,
            rules.advantage == "higher",
        )


PLAIN = Situation()


def skill_check(
    character: Character, skill: str, rules: HouseRules, situation: Situation = PLAIN, scope: str = "checks"
) -> Check:
    if character.effects:
        covered = {skill, scope, "checks"}
        advantage, disadvantage = (
            any(covered.intersection(text.split(",")) for text in texts(character.effects, key))
            for key in ("advantage", "disadvantage")
        )
        prone = has(character, "prone") and (skill == "agility" or scope == "attacks")
        situation = situation.plus(advantage=advantage, disadvantage=disadvantage or prone)
    return situation.check(character.skill(skill), rules)


def ask_skill(character: Character, skill: str, rules: HouseRules, situation: Situation = PLAIN) -> Ask[Level]:
    return Ask(skill_check(character, skill, rules, situation), character, f"{skill.capitalize()} check")


def tell_target(character: Character, skill: str, situation: Situation, dice: Dice) -> None:
    if situation.changes:
        terms = "".join(f"{signed(change)} {reason}".rstrip() for reason, change in situation.changes)
        total = character.skill(skill) + sum(change for _, change in situation.changes)
        dice.say(
            f"{character.name}'s target: {skill.capitalize()} {character.skill(skill)}{terms} = {total}.", character
        )


def needing(character: Character, sense: str | None) -> tuple[str, int]:
    """The change to a check that needs sight or hearing."""
    condition = {"sight": "blind", "hearing": "deafened", None: ""}[sense]
    return condition, SENSELESS if has(character, condition) else 0


def fears(character: Character, other: Character) -> bool:
    return any(effect.label == "frightened" and effect.source == other.name for effect in character.effects)
