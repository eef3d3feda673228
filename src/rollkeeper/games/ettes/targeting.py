"""Combat, "Melee" and "Ranged": how far an attempt carries on a map, and what the creatures' places add to it."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.abilities.vocabulary import NO_TAGS, Circumstances, as_players_know
from rollkeeper.core.board.gaps import Gap, Limit, gap_between
from rollkeeper.core.board.spacing import Spacing, spacing_of
from rollkeeper.core.effects import Effect
from rollkeeper.core.sides import are_allied, are_opposed
from rollkeeper.core.stage import Stage
from rollkeeper.core.words import counted, listed
from rollkeeper.dice.protocol import GM_ONLY
from rollkeeper.games.ettes import aiming, attacks
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attacks import Strike, declaration_of, melee_weapon, weapon_of
from rollkeeper.games.ettes.character import Character, Weapon
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.reaching import reach_with, threatening_allies, threatens
from rollkeeper.games.ettes.weapon_categories import category_of
from rollkeeper.games.ettes.words.attacks import FlowActionFacts

Table = Stage[Character, HouseRules]
OF_PLACES = frozenset(("ganging_up", "unflanked", "companion_away", "afar", "apart", "nearest"))
"""The tags that hold for one target alone."""
_NO_RANGE = 'If {} should carry further, give it a range in its homebrew file, or the tag "in_sight".'
_SHOT = Weapon("shot", 0, kind="ranged")


def limit_by_arm_or_weapon(ability: Ability[Character], attempt: Attempt, now: Circumstances[Character]) -> Limit:
    """A shot carries as far as one can see. A rider may reach further than the weapon.

    Ruling: an action that is no spell, and says nothing of how far it carries, needs its target in reach.
    """
    weapon = _weapon_for(ability, attempt, now)
    if weapon and weapon.kind != "melee":
        return Limit()
    reach = reach_with(now.me, weapon, now.other)
    is_secret = any(term.secret for term in reach.terms)
    remedy = "" if weapon or not LIBRARY.of(now.me).is_homebrew(ability) else _NO_RANGE.format(ability.name)
    return Limit(lengthened(reach.value, attempt.riders, now), is_reach=True, secret=is_secret, remedy=remedy)


def lengthened(reach: int, riders: Iterable[str], now: Circumstances[Character]) -> int:
    """A reach, or the range of a rider that goes further."""
    ranges = (LIBRARY.of(now.me)[key].range for key in riders)
    return max([reach, *(each.number(now) for each in ranges if each)])


def _weapon_for(ability: Ability[Character], attempt: Attempt, now: Circumstances[Character]) -> Weapon | None:
    """That whose reach counts, or None for the bare arm. Ruling: to disarm or to feint is done with a melee weapon."""
    me = now.me
    if "attack" in ability.tags:
        return melee_weapon(me) if "harmless" in ability.tags else weapon_of(me, attempt)
    facts = LIBRARY.of(me).book[ability.entry].facts if ability.entry else None
    carried = (each for each in me.sheet.weapons if category_of(each) == getattr(facts, "category", None))
    for step in ability.all_steps():
        if step.do == "strike" and not step.source and (not step.when or step.when.holds(now, Effect(ability.key))):
            if step.amount or "weapon:improvised" in step.tags:
                return _SHOT if step.tags & {"ranged", "spell"} else None
            return melee_weapon(me) if step.action == "reaction_attack" else next(carried, attacks.first_weapon(me))
    if isinstance(facts, FlowActionFacts):
        return next(carried, melee_weapon(me))
    return melee_weapon(me) if any("melee" in step.rolls for step in ability.steps) else None


def as_thrown(scene: Table, attempt: Attempt) -> Attempt:
    """Skills, "Ranged": a melee weapon that has a range is thrown at a target beyond its reach."""
    attacker, declared = scene[attempt.actor], declaration_of(attempt)
    weapon = weapon_of(attacker, attempt)
    if not (attempt.target and weapon.range and weapon.kind == "melee") or attempt.action == "reaction_attack":
        return attempt
    gap = gap_between(scene, attacker.name, attempt.target)
    reach = reach_with(attacker, weapon, scene[attempt.target]).value
    if gap is None or (Gap(declared.hexes) if declared.hexes else gap).is_within_reach(reach):
        return attempt
    return replace(attempt, details=replace(declared, weapon=replace(weapon, kind="ranged")))


def with_all_in_reach(
    scene: Table,
    attempt: Attempt,
    ability: Ability[Character],
    limit_of: Callable[[Ability[Character], Attempt, Circumstances[Character]], Limit],
) -> Attempt:
    """With every enemy as a target whom the actor knows of and whom the action reaches."""
    actor, names = scene[attempt.actor], []
    for name in scene.fighters() if scene.in_fight(actor.name) else scene.creatures:
        other, gap = scene[name], gap_between(scene, actor.name, name, as_known=not actor.foe)
        if gap and are_opposed(other, actor) and other.status != "dead" and not other.hidden:
            names += [name] if limit_of(ability, attempt, Circumstances(actor, other)).allows(gap) else []
    return replace(attempt, target=names[0], others=tuple(names[1:])) if names else attempt


def is_outreached(scene: Table, name: str, attacker: str, hexes: int) -> bool:
    """Whether a defender could not strike back, at the distance that the GM gave or else at the map's."""
    if (gap := gap_between(scene, name, attacker)) is None or gap.in_fog:
        return False
    reach = reach_with(scene[name], melee_weapon(scene[name]), scene[attacker]).value
    return not (Gap(hexes) if hexes else gap).is_within_reach(reach)


