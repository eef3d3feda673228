"""The steps that enter a stance, ask who is near, move someone in the order of turns, and lend a Flow Action."""

from itertools import permutations

from msgspec.structs import replace

from rollkeeper.core.abilities import routines
from rollkeeper.core.abilities.control import company
from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.nearness import is_near, is_within
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.triggers import circumstances, fire, run_steps
from rollkeeper.core.board.board import board_of
from rollkeeper.core.board.gaps import on_line
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.offers import NO, YES, asked
from rollkeeper.core.sides import are_allied
from rollkeeper.core.timers import keep_places
from rollkeeper.core.turns import start_next_turn, the_fight
from rollkeeper.core.words import in_hexes, listed, spoken
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_DETAIL, Purpose
from rollkeeper.games.ettes import proficiencies
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.damage_types import ALL_TYPES
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.talents import facts_of
from rollkeeper.games.ettes.words.attacks import FlowActionFacts

_NEIGHBORS = 6
"""How many hexes touch a hex."""


def enter(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The actor's other abilities act first, since they may change what the effect gives as it begins."""
    fire(scene, "enters", work.me, tags=LIBRARY.tags_of(scene[work.me], Effect(step.effect)))
    routines.apply(scene, work, step)


def recall(scene: Play, work: Resolution, step: Step[Character]) -> None:
    held = [pick for effect in scene[work.me].effects if effect.label == step.effect for pick in effect.picks]
    work.picked(",".join(dict.fromkeys([*held, work.pick] if "stacks" in step.tags else held)))


def pick_type(_scene: Play, work: Resolution, _step: Step[Character]) -> None:
    work.picked(next((kind for kind in ALL_TYPES if f"type:{kind}" in work.tags), ""))


def near(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Its owner is asked what the map cannot say, which a `text` always is. One who is `where` it says needs neither.

    Ruling: with nobody to ask the other is near enough, and one who is hidden never is.
    """
    now = circumstances(scene, work)
    if now.other is None or now.other.status == "dead" or (now.other.hidden and not now.me.foe):
        return
    hexes = step.within.number(now, work.effect) if step.within else ACTIONS.reach(now.me, now.other)
    is_inside = is_within(scene, work.me, work.me, now.other.name, hexes)
    if (is_inside and not step.text) or (
        step.where and is_near(scene, work, replace(step, within=None), now.other.name)
    ):
        run_steps(scene, work, step.steps)
        return
    if is_inside is False:
        return
    unknown = [step.text.format_map(work.blanks())] if step.text else []
    if not is_inside:
        unknown.insert(0, f"within {in_hexes(hexes)}")
    otherwise = f", or else {step.where}" if step.where and not is_inside else ""
    question = f"is {now.other.name} {' and '.join(unknown)}{otherwise}"
    purpose = Purpose(f"near:{work.effect.label}", f"{routines.title_of(scene, work)}: {question}")
    if asked(now.me, purpose, {YES: "", NO: ""}, YES, scene.dice) == YES:
        run_steps(scene, work, step.steps)


def crowded(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Its owner is asked, unless the map or the enemies' number settles it.

    Ruling: with nobody to ask, they do not all stand there.
    """
    now = circumstances(scene, work)
    count = step.count.number(now, work.effect) if step.count else 1
    enemies = [name for name in company(scene, work, Step("each", among="enemies")) if scene[name].status == "up"]
    beside = [is_within(scene, work.me, work.me, name, 1) for name in enemies]
    if beside.count(True) >= count:
        run_steps(scene, work, step.steps)
        return
    if count > min(len(enemies) - beside.count(False), _NEIGHBORS):
        return
    question = f"{routines.title_of(scene, work)}: are {count} or more enemies next to {work.me}"
    if asked(now.me, Purpose(f"crowded:{work.effect.label}", question), {YES: "", NO: ""}, NO, scene.dice) == YES:
        run_steps(scene, work, step.steps)


def line_up(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The targets must stand on one line, in the actor's sight. Every enemy who is seen between them joins them."""
    board, attempt, title = board_of(scene), work.attempt, routines.title_of(scene, work)
    if board is None or attempt is None or not all(name in board for name in (work.me, *attempt.targets)):
        return
    named, hexes = attempt.targets, step.within.number(circumstances(scene, work), work.effect) if step.within else 0
    if unseen := [name for name in named if not is_within(scene, work.me, work.me, name, None)]:
        scene.forbid(f"{listed(unseen)} must be in {work.me}'s sight for {title}. Name others.")
        return
    ends = (pair for pair in permutations(named, 2) if is_within(scene, work.me, *pair, hexes))
    line = next((line for pair in ends if set(line := on_line(board, *pair)).issuperset(named)), None)
    if line is None:
        if named[1:]:
            away = in_hexes(hexes)
            scene.forbid(
                f"{listed(named)} are out of range: {title} needs them on one line, within {away} of each other."
            )
        return
    enemies = company(scene, work, Step("each", among="enemies"))
    if between := [name for name in line if name in enemies and name not in named and board.is_in_view(name)]:
        scene.dice.say(f"The line of {title} also catches {listed(between)}.", *map(scene.__getitem__, between))
        work.attempt = replace(attempt, others=(*attempt.others, *between))


def _place_before(scene: Play, name: str, follower: str) -> None:
    before = the_fight(scene)
    others = [each for each in before.order if each != name]
    at = others.index(follower)
    scene.fight = replace(before, order=(*others[:at], name, *others[at:]))
    keep_places(scene, before, scene.fight, name)


def cut_in(scene: Play, work: Resolution, _step: Step[Character]) -> None:
    """Ruling: the enemies whom the actor would overtake move up as well, since they still act first."""
    name, ally, fight, title = work.me, work.other, the_fight(scene), routines.title_of(scene, work)
    party = [each for each in fight.order if are_allied(scene[each], scene[name]) and scene[each].status != "dead"]
    if ally is None or name not in party or ally not in party:
        raise Refusal(f"{title} needs an ally with a place in the order. Name another.")
    if party[-1] == name:
        scene.forbid(f"{name} is the last of their side in the order, and {title} is not for the last.")
    if party[0] == ally:
        scene.forbid(f"{ally} is the first of their side, and nobody may go before the first. Name another.")
    if ally == fight.turn or (ally in fight.done and ally not in fight.surprised):
        scene.forbid(f"{ally}'s turn has begun already. Name an ally who is still to act.")
    overtaken = [each for each in fight.order[fight.order.index(ally) : fight.order.index(name)] if each not in party]
    for mover in (*overtaken, name):
        _place_before(scene, mover, ally)
    fight, line = the_fight(scene), "The order is now: {}."
    seen = line.format(", ".join(each for each in fight.order if not scene[each].hidden))
    scene.dice.tell(Happening.NOTE, line.format(", ".join(fight.order)), GM_DETAIL, public=seen)
    if name == fight.turn != next(each for each in fight.order if each not in fight.done):
        scene.fight = replace(fight, turn=None, delayed=(*fight.delayed, name))
        start_next_turn(scene)


def _flow_action(edition: Edition[Character], pick: str, price: int) -> tuple[str, str]:
    """The key and the category of the one that a pick stands for."""
    for key in edition.book.keys_of("flow_action"):
        if (facts := facts_of(edition, key, FlowActionFacts)) and facts.flow == price and pick in (key, facts.category):
            return key, facts.category
    raise Refusal(f"{spoken(pick).title()} gives no Flow Action for {price} Flow. Pick another.")


def lend(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Only what the actor is proficient in can be taught to another, who then has the teacher as its source."""
    edition, is_taught = LIBRARY.of(scene[work.me]), step.to != "me"
    price = step.amount.number(circumstances(scene, work), work.effect) if step.amount else 0
    lent = dict(_flow_action(edition, pick, price) for pick in work.pick.split(","))
    for category in lent.values():
        if is_taught and not proficiencies.has(scene[work.me], category):
            scene.forbid(f"{work.me} has no {spoken(category).title()} proficiency. Pick from another category.")
    text = f"{{{step.to if is_taught else 'name'}}} may use {listed(edition.book[key].name for key in lent)}."
    given = replace(step, amount=None, pick=",".join(lent), text=text, source="me" if is_taught else None)
    routines.apply(scene, work, given)


STEPS = {
    "enter": enter,
    "recall": recall,
    "pick_type": pick_type,
    "near": near,
    "crowded": crowded,
    "line_up": line_up,
    "cut_in": cut_in,
    "lend": lend,
}
