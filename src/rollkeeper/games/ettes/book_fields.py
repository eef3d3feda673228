"""The fields of a sheet that name entries of the book."""

from collections.abc import Iterable

from rollkeeper.core import entry_fields, fields
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import Values, spelled_list
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character, Sheet
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.proficiencies import read_proficiencies
from rollkeeper.games.ettes.talents import class_key, facts_of
from rollkeeper.games.ettes.weapon_categories import PROFICIENCIES
from rollkeeper.games.ettes.words.advancement import ClassFacts

FIELDS = (
    fields.text("path", "The path of its class, from level 5."),
    fields.text("secondary_path", "The path of its second class, from level 5 in that."),
    fields.text("trait", "Its ancestry's trait."),
    entry_fields.entry_list("spells", "The spells that it knows."),
    entry_fields.entry_list("abilities", "Any other entries of the book or of homebrew that it has, as a foe may."),
    entry_fields.CHOICES,
    fields.text(
        "proficiencies",
        "Weapon categories, armor and shields, beside its class's and perks'; or all.",
        PROFICIENCIES,
        400,
    )._replace(list_of="phrases"),
)


def written(scene: Play, sheet: Sheet, values: Values) -> dict[str, object]:
    """The changes to a sheet. Where abilities are only names, one that the book lacks is kept as it was typed."""

    def keys(field: str, *kinds: str) -> tuple[str, ...]:
        edition, keeps_unknown = entry_fields.with_book(LIBRARY, scene.edition), not scene.edition.with_book
        class_name = sheet.secondary_class if field == "secondary_path" else sheet.class_name
        own_class = facts_of(edition, class_key(class_name), ClassFacts)
        likely = own_class.paths if own_class else ()
        return entry_fields.read_keys(scene, values[field], field, *kinds, likely=likely, keeps_unknown=keeps_unknown)

    changes: dict[str, object] = {}
    for field, kind in (("path", "path"), ("secondary_path", "path"), ("trait", "trait")):
        if field in values:
            if (found := keys(field, kind))[1:]:
                raise Refusal(f"A character has one {field}. Give one.")
            changes[field] = next(iter(found), "")
    if "spells" in values:
        changes["spells"] = keys("spells", "spell")
    if "abilities" in values:
        changes["abilities"] = keys("abilities")
    if "proficiencies" in values:
        changes["proficiencies"] = read_proficiencies(values["proficiencies"] or "all")
    if "choices" in values:
        changes["choices"] = entry_fields.read_choices(scene, values["choices"])
    return changes


def entry_names(character: Character, keys: Iterable[str]) -> list[str]:
    return entry_fields.entry_names(LIBRARY, character, keys)


def spelled(character: Character) -> dict[str, str]:
    sheet = character.sheet
    lists = {"path": [sheet.path], "trait": [sheet.trait], "spells": sheet.spells, "abilities": sheet.abilities}
    lists["secondary_path"] = [sheet.secondary_path]
    return {field: entry_fields.spelled_keys(LIBRARY, character, keys) for field, keys in lists.items()} | {
        "choices": entry_fields.spelled_choices(LIBRARY, character, sheet.choices),
        "proficiencies": "" if sheet.proficiencies is None else spelled_list([*sheet.proficiencies]) or "none",
    }
