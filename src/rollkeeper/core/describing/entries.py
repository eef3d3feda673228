"""The description of a whole entry, at a tier or as one creature has it."""

import re
import sys
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.entries import Entry
from rollkeeper.core.abilities.names import ABILITY_KINDS
from rollkeeper.core.creature import C, OwnCreature, changed
from rollkeeper.core.describing.grammar import Line, sentence
from rollkeeper.core.describing.parts import Passage, facts, kind_phrase, passages
from rollkeeper.core.describing.phrasebook import Phrasebook, phrasebook
from rollkeeper.core.describing.setting import Setting
from rollkeeper.core.effects import Effect
from rollkeeper.core.facts import read_text
from rollkeeper.core.scene import Rulebook
from rollkeeper.core.state import R

SUPPORT = {"automatic": "automatic", "partly": "partly automatic", "story": "story"}
_SOURCE = re.compile(r'"([^"\n]+)".*Page: ([\w/-]+)')


class Description(NamedTuple):
    """`kind` is in words, and `facts` are those of the kind. `tier` names the one whose numbers it has, if any.

    The `reminder` is given unless a line has said it. The book's entries have the `page` of the author's that they are
    on, and a `link` to its chapter; a campaign's own have their `file`.
    """

    key: str
    name: str
    kind: str
    support: Literal["automatic", "partly", "story"]
    tier: str
    facts: tuple[str, ...]
    passages: tuple[Passage, ...]
    reminder: str
    ruling: str
    page: str
    link: str
    file: str

    @property
    def lines(self) -> list[str]:
        """What it does, as plain text. A line that belongs to another is indented."""
        found = []
        for title, terms, lines in self.passages:
            found += [f"{title}{': ' if title and terms else ''}{', '.join(terms)}."] if title or terms else []
            found += ["  " * (line.depth + bool(title or terms)) + line.text for line in lines]
        return [*found, self.reminder] if self.reminder else found

    @property
    def is_common(self) -> bool:
        """Whether it is a rule for everyone, such as a condition, which bears no mark."""
        return self.kind in ABILITY_KINDS

    @property
    def mark(self) -> str:
        return SUPPORT[self.support]

    @property
    def whose(self) -> str:
        """Who has made its ruling."""
        return "The GM's" if self.file else "Rollkeeper's"

    @property
    def text(self) -> str:
        """The same, as one paragraph."""
        return " ".join(line.strip() for line in self.lines)


def phrases_of(game: Rulebook[C, R]) -> Phrasebook:
    return phrasebook(package_of(game))


def package_of(game: Rulebook[C, R]) -> str:
    return getattr(sys.modules.get(type(game).__module__), "__package__", None) or ""


def describe(game: Rulebook[C, R], edition: Edition[C], key: str, tier: int = 0) -> Description:
    """An entry, or a common ability, at a tier from 1. With none, it is the lowest at which the entry can be had."""
    entry = entry_of(edition, key)
    return _described(
        package_of(game),
        edition,
        key,
        Effect("", tier=tier or min(tiers_for(phrases_of(game), entry), default=1)),
        None,
    )


def describe_own(game: Rulebook[C, R], creature: C, key: str, rules: R) -> Description:
    """With the creature's tier, choice and numbers, as they are when it bears no passing effect."""
    edition = game.library.of(creature)
    entry = entry_of(edition, key)
    carrier = game.library.in_force(creature).entries.get(key) or Effect(entry.name.lower())
    tier = game.tier_for(creature, entry, rules) or carrier.tier or game.library.vocabulary.tier(creature)
    at_rest: OwnCreature = changed(creature, hp=1, effects=tuple(each for each in creature.effects if each.lasting))
    return _described(package_of(game), edition, key, replace(carrier, tier=tier), at_rest)


def entry_of(edition: Edition[C], key: str) -> Entry[C]:
    """A common ability, or an effect by its label, is told as an entry with one part."""
    if key in edition.book:
        return edition.book[key]
    ability = edition.content.abilities.get(key) or edition.borne(key)
    if ability is None:
        raise KeyError(key)
    return Entry(
        ability.kind,
        key,
        ability.name,
        pools={key: ability.pool} if ability.pool else {},
        read_parts=lambda: (ability,),
    )


def tiers_for(phrases: Phrasebook, entry: Entry[C]) -> dict[int, str]:
    """The names of the tiers at which it can be had, by their numbers: from its own `tier`, or its own `tiers`."""
    names = (phrases.kinds[entry.kind].tiers if entry.kind in phrases.kinds else ()) or phrases.tiers
    first = next((place for place, name in enumerate(names) if name.lower() == getattr(entry.facts, "tier", "")), 0)
    allowed = getattr(entry.facts, "tiers", names)
    return {place: name for place, name in enumerate(names, 1) if place > first and name in allowed}


@lru_cache(maxsize=4096)
def _described(package: str, edition: Edition[C], key: str, carrier: Effect, creature: OwnCreature) -> Description:
    entry, phrases = entry_of(edition, key), phrasebook(package)
    setting = Setting(edition, phrases, entry, carrier, creature, label=entry.name)
    told = tuple(passages(setting))
    own_facts = tuple(facts(setting))
    if not (told or own_facts or entry.reminder or entry.ruling):
        told = (Passage("", (), (Line(setting.term("nothing")),)),)
    is_said = any(entry.reminder[1:] in line.text for passage in told for line in passage.lines)
    file = entry.file if entry.file in edition.homebrew else ""
    page, path = _source(package, entry.file) if entry.file and not file else ("", "")
    return Description(
        key,
        entry.name,
        kind_phrase(setting).name,
        entry.support,
        tiers_for(phrases, entry).get(carrier.tier, ""),
        own_facts,
        told,
        "" if is_said or not entry.reminder else sentence(entry.reminder),
        entry.ruling,
        page,
        "" if file else next((link for start, link in phrases.pages.items() if path.startswith(start)), ""),
        file,
    )


@lru_cache(maxsize=256)
def _source(package: str, file: str) -> tuple[str, str]:
    """The title and the path of the page that a file of the book names in its first line."""
    found = _SOURCE.search(read_text(package, f"book/{file}").partition("\n")[0])
    return (found[1], found[2]) if found else ("", "")
