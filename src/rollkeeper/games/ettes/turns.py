"""Initiative, and what falls due as a fight and each turn start and end."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from rollkeeper.core.effects import bonus
from rollkeeper.dice.protocol import GM_ONLY, Ask, Dice
from rollkeeper.dice.readings import Pool
from rollkeeper.games.ettes import conditions, dying, persistent, points, recovery
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.opposed import Lot
from rollkeeper.games.ettes.skills import modifier


def initiative_roll(character: Character) -> Pool:
    return Pool(1, 10, modifier(character.skill("agility")))


def initiative_rank(character: Character, total: int) -> tuple[int, int, bool]:
    """Lower goes first. Ties go as in an opposed check: the higher skill, then a player over a foe."""
    return -total, -character.skill("agility"), character.foe


def initiative(fighters: Sequence[Character], dice: Dice) -> tuple[str, ...]:
    asks = [Ask(initiative_roll(fighter), fighter, "initiative") for fighter in fighters]
    none: tuple[int, ...] = ()
    totals = dice.fold(asks, lambda so_far, total: (*so_far, total), none)
    ranks = {fighter.name: initiative_rank(fighter, total) for fighter, total in zip(fighters, totals, strict=True)}
    order = []
    for _, group in groupby(sorted(ranks, key=ranks.__getitem__), key=ranks.__getitem__):
        tied = list(group)
        while len(tied) > 1:
            order.append(dice.read(Lot(tuple(tied)), None, "lot for tied initiative", against=GM_ONLY))
            tied.remove(order[-1])
        order += tied
    return tuple(order)


def enter_fight(character: Character) -> Character:
    """The surprised enter after the first round, and what they suffered in it still counts."""
    return replace(
        leave_fight(character),
        suffered=character.suffered,
        rp=points.full_rp(character),
        flow=min(points.STARTING_FLOW, points.flow_cap(character)),
        legendary_actions=character.sheet.legendary_actions,
        legendary_resistances=character.sheet.legendary_resistances,
    )


def leave_fight(character: Character) -> Character:
    cleared = dict.fromkeys(("ap", "rp", "flow", "legendary_actions", "legendary_resistances"), 0)
    return replace(character, used=(), suffered=(), reacted=False, saved=False, **cleared)


def refill(character: Character) -> Character:
    return replace(character, ap=points.full_ap(character), rp=points.full_rp(character), used=())


def lose_turn(character: Character) -> Character:
    return replace(character, ap=0, saved=False)


def start_turn(character: Character, dice: Dice) -> Character:
    if (regained := bonus(character.effects, "regeneration")) > 0 and character.hp < character.max_hp:
        character = recovery.heal(character, regained, dice)
    return dying.death_save(character, dice)


def end_turn(character: Character, rules: HouseRules, dice: Dice) -> Character:
    """Persistent damage and its checks, other effects, then Flow. Action Points are not kept."""
    character = persistent.suffer(character, rules, dice)
    if character.status == "up":
        character = conditions.shake_the_mind(character, rules, dice)
    return dying.end_dying_turn(replace(points.decay_flow(character, dice), ap=0), dice)


def whole_turn(character: Character, rules: HouseRules, dice: Dice) -> Character:
    """A turn in which nothing is done: for the dying, a death save and then death if it was the last."""
    return end_turn(start_turn(replace(character, saved=False), dice), rules, dice)


def end_round(character: Character, *, fighting: bool) -> Character:
    return replace(character, reacted=False, legendary_actions=character.sheet.legendary_actions * fighting)
