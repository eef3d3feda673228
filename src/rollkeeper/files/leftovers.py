"""The `state` column: what no field says of a creature, such as the actions that it has used this turn, as JSON."""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import fields, replace

from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import quoted

T = TypeVar("T")


def leftovers(real: Any, rebuilt: Any) -> dict[str, object]:
    """The attributes in which the real creature differs from the one that its fields make."""
    found: dict[str, object] = {}
    for name in real.__struct_fields__:
        ours, theirs = getattr(real, name), getattr(rebuilt, name)
        if ours != theirs:
            found[name] = leftovers(ours, theirs) if isinstance(ours, Struct) and type(ours) is type(theirs) else ours
    return found


def with_leftovers(creature: T, text: str) -> T:
    try:
        patch = msgspec.json.decode(text, type=dict[str, Any])
        if "name" in patch:
            raise KeyError("name")
        patched: T = _patched(creature, patch)
    except (msgspec.DecodeError, KeyError, RecursionError, UnicodeError):
        raise Refusal(
            f"{quoted(text)} is not the state that export writes. Clear it, or put # before the column's heading."
        ) from None
    return patched


def _patched(record: Any, patch: dict[str, Any]) -> Any:
    shapes = {field.name: field.type for field in fields(record)}
    changes = {}
    for name, value in patch.items():
        shape = shapes[name]
        nested = isinstance(getattr(record, name), Struct) and isinstance(value, dict)
        changes[name] = _patched(getattr(record, name), value) if nested else msgspec.convert(value, shape)
    return replace(record, **changes)
