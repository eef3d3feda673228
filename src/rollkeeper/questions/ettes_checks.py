"""Ettes Eternal: who should lead a group check, and whether to aid."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from math import lcm
from typing import Annotated

from rollkeeper.core.command import Arg, Call, Name
from rollkeeper.core.errors import Refusal
from rollkeeper.core.report import Cell, Report
from rollkeeper.core.words import listed
from rollkeeper.dice.branching import DEFAULT_BUDGET, Explorer
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Check
from rollkeeper.games.ettes.commands.arguments import Adv, Dis, Mod, Need, Skill, situation_of
from rollkeeper.games.ettes.commands.checks import team
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.skill_checks import Situation, skill_check
from rollkeeper.games.ettes.skills import skill_named
from rollkeeper.games.ettes.teamwork import Support, supported, with_support
from rollkeeper.odds.display import bar
from rollkeeper.odds.inquiry import Answer, Figure, Inquiry
from rollkeeper.odds.outcomes import Outcomes
from rollkeeper.odds.paths import Field
from rollkeeper.odds.sampling import seeded
from rollkeeper.questions.asking import question


@question("odds leader", "odds leader thievery --with Kara,Finn,Mira")
def leader(
    inquiry: Inquiry,
    skill: Skill,
    *,
    members: Annotated[
        tuple[str, ...],
        Arg("The group; by default, the party. NAME:SKILL supports with another.", "names", flag="with", suffix=True),
    ] = (),
    need: Need = "normal",
    mod: Mod = 0,
    adv: Adv = False,
    dis: Dis = False,
) -> Answer:
    """Give a group check's chance under each leader, with all the others in support."""
    skill = skill_named(skill)
    group = team(inquiry.scene(seeded()), skill, members)
    if len(group) < 2:
        raise Refusal("A group check takes two or more. Name them all with --with.")
    situation, explorer = situation_of(need, mod, adv, dis), inquiry.explorer(DEFAULT_BUDGET)
    odds = chances_by_leader(explorer, group, skill, situation, inquiry.state.rules)
    labels = {who.name: f"{who.name} ({who.skill(skill)})" for who, _ in group}
    return _compared(f"A group check of {skill.capitalize()}", "Leader", odds, labels)


def chances_by_leader(
    explorer: Explorer, group: Sequence[tuple[Character, str]], skill: str, situation: Situation, rules: HouseRules
) -> dict[str, Fraction]:
    """`teamwork.group_check` in its two phases, so that the leaders share the work on supports and on checks."""
    readings = [skill_check(who, theirs, rules) for who, theirs in group]
    helped = cache(partial(with_support, situation))

    @cache
    def passes(check: Check) -> tuple[int, int]:
        levels = check.weights()
        return sum([ways for level, ways in levels.outcomes.items() if check.passes(level)]), levels.total

    odds = {}
    for place, (head, _) in enumerate(group):
        supports = explorer.folded(readings[:place] + readings[place + 1 :], supported, Support())
        explorer.spend(len(supports.outcomes))
        passing: dict[int, int] = {}
        for support, weight in supports.outcomes.items():
            ways, of = passes(skill_check(head, skill, rules, helped(support)))
            passing[of] = passing.get(of, 0) + weight * ways
        total = lcm(*passing)
        odds[head.name] = Fraction(sum(ways * (total // of) for of, ways in passing.items()), total * supports.total)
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
) -> Answer:
    """Compare the ways for two to try one check: alone, one aiding the other, or each on their own."""
    if by == name:
        raise Refusal(f"{name} cannot aid their own check. Name another helper.")

    def passes(roller: str, helper: str | None = None) -> Fraction:
        args = {"names": (roller,), "skill": skill, "need": need, "mod": mod, "adv": adv, "dis": dis, "aid": helper}
        return Outcomes(inquiry, Call("check", args), "passed").of(Field(None, ("passed",))).chance(bool)

    odds = {"alone": passes(name), "helper_alone": passes(by), "aided": passes(name, by), "swapped": passes(by, name)}
    odds["both_try"] = 1 - (1 - odds["alone"]) * (1 - odds["helper_alone"])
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
