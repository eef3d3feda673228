"""The answers that people have typed, and which of them a correction is meant for.

The GM may correct any, in a command that waits or in the one that an undo would take back. A player corrects only
faces that they typed themselves, and once the command has landed they can only ask the GM to.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from rollkeeper.core.command import Call
from rollkeeper.core.errors import Refusal
from rollkeeper.core.request import Seat
from rollkeeper.core.state import AnyState
from rollkeeper.core.words import fold
from rollkeeper.dice.events import Event, Happening
from rollkeeper.dice.faces import TOTAL, as_spoken, as_typed, is_dice
from rollkeeper.dice.live import Roll
from rollkeeper.store.journal import Row
from rollkeeper.table.entries import Pending, entry_in
from rollkeeper.table.waiting import place_of, sentence_title


class Given(NamedTuple):
    """A typed answer, in the command that waits as `id` or else in the one that landed as `entry`."""

    roll: Roll
    command: Pending
    id: int | None = None
    entry: int | None = None

    @property
    def words(self) -> list[str]:
        return as_typed(self.roll.faces) or [self.roll.word or ""]

    @property
    def text(self) -> str:
        return ", ".join(self.words)

    @property
    def total(self) -> int | None:
        """The number, if it was given as the total of its dice."""
        return self.roll.faces[0] if len(self.words) == 1 and self.text.startswith(TOTAL) else None


class OpenRequest(NamedTuple):
    """A correction that a player has asked for, and how many `later` steps must be undone before it can be made."""

    call: Call
    later: int


def open_requests(rows: Sequence[Row]) -> list[OpenRequest]:
    """The latest for each roll, until the GM declines it, or takes back the command that it is about."""
    entries = {row.id: entry_in(row) for row in rows if row.kind == "do" and not row.undone}
    steps = [id for id, entry in entries.items() if not entry.unfinished]
    calls = [entry.asks for entry in entries.values() if entry.asks]
    latest = {(call.args["entry"], call.args["for"], call.args["why"]): call for call in calls}
    return [
        OpenRequest(call, sum(step > id for step in steps))
        for (id, _, _), call in latest.items()
        if id in steps and not call.args.get("decline")
    ]


def given_in(seat: Seat, pending: Pending, *, id: int | None = None, entry: int | None = None) -> list[Given]:
    """Those of a command's answers that this seat may correct, the latest last."""
    rolls = [roll for roll in pending.tape if roll.given and (roll.faces or roll.word)]
    if not seat.is_gm:
        own = [roll for roll in rolls if roll.who in seat.runs and roll.by_player and roll.faces]
        rolls = [roll for roll in own if not (pending.secret or roll.private)]
    return [Given(roll, pending, id, entry) for roll in sorted(rolls, key=lambda roll: roll.given)]


def given_in_row(seat: Seat, row: Row) -> list[Given]:
    entry = entry_in(row)
    if entry.origin is None or not (seat.is_gm or entry.origin.ids.get(seat.character or "") == seat.creature):
        return []
    return given_in(seat, replace(entry.origin, tape=entry.tape), entry=row.id)


def matching(
    given: Iterable[Given], words: Sequence[str], who: str | None, why: str | None, was: Sequence[str]
) -> list[Given]:
    """Faces are meant for a roll of dice, if there is one, sooner than for a choice."""
    found = [
        each
        for each in given
        if who in (None, each.roll.who)
        and fold(why or each.roll.why) == fold(each.roll.why)
        and (not was or list(was) == each.words or (len(was) == 1 and was[0] in each.words))
    ]
    return [each for each in found if each.roll.faces and all(map(is_dice, words))] or found


def the_one_meant(found: Sequence[Given], newest_entry: int) -> Given:
    """The latest answer of one command. One that began after the newest entry is later than whatever has landed."""
    latest = {(each.id, each.entry): each for each in found}
    waiting = [each for each in latest.values() if each.id is not None]
    if len(waiting) == 1 and waiting[0].command.after == newest_entry:
        return waiting[0]
    if len(latest) > 1:
        raise Refusal(
            "More than one command has such an answer.",
            typed="Add "
            + ", or ".join(
                f"--id {id} for {each.command.command}" if id else f"--entry {entry} for {each.command.command}"
                for (id, entry), each in latest.items()
            )
            + ".",
        )
    return found[-1]


def new_words(given: Given, words: Sequence[str], was: Sequence[str]) -> list[str]:
    """One face may stand in for the one that it `was`, among the several of a roll."""
    if len(words) == len(was) == 1 and given.words[1:] and not words[0].startswith(TOTAL):
        kept = given.words
        kept[kept.index(was[0])] = words[0]
        return kept
    return list(words)


def without(given: Given, words: Sequence[str], seat: Seat, state: AnyState) -> Pending:
    """The command with this answer off its tape, and with a line for the log that says so."""
    roll, pending = given.roll, given.command
    by = "the GM" if seat.is_gm else f"{seat.character}'s player"
    text = (
        f"{sentence_title(roll)} is corrected by {by}, from {as_spoken(given.text)} to {as_spoken(', '.join(words))}."
    )
    roller = state.creatures.get(roll.who or "")
    is_open = roller is not None and not (roller.foe or roller.hidden or roll.private)
    event = Event(
        text,
        f"A {'roll' if roll.faces else 'choice'} of {roll.who}'s is corrected." if is_open else None,
        kind=Happening.ROLL if roll.faces else Happening.OVERRULE,
        about=(roll.who,) if roll.who else (),
    )
    tape = [each for each in pending.tape if place_of(each) != place_of(roll)]
    return replace(pending, tape=tape, corrections=[*pending.corrections, event])


def given_in_waiting(seat: Seat, waiting: Mapping[int, Pending]) -> list[Given]:
    return [each for id, pending in waiting.items() for each in given_in(seat, pending, id=id)]
