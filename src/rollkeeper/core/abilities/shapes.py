"""Fitting what is written to the shape that is wanted, and saying in plain words where it does not fit.

It is slow, and so only for what has failed to convert.
"""

from collections.abc import Callable, Collection, Mapping
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin

from msgspec import Struct
from msgspec.structs import fields

from rollkeeper.core.abilities.predicates import check_word
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import did_you_mean, listed, printable, quoted

_SIMPLE = {str: "text in double quotes", int: "a whole number, with no quotes", bool: "true or false, with no quotes"}
_HINTS = {
    **dict.fromkeys(
        ("description", "desc", "text", "flavor", "flavour", "notes", "summary"),
        'The description is written for you. Put your own words in the entry\'s reminder = "...", or in a # comment.',
    ),
    **dict.fromkeys(("uses", "charges"), 'Give the entry pool = { size = 2, refills = "rest" }, and a cost in it.'),
    "ap": "Give its action cost = { ap = 1 }.",
    "duration": 'Give the step that applies the effect lasts = "3 rounds".',
    "damage": 'Give its action a step such as { do = "damage", to = "other", amount = "1d6" }.',
}


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"


def check_field(field: str, known: Collection[str], owner: str, hints: Mapping[str, str]) -> None:
    """`hints` say what to write in place of some fields, beside those that hold for every game."""
    if field not in known and (hint := hints.get(field) or _HINTS.get(field)):
        raise ValueError(f"There is no field of {with_article(owner)} called {quoted(field)}. {hint}")
    check_word(field, known, f"field of {with_article(owner)}")


class Fitter:
    """`decode` reads the shapes that TOML lacks, or raises `ValueError`."""

    def __init__(self, decode: Callable[[type, object], object]) -> None:
        self._decode = decode

    def fitted(self, written: object, shape: Any, path: str = "") -> object:
        """One thing where a list is wanted becomes a list of one. Any other misfit raises `ValueError`."""
        origin, inner = get_origin(shape) or shape, get_args(shape)
        if origin in (Union, UnionType):
            return self.fitted(written, inner[0], path)
        if origin in (tuple, frozenset):
            if not isinstance(written, list):
                return [self.fitted(written, inner[0], path)]
            return [self.fitted(each, inner[0], f"{path}[{number}]") for number, each in enumerate(written)]
        if origin is dict:
            if not isinstance(written, dict):
                raise _fault(path, f"It is {_told(written)}. Give names with values, in braces: {{ NAME = 1 }}.")
            return {key: self.fitted(each, inner[1], _within(path, key)) for key, each in written.items()}
        if isinstance(origin, type) and issubclass(origin, Struct):
            return self._table(written, shape, path)
        try:
            self._check_single(written, origin, inner)
        except (ValueError, Refusal) as error:
            raise _fault(path, str(error)) from None
        return written

    def _check_single(self, written: object, origin: Any, choices: tuple[str, ...]) -> None:
        if origin is Literal:
            if written not in choices:
                words = [*filter(None, choices)]
                meant = did_you_mean(str(written), words) or f"Choose from {listed(words, 'or')}."
                raise ValueError(f"It cannot be {_told(written)}. {meant}")
        elif origin not in _SIMPLE:
            self._decode(origin, written)
        elif type(written) is not origin:
            raise ValueError(f"It is {_told(written)}. Give {_SIMPLE[origin]}.")

    def _table(self, written: object, shape: type[Struct], path: str) -> object:
        known = {field.encode_name: field for field in fields(shape)}
        needed = [name for name, field in known.items() if field.required]
        if not isinstance(written, dict):
            example = ", ".join(f"{name} = ..." for name in needed or list(known)[:1])
            raise _fault(path, f"It is {_told(written)}. Give its fields in braces: {{ {example} }}.")
        try:
            for name in written:
                check_word(name, known, "field")
        except ValueError as error:
            raise _fault(path, str(error)) from None
        if missing := [name for name in needed if name not in written]:
            choices = get_args(kind) if get_origin(kind := known[missing[0]].type) is Literal else ()
            raise _fault(path, f"It needs {missing[0]}. Give {listed(choices, 'or') or 'it'}.")
        return {name: self.fitted(each, known[name].type, _within(path, name)) for name, each in written.items()}


def _within(path: str, name: str) -> str:
    return f"{path}.{printable(name)}" if path else printable(name)


def _fault(path: str, complaint: str) -> ValueError:
    return ValueError(f"{path}: {complaint}" if path else complaint)


def _told(written: object) -> str:
    if isinstance(written, list | dict):
        return "a list" if isinstance(written, list) else "a table"
    return quoted(written) if isinstance(written, str) else str(written).lower()
