"""Fights forecast before they are played, encounters built to a risk, and sweeps for designers."""

from typing import Any

from rollkeeper.core.command import Command, commands_in
from rollkeeper.core.game import Game
from rollkeeper.forecast import commands, encounters
from rollkeeper.forecast.tactics import TACTICS


def commands_for(game: Game[Any, Any]) -> tuple[Command, ...]:
    """Any game may save encounters. Forecasts need tactics, which only our own games have."""
    return commands_in(encounters, commands) if game.key in TACTICS else commands_in(encounters)
