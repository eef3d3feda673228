"""Party files, whole campaigns and recaps: in and out. `transfer` is the way in for a front end."""

from typing import Any

from rollkeeper.core.command import Command, commands_in
from rollkeeper.core.game import Game
from rollkeeper.files import commands


def commands_for(game: Game[Any, Any]) -> tuple[Command, ...]:
    return commands_in(commands)
