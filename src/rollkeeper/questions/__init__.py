"""The `odds` commands. Those that belong to one game are loaded only for it."""

from importlib import import_module
from typing import Any

from rollkeeper.core.command import Command, commands_in
from rollkeeper.core.game import Game
from rollkeeper.questions import any_command, rolls, survival

_OF_A_GAME = {"ettes": ("ettes_checks", "ettes_extended", "ettes_health"), "cphera": ("cphera_health",)}


def commands_for(game: Game[Any, Any]) -> tuple[Command, ...]:
    own = (import_module(f"{__name__}.{module}") for module in _OF_A_GAME.get(game.key, ()))
    return commands_in(any_command, rolls, survival, *own)
