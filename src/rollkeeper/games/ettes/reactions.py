"""The reactions that are open to a defender, their chances, and the choice of one."""

from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.claims import Price
from rollkeeper.core.deferred import defer
from rollkeeper.core.legality import Assessment, Objection, TableFacts
from rollkeeper.core.words import spoken
from rollkeeper.dice.protocol import Dice, Purpose, Screen
from rollkeeper.dice.weights import percent
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.attacks import CRITICAL_MULTIPLIER, Strike, by_the_book
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.opposed import Contest, Roll, Side, as_shown, beats, defend, side_of
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.skill_checks import Situation, is_veiled
from rollkeeper.games.ettes.words.attacks import DEFENSES

if TYPE_CHECKING:
    from rollkeeper.core import offers
    from rollkeeper.dice import branching
else:
    defer(globals(), "rollkeeper.core", "offers")
    defer(globals(), "rollkeeper.dice", "branching")


INTERCEPT = "intercept"
STANDING_ORDERS = ("none", "best", "ask")
"""The orders that name no reaction."""


class Readiness(Struct, frozen=True):
    """How the defender means to react: by a standing `order` or a reaction's key, with these `riders`.

    The `guards` are allies who could Intercept, and are first offered that.
    """

    order: str
    table: TableFacts
    riders: tuple[str, ...] = ()
    forced: bool = False
    guards: tuple["Guard", ...] = ()


class Guard(Struct, frozen=True):
    who: Character
    price: Price
    ready: Readiness


def guard_who_steps_in(ready: Readiness, ally: str, dice: Dice) -> Guard | None:
    """Ruling: an Intercept is offered once the attack has succeeded, and the first to take it is the one reaction."""
    what = f"take the attack on {ally}"
    takers = (
        each for each in ready.guards if offers.accepted(ACTIONS, each.who, INTERCEPT, what, each.price, (), dice) == ""
    )
    return next(takers, None)


class Reaction(Struct, frozen=True):
    """One way to react. `situation` is that of its roll; with an `unrolled` level, there is no roll."""

    key: str
    word: str
    assessment: Assessment
    skill: str
    situation: Situation
    unrolled: Level | None = None


def assess_reaction(
    defender: Character, attacker: Character, strike: Strike, key: str, riders: tuple[str, ...], table: TableFacts
) -> Assessment:
    tags = [f"against:{strike.weapon.kind}"]
    if "action:reaction_attack" in strike.situation.tags:
        tags.append("against:reaction_attack")
    if attacker.kit is None:
        return ACTIONS.assess(
            defender, attacker, Attempt(defender.name, key, attacker.name, riders, tags=frozenset(tags)), table
        )
    if "critical" in strike.situation.tags:
        tags.append("against:critical")
    now, ability = strike.situation.of(attacker, strike.skill), LIBRARY.of(defender)[key]
    more = LIBRARY.total("dodge_cost", 0, now).value if key == "dodge" else 0
    surcharge = (("rp", more),) if more > 0 else ()
    attempt = Attempt(defender.name, key, attacker.name, riders, tags=frozenset(tags), surcharge=surcharge)
    assessment = ACTIONS.assess(defender, attacker, attempt, table)
    for stat in ("reaction", *(each for each in DEFENSES if each == key or each in ability.tags)):
        if term := LIBRARY.why(f"no_{stat}", now):
            reason = f"No {ability.name} answers this attack, for {spoken(term.label)}."
            objection = Objection(reason, secret=term.secret or attacker.foe)
            return replace(assessment, objections=(*assessment.objections, objection))
    return assessment


def _is_hampered_by_blindness(defender: Character) -> bool:
    """Ruling: by the book a Dodge and a Parry go by sight, since a perk exists to spare them the penalty."""
    is_blind = by_the_book(defender) and "blind" in LIBRARY.in_force(defender).labels
    return is_blind and not LIBRARY.number("reacts_blind", 0, defender)


def _reaction(defender: Character, attacker: Character, key: str, assessment: Assessment) -> Reaction:
    shield, riders = defender.sheet.shield, assessment.extras.riders
    changes = (("shield", shield.block),) if shield and shield.block and "shielded" in assessment.tags else ()
    situation = Situation(changes, tags=assessment.tags, other=attacker, extras=assessment.extras)
    if defender.kit and "nimble" in assessment.tags and _is_hampered_by_blindness(defender):
        situation = situation.tagged("sense:sight")
    edition = LIBRARY.of(defender)
    skill = max(edition[key].rolls, key=defender.skill, default="agility")
    word = "-".join([*(edition[rider].prefix for rider in riders if edition[rider].prefix), *key.split("_")])
    return Reaction(key, word, assessment, skill, situation, unrolled_level(defender, skill, situation))


