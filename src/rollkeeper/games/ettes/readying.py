"""Combat, "Ready Action": cutting into another's turn."""

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.triggers import circumstances
from rollkeeper.core.timers import keep_places
from rollkeeper.core.turns import start_next_turn, the_fight
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.play import Play


def act_now(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The actor moves to just before whoever is acting, and the rest of that turn waits.

    One who has had this round's turn goes on with it, and nothing falls due again. Anyone else takes it now.
    """
    name, before = work.me, the_fight(scene)
    if before.turn is None or before.turn == name or name not in before.order:
        return
    others = [each for each in before.order if each != name]
    at = others.index(before.turn)
    fight = replace(before, order=(*others[:at], name, *others[at:]))
    keep_places(scene, before, fight, name)
    fight = replace(fight, turn=None, delayed=(*fight.delayed, before.turn))
    if name in before.done:
        done = tuple(each for each in fight.done if each != name)
        fight = replace(fight, done=done, delayed=(*fight.delayed, name), settled=((name, "end"), *fight.settled))
        points = step.amount.number(circumstances(scene, work), work.effect) if step.amount else 0
        scene.put(replace(scene[name], ap=points))
        work.tags |= {"passed"}
    scene.fight = fight
    start_next_turn(scene)
