"""Asking in place for the rolls and choices that a command waits for."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from rollkeeper.core.command import Call
from rollkeeper.core.request import GM, Request
from rollkeeper.core.words import fold, key_of, pick
from rollkeeper.dice.live import Due
from rollkeeper.dice.supply import AUTO
from rollkeeper.table.entries import Pending
from rollkeeper.table.reply import Reply
from rollkeeper.table.unsettled import story_for
from rollkeeper.table.waiting import needs_of, sentence_title

LATER = "later"
HOW = f"Enter rolls or picks it, {AUTO} the rest. Also: total:9, 70+3 (two d10s), correct, {LATER}, cancel."


class Question:
    """One waiting command, from its first prompt to its last."""

    def __init__(self, id: int) -> None:
        self.id = id
        self.due: Sequence[Due] = ()
        self.about: Sequence[str] = ()
        """What the ability that is on offer does."""
        self._told: Counter[str] = Counter()

    @property
    def text(self) -> str:
        due, others = self.due[0], len(self.due) - 1
        title = sentence_title(due)
        if others:
            title += f" ({others} more to come)"
        if not due.options:
            return f"{title}: {needs_of(due)}"
        options = [f"  {option}: {hint}" if hint else f"  {option}" for option, hint in due.options.items()]
        return "\n".join([f"{title}:", *(f"  | {line}" for line in self.about), *options, due.hint or "Which"])

    @property
    def words(self) -> dict[str, str]:
        """What can be typed besides faces."""
        ways = {AUTO: "Rollkeeper rolls the rest.", LATER: "Leave it waiting.", "cancel": "Drop the command."}
        ways["correct"] = "Put right the last answer, or the one named with --was."
        return {**self.due[0].options, **dict.fromkeys(self.due[0].verdicts, "The GM rules so."), **ways}

    def _is_choice(self, typed: str) -> bool:
        return any(key_of(option).startswith(key_of(typed)) for option in self.due[0].options)

    def is_answer(self, typed: str) -> bool:
        """Though it starts like a command. Where a name is asked for, "Heal Faster" is one and "heal Bo 5" is not."""
        is_name = bool(self.due[0].options and self.due[0].hint) and typed[:1].isupper()
        return is_name or fold(typed) == "cancel" or self._is_choice(typed)

    def news(self, reply: Reply, pending: Pending | None) -> Reply:
        """Each answer runs the command from its start. This is the reply without what was shown or will be asked.

        While the command is `pending`, its story stands in for the lines that would tell of changes as made.
        """
        lines = [line.text for line in reply.lines[: len(reply.lines) - len(reply.waiting)] if not line.pending]
        if pending is not None:
            lines += [event.text for event in pending.corrections]
            lines += [f"Pending: {line.text}" if line.pending else line.text for line in story_for(GM, pending)]
        seen, fresh = self._told.copy(), []
        for line in lines:
            seen[line] -= 1
            if seen[line] < 0:
                fresh.append(line)
        self._told |= Counter(lines)
        return replace(reply, log=fresh)

    def answer(self, typed: str) -> Request:
        """With nothing typed, the product makes this one roll or choice."""
        if fold(typed) == "cancel":
            return Request(Call("cancel", {"id": self.id}))
        if typed and self._is_choice(typed):
            typed = pick(typed, self.due[0].options, "choice")
        elif not typed:
            return Request(Call("answer", {"faces": AUTO, "id": self.id, "only": True}))
        return Request(Call("answer", {"faces": typed, "id": self.id}))
