"""The one roll that every d100 check of a creature goes through, with all that abilities do to how it comes out."""

from collections.abc import KeysView

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.abilities.in_force import Term, Total, apply_stages, holding
from rollkeeper.core.abilities.vocabulary import NO_TAGS, TABLE_TAGS, Circumstances
from rollkeeper.core.legality import TableFacts
from rollkeeper.core.riders import take_up
from rollkeeper.core.words import listed, spoken
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_DETAIL, Dice, Purpose, Who, replay
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import OUTCOME_TAGS, Check, Level, WithRoll, outcome_tags
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.skill_checks import (
    CHECK_STATS,
    Situation,
    is_veiled,
    skill_check,
    skill_rolled,
    stats_among,
    tell_target,
)

OUTCOME_STATS = frozenset(("unrolled_level", "fails", "succeeds", "reroll", "reroll_better", "result", "near_miss"))


class Rolled(Struct, frozen=True):
    """How a check came out. Its `situation` has the riders that were taken up, which are still to be paid for.

    `changed_by` are the labels of what changed the outcome, and `seen` the tags of all that the dice showed on the way.
    `meddling` has the circumstances of each onlooker who took up a rider. The kept `roll` is there only if asked for.
    `improved` is the level that hindsight would give it, if that is better.
    """

    level: Level
    skill: str
    check: Check
    situation: Situation
    veiled: bool = False
    roll: int | None = None
    unrolled: bool = False
    near_miss: bool = False
    improved: Level | None = None
    changed_by: tuple[str, ...] = ()
    seen: frozenset[str] = NO_TAGS
    meddling: tuple[Circumstances[Character], ...] = ()

    @property
    def passed(self) -> bool:
        return self.check.passes(self.level)

    def so_far(self, who: Character) -> Circumstances[Character]:
        """While it may still change, any success has `passed`, and one that is short of the need has `failed` too."""
        tags = outcome_tags(self.level, self.passed) | outcome_tags(self.level, self.level >= Level.NORMAL)
        marks = {"near_miss": self.near_miss, "improvable": self.improved, "demanding": self.check.need > Level.NORMAL}
        return self.situation.tagged(*tags, *(tag for tag in marks if marks[tag])).of(who, self.skill)

    def spends(self, who: Character) -> tuple[Circumstances[Character], tuple[str, ...]]:
        """The circumstances and the stats by which it uses up effects."""
        stats = () if self.unrolled else (self.skill, *CHECK_STATS)
        return self.situation.tagged(*self.seen).of(who, self.skill), (*stats, *OUTCOME_STATS)


class _Roller(Struct, frozen=True):
    """All that stays the same from a check's first roll to its last."""

    who: Character
    skill: str
    rules: HouseRules
    table: TableFacts | None
    key: str
    words: str
    against: Who | None
    with_roll: bool
    hindsight: int = 0


def roll_d100(
    who: Character,
    skill: str,
    rules: HouseRules,
    situation: Situation,
    table: TableFacts | None,
    dice: Dice,
    key: str = "check",
    words: str = "{} check",
    against: Who | None = None,
    *,
    with_roll: bool = False,
) -> Rolled:
    """`words` name the roll, with the skill in the braces. With no `table`, no rider is offered."""
    roller = _Roller(who, skill, rules, table, key, words, against, with_roll)
    if LIBRARY.may_modify(who, situation.other, situation.extras) and may_turn(who, situation):
        return dice.settle(_eventful_roll, roller, situation)
    return _thrown(roller, situation, dice)


def roll_alone(
    who: Character, skill: str, rules: HouseRules, situation: Situation, dice: Dice, key: str, words: str
) -> tuple[Character, Level]:
    """For a rule that has no scene: the roller without the effects that the roll has used up, and the level."""
    rolled = roll_d100(who, skill, rules, situation, None, dice, key, words)
    return LIBRARY.after_roll(*rolled.spends(who), dice) if who.effects else who, rolled.level


def may_turn(who: Character, situation: Situation) -> bool:
    """Whether anything but one throw may decide a check."""
    if situation.onlookers or situation.extras.waiting or stats_among(OUTCOME_STATS, who, situation):
        return True
    return not moments_of(who).isdisjoint(("fumbled", "failed", "succeeded", "rolled"))


