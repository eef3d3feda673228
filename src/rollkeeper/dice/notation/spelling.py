"""From what was typed or pasted to plain signs and digits, and the cursor that reads them."""

import re
import unicodedata
from functools import cached_property

from rollkeeper.dice.notation.limits import LARGEST_NUMBER
from rollkeeper.dice.protocol import DiceError

_INVISIBLE = dict.fromkeys(
    [0xAD, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), 0x2060, *range(0x2066, 0x206A), 0xFEFF]
)
_ALIKE = {"-": "−‐‑‒–—―﹣➖", "+": "﹢➕", "*": "×✕✖⨯∗⋅·﹡", "/": "÷∕⁄➗", "[": "【", "]": "】", ",": "、"}
_PLAIN = {alike: sign for sign, signs in _ALIKE.items() for alike in signs}


class Pattern:
    """It is compiled when first used, since compiling them all takes longer than a roll."""

    def __init__(self, source: str) -> None:
        self._source = source

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self._source, re.ASCII | re.IGNORECASE)


def tidy(text: str) -> str:
    """Single spaces, and nothing that cannot be seen."""
    text = " ".join(text.translate(_INVISIBLE).split()).replace("≥", ">=").replace("≤", "<=")
    if not text.isprintable():
        for character in text:
            if unicodedata.category(character) in ("Cc", "Cs"):
                raise DiceError(f"The dice hold the unprintable character U+{ord(character):04X}. Type them again.")
    return text


def plain(text: str) -> str:
    """One character for each, so that positions still match. NFKC would not do: it reads 1d6² as 1d62."""
    return text if text.isascii() else "".join(map(_plain, text))


def _plain(character: str) -> str:
    if "！" <= character <= "～":
        return chr(ord(character) - 0xFEE0)
    return str(int(character)) if character.isdecimal() else _PLAIN.get(character, character)


def quote(text: str) -> str:
    text = text.strip()
    return f'"{text}"' if len(text) <= 40 else f'"{text[:37]}..."'


def integer(digits: str) -> int:
    if len(digits.lstrip("0")) > len(str(LARGEST_NUMBER)) or int(digits) > LARGEST_NUMBER:
        raise DiceError(f"{quote(digits)} is too large. Use numbers up to {LARGEST_NUMBER:,}.")
    return int(digits)


class Cursor:
    """A place in tidy text. Patterns see the plain spelling; `typed` keeps the words as they were."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.text = plain(typed)
        self.at = 0

    def peek(self, wanted: Pattern) -> re.Match[str] | None:
        return wanted.regex.match(self.text, self.at)

    def take(self, wanted: Pattern) -> re.Match[str] | None:
        if found := wanted.regex.match(self.text, self.at):
            self.at = found.end()
        return found

    @property
    def read(self) -> str:
        return self.typed[: self.at]

    @property
    def rest(self) -> str:
        return self.typed[self.at :]
