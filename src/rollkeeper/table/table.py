"""A campaign's state, kept in step with its file, and the way in for every command."""

import random
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeAlias

import msgspec
from msgspec.structs import replace

from rollkeeper.core.binding import bind, find_command
from rollkeeper.core.command import Call, Command, Result, commands_in
from rollkeeper.core.command_index import CommandIndex
from rollkeeper.core.commands import rolling, showing
from rollkeeper.core.creature import Creature
from rollkeeper.core.errors import Refusal
from rollkeeper.core.game import AnyGame
from rollkeeper.core.request import GM, Request, Seat
from rollkeeper.core.state import AnyState, State
from rollkeeper.core.words import printable
from rollkeeper.dice.protocol import DiceError
from rollkeeper.dice.supply import Supply
from rollkeeper.games import find_game
from rollkeeper.store.file import FORMAT, StoreError, damaged
from rollkeeper.store.journal import Changes, Journal
from rollkeeper.table import permissions
from rollkeeper.table.entries import Entry, Pending, entry_text, now, pending_in
from rollkeeper.table.knowledge import seated
from rollkeeper.table.play import Play
from rollkeeper.table.records import Records, to_json
from rollkeeper.table.reply import Reply
from rollkeeper.table.waiting import mark_of

POLL_SECONDS = 0.05

MoreCommands: TypeAlias = Callable[[AnyGame], Iterable[Command]]


@contextmanager
def refusing() -> Iterator[None]:
    """The layers below have errors of their own. To a user, all are refusals."""
    try:
        yield
    except (DiceError, StoreError) as error:
        raise Refusal(printable(str(error))) from error


def new_journal(game: AnyGame, state: AnyState | None = None) -> Journal:
    records = Records(game).of(state or State(game.rules_type()))
    return Journal.in_memory(game.key, records, entry_text(Entry(now(), "new")))


def _every_command(game: AnyGame, more_commands: MoreCommands) -> tuple[Command, ...]:
    from rollkeeper.core.commands.common import COMMON

    return (*COMMON, *game.commands, *more_commands(game))


