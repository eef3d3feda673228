"""One day of a sample: its fights one after another, with all that each leaves behind."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import Generic, NamedTuple

from msgspec.structs import replace

from rollkeeper.core.aftermath import settle
from rollkeeper.core.board.atlas import NO_MAPS
from rollkeeper.core.commands import staging
from rollkeeper.core.creature import C
from rollkeeper.core.followers import owner_of
from rollkeeper.core.game import Game
from rollkeeper.core.references import forget
from rollkeeper.core.scene import Rulebook, Scene
from rollkeeper.core.sides import is_enemy, is_member
from rollkeeper.core.state import R, State
from rollkeeper.dice.sampler import Sampler
from rollkeeper.dice.streams import Streams
from rollkeeper.forecast.aftermath import closed, settled
from rollkeeper.forecast.costs import stocks
from rollkeeper.forecast.lineup import Lineup
from rollkeeper.forecast.played import play_fight
from rollkeeper.forecast.preparation.respite import Pause, respite_of
from rollkeeper.forecast.scenario import without_encounters
from rollkeeper.forecast.tactics import ChosenTactics, Tactics, tactics_of
from rollkeeper.odds.sampling import Average


class EncounterStop(NamedTuple, Generic[C]):
    """A saved encounter, as a day meets it."""

    title: str
    foes: tuple[C, ...]
    chosen: ChosenTactics


class PartyLeft(NamedTuple):
    """The party as it leaves a stop. `dead` are all who have died so far, and `pools` go by their kind."""

    goes_on: bool
    dead: frozenset[str]
    up: int
    hp: int
    pools: Mapping[str, int]


class Day(Generic[C, R]):
    """It can be sent to a worker. Called with a number, it plays that day of its sample, until a fight is not won."""

    def __init__(
        self, game: Game[C, R], start: State[C, R], stops: Sequence[EncounterStop[C] | Pause], seed: int
    ) -> None:
        self.game, self.start, self.stops, self.seed = game, start, stops, seed
        self.members = [each.name for each in start.creatures.values() if is_member(each)]

    def __reduce__(self) -> tuple[object, ...]:
        return Day, (self.game, self.start, self.stops, self.seed)

    @cached_property
    def tactics(self) -> list[Tactics[C, R]]:
        """For each stop. In a pause, the party holds back what it did in the last fight, or will in the first."""
        kind, encounters = tactics_of(self.game), [each for each in self.stops if isinstance(each, EncounterStop)]
        found = [kind(self.game, encounters[0].chosen)]
        for stop in self.stops:
            found.append(kind(self.game, stop.chosen) if isinstance(stop, EncounterStop) else found[-1])
        return found[1:]

    def __call__(self, number: int) -> list[PartyLeft]:
        return list(self._play(number))

    def _play(self, number: int) -> Iterator[PartyLeft]:
        state = self.start
        for leg, (stop, tactics) in enumerate(zip(self.stops, self.tactics, strict=True)):
            if isinstance(stop, Pause):
                state = respite_of(self.game)(tactics, state, Streams(f"{self.seed} {number} {leg}")).pause(stop)
                goes_on = any(tactics.is_standing(each) for each in state.creatures.values() if is_member(each))
            else:
                lineup = self.lineup(state, stop)
                after = partial(self._after, tactics, frozenset(lineup.state.creatures).difference(state.creatures))
                outcome = play_fight(tactics, lineup, self.seed, number, leg=leg, keep_state=True, after=after)
                assert outcome.state is not None
                state, goes_on = outcome.state, bool(outcome.figures["win"])
            left = self.party_left(tactics, state, goes_on=goes_on)
            yield left
            if not left.goes_on:
                return

    def lineup(self, state: State[C, R], encounter: EncounterStop[C]) -> Lineup[C, R]:
        scene = Scene(self.game, replace(state, numbers={}), Average())
        scene.forced = True
        staging.bring_on(scene, encounter.foes)
        return Lineup(scene.state())

    def _after(
        self, tactics: Tactics[C, R], met: frozenset[str], game: Rulebook[C, R], state: State[C, R], dice: Sampler
    ) -> State[C, R]:
        """A party that has won leaves behind all whom it `met`, and sees to its own. One that has not gets no help."""
        standing = [each for each in state.creatures.values() if tactics.is_standing(each) and not owner_of(each)]
        if any(map(is_enemy, standing)) or not any(map(is_member, standing)):
            return settled(game, state, dice)
        scene = closed(game, state, dice)
        forget(scene, [each.name for each in scene.creatures.values() if each.foe or met & {each.name, owner_of(each)}])
        settle(scene)
        return respite_of(self.game)(tactics, scene.state(), dice).after_a_fight()

    def party_left(self, tactics: Tactics[C, R], state: State[C, R], *, goes_on: bool) -> PartyLeft:
        """A party of which nobody lives goes no further, even if it has won."""
        living = [each for name in self.members if (each := state.creatures.get(name)) and each.status != "dead"]
        pools = Counter[str]()
        for stock in (stock for each in living for stock in stocks(self.game, each)):
            pools[stock.kind] += stock.left
        return PartyLeft(
            goes_on and bool(living),
            frozenset(self.members).difference(each.name for each in living),
            sum(map(tactics.is_standing, living)),
            sum(max(0, each.hp) for each in living),
            pools,
        )


def setting_out(game: Game[C, R], table: State[C, R]) -> State[C, R]:
    """The living party and its allies, with no map and none of the saved encounters to carry along."""
    return without_encounters(game, staging.backstage(game, replace(table, atlas=NO_MAPS), Average()).state())
