"""Range bands, for a fight with no map."""

from collections.abc import Collection, Iterator
from itertools import islice
from typing import Annotated, Literal, TypeAlias

from msgspec.structs import replace

from rollkeeper.core.actions import assess, take, uphold
from rollkeeper.core.board import walking
from rollkeeper.core.board.bands import NO_BANDS, Band
from rollkeeper.core.board.movement import Order, Stride, movement_of
from rollkeeper.core.command import Arg, Cost, Name, Names, Result, command
from rollkeeper.core.commands.acting import Riders
from rollkeeper.core.commands.moving import Provoke
from rollkeeper.core.creature import without
from rollkeeper.core.errors import Refusal
from rollkeeper.core.paying import commit
from rollkeeper.core.sides import is_bystander
from rollkeeper.core.words import counted, listed
from rollkeeper.dice.live import Waiting
from rollkeeper.dice.protocol import GM_ONLY
from rollkeeper.games.ettes import band_moves
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.band_moves import Leg, banding_in, set_bands
from rollkeeper.games.ettes.facts import FACTS
from rollkeeper.games.ettes.free_moves import KeptMove
from rollkeeper.games.ettes.gaits import ActionGait
from rollkeeper.games.ettes.going import Going
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.range_bands import bands_in
from rollkeeper.games.ettes.tumbling_moves import TumblingMove

TOPIC = "Movement"

BandName: TypeAlias = Annotated[Literal["engaged", "short", "medium", "long", "extreme"], Arg("The range band.")]


def _refuse_on_a_map(scene: Play) -> None:
    if scene.atlas.current is not None:
        raise Refusal("A map is on the table, and it takes the place of range bands. Use it, or put it away first.")


@command("band set", "band set foes medium", TOPIC)
def set_band(
    scene: Play,
    names: Names,
    band: BandName,
    other: Annotated[str | None, Arg("From whom. With nobody, from the other side's front.", "name")] = None,
) -> None:
    """Put creatures at a range band, for nothing. With no map, this starts range bands until the fight ends."""
    _refuse_on_a_map(scene)
    wanted, before = Band[band.upper()], scene.atlas.bands
    names = tuple(name for name in names if name != other or len(names) == 1)
    if other in names:
        raise Refusal(f"{other} has no band from themselves. Name another.")
    if other is None and wanted is Band.ENGAGED:
        raise Refusal(
            "To be Engaged is to be so with someone. Name them.", typed=f'Type band set "{names[0]}" engaged NAME.'
        )
    present = scene.fighters() or [name for name, each in scene.creatures.items() if each.status != "dead"]
    _take_in(scene, dict.fromkeys([*present, *filter(None, [other]), *names]))
    fronts = {is_foe: _front(scene, names, is_foe=is_foe) for is_foe in (False, True)}
    for name in names:
        bands, is_foe = scene.atlas.bands, scene[name].foe
        direction, side = (1, "the party") if is_foe else (-1, "the foes")
        if other is None:
            set_bands(scene, bands.with_rank(name, fronts[not is_foe] + direction * (wanted - Band.SHORT)))
            scene.dice.announce(f"{name} is {wanted.to(side)}.", scene[name])
        else:
            set_bands(scene, bands.with_band(name, wanted, other, direction))
            band_moves.tell_band(scene, name, "is", wanted, other)
    if not before.ranks:
        scene.dice.say(
            "Range bands are in play until the fight ends. The others start together, at Short range.", GM_ONLY
        )
    _tell_what_is_removed(scene, [name for name in scene.atlas.bands.ranks if name not in before])


def _front(scene: Play, moving: Collection[str], *, is_foe: bool) -> int:
    """The rank of those of a side who are nearest to the other's end. Bystanders and the hidden mark no front."""
    banding = banding_in(scene)
    side = (scene[name] for name in banding.living() if name not in moving)
    ranks = [
        banding.places[each.name] for each in side if each.foe == is_foe and not (each.hidden or is_bystander(each))
    ]
    return (min if is_foe else max)(ranks, default=0)


def _take_in(scene: Play, names: Collection[str]) -> None:
    """Ruling: whoever has no band yet stands with their owner, or else at their side's front."""
    fronts = {is_foe: _front(scene, (), is_foe=is_foe) for is_foe in (False, True)}
    for name in (name for name in names if name not in scene.atlas.bands):
        bands = scene.atlas.bands
        set_bands(scene, bands.with_rank(name, bands.ranks.get(scene.owner_of(name) or "", fronts[scene[name].foe])))


def _tell_what_is_removed(scene: Play, names: Collection[str]) -> None:
    for creature in (scene[name] for name in names if scene[name].kit):
        book, entries = LIBRARY.of(creature).book, LIBRARY.in_force(creature).entries
        if removed := [book[key].name for key in FACTS.removed_in_bands if key in entries]:
            line = f"{creature.name} gets nothing from {listed(removed)} while range bands are in play."
            scene.dice.say(line, GM_ONLY)


@command("band off", "band off", TOPIC)
def off(scene: Play, names: Annotated[tuple[str, ...], Arg("Only for these.", "names")] = ()) -> None:
    """Stop using range bands, so that the GM says again what is in range."""
    bands = scene.atlas.bands
    if not (gone := [name for name in names or bands.ranks if name in bands]):
        raise Refusal(f"{'None of them' if names else 'Nobody'} has a range band, so there is nothing to stop.")
    set_bands(scene, bands.without(gone) if names else NO_BANDS)
    for name in gone if names else ():
        scene.dice.announce(f"{name} has no range band now.", scene[name])
    if not names:
        scene.dice.say("Range bands are put away.")


