"""The manual's examples are played, and must give what it prints.

A block marked `console ettes` or `console cphera` starts an empty campaign, and `console continued` goes on with it.
A line that starts with `> ` is a command, and the lines after it are its log or its refusal.
"""

import doctest
import re
from pathlib import Path

import pytest

from rollkeeper import Campaign, Refusal

ROOT = Path(__file__).parent.parent
PAGES = {
    str(path.relative_to(ROOT)): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
TRANSCRIPT = re.compile(r"^```console (\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
PYTHON = re.compile(r"^```pycon\n(.*?)^```", re.MULTILINE | re.DOTALL)


def said(campaign, line):
    try:
        return campaign.do(line).log
    except Refusal as refusal:
        return [str(refusal)]


@pytest.mark.parametrize("page", [name for name, text in PAGES.items() if TRANSCRIPT.search(text)])
def test_a_transcript_replays_line_for_line(page):
    campaign = None
    for game, block in TRANSCRIPT.findall(PAGES[page]):
        campaign = campaign if game == "continued" else Campaign.scratch(game)
        for step in re.split(r"^> ", block, flags=re.MULTILINE)[1:]:
            line, *printed = step.splitlines()
            assert said(campaign, line) == printed, line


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


@pytest.mark.parametrize("game", ["ettes", "cphera"])
def test_every_command_and_house_rule_is_in_the_manual(game):
    manual = "\n".join(PAGES.values())
    with Campaign.scratch(game) as campaign:
        names = [*campaign.do("help").result["commands"], *campaign.do("rule").result["rules"]]
    assert [name for name in names if not re.search(rf"`(rollkeeper )?{name}\b", manual)] == []
