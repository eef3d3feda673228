"""Which campaign a command is for, and what can be done without one."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import TypeAlias

from msgspec.structs import replace

from rollkeeper.campaign import more_commands, open_and_tell, scratch_table
from rollkeeper.cli.progress import progress_bar
from rollkeeper.core.command import Command
from rollkeeper.core.errors import Refusal, UsageError
from rollkeeper.core.report import Report
from rollkeeper.core.request import GM, Request
from rollkeeper.games import find_game, game_keys
from rollkeeper.places import default_campaign, expanded
from rollkeeper.table.reply import Reply
from rollkeeper.table.table import Table, new_journal
from rollkeeper.text.grammar import parse_words
from rollkeeper.text.titles import titles_for

RunWords: TypeAlias = Callable[[Sequence[str]], Reply]

NEED_NO_CAMPAIGN = ("roll", "odds roll")


def named_campaign(flag: str | None) -> Path | None:
    named = flag or os.environ.get("ROLLKEEPER_CAMPAIGN")
    return expanded(named) if named else None


def campaign_path(flag: str | None) -> Path:
    return named_campaign(flag) or default_campaign()


def has_campaign(flag: str | None) -> bool:
    """A file named with -c counts even if it is missing, so that a mistake in its name is reported."""
    return flag is not None or os.path.lexists(campaign_path(flag))


@contextmanager
def playing(flag: str | None, scratch: str | None = None, *, wants_reports: bool = True) -> Iterator[RunWords]:
    if scratch is None and not has_campaign(flag):
        yield partial(_without_campaign, campaign_path(flag))
        return
    table = open_and_tell(campaign_path(flag)) if scratch is None else scratch_table(scratch)
    with closing(table.journal):
        yield lambda words: submit(table, replace(request_for(table, words), wants_reports=wants_reports))


def request_for(table: Table, words: Sequence[str]) -> Request:
    state = table.state()
    return parse_words(words, table.commands, state.creatures, titles_for(table.game, state.creatures, GM, state))


def submit(table: Table, request: Request) -> Reply:
    if request.call.command.endswith(" picture"):
        from rollkeeper.files.picturing import read_ahead  # Other commands start without it.

        with read_ahead(table, request.call):
            return table.submit(request, GM)
    with progress_bar() as progress:
        return table.submit(request, GM, progress)


@cache
def empty_table(game: str) -> Table:
    return scratch_table(game)


def every_command() -> dict[str, Command]:
    return {name: each for game in game_keys() for name, each in empty_table(game).commands.items()}


@cache
def _dice_table() -> Table:
    from rollkeeper.cli.dice_alone import DiceAlone

    game = DiceAlone()
    return Table(new_journal(game), more_commands, game=game)


def _read_by_any_game(words: Sequence[str]) -> Request:
    """A roll is read before any game is loaded."""
    with suppress(UsageError):
        if (request := request_for(_dice_table(), words)).call.command in NEED_NO_CAMPAIGN:
            return request
    for game in game_keys():
        with suppress(UsageError):
            return request_for(empty_table(game), words)
    return parse_words(words, every_command())


def _without_campaign(path: Path, words: Sequence[str]) -> Reply:
    request = _read_by_any_game(words)
    if request.call.command == "help":
        return _help_of_every_game(request)
    if request.call.command not in NEED_NO_CAMPAIGN:
        raise Refusal(
            f"There is no campaign at {path}. Make one with: rollkeeper new --game {'|'.join(game_keys())} "
            "[--sample]. Or name yours with -c FILE."
        )
    reply = submit(_dice_table(), request)
    if reply.waiting:
        raise Refusal("Without a campaign, a roll cannot wait for dice. Give every face, or leave out --dice.")
    return reply


def _help_of_every_game(request: Request) -> Reply:
    """What the games share is shown once, and the rest under each game's name."""
    replies, faults = {}, []
    for game in game_keys():
        try:
            replies[find_game(game).title] = empty_table(game).submit(request)
        except Refusal as fault:
            faults.append(fault)
    if not replies:
        raise faults[0]
    reports: list[Report] = []
    for title, reply in replies.items():
        for report in reply.reports:
            if len(replies) == 1 or any(report not in other.reports for other in replies.values()):
                reports.append(replace(report, title=f"{report.title} ({title})"))
            elif report not in reports:
                reports.append(report)
    return Reply(next(iter(replies.values())).result, reports=reports)
