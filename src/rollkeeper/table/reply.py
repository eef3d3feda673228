"""The table's answer to a command."""

from typing import Any

from msgspec import Struct

from rollkeeper.core.report import Report


class Reply(Struct, frozen=True):
    """What a command did.

    `result` holds the command's own fields, `rolls` the dice (`who`, `why`, `faces`), and `log` the arithmetic.
    If `waiting` lists rolls or choices, nothing has changed yet: `answer` goes on with the command.
    `reports` are tables for people, which JSON leaves out; their layout may change between releases.
    """

    result: dict[str, Any] = {}
    rolls: list[dict[str, Any]] = []
    waiting: list[dict[str, Any]] = []
    log: list[str] = []
    reports: list[Report] = []

    def as_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {"ok": True, "result": self.result, "rolls": self.rolls, "waiting": self.waiting, "log": self.log}
