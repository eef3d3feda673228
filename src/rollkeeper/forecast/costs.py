"""What a fight has taken from the pools that do not come back with its end."""

from collections.abc import Iterator

from rollkeeper.core.creature import C
from rollkeeper.core.scene import Rulebook
from rollkeeper.core.state import R

_LASTING = ("rest", "session", "never")


def spent(game: Rulebook[C, R], before: C, after: C) -> Iterator[tuple[str, int]]:
    """By the key of each pool, how much less it holds. A pool that has grown has cost nothing."""
    actions = game.actions
    drawn_before, drawn = actions.drawn(before), actions.drawn(after)
    if drawn == drawn_before and getattr(before, "sheet", None) is getattr(after, "sheet", None):
        return
    edition = game.library.of(before)
    for key in actions.pools_of(before):
        if (pool := edition.pool(key)) and pool.refills in _LASTING:
            amount = drawn.get(key, 0) - drawn_before.get(key, 0)
            if pool.refills == "never":
                # What is used up may have left the sheet, and so have shrunk the pool.
                amount = edition.left(before, key) - edition.left(after, key)
            if amount > 0:
                yield key, amount
