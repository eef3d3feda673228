"""Starting and ending fights, and the order of turns."""

from collections.abc import Sequence
from typing import Annotated, TypeAlias, get_args

from msgspec.structs import replace

from rollkeeper.core.abilities.triggers import fire_for
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.bearing import use_up
from rollkeeper.core.command import Arg, Name, Names, Result, command
from rollkeeper.core.commands.roster import acting_last
from rollkeeper.core.creature import C
from rollkeeper.core.effects import Boundary
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fight import Fight, Score
from rollkeeper.core.names import last_known_as
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import is_bystander, is_friend, side_of
from rollkeeper.core.state import R
from rollkeeper.core.timers import keep_places
from rollkeeper.core.turns import close_fight, go_on, leave_order, pass_time, start_next_turn, the_fight, with_followers
from rollkeeper.core.words import counted, listed
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_DETAIL, GM_ONLY

TOPIC = "Turns"

Before: TypeAlias = Annotated[str | None, Arg("The place just before this creature.", "name")]
After: TypeAlias = Annotated[str | None, Arg("The place just after this creature.", "name")]


@command("fight start", "fight start Kara,Ogre", TOPIC, headline=("turn",))
def start(
    scene: Scene[C, R],
    names: Annotated[
        tuple[str, ...],
        Arg(
            "The order. Without it, all the living but bystanders roll initiative.",
            "names",
            ordered=True,
            hint="Tick them in the order that they act. With none, all but bystanders roll initiative.",
        ),
    ] = (),
    *,
    roll: Annotated[bool, Arg("Roll initiative among those named.")] = False,
    surprise: Annotated[tuple[str, ...], Arg("Ambushers, who have the first round to themselves.", "names")] = (),
) -> Result:
    """Start a fight, in the order given or by initiative."""
    if scene.fight is not None:
        raise Refusal("A fight is on already. End it, or have others join it.", typed="Use fight end or fight join.")
    names, surprise = _leaders(scene, names), _leaders(scene, surprise)
    living = (c for c in scene.creatures.values() if c.status != "dead" and not scene.owner_of(c.name))
    fighters = [scene[name] for name in names] or [each for each in living if not is_bystander(each)]
    if all(creature.status == "dead" for creature in fighters):
        raise Refusal("There is nobody living to fight. Add someone first.")
    if strays := set(surprise) - {creature.name for creature in fighters}:
        raise Refusal(f"Only those in the order can have surprise. Add {listed(sorted(strays))} to it.")
    surprise = (*surprise, *_allies_in_ambush(fighters, surprise))
    ranked: Sequence[tuple[str, int | None]] = [(name, None) for name in names]
    if roll or not names:
        fire_for(scene, "ambushes", surprise)
        fighters = [scene[each.name] for each in fighters]
        # The totals serve only a later fight join, and would keep equal orders apart in odds.
        ranked = _roll_initiative(scene, fighters, totals=scene.dice.logs)
    order, totals = tuple(name for name, _ in ranked), tuple((name, n) for name, n in ranked if n is not None)
    surprised = tuple(name for name in order if surprise and name not in surprise and not _is_alert(scene, name))
    scene.clock += 1
    scene.fight = Fight(order, done=surprised, surprised=surprised, initiative=totals, serial=scene.clock)
    _tell_order(scene, Happening.FIGHT_STARTS, "A fight starts")
    _tell_of_absent_allies(scene)
    unaware = with_followers(scene, surprised)
    scene.put(*(scene.game.enter_fight(scene, scene[name]) for name in scene.fighters() if name not in unaware))
    scene.dice.tell(Happening.ROUND, "Round 1 is a surprise round." if surprised else "Round 1.", amount=1)
    for name in scene.fighters():
        fire_for(scene, "fight_starts", [name], frozenset(["surprised"] if name in unaware else []))
    start_next_turn(scene)
    return _where(scene)


def _leaders(scene: Scene[C, R], names: Sequence[str]) -> tuple[str, ...]:
    """Those of them who are nobody's followers. A follower comes and goes with its owner."""
    for name in names:
        if (owner := scene.owner_of(name)) and owner not in names:
            raise Refusal(f"{name} acts in {owner}'s turn, and has no place of its own in the order. Name {owner}.")
    return tuple(name for name in names if not scene.owner_of(name))


def _allies_in_ambush(fighters: Sequence[C], ambushers: Sequence[str]) -> list[str]:
    """Ruling: an ambush by the whole party does not surprise its allies."""
    others = [each for each in fighters if is_friend(each) and each.name not in ambushers]
    is_ours = any(side_of(each) == "party" for each in fighters if each.name in ambushers)
    return [each.name for each in others] if is_ours and all(side_of(each) == "ally" for each in others) else []


