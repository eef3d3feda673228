"""The words by which a GM means damage that goes on, and not an effect."""

from msgspec import Struct


class Affliction(Struct, frozen=True):
    """What a label such as burning stands for.

    `condition` is the game's own name for it, which may also follow an amount of `damage`. It is empty where the game
    has no such rule. A word that is a fair label by itself, as poisoned is, needs no amount. One that is `offered`
    has a button in the form of an effect.
    """

    condition: str = ""
    needs_amount: bool = False
    offered: bool = False
