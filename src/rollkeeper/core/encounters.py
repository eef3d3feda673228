"""Foes that the GM has prepared, kept off the table until their fight starts."""

from collections.abc import Mapping
from typing import Generic

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.board.atlas import PLAIN_TOKEN, Token
from rollkeeper.core.board.hexes import Hex
from rollkeeper.core.command import TypeForm
from rollkeeper.core.creature import C
from rollkeeper.core.scene import Rulebook, Scene
from rollkeeper.core.state import R, Shelf
from rollkeeper.core.words import listed
from rollkeeper.dice.protocol import GM_ONLY

MOST_FIGHTERS = 500
"""The most creatures in one encounter, or in one forecast."""
PARTY, FOES = "party", "foes"


class Post(Struct, frozen=True):
    """Where someone is to start, and their token. A `forced` hex had no room when the GM chose it, and needs none."""

    hex: Hex | None = None
    token: Token = PLAIN_TOKEN
    forced: bool = False


NO_POST = Post()


class Encounter(Struct, Generic[C], frozen=True):
    """Whole creatures, so that a template that changes later leaves them as they were forecast.

    `map` is the label of one of the campaign's maps, which may be painted further. `posts` go by the names that the
    foes have here. `party` has where the others stood, those who have since left the table too. Allies and
    bystanders who come with it are among its `foes`. `tactics` has the names for the party and for the foes, where its
    forecasts are to follow any.
    """

    foes: tuple[C, ...] = ()
    map: str | None = None
    posts: Mapping[str, Post] = {}
    party: Mapping[str, Hex] = {}
    tactics: Mapping[str, tuple[str, ...]] = {}

    def post_of(self, name: str) -> Post:
        return self.posts.get(name, NO_POST)


def encounters_of(game: Rulebook[C, R]) -> Shelf[Encounter[C]]:
    shape: TypeForm = Encounter
    return Shelf("encounter", shape[game.creature_type])


def follow_map(scene: Scene[C, R], old: str, new: str | None) -> None:
    """Keep the saved encounters true when a map is renamed or, with None, removed. Their foes keep their tokens."""
    shelf = encounters_of(scene.game)
    on_it = {label: encounter for label, encounter in scene.shelf(shelf).items() if encounter.map == old}
    for label, encounter in on_it.items():
        looks = {name: Post(token=post.token) for name, post in encounter.posts.items() if post.token != PLAIN_TOKEN}
        followed = replace(encounter, map=new) if new else replace(encounter, map=None, posts=looks, party={})
        scene.shelve(shelf, label, followed)
    if on_it and not new:
        whose = "encounters {} keep their" if len(on_it) > 1 else "encounter {} keeps its"
        scene.dice.say(f"The saved {whose.format(listed(on_it))} foes, and will start with no map.", GM_ONLY)
