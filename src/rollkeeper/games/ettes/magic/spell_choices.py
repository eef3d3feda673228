"""The limits on a lasting choice of spells."""

from collections.abc import Sequence

from rollkeeper.core.abilities.entries import Entry
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.effects import Effect
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.magic.spells import facts_of_spell, known_spells
from rollkeeper.games.ettes.words.spell_entries import SPELL_TIERS


def why_not_spells(character: Character, entry: Entry[Character], picks: Sequence[str]) -> str | None:
    """Spells that a choice grants come from one list, and others must be known.

    The entry's value `highest` has the highest tier of its first spell, of its second and so on, with 0 for Novice.
    Its value `lowest` has the lowest tier of any.
    """
    if entry.choice is None or entry.choice.of != "spell":
        return None
    edition = LIBRARY.of(character)
    spells = {key: facts for key in picks if (facts := facts_of_spell(edition, key))}
    highest, lowest = entry.values.get("highest"), entry.values.get("lowest")
    for place, key in enumerate(sorted(spells, key=lambda key: spells[key].mana), 1):
        if not entry.choice.grants and key not in known_spells(character):
            return f"{character.name} does not know {edition.name_of(key)}."
        if highest and spells[key].mana > (most := highest.number(Circumstances(character), Effect("", tier=place))):
            tier = SPELL_TIERS[most].capitalize()
            return f"{edition.name_of(key)} is too high for {entry.name}, which needs a spell of {tier} tier at most."
        if lowest and spells[key].mana < (least := lowest.number(Circumstances(character), Effect(""))):
            tier = SPELL_TIERS[least].capitalize()
            return f"{edition.name_of(key)} is too low for {entry.name}, which needs a spell of {tier} tier at least."
    lists = [set(facts.lists) for facts in spells.values()]
    if entry.choice.grants and lists[1:] and not set.intersection(*lists):
        return f"The spells for {entry.name} come from one class's list."
    return None
