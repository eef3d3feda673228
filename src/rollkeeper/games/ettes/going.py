"""Combat, "Movement In Combat": how a creature crosses the map, whatever has set it moving."""

from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.abilities.triggers import fire
from rollkeeper.core.abilities.vocabulary import NO_EXTRAS, Circumstances, Extras
from rollkeeper.core.aftermath import aura_bearers, update_auras
from rollkeeper.core.board.atlas import NO_HEXES
from rollkeeper.core.board.board import Board, the_board
from rollkeeper.core.board.floods import Bits, Footing, bits_of
from rollkeeper.core.board.hexes import Hex, distance, name_of, ray, span, steps_within
from rollkeeper.core.board.movement import ANY_LENGTH, Answer, Gait, Threats, Walking
from rollkeeper.core.board.paths import Route
from rollkeeper.core.board.spacing import the_spacing
from rollkeeper.core.board.walking import are_aware
from rollkeeper.core.choices import with_order
from rollkeeper.core.legality import Assessment, TableFacts
from rollkeeper.core.sides import are_opposed
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.movement import provocation
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.points import ACTIONS
from rollkeeper.games.ettes.reaching import threat_range, threatens

SWITCHES = ("passes_foes", "passes_walls", "flies", "teleports")
"""The stats that change where a move may go. A move that is kept for later has those that were on, as tags."""
_FARTHEST_SHOWN = 30
"""Each hex has a line of its own to be checked, so a preview of straight ways of any length goes only this far."""
_ORDERS = {"take": "always", "skip": "never"}


def why_held(scene: Play, mover: Character) -> str | None:
    """Why it could not Move even for nothing."""
    if mover.status == "up" and not LIBRARY.may_modify(mover) and not scene.bonds(mover.name):
        return None
    bonds = tuple(effect for _, effect in scene.bonds(mover.name))
    attempt = Attempt(mover.name, "move", price=())
    objections = ACTIONS.assess(replace(mover, used=()), None, attempt, TableFacts(bonds=bonds)).objections
    return objections[0].reason if objections else None


def _is_prone(mover: Character) -> bool:
    return "prone" in LIBRARY.in_force(mover).labels


