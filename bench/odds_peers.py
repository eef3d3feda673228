"""The benchmark's three questions, with their rules written again for icepool and for dyce.

Each is the fastest form that was found for its library: cut down to the one case, with small states, and with all that
the case cannot reach left out. In dyce that uses `H.apply`. Its usual way to write a rule, `expand`, is timed too.
"""

import warnings
from fractions import Fraction
from functools import cache, partial

import icepool
from dyce import H, expand

warnings.filterwarnings("ignore", ".*experimental", module=__name__)

# By level, from a critical failure up to a critical.
WORTH = (-2, -1, 1, 2, 3, 4)
# A support is packed into one number, which both libraries merge fastest: 4 x bonus + 2 x Advantage + Disadvantage.
SUPPORT = ((0, 1), (-20, 0), (20, 0), (40, 0), (60, 0), (0, 2))
HP, ENDURANCE, FORTITUDE = 60, 5, 6
DOWN = (-1, -1, False)


def levels(target):
    normal, hard, major = (min(94, max(5, -(-target // by))) for by in (1, 2, 4))
    counts = (6, 94 - normal, normal - hard, hard - major, major - 5, 5)
    return {level: count for level, count in enumerate(counts) if count}


def supported(support, level):
    bonus, edge = SUPPORT[level]
    return support + bonus | edge


def passing(skill, support):
    """In ten thousand."""
    ways, edge = min(94, max(5, skill + (support >> 2))), support & 3
    return ways * ways if edge == 1 else ways * (200 - ways) if edge == 2 else ways * 100


def by_leader(skills, die, fold):
    @cache
    def support(others):
        return fold(support(others[:-1]), die(levels(others[-1]))) if others else die({0: 1})

    chances = []
    for place, skill in enumerate(skills):
        supports = list(support(skills[:place] + skills[place + 1 :]).items())
        total = 10_000 * sum(weight for _, weight in supports)
        chances.append(Fraction(sum(weight * passing(skill, each) for each, weight in supports), total))
    return chances


def leader_dyce(skills):
    return by_leader(skills, H, lambda so_far, level: so_far.apply(supported, level))


def expanded(rule, states, die):
    return expand(lambda state, roll: rule(state.outcome, roll.outcome), states, die, min_path_probability=Fraction())


def leader_expand(skills):
    return by_leader(skills, H, partial(expanded, supported))


def leader_icepool(skills):
    return by_leader(skills, icepool.Die, lambda so_far, level: icepool.map(supported, so_far, level))


def extended_with(die, skill, successes, attempts):
    step, tally, done = die({WORTH[level]: ways for level, ways in levels(skill).items()}), die({0: 1}), 0
    for left in reversed(range(attempts)):
        after = list((tally + step).items())
        done = done * 100 + sum(weight for value, weight in after if value >= successes)
        tally = die({value: weight for value, weight in after if successes - 4 * left <= value < successes})
    return Fraction(done, 100**attempts)


def extended_dyce(*question):
    return extended_with(H, *question)


def extended_icepool(*question):
    return extended_with(icepool.Die, *question)


# A state is HP, sublethal damage, and whether a save is due. No hit here is large enough to stun or to be massive.
def lethal(state, amount):
    hp, sublethal, _ = state
    return DOWN if amount > hp else (hp - amount, sublethal, hp - amount < sublethal <= hp)


def soft(state, amount):
    hp, sublethal, _ = state
    if hp < 0:
        return DOWN
    after = sublethal + amount
    if after > HP:
        hp, after = hp - after + HP, HP
    return DOWN if hp < 0 else (hp, after, sublethal <= state[0] and after > hp)


def saved(states, die, *, all_due=False):
    """Only the states that roll are branched, and only into pass and fail."""
    after = {DOWN: 0}
    for (hp, sublethal, due), weight in states.items():
        passes = max(0, 1 + FORTITUDE - sublethal + hp) if due or (all_due and sublethal > hp) else 20
        if passes:
            after[hp, sublethal, False] = after.get((hp, sublethal, False), 0) + weight * passes
        after[DOWN] += weight * (20 - passes)
    return die(after)


def lasts_with(die, two_d6, d8, apply):
    first, second = two_d6 + 3, d8 + (4 - ENDURANCE)
    states, up, drops = die({(HP, 0, False): 1}), 1, []
    while len(states):
        states = saved(apply(lethal, states, first), die)
        states = saved(saved(apply(soft, states, second), die), die, all_due=True)
        standing = dict(states.items())
        total = sum(standing.values())
        drops.append(up * Fraction(standing.pop(DOWN, 0), total))
        states, up = die(standing), up - drops[-1]
    return {count: chance for count, chance in enumerate(drops, 1) if chance}


def lasts_dyce():
    return lasts_with(H, 2 @ H(6), H(8), lambda rule, states, amount: states.apply(rule, amount))


def lasts_expand():
    return lasts_with(H, 2 @ H(6), H(8), expanded)


def lasts_icepool():
    def die(weights):
        return icepool.Die(list(weights), times=list(weights.values()))

    def apply(rule, states, amount):
        return icepool.map(rule, states, amount, star=False)

    return lasts_with(die, 2 @ icepool.d6, icepool.d8, apply)
