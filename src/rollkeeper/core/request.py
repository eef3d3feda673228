"""A command as it reaches the table, and the seat that it comes from."""

from typing import Literal

from msgspec import Struct

from rollkeeper.core.command import Call


class Seat(Struct, frozen=True, omit_defaults=True):
    """A player acts for one creature, and a viewer only watches.

    A player's seat holds the `creature` by its id. `character` is its name in one state, which the table fills in,
    with those of its `followers`.
    """

    role: Literal["gm", "player", "viewer"] = "gm"
    character: str | None = None
    creature: int | None = None
    followers: tuple[str, ...] = ()

    @property
    def runs(self) -> tuple[str, ...]:
        """The names of the creatures that a player acts for, the character first."""
        return () if self.character is None else (self.character, *self.followers)

    @property
    def is_gm(self) -> bool:
        return self.role == "gm"


GM = Seat()
VIEWER = Seat("viewer")


class Request(Struct, frozen=True):
    """`dice` is what follows `--dice`. Players learn nothing of a `secret` one. One `id` is carried out once.

    One that is `attended` comes from a table with people at it, who can be asked whether they take an offer. One that
    `wants_reports` has its reply shown to people, and a command may leave those out for any other.
    """

    call: Call
    dice: str | None = None
    secret: bool = False
    id: str | None = None
    attended: bool = False
    wants_reports: bool = True
