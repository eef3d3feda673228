"""A saved encounter's places: taking them from the map, and putting everyone back on it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress

from msgspec.structs import replace

from rollkeeper.core.board.atlas import MOST_TOKENS, NO_HEXES, PLAIN_TOKEN
from rollkeeper.core.board.board import Board, board_of, the_board
from rollkeeper.core.board.hexes import Hex, beside, distance, name_of
from rollkeeper.core.board.preparing import board_in_hand
from rollkeeper.core.board.telling import tell_place
from rollkeeper.core.commands import maps
from rollkeeper.core.commands.staging import bring_on, stem
from rollkeeper.core.creature import C, changed
from rollkeeper.core.encounters import NO_POST, Encounter, Post
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import is_friend
from rollkeeper.core.state import R
from rollkeeper.core.veiling import veil
from rollkeeper.core.words import fold, listed
from rollkeeper.dice.protocol import GM_ONLY

FARTHEST = 20
"""How many steps from its own hex a token is put when that has no room."""


def as_they_stand(scene: Scene[C, R], foes: Sequence[C]) -> Encounter[C]:
    """An encounter of foes who are on the table. It has the map in hand, or else in play, if any of them is on it."""
    boards, tokens = filter(None, (board_in_hand(scene), board_of(scene))), scene.atlas.tokens
    posts = {foe.name: Post(token=tokens.get(foe.name, PLAIN_TOKEN)) for foe in foes}
    if (board := next((each for each in boards if any(name in each for name in posts)), None)) is None:
        return Encounter(tuple(foes), posts=posts)
    for name in posts.keys() & board.places.keys():
        hex = board.places[name]
        posts[name] = replace(posts[name], hex=hex, forced=board.why_no_room(name, hex) is not None)
    party = {name: board.places[name] for name in board.living() if is_friend(scene[name])}
    return Encounter(tuple(foes), board.label, posts, party)


def give_back_numbers(scene: Scene[C, R], names: Sequence[str]) -> None:
    """Ruling: foes that have only been prepared were never met, so their numbers are free again as they are saved."""
    atlas, numbers = scene.atlas, dict(scene.numbers)
    if atlas.preparing is None:
        return
    elsewhere = (layout.places for label, layout in atlas.layouts.items() if label != atlas.preparing)
    unmet = set(map(fold, atlas.veiled.intersection(names).difference(*elsewhere)))
    for kind in numbers:
        while f"{kind} {numbers[kind]}" in unmet:
            numbers[kind] -= 1
    scene.numbers = {kind: last for kind, last in numbers.items() if last}


def with_recruits(scene: Scene[C, R], encounter: Encounter[C], foes: Sequence[C]) -> Encounter[C]:
    """`foes` begin with the encounter's own, perhaps under other names.

    Ruling: a recruit has the token of its kind, and starts beside one of that kind, or else beside the first foe. One
    in plain sight is never put beside a hidden one, whose place that would tell.
    """
    posts = {now.name: encounter.post_of(was.name) for was, now in zip(encounter.foes, foes, strict=False)}
    looks = {stem(name): token for name, token in scene.atlas.tokens.items() if scene[name].foe}
    looks |= {stem(name): post.token for name, post in posts.items()}
    placed = [foe for foe in foes if posts.get(foe.name, NO_POST).hex is not None]
    for recruit in foes[len(encounter.foes) :]:
        kind, company = stem(recruit.name), [foe for foe in placed if recruit.hidden or not foe.hidden]
        nearest = min(company, key=lambda foe: stem(foe.name) != kind, default=None)
        posts[recruit.name] = Post(posts[nearest.name].hex if nearest else None, looks.get(kind, PLAIN_TOKEN))
    return replace(encounter, foes=tuple(foes), posts=posts)


def bring_on_unseen(scene: Scene[C, R], encounter: Encounter[C]) -> list[str]:
    """Those who are to start in fog are veiled before anything is said of them."""
    map = scene.atlas.maps.get(encounter.map or "")
    fog = map.fog if map else NO_HEXES
    fogged = [not foe.hidden and encounter.post_of(foe.name).hex in fog for foe in encounter.foes]
    foes = (changed(foe, hidden=True) if hides else foe for foe, hides in zip(encounter.foes, fogged, strict=True))
    preparing, scene.atlas = scene.atlas.preparing, replace(scene.atlas, preparing=None)
    names = bring_on(scene, foes)
    scene.atlas = replace(scene.atlas, preparing=preparing)
    scene.put(*(veil(scene, scene[name]) for name in compress(names, fogged)))
    return names


def deploy(scene: Scene[C, R], encounter: Encounter[C], names: Sequence[str]) -> None:
    """Lay out the map, with the foes who have just come on under these `names`, and the party.

    Ruling: a fight that is on keeps its map, or its lack of one. If the encounter's map is in play already, whoever is
    on it stays where they are, since they may have walked there.
    """
    posts = {name: encounter.post_of(foe.name) for name, foe in zip(names, encounter.foes, strict=True)}
    if tokens := {name: post.token for name, post in posts.items() if post.token != PLAIN_TOKEN}:
        scene.atlas = replace(scene.atlas, tokens={**scene.atlas.tokens, **tokens})
    if encounter.map not in scene.atlas.maps:
        return
    is_in_play = encounter.map == scene.atlas.current
    if scene.fight is not None and not is_in_play:
        line = f"A fight is on, so the map {encounter.map} is not laid out, and the newcomers have no places."
        scene.dice.say(line, GM_ONLY)
        return
    if not is_in_play:
        maps.use.invoke(scene, {"label": encounter.map})
    party = {} if scene.fight else _party_posts(scene, encounter.party, is_in_play=is_in_play)
    _place(scene, party | posts)


def _party_posts(scene: Scene[C, R], saved: Mapping[str, Hex], *, is_in_play: bool) -> dict[str, Post]:
    """One who has no place of their own starts beside their owner, or else beside the others."""
    standing = scene.atlas.layout.places
    living = [name for name, each in scene.creatures.items() if is_friend(each) and each.status != "dead"]
    coming = [name for name in living if name not in standing or (name in saved and not is_in_play)]
    own = {name: saved[name] if name in coming else standing[name] for name in living if name in {*saved, *standing}}
    in_sight = (hex for name, hex in own.items() if not scene[name].hidden)
    start = next(in_sight, next(iter(saved.values()), None))
    coming.sort(key=lambda name: name not in own)
    return {name: Post(own.get(name, own.get(scene.owner_of(name) or "", start))) for name in coming}


def _place(scene: Scene[C, R], posts: Mapping[str, Post]) -> None:
    """Ruling: the hidden give way to those in plain sight, so that nobody's place tells of them."""
    board = the_board(scene).without(posts)
    lurking = {name: Post(board.places[name], forced=True) for name in board.living() if scene[name].hidden}
    room = _Room(board.without(lurking))
    room.fill({name: post for name, post in posts.items() if not scene[name].hidden})
    newly_taken = room.taken_by(posts)
    crowded = {name: Post(board.places[name]) for name in lurking if newly_taken & set(board.footprint(name))}
    room.fill(lurking | crowded | {name: post for name, post in posts.items() if scene[name].hidden})
    scene.atlas = scene.atlas.with_layout(replace(board.layout, places=room.places))
    board, wanted = the_board(scene), {**posts, **crowded}
    for name, post in wanted.items():
        if (hex := board.places.get(name)) is not None:
            tell_place(scene.dice, board, name, f"{name} is placed at {name_of(hex)}.", hex)
            if post.hex is not None and hex != post.hex:
                scene.dice.say(f"That is as near to {name_of(post.hex)} as there is room.", GM_ONLY)
    for were_posted, why in ((False, "No place is saved"), (True, "There is no room")):
        left = [name for name, post in wanted.items() if name not in board and (post.hex is not None) == were_posted]
        if left:
            scene.dice.say(f"{why} for {listed(left)}. Place them on the map when they are wanted there.", GM_ONLY)


