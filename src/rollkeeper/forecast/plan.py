"""How a forecast is to be made."""

from typing import Literal, TypeAlias

from msgspec import Struct

from rollkeeper.forecast.tactics import Tactics

Method: TypeAlias = Literal["auto", "exact", "simulated", "played"]
Risk: TypeAlias = Literal["lose", "drop", "death", "wipe"]

RISKS = {
    "lose": ("lose", "the party loses"),
    "drop": ("any_drop", "someone drops"),
    "death": ("any_death", "someone dies"),
    "wipe": ("all_dead", "the whole party dies"),
}
"""The field of a forecast that measures each, and its words."""

DEFAULT_SEED = 1
DEFAULT_FIGHTS = 10_000
"""Enough for a 95% margin of 1 point, whatever the chance."""
DEFAULT_MARGIN = 0.01
MOST_FIGHTS = 10_000_000
MOST_ROUNDS = 200
"""A simulated fight that lasts longer is counted as one that does not end."""


class Plan(Struct, frozen=True):
    tactics: Tactics = Tactics()
    seed: int = DEFAULT_SEED
    fights: int | None = None
    method: Method = "auto"
