"""Followers arriving, growing and leaving."""

from collections.abc import Mapping

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Entry, Step
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.routines import picked, scaled
from rollkeeper.core.abilities.triggers import circumstances, fire_for, run_steps
from rollkeeper.core.aftermath import settle
from rollkeeper.core.board.atlas import MOST_TOKENS
from rollkeeper.core.board.board import board_of
from rollkeeper.core.board.gathering import gather, tell_steps_aside
from rollkeeper.core.board.hexes import Hex, name_of
from rollkeeper.core.board.telling import tell_place
from rollkeeper.core.choices import options_of
from rollkeeper.core.commands.roster import new_names, next_of_its_kind, use_number
from rollkeeper.core.creature import has, with_effect, without
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.followers import COMMANDED, FOLLOWER, bond_of, owner_of
from rollkeeper.core.kits import equipped
from rollkeeper.core.names import valid_name
from rollkeeper.core.references import forget
from rollkeeper.core.sides import is_bystander
from rollkeeper.core.words import counted, fold
from rollkeeper.dice.events import Happening
from rollkeeper.dice.protocol import GM_ONLY
from rollkeeper.games.ettes import health
from rollkeeper.games.ettes.belongings import goods, inventory
from rollkeeper.games.ettes.character import Character, Sheet
from rollkeeper.games.ettes.features import follower_sheets
from rollkeeper.games.ettes.features.follower_sheets import (
    ADVANCEMENT,
    COMMANDS,
    TOP_SKILL,
    Advance,
    advances_of,
    as_advanced,
    is_kept,
    sheet_for,
)
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.skills import SKILLS

COMPANION_DOWN = "companion down"
MOST_SUMMONED = 100
"""By one step."""


