"""The entries of a game's book, and a campaign's own. Each is read when it is first needed.

Reading them all takes longer than a whole command should. So the book's files are only scanned for their headings,
which is why they keep to one layout: `[key]`, `kind`, then any `name`, and each named part under a heading of its own.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Generic, TypeAlias

from msgspec import Struct

from rollkeeper.core.abilities.entries import Ability, Entry, Pool
from rollkeeper.core.abilities.names import TomlTable, name_in, parts_in
from rollkeeper.core.creature import C
from rollkeeper.core.facts import parse_facts
from rollkeeper.core.words import spoken

Tables: TypeAlias = Mapping[str, tuple[TomlTable, str]]
"""Tables by their keys, each with the name of its file."""

_PARTS_KEPT = 2048
_HEADING = re.compile(
    r'\n\[(\w+)(?:\]\nkind = "(\w+)"(?:\nname = "(.*)")?'
    r'|\.(effect|(?:action|rider|reaction|effect|pool)s\."?(.+?)"?)\])'
)
_CHOICE = r"(?m)^(choice = |\[\w+\.choice\])"


class Heading(Struct, frozen=True):
    """What is known of an entry before it is read."""

    kind: str
    name: str
    file: str


class Index:
    """The `headings` of the entries, and the entry that owns each named part. Effects go by their labels."""

    def __init__(self, files: Mapping[str, str]) -> None:
        self.headings: dict[str, Heading] = {}
        self.owners: dict[str, str] = {}
        self.effect_owners: dict[str, str] = {}
        self._starts: dict[str, int] = {}
        self._ends: dict[str, int] = {}
        self._files = files
        for file, text in files.items():
            self._scan(file, text)

    def _scan(self, file: str, text: str) -> None:
        last = ""
        for found in _HEADING.finditer(text):
            key, kind, name, part, part_key = found.groups()
            if kind:
                if key in self.headings:
                    raise ValueError(f"{file} and {self.headings[key].file} both have the key {key}.")
                self.headings[key] = Heading(kind, name or spoken(key).title(), file)
                self._starts[key] = self._ends[last] = found.start()
                last = key
            elif part.startswith("effect"):
                self.effect_owners[part_key or self.headings[key].name.lower()] = key
            else:
                self.owners[part_key] = key

    def text_of(self, key: str) -> str:
        """An entry as its file has it."""
        return self._files[self.headings[key].file][self._starts[key] : self._ends.get(key)].strip() + "\n"

    def table_of(self, key: str) -> TomlTable:
        table: TomlTable = parse_facts(self.text_of(key))[key]
        return table


class Book(Generic[C]):
    """`own` are a campaign's entries, which stand in place of any of the book's with the same keys."""

    def __init__(
        self, index: Callable[[], Index], own: Tables, read: Callable[[str, TomlTable, str], Entry[C]]
    ) -> None:
        self._index, self._own, self._read = index, own, read
        self._entries: dict[str, Entry[C]] = {}
        self.action, self.effect = lru_cache(_PARTS_KEPT)(self._action), lru_cache(_PARTS_KEPT)(self._effect)
        self.pool = lru_cache(_PARTS_KEPT)(self._pool)

    @cached_property
    def headings(self) -> Mapping[str, Heading]:
        own = {key: Heading(table["kind"], name_in(key, table), file) for key, (table, file) in self._own.items()}
        return self._index().headings | own if own else self._index().headings

    @cached_property
    def effect_owners(self) -> Mapping[str, str]:
        return self._index().effect_owners | {key: owner for key, owner, borne in self._own_parts() if borne}

    @cached_property
    def owners(self) -> Mapping[str, str]:
        """The entry of each named action, reaction, rider and pool."""
        pools = {pool: key for key, (table, _) in self._own.items() for pool in table.get("pools", ())}
        return self._index().owners | pools | {key: owner for key, owner, borne in self._own_parts() if not borne}

    def _own_parts(self) -> Iterator[tuple[str, str, bool]]:
        for owner, (table, _) in self._own.items():
            for key, _, part in parts_in(owner, table):
                yield key, owner, part["kind"] in ("condition", "effect")

    @cached_property
    def names(self) -> Mapping[str, str]:
        """The entries' names, by the labels that they have in the arithmetic."""
        return {heading.name.lower(): heading.name for heading in self.headings.values()}

    def __contains__(self, key: object) -> bool:
        return key in self.headings

    def __getitem__(self, key: str) -> Entry[C]:
        if key not in self._entries:
            self._entries[key] = self._read(key, self.table_of(key), self.headings[key].file)
        return self._entries[key]

    def table_of(self, key: str) -> TomlTable:
        return self._own[key][0] if key in self._own else self._index().table_of(key)

    def text_of(self, key: str) -> str | None:
        """One of the book's entries as its file has it, or None for one of the campaign's."""
        return None if key in self._own else self._index().text_of(key)

    def keys_of(self, *kinds: str) -> list[str]:
        return [key for key, heading in self.headings.items() if heading.kind in kinds]

    @cached_property
    def keys_with_a_choice(self) -> list[str]:
        own = [key for key, (table, _) in self._own.items() if "choice" in table]
        index = self._index()
        return [key for key in index.headings if key not in self._own and re.search(_CHOICE, index.text_of(key))] + own

    def _action(self, key: str) -> Ability[C] | None:
        """An action, a reaction or a rider."""
        owner = self._owner_of(key)
        return next((part for part in (owner.parts if owner else ()) if part.key == key and not part.is_borne), None)

    def _effect(self, label: str) -> Ability[C] | None:
        if label not in self.effect_owners:
            return None
        parts = self[self.effect_owners[label]].parts
        return next((part for part in parts if part.key == label and part.is_borne), None)

    def _pool(self, key: str) -> Pool[C] | None:
        owner = self._owner_of(key)
        return owner.pools.get(key) if owner else None

    def _owner_of(self, key: str) -> Entry[C] | None:
        owner = self.owners.get(key, key)
        return self[owner] if owner in self.headings else None
