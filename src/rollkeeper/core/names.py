"""Creatures' names: which are allowed, and which one a typed word means."""

import re
from collections.abc import Collection, Mapping
from typing import get_args

from rollkeeper.core.creature import Creature
from rollkeeper.core.errors import Code, Refusal
from rollkeeper.core.sides import Side, side_of
from rollkeeper.core.words import did_you_mean, fold, listed, plain_text, quoted

LONGEST_NAME = 60
GROUPS = {"party": ("party",), "allies": ("ally",), "foes": ("foe",), "everyone": get_args(Side), "all": get_args(Side)}


def valid_name(text: str) -> str:
    name = plain_text(text, "A name", LONGEST_NAME)
    if not fold(name):
        raise Refusal("The name is empty. Give one.")
    if bad := re.search(r'[,"“”„]|^--', name):
        raise Refusal(f"A name cannot hold {bad[0]} as {quoted(name)} does, since commands use it. Leave it out.")
    if is_number(name):
        raise Refusal(f'A name cannot be a bare number. Try "Guard {name}".')
    return name


def departed(name: str) -> str:
    """What stands for a creature that has left the table. No name holds a comma, so it can never be a newcomer's.

    >>> departed("Ogre"), has_departed(departed("Ogre")), departed(departed("Ogre"))
    ('Ogre, now gone', True, 'Ogre, now gone')
    """
    return name if has_departed(name) else f"{name}, now gone"


def last_known_as(name: str) -> str:
    """The name that a creature had as it left."""
    return name.partition(",")[0]


def has_departed(name: str) -> bool:
    return "," in name


def is_number(word: str) -> bool:
    return re.fullmatch(r"[+\-−]?\d+%?", word) is not None


def find_name(word: str, names: Collection[str]) -> str:
    """An exact name wins, then a unique prefix, without regard to case or accents.

    >>> find_name("bandit 1", ["Bandit 1", "Bandit 10"]), find_name("zoe", ["Zoë D'Arc"])
    ('Bandit 1', "Zoë D'Arc")
    """
    if word in names:
        return word
    key = fold(word)
    found = [name for name in names if fold(name) == key] or starting_with(word, names)
    if len(found) == 1:
        return found[0]
    if found:
        raise Refusal(
            f"{quoted(word)} could be {listed(found, 'or')}. Type more of the name.", code=Code.AMBIGUOUS_NAME
        )
    known = f"There is {listed(names)}." if names else "Nobody is here yet. Add a character first."
    raise Refusal(
        f"No character is called {quoted(word)}. {did_you_mean(word, names) or known}", code=Code.UNKNOWN_NAME
    )


def starting_with(word: str, names: Collection[str]) -> list[str]:
    key = fold(word)
    return [name for name in names if key and fold(name).startswith(key)]


def find_names(word: str, creatures: Mapping[str, Creature], *, awake: bool = False) -> list[str]:
    """One name or, among the living (or the `awake`), a group: `party`, `allies`, `foes`, `everyone`, or `Bandit*`.

    `allies` gives way to a name that starts so, which it meant before it was a group.
    """
    if not starting_with(word, creatures) or fold(word) in GROUPS.keys() - map(fold, creatures) - {"allies"}:
        able = ("up",) if awake else ("up", "unconscious", "dying", "stable")
        living = {name: creature for name, creature in creatures.items() if creature.status in able}
        if fold(word) in GROUPS:
            group = [name for name, creature in living.items() if side_of(creature) in GROUPS[fold(word)]]
        elif word.endswith("*"):
            group = starting_with(word[:-1], living)
        elif word.endswith("s") and (kind := starting_with(word[:-1], living))[1:]:
            reason = f"No character is called {quoted(word)}. Did you mean {listed(kind)}?"
            raise Refusal(reason, code=Code.UNKNOWN_NAME, typed=f"For all of them, give {quoted(word[:-1] + '*')}.")
        else:
            return [find_name(word, creatures)]
        if not group:
            raise Refusal(f"Nobody {'awake' if awake else 'living'} is among {quoted(word)}. Name them one by one.")
        return group
    return [find_name(word, creatures)]


def split_suffix(word: str, names: Collection[str]) -> tuple[str, str]:
    """`NAME:SKILL` as its two parts; the second is empty if there is none."""
    if ":" not in word or word in names:
        return word, ""
    name, _, suffix = word.rpartition(":")
    return name, suffix
