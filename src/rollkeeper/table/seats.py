"""Who may sit at a campaign. It is kept in the file beside the history, so no undo touches it."""

import hashlib
import secrets
from collections.abc import Iterable

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from rollkeeper.core.creature import Creature
from rollkeeper.core.errors import Code, Refusal
from rollkeeper.core.request import VIEWER, Seat
from rollkeeper.core.sides import is_member
from rollkeeper.core.state import AnyState
from rollkeeper.core.words import fold, quoted
from rollkeeper.store.journal import Journal
from rollkeeper.table.knowledge import own_creature

_KEY = "seats"


def new_token() -> str:
    return secrets.token_urlsafe(16)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def matches(given: str, token: str) -> bool:
    return secrets.compare_digest(digest(given), digest(token))


class Seating(Struct, frozen=True):
    """`invitation` lets a phone take a free character, and `screen` lets anyone watch.

    `players` has the id of each seat's creature by the digest of its token, so that a copy of the file seats nobody.
    A seat outlasts its creature's removal, which may be undone.

    `loans` has, by a creature's id, the seat that runs it for an absent player, who keeps any seat of their own.
    A phone shows one character at a time: its own, unless `showing` has a borrowed one for it.
    """

    invitation: str = field(default_factory=new_token)
    screen: str = field(default_factory=new_token)
    players: dict[str, int] = {}
    loans: dict[int, str] = {}
    showing: dict[str, int] = {}

    def seat_of(self, token: str) -> Seat | None:
        key = digest(token)
        if key in self.players:
            return Seat("player", creature=self.showing.get(key, self.players[key]))
        return VIEWER if matches(token, self.screen) else None

    def seats_of(self, token: str) -> list[Seat]:
        """A seat for each character that this token plays, its own first."""
        return [Seat("player", creature=id) for id in self._creatures_of(digest(token))]

    def _creatures_of(self, key: str) -> list[int]:
        own = [self.players[key]] if key in self.players else []
        return [*own, *(id for id, borrower in self.loans.items() if borrower == key)]

    def characters(self, state: AnyState) -> list[str]:
        """The names of those whom a phone plays, in the order in which they were taken or borrowed."""
        return _names([*self.players.values(), *self.loans], state)

    def owned(self, state: AnyState) -> list[str]:
        """The names of those who have a seat of their own."""
        return _names(self.players.values(), state)

    def without_characters(self, state: AnyState) -> list[int]:
        """The seats whose creatures have been removed, by those creatures' ids. Their phones can still watch."""
        present = set(state.ids.values())
        return [id for id in self.players.values() if id not in present]

    def freed(self, creature: int | None) -> "Seating":
        """Without that creature's seat, and so without what the seat had borrowed."""
        return self._with(players={key: id for key, id in self.players.items() if id != creature})

    def left_by(self, token: str) -> "Seating":
        return self.freed(self.players.get(digest(token)))

    def emptied(self) -> "Seating":
        return self._with(players={})

    def taken(self, character: str, token: str, state: AnyState) -> "Seating":
        """A token has one seat, and gives it up for another only if its character is no longer a player's.

        Whoever has borrowed the character gives it back, since its player has come.
        """
        id, key = _playable_id(character, state), digest(token)
        if self.players.get(key) == id:
            return self
        if key in self.players and (own := own_creature(Seat("player", creature=self.players[key]), state)):
            raise Refusal(f"This phone plays {own.name} already. Reload the page, and tap Play another.")
        if id in self.players.values():
            raise Refusal(f"{quoted(character)} is on another phone. Ask the GM to free that seat.")
        showing = {other: shown for other, shown in self.showing.items() if other != key}
        return replace(self, players={**self.players, key: id}, showing=showing).given_back(id)

    def lent(self, character: str, to: str, state: AnyState) -> "Seating":
        """The GM lends any character to the phone of another, `to`."""
        id = _playable_id(character, state)
        borrower = next((key for key, own in self.players.items() if own == state.ids.get(to) and own != id), None)
        if borrower is None:
            raise Refusal(f"{quoted(to)} has no phone that could borrow {character}. Pick another player.")
        return self._with(loans={**self.loans, id: borrower})

    def borrowed(self, character: str, token: str, state: AnyState) -> "Seating":
        """A player borrows only a character that no phone plays."""
        id, key = _playable_id(character, state), digest(token)
        if id not in self._creatures_of(key) and character in self.characters(state):
            raise Refusal(f"{quoted(character)} is on another phone. Ask the GM to lend you that character.")
        return self if id in self._creatures_of(key) else self._with(loans={**self.loans, id: key})

    def given_back(self, creature: int | None) -> "Seating":
        return self._with(loans={id: key for id, key in self.loans.items() if id != creature})

    def borrowed_id(self, character: str, token: str, state: AnyState) -> int:
        if (id := state.ids.get(character)) is None or self.loans.get(id) != digest(token):
            raise Refusal(f'This phone has not borrowed {quoted(character)}. Look under "Play another".')
        return id

    def switched(self, character: str, token: str, state: AnyState) -> "Seating":
        """With the token's phone showing this character, be it its own or a borrowed one."""
        key = digest(token)
        if key in self.players and self.players[key] == state.ids.get(character):
            return replace(self, showing={other: id for other, id in self.showing.items() if other != key})
        return replace(self, showing={**self.showing, key: self.borrowed_id(character, token, state)})

    def with_new_links(self) -> "Seating":
        return replace(self, invitation=new_token(), screen=new_token())

    def _with(self, players: dict[str, int] | None = None, loans: dict[int, str] | None = None) -> "Seating":
        """A loan ends with its borrower's seat, and a phone goes back to its own character as a loan ends."""
        players = self.players if players is None else players
        loans = {id: key for id, key in (self.loans if loans is None else loans).items() if key in players}
        showing = {key: id for key, id in self.showing.items() if loans.get(id) == key}
        return replace(self, players=players, loans=loans, showing=showing)


def _names(ids: Iterable[int], state: AnyState) -> list[str]:
    names = {id: name for name, id in state.ids.items()}
    return [names[id] for id in dict.fromkeys(ids) if id in names]


def _playable_id(character: str, state: AnyState) -> int:
    names = {fold(each.name): each.name for each in playable(state)}
    if fold(character) not in names:
        raise Refusal(
            f"No player character is called {quoted(character)}. Pick one from the invitation's page.",
            code=Code.UNKNOWN_NAME,
        )
    return state.ids[names[fold(character)]]


def playable(state: AnyState) -> list[Creature]:
    """The characters that an invitation offers. A follower is run from its owner's seat, and an ally by the GM."""
    return [each for each in state.creatures.values() if is_member(each) and not each.hidden]


def seating_in(journal: Journal) -> Seating | None:
    kept = journal.meta(_KEY)
    return msgspec.json.decode(kept, type=Seating) if kept else None


def keep_seating(journal: Journal, seating: Seating) -> None:
    journal.set_meta(_KEY, msgspec.json.encode(seating).decode())
