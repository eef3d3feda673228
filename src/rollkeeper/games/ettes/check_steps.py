"""The steps of abilities that roll a check."""

from collections.abc import Sequence

from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.routines import title_of
from rollkeeper.core.bearing import end_where
from rollkeeper.core.words import spoken
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attacks import LEVEL_TAGS
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.contests import contest, contest_result, roll_check
from rollkeeper.games.ettes.opposed import Contest
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.skill_checks import PLAIN, Situation


def situation_in(scene: Play, work: Resolution, need: Level = Level.NORMAL) -> Situation:
    """Only an action lends its tags and its target to a roll. A trigger's roll is no part of what set it off."""
    if work.attempt is None:
        return Situation(need=need)
    return Situation(need=need, tags=work.tags, other=scene.creatures.get(work.other or ""), extras=work.extras)


def _best(scene: Play, name: str, skills: Sequence[str]) -> str:
    return max(skills, key=scene[name].skill)


def note(work: Resolution, level: Level, *, passed: bool) -> None:
    work.tags = (work.tags - LEVEL_TAGS[Level.CRITICAL] - {"passed"}) | LEVEL_TAGS[level]
    work.tags |= {"passed"} if passed else set()
    work.result = {"level": level.key, "passed": passed}


def check(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Roll the best of some skills."""
    need, label = Level[(step.need or "normal").upper()], work.effect.label
    key, words = "check", "{} check"
    if work.attempt is None:
        is_condition = label in LIBRARY.content.conditions
        about = f"against being {spoken(label)}" if is_condition else f"for {title_of(scene, work)}"
        key, words = f"recover:{label}", f"{words} {about}"
    level = roll_check(scene, work.me, _best(scene, work.me, step.rolls), situation_in(scene, work, need), key, words)
    note(work, level, passed=level >= need)


def oppose(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Each side rolls the best of its skills. The helpless cannot defend, so against them any success wins."""
    if work.other is None:
        return
    skill, situation = _best(scene, work.me, step.rolls), situation_in(scene, work)
    if ACTIONS.why_helpless(scene[work.other]):
        level = roll_check(scene, work.me, skill, situation)
        outcome = Contest(level >= Level.NORMAL, level)
    else:
        skills = skill, _best(scene, work.other, step.against)
        outcome = contest(scene, (work.me, work.other), skills, (situation, PLAIN))
    note(work, outcome.attacker, passed=outcome.attacker_wins)
    work.result = contest_result(outcome)


def escape(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Try the first hold that says what it `rolls`: an `opposed` one first, against its source if that is here."""
    borne = LIBRARY.content.borne
    holds = [(effect, borne[effect.label]) for effect in scene[work.me].effects if effect.label in borne]
    holds = sorted((each for each in holds if each[1].rolls), key=lambda each: "opposed" not in each[1].tags)
    if not holds:
        note(work, Level.NORMAL, passed=True)
        return
    (hold, ability), situation = holds[0], situation_in(scene, work)
    skill = _best(scene, work.me, ability.rolls)
    if "opposed" in ability.tags and hold.source in scene.creatures.keys() - {work.me} and hold.source:
        outcome = contest(scene, (work.me, hold.source), (skill, skill), (situation, PLAIN))
        note(work, outcome.attacker, passed=outcome.attacker_wins)
    else:
        level = roll_check(scene, work.me, skill, situation)
        note(work, level, passed=level >= Level.NORMAL)
    if "passed" in work.tags:
        scene.put(end_where(scene, scene[work.me], lambda effect: effect.id == hold.id))


STEPS = {"check": check, "oppose": oppose, "escape": escape}
