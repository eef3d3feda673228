"""What a game gives its designers: ways to hand a creature something for a trial, and the builds of its classes."""

from collections.abc import Mapping, Sequence
from pkgutil import resolve_name
from typing import ClassVar, Generic, NamedTuple

from rollkeeper.core.abilities.entries import Entry
from rollkeeper.core.command import Result
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import read_fields
from rollkeeper.core.game import Game
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import listed


class Thing(Generic[C, R]):
    """Something that a creature may have or lack. `keys` are those of the entries or actions by which it is used."""

    name: str
    keys: tuple[str, ...] = ()

    def is_had_by(self, scene: Scene[C, R], creature: C) -> bool:
        return False

    def give(self, scene: Scene[C, R], name: str) -> str:
        """For one who lacks it. Gives a sentence on whatever had to be settled for it, or nothing."""
        raise NotImplementedError

    def take(self, scene: Scene[C, R], name: str) -> str:
        """Likewise for one who has it."""
        raise NotImplementedError


class ClassPath(NamedTuple):
    """One row of the chart: a class and one of its paths, if it has any, each by its key and by its name."""

    class_key: str
    class_name: str
    path_key: str = ""
    path_name: str = ""

    @property
    def title(self) -> str:
        return f"{self.class_name}: {self.path_name}" if self.path_key else self.class_name


class Workshop(Generic[C, R]):
    """As it stands, this class gives an entry through a field of the sheet, and its game has no classes to chart."""

    entries_field: ClassVar[str] = "abilities"
    """The field that lists the entries which a creature has."""
    encounters: ClassVar[Mapping[str, Mapping[str, int]]] = {}
    """The book's standard encounters, each with the number of foes of each template."""
    charted_levels: ClassVar[str] = "1"
    party_size: ClassVar[int] = 4
    assumed: ClassVar[Sequence[str]] = ()
    """How the classes are built and where the encounters come from, for people."""

    def gear(self, scene: Scene[C, R], text: str) -> Thing[C, R] | None:
        """What the text names, if the game has its own way of giving it. It is asked before any entry is looked up."""
        return None

    def comes_with(self, entry: Entry[C]) -> Sequence[str]:
        """The entries that a sheet has only for having this one."""
        return ()

    def give_entry(self, scene: Scene[C, R], name: str, entry: Entry[C]) -> str:
        """As `Thing.give`."""
        if all(field.name != self.entries_field for field in scene.game.fields):
            raise Refusal(f"A sheet of {scene.game.title} lists no abilities. Name a field's value, as in level=5.")
        had = scene.game.fields_of(scene, scene[name]).get(self.entries_field)
        set_fields(scene, name, {self.entries_field: f"{had}, {entry.key}" if had else entry.key})
        return ""

    def class_paths(self, scene: Scene[C, R]) -> Sequence[ClassPath]:
        return ()

    def features(self, scene: Scene[C, R], class_path: ClassPath, level: int) -> Sequence[str]:
        """The keys of the entries that it has by that level."""
        return ()

    def build(self, scene: Scene[C, R], class_path: ClassPath, level: int, names: Sequence[str]) -> Result:
        """Put a character of each name on the table, all alike and ready to fight. Gives the fields chosen."""
        raise NotImplementedError


def workshop_of(game: Game[C, R]) -> Workshop[C, R]:
    kind: type[Workshop[C, R]] = resolve_name(game.workshop_at) if game.workshop_at else Workshop
    return kind()


def set_fields(scene: Scene[C, R], name: str, fields: Mapping[str, str]) -> None:
    scene.put(scene.game.change(scene, scene[name], read_fields(fields, scene.game.fields)))


def has_or_have(names: Sequence[str]) -> str:
    return f"{listed(names)} {'have' if names[1:] else 'has'}"
