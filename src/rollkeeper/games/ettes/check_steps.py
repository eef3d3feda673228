"""The steps of abilities that roll a check."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.routines import picked, title_of
from rollkeeper.core.abilities.triggers import circumstances
from rollkeeper.core.abilities.vocabulary import NO_TAGS, Circumstances
from rollkeeper.core.bearing import end_where
from rollkeeper.core.effects import Effect
from rollkeeper.core.words import spoken
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import OUTCOME_TAGS, Level, level_in, outcome_tags
from rollkeeper.games.ettes.contests import Rival, answer_rival, contest, contest_result, make_check, roll_check
from rollkeeper.games.ettes.harm import with_magic
from rollkeeper.games.ettes.immunity import is_immune
from rollkeeper.games.ettes.opposed import Contest
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.skill_checks import PLAIN, Situation
from rollkeeper.games.ettes.skills import SKILLS
from rollkeeper.games.ettes.words.checks import THREATS

_RESIST_TAGS = {
    level: frozenset(f"resist:{each.key}" for each in Level if Level.NORMAL <= each <= level) for level in Level
} | {Level.CRITICAL_FAILURE: frozenset(["resist:fumbled"])}
_ROLLED_TAGS = frozenset(f"rolled:{skill}" for skill in SKILLS)
_ANY_RESIST_TAG = frozenset(["resisted"]).union(*_RESIST_TAGS.values())


def situation_in(scene: Play, work: Resolution, need: Level = Level.NORMAL) -> Situation:
    """Only an action lends its tags and its target to a roll. A trigger's roll is no part of what set it off."""
    if work.attempt is None:
        return Situation(need=need)
    return Situation(need=need, tags=work.tags, other=scene.creatures.get(work.other or ""), extras=work.extras)


def _best(scene: Play, name: str, skills: Sequence[str]) -> str:
    return max(skills, key=scene[name].skill)


def note(work: Resolution, level: Level, *, passed: bool) -> None:
    work.tags = (work.tags - OUTCOME_TAGS) | outcome_tags(level, passed)
    work.result = {"level": level.key, "passed": passed}


def _note_resistance(work: Resolution, level: Level | None, *, resisted: bool) -> None:
    """There is no level if nothing was rolled."""
    work.tags = (work.tags - _ANY_RESIST_TAG) | _RESIST_TAGS[Level.FAILURE if level is None else level]
    work.tags |= {"resisted"} if resisted else set()


def _with_step(scene: Play, work: Resolution, step: Step[Character], situation: Situation) -> Situation:
    """With the step's own modifier, tags and edge."""
    if step.modifier:
        change = step.modifier.number(circumstances(scene, work), work.effect)
        situation = situation.plus((spoken(work.effect.label), change))
    if not step.tags:
        return situation
    edges = {edge: edge in step.tags for edge in ("advantage", "disadvantage")}
    return situation.plus(**edges).tagged(*step.tags.difference(edges))


def _against_effect(bearer: Character, label: str, *, is_borne: bool = False) -> list[str]:
    """The tags of a save against an effect."""
    edition = LIBRARY.of(bearer)
    owner = edition.book.effect_owners.get(label)
    is_spell = owner is not None and edition.book[owner].kind == "spell"
    tags = ["save", *(LIBRARY.tags_of(bearer, Effect(label)) - {"opposed"}), *(["ending"] if is_borne else [])]
    return [*tags, "against:spell"] if is_spell else tags


def _save(scene: Play, work: Resolution, step: Step[Character], name: str, rival: str | None) -> Situation:
    """The situation of one who saves against an action, an effect that it would give, or the one that it bears."""
    who, edition = scene[name], LIBRARY.of(scene[name])
    tags = ["save", *(tag for tag in work.tags if tag in THREATS or tag.startswith("type:"))]
    if "spell" in work.tags and work.attempt:
        tags.append("against:spell")
    if work.effect.id >= 0 and edition.borne(work.effect.label):
        tags += _against_effect(who, work.effect.label, is_borne=name == work.bearer)
    situation = Situation(tags=frozenset(tags), other=scene.creatures.get(rival or "") if rival != name else None)
    if label := spoken(picked(work, step.effect)):
        situation = situation.tagged(*_against_effect(who, label))
    return _with_step(scene, work, step, situation)


def _rival(work: Resolution, step: Step[Character], name: str) -> str | None:
    """Against whom a creature saves: the actor or, if it is the bearer, the source of its effect."""
    is_sources = step.need == "noted" or name == work.me or (work.attempt is None and bool(work.effect.notes))
    return (work.effect.source if is_sources else None) or (work.other if name == work.me else work.me)


def _skill_in(tags: Collection[str]) -> str:
    """What the actor rolled: the skill of its last check or of its attack, or else Spellcasting."""
    of_check = (skill for skill in SKILLS if f"rolled:{skill}" in tags)
    of_attack = (skill for skill in ("melee", "ranged") if skill in tags and "spell" not in tags)
    return next(of_check, None) or next(of_attack, "spellcasting")


