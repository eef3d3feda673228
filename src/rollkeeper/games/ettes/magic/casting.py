"""Magic, "Casting a Spell": the Spellcasting roll, and the spell taking effect on each of its targets."""

from collections.abc import Sequence

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Attempt, Resolution
from rollkeeper.core.abilities.routines import title_of
from rollkeeper.core.abilities.triggers import circumstances, fire, run_steps
from rollkeeper.core.bearing import use_up
from rollkeeper.core.board.movement import answer_in
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.sides import are_opposed
from rollkeeper.core.unseen import is_unseen
from rollkeeper.core.words import counted, listed
from rollkeeper.dice.events import Happening
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import CRITICAL_UP_TO, Level, level_in, outcome_tags
from rollkeeper.games.ettes.contests import make_check
from rollkeeper.games.ettes.magic import sustaining, zones
from rollkeeper.games.ettes.magic.on_the_map import lay_out
from rollkeeper.games.ettes.magic.spell_notes import (
    DIE_STEPS_NOTE,
    FIRST,
    casting_tags,
    hold,
    notes_among,
    noting,
    ongoing_notes,
    rider_notes,
)
from rollkeeper.games.ettes.magic.spell_steps import follow_harm, roll_ahead, struck, use_up_bonuses
from rollkeeper.games.ettes.magic.spells import Casting, Declared, casting_in, facts_of_spell, mana, row_of, spell_in
from rollkeeper.games.ettes.magic.turned_spells import for_the_other
from rollkeeper.games.ettes.movement import provocation
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.provoking import provoke
from rollkeeper.games.ettes.words.spell_entries import GIVING, NOTED, SpellFacts, tie_of

COUNTERED, REDIRECTED, LEAPING, SPARING = "countered", "redirected", "leaping spell", "sparing spell"
"""Triggers put these on a caster: to stop a spell, or to make their source its target, one more, or none."""
TURNED = "turned spell"
"""The sources of these take the place of all of its targets."""
_SPENT = ("spell_die_steps", "spell_whole", "spell_healing", "spell_deals_pick", "spell_rolls_twice", "spell_maximized")


