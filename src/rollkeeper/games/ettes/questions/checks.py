"""Ettes Eternal: who should lead a group check, and whether to aid."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import product
from operator import mul
from typing import Annotated

from msgspec.structs import replace

from rollkeeper.core.command import Arg, Name
from rollkeeper.core.errors import Refusal
from rollkeeper.core.report import Cell, Report
from rollkeeper.core.words import listed
from rollkeeper.dice.branching import DEFAULT_BUDGET, Explorer
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.weights import Weights
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Level, highest_roll
from rollkeeper.games.ettes.commands.arguments import Adv, Dis, Mod, Need, Skill, situation_of
from rollkeeper.games.ettes.commands.checks import check as check_command
from rollkeeper.games.ettes.commands.checks import lead, team
from rollkeeper.games.ettes.contests import is_eventful
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.questions.scenes import scene_of
from rollkeeper.games.ettes.skill_checks import Situation, skill_check
from rollkeeper.games.ettes.skills import skill_named
from rollkeeper.games.ettes.teamwork import Support, group_check, supported, with_support
from rollkeeper.odds.asking import question
from rollkeeper.odds.display import bar
from rollkeeper.odds.inquiry import Answer, Figure, Inquiry
from rollkeeper.odds.sums import sums_of_the_others
from rollkeeper.odds.tape import TapeDice


@question("odds leader", "odds leader thievery --with Kara,Finn,Mira")
def leader(
    inquiry: Inquiry,
    skill: Skill,
    *,
    members: Annotated[
        tuple[str, ...],
        Arg(
            "The group; by default, the party. NAME:SKILL supports with another.",
            "names",
            flag="with",
            suffix=True,
            hint="By default, the party.",
        ),
    ] = (),
    need: Need = "normal",
    mod: Mod = 0,
    adv: Adv = False,
    dis: Dis = False,
) -> Answer:
    """Give a group check's chance under each leader, with all the others in support."""
    skill = skill_named(skill)
    scene = scene_of(inquiry)
    group = team(scene, skill, members)
    if len(group) < 2:
        raise Refusal("A group check takes two or more. Name them all.", typed="Give --with.")
    situation, explorer = situation_of(need, mod, adv, dis), inquiry.explorer(DEFAULT_BUDGET)
    is_simple = not any(is_eventful(scene, who.name, situation) for who, _ in group)
    if is_simple and _is_a_sum_of_supports(group, skill, situation, scene.rules):
        odds = chances_by_leader(explorer, group, skill, situation, scene.rules)
    else:

        def passes(head: str, dice: Dice) -> bool:
            check, level = lead(scene_of(inquiry, dice), head, skill, members, situation)
            return check.passes(level)

        odds = {who.name: explorer.explore(passes, who.name).chance(bool) for who, _ in group}
    labels = {who.name: f"{who.name} ({who.skill(skill)})" for who, _ in group}
    return _compared(f"A group check of {skill.capitalize()}", "Leader", odds, labels)


def _is_a_sum_of_supports(
    group: Sequence[tuple[Character, str]], skill: str, situation: Situation, rules: HouseRules
) -> bool:
    """Whether `group_check` asks for the rolls that `chances_by_leader` expects. It is tried once, with one leader."""
    (head, _), *others = group
    dice = TapeDice()
    group_check(head, skill, others, situation, rules, dice)
    levels = (level for _, level in list(dice.tape)[:-1] if isinstance(level, Level))
    support = reduce(supported, levels, Support())
    last = skill_check(head, skill, rules, with_support(situation, support._replace(bonus=0)))
    expected = [
        *(skill_check(who, theirs, rules) for who, theirs in others),
        replace(last, target=last.target + support.bonus),
    ]
    return [reading for reading, _ in dice.tape] == expected


