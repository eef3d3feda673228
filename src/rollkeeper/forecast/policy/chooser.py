"""The policy for one line-up: what a creature tries next, and on whom."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Generic

from msgspec.structs import replace

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.actions import assess
from rollkeeper.core.assessment import Objection
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Code
from rollkeeper.core.followers import commander_of, owner_of
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import are_opposed
from rollkeeper.core.state import R, State
from rollkeeper.dice.protocol import Dice
from rollkeeper.forecast.policy.adapter import PolicyTactics
from rollkeeper.forecast.policy.agent import Agent
from rollkeeper.forecast.policy.aiming import Aiming
from rollkeeper.forecast.policy.rehearsal import sheet_of
from rollkeeper.forecast.tactics import Intent, Verdict, attempt_of

_OF_THE_PRICE = (Code.CANNOT_PAY, Code.USED_UP, Code.OUT_OF_TURN)


class Policy(Generic[C, R]):
    """Chooses for the creatures of every fight that starts from one state.

    A choice depends only on the scene, on that state, and on the dice that draw its targets.
    """

    def __init__(self, tactics: PolicyTactics[C, R], start: State[C, R]) -> None:
        self.tactics, self.start = tactics, start
        self._agents: dict[Hashable, Agent[C, R] | None] = {}
        ordered = sorted(start.creatures.values(), key=lambda creature: creature.hp)
        self._places = {creature.name: place for place, creature in enumerate(ordered)}

    def agent(self, creature: C) -> Agent[C, R] | None:
        """The creature's agent, or None if it fights plainly or has no enemy. Newcomers who are alike share one."""
        key: Hashable = creature.name
        if key not in self.start.creatures:
            key = sheet_of(creature), creature.max_hp, owner_of(creature)
        if key not in self._agents:
            first = self.start.creatures.get(creature.name, creature)
            has_enemies = any(are_opposed(first, each) and not owner_of(each) for each in self.start.creatures.values())
            needs_agent = has_enemies and self.tactics.goes_by_policy(first)
            self._agents[key] = Agent(self.tactics, self.start, first) if needs_agent else None
        return self._agents[key]

    @cached_property
    def prepared(self) -> State[C, R]:
        """The starting state, with the standing orders by which each creature takes or declines its offers."""
        everyone = self.start.creatures.items()
        creatures = {name: agent.prepared() if (agent := self.agent(each)) else each for name, each in everyone}
        return replace(self.start, creatures=creatures)

    def choices(self, scene: Scene[C, R], name: str, dice: Dice) -> Iterator[Attempt]:
        """What the creature or one of its followers would do next, best first. Each is legal as the scene stands."""
        owner = scene[name]
        acting = [owner, *map(scene.__getitem__, scene.followers(name))]
        if acting[1:]:
            acting.sort(key=lambda each: each is owner or not self._goes_first(each, owner))
        for actor in acting:
            if actor.status == "up":
                yield from self._choices(scene, actor, dice)

    def _goes_first(self, follower: C, owner: C) -> bool:
        """Whether commanding a follower is a better use of its owner's points than the owner's own actions."""
        its, theirs = self.agent(follower), self.agent(owner)
        return bool(commander_of(follower) and its and theirs and its.is_worth_a_command(theirs, owner))

    def _choices(self, scene: Scene[C, R], actor: C, dice: Dice) -> Iterator[Attempt]:
        tactics, agent = self.tactics, self.agent(actor)
        aiming = Aiming(tactics, scene, actor, dice, self._places)
        intents = list(tactics.intents(scene, actor, 0))
        if agent is None:
            yield from self._intended(scene, aiming, intents)
            return
        yield from self._intended(scene, aiming, [each for each in intents if each.aim != "foe"])
        for scored in agent.scored_candidates(aiming):
            if attempt := _first_legal(
                scene, aiming.attempts(scored, agent), is_doubtful=bool(scored.candidate.objection)
            ):
                yield attempt
        if agent.may_attack(actor):
            yield from self._intended(scene, aiming, [each for each in intents if each.aim == "foe"])

    def _intended(self, scene: Scene[C, R], aiming: Aiming[C, R], intents: Sequence[Intent]) -> Iterator[Attempt]:
        actor = aiming.actor
        for intent in intents:
            for target in aiming.targets_of(intent):
                verdict = self.tactics.verdict(scene, intent, actor, target)
                if verdict is Verdict.LEGAL:
                    yield attempt_of(intent, actor, target)
                if verdict is not Verdict.NOT_THIS_TARGET:
                    break


def _first_legal(scene: Scene[C, R], attempts: Iterable[Attempt], *, is_doubtful: bool) -> Attempt | None:
    """The first attempt to which the rules do not object.

    The search stops if the price is the objection. For a candidate that met an objection in rehearsal (`is_doubtful`),
    it also stops when two targets in a row meet the same one.
    """
    earlier: tuple[Objection, ...] = ()
    for attempt in attempts:
        if not (objections := assess(scene, attempt).objections):
            return attempt
        if objections[0].code in _OF_THE_PRICE or (is_doubtful and objections == earlier):
            break
        earlier = objections
    return None
