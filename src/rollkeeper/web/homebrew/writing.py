"""The text of a file that a form has changed. It keeps every comment, and every entry that is as it was."""

import json
import re
from contextlib import suppress

import tomli_w

from rollkeeper.core.abilities.names import TomlTable
from rollkeeper.core.errors import Refusal
from rollkeeper.core.homebrew import tidied
from rollkeeper.core.toml_text import read_toml

_HEADING = re.compile(r'^(?:#.*\n)*\[+ *("[^"\n]*"|[\w-]+)', re.MULTILINE)
_TEXT_OR_COMMENT = re.compile(r'"""[\s\S]*?"""|' + r"'''[\s\S]*?'''|" + r'"(?:[^"\\\n]|\\.)*"|' + r"'[^'\n]*'|(#.*)")


def document_in(text: str) -> TomlTable | None:
    """What a text says, whatever its words. None if it cannot be read, or would not come back from a form as it is."""
    with suppress(Refusal, ValueError, TypeError, RecursionError):
        document = _read(tidied(text))
        json.dumps(document, allow_nan=False)
        return document
    return None


def rewritten(text: str, document: TomlTable) -> str:
    """
    >>> print(rewritten('[a]\\nn   = 1\\n\\n[b]\\nn = 1  # Mine.\\n', {"a": {"n": 1}, "b": {"n": 2}}), end="")
    [a]
    n   = 1
    <BLANKLINE>
    # Mine.
    [b]
    n = 2
    """
    text = tidied(text)
    try:
        whole = _comments_in(text) + tomli_w.dumps(document)
    except (TypeError, RecursionError):
        raise Refusal("The form holds something that a file cannot. Reload the page.") from None
    with suppress(Refusal):
        before, blocks = _read(text), _blocks(text)
        kept = [_head(blocks.get("", ""), before, document)] + [
            blocks[key] if key in blocks and before.get(key) == table else _written(blocks.get(key, ""), key, table)
            for key, table in document.items()
            if isinstance(table, dict)
        ]
        if _read(joined := "\n\n".join(filter(None, map(str.strip, kept))) + "\n") == document:
            return joined
    return whole


def _read(text: str) -> TomlTable:
    return read_toml(text, Refusal("It is nested too deep."))


def _head(old: str, before: TomlTable, document: TomlTable) -> str:
    """What stands above the first entry."""
    was, now = (
        {key: value for key, value in each.items() if not isinstance(value, dict)} for each in (before, document)
    )
    return old if was == now else _comments_in(old) + tomli_w.dumps(now)


def _written(old: str, key: str, table: TomlTable) -> str:
    return _comments_in(old) + tomli_w.dumps({key: table})


def _comments_in(text: str) -> str:
    return "".join(f"{comment}\n" for comment in _TEXT_OR_COMMENT.findall(text) if comment)


def _blocks(text: str) -> dict[str, str]:
    """The lines of each entry, and under no key those before the first."""
    found = list(_HEADING.finditer(text))
    blocks = {"": text[: found[0].start()] if found else text}
    for heading, end in zip(found, [*(each.start() for each in found[1:]), len(text)], strict=False):
        key = heading[1].strip('"')
        blocks[key] = blocks.get(key, "") + text[heading.start() : end]
    return blocks
