"""Reading one entry of a book: its own facts, what always holds of it, and its parts."""

from functools import cache, partial

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Ability, Entry, Pool
from rollkeeper.core.abilities.names import ABILITY_KINDS, PART_KINDS, TomlTable, name_in, parts_in
from rollkeeper.core.abilities.predicates import check_word
from rollkeeper.core.abilities.reading import FIELDS_OF, Reader, at_place
from rollkeeper.core.abilities.shapes import check_field, with_article
from rollkeeper.core.abilities.written_parts import as_written, completed, written_places
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import spoken

_OWN = ("kind", "name", "support", "reminder", "ruling", "values", "choice", "pools")
_STANDING = ("modifiers", "forbids", "triggers", "grants")
_PLURALS = tuple(f"{kind}s" for kind in PART_KINDS)


def read_entry(reader: Reader[C], key: str, table: TomlTable, file: str) -> Entry[C]:
    place, kinds = f"{file}, [{key}]", reader.vocabulary.kinds
    with at_place(place):
        kind = check_word(str(table.get("kind")), [*ABILITY_KINDS, *kinds], "kind of ability")
        particular = kinds[kind].facts.__struct_encode_fields__
        known = (*_OWN, "pool", *_STANDING, *PART_KINDS, *_PLURALS, *particular)
        for field in (field for field in table if field not in known):
            if field in (*FIELDS_OF["action"], "each"):
                raise ValueError(
                    f"{field}: It is no field of {with_article(kind)}, but of its action. Put it under [{key}.action]."
                )
            check_field(field, known, kind, reader.vocabulary.advice.hints)
        _check_parts_are_tables(table)
        entry: Entry[C] = reader.convert(_only(table, _OWN), Entry)
        facts: Struct = reader.convert(_only(table, particular), kinds[kind].facts)
        name = name_in(key, table)
        pools = {each: replace(pool, name=pool.name or spoken(each).title()) for each, pool in entry.pools.items()}
        if "pool" in table:
            with at_place("pool"):
                pool = reader.convert(table["pool"], Pool)
            pools[key] = replace(pool, name=pool.name or name)
        for pool in pools.values():
            reader.check_pool(pool)
        if entry.choice and entry.choice.of:
            with at_place("choice"):
                check_word(entry.choice.of, kinds, "kind of entry")
        if entry.support != "automatic" and not entry.reminder:
            raise ValueError("reminder: Say in a line what is left to the GM.")
    standing = _only(table, _STANDING)
    read_parts = cache(partial(_read_parts, reader, key, table, place))
    if not reader.is_trusting:
        read_parts()
    return replace(
        entry,
        key=key,
        name=name,
        file=file,
        facts=facts,
        pools=pools,
        read_parts=read_parts,
        standing=reader.read(name.lower(), {"kind": "effect", **standing}, place) if standing else None,
    )


def _read_parts(reader: Reader[C], key: str, table: TomlTable, place: str) -> tuple[Ability[C], ...]:
    kind = reader.vocabulary.kinds[table["kind"]]
    parts: list[Ability[C]] = []
    for part_key, field, part in parts_in(key, table):
        here = f"{place}: {field}"
        with at_place(here):
            whole = completed(kind, key, table, field, part)
        try:
            parts.append(replace(reader.read(part_key, whole, here, is_part=True), entry=key))
        except Refusal as refusal:
            places = written_places(kind, key, table, field, part)
            raise Refusal(f"{here}: {as_written(refusal.reason.removeprefix(f'{here}: '), places)}") from None
    if sum(part.key == key and not part.is_borne for part in parts) > 1:
        with at_place(place):
            raise ValueError("One action, rider or reaction goes by the entry's name. Give the others their own keys.")
    return tuple(parts)


def _only(table: TomlTable, names: tuple[str, ...]) -> TomlTable:
    return {field: value for field, value in table.items() if field in names}


def _check_parts_are_tables(table: TomlTable) -> None:
    for field, value in _only(table, (*PART_KINDS, *_PLURALS)).items():
        parts = value.values() if field in _PLURALS and isinstance(value, dict) else [value]
        if not all(isinstance(part, dict) for part in parts):
            heading = f"{field}.KEY" if field in _PLURALS else field
            raise ValueError(f"{field}: A part is a table. Put it under a heading such as [ENTRY.{heading}].")