def _rolled(
    scene: Play, work: Resolution, step: Step[Character], name: str, situation: Situation, key: str, words: str
) -> tuple[Level | None, bool]:
    """The level of a step's check, if it was rolled, and whether it passed.

    Ruling: an opposed check whose rival has gone needs the level that the rival rolled.
    """
    skill, rival = _best(scene, name, step.rolls), _rival(work, step, name)
    if step.need in ("opposed", "noted"):
        told = work.effect.notes if step.need == "noted" else work.tags
        need = Level.FAILURE if "failed" in told else max(Level.NORMAL, level_in(told))
        if rival in scene.creatures.keys() - {name} and rival:
            skills = step.against or [_skill_in(told)]
            theirs = Rival(rival, _best(scene, rival, skills), need)
            outcome = answer_rival(scene, name, skill, situation, theirs, key, words)
            return outcome.defender, outcome.is_held
    else:
        need = Level[(step.need or "normal").upper()]
    rolled = make_check(scene, name, skill, replace(situation, need=max(Level.NORMAL, need)), key, words)
    if name == work.me and work.attempt:
        work.extras = rolled.situation.extras if situation.extras is work.extras else work.extras
    return rolled.level, rolled.passed


def _roller(scene: Play, name: str | None) -> str | None:
    return name if name in scene.creatures and name and scene[name].status != "dead" else None


def check(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Roll the best of some skills. That of a condition's own trigger is a save against the condition."""
    if (name := work.me if step.to == "me" else _roller(scene, work.who(step.to))) is None:
        work.tags -= OUTCOME_TAGS
        return
    label, key, words = work.effect.label, "check", "{} check"
    situation = situation_in(scene, work) if name == work.me else PLAIN
    if work.attempt is None:
        borne = LIBRARY.of(scene[name]).borne(label) if work.effect.id >= 0 else None
        if (borne and borne.is_condition and name == work.bearer) or "save" in step.tags:
            situation = situation.tagged(*_against_effect(scene[name], label, is_borne=name == work.bearer))
        about = f"against being {spoken(label)}" if label in LIBRARY.content.conditions else ""
        key, words = f"recover:{label}", f"{words} {about or f'for {title_of(scene, work)}'}"
    if step.effect:
        situation = situation.tagged(*_against_effect(scene[name], spoken(picked(work, step.effect))))
    level, passed = _rolled(scene, work, step, name, _with_step(scene, work, step, situation), key, words)
    note(work, Level.FAILURE if level is None else level, passed=passed)
    if name == work.me:
        work.tags = (work.tags - _ROLLED_TAGS) | {f"rolled:{_best(scene, name, step.rolls)}"}


def _needs_no_save(scene: Play, work: Resolution, name: str, label: str) -> bool:
    """Ruling: one who is immune to an effect rolls nothing against it."""
    deed = Circumstances(scene[work.me], scene[name], with_magic(work.tags) if work.attempt else NO_TAGS)
    return is_immune(scene[name], Effect(label), deed, scene.dice)


def resist(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The other creature saves, unless the step names someone else. The dead resist nothing, and roll nothing."""
    name = _roller(scene, (work.other or work.me) if step.to == "me" else work.who(step.to))
    if name is None:
        _note_resistance(work, None, resisted=False)
        return
    if step.effect and _needs_no_save(scene, work, name, spoken(picked(work, step.effect))):
        _note_resistance(work, None, resisted=True)
        return
    title, situation = title_of(scene, work), _save(scene, work, step, name, _rival(work, step, name))
    is_known = not scene[work.me].foe or work.attempt is not None
    words = f"{{}} check against {title}" if is_known else "{} check to resist"
    level, resisted = _rolled(scene, work, step, name, situation, f"resist:{work.effect.label}", words)
    verdict = "resists" if resisted else "fails to resist"
    scene.dice.announce(f"{name} {verdict}.", scene[name], outcome=verdict)
    _note_resistance(work, level, resisted=resisted)


def oppose(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Each side rolls the best of its skills. The helpless cannot defend, so against them any success wins."""
    if work.other is None:
        return
    skill, situation = _best(scene, work.me, step.rolls), situation_in(scene, work)
    if ACTIONS.why_helpless(scene[work.other]):
        level = roll_check(scene, work.me, skill, situation)
        outcome = Contest(level >= Level.NORMAL, level)
    else:
        theirs = _save(scene, work, step, work.other, work.me) if step.effect or step.tags or step.modifier else PLAIN
        skills = skill, _best(scene, work.other, step.against)
        outcome = contest(scene, (work.me, work.other), skills, (situation, theirs))
    note(work, outcome.attacker, passed=outcome.attacker_wins)
    _note_resistance(work, outcome.defender, resisted=not outcome.attacker_wins)
    work.result = contest_result(outcome)


def escape(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Try the first hold that says what it `rolls`: an `opposed` one first, against its source if that is here."""
    edition = LIBRARY.of(scene[work.me])
    own = [(effect, found) for effect in scene[work.me].effects if (found := edition.borne(effect.label))]
    holds = [(effect, each if each.rolls else edition.borne(each.like) or each) for effect, each in own]
    holds = sorted((each for each in holds if each[1].rolls), key=lambda each: "opposed" not in each[1].tags)
    if not holds:
        note(work, Level.NORMAL, passed=True)
        return
    hold, ability = holds[0]
    situation = situation_in(scene, work).tagged(*_against_effect(scene[work.me], hold.label, is_borne=True))
    skill = _best(scene, work.me, ability.rolls)
    if "opposed" in ability.tags and hold.source in scene.creatures.keys() - {work.me} and hold.source:
        outcome = contest(scene, (work.me, hold.source), (skill, skill), (situation, PLAIN))
        note(work, outcome.attacker, passed=outcome.attacker_wins)
    else:
        rolled = make_check(scene, work.me, skill, situation)
        note(work, rolled.level, passed=rolled.passed)
    if "passed" in work.tags:
        scene.put(end_where(scene, scene[work.me], lambda effect: effect.id == hold.id))


STEPS = {"check": check, "resist": resist, "oppose": oppose, "escape": escape}
