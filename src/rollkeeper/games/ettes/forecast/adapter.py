"""What the default policy must know of Ettes Eternal."""

from collections.abc import Hashable, Iterable, Mapping
from functools import lru_cache

from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.entries import Ability, Entry
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.board.spacing import is_spaced
from rollkeeper.core.effects import Effect
from rollkeeper.core.followers import owner_of
from rollkeeper.core.sides import are_allied
from rollkeeper.dice.notation import Total, parse
from rollkeeper.dice.readings import Pool
from rollkeeper.forecast.policy.adapter import GameAdapter
from rollkeeper.forecast.tactics import NO_ITEMS
from rollkeeper.games.ettes.attacks import first_weapon, weapon_of
from rollkeeper.games.ettes.character import Character, Persistent
from rollkeeper.games.ettes.features import songs
from rollkeeper.games.ettes.forecast.tactics import GANGING_UP, NO_MANA, RANGED_GANGING_UP, seeks_to_gang_up
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.magic.spells import Declared, mana
from rollkeeper.games.ettes.magic.sustaining import sustained
from rollkeeper.games.ettes.persistent import ENDED_BY
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.range_bands import number_caught
from rollkeeper.games.ettes.skills import SKILLS
from rollkeeper.games.ettes.words.items import ITEM_KINDS
from rollkeeper.games.ettes.words.songs import PERFORMER, buildups
from rollkeeper.games.ettes.words.spells import MANA
from rollkeeper.odds.sampling import Average

_SINGLE = frozenset(["single"])
_LONGEST_CONE = 6
_MOST_LANDINGS, _OUTLIVES_A_ROUND = 5, 0.85
_SHARE_THAT_ENDS = {"normal": 1, "hard": 0.5}
"""The share of successes that end persistent damage, by the level that it needs. Higher ones count as never."""
UNFLANKED = "unflanked"
_OF_BARE_HANDS = ("brawl", "one_handed")
_SKILLS_OF_A_FIGHT = frozenset(["melee", "ranged", "spellcasting", "agility", "athletics", "endurance"])
_MOVING_STEPS = ("move", "step", "tumble", "push", "pull", "slide", "teleport", "swap", "provoke", "lay_zone")
_STATS_OF_PLACE = (
    *("speed", "step_length", "splits_moves", "flies", "teleports", "passes_foes", "passes_walls", "keeps_away"),
    *("reach", "range", "threat", "provokes", "unprovoking", "no_ganging_up", "needs_no_sight"),
)
_OCCASIONS_OF_PLACE = (
    "moves",
    "crosses",
    "sets_out",
    "rearranged",
    "is_approached",
    "is_entered",
    "is_fled",
    "is_left",
)


@lru_cache(maxsize=256)
def _usual_amount(amount: str) -> int:
    return Average().read(Total(parse(amount), True), None, "persistent")


def _landings(victim: Character, persistent: Persistent) -> float:
    """How often persistent damage is expected to land, before a check ends it, its time is up or its victim falls."""
    timers = (each.timer.rounds for each in victim.effects if each.label == persistent.tied and each.timer)
    rounds = min(_MOST_LANDINGS, persistent.rounds or _MOST_LANDINGS, *timers)
    passes = min(1, victim.skill(ENDED_BY[persistent.type]) / 100) * _SHARE_THAT_ENDS.get(persistent.needs, 0)
    return sum(((1 - passes) * _OUTLIVES_A_ROUND) ** number for number in range(max(1, rounds)))


def _fights_in_melee(creature: Character) -> bool:
    return first_weapon(creature).kind == "melee"


