"""Basics, "Success & Failure" to "Advantage & Disadvantage": one d100 check."""

from collections.abc import Collection, Mapping, Sequence
from enum import IntEnum
from functools import cache
from typing import Literal, TypeAlias

from msgspec import Struct

from rollkeeper.dice.protocol import Draw, Reading
from rollkeeper.dice.weights import Weights, percent
from rollkeeper.games.ettes.skills import divide

Edge: TypeAlias = Literal["advantage", "disadvantage", "none"]

CRITICAL_UP_TO, FUMBLES_FROM = 5, 95


class Level(IntEnum):
    """How well a check went, from worst to best."""

    CRITICAL_FAILURE = 0
    FAILURE = 1
    NORMAL = 2
    HARD = 3
    MAJOR = 4
    CRITICAL = 5

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def words(self) -> str:
        return f"{self.key} success" if self >= Level.NORMAL else self.key.replace("_", " ")


_SHARES = {Level.NORMAL: 1, Level.HARD: 2, Level.MAJOR: 4}
_SUCCESSES = (Level.CRITICAL, Level.MAJOR, Level.HARD, Level.NORMAL)
_BEST_FIRST = (*_SUCCESSES, Level.FAILURE, Level.CRITICAL_FAILURE)


@cache
def outcome_tags(level: Level, passed: bool) -> frozenset[str]:
    """What abilities may ask of a check that has been rolled.

    >>> sorted(outcome_tags(Level.HARD, True)), sorted(outcome_tags(Level.CRITICAL_FAILURE, False))
    (['level:hard', 'level:normal', 'passed'], ['failed', 'fumbled'])
    """
    extremes = {Level.CRITICAL: ["critical"], Level.CRITICAL_FAILURE: ["fumbled"]}.get(level, [])
    reached = (f"level:{each.key}" for each in _SUCCESSES if each <= level)
    return frozenset(["passed" if passed else "failed", *reached, *extremes])


OUTCOME_TAGS = outcome_tags(Level.CRITICAL, True) | outcome_tags(Level.CRITICAL_FAILURE, False) | {"near_miss"}


def level_in(tags: Collection[str]) -> Level:
    """The best success that these tags tell of, or else a failure."""
    return next((level for level in _SUCCESSES if f"level:{level.key}" in tags), Level.FAILURE)


def thresholds(target: int) -> tuple[int, int, int]:
    """The highest rolls that are a normal, a hard and a major success.

    >>> thresholds(65)
    (65, 33, 17)
    """
    normal, hard, major = (divide(target, share) for share in _SHARES.values())
    return normal, hard, major


def highest_roll(level: Level, target: int, critical: int = CRITICAL_UP_TO, fumbles: int = FUMBLES_FROM) -> int:
    """Basics, "Success/Failure Levels": the highest roll that is at least this success.

    Ruling: the criticals hold whatever the target.
    """
    if level is Level.CRITICAL:
        return critical
    top = divide(target, _SHARES[level])
    return critical if top < critical else top if top < fumbles else fumbles - 1


def grade(roll: int, target: int) -> Level:
    """
    >>> grade(33, 65).key, grade(95, 110).key, grade(4, 3).key
    ('hard', 'critical_failure', 'critical')
    """
    return _grade(roll, target, CRITICAL_UP_TO, FUMBLES_FROM)


def _grade(roll: int, target: int, critical: int, fumbles: int) -> Level:
    for level in _SUCCESSES:
        if roll <= highest_roll(level, target, critical, fumbles):
            return level
    return Level.FAILURE if roll < fumbles else Level.CRITICAL_FAILURE


def edge(*, advantage: bool, disadvantage: bool) -> Edge:
    """Any number of sources of each cancel to a plain roll."""
    return "none" if advantage == disadvantage else "advantage" if advantage else "disadvantage"


class Mark(Struct, frozen=True):
    """A rival's `level`, with the levels that beat it and those that tie. A hidden rival's is None."""

    level: Level | None
    winning: tuple[Level, ...] = ()
    tying: tuple[Level, ...] = ()

    def prospects(self, levels: Weights[Level]) -> str:
        """The tie-break stays out of it, since it would tell a foe's skill."""
        if self.level is None:
            return "opposed"
        win, tie = (percent(levels.chance(each.__contains__)) for each in (self.winning, self.tying))
        return f"to beat a {self.level.words} ({win} to win, {tie} to tie)"


