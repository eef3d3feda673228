"""The book's files are sound as a whole, though play reads only the entries that it needs."""

import re
import tomllib
from collections import Counter
from importlib import import_module
from pkgutil import iter_modules

import check_cases
from case_files import CASES

from rollkeeper.core.facts import read_content
from rollkeeper.games.ettes import words
from rollkeeper.games.ettes.abilities import LIBRARY

EDITION = LIBRARY.edition(with_book=True)
BOOK = EDITION.book
FILES = read_content("rollkeeper.games.ettes", "book")


def entries():
    return [BOOK[key] for key in BOOK.headings]


def test_every_word_of_every_entry_names_something():
    EDITION.check(whole_book=True)
    for entry in entries():
        lists = (getattr(entry.facts, field, ()) for field in ("features", "paths", "needs"))
        assert {key for keys in lists for key in keys} <= BOOK.headings.keys(), entry.key


def test_the_scan_of_headings_finds_what_reading_the_whole_files_does():
    tables = [(key, table) for text in FILES.values() for key, table in tomllib.loads(text).items()]
    assert [key for key, _ in tables] == list(BOOK.headings)
    for key, table in tables:
        entry = BOOK[key]
        assert (repr(BOOK.table_of(key)), BOOK.headings[key].name) == (repr(table), entry.name)
        for part in entry.parts:
            assert (BOOK.effect(part.key) if part.is_borne else BOOK.action(part.key)) is part, part.key
        assert all(BOOK.pool(pool) is entry.pools[pool] for pool in entry.pools), key


def test_no_key_or_label_stands_twice():
    parts = [*EDITION.content.abilities.values(), *(part for entry in entries() for part in entry.parts)]
    additions = BOOK["status_effects"].parts
    assert {part.key for part in additions} <= EDITION.content.borne.keys()
    keys = Counter((part.key, part.is_borne) for part in parts if part not in additions)
    assert [key for key, times in keys.items() if times > 1] == []


def test_every_entry_that_is_not_story_has_a_worked_case():
    paths = sorted((CASES / "book").glob("*.txt"))
    titles = [case.title for path in paths for case in check_cases.read_cases(path)]
    named = {key for title in titles for keys in re.findall(r"^\[(.*?)\]", title) for key in keys.split(", ")}
    assert named - BOOK.headings.keys() == set()
    assert [entry.key for entry in entries() if entry.support != "story" and entry.key not in named] == []


def test_no_word_has_two_meanings():
    modules = [import_module(f"{words.__name__}.{each.name}") for each in iter_modules(words.__path__)]
    vocabularies = [module.WORDS for module in modules if hasattr(module, "WORDS")]
    for table in ("stats", "facts", "quantities", "routines", "occasions", "kinds"):
        times = Counter(word for each in vocabularies for word in getattr(each, table))
        assert [word for word in times if times[word] > 1] == [], table
    facts = LIBRARY.vocabulary.facts
    assert {word for word in facts if facts[word].arguments == "none"}.isdisjoint(LIBRARY.vocabulary.tags)
