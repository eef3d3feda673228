"""What the default policy must know of Legends of Cphera."""

from collections.abc import Hashable, Mapping

from msgspec.structs import replace

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.forecast.action_tactics import ACTING
from rollkeeper.forecast.policy.adapter import ATTACK, ROUNDS_OF_ONGOING_DAMAGE, GameAdapter
from rollkeeper.games.cphera.action_points import ap_left
from rollkeeper.games.cphera.character import Character
from rollkeeper.games.cphera.forecast.tactics import STRAIN, ap_of, strains
from rollkeeper.games.cphera.house_rules import HouseRules


class CpheraAdapter(GameAdapter[Character, HouseRules]):
    remedies = frozenset(["end", "treat"])
    map_words = frozenset(["walk", "opening", "pace"])
    defence_prefixes = ("dr", "resist", "max_hp", "defense", "fortitude")

    def fresh(self, creature: Character) -> Character:
        return Character(creature.name, creature.sheet, creature.max_hp, creature.max_hp, creature.foe)

    def fallen(self, creature: Character) -> Character:
        return replace(creature, hp=-1)

    def health(self, creature: Character) -> float:
        return creature.hp - creature.sublethal - creature.bleeding * ROUNDS_OF_ONGOING_DAMAGE

    def ongoing_damage(self, creature: Character) -> Mapping[str, Hashable]:
        return {"bleeding": creature.bleeding} if creature.bleeding else {}

    def with_ongoing_damage(self, creature: Character, damage: Hashable) -> Character:
        return replace(creature, bleeding=damage) if isinstance(damage, int) else creature

    def spendable(self, creature: Character, chosen: frozenset[str]) -> int:
        """The AP that cost the creature no strain or, until it has attacked, those of one attack if that is more."""
        left = ap_left(creature)
        if STRAIN in chosen or not left:
            return left
        free = next(ap for ap in range(left, -1, -1) if not strains(creature, ap))
        attack = ap_of(self.actions.assess(creature, None, Attempt(creature.name, ATTACK), ACTING))
        return max(free, attack) if creature.spent < attack <= left else free
