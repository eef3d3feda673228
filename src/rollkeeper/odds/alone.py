"""One creature left to itself, while rounds pass."""

from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.fight import Fight
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import State
from rollkeeper.core.turns import finish_round
from rollkeeper.dice.branching import Explorer
from rollkeeper.dice.protocol import Dice
from rollkeeper.odds.chains import Chain, Course
from rollkeeper.odds.inquiry import Inquiry


class _Bystander(Struct, frozen=True):
    """Holds a place in the order as the dead do: it does nothing, and effects still end in its turn."""

    name: str
    status: str = "dead"
    effects: tuple[()] = ()


class Moment(NamedTuple):
    """The creature, in the round that is under way or else at the start of a later one."""

    creature: Any
    under_way: bool


class Alone:
    """The table with all others taken away, but for their places in the creature's fight."""

    def __init__(self, inquiry: Inquiry, name: str) -> None:
        self._game, self._name = inquiry.game, name
        state, fight = inquiry.state, inquiry.state.fight
        self._start = Moment(state.creatures[name], under_way=True)
        self.may_lose_hp = False
        if fight is None:
            self._now = self._later = State[Any, Any](state.rules)
            return
        matter = {name, fight.turn, *(effect.timer.who for effect in self._start.creature.effects if effect.timer)}
        others = {other: _Bystander(other) for other in fight.order if other in matter}
        surprised = tuple(each for each in fight.surprised if each == name)
        self._now = State[Any, Any](state.rules, others, replace(fight, order=tuple(others), surprised=surprised))
        self._later = replace(self._now, fight=Fight(tuple(others)))

    def course(self, explorer: Explorer) -> Course:
        """It ends with a status: dead, or any other that time no longer changes."""

        def death(moment: Moment) -> str | None:
            return "dead" if moment.creature.status == "dead" else None

        return Chain(explorer, [self._pass_round], death, lambda moment: moment.creature.status).course(self._start)

    def _pass_round(self, moment: Moment, dice: Dice) -> Moment:
        scene = Scene(self._game, self._now if moment.under_way else self._later, dice)
        scene.put(moment.creature)
        finish_round(scene)
        self.may_lose_hp |= scene[self._name].hp < moment.creature.hp
        return Moment(scene[self._name], under_way=False)