def tags_of_places(scene: Table, attempt: Attempt, target: str, gap: Gap) -> frozenset[str]:
    actor, board = scene[attempt.actor], spacing_of(scene)
    if board is None:
        return NO_TAGS
    tags = []
    if hexes := actor.effects and board.apart(actor.name, scene.owner_of(actor.name) or ""):
        tags.append(f"owner_distance={hexes}")
    if "attack" in LIBRARY.of(actor)[attempt.action].tags:
        weapon = weapon_of(actor, attempt)
        tags += _ganging_up(scene, board, actor, target, weapon, gap)
        tags += _for_abilities(scene, board, actor, target, weapon, gap) if actor.kit else ()
    return frozenset(tags)


def _ganging_up(
    scene: Table, board: Spacing, attacker: Character, target: str, weapon: Weapon, gap: Gap
) -> Iterator[str]:
    """Combat, "Gang-up", and Hunter, "Pack Tactics". The attacker counts if the weapon that strikes has the reach."""
    if weapon.kind == "melee":
        allies = threatening_allies(board, attacker.name, target)
        if allies and gap.is_within_reach(reach_with(attacker, weapon, scene[target]).value):
            yield "ganging_up"
    elif weapon.kind == "ranged" and attacker.kit and LIBRARY.number("ranged_ganging_up", 0, attacker):
        companions = _companions(scene, attacker.name)
        if any(threatens(board, each, target) for each in companions):
            yield "ganging_up"
        elif all(each in board for each in companions):
            yield "companion_away"


def _companions(scene: Table, name: str) -> list[str]:
    book = LIBRARY.of(scene[name]).book
    kinds = {each: {book[key].kind for key in LIBRARY.in_force(scene[each]).entries} for each in scene.followers(name)}
    return [each for each in kinds if "companion" in kinds[each]]


def _for_abilities(
    scene: Table, board: Spacing, attacker: Character, target: str, weapon: Weapon, gap: Gap
) -> Iterator[str]:
    name = attacker.name
    if not gap.is_within_reach(reach_with(attacker, None).value):
        yield "afar"
    if not gap.is_within_reach(1):
        yield "apart"
    # Who stands where, and on which side, never changes with a roll, so that odds need not follow them for it.
    others = [each for each in dict.values(scene.creatures) if each.name not in (name, target) and not each.hidden]
    seen = [
        each for each in others if each.status != "dead" and (each.name not in board or board.is_in_view(each.name))
    ]
    if all((board.apart(each.name, target) or 0) > 1 for each in seen if are_allied(each, attacker)):
        yield "unflanked"
    if sources := {effect.source for effect in attacker.effects if effect.source in scene.creatures}:
        if all((board.apart(name, each.name) or gap.hexes) >= gap.hexes for each in seen):
            yield "nearest"
        limit = Limit(reach_with(attacker, weapon).value if weapon.kind == "melee" else None, is_reach=True)
        gaps = {each: gap_between(scene, name, each) for each in sources if each}
        yield from (f"away={each}" for each, way in gaps.items() if way and not limit.allows(way))


def tell_places(scene: Table, name: str, target: str, strike: Strike, gap: Gap) -> None:
    """Say what the map adds to a roll. Players read it only of their own attacks, on what they can see."""
    attacker, weapon, board = scene[name], strike.weapon, spacing_of(scene)
    is_secret = attacker.foe or (board is not None and not board.is_in_view(target))
    about = GM_ONLY if is_secret else attacker
    if board and "ganging_up" in gap.tags and (allies := listed(threatening_allies(board, name, target))):
        scene.dice.say(f"{target} is threatened by {allies}{' too' if weapon.kind == 'melee' else ''}.", about)
    now = as_players_know(strike.situation.of(attacker, strike.skill))
    if weapon.range and (change := attacks.range_change(increment := aiming.range_of(now, weapon.range), gap.hexes)):
        increments = counted(change // attacks.PER_INCREMENT, "increment")
        scene.dice.say(f"{target} is {gap.away}: {increments} past the range of {increment}.", about)
