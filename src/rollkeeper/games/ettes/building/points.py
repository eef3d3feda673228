"""Advancement, "Making Higher-Level Characters": the skill points of one who is built above level 1.

A quarter of all the points is one for each session, so the limit is that of play. Levels that are gained later bring
none, since the sessions do.
"""

from collections.abc import Iterator
from itertools import chain, islice

from msgspec.structs import replace

from rollkeeper.core.building import Option, Question
from rollkeeper.core.words import counted
from rollkeeper.games.ettes.building.gains import gains_of, with_gain
from rollkeeper.games.ettes.building.progress import Asked, Build, with_skill
from rollkeeper.games.ettes.character import Sheet
from rollkeeper.games.ettes.skill_points import (
    HIGHEST,
    MAJOR_A_SESSION,
    PLACES,
    by_session,
    sessions_before,
    unspent,
)
from rollkeeper.games.ettes.skills import SKILLS

KEEP = "keep"
_OF_USE_TO_ALL = ("agility", "endurance", "perception", "willpower", "athletics", "insight")


def _levels_owed(sheet: Sheet) -> list[int]:
    start = max((int(gain.key) for gain in gains_of(sheet, "start") if gain.key.isdecimal()), default=1)
    paid = {gain.level for gain in gains_of(sheet, "points")}
    return [level for level in range(2, min(start, sheet.level) + 1) if level not in paid]


def _sessions(build: Build) -> int:
    return sum(map(sessions_before, _levels_owed(build.sheet)))


def _value(build: Build, skill: str) -> int:
    return build.sheet.base(skill) + build.points.count(skill)


def _limits(build: Build, skill: str) -> Iterator[tuple[int, str]]:
    """How many more points each rule leaves a skill, with its words for none."""
    sessions, title, class_skills = _sessions(build), skill.capitalize(), build.sheet.class_skills
    yield HIGHEST - _value(build, skill), f"{title} is {_value(build, skill)}, and skill points stop at {HIGHEST}."
    yield (
        sessions - build.points.count(skill),
        f"{title} may have a quarter of the points at most, which is {sessions}.",
    )
    yield PLACES * sessions - len(build.points), f"There are only {PLACES * sessions} skill points."
    if skill in class_skills:
        left = MAJOR_A_SESSION * sessions - sum(each in class_skills for each in build.points)
        yield left, f"{title} is a class skill, and only {MAJOR_A_SESSION * sessions} of the points are major ones."


def _why_not(build: Build, skill: str, points: int) -> str | None:
    return next((reason for room, reason in _limits(build, skill) if room < points), None)


def _settled(build: Build) -> Build:
    """Put the points on the sheet, each under the level by which its session had been played."""
    sheet = build.sheet
    sessions = iter(by_session(build.points, sheet.class_skills, _sessions(build)))
    for level in _levels_owed(sheet):
        places = list(chain.from_iterable(islice(sessions, sessions_before(level))))
        major, minor = unspent(places)
        sheet = replace(sheet, major_points=sheet.major_points + major, minor_points=sheet.minor_points + minor)
        sheet = with_gain(sheet, level, "points", ",".join(places))
    for skill in set(build.points):
        sheet = with_skill(sheet, skill, min(100, _value(build, skill)))
    return replace(build.with_sheet(sheet), points=())


def questions(build: Build) -> Iterator[Asked]:
    if _sessions(build):
        yield _amount(build) if build.raising else _skill(build)


def _skill(build: Build) -> Asked:
    sheet, sessions = build.sheet, _sessions(build)
    major, minor = unspent(list(chain.from_iterable(by_session(build.points, sheet.class_skills, sessions))))
    left = f"{major} major and {minor} minor"

    def rank(skill: str) -> tuple[bool, int, bool]:
        return skill not in sheet.class_skills, -sheet.base(skill), skill not in _OF_USE_TO_ALL

    def option(key: str) -> Option:
        if key == KEEP:
            return Option("Keep the rest", "to train with later", told=f"{left} kept")
        group = "Class skills" if key in sheet.class_skills else "Other skills"
        return Option(key.capitalize(), str(_value(build, key)), group)

    return Question(
        key="points",
        title=f"skill to raise ({left} points left)",
        noun="",
        keys=[*sorted(SKILLS, key=rank), KEEP],
        option=option,
        lock=lambda key: None if key == KEEP else _why_not(build, key, 1),
        take=lambda key: _settled(build) if key == KEEP else replace(build, raising=key),
    )


def _amount(build: Build) -> Asked:
    skill, sessions = build.raising, _sessions(build)
    title, before = skill.capitalize(), _value(build, skill)

    def option(key: str) -> Option:
        after = before + int(key)
        return Option(f"+{key}", f"{title} {after}", told=f"{title} {before} + {counted(int(key), 'point')} = {after}")

    def take(key: str) -> Build:
        after = replace(build, points=(*build.points, *[skill] * int(key)), raising="")
        return _settled(after) if len(after.points) >= PLACES * sessions else after

    # More than there are could not be kept under any level, so not even the GM is offered them.
    most = PLACES * sessions - len(build.points)
    if skill in build.sheet.class_skills:
        most = min(most, MAJOR_A_SESSION * sessions - sum(each in build.sheet.class_skills for each in build.points))
    return Question(
        key="amounts",
        title=f"points for {title}",
        noun="raised skill",
        keys=[str(points) for points in range(most, 0, -1)],
        option=option,
        lock=lambda key: _why_not(build, skill, int(key)),
        take=take,
    )
