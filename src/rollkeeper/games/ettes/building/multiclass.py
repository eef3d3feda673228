"""Perks, "Multiclass", in which each stack buys a feature; and Classes, "Multiclassing", in which it buys a level.

Ruling: the perk's page is the newer. Only a sheet that has a `secondary_level` follows the other.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.building import Question
from rollkeeper.core.words import listed, spoken
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.building.gains import with_gain
from rollkeeper.games.ettes.building.perk_slots import MULTICLASS, stack_levels
from rollkeeper.games.ettes.building.progress import Asked, Build, facts_of_class
from rollkeeper.games.ettes.character import Character, Sheet
from rollkeeper.games.ettes.skills import TIERS, divide, tier
from rollkeeper.games.ettes.talents import class_key, facts_of
from rollkeeper.games.ettes.words.advancement import FeatureFacts, PathFacts
from rollkeeper.games.ettes.words.spells import MANA

HIGHEST_FEATURE = 8
HIGHEST_SECOND_LEVEL = 10


class Source(NamedTuple):
    """Where a class has a feature: at which level, and in which path, if any."""

    level: int
    path: str


@lru_cache(maxsize=64)
def features_of(edition: Edition[Character], class_name: str) -> Mapping[str, Source]:
    facts = facts_of_class(edition, class_name)
    found = {key: Source(level, "") for key, level in facts.features.items()}
    for path in facts.paths:
        features = (facts_of(edition, path, PathFacts) or PathFacts()).features
        found |= {key: Source(level, path) for key, level in features.items()}
    return dict(sorted((each for each in found.items() if each[0] in edition.book), key=lambda each: each[1].level))


def bought(sheet: Sheet) -> list[str]:
    return [key for key in dict(sheet.choices).get(MULTICLASS, "").split(",") if key]


def why_not_feature(character: Character, class_name: str, key: str, earlier: Sequence[str], level: int) -> str | None:
    """For the stack that is taken at `level`, after those that bought the `earlier` features."""
    edition = LIBRARY.of(character)
    features, headings = features_of(edition, class_name), edition.book.headings
    name = headings[key].name
    if (source := features.get(key)) is None:
        return f"{name} is no feature of the {class_name.title()}."
    if source.level > HIGHEST_FEATURE:
        return f"{name} comes at level {source.level}, and multiclassing stops at level {HIGHEST_FEATURE}."
    if tier(source.level) >= tier(level):
        return f"{name} is of {TIERS[tier(source.level) - 1].capitalize()} tier, which is not below level {level}'s."
    paths = {features[each].path for each in earlier if each in features} - {"", source.path}
    if source.path and paths:
        return f"{name} is of another path than {headings[paths.pop()].name}, which is chosen for good."
    has = LIBRARY.in_force(character).entries.keys() - bought(character.sheet) | set(earlier)
    has |= {MANA} if facts_of_class(edition, class_name).spells else set()
    if key in has:
        return f"{character.name} has {name} already."
    needs = (facts_of(edition, key, FeatureFacts) or FeatureFacts()).needs
    missing = [headings[each].name for each in needs if each not in has and each in headings]
    return f"{name} needs {listed(missing)}." if missing else None


def why_not_bought(character: Character, picks: Sequence[str]) -> str | None:
    """The objection to these features as all that its stacks have bought, in order."""
    sheet = character.sheet
    if sheet.secondary_level:
        return f"{character.name} has levels in a second class, so Multiclass buys levels and not features."
    if not sheet.secondary_class:
        return f"{character.name} has no second class yet. Declare it first, with the other choices that are owed."
    levels = stack_levels(LIBRARY.of(character), sheet, MULTICLASS) + [sheet.level] * len(picks)
    reasons = (
        why_not_feature(character, sheet.secondary_class, key, picks[:n], levels[n]) for n, key in enumerate(picks)
    )
    return next(filter(None, reasons), None)


def why_no_stack(character: Character, level: int) -> str | None:
    """The objection to taking the perk once more at `level`, beyond its tier."""
    sheet = character.sheet
    if sheet.secondary_level:
        most = min(HIGHEST_SECOND_LEVEL, divide(level, 2))
        return f"Level {level} allows level {most} in a second class." if sheet.secondary_level >= most else None
    features = features_of(LIBRARY.of(character), sheet.secondary_class)
    left = (why_not_feature(character, sheet.secondary_class, key, bought(sheet), level) is None for key in features)
    if sheet.secondary_class and not any(left):
        return f"The {sheet.secondary_class.title()} has no feature left that level {level} can buy."
    return None


def with_stack(sheet: Sheet, level: int) -> Sheet:
    if not sheet.secondary_level:
        return sheet
    second = sheet.secondary_level + 1
    return with_gain(replace(sheet, secondary_level=second), level, "secondary_level", str(second))


def questions(build: Build) -> Iterator[Asked]:
    sheet, edition = build.sheet, build.edition
    if sheet.secondary_class or not (levels := stack_levels(edition, sheet, MULTICLASS)):
        return

    def lock(key: str) -> str | None:
        name, features = edition.book.headings[key].name, features_of(edition, spoken(key))
        if key == class_key(sheet.class_name):
            return f"{name} is {build.character.name}'s first class."
        if not set(bought(sheet)) <= features.keys():
            return f"{build.character.name} has bought features that are not the {name}'s."
        legal = (why_not_feature(build.character, spoken(key), each, (), levels[0]) is None for each in features)
        return None if any(legal) else f"The {name} has no feature that level {levels[0]} can buy."

    yield Question(
        key="secondary_class",
        title="second class",
        noun="second class",
        level=levels[0],
        keys=edition.book.keys_of("class"),
        option=build.entry_option,
        lock=lock,
        take=lambda key: build.with_sheet(
            with_gain(replace(sheet, secondary_class=spoken(key)), levels[0], "secondary_class", spoken(key))
        ),
        can_wait=True,
    )
