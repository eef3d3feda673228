"""Each game's part of the screens. A game with none of its own gets the plain one."""

from typing import Any

from rollkeeper.core.game import Game
from rollkeeper.web.panels.cphera import CpheraPanel
from rollkeeper.web.panels.ettes import EttesPanel
from rollkeeper.web.panels.plain import Panel


def panel_for(game: Game[Any, Any]) -> Panel[Any, Any]:
    panels: dict[str, type[Panel[Any, Any]]] = {"ettes": EttesPanel, "cphera": CpheraPanel}
    return panels.get(game.key, Panel)(game)
