"""What the journal keeps of a finished command, and of one that waits."""

from datetime import UTC, datetime

import msgspec
from msgspec import Struct

from rollkeeper.core.claims import Claim
from rollkeeper.core.command import Call
from rollkeeper.core.request import GM, Seat
from rollkeeper.dice.events import Event
from rollkeeper.dice.live import Due, Roll
from rollkeeper.dice.supply import Asked
from rollkeeper.schema.base import carried
from rollkeeper.schema.entries import (
    StoredCall,
    StoredClaim,
    StoredDue,
    StoredEntry,
    StoredEvent,
    StoredMoment,
    StoredPending,
    StoredRoll,
    StoredSeat,
    StoredSeries,
)
from rollkeeper.store.journal import Journal, Row


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Moment(Struct, frozen=True):
    """A point in the passing of turns. `turn` is the id of whoever is acting; outside a fight there is no `round`."""

    clock: int
    round: int | None = None
    turn: int | None = None


class Series(Struct, frozen=True):
    """The commands of a turn that plays itself, of which so many have been `given`.

    Their entries have its `id`, and undo and redo take those together. With the id of a `follower`, it plays for that
    one alone. If it is to `stay`, it leaves the turn open.
    """

    id: int
    follower: int | None = None
    stay: bool = False
    tactics: tuple[str, ...] = ()
    foe_tactics: tuple[str, ...] = ()
    given: int = 0


class Pending(Struct, frozen=True):
    """A command with its tape so far. Each answer runs it again on the state as it then is.

    `command` is its title, and `events` are what it has told up to the rolls that are `due`.
    `ids` has the id of each creature that it names anywhere, under the name used here, so that it can follow a rename.
    `claims` are the points held for it since a die fell. If it `passes_turn`, that is the turn of its `moment` alone.
    `after` is the newest entry when it was given. `corrections` tell of the answers that were put right.
    If it is `attended`, its offers are asked. If it `rolls_own`, the player who gave it left their dice to the product.
    """

    call: Call
    command: str
    asked: Asked
    seat: Seat
    secret: bool
    moment: Moment
    tape: list[Roll] = []
    due: list[Due] = []
    events: list[Event] = []
    after: int | None = None
    ids: dict[str, int] = {}
    claims: list[Claim] = []
    passes_turn: bool = False
    corrections: list[Event] = []
    attended: bool = False
    rolls_own: bool = False
    series: Series | None = None


class Entry(Struct, frozen=True, omit_defaults=True):
    """A command in the log, with the names of its own time.

    An `unfinished` entry keeps the rolls of a command that never landed, or has no rolls and is only a remark. It
    changes nothing, and undo and redo step over it: its row carries the `undo` and `redo` pointers of the row before
    it, in an imported history too.
    One that `shows` a secret entry to the players has that entry's number, and a copy of its events.
    One with typed dice keeps its `origin`, the command without its tape, so that it can be played again to correct one.
    One that `asks` is a player's request that the GM give that call, or with `decline` the GM's refusal.
    """

    at: str
    command: str
    events: list[Event] = []
    tape: list[Roll] = []
    seat: Seat = GM
    secret: bool = False
    unfinished: bool = False
    shows: int | None = None
    origin: Pending | None = None
    asks: Call | None = None
    series: int = 0

    @property
    def public_lines(self) -> list[str]:
        return [] if self.secret else [text for event in self.events if (text := event.seen_by(None))]


def entry_in(row: Row) -> Entry:
    return loaded_entry(msgspec.json.decode(row.body, type=StoredEntry))


def subject_of(journal: Journal, id: int) -> Entry:
    """The entry of this number or, if that is an undo or a redo, the one that it is about."""
    return entry_in(journal.entry(journal.entry(id).subject))


def entry_text(entry: Entry) -> str:
    stored = carried(
        entry,
        StoredEntry,
        events=tuple(map(StoredEvent.of, entry.events)),
        tape=tuple([carried(roll, StoredRoll) for roll in entry.tape]),
        seat=None if entry.seat == GM else _stored_seat(entry.seat),
        origin=entry.origin and _stored_pending(entry.origin),
        asks=entry.asks and carried(entry.asks, StoredCall),
    )
    return msgspec.json.encode(stored).decode()


def loaded_entry(stored: StoredEntry) -> Entry:
    return carried(
        stored,
        Entry,
        events=[event.loaded() for event in stored.events],
        tape=[carried(roll, Roll) for roll in stored.tape],
        seat=carried(stored.seat, Seat) if stored.seat else GM,
        origin=stored.origin and _loaded_pending(stored.origin),
        asks=stored.asks and carried(stored.asks, Call),
    )


def pending_in(journal: Journal) -> dict[int, Pending]:
    """The commands that wait, by number, oldest first."""
    bodies = journal.waiting()
    return {id: _loaded_pending(msgspec.json.decode(body, type=StoredPending)) for id, body in bodies.items()}


def pending_text(pending: Pending) -> str:
    return msgspec.json.encode(_stored_pending(pending)).decode()


def _stored_pending(pending: Pending) -> StoredPending:
    return carried(
        pending,
        StoredPending,
        call=carried(pending.call, StoredCall),
        seat=_stored_seat(pending.seat),
        moment=carried(pending.moment, StoredMoment),
        tape=tuple(carried(roll, StoredRoll) for roll in pending.tape),
        due=tuple(carried(due, StoredDue) for due in pending.due),
        events=tuple(map(StoredEvent.of, pending.events)),
        claims=tuple(carried(claim, StoredClaim) for claim in pending.claims),
        corrections=tuple(map(StoredEvent.of, pending.corrections)),
        series=pending.series and carried(pending.series, StoredSeries),
    )


def _loaded_pending(stored: StoredPending) -> Pending:
    return carried(
        stored,
        Pending,
        call=carried(stored.call, Call),
        seat=carried(stored.seat, Seat),
        moment=carried(stored.moment, Moment),
        tape=[carried(roll, Roll) for roll in stored.tape],
        due=[carried(due, Due) for due in stored.due],
        events=[event.loaded() for event in stored.events],
        claims=[carried(claim, Claim) for claim in stored.claims],
        corrections=[event.loaded() for event in stored.corrections],
        series=stored.series and carried(stored.series, Series),
    )


def _stored_seat(seat: Seat) -> StoredSeat:
    """Its followers are found anew in each state."""
    return StoredSeat(seat.role, seat.character, seat.creature)
