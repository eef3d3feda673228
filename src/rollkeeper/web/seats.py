"""Who may sit at a campaign. It is kept in the file beside the history, so no undo touches it."""

import hashlib
import secrets
from collections.abc import Callable, Mapping

import msgspec
from msgspec import Struct, field
from msgspec.structs import replace

from rollkeeper.core.errors import Refusal
from rollkeeper.core.words import quoted
from rollkeeper.table.records import to_json
from rollkeeper.table.table import Table

_KEY = "seats"


def new_token() -> str:
    return secrets.token_urlsafe(16)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def matches(given: str, token: str) -> bool:
    return secrets.compare_digest(digest(given), digest(token))


class Seating(Struct, frozen=True):
    """`invitation` lets a phone take a free character, and `screen` lets anyone watch.

    `players` has each seat's character by the digest of its token, so that a copy of the file seats nobody.
    """

    invitation: str = field(default_factory=new_token)
    screen: str = field(default_factory=new_token)
    players: dict[str, str] = {}

    def freed(self, character: str | None) -> "Seating":
        return replace(self, players={key: name for key, name in self.players.items() if name != character})

    def taken(self, character: str, token: str) -> "Seating":
        if character in self.players.values():
            raise Refusal(f"{quoted(character)} is on another phone. Ask the GM to free that seat.")
        return replace(self, players={**self.players, digest(token): character})

    def renamed(self, names: Mapping[str, str]) -> "Seating":
        return replace(self, players={key: names.get(name, name) for key, name in self.players.items()})

    def with_new_links(self) -> "Seating":
        return Seating(players=self.players)


def read_seating(table: Table) -> Seating | None:
    with table.transaction() as journal:
        kept = journal.meta(_KEY)
        return msgspec.json.decode(kept, type=Seating) if kept else None


def change_seating(table: Table, change: Callable[[Seating], Seating]) -> Seating:
    with table.transaction(write=True) as journal:
        seating = change(read_seating(table) or Seating())
        journal.set_meta(_KEY, to_json(seating))
        return seating
