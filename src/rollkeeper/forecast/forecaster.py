"""A forecast by the best method that the fight allows, as the JSON that every front end gets."""

from collections.abc import Callable
from itertools import accumulate
from math import prod
from pkgutil import resolve_name
from typing import Generic

from rollkeeper.core.command import Result
from rollkeeper.core.creature import C, Creature
from rollkeeper.core.game import Game
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R, State
from rollkeeper.core.words import listed
from rollkeeper.dice.branching import OverBudget
from rollkeeper.dice.protocol import DiceError
from rollkeeper.forecast.enumerated import enumerate_fight
from rollkeeper.forecast.lineup import Lineup, NoForecast
from rollkeeper.forecast.plan import (
    DEFAULT_FIGHTS,
    FALLBACK_MARGIN,
    HURRIED_FIGHTS,
    HURRIED_FIGHTS_WITH_KITS,
    PLAYED_MARGIN,
    Plan,
)
from rollkeeper.forecast.played import play_fight
from rollkeeper.forecast.tables.audit import agrees_with_the_engine
from rollkeeper.forecast.tables.cache import Tables
from rollkeeper.forecast.tables.coverage import not_covered
from rollkeeper.forecast.tables.exact import solve
from rollkeeper.forecast.tables.model import TableModel
from rollkeeper.forecast.tables.simulation import simulate
from rollkeeper.forecast.tactics import PLAIN, tactics_of
from rollkeeper.forecast.tally import Tally
from rollkeeper.odds.sampling import Average

Progress = Callable[[float], None]

# The budgets of the tables' exact solver, in its units of work.
DUEL, SKIRMISH, ON_REQUEST = 5_000_000, 800_000, 60_000_000
# The budgets of the engine's, in runs of a command. The first costs about as much as a sample would. The second is for
# a game with no tables, whose duels have no other way to be exact.
ENGINE_BUDGET, ENGINE_ALONE, ENGINE_ON_REQUEST = 70_000, 300_000, 600_000
ENGINE_HURRIED = 10_000
"""It stands in for the first of those when the sample is a hurried one."""
MOST_IN_A_SKIRMISH = 6
LARGEST_SKIRMISH = 20_000
"""The product of everyone's HP, past which three or more creatures are not worth a try."""
_FALLEN_STATES = 4
PLACES = 10

_THE_END = (
    "A side has lost when none of it can act. Nobody attacks the fallen."
    " After the fight, those who stand are safe, and the fallen get no help."
)
_SIDES = {"party": False, "foes": True}


