"""What an entry's data says of its use in a fight, by which a build chooses. The weights are ours, and rough."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.entries import Ability, Entry, Modifier, Step
from rollkeeper.core.abilities.predicates import Predicate
from rollkeeper.core.abilities.values import Formula
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.effects import Effect
from rollkeeper.dice.notation import bounds, parse
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.skills import SKILLS

_STATS = {
    **{"ap": 10, "rp": 9, "dr": 8, "max_hp": 7, "damage": 7, "advantage": 7, "target": 6, "damage_taken": 6},
    **{"disadvantage": 5, "critical_range": 5, "critical_multiplier": 4, "initiative": 3, "initiative_modifier": 1},
    **{"helpless": 10, "near_miss": 2},
}
_A_SUMMONS = 12
_OCCASIONS = {"hits": 4, "would_drop": 4, "is_hit": 4, "is_harmed": 3, "fells": 2, "spell_works": 3}
_HARMS = {"spell_damage": 1, "spell_attack": 1, "damage": 1, "persistent": 2}
"""By how many times it is likely to land."""
_HEALS = ("spell_heal", "heal", "temp_hp", "recover")
_ONLY_WORDS = ("say", "remind", "move", "step", "do")
_CASTINGS = ("cast", "spell_attack", "highlight", "chorus")
"""The steps that roll Spellcasting without saying so."""
_SOMETIMES = 0.3
"""The share of a weight that is left to what holds only now and then."""


class Merit(NamedTuple):
    role: Literal["harm", "heal", "hinder", "help", "none"]
    weight: float


def parts_of(entry: Entry[Character]) -> list[Ability[Character]]:
    return [*filter(None, [entry.standing]), *entry.parts]


def of_a_spell(caster: Character, entry: Entry[Character]) -> Merit:
    """Harm and healing go by their mean, and an area counts double. A spell that does neither goes by its effects."""
    edition, tier = LIBRARY.of(caster), caster.tier
    steps = [step for part in entry.parts for step in part.all_steps()]
    tags = {tag for part in entry.parts if not part.is_borne for tag in part.tags}
    harm = max((_HARMS[step.do] * _mean(step, tier) for step in steps if step.do in _HARMS), default=0)
    if harm and "hostile" in tags:
        return Merit("harm", 10 + harm * (2 if "area" in tags else 1))
    if healing := max((_mean(step, tier) for step in steps if step.do in _HEALS), default=0):
        return Merit("heal", 10 + healing)
    effects = [each for step in steps if step.do == "apply" and (each := edition.borne(step.effect))]
    weights = [_STATS.get(each.stat, 0) * _share(each, caster, "melee") for it in effects for each in it.modifiers]
    weights += [_A_SUMMONS for step in steps if step.do == "summon"]
    return Merit("hinder" if "hostile" in tags else "help", max(weights)) if any(weights) else Merit("none", 0)


def _mean(step: Step[Character], tier: int) -> float:
    if step.amount is None:
        return 0
    row = step.amount.rows[min(tier, len(step.amount.rows)) - 1]
    low, high = bounds(parse(row.sample if isinstance(row, Formula) else str(row)), True)
    return ((low or 0) + (high or low or 0)) / 2


def _share(modifier: Modifier[Character], character: Character, skill: str) -> float:
    """How much of the time it holds for one who attacks with that skill."""
    when, carrier = modifier.when or Predicate(), Effect("", amount=1)
    if any(when.holds(Circumstances(character, None, tags), carrier) for tags in _moments(skill)):
        return 1
    return 0 if all(when.fails_by(tags) for tags in _moments(skill)) else _SOMETIMES


@lru_cache
def _moments(skill: str) -> tuple[frozenset[str], ...]:
    """The tags of an ordinary attack with a skill, and of an ordinary blow that is taken."""
    how = ("spell", "cast", "damaging") if skill == "spellcasting" else ("attack", skill)
    attack = ("action", "check", "hostile", "fighting", "own_turn", f"skill:{skill}", "group:combat", *how)
    return frozenset(attack), frozenset(("physical", "damage", "fighting"))


def of_a_perk(character: Character, entry: Entry[Character], skill: str) -> float:
    """For any entry that works by itself, or is an item. `skill` is the one with which the character attacks."""
    weight = 0.0
    for modifier in entry.standing.modifiers if entry.standing else ():
        if modifier.add is None or min(modifier.add.numbers, default=0) >= 0:
            stat = "target" if modifier.stat == skill else modifier.stat
            weight += _STATS.get(stat, 0) * _share(modifier, character, skill)
    triggers = entry.standing.triggers if entry.standing else ()
    acting = {each.on for each in triggers if any(step.do not in _ONLY_WORDS for step in each.steps)}
    weight += max((_OCCASIONS.get(occasion, 0) for occasion in acting), default=0)
    steps = [step for part in entry.parts if part.kind == "action" for step in part.all_steps()]
    return weight + (2 if any(step.do in _HARMS or step.do in _HEALS for step in steps) else 0)


class Leanings(NamedTuple):
    """What some features ask of their owner: how often they roll or add each skill, and name each kind of attack."""

    skills: Counter[str]
    attacks: Counter[str]
    needs_a_shield: bool


def leanings_of(edition: Edition[Character], keys: Iterable[str]) -> Leanings:
    """What a feature grants counts too."""
    entries = [edition.book[key] for key in keys if key in edition.book]
    granted = [key for entry in entries if entry.standing for key in entry.standing.grants if key in edition.book]
    parts = [part for entry in (*entries, *map(edition.book.__getitem__, granted)) for part in parts_of(entry)]
    whens = [each.when for part in parts for each in part.modifiers if each.when]
    whens += [each.when for part in parts for each in part.triggers if each.when]
    words = [*(part.rides for part in parts), *(test.word for when in whens for test in when.tests if test.wanted)]
    shield = edition.vocabulary.facts["shield"]
    refusals = (test for part in parts for each in part.refused for test in each.when.tests)
    return Leanings(
        Counter(skill for part in parts for skill in set(_skills_in(part)) if skill in SKILLS),
        Counter(word for word in words if word in ("melee", "ranged")),
        any(test.fact is shield and not test.wanted for test in refusals),
    )


def _skills_in(part: Ability[Character]) -> Iterator[str]:
    """Those of its owner, and not of a victim. A check that leads only to words is of no use in a fight."""
    steps = list(part.all_steps())
    if "harmful" in part.tags or (steps and all(step.do in (*_ONLY_WORDS, "check") for step in steps)):
        return
    yield from () if part.is_borne else part.rolls
    own = (step for step in steps if step.do != "resist" and (step.do != "check" or step.to == "me"))
    yield from (skill for step in own for skill in step.rolls)
    yield from ("spellcasting" for step in steps if step.do in _CASTINGS)
    values = [*(step.amount for step in steps), *(modifier.add for modifier in part.modifiers)]
    names = (name.removeprefix("half ") for value in values if value for name in value.names)
    yield from (name.removesuffix(" modifier") for name in names if name.endswith(" modifier"))
