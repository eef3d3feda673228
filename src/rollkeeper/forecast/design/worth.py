"""What one thing is worth: each fight of a sample is played with it and without it, by the same dice."""

from collections import Counter
from collections.abc import Sequence
from math import fsum
from statistics import NormalDist
from typing import Generic

from msgspec import Struct

from rollkeeper.core.command import Result
from rollkeeper.core.creature import C, Creature
from rollkeeper.core.encounters import FOES, PARTY
from rollkeeper.core.game import AnyGame
from rollkeeper.core.state import R
from rollkeeper.forecast.design import worth_reports
from rollkeeper.forecast.design.trials import WithAndWithout, trial_of
from rollkeeper.forecast.paired import mean_difference
from rollkeeper.forecast.parallel.batches import in_batches
from rollkeeper.forecast.parallel.cluster import on_cluster
from rollkeeper.forecast.plan import Z_95
from rollkeeper.forecast.played import Matchup
from rollkeeper.forecast.scenario import Scenario, plan_for, staged
from rollkeeper.forecast.scores import SCORES, scores_of, words_on
from rollkeeper.odds.inquiry import Answer, Inquiry
from rollkeeper.odds.resuming import Checkpoint
from rollkeeper.odds.sweeps import WhatIf

USUAL_FIGHTS = 1_000
ONE_SIDED = 0.02
"""A chance to win that is within this of a certainty both ways has no room to move."""

_METHOD = (
    "Each fight is played twice, with the same dice for the same rolls, and each margin is the 95% one of the"
    " difference. Creatures use it as their tactics would, so a player who uses it better gets more from it."
)


class ScoredFight(Struct, array_like=True):
    """One fight. `spent` goes by a side and a pool, joined by a dot, and `uses` by the name of a holder and a key."""

    scores: list[float]
    spent: dict[str, int]
    uses: list[tuple[str, str, int]]


Pair = tuple[ScoredFight, ScoredFight]
"""A fight with it, and the same without."""


class Pairs(Struct, Generic[C, R]):
    """Called with an index of `numbers`, it plays the fight of that number both ways."""

    with_it: Matchup[C, R]
    without: Matchup[C, R]
    holders: Sequence[str]
    numbers: Sequence[int]

    def __call__(self, index: int) -> tuple[int, Pair]:
        number = self.numbers[index]
        return number, (self._play(self.with_it, number), self._play(self.without, number))

    def _play(self, matchup: Matchup[C, R], number: int) -> ScoredFight:
        outcome, lineup, spent = matchup(number), matchup.lineup, Counter[str]()
        for place, pool, amount in outcome.ending.spent:
            spent[f"{FOES if lineup.creatures[place].foe else PARTY}.{pool}"] += amount
        uses = [(name, key, times) for (name, key), times in outcome.uses.items() if name in self.holders]
        return ScoredFight(list(scores_of(lineup, outcome).values()), dict(spent), uses)


def worth_of(
    inquiry: Inquiry, scenario: Scenario, text: str, whose: str | None, resume: str | None, dask: str | None
) -> Answer:
    game, plan = inquiry.game, plan_for(inquiry.game, inquiry.state, scenario)
    trial = trial_of(game, staged(game, inquiry.state, WhatIf(scenario)), text, whose)
    fights = plan.fights or USUAL_FIGHTS
    with_it, without = (Matchup(game, state, plan.tactics, plan.seed) for state in (trial.with_it, trial.without))
    question = ("worth", trial.holders, trial.with_it, trial.without, plan.tactics, plan.seed)
    kept = Checkpoint[Pair](resume, Pair, game, inquiry.state, question)
    missing = [number for number in range(fights) if number not in kept.cells]
    words = words_on(with_it, plan)
    words["assumed"].insert(0, _METHOD)

    def answer() -> Answer:
        result = _result(trial, with_it, [kept.cells[number] for number in range(fights) if number in kept.cells])
        result |= words
        log = [*kept.log("pair of fights", "pairs of fights"), worth_reports.verdict(result)]
        return Answer(result, worth_reports.reports(result), log=log)

    with on_cluster(inquiry, dask) as asker:
        shown = 0
        for batch in in_batches(Pairs(with_it, without, trial.holders, missing), len(missing), asker):
            for number, pair in batch:
                kept.keep(number, pair)
            if len(kept.cells) > max(10, shown * 1.2):
                shown = len(kept.cells)
                inquiry.show(answer)
    inquiry.progress(1.0)
    return answer()


