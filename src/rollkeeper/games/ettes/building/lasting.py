"""A class's path, and the choices that features, traits and perks leave for good."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rollkeeper.core import choices
from rollkeeper.core.abilities.entries import Entry
from rollkeeper.core.building import Option, Question
from rollkeeper.core.words import counted
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.building import multiclass, perks
from rollkeeper.games.ettes.building.gains import Kind, with_gain
from rollkeeper.games.ettes.building.perk_slots import MULTICLASS, stack_levels
from rollkeeper.games.ettes.building.progress import Asked, Build, facts_of_class
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.magic.spell_choices import why_not_spells
from rollkeeper.games.ettes.magic.spells import known_spells
from rollkeeper.games.ettes.talents import facts_of
from rollkeeper.games.ettes.words.advancement import PathFacts

PATH_LEVEL = 5


def path_questions(build: Build) -> Iterator[Asked]:
    """A path is owed with the first feature that any path of the class has."""
    sheet, edition = build.sheet, build.edition
    owners: list[tuple[Kind, str, str, int]] = [
        ("path", sheet.path, sheet.class_name, sheet.level),
        ("secondary_path", sheet.secondary_path, sheet.secondary_class, sheet.secondary_level),
    ]
    for field, chosen, class_name, level in owners:
        paths = {key: facts_of(edition, key, PathFacts) for key in facts_of_class(edition, class_name).paths}
        first = min((n for facts in paths.values() if facts for n in facts.features.values()), default=PATH_LEVEL)
        if paths and not chosen and level >= first:
            keys = [key for key, facts in paths.items() if facts]
            yield _path_question(build, field, class_name, keys, first if field == "path" else sheet.level)


def _path_question(build: Build, field: Kind, class_name: str, keys: list[str], level: int) -> Asked:
    def option(key: str) -> Option:
        features = (facts_of(build.edition, key, PathFacts) or PathFacts()).features
        first = min(features, key=features.__getitem__, default="")
        return build.entry_option(key)._replace(
            detail=f"starts with {choices.shown(build.edition, [first])[0]}" if first else ""
        )

    return Question(
        key=field,
        title=f"{class_name.title()} path",
        noun="path",
        level=level,
        keys=keys,
        option=option,
        take=lambda key: build.with_sheet(with_gain(replace(build.sheet, **{field: key}), level, field, key)),
        can_wait=True,
    )


def why_not_picks(character: Character, entry: Entry[Character], picks: Sequence[str]) -> str | None:
    """The game's objection to these as all the picks of an entry."""
    if entry.key == MULTICLASS:
        return multiclass.why_not_bought(character, picks)
    return why_not_spells(character, entry, picks)


def why_not_new_picks(before: Character, after: Character) -> str | None:
    """The objection to the choices that came with a perk."""
    edition = LIBRARY.of(after)
    for key, text in set(after.sheet.choices) - set(before.sheet.choices):
        entry, picks = edition.book[key], text.split(",")
        if len(picks) > (most := choices.picks_allowed(LIBRARY, after, entry)):
            return f"{entry.name} allows {counted(most, 'choice')}."
        if perks.gives_picked_proficiency(edition, key):
            return perks.why_not_proficiency(before, picks[-1])
        return why_not_picks(after, entry, picks)
    return None


def choice_questions(build: Build) -> Iterator[Asked]:
    """What is chosen anew each day is no part of building."""
    for key, carrier in build.scene.game.talents(build.edition, build.character):
        entry = build.edition.book[key]
        is_unsettled = key == MULTICLASS and (build.sheet.secondary_level or not build.sheet.secondary_class)
        if entry.choice and not entry.choice.daily and not is_unsettled:
            owed = range(len(carrier.picks), choices.picks_allowed(LIBRARY, build.character, entry))
            yield from (_choice_question(build, entry, list(carrier.picks), nth) for nth in owed)


def _level_of_pick(build: Build, entry: Entry[Character], nth: int) -> int:
    """The first at which the character had the entry, and it allowed that many picks."""
    sheet, edition = build.sheet, build.edition
    stacks = stack_levels(edition, sheet, entry.key)
    if stacks and not (entry.choice and entry.choice.count):
        return stacks[min(nth, len(stacks) - 1)]
    purchases = dict(zip(multiclass.bought(sheet), stack_levels(edition, sheet, MULTICLASS), strict=False))
    own = multiclass.features_of(edition, sheet.class_name).get(entry.key)
    first = stacks[0] if stacks else purchases.get(entry.key, own.level if own else 1)
    if not (entry.choice and entry.choice.count):
        return min(first, sheet.level)
    for level in range(first, sheet.level):
        then = replace(build.character, sheet=replace(sheet, level=level))
        if choices.picks_allowed(LIBRARY, then, entry) > nth:
            return level
    return sheet.level


def _choice_question(build: Build, entry: Entry[Character], earlier: list[str], nth: int) -> Asked:
    character, edition, level = build.character, build.edition, _level_of_pick(build, entry, nth)
    names = choices.options_of(edition, entry)
    is_of_entries = entry.choice is not None and bool(entry.choice.of or entry.choice.grants)
    keys = list(names)
    if entry.key == MULTICLASS:
        keys = list(multiclass.features_of(edition, build.sheet.secondary_class))
    elif entry.choice and entry.choice.of == "spell" and not entry.choice.grants:
        keys = list(known_spells(character))

    def lock(key: str) -> str | None:
        if key in earlier:
            return f"{names.get(key, key)} is chosen already."
        if perks.gives_picked_proficiency(edition, entry.key):
            return perks.why_not_proficiency(character, key)
        if entry.choice and entry.choice.grants and key in LIBRARY.in_force(character).entries:
            return f"{character.name} has {names[key]} already."
        return why_not_picks(character, entry, [*earlier, key])

    def take(key: str) -> Build:
        sheet = choices.with_picks(character, entry.key, [*earlier, key]).sheet
        return build.with_sheet(with_gain(sheet, level, "choice", f"{entry.key}:{key}"))

    return Question(
        key=entry.key,
        title=f"choice for {entry.name}",
        noun=f"{entry.name} choice",
        level=level,
        keys=keys if names else None,
        option=lambda key: Option(names.get(key, key), entry=key if is_of_entries else ""),
        lock=lock,
        take=take,
        can_wait=True,
    )
