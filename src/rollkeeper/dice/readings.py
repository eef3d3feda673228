"""Readings that any game may need."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from rollkeeper.dice.protocol import Draw, Reading
from rollkeeper.dice.weights import Weights, tally

T = TypeVar("T")


class Pool(Reading[int], frozen=True):
    """The total of equal dice and a bonus.

    >>> Pool(2, 8, 9).explain([3, 4])
    '2d8 (3, 4) + 9 = 16'
    """

    count: int
    sides: int
    bonus: int = 0

    def roll(self, draw: Draw) -> int:
        return sum(draw(self.count, self.sides)) + self.bonus

    def weights(self) -> Weights[int]:
        from rollkeeper.dice.distributions import pool

        return pool(self.count, self.sides).map(lambda total: total + self.bonus)

    def explain(self, faces: Sequence[int]) -> str:
        thrown = f"{sum(faces)} in all" if 0 in faces else ", ".join(map(str, faces))
        return f"{self.count}d{self.sides} ({thrown}){signed(self.bonus)} = {sum(faces) + self.bonus}"

    def adds_up(self) -> bool:
        return True

    def outcome(self, faces: Sequence[int]) -> str:
        return str(sum(faces) + self.bonus)


class OneDie(Reading[T], frozen=True):
    """A single die, of which the rule needs only what `grade` makes of the face."""

    def sides(self) -> int:
        raise NotImplementedError

    def grade(self, face: int) -> T:
        raise NotImplementedError

    def roll(self, draw: Draw) -> T:
        return self.grade(draw(1, self.sides())[0])

    def weights(self) -> Weights[T]:
        return tally(((self.grade(face), 1) for face in range(1, self.sides() + 1)), self.sides())


def signed(number: int) -> str:
    """A term to append to a sum: " + 3", " - 3", or nothing for 0."""
    return f" {'+' if number > 0 else '-'} {abs(number)}" if number else ""


def summed(terms: Mapping[str, int]) -> str:
    """Named terms and their total, leaving out those of 0.

    >>> summed({"Strength": 4, "bonus": 0, "sublethal": -1})
    '4 Strength - 1 sublethal = 3'
    """
    shown = [f"{signed(number)} {name}".rstrip() for name, number in terms.items() if number]
    working = "".join(shown).removeprefix(" + ").strip()
    return f"{working} = {sum(terms.values())}" if shown[1:] else working or "0"
