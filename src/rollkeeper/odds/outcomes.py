"""Every way in which one command can come out."""

from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from msgspec import Struct

from rollkeeper.core.board.atlas import Atlas
from rollkeeper.core.board.hexes import Hex, name_of
from rollkeeper.core.command import Call, Result
from rollkeeper.core.creature import Creature
from rollkeeper.core.errors import Refusal
from rollkeeper.core.stage import LeftOut
from rollkeeper.dice.branching import Explorer, OverBudget
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.weights import Weights, tally
from rollkeeper.odds import sampling
from rollkeeper.odds.inquiry import Inquiry, Path
from rollkeeper.odds.paths import ValuePath, leaves, look_up, no_such_field, path_in, split_name

BUDGET = 60_000
TRIALS = 10_000
REFUSED = "refused"
_CREATURES_IN_A_RUN = 25
_BUSY_ROUNDS, _TRIES_FOR_LENGTH, _FEWEST_TRIALS = 4_000, 20, 100
"""A span of time is as much work as the rounds that it plays, so those have a budget of their own."""
"""A command takes longer on a crowded table, so the budget pays for fewer runs of it."""


class Outcome(NamedTuple):
    """A command's result, and the creatures that it changed (None for one removed), or else why it was refused.

    `moved` has those whose place on the map has changed, with None for one who has left it.
    """

    result: tuple[tuple[Path, Hashable], ...] = ()
    changed: tuple[tuple[str, Creature | None], ...] = ()
    rules: Struct | None = None
    refusal: str | None = None
    moved: tuple[tuple[str, Hex | None], ...] = ()


