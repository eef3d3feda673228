"""The words that only the Druid needs."""

from rollkeeper.core.abilities.vocabulary import Fact, Kind, Knows, Routine, Vocabulary
from rollkeeper.core.creature import OwnCreature


def _has_eidolon(who: OwnCreature) -> bool:
    entries = who.kit.in_force(who.effects).entries if who.kit else ()
    return any(who.kit.edition.book.headings[key].kind == "eidolon" for key in entries)


WORDS: Vocabulary[OwnCreature] = Vocabulary(
    facts={
        # The action has the pick that this effect has.
        "picks_mine": Fact(lambda _who, _word, now, effect: f"pick:{effect.pick}" in now.tags, knows=Knows.ROLL),
        # It has chosen its Eidolon.
        "has_eidolon": Fact(lambda who, *_: _has_eidolon(who)),
    },
    kinds={"shape": Kind("Wild Shapes"), "eidolon": Kind("Eidolons")},
    routines={
        # It rolls `count` times on a table, and the owner keeps one result as the pick.
        "roll_and_choose": Routine(("amount", "picks", "count")),
        # It ends one effect that does the other creature good.
        "unravel": Routine(aimed=True),
        # It ends the actor's magical effects, and the conditions and persistent damage that magic gave them.
        "shed_magic": Routine(),
    },
)
