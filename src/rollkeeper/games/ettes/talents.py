"""The entries of the book that a sheet gives."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import TypeVar

from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition, Talents
from rollkeeper.core.abilities.finding import plainly
from rollkeeper.core.kits import talent
from rollkeeper.games.ettes import flow_actions
from rollkeeper.games.ettes.belongings.item_talents import item_talents
from rollkeeper.games.ettes.character import Character, Perk, Sheet
from rollkeeper.games.ettes.features.mythic import suppressed
from rollkeeper.games.ettes.skills import TIERS, tier
from rollkeeper.games.ettes.words.advancement import ClassFacts, PathFacts, PerkFacts
from rollkeeper.games.ettes.words.spells import MANA

F = TypeVar("F")


@lru_cache(maxsize=1024)
def talents_of(edition: Edition[Character], sheet: Sheet) -> Talents:
    """A talent's amount is how often it was taken. Only the features of a second class have a tier of their own."""
    second = dict.fromkeys(features(edition, sheet.secondary_class, sheet.secondary_path, sheet.secondary_level), 1)
    taken = Counter([*features(edition, sheet.class_name, sheet.path, sheet.level), *_others(edition, sheet)])
    choices, second_tier = dict(sheet.choices), tier(sheet.secondary_level)
    # A feature that a perk has bought is a talent of its own, or it would have that perk's choice and stacks.
    picks = (pick for key in choices.keys() & taken.keys() for pick in choices[key].split(",") if pick in edition.book)
    taken = Counter(sorted(pick for pick in picks if edition.book.headings[pick].kind == "feature")) | taken
    own = dict(
        talent(edition, key, choices, times, 0 if key in taken else second_tier)
        for key, times in (second | taken).items()
        if key in edition.book
    )
    carried = (talent(edition, key, choices) for key in flow_actions.keys_given(edition, sheet) if key not in own)
    of_weapons = {key: replace(each, notes=(flow_actions.CARRIED,)) for key, each in carried}
    return (*own.items(), *of_weapons.items(), *item_talents(edition, sheet))


def facts_of(edition: Edition[Character], key: str, shape: type[F]) -> F | None:
    """None unless the book has an entry of this key, and of the kind that has such facts."""
    facts = edition.book[key].facts if key in edition.book else None
    return facts if isinstance(facts, shape) else None


def class_key(class_name: str) -> str:
    return plainly(class_name).replace(" ", "_")


def features(edition: Edition[Character], class_name: str, path: str, level: int) -> Iterator[str]:
    """A class and its path, with their features up to a level."""
    for key, facts in (
        (class_key(class_name), facts_of(edition, class_key(class_name), ClassFacts)),
        (path, facts_of(edition, path, PathFacts)),
    ):
        if facts and level:
            yield key
            yield from (feature for feature, first_level in facts.features.items() if first_level <= level)


def _others(edition: Edition[Character], sheet: Sheet) -> Iterator[str]:
    yield sheet.trait
    yield from filter(None, (perk_key(edition, perk) for perk in sheet.perks))
    yield from sheet.spells
    yield from (key for key in sheet.abilities if key not in suppressed(sheet))
    bought = None if sheet.secondary_level else facts_of(edition, class_key(sheet.secondary_class), ClassFacts)
    if ((sheet.spells and not sheet.class_name) or (bought and bought.spells)) and MANA not in sheet.abilities:
        yield MANA


def perk_key(edition: Edition[Character], perk: Perk) -> str | None:
    """Of two perks with one name, the one of that tier. A name that the book lacks stays a name."""
    keys = _perks_by_name(edition).get(plainly(perk.name).replace(" ", ""), [])
    tiers = {key: facts.tier for key in keys[1:] and keys if (facts := facts_of(edition, key, PerkFacts))}
    return next((key for key, name in tiers.items() if name == TIERS[perk.tier - 1]), next(iter(keys), None))


@lru_cache(maxsize=32)
def _perks_by_name(edition: Edition[Character]) -> dict[str, list[str]]:
    """A perk's key serves as its name too, which tells two of one name and one tier apart."""
    found: dict[str, list[str]] = {}
    keys = edition.book.keys_of("perk")
    for name, key in (*((key, key) for key in keys), *((edition.book.headings[key].name, key) for key in keys)):
        if key not in (alike := found.setdefault(plainly(name).replace(" ", ""), [])):
            alike.append(key)
    return found
