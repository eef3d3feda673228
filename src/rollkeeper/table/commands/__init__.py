"""The commands that are about the table itself, whatever the game."""

from rollkeeper.core.command import Command, commands_in
from rollkeeper.core.commands.acting import use
from rollkeeper.core.game import AnyGame
from rollkeeper.forecast import with_tactics
from rollkeeper.table.commands import answers, correcting, help, history, pointing, revealing, turns


def commands_for(game: AnyGame) -> tuple[Command, ...]:
    """Turns are weighed and played only in a game whose actions are data."""
    of_turns = with_tactics(game, commands_in(turns)) if use in game.commands else ()
    return *of_turns, *commands_in(history, revealing, answers, correcting, pointing, help)