def moments_of(who: Character) -> KeysView[str]:
    """Those at which it has a rider of the book."""
    return LIBRARY.in_force(who).moments.keys()


def _thrown(roller: _Roller, situation: Situation, dice: Dice, margin: int = 0) -> Rolled:
    """One throw of the dice. A failure by no more than the `margin` is a near miss."""
    who, skill = roller.who, roller.skill
    check = skill_check(who, skill, roller.rules, situation)
    veiled = dice.logs and is_veiled(who, skill, roller.rules, situation)
    if LIBRARY.may_modify(who, situation.other, situation.extras):
        skill = skill_rolled(who, skill, situation)
    purpose = Purpose(roller.key, roller.words.replace("{}", skill.capitalize()), veiled)
    if not (roller.with_roll or margin or roller.hindsight):
        return Rolled(dice.read(check, who, purpose, against=roller.against), skill, check, situation, veiled)
    level, roll = dice.read(WithRoll(check), who, purpose, against=roller.against)
    is_near = margin > 0 and roll is not None and level < Level.NORMAL and roll <= check.target + margin
    rolled = Rolled(level, skill, check, situation, veiled, roll if roller.with_roll else None, near_miss=is_near)
    if roller.hindsight and roll is not None:
        better = replace(check, target=check.target + roller.hindsight).roll(replay([roll]))
        return replace(rolled, improved=better) if better > level else rolled
    return rolled


def _eventful_roll(roller: _Roller, situation: Situation, dice: Dice) -> Rolled:
    """Ruling: rerolls come first, then the roller's own changes of level, and then those of onlookers."""
    who = roller.who
    if roller.table is not None:
        situation = situation.tagged(*roller.table.tags)
    now = situation.of(who, skill_rolled(who, roller.skill, situation))
    if hindsight := LIBRARY.total("hindsight", 0, now).value:
        roller = replace(roller, hindsight=hindsight)
    rolled = _unrolled(roller, situation, now, dice) or _rerolled(roller, situation, now, dice)
    if rolled.improved and (term := LIBRARY.why("uses_hindsight", rolled.so_far(who))):
        target = rolled.check.target
        line = f"{who.name}'s target: {target} + {hindsight} {spoken(term.label)} = {target + hindsight}."
        dice.say(line, who, *[GM_DETAIL] if rolled.veiled else [])
        rolled = _moved(who, rolled, Total(rolled.improved, (term,)), dice)
    now = rolled.so_far(who)
    rolled = replace(rolled, seen=rolled.seen | (now.tags & OUTCOME_TAGS))
    rolled = _moved(who, rolled, LIBRARY.total("result", rolled.level, now), dice)
    for onlooker, table in situation.onlookers:
        tags = rolled.so_far(who).tags.difference(TABLE_TAGS) | table.tags
        theirs = take_up(ACTIONS, Circumstances(onlooker, who, tags), "watched", table, dice)
        if theirs.extras.riders:
            found = LIBRARY.of(onlooker).of_extras(theirs.extras).modifiers["own"].get("result", ())
            rolled = _moved(who, rolled, apply_stages(rolled.level, holding(found, theirs), theirs), dice)
            rolled = replace(rolled, meddling=(*rolled.meddling, theirs))
    return rolled


def _unrolled(roller: _Roller, situation: Situation, now: Circumstances[Character], dice: Dice) -> Rolled | None:
    """Ruling: a check that must fail does, though another ability would have it succeed."""
    given = LIBRARY.total("unrolled_level", 0, now)
    if term := LIBRARY.why("fails", now):
        level = Level.FAILURE
    elif term := LIBRARY.why("succeeds", now):
        need = skill_check(roller.who, roller.skill, roller.rules, situation).need
        level = Level(min(Level.CRITICAL, max(need, given.value)))
    elif given.value > 0:
        term, level = given.terms[-1], Level(min(Level.CRITICAL, given.value))
    else:
        return None
    who, skill = roller.who, skill_rolled(roller.who, roller.skill, situation)
    line = f"{who.name}'s {roller.words.replace('{}', skill.capitalize())} is a {level.words}, with no roll"
    _tell(now, term, f"{line}: {spoken(term.label)}.", f"{line}.", dice)
    check = skill_check(who, skill, roller.rules, situation)
    veiled = dice.logs and is_veiled(who, skill, roller.rules, situation)
    return Rolled(level, skill, check, situation, veiled, unrolled=True, changed_by=(term.label,))


