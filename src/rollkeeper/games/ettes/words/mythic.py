"""The kinds of entry that make up a Mythic Perk."""

from msgspec import Struct

from rollkeeper.core.abilities.vocabulary import Kind, Vocabulary
from rollkeeper.core.creature import OwnCreature


class MythicFacts(Struct, frozen=True, forbid_unknown_fields=True):
    """The entry itself is the Permanent Effect, and `ephemeral` is the key of the one that lasts for a quest."""

    ephemeral: str = ""


SUPPRESSION = "mythic_suppression"
"""A sheet's choice for this entry has the keys of the effects that its hero suppresses."""

WORDS: Vocabulary[OwnCreature] = Vocabulary(
    kinds={"mythic_perk": Kind("Mythic Perks", MythicFacts), "ephemeral_effect": Kind("Ephemeral Effects")}
)
