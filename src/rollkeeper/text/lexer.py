"""A line as words."""

import re
from collections.abc import Container

from rollkeeper.core.errors import UsageError
from rollkeeper.core.words import fold

LONGEST_LINE = 100_000

_QUOTES = str.maketrans("“”„", '"""')
_WORD = re.compile(r'(?:"[^"]*"|[^\s"])+|"')
_COMMENT = re.compile(r"#(\s|$)")


def is_command(line: str) -> bool:
    """Blank lines and comments get no reply."""
    return bool(line.strip()) and not line.lstrip().startswith("#")


def split_line(line: str) -> list[str]:
    """Only double quotes group words. A trailing comment is one last word.

    >>> split_line("add O'Brien class=“Folk Hero” # a note")
    ['add', "O'Brien", 'class=Folk Hero', '# a note']
    """
    if len(line) > LONGEST_LINE:
        raise UsageError(f"A command has at most {LONGEST_LINE:,} characters. Split it into several.")
    line = line.translate(_QUOTES)
    words: list[str] = []
    for match in _WORD.finditer(line):
        if _COMMENT.match(line, match.start()):
            return [*words, line[match.start() :]]
        if match[0] == '"':
            raise UsageError('A double quote is never closed. End the quoted words with another ".')
        words.append(match[0].replace('"', ""))
    return words


def is_comment(word: str) -> bool:
    return _COMMENT.match(word) is not None


def rejoined(words: list[str], names: Container[str] = ()) -> list[str]:
    """Close the gaps that people leave in lists and fields. A name may begin with =, so `names` gives them, folded.

    >>> rejoined(["Kara,", "Finn", "level", "=", "5,", "hp=", "3"])
    ['Kara,Finn', 'level=5', 'hp=3']
    """
    joined: list[str] = []
    for word in words:
        last = joined[-1] if joined else ""
        is_name = word.startswith("=") and fold(word.partition(",")[0]) in names
        stands_alone = ("=" in word and not is_name) or word.startswith("--") or is_comment(word)
        leans_back = word.startswith((",", "=")) and not is_name
        if joined and (leans_back or (last.endswith((",", "=")) and not stands_alone)):
            joined[-1] += word
        else:
            joined.append(word)
    return [word.removesuffix(",") for word in joined]
