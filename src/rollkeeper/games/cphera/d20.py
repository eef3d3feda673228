"""Rolls of a d20: against a number to meet, as Fortitude saves are."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from rollkeeper.core.effects import bonus, texts
from rollkeeper.dice.protocol import Dice, Draw, Reading, Who
from rollkeeper.dice.readings import signed
from rollkeeper.dice.weights import Weights, percent, tally
from rollkeeper.games.cphera.character import Character
from rollkeeper.games.cphera.facts import FACTS
from rollkeeper.games.cphera.house_rules import HouseRules

T = TypeVar("T")

EDGE_SCOPES = ("attacks", "saves", "checks")


class D20(Reading[T], frozen=True):
    """A d20 and a bonus. The game has no Advantage, but an effect may give an `edge`: the better or worse of two."""

    bonus: int
    edge: int

    def grade(self, face: int) -> T:
        raise NotImplementedError

    def kept(self, faces: Sequence[int]) -> int:
        return max(faces) if self.edge > 0 else min(faces)

    def roll(self, draw: Draw) -> T:
        return self.grade(self.kept(draw(2 if self.edge else 1, 20)))

    def weights(self) -> Weights[T]:
        if not self.edge:
            return tally(((self.grade(face), 1) for face in range(1, 21)), 20)
        return tally(((self.grade(self.kept((a, b))), 1) for a in range(1, 21) for b in range(1, 21)), 400)

    def sum(self, faces: Sequence[int]) -> str:
        face = self.kept(faces)
        both = f"{faces[0]} and {faces[1]}, keeping " if self.edge else ""
        return f"{both}{face}{signed(self.bonus)} = {face + self.bonus}" if self.bonus else f"{both}{face}"


class Total(D20[int], frozen=True):
    def grade(self, face: int) -> int:
        return face + self.bonus

    def explain(self, faces: Sequence[int]) -> str:
        return self.sum(faces)


class Meets(D20[bool], frozen=True):
    """Ruling: meeting the DC passes. With `natural`, a 20 always does and a 1 never does."""

    dc: int
    natural: bool = False

    def grade(self, face: int) -> bool:
        if self.natural and face in (1, 20):
            return face == 20
        return face + self.bonus >= self.dc

    def explain(self, faces: Sequence[int]) -> str:
        natural = " natural" if self.natural and self.kept(faces) in (1, 20) else ""
        return f"{self.sum(faces)} against DC {self.dc}, a{natural} {self._word(faces)}"

    def glimpse(self, faces: Sequence[int], *, own: bool) -> str:
        return f"{self.sum(faces)}, a {self._word(faces)}" if own else f"a {self._word(faces)}"

    def hint(self) -> str:
        return f"{self.bonus:+} against DC {self.dc} ({percent(self.weights().chance(bool))})"

    def verdicts(self) -> Mapping[str, bool]:
        return {"pass": True, "fail": False}

    def _word(self, faces: Sequence[int]) -> str:
        return "success" if self.grade(self.kept(faces)) else "failure"


def edge_of(character: Character, scope: str) -> int:
    if not character.effects:
        return 0
    better, worse = (
        any(scope in text.split(",") for text in texts(character.effects, key)) for key in ("advantage", "disadvantage")
    )
    return better - worse


def fortitude(character: Character) -> int:
    """The base save, given or read from a track, plus Endurance."""
    sheet = character.sheet
    base = (
        FACTS.tracks[sheet.fortitude_track][sheet.level - 1] if sheet.fortitude_base is None else sheet.fortitude_base
    )
    return base + character.endurance + bonus(character.effects, "fortitude")


def save(character: Character, dc: int, why: str, rules: HouseRules, dice: Dice, against: Who | None = None) -> bool:
    reading = Meets(fortitude(character), edge_of(character, "saves"), dc, rules.natural_saves == "on")
    return dice.read(reading, character, why, against=against)
