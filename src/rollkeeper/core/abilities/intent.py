"""Homebrew that could be played, but not as its writer meant: a step for nobody named, or a pool that nothing uses."""

import re
from collections.abc import Iterator

from rollkeeper.core.abilities.names import TomlTable, is_entry, parts_in
from rollkeeper.core.abilities.vocabulary import Vocabulary
from rollkeeper.core.abilities.written_parts import completed, tables_within, written_places
from rollkeeper.core.creature import C
from rollkeeper.core.words import quoted


def unaddressed(key: str, table: TomlTable, vocabulary: Vocabulary[C]) -> Iterator[str]:
    """A complaint for each step that would land on its own actor by default, though there is another creature."""
    yield from (f"{place}: {complaint}" for place, complaint in _unaddressed_in(table, vocabulary))
    for _, field, part in parts_in(key, table) if is_entry(table) else ():
        written = (vocabulary.kinds[table["kind"]], key, table, field, part)
        places = written_places(*written)
        for place, complaint in _unaddressed_in(completed(*written), vocabulary):
            if place in places:
                yield f"{field}: {places[place]}: {complaint}"


def _unaddressed_in(ability: TomlTable, vocabulary: Vocabulary[C]) -> Iterator[tuple[str, str]]:
    has_other = ability.get("target", "none") != "none" or ability.get("rides", "check") != "check"
    yield from _in_steps("steps", ability.get("steps"), vocabulary, has_other=has_other)
    for place, trigger in _numbered("triggers", ability.get("triggers")):
        has_other = vocabulary.occasions[trigger["on"]].has_other or trigger.get("side") in ("ally", "enemy")
        yield from _in_steps(f"{place}.steps", trigger["steps"], vocabulary, has_other=has_other)


def _in_steps(field: str, steps: object, vocabulary: Vocabulary[C], *, has_other: bool) -> Iterator[tuple[str, str]]:
    for place, step in _numbered(field, steps):
        routine = vocabulary.routines[step["do"]]
        gives = not {"amount", "effect"}.isdisjoint(routine.needs) and "pool" not in routine.needs
        lands = (gives or step["do"] in vocabulary.advice.mending) and "to" in routine.takes
        if has_other and lands and "to" not in step and step["do"] not in vocabulary.advice.outward:
            remedy = 'Add to = "other" for the other creature, or to = "me" for the one whose ability it is.'
            yield place, f"The step {step['do']} does not say whom it is for. {remedy}"
        yield from _in_steps(f"{place}.steps", step.get("steps"), vocabulary, has_other=has_other or "among" in step)


def _numbered(field: str, written: object) -> list[tuple[str, TomlTable]]:
    tables = written if isinstance(written, list) else [written] if written else []
    return [(f"{field}[{number}]", each) for number, each in enumerate(tables) if isinstance(each, dict)]


def pools_used(key: str, table: TomlTable, vocabulary: Vocabulary[C]) -> set[str]:
    """Those that a cost, a step or a quantity names, with the costs that its kind gives it."""
    parts = parts_in(key, table) if is_entry(table) else ()
    whole = [completed(vocabulary.kinds[table["kind"]], key, table, field, part) for _, field, part in parts]
    return pools_named([table, *whole])


def pools_named(written: object) -> set[str]:
    named = set(re.findall(r"\bleft:(\w+)", repr(written)))
    for _, each in tables_within(written):
        named.update(each["cost"] if isinstance(each.get("cost"), dict) else ())
        named.update([each["pool"]] if isinstance(each.get("pool"), str) else ())
    return named


def idle_pools(key: str, table: TomlTable, used: set[str]) -> Iterator[str]:
    own = {key: "pool"} if "pool" in table else {}
    for pool, field in (own | {pool: f"pools.{pool}" for pool in table.get("pools", ())}).items():
        if pool not in used:
            yield (
                f"{field}: Nothing spends or reads {quoted(pool)}, so it would limit nothing. "
                f"Add {pool} = 1 to the cost of an action or a trigger, as in cost = {{ ap = 1, {pool} = 1 }}."
            )
