"""What each of a creature's legal actions is likely to do, by the odds of its own command."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.alike import alike_in
from rollkeeper.core.binding import bind
from rollkeeper.core.command import Call, Result
from rollkeeper.core.errors import Refusal
from rollkeeper.core.options import call_of
from rollkeeper.core.sides import are_allied, are_opposed
from rollkeeper.dice.branching import OverBudget
from rollkeeper.dice.live import LiveDice
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.summing import SummingExplorer
from rollkeeper.dice.weights import Weights
from rollkeeper.odds import sampling
from rollkeeper.odds.inquiry import Inquiry

RUNS_FOR_ONE, RUNS_FOR_ALL, TRIALS = 1_200, 12_000, 300

_Change: TypeAlias = tuple[str, int, bool]
"""A creature, the wounds that it has gained, which are below 0 if it is healed, and whether it has dropped."""
_Outcome: TypeAlias = tuple[bool | None, tuple[_Change, ...]]


class ActionFigures(NamedTuple):
    """`chance` is that of the action's own roll, if it has one. `healing` is the target's and the actor's side's.

    `damage` and `drop` are the target's or, with no target, those of all opponents.
    All are exact unless they come from so many `trials`, or exploding dice have left a share out.
    """

    chance: Fraction | None
    damage: Fraction
    drop: Fraction | None
    healing: Fraction
    is_exact: bool = True
    trials: int = 0


def verdict_of(result: Result, headline: Sequence[str]) -> bool | None:
    """Whether a command has come off, if it says."""
    for key in headline:
        if isinstance(result.get(key), bool):
            return bool(result[key])
    return result["winner"] == "attacker" if "winner" in headline and "winner" in result else None


class ActionWeigher:
    """Weighs one creature's attempts. They share one budget, and all that has been worked out for any of them."""

    def __init__(self, inquiry: Inquiry, name: str) -> None:
        self._inquiry, self._name = inquiry, name
        self._scene, self._creatures = inquiry.scene(LiveDice()), inquiry.state.creatures
        self._alike = alike_in(inquiry.state, name)
        self._explorer, self._runs_left = SummingExplorer(0), RUNS_FOR_ALL
        self._known: dict[Attempt, tuple[ActionFigures | None, set[str]]] = {}
        self.is_spent = False
        """Whether some attempt went without figures for want of budget."""

    def weigh(self, attempt: Attempt) -> ActionFigures | None:
        """None if its command may be refused, as an area that has yet to be aimed is, or if the budget is spent.

        The last of alike targets stands for them all, but for any that it touches too: an ability that goes on to
        further creatures takes them from the first.
        """
        group = self._alike[attempt.target] if attempt.target else []
        if group[1:]:
            figures, touched = self._weighed(replace(attempt, target=group[-1]))
            if attempt.target not in touched or attempt.target == group[-1]:
                return figures
        return self._weighed(attempt)[0]

    def _weighed(self, attempt: Attempt) -> tuple[ActionFigures | None, set[str]]:
        if attempt not in self._known:
            try:
                self._known[attempt] = self._worked_out(attempt)
            except Refusal:
                self._known[attempt] = None, set()
        return self._known[attempt]

    def _worked_out(self, attempt: Attempt) -> tuple[ActionFigures | None, set[str]]:
        if self._runs_left <= 0:
            self.is_spent = True
            return None, set()
        call = bind(call_of(self._scene, attempt), self._inquiry.commands, self._creatures)
        run, trials = partial(self._run, call), 0
        self._explorer.allow(RUNS_FOR_ONE)
        try:
            outcomes = self._explorer.explore(run)
        except OverBudget:
            outcomes = sampling.sample(run, TRIALS, lambda _share: None)
            trials = outcomes.total
        self._runs_left -= RUNS_FOR_ONE - max(0, self._explorer.runs_left) + trials
        touched = {name for _, changes in outcomes.outcomes for name, _, _ in changes}
        return self._figures(outcomes, attempt.target, touched)._replace(
            trials=trials, is_exact=not (trials or outcomes.beyond)
        ), touched

    def _run(self, call: Call, dice: Dice) -> _Outcome:
        scene, result = self._inquiry.play(call, dice)
        wounds, after = self._inquiry.game.wounds, scene.creatures
        changes = [
            (name, wounds(now) - wounds(was), was.status == "up" != now.status)
            for name, was in self._creatures.items()
            if (now := after.get(name, was)) is not was
        ]
        return verdict_of(result, self._inquiry.commands[call.command].headline), tuple(changes)

    def _figures(self, outcomes: Weights[_Outcome], target: str | None, touched: set[str]) -> ActionFigures:
        actor, creatures = self._creatures[self._name], self._creatures
        victims = {target} if target else {name for name in touched if are_opposed(actor, creatures[name])}
        patients = {name for name in touched if name == target or are_allied(actor, creatures[name])}
        passed = damage = drop = healing = 0
        for (verdict, changes), weight in outcomes.outcomes.items():
            passed += weight if verdict else 0
            has_dropped = False
            for name, wounds, dropped in changes:
                if name in victims:
                    damage += max(0, wounds) * weight
                    has_dropped |= dropped
                if wounds < 0 and name in patients:
                    healing -= wounds * weight
            drop += weight if has_dropped else 0
        total, is_rolled = outcomes.total, any(verdict is not None for verdict, _ in outcomes.outcomes)
        chance = Fraction(passed, total) if is_rolled else None
        return ActionFigures(chance, Fraction(damage, total), Fraction(drop, total), Fraction(healing, total))
