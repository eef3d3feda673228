"""Where to aim an area so that it catches the most whom it is meant for, and nobody else."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.board.aiming import Aim, Area, covered
from rollkeeper.core.board.board import Board, board_of
from rollkeeper.core.board.hexes import name_of
from rollkeeper.core.board.possible_aims import aims_for
from rollkeeper.core.board.spacing import is_banded
from rollkeeper.core.catching import area_of, as_its_pick, why_not_aimed, with_targets
from rollkeeper.core.command import Call
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.options import call_of
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import are_allied, are_opposed
from rollkeeper.core.state import R
from rollkeeper.core.targeting import on_the_map

_AIMS_FOR_ONE = 60


class Aimed(NamedTuple):
    """A command that is yet to be bound, and its attempt with those whom it catches as the targets."""

    call: Call
    attempt: Attempt


def aimed_well(scene: Scene[C, R], attempt: Attempt) -> Aimed | None:
    """None for an area on the map that could catch nobody whom it is meant for, or only with others.

    In range bands a hostile area names nobody, and so catches whom the game says.
    """
    ability = scene.game.library.of(scene[attempt.actor])[as_its_pick(scene, attempt).action]
    if not ability.area or ability.most:
        return Aimed(call_of(scene, attempt), attempt)
    bare, is_hostile, board = with_targets(attempt, ()), "hostile" in ability.tags, board_of(scene)
    if board is not None and attempt.actor in board:
        return _on_the_map(scene, board, bare, is_hostile=is_hostile, is_for_nobody=ability.target == "none")
    if is_hostile and is_banded(scene, attempt.actor) and attempt.target:
        caught = scene.game.with_those_caught(scene, bare)
        if caught.targets:
            return Aimed(call_of(scene, bare), caught)
    return Aimed(call_of(scene, attempt), attempt)


def _on_the_map(
    scene: Scene[C, R], board: Board, bare: Attempt, *, is_hostile: bool, is_for_nobody: bool
) -> Aimed | None:
    maker, area = scene[bare.actor], area_of(scene, bare)
    is_meant = are_opposed if is_hostile else are_allied
    meant = [
        name
        for name in board.living()
        if is_meant(maker, scene[name]) and (not is_hostile or scene[name].status == "up")
    ]
    best, most, tried = None, 0, set[tuple[str, ...]]()
    for aim in _aims(scene, board, bare, area, meant):
        inside = tuple(board.standing_in(covered(board, maker.name, area, aim))) if not area.laid else ()
        if inside in tried:
            continue
        words = {"at": ",".join(map(name_of, aim.at)), "toward": "" if aim.toward is None else name_of(aim.toward)}
        with suppress(Refusal):
            placed = on_the_map(scene, bare, area, words["at"] or None, words["toward"] or None)
            tried.add(inside)
            caught = (
                [name for name in board.standing_in(placed.covers) if name != maker.name or not is_hostile]
                if is_for_nobody
                else placed.targets
            )
            count = sum(name in meant for name in caught)
            if count > most and all(is_meant(maker, scene[name]) for name in caught):
                call = call_of(scene, bare)
                args = call.args | {key: word for key, word in words.items() if word}
                best, most = Aimed(Call(call.command, args), with_targets(bare, placed.targets)), count
    return best


def _aims(scene: Scene[C, R], board: Board, bare: Attempt, area: Area, names: list[str]) -> Iterator[Aim]:
    if area.aimed is None or area.laid:
        yield Aim()
        return
    groups = [names] if area.spans else [[name] for name in names]
    for group in groups:
        aims = islice(aims_for(board, bare.actor, area, group), _AIMS_FOR_ONE)
        yield from (aim for aim in aims if not why_not_aimed(scene, board, bare, area, aim))
