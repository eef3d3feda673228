"""An expression as something that a rule can ask of its dice."""

from collections.abc import Sequence
from typing import TypeAlias, cast

from rollkeeper.dice.notation import rolling
from rollkeeper.dice.notation.arithmetic import Amount
from rollkeeper.dice.notation.labels import covered
from rollkeeper.dice.notation.tree import Expression, terms_of
from rollkeeper.dice.protocol import Draw, Reading, replay
from rollkeeper.dice.weights import Weights

Split: TypeAlias = tuple[tuple[str, int], ...]


class Total(Reading[int], frozen=True):
    """What an expression comes to. `round_up` is how the game rounds a division."""

    expression: Expression
    round_up: bool

    def roll(self, draw: Draw) -> int:
        return rolling.total(self.expression.tree, self.round_up, draw)

    def weights(self) -> Weights[int]:
        from rollkeeper.dice.notation.odds import exact_weights

        return cast("Weights[int]", exact_weights(self.expression.tree, self.round_up))

    def adds_up(self) -> bool:
        return _is_plain(self.expression)

    def explain(self, faces: Sequence[int]) -> str:
        return rolling.explain(self.expression, self.round_up, faces)


class Parts(Reading[Split], frozen=True):
    """The total split by label. Terms after the last label take `default`, or that label if there is none."""

    expression: Expression
    round_up: bool
    default: str = ""

    def roll(self, draw: Draw) -> Split:
        tree, labels = covered(self.expression, self.default)
        return _named(labels, rolling.Roller(draw, labels).work(tree, self.round_up))

    def weights(self) -> Weights[Split]:
        from rollkeeper.dice.notation.odds import exact_weights

        tree, labels = covered(self.expression, self.default)
        return exact_weights(tree, self.round_up, labels).map(lambda amounts: _named(labels, amounts))

    def adds_up(self) -> bool:
        return _is_plain(self.expression)

    def explain(self, faces: Sequence[int]) -> str:
        arithmetic = rolling.explain(self.expression, self.round_up, faces)
        parts = self.roll(replay(faces))
        if len(parts) == 1:
            return arithmetic
        return f"{arithmetic} ({', '.join(f'{amount} {label}' for label, amount in parts)})"


def _named(labels: tuple[str, ...], amounts: Amount) -> Split:
    return tuple(zip(labels, cast(tuple[int, ...], amounts), strict=True))


def _is_plain(expression: Expression) -> bool:
    """Whether each term is the sum of its faces."""
    return all(term.fair and not term.keep for term in terms_of(expression.tree))
