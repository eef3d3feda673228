"""What the names in a creature's order of preference stand for."""

from typing import NamedTuple

from rollkeeper.core.abilities.finding import matching
from rollkeeper.core.creature import C
from rollkeeper.core.legality import ActionRules
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import did_you_mean, listed, quoted


class Preference(NamedTuple):
    """Some actions, riders, reactions or offers that go by one name, by their keys; or else an attack's pick."""

    title: str
    keys: frozenset[str] = frozenset()
    is_pick: bool = False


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
    attack = edition.content.abilities.get("attack")
    picks = actions.picks(creature, None, attack) if attack else ()
    found = {title: Preference(title, frozenset(its)) for title, its in keys.items()}
    return found | {pick: Preference(pick, is_pick=True) for pick in picks}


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
            remedy = did_you_mean(word, known) or "Name something that it can choose to use or to attack with."
            scene.forbid(f"{creature.name} has nothing called {quoted(word)} to prefer. {remedy}")
