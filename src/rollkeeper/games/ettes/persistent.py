"""Persistent damage: it lands as its victim's turn ends, and then one check may end it."""

from msgspec.structs import replace

from rollkeeper.core.abilities.in_force import Term
from rollkeeper.core.abilities.vocabulary import NO_TAGS
from rollkeeper.core.bearing import end_where
from rollkeeper.core.creature import has
from rollkeeper.core.words import counted
from rollkeeper.dice.events import Happening
from rollkeeper.dice.notation import Total, bounds, parse
from rollkeeper.dice.protocol import Dice, Purpose
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character, Persistent
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.contests import roll_check
from rollkeeper.games.ettes.damage import Hit
from rollkeeper.games.ettes.damage_types import ALL_TYPES, tags_of_type
from rollkeeper.games.ettes.harm import land_hit
from rollkeeper.games.ettes.health import recompute
from rollkeeper.games.ettes.immunity import tell_immunity
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skill_checks import Situation, after_check, ask_skill
from rollkeeper.games.ettes.skills import divide

# Ruling: Endurance ends persistent damage of a type that the book does not list.
ENDED_BY = dict.fromkeys(ALL_TYPES, "endurance") | dict.fromkeys(("fire", "ice", "acid"), "agility")
_TICK = Hit(frozenset(("damage", "persistent", "bypass")))
_MAGICAL_TICK = Hit(_TICK.tags | {"magical"})


def _minimum(persistent: Persistent) -> int:
    return bounds(parse(persistent.amount), True)[0] or 0


def halved(persistent: Persistent) -> Persistent:
    """
    >>> halved(Persistent("fire", "1d6 + 1")).amount, halved(Persistent("fire", "5")).amount
    ('(1d6 + 1) / 2', '3')
    """
    amount = persistent.amount
    return replace(
        persistent, amount=str(divide(int(amount), 2)) if amount.isdecimal() else parse(f"({amount})/2").text
    )


def doubled(persistent: Persistent) -> Persistent:
    amount = persistent.amount
    return replace(persistent, amount=str(int(amount) * 2) if amount.isdecimal() else parse(f"({amount})*2").text)


def plus(persistent: Persistent, more: str) -> Persistent:
    """
    >>> plus(Persistent("fire", "2"), "1").amount, plus(Persistent("fire", "1d4"), "2").amount
    ('3', '1d4 + 2')
    """
    total = parse(f"{persistent.amount} + {more}")
    lowest, highest = bounds(total, True)
    return replace(persistent, amount=str(max(0, lowest or 0)) if lowest == highest else total.text)


def of_type(character: Character, kind: str) -> Persistent | None:
    return next((each for each in character.persistent if each.type == kind), None)


def immunity_to(character: Character, kind: str, tags: frozenset[str] = NO_TAGS) -> Term | None:
    return LIBRARY.why("immune", Hit(_TICK.tags | tags).on(character, kind))


def afflict(character: Character, new: Persistent, dice: Dice, tags: frozenset[str] = NO_TAGS) -> Character:
    """Of one type, only the higher minimum stays. Ruling: on a tie, the one that was there, unless that is timed."""
    if character.status == "dead":
        dice.announce(f"{character.name} is dead already.", character)
        return character
    if cause := immunity_to(character, new.type, tags):
        tell_immunity(character, f"persistent {new.type}", cause, dice)
        return character
    new, old = replace(new, magical="magical" in tags), of_type(character, new.type)
    if old is not None and _outdoes(old, new):
        dice.say(f"{character.name} keeps {old.amount} persistent {old.type}, as its minimum is no lower.", character)
        return character
    public = f"{character.name} suffers persistent {new.type}."
    dice.tell(
        Happening.EFFECT_BEGINS,
        f"{character.name} suffers {new.amount} persistent {new.type}{_terms_of(new)}.",
        character,
        public=public,
    )
    return replace(character, persistent=(*relieved(character, new.type).persistent, new))


def _outdoes(old: Persistent, new: Persistent) -> bool:
    if _minimum(old) != _minimum(new):
        return _minimum(old) > _minimum(new)
    return not old.rounds or 0 < new.rounds <= old.rounds


def _terms_of(persistent: Persistent) -> str:
    terms = f" for {counted(persistent.rounds, 'round')} at most" if persistent.rounds else ""
    if persistent.tied:
        terms += f" while {persistent.tied} lasts"
    if persistent.needs != "normal":
        terms += (
            ", which no check ends"
            if persistent.needs == "never"
            else f", which takes a {persistent.needs} success to end"
        )
    return terms


def relieved(character: Character, kind: str) -> Character:
    return replace(character, persistent=tuple(each for each in character.persistent if each.type != kind))


def ended(scene: Play, character: Character, kind: str) -> Character:
    """Without this persistent damage, and without any effect that is linked to it."""
    scene.dice.announce(f"{character.name}'s persistent {kind} ends.", character, kind=Happening.EFFECT_ENDS)
    over, after = of_type(character, kind), relieved(character, kind)
    return end_where(scene, after, lambda effect: effect.label == over.tied) if over and over.linked else after


def without_orphans(scene: Play, character: Character) -> Character:
    """What was tied to an effect ends with it."""
    for each in character.persistent:
        if each.tied and not has(character, each.tied):
            character = ended(scene, character, each.type)
    return character


def treatable(character: Character) -> list[str]:
    return [each.type for each in character.persistent if each.needs != "never"]


def passes_against(scene: Play, name: str, persistent: Persistent) -> bool:
    kind, need = persistent.type, Level[persistent.needs.upper()]
    tags = tags_of_type(kind) - {"physical"} | {"save", "persistent"}
    situation = Situation(need=need, tags=tags | {"magical"} if persistent.magical else tags)
    key, words = f"recover:{kind}", f"{{}} check against {kind}"
    if scene[name].kit:
        return roll_check(scene, name, ENDED_BY[kind], situation, key, words) >= need
    level = scene.dice.read(*ask_skill(scene[name], ENDED_BY[kind], scene.rules, situation, key, words))
    if (after := after_check(scene[name], ENDED_BY[kind], situation, scene.dice)) is not scene[name]:
        scene.put(recompute(after, scene.rules, scene.dice))
    return level >= need


def suffer(scene: Play, name: str) -> None:
    """Ruling: armor never meets persistent damage. No check is rolled against what has run its course."""
    for each in scene[name].persistent:
        if each not in scene[name].persistent:
            continue
        purpose = Purpose(f"persistent:{each.type}", f"persistent {each.type}")
        amount = max(0, scene.dice.read(Total(parse(each.amount), True), scene[name], purpose))
        land_hit(scene, name, ((each.type, amount),), _MAGICAL_TICK if each.magical else _TICK, own_turn=True)
        if each not in scene[name].persistent:
            continue
        if each.rounds == 1 or (each.needs != "never" and passes_against(scene, name, each)):
            scene.put(ended(scene, scene[name], each.type))
        elif each.rounds:
            shorter = (replace(one, rounds=one.rounds - 1) if one == each else one for one in scene[name].persistent)
            scene.put(replace(scene[name], persistent=tuple(shorter)))
