"""How far apart two creatures are, and whether an action carries that far."""

from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from rollkeeper.core.board.atlas import NO_MAPS
from rollkeeper.core.board.bands import Band
from rollkeeper.core.board.board import Board, board_of
from rollkeeper.core.board.hexes import distance, ray
from rollkeeper.core.creature import C
from rollkeeper.core.deferred import defer
from rollkeeper.core.stage import Stage
from rollkeeper.core.state import R
from rollkeeper.core.words import in_hexes

if TYPE_CHECKING:
    from rollkeeper.core.board import areas
else:
    defer(globals(), "rollkeeper.core.board", "areas")


class Gap(NamedTuple):
    """What lies between a creature and another. `tags` are what else their places add to an attempt.

    One that is `banded` is a range band, and has that band's nearest distance.
    """

    hexes: int
    sight: bool = True
    in_fog: bool = False
    tags: frozenset[str] = frozenset()
    banded: bool = False

    def is_within_reach(self, reach: int) -> bool:
        """In range bands, the longest reach has only those who are Engaged."""
        return self.hexes <= (Band.ENGAGED.hexes if self.banded else reach)

    @property
    def away(self) -> str:
        return f"at {Band.at(self.hexes).title} range" if self.banded else f"{in_hexes(self.hexes)} away"


IN_FOG = Gap(0, sight=False, in_fog=True)
"""All that a player knows of the way to a foe in the fog."""


def gap_between(
    scene: Stage[C, R], name: str, other: str, *, as_known: bool = False, by_eye: bool = True
) -> Gap | None:
    """None where the table does not know, and the GM says what is in range. It reads no creature.

    `as_known`, and for the party in a player's command, fog is solid and a foe in it has no distance.
    A thick cloud is in the way only of what goes `by_eye`.
    """
    if name == other or scene.atlas is NO_MAPS:
        return None
    if (board := board_of(scene)) is None:
        band = scene.atlas.bands.between(name, other)
        return None if band is None else Gap(band.hexes, banded=True)
    if other in board.atlas.in_fog and name in board:
        return IN_FOG
    if (hexes := board.apart(name, other)) is None:
        return None
    map, starts, ends = board.map, board.footprint(name), board.footprint(other)
    if map.fog and (as_known or (scene.by_player and not dict.__getitem__(scene.creatures, name).foe)):
        if any(dict.__getitem__(scene.creatures, each).foe and board.is_in_fog(each) for each in (name, other)):
            return IN_FOG
        map = map.as_known
    return Gap(hexes, areas.is_in_sight(map, board.layout.zones if by_eye else (), starts, ends))


def is_behind(board: Board, name: str, target: str, other: str) -> bool:
    """Whether the line from one creature through its target goes on through another.

    Ruling: where that line runs between two hexes, both are behind.
    """
    start, through = board.places[name], board.places[target]
    if start == through or (board.apart(name, other) or 0) <= (board.apart(name, target) or 0):
        return False
    length = board.map.columns + board.map.rows
    clockwise = list(islice(ray(start, through), length))
    # A line has the other hex of a pair only where the clockwise one is shut.
    return any(
        hex in clockwise or hex in islice(ray(start, through, beside.__ne__), length)
        for hex in board.footprint(other)
        for beside in clockwise[distance(start, hex) - 1 : distance(start, hex)]
    )


def on_line(board: Board, name: str, other: str) -> list[str]:
    """The living who fill a hex of the line from one creature to another, those two among them."""
    start, end = board.places[name], board.places[other]
    between = islice(ray(start, end), distance(start, end)) if start != end else ()
    return board.standing_in({start, *between})


class Limit(NamedTuple):
    """How far an action carries: so many `hexes`, or with None any number. It is `secret` if a secret changed it.

    One that `is_reach` is how far the actor's arm or weapon goes. Any other is the action's own range.
    A refusal for distance ends with its `remedy`.
    """

    hexes: int | None = None
    is_reach: bool = False
    needs_sight: bool = True
    secret: bool = False
    remedy: str = ""

    def is_passed_by(self, gap: Gap) -> bool:
        if self.hexes is None:
            return False
        return not gap.is_within_reach(self.hexes) if self.is_reach else gap.hexes > self.hexes

    def allows(self, gap: Gap) -> bool:
        is_lost = gap.in_fog and self.hexes is not None
        return not (is_lost or self.is_passed_by(gap) or (self.needs_sight and not gap.sight))

    def why_not(self, gap: Gap, actor: str, target: str, action: str) -> str | None:
        """
        >>> Limit(1, is_reach=True).why_not(Gap(2), "Kara", "Ogre", "Attack")
        "Ogre is out of reach: 2 hexes away, and Kara's reach is 1."
        >>> Limit(6).why_not(Gap(9, sight=False), "Sel", "Orc", "Spark")
        'Orc is out of range and out of sight: 9 hexes from Sel, and the range of Spark is 6.'
        """
        if self.allows(gap):
            return None
        if gap.in_fog:
            return f"{target} is out of sight, in the fog."
        if not self.is_passed_by(gap):
            return f"{target} is out of sight: {actor} has no clear line to them."
        return f"{self._why_too_far(gap, actor, target, action)} {self.remedy}".rstrip()

    def _why_too_far(self, gap: Gap, actor: str, target: str, action: str) -> str:
        is_unseen = self.needs_sight and not gap.sight
        word = "reach" if self.is_reach or self.hexes == 1 else "range"
        if gap.banded:
            band = Band.ENGAGED if self.is_reach else Band.at(self.hexes or 0)
            needs = "needs them Engaged" if band is Band.ENGAGED else f"carries to {band.title} range"
            return f"{target} is out of {word}: {gap.away} from {actor}, and {action} {needs}."
        out = f"{target} is out of {word}{' and out of sight' if is_unseen else ''}: {in_hexes(gap.hexes)}"
        if self.is_reach:
            return f"{out} away, and {actor}'s reach is {self.hexes}."
        return f"{out} from {actor}, and the range of {action} is {self.hexes}."


UNLIMITED = Limit(needs_sight=False)
