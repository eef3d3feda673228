"""Running an ability's steps, and firing the triggers that an occasion sets off."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.entries import Step, Trigger, Watched
from rollkeeper.core.abilities.nearness import circumstances as circumstances
from rollkeeper.core.abilities.nearness import is_too_far
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.vocabulary import NO_EXTRAS, NO_TAGS, TABLE_TAGS, Extras
from rollkeeper.core.creature import C
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.offers import about, accepted
from rollkeeper.core.paying import pay, table_facts
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import are_allied, are_opposed
from rollkeeper.core.stage import Blow
from rollkeeper.core.state import R
from rollkeeper.core.unseen import is_unseen
from rollkeeper.dice.protocol import GM_ONLY

DEEPEST_CHAIN = 16
LONGEST_CHAIN = 2_000
"""How many triggers may set off one another in a line, and in all, before the whole command is refused."""
_WHILE_TIME_PASSES = ("turn_starts", "turn_ends", "is_harmed")


def run_steps(scene: Scene[C, R], work: Resolution, steps: Iterable[Step[C]]) -> None:
    for step in steps:
        if step.when is None or step.when.holds(circumstances(scene, work), work.effect):
            scene.game.routines[step.do](scene, work, step)


def listens(scene: Scene[C, R], creature: C, occasion: str) -> bool:
    """Whether `fire` could find a trigger. It reads no creature but this one as it was given."""
    library = scene.game.library
    if occasion in library.in_force(creature).awaited:
        return True
    if not _is_heeded(scene, edition := library.of(creature), occasion):
        return False
    bonds = (edition.brought_by((effect,)) for _, effect in scene.bonds(creature.name))
    return any(("source", occasion) in bond.triggers for bond in bonds) or any(_watching(scene, creature, occasion))


def _is_heeded(scene: Scene[C, R], edition: Edition[C], occasion: str) -> bool:
    if edition.is_plain:
        return occasion in edition.content.awaited_by_sources
    return occasion in scene.survey(_heeders)


def _heeders(scene: Scene[C, R]) -> Mapping[str, list[str]]:
    """By the occasion, those who have a trigger on it that watches another."""
    found: dict[str, list[str]] = {}
    for creature, in_force in scene.in_force():
        for occasion in in_force.heeded:
            found.setdefault(occasion, []).append(creature.name)
    return found


def _watching(scene: Scene[C, R], creature: C, occasion: str) -> Iterator[tuple[Trigger[C], str, Effect]]:
    """The triggers of allies and enemies. Ruling: only those watch who are in the same fight, or like it in none."""
    library = scene.game.library
    if library.of(creature).is_plain:
        return
    for watcher in map(scene.glance_at, scene.survey(_heeders).get(occasion, ())):
        side: Watched = "ally" if watcher.foe == creature.foe else "enemy"
        found = watcher.name != creature.name and library.in_force(watcher).triggers.get((side, occasion))
        takes_sides = found and (are_allied(watcher, creature) or are_opposed(watcher, creature))
        if found and takes_sides and scene.in_fight(watcher.name) == scene.in_fight(creature.name):
            yield from ((trigger, watcher.name, effect) for trigger, effect in found)


def fire(
    scene: Scene[C, R],
    occasion: str,
    name: str,
    other: str | None = None,
    tags: frozenset[str] = NO_TAGS,
    amount: int = 0,
    *,
    only: Effect | None = None,
    extras: Extras = NO_EXTRAS,
    as_it_was: C | None = None,
) -> None:
    """Run the triggers for one occasion of a creature, each once.

    Those of its action's `extras` come first, then its own in the order in which they began, then its bonds, and then
    those of others who are up and watch it. With `only`, that effect's alone. With `as_it_was`, those too that the
    occasion itself has ended. One ability that a creature has from two sources fires for each.
    """
    creature, library = as_it_was or scene.creatures[name], scene.game.library
    edition, in_force = library.of(creature), library.in_force(creature)
    is_heeded = only is None and _is_heeded(scene, edition, occasion)
    of_action = () if extras is NO_EXTRAS else edition.of_extras(extras).triggers.get(("own", occasion), ())
    if not (of_action or is_heeded or occasion in in_force.awaited):
        return
    own = (*of_action, *in_force.triggers.get(("own", occasion), ()))
    found = [(trigger, name, effect) for trigger, effect in own if only is None or effect.id == only.id]
    if is_heeded:
        for bearer, bond in scene.bonds(name):
            bound = edition.brought_by((bond,)).triggers.get(("source", occasion), ())
            found += [(trigger, bearer, bond) for trigger, _ in bound]
        found += _watching(scene, creature, occasion)
    for trigger, bearer, effect in found:
        if trigger.when and trigger.when.fails_by(tags):
            continue
        watches = trigger.side in ("ally", "enemy")
        still_borne = (each for each in scene[bearer].effects if (each.id, each.label) == (effect.id, effect.label))
        current = effect if effect.id < 0 else next(still_borne, effect if as_it_was and bearer == name else None)
        if current is None or (watches and scene[bearer].status != "up"):
            continue
        me = bearer if watches else name
        work = Resolution(me, other, tags.difference(TABLE_TAGS) | table_facts(scene, me).tags, current, bearer, amount)
        work.pick = current.pick
        if watches:
            work.other, work.third = name, other
        run_trigger(scene, trigger, work)


def fire_on(scene: Scene[C, R], occasion: str, creature: C) -> C:
    """`fire`, for a hook that is handed a creature and gives it back."""
    if not listens(scene, creature, occasion):
        return creature
    scene.put(creature)
    fire(scene, occasion, creature.name)
    return scene[creature.name]


def fire_for(scene: Scene[C, R], occasion: str, names: Iterable[str], tags: frozenset[str] = NO_TAGS) -> None:
    """`fire` for each of these who is alive, reading none who does not listen."""
    bearers = {creature.name: creature for creature in scene.bearers()}
    for name in names:
        if name in bearers and listens(scene, bearers[name], occasion) and scene[name].status != "dead":
            fire(scene, occasion, name, tags=tags)


def run_trigger(scene: Scene[C, R], trigger: Trigger[C], work: Resolution) -> None:
    """Run it if its condition holds, it can be paid for, and its owner takes any offer that it makes."""
    dice, effect, actions = scene.dice, work.effect, scene.game.actions
    if trigger.when and not trigger.when.holds(circumstances(scene, work), effect):
        return
    if (trigger.offer or trigger.within or trigger.where) and is_too_far(scene, work, trigger):
        return
    price = actions.payable(tuple(trigger.cost.items()), fighting="fighting" in work.tags)
    if price and actions.shortfall(scene[work.me], price, table_facts(scene, work.me)):
        return
    if trigger.offer and _is_left_to_the_gm(scene, work):
        return
    with deeper(scene, effect.label), dice.because_of(effect.label, secret=effect.secret):
        if trigger.offer:
            what = trigger.offer.format_map(work.blanks())
            with about(scene, effect.label, scene[work.me], work.other, work.third):
                pick = accepted(actions, scene[work.me], effect.label, what, price, trigger.picks, dice)
            if pick is None:
                return
            work.picked(pick or work.pick)
            scene.note_use(work.me, effect.label)
        pay(scene, work.me, price, scene.game.library.of(scene[work.me]).name_of(effect.label))
        run_steps(scene, work, trigger.steps)


def _is_left_to_the_gm(scene: Scene[C, R], work: Resolution) -> bool:
    """Ruling: an offer to an unseen foe out of its turn, or about one, does not hold up a player's command.

    The wait would tell that it is near.
    """
    if not scene.by_player or scene.atlas.current is None:
        return False
    owner, label = scene[work.me], work.effect.label
    concerned = [work.me] if owner.foe else [work.other, work.third]
    unseen = next((name for name in concerned if is_unseen(scene, name) and not scene.has_turn(name or "")), None)
    if unseen is None or scene.game.actions.standing_order(owner, label) != "ask":
        return False
    title = scene.game.library.of(owner).name_of(label)
    scene.dice.say(f"{owner.name} could use {title}. {unseen} is unseen, so that is left to the GM.", GM_ONLY)
    return True


@contextmanager
def deeper(scene: Scene[C, R], label: str) -> Iterator[None]:
    """Count one more link in a chain of abilities that set one another off."""
    depth = scene.chain_depth
    scene.chain_length = scene.chain_length + 1 if depth else 1
    if depth >= DEEPEST_CHAIN or scene.chain_length > LONGEST_CHAIN:
        refusal = Refusal(f"Abilities set one another off without end, {label} among them. End one of them first.")
        refusal.public = "That cannot be worked out. Ask the GM."
        raise refusal
    scene.chain_depth = depth + 1
    try:
        yield
    finally:
        scene.chain_depth = depth


def credit(scene: Scene[C, R], dealer: str | None, victim: C) -> None:
    """Note who dealt the harm that has just landed, for a fight's summary. The victim is given as it was before."""
    if scene.dice.logs:
        harm = scene.game.wounds(scene[victim.name]) - scene.game.wounds(victim)
        scene.blows += (Blow(dealer, victim.name, max(0, harm)),)


