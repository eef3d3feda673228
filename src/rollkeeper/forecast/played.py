"""One fight of a sample, played through with seeded dice. Every sampled fight is played by `play_fight`."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property, partial
from typing import Generic, NamedTuple

from msgspec import Struct

from rollkeeper.core.creature import C
from rollkeeper.core.followers import owner_of
from rollkeeper.core.game import Game
from rollkeeper.core.scene import Rulebook
from rollkeeper.core.state import R, State
from rollkeeper.core.turns import the_fight
from rollkeeper.dice.protocol import DiceError
from rollkeeper.dice.sampler import Sampler
from rollkeeper.dice.streams import Streams
from rollkeeper.forecast.aftermath import settled
from rollkeeper.forecast.battle import Battle
from rollkeeper.forecast.costs import spent
from rollkeeper.forecast.lineup import Lineup, NoForecast
from rollkeeper.forecast.plan import MOST_ROUNDS
from rollkeeper.forecast.tactics import ChosenTactics, Tactics, tactics_of


class Ending(NamedTuple):
    """How one fight ended, with a value for each place of the lineup.

    `spent` has a place, the key of a pool and an amount for all that the fight has taken from lasting pools.
    """

    standing: list[bool]
    dropped: list[bool]
    hp: list[int]
    spent: list[tuple[int, str, int]]

    @classmethod
    def of(
        cls, tactics: Tactics[C, R], lineup: Lineup[C, R], creatures: Mapping[str, C], dropped: Collection[str]
    ) -> "Ending":
        """A creature that the rules have taken off the table has dropped, unless it was a follower whose time ran out.

        Followers hold no ground.
        """
        living = [c if (c := creatures.get(name)) and c.status != "dead" else None for name in lineup.places]
        return cls(
            [creature is not None and tactics.is_standing(creature) and not owner_of(creature) for creature in living],
            [c.name in dropped or not (c.name in creatures or owner_of(c)) for c in lineup.creatures],
            [max(0, creature.hp) if creature else 0 for creature in living],
            [
                (place, pool, amount)
                for place, before in enumerate(lineup.creatures)
                for pool, amount in spent(tactics.game, before, creatures.get(before.name, before))
            ],
        )


class Outcome(Struct, Generic[C, R], frozen=True):
    """`rounds` counts the present one, and is None if the fight did not end. `dead` are those who die in it or of it.

    `figures` are the party's, under the names that a forecast gives their means: `win`, `lose`, `endless`, `any_drop`,
    `any_death`, `all_dead` and `party_hp`. `state` is the table once the fate of the fallen is settled, if it was kept.
    """

    figures: dict[str, float]
    rounds: int | None
    ending: Ending
    dead: frozenset[str]
    uses: Mapping[tuple[str, str], int]
    """How often each creature, by name, used each ability, by key."""
    state: State[C, R] | None = None


def play_fight(
    tactics: Tactics[C, R],
    lineup: Lineup[C, R],
    seed: int,
    number: int,
    *,
    leg: int = 0,
    opening: Callable[[Battle[C, R]], None] | None = None,
    keep_state: bool = False,
    after: Callable[[Rulebook[C, R], State[C, R], Sampler], State[C, R]] = settled,
) -> Outcome[C, R]:
    """The fight of this `number` in the sample of a `seed`. Each `leg` of a run of fights has other dice.

    An `opening` is done first, with the fight's dice, and the tactics take over from there. `after` ends the fight.
    """
    dice = Streams(f"{seed} {number} {leg}")
    battle = Battle(tactics, lineup, lineup.state, dice)
    try:
        rounds = play_out(battle, partial(_keep_time, battle, dice), opening)
        ending = Ending.of(tactics, lineup, battle.creatures, battle.dropped)
        dice.moment = "after"
        state = after(battle.game, battle.state(), dice)
    except DiceError as error:
        raise NoForecast(f"A roll in this fight failed. {error}") from None
    dead = frozenset(name for name, creature in state.creatures.items() if creature.status == "dead")
    return Outcome(
        _figures(lineup, ending, dead), rounds, ending, dead, dict(battle.uses), state if keep_state else None
    )


def play_out(
    battle: Battle[C, R], before_step: Callable[[], None], opening: Callable[[Battle[C, R]], None] | None = None
) -> int | None:
    """Give the rounds that the fight took, counting the present one, or None if it did not end."""
    if battle.judge():
        return 0
    first, rounds = battle.fight.round if battle.fight else 1, 1
    if opening:
        before_step()
        opening(battle)
        battle.judge()
    while not battle.is_over:
        if rounds > MOST_ROUNDS:
            return None
        before_step()
        battle.step()
        rounds = the_fight(battle).round - first + 1
    return rounds


def _keep_time(battle: Battle[C, R], dice: Streams) -> None:
    if fight := battle.fight:
        dice.moment = fight.round, fight.turn


def _figures(lineup: Lineup[C, R], ending: Ending, dead: Collection[str]) -> dict[str, float]:
    party = lineup.party
    holds, foes_hold = (any(ending.standing[place] for place in side) for side in (party, lineup.side(foe=True)))
    deaths = [lineup.creatures[place].name in dead for place in party]
    return {
        "win": holds and not foes_hold,
        "lose": not holds,
        "endless": holds and foes_hold,
        "any_drop": any(ending.dropped[place] for place in party),
        "any_death": any(deaths),
        "all_dead": all(deaths),
        "party_hp": sum(ending.hp[place] for place in party) / sum(lineup.creatures[place].max_hp for place in party),
    }


class Matchup(Generic[C, R]):
    """A fight that can be sent to a worker. Called with a number, it plays that fight of its sample."""

    def __init__(
        self,
        game: Game[C, R],
        state: State[C, R],
        chosen: ChosenTactics,
        seed: int,
        opening: Callable[[Battle[C, R]], None] | None = None,
    ) -> None:
        self.game, self.state, self.chosen, self.seed, self.opening = game, state, chosen, seed, opening

    def __reduce__(self) -> tuple[object, ...]:
        return Matchup, (self.game, self.state, self.chosen, self.seed, self.opening)

    @cached_property
    def tactics(self) -> Tactics[C, R]:
        return tactics_of(self.game)(self.game, self.chosen)

    @cached_property
    def lineup(self) -> Lineup[C, R]:
        return Lineup(self.state)

    def __call__(self, number: int) -> Outcome[C, R]:
        return play_fight(self.tactics, self.lineup, self.seed, number, opening=self.opening)
