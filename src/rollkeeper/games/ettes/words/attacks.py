"""The words for attacks, reactions and weapons."""

from functools import partial

from msgspec import Struct

from rollkeeper.core.abilities.vocabulary import (
    Circumstances,
    Fact,
    Kind,
    Knows,
    Occasion,
    Quantity,
    Routine,
    Stat,
    Vocabulary,
)
from rollkeeper.core.creature import OwnCreature
from rollkeeper.core.effects import Effect
from rollkeeper.games.ettes.damage_types import TYPES
from rollkeeper.games.ettes.skills import modifier
from rollkeeper.games.ettes.weapon_categories import CATEGORIES, HANDS, PROFICIENCIES, category_of
from rollkeeper.games.ettes.words.advancement import TierName

DEFENSES = ("dodge", "parry", "block")
SWITCHED_TAGS = ("magical", "sneak", "no_sneak", "unaware")
"""Each is also a switch, which gives an attack that tag."""
UNARMED_DIE = 6

_OF_THE_ROLL = Stat("", Knows.ROLL, rolled=True, low=-1000, high=1000)
_SWITCH = Stat("", Knows.ROLL, "switch", rolled=True)
_STANDING_SWITCH = Stat("", form="switch")


class FlowActionFacts(Struct, frozen=True, forbid_unknown_fields=True):
    """`category` is a weapon's, `one_handed`, `two_handed`, `shield` or another that only `grants` give.

    `flow` is its price, and `only` keeps it to melee or to ranged weapons.
    """

    category: str
    flow: int = 0
    only: str = ""


class TierBonusFacts(Struct, frozen=True, forbid_unknown_fields=True):
    category: str
    tier: TierName


def _number_in_tags(word: str, now: Circumstances[OwnCreature], _effect: Effect) -> int:
    """An attack carries its weapon's numbers among its tags. Elsewhere they are those of the first weapon."""
    for tag in now.tags:
        if tag.startswith(f"{word}="):
            return int(tag.partition("=")[2])
    who = now.me
    weapon = next(iter(who.sheet.weapons), None)
    if word == "weapon_die":
        return int(weapon.sides) if weapon else UNARMED_DIE
    if word == "weapon_dice":
        return int(who.tier if weapon is None or weapon.count is None else weapon.count)
    return modifier(max(who.skill("ranged" if weapon and weapon.kind == "ranged" else "melee"), who.skill("agility")))


def _wields(who: OwnCreature, category: str, *_: object) -> bool:
    """Whether its first weapon is of this category. One whose weapons are replaced wields none."""
    if who.kit and "natural_weapon" in who.kit.in_force(who.effects).modifiers["own"]:
        return False
    return category == (category_of(who.sheet.weapons[0]) if who.sheet.weapons else "brawl")


def _shield_reduction(now: Circumstances[OwnCreature], _effect: Effect) -> int:
    return int(now.me.sheet.shield.reduction) if now.me.sheet.shield else 0


WORDS: Vocabulary[OwnCreature] = Vocabulary(
    stats={
        "damage": Stat(
            "Extra damage on its attacks: a number or dice, with a type if it has one.", Knows.ROLL, "dice", rolled=True
        ),
        "damage_dice": Stat("More dice of its weapon, or fewer.", Knows.ROLL, rolled=True, low=-20, high=20),
        "flow_earned": Stat("A change to the Flow that its hits and reactions earn.", Knows.ROLL, spent=True),
        "deflects": Stat("", Knows.ROLL, "switch"),
        # The points of armor and DR that a hit ignores.
        "ignore_dr": _OF_THE_ROLL,
        # What a critical multiplies the damage by, and the whole damage after that.
        **dict.fromkeys(("critical_multiplier", "whole_damage"), _OF_THE_ROLL),
        # The sides of the weapon's die, and how many sizes it grows.
        **dict.fromkeys(("weapon_die", "die_steps"), _OF_THE_ROLL),
        # A hit rolls no damage; it rolls dice and adds nothing; it misses after all.
        **dict.fromkeys(("no_damage", "no_bonuses", "averted"), _SWITCH),
        # The weapon deals that type, or the one that was picked.
        **{f"deals_{kind}": _SWITCH for kind in (*TYPES, "pick")},
        # The target may not react so.
        **{f"no_{reaction}": _SWITCH for reaction in ("reaction", *DEFENSES)},
        # The RP that a Dodge of this attack costs on top.
        "dodge_cost": _OF_THE_ROLL,
        # The attack counts as ganging up, or cannot.
        **dict.fromkeys(("ganging_up", "no_ganging_up", *SWITCHED_TAGS), _SWITCH),
        # What the off hand, and a weapon without proficiency, take off the target.
        **dict.fromkeys(("off_hand_penalty", "no_proficiency_penalty"), _OF_THE_ROLL),
        # The die of a melee weapon that stands in for all that it carries.
        "natural_weapon": Stat(""),
        # Flow Actions may go with its Reaction Attacks; it may use none.
        **dict.fromkeys(("flow_on_reactions", "no_flow_actions"), _STANDING_SWITCH),
        # It is proficient with that, or with what was chosen.
        **{f"proficient_{word}": Stat("", Knows.NOTHING, "switch") for word in (*PROFICIENCIES, "pick")},
    },
    facts={
        "shield": Fact(lambda who, *_: who.sheet.shield),
        "armored": Fact(lambda who, *_: who.sheet.armor),
        "armed": Fact(lambda who, *_: who.sheet.weapons),
        "wields": Fact(_wields, words=CATEGORIES),
    },
    quantities={
        # The dice that the weapon rolls, their sides, and the skill's modifier that it adds.
        **{
            word: Quantity(partial(_number_in_tags, word), Knows.ROLL)
            for word in ("weapon_dice", "weapon_die", "weapon_bonus")
        },
        "shield dr": Quantity(_shield_reduction, Knows.NOTHING),
    },
    tags=(
        *("melee", "ranged", "spell", "flat", "harmless", "basic", "nimble", "parry", "shielded", "counter"),
        *("against:spell", "against:reaction_attack", "against:critical"),
        # Of the weapon. A `natural` one stands in for those on the sheet.
        *(f"weapon:{category}" for category in CATEGORIES),
        *(*HANDS.values(), "unarmed", "natural", "physical"),
        # Of how the attack is made. An `extra` one comes from a step, and a `bare` one adds nothing to its dice.
        *("ganging_up", "off_hand", "unproficient", "beyond_range", "extra", "bare", "advantage", "no_flow"),
        *SWITCHED_TAGS,
        # Of how it came out.
        *(f"reaction:{reaction}" for reaction in (*DEFENSES, "riposte", "intercept")),
        *("avoided", "killed"),
        # Of a Flow Action that may be taken out of turn.
        "any_turn",
    ),
    routines={
        "attack": Routine((), ("modifier", "among"), aimed=True, acted=True),
        "strike": Routine((), ("to", "source", "modifier", "tags", "action", "rolls", "amount", "type")),
        "weapon_damage": Routine((), ("to", "amount", "double", "halve")),
    },
    occasions=dict.fromkeys(
        ("attacks", "is_attacked", "reacts", "would_be_hit", "misses", "is_missed"), Occasion(has_other=True)
    ),
    moments=("success", "hit", "dealt", "missed", "attacked", "defending", "reacted", "parried"),
    kinds={
        "flow_action": Kind("Flow Actions", FlowActionFacts),
        "tier_bonus": Kind("weapon tier bonuses", TierBonusFacts),
    },
)
