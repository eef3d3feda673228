"""Perks, "Tier System", "Stacking Perks" and "Prerequisites": which perk a character may take at a level."""

from collections.abc import Iterator
from functools import lru_cache, partial

from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.finding import find_key, matching, names_of
from rollkeeper.core.building import Option, Question
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import listed, spoken
from rollkeeper.games.ettes import proficiencies
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.building import multiclass
from rollkeeper.games.ettes.building.gains import with_gain
from rollkeeper.games.ettes.building.perk_slots import MULTICLASS, perk_slots, tier_of
from rollkeeper.games.ettes.building.progress import Asked, Build, entries_of, rank_of
from rollkeeper.games.ettes.building.typed_sheets import apart, not_a_perk, with_pick
from rollkeeper.games.ettes.character import Character, Perk, Sheet
from rollkeeper.games.ettes.skills import SKILLS, TIER_LEVELS, TIERS, tier
from rollkeeper.games.ettes.talents import facts_of, perk_key
from rollkeeper.games.ettes.weapon_categories import ARMOR_KINDS, PROFICIENCIES
from rollkeeper.games.ettes.words.advancement import PerkFacts


def _facts(edition: Edition[Character], key: str) -> PerkFacts:
    return facts_of(edition, key, PerkFacts) or PerkFacts()


def why_too_soon(edition: Edition[Character], key: str, level: int) -> str | None:
    if tier_of(facts := _facts(edition, key)) <= tier(level):
        return None
    opens = TIER_LEVELS[tier_of(facts) - 1]
    return f"{_name(edition, key)} is of {facts.tier.capitalize()} tier, which opens at level {opens}."


def why_not_perk(character: Character, key: str, level: int) -> str | None:
    """Ruling: a prerequisite is met by the skill on the sheet, without armor or effects."""
    edition, sheet = LIBRARY.of(character), character.sheet
    facts, name = _facts(edition, key), edition.book.headings[key].name
    if reason := why_too_soon(edition, key, level):
        return reason
    taken = sum(perk_key(edition, perk) == key for perk in sheet.perks)
    if taken >= facts.stacks and not (key == MULTICLASS and sheet.secondary_level):
        times = f" {taken} times, which is the most" if facts.stacks > 1 else " already"
        return f"{character.name} has {name}{times}."
    if missing := list(_missing(character, facts)):
        return f"{name} needs {listed(missing)}."
    if key == MULTICLASS:
        return multiclass.why_no_stack(character, level)
    reasons = [why_not_proficiency(character, word) for word in proficiencies_from(edition, key)]
    if reasons and all(reasons):
        return reasons[0] if len(set(reasons)) == 1 else f"{name} has nothing left to give {character.name}."
    return None


def _missing(character: Character, facts: PerkFacts) -> Iterator[str]:
    sheet, edition = character.sheet, LIBRARY.of(character)
    for skill, least in facts.skills.items():
        if sheet.base(skill) < least:
            yield f"{skill.capitalize()} {least} ({character.name} has {sheet.base(skill)})"
    if facts.any_skill and all(sheet.base(skill) < least for skill, least in facts.any_skill.items()):
        yield listed((f"{skill.capitalize()} {least}" for skill, least in facts.any_skill.items()), "or")
    had = LIBRARY.in_force(character).entries
    yield from (_name(edition, key) for key in facts.needs if key not in had)
    if facts.proficiency and not proficiencies.has(character, facts.proficiency):
        yield f"proficiency with {proficiency_name(facts.proficiency).lower()}"


def _name(edition: Edition[Character], key: str) -> str:
    return edition.book.headings[key].name if key in edition.book else spoken(key)


def proficiency_name(word: str) -> str:
    return f"{word.capitalize()} armor" if word in ARMOR_KINDS else word.capitalize()


def proficiencies_from(edition: Edition[Character], key: str) -> list[str]:
    entry = edition.book[key]
    stats = {modifier.stat for modifier in entry.standing.modifiers} if entry.standing else set()
    picks = entry.choice.options if entry.choice and gives_picked_proficiency(edition, key) else ()
    return [*(word for word in PROFICIENCIES if f"proficient_{word}" in stats), *picks]


def gives_picked_proficiency(edition: Edition[Character], key: str) -> bool:
    standing = edition.book[key].standing
    return standing is not None and any(modifier.stat == "proficient_pick" for modifier in standing.modifiers)


