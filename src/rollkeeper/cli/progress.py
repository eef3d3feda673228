"""A bar for a command that turns out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

QUIET_SECONDS = 0.3


@contextmanager
def progress_bar() -> Iterator[Callable[[float], None]]:
    """Nothing is drawn for quick work, or where nobody watches."""
    due = time.monotonic() + QUIET_SECONDS
    update: Callable[[float], None] | None = None

    def report(share: float) -> None:
        nonlocal update
        if update is None and time.monotonic() >= due and sys.stderr.isatty():
            update = stack.enter_context(_bar())
        if update is not None:
            update(share)

    with ExitStack() as stack:
        yield report


@contextmanager
def _bar() -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Working (Ctrl-C stops)", total=1)
        yield lambda share: bar.update(task, completed=share)
