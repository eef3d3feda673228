"""The manual's examples are played, and must give what it prints.

A block marked `console ettes` or `console cphera` starts an empty campaign, and `console continued` goes on with it.
A line that starts with `> ` is a command, and the lines after it are its log or its refusal.
The log of `autoplay` has such lines of its own.
A `toml` block that starts with a comment such as `# storms.toml` is a file of that name, for `import`.
"""

import doctest
import re
from collections import Counter
from pathlib import Path
from typing import get_args

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.core.abilities.entries import Ability, Role, Step, Trigger, Where
from rollkeeper.core.abilities.vocabulary import TABLE_TAGS
from rollkeeper.games.ettes.abilities import LIBRARY

ROOT = Path(__file__).parent.parent
PAGES = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
TRANSCRIPT = re.compile(r"^```console (\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE = re.compile(r"^```toml\n# (\S+\.toml)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PYTHON = re.compile(r"^```pycon\n(.*?)^```", re.MULTILINE | re.DOTALL)


def said(campaign, line):
    try:
        return campaign.do(line).log
    except Refusal as refusal:
        return [str(refusal)]


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if TRANSCRIPT.search(text)])
def test_a_transcript_replays_line_for_line(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILE.findall(PAGES[page]):
        Path(name).write_text(text, encoding="utf-8")
    campaign = None
    for game, block in TRANSCRIPT.findall(PAGES[page]):
        campaign = campaign if game == "continued" else Campaign.scratch(game)
        lines = block.splitlines()
        while lines:
            line, *lines = lines
            assert line.startswith("> "), f"Nothing printed this: {line}"
            log = said(campaign, line.removeprefix("> "))
            assert log == lines[: len(log)], line
            lines = lines[len(log) :]


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if PYTHON.search(text)])
def test_a_python_example_prints_what_the_page_says(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest("\n".join(PYTHON.findall(PAGES[page])), {}, page, page, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert outcome.attempted
    assert not outcome.failed


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", PAGES[page])
    assert [link for link in links if not (ROOT / page).parent.joinpath(link).exists()] == []


def anchors_of(text):
    headings = re.findall(r"^#+ (.+)", re.sub(r"^```.*?^```", "", text, flags=re.MULTILINE | re.DOTALL), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_every_link_into_a_page_leads_to_a_heading(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", PAGES[page])
    texts = {file: (ROOT / page).parent.joinpath(file).read_text("utf-8") if file else PAGES[page] for file, _ in links}
    assert [f"{file}#{anchor}" for file, anchor in links if anchor not in anchors_of(texts[file])] == []


def test_every_source_file_that_the_manual_names_exists():
    files = [path.as_posix() for folder in ("src", "tests", "bench", ".ci") for path in (ROOT / folder).rglob("*.py")]
    named = {name for text in PAGES.values() for name in re.findall(r"`([\w./-]+\.py)`", text)}
    assert named
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []


@pytest.mark.parametrize("game", ["ettes", "cphera"])
def test_every_command_and_house_rule_is_in_the_manual(game):
    manual = "\n".join(PAGES.values())
    with Campaign.scratch(game) as campaign:
        names = [*campaign.do("help").result["commands"], *campaign.do("rule").result["rules"]]
    assert [name for name in names if not re.search(rf"`(rollkeeper )?{name}\b", manual)] == []


def entries():
    book = LIBRARY.edition(with_book=True).book
    return [book[key] for key in book.headings]


def test_the_counts_of_entries_are_the_catalogues():
    counts = Counter((entry.kind, entry.support) for entry in entries())
    page = " ".join(PAGES["docs/book.md"].split()).lower()
    for key, kind in LIBRARY.vocabulary.kinds.items():
        whole, partly, story = (counts[key, support] for support in ("automatic", "partly", "story"))
        told = f"| {kind.plural} | {whole} | {partly} | {story} |" if partly or story else f" {whole} {kind.plural}"
        assert told.lower() in page


def test_the_partly_automatic_entries_are_listed():
    table = re.search(r"^\| Partly automatic \| Left to the GM.*?\n\n", PAGES["docs/book.md"], re.MULTILINE | re.DOTALL)
    listed = [row.split("|")[1].strip() for row in table[0].strip().splitlines()[2:]]
    assert listed == sorted(entry.name for entry in entries() if entry.support == "partly")


def words_in(text):
    return set(re.findall(r"`([a-z_:]+)`", text))


def words_of_ettes():
    vocabulary = LIBRARY.vocabulary
    tables = ("stats", "facts", "quantities", "tags", "routines", "occasions", "moments", "kinds", "points")
    shapes = (Step, *(kind.facts for kind in vocabulary.kinds.values()))
    known = {word for table in tables for word in getattr(vocabulary, table)}
    return known | {field for shape in shapes for field in shape.__struct_fields__}


def test_the_words_that_the_reference_gives_for_ettes_are_in_its_vocabulary():
    given = words_in(PAGES["docs/abilities.md"].partition("\n## The words of Ettes Eternal\n")[2].partition("\n## ")[0])
    assert given - words_of_ettes() == set()
    assert LIBRARY.vocabulary.kinds.keys() - given == set()


def test_the_words_that_the_reference_gives_for_the_map_are_in_the_vocabulary():
    fields = {*Ability.__struct_fields__, *Trigger.__struct_fields__}
    values = {*get_args(Role), *get_args(Where), "enemy"}
    assert words_in(PAGES["docs/map-abilities.md"]) - words_of_ettes() - fields - values - {*TABLE_TAGS} == set()
