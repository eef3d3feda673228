"""An action that is aimed on the map: its area, and whom that catches."""

from collections.abc import Sequence

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.actions import assess
from rollkeeper.core.board.aiming import Aim, Area, covered, read_aim, why_not_there
from rollkeeper.core.board.board import Board, the_board
from rollkeeper.core.board.hexes import Hex, name_of
from rollkeeper.core.board.movement import movement_of
from rollkeeper.core.board.planning import as_known_to
from rollkeeper.core.board.zones import Zone
from rollkeeper.core.creature import C
from rollkeeper.core.effects import Effect
from rollkeeper.core.errors import Refusal
from rollkeeper.core.legality import ActionRules
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import are_allied, are_opposed
from rollkeeper.core.state import R
from rollkeeper.core.unseen import is_unseen
from rollkeeper.core.zoning import anchor_of, zone_of, zones_of

MAPPED = frozenset(["mapped"])
"""The tag of an attempt whose place the map has settled."""


def _circumstances(scene: Scene[C, R], attempt: Attempt) -> Circumstances[C]:
    assessment = assess(scene, with_targets(attempt, ()))
    return Circumstances(scene[attempt.actor], None, assessment.tags, assessment.extras)


def held_for(scene: Scene[C, R], name: str, key: str) -> list[Effect]:
    """The effects that grant an action, each of which holds another as its pick. The oldest comes first."""
    _, giver = scene.game.library.in_force(scene[name]).actions.get(key, (None, None))
    return [each for each in scene[name].effects if giver and each.label == giver.label and each.pick]


def holder_for(scene: Scene[C, R], attempt: Attempt) -> Effect | None:
    """The oldest that holds the attempt's pick. With no pick, they must all hold the same."""
    picked = [each for each in held_for(scene, attempt.actor, attempt.action) if attempt.pick in (None, each.pick)]
    return picked[0] if len({each.pick for each in picked}) == 1 else None


def as_its_pick(scene: Scene[C, R], attempt: Attempt) -> Attempt:
    """An action with the `area_of_pick` is aimed as the action that it picks or holds, with its entry's own rider."""
    edition = scene.game.library.of(scene[attempt.actor])
    if "area_of_pick" not in (ability := edition[attempt.action]).tags:
        return attempt
    if not ability.picks:
        holder = holder_for(scene, attempt)
        return replace(attempt, action=holder.pick, pick=None, tier=holder.tier) if holder else attempt
    riders = (ability.entry, *attempt.riders)
    return replace(attempt, action=attempt.pick, pick=None, riders=riders) if attempt.pick else attempt


def area_of(scene: Scene[C, R], declared: Attempt) -> Area:
    """By the ability's data, with the stats `range` and `area_size`. What an effect holds comes from where it lies."""
    attempt = as_its_pick(scene, declared)
    library, actor, now = scene.game.library, scene[attempt.actor], _circumstances(scene, attempt)
    edition, routines = library.of(actor), library.vocabulary.routines
    ability = edition[attempt.action]
    carrier = scene.game.actions.carrier_of(actor, attempt, ability)
    size = library.total("area_size", ability.size.number(now, carrier), now).value if ability.size else 0
    # The range is a rider's if one has any, as when a thing is thrown in place of being put down.
    limiting = next((each for each in (*map(edition.__getitem__, attempt.riders), ability) if each.range), None)
    reach = ActionRules.limit_of(scene.game.actions, limiting, attempt, now).hexes if limiting else None
    steps = (step for key in (declared.action, *attempt.riders) for step in edition[key].all_steps())
    holder = holder_for(scene, declared) if attempt is not declared else None
    lying = zone_of(scene, actor.name, holder) if holder else None
    return Area(
        ability.name,
        ability.area,
        max(0, size),
        reach,
        any(routines[step.do].placed for step in steps),
        "anywhere" not in now.tags,
        laid_for(scene, attempt.actor, ability),
        lying.centre if lying else None,
        "spanning" in now.tags,
    )


def laid_for(scene: Scene[C, R], name: str, ability: Ability[C]) -> tuple[Zone, ...]:
    """An action with an area that the effect of a zone grants has that zone for its area."""
    if not (ability.granted and ability.area not in ("", "burst") and scene.atlas.layout.zones):
        return ()
    _, giver = scene.game.library.in_force(scene[name]).actions.get(ability.key, (ability, None))
    return tuple(zones_of(scene, name, giver.label)) if giver else ()


def known_board(scene: Scene[C, R], name: str) -> Board:
    """The board by which an aim is judged."""
    return as_known_to(scene, the_board(scene), name) if scene.by_player else the_board(scene)


def aimed(scene: Scene[C, R], attempt: Attempt, area: Area, at: str | None, toward: str | None) -> Attempt:
    """With its aim, its hexes and its targets. Those who are named overrule the map."""
    name, known, aim = attempt.actor, known_board(scene, attempt.actor), Aim()
    if area.laid:
        return in_zone(scene, attempt, zone_meant(known, area, at, toward))
    # Of one who is off the map, the GM says what is in range. Only a shape that starts from them needs their place.
    if area.origin is None and not (at and (area.shape in ("blast", "hexes") or (toward and area.aimed == "at"))):
        known.place_of(name)
    if at is not None or toward is not None:
        aim = read_aim(known, name, area, at, toward)
        scene.forbid(why_not_aimed(scene, known, attempt, area, aim))
    return aimed_so(scene, attempt, area, aim)


