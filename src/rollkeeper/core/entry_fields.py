"""The fields of a sheet that name entries of the book, or of the campaign's homebrew, in any game."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from rollkeeper.core import choices, fields
from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.finding import find_key, matching, names_of
from rollkeeper.core.abilities.library import Library
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import Field, items, spelled_list
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import key_of, quoted


def entry_list(name: str, help: str) -> Field:
    return fields.text(name, help, longest=4000)._replace(list_of="phrases")


CHOICES = fields.text(
    "choices", "What it has chosen for its abilities, as ABILITY: CHOICE + CHOICE; ABILITY: CHOICE.", longest=4000
)._replace(list_of="phrases")


def with_book(library: Library[C], edition: Edition[C]) -> Edition[C]:
    """The edition in which a sheet's names are looked up, even where abilities are only names."""
    return edition if edition.with_book else library.edition(tuple(edition.homebrew.items()), with_book=True)


def read_keys(
    scene: Scene[C, R], text: str, field: str, *kinds: str, likely: Collection[str] = (), keeps_unknown: bool = False
) -> tuple[str, ...]:
    """The entries of these kinds, or of any, that a list names. A name that is none may be kept as it was typed.

    Of several that a word fits, it is the one among the `likely`.
    """
    edition = with_book(scene.game.library, scene.edition)
    names = names_of(edition, edition.book.keys_of(*kinds) if kinds else edition.book.headings)
    found = []
    for word in items(text, field):
        with suppress(*(Refusal,) if keeps_unknown else ()):
            fitting = matching(word, names)
            preferred = {key: names[key] for key in likely if key in fitting}
            word = find_key(word, preferred or names, kinds[0] if kinds else "ability")
        found.append(word)
    return tuple(dict.fromkeys(found))


def read_choices(scene: Scene[C, R], text: str) -> tuple[tuple[str, str], ...]:
    """Like any field, this is the GM's hand, so it may change what was chosen for good."""
    edition = with_book(scene.game.library, scene.edition)
    chosen = {}
    for item in items(text, "choices"):
        word, _, picks = item.partition(":")
        if not picks.strip():
            raise Refusal(f"{quoted(item)} lacks its choice. Write ABILITY: CHOICE, and join several choices with +.")
        key = find_key(word, names_of(edition, edition.book.keys_with_a_choice), "ability with a choice")
        chosen[key] = ",".join(choices.read_picks(edition, edition.book[key], picks.replace("+", ",")))
    return tuple(each for each in chosen.items() if each[1])


def entry_names(library: Library[C], creature: C, keys: Iterable[str]) -> list[str]:
    edition = with_book(library, library.of(creature))
    return [edition.book.headings[key].name if key in edition.book else key for key in keys if key]


def spelled_keys(library: Library[C], creature: C, keys: Iterable[str]) -> str:
    return spelled_list([_word(library, creature, key) for key in keys if key])


def spelled_choices(library: Library[C], creature: C, chosen: Iterable[tuple[str, str]]) -> str:
    return spelled_list([f"{_word(library, creature, key)}: {picks.replace(',', ' + ')}" for key, picks in chosen])


def _word(library: Library[C], creature: C, key: str) -> str:
    """A name stands for its entry unless another has it too."""
    [name] = entry_names(library, creature, [key])
    return name if key_of(name).replace("'", "") == key else key