def cast(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The step `cast`. The spell has been paid for, so a failure loses its AP and its mana."""
    name, (attempt, spell) = work.me, _spell_of(scene, work)
    usual = Declared(mana=mana(scene[name]) + spell.mana)
    declared = attempt.details if isinstance(attempt.details, Declared) else usual
    row = attempt.tier or row_of(scene[name], spell, scene.rules)
    work.effect = replace(work.effect, tier=max(1, LIBRARY.total("spell_row", row, circumstances(scene, work)).value))
    carriers = dict(work.extras.carriers) | {attempt.action: work.effect}
    work.extras = replace(work.extras, carriers=tuple(carriers.items()))
    work.tags |= {f"mana_paid={max(0, declared.mana - mana(scene[name]))}"}
    work.tags |= set() if attempt.others else {"one_target"}
    told_of = () if "random" in work.tags or attempt.covers else attempt.targets
    _tell(scene, work, f"{name} casts {title_of(scene, work)}", "on", told_of)
    _provoke(scene, work)
    fire(scene, "casts", name, work.other, work.tags, extras=work.extras)
    targets = _aimed_at(scene, work, attempt)
    if turned := [signal.source for signal in _signals(scene, name, TURNED) if signal.source]:
        targets, work.other, step = turned, turned[0], for_the_other(step) if "self" in work.tags else step
    if _signals(scene, name, COUNTERED) or scene[name].status != "up":
        work.tags |= {"failed"}
        work.result = {"level": Level.FAILURE.key, "cast": False}
        _tell(scene, work, f"{name}'s {title_of(scene, work)} is lost")
    elif not _roll(scene, work, declared):
        _tell(scene, work, f"{name}'s {title_of(scene, work)} fizzles")
    else:
        told = work.tags | casting_tags(work, LIBRARY.of(scene[name]))
        fire(scene, "spell_works", name, work.other, told, extras=work.extras)
        if cause := LIBRARY.why("spell_stored", circumstances(scene, work)):
            _store(scene, work, cause.label, targets)
        else:
            take_effect(scene, work, step, targets, declared)


def _roll(scene: Play, work: Resolution, declared: Declared) -> bool:
    """The face of the die is read only where the level cannot tell whether it was a critical by itself."""
    caster, other = scene[work.me], scene.creatures.get(work.other or "")
    if "mapped" in work.tags and is_unseen(scene, work.other):
        other = None
    situation = replace(declared.situation, tags=work.tags, other=other, extras=work.extras)
    is_widened = bool(LIBRARY.applying("critical_range", situation.of(caster, "spellcasting")))
    rolled = make_check(scene, work.me, "spellcasting", situation, "cast", with_roll=is_widened)
    work.extras = rolled.situation.extras
    work.tags |= outcome_tags(rolled.level, rolled.passed) | {f"with:{key}" for key in work.extras.riders}
    was_critical = "critical" in rolled.seen if rolled.changed_by else rolled.level is Level.CRITICAL
    if was_critical if rolled.roll is None else rolled.roll <= CRITICAL_UP_TO:
        work.tags |= {"natural_critical"}
    work.result = {"level": rolled.level.key, "cast": rolled.passed}
    return rolled.passed


def _spell_of(scene: Play, work: Resolution) -> tuple[Attempt, SpellFacts]:
    spell = facts_of_spell(LIBRARY.of(scene[work.me]), work.attempt.action) if work.attempt else None
    if work.attempt is None or spell is None:
        raise Refusal(f"{title_of(scene, work)} has the step cast, but it is no spell. Correct it.")
    return work.attempt, spell


def _tell(scene: Play, work: Resolution, what: str, preposition: str = "", targets: Sequence[str] = ()) -> None:
    if scene.dice.logs:
        others = [scene[name] for name in targets if name != work.me]
        whom = f" {preposition} {listed(targets)}" if others else ""
        scene.dice.announce(f"{what}{whom}.", scene[work.me], *others, kind=Happening.ACTION)


def _provoke(scene: Play, work: Resolution) -> None:
    """A spell with a range or a shape provokes those who threaten its caster."""
    answer = answer_in(work.tags)
    if ("fighting" not in work.tags and answer != "take") or work.tags & {"touch", "self", "unprovoking"}:
        return
    now = circumstances(scene, work)
    if (cause := provocation(now)) is None or cause.amount:
        if work.tags.isdisjoint(("on_map", "banded")):
            scene.dice.say(f"That provokes a Reaction Attack from any enemy who threatens {work.me}.", now.me)
        provoke(scene, work.me, answer)
    else:
        with scene.dice.because_of(cause.label, secret=cause.secret):
            line = "That provokes no Reaction Attack"
            scene.dice.say(f"{line}, by {cause.label}.", now.me, public=f"{line}.")
    use_up(scene, circumstances(scene, work), ("provokes", "unprovoking"), rolls=False)


def _signals(scene: Play, name: str, label: str) -> list[Effect]:
    """Take from the caster the effects by which triggers have changed this spell."""
    caster = scene[name]
    if found := [effect for effect in caster.effects if effect.label == label]:
        scene.put(replace(caster, effects=tuple(effect for effect in caster.effects if effect not in found)))
    return found


def _aimed_at(scene: Play, work: Resolution, attempt: Attempt) -> list[str]:
    """Ruling: a spell that is redirected has its new target in place of its first. A burst spares its caster."""
    for signal in _signals(scene, work.me, REDIRECTED):
        if attempt.target and signal.source:
            work.other = signal.source
    spared = {signal.source for signal in _signals(scene, work.me, SPARING)}
    if LIBRARY.of(scene[work.me])[attempt.action].area == "burst" and "hostile" in work.tags:
        spared.add(work.me)
    if "enemies_only" in work.tags:
        spared.update(name for name in attempt.targets if not are_opposed(scene[name], scene[work.me]))
    named = dict.fromkeys([work.other, *attempt.others]) if work.other else ()
    return [name for name in named if name not in spared]


def with_ongoing_riders(scene: Play, work: Resolution, steps: Sequence[Step[Character]]) -> Sequence[Step[Character]]:
    """A spell's steps, whose effects note it, and the riders that bear on its later damage too."""
    notes = ongoing_notes(work, LIBRARY.of(scene[work.me]))
    if die_steps := LIBRARY.total("spell_die_steps", 0, circumstances(scene, work)).value:
        notes |= {f"{DIE_STEPS_NOTE}{die_steps}"}
    work.tags |= notes
    return noting(steps, [*notes, FIRST, f"action:{spell_in(work.tags)}"])


def take_effect(
    scene: Play, work: Resolution, step: Step[Character], targets: Sequence[str], declared: Declared
) -> None:
    """All that follows a successful roll, whose level is among the tags. `step` is the spell's `cast`."""
    name, (attempt, spell), level = work.me, _spell_of(scene, work), level_in(work.tags)
    reached, casting = struck(scene, work, targets, level, declared), Casting()
    work.other, key = next(iter(reached), None), attempt.action
    work.attempt = replace(attempt, target=work.other, others=tuple(reached[1:]), details=casting)
    is_freed = spell.sustained and spell.critical_lasts and level is Level.CRITICAL
    if spell.sustained:
        if not is_freed:
            sustaining.make_room(scene, name)
        sustaining.take_up(scene, name, key)
        if not any(each.do in GIVING for each in LIBRARY.of(scene[name])[key].all_steps()):
            notes = (*sorted(work.tags.intersection(NOTED)), f"action:{key}")
            bare = Effect(work.effect.label, tied=tie_of(key), tier=work.effect.tier, notes=notes)
            scene.put(scene.game.begin_effect(scene, scene[name], bare))
    run_steps(scene, work, with_ongoing_riders(scene, work, zones.in_new_zone(step.steps, scene[name])))
    if is_freed:
        sustaining.set_free(scene, name, key, spell.critical_lasts)
    if casting.dealt:
        use_up_bonuses(scene, circumstances(scene, work))
    use_up(scene, circumstances(scene, work), _SPENT, rolls=False)


def affect(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The step `affect`: a spell's dice, and then each target's own steps and its check to sustain."""
    follow_harm(scene, work)
    targets, casting = list(work.attempt.targets if work.attempt else ()), casting_in(work) or Casting()
    named, main = len(targets), LIBRARY.total("targets", 1, circumstances(scene, work)).value

    def on(place: int) -> Resolution:
        marks = {FIRST: place == 0, "leapt": place >= named, "further": main <= place < named}
        return replace(work, other=targets[place], tags=work.tags.union(filter(marks.get, marks)), amount=0)

    _leap(scene, work, targets)
    if step.steps and not targets and "area" in work.tags and not (work.attempt and work.attempt.covers):
        scene.dice.say(f"Nobody was named as within {title_of(scene, work)}.", scene[work.me])
    for each in step.steps:
        roll_ahead(scene, [on(place) for place in range(len(targets))], each)
    for place, target in enumerate(targets):
        if target in scene.creatures:
            own = on(place)
            run_steps(scene, own, step.steps)
            follow_harm(scene, own)
            if target in scene.creatures:
                dealt = casting.dealt.get(target, 0)
                fire(scene, "affects", work.me, target, own.tags, dealt, extras=work.extras)
                fire(scene, "is_affected", target, work.me, own.tags, dealt)
            _leap(scene, work, targets)


def _leap(scene: Play, work: Resolution, targets: list[str]) -> None:
    sources = (signal.source for signal in _signals(scene, work.me, LEAPING))
    new = [name for name in sources if name and name not in targets]
    targets += [name for name in struck(scene, work, new, level_in(work.tags), Declared()) if name not in targets]


def _store(scene: Play, work: Resolution, label: str, targets: Sequence[str]) -> None:
    """The spell waits in the effect of this label, with its other riders."""
    name, edition = work.me, LIBRARY.of(scene[work.me])
    rounds = LIBRARY.total("spell_delay", 0, circumstances(scene, work)).value
    riders = rider_notes(work, (key for key in work.extras.riders if edition[key].label != label))
    notes = notes_among([*work.tags, *riders, f"choice:{work.pick}"])
    wait = f" for {counted(rounds, 'round')}" if rounds else ""
    _tell(scene, work, f"{name} holds {title_of(scene, work)} back{wait} with {edition.name_of(label)}")
    holder = Effect(label, tier=work.effect.tier, amount=rounds, pick=spell_in(work.tags), notes=notes)
    lay_out(scene, work, hold(scene, name, holder, targets), f"{title_of(scene, work)}, held back", covert=True)
    work.attempt = work.attempt and replace(work.attempt, covers=frozenset())


STEPS = {"cast": cast, "affect": affect}
