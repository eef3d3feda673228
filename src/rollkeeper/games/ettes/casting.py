"""Magic, "Casting a Spell": the Spellcasting roll, and the spell taking effect on each of its targets."""

from collections.abc import Sequence

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Attempt, Resolution
from rollkeeper.core.abilities.routines import title_of
from rollkeeper.core.abilities.triggers import circumstances, fire, run_steps
from rollkeeper.core.bearing import use_up
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import listed
from rollkeeper.dice.events import Happening
from rollkeeper.games.ettes import sustaining
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Level, outcome_tags
from rollkeeper.games.ettes.contests import make_check
from rollkeeper.games.ettes.movement import provocation
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.spell_steps import follow_harm, is_immune, roll_ahead, struck, use_up_bonuses
from rollkeeper.games.ettes.spells import Casting, Declared, facts_of_spell, level_in, row_of
from rollkeeper.games.ettes.words.spell_entries import SpellFacts, tie_of

COUNTERED, REDIRECTED, LEAPING, AWAITING = "countered", "redirected", "leaping spell", "awaiting spell"
"""Triggers put the first three on a caster, to stop a spell, to send it to their source, or to add that as a target."""
_KEPT = ("level", "tier", "heightened", "pick", "with", "critical", "passed")


def cast(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The step `cast`. The spell has been paid for, so a failure loses its AP and its mana."""
    name, (attempt, spell) = work.me, _spell_of(scene, work)
    work.effect = replace(work.effect, tier=attempt.tier or row_of(scene[name], spell, scene.rules))
    work.extras = replace(
        work.extras, carriers=tuple((dict(work.extras.carriers) | {attempt.action: work.effect}).items())
    )
    _tell(scene, work, f"{name} casts {title_of(scene, work)}", "on", attempt.targets)
    _tell_provocation(scene, work)
    fire(scene, "casts", name, work.other, work.tags, extras=work.extras)
    targets = _aimed_at(scene, work, attempt)
    if _signals(scene, name, COUNTERED) or scene[name].status != "up":
        work.tags |= {"failed"}
        work.result = {"level": Level.FAILURE.key, "cast": False}
        _tell(scene, work, f"{name}'s {title_of(scene, work)} is lost")
        return
    declared = attempt.details if isinstance(attempt.details, Declared) else Declared()
    situation = replace(
        declared.situation, tags=work.tags, other=scene.creatures.get(work.other or ""), extras=work.extras
    )
    rolled = make_check(scene, name, "spellcasting", situation, "cast")
    work.extras = rolled.situation.extras
    work.tags |= outcome_tags(rolled.level, rolled.passed) | {f"with:{key}" for key in work.extras.riders}
    work.result = {"level": rolled.level.key, "cast": rolled.passed}
    if not rolled.passed:
        _tell(scene, work, f"{name}'s {title_of(scene, work)} fizzles")
        return
    fire(scene, "spell_works", name, work.other, work.tags, extras=work.extras)
    if cause := LIBRARY.why("spell_stored", circumstances(scene, work)):
        _store(scene, work, cause.label, targets)
    else:
        take_effect(scene, work, step, targets, declared)


def _spell_of(scene: Play, work: Resolution) -> tuple[Attempt, SpellFacts]:
    spell = work.attempt and facts_of_spell(LIBRARY.of(scene[work.me]), work.attempt.action)
    if work.attempt is None or spell is None:
        raise Refusal(f"{title_of(scene, work)} has the step cast, but it is no spell. Correct it.")
    return work.attempt, spell


def _tell(scene: Play, work: Resolution, what: str, preposition: str = "", targets: Sequence[str] = ()) -> None:
    if scene.dice.logs:
        others = [scene[name] for name in targets if name != work.me]
        whom = f" {preposition} {listed(targets)}" if others else ""
        scene.dice.announce(f"{what}{whom}.", scene[work.me], *others, kind=Happening.ACTION)


def _tell_provocation(scene: Play, work: Resolution) -> None:
    """A spell with a range or a shape provokes those who threaten its caster."""
    if "fighting" not in work.tags or work.tags & {"touch", "self", "unprovoking"}:
        return
    now = circumstances(scene, work)
    if (cause := provocation(now)) is None or cause.amount:
        scene.dice.say(f"That provokes a Reaction Attack from any enemy who threatens {work.me}.", now.me)
    else:
        with scene.dice.because_of(cause.label, secret=cause.secret):
            line = "That provokes no Reaction Attack"
            scene.dice.say(f"{line}, by {cause.label}.", now.me, public=f"{line}.")
    use_up(scene, now, ("provokes", "unprovoking"), rolls=False)


def _signals(scene: Play, name: str, label: str) -> list[Effect]:
    """Take from the caster the effects by which triggers have changed this spell."""
    caster = scene[name]
    if found := [effect for effect in caster.effects if effect.label == label]:
        scene.put(replace(caster, effects=tuple(effect for effect in caster.effects if effect not in found)))
    return found


def _aimed_at(scene: Play, work: Resolution, attempt: Attempt) -> tuple[str, ...]:
    """Ruling: a spell that is redirected has its new target in place of its first."""
    for signal in _signals(scene, work.me, REDIRECTED):
        if attempt.target and signal.source:
            work.other = signal.source
    return tuple(dict.fromkeys([work.other, *attempt.others])) if work.other else ()


def take_effect(
    scene: Play, work: Resolution, step: Step[Character], targets: Sequence[str], declared: Declared
) -> None:
    """All that follows a successful roll, whose level is among the tags. `step` is the spell's `cast`."""
    name, (attempt, spell), level = work.me, _spell_of(scene, work), level_in(work.tags) or Level.NORMAL
    reached = struck(scene, work, targets, level, declared)
    work.other, key = next(iter(reached), None), attempt.action
    work.attempt = replace(attempt, target=work.other, others=tuple(reached[1:]), details=Casting())
    is_freed = spell.sustained and spell.critical_lasts and level is Level.CRITICAL
    if spell.sustained:
        if not is_freed:
            sustaining.make_room(scene, name)
        sustaining.take_up(scene, name, key)
        if not any(each.do in ("apply", "summon") for each in LIBRARY.of(scene[name])[key].all_steps()):
            bare = Effect(work.effect.label, tied=tie_of(key), tier=work.effect.tier, notes=kept_tags(work.tags))
            scene.put(scene.game.begin_effect(scene, scene[name], bare))
    run_steps(scene, work, step.steps)
    if is_freed:
        sustaining.set_free(scene, name, key, spell.critical_lasts)
    if "damaging" in work.tags:
        use_up_bonuses(scene, circumstances(scene, work))
    use_up(scene, circumstances(scene, work), _SPENT, rolls=False)


_SPENT = ("spell_die_steps", "spell_whole", "spell_healing", "spell_deals_pick", "spell_rolls_twice", "spell_maximized")


def affect(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The step `affect`: a spell's dice, and then each target's own steps and its check to sustain."""
    follow_harm(scene, work)
    targets = list(work.attempt.targets if work.attempt else ())
    named = len(targets)

    def on(place: int) -> Resolution:
        marks = {"first_target"} if place == 0 else {"leapt"} if place >= named else set()
        return replace(work, other=targets[place], tags=work.tags | marks, amount=0)

    _leap(scene, work, targets)
    for each in step.steps:
        roll_ahead(scene, [on(place) for place in range(len(targets))], each)
    for place, target in enumerate(targets):
        if target in scene.creatures:
            own = on(place)
            run_steps(scene, own, step.steps)
            follow_harm(scene, own)
            if target in scene.creatures:
                fire(scene, "affects", work.me, target, own.tags, own.amount, extras=work.extras)
                fire(scene, "is_affected", target, work.me, own.tags, own.amount)
            _leap(scene, work, targets)


def _leap(scene: Play, work: Resolution, targets: list[str]) -> None:
    for signal in _signals(scene, work.me, LEAPING):
        if signal.source and signal.source not in targets and not is_immune(scene, work, signal.source):
            targets.append(signal.source)


def kept_tags(tags: frozenset[str]) -> tuple[str, ...]:
    """Those of a casting that a spell needs to take effect later."""
    return tuple(sorted(tag for tag in tags if tag.partition(":")[0] in _KEPT))


def _store(scene: Play, work: Resolution, label: str, targets: Sequence[str]) -> None:
    """The spell waits in the effect of this label, and its targets are marked."""
    name, edition, (attempt, _) = work.me, LIBRARY.of(scene[work.me]), _spell_of(scene, work)
    rounds = LIBRARY.total("spell_delay", 0, circumstances(scene, work)).value
    storing = {f"with:{key}" for key in work.extras.riders if edition[key].label == label}
    notes = kept_tags(work.tags - storing)
    holder = Effect(label, tier=work.effect.tier, amount=rounds, pick=attempt.action, notes=notes)
    _tell(scene, work, f"{name} holds {title_of(scene, work)} back with {edition.name_of(label)}")
    scene.put(scene.game.begin_effect(scene, scene[name], holder))
    for target in targets:
        scene.put(scene.game.begin_effect(scene, scene[target], Effect(AWAITING, source=name, tied=label)))


STEPS = {"cast": cast, "affect": affect}
