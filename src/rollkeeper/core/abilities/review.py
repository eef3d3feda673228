"""Every fault in the abilities of a campaign's own files, each with its file, its entry and its field."""

from collections.abc import Collection, Iterator

from rollkeeper.core.abilities.copying import is_plain_copy
from rollkeeper.core.abilities.edition import Edition
from rollkeeper.core.abilities.entry_reading import read_entry
from rollkeeper.core.abilities.intent import idle_pools, pools_named, pools_used, unaddressed
from rollkeeper.core.abilities.names import TomlTable, is_entry
from rollkeeper.core.abilities.own_files import abilities_in
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal


def faults_in(edition: Edition[C], game: Edition[C], new: Collection[str]) -> list[str]:
    """`game` is the same edition with no homebrew. What cannot be read has only its first fault told.

    Only the `new` files are asked what they mean, so that one which is in play already never locks its campaign.
    """
    written = [(file, *each) for file, text in edition.homebrew.items() for each in abilities_in(text).items()]
    vocabulary, unread = edition.vocabulary, {}
    used = pools_named([table for _, _, table in written])
    for file, key, table in written:
        try:
            _read(edition, file, key, table)
            used |= pools_used(key, table, vocabulary)
        except Refusal as refusal:
            unread[key] = str(refusal)
    faults = []
    for file, key, table in written:
        found = () if key in unread or file not in new else _unmeant(edition, game, key, table, used)
        faults += [unread[key]] if key in unread else [f"{file}, [{key}]: {fault}" for fault in found]
    if not faults:
        try:
            edition.check()
        except Refusal as refusal:
            return [str(refusal)]
        for file, key, table in (each for each in written if each[0] in new and "like" in each[2]):
            aimed = table | {"target": edition.content.abilities[key].target}
            faults += [f"{file}, [{key}]: {fault}" for fault in unaddressed(key, aimed, vocabulary)]
    return list(dict.fromkeys(faults))


def _read(edition: Edition[C], file: str, key: str, table: TomlTable) -> None:
    """One that is `like` another is read whole by the edition's own check."""
    if is_entry(table):
        read_entry(edition.strict_reader, key, table, file)
    elif "like" not in table:
        edition.strict_reader.read(key, table, f"{file}, [{key}]")


def _unmeant(edition: Edition[C], game: Edition[C], key: str, table: TomlTable, used: set[str]) -> Iterator[str]:
    """The rules themselves draw on some of the book's pools, so one that stands in place of those is never idle."""
    if "like" in table:
        return
    yield from unaddressed(key, table, edition.vocabulary)
    known = {pool for pool in (key, *table.get("pools", ())) if pool in used or game.book.pool(pool)}
    if (idle := list(idle_pools(key, table, known))) and not is_plain_copy(game, key, table):
        yield from idle
    if is_entry(table):
        yield from edition.vocabulary.advice.faults(edition.book[key].facts, edition.book)
