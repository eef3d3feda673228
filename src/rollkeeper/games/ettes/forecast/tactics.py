"""What creatures choose to do in a forecast of Ettes Eternal."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from msgspec.structs import replace

from rollkeeper.core.abilities.library import Kit
from rollkeeper.core.creature import has
from rollkeeper.core.words import listed
from rollkeeper.forecast.action_tactics import ActionTactics
from rollkeeper.forecast.tactics import (
    AID,
    FOCUS,
    FOCUS_MEANS,
    NO_DAILY_USES,
    NO_DAILY_USES_MEANS,
    NO_ITEMS,
    PLAIN,
    STAND,
    Intent,
)
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attacks import by_the_book, first_weapon
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.play import Play

POWER_STRIKE, LEGENDARY, NO_MANA = "power-strike", "legendary", "no-mana"
GANGING_UP, RANGED_GANGING_UP = "ganging_up", "ranged_ganging_up"

ATTACK = Intent("attack")
LEGENDARY_ATTACK = Intent("legendary_attack")
FIRST_AID = Intent("first_aid", "ally")
STAND_UP = Intent("stand", "self")


def seeks_to_gang_up(creature: Character) -> bool:
    """Whether its sheet gives it something that only ganging up brings."""
    return creature.kit is not None and _gains_by_ganging_up(creature.kit)


@lru_cache(maxsize=256)
def _gains_by_ganging_up(kit: Kit[Character]) -> bool:
    modifiers = kit.in_force(()).modifiers["own"]
    tests = (test for found in modifiers.values() for each, _ in found if each.when for test in each.when.tests)
    return RANGED_GANGING_UP in modifiers or any(test.wanted and test.word == GANGING_UP for test in tests)


def usual_abilities() -> list[str]:
    """What a creature may use in its own turn, but for riders, and the reactions that a standing order picks from."""
    reactions = (each.key for each in LIBRARY.of_kind("reaction") if "basic" in each.tags)
    return [ATTACK.action, FIRST_AID.action, STAND_UP.action, *reactions]


class EttesTactics(ActionTactics[Character, HouseRules]):
    meanings = {  # noqa: RUF012
        FOCUS: FOCUS_MEANS,
        AID: "first aid for a fallen ally comes before attacking",
        STAND: "the prone stand up before they attack",
        POWER_STRIKE: "every attack is a Power Strike while the Flow lasts",
        LEGENDARY: "a boss attacks with a legendary action at the end of each other turn, while it has any",
        NO_DAILY_USES: NO_DAILY_USES_MEANS + " (mana is none)",
        NO_MANA: "no mana is spent",
        NO_ITEMS: "no potion or other item is used",
    }
    left_out = (
        "Position, movement, range and cover: everyone can reach everyone, and only those who gain by it gang up.",
        "Perfect Defense, Deflection, Intercept and legendary resistances.",
        "Perks and notes that are only text, and fleeing or surrender.",
    )
    tables_at = "rollkeeper.games.ettes.forecast.tables:EttesTables"
    adapter_at = "rollkeeper.games.ettes.forecast.adapter:EttesAdapter"
    areas_catch = "a rolled number of enemies"

    def habit(self) -> str:
        return (
            "Each creature spends its AP on plain attacks with its first weapon, picks a random standing foe for each,"
            " and follows its standing order for reactions."
        )

    def habits(self, scene: Play) -> list[str]:
        seekers = [c.name for c in scene.creatures.values() if self.goes_by_policy(c) and seeks_to_gang_up(c)]
        ganging = f"{listed(seekers, most=6)} can gang up for as long as an ally who fights in melee stands."
        return [*super().habits(scene), *([ganging] if seekers else [])]

    def intents(self, scene: Play, actor: Character, taken: int) -> Iterator[Intent]:
        chosen = self.chosen.of(actor.foe)
        if AID in chosen:
            yield FIRST_AID
        if STAND in chosen and has(actor, "prone"):
            yield STAND_UP
        yield from self._attacks(actor, ATTACK)

    def interruptions(self, scene: Play, actor: Character) -> list[Intent]:
        is_boss = actor.sheet.legendary_actions and self._is_legendary(actor)
        return self._attacks(actor, LEGENDARY_ATTACK) if is_boss else []

    def is_plain_by_default(self, creature: Character) -> bool:
        return super().is_plain_by_default(creature) and not creature.sheet.legendary_actions

    def _is_legendary(self, boss: Character) -> bool:
        chosen = self.chosen.of(boss.foe)
        return LEGENDARY in chosen or PLAIN not in chosen

    def _attacks(self, actor: Character, plain: Intent) -> list[Intent]:
        # A flat weapon has no die for Power Strike to add.
        if POWER_STRIKE in self.chosen.of(actor.foe) and first_weapon(actor).count != 0:
            return [Intent(plain.action, switches=("power_strike",)), plain]
        return [plain]

    def riders_ordered(self, creature: Character) -> list[str]:
        return list(self._attacks(creature, ATTACK)[0].switches)

    def needs_aid(self, creature: Character) -> bool:
        return creature.status in ("dying", "stable") and not creature.first_aided

    def simplifier(self, scene: Play) -> Callable[[Character], Character]:
        """Flow is left out for those who never spend it, unless an ability in the fight mentions it."""
        keeps_flow = self.is_mentioned("flow", scene, [*usual_abilities(), LEGENDARY_ATTACK.action])

        def simplified(creature: Character) -> Character:
            if creature.kit or creature.sheet.prefers:
                return creature
            if creature.status == "dead" and not creature.effects:
                return as_dead(creature)
            if keeps_flow or POWER_STRIKE in self.chosen.of(creature.foe) or not (creature.flow or creature.reacted):
                return creature
            return replace(creature, flow=0, reacted=False)

        return simplified

    def caveats(self, scene: Play) -> list[str]:
        found: dict[str, Callable[[Character], object]] = {
            "Legendary actions go unused by {}: the tactic legendary spends them.": lambda c: (
                c.sheet.legendary_actions and not self._is_legendary(c)
            ),
            "Nothing ends the helplessness of {}, which counts as being down.": lambda c: (
                c.status == "up" and not self.is_standing(c)
            ),
            "No weapon is on the sheet of {}, so a one-handed one is assumed.": lambda c: (
                not c.sheet.weapons and not by_the_book(c)
            ),
            "The class, perks and spells of {} are only names, until the house rule Abilities is book.": lambda c: (
                not by_the_book(c) and (c.sheet.class_name or c.sheet.perks or c.sheet.spells)
            ),
        }
        named = {text: [c.name for c in scene.creatures.values() if holds(c)] for text, holds in found.items()}
        return [*(text.format(listed(its, most=6)) for text, its in named.items() if its), *super().caveats(scene)]


def as_dead(creature: Character) -> Character:
    """The one state for all the ways in which this creature may have died."""
    return Character(creature.name, creature.sheet, 0, creature.max_hp, creature.foe, status="dead")
