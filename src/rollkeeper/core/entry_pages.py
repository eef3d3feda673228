"""What a screen says of one entry of the book, and the buttons that go with it."""

from typing import NamedTuple

from rollkeeper.core.creature import C
from rollkeeper.core.describing.entries import Description, describe, describe_own, entry_of
from rollkeeper.core.errors import Refusal
from rollkeeper.core.panel import Action
from rollkeeper.core.repertoire import Repertoire, Thing
from rollkeeper.core.rows import THING, Order, orders_of
from rollkeeper.core.scene import Rulebook
from rollkeeper.core.shaping import ways_to_declare
from rollkeeper.core.state import R
from rollkeeper.core.words import quoted


class Opened(NamedTuple):
    title: str
    about: list[Description]
    actions: list[Action]
    orders: list[Order]


def described(game: Rulebook[C, R], creature: C, key: str, rules: R) -> Description:
    """Of another's entry, which may be a foe's, there are only the parts that it lends this creature."""
    in_force, edition = game.library.in_force(creature), game.library.of(creature)
    if key in in_force.entries or key not in edition.book:
        return describe_own(game, creature, key, rules)
    lent = {part.name: giver.tier for part, giver in in_force.actions.values() if part.entry == key}
    whole = describe(game, edition, key, max(lent.values(), default=0))
    passages = tuple(each for each in whole.passages if (each.title or whole.name) in lent)
    bare = whole._replace(facts=(), reminder="", ruling="", page="", link="", file="")
    return bare._replace(name=next(iter(lent), ""), passages=passages)


def about_entry(own: Repertoire[C, R], key: str) -> Description:
    return described(own.scene.game, own.creature, key, own.scene.rules)


def opened(own: Repertoire[C, R], key: str) -> Opened:
    """An entry that the creature has, something that it may declare with a roll, or something that it carries."""
    if thing := next((each for each in own.things() if THING + each.title == key), None):
        return _thing(own, thing)
    declared = [each for each in own.riders if (each.entry or each.key) == key]
    if not (declared or key in own.library.in_force(own.creature).entries):
        raise Refusal(f"{own.name} has nothing called {quoted(key.removeprefix(THING))} any more.")
    about, entry = about_entry(own, key), entry_of(own.edition, key)
    parts = entry.parts
    actions = [action for each in declared for action in ways_to_declare(own, each, is_named=len(declared) > 1)]
    if entry.reminder and all(part.is_borne for part in parts):
        call = own.reminding(about.name)
        actions.append(Action("Remind the table", call.command, call.args, instant=True))
    labels = {about.name.lower(), *(part.label for part in parts)}
    return Opened(about.name, [about], actions, [each for each in orders_of(own) if each.label in labels])


def _thing(own: Repertoire[C, R], thing: Thing) -> Opened:
    uses = [each for each in own.abilities if each.entry in thing.entries and each.key in own.best]
    calls = [(f"Use {each.name}" if uses[1:] else "Use", own.call_for(each)) for each in uses]
    actions = [Action(title, call.command, call.args, primary=True) for title, call in calls]
    keys = (key for key in thing.entries if key in own.edition.book)
    about = [describe_own(own.scene.game, own.creature, key, own.scene.rules) for key in keys]
    return Opened(thing.title, about, [*actions, *thing.actions], [])
