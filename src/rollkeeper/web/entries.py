"""What a screen says of one entry of the book, and the buttons that go with it."""

from typing import NamedTuple

from rollkeeper.core.creature import C
from rollkeeper.core.describing.entries import Description, describe_own
from rollkeeper.core.errors import Refusal
from rollkeeper.core.panel import Action
from rollkeeper.core.repertoire import Repertoire
from rollkeeper.core.rows import Order, orders_of
from rollkeeper.core.shaping import ways_to_declare
from rollkeeper.core.state import R
from rollkeeper.core.words import quoted


class Opened(NamedTuple):
    about: Description
    actions: list[Action]
    orders: list[Order]


def about_entry(own: Repertoire[C, R], key: str) -> Description:
    return describe_own(own.scene.game, own.creature, key, own.scene.rules)


def opened(own: Repertoire[C, R], key: str) -> Opened:
    """An entry that the creature has, or something that it may declare with a roll."""
    declared = [each for each in own.riders if (each.entry or each.key) == key]
    if not (declared or key in own.library.in_force(own.creature).entries):
        raise Refusal(f"{own.name} has nothing called {quoted(key)} any more.")
    about, parts = about_entry(own, key), own.edition.book[key].parts if key in own.edition.book else ()
    actions = [action for each in declared for action in ways_to_declare(own, each, is_named=len(declared) > 1)]
    if key in own.edition.book and own.edition.book[key].reminder and all(part.is_borne for part in parts):
        call = own.reminding(about.name)
        actions.append(Action("Remind the table", call.command, call.args, instant=True))
    labels = {about.name.lower(), *(part.label for part in parts)}
    return Opened(about, actions, [each for each in orders_of(own) if each.label in labels])
