"""Tinder: a duel of d6s, small enough to show all that a game must have."""

from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.plugin import Effect, Game, Name, Pool, Refusal, Status, command, number


class Duelist(Struct, frozen=True):
    name: str
    foe: bool
    hidden: bool
    hp: int
    max_hp: int
    effects: tuple[Effect, ...] = ()

    @property
    def status(self) -> Status:
        return "up" if self.hp else "dead"


class HouseRules(Struct, frozen=True):
    blades: Annotated[Literal["dull", "keen"], "Whether a blow is one d6 or two."] = "dull"


def struck(target, attacker, rules, dice):
    harm = dice.read(Pool(2 if rules.blades == "keen" else 1, 6), attacker, "blow")
    target = replace(target, hp=max(0, target.hp - harm))
    dice.say(f"{target.name} takes {harm} (now {target.hp} HP).", target, public=f"{target.name} is struck.")
    return target


@command("strike", "strike Ash Imp", "Duels", headline=("felled",), players=("attacker", "target"))
def strike(scene, attacker: Name, target: Name):
    """Strike one blow."""
    if scene[target].status == "dead":
        raise Refusal(f"{target} has fallen already. Name another target.")
    scene.put(struck(scene[target], scene[attacker], scene.rules, scene.dice))
    return {"felled": scene[target].status == "dead"}


class Tinder(Game[Duelist, HouseRules]):
    key = "tinder"
    title = "Tinder"
    creature_type = Duelist
    rules_type = HouseRules
    fields = (number("max_hp", "The blows that it can bear.", 1, 100),)
    commands = (strike,)

    def create(self, scene, name, values, *, foe, hidden):
        hp = values.get("max_hp", 6)
        return Duelist(name, foe, hidden, hp, hp)

    def change(self, scene, creature, values):
        return replace(creature, hp=min(creature.hp, values["max_hp"]), max_hp=values["max_hp"])


GAME = Tinder()