def _rerolled(roller: _Roller, situation: Situation, now: Circumstances[Character], dice: Dice) -> Rolled:
    """The throw that stands. Ruling: each ability gives one reroll of a check."""
    who, margin = roller.who, LIBRARY.total("near_miss", 0, now).value
    rolled = _with_riders(roller, _thrown(roller, situation, dice, margin), dice)
    while True:
        now = rolled.so_far(who)
        if (reroll := _reroll(rolled, now)) is None:
            return rolled
        stat, term = reroll
        _tell(now, term, f"{who.name} rolls again: {spoken(term.label)}.", f"{who.name} rolls again.", dice)
        again = rolled.situation.tagged("rerolling")
        if dice.logs and skill_check(who, roller.skill, roller.rules, again).target != rolled.check.target:
            tell_target(who, roller.skill, roller.rules, again, dice)
        second = _thrown(roller, again, dice, margin)
        is_kept = stat == "reroll" or second.level > rolled.level
        if not is_kept:
            dice.announce(f"{who.name} keeps the first roll, a {rolled.level.words}.", who)
        rolled = replace(
            second if is_kept else rolled,
            situation=rolled.situation,
            changed_by=(*rolled.changed_by, term.label),
            seen=rolled.seen | (now.tags & OUTCOME_TAGS) | {"rerolling"},
        )
        rolled = _with_riders(roller, rolled, dice)


def _reroll(rolled: Rolled, now: Circumstances[Character]) -> tuple[str, Term] | None:
    """The next that is due, with its stat."""
    terms = ((stat, term) for stat in ("reroll_better", "reroll") for term in LIBRARY.total(stat, 0, now).terms)
    return next((each for each in terms if each[1].label not in rolled.changed_by), None)


def _with_riders(roller: _Roller, rolled: Rolled, dice: Dice) -> Rolled:
    """With those that its moments call up."""
    if roller.table is None:
        return rolled
    before = now = rolled.so_far(roller.who)
    moments = {"fumbled": "fumbled", "failed": "failed", "succeeded": "passed", "rolled": "check"}

    def is_mended(so_far: Circumstances[Character]) -> bool:
        """No second rider is spent on a failure that one has turned, or is about to roll again."""
        if so_far is before or rolled.passed:
            return False
        is_turned = LIBRARY.total("result", rolled.level, so_far).value >= rolled.check.need
        return is_turned or _reroll(rolled, so_far) is not None

    for moment, tag in moments.items():
        if tag in before.tags:
            now = take_up(ACTIONS, now, moment, roller.table, dice, is_mended)
    if now is before:
        return rolled
    return replace(rolled, situation=replace(rolled.situation.tagged(*now.tags - before.tags), extras=now.extras))


def _moved(who: Character, rolled: Rolled, total: Total, dice: Dice) -> Rolled:
    level = Level(max(Level.CRITICAL_FAILURE, min(Level.CRITICAL, total.value)))
    if level is rolled.level:
        return rolled
    labels, line = [term.label for term in total.terms], f"{who.name}'s {rolled.level.words} becomes a {level.words}"
    cause = max(total.terms, key=lambda term: term.secret)
    _tell(rolled.so_far(who), cause, f"{line}: {listed(map(spoken, labels))}.", f"{line}.", dice)
    return replace(rolled, level=level, near_miss=False, changed_by=(*rolled.changed_by, *labels))


def _tell(now: Circumstances[Character], cause: Term, line: str, public: str, dice: Dice) -> None:
    """Players hear what happens, and its cause only if that is a player's own and no secret."""
    if dice.logs:
        edition, in_force = LIBRARY.of(now.me), LIBRARY.in_force(now.me)
        own = {*in_force.labels, *(each.label for each in in_force.entries.values())}
        own |= {edition[key].label for key in now.extras.riders}
        about = (now.me,) if cause.label in own and not cause.secret else (now.me, GM_DETAIL)
        dice.tell(Happening.VERDICT, line, *about, public=public)
