"""The FIELD=VALUE pairs of `add`, `set`, `effect` and party files."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from types import MappingProxyType
from typing import Any, Literal, NamedTuple, TypeAlias

from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import LARGEST_NUMBER, key_of, pick, plain_text, quoted, whole_number, yes_or_no

FieldValue: TypeAlias = Any
"""What a field's text is read as. Each `Field` has its own type, which the game that names it knows."""
Values: TypeAlias = dict[str, FieldValue]
"""Fields by name, each read into its own type."""

NO_FIELDS: Mapping[str, str] = MappingProxyType({})
LONGEST_LIST = 100


class Field(NamedTuple):
    """`read` turns the typed text into a value, or refuses. An `override` is a passing state, not part of a sheet.

    `alias` is another name for it. A `whole` value is a score or an amount, before which a plus sign would be a change.
    One that is `rolled` is filled in by dice if it is not given.
    The rest is for party files: `list_of` says what a list's entries are, `headings` are other titles for the column,
    and `groups` are the tables that may hold the field in TOML or JSON.
    """

    name: str
    help: str
    read: Callable[[str], FieldValue]
    choices: tuple[str, ...] = ()
    override: bool = False
    alias: str = ""
    whole: bool = False
    list_of: Literal["phrases", "numbers"] | None = None
    headings: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    rolled: bool = False


def number(name: str, help: str, low: int = 0, high: int = LARGEST_NUMBER, *, override: bool = False) -> Field:
    return Field(name, help, lambda text: whole_number(text, name, low, high), override=override, whole=low >= 0)


def optional_number(name: str, help: str, low: int, high: int = LARGEST_NUMBER) -> Field:
    """A number that replaces a derived one, until it is set to `auto`."""

    def read(text: str) -> int | None:
        return None if key_of(text) == "auto" else whole_number(text, name, low, high)

    return Field(name, help, read, whole=low > 0)


def fixed_maximum(name: str, help: str) -> Field:
    """As `optional_number`, but it may be dice too, which are kept as text until they are rolled."""
    from rollkeeper.dice.notation import bounds, parse

    plain = optional_number(name, help, 1)

    def read(text: str) -> int | str | None:
        if not re.match(r"\s*\d*[dD]\d", text):
            number: int | None = plain.read(text)
            return number
        dice = parse(text)
        if dice.comment or dice.labels or (bounds(dice, True)[1] or LARGEST_NUMBER + 1) > LARGEST_NUMBER:
            raise Refusal(
                f"{name} takes plain dice that cannot pass {LARGEST_NUMBER:,}, such as 2d6+3, not {quoted(text)}."
            )
        return dice.text

    return plain._replace(read=read)


def choice(name: str, help: str, options: Iterable[str], *, override: bool = False) -> Field:
    choices = tuple(options)
    return Field(name, help, lambda text: pick(text, choices, name), choices, override)


def flag(name: str, help: str, *, override: bool = False) -> Field:
    return Field(name, help, lambda text: yes_or_no(text, name), ("yes", "no"), override)


def text(name: str, help: str, suggestions: Iterable[str] = (), longest: int = 80) -> Field:
    return Field(name, help, lambda text: plain_text(text, name, longest), tuple(suggestions))


def items(text: str, what: str, separators: str = ",;|") -> list[str]:
    """A list in one value. `none` is the empty list."""
    inner = re.sub(r"^\[(.*)\]$", r"\1", text.strip())
    found = [item.strip() for item in re.split(f"[{separators}]", inner) if item.strip()]
    if len(found) > LONGEST_LIST:
        raise Refusal(f"{what} has more than {LONGEST_LIST} entries. Give fewer.")
    return [] if key_of(text) == "none" else found


def spelled_list(parts: list[str]) -> str:
    """The value that `items` reads as these parts, or nothing if no value does."""
    text = ", ".join(parts)
    return text if len(text) <= 2000 and items(text, "The list") == parts else ""


def changed_fields(record: object, plain: object, names: Iterable[str]) -> dict[str, object]:
    """The attributes in which a record differs from a plain one, as they would be typed."""
    values = {name: getattr(record, name) for name in names if getattr(record, name) != getattr(plain, name)}
    return {name: ("no", "yes")[value] if isinstance(value, bool) else value for name, value in values.items()}


def numbers(name: str, help: str, low: int, high: int) -> Field:
    def read(text: str) -> tuple[int, ...]:
        return tuple(whole_number(item, name, low, high) for item in items(text, name, r",;|/\s"))

    return Field(name, help, read, list_of="numbers")


def read_die(text: str, what: str) -> int:
    """The sides of one die, typed as d12, 1d12 or 12."""
    match = re.fullmatch(r"(?:1?d)?(\d{1,3})", key_of(text))
    if not match or not 2 <= int(match[1]) <= 100:
        raise Refusal(f"{what} must be one die from d2 to d100, such as d8, not {quoted(text)}.")
    return int(match[1])


def with_quick_maximum(values: Values, *sources: str) -> Values:
    """HP given with nothing from which to work out a maximum is the maximum too."""
    alone = values.get("hp", 0) > 0 and not values.keys() & {"max_hp", "level", *sources}
    return {**values, "max_hp": values["hp"]} if alone else values


def american(key: str) -> str:
    """A key with its British endings changed to American ones, for comparing it with the name of a field.

    >>> [american(key) for key in ("honour_roll", "offence", "hours", "resource", "influence")]
    ['honor_roll', 'offense', 'hours', 'resource', 'influence']
    """
    if "our" in key:
        key = re.sub("(?<=[a-z]{3})our(?!ce)", "or", key)
    return key.replace("fence", "fense")


def field_name(word: str, names: Collection[str]) -> str:
    key = american(key_of(word))
    return key if key in names else pick(word, names, "field", prefix=False)


def read_fields(typed: Mapping[str, str], fields: Iterable[Field]) -> Values:
    by_name = {field.name: field for field in fields}
    aliases = {field.alias: name for name, field in by_name.items() if field.alias}
    values: Values = {}
    for word, value in typed.items():
        name = aliases.get(key_of(word)) or field_name(word, by_name)
        if name in values:
            raise Refusal(f"{name} is given twice. Keep one.")
        values[name] = by_name[name].read(value)
    return values


def as_value(text: str) -> int | str:
    """A number where one reads back as the same text."""
    return int(text) if re.fullmatch(r"0|-?[1-9][0-9]{0,8}", text) else text
