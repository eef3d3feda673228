"""The Witch's steps: curses that are copied and moved from one creature to another, and blood magic."""

from functools import partial

from msgspec.structs import replace

from rollkeeper.core.abilities.control import company
from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.nearness import everyone_among, is_near, is_within
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.routines import amount_of, title_of
from rollkeeper.core.abilities.triggers import circumstances
from rollkeeper.core.bearing import end_where
from rollkeeper.core.creature import shows
from rollkeeper.core.durations import rounds_from
from rollkeeper.core.effects import Effect
from rollkeeper.core.offers import about, asked
from rollkeeper.core.sides import are_opposed
from rollkeeper.core.words import in_hexes, spoken
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_ONLY, Purpose
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.magic import sustaining
from rollkeeper.games.ettes.magic.spell_notes import put_beside
from rollkeeper.games.ettes.magic.spells import spell_in
from rollkeeper.games.ettes.persistent import afflict
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.words.curses import novice_spells_on, spells_on, sustained_on, under_way
from rollkeeper.games.ettes.words.spell_entries import tie_of


def _targets(work: Resolution) -> tuple[str, ...]:
    return work.attempt.targets if work.attempt else ()


def give_copy(scene: Play, work: Resolution, name: str, effect: Effect, origin: Character) -> None:
    """A copy of an effect of the `origin`, with the persistent damage that hangs on it there."""
    victim = scene[name]
    if victim.status == "dead" or (copy := scene.game.admitted(scene, work, victim, effect)) is None:
        return
    seen = victim if shows(victim, copy, scene.game.known_conditions) else GM_ONLY
    scene.dice.announce(f"{name} gains {copy.label}.", victim, seen, kind=Happening.EFFECT_BEGINS)
    scene.put(scene.game.begin_effect(scene, victim, copy))
    for each in origin.persistent:
        if each.tied == copy.label:
            scene.put(afflict(scene[name], each, scene.dice))


def refuse(scene: Play, work: Resolution, step: Step[Character]) -> None:
    scene.forbid(step.text.format_map(work.blanks()))


