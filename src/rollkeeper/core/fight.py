"""A fight's order and its running score."""

from msgspec import Struct


class Score(Struct, frozen=True, array_like=True):
    dealt: int = 0
    taken: int = 0
    dropped: bool = False


class Fight(Struct, frozen=True, omit_defaults=True):
    """The next turn goes to the first in `order` who is not `done` for the round.

    The dead stay in `order`, though they get no turn, because effects that began in their turn still end there.
    `delayed` have begun their turn and will take the rest of it later. `surprised` sit out the first round.
    Whoever leaves after their turn stays `done`, so that the round does not give them another.
    """

    order: tuple[str, ...]
    round: int = 1
    turn: str | None = None
    done: tuple[str, ...] = ()
    delayed: tuple[str, ...] = ()
    surprised: tuple[str, ...] = ()
    scores: dict[str, Score] = {}

    @property
    def upcoming(self) -> str | None:
        done = set(self.done)
        return next((name for name in self.order if name not in done), None)
