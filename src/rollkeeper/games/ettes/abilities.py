"""The library of Ettes Eternal's abilities: the common ones in `content/`, and the entries in `book/`."""

from functools import partial

from rollkeeper.core.abilities.library import Library
from rollkeeper.core.abilities.vocabulary import Vocabulary
from rollkeeper.core.creature import OwnCreature
from rollkeeper.core.facts import read_content


def _words() -> Vocabulary[OwnCreature]:
    """A roll starts without them."""
    from rollkeeper.games.ettes.words.all_words import VOCABULARY

    return VOCABULARY


LIBRARY: Library[OwnCreature] = Library(
    _words,
    partial(read_content, "rollkeeper.games.ettes", "content"),
    partial(read_content, "rollkeeper.games.ettes", "book"),
    "ettes",
)
