"""Carrying out a request's command, so that a slow question holds up nobody."""

import asyncio
import threading
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import msgspec

from rollkeeper.core.binding import find_command
from rollkeeper.core.command import Call, Command
from rollkeeper.core.errors import Refusal
from rollkeeper.core.request import Request, Seat
from rollkeeper.table.permissions import Forbidden
from rollkeeper.table.reply import Reply
from rollkeeper.table.table import Table
from rollkeeper.web.errors import Denied
from rollkeeper.web.threads import in_thread

T = TypeVar("T")
Progress = Callable[[float], None]

MOST_QUESTIONS = 8
RIGHT_OF_WAY = 0.05
"""Seconds after a change for which questions stand aside, so that it reaches the screens first."""


class Work:
    def __init__(self) -> None:
        self.stopping = False
        self._questions = 0
        self._quiet_until = 0.0

    async def change(self, work: Callable[[], T]) -> T:
        """It is finished even if the asker has gone, who will send it again and get the same reply."""
        self._quiet_until = time.monotonic() + RIGHT_OF_WAY
        return await in_thread(work)

    async def question(self, work: Callable[[Progress], T], gone: Callable[[], Awaitable[bool]]) -> T:
        """Work that changes nothing. It stops once `gone` says that nobody waits for it."""
        if self._questions >= MOST_QUESTIONS:
            raise Denied(429, f"{MOST_QUESTIONS} questions are being worked out already. Ask again in a moment.")
        abandoned = threading.Event()

        def progress(_share: float) -> None:
            if abandoned.wait(max(0, self._quiet_until - time.monotonic())):
                raise Refusal("The question was dropped.")

        self._questions += 1
        task = asyncio.ensure_future(in_thread(lambda: work(progress)))
        try:
            while not (await asyncio.wait([task], timeout=0.05))[0]:
                if self.stopping or await gone():
                    raise Denied(503, "The question was dropped before it was answered. Ask it again.")
            return task.result()
        finally:
            self._questions -= 1
            abandoned.set()
            task.cancel()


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
