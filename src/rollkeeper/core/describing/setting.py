"""What is known while one entry is described, and the names that it gives to people and to things."""

import re
from collections.abc import Iterable
from typing import Generic

from msgspec import Struct, field
from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.entries import Ability, Entry
from rollkeeper.core.abilities.vocabulary import PICKED
from rollkeeper.core.creature import C
from rollkeeper.core.describing.grammar import YOU, Person, amount_of, fill
from rollkeeper.core.describing.phrasebook import EffectPhrase, Phrasebook
from rollkeeper.core.effects import Effect
from rollkeeper.core.words import listed, spoken

_OPENING = re.compile(r"^(?:An?|The|That|This|They|It|In|On|To|As|At|For|Until|Once|If|No|Nothing|Tell|Say)\b")
_SMALL_WORDS = ("a", "an", "and", "at", "by", "for", "in", "of", "on", "the", "to")


class Setting(Struct, Generic[C], frozen=True):
    """The `carrier` has the tier and, for a `creature`, its picks and stacks.

    `held`, `amount` and `pick` are the words for those at this point, and `label` the name of the part at hand.
    `told` gathers the parts whose rules have been given, so that each is given once.
    """

    edition: Edition[C]
    phrases: Phrasebook
    entry: Entry[C]
    carrier: Effect
    creature: C | None = None
    me: Person = YOU
    other: Person = Person("the target")
    third: Person = Person("the other creature")
    bearer: Person = YOU
    source: Person = Person("its source")
    held: str = "its amount"
    amount: str = "that amount"
    pick: str = "what was chosen"
    label: str = "it"
    deed: str = ""
    """Within an action or a rider, the noun for what is being done."""
    chosen: tuple[str, ...] = ()
    """What the creature has chosen for the entry, where that is the pick."""
    picks: tuple[str, ...] = ()
    """Those that are open in the action at hand."""
    tags: frozenset[str] = frozenset()
    """Those that the action at hand is sure to have."""
    alone: bool = False
    """Whether to take it that its owner has no other entry, where that is not known."""
    passed: tuple[str, str] | None = None
    sourced: bool | None = None
    single: bool = False
    """Whether the action at hand has one target at most."""
    within: tuple[Ability[C], ...] = ()
    """The actions and effects within whose telling this is."""
    told: set[tuple[str, bool]] = field(default_factory=set)

    def but(self, **changes: object) -> "Setting[C]":
        return replace(self, **changes)

    def person(self, role: str) -> Person:
        found: Person = getattr(self, role)
        return found

    def say(self, phrase: str, **blanks: str | Person) -> str:
        people = {role: self.person(role) for role in ("me", "other", "third", "bearer", "source")}
        return fill(phrase, {**people, "who": self.me, "pick": self.pick, "label": self.label, **blanks})

    def term(self, key: str, **blanks: str | Person) -> str:
        return self.say(self.phrases.terms[key], **blanks)

    def own_words(self, text: str) -> str:
        """A text of the entry's, which is written for the log and so never says "you"."""
        owner = self.creature.name if self.creature else "the user"
        names = {role: self.person(role) for role in ("other", "third", "bearer", "source")} | {"name": self.me}
        blanks = {
            role: owner if who is YOU else "the bearer" if who.plural else who.name for role, who in names.items()
        }
        text = _OPENING.sub(lambda word: word[0].lower(), text).replace("the {pick} ", "the chosen ")
        return text.format_map(blanks | {"pick": self.pick, "label": self.label, "amount": self.amount})

    def word(self, word: str) -> str:
        """A pick, a type, a thing to roll or the key of an entry."""
        if word == PICKED:
            return self.pick
        if word in self.phrases.words:
            return self.phrases.words[word]
        if word in self.edition.vocabulary.aptitudes:
            return word.title()
        is_entry = word in self.edition.book and word not in self.edition.vocabulary.harms
        return self.edition.book.headings[word].name if is_entry else spoken(word)

    def words(self, words: Iterable[str], joiner: str = "or") -> str:
        return listed(map(self.word, words), joiner, most=40)

    def effect(self, label: str) -> str:
        if label == PICKED:
            return self.pick
        ability = self.edition.borne(label)
        return titled(label) if ability is None or ability.name == spoken(label).title() else ability.name

    def counter(self, label: str) -> EffectPhrase | None:
        """A campaign's own version of an effect may have other rules, so it is told by them."""
        owner, ability = self.edition.book.effect_owners.get(label), self.edition.borne(label)
        is_changed = owner and self.edition.book.headings[owner].file in self.edition.homebrew
        has_rules = ability and (ability.modifiers or ability.triggers or ability.forbids)
        return None if is_changed and has_rules else self.phrases.effects.get(label)

    def action(self, key: str) -> str:
        ability = self.edition.content.abilities.get(key) or self.edition.book.action(key)
        return self.word(key) if ability is None else ability.name

    def pool(self, key: str) -> str:
        pool = self.edition.pool(key)
        return self.phrases.words.get(key) or (pool and pool.name) or titled(key)

    def is_uses(self, pool: str) -> bool:
        """An entry's own pool is its uses, unless it is a counter or the game has a word for it."""
        own = self.entry.pools.get(pool) if pool == self.entry.key else None
        return own is not None and own.starts is None and pool not in self.phrases.words

    def count_of(self, pool: str, amount: str) -> str:
        return amount_of(amount, "use", "uses") if self.is_uses(pool) else amount_of(amount, self.pool(pool))


def titled(key: str) -> str:
    """
    >>> titled("rage's vigor"), titled("cut_by_the_barrier")
    ("Rage's Vigor", 'Cut by the Barrier')
    """
    words = enumerate(spoken(key).split())
    return " ".join(word if place and word in _SMALL_WORDS else word[0].upper() + word[1:] for place, word in words)
