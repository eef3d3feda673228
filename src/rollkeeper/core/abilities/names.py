"""What the abilities of one game may call one another, worked out from their tables before any is read."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias, get_args

from rollkeeper.core.abilities.entries import AbilityKind
from rollkeeper.core.words import spoken

TomlTable: TypeAlias = dict[str, Any]
"""An entry as its file has it, before it is checked."""

ABILITY_KINDS = get_args(AbilityKind)
PART_KINDS = ("action", "rider", "reaction", "effect")
"""An entry has one part of each kind under this word, which goes by the entry's name, and others under its plural."""


class Names(NamedTuple):
    """`values` are written `ENTRY.VALUE`."""

    effects: Collection[str]
    actions: Collection[str]
    pools: Collection[str]
    picks: Collection[str]
    entries: Collection[str]
    values: Collection[str]


class _Anything(frozenset[str]):
    def __contains__(self, word: object) -> bool:
        return True


TRUSTED = Names(*[_Anything()] * len(Names._fields))
"""For content whose names were checked before: the book's by the tests, and a campaign's as it was added."""


def is_entry(table: TomlTable) -> bool:
    return "like" not in table and table.get("kind") not in ABILITY_KINDS


def name_in(key: str, table: TomlTable) -> str:
    return str(table.get("name") or spoken(key).title())


def parts_in(key: str, table: TomlTable) -> Iterator[tuple[str, str, TomlTable]]:
    """The key, the field and the table of each of an entry's parts. Whatever is no table is left for the reader."""
    for kind in PART_KINDS:
        if isinstance(own := table.get(kind), dict):
            name = name_in(key, table)
            yield name.lower() if kind == "effect" else key, kind, {"kind": kind, "name": name} | own
        for part_key, part in _tables_in(table, f"{kind}s").items():
            yield part_key, f"{kind}s.{part_key}", {"kind": kind} | part


def names_in(tables: Mapping[str, TomlTable], points: Iterable[str]) -> Names:
    entries = {key: table for key, table in tables.items() if is_entry(table)}
    abilities = [(key, table) for key, table in tables.items() if key not in entries]
    abilities += [(part_key, part) for key, table in entries.items() for part_key, _, part in parts_in(key, table)]
    is_borne = [table.get("kind") in ("condition", "effect") for _, table in abilities]
    return Names(
        effects=[key for (key, _), borne in zip(abilities, is_borne, strict=True) if borne],
        actions=[key for (key, _), borne in zip(abilities, is_borne, strict=True) if not borne],
        pools=[
            *points,
            *(key for key, table in (*abilities, *entries.items()) if "pool" in table),
            *(key for table in entries.values() for key in _tables_in(table, "pools")),
        ],
        picks={*_picks_in(dict(tables)), *entries},
        entries=entries,
        values=[f"{key}.{name}" for key, table in entries.items() for name in _mapping_in(table, "values")],
    )


def _mapping_in(table: TomlTable, field: str) -> TomlTable:
    return found if isinstance(found := table.get(field), dict) else {}


def _tables_in(table: TomlTable, field: str) -> dict[str, TomlTable]:
    return {key: each for key, each in _mapping_in(table, field).items() if isinstance(each, dict)}


def _picks_in(written: object) -> Iterator[str]:
    """Every word that may be picked or chosen, however deep it stands."""
    if isinstance(written, list):
        for each in written:
            yield from _picks_in(each)
    elif isinstance(written, dict):
        for field, each in written.items():
            if field in ("picks", "options", "pick"):
                yield from map(str, each if isinstance(each, list) else [each])
            else:
                yield from _picks_in(each)
