"""Actions that need no roll, and points spent or gained by hand."""

from typing import Annotated, Literal

from msgspec.structs import replace

from rollkeeper.core.command import Arg, Cost, Name, command
from rollkeeper.core.creature import has, with_effect, without
from rollkeeper.core.effects import Effect, Timer
from rollkeeper.core.errors import Refusal
from rollkeeper.core.turns import pass_time
from rollkeeper.core.words import counted, pick, plain_text
from rollkeeper.games.ettes import points
from rollkeeper.games.ettes.commands.paying import charge, forbid, take_action
from rollkeeper.games.ettes.conditions import move_speed
from rollkeeper.games.ettes.exchange import Play
from rollkeeper.games.ettes.persistent import relieved
from rollkeeper.games.ettes.points import Price

TOPIC = "Fighting"

Plain = Literal["move", "step", "draw", "stow", "stand", "flow_state", "hold", "total_defense", "spell", "ability"]
_DEEDS = {
    "step": "steps 1 hex",
    "draw": "draws",
    "stow": "stows",
    "stand": "stands up",
    "flow_state": "enters a Flow State, and loses no Flow this turn",
    "hold": "keeps up the grapple",
    "total_defense": "takes Total Defense: 1 more RP and Advantage on reactions, and the turn ends",
    "spell": "casts a spell",
    "ability": "uses an ability",
}


@command("act", "act Kara move", TOPIC, forcible=True, harms=True, players=("name", "action"))
def act(scene: Play, name: Name, action: Annotated[Plain, Arg("The action.", rest=True)], *, cost: Cost = None) -> None:
    """Take an action that needs no roll, at its cost and within its limit."""
    if action == "stand" and not has(scene[name], "prone"):
        raise Refusal(f"{name} is not prone, so there is nothing to stand up from.")
    if action == "total_defense" and scene.turn != name:
        raise Refusal(f"Total Defense ends one's own turn in a fight, and it is not {name}'s. Use it then.")
    take_action(scene, name, action, cost)
    character = scene[name]
    if action == "move":
        hexes = counted(move_speed(character), "hex", "hexes")
        scene.dice.say(f"{name} moves up to {hexes}.", character, public=f"{name} moves.")
    else:
        scene.dice.announce(f"{name} {_DEEDS[action]}.", character)
    if action == "stand":
        scene.put(without(character, "prone"))
    if action == "draw":
        scene.put(without(character, "disarmed"))
    if action == "total_defense":
        stance = Effect("total defense", (("advantage", "reactions"),), timer=Timer(1, name))
        scene.put(with_effect(replace(character, rp=character.rp + bool(points.full_rp(character))), stance))
        pass_time(scene)


@command("stand", "stand Kara", TOPIC, forcible=True, players=("name",))
def stand(scene: Play, name: Name, *, cost: Cost = None) -> None:
    """Stand up, for 1 AP."""
    act.run(scene, name, "stand", cost=cost)


@command("shake-off", "shake-off Kara fire", TOPIC, forcible=True, players=("name", "type"))
def shake_off(
    scene: Play,
    name: Name,
    type: Annotated[str | None, Arg("Which type, if there are several.", words="type")] = None,
    *,
    by: Annotated[str | None, Arg("An ally who spends the AP.", "name")] = None,
    cost: Cost = None,
) -> None:
    """End persistent damage without a roll, for 2 AP."""
    kinds = [each.type for each in scene[name].persistent]
    if not kinds or (type is None and kinds[1:]):
        raise Refusal(f"{name} has {counted(len(kinds), 'kind')} of persistent damage. Name one that show lists.")
    kind = pick(type or kinds[0], kinds, f"persistent damage on {name}")
    take_action(scene, by or name, "shake_off", cost)
    scene.dice.announce(f"{name}'s persistent {kind} ends.", scene[name])
    scene.put(relieved(scene[name], kind))


@command(
    "spend", 'spend Kara 2 --flow 1 --for "Cleave"', TOPIC, forcible=True, players=("name", "ap", "rp", "flow", "for")
)
def spend(
    scene: Play,
    name: Name,
    ap: Annotated[int, Arg("Action Points.", low=0, high=100)] = 0,
    *,
    rp: Annotated[int, Arg("Reaction Points.", low=0, high=100)] = 0,
    flow: Annotated[int, Arg("Flow.", low=0, high=100)] = 0,
    what: Annotated[str, Arg("What it is for.", flag="for")] = "an action",
) -> None:
    """Pay for any other action, by its name and cost."""
    what = plain_text(what, "--for", 80) or "an action"
    if not any(price := Price(ap, rp, flow)):
        raise Refusal("That spends nothing. Give AP, --rp or --flow.")
    charge(scene, name, price, what)
    if not scene.in_fight(name):
        scene.dice.say(f"{name} is in no fight, so {what} costs no points.", scene[name])


@command("flow", "flow Kara +2", TOPIC, forcible=True)
def flow(scene: Play, name: Name, change: Annotated[int, Arg("What is gained or lost.", low=-100, high=100)]) -> None:
    """Gain Flow up to the cap, or lose it, in a fight or out of one."""
    character = scene[name]
    if change < 0:
        forbid(scene, name, points.why_not_pay(character, Price(flow=-change), "that"))
        scene.put(points.pay(character, Price(flow=-change), "the GM's word", scene.dice))
    elif not change or not points.flow_cap(character):
        raise Refusal(f"{name} can gain no Flow by that. Give a change other than 0, or overrule with set and flow=.")
    else:
        scene.put(points.gain_flow(character, change, "the GM's word", scene.dice))


@command("legendary", "legendary Ogre resistance", TOPIC, forcible=True)
def legendary(scene: Play, name: Name, use: Annotated[Literal["action", "resistance"], Arg("Which.")]) -> None:
    """Count off one of a boss's legendary actions for the round, or resistances for the fight."""
    use_legendary(scene, name, use)


def use_legendary(scene: Play, name: str, use: str) -> None:
    key = f"legendary_{use}s"
    if not scene.in_fight(name) and getattr(scene[name].sheet, key):
        scene.dice.announce(f"{name} uses a legendary {use}, which only a fight counts.", scene[name])
        return
    left = getattr(scene[name], key)
    if not left:
        scene.forbid(f"{name} has no legendary {use} left this {'round' if use == 'action' else 'fight'}.")
    scene.put(replace(scene[name], **{key: max(0, left - 1)}))
    line = f"{name} uses a legendary {use}"
    scene.dice.say(f"{line} ({max(0, left - 1)} left).", scene[name], public=f"{line}.")
