"""The buttons of a creature's sheet that bear on one other creature, with that one filled in as their target."""

from rollkeeper.core.creature import C
from rollkeeper.core.panel import Action, Offers
from rollkeeper.core.repertoire import COMMON, Repertoire
from rollkeeper.core.sides import are_opposed
from rollkeeper.core.state import R


def actions_on(own: Repertoire[C, R], target: str) -> list[Action]:
    """The hostile ones for an opponent, and the others for a friend. Only the attack is there when it is forbidden."""
    is_opponent = are_opposed(own.scene[target], own.creature)
    found = []
    for ability in sorted(own.abilities, key=lambda each: (each.key != "attack", own.place_of(each), each.name)):
        if ability.target == "none" or ("hostile" in ability.tags) != is_opponent or own.area(ability):
            continue
        judged = (own.judge(attempt) for attempt in own.attempts(ability) if attempt.target == target)
        options = [option for option in judged if own.is_offered(option, ability)]
        call = own.call_for(ability, target)
        if ability.key == "attack":
            buttons = own.panel.actions(own.creature, Offers(options), fighting=own.scene.in_fight(own.name))
            attacks = (each for each in buttons if each.command == call.command)
            found += [each._replace(args={**each.args, **call.args}, key="") for each in attacks]
        elif (is_opponent or own.place_of(ability) is not COMMON) and any(not each.objection for each in options):
            found.append(Action(ability.name, call.command, call.args))
    return found
