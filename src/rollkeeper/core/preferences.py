"""What the names in a creature's order of preference stand for."""

from typing import NamedTuple

from rollkeeper.core.abilities.finding import matching
from rollkeeper.core.creature import C
from rollkeeper.core.legality import ActionRules
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import did_you_mean, listed, quoted


class Preference(NamedTuple):
    """Some actions, riders, reactions or offers that go by one name, by their keys; or else a weapon."""

    title: str
    keys: frozenset[str] = frozenset()
    is_weapon: bool = False


def names_preferred(creature: C) -> tuple[str, ...]:
    return getattr(getattr(creature, "sheet", None), "prefers", ())


def preferable(actions: ActionRules[C, R], creature: C) -> dict[str, Preference]:
    """By title. An entry stands for its main use, and for any attack that its effect grants."""
    library, keys = actions.library, dict[str, set[str]]()
    edition = library.of(creature)
    for common in (*edition.of_kind("action"), *edition.of_kind("rider"), *edition.of_kind("reaction")):
        if "unlisted" not in common.tags:
            keys.setdefault(common.name, set()).add(common.key)
    for entry in map(edition.book.__getitem__, library.in_force(creature).entries):
        parts = [each for each in entry.parts if not each.is_borne and "unlisted" not in each.tags]
        main = [each for each in parts if entry.key == each.key] or [each for each in parts if not each.granted]
        for part in parts:
            keys.setdefault(part.name, set()).add(part.key)
            if part in main or (part.granted and part.cost and "hostile" in part.tags):
                keys.setdefault(entry.name, set()).add(part.key)
        if any(trigger.offer for part in (entry.standing, *entry.parts) if part for trigger in part.triggers):
            keys.setdefault(entry.name, set()).add(entry.key)
    weapons = getattr(getattr(creature, "sheet", None), "weapons", ())
    found = {title: Preference(title, frozenset(its)) for title, its in keys.items()}
    return found | {weapon.name: Preference(weapon.name, is_weapon=True) for weapon in weapons}


def _meant(word: str, known: dict[str, Preference]) -> list[str]:
    return matching(word, {title: title for title in known})


def preferences_of(actions: ActionRules[C, R], creature: C) -> dict[str, Preference | None]:
    """For each name, in order. It is None for one that has left the sheet since."""
    known = preferable(actions, creature) if names_preferred(creature) else {}
    found = {word: _meant(word, known) for word in names_preferred(creature)}
    return {word: known[titles[0]] if len(titles) == 1 else None for word, titles in found.items()}


def check_preferences(scene: Scene[C, R], creature: C) -> None:
    """Each name must mean one thing that the creature can choose to use."""
    known = preferable(scene.game.actions, creature) if names_preferred(creature) else {}
    for word in names_preferred(creature):
        if (titles := _meant(word, known))[1:]:
            scene.forbid(f"{quoted(word)} could be {listed(titles, 'or')}. Type more.")
        elif not titles:
            remedy = did_you_mean(word, known) or "Name one that it has, and that does not work by itself."
            scene.forbid(f"{creature.name} has no action, spell or weapon called {quoted(word)} to prefer. {remedy}")
