"""The slow and general way to keep dice by rank: a middle stretch, or dice among which some have exploded."""

from collections.abc import Iterator
from fractions import Fraction
from math import comb, lcm

from rollkeeper.dice.distributions import Meter, Polynomial, product_cost
from rollkeeper.dice.weights import Weights


def ranked(
    final: Polynomial, more: Polynomial, count: int, places: range, downward: bool, last: int | None, meter: Meter
) -> Weights[int]:
    """The total of the dice at these places, counted from the lowest or `downward` from the highest, up to `last`.

    Exactly `count` dice show a `final` value, and any number show one that explodes. Values are dealt in order of rank:
    how many dice show a final one is binomial, and how many show an exploding one is negative binomial. Once the places
    are filled the other dice do not matter, so even an endless run has an exact chance.
    """
    undealt = seen = sum(final.values())
    states = {(0, 0): {0: Fraction(1)}}
    done: dict[int, Fraction] = {}
    order = sorted([(value, False) for value in final] + [(value, True) for value in more], reverse=downward)
    for value, explodes in order:
        if explodes:
            seen += more[value]
            share = Fraction(more[value], seen)
        else:
            share = Fraction(final[value], undealt)
            undealt -= final[value]
        after: dict[tuple[int, int], dict[int, Fraction]] = {}
        for (finals, extras), totals in states.items():
            placed, left, least = finals + extras, Fraction(1), min(totals)
            size = max(chance.denominator.bit_length() for chance in totals.values())
            chances = _runs(count + extras, share) if explodes else _binomial(count - finals, share)
            for dice, chance in enumerate(chances):
                bits = size + chance.denominator.bit_length()
                meter.spend((len(totals) + 3) * (4_000 + 6 * bits + 2 * product_cost(bits, bits)))
                gain = value * max(min(placed + dice, places.stop) - max(placed, places.start), 0)
                if last is not None and least + gain > last:
                    break
                if placed + dice >= places.stop:
                    _pour(done, totals, gain, left, last)
                    break
                if chance:
                    state = (finals, extras + dice) if explodes else (finals + dice, extras)
                    _pour(after.setdefault(state, {}), totals, gain, chance, last)
                    left -= chance
        states = after
    for totals in states.values():
        _pour(done, totals, 0, Fraction(1), last)
    whole = lcm(*(chance.denominator for chance in done.values()))
    return Weights({total: int(chance * whole) for total, chance in sorted(done.items())}, whole)


def _pour(into: dict[int, Fraction], totals: dict[int, Fraction], gain: int, share: Fraction, last: int | None) -> None:
    for total, chance in totals.items():
        if last is None or total + gain <= last:
            into[total + gain] = chance * share + into.get(total + gain, 0)


def _binomial(dice: int, share: Fraction) -> Iterator[Fraction]:
    for showing in range(dice + 1):
        yield comb(dice, showing) * share**showing * (1 - share) ** (dice - showing)


def _runs(stops: int, share: Fraction) -> Iterator[Fraction]:
    chance, showing = (1 - share) ** stops, 0
    while True:
        yield chance
        showing += 1
        chance *= share * Fraction(stops + showing - 1, showing)
