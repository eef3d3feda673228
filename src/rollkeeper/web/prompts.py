"""The rolls and choices that a screen is asked for, and the typed ones that it may still correct."""

from collections.abc import Mapping
from typing import NamedTuple

from rollkeeper.core.describing.entries import Description
from rollkeeper.core.request import GM, Seat
from rollkeeper.dice.faces import as_typed, may_be_total
from rollkeeper.dice.live import Due
from rollkeeper.table import corrections, permissions
from rollkeeper.table.corrections import Given
from rollkeeper.table.entries import Pending
from rollkeeper.table.offered import about_offer
from rollkeeper.table.reply import Line
from rollkeeper.table.snapshots import Snapshot
from rollkeeper.table.unsettled import story_for
from rollkeeper.table.waiting import mark_of, plain_title
from rollkeeper.web.drawing import part


class Prompt(NamedTuple):
    """A roll that is due, with the faces typed for it `so_far`."""

    due: Due
    so_far: list[str]
    about: Description | None
    """That of the ability which is on offer."""

    @property
    def takes_total(self) -> bool:
        return self.due.summed == self.due.count > 1

    @property
    def may_be_total(self) -> bool:
        """Whether the one number so far could as well have been meant for all its dice."""
        return self.due.summed == self.due.count + 1 and may_be_total(self.so_far, self.due.summed, self.due.sides)


class Waiting(NamedTuple):
    """A waiting command as one seat has it."""

    command: Pending
    title: str
    story: list[Line]
    prompts: list[Prompt]
    given: list[Given]


def for_gm(snapshot: Snapshot, phones: Mapping[str, bool]) -> str:
    waiting = {id: _waiting(snapshot, GM, id, pending) for id, pending in snapshot.pending.items()}
    rows = {row.id: row for row in snapshot.log}
    undone_next = rows.get(snapshot.log[-1].undo or 0) if rows else None
    last = undone_next and rows.get(undone_next.subject)
    given = corrections.given_in_row(GM, last) if last else []
    is_latest = last and all((each.after or 0) < last.id for each in snapshot.pending.values())
    requests = corrections.open_requests(snapshot.log)
    return part("prompts", "waiting", waiting, phones, given if is_latest else [], requests)


def for_player(snapshot: Snapshot, seat: Seat) -> str:
    asking = [
        _waiting(snapshot, seat, id, each) for id, each in snapshot.pending.items() if permissions.due_for(seat, each)
    ]
    if asking:
        first, more = asking[0], sum(len(each.prompts) for each in asking) - 1
        id = permissions.withdrawable(seat, snapshot.pending)
        mark = mark_of(first.command) if id is not None and snapshot.pending[id] is first.command else None
        return part("prompts", "prompt", first, more, mark, seat.followers)
    given = corrections.given_in_waiting(seat, snapshot.pending)
    last = next((row for row in reversed(snapshot.log) if row.public and not row.undone), None)
    return part("prompts", "correctable", given or (corrections.given_in_row(seat, last) if last else []), False)


def _waiting(snapshot: Snapshot, seat: Seat, id: int, pending: Pending) -> Waiting:
    given = corrections.given_in(seat, pending, id=id)
    begun = {(roll.who, roll.why): roll for roll in pending.tape}
    typed = {key: as_typed(roll.faces) for key, roll in begun.items() if any(each.roll is roll for each in given)}
    prompts = [
        Prompt(due, typed.get((due.who, due.why), []), about_offer(snapshot.game, snapshot.state, seat, due))
        for due in permissions.due_for(seat, pending)
    ]
    return Waiting(pending, plain_title(pending.command), story_for(seat, pending), prompts, given)