def _tell_of_absent_allies(scene: Scene[C, R]) -> None:
    allies = (c.name for c in dict.values(scene.creatures) if side_of(c) == "ally" and c.status != "dead")
    if scene.dice.logs and (absent := [each for each in allies if not (scene.in_fight(each) or scene.owner_of(each))]):
        scene.dice.say(f"The party fights without {listed(absent)}. An ally can join the fight later.", GM_ONLY)


def _is_alert(scene: Scene[C, R], name: str) -> bool:
    library = scene.game.library
    if term := library.why("alert", Circumstances(scene[name])):
        with scene.dice.because_of(term.label, secret=term.secret):
            scene.dice.say(f"{name} is not surprised: {library.of(scene[name]).name_of(term.label)}.", scene[name])
    return term is not None


@command("next", "next", TOPIC, harms=True, timely=True, headline=("turn",))
def next_turn(scene: Scene[C, R]) -> Result:
    """End the turn and start the next, with all that falls due. Outside a fight, a round passes for everyone."""
    pass_time(scene)
    return _where(scene)


@command("end-turn", "end-turn Kara", TOPIC, harms=True, timely=True, players=("name",))
def end_own_turn(scene: Scene[C, R], name: Name) -> Result:
    """End the turn and start the next, but only if it is this creature's turn."""
    if not scene.has_turn(name):
        raise Refusal(f"It is not {name}'s turn, so it cannot end. Wait for it.")
    pass_time(scene)
    return _where(scene)


@command("fight end", "fight end", TOPIC)
def end(scene: Scene[C, R]) -> Result:
    """End the fight with a summary. It clears the order and the points, and ends what lasts for the fight."""
    fight = the_fight(scene)
    scene.dice.tell(Happening.FIGHT_ENDS, f"The fight ends after {counted(fight.round, 'round')}.", amount=fight.round)
    scores = {name: fight.scores.get(name, Score()) for name in (*fight.order, *fight.scores)}
    for name, score in scores.items():
        if score != Score():
            fate = " and dropped" if score.dropped else ""
            # Damage dealt, summed, would give away the foes' armor and HP.
            public = f"{name} dropped." if score.dropped else None
            about = scene.creatures.get(name, GM_ONLY)
            scene.dice.say(f"{name} dealt {score.dealt}, took {score.taken}{fate}.", about, GM_DETAIL, public=public)
    close_fight(scene)
    scores = {name if last_known_as(name) in scores else last_known_as(name): each for name, each in scores.items()}
    scene.dice.say("Other effects, wounds and dying go on as rounds or longer spans of time pass.", GM_ONLY)
    return {
        "rounds": fight.round,
        "dealt": {name: score.dealt for name, score in scores.items()},
        "taken": {name: score.taken for name, score in scores.items()},
        "dropped": [name for name, score in scores.items() if score.dropped],
    }


@command("fight join", "fight join Finn --after Kara", TOPIC)
def join(
    scene: Scene[C, R],
    names: Annotated[tuple[str, ...], Arg("Who joins, in the order that they act.", "names", ordered=True)],
    *,
    before: Before = None,
    after: After = None,
    roll: Annotated[bool, Arg("Roll initiative for each one's place.")] = False,
) -> Result:
    """Bring creatures into the fight, last unless a place is given or rolled. A place passed acts next round."""
    fight, names = the_fight(scene), _leaders(scene, names)
    if present := [name for name in names if name in fight.order]:
        raise Refusal(
            f"{listed(present)} is in the fight already. Move them to change the order.", typed="Use fight move."
        )
    if roll and (before or after):
        raise Refusal("A place is either given or rolled. Keep one.", typed="Give --before, --after or --roll.")
    if roll:
        fight = _rolled_in(scene, fight, names)
    else:
        fight = replace(fight, order=_placed(fight.order, names, before, after))
    earlier = fight.order[: fight.order.index(fight.turn)] if fight.turn else ()
    passed = [name for name in names if name in earlier and name not in fight.done]
    skipped = [(name, boundary) for name in passed for boundary in get_args(Boundary)]
    scene.fight = replace(fight, done=(*fight.done, *passed), skipped=(*fight.skipped, *skipped))
    for name in names:
        scene.dice.announce(f"{name} joins the fight.", scene[name], kind=Happening.ARRIVAL)
        scene.put(*(scene.game.enter_fight(scene, scene[each]) for each in with_followers(scene, [name])))
    fire_for(scene, "fight_starts", with_followers(scene, names))
    if roll:
        _tell_order(scene, Happening.NOTE, "The order is now")
    start_next_turn(scene)
    return _where(scene)


