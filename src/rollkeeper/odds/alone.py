"""One creature left to itself while rounds pass, with only as much of the table as can bear on it."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.abilities.triggers import keep_apart
from rollkeeper.core.creature import Creature, Status
from rollkeeper.core.effects import Effect
from rollkeeper.core.scene import Scene
from rollkeeper.core.turns import finish_round
from rollkeeper.dice.branching import Explorer
from rollkeeper.dice.protocol import Dice
from rollkeeper.odds.chains import Chain, Course
from rollkeeper.odds.inquiry import Inquiry
from rollkeeper.odds.long_processes import LongProcess
from rollkeeper.odds.sampling import Average
from rollkeeper.odds.snapshots import Snapshot, Snapshots, with_snapshots


class _Bystander(Struct, frozen=True):
    """Holds a place in the order as the dead do: it does nothing, and effects still end in its turn."""

    name: str
    foe: bool = False
    hidden: bool = False
    hp: int = 0
    max_hp: int = 1
    status: Status = "dead"
    effects: tuple[Effect, ...] = ()


def who_matters(inquiry: Inquiry, name: str) -> dict[str, Creature]:
    """The creature, and all who may bear on it while nobody acts.

    A trigger reaches another creature only as the source of an effect, or its bearer. If the game does not say that
    its own hooks keep creatures apart, everyone matters.
    """
    creatures = inquiry.state.creatures
    if not inquiry.game.hooks_keep_apart:
        return dict(creatures)
    if keep_apart(inquiry.scene(Average())):
        return {name: creatures[name]}
    links = [{each.name, effect.source} for each in creatures.values() for effect in each.effects if effect.source]
    linked = {name}
    while more := {other for link in links if link & linked for other in link} - linked:
        linked |= more
    return {other: creature for other, creature in creatures.items() if other in linked}


class Alone:
    """The table without those who do not matter to one creature, but for their places in its fight."""

    def __init__(self, inquiry: Inquiry, name: str) -> None:
        self._game, self._name = inquiry.game, name
        self.may_lose_hp = False
        creatures, fight = who_matters(inquiry, name), inquiry.state.fight
        self._index = list(creatures).index(name)
        if fight is not None:
            timers = [effect.timer for each in creatures.values() for effect in each.effects if effect.timer]
            marks = {*(timer.who for timer in timers), *(who for who, _ in fight.settled)}
            order = tuple(other for other in fight.order if other in creatures or other in marks)
            surprised = tuple(other for other in fight.surprised if other in creatures)
            fight = replace(fight, order=order, surprised=surprised, turn=fight.turn if fight.turn in order else None)
            creatures |= {other: _Bystander(other) for other in order if other not in creatures}
        self._state = replace(inquiry.state, creatures=creatures, fight=fight)

    def course(self, explorer: Explorer, progress: Callable[[float], None] | None = None) -> Course:
        """It ends with a status: dead, or any other that time no longer changes.

        Past the budget it is simulated if there is a `progress` to tell, and else raises `OverBudget`.
        """

        def status(snapshot: Snapshot[Creature]) -> str:
            return snapshot.creatures[self._index].status

        def death(snapshot: Snapshot[Creature]) -> str | None:
            return "dead" if status(snapshot) == "dead" else None

        def follow(snapshots: Snapshots[Creature, Struct]) -> Course:
            def pass_round(before: Snapshot[Creature], dice: Dice) -> Snapshot[Creature]:
                scene = Scene(self._game, snapshots.state(before), dice)
                finish_round(scene)
                self.may_lose_hp |= scene[self._name].hp < before.creatures[self._index].hp
                return snapshots.take(scene)

            chain, start = Chain(explorer, [pass_round], death, status), snapshots.take(self._state)
            if progress is None:
                return chain.course(start)
            process = LongProcess(chain, start, lambda snapshot: snapshot.creatures[self._index].hp)
            return process.course(f"Ask again when {self._name} has fewer HP.", progress)

        return with_snapshots(self._state, follow)
