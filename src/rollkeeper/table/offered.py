"""What an ability that is on offer does, for whoever is asked."""

from rollkeeper.core.describing.entries import Description
from rollkeeper.core.entry_pages import described
from rollkeeper.core.game import AnyGame
from rollkeeper.core.request import Seat
from rollkeeper.core.state import AnyState
from rollkeeper.dice.live import Due
from rollkeeper.table.knowledge import known_state


def about_offer(game: AnyGame, state: AnyState, seat: Seat, due: Due) -> Description | None:
    if not due.offer or (owner := known_state(seat, game, state).creatures.get(due.who or "")) is None:
        return None
    edition = game.library.of(owner)
    entry = edition.entry_of(owner, due.offer)
    key = entry.key if entry else due.offer if due.offer in edition.content.abilities else None
    return described(game, owner, key, state.rules) if key else None
