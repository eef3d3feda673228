"""A bar for a command that turns out to be long, beside its answer so far."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rollkeeper.odds.inquiry import Answer

QUIET_SECONDS = 0.3
_WORKING = "Working"
_SECONDS_TO_JUDGE = 3


def working(share: float, seconds: float) -> str:
    """
    >>> working(0.5, 1), working(0.5, 20), working(0.1, 20)
    ('Working', 'Working: about 20 s more at this rate', 'Working: about 3 min more at this rate')
    """
    if seconds < _SECONDS_TO_JUDGE or not 0 < share < 1:
        return _WORKING
    left = seconds * (1 - share) / share
    return f"{_WORKING}: about {f'{left / 60:.0f} min' if left > 90 else f'{left:.0f} s'} more at this rate"


@contextmanager
def progress_bar() -> Iterator[Callable[[float], None]]:
    """Nothing is drawn for quick work, or where nobody watches. Ctrl-C leaves the answer so far on the screen."""
    if not sys.stderr.isatty():
        yield lambda _share: None
        return
    from rollkeeper.odds.watching import Watcher

    due, headline = time.monotonic() + QUIET_SECONDS, ""
    update: Callable[[float, str], None] | None = None

    def report(share: float) -> None:
        nonlocal update
        if update is None and time.monotonic() >= due:
            update = stack.enter_context(_bar())
        if update is not None:
            update(share, headline or working(share, time.monotonic() - due))

    def so_far(answer: "Answer") -> None:
        nonlocal headline
        headline = " ".join(answer.log[:1])

    try:
        with ExitStack() as stack:
            yield Watcher(report, so_far)
    except KeyboardInterrupt:
        if headline:
            sys.stderr.write(f"\rSo far: {headline}\n")
        raise


@contextmanager
def _bar() -> Iterator[Callable[[float, str], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn
    from rich.table import Column

    words = TextColumn("{task.description}", markup=False, table_column=Column(ratio=1, no_wrap=True))
    columns = (words, BarColumn(10), "Ctrl-C stops")
    console = Console(stderr=True)
    # The echo of Ctrl-C must not wrap the line, or the bar would stay on the screen.
    console.width -= len("^C ")
    with Progress(*columns, console=console, transient=True, redirect_stdout=False, expand=True) as bar:
        task = bar.add_task(_WORKING, total=1)
        yield lambda share, text: bar.update(task, completed=share, description=text)
