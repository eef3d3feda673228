"""Paying for an action, or refusing it with the rule and the points left."""

from msgspec.structs import replace

from rollkeeper.core.words import spoken
from rollkeeper.games.ettes import points
from rollkeeper.games.ettes.exchange import Play
from rollkeeper.games.ettes.points import Price


def forbid(scene: Play, name: str, reason: str | None) -> None:
    if reason is not None:
        scene.forbid(f"{reason} {name} has {points.points_left(scene[name])}." if scene.in_fight(name) else reason)


def charge(scene: Play, name: str, price: Price, what: str, *, later: int = 0) -> None:
    """Outside a fight nothing costs points. `later` is Flow that must be there, to be paid if the roll succeeds."""
    character = scene[name]
    forbid(scene, name, points.why_helpless(character))
    if not scene.in_fight(name):
        return
    if price.ap > character.ap and scene.turn != name:
        forbid(scene, name, f"It is not {name}'s turn, and AP are spent on one's own.")
    else:
        forbid(scene, name, points.why_not_pay(character, price._replace(flow=price.flow + later), what))
    scene.put(points.pay(character, price, what, scene.dice))


def take_action(scene: Play, name: str, action: str, cost: int | None, *, flow: int = 0, later: int = 0) -> None:
    """One of the actions in the game's table, with its limit for the round."""
    forbid(scene, name, points.why_not_again(scene[name], action))
    price = Price(ap=points.action_cost(scene[name], action) if cost is None else cost, flow=flow)
    charge(scene, name, price, spoken(action).title(), later=later)
    if scene.in_fight(name):
        scene.put(replace(scene[name], used=(*scene[name].used, action)))
