"""A character's check of a skill, with all that abilities and the situation do to it."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.abilities.vocabulary import NO_EXTRAS, NO_TAGS, Circumstances, Extras, as_players_know
from rollkeeper.core.legality import TableFacts
from rollkeeper.core.words import listed, spoken
from rollkeeper.dice.protocol import GM_DETAIL, Ask, Dice, Purpose
from rollkeeper.dice.readings import signed
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import CRITICAL_UP_TO, FUMBLES_FROM, Check, Level, Mark, edge
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.skills import GROUP_OF, SKILLS

_INSTEAD = {f"instead:{skill}": skill for skill in SKILLS}
RECASTING_STATS = frozenset(("rating", "fumbles_from", "need", *_INSTEAD))
"""The rarer of those that shape a check before it is rolled."""
CHECK_STATS = ("advantage", "disadvantage", "target", "critical_range", "raised", "success_level", *RECASTING_STATS)
"""What bears on a check, beside its skill."""

_NOT_PLAIN = frozenset(("attack", "reaction", "spell", "death_save"))
_TAGS = {skill: frozenset(("check", f"skill:{skill}", f"group:{GROUP_OF[skill]}")) for skill in SKILLS}
_PLAIN_TAGS = {skill: tags | {"plain_check"} for skill, tags in _TAGS.items()}


class Situation(Struct, frozen=True):
    """What holds for one roll. `changes` are each a reason and its change to the target, which is not clamped.

    Abilities are judged by its `tags`, the `other` creature whom it concerns, and its `extras`. Its `onlookers` have
    a rider with which to change how it comes out. A defender has a `mark` to beat.
    """

    changes: tuple[tuple[str, int], ...] = ()
    advantage: bool = False
    disadvantage: bool = False
    need: Level = Level.NORMAL
    tags: frozenset[str] = NO_TAGS
    other: Character | None = None
    extras: Extras = NO_EXTRAS
    onlookers: tuple[tuple[Character, TableFacts], ...] = ()
    mark: Mark | None = None

    def plus(self, *changes: tuple[str, int], advantage: bool = False, disadvantage: bool = False) -> "Situation":
        return replace(
            self,
            changes=(*self.changes, *(change for change in changes if change[1])),
            advantage=self.advantage or advantage,
            disadvantage=self.disadvantage or disadvantage,
        )

    def of(self, character: Character, skill: str) -> Circumstances[Character]:
        return Circumstances(character, self.other, _tags_of_check(self.tags, skill), self.extras)

    def tagged(self, *tags: str) -> "Situation":
        return replace(self, tags=self.tags.union(tags))

    def check(self, target: int, rules: HouseRules, critical: int = CRITICAL_UP_TO) -> Check:
        return Check(
            target + sum([change for _, change in self.changes]),
            edge(advantage=self.advantage, disadvantage=self.disadvantage),
            self.need,
            rules.advantage == "higher",
            critical,
            FUMBLES_FROM,
            self.mark,
        )


PLAIN = Situation()


@lru_cache(maxsize=4096)
def _tags_of_check(tags: frozenset[str], skill: str) -> frozenset[str]:
    return tags | (_PLAIN_TAGS if tags.isdisjoint(_NOT_PLAIN) else _TAGS)[skill]


def stats_among(stats: frozenset[str], character: Character, situation: Situation) -> frozenset[str]:
    """Those of these stats for which there is any modifier, whether it holds now or not."""
    return stats.intersection(LIBRARY.modifiers(character, situation.other, situation.extras))


def skill_rolled(character: Character, skill: str, situation: Situation) -> str:
    """Ruling: a skill that was declared in place of another is rolled, and one that is always open only if higher."""
    if not (stats := stats_among(RECASTING_STATS, character, situation).intersection(_INSTEAD)):
        return skill
    now, edition = situation.of(character, skill), LIBRARY.of(character)
    terms = {_INSTEAD[stat]: term for stat in sorted(stats) if (term := LIBRARY.why(stat, now))}
    riders = {edition[key].label for key in situation.extras.riders}
    return max([each for each in terms if terms[each].label in riders] or [skill, *terms], key=character.skill)


def skill_check(character: Character, skill: str, rules: HouseRules, situation: Situation = PLAIN) -> Check:
    if not LIBRARY.may_modify(character, situation.other, situation.extras):
        return situation.check(character.skill(skill), rules)
    if not stats_among(RECASTING_STATS, character, situation):
        return _modified(character, skill, character.skill(skill), rules, situation)
    skill = skill_rolled(character, skill, situation)
    now = situation.of(character, skill)
    check = _modified(character, skill, LIBRARY.total("rating", character.skill(skill), now).value, rules, situation)
    fumbles = max(check.critical + 1, min(101, LIBRARY.total("fumbles_from", FUMBLES_FROM, now).value))
    return replace(check, fumbles=fumbles, need=check.need if "opposed" in now.tags else needed(check.need, now))


def needed(level: Level, now: Circumstances[Character]) -> Level:
    """The success that a check needs or must beat, as abilities change it."""
    return Level(max(Level.NORMAL, min(Level.CRITICAL, LIBRARY.total("need", level, now).value)))


def _modified(character: Character, skill: str, rating: int, rules: HouseRules, situation: Situation) -> Check:
    now = situation.of(character, skill)
    advantage, disadvantage = LIBRARY.why("advantage", now), LIBRARY.why("disadvantage", now)
    if advantage or disadvantage:
        situation = situation.plus(advantage=bool(advantage), disadvantage=bool(disadvantage))
    critical = LIBRARY.total("critical_range", CRITICAL_UP_TO, now).value
    return situation.check(
        LIBRARY.total("target", 0, now).value + rating, rules, max(0, min(critical, FUMBLES_FROM - 1))
    )


def is_veiled(character: Character, skill: str, rules: HouseRules, situation: Situation) -> bool:
    """Whether a secret effect changes the check, so that its numbers are not for the players."""
    if not LIBRARY.may_modify(character, situation.other, situation.extras):
        return False
    now = situation.of(character, skill)
    if (known := as_players_know(now)) is now:
        return False
    in_the_open = replace(situation, other=known.other, extras=known.extras)
    return skill_check(known.me, skill, rules, in_the_open) != skill_check(character, skill, rules, situation)


def ask_skill(
    character: Character,
    skill: str,
    rules: HouseRules,
    situation: Situation = PLAIN,
    key: str = "check",
    words: str = "{} check",
) -> Ask[Level]:
    """`words` name the roll, with the skill in the braces."""
    purpose = Purpose(key, words.replace("{}", skill.capitalize()), is_veiled(character, skill, rules, situation))
    return Ask(skill_check(character, skill, rules, situation), character, purpose)


def tell_target(character: Character, skill: str, rules: HouseRules, situation: Situation, dice: Dice) -> None:
    if not dice.logs:
        return
    called_for, skill = skill, skill_rolled(character, skill, situation)
    if skill != called_for:
        veiled = is_veiled(character, called_for, rules, situation)
        line = f"{character.name} rolls {skill.capitalize()} in place of {called_for.capitalize()}."
        dice.say(line, *(character, GM_DETAIL) if veiled else (character,))
    rating = LIBRARY.total("rating", character.skill(skill), situation.of(character, skill))
    given = "".join(f"{signed(change)} {reason}".rstrip() for reason, change in situation.changes)
    from_abilities = LIBRARY.total("target", 0, situation.of(character, skill))
    if terms := rating.working() + given + from_abilities.working():
        total = skill_check(character, skill, rules, situation).target
        # Secrets that cancel out change no number, and still may not be named.
        known = LIBRARY.total("target", 0, as_players_know(situation.of(character, skill)))
        veiled = from_abilities != known or is_veiled(character, skill, rules, situation)
        about = (character, GM_DETAIL) if veiled else (character,)
        dice.say(f"{character.name}'s target: {skill.capitalize()} {character.skill(skill)}{terms} = {total}.", *about)
    if not LIBRARY.of(character).is_plain:
        _tell_edges(situation.of(character, skill), dice)


def _tell_edges(now: Circumstances[Character], dice: Dice) -> None:
    if line := _edges(now):
        is_known = line == _edges(as_players_know(now))
        dice.say(f"{now.me.name} has {line}.", *(now.me,) if is_known else (now.me, GM_DETAIL))


def _edges(now: Circumstances[Character]) -> str:
    """Such as "Advantage from iron will, and Disadvantage from prone"."""
    sources = {stat: LIBRARY.total(stat, 0, now) for stat in ("advantage", "disadvantage")}
    return ", and ".join(
        f"{stat.capitalize()} from {listed(spoken(term.label) for term in total.terms if term.amount > 0)}"
        for stat, total in sources.items()
        if total.value > 0
    )


def after_check(character: Character, skill: str, situation: Situation, dice: Dice) -> Character:
    """Without the effects that lasted until this roll."""
    if not character.effects:
        return character
    after: Character = LIBRARY.after_roll(situation.of(character, skill), (skill, *CHECK_STATS), dice)
    return after
