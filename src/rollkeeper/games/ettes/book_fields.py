"""The fields of a sheet that name entries of the book."""

from collections.abc import Iterable
from contextlib import suppress

from rollkeeper.core import fields
from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.finding import find_key, names_of
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import Values, items, spelled_list
from rollkeeper.core.words import key_of
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character, Sheet
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.proficiencies import read_proficiencies
from rollkeeper.games.ettes.weapon_categories import PROFICIENCIES

FIELDS = (
    fields.text("path", "The path of its class, from level 5."),
    fields.text("trait", "Its ancestry's trait."),
    fields.text("spells", "The spells that it knows.", longest=4000)._replace(list_of="phrases"),
    fields.text("abilities", "Any other entries of the book that it has, as a foe may.", longest=4000)._replace(
        list_of="phrases"
    ),
    fields.text(
        "proficiencies",
        "Weapon categories, armor and shields, beside its class's and perks'; or all.",
        PROFICIENCIES,
        400,
    )._replace(list_of="phrases"),
)


def written(scene: Play, sheet: Sheet, values: Values) -> dict[str, object]:
    """The changes to a sheet. Where abilities are only names, one that the book lacks is kept as it was typed."""
    edition = LIBRARY.edition(tuple(scene.edition.homebrew.items()), with_book=True)

    def keys(field: str, *kinds: str) -> tuple[str, ...]:
        names = names_of(edition, edition.book.keys_of(*kinds) if kinds else edition.book.headings)
        found = []
        for word in items(values[field], field):
            with suppress(*() if scene.edition.with_book else (Refusal,)):
                word = find_key(word, names, kinds[0] if kinds else "ability")
            found.append(word)
        return tuple(dict.fromkeys(found))

    changes: dict[str, object] = {}
    for field in ("path", "trait"):
        if field in values:
            if (found := keys(field, field))[1:]:
                raise Refusal(f"A character has one {field}. Give one.")
            changes[field] = next(iter(found), "")
    if "spells" in values:
        changes["spells"] = keys("spells", "spell")
    if "abilities" in values:
        changes["abilities"] = keys("abilities")
    if "proficiencies" in values:
        changes["proficiencies"] = read_proficiencies(values["proficiencies"] or "all")
    return changes


def entry_names(character: Character, keys: Iterable[str]) -> list[str]:
    edition = _with_book(LIBRARY.of(character))
    return [edition.book.headings[key].name if key in edition.book else key for key in keys if key]


def _with_book(edition: Edition[Character]) -> Edition[Character]:
    return edition if edition.with_book else LIBRARY.edition(tuple(edition.homebrew.items()), with_book=True)


def spelled(character: Character) -> dict[str, str]:
    """A name stands for its entry unless another has it too."""
    sheet, edition = character.sheet, _with_book(LIBRARY.of(character))

    def word(key: str) -> str:
        name = edition.book.headings[key].name if key in edition.book else key
        return name if key_of(name).replace("'", "") == key else key

    lists = {"path": [sheet.path], "trait": [sheet.trait], "spells": sheet.spells, "abilities": sheet.abilities}
    named = {field: spelled_list([word(key) for key in keys if key]) for field, keys in lists.items()}
    return named | {
        "proficiencies": "" if sheet.proficiencies is None else spelled_list([*sheet.proficiencies]) or "none"
    }
