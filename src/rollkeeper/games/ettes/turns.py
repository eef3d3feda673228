"""Initiative, and what falls due as a fight and each turn start and end."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from msgspec.structs import replace

from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.creature import without_secrets
from rollkeeper.core.deferred import defer
from rollkeeper.core.initiative import InitiativeRoll, ask_initiative
from rollkeeper.dice.notation import Total, parse
from rollkeeper.dice.protocol import GM_ONLY, Dice, Draw, Purpose
from rollkeeper.dice.readings import Pool, signed
from rollkeeper.dice.weights import Weights
from rollkeeper.games.ettes import dying, points, recovery
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.opposed import Lot
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skills import modifier

if TYPE_CHECKING:
    from rollkeeper.core import bearing
    from rollkeeper.core.abilities import triggers
    from rollkeeper.games.ettes import death_saves, persistent
else:
    defer(globals(), "rollkeeper.core", "bearing")
    defer(globals(), "rollkeeper.core.abilities", "triggers")
    defer(globals(), "rollkeeper.games.ettes", "death_saves persistent")


_LOT = Purpose("lot", "lot for tied initiative")


class BetterInitiative(InitiativeRoll, frozen=True):
    """With Advantage, the higher of two dice."""

    def roll(self, draw: Draw) -> int:
        return max(draw(2, self.sides)) + self.bonus

    def weights(self) -> Weights[int]:
        return Total(parse(f"2d{self.sides}kh1"), True).weights().map(lambda face: face + self.bonus)

    def explain(self, faces: Sequence[int]) -> str:
        kept = max(faces)
        return f"{faces[0]} and {faces[1]} with Advantage, keeping {kept}{signed(self.bonus)} = {kept + self.bonus}"

    def adds_up(self) -> bool:
        return False


def _initiative_bonus(character: Character) -> tuple[int, str]:
    """The bonus, and its arithmetic if abilities change it."""
    now, agility = Circumstances(character), modifier(character.skill("agility"))
    skill = LIBRARY.total("initiative_modifier", agility, now)
    total = LIBRARY.total("initiative", skill.value, now)
    terms = skill.working() + total.working()
    return total.value, terms and f"{agility} Agility{terms} = {total.value}"


def initiative_roll(character: Character) -> Pool:
    has_advantage = LIBRARY.number("initiative_advantage", 0, character) > 0
    return (BetterInitiative if has_advantage else InitiativeRoll)(1, 10, _initiative_bonus(character)[0])


def initiative_rank(character: Character, total: int) -> tuple[int, int, bool]:
    """Lower goes first. Ties go as in an opposed check: the higher skill, then a player over a foe."""
    return -total, -character.skill("agility"), character.foe


def initiative(fighters: Sequence[Character], with_totals: bool, dice: Dice) -> tuple[tuple[str, int | None], ...]:
    for known in (without_secrets(each) for each in fighters if each.kit and dice.logs):
        if working := _initiative_bonus(known)[1]:
            dice.say(f"{known.name}'s initiative bonus: {working}.", known)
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
        rp=points.starting_rp(character),
        flow=points.starting_flow(character),
        legendary_actions=character.sheet.legendary_actions,
        legendary_resistances=character.sheet.legendary_resistances,
    )


def out_of_fight(character: Character) -> Character:
    cleared = dict.fromkeys(points.ACTIONS.points, 0)
    return replace(character, used=(), suffered=(), reacted=False, saved=False, had_turn=False, **cleared)


def leave_fight(character: Character, dice: Dice) -> Character:
    """The turn under way ends with the fight, so whoever has spent their last death save in it dies."""
    return out_of_fight(dying.end_dying_turn(character, dice))


def refill(character: Character) -> Character:
    ap, rp = points.full_ap(character), points.full_rp(character)
    if character.kit and not character.had_turn:
        # Ruling: a first turn does not take away the RP with which an ability started the fight.
        character, rp = replace(character, had_turn=True), max(rp, min(character.rp, points.starting_rp(character)))
    return replace(character, ap=ap, rp=rp, used=(), legendary_actions=character.sheet.legendary_actions)


def lose_turn(character: Character) -> Character:
    return replace(character, ap=0, saved=False)


def start_turn(scene: Play, character: Character, riders: str = "") -> Character:
    """The points, the triggers, Regeneration, and then any death save, with which the `riders` are declared."""
    character = triggers.fire_on(
        scene, "turn_starts", refill(character) if scene.in_fight(character.name) else character
    )
    healed = recovery.regenerate(character, scene.dice)
    if healed is not character and (spent := LIBRARY.used_up(Circumstances(character), ("regeneration",), rolls=False)):
        healed = bearing.after_use(scene, healed, spent)
    return death_saves.roll_death_save(scene, healed, riders)


def end_turn(scene: Play, character: Character) -> Character:
    """Persistent damage and its checks, the triggers, then Flow. Action Points are not kept."""
    if character.persistent:
        scene.put(character)
        persistent.suffer(scene, character.name)
        triggers.credit(scene, None, character)
        triggers.after_harm(scene, None, [character])
        character = scene[character.name]
    character = points.decay_flow(triggers.fire_on(scene, "turn_ends", character), scene.dice)
    return dying.end_dying_turn(replace(character, ap=0), scene.dice)


def whole_turn(scene: Play, character: Character, riders: str = "") -> Character:
    """A turn in which nothing is done: for the dying, a death save and then death if it was the last."""
    return end_turn(scene, start_turn(scene, replace(character, saved=False), riders))


def end_round(character: Character) -> Character:
    return replace(character, reacted=False) if character.reacted else character
