from typing import Any

from rollkeeper.core.command import Command
from rollkeeper.core.game import Game


def commands_for(game: Game[Any, Any]) -> tuple[Command, ...]:
    return ()
