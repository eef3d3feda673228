"""The pane's regions. The ground is apart from the tokens, and each token has a line, so a move changes little."""

from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import TypeAlias, TypeVar

from rollkeeper.core.board.atlas import PLAIN_TOKEN, Atlas, Map
from rollkeeper.core.board.board import known_atlas
from rollkeeper.core.board.hexes import Hex, centre_of, column_and_row, extent_of, name_of
from rollkeeper.core.board.preparing import board_in_hand
from rollkeeper.core.board.zones import Zone
from rollkeeper.core.followers import followers_of
from rollkeeper.core.request import Seat
from rollkeeper.core.sides import side_of
from rollkeeper.table.knowledge import known_state, run_by
from rollkeeper.table.snapshots import Snapshot
from rollkeeper.table.table import Table
from rollkeeper.table.views import View
from rollkeeper.web.drawing import part
from rollkeeper.web.maps import tokens
from rollkeeper.web.maps.outlines import middle_of, outline, short
from rollkeeper.web.maps.tokens import Figure
from rollkeeper.web.pictures import Underlay, backdrop_for

T = TypeVar("T")

Keeper: TypeAlias = Callable[[object, object, Callable[[], str]], str]
"""Gives the piece that was last drawn under a key, unless its source has changed."""
NO_MAP = dict.fromkeys(("map-style", "map-ground", "map-zones", "map-tokens"), "")
_GM = "gm"


class MapRegions:
    def __init__(self, table: Table, snapshot: Snapshot, keep: Keeper) -> None:
        self._table, self._game, self._state, self._keep = table, snapshot.game, snapshot.state, keep
        self._pending = snapshot.pending

    def for_gm(self) -> dict[str, str]:
        state = self._state
        if (board := board_in_hand(state)) is None:
            return NO_MAP | {"map-tray": ""}
        placed = {name: each for name, each in state.creatures.items() if name in board.places}
        unplaced = (c for c in state.creatures.values() if c.name not in placed and c.status != "dead")
        waiting = [(c.name, c.foe, side_of(c)) for c in unplaced]
        dead = [name for name, each in placed.items() if each.status == "dead"]
        turn = state.fight.turn if state.fight and not state.atlas.preparing else None
        acting = (turn, *followers_of(state.creatures.values(), turn)) if turn else ()
        return {
            **self._ground(_GM, board.atlas),
            "map-tokens": self._tokens(_GM, board.atlas, placed, partial(Figure.of, self._game), dead, acting)
            + self._waiting(placed),
            "map-tray": self._keep(("map", "tray"), waiting, partial(part, "map", "tray", waiting)),
        }

    def _waiting(self, placed: Collection[str]) -> str:
        """The moves and the aimed actions that wait for a roll, which the GM's page draws."""
        calls = [
            call
            for call in (each.call for each in self._pending.values())
            if (call.command == "move" or call.args.get("at") or call.args.get("toward"))
            and call.args.get("name") in placed
        ]
        return part("map", "waiting", calls) if calls and not self._state.atlas.preparing else ""

    def for_watchers(self, view: View) -> dict[str, str]:
        """For the shared screen, and for each phone that knows no more than it does."""
        return (
            NO_MAP if self._state.atlas.current is None else self._as_known("all", known_atlas(self._state), view, [])
        )

    def for_player(self, seat: Seat, view: View) -> dict[str, str]:
        """What differs from the watchers' regions: nothing, unless the player runs a creature that is hidden."""
        state = self._state
        if state.atlas.current is None or not (hidden := [each.name for each in run_by(seat, state) if each.hidden]):
            return {}
        known = known_state(seat, self._game, state)
        own = [Figure.of(self._game, known.creatures[name]) for name in hidden]
        return self._as_known(seat.creature, known.atlas, view, own)

    def _as_known(self, whose: object, atlas: Atlas, view: View, own: list[Figure]) -> dict[str, str]:
        figures = [*map(Figure.seen, (*view.order, *view.others)), *own]
        placed = {each.name: each for each in sorted(figures) if each.name in atlas.layout.places}
        dead = [name for name, each in placed.items() if each.health == "dead"]
        acting = () if view.turn_ending else (view.turn,)
        return {
            **self._ground(whose, atlas),
            "map-tokens": self._tokens(whose, atlas, placed, lambda figure: figure, dead, acting),
        }

    def _tokens(
        self,
        whose: object,
        atlas: Atlas,
        placed: Mapping[str, T],
        figure_of: Callable[[T], Figure],
        dead: list[str],
        acting: Collection[str | None],
    ) -> str:
        """The dead come first, so that whoever stands on them is on top."""
        places = atlas.layout.places
        crowded = tokens.crowded({name: places[name] for name in placed if name not in dead}, atlas.tokens)

        def line(name: str) -> str:
            source, place, token = placed[name], places[name], atlas.tokens.get(name, PLAIN_TOKEN)
            is_acting, is_crowded = name in acting, name in crowded
            return self._keep(
                ("token", whose, name),
                (source, place, token, is_acting, is_crowded),
                lambda: tokens.drawn(figure_of(source), place, token, is_acting=is_acting, is_crowded=is_crowded),
            )

        opening = "<svg data-fighting>" if self._state.fight else "<svg>"
        return "\n".join([opening, *map(line, dict.fromkeys([*dead, *placed])), "</svg>"])

    def _ground(self, whose: object, atlas: Atlas) -> dict[str, str]:
        label, zones, is_gm = atlas.current or "", atlas.layout.zones, whose == _GM
        map = atlas.maps[label]
        source = label, map, backdrop_for(self._table, map, whole=is_gm), is_gm, atlas.preparing is not None
        return {
            "map-style": self._keep(("map", "style"), None, partial(part, "map", "style")),
            "map-ground": self._keep(("ground", is_gm), source, partial(_drawn_ground, *source)),
            "map-zones": self._keep(("zones", whose), zones, partial(_drawn_zones, zones)),
        }


def _drawn_zones(zones: tuple[Zone, ...]) -> str:
    """A zone's name stands on the edge of its top hex, where neither a token nor a column's letter hides it."""

    def rank(hex: Hex) -> tuple[bool, float, float]:
        across, down = centre_of(hex)
        return column_and_row(hex)[1] == 0, down, across

    tops = [(zone, min(zone.hexes, key=rank)) for zone in zones if zone.hexes]
    return part("map", "zones", [(zone, outline(zone.hexes), middle_of({top})) for zone, top in tops])


def _drawn_ground(label: str, map: Map, underlay: Underlay | None, is_gm: bool, is_preparing: bool) -> str:
    shapes = {
        "edge": outline(map.hexes),
        "underlay": underlay,
        "extent": [short(side) for side in extent_of(map.columns, map.rows)],
        "colours": {colour: outline(hexes) for colour, hexes in sorted(map.colours.items())},
        "difficult": outline(map.difficult),
        "walls": outline(map.walls if is_gm else map.walls - map.fog),
        "fog": outline(map.fog),
        "labels": [(name_of(hex), middle_of({hex}), text) for hex, text in sorted(map.labels.items())],
    }
    return part("map", "ground", label, map, shapes, is_gm, is_preparing)
