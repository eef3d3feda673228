"""The entries that someone may look up: the book's, and those of the campaign's own that are no secret from them."""

from collections import Counter
from collections.abc import Iterable
from typing import Generic, NamedTuple

from rollkeeper.core.abilities.finding import matching, plainly
from rollkeeper.core.abilities.names import ABILITY_KINDS, name_in
from rollkeeper.core.abilities.own_files import abilities_in
from rollkeeper.core.creature import C
from rollkeeper.core.describing.entries import Description, describe, describe_own, entry_of, phrases_of, tiers_for
from rollkeeper.core.describing.setting import titled
from rollkeeper.core.entry_fields import with_book
from rollkeeper.core.errors import Refusal
from rollkeeper.core.homebrew_secrets import secret_keys
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import HOMEBREW, R
from rollkeeper.core.words import pick


class Listed(NamedTuple):
    key: str
    name: str
    kind: str


class Catalogue(Generic[C, R]):
    """The `reader`'s own entries are given with its numbers.

    A player's scene has no homebrew. Of that they may read what someone of the party has, and the files that are open.
    """

    def __init__(self, scene: Scene[C, R], reader: C | None = None) -> None:
        self._scene, self._reader, library = scene, reader, scene.game.library
        self._book = library.edition(with_book=True)
        self._edition = with_book(library, library.of(reader) if reader else scene.edition)
        self._open = self._open_homebrew()
        book = {key: Listed(key, each.name, each.kind) for key, each in self._book.book.headings.items()}
        self._counted = book | self._open
        common = {key: Listed(key, each.name, each.kind) for key, each in self._book.content.abilities.items()}
        self._listed = common | self._counted
        labels = (label for label in self._book.book.effect_owners if label not in self._book.book.names)
        self._effects = {label: Listed(label, titled(label), "effect") for label in labels if label not in self._listed}
        self.entries = self._effects | self._listed

    def _open_homebrew(self) -> dict[str, Listed]:
        files = self._edition.homebrew
        secret = secret_keys(self._scene, {file: files[file] for file in files.keys() - self._scene.shelf(HOMEBREW)})
        return {
            key: Listed(key, name_in(key, table), entry_of(self._edition, key).kind)
            for text in files.values()
            for key, table in abilities_in(text).items()
            if key not in secret
        }

    @property
    def kinds(self) -> dict[str, str]:
        """The heading of each kind that has any entries."""
        known, present = self._edition.vocabulary.kinds, {each.kind for each in self._listed.values()}
        plurals = {kind: f"{kind}s" for kind in ABILITY_KINDS} | {kind: each.plural for kind, each in known.items()}
        order = sorted(plurals, key=lambda kind: plurals[kind].lower())
        return {kind: plurals[kind][0].upper() + plurals[kind][1:] for kind in order if kind in present}

    def kind_named(self, word: str) -> str | None:
        """By the whole of its key, its name or its heading."""
        phrases = phrases_of(self._scene.game).kinds
        for kind, heading in self.kinds.items():
            if plainly(word) in map(
                plainly, (kind, f"{kind}s", heading, phrases[kind].name if kind in phrases else kind)
            ):
                return kind
        return None

    def tier_named(self, word: str) -> int:
        phrases = phrases_of(self._scene.game)
        if not phrases.tiers:
            raise Refusal(f"{self._scene.game.title} has no tiers. Leave the tier out.")
        lists = (phrases.tiers, *(kind.tiers for kind in phrases.kinds.values()))
        tiers = {name: place for names in lists for place, name in enumerate(names, 1)}
        return int(word) if word in map(str, tiers.values()) else tiers[pick(word, tiers, "tier")]

    def support(self, key: str) -> str:
        book = (self._edition if key in self._open else self._book).book
        return book[key].support if key in book else "automatic"

    def counts(self) -> dict[str, Counter[str]]:
        """Of the book and of homebrew, without the rules that are common to all."""
        counts = {kind: Counter[str]() for kind in self.kinds}
        for key, each in self._counted.items():
            counts[each.kind][self.support(key)] += 1
        return {kind: each for kind, each in counts.items() if each}

    def of_kind(self, kind: str | None) -> list[Listed]:
        return sorted((each for each in self._listed.values() if kind in (None, each.kind)), key=lambda each: each.name)

    def named(self, words: str, among: Iterable[Listed]) -> list[Listed]:
        return [self.entries[key] for key in matching(words, {each.key: each.name for each in among})]

    def search(self, words: str, kind: str | None = None) -> list[Listed]:
        """Those with all the words in their names, and then those with them anywhere in their descriptions.

        An effect that an entry gives, such as what follows a rage, is found by its name alone.
        """
        among, wanted = self.of_kind(kind), plainly(words).split()

        def fits(text: str) -> bool:
            plain = f" {plainly(text)}"
            return bool(wanted) and all(f" {word}" in plain for word in wanted)

        fitting = (each for each in self._effects.values() if kind in (None, each.kind) and fits(each.name))
        effects = [each for each in fitting if "quiet" not in entry_of(self._book, each.key).parts[0].tags]
        by_name = [*self.named(words, [*among, *effects]), *(each for each in (*among, *effects) if fits(each.name))]
        told = ((each, self.described(each.key)) for each in among)
        return list(
            dict.fromkeys([*by_name, *(each for each, d in told if fits(" ".join((d.name, *d.facts, d.text))))])
        )

    def described(self, key: str, tier: int = 0) -> Description:
        """At the nearest tier at which it can be had."""
        game, reader = self._scene.game, self._reader
        if reader and not tier and key in game.library.in_force(reader).entries:
            return describe_own(game, reader, key, self._scene.rules)
        edition = self._edition if key in self._open else self._book
        if tier and (tiers := tiers_for(phrases_of(game), entry_of(edition, key))):
            tier = min(tiers, key=lambda each: abs(each - tier))
        return describe(game, edition, key, tier)

    def tiers_of(self, key: str) -> list[str]:
        """Those from its first, or none if it is the same at all of them."""
        entry = entry_of(self._edition if key in self._open else self._book, key)
        told = [self.described(key, tier) for tier in tiers_for(phrases_of(self._scene.game), entry)]
        return [each.tier for each in told] if len({(each.facts, each.passages) for each in told}) > 1 else []
