"""An exact forecast of creatures that play by the policy equals a plain walk over every outcome of their dice."""

from collections import Counter

import pytest
from forecast_fights import table
from msgspec.structs import replace

from rollkeeper.dice.branching import Explorer
from rollkeeper.forecast.battle import Battle
from rollkeeper.forecast.played import Matchup
from rollkeeper.forecast.tactics import ChosenTactics
from rollkeeper.odds.sampling import Average

LEFT_OUT = 1e-7


def plainly(campaign):
    """Kara's chance to win, her mean HP and what she draws from each pool. Nothing is simplified or remembered."""
    own = Matchup(campaign._table.game, campaign._table.state(), ChosenTactics(), seed=0)
    start = Battle(own.tactics, own.lineup, own.lineup.state, Average()).state()

    def step(position, dice):
        creatures, fight, taken, _ = position
        state = replace(start, creatures={each.name: each for each in creatures}, fight=replace(fight, scores={}))
        battle = Battle(own.tactics, own.lineup, state, dice)
        battle.taken = taken
        battle.step()
        return tuple(battle.creatures.values()), replace(battle.fight, scores=None), battle.taken, battle.is_over

    going, sums = {(tuple(start.creatures.values()), replace(start.fight, scores=None), 0, False): 1.0}, Counter()
    while sum(going.values()) > LEFT_OUT:
        before, going = going, Counter()
        for position, chance in before.items():
            for after, share in Explorer().explore(step, position).chances().items():
                kara, weight = after[0][0], chance * float(share)
                if not after[-1]:
                    going[after] += weight
                    continue
                sums["win"] += weight * own.tactics.is_standing(kara)
                sums["hp"] += weight * max(0, kara.hp)
                for pool, amount in kara.drawn:
                    sums[pool] += weight * amount
    return sums


@pytest.mark.parametrize("sheet", ["class=barbarian trait=lucky"])
def test_an_exact_duel_by_the_policy_equals_plain_enumeration(sheet):
    campaign = table(
        "ettes",
        "rule abilities book",
        f"add Kara {sheet} max_hp=1 melee=90 reaction=none weapon=d4",
        "add Guard max_hp=1 melee=90 reaction=none weapon=d4 --foe",
        "fight start Kara,Guard",
    )
    result, plain = campaign.do("forecast").result, plainly(campaign)
    kara = result["creatures"][0]
    found = {"win": result["win"], "hp": kara["hp"]} | {
        pool["name"].lower(): pool["spent"] for pool in kara["costs"]["pools"]
    }
    assert result["exact"]
    assert kara["costs"]["pools"]
    assert found == pytest.approx({key: plain[key] for key in found}, abs=10 * LEFT_OUT)
