"""What the action engine would make of an attempt, for a sheet that must say so before there is a fight or a target."""

from collections.abc import Iterable

from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.claims import Price
from rollkeeper.core.creature import C
from rollkeeper.core.legality import ActionRules, Assessment, TableFacts
from rollkeeper.core.state import R

OWN_TURN, ANOTHERS_TURN = TableFacts(frozenset(["fighting", "own_turn"])), TableFacts(frozenset(["fighting"]))


def quote(actions: ActionRules[C, R], creature: C, action: str, opponent: C, details: object = None) -> Assessment:
    """An action as the creature would take it in its own turn of a fight."""
    return actions.assess(creature, opponent, Attempt(creature.name, action, opponent.name, details=details), OWN_TURN)


def price_list(
    actions: ActionRules[C, R], creature: C, abilities: Iterable[Ability[C]], opponent: C
) -> list[tuple[str, str]]:
    """Each price, in the order of the game's points and then the lowest first, with all that can be had for it."""
    by_price: dict[Price, list[str]] = {}
    for ability in abilities:
        is_action = ability.kind == "action"
        price = quote(actions, creature, ability.key, opponent).price if is_action else tuple(ability.cost.items())
        by_price.setdefault(price, []).append(ability.name + (f" ({ability.limit} a round)" if ability.limit else ""))
    pools = [*actions.points, *(pool for price in by_price for pool, _ in price)]
    prices = sorted(by_price, key=lambda price: [(pools.index(pool), amount) for pool, amount in price])
    return [(actions.worded(price) if price else "Free", ", ".join(by_price[price])) for price in prices]