class Outcomes:
    """The odds of one command, field by field.

    Creatures whose fates are independent are followed one at a time. Past the budget the command is simulated, and
    `trials` says how often. The last third of the progress is left for whoever reads the outcomes.
    """

    def __init__(self, inquiry: Inquiry, call: Call, of: str | None = None) -> None:
        self._inquiry, self._call = inquiry, call
        self.trials: int | None = None
        self._first_refusal: Refusal | None = None
        self._busy_rounds = 0
        dice = sampling.seeded()
        example = self._run(None, dice)
        self.rolls = bool(dice.rolled)
        if self._first_refusal and not self.rolls:
            raise self._first_refusal
        self.field = self._field(of, example) if of is not None and not example.refusal else None
        self._views = self._work_out(apart=not example.refusal)
        allowed = next((each for each in self._views[None].outcomes if not each.refusal), None)
        if allowed is None:
            raise self._first_refusal or Refusal(example.refusal)
        if of is not None and self.field is None:
            self.field = self._field(of, allowed)

    def _run(self, only: ValuePath | None, dice: Dice) -> Outcome:
        """With `only`, the rest is dropped, so that more outcomes merge."""
        try:
            scene, result = self._inquiry.play(self._call, dice)
        except Refusal as refusal:
            self._first_refusal = self._first_refusal or refusal
            return Outcome(refusal=refusal.reason)
        self._busy_rounds += scene.busy_rounds
        if only and only.name is None:
            return Outcome(tuple(leaves({only.path[0]: result[only.path[0]]} if only.path[0] in result else {})))
        before, after = self._inquiry.state.creatures, scene.creatures
        moved = () if scene.atlas is self._inquiry.state.atlas else self._moved(scene.atlas)
        if only and only.name:
            own = tuple(each for each in moved if each[0] == only.name)
            return Outcome((), ((only.name, after.get(only.name)),), scene.rules, moved=own)
        changed: list[tuple[str, Creature | None]] = [
            (name, now) for name, now in dict.items(after) if before.get(name) is not now
        ]
        if len(after) - sum(name not in before for name, _ in changed) < len(before):
            changed += [(name, None) for name in before if name not in after]
        return Outcome(tuple(leaves(result)), tuple(changed), scene.rules, moved=moved)

    def _moved(self, atlas: Atlas) -> tuple[tuple[str, Hex | None], ...]:
        before, after = self._inquiry.state.atlas.layout.places, atlas.layout.places
        return tuple((name, after.get(name)) for name in {**before, **after} if before.get(name) != after.get(name))

    def _sheet(self, creature: Creature, rules: Struct, hex: Hex | None) -> Result:
        return {"hex": None if hex is None else name_of(hex)} | self._inquiry.game.sheet(creature, rules)

    def _hex_after(self, name: str, outcome: Outcome) -> Hex | None:
        return dict(outcome.moved).get(name, self._inquiry.state.atlas.layout.places.get(name))

    def _work_out(self, *, apart: bool) -> dict[str | None, Weights[Outcome]]:
        crowd = 1 + len(self._inquiry.state.creatures) // _CREATURES_IN_A_RUN
        run = partial(self._run, self.field)

        def run_within_budget(dice: Dice) -> Outcome:
            if self._busy_rounds * crowd > _BUSY_ROUNDS:
                raise OverBudget
            return run(dice)

        try:
            return self._exactly(run_within_budget, BUDGET // crowd, apart=apart)
        except OverBudget:
            sampled = sampling.sample(run, max(1, self._trials(run) // crowd), self._inquiry.part(1, 3).progress)
            self.trials = sampled.total
            return {None: sampled}

    def _trials(self, run: Callable[[Dice], Outcome]) -> int:
        if not self._busy_rounds:
            return TRIALS
        self._busy_rounds, dice = 0, sampling.seeded()
        for _ in range(_TRIES_FOR_LENGTH):
            run(dice)
        return max(_FEWEST_TRIALS, _BUSY_ROUNDS * _TRIES_FOR_LENGTH // max(_TRIES_FOR_LENGTH, self._busy_rounds))

    def _exactly(
        self, run: Callable[[Dice], Outcome], budget: int, *, apart: bool
    ) -> dict[str | None, Weights[Outcome]]:
        explorer = self._inquiry.part(0, 3).explorer(budget)
        if not apart:
            return {None: explorer.explore(run)}
        followed = {self.field.name or "", *self.field.path} if self.field else set()
        while True:
            try:
                views = self._one_at_a_time(explorer, run, followed)
                break
            except LeftOut as read:
                followed |= read.names
                explorer.left_out.clear()
        if explorer.left_out and any(each.refusal for view in views.values() for each in view.outcomes):
            # A refusal on one creature's account undoes what happened to the others, so they are not independent.
            explorer.focus = None
            return {None: explorer.explore(run)}
        return views

    def _one_at_a_time(
        self, explorer: Explorer, run: Callable[[Dice], Outcome], followed: set[str]
    ) -> dict[str | None, Weights[Outcome]]:
        explorer.focus = followed
        views: dict[str | None, Weights[Outcome]] = {None: explorer.explore(run)}
        for name in () if self.field else list(explorer.left_out):
            explorer.focus = {name, *followed}
            views[name] = explorer.explore(run)
        return views

    def _field(self, text: str, example: Outcome) -> ValuePath:
        result: Result = {}
        for path, value in example.result:
            holder = result
            for key in path[:-1]:
                holder = holder.setdefault(key, {})
            holder[path[-1]] = list(value) if isinstance(value, tuple) else value
        if found := path_in(result, text):
            return ValuePath(None, found)
        if "." not in text or text.partition(".")[0] in result:
            raise no_such_field(text, result, f"The result of {self._call.command}", "For a sheet, give NAME.key.")
        creatures = {**self._inquiry.state.creatures, **{name: now for name, now in example.changed if now}}
        name, rest = split_name(text, creatures)
        sheet = self._sheet(creatures[name], example.rules or self._inquiry.state.rules, self._hex_after(name, example))
        if found := path_in(sheet, rest):
            return ValuePath(name, found)
        raise no_such_field(rest, sheet, f"{name}'s sheet")

    @property
    def refusals(self) -> Weights[str | None]:
        return self._views[None].map(lambda outcome: outcome.refusal)

    @property
    def beyond(self) -> Fraction:
        """The most that exploding dice leave out of any field's odds."""
        return max(view.beyond for view in self._views.values())

    @property
    def followed(self) -> list[str]:
        """Those who were each followed on their own."""
        return [name for name in self._views if name]

    def _all(self) -> Iterable[Outcome]:
        return (outcome for view in self._views.values() for outcome in view.outcomes)

    def result_paths(self) -> list[Path]:
        return list({path: None for outcome in self._all() for path, _ in outcome.result})

    def affected(self) -> list[str]:
        before = self._inquiry.state.creatures
        changed = {name: None for each in self._all() for name, now in each.changed if now != before.get(name)}
        return list(changed | {name: None for each in self._all() for name, _ in each.moved})

    def sheets(self, name: str) -> tuple[list[tuple[Result, int]], int]:
        """Each sheet that a creature may have afterwards, with its weight, and their total. The removed have none."""
        state = self._inquiry.state
        before = state.creatures.get(name)
        after = self._view((name,)).map(
            lambda each: (dict(each.changed).get(name, before), each.rules or state.rules, self._hex_after(name, each))
        )
        sheets = [(self._sheet(now, rules, hex) if now else {}, n) for (now, rules, hex), n in after.outcomes.items()]
        return sheets, after.total

    def of(self, field: ValuePath) -> Weights[Hashable]:
        """A refused command has no result, and leaves each sheet as it was."""
        if field.name is None:
            return self._view(field.path).map(partial(_in_result, field.path))
        sheets, total = self.sheets(field.name)
        return tally(((look_up(sheet, field.path), weight) for sheet, weight in sheets), total)

    def _view(self, names: Iterable[str]) -> Weights[Outcome]:
        return next((self._views[name] for name in names if name in self._views), self._views[None])


def _in_result(path: Path, outcome: Outcome) -> Hashable:
    if outcome.refusal:
        return REFUSED
    for held_at, held in outcome.result:
        if held_at == path:
            return held
        if isinstance(held, tuple) and held_at == path[:-1]:
            return look_up(list(held), path[-1:])
    return None
