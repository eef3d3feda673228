"""What a prompt says, and how a line is read. The values are model-labelled."""

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.campaign import read_line, scratch_table
from rollkeeper.cli.lines import Piped
from rollkeeper.cli.output import Output
from rollkeeper.cli.shell import Shell


@pytest.fixture
def table():
    with Campaign.scratch("ettes", seed=1) as campaign:
        campaign.do("rule abilities book")
        campaign.do('add M class=witch level=6 spellcasting=73 agility=40 spells=butterfingers "perks=Magic Eater"')
        campaign.do('foe Hag lieutenant spellcasting=65 melee=60 "spells=frost shard"')
        yield campaign


def hint(table):
    return table.do("waiting").result["due"][0]["hint"]


def test_a_check_to_sustain_is_against_the_spells_level_and_healing_hides_no_harm(table):
    for line in ("fight start M,Hag", "cast M butterfingers Hag --dice 30", "next"):
        table.do(line)
    table.do("cast Hag frost shard M --dice 10,8,8,8,8,ask")
    # 1 to 5 is a critical, and 6 to 19 a major success.
    assert hint(table) == "against 73 / 37 / 19, to beat a major success (5% to win, 14% to tie)"
    log = table.do("answer 3").log
    summary = table.do("fight end").result
    assert any(f"M takes {summary['taken']['M']} ice" in line for line in log) and table.do("show M").result["hp"] > 24
    assert summary["dealt"]["Hag"] == summary["taken"]["M"]


@pytest.mark.parametrize("line", ["attack Hag M --react dodge", "oppose Hag melee M agility"])
def test_a_defenders_prompt_has_the_chances_against_the_attackers_level(table, line):
    table.do(f"{line} --dice 25,ask")
    # 1 to 10 is better than hard, and 11 to 20 is hard.
    assert hint(table).endswith("to beat a hard success (10% to win, 10% to tie)")


def test_giving_to_the_party_points_to_split(table):
    with pytest.raises(Refusal, match="use split"):
        table.do("give party 10g")


def test_a_name_of_several_words_needs_no_quotes_and_a_wrong_target_is_still_one(table):
    table.do("add T class=hunter level=5 path=pathfinder")
    assert "T uses Animal Companion." in table.do("use T animal companion --pick fox").log
    with pytest.raises(Refusal, match='No character is called "Zed"'):
        table.do("cast Hag frost shard Zed")


@pytest.mark.parametrize(("level", "is_listed"), [(4, False), (5, True)])
def test_a_hunters_sheet_lists_the_traps_of_their_tier(table, level, is_listed):
    table.do(f"add T class=hunter level={level}")
    traps = dict(table.do("show T").reports[-1].rows)["Traps"]
    assert "Caltrops" in traps and ("Poison Mist" in traps) == is_listed


class Typist(Piped):
    is_script = False

    def read(self, prompt):
        self.last = prompt.text
        return super().read(prompt)


def last_prompt(*lines):
    table = scratch_table("ettes", seed=1)
    table.submit(read_line(table, "rule abilities book"))
    Shell(table, typist := Typist(lines), Output()).run()
    return typist.last


def test_enter_answers_one_question_of_a_build():
    assert last_prompt("build Z class=witch", "").startswith("Z's class skill 2 of 8")


def test_an_offer_says_what_the_ability_does():
    prompt = last_prompt("add F ancestry=halfling trait=lucky", "check F agility --dice 80")
    assert prompt.startswith("F's Lucky:\n  | ") and "roll" in prompt.lower()
