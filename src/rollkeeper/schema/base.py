"""What all stored types share, and how they refer to creatures."""

from collections.abc import Callable, Mapping
from typing import Annotated, Protocol, TypeAlias, TypeVar

from msgspec import Meta, Struct
from msgspec.structs import asdict

from rollkeeper.core.names import departed

T = TypeVar("T")

Id: TypeAlias = Annotated[int, Meta(ge=1)]
Reference: TypeAlias = int | str
"""In a campaign, a creature's id, or else the last name of one that is gone. In a party file, always a name."""


class Stored(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A field that a reader does not know is refused, since the next save would wipe it."""


def carried(source: Struct, target: Callable[..., T], /, **converted: object) -> T:
    """Make a stored value from a rule's, or the reverse. Fields that are not `converted` go over as they are.

    A field that the target lacks raises `TypeError`, so nothing is lost unnoticed. A creature's `kit` is worked out
    anew as it is read.
    """
    values = asdict(source) | converted
    values.pop("kit", None)
    return target(**values)


class Naming(Protocol):
    """Turns the names that the rules use into what a file holds, and back."""

    def reference(self, name: str, /) -> Reference: ...
    def name(self, reference: Reference, /) -> str: ...


class ById:
    """The naming of one state of a campaign. An id that is nobody's raises `KeyError`.

    `unknown_names` counts the names that were nobody's, yet not marked as departed. A record that holds one is not
    read back as it was written.

    >>> naming = ById({"Kara": 7})
    >>> naming.reference("Kara"), naming.name(7), naming.name(naming.reference("Ogre"))
    (7, 'Kara', 'Ogre, now gone')
    """

    def __init__(self, ids: Mapping[str, int]) -> None:
        self.ids = ids
        self.names = {id: name for name, id in ids.items()}
        self.unknown_names = 0

    def reference(self, name: str) -> Reference:
        if id := self.ids.get(name):
            return id
        last_name = name.partition(",")[0]
        if name != departed(last_name):
            self.unknown_names += 1
        return last_name

    def name(self, reference: Reference) -> str:
        return departed(reference) if isinstance(reference, str) else self.names[reference]


class ByName:
    """The naming of a party file, which has no ids. One raises `KeyError`."""

    def reference(self, name: str) -> Reference:
        return name

    def name(self, reference: Reference) -> str:
        if isinstance(reference, int):
            raise KeyError(reference)
        return reference


def optional_reference(name: str | None, naming: Naming) -> Reference | None:
    return None if name is None else naming.reference(name)


def optional_name(reference: Reference | None, naming: Naming) -> str | None:
    return None if reference is None else naming.name(reference)
