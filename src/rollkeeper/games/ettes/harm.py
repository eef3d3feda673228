"""Damage among the creatures of a scene: what its dealer makes of it, and the triggers of one who would drop."""

from collections.abc import Collection

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.triggers import after_harm, credit, fire, listens
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.amounts import Damage
from rollkeeper.core.bearing import use_up
from rollkeeper.core.creature import bears
from rollkeeper.dice.protocol import Dice
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.damage import ANY_HIT, Hit, absorb, fall, reductions
from rollkeeper.games.ettes.damage_types import PHYSICAL, TYPE_TAGS, tags_of_type
from rollkeeper.games.ettes.death_saves import roll_death_save
from rollkeeper.games.ettes.play import Play

IGNORING = {"ignore_dr": "DR", "ignore_resistance": "resistance"}
_ARMORED = frozenset(("attack", "spell", "armored"))
_ALL = 1000


def with_magic(tags: frozenset[str]) -> frozenset[str]:
    return tags | {"magical"} if "spell" in tags else tags


def _hit_of(now: Circumstances[Character], victim: Character, dice: Dice) -> Hit:
    tags = with_magic(now.tags - TYPE_TAGS) | ANY_HIT.tags
    if not LIBRARY.may_modify(now.me, victim, now.extras):
        return Hit(tags)
    aimed = Circumstances(now.me, victim, now.tags, now.extras)
    totals = [LIBRARY.total(stat, 0, aimed) for stat in IGNORING]
    for total, what in zip(totals, IGNORING.values(), strict=True) if dice.logs else ():
        for term in total.terms:
            line = f"{now.me.name} ignores {term.amount if term.amount < _ALL else 'all'} {what} for {term.label}."
            with dice.because_of(term.label, secret=term.secret):
                dice.say(line, now.me)
    return Hit(tags, now.me, *(max(0, total.value) for total in totals))


def _armored(tags: frozenset[str]) -> Collection[str] | None:
    return () if "bypass" in tags else None if tags & _ARMORED else PHYSICAL


def land_on(
    scene: Play, name: str, parts: Damage, now: Circumstances[Character] | None = None, tags: Collection[str] = ()
) -> None:
    """`now` are the circumstances of the dealer, if there is one, and `tags` say more of the damage."""
    hit = _hit_of(now, scene[name], scene.dice) if now else ANY_HIT
    if tags:
        hit = replace(hit, tags=hit.tags.union(tags))
    land_hit(scene, name, parts, hit, own_turn=scene.turn == name)


def land_hit(scene: Play, name: str, parts: Damage, hit: Hit, *, own_turn: bool) -> None:
    before = scene[name]
    victim, amount = absorb(before, parts, _armored(hit.tags), hit, scene.rules, scene.dice)
    scene.put(victim)
    if amount and not victim.hp:
        reach_zero(scene, name, amount, hit, own_turn=own_turn)
    if before.kit and before.status != "dead":
        _after_landing(scene, before, parts, hit, amount + before.temp_hp - victim.temp_hp)


def _after_landing(scene: Play, victim: Character, parts: Damage, hit: Hit, through: int) -> None:
    """Fire the occasions that ask how each type fared. The victim is given as it was before."""
    dealer = hit.dealer.name if hit.dealer and hit.dealer.name in scene.creatures else None
    dealer_listens = dealer is not None and listens(scene, scene[dealer], "deals_damage")
    if not (dealer_listens or listens(scene, victim, "takes_damage") or listens(scene, victim, "resists")):
        return
    tags = hit.tags
    for kind, amount in parts:
        less = reductions(victim, ((kind, amount),), (), hit)
        tags |= hit.on(victim, kind).tags if amount > less.in_all else set()
        if less.resisted > 0:
            fire(scene, "resists", victim.name, dealer, hit.on(victim, kind).tags, less.resisted)
    if through:
        fire(scene, "takes_damage", victim.name, dealer, tags, through)
        if dealer:
            fire(scene, "deals_damage", dealer, victim.name, tags, through)


def reach_zero(scene: Play, name: str, amount: int, hit: Hit, *, own_turn: bool) -> None:
    """One who was up has a last chance, while their effects still hold."""
    if scene[name].status == "up" and listens(scene, scene[name], "would_drop"):
        fire(scene, "would_drop", name, hit.dealer.name if hit.dealer else None, hit.tags, amount)
    if not scene[name].hp and scene[name].status != "dead":
        fallen = fall(scene[name], False, scene.rules, scene.dice)
        scene.put(roll_death_save(scene, fallen) if own_turn else fallen)


def hurt(scene: Play, name: str, parts: Damage, now: Circumstances[Character]) -> None:
    """Land the damage of an ability, and fire what follows."""
    victim = scene[name]
    land_on(scene, name, parts, now)
    credit(scene, now.me.name, victim)
    if bears(now.me):
        use_up(scene, Circumstances(now.me, victim, now.tags, now.extras), IGNORING, rolls=False)
    tags = with_magic(now.tags - TYPE_TAGS).union(*(tags_of_type(kind) for kind, _ in parts))
    after_harm(scene, now.me, [victim], tags, now.extras)


def deed_of(scene: Play, work: Resolution, step: Step[Character], whom: Character) -> Circumstances[Character]:
    """Those of whoever does a step. It has the tags of its action, but a trigger's is no part of what set it off."""
    doer = scene.creatures.get(work.who(step.source or "me") or "") or scene[work.me]
    if work.attempt is not None and doer.name == work.me:
        return Circumstances(doer, whom, with_magic(work.tags | step.tags), work.extras)
    edition = LIBRARY.of(doer)
    part = edition.borne(work.effect.label)
    is_of_a_spell = part is not None and part.entry and edition.book.headings[part.entry].kind == "spell"
    return Circumstances(doer, whom, step.tags | {"magical"} if is_of_a_spell else with_magic(step.tags))
