"""What a game gives the table."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TypeAlias

from msgspec import Struct

from rollkeeper.core.creature import C, Creature
from rollkeeper.core.scene import Rulebook
from rollkeeper.core.state import OwnRecord, R, Shelf


class Game(Rulebook[C, R]):
    """A `Rulebook`, with what the table needs to open, keep and show a campaign of it."""

    credit: str = ""
    rules_type: type[R]
    """A frozen Struct of house rules. Each field is `Annotated[Literal[...], "what it means"]`, with a default."""
    shelves: Sequence[Shelf[OwnRecord]] = ()

    # Each of these parts is named as "module:attribute", so that it is imported only when it is needed.
    storage_at: str | None = None
    """A `Storage`, with the game's stored types. With none, the file holds the game's own structs as they are."""
    questions_at: str | None = None
    """A sequence of the game's own `odds` commands."""
    tactics_at: str | None = None
    """A subclass of `Tactics`, which says how creatures fight in a forecast."""
    respite_at: str | None = None
    """A subclass of `Respite`, which says what a party does between the fights of a day."""
    panel_at: str | None = None
    """A subclass of `Panel`, which gives the game's buttons and figures on the screens."""
    builder_at: str | None = None
    """A subclass of `Builder`, which says what a character has yet to choose."""
    workshop_at: str | None = None
    """A subclass of `Workshop`, which gives and takes things for `worth`, and builds the classes for `balance`."""
    book_gives = "That"
    """What is only a name while its book is out of play, as the subject of a sentence."""
    recommended_rules: Mapping[str, str] = MappingProxyType({})
    """The house rules of a campaign that is begun at the table. One that a script begins has the defaults."""

    def first_evening(self) -> str:
        """As `sample`, for a campaign that is begun at the table."""
        return self.sample()

    def sample(self) -> str:
        """A script that fills a new campaign with a party and some foes."""
        return ""


AnyGame: TypeAlias = Game[Creature, Struct]
"""A game as the table holds it, which knows only what all games share."""