class EttesAdapter(GameAdapter[Character, HouseRules]):
    remedies = frozenset(["end", "escape", "shake_off", "cleanse", "cure", "end_persistent", "free_save"])
    map_words = frozenset(_MOVING_STEPS + _STATS_OF_PLACE + _OCCASIONS_OF_PLACE)
    noncombat_stats = frozenset([*SKILLS, "lets_go"]) - _SKILLS_OF_A_FIGHT
    defence_prefixes = (
        "dr",
        "resist",
        "max_hp",
        "damage_taken",
        "immune",
        "healing",
        "regen",
        "rp",
        "agility",
        "endurance",
    )

    def fresh(self, creature: Character) -> Character:
        return Character(creature.name, creature.sheet, creature.max_hp, creature.max_hp, creature.foe)

    def fallen(self, creature: Character) -> Character:
        return replace(creature, hp=0, status="dying")

    def health(self, creature: Character) -> float:
        to_come = sum([_usual_amount(each.amount) * _landings(creature, each) for each in creature.persistent])
        return creature.hp + creature.temp_hp - min(to_come, creature.hp)

    def ongoing_damage(self, creature: Character) -> Mapping[str, Hashable]:
        return {each.type: Persistent(each.type, each.amount, needs=each.needs) for each in creature.persistent}

    def rounds_of_ongoing_damage(self, creature: Character) -> float:
        return max((_landings(creature, each) for each in creature.persistent), default=1)

    def with_ongoing_damage(self, creature: Character, damage: Hashable) -> Character:
        return replace(creature, persistent=(damage,)) if isinstance(damage, Persistent) else creature

    def may_resist(self, creature: Character) -> bool:
        return bool(creature.sheet.resists) or super().may_resist(creature)

    def with_reaction(self, creature: Character, key: str, enemies: Iterable[Character] = ()) -> Character | None:
        """No order is given against enemies who attack in several ways, since some may not allow the reaction."""
        if creature.sheet.reaction not in ("best", "ask") or len({first_weapon(each).kind for each in enemies}) > 1:
            return None
        return replace(creature, sheet=replace(creature.sheet, reaction=key))

    def completed(self, scene: Play, attempt: Attempt, ability: Ability[Character]) -> Attempt:
        if (
            "attack" in ability.tags
            and attempt.riders
            and not is_spaced(scene)
            and not self._melee_allies(scene, attempt)
        ):
            return replace(attempt, tags=attempt.tags | {UNFLANKED})
        if "attack" in ability.tags and self._gangs_up(scene, attempt):
            return replace(attempt, tags=attempt.tags | {GANGING_UP})
        if "cast" not in ability.tags:
            return attempt
        caster, is_on_one = scene[attempt.actor], len(attempt.targets) == 1 and not ability.area
        return replace(
            attempt,
            tier=self.actions.usual_tier(caster, ability, scene.rules),
            tags=_SINGLE if is_on_one else attempt.tags,
            details=Declared(mana=mana(caster)),
        )

    def _gangs_up(self, scene: Play, attempt: Attempt) -> bool:
        """Ruling: with no map, one who gains by ganging up does so while an ally who fights in melee stands."""
        actor = scene[attempt.actor]
        if not seeks_to_gang_up(actor) or is_spaced(scene):
            return False
        partners = self._melee_allies(scene, attempt)
        kind = weapon_of(actor, attempt).kind
        if kind == "ranged" and self.library.number(RANGED_GANGING_UP, 0, actor):
            return any(owner_of(each) == actor.name for each in partners)
        return kind == "melee" and bool(partners)

    def _melee_allies(self, scene: Play, attempt: Attempt) -> list[Character]:
        """Ruling: with no map, the allies who can act and who fight in melee are next to any target, and no others."""
        actor = scene[attempt.actor]
        allies = (each for each in scene.creatures.values() if each.name != actor.name and are_allied(actor, each))
        return [each for each in allies if _fights_in_melee(each) and not self.actions.why_helpless(each)]

    def is_partner(self, creature: Character, ally: Character) -> bool:
        return seeks_to_gang_up(creature) and _fights_in_melee(ally)

    def caught(self, shape: str, size: int) -> Pool:
        """Ruling: where the book gives no count, a Cone counts as the longest that has one, and hexes as a Line."""
        counts = (number_caught(*each) for each in ((shape, size), (shape, _LONGEST_CONE), ("line", size)))
        return next(filter(None, counts))

    def would_displace(self, creature: Character, ability: Ability[Character]) -> bool:
        if "sustained" in ability.tags:
            return len(sustained(creature)) >= max(1, self.library.number("sustains", 1, creature))
        if "starts_song" not in ability.tags and "changes_song" not in ability.tags:
            return False
        return len(buildups(creature)) >= max(1, songs.value(creature, f"{PERFORMER}.songs", Effect(PERFORMER)))

    def is_incidental(self, creature: Character, entry: Entry[Character]) -> bool:
        """That is mundane gear, and the Flow actions of bare hands, which anyone with no weapon has."""
        if entry.kind in ("gear", "service"):
            return entry.support == "story"
        is_of_bare_hands = entry.kind == "flow_action" and getattr(entry.facts, "category", "") in _OF_BARE_HANDS
        return is_of_bare_hands and not creature.sheet.weapons

    def holding_back(self, edition: Edition[Character], entry: str, pools: Iterable[str]) -> frozenset[str]:
        """An item that is used up is no daily use."""
        drawn = set(pools)
        is_item = entry in edition.book and edition.book[entry].kind in ITEM_KINDS
        daily = (
            key for key in drawn - {MANA} if not (is_item and (pool := edition.pool(key)) and pool.refills == "never")
        )
        held = {NO_ITEMS: is_item, NO_MANA: MANA in drawn}
        return super().holding_back(edition, entry, daily).union(name for name, holds in held.items() if holds)