def summon(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The step `summon`. Ruling: a newcomer can act at once, if it is its owner's turn."""
    now, key = circumstances(scene, work), picked(work, step.entry)
    if key not in scene.edition.book:
        raise Refusal(f"{scene.edition.name_of(work.effect.label)} summons {key or 'nothing'}. Pick a creature.")
    if scene.owner_of(work.me):
        raise Refusal(f"{work.me} is a follower, and can have none of its own. Have its owner summon it.")
    entry, count = scene.edition.book[key], step.count.number(now, work.effect) if step.count else 1
    if count > MOST_SUMMONED:
        raise Refusal(f"One summons brings {MOST_SUMMONED} creatures at most. Correct its count.")
    bond = _timed(scene, work, step, Effect(FOLLOWER, lasting=True, source=work.me, id=1, pick=key))
    if not is_kept(bond):
        bond = replace(bond, tier=work.effect.tier or now.me.tier)
    sheet = sheet_for(entry, now.me, bond, step.amount.number(now, work.effect) if step.amount else None)
    commanded = (COMMANDED,) if COMMANDS in sheet.abilities else ()
    bond = replace(bond, notes=(*commanded, *sorted(step.tags & work.tags)))
    if is_kept(bond) and (returning := _make_room(scene, work.me, entry)):
        names, sheet, bond = [returning.name], returning.sheet, bond_of(returning) or bond
    else:
        title = _chosen_name(scene, work) or entry.name
        is_taken = any(fold(name) == fold(title) for name in scene.creatures)
        numbered = count if count > 1 or is_taken else next_of_its_kind(scene, title)
        names = new_names(scene, title, numbered) if count > 0 else []
    for name in names:
        _arrive(scene, name, sheet, bond, now.me)
        _take_a_place(scene, name, work.me, work.attempt.aim if work.attempt else None)
        run_steps(scene, replace(work, other=name, third=work.other), step.steps)


def _chosen_name(scene: Play, work: Resolution) -> str:
    """What the owner chose in their own words for the ability that summons it, as a Witch does for a familiar."""
    key = scene.edition[work.attempt.action].entry if work.attempt else ""
    held = scene.game.library.in_force(scene[work.me]).entries.get(key)
    if not (held and held.picks) or options_of(scene.edition, scene.edition.book[key]):
        return ""
    try:
        return valid_name(held.picks[0][0].upper() + held.picks[0][1:])
    except Refusal:
        return ""


def _timed(scene: Play, work: Resolution, step: Step[Character], bond: Effect) -> Effect:
    bond = replace(bond, timer=None, until=None, tied=step.tied)
    if step.lasts:
        bond = step.lasts.at(circumstances(scene, work), work.effect).on(bond, work.me, scene.turn)
    if bond.timer:
        rounds = scaled(scene, work, step, bond.timer.rounds)
        rounds = scene.game.library.total("duration", rounds, circumstances(scene, work)).value
        bond = replace(bond, timer=replace(bond.timer, rounds=max(1, rounds)))
    return bond


def _make_room(scene: Play, owner: str, entry: Entry[Character]) -> Character | None:
    """An owner keeps one of a kind. Gives a dead one of this very entry, which comes back; any other is let go."""
    headings = scene.edition.book.headings
    for name in scene.followers(owner):
        bond = bond_of(follower := scene[name])
        if bond and is_kept(bond) and bond.pick in headings and headings[bond.pick].kind == entry.kind:
            if entry.kind != "companion" and bond.pick != entry.key:
                continue
            if follower.status != "dead":
                scene.forbid(f"{owner} has {name} already, and keeps one at a time.")
            elif bond.pick == entry.key:
                return follower
            else:
                scene.put(replace(follower, effects=()))
    return None


def _arrive(scene: Play, name: str, sheet: Sheet, bond: Effect, owner: Character) -> None:
    use_number(scene, name)
    drawn = scene[name].drawn if name in scene.creatures else ()
    sheet = replace(sheet, side="bystander") if is_bystander(owner) else sheet
    follower = Character(name, sheet, 0, 0, owner.foe, owner.hidden, effects=(bond,), drawn=drawn)
    follower = equipped(scene.game, scene.edition, follower)
    maximum, working = health.worked_max_hp(follower, scene.rules)
    scene.put(follower := replace(follower, hp=maximum, max_hp=maximum))
    line = f"{name} joins {owner.name}, with {maximum} HP."
    scene.dice.tell(Happening.ARRIVAL, line, follower, owner, public=f"{name} appears.")
    if sheet.fixed_hp is None:
        scene.dice.say(f"{name}'s maximum HP: {working}.", follower)
    if scene.in_fight(name):
        follower = scene.game.enter_fight(scene, follower)
        scene.put(scene.game.gain_turn(follower) if scene.has_turn(name) else follower)
        fire_for(scene, "fight_starts", [name])


def _take_a_place(scene: Play, name: str, owner: str, aim: Hex | None) -> None:
    """Ruling: it appears at the hex aimed at or else at its owner's, or on the nearest that is free."""
    if (board := board_of(scene)) is None or (centre := board.places.get(owner) if aim is None else aim) is None:
        return
    has_room = name in board or len(board.places) < MOST_TOKENS
    places = gather(board, [name], centre) if has_room else {}
    if (hex := places.get(name)) is None:
        scene.dice.say(f"The map has no room for {name}. Place it when there is some.", GM_ONLY)
        return
    scene.atlas = scene.atlas.with_layout(replace(board.layout, places={**board.places, **places}))
    tell_place(scene.dice, board, name, f"{name} is at {name_of(hex)}.", hex)
    tell_steps_aside(scene.dice, places, [name])


def prolong(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The step `prolong`. It leaves the tag `passed` if there was anyone to keep."""
    work.tags -= {"passed"}
    for name in scene.followers(work.me):
        if (bond := bond_of(scene[name])) and bond.pick == picked(work, step.entry):
            longer = _timed(scene, work, step, bond)
            scene.put(replace(scene[name], effects=tuple(longer if e is bond else e for e in scene[name].effects)))
            scene.dice.say(f"{name} stays for longer.", scene[name])
            work.tags |= {"passed"}


def with_owner(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The step `owner`. Whoever was the other is the third."""
    if (owner := scene.owner_of(work.me)) in scene.creatures:
        run_steps(scene, replace(work, other=owner, third=work.other), step.steps)


def advance(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """The step `advance`: Animal Companions, "Advancement". One that the GM allows beyond its pool is for good."""
    follower, pick = scene[work.me], work.pick
    if pick in SKILLS and (rating := follower.sheet.base(pick)) >= TOP_SKILL:
        raise Refusal(f"{follower.name}'s {pick.capitalize()} is {rating}, the most. Pick another skill.")
    pool = next(iter(scene.edition[work.attempt.action].cost), "") if work.attempt else ""
    gain = Advance(pool, pick, step.amount.number(circumstances(scene, work), work.effect) if step.amount else 0)
    sheet, effects, bond = follower_sheets.advanced(follower.sheet, gain), follower.effects, bond_of(follower)
    if bond and sum(each.pool == pool for each in advances_of(bond)) < ACTIONS.drawn(follower).get(pool, 0):
        effects = tuple(replace(bond, notes=(*bond.notes, str(gain))) if each is bond else each for each in effects)
    if pick in SKILLS:
        change = f"now has {pick.capitalize()} {sheet.base(pick)}"
    else:
        more = {"damage": counted(gain.amount, "more damage die", "more damage dice"), "dr": f"{gain.amount} more DR"}
        change = f"now has {more[pick]}" if pick in more else f"is now {sheet.size}"
    scene.dice.say(f"{follower.name} {change}.", follower)
    scene.put(scene.game.recompute(scene, follower, replace(follower, sheet=sheet, effects=effects)))


def advances_owed(follower: Character) -> list[tuple[str, str, int]]:
    """For each pool of a companion's that is not spent: its key, the action that spends it, and what is left."""
    if ADVANCEMENT not in follower.sheet.abilities or not follower.kit or follower.status == "dead":
        return []
    parts = follower.kit.edition.book[ADVANCEMENT].parts
    return [
        (pool, each.name, left) for each in parts for pool in each.cost if (left := ACTIONS.left(follower, pool)) > 0
    ]


def why_not_as_character(creature: Character, lack: str) -> str | None:
    return f"{creature.name} follows {owner}, and a follower {lack}." if (owner := owner_of(creature)) else None


def _can_summon(scene: Play, owner: Character, key: str) -> bool:
    return any(
        step.do == "summon" and key in (action.picks if "{pick}" in step.entry else (step.entry,))
        for action, _ in scene.game.library.in_force(owner).actions.values()
        for step in action.all_steps()
    )


def _release(scene: Play, before: Mapping[str, Character]) -> None:
    """One that is kept loses its bond when its owner's sheet loses the ability that brought it."""
    for each in scene.bearers():
        if FOLLOWER in each.sheet.abilities and (bond := bond_of(each)) and is_kept(bond):
            was, owner = before.get(bond.source or ""), dict.get(scene.creatures, bond.source or "")
            if was is None or owner is None or owner.sheet is was.sheet:
                continue
            if _can_summon(scene, was, bond.pick) and not _can_summon(scene, owner, bond.pick):
                scene.dice.say(f"{owner.name} no longer has the ability that keeps {each.name}.", owner, each)
                scene.put(without(scene[each.name], FOLLOWER))


def tend(scene: Play, before: Mapping[str, Character]) -> None:
    """A creature that has the entry of a follower and no living bond leaves. So does a summoned one at 0 HP."""
    if not scene.survey(_has_followers):
        return
    _release(scene, before)
    while leaving := [each.name for each in scene.bearers() if _must_leave(scene, each)]:
        for name in leaving:
            scene.dice.announce(f"{name} is gone.", scene[name], kind=Happening.DEPARTURE)
            _leave_goods(scene, name, scene.owner_of(name) or owner_of(before.get(name)))
        forget(scene, leaving)
        settle(scene)
    for each in scene.bearers() if before else ():
        if FOLLOWER in each.sheet.abilities and (bond := bond_of(each)):
            # The owner may have had another name.
            was = before.get(owner_of(before.get(each.name)) or "")
            if was is not None:
                _follow(scene, each.name, bond, was)
    _note_fallen_companions(scene)


def _has_followers(scene: Play) -> bool:
    """Whether there is one, or a trainer who misses theirs."""
    return any(
        FOLLOWER in each.sheet.abilities or COMPANION_DOWN in in_force.labels for each, in_force in scene.in_force()
    )


def _leave_goods(scene: Play, name: str, owner: str | None) -> None:
    """Ruling: the pack and the purse of a follower that leaves go to its owner."""
    _, left = inventory.emptied(scene[name].sheet)
    if owner is not None and owner in scene.creatures and (left.items or left.coins):
        scene.dice.say(f"{owner} gets {goods.worded(left)} from {name}.", scene[owner])
        richer = replace(scene[owner], sheet=inventory.with_goods(scene[owner].sheet, left))
        scene.put(scene.game.recompute(scene, scene[owner], richer))


def _note_fallen_companions(scene: Play) -> None:
    """A `when` sees no third creature, so a trainer bears a quiet effect while their companion cannot act."""
    bearers = scene.bearers()
    kept = (each.name for each in bearers if ADVANCEMENT in each.sheet.abilities)
    bereft = {scene.owner_of(name) for name in kept if ACTIONS.why_helpless(scene[name])}
    for each in bearers:
        if has(each, COMPANION_DOWN) != (each.name in bereft):
            trainer = without(scene[each.name], COMPANION_DOWN)
            scene.put(with_effect(trainer, Effect(COMPANION_DOWN)) if each.name in bereft else trainer)


def _must_leave(scene: Play, creature: Character) -> bool:
    if FOLLOWER not in creature.sheet.abilities:
        return False
    bond = bond_of(creature)
    return bond is None or bond.source not in scene.creatures or not (is_kept(bond) or scene[creature.name].hp)


def _follow(scene: Play, name: str, bond: Effect, was: Character) -> None:
    """It changes sides, hides and appears with its owner, and one that is kept grows with them."""
    owner = dict.__getitem__(scene.creatures, bond.source or "")
    if (owner.foe, owner.hidden) != (was.foe, was.hidden):
        if scene[name].hidden and not owner.hidden:
            scene.dice.announce(f"{name} appears.", replace(scene[name], hidden=False), kind=Happening.ARRIVAL)
        scene.put(replace(scene[name], foe=owner.foe, hidden=owner.hidden))
    if is_bystander(owner) != is_bystander(was):
        side = owner.sheet.side if is_bystander(owner) else ""
        scene.put(replace(scene[name], sheet=replace(scene[name].sheet, side=side)))
    if owner.sheet is was.sheet or not is_kept(bond) or bond.pick not in scene.edition.book:
        return
    entry, follower, pools = scene.edition.book[bond.pick], scene[name], scene.edition.book[ADVANCEMENT].pools
    sheet = follower_sheets.grown(follower.sheet, *(as_advanced(entry, each, bond, pools) for each in (was, owner)))
    if sheet.level != follower.sheet.level:
        scene.dice.say(f"{name} follows {owner.name} to level {sheet.level}.", follower, owner)
    if sheet != follower.sheet:
        scene.put(scene.game.recompute(scene, follower, replace(follower, sheet=sheet)))


STEPS = {"summon": summon, "prolong": prolong, "owner": with_owner, "advance": advance}
