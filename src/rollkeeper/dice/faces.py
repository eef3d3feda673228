"""How people type the dice that they threw: a face, a d100 as its two d10s (`70+3`), or a total (`total:9`).

A total stands on the tape as itself and a 0 for each other die, so no face is made up and the sum is right.
"""

import re
from collections.abc import Sequence

from rollkeeper.dice.protocol import DiceError

TOTAL = "total:"

_TYPED_DICE = rf"({TOTAL})?\d+(\+\d+)?"
_TWO_D10 = r"(\d)0?\+(\d)"
_LONGEST_NUMBER = 9


def is_dice(word: str) -> bool:
    """Whether a word is meant for dice, and not as a choice or a verdict."""
    return re.fullmatch(_TYPED_DICE, word) is not None


def read_face(word: str, sides: int, roll: str, *, summed: int = 0) -> int:
    """Real dice print 100 as 00, and the 10 of a d10 as 0. This die is the first of those `summed`, if there are any.

    >>> [read_face(word, 100, "A check") for word in ("73", "70+3", "7+3", "00+5", "10+0", "00+0", "00")]
    [73, 73, 73, 5, 10, 100, 100]
    """
    if (word, sides) in (("00", 100), ("000", 100), ("0", 10)):
        return sides
    if sides == 100 and (pair := re.fullmatch(_TWO_D10, word)):
        return int(pair[1] + pair[2]) or sides
    if 1 <= (number := _number(word)) <= sides:
        return number
    remedy = f"Give a number from 1 to {sides}"
    if sides == 100:
        remedy += " (00 is 100), or its two d10s, the tens first and a ten as 0: 70+3"
    elif summed <= number <= summed * sides and summed:
        remedy += f" or, if that is the total of the {summed}d{sides}, {TOTAL}{number}"
    raise DiceError(f'{roll} needs a d{sides}, which has no face "{word[:20]}". {remedy}.')


def read_total(word: str, count: int, sides: int, roll: str) -> list[int]:
    """
    >>> read_total("total:9", 3, 6, "The damage")
    [9, 0, 0]
    """
    if not count <= (total := _number(word.removeprefix(TOTAL))) <= count * sides:
        raise DiceError(
            f'{roll} needs {count}d{sides}, which cannot come to "{word.removeprefix(TOTAL)[:20]}". '
            f"Give the total of the dice alone, from {count} to {count * sides}: any bonus is added for you."
        )
    return [total, *[0] * (count - 1)]


def spelled_out(words: Sequence[str], count: int, sides: int, *, adds_up: bool) -> Sequence[str]:
    """Words that serve one roll alone need no signs, where they can mean only one thing.

    >>> spelled_out(["70", "3"], 1, 100, adds_up=False), spelled_out(["9"], 2, 6, adds_up=True)
    (['70+3'], ['total:9'])
    """
    if sides == 100 and len(words) == 2 * count and all(map(str.isdecimal, words)):
        return [f"{tens}+{units}" for tens, units in zip(words[::2], words[1::2], strict=True)]
    if adds_up and len(words) == 1 and _number(words[0]) > sides:
        return [TOTAL + words[0]]
    return words


def may_be_total(words: Sequence[str], count: int, sides: int) -> bool:
    """Whether they are one number, which could be one face of these dice or else their total."""
    return len(words) == 1 and 1 < count <= _number(words[0]) <= sides


def as_typed(faces: Sequence[int]) -> list[str]:
    """
    >>> as_typed([9, 0, 4])
    ['total:9', '4']
    """
    return [
        f"{TOTAL}{face}" if not after else str(face)
        for face, after in zip(faces, [*faces[1:], 1], strict=False)
        if face
    ]


def as_spoken(text: str) -> str:
    """Typed faces, for those who have a button in place of the word.

    >>> as_spoken("total:9, 4")
    'a total of 9, 4'
    """
    return text.replace(TOTAL, "a total of ")


def _number(word: str) -> int:
    return int(word) if word.isdecimal() and len(word) <= _LONGEST_NUMBER else 0