def _roll_initiative(scene: Scene[C, R], fighters: Sequence[C], *, totals: bool) -> Sequence[tuple[str, int | None]]:
    ranked = scene.game.rolled_initiative(scene, fighters, totals=totals)
    for fighter in (scene[each.name] for each in fighters):
        if fighter.effects:
            use_up(scene, Circumstances(fighter), ("initiative", "initiative_advantage"))
    return ranked


def _rolled_in(scene: Scene[C, R], fight: Fight, names: Sequence[str]) -> Fight:
    """Ruling: a latecomer goes before the first whom their initiative beats, and so after a full tie."""
    if not fight.initiative:
        raise Refusal(
            "This order was not rolled, so there is no initiative to compare. Say whom they go before or after.",
            typed="Give --before or --after.",
        )
    order, totals, rank = list(fight.order), dict(fight.initiative), scene.game.initiative_rank
    for name, total in _roll_initiative(scene, [scene[name] for name in names], totals=True):
        own = rank(scene[name], total or 0)
        beaten = (at for at, other in enumerate(order) if other in totals and own < rank(scene[other], totals[other]))
        order.insert(next(beaten, len(order)), name)
        totals[name] = total or 0
    return replace(fight, order=tuple(order), initiative=tuple(totals.items()))


@command("fight leave", "fight leave Ogre", TOPIC)
def leave(scene: Scene[C, R], names: Names) -> Result:
    """Take creatures out of the order, and keep them in the campaign."""
    for name in acting_last(scene, _leaders(scene, names)):
        _check_in(the_fight(scene).order, name)
        scene.dice.announce(f"{name} leaves the fight.", scene[name], kind=Happening.DEPARTURE)
        leave_order(scene, name)
    go_on(scene)
    return _where(scene)


@command("fight move", "fight move Kara --after Ogre", TOPIC)
def move(scene: Scene[C, R], name: Name, *, before: Before = None, after: After = None) -> Result:
    """Move someone in the order, for a tie, a readied action or a delay. Nobody gains or loses a turn.

    If whoever is acting moves behind someone who is still to act, the rest of their turn waits until then.
    """
    was = fight = the_fight(scene)
    _check_in(fight.order, *_leaders(scene, [name]))
    if name in (before, after) or not (before or after):
        raise Refusal(f"Say where {name} goes: before or after someone else.", typed="Give --before or --after.")
    scene.fight = fight = replace(fight, order=_placed([n for n in fight.order if n != name], [name], before, after))
    keep_places(scene, was, fight, name)
    _tell_order(scene, Happening.OVERRULE, "The order is now")
    if name == fight.turn != fight.upcoming:
        scene.fight = replace(fight, turn=None, delayed=(*fight.delayed, name))
        start_next_turn(scene)
    return _where(scene)


@command("fight turn", "fight turn Ogre --round 2", TOPIC)
def give_turn(
    scene: Scene[C, R], name: Name, *, round: Annotated[int | None, Arg("The round it is.", low=1)] = None
) -> Result:
    """Overrule whose turn it is. They get their points, and nothing else falls due.

    When a turn is handed back, what has fallen due since does not fall due again.
    """
    fight = the_fight(scene)
    _check_in(fight.order, *_leaders(scene, [name]))
    if fight.turn is not None:
        scene.put(*(scene.game.lose_turn(scene[each]) for each in with_followers(scene, [fight.turn])))
    scene.fight = fight.handed_to(name, round or fight.round)
    scene.put(*(scene.game.gain_turn(scene[each]) for each in with_followers(scene, [name])))
    line = f"The GM gives the turn to {name}, in round {scene.fight.round}."
    scene.dice.announce(line, scene[name], kind=Happening.OVERRULE)
    return _where(scene)


def _placed(order: Sequence[str], names: Sequence[str], before: str | None, after: str | None) -> tuple[str, ...]:
    if before and after:
        raise Refusal("Give one place: before someone, or after someone.", typed="Give --before or --after.")
    place = len(order)
    if neighbour := before or after:
        _check_in(order, neighbour)
        place = order.index(neighbour) + bool(after)
    return (*order[:place], *names, *order[place:])


def _check_in(order: Sequence[str], name: str) -> None:
    if name not in order:
        raise Refusal(f"{name} is not in the fight. Have them join it first.", typed="Use fight join.")


def _tell_order(scene: Scene[C, R], kind: Happening, opening: str) -> None:
    order = the_fight(scene).order
    seen = ", ".join(name for name in order if not scene[name].hidden)
    scene.dice.tell(kind, f"{opening}: {', '.join(order)}.", GM_DETAIL, public=f"{opening}: {seen}.")


def _where(scene: Scene[C, R]) -> Result:
    return {"round": scene.fight.round if scene.fight else None, "turn": scene.turn}
