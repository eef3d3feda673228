"""The words that only the Druid needs."""

from rollkeeper.core.abilities.vocabulary import Kind, Routine, Vocabulary
from rollkeeper.core.creature import OwnCreature

WORDS: Vocabulary[OwnCreature] = Vocabulary(
    kinds={"shape": Kind("Wild Shapes"), "eidolon": Kind("Eidolons")},
    routines={
        # It rolls `count` times on a table, and the owner keeps one result as the pick.
        "roll_and_choose": Routine(("amount", "picks", "count")),
        # It ends one effect that does the other creature good.
        "unravel": Routine(aimed=True),
    },
)
