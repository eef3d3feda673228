"""Riders that come into play after a roll: declared before it or offered at their moment, and paid for then."""

from collections.abc import Callable, Collection

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.routines import remind_of
from rollkeeper.core.abilities.triggers import run_steps
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.claims import Price
from rollkeeper.core.creature import C, changed
from rollkeeper.core.effects import Effect
from rollkeeper.core.legality import ActionRules, TableFacts, added, rider_tags
from rollkeeper.core.offers import accepted
from rollkeeper.core.paying import commit, pay
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.dice.protocol import Dice


def take_up(
    actions: ActionRules[C, R],
    now: Circumstances[C],
    moment: str,
    table: TableFacts,
    dice: Dice,
    enough: Callable[[Circumstances[C]], bool] = lambda _now: False,
) -> Circumstances[C]:
    """The circumstances with the riders of this moment that were declared or are accepted. `pay_owed` must follow.

    Those that were declared come first, and none is taken up once there are `enough`.
    """
    library = actions.library
    if library.of(now.me).is_plain:
        return now
    common = library.of(now.me).content.by_moment.get(moment, ())
    if not (due := [*common, *library.in_force(now.me).moments.get(moment, ())]):
        return now
    for rider in sorted(due, key=lambda each: each.key not in now.extras.waiting):
        if rider.rides in now.tags and rider.key not in now.extras.riders and not enough(now):
            now = _taken_up(actions, now, rider, table, dice)
    return now


def _taken_up(
    actions: ActionRules[C, R], now: Circumstances[C], rider: Ability[C], table: TableFacts, dice: Dice
) -> Circumstances[C]:
    extras, edition = now.extras, actions.library.of(now.me)
    carrier = dict(extras.carriers).get(rider.key) or actions.carrier(now.me, rider)
    if rider.offered and not rider.offered.holds(now, carrier):
        return now
    if rider.key not in extras.waiting:
        price = _price(actions, now, rider, table)
        owed = added(price, *(_price(actions, now, edition[key], table) for key in extras.owed))
        if actions.shortfall(now.me, owed, table) or any(actions.objections_to(rider, now, carrier)):
            return now
        picks = actions.picks(now.me, now.other, rider)
        if (pick := accepted(actions, now.me, rider.label, "", price, picks, dice)) is None:
            return now
        carrier = replace(carrier, pick=pick or carrier.pick)
    extras = replace(
        extras,
        riders=(*extras.riders, rider.key),
        owed=(*extras.owed, rider.key),
        waiting=tuple(key for key in extras.waiting if key != rider.key),
        carriers=tuple((dict(extras.carriers) | {rider.key: carrier}).items()),
    )
    return replace(now, tags=now.tags | rider_tags(rider), extras=extras)


def _price(actions: ActionRules[C, R], now: Circumstances[C], rider: Ability[C], table: TableFacts) -> Price:
    return actions.payable(actions.rider_price(rider, now), fighting="fighting" in table.tags)


def pay_owed(scene: Scene[C, R], now: Circumstances[C]) -> Circumstances[C]:
    """Pay for the riders that have been taken up, and run their steps."""
    if not now.extras.owed:
        return now
    name, edition = now.me.name, scene.game.library.of(now.me)
    for rider in map(edition.__getitem__, now.extras.owed):
        _pay_for(scene, now, rider)
        scene.note_use(name, rider.key)
    after = replace(now, extras=replace(now.extras, owed=()))
    begin_riders(scene, after, now.extras.owed)
    return replace(after, me=scene[name])


def pay_for_riders(scene: Scene[C, R], name: str, riders: tuple[str, ...], used: Collection[str]) -> tuple[str, ...]:
    """Pay for the riders that wait to be `used` and have been, by their labels. Gives those that are now in play."""
    declared = [scene.game.library.of(scene[name])[key] for key in riders]
    for rider in declared:
        if rider.label in used and rider.paid == "if_used":
            _pay_for(scene, Circumstances(scene[name]), rider)
    return tuple(rider.key for rider in declared if rider.label in used or rider.paid == "at_once")


def _pay_for(scene: Scene[C, R], now: Circumstances[C], rider: Ability[C]) -> None:
    name, actions = now.me.name, scene.game.actions
    price = actions.payable(actions.rider_price(rider, now), fighting=scene.in_fight(name))
    pay(scene, name, commit(scene, name, rider.key, price)[0], rider.name)


def begin_riders(scene: Scene[C, R], now: Circumstances[C], keys: tuple[str, ...]) -> None:
    """Count the book's riders that have come into play and been paid for, and run their steps."""
    name, edition = now.me.name, scene.game.library.of(now.me)
    for rider in map(edition.__getitem__, keys):
        if rider.entry:
            scene.dice.announce(f"{name} uses {rider.name}.", scene[name])
            remind_of(scene, name, rider)
        if (rider.entry or rider.limit) and scene.in_fight(name):
            scene.put(changed(scene[name], used=(*scene.game.actions.used(scene[name]), rider.key)))
        if rider.steps:
            carrier = dict(now.extras.carriers).get(rider.key) or Effect(rider.key, id=-1)
            other = now.other.name if now.other else None
            work = Resolution(name, other, now.tags, carrier, name, now.amount, now.extras, pick=carrier.pick)
            run_steps(scene, work, rider.steps)
