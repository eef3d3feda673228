"""The sum of many days, as the JSON that every front end gets."""

from collections.abc import Sequence
from math import fsum
from typing import Generic

from msgspec.structs import replace

from rollkeeper.core.command import Result
from rollkeeper.core.creature import C, Creature
from rollkeeper.core.effects import span_of
from rollkeeper.core.encounters import encounters_of
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.forecast.methods import assumed
from rollkeeper.forecast.parallel.batches import in_batches
from rollkeeper.forecast.plan import wilson_margin
from rollkeeper.forecast.preparation.day import Day, EncounterStop, PartyLeft, setting_out
from rollkeeper.forecast.preparation.day_reports import day_reports, headline
from rollkeeper.forecast.preparation.itinerary import EncounterLabel, read_stops
from rollkeeper.forecast.preparation.respite import BREATHER, Pause, respite_of
from rollkeeper.forecast.results import figure
from rollkeeper.forecast.roll_call import sides_in_words
from rollkeeper.forecast.scenario import Scenario, plan_for
from rollkeeper.odds.inquiry import Answer, Inquiry
from rollkeeper.odds.sampling import Average

MARGIN, MOST_BY_MARGIN = 0.03, 1_100
"""Where a sample stops, and the days that it then takes at most."""
DAYS_IN_A_BATCH = 10
_BETWEEN = (
    "The party sets out as it is now, and each fight starts with initiative. A fight that is not won ends the day, and"
    " the fallen then get no help. After a win the party goes on, with whoever lives; those who came with the encounter"
    " stay behind.",
    "After a win everyone who can act helps the dying, round by round, and the rules may still kill them. Then wounds"
    f" are healed, {span_of(BREATHER)} pass, and the prone get up.",
    "Healing that is free goes to anyone who is hurt. Other healing goes to the fallen, and to those at half their HP"
    " or less: first from pools that are more than half full, and then from items. Just before a full rest, all that"
    " it gives back is spent on healing.",
    "What the tactics hold back is not used between fights either. In a fight, nothing is saved for the next.",
)


class DayTally(Generic[C, R]):
    def __init__(self, day: Day[C, R], caveats: Sequence[str]) -> None:
        self._day, self.days = day, list[list[PartyLeft]]()
        self._first = day.party_left(day.tactics[0], day.start, goes_on=True)
        self._max_hp = sum(day.start.creatures[name].max_hp for name in day.members)
        self._caveats, self._remarks, self._assumed = list(caveats), list[str](), list[str]()
        for stop, tactics in zip(day.stops, day.tactics, strict=True):
            if isinstance(stop, EncounterStop):
                lineup = day.lineup(day.start, stop)
                scene = Scene(day.game, lineup.state, Average())
                self._caveats += [*tactics.caveats(scene), *sides_in_words(day.game, lineup, with_foes=False)]
                self._remarks += tactics.remarks(scene)
                # The first line is of the start and the last of the end, where a day has its own.
                self._assumed += assumed(tactics, lineup)[1:-1]

    def _comes_through(self, day: Sequence[PartyLeft]) -> bool:
        return len(day) == len(self._day.stops) and day[-1].goes_on

    @property
    def chances(self) -> dict[str, float]:
        members = len(self._day.members)
        return {
            "win": _mean([self._comes_through(day) for day in self.days]),
            "any_death": _mean([bool(day[-1].dead) for day in self.days]),
            "all_dead": _mean([len(day[-1].dead) == members for day in self.days]),
        }

    @property
    def margin(self) -> float:
        """It holds for each of the day's own chances."""
        return figure(max(wilson_margin(chance, len(self.days)) for chance in self.chances.values()))

    def answer(self) -> Answer:
        result = self._result()
        return Answer(result, day_reports(result), log=[headline(result)])

    def _result(self) -> Result:
        day = self._day
        return {
            **self.chances,
            "exact": False,
            "margin": self.margin,
            "days": len(self.days),
            "seed": day.seed,
            "start": self._left([self._first]),
            "stops": [self._stop(leg) for leg in range(len(day.stops))],
            "creatures": [
                {"name": name, "death": _mean([name in each[-1].dead for each in self.days])} for name in day.members
            ],
            "caveats": list(dict.fromkeys(self._caveats)),
            "remarks": list(dict.fromkeys([*self._caveats, *self._remarks])),
            "assumed": [*_BETWEEN, *respite_of(day.game).habits, *dict.fromkeys(self._assumed)],
            "left_out": list(day.tactics[0].left_out),
        }

    def _stop(self, leg: int) -> Result:
        """`win` is among the days that `reach` it, and what is `left` is among those that go on from it."""
        stop, reached = self._day.stops[leg], [day[leg] for day in self.days if leg < len(day)]
        gone_on = [each for each in reached if each.goes_on]
        win = _mean([each.goes_on for each in reached]) if reached and isinstance(stop, EncounterStop) else None
        return {
            "name": stop.title,
            "kind": "encounter" if isinstance(stop, EncounterStop) else "rest",
            "reach": figure(len(reached) / len(self.days)),
            "win": win,
            "margin": None if win is None else figure(wilson_margin(win, len(reached))),
            "any_death": _mean([bool(day[: leg + 1][-1].dead) for day in self.days]),
            "left": self._left(gone_on) if gone_on else None,
        }

    def _left(self, parties: Sequence[PartyLeft]) -> Result:
        kinds = dict.fromkeys(self._first.pools)
        return {
            "standing": _mean([each.up for each in parties]),
            "party_hp": _mean([each.hp / self._max_hp for each in parties]),
            "pools": {kind: _mean([each.pools.get(kind, 0) for each in parties]) for kind in kinds},
        }


def forecast_day(inquiry: Inquiry, text: str, scenario: Scenario) -> Answer:
    """The `scenario` has the plan, whose size is in days."""
    game, table, caveats = inquiry.game, inquiry.state, list[str]()
    stops = list[EncounterStop[Creature] | Pause]()
    for stop in read_stops(game, table, text):
        if isinstance(stop, EncounterLabel):
            plan = plan_for(game, table, replace(scenario, encounter=stop.title))
            foes = table.shelves[encounters_of(game).name][stop.title].foes
            caveats += filter(None, [stop.doubt, *plan.remarks])
        stops.append(EncounterStop(stop.title, foes, plan.tactics) if isinstance(stop, EncounterLabel) else stop)
    day, size = Day(game, setting_out(game, table), stops, scenario.plan.seed), scenario.plan.fights
    tally = DayTally(day, caveats)
    for batch in in_batches(day, size or MOST_BY_MARGIN, inquiry, DAYS_IN_A_BATCH):
        tally.days += batch
        if not size and tally.margin <= MARGIN:
            break
        inquiry.show(tally.answer)
    inquiry.progress(1.0)
    return tally.answer()


def _mean(values: Sequence[float]) -> float:
    return figure(fsum(values) / len(values))
