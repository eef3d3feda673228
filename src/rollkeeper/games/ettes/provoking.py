"""Combat, "Reaction Attacks": who is provoked on the map, and what they may do about it."""

from collections.abc import Callable, Iterable
from typing import cast

from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Attempt, Resolution
from rollkeeper.core.abilities.triggers import circumstances, deeper
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.actions import assess, take
from rollkeeper.core.bearing import use_up
from rollkeeper.core.board import walking
from rollkeeper.core.board.board import Board
from rollkeeper.core.board.movement import Answer, Threats, answer_in
from rollkeeper.core.board.paths import touching, within_sight
from rollkeeper.core.board.spacing import Spacing, spacing_of
from rollkeeper.core.offers import accepted
from rollkeeper.core.sides import are_opposed
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_ONLY
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attacks import Declaration, melee_weapon
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.movement import provocation
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.reaching import threat_range, threatens

REACTION_ATTACK = "reaction_attack"
_MOVEMENT = frozenset(["movement"])


def threats(scene: Play, board: Board, name: str) -> Threats:
    """Where each enemy would be provoked by a creature's moving."""
    mover, found, is_wide = scene[name], {}, name in board.atlas.tokens
    for other in board.creatures:
        foe = cast(Character, board.creatures[other])
        if not are_opposed(foe, mover) or other not in board.places or (foe.effects and _is_slipped(mover, foe)):
            continue
        if hexes := threat_range(foe, mover):
            near = within_sight(board, board.footprint(other), hexes)
            found[other] = touching(board, name, near) if is_wide else near
    return found


def _is_slipped(mover: Character, foe: Character) -> bool:
    """Whether something that the foe bears lets this creature move away from it alone."""
    now, against = Circumstances(mover, foe, _MOVEMENT), LIBRARY.in_force(foe).modifiers["against"]
    return any(not each.when or each.when.holds(now, effect) for each, effect in against.get("unprovoking", ()))


def threatening(board: Spacing, name: str) -> list[str]:
    enemies = (each for each in board.living() if are_opposed(board.creatures[each], board.creatures[name]))
    return [each for each in enemies if threatens(board, each, name)]


def provoke(scene: Play, name: str, answer: Answer, foes: Iterable[str] | None = None) -> bool:
    """Offer a Reaction Attack to all who threaten a creature, or to these `foes`. False if it is felled by that.

    Ruling: outside a fight nobody is on guard, unless the GM says that they attack.
    """
    board, was_up = spacing_of(scene), scene[name].status == "up"
    if board is not None and name in board and (scene.in_fight(name) or answer == "take"):
        walking.provoke(scene, name, threatening(board, name) if foes is None else foes, answer)
    walking.finish_provoked(scene, name, answer)
    return scene[name].status == "up" or not was_up


def offer_attack(scene: Play, name: str, foe: str, answer: Answer, victim: Callable[[], str] | None = None) -> bool:
    """False if the foe can make none, as with no RP. Once it is taken, another may become its `victim`."""
    attempt, board = _attack_on(scene, name, foe), spacing_of(scene)
    assessment, has_begun = assess(scene, attempt), walking.has_begun(scene, foe, REACTION_ATTACK)
    if not has_begun:
        if board and foe in board and name in board and not threatens(board, foe, name):
            return False
        if assessment.objections:
            scene.dice.say(f"{foe} gets no Reaction Attack on {name}. {assessment.objections[0].reason}", GM_ONLY)
            return False
    # An answer that was given is read again, so that it is never taken for that of the foe's next offer.
    if not has_begun or ACTIONS.standing_order(scene[foe], REACTION_ATTACK) == "ask":
        what = f"attack {name}"
        if answer == "skip" or (
            answer is None
            and accepted(ACTIONS, scene[foe], REACTION_ATTACK, what, assessment.price, (), scene.dice) is None
        ):
            scene.dice.say(f"{name} provokes {foe}, who makes no Reaction Attack.", scene[name], scene[foe])
            return True
    scene.dice.announce(
        f"{name} provokes a Reaction Attack from {foe}.", scene[name], scene[foe], kind=Happening.ACTION
    )
    with deeper(scene, "a Reaction Attack"):
        take(scene, _attack_on(scene, victim(), foe) if victim else attempt)
    return True


def _attack_on(scene: Play, name: str, foe: str) -> Attempt:
    """Its reach has been judged as it was provoked, so the distance is given."""
    return Attempt(foe, REACTION_ATTACK, name, details=Declaration(melee_weapon(scene[foe]), hexes=1))


def provoke_step(scene: Play, work: Resolution, _step: Step[Character]) -> None:
    """Ruling: the attacks come before the deed, so one who is standing up is still prone for them."""
    if work.tags.isdisjoint(("on_map", "banded")):
        return
    now = circumstances(scene, work)
    cause = provocation(now)
    use_up(scene, now, ("provokes", "unprovoking"), rolls=False)
    if (cause is None or cause.amount) and not provoke(scene, work.me, answer_in(work.tags)):
        work.tags |= {"felled"}
