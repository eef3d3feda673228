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
    abilities: Annotated[
        Literal["manual", "book"],
        "Whether classes, paths, traits, perks, spells and gear are only names, or give all that the book says.",
    ] = "manual"
    spell_scaling: Annotated[
        Literal["class_tier", "heightened"],
        "Whether a spell uses the row of its caster's tier, or that of its own tier, raised for 1 mana a tier.",
    ] = "class_tier"
    dodge_spells: Annotated[
        Literal["off", "on"], "Whether the target of a spell that is cast may Dodge, Parry or Block it."
    ] = "off"
    mythic_perks: Annotated[Literal["off", "on"], "Whether the GM may award Mythic Perks after a great quest."] = "off"
