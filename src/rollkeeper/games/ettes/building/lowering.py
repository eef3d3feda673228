"""Taking back what came with the levels that a character has lost.

Ruling: skill points from sessions that were played stay, and so does a perk whose prerequisite is no longer met.
"""

from collections import Counter
from collections.abc import Collection

from msgspec.structs import replace

from rollkeeper.core import choices
from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.kits import equipped
from rollkeeper.core.words import counted, listed
from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.book_fields import entry_names
from rollkeeper.games.ettes.building.progress import with_skill
from rollkeeper.games.ettes.character import Character, Gain, Sheet
from rollkeeper.games.ettes.play import Play
from rollkeeper.games.ettes.skill_points import unspent
from rollkeeper.games.ettes.skills import SKILLS
from rollkeeper.games.ettes.talents import perk_key

_FIELD_OF = {"perk": "perks", "spell": "spells", "choice": "choices"}


def lowered(scene: Play, before: Character, sheet: Sheet, typed: Collection[str]) -> Sheet:
    """`sheet` has the new level. A field that was `typed` with it is the GM's word, and stays as it is."""
    edition = LIBRARY.edition(tuple(scene.edition.homebrew.items()), with_book=True)
    start, lost = sheet, [gain for gain in sheet.gains if gain.level > sheet.level]
    for gain in reversed(lost):
        if _FIELD_OF.get(gain.kind, gain.kind) not in typed:
            sheet = _without(edition, sheet, gain, typed)
    sheet = replace(sheet, gains=tuple(gain for gain in sheet.gains if gain not in lost))
    if "choices" not in typed:
        was, now = (equipped(scene.game, edition, replace(before, sheet=each)) for each in (before.sheet, sheet))
        sheet = _without_lost_picks(was, now)
    if taken := _differences(before, start, sheet):
        scene.dice.say(f"{before.name} gives back what came after level {sheet.level}: {taken}.", before)
    return sheet


def _without(edition: Edition[Character], sheet: Sheet, gain: Gain, typed: Collection[str]) -> Sheet:
    """What the GM has changed since is left alone."""
    match gain.kind:
        case "perk":
            places = [at for at, perk in enumerate(sheet.perks) if gain.key in (perk_key(edition, perk), perk.name)]
            return replace(sheet, perks=tuple(perk for at, perk in enumerate(sheet.perks) if at not in places[-1:]))
        case "spell":
            return replace(sheet, spells=tuple(key for key in sheet.spells if key != gain.key))
        case "choice":
            key, _, pick = gain.key.partition(":")
            return _with_picks(sheet, key, [each for each in _picks(sheet, key) if each != pick])
        case "points":
            return _without_points(sheet, gain.key.split(","), typed)
        case "secondary_level" if str(sheet.secondary_level) == gain.key:
            return replace(sheet, secondary_level=sheet.secondary_level - 1)
        case "secondary_class" if sheet.secondary_class == gain.key and not sheet.secondary_level:
            return replace(sheet, secondary_class="")
        case "path" | "secondary_path" if getattr(sheet, gain.kind) == gain.key:
            return replace(sheet, **{gain.kind: ""})
    return sheet


def _without_points(sheet: Sheet, places: list[str], typed: Collection[str]) -> Sheet:
    for skill, points in Counter(places).items():
        if skill in SKILLS and skill not in typed:
            sheet = with_skill(sheet, skill, max(1, sheet.base(skill) - points))
    kept = zip(("major_points", "minor_points"), unspent(places), strict=True)
    return replace(sheet, **{key: max(0, getattr(sheet, key) - points) for key, points in kept if key not in typed})


def _picks(sheet: Sheet, key: str) -> list[str]:
    return [pick for pick in dict(sheet.choices).get(key, "").split(",") if pick]


def _with_picks(sheet: Sheet, key: str, picks: list[str]) -> Sheet:
    chosen = dict(sheet.choices) | {key: ",".join(picks)}
    return replace(sheet, choices=tuple(each for each in chosen.items() if each[1]))


def _without_lost_picks(before: Character, after: Character) -> Sheet:
    """A choice that was made on its own goes with its entry, or with the stack or the spell that it was for."""
    sheet, had, has = after.sheet, LIBRARY.in_force(before).entries, LIBRARY.in_force(after).entries
    for key, _ in sheet.choices:
        if key in had and (entry := LIBRARY.of(after).book[key]).choice:
            picks = [pick for pick in _picks(sheet, key) if pick in has or pick not in had]
            sheet = _with_picks(sheet, key, picks[: choices.picks_allowed(LIBRARY, after, entry)] if key in has else [])
    return sheet


def _differences(character: Character, before: Sheet, after: Sheet) -> str:
    keys = [each for each in (before.path, before.secondary_path) if each not in (after.path, after.secondary_path)]
    keys += [key for key in before.spells if key not in after.spells]
    picks = [(key, pick) for key, _ in before.choices for pick in _picks(before, key) if pick not in _picks(after, key)]
    second = before.secondary_level - after.secondary_level
    unspent_points = before.major_points + before.minor_points - after.major_points - after.minor_points
    lost = [
        *(perk.name for perk in (Counter(before.perks) - Counter(after.perks)).elements()),
        *entry_names(character, keys),
        *("{1} for {0}".format(*entry_names(character, each)) for each in picks),
        *(
            [f"{before.secondary_class.title()} as a second class"]
            if before.secondary_class != after.secondary_class
            else []
        ),
        *([counted(second, f"{before.secondary_class.title()} level")] if second else []),
        *(
            f"{was - now} {skill.capitalize()} (now {now})"
            for skill, was, now in zip(SKILLS, before.skills, after.skills, strict=True)
            if was != now
        ),
        *([counted(unspent_points, "unspent skill point")] if unspent_points else []),
    ]
    return listed(lost, most=len(lost))
