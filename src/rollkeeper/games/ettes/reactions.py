"""The defender's one reaction to an attack that has succeeded."""

from fractions import Fraction

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.creature import has
from rollkeeper.dice.branching import Explorer
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.weights import percent
from rollkeeper.games.ettes.attacks import Strike, attacking_side
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.conditions import HELD
from rollkeeper.games.ettes.facts import FACTS
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.opposed import Contest, Side, beats, defend
from rollkeeper.games.ettes.points import Price, why_helpless, why_not_pay
from rollkeeper.games.ettes.skill_checks import PLAIN, fears, skill_check

ONE_POINT = ("dodge", "parry", "block")
PARRIES = ("parry", "riposte")


class Reaction(Struct, frozen=True):
    """With Perfect Defense it is a normal success, and nothing is rolled."""

    kind: str
    perfect: bool = False

    @property
    def word(self) -> str:
        return f"perfect-{self.kind}" if self.perfect else self.kind

    @property
    def price(self) -> Price:
        return Price(rp=FACTS.reactions[self.kind], flow=FACTS.flow_actions["perfect_defense"] * self.perfect)


class Guard(Struct, frozen=True):
    """How the defender means to react: a standing order or a reaction's name. Only those who `pay` need points."""

    order: str
    pays: bool
    perfect: bool = False
    may_riposte: bool = True
    forced: bool = False


class Clash(Struct, frozen=True):
    """How an attack roll and its reaction came out. `guaranteed` is whether Flow made the critical."""

    level: Level
    hit: bool
    guaranteed: bool = False
    reaction: Reaction | None = None
    refund: bool = False
    multiplier: int = 1


def why_not_react(
    defender: Character, attacker: Character, strike: Strike, reaction: Reaction, guard: Guard
) -> str | None:
    name = reaction.kind.capitalize()
    if reason := why_helpless(defender):
        return reason
    if reaction.kind == "block" and defender.sheet.shield is None:
        return f"Block needs a shield, and {defender.name} has none."
    if reaction.kind in PARRIES and strike.weapon.kind != "melee":
        return f"{name} works only against a melee attack."
    if reaction.kind in PARRIES and attacker.size > defender.size + 1:
        return f"{name} is impossible against an attacker two sizes larger."
    if reaction.kind == "riposte" and not guard.may_riposte:
        return "A Reaction Attack is never answered with an attack."
    if guard.pays:
        return why_not_pay(defender, reaction.price, f"{name} with Perfect Defense" if reaction.perfect else name)
    return f"{defender.name} has lost their RP, and cannot react." if has(defender, *HELD) else None


def sides(attack: Side, defender: Character, kind: str, rules: HouseRules) -> tuple[Side, Side]:
    """Against a Parry, an attacker one size larger counts a level higher."""
    dodging = max(("athletics", "agility"), key=defender.skill)
    skill = {"dodge": dodging, "block": "endurance", "intercept": "agility"}.get(kind, "melee")
    shield = defender.sheet.shield
    situation = PLAIN.plus(
        ("shield", shield.block if shield and kind == "block" else 0), disadvantage=fears(defender, attack.who)
    )
    check = skill_check(defender, skill, rules, situation, "reactions")
    larger = kind in PARRIES and attack.who.size > defender.size
    return replace(attack, raised=larger), Side(defender, defender.skill(skill), check, kind.capitalize())


def react(
    attack: Side, level: Level, defender: Character, reaction: Reaction, rules: HouseRules, dice: Dice
) -> Contest:
    """Ruling: no chapter gives the promised tie rule for reactions, so the ordinary one holds."""
    attack, defence = sides(attack, defender, reaction.kind, rules)
    if not reaction.perfect:
        return defend(attack, level, defence, dice)
    dice.announce(f"{defender.name}'s {defence.why} is a normal success, by Perfect Defense.", defender)
    return Contest(beats(attack, level, defence, Level.NORMAL, dice), level, Level.NORMAL)


def chance_to_avoid(attack: Side, level: Level, defender: Character, reaction: Reaction, rules: HouseRules) -> Fraction:
    return Explorer().explore(react, attack, level, defender, reaction, rules).chance(lambda c: not c.attacker_wins)


def prospects(attack: Side, level: Level, defender: Character, reaction: Reaction, rules: HouseRules) -> str:
    """The chances to beat and to tie the level. The tie-break stays out of it, since it would tell a foe's skill."""
    attack, defence = sides(attack, defender, reaction.kind, rules)
    levels = {Level.NORMAL: Fraction(1)} if reaction.perfect else defence.check.weights().chances()
    win = sum((chance for mine, chance in levels.items() if mine > attack.rank(level)), Fraction())
    tie = sum((chance for mine, chance in levels.items() if mine == attack.rank(level)), Fraction())
    return f"{percent(win)} to win, {percent(tie)} to tie, {reaction.price}"


def choose_reaction(
    attack: Side, level: Level, defender: Character, strike: Strike, guard: Guard, rules: HouseRules, dice: Dice
) -> Reaction | None:
    """`best` is the one-point reaction most likely to avoid the hit, and none if none can."""
    if guard.order == "none":
        return None
    if guard.order == "ask":
        wanted = [Reaction(kind, perfect) for perfect in (False, True) for kind in (*ONE_POINT, "riposte")]
    else:
        wanted = [Reaction(kind, guard.perfect) for kind in (ONE_POINT if guard.order == "best" else [guard.order])]
    possible = [each for each in wanted if guard.forced or not why_not_react(defender, attack.who, strike, each, guard)]
    if not possible or guard.order not in ("best", "ask"):
        return next(iter(possible), None)
    plain = [each for each in possible if each.kind in ONE_POINT and each.perfect == guard.perfect]
    chances = {each: chance_to_avoid(attack, level, defender, each, rules) for each in plain}
    best = max((each for each in plain if chances[each]), key=chances.__getitem__, default=None)
    if guard.order == "best":
        return best
    possible = [each for each in possible if not each.perfect or attack.rank(level) == Level.NORMAL]
    options = {each.word: prospects(attack, level, defender, each, rules) for each in possible} | {
        "none": "take the hit"
    }
    word = dice.choose(defender, f"reaction to a {level.words}", options, best.word if best else "none")
    return next((each for each in possible if each.word == word), None)


def clash(
    attacker: Character,
    target: Character,
    defender: Character,
    strike: Strike,
    guard: Guard,
    rules: HouseRules,
    dice: Dice,
) -> Clash:
    """The attack roll, then the reaction. The `defender` is the target, unless an ally intercepts."""
    attack = attacking_side(attacker, target, strike, rules)
    level = dice.read(attack.check, attacker, attack.why, against=target if target.hidden else None)
    if level < Level.NORMAL:
        return Clash(level, hit=False)
    guaranteed = strike.guaranteed_critical and level < Level.CRITICAL
    if guaranteed:
        dice.announce(f"{attacker.name} makes it a Guaranteed Critical.", attacker)
        level = Level.CRITICAL
    multiplier = 2 if level is Level.CRITICAL else 1
    reaction = choose_reaction(attack, level, defender, strike, guard, rules, dice)
    if reaction is None:
        return Clash(level, True, guaranteed, multiplier=multiplier)
    contest = react(attack, level, defender, reaction, rules, dice)
    nimble = reaction.kind in ("dodge", *PARRIES)
    if nimble and level is Level.CRITICAL and contest.defender is Level.CRITICAL_FAILURE:
        multiplier = 3
    refund = nimble and contest.defender is Level.CRITICAL and level < Level.CRITICAL and not contest.attacker_wins
    return Clash(level, contest.attacker_wins, guaranteed, reaction, refund, multiplier)
