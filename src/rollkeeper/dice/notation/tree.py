"""An expression as it was read, and the one walk that every use of it shares."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Generic, TypeAlias, TypeVar

from msgspec import Struct

from rollkeeper.dice.notation.terms import Term

T = TypeVar("T")

Rounding: TypeAlias = bool | None
"""True rounds up, False rounds down, and None is exact."""

ROUNDERS = ("floor", "ceil", "round")


class Number(Struct, frozen=True):
    value: int | Fraction
    text: str


class Chain(Struct, frozen=True):
    """A sum or a product, worked from left to right. The first operand has no sign of its own."""

    signs: tuple[str, ...]
    operands: tuple["Node", ...]

    @property
    def is_sum(self) -> bool:
        return self.signs[0] in "+-"


class Call(Struct, frozen=True):
    """A function. The name of a minus sign is "-", and plain brackets have the name ""."""

    name: str
    operands: tuple["Node", ...]


class Labelled(Struct, frozen=True):
    operand: "Node"
    label: str


Node: TypeAlias = Number | Term | Chain | Call | Labelled


class Expression(Struct, frozen=True, cache_hash=True):
    """Parsed dice. `text` is how they were read, `comment` the trailing words and `note` what followed a #."""

    tree: Node
    text: str
    comment: str = ""
    note: str = ""
    labels: tuple[str, ...] = ()
    rolls: bool = False

    def __str__(self) -> str:
        return self.text


class Walk(Generic[T]):
    """Works a tree from left to right. Subclasses say what it is worked into: a number, its bounds, its odds."""

    def number(self, value: int | Fraction) -> T:
        raise NotImplementedError

    def term(self, term: Term) -> T:
        raise NotImplementedError

    def unary(self, name: str, operand: T) -> T:
        raise NotImplementedError

    def binary(self, sign: str, left: T, right: T, rounding: Rounding) -> T:
        raise NotImplementedError

    def labelled(self, node: Labelled, rounding: Rounding) -> T:
        return self.work(node.operand, rounding)

    def work(self, node: Node, rounding: Rounding) -> T:
        if isinstance(node, Term):
            return self.term(node)
        if isinstance(node, Number):
            return self.number(node.value)
        if isinstance(node, Labelled):
            return self.labelled(node, rounding)
        if isinstance(node, Chain):
            signs = node.signs
        elif node.name in ("min", "max"):
            signs = (node.name,) * (len(node.operands) - 1)
        else:
            operand = self.work(node.operands[0], None if node.name in ROUNDERS else rounding)
            return self.unary(node.name, operand) if node.name else operand
        result = self.work(node.operands[0], rounding)
        for index, sign in enumerate(signs, 1):
            result = self.binary(sign, result, self.work(node.operands[index], rounding), rounding)
        return result


def nodes(node: Node) -> Iterator[Node]:
    """Every node, each after its operands, which is the order in which labels and dice are written."""
    if isinstance(node, Labelled):
        yield from nodes(node.operand)
    elif isinstance(node, Chain | Call):
        for operand in node.operands:
            yield from nodes(operand)
    yield node


def terms_of(node: Node) -> list[Term]:
    return [term for term in nodes(node) if isinstance(term, Term)]


def labels_of(node: Node) -> list[str]:
    """Every label as it is written, repeats included."""
    return [found.label for found in nodes(node) if isinstance(found, Labelled)]


def write(node: Node, dice: Callable[[Term], str] = str) -> str:
    if isinstance(node, Term):
        return dice(node)
    if isinstance(node, Number):
        return node.text
    if isinstance(node, Labelled):
        return f"{write(node.operand, dice)} [{node.label}]"
    first, *rest = [write(operand, dice) for operand in node.operands]
    if isinstance(node, Chain):
        return first + "".join(f" {sign} {text}" for sign, text in zip(node.signs, rest, strict=True))
    return f"-{first}" if node.name == "-" else f"{node.name}({', '.join([first, *rest])})"