class Going(Gait[Character, HouseRules]):
    """A move of so many `hexes`, which its `tags` describe. After `leaps_after` of them, the rest is a teleport."""

    repeats = False
    leaps_after: int | None = None

    def __init__(
        self,
        scene: Play,
        name: str,
        hexes: int,
        tags: frozenset[str],
        extras: Extras = NO_EXTRAS,
        attempt: Attempt | None = None,
    ) -> None:
        super().__init__(scene, name, attempt)
        self.hexes, self.tags, self.extras = hexes, tags | {"walked"}, extras
        self.is_forced = "forced_movement" in tags
        own = LIBRARY.of(scene[name]).of_extras(extras).modifiers["own"] if extras is not NO_EXTRAS else ()
        self._may_pass_some = (
            "passes_foes" in tags or "passes_foes" in own or LIBRARY.modifies("passes_foes", scene[name])
        )
        self._was_prone = _is_prone(scene[name])
        self.crossed: list[str] = []
        if self.is_forced:
            self.arrival, self.verb = "forced", "is moved"
        if self.has("teleports"):
            self.verb, self.leaps_after = "teleports", 0

    def now(self, mover: Character, other: Character | None = None) -> Circumstances[Character]:
        return Circumstances(mover, other, self.tags, self.extras)

    def has(self, switch: str, other: Character | None = None) -> bool:
        mover = self.scene[self.name]
        if switch in self.tags or self.is_forced or not LIBRARY.may_modify(mover, None, self.extras):
            return switch in self.tags
        return LIBRARY.why(switch, self.now(mover, other)) is not None

    def length(self, mover: Character) -> int:
        return self.hexes

    def stride_length(self, mover: Character) -> int:
        """What holds a creature stops neither a push nor a teleport. Ruling: to fall prone ends any other move."""
        if "movement" not in self.tags:
            return self.length(mover)
        if not self._was_prone and _is_prone(mover):
            return 0
        is_held = mover.status != "up" if self.scene.forced else why_held(self.scene, mover)
        return 0 if is_held else self.length(mover)

    def provokes(self, mover: Character, assessment: Assessment | None) -> bool:
        if "movement" not in self.tags:
            return "provoking" in self.tags
        if LIBRARY.may_modify(mover, None, self.extras) and (cause := provocation(self.now(mover))):
            return cause.amount > 0
        return self.tags.isdisjoint(("unprovoking", "action:step"))

    def is_safe(self, board: Board, hex: Hex, onto: Hex) -> bool:
        mover = self.scene[self.name]
        if not LIBRARY.modifies("unprovoking", mover):
            return False
        there = board.standing_in([*board.footprint(self.name, hex), *board.footprint(self.name, onto)])
        if not any(are_opposed(board.creatures[each], mover) and are_aware(board, self.name, each) for each in there):
            return False
        cause = provocation(replace(self.now(mover), tags=self.tags | {"crossing"}))
        return cause is not None and not cause.amount

    def is_barred_by(self, other: str) -> bool:
        """Ruling: an enemy bars the way until it is dead, and anyone stops what is forced."""
        if self.leaps_after == 0 or other == self.name:
            return False
        them = self.scene[other]
        if self.is_forced or not are_opposed(them, self.scene[self.name]):
            return self.is_forced
        return not (self._may_pass_some and self.has("passes_foes", them))

    def can_enter(self, board: Board, hexes: Collection[Hex]) -> bool:
        return (board.map.hexes if self.has("passes_walls") else board.map.open).issuperset(hexes)

    def footing(self, board: Board) -> Footing:
        """Ruling: fog stays solid for one who passes through walls, and one who flies stays below the ceiling."""
        footing, map = super().footing(board), board.map
        if self.is_forced or self.has("flies"):
            footing = footing._replace(difficult=NO_HEXES)
        if self.has("passes_walls"):
            walls = map.hexes - footing.open - (map.fog & map.walls)
            footing = footing._replace(open=footing.open | walls, taken=footing.taken | walls)
        for source in self._feared(board):
            near, away = board.footprint(source), board.apart(self.name, source) or 0
            nearer = {hex for hex in footing.open if span(board.footprint(self.name, hex), near) < away}
            footing = footing._replace(open=footing.open - nearer)
        return footing

    def _feared(self, board: Board) -> list[str]:
        """Ruling: no hex of its way may be nearer to these than the one where it starts."""
        mover = self.scene[self.name]
        if self.is_forced or not mover.effects:
            return []
        sources = (effect.source for _, effect in LIBRARY.applying("keeps_away", Circumstances(mover)))
        return [source for source in sources if source and source != self.name and source in board]

    @property
    def _is_direct(self) -> bool:
        return self.leaps_after is not None or "straight" in self.tags

    def everywhere(self, board: Board) -> Bits:
        if not self._is_direct:
            return super().everywhere(board)
        return bits_of(NO_HEXES.union(*self.reachable(board, _FARTHEST_SHOWN)))

    def reachable(self, board: Board, most: int) -> list[set[Hex]]:
        if not self._is_direct:
            return super().reachable(board, most)
        footing = self.footing(board)
        found: list[set[Hex]] = [set() for _ in range(min(most, board.map.columns + board.map.rows) + 1)]
        for hex in (footing.start + step for step in steps_within(len(found) - 1)[1:]):
            route = hex in footing.open and hex not in footing.taken and self._direct(board, footing, hex)
            if route and route.cost < len(found):
                found[route.cost].add(hex)
        return found

    def route(
        self, board: Board, footing: Footing, stops: Sequence[Hex], threats: Threats, length: int
    ) -> Route | None:
        if not self._is_direct:
            return super().route(board, footing, stops, threats, length)
        return self._direct(board, footing, stops[0]) if len(stops) == 1 and stops[0] != footing.start else None

    def _direct(self, board: Board, footing: Footing, goal: Hex) -> Route | None:
        """Along the line, and then by any leap. Ruling: a teleport needs sight of its hex, unless it says otherwise."""
        start, length = footing.start, distance(footing.start, goal)
        walked = length if self.leaps_after is None else min(length, self.leaps_after)
        line = ray(start, goal, lambda hex: hex in footing.open and hex not in footing.barred)
        hexes = (start, *islice(line, walked))
        costs = tuple(map(footing.entry_cost, hexes[1:]))
        if len(costs) < walked or goal not in footing.open:
            return None
        if walked == length:
            return Route(hexes, costs)
        is_seen = "anywhere" in self.tags or board.map.has_sight(hexes[-1], goal)
        return Route((*hexes, goal), (*costs, length - walked), leaps=True) if is_seen else None

    def why_no_way(self, board: Board, stops: Sequence[Hex]) -> str | None:
        name, goal = self.name, name_of(stops[-1])
        plain = Gait.footing(self, board)
        if (feared := self._feared(board)) and self.route(board, plain, stops, {}, ANY_LENGTH):
            return f"{name} cannot approach {feared[0]}, and every way to {goal} leads nearer. Choose another hex."
        if stops[1:] and self._is_direct:
            return f"{self.title} goes straight to its hex. Name only that one."
        if self.leaps_after == 0:
            return f"{goal} is out of {name}'s sight. Choose another hex."
        return f"{name} has no straight way to {goal}. Choose another hex." if "straight" in self.tags else None

    def before_leaving(self, walk: Walking) -> None:
        scene, name = self.scene, self.name
        if "movement" in self.tags and not walk.place:
            fire(scene, "sets_out", name, tags=self.tags)
        for foe in self._watchers("is_fled") if "movement" in self.tags else ():
            board = the_board(scene)
            if threatens(board, foe, name) and not self._threatens_at(board, foe, walk.ahead[0]):
                tell_watcher(scene, name, foe, "is_fled", self.tags, walk.answer)
        walk.provoke()

    def after_entering(self, walk: Walking) -> None:
        scene, name, board = self.scene, self.name, the_board(self.scene)
        for other in board.standing_in(board.footprint(name)):
            if are_opposed(scene[other], scene[name]) and other not in self.crossed:
                self.crossed.append(other)
                fire(scene, "crosses", name, other, self.tags)
        if walk.ahead and self._aura_bearers:
            self._pass_through_auras(walk)
        for foe in self._watchers("is_approached"):
            board = the_board(scene)
            if threatens(board, foe, name):
                came_in = not self._threatens_at(board, foe, walk.route.hexes[walk.place - 1])
                holding = (("into_reach", came_in), ("adjacent", board.apart(foe, name) == 1))
                tell_watcher(
                    scene,
                    name,
                    foe,
                    "is_approached",
                    self.tags.union(tag for tag, holds in holding if holds),
                    walk.answer,
                )

    @cached_property
    def _aura_bearers(self) -> list[str]:
        return aura_bearers(self.scene)

    def _pass_through_auras(self, walk: Walking) -> None:
        """Ruling: one who is frightened on the way stops, if the rest of it leads nearer to the source."""
        before = self._feared(the_board(self.scene))
        update_auras(self.scene, self._aura_bearers)
        board = the_board(self.scene)
        for source in set(self._feared(board)).difference(before):
            near, away = board.footprint(source), board.apart(self.name, source) or 0
            walk.is_stopped |= any(span(board.footprint(self.name, hex), near) < away for hex in walk.ahead)

    @cached_property
    def _enemies_with_abilities(self) -> list[str]:
        places, mover = self.scene.atlas.layout.places, self.scene[self.name]
        return [each.name for each in self.scene.bearers() if are_opposed(each, mover) and each.name in places]

    def _watchers(self, occasion: str) -> list[str]:
        enemies = (self.scene[each] for each in self._enemies_with_abilities)
        return [each.name for each in enemies if ("own", occasion) in LIBRARY.in_force(each).triggers]

    def _threatens_at(self, board: Board, foe: str, hex: Hex) -> bool:
        own, there = board.footprint(foe), board.footprint(self.name, hex)
        return span(own, there) <= threat_range(self.scene[foe], self.scene[self.name]) and board.has_sight(own, there)


def tell_watcher(scene: Play, name: str, foe: str, occasion: str, tags: frozenset[str], answer: Answer) -> None:
    """The GM's answer to the offers of a move holds for these too, and the unseen act only on it."""
    if answer != "take" and not are_aware(the_spacing(scene), name, foe):
        return
    for trigger, effect in LIBRARY.in_force(scene[foe]).triggers.get(("own", occasion), ()) if answer else ():
        if trigger.offer and answer:
            scene.declared_offers += ((foe, effect.label, ACTIONS.standing_order(scene[foe], effect.label)),)
            scene.put(with_order(scene[foe], effect.label, _ORDERS[answer]))
    fire(scene, occasion, foe, name, tags)
