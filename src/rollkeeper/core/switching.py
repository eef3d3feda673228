"""What becomes of the sheets as a house rule brings the book's entries into play, or makes them mere names."""

from collections.abc import Iterator, Mapping

from rollkeeper.core.command import Result
from rollkeeper.core.creature import C
from rollkeeper.core.effects import Effect
from rollkeeper.core.kits import equipped
from rollkeeper.core.scene import Rulebook
from rollkeeper.core.state import R, State
from rollkeeper.core.words import field_in_words, listed, quoted, spoken

_MOST_NAMED = 40


def changes(game: Rulebook[C, R], before: State[C, R], after: State[C, R]) -> Iterator[str]:
    """A line for each creature whose sheet gives it other entries, or other figures."""
    for name, now in after.creatures.items():
        was = before.creatures[name]
        had, has = _entries(game, was), _entries(game, now)
        gained, lost = ([one[key] for key in one if key not in other] for one, other in ((has, had), (had, has)))
        old, new = _figures(game.sheet(was, before.rules)), _figures(game.sheet(now, after.rules))
        moved = [f"{field_in_words(key)} {old[key]} to {new[key]}" for key in new if old.get(key, new[key]) != new[key]]
        parts = {"Now at work": gained, "Now only names": lost, "Changed": moved}
        if told := [f"{title}: {listed(each, most=_MOST_NAMED)}." for title, each in parts.items() if each]:
            yield f"{name}'s sheet. {' '.join(told)}"


def _entries(game: Rulebook[C, R], creature: C) -> dict[str, str]:
    """Their names, by key. Those with notes come with what it holds just now, and are not the sheet's own."""
    headings, entries = game.library.of(creature).book.headings, game.library.in_force(creature).entries
    return {key: headings[key].name for key, carrier in entries.items() if not carrier.notes}


def _figures(sheet: Result) -> dict[str, int]:
    """Of two tables with the same keys, such as scores and their modifiers, the first counts."""
    tables = [sheet, *(value for value in sheet.values() if isinstance(value, Mapping))]
    figures: dict[str, int] = {}
    for table in tables:
        figures |= {key: value for key, value in table.items() if type(value) is int and key not in figures}
    return figures


def counted_twice(game: Rulebook[C, R], state: State[C, R], rules: R) -> Iterator[str]:
    """Warnings of a GM's own effects that stand for what the book would give under these rules."""
    if not game.plays_by_the_book(rules) or game.plays_by_the_book(state.rules):
        return
    edition = game.edition(rules, state.shelves)
    for name, creature in state.creatures.items():
        for effect in (each for each in creature.effects if each.changes):
            if reason := _overlap(game, equipped(game, edition, creature), effect):
                yield f"{name}'s effect {quoted(effect.label)} {reason}"


def _overlap(game: Rulebook[C, R], creature: C, effect: Effect) -> str | None:
    edition, in_force = game.library.of(creature), game.library.in_force(creature)
    entries = _entries(game, creature)
    named = [name for name in entries.values() if f" {name.lower()} " in f" {spoken(effect.label).replace('-', ' ')} "]
    if named or edition.book.effect(effect.label):
        name = named[0] if named else edition.name_of(effect.label)
        return f"stands for {name}, which the book applies itself. End the effect, so that nothing counts twice."
    for stat, _ in effect.changes if effect.lasting else ():
        labels = {carrier.label for _, carrier in in_force.modifiers["own"].get(stat, ())}
        if givers := [name for name in entries.values() if name.lower() in labels]:
            return (
                f"changes {field_in_words(stat)}, and by the book so does {listed(givers)}. "
                "If it stands for that, end the effect, or it counts twice."
            )
    return None
