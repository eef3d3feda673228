"""Combat, "Combat Mechanics": how an attack is made, and what that does to its target number and its tags."""

from functools import lru_cache

from msgspec.structs import replace

from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.creature import has
from rollkeeper.core.words import spoken
from rollkeeper.dice.protocol import GM_DETAIL, Dice
from rollkeeper.games.ettes import attacks, proficiencies
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attacks import Strike, by_the_book
from rollkeeper.games.ettes.causes import tell_cause
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.damage_types import TYPES
from rollkeeper.games.ettes.skill_checks import stats_among
from rollkeeper.games.ettes.weapon_categories import category_of
from rollkeeper.games.ettes.words.attacks import SWITCHED_TAGS

_RETYPING = frozenset(f"deals_{kind}" for kind in (*TYPES, "pick"))
AIMING_STATS = (
    *("ganging_up", "no_ganging_up", "off_hand_penalty", "no_proficiency_penalty", "dodge_cost", *SWITCHED_TAGS),
    *("no_reaction", "no_dodge", "no_parry", "no_block", *_RETYPING),
)
_EASY_IN_THE_OFF_HAND = ("finesse", "brawl")
_PENALIZED = frozenset(("ganging_up", "off_hand", "unproficient"))
_NUMBERS = ("weapon_dice=", "weapon_die=", "weapon_bonus=", "rolled_dice=")


def aimed(attacker: Character, strike: Strike, hexes: int, dice: Dice) -> Strike:
    """With the changes for ganging up, the off hand, proficiency and range."""
    if attacker.kit:
        strike = described(attacker, _with_circumstances(attacker, strike, hexes, dice), Level.NORMAL, dice)
    elif not (hexes or strike.situation.tags & _PENALIZED):
        return strike
    situation, weapon = strike.situation, strike.weapon
    now, tags = situation.of(attacker, strike.skill), situation.tags
    is_easy = by_the_book(attacker) and category_of(weapon) in _EASY_IN_THE_OFF_HAND
    off_hand = "off_hand" in tags and not is_easy
    changes = [("ganging up", attacks.GANGING_UP if "ganging_up" in tags else 0)]
    if off_hand:
        changes += _penalty("off hand", "off_hand_penalty", -attacks.OFF_HAND, now)
    if "unproficient" in tags:
        changes += _penalty("no proficiency", "no_proficiency_penalty", -attacks.UNPROFICIENT, now)
    if hexes and weapon.range:
        changes.append(("range", attacks.range_change(range_of(now, weapon.range), hexes)))
    return replace(strike, situation=situation.plus(*changes))


def range_of(now: Circumstances[Character], usual: int) -> int:
    return max(1, LIBRARY.total("range", usual, now).value)


def _penalty(reason: str, stat: str, usual: int, now: Circumstances[Character]) -> list[tuple[str, int]]:
    terms = LIBRARY.total(stat, usual, now).terms
    return [(reason, -usual), *((spoken(term.label), -term.amount) for term in terms)]


def _with_circumstances(attacker: Character, strike: Strike, hexes: int, dice: Dice) -> Strike:
    """With the tags that follow from the sheet, from abilities and from the state of the target."""
    target, weapon, now = strike.situation.other, strike.weapon, strike.situation.of(attacker, strike.skill)
    tags = set(strike.situation.tags)
    if not proficiencies.can_wield(attacker, weapon):
        tags.add("unproficient")
    if weapon.range and hexes > weapon.range:
        tags.add("beyond_range")
    if target and (has(attacker, "invisible") or _is_oblivious(target)):
        tags.add("unaware")
    if LIBRARY.why("ganging_up", now):
        tags.add("ganging_up")
    if "ganging_up" in tags and (term := LIBRARY.why("no_ganging_up", now)):
        tags.remove("ganging_up")
        tell_cause(f"Ganging up gives {attacker.name} nothing", term, [attacker, *filter(None, [target])], dice)
    return replace(strike, situation=replace(strike.situation, tags=frozenset(tags)))


def _is_oblivious(target: Character) -> bool:
    is_blind = "blind" in LIBRARY.in_force(target).labels
    return is_blind or target.status != "up" or bool(LIBRARY.why("helpless", Circumstances(target)))


def described(attacker: Character, strike: Strike, level: Level, dice: Dice) -> Strike:
    """With the type of damage, the tags and the weapon's numbers that the abilities now in play give it."""
    strike = _retyped(attacker, strike, dice)
    now = strike.situation.of(attacker, strike.skill)
    terms = dict(attacks.damage_terms(attacker, strike, Level.NORMAL))
    numbers = (
        attacks.own_dice(attacker, strike),
        attacks.die_of(attacker, strike, level).value,
        sum(terms.values()),
        attacks.damage_dice(attacker, strike, level)[0],
    )
    switched = tuple([tag for tag in SWITCHED_TAGS if LIBRARY.applying(tag, now)])
    return replace(strike, situation=replace(strike.situation, tags=_with(strike.situation.tags, switched, numbers)))


@lru_cache(maxsize=4096)
def _with(tags: frozenset[str], switched: tuple[str, ...], numbers: tuple[int, ...]) -> frozenset[str]:
    """These numbers take the place of any earlier ones."""
    kept = frozenset(tag for tag in tags if not tag.startswith(_NUMBERS))
    return kept.union(switched, (f"{word}{number}" for word, number in zip(_NUMBERS, numbers, strict=True)))


def _retyped(attacker: Character, strike: Strike, dice: Dice) -> Strike:
    """Ruling: of several changes of type, a picked one holds, and of those the latest."""
    if not stats_among(_RETYPING, attacker, strike.situation):
        return strike
    now = strike.situation.of(attacker, strike.skill)
    changes = [(kind, effect) for kind in TYPES for _, effect in LIBRARY.applying(f"deals_{kind}", now)]
    changes += [(effect.pick, effect) for _, effect in LIBRARY.applying("deals_pick", now) if effect.pick in TYPES]
    if not changes or changes[-1][0] == strike.weapon.type:
        return strike
    kind, effect = changes[-1]
    line = f"{attacker.name}'s attack deals {kind}, for {spoken(effect.label)}."
    dice.say(line, attacker, *[GM_DETAIL] if effect.secret else [])
    weapon = replace(strike.weapon, type=kind)
    tags = strike.situation.tags.difference(attacks.type_tags(strike.weapon)).union(attacks.type_tags(weapon))
    return replace(strike, weapon=weapon, situation=replace(strike.situation, tags=tags))
