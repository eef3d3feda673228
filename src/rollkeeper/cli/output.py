"""Replies and refusals, for people or as one line of JSON each."""

import sys
from collections.abc import Iterable
from typing import TextIO

import msgspec

from rollkeeper.core.errors import Refusal, UsageError
from rollkeeper.core.words import printable_lines
from rollkeeper.table.reply import Reply, refusal_json

STOPPED = "Stopped. No command is left half done."


def status_of(refusal: Refusal) -> int:
    return 2 if isinstance(refusal, UsageError) else 1


def _write(lines: Iterable[str], stream: TextIO) -> None:
    """On a terminal, lines break between words. A file or a pipe gets them whole."""
    parts = [part for line in lines for part in printable_lines(line).split("\n")]
    if stream.isatty():
        import shutil
        import textwrap

        width = shutil.get_terminal_size().columns
        wrapper = textwrap.TextWrapper(width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
        parts = [wrapper.fill(part) for part in parts]
    print("".join(f"{part}\n" for part in parts), end="", file=stream, flush=True)


def _write_json(value: object) -> None:
    import json  # Output for people starts without it.

    print(json.dumps(value, default=msgspec.to_builtins), flush=True)


class Output:
    """For people."""

    def reply(self, reply: Reply) -> None:
        self.remark(*reply.log)
        if reply.reports:
            from rollkeeper.cli.drawing import draw  # Most commands have no table.

            draw(reply.reports, sys.stdout)
        elif not reply.log:
            self.remark("Done.")

    def refusal(self, refusal: Refusal, where: str = "") -> None:
        _write([f"{where}{refusal}"], sys.stderr)

    def remark(self, *lines: str) -> None:
        """Words that are no part of any reply."""
        _write(lines, sys.stdout)


class JsonOutput(Output):
    """For programs. The lines are ASCII, so they are the same in every console's encoding."""

    def reply(self, reply: Reply) -> None:
        _write_json(reply.as_json())

    def refusal(self, refusal: Refusal, where: str = "") -> None:
        _write_json(refusal_json(refusal))

    def remark(self, *lines: str) -> None:
        return
