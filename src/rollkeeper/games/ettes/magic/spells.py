"""Magic, "Mana Pool" and "Casting Spells": a caster's mana, and the row of a spell's table."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from msgspec import Struct, field
from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.finding import by_name_only
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.amounts import Damage
from rollkeeper.core.deferred import defer
from rollkeeper.core.errors import Refusal
from rollkeeper.core.kits import equipped
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skill_checks import PLAIN, Situation
from rollkeeper.games.ettes.skills import tier
from rollkeeper.games.ettes.words.spell_entries import SpellFacts
from rollkeeper.games.ettes.words.spells import MANA, casts_by_class

if TYPE_CHECKING:
    from rollkeeper.games.ettes import talents
else:
    defer(globals(), "rollkeeper.games.ettes", "talents")


class Declared(Struct, frozen=True):
    """The details of a cast's `Attempt`. `react` replaces the targets' standing orders, and an `ally` intercepts.

    `mana` is what the caster had before paying.
    """

    situation: Situation = PLAIN
    react: str | None = None
    ally: str | None = None
    mana: int = 0


class Casting(Struct, eq=False):
    """The working record of a spell that is taking effect, so that one roll serves all of its targets.

    `rolls` go by the step and the ability that asked for them. `told` are the sums that the log has had. `harmed` are
    the victims as they were, with the damage's tags, for whom nothing has followed from it yet. `dealt` is each one's
    damage, before armor.
    """

    rolls: dict[tuple[int, str], Damage] = field(default_factory=dict)
    told: set[str] = field(default_factory=set)
    harmed: list[tuple[Character, frozenset[str]]] = field(default_factory=list)
    dealt: dict[str, int] = field(default_factory=dict)


def casting_in(work: Resolution) -> Casting | None:
    details = work.attempt and work.attempt.details
    return details if isinstance(details, Casting) else None


def spell_in(tags: Collection[str]) -> str:
    """The key of the action that these tags describe."""
    return next((tag.removeprefix("action:") for tag in tags if tag.startswith("action:")), "")


def facts_of_spell(edition: Edition[Character], key: str) -> SpellFacts | None:
    return talents.facts_of(edition, key, SpellFacts)


def known_spells(character: Character) -> dict[str, SpellFacts]:
    edition = LIBRARY.of(character)
    found = {key: facts_of_spell(edition, key) for key in LIBRARY.in_force(character).entries}
    return {key: facts for key, facts in found.items() if facts}


def class_tier(caster: Character, spell: SpellFacts) -> int:
    """That of the class whose spell it is. Novice spells and those of the Multiclass perk follow the first."""
    sheet = caster.sheet
    is_second = sheet.secondary_class in spell.lists and sheet.class_name not in spell.lists
    return tier(sheet.secondary_level) if spell.mana and is_second and sheet.secondary_level else caster.tier


def row_of(caster: Character, spell: SpellFacts, rules: HouseRules) -> int:
    """The row that a spell uses if it is not heightened."""
    return spell.mana if spell.mana and rules.spell_scaling == "heightened" else class_tier(caster, spell)


def max_mana(character: Character) -> int:
    return LIBRARY.of(character).bounds_of(character, MANA)[1] if character.kit else 0


def mana(character: Character) -> int:
    return LIBRARY.of(character).left(character, MANA) if character.kit else 0


def is_set_apart(character: Character) -> bool:
    """Whether its mana is not simply all that its level gives."""
    return mana(character) != max_mana(character) or MANA in dict(character.sheet.choices)


def with_mana(scene: Play, character: Character, amount: int) -> Character:
    """The GM's override. Ruling: one whose class gives no mana has a pool as large as the most that it is given."""
    if not scene.edition.with_book:
        if amount:
            raise by_name_only("Mana")
        return character
    sheet = character.sheet
    has_class = any(casts_by_class(character, name) for name in (sheet.class_name, sheet.secondary_class))
    if amount > max_mana(character) and not has_class:
        choices = tuple((dict(sheet.choices) | {MANA: str(amount)}).items())
        sheet = replace(sheet, choices=choices, abilities=tuple(dict.fromkeys((*sheet.abilities, MANA))))
        character = equipped(scene.game, scene.edition, replace(character, sheet=sheet))
    if amount > (most := max_mana(character)):
        raise Refusal(f"{character.name} has at most {most} mana. Give that or less.")
    drawn = dict(character.drawn) | {MANA: most - amount}
    return replace(character, drawn=tuple(sorted(each for each in drawn.items() if each[1])))
