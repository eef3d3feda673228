"""Where tables may read Ettes Eternal differently."""

from typing import Annotated, Literal

from msgspec import Struct


class HouseRules(Struct, frozen=True):
    advantage: Annotated[
        Literal["better", "higher"],
        "Which of two dice Advantage keeps: the better (lower) one, or the higher one as the book literally says.",
    ] = "better"
    hit_points: Annotated[
        Literal["maximum", "rolled"],
        "Whether each level adds the hit die's maximum, or one roll of it that is kept for good.",
    ] = "maximum"
    foe_death_saves: Annotated[
        Literal["off", "on"],
        "Whether a foe at 0 HP rolls death saves as a player character does. When off, it dies at once.",
    ] = "off"
