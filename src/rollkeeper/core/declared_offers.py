"""Offers that are named with a command, and so are taken for as long as it runs."""

from rollkeeper.core.abilities.finding import plainly
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.actions import uphold
from rollkeeper.core.choices import offering, with_order
from rollkeeper.core.creature import C
from rollkeeper.core.legality import Objection
from rollkeeper.core.paying import table_facts
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R


def declare_offer(scene: Scene[C, R], name: str, word: str) -> bool:
    """Whether the word is the whole name of an offer, and of no rider of the actor's. If so, that offer is taken.

    Only the GM acts with a foe, so only then may the offer be another creature's: that of the first who can take it.
    """
    library, typed = scene.game.library, plainly(word)
    if not scene.edition.with_book or any(
        plainly(each.name) == typed for each in library.open_to(scene[name], "rider")
    ):
        return False
    owners = sorted(scene.bearers(), key=lambda each: (each.name != name, each.status != "up"))
    found = [
        (owner.name, label)
        for owner in (owners if scene[name].foe else [scene[name]])
        for label, title in offering(library, owner).items()
        if plainly(title) == typed
    ]
    if not found:
        return False
    owner, label = min(found, key=lambda each: bool(_objections(scene, *each)))
    uphold(scene, owner, *_objections(scene, owner, label))
    scene.declared_offers += ((owner, label, scene.game.actions.standing_order(scene[owner], label)),)
    scene.put(with_order(scene[owner], label, "always"))
    return True


def _objections(scene: Scene[C, R], name: str, label: str) -> list[Objection]:
    """An offer is refused before the roll if its price cannot be paid, or if the action of its name is refused."""
    actions, owner, table = scene.game.actions, scene[name], table_facts(scene, name)
    library = actions.library
    title = library.of(owner).name_of(label)
    prices = [
        actions.payable(tuple(trigger.cost.items()), fighting=scene.in_fight(name))
        for triggers in library.in_force(owner).triggers.values()
        for trigger, effect in triggers
        if trigger.offer and effect.label == label
    ]
    shortfalls = [actions.shortfall(owner, price, table, title) for price in prices]
    found = list(filter(None, shortfalls)) if all(shortfalls) else []
    for action in library.open_to(owner, "action"):
        if action.name == title and not action.cost:
            found += actions.objections_to(
                action, Circumstances(owner, None, table.tags), actions.carrier(owner, action)
            )
    return found
