"""Immunity to effects, and Status Effects, "Diminishing Returns"."""

from msgspec.structs import replace

from rollkeeper.core.abilities.in_force import Term
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.creature import bears
from rollkeeper.core.effects import Effect, span_of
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


def is_immune(character: Character, effect: Effect, deed: Circumstances[Character] | None, dice: Dice) -> bool:
    """Whether an ability keeps an effect off it, which is then said. The GM's own effect comes from no `deed`."""
    edition, tags = LIBRARY.of(character), LIBRARY.tags_of(character, effect)
    ability = edition.borne(effect.label)
    is_of_a_spell = ability and ability.entry and edition.book.headings[ability.entry].kind == "spell"
    if is_of_a_spell or (deed and "magical" in deed.tags):
        tags |= {"magical"}
    if cause := ability and LIBRARY.why("immune", Circumstances(character, deed and deed.me, tags)):
        tell_immunity(character, effect.label, cause, dice)
    return bool(cause)


def admitted(character: Character, effect: Effect, deed: Circumstances[Character], dice: Dice) -> Effect | None:
    """What is left of an ability's effect after immunity and diminishing returns."""
    if not bears(character):
        return effect
    if is_immune(character, effect, deed, dice):
        return None
    # Ruling: nobody grows immune to what they bring on themselves, as the paralyzed fall prone.
    diminishes = LIBRARY.of(character).with_book and deed.me.name != character.name
    condition = counted_as(character, effect.label) if diminishes else ""
    times, timer = character.suffered.count(condition), effect.timer
    if times > 1:
        line = f"Diminishing returns: {character.name} has been {condition} twice in this fight, and is immune to it."
        dice.announce(line, character, kind=Happening.NOTE)
        return None
    # Ruling: what lasts until someone's next turn is as short as it can be.
    if not times or timer is None or (timer.who and timer.follows == "creature"):
        return effect
    if (rounds := divide(timer.rounds, 2)) < timer.rounds:
        halved = f"lasts {span_of(rounds)}, half of {span_of(timer.rounds)}"
        dice.say(f"Diminishing returns: {character.name} has been {condition} before, so it {halved}.", character)
    return replace(effect, timer=replace(timer, rounds=rounds))