def unrolled_level(who: Character, skill: str, situation: Situation) -> Level | None:
    if not LIBRARY.may_modify(who, situation.other, situation.extras):
        return None
    level = min(Level.CRITICAL, LIBRARY.total("unrolled_level", 0, situation.of(who, skill)).value)
    return Level(level) if level > 0 else None


def sides(attack: Side, defender: Character, reaction: Reaction, rules: HouseRules) -> tuple[Side, Side]:
    """Against a Parry, a larger attacker counts a level higher."""
    attacker = reaction.situation.other
    if "parry" in reaction.assessment.tags and attacker and attacker.size > defender.size:
        attack = replace(attack, raised=True)
    return attack, side_of(defender, reaction.skill, rules, reaction.situation, "defense", title_of(defender, reaction))


def title_of(defender: Character, reaction: Reaction) -> str:
    return LIBRARY.of(defender)[reaction.key].name


def react(
    attack: Side,
    level: Level,
    defence: Side,
    unrolled: Level | None,
    dice: Dice,
    roll: Roll | None = None,
) -> Contest:
    """Ruling: no chapter gives the promised tie rule for reactions, so the ordinary one holds."""
    if unrolled is None:
        return defend(attack, level, defence, dice, roll)
    dice.announce(f"{defence.who.name}'s {defence.why.words} is a {unrolled.words}, with no roll.", defence.who)
    return Contest(beats(attack, level, defence, unrolled, dice), level, unrolled)


def chance_to_avoid(attack: Side, level: Level, defender: Character, reaction: Reaction, rules: HouseRules) -> Fraction:
    """It is the same for all who differ only in what a contest never asks, so stand-ins take their places."""
    first, second = (
        replace(side, who=Screen(name, side.who.foe, False))
        for name, side in zip("AD", sides(attack, defender, reaction, rules), strict=True)
    )
    return _chance_to_avoid(first, level, second, reaction.unrolled)


@lru_cache(maxsize=4096)
def _chance_to_avoid(attack: Side, level: Level, defence: Side, unrolled: Level | None) -> Fraction:
    return (
        branching.Explorer()
        .explore(react, attack, level, defence, unrolled)
        .chance(lambda each: not each.attacker_wins)
    )


def prospects(attack: Side, level: Level, defender: Character, reaction: Reaction, rules: HouseRules) -> str:
    """The chances to beat and to tie the level. The tie-break stays out of it, since it would tell a foe's skill."""
    attack, defence = sides(attack, defender, reaction, rules)
    price = ACTIONS.worded(reaction.assessment.price, defender)
    levels = defence.check.weights().chances() if reaction.unrolled is None else {reaction.unrolled: Fraction(1)}
    win = sum((chance for mine, chance in levels.items() if defence.rank(mine) > attack.rank(level)), Fraction())
    tie = sum((chance for mine, chance in levels.items() if defence.rank(mine) == attack.rank(level)), Fraction())
    return f"{percent(win)} to win, {percent(tie)} to tie, {price}"


def possible_reactions(defender: Character, attacker: Character, strike: Strike, ready: Readiness) -> list[Reaction]:
    """Those that the order leaves open and the rules allow. One who is asked may add a rider that has a prefix."""
    keys, riders = [ready.order], [ready.riders]
    if ready.order in STANDING_ORDERS:
        every = LIBRARY.open_to(defender, "reaction")
        keys = [each.key for each in every if "basic" in each.tags and ready.order == "best"]
        if ready.order == "ask":
            keys = [each.key for each in every if "unlisted" not in each.tags]
            riders = [(), *((rider.key,) for rider in LIBRARY.open_to(defender, "rider") if rider.prefix)]
    found = (
        (key, assess_reaction(defender, attacker, strike, key, each, ready.table)) for each in riders for key in keys
    )
    return [_reaction(defender, attacker, key, each) for key, each in found if ready.forced or not each.objections]


