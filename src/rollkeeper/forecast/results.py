"""A tally, as the JSON that every front end gets."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import Generic

from rollkeeper.core.command import Result
from rollkeeper.core.creature import C
from rollkeeper.core.game import Game
from rollkeeper.core.sides import side_of
from rollkeeper.core.state import R
from rollkeeper.forecast.costs import DAILY_USES, ITEMS, stocks
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.plan import Plan
from rollkeeper.forecast.tactics import names_followed, tactics_of
from rollkeeper.forecast.tally import Tally

PLACES = 10
SIDES = {"party": False, "foes": True}


class TallyReader(Generic[C, R]):
    """Reads the tallies of one fight."""

    def __init__(self, game: Game[C, R], lineup: Lineup[C, R], plan: Plan) -> None:
        self._lineup, self._plan = lineup, plan
        self._stocks = [stocks(game, creature) for creature in lineup.creatures]
        tactics = tactics_of(game)(game, plan.tactics)
        self._tactics = {side: names_followed(tactics, lineup.creatures, foe=foe) for side, foe in SIDES.items()}

    def of(self, tally: Tally, method: str) -> Result:
        lineup, exact = self._lineup, method == "exact"
        shares = {key: figure(share / tally.total) for key, share in tally.shares.items()}
        full = sum(lineup.creatures[place].max_hp for place in lineup.party)
        return {
            "win": shares["win"],
            "exact": exact,
            "margin": 0 if exact else figure(tally.margin),
            **shares,
            "party_hp": figure(tally.hp[lineup.party].sum() / tally.total / full),
            "rounds": _rounds(tally),
            "costs": self._costs(lineup.party, tally),
            "creatures": [self._fate(lineup.places[name], tally) for name in lineup.state.creatures],
            "method": method,
            "fights": None if exact else round(tally.total),
            "seed": None if exact else self._plan.seed,
            "tactics": self._tactics,
        }

    def _fate(self, place: int, tally: Tally) -> Result:
        creature, sums = self._lineup.creatures[place], {"drop": tally.dropped, "death": tally.death, "hp": tally.hp}
        return {
            "name": creature.name,
            "foe": creature.foe,
            "side": side_of(creature),
            **{key: figure(values[place] / tally.total) for key, values in sums.items()},
            "max_hp": creature.max_hp,
            "costs": self._costs([place], tally),
        }

    def _costs(self, places: Iterable[int], tally: Tally) -> Result:
        """The mean loss of HP and of each kind of pool, and each of the `pools` that is ever drawn on."""
        totals = defaultdict[str, float](float, dict.fromkeys(("hp", DAILY_USES, ITEMS), 0.0))
        pools: dict[tuple[str, str], tuple[float, int]] = {}
        for place in places:
            creature = self._lineup.creatures[place]
            totals["hp"] += (creature.status != "dead") * max(0, creature.hp) - tally.hp[place] / tally.total
            for key, name, kind, left in self._stocks[place]:
                totals[kind] += (mean := tally.spent.get((place, key), 0) / tally.total)
                spent, had = pools.get((name, kind), (0, 0))
                pools[name, kind] = spent + mean, had + left
        drawn_on = [
            {"name": name, "kind": kind, "spent": figure(spent), "had": had}
            for (name, kind), (spent, had) in pools.items()
            if figure(spent)
        ]
        return {**{kind: figure(total) for kind, total in totals.items()}, "pools": drawn_on}


def figure(number: float) -> float:
    """Whole numbers are written as such, so that a certainty reads 1 in JSON."""
    rounded = round(float(number), PLACES)
    return int(rounded) if rounded.is_integer() else rounded


def _rounds(tally: Tally) -> Result | None:
    """Among the fights that end, counting the present round as the first."""
    ended = sum(tally.rounds.values())
    if not figure(ended / tally.total):
        return None
    chances = {number: weight / ended for number, weight in sorted(tally.rounds.items())}
    so_far = dict(zip(chances, accumulate(chances.values()), strict=True))
    marks = {"low": 0.05, "median": 0.5, "high": 0.95}
    return {
        "mean": figure(sum(number * chance for number, chance in chances.items())),
        **{key: next(number for number, share in so_far.items() if figure(share) >= at) for key, at in marks.items()},
        "odds": {str(number): figure(chance) for number, chance in chances.items() if figure(chance)},
    }
