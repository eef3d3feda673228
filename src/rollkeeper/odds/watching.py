"""What a front end passes as `progress` if it wants more than the share done."""

from collections.abc import Callable
from typing import Generic, TypeVar

from msgspec import Struct

A = TypeVar("A")


class Watcher(Struct, Generic[A], frozen=True):
    """`so_far` is given each rougher answer on the way to the final one, with the same fields and its own margin.

    Either function may raise to stop the work. One that `is_serving` has other requests to answer meanwhile, so long
    work is left to other processes.
    """

    progress: Callable[[float], None]
    so_far: Callable[[A], None] | None = None
    is_serving: bool = False

    def __call__(self, share: float) -> None:
        self.progress(share)


def is_serving(progress: Callable[[float], None]) -> bool:
    return isinstance(progress, Watcher) and progress.is_serving
