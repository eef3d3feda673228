"""Just enough English to put phrases together."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec import Struct

from rollkeeper.core.words import listed

_BLANK = re.compile(r"\{(\w+)(?::((?:[^{}]|\{\w+\})*))?\}")
_FIGURES = re.compile(r"[-+×/()\dd ]+(?: [a-z]+)?|\w*d\d\w*")
_OPTIONAL = re.compile(r"\[([^\[\]]*)\]")
_SUBJECT = re.compile(r"((?:you|they|it|(?:the|that) \w+) (?:is|are|has|have) )(.+)")
_LONG = 130
_IRREGULAR = {
    "be": ("is", "are", "is not", "are not"),
    "was": ("was", "were", "was not", "were not"),
    "have": ("has", "have", "does not have", "do not have"),
    "'ve": ("has", "have", "has not", "have not"),
    "can": ("can", "can", "cannot", "cannot"),
    "may": ("may", "may", "may not", "may not"),
    "cannot": ("cannot", "cannot", "can", "can"),
    "must": ("must", "must", "need not", "need not"),
}


class Person(Struct, frozen=True):
    """Someone in a phrase. `{who:take}` gives them with that verb, and `{who:'s}` their possessive.

    >>> f"{YOU:take}, {Person('the target'):take}, {Person('it', denied=True):be}, {YOU:'s}"
    'you take, the target takes, it is not, your'
    """

    name: str
    plural: bool = False
    whose: str = ""
    whom: str = ""
    denied: bool = False

    def __format__(self, verb: str) -> str:
        if not verb:
            return self.whom or self.name
        if verb == "'s":
            return self.whose or f"{self.name}'s"
        singular = re.sub("(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith(("s", "sh", "ch", "o")) else "s")
        forms = _IRREGULAR.get(verb, (singular, verb, f"does not {verb}", f"do not {verb}"))
        return f"{self.name} {forms[self.plural + 2 * self.denied]}"


YOU = Person("you", plural=True, whose="your")
THEY = Person("they", plural=True, whose="their", whom="them")


class Line(NamedTuple):
    """A sentence or a few. It belongs to the nearest line above it that is less deep."""

    text: str
    depth: int = 0


def fill(phrase: str, blanks: Mapping[str, str | Person]) -> str:
    """A part in square brackets is left out if any of its blanks is empty. `{word:a}` has its article.

    `{n:hex/hexes}` counts, and `{n:+}` or `{n:+damage}` signs.

    >>> fill("{to:move} {n:hex/hexes}[ for {lasts}]", {"to": YOU, "n": "1"})
    'you move 1 hex'
    """

    def filled(blank: re.Match[str]) -> str:
        value, form = blanks.get(blank[1], ""), blank[2] or ""
        if isinstance(value, Person) or not form or not value:
            return format(value, form) if value else ""
        if form == "a":
            return with_article(value)
        if form.startswith("+"):
            return _signed(value, fill(form[1:], blanks))
        return amount_of(value, *(fill(unit, blanks).strip() for unit in form.split("/")))

    def kept(part: re.Match[str]) -> str:
        return part[1] if all(blanks.get(name) for name, _ in _BLANK.findall(part[1])) else ""

    return _BLANK.sub(filled, _OPTIONAL.sub(kept, phrase))


def amount_of(amount: str, one: str, many: str = "") -> str:
    """
    >>> amount_of("2d4", "round", "rounds"), amount_of("half your level", "round", "rounds")
    ('2d4 rounds', 'a number of rounds equal to half your level')
    """
    if not _FIGURES.fullmatch(amount):
        return f"{f'a number of {many}' if many else one} equal to {amount}"
    return f"{amount} {one if amount == '1' else many or one}"


def _signed(amount: str, unit: str) -> str:
    if _FIGURES.fullmatch(amount):
        return f"{'' if amount.startswith('-') else '+'}{amount} {unit}".strip()
    if amount.startswith("-"):
        return f"a penalty equal to {amount[1:]}"
    return f"{f'extra {unit}' if unit else 'a bonus'} equal to {amount}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?", "!", ":")) else ".")


def with_article(noun: str) -> str:
    return f"{'an' if re.match('(?i)(?!one|us[eu])[aeiou]', noun) else 'a'} {noun}"


def under(lead: str, lines: Iterable[Line], joint: str = ":") -> list[Line]:
    """Lines beneath the words that lead to them, or after those if there is only one. With none, nothing is said."""
    below = list(lines)
    if not below or not lead:
        return below
    first = below[0].text
    if below[1:] or len(lead + first) > (_LONG * 2 // 3 if ":" in first else _LONG):
        return [Line(f"{lead}:"), *(Line(line.text, line.depth + 1) for line in below)]
    return [Line(f"{lead}{':' if first.startswith(('if ', 'when ')) else joint} {first}")]


def joined(clauses: Iterable[str], joiner: str) -> str:
    """Clauses in a row that begin with one subject and verb say those once.

    >>> joined(["you are prone", "you are blind", "it is dark"], "or")
    'you are prone or blind, or it is dark'
    """
    groups: list[tuple[str, list[str]]] = []
    for clause in dict.fromkeys(clauses):
        start, rest = found.groups() if (found := _SUBJECT.fullmatch(clause)) else ("", clause)
        if start and groups and groups[-1][0] == start and not re.match("not? |.* or ", groups[-1][1][-1]):
            groups[-1][1].append(rest)
        else:
            groups.append((start, [rest]))
    said = [start + listed(rests, joiner, most=40) for start, rests in groups]
    is_nested = said[1:] and any(" or " in each or " and " in each for each in said)
    return f", {joiner} ".join(said) if is_nested else listed(said, joiner, most=40)
