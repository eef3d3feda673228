"""An entry's parts as their kind completes them, and the way back from there to what the writer has."""

import re
from collections.abc import Iterator
from typing import Any

from rollkeeper.core.abilities.names import TomlTable
from rollkeeper.core.abilities.vocabulary import Kind

_MARK = "\0place"
_LISTS = ("tags", "modifiers", "refused", "triggers", "steps", "each", "rolls")


def completed(kind: Kind, key: str, table: TomlTable, field: str, part: TomlTable) -> TomlTable:
    if field == "action":
        return kind.completed(_with_lists(part), table | {"key": key})
    return kind.completed_effect(_with_lists(part), table) if field.startswith("effect") else part


def _with_lists(part: TomlTable) -> TomlTable:
    """A kind adds to these lists, so one thing alone becomes a list first."""
    return part | {field: [part[field]] for field in _LISTS if isinstance(part.get(field), str | dict)}


def written_places(kind: Kind, key: str, table: TomlTable, field: str, part: TomlTable) -> dict[str, str]:
    """Where the writer has each table of a list, such as a step, by its place in the completed part."""
    whole = completed(kind, key, table, field, _marked(_with_lists(part), ""))
    return {place: each[_MARK] for place, each in tables_within(whole) if _MARK in each}


def as_written(complaint: str, places: dict[str, str]) -> str:
    """A complaint that starts with a place in a completed part, with the writer's own in its stead."""
    found = (place for place in sorted(places, key=len, reverse=True) if re.match(f"{re.escape(place)}[.:]", complaint))
    place = next(found, "")
    return places.get(place, "") + complaint.removeprefix(place)


def tables_within(written: object, place: str = "") -> Iterator[tuple[str, TomlTable]]:
    """Each with its place, however deep it stands."""
    if isinstance(written, dict):
        yield place, written
        for field, each in written.items():
            yield from tables_within(each, f"{place}.{field}" if place else field)
    elif isinstance(written, list):
        for number, each in enumerate(written):
            yield from tables_within(each, f"{place}[{number}]")


def _marked(written: Any, place: str) -> Any:
    if isinstance(written, list):
        return [_marked(each, f"{place}[{number}]") for number, each in enumerate(written)]
    if not isinstance(written, dict):
        return written
    inner = {field: _marked(each, f"{place}.{field}" if place else field) for field, each in written.items()}
    return inner | {_MARK: place} if place.endswith("]") else inner
