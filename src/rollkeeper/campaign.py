"""A campaign from Python, with the same commands as the terminal."""

import random
import sys
from collections.abc import Callable, Mapping
from os import PathLike
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from rollkeeper.core.binding import bind
from rollkeeper.core.command import Call, Command, Result
from rollkeeper.core.creature import C
from rollkeeper.core.game import AnyGame, Game
from rollkeeper.core.names import find_name
from rollkeeper.core.perform import perform
from rollkeeper.core.request import GM, VIEWER, Request, Seat
from rollkeeper.core.state import R, State
from rollkeeper.dice.protocol import Dice
from rollkeeper.games import find_game
from rollkeeper.store.journal import Journal
from rollkeeper.table.knowledge import known_creatures
from rollkeeper.table.reply import Reply
from rollkeeper.table.table import Table, new_journal, refusing
from rollkeeper.text.grammar import parse_line
from rollkeeper.text.lexer import is_command
from rollkeeper.text.titles import titles_for

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from rollkeeper.odds.inquiry import Answer
    from rollkeeper.participant import Participant


def more_commands(game: AnyGame) -> list[Command]:
    """What a table has beside its game's own commands."""
    from rollkeeper import files, forecast
    from rollkeeper.odds import questions
    from rollkeeper.table import commands

    return [each for part in (commands, questions, forecast, files) for each in part.commands_for(game)]


def open_and_tell(path: Path) -> Table:
    """For a front end: open a campaign, and say on standard error if that has upgraded its file."""
    table = open_table(path)
    if table.upgrade_notice:
        print(table.upgrade_notice, file=sys.stderr, flush=True)
    return table


def open_table(path: Path, seed: int | None = None) -> Table:
    with refusing():
        journal = Journal.open(path)
    try:
        return Table(journal, more_commands, random.Random(seed))
    except BaseException:
        journal.close()
        raise


def scratch_table(game: str, *, sample: bool = False, seed: int | None = None, at_the_table: bool = False) -> Table:
    """A table that is never saved. The sample is its starting state, so no undo removes it.

    One that people begin `at_the_table` has the game's recommended rules, and the sample that is made for those.
    """
    table = Table(new_journal(find_game(game)), more_commands, random.Random(seed))
    lines = [f"rule {key} {value}" for key, value in table.game.recommended_rules.items()] if at_the_table else []
    if sample:
        lines += (table.game.first_evening() if at_the_table else table.game.sample()).splitlines()
    if not lines:
        return table
    for line in filter(is_command, lines):
        table.submit(read_line(table, line))
    journal = new_journal(table.game, table.state())
    table.journal.close()
    return Table(journal, more_commands, table.rng)


def create_file(path: Path, game: str, *, sample: bool = False, at_the_table: bool = False) -> None:
    journal = scratch_table(game, sample=sample, at_the_table=at_the_table).journal
    try:
        with refusing():
            journal.copy_to(path)
    finally:
        journal.close()


def read_line(table: Table, line: str, seat: Seat = GM) -> Request:
    known = known_creatures(seat, state := table.state())
    return parse_line(line, table.commands, known, titles_for(table.game, known, seat, state))


def lone_creature(game: Game[C, R], name: str, fields: Mapping[str, object], rules: R | None, dice: Dice | None) -> C:
    """What `add` would make, outside any campaign."""
    from rollkeeper.core.commands.roster import add
    from rollkeeper.dice.roller import Roller

    typed = {key.removesuffix("_"): value for key, value in fields.items()}
    call = bind(Call(add.name, {"name": name, "fields": typed}), {add.name: add}, {})
    scene, _ = perform(game, State(rules or game.rules_type()), add, call.args, dice or Roller())
    [creature] = scene.creatures.values()
    return creature


class Campaign:
    """One campaign of one game. A command that cannot be carried out raises `Refusal` and changes nothing.

    >>> with Campaign.scratch("ettes") as table:
    ...     _ = table.do("add Kara class=barbarian level=5 endurance=65")
    ...     table.do("check Kara endurance --dice 30").result["level"]
    'hard'
    """

    def __init__(self, path: str | PathLike[str], *, seed: int | None = None) -> None:
        """Open a campaign file. A `seed` makes the product's dice repeatable."""
        self._table = open_table(Path(path), seed)

    @classmethod
    def create(cls, path: str | PathLike[str], game: str, *, sample: bool = False, seed: int | None = None) -> Self:
        """Make a new campaign file and open it."""
        create_file(Path(path), game, sample=sample)
        return cls(path, seed=seed)

    @classmethod
    def scratch(cls, game: str, *, sample: bool = False, seed: int | None = None) -> Self:
        """A campaign that lives in memory."""
        campaign = cls.__new__(cls)
        campaign._table = scratch_table(game, sample=sample, seed=seed)
        return campaign

    @property
    def game(self) -> str:
        """The game's key, such as "ettes"."""
        return self._table.game.key

    def do(self, line: str, *, request_id: str | None = None, progress: Callable[[float], None] | None = None) -> Reply:
        """Carry out one line. A `request_id` that was seen before gets its first reply again, and does nothing."""
        return self._table.submit(replace(read_line(self._table, line), id=request_id), GM, progress)

    def call(
        self,
        command: str,
        /,
        *,
        dice: str | None = None,
        secret: bool = False,
        request_id: str | None = None,
        **args: object,
    ) -> Reply:
        """Carry out a command from its arguments, so that users' text needs no quoting.

        Arguments have the names that `help` shows, in lower case and with underscores: `with_` stands for `--with`.
        """
        call = Call(command, {key.removesuffix("_"): value for key, value in args.items()})
        return self._table.submit(Request(call, dice, secret, request_id))

    def odds(self, line: str, *, progress: Callable[[float], None] | None = None) -> Result:
        """The result of `odds LINE`, with `Fraction`s in place of text, and keys such as True and 12 as they are.

        >>> Campaign.scratch("ettes").odds("check 65")["odds"][True]
        Fraction(13, 20)
        """
        return self._ask(read_line(self._table, f"odds {line}").call, progress).result

    def sweep(
        self,
        *over: str,
        executor: "Executor | None" = None,
        progress: Callable[[float], None] | None = None,
        **args: object,
    ) -> Reply:
        """`forecast` over ranges such as "level=1..20", on the caller's executor or else on all cores."""
        answer = self._ask(Call("forecast", {"over": ";".join(over), **args}), progress, executor)
        return Reply(answer.as_json(), [], [], answer.log, answer.reports)

    def _ask(
        self, call: Call, progress: Callable[[float], None] | None, executor: "Executor | None" = None
    ) -> "Answer":
        from rollkeeper.odds.inquiry import Inquiry

        table = self._table
        inquiry = Inquiry(table.game, table.state(), table.commands, progress or (lambda _share: None), executor)
        with refusing():
            return inquiry.ask(bind(call, table.commands, inquiry.state.creatures))

    def sheet(self, name: str) -> Result:
        """What `show NAME` answers."""
        return self.call("show", name=name).result

    def seat(self, name: str) -> "Participant":
        """The campaign as the player of one character has it. The seat follows that character through renames."""
        state = self._table.state()
        characters = [each.name for each in state.creatures.values() if not each.foe]
        return self._participant(Seat("player", creature=state.ids[find_name(name, characters)]))

    def viewer(self) -> "Participant":
        """The campaign as the shared screen has it."""
        return self._participant(VIEWER)

    def _participant(self, seat: Seat) -> "Participant":
        """Loaded on first use, so that a command starts with only what it needs."""
        from rollkeeper.participant import Participant

        return Participant(self._table, seat)

    def close(self) -> None:
        self._table.journal.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self.close()
