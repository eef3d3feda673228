"""A Dask cluster for the length of one command: one that is started on this machine, or a scheduler's."""

import asyncio
import logging
import re
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from types import ModuleType
from typing import TYPE_CHECKING

from msgspec.structs import replace

from rollkeeper.core.errors import Refusal, UsageError
from rollkeeper.core.game import AnyGame
from rollkeeper.core.words import fold, quoted
from rollkeeper.forecast.parallel import processes
from rollkeeper.odds.inquiry import Inquiry
from rollkeeper.odds.resuming import version_of

if TYPE_CHECKING:
    from distributed import Client

LOCAL = "local"
PATIENCE = 3
"""The seconds that a scheduler has to answer, and to show a worker."""
_LOOPBACK = "127.0.0.1"
_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[\da-fA-F:.]+\]):(\d{1,5})/?", re.ASCII)


@contextmanager
def on_cluster(inquiry: Inquiry, where: str | None) -> Iterator[Inquiry]:
    """The inquiry with that cluster as its executor or, with none, as it is."""
    if where is None:
        yield inquiry
        return
    is_local, address = fold(where) == LOCAL, _ADDRESS.fullmatch(where)
    if not is_local and not (address and 0 < int(address[1]) < 2**16):
        raise UsageError(f"A Dask cluster is local, or an address such as tcp://127.0.0.1:8786, not {quoted(where)}.")
    if inquiry.executor is not None:
        raise UsageError("This sweep has an executor already. Give that or Dask, and not both.")
    try:
        from distributed import KilledWorker
    except ImportError:
        raise Refusal(
            "Dask is not installed. Install Rollkeeper with its extra dask, or run: pip install dask distributed.",
            typed="Or leave out --dask, and the sweep uses every core of this machine.",
        ) from None
    with ExitStack() as stack:
        stack.enter_context(_quietly())
        client = _started(stack) if is_local else _connected(stack, where.removesuffix("/"), inquiry.game)
        try:
            yield replace(inquiry, executor=client.get_executor(pure=False))
        except (KilledWorker, CancelledError):
            raise Refusal(
                "The Dask cluster stopped before the sweep was done. Start it again.",
                typed="With --resume FILE, finished work is kept.",
            ) from None


def _started(stack: ExitStack) -> "Client":
    """It listens on the loopback alone. Dask serves a few pages even with no dashboard, so those need a place too."""
    from distributed import Client, LocalCluster

    stack.enter_context(_without_the_script())
    cluster = LocalCluster(
        n_workers=processes.cores(),
        threads_per_worker=1,
        processes=True,
        host=_LOOPBACK,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": f"{_LOOPBACK}:0"},
        silence_logs=logging.CRITICAL,
    )
    client: Client = stack.enter_context(Client(stack.enter_context(cluster), set_as_default=False))
    return client


def _connected(stack: ExitStack, address: str, game: AnyGame) -> "Client":
    """Workers with other code would give other figures, so they are refused."""
    from distributed import Client

    try:
        # The caller may be in an event loop of its own, as a notebook is.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _greet(address)).result()
        client: Client = stack.enter_context(Client(address, set_as_default=False))
    except Exception:  # What listens there may be any program at all.
        remedy = "Start one with dask scheduler, or correct the address."
        raise Refusal(f"No Dask scheduler answers at {address}. {remedy}", typed="Or give --dask local.") from None
    try:
        client.wait_for_workers(1, timeout=PATIENCE)
    except TimeoutError:
        raise Refusal(
            f"The Dask scheduler at {address} has no worker. Start some with: dask worker {address}.",
            typed="Or give --dask local.",
        ) from None
    try:
        versions = set(client.run(version_of, type(game).__module__).values())
    except Exception:  # A worker that lacks our code can fail in any way.
        versions = set()
    if versions != {version_of(type(game).__module__)}:
        raise Refusal(
            f"Not every worker at {address} has this version of Rollkeeper. Install it there, and restart them.",
            typed="Or give --dask local.",
        )
    return client


async def _greet(address: str) -> None:
    """A client's own timeout does not cover a port that accepts and then says nothing."""
    from distributed import Security, rpc

    async with (
        asyncio.timeout(PATIENCE),
        rpc(address, connection_args=Security().get_connection_args("client")) as peer,
    ):
        if (await peer.identity())["type"] != "Scheduler":
            raise ConnectionError


@contextmanager
def _quietly() -> Iterator[None]:
    """Dask logs a traceback for much that a refusal says better."""
    loggers = {each: each.level for each in map(logging.getLogger, ("distributed", "tornado.application"))}
    for logger in loggers:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in loggers.items():
            logger.setLevel(level)


@contextmanager
def _without_the_script() -> Iterator[None]:
    """A spawned worker would import the caller's script, and one with no main guard would repeat its commands."""
    script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = script
