"""Giving a character any entry of the book, and the classes and the encounters of the chart."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Entry
from rollkeeper.core.abilities.finding import names_of
from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.actions import take
from rollkeeper.core.choices import shown, with_picks
from rollkeeper.core.command import Result
from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import listed, spoken
from rollkeeper.forecast.design.workshop import ClassPath, Thing, Workshop
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.belongings import goods, inventory
from rollkeeper.games.ettes.building import perks
from rollkeeper.games.ettes.building.builder import land
from rollkeeper.games.ettes.building.progress import facts_of_class
from rollkeeper.games.ettes.character import Character, Item, Rune
from rollkeeper.games.ettes.house_rules import HouseRules
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.talents import features
from rollkeeper.games.ettes.words.advancement import PathFacts
from rollkeeper.games.ettes.words.items import ITEM_KINDS, RuneFacts
from rollkeeper.games.ettes.workshop.builds import ANCESTRY, BuildChooser, usual_rolls
from rollkeeper.games.ettes.workshop.gear import Inscribed, gear_named, give_material, put_sheet

_NOT_ON_A_SHEET = {
    "class": "Try class={key}, or chart the classes with balance.",
    "skill_bundle": "Try a skill, as in melee=70.",
    "service": "Try something that is carried.",
    **dict.fromkeys(("creature", "companion", "shape"), "Try the ability or the spell that brings it."),
    **dict.fromkeys(("deity", "intervention"), "Try the perk that gives Favor."),
}


class EttesWorkshop(Workshop[Character, HouseRules]):
    # Enemy Creation Guidelines. Ruling: a party barely notices fewer, so there are two standard enemies for each of
    # it, and the two lieutenants that the book allows. The typical boss encounter has the fewest foes that it names.
    encounters: ClassVar[Mapping[str, Mapping[str, int]]] = {
        "standard": {"standard": 8},
        "lieutenants": {"lieutenant": 2},
        "solo-boss": {"solo-boss": 1},
        "boss": {"boss": 1, "lieutenant": 1, "standard": 2},
    }
    charted_levels = "1..7"
    assumed = (
        "The foes are the templates of the book's Enemy Creation Guidelines at the party's level, with no special"
        " abilities. The book gives no number of standard enemies, so there are two for each of the party. Two"
        " lieutenants are the most that it allows, and its typical boss encounter has the fewest foes that it"
        " names, and no mooks.",
        f"Every character is a legal {ANCESTRY.capitalize()} with average rolls for the class skills"
        f" ({', '.join(map(str, usual_rolls()))}). Rolls and skill points go first to the skill that it attacks with,"
        " then to the one that its features roll most, then to Endurance and Agility.",
        "It has the largest weapon of its class, a large shield if a feature needs one, the heaviest armor that does"
        " not hamper its attack, and its starting equipment: no runes and no purchases.",
        "Perks, spells, the trait and class items are those whose data bears most on a fight, by rough weights of"
        " ours. Nobody multiclasses, and any other choice is the first. A companion or a familiar is there from the"
        " start. A player may well build better.",
    )

    def gear(self, scene: Play, text: str) -> Thing[Character, HouseRules] | None:
        return gear_named(self, scene, text)

    def comes_with(self, entry: Entry[Character]) -> Sequence[str]:
        if entry.kind == "class":
            raise _not_on_a_sheet(entry)
        return list(entry.facts.features) if isinstance(entry.facts, PathFacts) else ()

    def give_entry(self, scene: Play, name: str, entry: Entry[Character]) -> str:
        """Prerequisites are not asked for, since a designer may be about to change them."""
        sheet, key, told = scene[name].sheet, entry.key, []
        if entry.kind in _NOT_ON_A_SHEET:
            raise _not_on_a_sheet(entry)
        if isinstance(facts := entry.facts, RuneFacts):
            rune = Inscribed(entry.name, Rune(key, facts.tier_numbers[0], next(iter(facts.types), "")))
            return f"It is {rune.name}. {rune.give(scene, name)}"
        if entry.kind == "material":
            return give_material(scene, name, key)
        if entry.kind in ITEM_KINDS:
            item = Item(entry.name, goods.item_facts(scene.edition, key).bundle, key)
            sheet = inventory.with_goods(sheet, goods.unpacked(scene.edition, goods.Goods((item,))))
        elif entry.kind == "spell":
            sheet = replace(sheet, spells=(*sheet.spells, key))
        elif entry.kind == "path":
            told += [f"It takes the place of {name}'s {shown(scene.edition, [sheet.path])[0]}."] if sheet.path else []
            sheet = replace(sheet, path=key)
        elif entry.kind == "eidolon" and (chooser := _chooser_of(scene[name], entry.kind)):
            told.append(f"It becomes {name}'s choice for {chooser.name}.")
            sheet = with_picks(scene[name], chooser.key, [key]).sheet
        else:
            if entry.kind == "perk" and (reason := perks.why_not_perk(scene[name], key, sheet.level)):
                told.append(f"The book would not allow it: {reason}")
            sheet = replace(sheet, abilities=tuple(dict.fromkeys((*sheet.abilities, key))))
        put_sheet(scene, name, sheet)
        if came := _call_followers(scene, name, (key, *self.comes_with(entry))):
            told.append(f"{name} has {listed(came)} from the start.")
        return " ".join(told)

    def class_paths(self, scene: Play) -> Sequence[ClassPath]:
        edition, found = scene.edition, []
        for key, name in sorted(names_of(edition, edition.book.keys_of("class")).items(), key=lambda each: each[1]):
            paths = names_of(edition, (path for path in facts_of_class(edition, key).paths if path in edition.book))
            titles = {path: title.removeprefix("Path of the ").removesuffix(" Path") for path, title in paths.items()}
            found += [ClassPath(key, name, *path) for path in titles.items()] or [ClassPath(key, name)]
        return found

    def features(self, scene: Play, class_path: ClassPath, level: int) -> Sequence[str]:
        return list(features(scene.edition, class_path.class_key, class_path.path_key, level))

    def build(self, scene: Play, class_path: ClassPath, level: int, names: Sequence[str]) -> Result:
        walk = BuildChooser(scene, class_path, level).walk(names[0])
        for name in names:
            land(scene, replace(walk, build=replace(walk.build, character=replace(walk.build.character, name=name))))
        for name in names:
            _call_followers(scene, name, list(LIBRARY.in_force(scene[name]).entries))
        return dict(walk.as_call(names[0]).args["fields"])


def _not_on_a_sheet(entry: Entry[Character]) -> Refusal:
    remedy = _NOT_ON_A_SHEET[entry.kind].format(key=entry.key)
    return Refusal(f"{entry.name} is a {spoken(entry.kind)}, which cannot be tried by itself. {remedy}")


def _chooser_of(character: Character, kind: str) -> Entry[Character] | None:
    """The character's entry that leaves a choice of that kind."""
    entries = (LIBRARY.of(character).book[key] for key in LIBRARY.in_force(character).entries)
    return next((entry for entry in entries if entry.choice and entry.choice.of == kind), None)


def _call_followers(scene: Play, name: str, keys: Sequence[str]) -> list[str]:
    """Take those actions of these entries that summon for nothing, as a familiar's does. Gives those who came."""
    before = scene.followers(name)
    for action, _ in LIBRARY.in_force(scene[name]).actions.values():
        is_free = action.kind == "action" and action.target == "none" and not action.cost
        summons = action.entry in keys and any(step.do == "summon" for step in action.all_steps())
        if is_free and summons and not scene.in_fight(name):
            take(scene, Attempt(name, action.key, pick=next(iter(action.picks), None)))
    return [each for each in scene.followers(name) if each not in before]
