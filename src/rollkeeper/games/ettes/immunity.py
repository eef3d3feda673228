"""Immunity to effects, and Status Effects, "Diminishing Returns"."""

from msgspec.structs import replace

from rollkeeper.core.abilities.in_force import Term
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.creature import bears
from rollkeeper.core.effects import Effect, span_of
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_DETAIL, GM_ONLY, Dice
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


def _immunity(character: Character, effect: Effect, deed: Circumstances[Character] | None) -> Term | None:
    """The ability that keeps an effect off it. The GM's own effect comes from no `deed`."""
    edition, tags = LIBRARY.of(character), LIBRARY.tags_of(character, effect)
    ability = edition.borne(effect.label)
    is_of_a_spell = ability and ability.entry and edition.book.headings[ability.entry].kind == "spell"
    if is_of_a_spell or (deed and "magical" in deed.tags):
        tags |= {"magical"}
    return LIBRARY.why("immune", Circumstances(character, deed and deed.me, tags)) if ability else None


def _times_suffered(character: Character, effect: Effect, deed: Circumstances[Character] | None) -> int:
    """Ruling: this does not count for the GM's own effect, nor for what one brings on oneself, such as a fall."""
    diminishes = deed and LIBRARY.of(character).with_book and deed.me.name != character.name
    return character.suffered.count(counted_as(character, effect.label)) if diminishes else 0


def is_immune(
    character: Character, effect: Effect, deed: Circumstances[Character] | None, dice: Dice, *, forced: bool = False
) -> bool:
    """Whether an ability or diminishing returns keep an effect off it, which is then said."""
    if not bears(character):
        return False
    if (cause := _immunity(character, effect, deed)) and forced:
        line = f"The GM allows it: {character.name} is immune to {effect.label}, by {cause.label}."
        dice.tell(Happening.OVERRULE, line, GM_ONLY)
        return False
    if cause:
        tell_immunity(character, effect.label, cause, dice)
        if deed is None:
            dice.say("The GM can give it all the same, by forcing the command.", GM_ONLY)
        return True
    if is_inured := _times_suffered(character, effect, deed) > 1:
        condition = counted_as(character, effect.label)
        line = f"Diminishing returns: {character.name} has been {condition} twice in this fight, and is immune to it."
        dice.announce(line, character, kind=Happening.NOTE)
    return is_inured


def admitted(character: Character, effect: Effect, deed: Circumstances[Character], dice: Dice) -> Effect | None:
    """What is left of an ability's effect after immunity and diminishing returns."""
    if not bears(character):
        return effect
    if is_immune(character, effect, deed, dice):
        return None
    if "magical" in deed.tags and effect.label in LIBRARY.content.borne:
        effect = replace(effect, notes=(*effect.notes, "magical"))
    times, timer = _times_suffered(character, effect, deed), effect.timer
    # Ruling: what lasts until someone's next turn is as short as it can be.
    if not times or timer is None or (timer.who and timer.follows == "creature"):
        return effect
    if (rounds := divide(timer.rounds, 2)) < timer.rounds:
        condition = counted_as(character, effect.label)
        halved = f"lasts {span_of(rounds)}, half of {span_of(timer.rounds)}"
        dice.say(f"Diminishing returns: {character.name} has been {condition} before, so it {halved}.", character)
    return replace(effect, timer=replace(timer, rounds=rounds))
