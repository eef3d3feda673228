"""Varied fights for the forecast's tests, as lines that a GM could type."""

import random
from contextlib import suppress
from pkgutil import resolve_name
from unittest.mock import patch

from rollkeeper import Campaign, Refusal
from rollkeeper.core.house_rules import house_rules
from rollkeeper.forecast.tactics import tactics_of
from rollkeeper.games import find_game

OF_THE_BOOK = ("abilities", "spell_scaling", "dodge_spells", "mythic_perks", "class_skill_bundles")
"""The quick tables hold none of the book's entries, so these fights leave its house rules alone."""
GAMES = ("ettes", "cphera")


def model_of(game):
    return resolve_name(tactics_of(find_game(game)).tables_at)


def table(game, *lines, seed=0):
    campaign = Campaign.scratch(game, seed=seed)
    for line in lines:
        campaign.do(line)
    return campaign


def _ettes_fields(rng):
    skills = " ".join(f"{skill}={rng.choice((30, 50, 65))}" for skill in ("agility", "endurance", "medicine"))
    weapon = rng.choice(("d4", "d6", "shortbow", '"ember: d4 spell fire"', "3"))
    gear = rng.choice(("", "", "armor=light", "shield=small", "size=large", "resist_fire=2", "legendary_actions=1"))
    reaction = rng.choice(("best", "best", "none", "dodge", "parry", "block", "ask"))
    melee = rng.choice((40, 50, 70))
    return f"melee={melee} ranged=55 spellcasting=60 {skills} weapon={weapon} {gear} reaction={reaction}"


def _cphera_fields(rng):
    abilities = f"strength={rng.randint(0, 4)} endurance={rng.randint(2, 5)} agility={rng.randint(2, 5)}"
    weapon = rng.choice(("knife", "club", "dagger", "unarmed", "handaxe", '"sling: 1d4 bludgeoning ranged"'))
    armor = rng.choice(("", "", "armor_slashing=1/sublethal", "armor_piercing=1/bleeding", "armor_bludgeoning=1/both"))
    return f"{abilities} speed={rng.choice((3, 4, 4, 8))} attack_bonus=4 heal_bonus=8 weapon={weapon} {armor}"


_EVENTS = {
    "ettes": (
        "damage {a} 1d2 fire --persistent",
        "effect {a} prone",
        "effect {a} asleep --rounds 2",
        "effect {a} stunned --rounds 1",
        "effect {a} blessed melee=+20 --rounds 2",
        "effect {a} frightened --source {b}",
        "effect {a} troll regeneration=1 --lasting",
        "heal {a} 3 --temporary",
        "act {a} flow-state",
        "act {a} total-defense",
    ),
    "cphera": (
        "damage {a} 1 bleeding",
        "damage {a} 3 --sublethal --bypass",
        "effect {a} prone",
        "effect {a} stunned --rounds 1",
        "effect {a} flat-footed --rounds 2",
        "effect {a} vigor endurance=+2 --rounds 2",
        "spend {a} 2",
        "set {a} hp=0",
    ),
}
_ANY_GAME = ("attack {a} {b}", "next", "next", "damage {a} 2", "fight move {a} --after {b}")


def random_fight(game, seed, players, foes, most_hp, *, begun=None):
    """A campaign, perhaps in mid-fight with wounds and effects, and each side's tactics as arguments of `forecast`."""
    rng = random.Random(f"{game} {seed}")
    campaign = table(game, seed=seed)
    for rule in house_rules(find_game(game).rules_type()).values():
        if rule.key not in OF_THE_BOOK:
            campaign.do(f"rule {rule.key} {rng.choice(rule.options)}")
    fields = _ettes_fields if game == "ettes" else _cphera_fields
    sides = [[f"Hero{letter}" for letter in "ABCDEF"[:players]], [f"Foe{letter}" for letter in "ABCDEF"[:foes]]]
    for foe, names in enumerate(sides):
        for name in names:
            campaign.do(f"add {name} max_hp={rng.randint(most_hp // 2, most_hp)} {fields(rng)} {'--foe' * foe}")
    if rng.random() < 0.7 if begun is None else begun:
        campaign.do("fight start" + rng.choice(("", "", " --surprise foes")))
    for _ in range(rng.randint(0, 5)):
        a, b = map(rng.choice, rng.sample(sides, 2))
        with suppress(Refusal):
            campaign.do(rng.choice((*_EVENTS[game], *_ANY_GAME)).format(a=a, b=b) + " --dice auto")
    drawn = [[name for name in tactics_of(find_game(game)).meanings if rng.random() < 0.4] for _ in sides]
    tactics = [",".join(name for name in names if name in model_of(game).coverage.tactics) for names in drawn]
    return campaign, dict(zip(("tactics", "foe_tactics"), tactics, strict=True))


def by_the_engine(campaign, **args):
    """The exact forecast with no tables, from every outcome of the ordinary commands."""
    with patch.object(tactics_of(find_game(campaign.game)), "tables_at", None):
        return campaign.call("forecast", method="exact", **args).result


def figures(result):
    """Each figure of a forecast as a share."""
    found = {key: result[key] for key in ("win", "lose", "endless", "any_drop", "any_death", "all_dead")}
    for each in result["creatures"]:
        found |= {f"{each['name']}.{key}": each[key] for key in ("drop", "death")}
        found[f"{each['name']}.hp"] = each["hp"] / each["max_hp"]
    if result["rounds"]:
        ends = 1 - result["endless"]
        for last in (1, 2, 4, 8):
            found[f"over by {last}"] = ends * sum(p for n, p in result["rounds"]["odds"].items() if int(n) <= last)
    return found


def disagreements(truth, sample, sigmas=4.5):
    """The figures that are further apart than chance allows. A share's variance is at most p(1 - p)."""
    fights = 1 / sum(1 / result["fights"] for result in (truth, sample) if not result["exact"])
    ours, theirs = figures(truth), figures(sample)
    return {
        key: (share, theirs.get(key, 0))
        for key, share in ours.items()
        if abs(share - theirs.get(key, 0)) > sigmas * (max(0, share * (1 - share)) / fights) ** 0.5 + 3 / fights
    }