def _result(
    trial: WithAndWithout[Creature, Struct], matchup: Matchup[Creature, Struct], pairs: Sequence[Pair]
) -> Result:
    pools = sorted(
        {pool for pair in pairs for each in pair for pool in each.spent}, key=lambda key: (key.startswith(FOES), key)
    )
    columns = {key: [(a.scores[at], b.scores[at]) for a, b in pairs] for at, key in enumerate(SCORES)}
    columns |= {pool: [(a.spent.get(pool, 0), b.spent.get(pool, 0)) for a, b in pairs] for pool in pools}
    # One figure in twenty passes its margin by luck, so all but the chance to win must pass a wider one.
    wider = NormalDist().inv_cdf(1 - 0.025 / (len(columns) - 1)) / Z_95
    changes = {key: _change(column, 1 if key == "win" else wider) for key, column in columns.items()}
    win, names = changes["win"], _pool_names(matchup.game, trial)
    wins = win["with"], win["without"]
    return {
        "thing": trial.name,
        "for": list(trial.holders),
        "figures": {key: changes[key] for key in SCORES},
        "spent": [
            {"side": side, "pool": names.get(pool, pool), **changes[key]}
            for key in pools
            for side, _, pool in [key.partition(".")]
        ],
        "differed": sum((a.scores, a.spent) != (b.scores, b.spent) for a, b in pairs),
        "one_sided": not win["clear"] and (min(wins) >= 1 - ONE_SIDED or max(wins) <= ONE_SIDED),
        **_usage(trial, matchup, pairs),
        "fights": len(pairs),
        "seed": matchup.seed,
        "tried": list(trial.told),
    }


def _change(column: Sequence[tuple[float, float]], caution: float) -> Result:
    change, margin = mean_difference([one - other for one, other in column])
    with_it, without = (fsum(side) / len(column) for side in zip(*column, strict=True))
    figures = {"with": with_it, "without": without, "change": change, "margin": margin}
    return {key: round(value, 6) + 0.0 for key, value in figures.items()} | {"clear": abs(change) > margin * caution}


def _pool_names(game: AnyGame, trial: WithAndWithout[Creature, Struct]) -> dict[str, str]:
    everyone = (each for state in (trial.with_it, trial.without) for each in state.creatures.values())
    return {key: name for each in everyone for key, name in game.actions.pools_of(each).items()}


def _usage(
    trial: WithAndWithout[Creature, Struct], matchup: Matchup[Creature, Struct], pairs: Sequence[Pair]
) -> Result:
    """`used` is the mean of its uses in a fight, or None for what works by itself. `unused` says why it is 0."""
    state, uses = matchup.lineup.state, Counter[tuple[str, str]]()
    for played, _ in pairs:
        uses.update({(name, key): times for name, key, times in played.uses})
    book = matchup.game.edition(state.rules, state.shelves).book
    entries = [book[key] for key in trial.keys if key in book]
    parts = {part.key: part.name for entry in entries for part in entry.parts}
    if times := sum(times for (_, key), times in uses.items() if key in parts or key in trial.keys):
        return {"used": round(times / len(pairs), 6), "unused": []}
    idle = matchup.tactics.account(state, uses, len(pairs))["unused"] if trial.keys else []
    titles = (trial.name, *(entry.name for entry in entries), *parts.values())
    reasons = [each["why"] for each in idle if each["name"] in trial.holders and each["ability"] in titles]
    return {"used": 0 if reasons else None, "unused": list(dict.fromkeys(reasons))}
