"""The steps that work on spells themselves: keeping one for later, reshaping it, sending it astray, dispelling it."""

from msgspec.structs import replace

from rollkeeper.core.abilities.control import company
from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Attempt, Resolution
from rollkeeper.core.abilities.routines import apply, title_of
from rollkeeper.core.abilities.triggers import circumstances, deeper, run_steps
from rollkeeper.core.abilities.vocabulary import Extras
from rollkeeper.core.bearing import end_where
from rollkeeper.core.effects import Effect
from rollkeeper.core.offers import asked
from rollkeeper.core.paying import table_facts
from rollkeeper.core.ties import let_go, with_picks
from rollkeeper.core.words import counted, listed
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_ONLY, Purpose
from rollkeeper.dice.readings import Pool
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.casting import AWAITING, kept_tags, take_effect
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.checks import Level, outcome_tags
from rollkeeper.games.ettes.contests import hold_against
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skill_checks import PLAIN
from rollkeeper.games.ettes.skills import divide
from rollkeeper.games.ettes.spells import Declared, facts_of_spell, known_spells, level_in, row_of
from rollkeeper.games.ettes.sustaining import EARLIER
from rollkeeper.games.ettes.words.spell_entries import SUSTAINING

_NOTHING = "nothing"
_SHAPE_DIVISORS = {("line", "cone"): 2, ("line", "blast"): 3, ("cone", "blast"): 2}


def _spell_in(work: Resolution) -> str:
    return next((tag.removeprefix("action:") for tag in work.tags if tag.startswith("action:")), "")


def storable(caster: Character, highest: int, but: str) -> list[str]:
    return [key for key, spell in known_spells(caster).items() if spell.mana <= highest and key != but]


