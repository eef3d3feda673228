"""The `rollkeeper` program. Click reads its own four commands, and the line grammar reads the games'."""

import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

import click

from rollkeeper.cli.output import STOPPED, JsonOutput, Output, status_of
from rollkeeper.cli.program import program
from rollkeeper.core.errors import Refusal, UsageError


def main(args: Sequence[str] | None = None) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        status = run_program(sys.argv[1:] if args is None else args)
    except OSError as error:
        # Python would try to write the same lines again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            with suppress(OSError):
                print(f"Rollkeeper had to stop: {error}. See log for what was done.", file=sys.stderr)
        status = 1
    sys.exit(status)


def run_program(args: Sequence[str]) -> int:
    """Carry out a command line, and give its exit status."""
    output = JsonOutput() if "--json" in args else Output()
    try:
        status = program.main(list(args) or ["--help"], "rollkeeper", standalone_mode=False, obj=output)
        return int(status or 0)
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "rollkeeper"
        refusal: Refusal = UsageError(f"{error.format_message()} See {path} --help.")
    except click.Abort:
        refusal = Refusal(STOPPED)
    except Refusal as error:
        refusal = error
    output.refusal(refusal)
    return status_of(refusal)