class _Room:
    """The places on a map while it fills."""

    def __init__(self, board: Board) -> None:
        self._board, self.places = board, dict(board.places)
        self._taken = board.filled_by(board.living())

    def taken_by(self, names: Mapping[str, Post]) -> set[Hex]:
        return {hex for name in names if name in self.places for hex in self._board.footprint(name, self.places[name])}

    def fill(self, posts: Mapping[str, Post]) -> None:
        """All whose own hexes are free take them before any other looks for one."""
        wanted = {name: post.hex for name, post in posts.items() if post.hex is not None}
        for name, hex in wanted.items():
            if self._fits(name, hex) or (posts[name].forced and self._board.is_on_map(name, hex)):
                self._put(name, hex)
        for name, hex in wanted.items():
            if name not in self.places and (nearest := self._nearest(name, hex)) is not None:
                self._put(name, nearest)

    def _put(self, name: str, at: Hex) -> None:
        if len(self.places) < MOST_TOKENS:
            self.places[name] = at
            self._taken.update(self._board.footprint(name, at))

    def _fits(self, name: str, at: Hex) -> bool:
        hexes = self._board.footprint(name, at)
        return self._taken.isdisjoint(hexes) and self._board.map.open.issuperset(hexes)

    def _nearest(self, name: str, wanted: Hex) -> Hex | None:
        """Never through a wall, and never out of the fog for a foe who was to be in it."""
        board = self._board
        stays_in_fog = board.creatures[name].foe and board.is_in_fog(name, wanted)
        free = (hex for hex in self._outward(wanted) if self._fits(name, hex))
        return next((hex for hex in free if board.is_in_fog(name, hex) or not stays_in_fog), None)

    def _outward(self, start: Hex) -> Iterator[Hex]:
        """From the nearest open hex, if the map has since been walled or cut short there."""
        open = self._board.map.open
        if start not in open:
            start = min(beside([start]) & open or open, key=lambda hex: (distance(hex, start), hex), default=start)
        ring, seen = {start}, {start}
        for _ in range(FARTHEST + 1):
            yield from sorted(ring)
            ring = (beside(ring) & open) - seen
            seen |= ring
