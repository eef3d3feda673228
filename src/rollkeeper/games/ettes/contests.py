"""Checks and opposed checks among the creatures of a scene."""

from typing import NamedTuple

from msgspec.structs import replace

from rollkeeper.core.abilities.triggers import fire, listens
from rollkeeper.core.abilities.vocabulary import NO_EXTRAS
from rollkeeper.core.bearing import use_up
from rollkeeper.core.command import Result
from rollkeeper.core.creature import bears
from rollkeeper.core.errors import Refusal
from rollkeeper.core.paying import table_facts
from rollkeeper.core.riders import pay_for_riders, pay_owed, take_up
from rollkeeper.dice.events import Happening
from rollkeeper.games.ettes import opposed
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.checks import OUTCOME_TAGS, Level, Mark, outcome_tags
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.rolling import Rolled, may_turn, moments_of, roll_d100
from rollkeeper.games.ettes.skill_checks import (
    CHECK_STATS,
    PLAIN,
    RECASTING_STATS,
    Situation,
    needed,
    stats_among,
    tell_target,
)


def checked(scene: Play, name: str, skill: str, situation: Situation = PLAIN) -> None:
    """End what lasted until a check that is not `is_eventful`, and was rolled among others at once."""
    if scene[name].effects or situation.other:
        use_up(scene, situation.of(scene[name], skill), (skill, *CHECK_STATS))


def is_eventful(scene: Play, name: str, situation: Situation) -> bool:
    """Whether abilities may make more of a creature's check than one throw against a target."""
    who = scene[name]
    if not LIBRARY.may_modify(who, situation.other, situation.extras):
        return False
    if may_turn(who, situation) or stats_among(RECASTING_STATS, who, situation) or "before_roll" in moments_of(who):
        return True
    return bool(_onlookers(scene, name)) or listens(scene, who, "will_check") or listens(scene, who, "checked")


def _onlookers(scene: Play, name: str) -> list[str]:
    """Those who have a rider for another's roll, and are there to see it."""
    who = scene[name]
    return [
        each.name
        for each in map(scene.glance_at, scene.survey(_watchful))
        if each.name != name
        and scene.in_fight(each.name) == scene.in_fight(name)
        and (each.foe == who.foe or not who.hidden)
        and scene[each.name].status == "up"
    ]


def _watchful(scene: Play) -> list[str]:
    return [each.name for each, in_force in scene.in_force() if "watched" in in_force.moments]


def before_check(scene: Play, name: str, skill: str, situation: Situation) -> Situation:
    """All that comes before the dice: triggers, offers, and the arithmetic of the target."""
    if LIBRARY.may_modify(scene[name], situation.other, situation.extras):
        situation = _prepared(scene, name, skill, situation)
    tell_target(scene[name], skill, scene.rules, situation, scene.dice)
    return situation


def _prepared(scene: Play, name: str, skill: str, situation: Situation) -> Situation:
    """An earlier roll of the same action leaves no outcome on this one."""
    situation = replace(situation, tags=situation.tags - OUTCOME_TAGS)
    other = situation.other.name if situation.other else None
    fire(scene, "will_check", name, other, situation.of(scene[name], skill).tags, extras=situation.extras)
    if LIBRARY.of(scene[name]).is_plain:
        return situation
    if "before_roll" in moments_of(scene[name]):
        table = table_facts(scene, name)
        before = situation.tagged(*table.tags).of(scene[name], skill)
        now = pay_owed(scene, take_up(ACTIONS, before, "before_roll", table, scene.dice))
        situation = replace(situation.tagged(*now.tags - before.tags), extras=now.extras)
    onlookers = tuple([(scene[each], table_facts(scene, each)) for each in _onlookers(scene, name)])
    return replace(situation, other=scene.creatures.get(other or "", situation.other), onlookers=onlookers)


def after_roll(scene: Play, name: str, rolled: Rolled) -> Situation:
    """Use up effects, pay for the riders that the roll called up, and fire `checked`. Gives what is now in play."""
    situation, who = rolled.situation, scene[name]
    if any(each and LIBRARY.in_force(each).brief for each in (who, situation.other)):
        use_up(scene, *rolled.spends(who), rolls=not rolled.unrolled)
    if not bears(who) and situation.extras is NO_EXTRAS:
        return situation
    now = situation.tagged(*outcome_tags(rolled.level, rolled.passed)).of(scene[name], rolled.skill)
    if rolled.changed_by:
        early = tuple(key for key in now.extras.riders if key not in now.extras.owed)
        pay_for_riders(scene, name, early, rolled.changed_by)
    extras = pay_owed(scene, now).extras
    for theirs in rolled.meddling:
        pay_owed(scene, theirs)
    fire(scene, "checked", name, now.other.name if now.other else None, now.tags, extras=extras)
    return replace(situation, extras=extras, onlookers=())


