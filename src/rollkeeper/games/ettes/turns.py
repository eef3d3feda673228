"""Initiative, and what falls due as a fight and each turn start and end."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from rollkeeper.core.abilities.triggers import after_harm, credit, fire_on
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.bearing import after_use
from rollkeeper.core.initiative import InitiativeRoll, ask_initiative
from rollkeeper.dice.protocol import GM_ONLY, Dice, Purpose
from rollkeeper.dice.readings import Pool
from rollkeeper.games.ettes import dying, persistent, points, recovery
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.opposed import Lot
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skills import modifier

_LOT = Purpose("lot", "lot for tied initiative")


def initiative_roll(character: Character) -> Pool:
    return InitiativeRoll(1, 10, LIBRARY.number("initiative", modifier(character.skill("agility")), character))


def initiative_rank(character: Character, total: int) -> tuple[int, int, bool]:
    """Lower goes first. Ties go as in an opposed check: the higher skill, then a player over a foe."""
    return -total, -character.skill("agility"), character.foe


def initiative(fighters: Sequence[Character], with_totals: bool, dice: Dice) -> tuple[tuple[str, int | None], ...]:
    asks = [ask_initiative(fighter, initiative_roll) for fighter in fighters]
    none: tuple[int, ...] = ()
    totals = dice.fold(asks, lambda so_far, total: (*so_far, total), none)
    ranks = {fighter.name: initiative_rank(fighter, total) for fighter, total in zip(fighters, totals, strict=True)}
    order = []
    for _, group in groupby(sorted(ranks, key=ranks.__getitem__), key=ranks.__getitem__):
        tied = list(group)
        while len(tied) > 1:
            order.append(dice.read(Lot(tuple(tied)), None, _LOT, against=GM_ONLY))
            tied.remove(order[-1])
        order += tied
    return tuple([(name, -ranks[name][0] if with_totals else None) for name in order])


def enter_fight(character: Character) -> Character:
    """The surprised enter after the first round, and what they suffered in it still counts."""
    return replace(
        out_of_fight(character),
        suffered=character.suffered,
        rp=points.full_rp(character),
        flow=min(points.STARTING_FLOW, points.flow_cap(character)),
        legendary_actions=character.sheet.legendary_actions,
        legendary_resistances=character.sheet.legendary_resistances,
    )


def out_of_fight(character: Character) -> Character:
    cleared = dict.fromkeys(points.ACTIONS.points, 0)
    return replace(character, used=(), suffered=(), reacted=False, saved=False, **cleared)


def leave_fight(character: Character, dice: Dice) -> Character:
    """The turn under way ends with the fight, so whoever has spent their last death save in it dies."""
    return out_of_fight(dying.end_dying_turn(character, dice))


def refill(character: Character) -> Character:
    ap, rp = points.full_ap(character), points.full_rp(character)
    return replace(character, ap=ap, rp=rp, used=(), legendary_actions=character.sheet.legendary_actions)


def lose_turn(character: Character) -> Character:
    return replace(character, ap=0, saved=False)


def start_turn(scene: Play, character: Character) -> Character:
    """The points, the triggers, Regeneration, and then any death save."""
    character = fire_on(scene, "turn_starts", refill(character) if scene.in_fight(character.name) else character)
    healed = recovery.regenerate(character, scene.dice)
    if healed is not character and (spent := LIBRARY.used_up(Circumstances(character), ("regeneration",), rolls=False)):
        healed = after_use(scene, healed, spent)
    return dying.death_save(healed, scene.dice)


def end_turn(scene: Play, character: Character) -> Character:
    """Persistent damage and its checks, the triggers, then Flow. Action Points are not kept."""
    if character.persistent:
        scene.put(persistent.suffer(character, scene.rules, scene.dice))
        credit(scene, None, character)
        after_harm(scene, None, [character])
        character = scene[character.name]
    character = points.decay_flow(fire_on(scene, "turn_ends", character), scene.dice)
    return dying.end_dying_turn(replace(character, ap=0), scene.dice)


def whole_turn(scene: Play, character: Character) -> Character:
    """A turn in which nothing is done: for the dying, a death save and then death if it was the last."""
    return end_turn(scene, start_turn(scene, replace(character, saved=False)))


def end_round(character: Character) -> Character:
    return replace(character, reacted=False) if character.reacted else character
