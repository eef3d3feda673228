"""How far apart creatures stand, by the map or else by range bands. A rule that needs no hex asks here."""

from collections.abc import Mapping
from typing import TypeAlias

from rollkeeper.core.board.bands import Band, Bands
from rollkeeper.core.board.board import Board, Setting, bands_of, board_of
from rollkeeper.core.creature import Creature
from rollkeeper.core.sides import are_opposed
from rollkeeper.core.words import listed

_MOST_NAMED = 3


class Banding:
    """Range bands with the creatures in them. It answers as a `Board` does, with each band's nearest distance."""

    def __init__(self, bands: Bands, creatures: Mapping[str, Creature]) -> None:
        self.bands, self.creatures = bands, creatures
        self.places = {name: rank for name, rank in bands.ranks.items() if name in creatures}

    def __contains__(self, name: object) -> bool:
        return name in self.places

    def apart(self, name: str, other: str) -> int | None:
        return None if (band := self.bands.between(name, other)) is None else band.hexes

    def is_behind(self, name: str, target: str, other: str) -> bool:
        """To be behind the target is to be at the same range."""
        return self.apart(name, other) == self.apart(name, target)

    def sees(self, name: str, other: str) -> bool:
        """Sight is the GM's to judge."""
        return True

    def is_in_view(self, name: str) -> bool:
        return not self.creatures[name].hidden

    def living(self) -> list[str]:
        """All who have a band and are not dead, in the order of the roster."""
        return [name for name in self.creatures if name in self.places and self.creatures[name].status != "dead"]

    def around(self, name: str, *, opponents: bool = False) -> dict[Band, list[str]]:
        """The living others or only those of the other side, by their band from a creature, the nearest first."""
        found: dict[Band, list[str]] = {}
        for other in self.living():
            is_wanted = other != name and (not opponents or are_opposed(self.creatures[other], self.creatures[name]))
            if is_wanted and (band := self.bands.between(name, other)) is not None:
                found.setdefault(band, []).append(other)
        return dict(sorted(found.items()))

    def standing(self, name: str) -> str:
        """A creature's band from its nearest opponents, in a few words. Nothing if it has none, or is dead."""
        nearest = next(iter(self.around(name, opponents=True).items()), None)
        if nearest is None or self.creatures[name].status == "dead":
            return ""
        band, names = nearest
        return f"{band.title} {'with' if band is Band.ENGAGED else 'from'} {listed(names, most=_MOST_NAMED)}"


Spacing: TypeAlias = Board | Banding


def banding_of(setting: Setting) -> Banding | None:
    """None if nobody has a range band, or if a map is in play."""
    return None if (bands := bands_of(setting)) is None else Banding(bands, setting.creatures)


def standing_of(setting: Setting, name: str) -> str:
    """Nothing while no range bands are in play."""
    return "" if (banding := banding_of(setting)) is None else banding.standing(name)


def spacing_of(setting: Setting) -> Spacing | None:
    return board_of(setting) or banding_of(setting)


def the_spacing(setting: Setting) -> Spacing:
    """With neither a map nor range bands, it has nobody in it."""
    return board_of(setting) or Banding(setting.atlas.bands, setting.creatures)


def is_spaced(setting: Setting) -> bool:
    """Whether the table knows any distance."""
    return setting.atlas.current is not None or bool(setting.atlas.bands.ranks)


def is_banded(setting: Setting, name: str) -> bool:
    """Whether range bands say where a creature is."""
    return name in setting.atlas.bands.ranks and setting.atlas.current is None