def chances_by_leader(
    explorer: Explorer, group: Sequence[tuple[Character, str]], skill: str, situation: Situation, rules: HouseRules
) -> dict[str, Fraction]:
    """`teamwork.group_check` for every leader at once: the supports are added up, and move the leader's target."""
    explorer.spend(len(group) ** 3)
    worth = {}
    for level in Level:
        bonus, advantage, disadvantage = supported(Support(), level)
        worth[level] = bonus, 2 * advantage + disadvantage
    parts = [
        [(*worth[level], ways) for level, ways in skill_check(who, theirs, rules).weights().outcomes.items()]
        for who, theirs in group
    ]
    edges = [with_support(situation, Support(0, *flags)) for flags in product((False, True), repeat=2)]
    highest = cache(lambda critical: cache(partial(highest_roll, situation.need, critical=critical)))
    odds = {}
    for (head, _), (bonuses, ways, of) in zip(group, sums_of_the_others(parts, flags=2), strict=True):
        checks = [skill_check(head, skill, rules, each) for each in edges]
        target = checks[0].target
        tops = list(
            map(highest(checks[0].critical), range(target + bonuses.start, target + bonuses.stop, bonuses.step))
        )
        passing = 0
        for check, weights in zip(checks, ways, strict=True):
            passing += sum(map(mul, weights, check.ways_within(tops))) * 100 ** (2 - check.count)
        odds[head.name] = Fraction(passing, of * 100**2)
    return odds


@question("odds aid", "odds aid Kara athletics --by Tobin --need hard")
def aid(
    inquiry: Inquiry,
    name: Name,
    skill: Skill,
    *,
    by: Annotated[str, Arg("Who might help.", "name")],
    need: Need = "normal",
    mod: Mod = 0,
    adv: Adv = False,
    dis: Dis = False,
    force: Annotated[bool, Arg("Answer even where the rules forbid aid, as in a fight.")] = False,
) -> Answer:
    """Compare the ways for two to try one check: alone, one aiding the other, or each on their own."""
    if by == name:
        raise Refusal(f"{name} cannot aid their own check. Name another helper.")

    explorer = inquiry.explorer(DEFAULT_BUDGET)
    args = {"skill": skill, "need": need, "mod": mod, "adv": adv, "dis": dis}

    def roll(table: Inquiry, roller: str, helper: str | None, dice: Dice) -> tuple[Character, ...] | None:
        """Everyone after a failed check, or None if it passes."""
        scene = scene_of(table, dice)
        scene.forced = force
        passed = check_command.invoke(scene, {"names": (roller,), "aid": helper, **args})["passed"]
        return None if passed else tuple(scene.creatures.values())

    @cache
    def tried(
        everyone: tuple[Character, ...], roller: str, helper: str | None
    ) -> Weights[tuple[Character, ...] | None]:
        state = replace(inquiry.state, creatures={each.name: each for each in everyone})
        return explorer.explore(roll, replace(inquiry, state=state), roller, helper)

    def passes(everyone: tuple[Character, ...] | None, roller: str, helper: str | None = None) -> Fraction:
        return Fraction(1) if everyone is None else tried(everyone, roller, helper).chance(lambda after: after is None)

    now = tuple(scene_of(inquiry).creatures.values())
    ways = {"alone": (name, None), "helper_alone": (by, None), "aided": (name, by), "swapped": (by, name)}
    odds = {way: passes(now, *pair) for way, pair in ways.items()}
    # The second to try finds the table as the first left it.
    second = (share * passes(after, by) for after, share in tried(now, name, None).chances().items())
    odds["both_try"] = sum(second, Fraction())
    words = (f"{name} alone", f"{by} alone", f"{by} aids {name}", f"{name} aids {by}", "each tries, and one is enough")
    return _compared(
        f"A {need} {skill_named(skill).capitalize()} check", "Way", odds, dict(zip(odds, words, strict=True))
    )


def _compared(title: str, heading: str, odds: Mapping[str, Fraction], labels: Mapping[str, str]) -> Answer:
    ranked = sorted(odds, key=odds.__getitem__, reverse=True)
    rows: list[list[Cell]] = [[labels[key], bar(odds[key])] for key in ranked]
    note = f"Best: {listed((labels[key] for key in ranked if odds[key] == odds[ranked[0]]), 'or')}."
    figures = [Figure(labels[key] if heading == "Way" else key, ("odds", key)) for key in odds]
    result = {"odds": dict(odds), "best": ranked[0], "exact": True}
    return Answer(result, [Report(title, (heading, "Passes"), rows, note)], figures)
