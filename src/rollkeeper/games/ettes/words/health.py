"""The words for damage, healing, conditions, points and movement."""

from rollkeeper.core.abilities.vocabulary import Fact, Knows, Routine, Stat, Vocabulary
from rollkeeper.core.creature import OwnCreature
from rollkeeper.games.ettes.damage_types import TYPES

SIZES = ("tiny", "small", "medium", "large", "huge")
_PER_TURN = Stat("A change to its move, or to its points each turn.")
_RESIST = Stat("What comes off damage of that type. Below 0 it is a weakness.", low=-1000, high=1000, spent=True)

WORDS: Vocabulary[OwnCreature] = Vocabulary(
    stats={
        "dr": Stat("Damage Reduction, which works as armor does.", low=-1000, high=1000, spent=True),
        **{f"resist_{kind}": _RESIST for kind in TYPES},
        "max_hp": Stat(
            "A change to its maximum HP, which moves its HP as far.", Knows.NOTHING, low=-10_000, high=10_000
        ),
        "regeneration": Stat("HP regained as its turn starts.", low=0, high=1_000_000, spent=True),
        "initiative": Stat("A change to its initiative.", rolled=True),
        "speed": _PER_TURN._replace(spent=True),
        **dict.fromkeys(("ap", "rp"), _PER_TURN),
        "flow": Stat("A change to the most Flow that it can have."),
    },
    facts={
        "used": Fact(lambda who, action, *_: action in who.used, "action"),
        "boss": Fact(lambda who, *_: who.sheet.legendary_actions or who.sheet.legendary_resistances),
        "afflicted": Fact(lambda who, *_: who.persistent),
        "first_aided": Fact(lambda who, *_: who.first_aided),
        "large": Fact(lambda who, *_: who.size > SIZES.index("medium")),
        "larger": Fact(lambda who, _word, now, _effect: who.size > now.me.size, knows=Knows.ROLL),
        "towering": Fact(lambda who, _word, now, _effect: who.size > now.me.size + 1, knows=Knows.ROLL),
    },
    tags=("movement", "harmful", *(f"type:{kind}" for kind in TYPES)),
    routines={
        "shake_off": Routine((), ("to",)),
        **dict.fromkeys(("first_aid", "move"), Routine()),
        "temp_hp": Routine(("amount",), ("to", "double", "halve")),
        "lose_temp_hp": Routine((), ("to", "amount")),
        "persistent": Routine(("amount", "type"), ("to",)),
    },
    points=("ap", "rp", "flow", "legendary_actions", "legendary_resistances"),
    harms=TYPES,
)
