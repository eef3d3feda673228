"""What the name of a range may stand for in an `odds` question."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from rollkeeper.core.command import Call, Param
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import field_name
from rollkeeper.core.house_rules import house_rules
from rollkeeper.core.names import split_suffix, starting_with
from rollkeeper.core.words import key_of
from rollkeeper.odds import sweeps
from rollkeeper.odds.inquiry import Inquiry
from rollkeeper.odds.paths import split_name
from rollkeeper.odds.sweeps import Parameter

TABLE_FLAGS = ("over", "compare", "show", "csv", "svg", "overwrite", "resume")
_ADVICE = "Give NAME.FIELD, a flag, a house rule, or a {word} that is in the command."


class _Argument(NamedTuple):
    """A parameter of the question or of a command inside it, with what was given for it."""

    command: str
    param: Param
    value: object

    @property
    def texts(self) -> Sequence[str]:
        if isinstance(self.value, dict):
            return list(self.value.values())
        if isinstance(self.value, str):
            return [self.value]
        return self.value if isinstance(self.value, tuple) else ()


def find_parameter(inquiry: Inquiry, call: Call, word: str) -> Parameter[Call]:
    """The word is tried as a `{word}` in the question, a field, one of the question's arguments, and a house rule.

    A bare field is that of the first creature named, and `skill` or `ability` stands for the one that is rolled.
    """
    fields, rules = {field.name: field for field in inquiry.game.fields}, inquiry.state.rules
    arguments, blank = list(_arguments(inquiry, call)), f"{{{word}}}"
    if any(blank in text for argument in arguments for text in argument.texts):
        return sweeps.of_the_question(word, lambda question, value: _filled(question, blank, value))
    if "." in word:
        name, rest = split_name(word, inquiry.state.creatures)
        key = field_name(rest.rpartition(".")[2], fields)
        return sweeps.of_a_sheet(f"{name}.{key}", name, key, fields[key].choices)
    key = key_of(word)
    for _, param, value in arguments:
        if param.arg.words == key and isinstance(value, str) and len(found := starting_with(value, fields)) == 1:
            key = found[0]
            break
    for command, param, _ in reversed(arguments):
        if param.key == key and param.kind not in ("command", "fields"):
            choices = ("no", "yes") if param.kind == "switch" else param.choices
            return sweeps.of_the_question(key, partial(_with_argument, command, key), choices)
    if sweeps.is_house_rule(rules, key):
        return sweeps.of_a_house_rule(rules, key)
    if key not in fields:
        known = [*fields, *(argument.param.key for argument in arguments), *house_rules(rules)]
        raise sweeps.no_such_parameter(word, known, _ADVICE)
    name = _first_named(inquiry, arguments, key)
    return sweeps.of_a_sheet(f"{name}.{key}", name, key, fields[key].choices)


def _first_named(inquiry: Inquiry, arguments: Sequence[_Argument], field: str) -> str:
    creatures = inquiry.state.creatures
    naming = (each for each in arguments if each.param.kind in ("name", "names") or each.param.key == "name")
    for text in (text for argument in naming for text in argument.texts):
        if (name := split_suffix(text, creatures)[0]) in creatures:
            return name
        if found := starting_with(text, creatures):
            return found[0]
    raise Refusal(f"The question names no creature, so say whose {field} it is: NAME.{field}")


def _with_argument(command: str, key: str, call: Call, value: str) -> Call:
    """The call with one argument of `command` set, however deep inside it that command is."""
    if call.command == command:
        return replace(call, args={**call.args, key: value})
    inner = {k: _with_argument(command, key, each, value) for k, each in call.args.items() if isinstance(each, Call)}
    return replace(call, args={**call.args, **inner})


def _arguments(inquiry: Inquiry, call: Call) -> Iterator[_Argument]:
    for key, param in inquiry.commands[call.command].params.items():
        if key not in TABLE_FLAGS:
            yield _Argument(call.command, param, call.args.get(key))
        if isinstance(inner := call.args.get(key), Call):
            yield from _arguments(inquiry, inner)


def _filled(call: Call, blank: str, text: str) -> Call:
    def fill(value: object) -> object:
        if isinstance(value, Call):
            return _filled(value, blank, text)
        if isinstance(value, dict):
            return {key: fill(each) for key, each in value.items()}
        return value.replace(blank, text) if isinstance(value, str) else value

    return replace(call, args={key: fill(value) for key, value in call.args.items()})
