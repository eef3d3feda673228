"""The four kinds of adversary, by the party's tier."""

from collections.abc import Sequence

from rollkeeper.core.words import listed
from rollkeeper.dice.protocol import GM_ONLY, Dice, Purpose
from rollkeeper.dice.readings import Pool
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.facts import FACTS
from rollkeeper.games.ettes.health import BASE_HP
from rollkeeper.games.ettes.skills import divide, tier

ALONE = "solo-"
KINDS = (*FACTS.adversaries, *(ALONE + kind for kind, facts in FACTS.adversaries.items() if facts.alone))


def _is_unranked(member: Character) -> bool:
    return member.sheet.level == 1 and not member.sheet.class_name


def _adventurers(party: Sequence[Character]) -> Sequence[Character]:
    """Ruling: one with no class, no level and fewer HP than any character starts with is a familiar or a pet."""
    return [each for each in party if not (_is_unranked(each) and each.max_hp <= BASE_HP)] or party


def party_level(party: Sequence[Character]) -> int:
    """Ruling: the mean of the living player characters' levels, rounded up."""
    members = _adventurers(party)
    return divide(sum(member.sheet.level for member in members), len(members)) if members else 1


def doubt_of_level(party: Sequence[Character]) -> str:
    """Whom the level comes from, if it turns on whether someone with no class and no level is of the party."""
    level, members = party_level(party), _adventurers(party)
    ranked = [each for each in party if not _is_unranked(each)]
    if not ranked or len(ranked) == len(party):
        return ""
    unranked = [each.name for each in members if _is_unranked(each)]
    start = f"The party's level is {level}, from {listed(each.name for each in members)}"
    if unranked and party_level(ranked) != level:
        without = f"Without {listed(unranked)}, of level 1 and no class, it would be {party_level(ranked)}"
        return f"{start}. {without}: set a companion's side to ally."
    if left_out := [each.name for each in party if each not in members]:
        return (
            f"{start}. It leaves out {listed(left_out)}, with no class and so few HP: set a companion's side to ally."
        )
    return ""


def adversary(kind: str, level: int, dice: Dice, name: str) -> dict[str, str]:
    """The fields of one adversary."""
    facts = FACTS.adversaries[kind.removeprefix(ALONE)]
    if facts.hp_die:
        hp, weapon = (
            dice.read(Pool(1, facts.hp_die), None, Purpose("hit_points", f"HP of {name}"), against=GM_ONLY),
            str(divide(level, 2)),
        )
    else:
        hp, weapon = facts.hp[tier(level) - 1], f"{facts.damage[tier(level) - 1]} fixed"
    fields = {"level": level, "max_hp": hp, "weapon": weapon, **facts.fields, **(facts.alone if ALONE in kind else {})}
    return {key: str(value) for key, value in fields.items()}
