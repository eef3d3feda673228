"""Actions of Opportunity: a foe may attack whoever is Open, and a hit foils the action that left them so."""

from typing import cast

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.actions import assess, take
from rollkeeper.core.board import walking
from rollkeeper.core.board.board import Board, board_of
from rollkeeper.core.board.movement import Answer, Threats
from rollkeeper.core.offers import accepted
from rollkeeper.core.sides import are_opposed
from rollkeeper.dice.protocol import GM_ONLY
from rollkeeper.games.cphera.action_points import strain_of
from rollkeeper.games.cphera.attacks import Strike
from rollkeeper.games.cphera.character import Character
from rollkeeper.games.cphera.gear import UNARMED
from rollkeeper.games.cphera.play import Play
from rollkeeper.games.cphera.points import ACTIONS, OPPORTUNITY_ATTACK
from rollkeeper.games.cphera.reach import guarding_weapon, threatened_by


def threats(scene: Play, board: Board, name: str) -> Threats:
    living = (cast(Character, board.creatures[other]) for other in board.living())
    foes = (each for each in living if are_opposed(each, board.creatures[name]))
    return {foe.name: hexes for foe in foes if (hexes := threatened_by(board, foe, name))}


def offer_attack(scene: Play, name: str, foe: str, answer: Answer) -> bool:
    """False if the foe could not make one, as with too few AP. One that has begun to roll is not judged again."""
    weapon = guarding_weapon(scene[foe])
    attempt = Attempt(foe, OPPORTUNITY_ATTACK, name, details=Strike(weapon or UNARMED))
    assessment, has_begun = assess(scene, attempt), walking.has_begun(scene, foe, OPPORTUNITY_ATTACK)
    if not has_begun:
        if weapon is None:
            return False
        if assessment.objections:
            scene.dice.say(f"{foe} gets no Action of Opportunity. {assessment.objections[0].reason}", GM_ONLY)
            return False
    # An answer that was given is read again, so that it keeps its place among the rolls.
    if not has_begun or ACTIONS.standing_order(scene[foe], OPPORTUNITY_ATTACK) == "ask":
        what, price = f"attack {name}", assessment.price
        if strain := strain_of(scene[foe], dict(price).get("ap", 0)):
            what += f", and take {strain} sublethal for strain"
        if answer == "skip" or (
            answer is None and accepted(ACTIONS, scene[foe], OPPORTUNITY_ATTACK, what, price, (), scene.dice) is None
        ):
            scene.dice.say(f"{name} is Open to {foe}, who lets it pass.", scene[foe], scene[name])
            return True
    scene.dice.announce(f"{name} is Open, and {foe} takes an Action of Opportunity.", scene[foe], scene[name])
    if take(scene, attempt)["hit"]:
        scene.foiled |= {name}
    return True


def was_hit(scene: Play, name: str) -> bool:
    """Whether an Action of Opportunity has hit the creature since this was last asked."""
    is_foiled, scene.foiled = name in scene.foiled, scene.foiled - {name}
    return is_foiled


def present_an_opening(scene: Play, name: str, answer: Answer) -> bool:
    """Where the creature stands. True if it is hit. Ruling: outside a fight nobody is on guard, unless the GM says."""
    board = board_of(scene)
    if board is not None and name in board and (scene.in_fight(name) or answer == "take"):
        foes = [foe for foe, hexes in threats(scene, board, name).items() if board.places[name] in hexes]
        walking.provoke(scene, name, foes, answer)
    walking.finish_provoked(scene, name, answer)
    return was_hit(scene, name)
