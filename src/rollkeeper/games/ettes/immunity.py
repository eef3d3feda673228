"""Immunity to effects, and Status Effects, "Diminishing Returns"."""

from msgspec.structs import replace

from rollkeeper.core.abilities.in_force import Term
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.creature import bears
from rollkeeper.core.effects import Effect
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_DETAIL, Dice
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.skills import divide


def tell_immunity(character: Character, what: str, cause: Term, dice: Dice) -> None:
    """Players see that it had no effect on a foe, and never why."""
    line = f"{character.name} is immune to {what}, by {cause.label}."
    about = (character, GM_DETAIL) if cause.secret else (character,)
    dice.say(line, *about, public=f"{character.name} is unaffected.")


def counted_as(character: Character, label: str) -> str:
    """The harmful condition under which diminishing returns count an effect, if there is one."""
    ability = LIBRARY.of(character).borne(label)
    if ability is None or "undiminished" in ability.tags:
        return ""
    condition = LIBRARY.content.borne.get(ability.like or label)
    return condition.key if condition and "harmful" in condition.tags else ""


def is_inured(character: Character, label: str, *, borne: bool = False) -> bool:
    """Whether diminishing returns give it Advantage against a condition, which it may have `borne` already."""
    return LIBRARY.of(character).with_book and character.suffered.count(counted_as(character, label)) > borne


def admitted(character: Character, effect: Effect, deed: Circumstances[Character], dice: Dice) -> Effect | None:
    """What is left of an ability's effect after immunity and diminishing returns."""
    if not bears(character):
        return effect
    edition = LIBRARY.of(character)
    ability = edition.borne(effect.label)
    tags = LIBRARY.tags_of(character, effect)
    if "magical" in deed.tags or (ability and ability.entry and edition.book.headings[ability.entry].kind == "spell"):
        tags |= {"magical"}
    if cause := LIBRARY.why("immune", Circumstances(character, deed.me, tags)):
        tell_immunity(character, effect.label, cause, dice)
        return None
    condition = counted_as(character, effect.label) if edition.with_book else ""
    times, timer = character.suffered.count(condition), effect.timer
    if times > 1:
        line = f"Diminishing returns: {character.name} has been {condition} twice in this fight, and is immune to it."
        dice.announce(line, character, kind=Happening.NOTE)
        return None
    return replace(effect, timer=replace(timer, rounds=divide(timer.rounds, 2))) if times and timer else effect
