"""Seeded dice whose rolls stay the same when something else in the fight changes: common random numbers."""

from hashlib import blake2b
from typing import TypeVar

from rollkeeper.dice.protocol import Reading, Who, Why
from rollkeeper.dice.sampler import Sampler

T = TypeVar("T")

# Knuth's generator for MMIX. Only the high bits of its state are used.
_FACTOR, _INCREMENT, _BITS = 6364136223846793005, 1442695040888963407, 64
_MASK = 2**_BITS - 1


class Streams(Sampler):
    """Each roller has a stream for each purpose, which begins afresh at each `moment`.

    A roll therefore depends only on the `key`, the moment, the roller, the purpose and how many such came before it.

    >>> from rollkeeper.dice.readings import Pool
    >>> one, other = Streams("1 7"), Streams("1 7")
    >>> _ = other.read(Pool(3, 6), None, "damage")
    >>> one.read(Pool(1, 100), None, "check") == other.read(Pool(1, 100), None, "check")
    True
    """

    def __init__(self, key: str) -> None:
        self.rolled = 0
        self._key, self._state = key, 0
        self.moment: object = None
        self._reads: dict[str, int] = {}

    def read(self, reading: Reading[T], who: Who | None, why: Why, *, against: Who | None = None) -> T:
        stream = f"{self.moment}\n{who.name if who else ''}\n{why if isinstance(why, str) else why.key}"
        self._reads[stream] = nth = self._reads.get(stream, 0) + 1
        self._state = int.from_bytes(blake2b(f"{self._key}\n{stream}\n{nth}".encode(), digest_size=8).digest())
        return reading.roll(self._faces)

    def _faces(self, count: int, sides: int) -> list[int]:
        self.rolled += count
        state, faces = self._state, []
        for _ in range(count):
            faces.append((state * sides >> _BITS) + 1)
            state = (state * _FACTOR + _INCREMENT) & _MASK
        self._state = state
        return faces
