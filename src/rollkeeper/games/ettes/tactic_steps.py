"""The steps that enter a stance, ask who is near, move someone in the order of turns, and lend a Flow Action."""

from msgspec.structs import replace

from rollkeeper.core.abilities import routines
from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.triggers import circumstances, fire, run_steps
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.offers import NO, YES, asked
from rollkeeper.core.timers import keep_places
from rollkeeper.core.turns import start_next_turn, the_fight
from rollkeeper.core.words import counted, spoken
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_DETAIL, Purpose
from rollkeeper.games.ettes import proficiencies
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.damage_types import ALL_TYPES
from rollkeeper.games.ettes.movement import reach_of
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.talents import facts_of
from rollkeeper.games.ettes.words.attacks import FlowActionFacts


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
    """Its owner is asked. Ruling: with nobody to ask the other is near enough, and one who is hidden never is."""
    now = circumstances(scene, work)
    if now.other is None or now.other.status == "dead" or (now.other.hidden and not now.me.foe):
        return
    hexes = step.within.number(now, work.effect) if step.within else reach_of(now.me)
    question = f"is {now.other.name} within {counted(hexes, 'hex', 'hexes')} {step.text.format_map(work.blanks())}"
    purpose = Purpose(f"near:{work.effect.label}", f"{routines.title_of(scene, work)}: {question.strip()}")
    if asked(now.me, purpose, {YES: "", NO: ""}, YES, scene.dice) == YES:
        run_steps(scene, work, step.steps)


def _place_before(scene: Play, name: str, follower: str) -> None:
    before = the_fight(scene)
    others = [each for each in before.order if each != name]
    at = others.index(follower)
    scene.fight = replace(before, order=(*others[:at], name, *others[at:]))
    keep_places(scene, before, scene.fight, name)


def cut_in(scene: Play, work: Resolution, _step: Step[Character]) -> None:
    """Ruling: the enemies whom the actor would overtake move up as well, since they still act first."""
    name, ally, fight, title = work.me, work.other, the_fight(scene), routines.title_of(scene, work)
    party = [each for each in fight.order if scene[each].foe == scene[name].foe and scene[each].status != "dead"]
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


def lend(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Only what the actor is proficient in can be taught to another, who then has the teacher as its source."""
    edition, category, is_taught = LIBRARY.of(scene[work.me]), work.pick, step.to != "me"
    price = step.amount.number(circumstances(scene, work), work.effect) if step.amount else 0
    every = ((key, facts_of(edition, key, FlowActionFacts)) for key in edition.book.keys_of("flow_action"))
    fitting = (key for key, facts in every if facts and (facts.category, facts.flow) == (category, price))
    if (key := next(fitting, None)) is None:
        raise Refusal(f"The {spoken(category).title()} category has no Flow Action for {price} Flow. Pick another.")
    if is_taught and not proficiencies.has(scene[work.me], category):
        scene.forbid(f"{work.me} has no {spoken(category).title()} proficiency. Pick another category.")
    text = f"{{{step.to if is_taught else 'name'}}} may use {edition.book[key].name}."
    routines.apply(scene, work, replace(step, amount=None, pick=key, text=text, source="me" if is_taught else None))


STEPS = {
    "enter": enter,
    "recall": recall,
    "pick_type": pick_type,
    "near": near,
    "cut_in": cut_in,
    "lend": lend,
}
