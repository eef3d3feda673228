"""Asking in place for the rolls and choices that a command waits for."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from rollkeeper.core.command import Call
from rollkeeper.core.request import Request
from rollkeeper.core.words import fold, pick
from rollkeeper.dice.live import Due
from rollkeeper.dice.supply import AUTO
from rollkeeper.table.entries import needs_of, title_of
from rollkeeper.table.reply import Reply

LATER = "later"
HOW = f"Type the dice, or Enter to have them rolled. auto rolls the rest, {LATER} leaves it waiting, cancel drops it."


class Question:
    """One waiting command, from its first prompt to its last. `told` holds the lines that the GM has seen of it."""

    def __init__(self) -> None:
        self.told: Counter[str] = Counter()
        self.waiting: Sequence[dict[str, Any]] = ()

    @property
    def id(self) -> int:
        return int(self.waiting[0]["id"])

    @property
    def due(self) -> Due:
        return msgspec.convert(self.waiting[0], Due)

    @property
    def text(self) -> str:
        title, others = title_of(self.due), len(self.waiting) - 1
        return f"{title[0].upper()}{title[1:]}: {needs_of(self.due)}" + f" ({others} more to come)" * bool(others)

    @property
    def words(self) -> dict[str, str]:
        """What can be typed besides faces."""
        ways = {AUTO: "Rollkeeper rolls the rest.", LATER: "Leave it waiting.", "cancel": "Drop the command."}
        return {**self.due.options, **dict.fromkeys(self.due.verdicts, "The GM rules so."), **ways}

    def news(self, reply: Reply) -> Reply:
        """Each answer runs the command from its start. This is the reply without what was shown or will be asked."""
        self.waiting = reply.waiting
        lines = reply.log[: len(reply.log) - len(reply.waiting)]
        seen, fresh = self.told.copy(), []
        for line in lines:
            seen[line] -= 1
            if seen[line] < 0:
                fresh.append(line)
        self.told |= Counter(lines)
        return replace(reply, log=fresh)

    def answer(self, typed: str) -> Request:
        faces = typed.strip()
        if fold(faces) == "cancel":
            return Request(Call("cancel", {"id": self.id}))
        if not faces:
            # A last word of auto would serve every roll that is left, so the product's share ends with who is asked.
            faces = f"{AUTO} {self.asked}"
        elif self.due.options and faces.isalpha() and fold(faces) != AUTO:
            faces = pick(faces, self.due.options, "choice")
        return Request(Call("answer", {"faces": faces, "id": self.id}))