def why_not_aimed(scene: Scene[C, R], known: Board, attempt: Attempt, area: Area, aim: Aim) -> str | None:
    maker = scene[attempt.actor]
    if reason := why_not_there(known, maker.name, area, aim):
        return reason
    for end in (*aim.at, aim.toward) if area.spans else ():
        if end is not None and not any(are_opposed(scene[each], maker) for each in known.standing_in([end])):
            return f"{area.title} runs between two enemies, and {name_of(end)} has none. Aim at one."
    if aim.at and "centred" in scene.game.library.of(maker)[as_its_pick(scene, attempt).action].tags:
        empty = f"{area.title} is centred on a creature, and {name_of(aim.at[0])} has none. Aim at one."
        return None if known.standing_in(aim.at) else empty
    return None


def in_zone(scene: Scene[C, R], attempt: Attempt, zone: Zone) -> Attempt:
    carrier = anchor_of(scene, zone)
    attempt = replace(attempt, tags=attempt.tags | MAPPED, aim=zone.centre, covers=zone.hexes, carrier=carrier)
    return attempt if attempt.targets else with_targets(attempt, caught(scene, attempt, spares_maker=False))


def aimed_so(scene: Scene[C, R], attempt: Attempt, area: Area, aim: Aim) -> Attempt:
    name, board = attempt.actor, the_board(scene)
    hex = area.origin if aim.hex is None else aim.hex
    attempt = replace(attempt, tags=attempt.tags | MAPPED, aim=hex, covers=_covered(scene, name, area, aim))
    if not area.shape:
        scene.forbid(movement_of(scene.game).why_not_aimed(scene, attempt))
    if not area.shape or attempt.targets:
        return attempt
    names = caught(scene, attempt, spares_maker=is_centred_on(board, name, area, aim))
    if aim.at and _circumstances(scene, as_its_pick(scene, attempt)).tags & {"centred", "immediate"}:
        middle = [each for each in board.standing_in(aim.at) if not is_unseen(scene, each)]
        names.sort(key=lambda each: each not in middle)
    return with_targets(attempt, names)


def _covered(scene: Scene[C, R], name: str, area: Area, aim: Aim) -> frozenset[Hex]:
    """Outside the fog, a player's area covers just what its preview showed."""
    if not scene.by_player or area.shape == "hexes":
        return covered(known_board(scene, name), name, area, aim)
    return the_board(scene).never_past_fog(lambda each: covered(each, name, area, aim))


def is_centred_on(board: Board, name: str, area: Area, aim: Aim) -> bool:
    centre = area.origin if aim.hex is None else aim.hex
    return area.shape in ("blast", "burst") and (centre is None or (name in board and centre in board.footprint(name)))


def zone_meant(board: Board, area: Area, at: str | None, toward: str | None) -> Zone:
    """The one that is aimed at, or else the oldest."""
    if toward is not None:
        raise Refusal(f"{area.title} lies where it was laid, and has no direction.", typed="Leave out --toward.")
    if at is None:
        return area.laid[0]
    hex = board.spot(at)[0]
    if not (there := [zone for zone in area.laid if hex in zone.hexes]):
        raise Refusal(f"{area.title} lies where it was laid, which is not at {name_of(hex)}. Aim at one of its hexes.")
    return min(there, key=lambda zone: zone.centre != hex)


def with_targets(attempt: Attempt, names: Sequence[str]) -> Attempt:
    return replace(attempt, target=next(iter(names), None), others=tuple(names[1:]))


def _left_out(scene: Scene[C, R], attempt: Attempt) -> list[str]:
    """Those whom a `sparing` rider names or, if it names nobody, its user."""
    edition, picks = scene.game.library.of(scene[attempt.actor]), dict(attempt.chosen)
    sparing = (key for key in attempt.riders if "sparing" in edition[key].tags)
    return [name for key in sparing for name in picks.get(key, attempt.actor).split("+")]


def caught(scene: Scene[C, R], attempt: Attempt, *, spares_maker: bool) -> list[str]:
    """Those in the hexes that it covers: friend and foe alike, unless its tags or its own refusals say otherwise.

    Ruling: they come in the order of the roster, unless a tag has them by distance, and those whom the players cannot
    see come last. An area that takes only so many takes the nearest.
    """
    attempt, board, maker = as_its_pick(scene, attempt), the_board(scene), scene[attempt.actor]
    actions, now = scene.game.actions, _circumstances(scene, attempt)
    ability = scene.game.library.of(maker)[attempt.action]
    if ability.target == "none" or ("dormant" in now.tags and "immediate" not in now.tags):
        return []
    carrier = actions.carrier_of(maker, attempt, ability)
    in_any_case = set(actions.objections_to(ability, now, carrier))
    spared = {*_left_out(scene, attempt), *([maker.name] if spares_maker else [])}

    def is_touched(each: C) -> bool:
        if each.name in spared or ("enemies_only" in now.tags and not are_opposed(each, maker)):
            return False
        if "allies_only" in now.tags and not are_allied(each, maker):
            return False
        return in_any_case.issuperset(actions.objections_to(ability, replace(now, other=each), carrier))

    names = [name for name in board.standing_in(attempt.covers) if is_touched(scene[name])]
    if unseen := [name for name in names if is_unseen(scene, name)]:
        # A refusal on the account of one who is unseen would give them away, so the area passes them by.
        # So would the rolls of an attack, which is made only on those who are seen.
        usual = set(assess(scene, with_targets(attempt, ())).objections)
        barred = [name for name in unseen if not usual >= set(assess(scene, with_targets(attempt, [name])).objections)]
        barred = unseen if "attack" in now.tags else barred
        names = [name for name in names if name not in barred]
    most = actions.most_targets(ability, now)
    is_crowded = len(set(names).difference(unseen)) > most
    away = -1 if "farthest_first" in now.tags else int("nearest_first" in now.tags or is_crowded)
    return sorted(names, key=lambda name: (name in unseen, away and away * (board.apart(maker.name, name) or 0)))[:most]