class Forecaster(Generic[C, R]):
    """Forecasts fights under one set of house rules, and keeps its tables between them."""

    def __init__(self, game: Game[C, R], rules: R, plan: Plan) -> None:
        self._plan = plan
        self._tactics = tactics = tactics_of(game)(game, plan.tactics)
        self._tables: Tables[C, R] | None = None
        if tactics.tables_at and plan.method != "played":
            model: TableModel[C, R] = resolve_name(tactics.tables_at)(tactics, rules)
            self._tables = Tables(model)

    def forecast(self, state: State[C, R], progress: Progress = lambda share: None) -> Result:
        lineup, tactics = Lineup(state), self._tactics
        assumed, remarks = self._assumed(lineup), tactics.remarks(Scene(tactics.game, lineup.state, Average()))
        if lineup.absent:
            remarks.append(f"The fight is without {listed(lineup.absent)}, and so is the forecast: see fight join.")
        try:
            method, tally = self._tally(lineup, remarks, _rising(progress))
        except DiceError as error:
            raise NoForecast(f"A roll in this fight failed. {error}") from None
        progress(1.0)
        exact = method == "exact"
        shares = {key: _figure(share / tally.total) for key, share in tally.shares.items()}
        party = [lineup.creatures[place].max_hp for place in lineup.party]
        return {
            "win": shares["win"],
            "exact": exact,
            "margin": 0 if exact else _figure(tally.margin),
            **shares,
            "party_hp": _figure(tally.hp[lineup.party].sum() / tally.total / sum(party)),
            "rounds": _rounds(tally),
            "creatures": [_fate(each, lineup.places[name], tally) for name, each in lineup.state.creatures.items()],
            "method": method,
            "fights": None if exact else round(tally.total),
            "seed": None if exact else self._plan.seed,
            "tactics": {side: sorted(self._plan.tactics.of(foe)) or [PLAIN] for side, foe in _SIDES.items()},
            "remarks": remarks,
            "assumed": assumed,
            "left_out": list(tactics.left_out),
        }

    def _tally(self, lineup: Lineup[C, R], remarks: list[str], progress: Progress) -> tuple[str, Tally]:
        plan, tables = self._plan, self._tables
        why_played = tables and self._why_not_tables(tables.model, lineup)
        if why_played:
            tables = None
        if tally := self._exactly(lineup, tables.model if tables else None, lambda share: progress(share / 2)):
            return "exact", tally
        fights = plan.fights or DEFAULT_FIGHTS
        margin = PLAYED_MARGIN if tables or plan.method == "played" else FALLBACK_MARGIN
        if tables:
            try:
                return "simulated", simulate(tables, lineup, fights, plan.seed, progress)
            except DiceError:
                self._tables = Tables(tables.model)
                why_played = "This fight has too many outcomes to tabulate"
        if why_played:
            remarks.append(f"{why_played}, so the ordinary commands played it.")
        has_kits = any(getattr(creature, "kit", None) for creature in lineup.creatures)
        if plan.hurried and fights > (most := HURRIED_FIGHTS_WITH_KITS if has_kits else HURRIED_FIGHTS):
            fights = most
            remarks.append("The sample is small, for a quick answer. Ask for more fights to narrow the margin.")
        tally = Tally(lineup)
        for first in range(0, fights, 100):
            progress(first / fights)
            numbers = range(first, min(fights, first + 100))
            tally.add_outcomes([play_fight(self._tactics, lineup, plan.seed, number) for number in numbers])
            if not plan.fights and tally.margin <= margin:
                break
        return "played", tally

    def _why_not_tables(self, model: TableModel[C, R], lineup: Lineup[C, R]) -> str | None:
        if unlisted := next(not_covered(model.coverage, self._tactics, lineup.state, model.abilities_used()), None):
            return f"The quick tables do not cover {unlisted}"
        if not agrees_with_the_engine(model, lineup, self._plan.seed):
            return "The quick tables differ from the rules in this fight"
        return None

    def _exactly(self, lineup: Lineup[C, R], model: TableModel[C, R] | None, progress: Progress) -> Tally | None:
        """The tally by the tables if there is a `model`, and else by the engine; None if the fight is too large."""
        if not (budget := self._budget(lineup, by_tables=model is not None)):
            return None
        try:
            if model is None:
                wounds = self._wounds(lineup) if self._plan.method == "auto" else 0
                return enumerate_fight(self._tactics, lineup, budget, progress, wounds)
            # It has tables of its own, since the work that it counts must not depend on earlier questions.
            return solve(Tables(model), lineup, budget, progress)
        except DiceError as reason:
            if self._plan.method != "exact":
                return None
            cause = f" {reason}" if model and isinstance(reason, OverBudget) else ""
            raise NoForecast(f"This fight cannot be worked out exactly.{cause} Leave the method open.") from None

    def _budget(self, lineup: Lineup[C, R], *, by_tables: bool) -> int:
        if self._plan.method == "exact":
            return ON_REQUEST if by_tables else ENGINE_ON_REQUEST
        if self._plan.method != "auto":
            return 0
        living, wounds = sum(creature.status != "dead" for creature in lineup.creatures), self._wounds(lineup)
        is_duel = living == 2 or not wounds
        if not is_duel and (living > MOST_IN_A_SKIRMISH or wounds > LARGEST_SKIRMISH):
            return 0
        if by_tables:
            return DUEL if is_duel else SKIRMISH
        if not self._tactics.tables_at:
            return ENGINE_ALONE
        return ENGINE_HURRIED if self._plan.hurried else ENGINE_BUDGET

    def _wounds(self, lineup: Lineup[C, R]) -> int:
        """Roughly how many combinations of wounds the fight can come to, or 0 if it is decided already."""
        is_standing = self._tactics.is_standing
        living = [creature for creature in lineup.creatures if creature.status != "dead"]
        if len({creature.foe for creature in living if is_standing(creature)}) < 2:
            return 0
        return prod(creature.hp + 1 if is_standing(creature) else _FALLEN_STATES for creature in living)

    def _assumed(self, lineup: Lineup[C, R]) -> list[str]:
        tactics, fight = self._tactics, lineup.state.fight
        lines = ["Everyone living starts a fight as they are now, and rolls initiative.", tactics.habit()]
        if fight:
            lines[0] = f"The fight goes on from {fight.turn}'s turn in round {fight.round}, with the points now left."
        for side, foe in _SIDES.items():
            if followed := [text for name, text in tactics.meanings.items() if name in tactics.chosen.of(foe)]:
                lines.append(f"For the {side}, {listed(followed)}.")
        return [*lines, _THE_END]


def _rising(progress: Progress) -> Progress:
    """One method may give up and leave the work to the next, but a progress bar should never go back."""
    highest = 0.0

    def report(share: float) -> None:
        nonlocal highest
        highest = max(highest, min(share, 1.0))
        progress(highest)

    return report


def _figure(number: float) -> float:
    """Whole numbers are written as such, so that a certainty reads 1 in JSON."""
    rounded = round(float(number), PLACES)
    return int(rounded) if rounded.is_integer() else rounded


def _fate(creature: Creature, place: int, tally: Tally) -> Result:
    sums = {"drop": tally.dropped, "death": tally.death, "hp": tally.hp}
    figures = {key: _figure(values[place] / tally.total) for key, values in sums.items()}
    return {"name": creature.name, "foe": creature.foe, **figures, "max_hp": creature.max_hp}


def _rounds(tally: Tally) -> Result | None:
    """Among the fights that end, counting the present round as the first."""
    ended = sum(tally.rounds.values())
    if not _figure(ended / tally.total):
        return None
    chances = {number: weight / ended for number, weight in sorted(tally.rounds.items())}
    so_far = dict(zip(chances, accumulate(chances.values()), strict=True))
    marks = {"low": 0.05, "median": 0.5, "high": 0.95}
    return {
        "mean": _figure(sum(number * chance for number, chance in chances.items())),
        **{key: next(number for number, share in so_far.items() if _figure(share) >= at) for key, at in marks.items()},
        "odds": {str(number): _figure(chance) for number, chance in chances.items() if _figure(chance)},
    }
