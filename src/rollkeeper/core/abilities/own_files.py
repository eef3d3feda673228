"""A campaign's own files of abilities, before any entry of them is read: their tables, their foes and their shape."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from rollkeeper.core.abilities.names import TomlTable, is_entry, name_in
from rollkeeper.core.errors import Refusal
from rollkeeper.core.toml_text import read_toml
from rollkeeper.core.words import key_of, plain_text, printable, quoted

FOE = "foe"
"""The kind of a table that is a foe's template, and no ability."""
OPEN = "open_to_players"
"""The line by which a file says that its entries are no secret."""
LONGEST_FILE = 32_000
"""In characters, so that one fits a spreadsheet's cell in a party file."""
MOST_IN_ALL = 500_000
DEEPEST = 24
LONGEST_NAME = 60

_MOST_TOLD = 50
_TOO_DEEP = f"It is nested more than {DEEPEST} deep, the limit. Move some steps to an action of their own."


@lru_cache(maxsize=256)
def tables_in(text: str) -> Mapping[str, TomlTable]:
    """The tables of a file that was checked. Beside them, it may say which `game` it is for, and that it is open."""
    return {key: table for key, table in read_toml(text, Refusal(_TOO_DEEP)).items() if isinstance(table, dict)}


@lru_cache(maxsize=256)
def is_open(text: str) -> bool:
    return read_toml(text, Refusal(_TOO_DEEP)).get(OPEN) is True


def abilities_in(text: str) -> dict[str, TomlTable]:
    return {key: table for key, table in tables_in(text).items() if table.get("kind") != FOE}


def definitions_in(files: Mapping[str, str], kind: str) -> dict[str, TomlTable]:
    """The foes or the classes, each by its name in lower case, and without `kind` and `name`."""
    return {
        name_in(key, table).lower(): {field: value for field, value in table.items() if field not in ("kind", "name")}
        for text in files.values()
        for key, table in tables_in(text).items()
        if table.get("kind") == kind
    }


def check_shape(text: str, game: str) -> None:
    """Refuse what is no file of abilities for this game, whatever its words."""
    if len(text) > LONGEST_FILE:
        raise Refusal(f"It is longer than {LONGEST_FILE:,} characters, the limit. Split it into several files.")
    document = read_toml(text, Refusal(_TOO_DEEP))
    if key_of(str(meant := document.pop("game", game))) != game:
        raise Refusal(f"It is for the game {quoted(str(meant))}, and not this one. Bring it into such a campaign.")
    if not isinstance(document.pop(OPEN, False), bool):
        raise Refusal(f"{OPEN} is true or false, with no quotes. Write {OPEN} = true, or leave the line out.")
    if not document:
        raise Refusal('It holds nothing. Begin an entry with a heading such as [war_cry], and then kind = "ability".')
    faults = []
    for key, table in document.items():
        try:
            _check_heading(key, table)
        except Refusal as refusal:
            faults.append(str(refusal))
    refuse_all(faults)


def refuse_all(faults: Sequence[str]) -> None:
    """One fault is told as it is, and several a line each."""
    if faults:
        count = [f"There are {len(faults)} things to correct."] if faults[1:] else []
        more = ["The rest are told once these are corrected."] if faults[_MOST_TOLD:] else []
        raise Refusal("\n".join([*count, *faults[:_MOST_TOLD], *more]))


def _check_heading(key: str, table: object) -> None:
    if not isinstance(table, dict):
        raise Refusal(f"{quoted(key)} stands outside any entry. Put it under one heading, such as [war_cry].")
    if OPEN in table:
        raise Refusal(f"[{printable(key[:60])}]: {OPEN} is said of a whole file. Move it above the first heading.")
    if not isinstance(table.get("kind", table.get("like")), str):
        raise Refusal(f'[{printable(key[:60])}]: kind: Say what it is, as in kind = "ability".')
    for word in _texts_in({key: table}, 0):
        plain_text(word, f"[{printable(key[:60])}]: A text", 2_000)
    if not plain_text(name_in(key, table), f"[{key}]: name", LONGEST_NAME).strip(" _"):
        raise Refusal(f"[{key}]: name: It is blank. Give a word or a few.")
    if is_entry(table) and table["kind"] != FOE and not re.fullmatch("[a-z][a-z0-9_]*", key):
        better = re.sub("^[^a-z]+|[^a-z0-9_]", "", key_of(key)) or "my_entry"
        raise Refusal(
            f"[{key}]: A key is one word of small letters, digits and underscores. "
            f"Write [{better}], and put any other spelling in its name."
        )


def _texts_in(written: object, depth: int) -> Iterator[str]:
    if depth > DEEPEST:
        raise Refusal(_TOO_DEEP)
    if isinstance(written, str):
        yield written
    elif isinstance(written, dict | list):
        for each in [*written, *written.values()] if isinstance(written, dict) else written:
            yield from _texts_in(each, depth + 1)
