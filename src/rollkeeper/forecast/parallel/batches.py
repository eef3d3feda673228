"""A sample, played a batch at a time. The batches are the same however they are shared out, and come in order."""

import pickle
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from typing import Any, TypeVar

from rollkeeper.forecast.parallel import processes
from rollkeeper.forecast.parallel.workers import Asker, Crew, first_done, packed

T = TypeVar("T")

BATCH = 25
ALONE_SECONDS = 1.0
"""A sample that is over sooner than this starts no worker."""
_AHEAD_ON_AN_EXECUTOR = 64
_MOST_LEAD = 3
"""With so many batches of its own waiting behind a worker's, this process plays that one too.

Until a worker has finished a batch, it does so at once.
"""
_QUESTIONS_KEPT = 2
MOST_PLAYERS = 4
"""The processes that share one sample. Each takes some 60 MB, and must make its own plans before it can help."""


def in_batches(play: Callable[[int], T], most: int, asker: Asker, size: int = BATCH) -> Iterator[list[T]]:
    """What `play` gives for the numbers from 0 up to `most`. Leave the loop once there are enough.

    The first batches are small, so that a figure can be shown at once. `play` must pickle, and a worker keeps its copy
    from one batch to the next.
    """
    batches = _numbered(most, size)

    def here(numbers: range, done: int) -> list[T]:
        played = []
        for number in numbers:
            asker.progress(done / most)
            played.append(play(number))
        return played

    helper = None
    with Crew(asker, are_brief=True) as crew:
        if not crew.does_all:
            due = time.monotonic() + ALONE_SECONDS
            for numbers in batches:
                yield here(numbers, numbers.start)
                if crew.can_help and time.monotonic() > due:
                    break
            else:
                return
        if crew.does_all:
            send = partial(crew.submit, _batch, packed(play), workers=_players())
            ahead = _AHEAD_ON_AN_EXECUTOR if asker.executor else 2 * _players()
            yield from _from_others(batches, send, ahead, lambda done: asker.progress(done / most))
            return
        # A game that is defined in a script or a function cannot reach a worker, and is played here alone.
        with suppress(pickle.PicklingError, AttributeError, TypeError):
            helper = partial(crew.submit, _batch, packed(play), workers=_players() - 1)
        yield from _with_help(batches, helper, here)


def _players() -> int:
    return min(MOST_PLAYERS, processes.cores())


def _numbered(most: int, size: int) -> Iterator[range]:
    first = 0
    while first < most:
        numbers = range(first, min(most, first + min(size, max(2, first // 2))))
        yield numbers
        first = numbers.stop


def _from_others(
    batches: Iterator[range], send: Callable[[range], Future[list[T]]], ahead: int, pulse: Callable[[int], None]
) -> Iterator[list[T]]:
    queue = deque((numbers, send(numbers)) for numbers in islice(batches, ahead))
    while queue:
        numbers, future = queue.popleft()
        first_done([future], partial(pulse, numbers.start))
        queue += ((later, send(later)) for later in islice(batches, 1))
        yield future.result()


def _with_help(
    batches: Iterator[range],
    send: Callable[[range], Future[list[T]]] | None,
    here: Callable[[range, int], list[T]],
) -> Iterator[list[T]]:
    """This process plays on one core, and does not wait for a worker that is starting, gets no time or has failed."""
    queue, sent = deque[tuple[range, Future[list[T]] | list[T]]](), list[Future[list[T]]]()
    lead = 0
    while True:
        if any(future.done() and not future.cancelled() for future in sent):
            lead = _MOST_LEAD
        sent = [future for future in sent if not future.done()]
        while send and len(sent) < 2 * (_players() - 1) and (numbers := next(batches, None)):
            sent.append(send(numbers))
            queue.append((numbers, sent[-1]))
        if not queue:
            if not (numbers := next(batches, None)):
                return
            queue.append((numbers, here(numbers, numbers.start)))
        numbers, head = queue[0]
        if isinstance(head, list) or (head.done() and not head.exception()):
            queue.popleft()
            yield head if isinstance(head, list) else head.result()
        elif head.done():
            send, queue[0] = None, (numbers, here(numbers, numbers.start))
        elif sum(isinstance(each, list) for _, each in queue) < lead and (later := next(batches, None)):
            queue.append((later, here(later, numbers.start)))
        else:
            head.cancel()
            queue[0] = numbers, here(numbers, numbers.start)


def _batch(play: bytes, numbers: range) -> list[Any]:
    return list(map(_unpacked(play, threading.get_ident()), numbers))


@lru_cache(maxsize=_QUESTIONS_KEPT)
def _unpacked(play: bytes, _thread: int) -> Any:
    """No two threads of an executor share one, since its caches are not made for that."""
    return pickle.loads(play)
