"""Carry out one bound call on a state, with whatever dice: the one door through which play and odds reach the rules."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec.structs import replace

from rollkeeper.core.claims import Ledger
from rollkeeper.core.command import Argument, Command, Result
from rollkeeper.core.creature import C
from rollkeeper.core.deferred import defer
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fight import Score
from rollkeeper.core.game import Game
from rollkeeper.core.scene import Scene
from rollkeeper.core.stage import Blow
from rollkeeper.core.state import HOMEBREW, R, State
from rollkeeper.dice.protocol import Dice

if TYPE_CHECKING:
    from rollkeeper.core import aftermath, choices, veiling, zoning
else:
    defer(globals(), "rollkeeper.core", "aftermath choices veiling zoning")


def perform(
    game: Game[C, R],
    state: State[C, R],
    command: Command,
    args: Mapping[str, Argument],
    dice: Dice,
    *,
    secret: bool = False,
    ledger: Ledger | None = None,
    by_player: bool = False,
    wants_reports: bool = True,
) -> tuple[Scene[C, R], Result]:
    scene = Scene(game, state, dice)
    scene.forced, scene.secret, scene.ledger = bool(args.get("force")), secret, ledger
    scene.by_player, scene.wants_reports = by_player, wants_reports
    try:
        result = command.invoke(scene, args)
        if command.reads is True or command.only_rolls:
            return scene, result
        aftermath.settle(scene)
    except RecursionError:
        if not scene.shelf(HOMEBREW):
            raise
        raise Refusal("An ability of the homebrew goes on without end, so nothing was done. Correct it.") from None
    choices.withdraw_offers(scene)
    game.tend_followers(scene, state.creatures)
    if scene.atlas.current or scene.atlas.veiled:
        veiling.follow_fog(scene, state.atlas)
    if scene.atlas.layouts:
        zoning.tend_zones(scene)
    return scene, result


def keep_score(scene: Scene[C, R], before: State[C, R], dealer: str | None) -> None:
    """Add the harm done since `before` to the fight's summary. The command's `dealer` dealt what no blow explains."""
    if scene.fight is None:
        return
    scores = dict(scene.fight.scores)
    for name in scene.fighters():
        was, now = before.creatures.get(name), scene[name]
        if was is None or was is now:
            continue
        blows = [each for each in scene.blows if each.victim == name]
        explained = sum(blow.harm for blow in blows)
        # Healing in the same command takes nothing off the harm that was done.
        harm = max(explained, scene.game.wounds(now) - scene.game.wounds(was))
        dropped = was.status == "up" != now.status
        if harm or dropped:
            score = scores.get(name, Score())
            scores[name] = Score(score.dealt, score.taken + harm, score.dropped or dropped)
        for blow in (*blows, Blow(dealer, name, harm - explained)):
            if blow.harm and blow.dealer and blow.dealer != name and blow.dealer in before.creatures:
                score = scores.get(blow.dealer, Score())
                scores[blow.dealer] = replace(score, dealt=score.dealt + blow.harm)
    scene.fight = replace(scene.fight, scores=scores)