def why_not_proficiency(character: Character, word: str) -> str | None:
    """A sheet with no list of its own has them all only for want of one, and so may take any."""
    if word not in ARMOR_KINDS and LIBRARY.modifies("unarmed_only", character):
        return f"A {character.sheet.class_name.title()} can gain no proficiency with a weapon or a shield."
    if word in (proficiencies.of(character) or ()):
        return f"{character.name} is proficient with {proficiency_name(word).lower()} already."
    return None


def taking(character: Character, typed: Perk) -> tuple[Sheet, str | None]:
    """The sheet with the perk that was typed, and the objection to it. Of two with one name, a legal one is meant."""
    edition, sheet = LIBRARY.of(character), character.sheet
    names = names_of(edition, edition.book.keys_of("perk"))
    word, pick = apart(typed.name)
    if not (found := matching(word, names)):
        level = _level_for(edition, sheet, typed.tier)
        sheet = with_gain(replace(sheet, perks=(*sheet.perks, typed)), level, "perk", typed.name)
        return sheet, not_a_perk(edition, typed.name)
    name = names[find_key(word, names, "perk")]
    tiers = {key: tier_of(_facts(edition, key)) for key in found}
    if not (found := [key for key in found if typed.tier in (1, tiers[key])]):
        raise Refusal(f"{name} is not of {TIERS[typed.tier - 1].capitalize()} tier. Leave the tier out.")
    levels = {key: _level_for(edition, sheet, tiers[key]) for key in found}
    reasons = {key: why_not_perk(character, key, levels[key]) for key in found}
    key = min(found, key=lambda key: reasons[key] is not None)
    sheet = with_perk(edition, sheet, key, levels[key])
    return with_pick(edition, sheet, key, pick) if pick else sheet, reasons[key]


def _level_for(edition: Edition[Character], sheet: Sheet, least: int) -> int:
    """The earliest level that still owes a perk of that tier, or else the present one."""
    return next((slot.level for slot in perk_slots(edition, sheet) if not slot.key and slot.high >= least), sheet.level)


def as_perk(edition: Edition[Character], key: str) -> Perk:
    """Where two have one name and one tier, the key tells the second from the first."""
    perk = Perk(_name(edition, key), tier_of(_facts(edition, key)))
    return perk if perk_key(edition, perk) == key else replace(perk, name=spoken(key).title())


def with_perk(edition: Edition[Character], sheet: Sheet, key: str, level: int) -> Sheet:
    sheet = with_gain(replace(sheet, perks=(*sheet.perks, as_perk(edition, key))), level, "perk", key)
    return multiclass.with_stack(sheet, level) if key == MULTICLASS else sheet


@lru_cache(maxsize=32)
def _best_first(edition: Edition[Character], class_skills: tuple[str, ...]) -> list[str]:
    """By tier, and then by the class skill that a perk asks for. Combat perks go with the better weapon skill."""
    perks = entries_of(edition, "perk", PerkFacts)

    def rank(key: str) -> tuple[int, int, str, str]:
        facts = perks[key]
        skills = [*facts.skills, *facts.any_skill, *(("melee", "ranged") if facts.group == "combat" else ())]
        return (
            -tier_of(facts),
            min((rank_of(class_skills, skill) for skill in skills), default=len(SKILLS)),
            facts.group,
            key,
        )

    return sorted(perks, key=rank)


def _option(edition: Edition[Character], key: str) -> Option:
    facts = _facts(edition, key)
    detail = [facts.group.capitalize(), f"up to {facts.stacks} times" if facts.stacks > 1 else ""]
    return Option(as_perk(edition, key).name, ", ".join(filter(None, detail)), facts.tier.capitalize(), key)


def questions(build: Build) -> Iterator[Asked]:
    if levels := [slot.level for slot in perk_slots(build.edition, build.sheet) if not slot.key]:
        keys = _best_first(build.edition, build.sheet.class_skills)
        yield from (_question(build, level, keys) for level in levels)


def _question(build: Build, level: int, keys: list[str]) -> Asked:
    return Question(
        key="perks",
        title=f"perk for level {level}",
        noun="perk",
        level=level,
        keys=keys,
        option=partial(_option, build.edition),
        lock=lambda key: why_not_perk(build.character, key, level),
        take=lambda key: build.with_sheet(with_perk(build.edition, build.sheet, key, level)),
        can_wait=True,
        any_order=True,
    )