class Check(Reading[Level], frozen=True):
    """The level of a d100 against a target.

    Ruling: Advantage keeps the lower die, since low is good. `literal` keeps the higher, as the book's words have it.
    `critical` is the highest roll that is a critical success, and `fumbles` the lowest that is a critical failure.
    The `mark` that it is rolled against is only for its prompt.
    """

    target: int
    edge: Edge = "none"
    need: Level = Level.NORMAL
    literal: bool = False
    critical: int = CRITICAL_UP_TO
    fumbles: int = FUMBLES_FROM
    mark: Mark | None = None

    @property
    def count(self) -> int:
        return 1 if self.edge == "none" else 2

    def kept(self, faces: Sequence[int]) -> int:
        return min(faces) if (self.edge == "advantage") != self.literal else max(faces)

    def passes(self, level: Level) -> bool:
        return level >= self.need

    def roll(self, draw: Draw) -> Level:
        return _grade(self.kept(draw(self.count, 100)), self.target, self.critical, self.fumbles)

    def kept_weights(self) -> Weights[int]:
        if self.count == 1:
            return Weights(dict.fromkeys(range(1, 101), 1), 100)
        favoured = self.kept((1, 100))
        return Weights({roll: 199 - 2 * abs(roll - favoured) for roll in range(1, 101)}, 100 * 100)

    def weights(self) -> Weights[Level]:
        tops = [highest_roll(level, self.target, self.critical, self.fumbles) for level in _SUCCESSES]
        levels, counted = {}, 0
        for level, within in zip(_BEST_FIRST, self.ways_within([*tops, self.fumbles - 1, 100]), strict=True):
            if within > counted:
                levels[level], counted = within - counted, within
        return Weights(levels, counted)

    def ways_within(self, tops: list[int]) -> list[int]:
        """For each of these, the ways in which the kept roll is no higher, out of 100 for each die."""
        if self.edge == "none":
            return tops
        return [top * (200 - top) for top in tops] if self.kept((1, 100)) == 1 else [top * top for top in tops]

    def explain(self, faces: Sequence[int]) -> str:
        roll = self.kept(faces)
        shown = f"{faces[0]} and {faces[1]} with {self.edge.capitalize()}, keeping {roll}" if faces[1:] else str(roll)
        return f"{shown} against {self._target()}, a {self.outcome(faces)}"

    def glimpse(self, faces: Sequence[int], *, own: bool) -> str:
        return self.explain(faces) if own else f"a {self.outcome(faces)}"

    def outcome(self, faces: Sequence[int]) -> str:
        level = _grade(self.kept(faces), self.target, self.critical, self.fumbles)
        short = f", short of the {self.need.key} success needed" if Level.NORMAL <= level < self.need else ""
        return level.words + short

    def hint(self) -> str:
        notes = [f"against {self._target()}"]
        if self.count > 1:
            notes.append(f"with {self.edge.capitalize()}")
        if self.mark:
            return ", ".join([*notes, self.mark.prospects(self.weights())])
        if self.need > Level.NORMAL:
            notes.append(f"needs {self.need.key}")
        return f"{', '.join(notes)} ({percent(self.weights().chance(self.passes))})"

    def verdicts(self) -> Mapping[str, Level]:
        return {"pass": self.need, "fail": Level.FAILURE} | {level.key: level for level in Level}

    def _target(self) -> str:
        criticals = "" if self.critical == CRITICAL_UP_TO else f" (critical on {self.critical} or less)"
        fumbles = "" if self.fumbles == FUMBLES_FROM else f" (critical failure on {self.fumbles} or more)"
        return " / ".join(map(str, thresholds(self.target))) + criticals + fumbles


class WithRoll(Reading[tuple[Level, int | None]], frozen=True):
    """A check whose kept roll is wanted too. There is none if the GM rules on it."""

    check: Check

    def roll(self, draw: Draw) -> tuple[Level, int | None]:
        return self._read(self.check.kept(draw(self.check.count, 100)))

    def weights(self) -> Weights[tuple[Level, int | None]]:
        return self.check.kept_weights().map(self._read)

    def explain(self, faces: Sequence[int]) -> str:
        return self.check.explain(faces)

    def glimpse(self, faces: Sequence[int], *, own: bool) -> str:
        return self.check.glimpse(faces, own=own)

    def outcome(self, faces: Sequence[int]) -> str:
        return self.check.outcome(faces)

    def hint(self) -> str:
        return self.check.hint()

    def verdicts(self) -> Mapping[str, tuple[Level, int | None]]:
        return {word: (level, None) for word, level in self.check.verdicts().items()}

    def _read(self, roll: int) -> tuple[Level, int | None]:
        return _grade(roll, self.check.target, self.check.critical, self.check.fumbles), roll
