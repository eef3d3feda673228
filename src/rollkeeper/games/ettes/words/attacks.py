"""The words for attacks, reactions and weapons."""

from rollkeeper.core.abilities.vocabulary import Fact, Knows, Routine, Stat, Vocabulary
from rollkeeper.core.creature import OwnCreature

WORDS: Vocabulary[OwnCreature] = Vocabulary(
    stats={
        "damage": Stat(
            "Extra damage on its attacks: a number or dice, with a type if it has one.", Knows.ROLL, "dice", rolled=True
        ),
        "damage_dice": Stat("More dice of its weapon, or fewer.", Knows.ROLL, rolled=True, low=-20, high=20),
        "flow_earned": Stat("A change to the Flow that its hits and reactions earn.", Knows.ROLL, spent=True),
        "unrolled_level": Stat("", Knows.ROLL),
        "deflects": Stat("", Knows.ROLL, "switch"),
    },
    facts={"shield": Fact(lambda who, *_: who.sheet.shield)},
    tags=(
        *("melee", "ranged", "spell", "flat", "harmless", "basic", "nimble", "parry", "shielded", "counter"),
        *("against:spell", "against:reaction_attack"),
    ),
    routines={"attack": Routine(aimed=True, acted=True)},
)
