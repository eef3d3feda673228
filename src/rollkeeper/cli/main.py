"""The `rollkeeper` process: its streams, its start and its end."""

import gc
import io
import os
import sys
from contextlib import suppress
from typing import NoReturn

_OBJECTS_BEFORE_COLLECTING = 200_000
"""More than a command makes as it starts."""


def main() -> NoReturn:
    # numpy's products are small here, and on a busy machine its threads make them several times slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        status = _load_and_run()
    except KeyboardInterrupt:
        status = 1
    except OSError as error:
        # Python would try to write the same lines again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            with suppress(OSError):
                print(f"Rollkeeper had to stop: {error}. See log for what was done.", file=sys.stderr)
        status = 1
    sys.exit(status)


def _load_and_run() -> int:
    """Modules are never garbage, so the collector is kept from them as they load and as Python exits."""
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    _load_msgspec()
    from rollkeeper.cli.one_shot import run_quickly

    if (status := run_quickly(sys.argv[1:])) is not None:
        # All is saved and written, and taking the modules apart would add a twentieth to the time.
        sys.stdout.flush()
        os._exit(status)
    from rollkeeper.cli.program import run_program

    try:
        return run_program(sys.argv[1:])
    finally:
        gc.freeze()


def _load_msgspec() -> None:
    """It can do without typing_extensions, but loads that if it is installed, which adds a tenth to a roll's time."""
    if "typing_extensions" not in sys.modules:
        sys.modules["typing_extensions"] = None  # type: ignore[assignment]
        try:
            import msgspec  # noqa: F401
        finally:
            del sys.modules["typing_extensions"]
