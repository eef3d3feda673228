"""Looking at the map."""

from typing import Annotated, cast

import msgspec

from rollkeeper.core.board.board import Board
from rollkeeper.core.board.chart import Chart, Ground, Placed, Sketch, chart_of
from rollkeeper.core.board.hexes import corners_of, name_of
from rollkeeper.core.board.preparing import the_board_in_hand
from rollkeeper.core.board.spelling import is_hex, words_of
from rollkeeper.core.command import Arg, Result, command
from rollkeeper.core.commands.maps import TOPIC
from rollkeeper.core.commands.showing import label_of
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Code, Refusal
from rollkeeper.core.game import Game
from rollkeeper.core.names import starting_with
from rollkeeper.core.report import Cell, Report
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import side_of
from rollkeeper.core.state import R
from rollkeeper.core.words import did_you_mean, fold, listed, quoted

_FIELDS = (*Ground.__struct_fields__, *Chart.__struct_fields__)


@command("map", "map Kara", TOPIC, reads=True, players=("", "where"), public=_FIELDS)
def look(
    scene: Scene[C, R],
    where: Annotated[
        str | None,
        Arg("A creature or a hex to look around, a block such as A1:F9, or all.", rest=True, words="spot", or_hex=True),
    ] = None,
) -> Result:
    """Draw the map, and list its tokens. Of a large one, it draws the part where the action is."""
    board = the_board_in_hand(scene)
    chart, is_in_play = chart_of(board), scene.atlas.preparing is None
    assert chart.map is not None
    names = [token.name for token in chart.tokens]
    sketch = Sketch(
        chart,
        [name for name in names if scene[name].foe],
        [name for name in names if scene[name].status == "dead"],
        [name for name in names if is_in_play and scene.has_turn(name)],
        *_looked_at(board, where or ""),
    )
    title = f"{chart.map.name or 'The map'}, {chart.map.columns}x{chart.map.rows}"
    title += ", being prepared" if not is_in_play else f", round {scene.fight.round}" if scene.fight else ""
    rows = [_row(scene, token, sketch, for_gm=chart.map.name is not None) for token in chart.tokens]
    columns = ("", "Name", "Hex", "Health", "Conditions")
    scene.reports.append(Report(title, columns, rows, _absent(board), sketch=sketch))
    result: Result = msgspec.to_builtins(chart)
    return {**result.pop("map"), **result}


def _looked_at(board: Board, where: str) -> tuple[str | None, tuple[str, str] | None]:
    """A centre, or the corners of a block. A creature's whole name wins."""
    if not (words := words_of(where)):
        return None, None
    is_name = any(fold(name) == fold(where) for name in board.creatures)
    parts = [part for word in words for part in word.replace("-", ":").split(":")]
    if not is_name and (words == ["all"] or (parts[1:] and all(map(is_hex, parts)))):
        first, last = corners_of(board.hexes(where))
        return None, (name_of(first), name_of(last))
    if not is_hex(where) and not starting_with(where, board.creatures):
        remedy = did_you_mean(where, board.creatures) or "Give a creature, a hex such as C4, or a block such as A1:F9."
        reason = f"{quoted(where)} is no creature and no hex. {remedy}"
        raise Refusal(reason, code=Code.UNKNOWN_NAME, typed="For the other map commands, type help map.")
    return name_of(board.spot(where)[0]), None


def _row(scene: Scene[C, R], token: Placed, sketch: Sketch, *, for_gm: bool) -> list[Cell]:
    """Players get a foe's health in the word that their screens have."""
    from rollkeeper.core.panel import panel_for  # Few commands need it, and it is slow to load.

    game, creature = cast(Game[C, R], scene.game), scene[token.name]
    is_plain = for_gm or not creature.foe
    health = game.health(creature).text if is_plain else panel_for(game).health_word(creature)
    state: list[str] = [creature.status] if is_plain and creature.status != "up" else []
    state += [] if creature.status == "dead" else game.conditions(creature)
    side = side_of(creature)
    label = label_of(creature) if for_gm else token.name if side == "party" else f"{token.name} ({side})"
    return [">" if token.name in sketch.acting else "", label, token.hex, health, ", ".join(state)]


def _absent(board: Board) -> str:
    living = [name for name, creature in board.creatures.items() if creature.status != "dead" and name not in board]
    groups = {
        "In the fog": [name for name in living if name in board.atlas.in_fog],
        "Not on the map": [name for name in living if name not in board.atlas.in_fog],
    }
    return "\n".join(f"{where}: {listed(names)}." for where, names in groups.items() if names)
