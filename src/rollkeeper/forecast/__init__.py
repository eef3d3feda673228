"""Fights forecast before they are played, encounters built to a risk, and sweeps for designers."""

from collections.abc import Iterable, Mapping
from functools import partial, update_wrapper

from rollkeeper.core.command import Command, commands_in
from rollkeeper.core.commands import encounters
from rollkeeper.core.creature import C
from rollkeeper.core.game import Game
from rollkeeper.core.state import R
from rollkeeper.core.words import listed
from rollkeeper.forecast import commands
from rollkeeper.forecast.design import questions as for_designers
from rollkeeper.forecast.preparation import questions, saved
from rollkeeper.forecast.tactics import PLAIN, tactics_of


def commands_for(game: Game[C, R]) -> tuple[Command, ...]:
    """The commands of encounters and forecasts, which list and complete this game's tactics."""
    return (*commands_in(encounters), *with_tactics(game, commands_in(saved, commands, questions, for_designers)))


def with_tactics(game: Game[C, R], plain: Iterable[Command]) -> tuple[Command, ...]:
    meanings = {PLAIN: "plain attacks on a random standing foe", **tactics_of(game).meanings}
    return tuple(_with_tactics(each, meanings) for each in plain)


def _with_tactics(command: Command, meanings: Mapping[str, str]) -> Command:
    run = update_wrapper(partial(command.run), command.run)
    run.__doc__ = f"{command.help}\nThe tactics are {listed(meanings)}."
    return command.varied(run=run, vocabulary={"tactic": meanings})
