"""The moves by which a creature can close with others, on a map or in range bands."""

from collections.abc import Iterator, Sequence

from rollkeeper.core.board.bands import Band
from rollkeeper.core.board.board import Board, board_of
from rollkeeper.core.board.floods import Flood
from rollkeeper.core.board.hexes import Hex, beside, name_of
from rollkeeper.core.board.movement import Order, movement_of
from rollkeeper.core.board.paths import LONGEST_WAY, touching
from rollkeeper.core.board.spacing import the_spacing
from rollkeeper.core.command import Call
from rollkeeper.core.creature import C
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R

_FARTHEST_PLACE = 3
"""Where there is no room beside a target, a place so many hexes from it is still worth the walk."""


def moves_toward(scene: Scene[C, R], name: str, targets: Sequence[str]) -> Iterator[Call]:
    """Each goes further than the last along the way to the nearest target. The rules may refuse any of them."""
    spacing = the_spacing(scene)
    if name not in spacing or not (placed := [each for each in targets if each in spacing and each != name]):
        return
    if board := board_of(scene):
        has_step = Order(step=True) in movement_of(scene.game).orders(scene, name)
        for number, hex in enumerate(_way(scene, board, name, placed)):
            args = {"name": name, "hexes": name_of(hex)}
            if has_step and not number:
                yield Call("move", {**args, "step": True})
            yield Call("move", args)
        return
    command = next(each.name for each in scene.game.commands if {"band", "step"} <= each.params.keys())
    nearest = min(placed, key=lambda each: spacing.apart(name, each) or 0)
    now = scene.atlas.bands.between(name, nearest) or Band.ENGAGED
    for band in reversed(range(now)):
        args = {"name": name, "band": Band(band).name.lower(), "other": nearest}
        if band == now - 1:
            yield Call(command, {**args, "step": True})
        yield Call(command, args)


def is_cut_off(scene: Scene[C, R], name: str, targets: Sequence[str]) -> bool:
    """Whether they are all on a map, where no way leads to a place beside any of the targets."""
    board = board_of(scene)
    if board is None or not targets or any(each not in board for each in (name, *targets)):
        return False
    flood = Flood(movement_of(scene.game).gaits(scene, name, Order())[0].footing(board), LONGEST_WAY)
    return all(flood.cost_of(hex) is None for hex in touching(board, name, beside(board.filled_by(targets))))


def _way(scene: Scene[C, R], board: Board, name: str, targets: Sequence[str]) -> list[Hex]:
    """The hexes where it could stop, on the shortest way to the nearest free place by one of the targets."""
    footing = movement_of(scene.game).gaits(scene, name, Order())[0].footing(board)
    flood, around = Flood(footing, LONGEST_WAY), board.filled_by(targets)
    for _ in range(_FARTHEST_PLACE):
        around = around | beside(around)
        places = touching(board, name, around) - (footing.taken - {footing.start})
        costs = [(cost, hex) for hex in places if (cost := flood.cost_of(hex)) is not None]
        if costs:
            return [hex for hex in flood.way_to(min(costs)[1]) if hex not in footing.taken]
    return []
