"""Replies and refusals, for people or as one line of JSON each."""

import json
import sys
from collections.abc import Iterable
from typing import TextIO

import msgspec

from rollkeeper.core.errors import Refusal, UsageError
from rollkeeper.core.words import printable
from rollkeeper.table.reply import Reply

STOPPED = "Stopped. No command is left half done."


def status_of(refusal: Refusal) -> int:
    return 2 if isinstance(refusal, UsageError) else 1


def shown(text: str) -> str:
    """Lines that cannot steer the terminal."""
    return "\n".join(printable(line) for line in text.replace("\t", " ").split("\n"))


def _write(lines: Iterable[str], stream: TextIO) -> None:
    print("".join(f"{shown(line)}\n" for line in lines), end="", file=stream, flush=True)


class Output:
    """For people."""

    def reply(self, reply: Reply) -> None:
        self.remark(*reply.log)
        if reply.reports:
            from rollkeeper.cli.drawing import draw  # Most commands have no table, and rich is slow to load.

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
        print(json.dumps(reply.as_json(), default=msgspec.to_builtins), flush=True)

    def refusal(self, refusal: Refusal, where: str = "") -> None:
        print(json.dumps({"ok": False, "error": str(refusal)}), flush=True)

    def remark(self, *lines: str) -> None:
        return
