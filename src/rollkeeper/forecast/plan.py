"""How a forecast is to be made."""

from math import sqrt
from typing import Literal, TypeAlias

from msgspec import Struct

from rollkeeper.core.game import AnyGame
from rollkeeper.forecast.tactics import ChosenTactics, read_tactics

Method: TypeAlias = Literal["auto", "exact", "simulated", "played"]
Risk: TypeAlias = Literal["lose", "drop", "death", "wipe"]

RISKS = {
    "lose": ("lose", "the party loses"),
    "drop": ("any_drop", "someone drops"),
    "death": ("any_death", "someone dies"),
    "wipe": ("all_dead", "the whole party dies"),
}
"""The field of a forecast that measures each, and its words."""

Z_95 = 1.959964
DEFAULT_SEED = 1
DEFAULT_FIGHTS = 10_000
"""Enough for a 95% margin of 1 point, whatever the chance."""
PLAYED_MARGIN, FALLBACK_MARGIN = 0.01, 0.02
"""Where the engine's sample stops: when it was asked for, and when the tables do not cover a fight."""
MOST_FIGHTS = 10_000_000
MOST_ROUNDS = 200
"""A simulated fight that lasts longer is counted as one that does not end."""
SETTLED = 1e-13
"""An exact sum stops once a round moves less than this much chance."""
NEGLIGIBLE = 1e-9
"""The share of a roll that exploding dice may leave unlisted in an exact sum."""


class Plan(Struct, frozen=True):
    tactics: ChosenTactics = ChosenTactics()
    seed: int = DEFAULT_SEED
    fights: int | None = None
    method: Method = "auto"
    remarks: tuple[str, ...] = ()
    """What the reader should know of how the plan was settled."""


def read_plan(game: AnyGame, ours: str, theirs: str, seed: int, fights: int | None, method: Method = "auto") -> Plan:
    """The plan that a command's flags ask for. `ours` and `theirs` are the two sides' tactics, as they were typed."""
    return Plan(ChosenTactics(read_tactics(game, ours), read_tactics(game, theirs)), seed, fights, method)


def wilson_margin(share: float, fights: float) -> float:
    """The 95% Wilson interval of a chance lies within this of the `share` that a sample gave."""
    spread = Z_95 * sqrt(share * (1 - share) / fights + (Z_95 / fights / 2) ** 2)
    return (spread + abs(0.5 - share) * Z_95**2 / fights) / (1 + Z_95**2 / fights)