def sacrifice(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Ruling: neither temporary HP nor any reduction softens it, and it calls for no check to sustain a spell."""
    payer, amount = scene[work.me], amount_of(scene, work, step)
    if amount >= payer.hp:
        scene.forbid(f"{title_of(scene, work)} would cost {amount} HP, and {payer.name} must keep 1. Give less.")
    paid = min(amount, payer.hp - 1)
    line = f"{payer.name} gives up {paid} HP (now {payer.hp - paid}/{payer.max_hp} HP)."
    scene.dice.tell(Happening.PAYMENT, line, payer, amount=paid)
    scene.put(scene.game.recompute(scene, payer, replace(payer, hp=payer.hp - paid)))


def infect(scene: Play, work: Resolution, step: Step[Character]) -> None:
    carrier = scene[work.me]
    if work.other and (effect := next((each for each in carrier.effects if each.label == step.effect), None)):
        give_copy(scene, work, work.other, effect, carrier)


def switch(scene: Play, work: Resolution, step: Step[Character]) -> None:
    name = work.other or work.me
    for effect in (each for each in spells_on(scene[name], work.me) if each.label == step.effect):
        bearer, pick = scene[name], next(each for each in step.picks if each != effect.pick)
        scene.dice.announce(f"{effect.label.capitalize()} now bears on {name}'s {spoken(pick)}.", bearer)
        scene.put(replace(bearer, effects=tuple(replace(e, pick=pick) if e == effect else e for e in bearer.effects)))


def spread(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """With nobody to ask which of several spells, it is the latest. On a map, a critical reaches `within` further."""
    caster, (first, *others) = scene[work.me], _targets(work) or ("",)
    if not first or not (curses := {each.label: each for each in novice_spells_on(scene[first], caster)}):
        return
    label = list(curses)[-1]
    if len(curses) > 1:
        purpose = Purpose(f"choose:{work.effect.label}", f"{title_of(scene, work)}: which spell")
        label = asked(caster, purpose, dict.fromkeys(curses, ""), label, scene.dice)
    curse = curses[label]
    if "sustained" in curse.notes and step.count:
        rounds = step.count.number(circumstances(scene, work), work.effect)
        curse = replace(curse, tied="", timer=rounds_from(scene.turn, rounds))
    if "mapped" in work.tags and "critical" in work.tags and step.within:
        around = replace(step, among="enemies", around="other")
        near = (name for name in company(scene, work, around) if is_near(scene, work, around, name))
        others = [name for name in dict.fromkeys([*others, *near]) if name != first]
    if not others and "mapped" in work.tags:
        scene.dice.say(f"No enemy is near {first}, so {label} spreads to nobody.", GM_ONLY)
    elif not others:
        scene.dice.say(f"Nobody was named after {first}, so {label} spreads to nobody.", GM_ONLY)
    for name in (each for each in others if are_opposed(scene[each], caster)):
        give_copy(scene, work, name, curse, scene[first])


def pass_on(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Ruling: all the spells on one victim go to one enemy, who is the first in the order if nobody is there to ask."""
    enemies = company(scene, work, replace(step, among="enemies"))
    if not work.other or not (heirs := [name for name in enemies if name != work.other and scene[name].status == "up"]):
        return
    hexes = step.within.number(circumstances(scene, work), work.effect) if step.within else 1
    words = f"{title_of(scene, work)}: to whom within {in_hexes(hexes)} of {work.other}"
    purpose, victim = Purpose(f"name:{work.effect.label}", words), scene[work.other]
    with about(scene, work.effect.label, scene[work.me], work.other):
        heir = asked(scene[work.me], purpose, dict.fromkeys(heirs, ""), heirs[0], scene.dice)
    curses = sustained_on(victim, scene[work.me])
    for curse in curses:
        give_copy(scene, work, heir, curse, victim)
    scene.put(end_where(scene, scene[victim.name], curses.__contains__))


def keep_loose(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Each keeper's first pick is the spell's label, and its amount the rounds that the spell had left, if any."""
    for curse in sustained_on(scene[work.other], scene[work.me]) if work.other else ():
        pick, rounds = ",".join([curse.label, *curse.picks]), curse.timer.rounds if curse.timer else 0
        keeper = Effect(step.effect, source=work.other, tier=curse.tier, amount=rounds, pick=pick, notes=curse.notes)
        put_beside(scene, work.me, replace(keeper, timer=rounds_from(scene.turn, 1)))


def take_up_loose(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The spells are sustained again, as far as their caster has room."""
    caster = scene[work.me]
    keepers = [each for each in caster.effects if each.label == step.effect and each.picks]
    if step.within and work.other:
        keepers = _within_range(scene, work, keepers, work.other, step.within.number(circumstances(scene, work)))
    scene.put(replace(caster, effects=tuple(each for each in caster.effects if each not in keepers)))
    for keeper in keepers if work.other else ():
        (label, *picks), key = keeper.picks, spell_in(keeper.notes)
        timer = rounds_from(scene.turn, keeper.amount) if keeper.amount else None
        curse = replace(keeper, label=label, pick=",".join(picks), amount=0, timer=timer)
        sustaining.make_room(scene, work.me)
        sustaining.take_up(scene, work.me, key)
        give_copy(scene, work, work.other or "", replace(curse, source=work.me, tied=tie_of(key)), scene[work.me])


def _within_range(scene: Play, work: Resolution, keepers: list[Effect], heir: str, hexes: int) -> list[Effect]:
    """Those whose source, on whom the spell was, fell near enough to the heir. The GM can force all of them."""
    near = [each for each in keepers if is_within(scene, work.me, each.source or heir, heir, hexes) is not False]
    if keepers and not near:
        where = f"within {in_hexes(hexes)} of {keepers[0].source}"
        scene.forbid(f"{heir} is out of range: a spell passes only to an enemy {where}. Name another.")
    return near or keepers


def lodge(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The holder's first pick is the spell's label, and the rest are the spell's own."""
    if not work.other or not (curses := sustained_on(carrier := scene[work.other], scene[work.me])):
        return
    curse = curses[-1]
    rest = replace(carrier, effects=tuple(each for each in carrier.effects if not _is_alike(curse, each)))
    scene.put(scene.game.recompute(scene, carrier, rest))
    holder = replace(curse, label=step.effect, pick=",".join([curse.label, *curse.picks]))
    line = f"{carrier.name} only carries {curse.label}, which bears on the enemies who are named as beside it."
    scene.dice.announce(line, carrier, kind=Happening.EFFECT_BEGINS)
    scene.put(scene.game.begin_effect(scene, scene[work.me], holder))


def _is_alike(curse: Effect, effect: Effect) -> bool:
    """Whether it came from the same casting."""
    return (effect.source, effect.tied) == (curse.source, curse.tied)


def surround(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """It bears on those who are named or, with `among`, on those whom the map shows there. It ends for the rest."""
    caster, named = scene[work.me], list(_targets(work))
    nearness = {name: is_near(scene, work, step, name) for name in everyone_among(scene, work, step) if step.among}
    unplaced = [name for name, is_there in nearness.items() if is_there is None]
    named += [name for name, is_there in nearness.items() if is_there]
    for holder in (each for each in caster.effects if each.label == step.effect and each.source in (None, caster.name)):
        curse = replace(holder, source=caster.name)
        if holder.picks:
            label, *picks = holder.picks
            curse = replace(curse, label=label, pick=",".join(picks), tied=f"{holder.label}:{label}")
        is_copy = partial(_is_copy, curse)
        for name in [each.name for each in scene.bearers() if each.name not in (*named, *unplaced, caster.name)]:
            scene.put(end_where(scene, scene[name], is_copy))
        for name in named:
            if are_opposed(scene[name], caster) and not any(map(is_copy, scene[name].effects)):
                give_copy(scene, work, name, curse, caster)


def _is_copy(curse: Effect, effect: Effect) -> bool:
    return effect.label == curse.label and _is_alike(curse, effect)


def tap(scene: Play, work: Resolution, step: Step[Character]) -> None:
    steps = (each for ability in under_way(circumstances(scene, work)) for each in ability.all_steps())
    kinds = {each.type for each in steps if each.do == "persistent"}
    if work.other and (found := [each.type for each in scene[work.other].persistent if each.type in kinds]):
        effect = Effect(step.effect, source=work.me, pick=",".join(found))
        scene.put(scene.game.begin_effect(scene, scene[work.other], effect))


STEPS = {
    step.__name__: step
    for step in (refuse, sacrifice, infect, switch, spread, pass_on, keep_loose, take_up_loose, lodge, surround, tap)
}
