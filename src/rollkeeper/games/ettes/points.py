"""Action Points, Reaction Points and Flow."""

from typing import NamedTuple

from msgspec.structs import replace

from rollkeeper.core.creature import has
from rollkeeper.core.effects import bonus
from rollkeeper.core.words import spoken
from rollkeeper.dice.protocol import Dice
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.conditions import HELD, HELPLESS
from rollkeeper.games.ettes.facts import FACTS
from rollkeeper.games.ettes.skills import modifier

STARTING_FLOW = 2
SLOWED_MOVE = 2


class Price(NamedTuple):
    ap: int = 0
    rp: int = 0
    flow: int = 0

    def __str__(self) -> str:
        return " and ".join(f"{n} {unit}" for n, unit in zip(self, ("AP", "RP", "Flow"), strict=True) if n) or "nothing"


def full_ap(character: Character) -> int:
    return 0 if has(character, *HELPLESS) else max(0, character.sheet.max_ap + bonus(character.effects, "ap"))


def full_rp(character: Character) -> int:
    return 0 if has(character, *HELD, *HELPLESS) else max(0, character.sheet.max_rp + bonus(character.effects, "rp"))


def flow_cap(character: Character) -> int:
    if not character.sheet.uses_flow or has(character, *HELD, *HELPLESS):
        return 0
    return modifier(max(character.skill("melee"), character.skill("ranged")))


def gain_flow(character: Character, amount: int, reason: str, dice: Dice) -> Character:
    cap = flow_cap(character)
    flow = max(character.flow, min(cap, character.flow + amount))
    if amount and cap:
        capped = ", the most" if flow < character.flow + amount else ""
        dice.say(f"{character.name} gains {amount} Flow for {reason} (now {flow}{capped}).", character)
    return replace(character, flow=flow)


def under_cap(before: Character, after: Character, dice: Dice) -> Character:
    """A cap that has fallen takes the Flow above it. Flow that the GM set above an unchanged one stays."""
    if not after.flow or (cap := flow_cap(after)) >= min(after.flow, flow_cap(before)):
        return after
    dice.say(f"{after.name}'s Flow falls to {cap}, which is now the most.", after)
    return replace(after, flow=cap)


def decay_flow(character: Character, dice: Dice) -> Character:
    if not character.flow or "flow_state" in character.used:
        return character
    dice.say(f"{character.name}'s Flow falls to {character.flow - 1}.", character)
    return replace(character, flow=character.flow - 1)


def points_left(character: Character) -> str:
    return f"{character.ap} AP, {character.rp} RP, {character.flow} Flow"


def action_cost(character: Character, action: str) -> int:
    return SLOWED_MOVE if action == "move" and has(character, "slowed") else FACTS.actions[action].ap


def why_helpless(character: Character) -> str | None:
    if character.status != "up":
        return f"{character.name} is {character.status}, and cannot act."
    if label := next((label for label in HELPLESS if has(character, label)), None):
        return f"{character.name} is {label}, and cannot act."
    return None


def why_not_again(character: Character, action: str) -> str | None:
    if action == "step" and has(character, "slowed"):
        return f"{character.name} is slowed, and cannot Step."
    limit = FACTS.actions[action].limit
    if limit is not None and character.used.count(action) >= limit:
        return f"{spoken(action).capitalize()} is allowed {'once' if limit == 1 else 'twice'} a round."
    return None


def why_not_pay(character: Character, price: Price, what: str) -> str | None:
    if price.ap > character.ap or price.rp > character.rp or price.flow > character.flow:
        return f"{what[0].upper()}{what[1:]} costs {price}."
    return None


def pay(character: Character, price: Price, what: str, dice: Dice) -> Character:
    """No pool goes below 0, even when the GM forces the action."""
    if not any(price):
        return character
    ap, rp, flow = (
        max(0, have - cost) for have, cost in zip((character.ap, character.rp, character.flow), price, strict=True)
    )
    character = replace(character, ap=ap, rp=rp, flow=flow)
    dice.say(f"{character.name} spends {price} on {what} ({points_left(character)} left).", character)
    return character
