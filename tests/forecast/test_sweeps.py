"""Designers' tables of forecasts."""

import csv
import multiprocessing
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from xml.etree import ElementTree

import pytest
from forecast_fights import table

from rollkeeper import Refusal

DUEL = ("add Kara class=rogue melee=55 weapon=d8", "add Guard max_hp=18 melee=50 weapon=d8 --foe")


def values(result):
    return {tuple(row["at"]): row["values"] for row in result["rows"]}


@pytest.mark.parametrize(
    ("over", "same"),
    [
        ("level=3", "set Kara level=3"),
        ("class=barbarian", "set Kara class=barbarian"),
        ("foes.max_hp=30", "set Guard max_hp=30"),
        ("gu.melee=70", "set Guard melee=70"),
        ("party.armor=heavy", "set Kara armor=heavy"),
        ("hit_points=maximum", "show"),
    ],
)
def test_a_cell_is_the_forecast_after_that_change(over, same):
    [cell] = values(table("ettes", *DUEL).do(f"forecast --over {over} --show win,rounds").result).values()
    result = table("ettes", *DUEL, same).do("forecast").result
    assert cell == [result["win"], result["rounds"]["mean"]]


def test_foes_their_number_and_tactics_can_be_swept():
    campaign = table("ettes", *DUEL)
    line = "forecast --over against=Guard,mook --over count=1,6 --over tactics=focus+power --show win --fights 300"
    cells = values(campaign.do(line).result)
    alone = campaign.do("forecast --against mook --count 6 --tactics focus,power-strike --fights 300").result
    assert cells["mook", 6, "focus+power"] == [alone["win"]]
    assert cells["Guard", 1, "focus+power"] > cells["Guard", 6, "focus+power"]


def test_a_house_rule_is_compared_setting_by_setting():
    sheet = "level=3 endurance=6 speed=4 weapon=1d8 hit_rolls=3,3,3"
    campaign = table("cphera", f"add Kara {sheet}", "add Guard max_hp=20 speed=4 weapon=1d8 --foe")
    cells = values(campaign.do("forecast --compare endurance_hp --show win").result)
    assert cells["half",] == [campaign.do("forecast").result["win"]]
    campaign.do("rule endurance_hp full")
    assert cells["full",] == [campaign.do("forecast").result["win"]] != cells["half",]


def test_a_table_is_written_as_csv_and_as_a_chart(tmp_path):
    files = {"csv": str(tmp_path / "a.csv"), "svg": str(tmp_path / "a.svg")}
    result = table("ettes", *DUEL).call("forecast", over="level=1..3", show="win", **files).result
    rows = list(csv.reader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines()))
    assert rows[0] == ["level", "party wins"]
    assert {(int(level),): [float(win)] for level, win in rows[1:]} == values(result)
    assert len(ElementTree.parse(files["svg"]).findall(".//{*}circle")) == 3


def test_any_executor_gives_the_same_table_with_progress():
    campaign, ranges = table("ettes", *DUEL), ("level=1,2", "count=1,7")
    shares = []
    own = campaign.sweep(*ranges, against="Guard", fights=200, progress=shares.append).result
    assert shares == sorted(shares)
    assert shares[-1] == 1
    for executor in (ThreadPoolExecutor(2), ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))):
        with executor:
            assert campaign.sweep(*ranges, against="Guard", fights=200, executor=executor).result == own
            assert executor.submit(abs, -1).result() == 1


def test_a_script_with_no_main_guard_runs_once(tmp_path):
    lines = ["from rollkeeper import Campaign", "print('begun', flush=True)", "table = Campaign.scratch('ettes')"]
    lines += [f"table.do({line!r})" for line in DUEL] + ["print(len(table.sweep('level=1..4').result['rows']))"]
    (tmp_path / "script.py").write_text("\n".join(lines))
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout.split(), done.stderr) == (["begun", "4"], "")


def test_a_setting_that_is_refused_leaves_a_gap_and_a_note():
    reply = table("ettes", *DUEL).do("forecast --over level=20,21 --show win")
    assert values(reply.result)[21,] == [None]
    assert "1 cell refused" in reply.reports[0].note


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--over levle=1..3", "Did you mean level"),
        ("--over Nobody.level=1..3", "Nobody"),
        ("--over level", "no range"),
        ("--over count=1..3", "--against"),
        ("--over class=wizard", "wizard"),
        ("--over level=1..3 --show fun", "no figure"),
        ("--over level=1..2 --over level=3", "two ranges"),
        ("--compare nothing", "house rule"),
        ("--over melee=1..100 --over agility=1..100", "the most is"),
    ],
)
def test_a_bad_range_is_refused_with_its_remedy(flags, message):
    with pytest.raises(Refusal, match=message):
        table("ettes", *DUEL).do(f"forecast {flags}")


def test_a_table_shows_what_a_fight_costs():
    campaign = table("ettes", "rule abilities book", DUEL[1])
    campaign.do('add Mira class=sorcerer spellcasting=60 "spells=frost shard"')
    cells = values(campaign.do("forecast --over tactics=default,no-mana --show hp_lost,mana --fights 5").result)
    costs = campaign.do("forecast --fights 5").result["costs"]
    assert cells["default",] == [costs["hp"], costs["mana"]]
    assert cells["no-mana",][1] == 0 < costs["mana"]


def test_a_caveat_is_shown_with_the_number_of_cells_that_it_bears_on():
    campaign = table("cphera", "add Kara max_hp=2 speed=4 weapon=1d8", "add Guard max_hp=2 weapon=1d8 --foe")
    reply = campaign.do("forecast --over foes.speed=3,4 --show win")
    [caveat] = reply.result["caveats"]
    assert caveat.startswith("In 1 of 2 cells: ")
    assert caveat in reply.reports[0].note


def test_a_saved_encounter_s_tactics_hold_unless_a_range_sets_them():
    campaign = table("ettes", DUEL[0], "encounter add Gate Guard max_hp=12 melee=50 weapon=d8 --tactics power-strike")
    wins = {each: [campaign.do(f"forecast Gate --tactics {each}").result["win"]] for each in ("power-strike", "plain")}
    assert values(campaign.do("forecast Gate --over level=1 --show win").result)[1,] == wins["power-strike"]
    assert values(campaign.do("forecast Gate --over tactics=plain --show win").result)["plain",] == wins["plain"]
    assert wins["plain"] != wins["power-strike"]


@pytest.mark.parametrize(("show", "is_told"), [("win", True), ("win,margin", False)])
def test_samples_that_are_saved_without_their_margins_say_so(tmp_path, show, is_told):
    line = f"forecast --over level=1,2 --method simulated --fights 50 --show {show} --csv {tmp_path}/a.csv"
    assert ("add margin" in table("ettes", *DUEL).do(line).log[-1]) is is_told
