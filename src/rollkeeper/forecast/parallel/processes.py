"""Worker processes, at low priority, which stay warm for a while. Run as a module, this is one of them.

The pools of `multiprocessing` would either fork a threaded server or import the caller's script again in each
worker, where a script with no main guard would repeat its commands. Nor can they stop a job that has begun.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar

from rollkeeper.core.errors import Refusal

T = TypeVar("T")

IDLE_SECONDS = 300
_WATCH_SECONDS = 1
_ON_WINDOWS = ("BELOW_NORMAL_PRIORITY_CLASS", "CREATE_NEW_PROCESS_GROUP")
_NICENESS = 5
"""A worker gives way to play, but still gets a quarter of a core that another program keeps busy."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Processes:
    """Each process is started when a job finds the others busy, and is tended by a thread of its own."""

    def __init__(self) -> None:
        self._threads = self._idle = 0
        self._queue = deque[tuple[Future[Any], bytes]]()
        self._changed = threading.Condition()
        self._workers: dict[subprocess.Popen[bytes], Future[Any] | None] = {}

    def submit(self, function: Callable[..., T], *args: object, workers: int) -> Future[T]:
        """A further process is started only if there are fewer than so many `workers`."""
        future: Future[T] = Future()
        job = pickle.dumps((function, args))
        with self._changed:
            self._queue.append((future, job))
            self._staff(workers)
        return future

    def abandon(self, future: Future[T], grace: float) -> None:
        """Cancel a job or, if it has begun and does not end in `grace` seconds, end its worker."""
        if not (future.cancel() or future.done()):
            timer = threading.Timer(grace, self._kill, [future])
            timer.daemon = True
            timer.start()

    def close(self) -> None:
        with self._changed:
            while self._queue:
                self._queue.pop()[0].cancel()
            for worker in self._workers:
                worker.kill()

    def _kill(self, future: Future[T]) -> None:
        with self._changed:
            for worker, running in self._workers.items():
                if running is future:
                    worker.kill()

    def _staff(self, most: int) -> None:
        if len(self._queue) > self._idle and self._threads < most:
            self._threads += 1
            threading.Thread(target=self._tend, daemon=True).start()
        self._changed.notify()

    def _tend(self) -> None:
        worker = None
        while taken := self._next_job():
            future, job = taken
            try:
                with self._changed:
                    if worker is None or worker.poll() is not None:
                        self._dismiss(worker)
                        worker = _started()
                    self._workers[worker] = future
                has_failed, answer = _exchange(worker, job)
            except (OSError, EOFError, pickle.UnpicklingError):
                self._dismiss(worker)
                worker, has_failed = None, True
                answer = Refusal("A worker process stopped, perhaps for lack of memory. Ask for less at once.")
            except Exception as error:
                has_failed, answer = True, error
            with self._changed:
                if worker:
                    self._workers[worker] = None
            (future.set_exception if has_failed else future.set_result)(answer)
        self._dismiss(worker)

    def _next_job(self) -> tuple[Future[Any], bytes] | None:
        with self._changed:
            while True:
                self._idle += 1
                self._changed.wait_for(lambda: self._queue, IDLE_SECONDS)
                self._idle -= 1
                if not self._queue:
                    self._threads -= 1
                    return None
                future, job = self._queue.popleft()
                if future.set_running_or_notify_cancel():
                    return future, job

    def _dismiss(self, worker: subprocess.Popen[bytes] | None) -> None:
        if worker:
            with self._changed:
                self._workers.pop(worker, None)
            with suppress(BrokenPipeError), worker:
                worker.kill()


@cache
def shared() -> Processes:
    """The same workers for whoever asks. They end with the program."""
    processes = Processes()
    atexit.register(processes.close)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=shared.cache_clear)
    return processes


def _started() -> subprocess.Popen[bytes]:
    """A process group of its own keeps Ctrl-C from it. In a session of its own, Linux might ignore its niceness."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"},
        process_group=0 if os.name == "posix" else None,
        creationflags=sum(getattr(subprocess, flag, 0) for flag in _ON_WINDOWS),
    )


def _exchange(worker: subprocess.Popen[bytes], job: bytes) -> tuple[bool, Any]:
    assert worker.stdin and worker.stdout
    pickle.dump(job, worker.stdin)
    worker.stdin.flush()
    has_failed, answer = pickle.loads(pickle.load(worker.stdout))
    return has_failed, answer


def _answer(job: bytes) -> bytes:
    try:
        function, args = pickle.loads(job)
        return pickle.dumps((False, function(*args)))
    except Exception as error:
        error.add_note(traceback.format_exc())
        return pickle.dumps((True, error))


def _end_with(parent: int) -> None:
    """A program that is killed cannot end its workers, and a long job would never notice."""
    while os.getppid() == parent:
        time.sleep(_WATCH_SECONDS)
    os._exit(0)


def _serve() -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    threading.Thread(target=_end_with, args=[os.getppid()], daemon=True).start()
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            pickle.dump(_answer(pickle.load(sys.stdin.buffer)), answers)
            answers.flush()
    os._exit(0)


if __name__ == "__main__":
    _serve()
