"""Which entries of the book bear on play, seen from outside: the engine has no code for this."""

from contextlib import contextmanager

from rollkeeper.core import actions, legality, riders
from rollkeeper.core.abilities import edition, library
from rollkeeper.core.abilities.library import Library
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.games.ettes import proficiencies
from rollkeeper.games.ettes.weapon_categories import category_of
from rollkeeper.games.ettes.words import attacks, health


def abilities_of(entry):
    return [*filter(None, [entry.standing]), *entry.parts]


def can_fire(entry):
    """A class, a deity or a rope has no part of its own: it gives other entries, or is only a name."""
    has_rules = (not each.is_borne or each.modifiers or each.triggers or each.forbids for each in abilities_of(entry))
    return entry.support == "story" or any(has_rules)


class Witness:
    """While `watching`, it notes each entry of which a modifier applied, or a step, action, rider or restriction ran.

    `acted` are those that did something, and did not only change a number or forbid. `forbade` outlast a refusal.
    """

    def __init__(self, game, book, monkeypatch):
        self._game, self._book, self._is_watching = game, book, False
        self.bore, self.acted, self.forbade = set(), set(), set()
        self.stories = {key for key in book.headings if book[key].support == "story"}
        self.partless = {key for key in book.headings if not can_fire(book[key])}
        self._owners = {
            id(part): key
            for key in book.headings
            for ability in abilities_of(book[key])
            for part in (ability, *ability.modifiers, *ability.forbids, *ability.all_steps())
        }

        def follow(holder, name, note, *, first=False):
            is_table = isinstance(holder, dict)
            original = holder[name] if is_table else getattr(holder, name)

            def followed(*args, **keywords):
                if self._is_watching and first:
                    note(*args)
                result = original(*args, **keywords)
                if self._is_watching and not first:
                    note(result, *args)
                return result

            (monkeypatch.setitem if is_table else monkeypatch.setattr)(holder, name, followed)

        follow(library, "holding", lambda found, *_: self._note(self.bore, *(each for each, _ in found)))
        follow(edition, "apply_stages", lambda _, _base, found, _now: self._note(self.bore, *(e for e, _ in found)))
        follow(legality, "_upheld", self._note_restrictions)
        follow(actions, "_begun", lambda _, _scene, ability, *_rest: self._note(self.acted, ability))
        follow(riders, "remind_of", lambda _, _scene, _name, rider: self._note(self.acted, rider))
        # Some rules ask only whether a creature has a switch at all.
        follow(Library, "modifies", lambda _, _library, stat, creature: self._note_switch(creature, stat))
        follow(attacks, "_has_stat", lambda _, creature, stat: self._note_switch(creature, stat))
        follow(proficiencies, "has", lambda _, creature, word: self._note_switch(creature, f"proficient_{word}"))
        follow(health, "_is_immovable", self._note_anchor)
        follow(proficiencies, "can_wield", self._note_proficiency)
        for name in game.routines:
            follow(game.routines, name, lambda _scene, _work, step: self._note(self.acted, step), first=True)

    def _note(self, keys, *parts):
        keys.update(self._owners[id(part)] for part in parts if id(part) in self._owners)

    def _note_switch(self, creature, stat, pick=None):
        library = self._game.library
        if (found := library.in_force(creature).modifiers["own"].get(stat)) and library.vocabulary.stat(
            stat
        ).form == "switch":
            self._note(self.bore, *(each for each, effect in found if not each.when and pick in (None, *effect.picks)))

    def _note_proficiency(self, _can_wield, creature, weapon):
        self._note_switch(creature, "proficient_pick", category_of(weapon))

    def _note_anchor(self, is_immovable, creature):
        if is_immovable:
            self._game.library.applying("immune", Circumstances(creature, None, frozenset(["forced_movement"])))

    def _note_restrictions(self, _objections, found, now):
        self._note(self.forbade, *(each for each, effect in found if each.when.holds(now, effect)))

    @contextmanager
    def watching(self):
        """An assessment that `options` has left in the cache would hide what bears on a price."""
        self._game.actions._assessed.cache_clear()
        self._is_watching = True
        try:
            yield
        finally:
            self._is_watching = False

    def forget(self):
        self.bore, self.acted, self.forbade = set(), set(), set()

    def fired(self, log, state):
        """A story entry has fired once its reminder has been given. One that cannot fire need only be had."""
        text, library = "\n".join(log), self._game.library
        had = {key for creature in state.creatures.values() for key in library.in_force(creature).entries}
        labels = (effect.label for creature in state.creatures.values() for effect in creature.effects)
        had.update(map(self._book.effect_owners.get, labels))
        if " buys " in text:
            had.update(key for key in self.partless if self._book[key].name in text)
        told = {key for key in self.stories if self._book[key].reminder in text}
        return ((self.bore | self.acted | self.forbade) - self.stories) | told | (had & self.partless)
