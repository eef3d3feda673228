"""The few named ways in which a side may fight."""

from collections.abc import Mapping
from typing import TypeAlias

from msgspec import Struct

from rollkeeper.core.fields import items
from rollkeeper.core.words import pick

PLAIN = "plain"
Named: TypeAlias = frozenset[str]

_FOCUS = "everyone attacks the same foe until it drops, starting with the one that has the fewest HP"
_STAND = "the prone stand up before they attack"
TACTICS: Mapping[str, Mapping[str, str]] = {
    "ettes": {
        "focus": _FOCUS,
        "aid": "first aid for a fallen ally comes before attacking",
        "stand": _STAND,
        "power-strike": "every attack is a Power Strike while the Flow lasts",
        "legendary": "a boss spends its legendary actions on attacks, after its AP",
    },
    "cphera": {
        "focus": _FOCUS,
        "aid": "a Heal check for a fallen ally who is bleeding or dying comes before attacking",
        "stand": _STAND,
        "strain": "every AP is spent, whatever the strain",
    },
}


class Tactics(Struct, frozen=True):
    party: Named = frozenset()
    foes: Named = frozenset()

    def of(self, foe: bool) -> Named:
        return self.foes if foe else self.party


def read_tactics(game: str, text: str) -> Named:
    """
    >>> sorted(read_tactics("ettes", "Focus, power strike"))
    ['focus', 'power-strike']
    """
    words = items(text, "The list of tactics", ",;+")
    return frozenset(pick(word, (PLAIN, *TACTICS[game]), "tactic") for word in words) - {PLAIN}
