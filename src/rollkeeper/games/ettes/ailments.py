"""The harmful effects that an ability may end, or let a creature ignore."""

from rollkeeper.core.abilities.entries import Ability
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character


def harmful_effects(creature: Character) -> list[str]:
    """A secret one is never named in a question."""
    known = (each for each in creature.effects if not (each.secret or each.lasting))
    return list(dict.fromkeys(each.label for each in known if "harmful" in LIBRARY.tags_of(creature, each)))


def to_pick(actor: Character, ability: Ability[Character]) -> list[str]:
    """Those of the actor's own among which an action chooses, beside its other picks."""
    step = next((each for each in ability.all_steps() if each.do in ("cleanse", "pick_ailment")), None)
    if step is None or step.to != "me":
        return []
    persistent = [each.type for each in actor.persistent if each.needs != "never" and step.do == "cleanse"]
    return [label for label in harmful_effects(actor) if label != step.effect] + persistent
