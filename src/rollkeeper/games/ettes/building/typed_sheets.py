"""A sheet that the GM types in is their word. By the book, they are told where it would not do what it seems to."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from rollkeeper.core import choices
from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.finding import matching, names_of
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import Values
from rollkeeper.core.words import did_you_mean, key_of, quoted
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.building.progress import facts_of_class
from rollkeeper.games.ettes.character import Character, Sheet
from rollkeeper.games.ettes.talents import facts_of, perk_key
from rollkeeper.games.ettes.words.advancement import TraitFacts


def apart(text: str) -> tuple[str, str]:
    """The book writes a choice in brackets.

    >>> apart("Weapon Proficiency (Mace)"), apart("Fleet")
    (('Weapon Proficiency', 'Mace'), ('Fleet', ''))
    """
    match = re.fullmatch(r"([^()]+?) ?\(([^()]+)\)", text)
    return (match[1], match[2]) if match else (text, "")


def with_pick(edition: Edition[Character], sheet: Sheet, key: str, text: str) -> Sheet:
    entry = edition.book[key]
    if entry.choice is None:
        raise Refusal(f"{entry.name} leaves no choice. Leave out {quoted(text)}.")
    earlier = filter(None, dict(sheet.choices).get(key, "").split(","))
    picks = dict.fromkeys((*earlier, *choices.read_picks(edition, entry, text.replace("+", ","))))
    return replace(sheet, choices=tuple((dict(sheet.choices) | {key: ",".join(picks)}).items()))


def with_bracketed(edition: Edition[Character], sheet: Sheet, values: Values, trait_pick: str) -> Sheet:
    """With the choices that were typed in brackets after its perks and its trait, in place of the earlier ones."""
    picks, perks = [(sheet.trait, trait_pick)] if trait_pick else [], list(sheet.perks)
    for at, perk in enumerate(perks if "perks" in values else ()):
        name, pick = apart(perk.name)
        if pick and (key := perk_key(edition, replace(perk, name=name))):
            perks[at] = replace(perk, name=name)
            picks.append((key, pick))
    kept = tuple(each for each in sheet.choices if each[0] not in dict(picks))
    sheet = replace(sheet, perks=tuple(perks), choices=kept)
    for key, pick in picks:
        sheet = with_pick(edition, sheet, key, pick)
    return sheet


def not_a_perk(edition: Edition[Character], name: str) -> str:
    mythic = matching(name, names_of(edition, edition.book.keys_of("mythic_perk")))
    if mythic:
        return f"{edition.book.headings[mythic[0]].name} is a Mythic Perk, which the GM awards to the whole party."
    guess = did_you_mean(name, names_of(edition, edition.book.keys_of("perk")).values())
    return f"The book has no perk called {quoted(name)}, so it would be only a name. {guess}".strip()


def doubts(character: Character, values: Values) -> Iterator[str]:
    """About the fields that were typed."""
    edition, sheet, name = LIBRARY.of(character), character.sheet, character.name
    if "perks" in values:
        yield from (not_a_perk(edition, perk.name) for perk in sheet.perks if perk_key(edition, perk) is None)
    trait = facts_of(edition, sheet.trait, TraitFacts) if values.keys() & {"trait", "ancestry"} else None
    if trait and sheet.ancestry and key_of(trait.ancestry) not in ("", key_of(sheet.ancestry)):
        yield f"{name} is no {trait.ancestry}, whose trait {edition.book.headings[sheet.trait].name} is."
    if values.keys() & {"path", "class"} and sheet.class_name and sheet.path in edition.book:
        paths = facts_of_class(edition, sheet.class_name).paths
        if sheet.path not in paths:
            yield f"{edition.book.headings[sheet.path].name} is no path of the {sheet.class_name.title()}."
    typed = [sheet.trait] if "trait" in values else []
    typed += [key for perk in sheet.perks if "perks" in values and (key := perk_key(edition, perk))]
    for key in dict.fromkeys(typed):
        if key in edition.book and edition.book[key].choice and key not in dict(sheet.choices):
            yield f"{name} has yet to make the choice for {edition.book.headings[key].name}."