class Table:
    """Threads may share one. A command that only reads works on a snapshot, and holds up nobody."""

    def __init__(
        self,
        journal: Journal,
        more_commands: MoreCommands,
        rng: random.Random | None = None,
        game: AnyGame | None = None,
    ) -> None:
        """The journal names its game. One that is not registered must be given."""
        self.journal = journal
        self.rng = rng or random.Random()
        self._lock = threading.RLock()
        self._listeners: list[Callable[[], object]] = []
        self._depth = 0
        with refusing(), journal.transaction(write=False):
            key = journal.meta("game")
            if key is None:
                raise damaged(journal.name)
        self.game = game or find_game(key)
        self.upgrade_notice: str | None = None
        """What to tell the user, if opening the file has just upgraded it."""
        if journal.format != FORMAT:
            # Loaded only for an old file, so that a command starts with only what it needs.
            from rollkeeper.table.upgrading import bring_up_to_date

            with refusing():
                copy = bring_up_to_date(journal, self.game)
            if copy is not None:
                self.upgrade_notice = printable(
                    f"{journal.name} was from an older Rollkeeper, and has been upgraded. "
                    f"A copy that the older one can open is kept as {copy}."
                )
        self._records = Records(self.game)
        # Another package's game may have a command of its own under any name.
        own = () if self.game.commands_at else [command.name for command in self.game.commands]
        at_hand = [each for each in commands_in(rolling, showing) if not any(n.startswith(each.name) for n in own)]
        self.commands = CommandIndex(at_hand, partial(_every_command, self.game, more_commands))
        self._state: AnyState | None = None
        self._seen = -1
        self.state()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Journal]:
        with self._lock, refusing():
            kept = self._state, self._seen
            self._depth += 1
            try:
                with self.journal.transaction(write=write):
                    yield self.journal
            except BaseException as error:
                self._state, self._seen = kept
                if isinstance(error, msgspec.DecodeError):
                    raise damaged(self.journal.name) from error
                raise
            finally:
                self._depth -= 1
            if write and not self._depth:
                for listener in self._listeners:
                    listener()

    @contextmanager
    def listening(self, listener: Callable[[], object]) -> Iterator[None]:
        """Call a listener after each write through this table. It runs in the writer's thread, and must only signal.

        Nothing tells of another program's writes, so whoever waits for a signal also looks every `POLL_SECONDS`.
        """
        self._listeners = [*self._listeners, listener]
        try:
            yield
        finally:
            self._listeners = [other for other in self._listeners if other is not listener]

    def state(self) -> AnyState:
        """The state as the file now has it, whoever wrote last."""
        with self.transaction():
            return self._caught_up()

    def _caught_up(self) -> AnyState:
        head = self.journal.head().id
        # Importing a whole campaign rewrites the first entry of an empty one, so its state is never kept.
        if self._state is None or head != self._seen or head == 0:
            known = self._state if head > self._seen > 0 else None
            self._state, self._seen = self._records.read(self.journal, known, self._seen), head
        return self._state

    def state_and_waiting(self) -> tuple[AnyState, dict[int, Pending]]:
        """The state, and the commands that wait in it, as of one moment."""
        with self.transaction() as journal:
            return self._caught_up(), pending_in(journal)

    def last_record_of(self, id: int) -> Creature:
        """A creature that has left the table, as it last stood."""
        with self.transaction() as journal:
            return self._records.last_of(id, journal, self._caught_up())

    def changes_to(self, after: AnyState) -> Changes:
        """What an entry must write to make this the state. Each newcomer gets an id that no creature ever had.

        It is for the write transaction that appends that entry.
        """
        return self._records.differences(self._caught_up(), after, self.journal)

    def submit(self, request: Request, seat: Seat = GM, progress: Callable[[float], None] | None = None) -> Reply:
        """Carry out a command, or raise `Refusal` and change nothing.

        Long work calls `progress` with the share done, and stops at any exception that it raises.
        """
        command = find_command(request.call.command, self.commands)
        permissions.check_arguments(seat, command, request)
        if command.only_reads(request.call):
            with refusing():
                return self._carry_out(command, request, seat, progress)
        with self.transaction(write=True) as journal:
            key = request.id and to_json([replace(seat, character=None), request.id])
            if key and (earlier := journal.reply_to(key)):
                return msgspec.json.decode(earlier, type=Reply)
            reply = self._carry_out(command, request, seat, progress)
            if key:
                journal.keep_reply(key, to_json(reply))
            return reply

    def _carry_out(
        self, command: Command, request: Request, seat: Seat, progress: Callable[[float], None] | None
    ) -> Reply:
        context = Context(self, request, seat, progress)
        seat = context.seat
        permissions.check_seated(seat, context.state)
        call = permissions.as_own(seat, command, request.call)
        call = bind(call, self.commands, context.nameable(command))
        permissions.check_actor(seat, command, call)
        permissions.check_carried(seat, command, call, self.game, context.state)
        try:
            return context.carry_out(command, call)
        except Refusal as refusal:
            if (told := permissions.refusal_for(seat, refusal)) is refusal:
                raise
        # Raised out here, it does not carry the GM's message along as its context.
        raise told

    def withdraw(self, seat: Seat, mark: int | None = None) -> bool:
        """Drop the waiting command that a player may take back, and say whether there was one.

        With a `mark`, it must be the command that has it.
        """
        with self.transaction(write=True) as journal:
            meant = {id: each for id, each in pending_in(journal).items() if mark in (None, mark_of(each))}
            id = permissions.withdrawable(seated(seat, self.state()), meant)
            if id is not None:
                self.submit(Request(Call("cancel", {"id": id})))
            return id is not None


class Context(Play):
    """What a command of the "table" scope works with. It fills in `log` and `reports` for its reply."""

    table: Table

    def resume(self, id: int | None, pending: Pending, supply: Supply) -> Result:
        """A command of a series is followed by the rest, whose choices are asked for anew."""
        result, rest = self.play_once(id, pending, supply)
        if pending.series:
            from rollkeeper.table.autoplay import go_on

            go_on(self, pending, replace(rest, auto=False))
        return result
