"""Carrying out a request's command, so that a slow question holds up nobody."""

import asyncio
import threading
import time
from collections.abc import AsyncGenerator, Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeVar

import msgspec

from rollkeeper.core.binding import find_command
from rollkeeper.core.command import Call, Command
from rollkeeper.core.errors import Refusal
from rollkeeper.core.request import Request, Seat
from rollkeeper.odds.inquiry import Answer
from rollkeeper.odds.watching import Watcher
from rollkeeper.table.permissions import Forbidden
from rollkeeper.table.reply import Line, Reply
from rollkeeper.table.table import Table
from rollkeeper.web.errors import Denied
from rollkeeper.web.threads import in_thread

T = TypeVar("T")
Progress = Callable[[float], None]
Gone = Callable[[], Awaitable[bool]]

MOST_QUESTIONS = 8
RIGHT_OF_WAY = 0.05
"""Seconds after a change for which questions stand aside, so that it reaches the screens first."""
INTERVAL = 0.5
"""Seconds between the rough answers that a page is sent."""


class Stage(NamedTuple):
    """The share of a question that is done, and its answer so far if that is new."""

    share: float
    reply: Reply | None
    is_final: bool = False


class _Seen:
    """The working thread writes here, and the event loop reads."""

    def __init__(self, *, is_watching: bool = False) -> None:
        self.is_watching, self.share = is_watching, 0.0
        self.answer: Answer | None = None

    def keep(self, answer: Answer) -> None:
        self.answer = answer


class Work:
    def __init__(self) -> None:
        self.stopping = False
        self._questions = 0
        self._quiet_until = 0.0

    async def change(self, work: Callable[[], T]) -> T:
        """It is finished even if the asker has gone, who will send it again and get the same reply."""
        self._quiet_until = time.monotonic() + RIGHT_OF_WAY
        return await in_thread(work)

    async def question(self, work: Callable[[Progress], T], gone: Gone) -> T:
        """Work that changes nothing. It stops once `gone` says that nobody waits for it."""
        with self._asking(work, _Seen()) as task:
            while not await self._is_done(task, gone):
                pass
            return task.result()

    async def stages(self, work: Callable[[Progress], Reply], gone: Gone) -> AsyncGenerator[Stage, None]:
        """A question as it goes. Its first rough answer comes at once, and the others slowly enough to read."""
        with self._asking(work, seen := _Seen(is_watching=True)) as task:
            told, due = None, time.monotonic() + INTERVAL
            while not await self._is_done(task, gone):
                if time.monotonic() > due or (seen.answer and not told):
                    answer, due = seen.answer, time.monotonic() + INTERVAL
                    yield Stage(seen.share, _as_reply(answer) if answer and answer is not told else None)
                    told = answer
            yield Stage(1, task.result(), is_final=True)

    async def _is_done(self, task: asyncio.Future[T], gone: Gone) -> bool:
        if (await asyncio.wait([task], timeout=0.05))[0]:
            return True
        if self.stopping or await gone():
            raise Denied(503, "The question was dropped before it was answered. Ask it again.")
        return False

    @contextmanager
    def _asking(self, work: Callable[[Progress], T], seen: _Seen) -> Iterator[asyncio.Future[T]]:
        if self._questions >= MOST_QUESTIONS:
            raise Denied(429, f"{MOST_QUESTIONS} questions are being worked out already. Ask again in a moment.")
        abandoned = threading.Event()

        def progress(share: float) -> None:
            seen.share = max(seen.share, share)
            if abandoned.wait(max(0, self._quiet_until - time.monotonic())):
                raise Refusal("The question was dropped.")

        watcher = Watcher(progress, seen.keep if seen.is_watching else None, is_serving=True)
        self._questions += 1
        task = asyncio.ensure_future(in_thread(lambda: work(watcher)))
        try:
            yield task
        finally:
            self._questions -= 1
            abandoned.set()
            task.cancel()


def _as_reply(answer: Answer) -> Reply:
    return Reply(answer.as_json(), log=answer.log, reports=answer.reports, lines=list(map(Line, answer.log)))


def is_path(command: Command, key: str) -> bool:
    """Whether an argument leads out of the campaign: to a file on the server, or from there to a cluster."""
    return key in command.params and command.params[key].arg.words in ("file", "cluster")


def needs_path(command: Command) -> bool:
    """Such a command has an upload or a download in its place."""
    return any(param.required and is_path(command, key) for key, param in command.params.items())


def submit(table: Table, request: Request, seat: Seat, progress: Progress | None = None) -> Reply:
    """`Table.submit`, for a request that comes over a network, and so may name no file and no cluster."""
    _check_no_path(table, request.call)
    return table.submit(request, seat, progress)


def _check_no_path(table: Table, call: Call) -> None:
    """It comes before binding, so an inner command may still be plain JSON."""
    command = find_command(call.command, table.commands)
    for key, value in call.args.items():
        if is_path(command, key):
            if command.params[key].arg.words == "cluster":
                raise Forbidden(f"{command.name} cannot use a cluster from here. Give the command in a terminal.")
            raise Forbidden(f"{command.name} cannot name a file on the server from here. Use an upload or a download.")
        if command.nests:
            with suppress(msgspec.ValidationError):
                inner = msgspec.convert(value, Call)
                if inner.command in table.commands and not table.commands[inner.command].nests:
                    _check_no_path(table, inner)