def choose_reaction(
    attack: Side,
    level: Level,
    defender: Character,
    possible: list[Reaction],
    ready: Readiness,
    rules: HouseRules,
    dice: Dice,
) -> Reaction | None:
    """`best` is the basic reaction most likely to avoid the hit, and none if none can."""
    if not possible or ready.order not in STANDING_ORDERS:
        return next(iter(possible), None)
    best, best_chance = None, Fraction()
    for each in possible:
        is_usual = "basic" in each.assessment.tags and each.assessment.extras.riders == ready.riders
        if is_usual and (chance := chance_to_avoid(attack, level, defender, each, rules)) > best_chance:
            best, best_chance = each, chance
    if ready.order == "best" or not dice.logs:
        return best
    possible = [each for each in possible if each.unrolled is None or attack.rank(level) <= each.unrolled]
    options = {each.word: prospects(attack, level, defender, each, rules) for each in possible}
    veiled = any(is_veiled(defender, each.skill, rules, each.situation) for each in possible)
    purpose = Purpose("reaction", f"reaction to a {level.words}", veiled)
    word = dice.choose(defender, purpose, options | {"none": "take the hit"}, best.word if best else "none")
    return next((each for each in possible if each.word == word), None)


class Clash(Struct, frozen=True):
    """How an attack roll and its reaction came out. `raised_by` are the abilities that changed the attack's level.

    A `guard` is an ally who took the offer of an Intercept, and whose reaction it is.
    """

    level: Level
    hit: bool
    raised_by: tuple[str, ...] = ()
    reaction: Reaction | None = None
    refund: bool = False
    multiplier: int = 1
    guard: str | None = None


def raised(attacker: Character, strike: Strike, level: Level, dice: Dice) -> tuple[Level, tuple[str, ...]]:
    """Abilities may change the level of a success, which stays a success."""
    if not LIBRARY.may_modify(attacker, strike.situation.other, strike.situation.extras):
        return level, ()
    total = LIBRARY.total("success_level", level, strike.situation.of(attacker, strike.skill))
    after = Level(max(Level.NORMAL, min(Level.CRITICAL, total.value)))
    if after is level:
        return level, ()
    for term in total.terms:
        with dice.because_of(term.label, secret=term.secret):
            dice.announce(
                f"{attacker.name}'s {LIBRARY.of(attacker).name_of(term.label)} makes it a {after.words}.", attacker
            )
    return after, tuple(term.label for term in total.terms)


def verdict(level: Level, reaction: Reaction | None = None, contest: Contest | None = None) -> Clash:
    """Combat, "Critical Results": what follows from an attack of this level, and from any reaction to it."""
    if level < Level.NORMAL:
        return Clash(level, hit=False)
    multiplier = CRITICAL_MULTIPLIER if level is Level.CRITICAL else 1
    if reaction is None or contest is None:
        return Clash(level, True, multiplier=multiplier)
    nimble = "nimble" in reaction.assessment.tags
    if nimble and level is Level.CRITICAL and contest.defender is Level.CRITICAL_FAILURE:
        multiplier = 3
    refund = nimble and contest.defender is Level.CRITICAL and level < Level.CRITICAL and not contest.attacker_wins
    return Clash(level, contest.attacker_wins, (), reaction, refund, multiplier)


def clash(
    attacker: Character, defender: Character, strike: Strike, ready: Readiness, rules: HouseRules, dice: Dice
) -> Clash:
    """The attack roll, then the reaction, where no entry can come between them.

    The `defender` is the target, unless an ally intercepts.
    """
    attack = side_of(attacker, strike.skill, rules, strike.situation, "attack", "{} attack")
    attack = as_shown(attack, strike.skill, rules, strike.situation, dice)
    target = strike.situation.other
    level = dice.read(attack.check, attacker, attack.why, against=target if target and target.hidden else None)
    if level < Level.NORMAL:
        return verdict(level)
    level, raised_by = raised(attacker, strike, level, dice)
    outcome = answer(attack, level, attacker, defender, strike, ready, rules, dice)
    return replace(outcome, raised_by=raised_by) if raised_by else outcome


def answer(
    attack: Side,
    level: Level,
    attacker: Character,
    defender: Character,
    strike: Strike,
    ready: Readiness,
    rules: HouseRules,
    dice: Dice,
) -> Clash:
    """The reaction to a success, where it is one throw of the dice."""
    if ready.guards and (guard := guard_who_steps_in(ready, defender.name, dice)):
        return replace(
            answer(attack, level, attacker, guard.who, strike, guard.ready, rules, dice), guard=guard.who.name
        )
    possible = possible_reactions(defender, attacker, strike, ready)
    reaction, contest = choose_reaction(attack, level, defender, possible, ready, rules, dice), None
    if reaction:
        attack, defence = sides(attack, defender, reaction, rules)
        defence = as_shown(defence, reaction.skill, rules, reaction.situation, dice)
        contest = react(attack, level, defence, reaction.unrolled, dice)
    return verdict(level, reaction, contest)
