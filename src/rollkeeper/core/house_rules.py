"""A game's house rules, read from the annotations of its rules type."""

from typing import NamedTuple, get_args, get_type_hints

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.state import R
from rollkeeper.core.words import pick


class HouseRule(NamedTuple):
    """The first of the `options` is the default."""

    key: str
    value: str
    options: tuple[str, ...]
    meaning: str


def house_rules(rules: Struct) -> dict[str, HouseRule]:
    hints = get_type_hints(type(rules), include_extras=True)
    described = {key: get_args(hints[key]) for key in rules.__struct_fields__}
    return {key: HouseRule(key, getattr(rules, key), get_args(kind), why) for key, (kind, why) in described.items()}


def find_rule(rules: Struct, key: str) -> HouseRule:
    known = house_rules(rules)
    return known[pick(key, known, "house rule")]


def with_rule(rules: R, key: str, value: str) -> R:
    rule = find_rule(rules, key)
    return replace(rules, **{rule.key: pick(value, rule.options, f"setting of {rule.key}")})