def _roll(
    scene: Play, name: str, skill: str, situation: Situation, key: str, words: str, *, with_roll: bool = False
) -> Rolled:
    table = table_facts(scene, name) if scene[name].kit else None
    return roll_d100(scene[name], skill, scene.rules, situation, table, scene.dice, key, words, with_roll=with_roll)


def make_check(
    scene: Play,
    name: str,
    skill: str,
    situation: Situation = PLAIN,
    key: str = "check",
    words: str = "{} check",
    *,
    with_roll: bool = False,
) -> Rolled:
    rolled = _roll(scene, name, skill, before_check(scene, name, skill, situation), key, words, with_roll=with_roll)
    after = after_roll(scene, name, rolled)
    return rolled if after is rolled.situation else replace(rolled, situation=after)


def roll_check(
    scene: Play, name: str, skill: str, situation: Situation = PLAIN, key: str = "check", words: str = "{} check"
) -> Level:
    return make_check(scene, name, skill, situation, key, words).level


def facing(scene: Play, situation: Situation, rival: str, their_skill: str) -> Situation:
    return replace(situation.tagged("opposed", f"against:{their_skill}"), other=scene[rival])


def contest(
    scene: Play,
    names: tuple[str, str],
    skills: tuple[str, str],
    situations: tuple[Situation, Situation] = (PLAIN, PLAIN),
    raised: str | None = None,
) -> opposed.Contest:
    if names[0] == names[1]:
        raise Refusal(f"{names[0]} cannot oppose themselves. Name two creatures.")
    sides, faced = [], []
    for own, role in enumerate(("attacker", "defender")):
        situation = facing(scene, situations[own], names[1 - own], skills[1 - own])
        faced.append(before_check(scene, names[own], skills[own], situation))
        side = opposed.side_of(scene[names[own]], skills[own], scene.rules, faced[own])
        sides.append(replace(side, raised=True) if raised in (role, "both") else side)
    rolls: list[Rolled] = []

    def roll(mark: Mark | None = None) -> Level:
        """The attacker's, and then the defender's. An onlooker who meddled with the one has no say in the other."""
        own, busy = len(rolls), {theirs.me.name for each in rolls for theirs in each.meddling}
        situation = replace(
            faced[own], mark=mark, onlookers=tuple(each for each in faced[own].onlookers if each[0].name not in busy)
        )
        rolls.append(_roll(scene, names[own], skills[own], situation, "check", "{} check"))
        return rolls[own].level

    outcome = opposed.defend(sides[0], roll(), sides[1], scene.dice, roll)
    scene.dice.announce(f"{names[not outcome.attacker_wins]} wins.", sides[0].who, sides[1].who, outcome="wins")
    for name, rolled in zip(names, rolls, strict=False):
        after_roll(scene, name, rolled)
    return outcome


class Rival(NamedTuple):
    """One who has rolled already."""

    name: str
    skill: str
    level: Level


def answer_rival(
    scene: Play, name: str, skill: str, situation: Situation, rival: Rival, key: str, words: str
) -> opposed.Contest:
    """The defender's side of a contest."""
    situation = before_check(scene, name, skill, facing(scene, situation, rival.name, rival.skill))
    theirs = opposed.side_of(scene[rival.name], rival.skill, scene.rules, facing(scene, PLAIN, name, skill))
    own, rolls = opposed.side_of(scene[name], skill, scene.rules, situation, key, words), list[Rolled]()
    level = needed(rival.level, situation.of(scene[name], skill)) if rival.level >= Level.NORMAL else rival.level

    def roll(mark: Mark | None) -> Level:
        scene.dice.announce(f"{name} rolls against a {level.words}.", scene[name], kind=Happening.NOTE)
        rolls.append(_roll(scene, name, skill, replace(situation, mark=mark), key, words))
        return rolls[0].level

    outcome = opposed.defend(theirs, level, own, scene.dice, roll)
    for rolled in rolls:
        after_roll(scene, name, rolled)
    return outcome


def contest_result(outcome: opposed.Contest) -> Result:
    return {
        "winner": "attacker" if outcome.attacker_wins else "defender",
        "attacker_level": outcome.attacker.key,
        "defender_level": None if outcome.defender is None else outcome.defender.key,
    }
