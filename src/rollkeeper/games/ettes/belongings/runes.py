"""Items, "Rune Inscription": naming a rune, and which pieces have room for it."""

import re

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.finding import find_key, matching, names_of, plainly
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import listed, spoken
from rollkeeper.games.ettes.character import Armor, Character, Rune, Weapon
from rollkeeper.games.ettes.damage_types import TYPES
from rollkeeper.games.ettes.talents import facts_of
from rollkeeper.games.ettes.words.items import RuneFacts, Slot

RUNE_SLOTS = 4
_TIER = r"\b(?:(?:t|tier )?(\d{1,3})|(?:tier )?(i{1,3}|iv))\b"
_NUMERALS = ("i", "ii", "iii", "iv")
_OTHER_SPELLINGS = {"cold": "ice", "frost": "ice", "lightning": "shock", "against": "vs"}
_PIECES = {"weapon": "a weapon", "armor": "armor", "shield": "a shield"}


def _facts(edition: Edition[Character], key: str) -> RuneFacts:
    return facts_of(edition, key, RuneFacts) or RuneFacts()


def read_rune(edition: Edition[Character], text: str, slot: Slot) -> Rune:
    """A name, with its tier unless that is its lowest, and with its type if it has one: `elemental damage 2 fire`."""
    words = plainly(text)
    tiers = [int(number) if number else _NUMERALS.index(numeral) + 1 for number, numeral in re.findall(_TIER, words)]
    rest = [_OTHER_SPELLINGS.get(word, word) for word in re.sub(_TIER, "", words).split() if word not in ("rune", "of")]
    key, types = _key_and_types(edition, rest, slot)
    name, facts = edition.book.headings[key].name, _facts(edition, key)
    if tiers[1:] or not set(tiers) <= set(facts.tier_numbers):
        raise Refusal(f"The {name} comes in tier {listed(map(str, facts.tier_numbers), 'or')}. Give one.")
    if facts.types and (len(types) != 1 or types[0] not in facts.types):
        raise Refusal(f"The {name} is of {listed(facts.types, 'or')}. Give one after its name.")
    if types and not facts.types:
        raise Refusal(f"The {name} has no type of damage. Leave out {listed(types)}.")
    return Rune(key, tiers[0] if tiers else facts.tier_numbers[0], types[0] if types else "")


def _key_and_types(edition: Edition[Character], words: list[str], slot: Slot) -> tuple[str, list[str]]:
    """The runes for this piece are tried first. A type alone means the one that takes a type."""
    everywhere = names_of(edition, edition.book.keys_of("rune"))
    here = {key: name for key, name in everywhere.items() if slot in _facts(edition, key).on}
    types, bare = [word for word in words if word in TYPES], " ".join(word for word in words if word not in TYPES)
    if types and not bare and (typed := [key for key in here if _facts(edition, key).types]):
        return typed[0], types
    for names in (here, everywhere):
        for name, left in ((" ".join(words), []), (bare, types)):
            if matching(name, names):
                return find_key(name, names, "rune"), left
    return find_key(" ".join(words), here, f"rune for {_PIECES[slot]}"), []


def spelled_rune(rune: Rune) -> str:
    """
    >>> spelled_rune(Rune("elemental_damage_rune", 2, "fire"))
    'elemental damage 2 fire'
    """
    return f"{spoken(rune.key.removesuffix('_rune'))} {rune.tier} {rune.pick}".strip()


def is_alike(one: Rune, another: Rune) -> bool:
    return (one.key, one.pick) == (another.key, another.pick)


def slots_used(piece: Weapon | Armor) -> int:
    """A rune takes as many slots as its tier."""
    return sum(rune.tier for rune in piece.runes)


def why_not_inscribed(edition: Edition[Character], piece: Weapon | Armor, slot: Slot) -> str | None:
    kind = piece.kind if isinstance(piece, Weapon) else ""
    for rune in piece.runes:
        name, facts = (
            edition.book.headings[rune.key].name if rune.key in edition.book else "",
            _facts(edition, rune.key),
        )
        if name and slot not in facts.on:
            return (
                f"The {name} goes on {listed((_PIECES[each] for each in facts.on), 'or')}, and not on {_PIECES[slot]}."
            )
        if facts.ranged_only and kind != "ranged":
            return f"The {name} goes only on a ranged weapon."
    if piece.runes and kind == "spell":
        return "A spell takes no rune."
    if slots_used(piece) > RUNE_SLOTS:
        runes = listed(map(spelled_rune, piece.runes))
        return f"A piece has {RUNE_SLOTS} slots, and a rune takes one for each tier: {runes} take {slots_used(piece)}."
    return None