def after_harm(
    scene: Scene[C, R],
    dealer: C | None,
    victims: Iterable[C],
    tags: frozenset[str] = NO_TAGS,
    extras: Extras = NO_EXTRAS,
) -> None:
    """Fire what follows from damage, once all of it has landed. The creatures are given as they were before it.

    The amount is what each victim lost. Where nobody listens no victim is read, so odds may still follow them apart.
    """
    dealer_listens = dealer is not None and (
        extras is not NO_EXTRAS or listens(scene, dealer, "harms") or listens(scene, dealer, "fells")
    )
    harmed: Mapping[str, C] = {
        each.name: each for each in victims if dealer_listens or listens(scene, each, "is_harmed")
    }
    lost = {name: scene.game.wounds(scene[name]) - scene.game.wounds(before) for name, before in harmed.items()}
    fallen = {name for name, before in harmed.items() if before.hp > 0 >= scene[name].hp}
    for name, amount in lost.items():
        if amount > 0:
            fire(scene, "is_harmed", name, dealer.name if dealer else None, tags, amount)
            if dealer is not None:
                fire(scene, "harms", dealer.name, name, tags, amount, extras=extras)
        if dealer is not None and name in fallen:
            fire(scene, "fells", dealer.name, name, tags, amount, extras=extras)


def keep_apart(scene: Scene[C, R]) -> bool:
    """Whether what falls due for each creature, as turns and rounds pass, concerns that creature alone."""
    game = scene.game
    return game.hooks_keep_apart and not reach_others(scene, (*_WHILE_TIME_PASSES, *game.occasions_in_a_hit))


def reach_others(scene: Scene[C, R], occasions: tuple[str, ...]) -> bool:
    """Whether anyone's trigger on these occasions may read or change another creature."""
    return any(scene.game.library.in_force(creature).reaches_others(occasions) for creature in scene.bearers())