@command(
    "band move",
    "band move Kara engaged Ogre",
    TOPIC,
    forcible=True,
    harms=True,
    players=("name", "band", "other", "step", "use"),
    public=("band", "provoked"),
)
def move(
    scene: Play,
    name: Name,
    band: BandName,
    other: Annotated[str | None, Arg("From whom. With nobody, from the nearest enemy.", "name")] = None,
    *,
    step: Annotated[bool, Arg("Take a Step: one band, free, and with no Reaction Attack.")] = False,
    provoke: Provoke = None,
    riders: Riders = "",
    cost: Cost = None,
) -> Result:
    """Move to a range band: 1 AP for one band, or a Sprint of two for 2 AP."""
    _refuse_on_a_map(scene)
    if all(scene[each].hidden and each != name for each in scene.atlas.bands.ranks):
        raise Refusal("No range bands are in play. The GM must set them first.", typed="Type band set foes medium.")
    _take_in(scene, [name, *filter(None, [other])])
    leg = Leg(Band[band.upper()], other or _nearest_enemy(scene, name), provoke)
    if leg.other == name:
        raise Refusal(f"{name} has no band from themselves. Name another.")
    was = scene.atlas.bands.between(name, leg.other) or Band.ENGAGED
    if was is leg.band and not scene.is_under_way:
        raise Refusal(f"{name} is {was.to(leg.other)} already. Choose another band.")
    order = Order(step, riders, 0 if step and cost is None else cost, provoke)
    gaits = [gait for gait in movement_of(scene.game).gaits(scene, name, order) if isinstance(gait, Going)]
    gait = next((each for each in gaits[:-1] if bands_in(each.hexes) >= abs(leg.band - was)), gaits[-1])
    if isinstance(gait, TumblingMove):
        raise Refusal("There is no Tumble in range bands. Move without it.")
    if not gait.is_forced:
        scene.forbid(band_moves.why_afraid(scene, name, leg.band, leg.other))
    provoked = _go(scene, gait, was, leg) + len(walking.finish_provoked(scene, name, provoke))
    now = scene.atlas.bands.between(name, leg.other)
    return {"band": None if now is None else now.name.lower(), "provoked": provoked}


def _nearest_enemy(scene: Play, name: str) -> str:
    """One who is up comes before any who are down, and the hidden are passed over."""
    enemies = (each for names in banding_in(scene).around(name, opponents=True).values() for each in names)
    if not (seen := [each for each in enemies if not scene[each].hidden]):
        raise Refusal(f"{name} sees no enemy to judge the band by. Name someone.")
    return min(seen, key=lambda each: scene[each].status != "up")


def _go(scene: Play, gait: Going, was: Band, leg: Leg) -> int:
    """Only the Moves that are begun are paid for. Gives how many foes had an offer."""
    name, provoked = gait.name, 0
    if isinstance(gait, KeptMove):
        scene.put(without(scene[name], gait.title.lower()))
        return len(band_moves.cross(gait, leg))
    parts = list(_parts(scene, gait, was, leg))
    for place, (stride, part) in enumerate(parts):
        if stride.attempt is None or (place and not scene.forced and assess(scene, stride.attempt).objections):
            break
        try:
            provoked += take(scene, replace(stride.attempt, details=part)).get("provoked", 0)
        except Waiting:
            for later, _ in parts[place + 1 :]:
                commit(scene, name, stride.attempt.action, later.price)
            raise
        if scene.atlas.bands.between(name, leg.other) is not part.band:
            break
    return provoked


def _parts(scene: Play, gait: Going, was: Band, leg: Leg) -> Iterator[tuple[Stride, Leg]]:
    """Each action of a move, with where it ends. Outside a fight, one Move goes all the way.

    Ruling: a Move is one band at any Move Speed, but a crawl of 1 hex goes only into or out of a melee.
    """
    mover, distance, sign = scene[gait.name], abs(leg.band - was), 1 if leg.band > was else -1
    has_length = isinstance(gait, ActionGait) and gait.step.amount is not None
    each = max(1, bands_in(gait.length(mover))) if has_length else 1
    each = max(1, distance) if gait.repeats and not scene.in_fight(mover.name) else each
    strides = list(islice(gait.strides(), -(-distance // each)))
    if not scene.is_under_way:
        refused = next((stride for stride in strides if stride.objections), None)
        if refused and (reason := refused.objections[0]) and refused is not strides[0]:
            far = f"That is {counted(distance, 'band')}, and {mover.name} can go {each * strides.index(refused)}."
            uphold(scene, mover.name, reason._replace(reason=f"{far} {reason.reason}"))
        elif refused and not scene.forced:
            uphold(scene, mover.name, *refused.objections)
        if gait.repeats and strides[0].hexes == 1 and max(was, leg.band) > Band.SHORT:
            scene.forbid(f"{mover.name} moves 1 hex at a time, which goes only between Engaged and Short range.")
    for number, stride in enumerate(strides, 1):
        yield stride, leg._replace(band=Band(was + sign * min(distance, each * number)))
