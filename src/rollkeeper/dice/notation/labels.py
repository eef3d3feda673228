"""Which label each term of an expression falls under."""

from functools import lru_cache

from msgspec.structs import replace

from rollkeeper.dice.notation.arithmetic import Scalar
from rollkeeper.dice.notation.tree import Call, Chain, Expression, Labelled, Node, labels_of


@lru_cache(maxsize=256)
def covered(expression: Expression, default: str) -> tuple[Node, tuple[str, ...]]:
    """The same arithmetic with each amount under exactly one label, and those labels in order."""
    tree = _cover(expression.tree, default.lower() if default.lower() in expression.labels else default)
    return tree, tuple(dict.fromkeys(_outermost(tree)))


def under(label: str, labels: tuple[str, ...], value: Scalar) -> tuple[Scalar, ...]:
    return tuple([value if other == label else 0 for other in labels])


def _cover(node: Node, default: str) -> Node:
    if isinstance(node, Labelled):
        return _cover(node.operand, node.label)
    if not isinstance(node, Chain | Call) or not labels_of(node):
        return Labelled(node, default)
    labels = [labels_of(operand) for operand in node.operands]
    last = max(index for index, found in enumerate(labels) if found)
    operands = list(node.operands)
    if isinstance(node, Chain) and not node.is_sum:
        if any(labels[:last]) or (last and node.signs[last - 1] != "*"):
            return Labelled(node, labels[last][0])
        operands[last] = _cover(operands[last], default)
        return replace(node, operands=tuple(operands))
    following = default or labels[last][-1]
    # A type that no trailing term would take must be meant for the unlabelled ones, or it would be lost.
    claims = bool(default) and last == len(operands) - 1
    for index in reversed(range(len(operands))):
        if labels[index]:
            # Terms that trail inside earlier brackets stay with the last label of those brackets.
            operands[index] = _cover(operands[index], default if index == last else "")
            following = default if claims else labels[index][0]
        else:
            operands[index] = Labelled(operands[index], following)
    return replace(node, operands=tuple(operands))


def _outermost(node: Node) -> list[str]:
    if isinstance(node, Labelled):
        return [node.label]
    return [label for operand in getattr(node, "operands", ()) for label in _outermost(operand)]