def store_spell(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """With a `count` the caster picks a spell whose tier is at most the `amount`, and the effect keeps so many."""
    giving = Step("apply", effect=step.effect, lasts=step.lasts, double=step.double)
    if not (step.count and step.amount):
        apply(scene, work, replace(giving, pick=_spell_in(work), tags=frozenset(kept_tags(work.tags))))
        return
    now, title = circumstances(scene, work), title_of(scene, work)
    options, pick = storable(now.me, step.amount.number(now, work.effect), _spell_in(work)), work.pick
    if pick and pick not in options:
        scene.dice.say(f"{title} cannot hold {LIBRARY.of(now.me).name_of(pick)}.", now.me)
    if pick not in options:
        purpose = Purpose(f"store:{work.effect.label}", f"{title}: which spell")
        pick = asked(now.me, purpose, dict.fromkeys([*options, _NOTHING], ""), _NOTHING, scene.dice) if options else ""
    kept = [each for effect in now.me.effects if effect.label == step.effect for each in effect.picks]
    picks = [*kept, pick] if pick in options else kept
    apply(scene, work, replace(giving, pick=",".join(picks[-step.count.number(now, work.effect) :])))


def release_spell(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """It goes to those named now, or else to those for whom it was cast. One never rolled is a normal success."""
    name, edition, label = work.me, LIBRARY.of(scene[work.me]), step.effect or work.effect.label
    holder = next((effect for effect in scene[name].effects if effect.label == label and effect.pick), None)
    if holder is None:
        return
    key = holder.picks[0]
    if holder.picks[1:]:
        purpose = Purpose(f"release:{label}", f"{edition.name_of(label)}: which spell")
        key = asked(scene[name], purpose, dict.fromkeys(holder.picks, ""), key, scene.dice)
    targets = (work.attempt and work.attempt.targets) or company(
        scene, work, Step("each", among="bound", effect=AWAITING)
    )
    others = holder.picks
    others.remove(key)
    scene.put(with_picks(scene[name], holder, others))
    if spell := facts_of_spell(edition, key):
        is_rolled = level_in(frozenset(holder.notes)) is not None
        tier = holder.tier if is_rolled else row_of(scene[name], spell, scene.rules)
        notes = frozenset(holder.notes) if is_rolled else outcome_tags(Level.NORMAL, True)
        with deeper(scene, label):
            _set_off(scene, work, replace(holder, label=edition[key].label, pick=key, tier=tier), notes, list(targets))


def _set_off(scene: Play, work: Resolution, held: Effect, notes: frozenset[str], targets: list[str]) -> None:
    """The spell keeps its riders, and the action that lets it go counts as one more."""
    name, spell = work.me, LIBRARY.of(scene[work.me])[held.pick]
    noted = {
        kind: [tag.partition(":")[2] for tag in sorted(notes) if tag.startswith(kind)] for kind in ("with", "pick")
    }
    pick = ",".join(noted["pick"]) or next(iter(spell.picks), "")
    carrier = Effect(spell.label, id=-1, tier=held.tier, pick=pick)
    riders = (*noted["with"], *filter(None, [work.extras.action]))
    tags = spell.tags.union(
        notes, table_facts(scene, name).tags, [f"action:{spell.key}"], [f"pick:{pick}"] if pick else []
    )
    extras = Extras(riders, action=spell.key, carriers=((spell.key, carrier),))
    targets = (
        [] if spell.target == "none" else targets[: None if spell.target == "several" or work.attempt is None else 1]
    )
    attempt = Attempt(name, spell.key, next(iter(targets), None), pick=pick or None, others=tuple(targets[1:]))
    on = f" on {listed(targets)}" if targets else ""
    about = [scene[each] for each in (name, *targets)]
    scene.dice.announce(f"{name}'s {spell.name} takes effect{on}.", *about, kind=Happening.ACTION)
    own = Resolution(name, attempt.target, tags, carrier, name, 0, extras, attempt, pick=pick)
    take_effect(scene, own, spell.steps[0], targets, Declared())


def by_lot(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """With the tag `leapt`, the lot is among those who are not the other already. One alone needs no die."""
    names = [name for name in company(scene, work, step) if name != work.other or "leapt" not in step.tags]
    if not names:
        return
    place = 1
    if names[1:]:
        scene.dice.say(f"The lot for {title_of(scene, work)} is among {listed(names)}, in that order.", GM_ONLY)
        purpose = Purpose(f"lot:{work.effect.label}", f"lot for {title_of(scene, work)}")
        place = scene.dice.read(Pool(1, len(names)), scene[work.me], purpose)
    run_steps(scene, replace(work, other=names[place - 1], third=work.other), step.steps)


def reshaped(shape: str, size: int, wanted: str) -> int:
    """Sorcerer, "Spell Shaping".

    >>> reshaped("line", 8, "cone"), reshaped("line", 8, "blast"), reshaped("blast", 3, "line")
    (4, 3, 9)
    """
    if (shape, wanted) in _SHAPE_DIVISORS:
        return divide(size, _SHAPE_DIVISORS[shape, wanted])
    return size * _SHAPE_DIVISORS.get((wanted, shape), 1)


def reshape(scene: Play, work: Resolution, step: Step[Character]) -> None:
    now = circumstances(scene, work)
    spell = LIBRARY.of(now.me)[_spell_in(work)]
    if spell.size is None:
        return
    shape = "blast" if spell.area == "burst" else spell.area
    size = LIBRARY.total("area_size", spell.size.number(now, dict(work.extras.carriers)[spell.key]), now).value
    wanted = work.pick if work.pick in ("line", "cone", "blast") and shape != "hexes" else shape
    size = reshaped(shape, size, wanted)
    area = counted(size, "hex", "hexes") if wanted == "hexes" else f"{wanted.capitalize()} {size}"
    scene.dice.say(f"{spell.name}'s area is {area}.", now.me)


def dispel(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Ruling: a caster defends each spell against this casting's level. A critical ends the first with no roll."""
    target, level = work.other or work.me, level_in(work.tags) or Level.NORMAL
    highest = step.amount.number(circumstances(scene, work), work.effect) if step.amount else 0
    edition, found = LIBRARY.of(scene[target]), _spells_on(scene[target])
    within_reach = [each for each in found if (spell := facts_of_spell(edition, each[0])) and spell.mana <= highest]
    if not within_reach:
        scene.dice.say(f"{title_of(scene, work)} finds no spell on {target} that it could end.", scene[work.me])
    for place, (key, caster) in enumerate(within_reach):
        is_free = caster == work.me or caster not in scene.creatures or (level is Level.CRITICAL and place == 0)
        if is_free or not _defends(scene, work, caster, level):
            effects = found[key, caster]
            scene.put(end_where(scene, scene[target], effects.__contains__))
            if caster == target:
                let_go(
                    scene,
                    target,
                    SUSTAINING,
                    [e.tied.partition(":")[2] for e in effects if e.tied.startswith(SUSTAINING)][:1],
                )


def _spells_on(creature: Character) -> dict[tuple[str, str], list[Effect]]:
    """Its effects, by the key of the spell that gave them and its caster."""
    edition, found = LIBRARY.of(creature), dict[tuple[str, str], list[Effect]]()
    for effect in creature.effects:
        ability, (anchor, _, pick) = edition.borne(effect.label), effect.tied.partition(":")
        key = pick.replace(EARLIER, "") if anchor == SUSTAINING else ability.entry if ability else ""
        if facts_of_spell(edition, key):
            found.setdefault((key, effect.source or creature.name), []).append(effect)
    return found


def _defends(scene: Play, work: Resolution, caster: str, level: Level) -> bool:
    """A caster who is down, or not in this fight, counts as having rolled a normal success."""
    if scene[caster].status != "up" or scene.in_fight(caster) != scene.in_fight(work.me):
        return level is Level.NORMAL and scene[caster].skill("spellcasting") > scene[work.me].skill("spellcasting")
    words = f"{{}} check against {title_of(scene, work)}"
    return hold_against(scene, caster, "spellcasting", PLAIN, work.me, "spellcasting", level, "dispel", words)


STEPS = {
    "store_spell": store_spell,
    "release_spell": release_spell,
    "by_lot": by_lot,
    "reshape": reshape,
    "dispel": dispel,
}
