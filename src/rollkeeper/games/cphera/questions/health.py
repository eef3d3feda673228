"""Legends of Cphera: how long a character lasts, and how long they take to heal."""

from functools import cache, partial
from typing import cast

from rollkeeper.core.amounts import Damage, read_damage
from rollkeeper.core.command import Name
from rollkeeper.core.errors import Refusal
from rollkeeper.dice.notation import Parts
from rollkeeper.dice.protocol import Dice
from rollkeeper.games.cphera.character import Character
from rollkeeper.games.cphera.damage import take_hit
from rollkeeper.games.cphera.damage_types import TYPES, type_named
from rollkeeper.games.cphera.house_rules import HouseRules
from rollkeeper.odds.asking import question
from rollkeeper.odds.blows import Blow
from rollkeeper.odds.inquiry import Answer, Inquiry
from rollkeeper.odds.questions.durations import Hits, WayToRest, nights_to_heal, rounds_to_drop

WOUNDS = ("hp", "sublethal")


@question("odds lasts", 'odds lasts Kara "2d6+3 slashing, 1d8+4 sublethal"')
def lasts(inquiry: Inquiry, name: Name, damage: Hits) -> Answer:
    """Give the number of rounds until someone drops, under the same hits each round, with armor and every save."""
    return rounds_to_drop(inquiry, name, damage, partial(hit, cast(HouseRules, inquiry.state.rules)), WOUNDS)


def hit(rules: HouseRules, text: str) -> Blow[Character]:
    typed = read_damage(text, partial(type_named, also=("lethal", "sublethal", "disease")))
    if {"sublethal", "disease"} & set(typed.types.values()):
        raise Refusal("A hit is sublethal or a disease as a whole, not by the part. Put the word after the dice.")
    sublethal, bypass = typed.default == "sublethal", typed.default == "disease"
    reading = Parts(typed.expression, False, typed.default)
    parts = cache(lambda rolled: tuple((kind if kind in TYPES else "", n) for kind, n in typed.typed(rolled)))

    def land(character: Character, damage: Damage, dice: Dice) -> Character:
        return take_hit(character, damage, rules, dice, sublethal=sublethal, bypass=bypass)

    return Blow(land, lambda dice: parts(dice.read(reading, None, "")))


@question("odds nights", "odds nights Kara")
def nights(inquiry: Inquiry, name: Name) -> Answer:
    """Give the number of nights until someone has all their HP and no sublethal damage, by sleep and by bed rest."""
    return nights_to_heal(inquiry, name, {"sleep": WayToRest(), "bed": WayToRest(("bed",))}, "bleeding")
