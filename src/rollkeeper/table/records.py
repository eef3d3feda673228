"""A state as keyed JSON records, and back. Only what changed is written or read."""

from typing import Any

import msgspec

from rollkeeper.core.commands.catalog import listings_of
from rollkeeper.core.creature import C
from rollkeeper.core.encounters import encounters_of
from rollkeeper.core.fight import Fight
from rollkeeper.core.game import Game
from rollkeeper.core.state import R, State
from rollkeeper.store.journal import Changes


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _records(state: State[C, R]) -> dict[str, object]:
    return {
        "rules": state.rules,
        "roster": list(state.creatures),
        "fight": state.fight,
        "numbers": state.numbers,
        "clock": state.clock,
        **{f"creature:{name}": creature for name, creature in state.creatures.items()},
        **{f"{shelf}:{key}": record for shelf, kept in state.shelves.items() for key, record in kept.items()},
    }


def differences(before: State[C, R] | None, after: State[C, R]) -> Changes:
    old, new = _records(before) if before else {}, _records(after)
    keys = [key for key in old | new if old.get(key) is not new.get(key) and old.get(key) != new.get(key)]
    return {key: None if new.get(key) is None else to_json(new[key]) for key in keys}


def with_changes(game: Game[C, R], state: State[C, R] | None, changes: Changes) -> State[C, R]:
    """Raises `msgspec.DecodeError` or `KeyError` on records that no campaign could hold."""
    shapes: dict[str, Any] = {
        "rules": game.rules_type,
        "roster": list[str],
        "fight": Fight,
        "numbers": dict[str, int],
        "clock": int,
        "creature": game.creature_type,
        **{shelf.name: shelf.shape for shelf in (*game.shelves, encounters_of(game))},
        **{kind: listing.shelf.shape for kind, listing in listings_of(game).items()},
    }
    records: dict[str, Any] = _records(state) if state else {}
    for key, text in changes.items():
        if text is None:
            records.pop(key, None)
        else:
            records[key] = msgspec.json.decode(text, type=shapes[key.partition(":")[0]])
    shelves: dict[str, dict[str, Any]] = {}
    for key in sorted(key for key in records if ":" in key and not key.startswith("creature:")):
        shelf, _, name = key.partition(":")
        shelves.setdefault(shelf, {})[name] = records[key]
    creatures = {name: records[f"creature:{name}"] for name in records["roster"]}
    return State(records["rules"], creatures, records.get("fight"), records["numbers"], records["clock"], shelves)
