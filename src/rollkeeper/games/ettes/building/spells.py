"""Magic, "Learning Spells", and the spells of a second class."""

from collections.abc import Iterator
from functools import lru_cache, partial

from msgspec.structs import replace

from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.building import Option, Question
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.building.gains import Slot, filled, gains_of, with_gain
from rollkeeper.games.ettes.building.perk_slots import MULTICLASS, stack_levels
from rollkeeper.games.ettes.building.progress import Asked, Build, entries_of, facts_of_class
from rollkeeper.games.ettes.character import Character, Sheet
from rollkeeper.games.ettes.skills import tier
from rollkeeper.games.ettes.words.spell_entries import SPELL_TIERS, SpellFacts

NOVICE, APPRENTICE, JOURNEYMAN = 0, 1, 2
STARTING = {NOVICE: 4, APPRENTICE: 2}
EACH_LEVEL = 2


def _starting(level: int) -> list[Slot]:
    return [Slot(level, spell_tier, spell_tier) for spell_tier, count in STARTING.items() for _ in range(count)]


def _by_class_levels(levels: list[int]) -> list[Slot]:
    """`levels` has the character's own level at each level in the class."""
    later = [
        Slot(level, NOVICE, tier(nth)) for nth, level in enumerate(levels, 1) if nth > 1 for _ in range(EACH_LEVEL)
    ]
    return _starting(levels[0]) + later


def _of_second_class(edition: Edition[Character], sheet: Sheet) -> list[Slot]:
    """By the perk it learns one spell a level, and a second stack opens Journeyman spells.

    Ruling: a typed level of a second class counts as gained at the first level that allows it.
    """
    if sheet.secondary_level:
        gained = {gain.key: gain.level for gain in gains_of(sheet, "secondary_level")}
        nths = range(1, sheet.secondary_level + 1)
        return _by_class_levels([gained.get(str(nth), min(sheet.level, 2 * nth - 1)) for nth in nths])
    if not (stacks := stack_levels(edition, sheet, MULTICLASS)):
        return []
    return _starting(stacks[0]) + [
        Slot(level, NOVICE, JOURNEYMAN if stacks[1:] and stacks[1] <= level else APPRENTICE)
        for level in range(stacks[0] + 1, sheet.level + 1)
    ]


@lru_cache(maxsize=32)
def _spell_list(edition: Edition[Character], name: str) -> dict[str, int]:
    """The tier of each, the highest first."""
    spells = {key: facts.mana for key, facts in entries_of(edition, "spell", SpellFacts).items() if name in facts.lists}
    return dict(sorted(spells.items(), key=lambda each: (-each[1], each[0])))


def questions(build: Build) -> Iterator[Asked]:
    """Ruling: no more are owed than the list has left."""
    sheet, edition = build.sheet, build.edition
    first, second = build.class_facts.spells, facts_of_class(edition, sheet.secondary_class).spells
    lists = [(first, _by_class_levels(list(range(1, sheet.level + 1))))] if first else []
    lists += [(second, _of_second_class(edition, sheet))] if second else []
    unplaced = list(sheet.spells)
    for name, slots in lists:
        spells = _spell_list(edition, name)
        slots = filled(slots, [(key, spells[key]) for key in unplaced if key in spells], gains_of(sheet, "spell"))
        unplaced = [key for key in unplaced if all(key != slot.key for slot in slots)]
        unknown = [spells[key] for key in spells if key not in LIBRARY.in_force(build.character).entries]
        for at, slot in enumerate(slots):
            if not slot.key and (fitting := [each for each in unknown if slot.low <= each <= slot.high]):
                unknown.remove(fitting[0])
                alike = [place for place, other in enumerate(slots) if other[:3] == slot[:3]]
                yield _question(build, name, slot, f"{alike.index(at) + 1} of {len(alike)}")


def _question(build: Build, list_name: str, slot: Slot, nth: str) -> Asked:
    spells, headings = _spell_list(build.edition, list_name), build.edition.book.headings
    highest = SPELL_TIERS[slot.high].capitalize()

    def lock(key: str) -> str | None:
        name, own = headings[key].name, SPELL_TIERS[spells[key]].capitalize()
        if key in LIBRARY.in_force(build.character).entries:
            return f"{build.character.name} knows {name} already."
        if slot.low <= spells[key] <= slot.high:
            return None
        allowed = f"this one must be {highest}" if slot.low == slot.high else f"level {slot.level} stops at {highest}"
        return f"{name} is of {own} tier, and {allowed}."

    def take(key: str) -> Build:
        sheet = replace(build.sheet, spells=tuple(dict.fromkeys((*build.sheet.spells, key))))
        return build.with_sheet(with_gain(sheet, slot.level, "spell", key))

    kind = f"{highest} " if slot.low == slot.high else ""
    return Question(
        key="spells",
        title=f"{kind}{list_name.title()} spell {nth} for level {slot.level}",
        noun="spell",
        level=slot.level,
        keys=list(spells),
        option=partial(_option, build, spells),
        lock=lock,
        take=take,
        can_wait=True,
        any_order=True,
    )


def _option(build: Build, spells: dict[str, int], key: str) -> Option:
    return build.entry_option(key)._replace(detail=f"{spells[key]} mana", group=SPELL_TIERS[spells[key]].capitalize())
