import csv
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.core.report import Bar
from rollkeeper.odds.charts import as_svg
from rollkeeper.odds.grid import Grid, Measure
from rollkeeper.odds.ranges import Axis, read_values


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Campaign.scratch("ettes", sample=True)


def cells(answer):
    return {tuple(row["at"]): row["values"] for row in answer["rows"]}


@pytest.mark.parametrize(
    ("text", "values"),
    [("1-3", (1, 2, 3)), ("-10..10:10", (-10, 0, 10)), ("10 to 30 by 10", (10, 20, 30)), ("2..1,d6,2", (2, 1, "d6"))],
)
def test_a_range_is_read_as_people_write_it(text, values):
    assert read_values(text) == values


def test_each_cell_is_the_answer_that_setting_the_table_so_would_give(table):
    before = table.do("show").result
    found = cells(table.odds("--of Ogre.hp attack Kara Ogre --adv --over melee=30,90 --over level=1,20 --compare adv"))
    assert table.do("show").result == before
    assert len(found) == 8
    for (melee, level, rule), values in found.items():
        table.do(f"set Kara melee={melee} level={level}")
        table.do(f"rule advantage {rule}")
        assert values == [table.odds("--of Ogre.hp attack Kara Ogre --adv")["mean"]]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("check Finn perc --over skill=10,90", [Fraction(1, 10), Fraction(9, 10)]),
        ("check 50 --over adv", [Fraction(1, 2), Fraction(3, 4)]),
        ("check 50 --over mod=-10,10", [Fraction(2, 5), Fraction(3, 5)]),
        ("roll {n}d6 --over n=1,2", [Fraction(7, 2), 7]),
        ("roll 1d4 --over at-least=4,5", [Fraction(1, 4), 0]),
        ("recovery Kara --over Kara.level=1,3 --show luck_mean", [Fraction(13, 2), 13]),
        ('--of "Bandit 1.status" damage "Bandit 1" 1d6 --over max_hp=6,7 --show dead', [Fraction(1, 6), 0]),
        ("extended tob crafting --attempts 1 --over successes=4,5", [Fraction(1, 20), 0]),
        ("check Kara melee --over level=0,1", [None, Fraction(18, 25)]),
    ],
)
def test_a_range_may_be_a_field_a_flag_or_a_blank_in_the_command(table, line, expected):
    assert [values[0] for values in cells(table.odds(line)).values()] == expected


def test_hit_dice_that_a_higher_level_needs_count_as_average():
    table = Campaign.scratch("cphera")
    table.do("add Brann primary=speed endurance=4 hit_rolls=8")
    line = "--of Brann.max_hp damage Brann 1d2 --over level=1..3 --compare endurance_hp"
    assert [values[0] for values in cells(table.odds(line)).values()] == [10, 12, 17, 21, 23, 29]
    assert "average" in table.do(f"odds {line}").reports[-1].note


def test_a_figure_keeps_its_meaning_where_the_first_field_differs_from_cell_to_cell():
    table = Campaign.scratch("cphera")
    table.do("add Brann max_hp=10 endurance=2")
    answer = table.odds("damage Brann 1d2+{n} --bypass --over n=0,10,20 --show dead")
    assert [values[0] for values in cells(answer).values()] == [0, Fraction(1, 2), 1]


def test_two_house_rules_stand_side_by_side_as_bars(table):
    (report,) = table.do("odds check Kara melee --adv --over melee=50,60 --compare advantage").reports
    assert list(report.columns) == ["Kara.melee", "advantage better", "advantage higher"]
    assert list(report.rows[0]) == ["50", Bar("75%", 0.75), Bar("25%", 0.25)]


@pytest.mark.parametrize(
    ("flags", "word"),
    [
        ("--over mele=1..3", "Did you mean melee"),
        ("--over melee", "no range"),
        ("--over melee=1..", "no range"),
        ("--over melee=1..9:0", "step"),
        ("--over mod=1..999999", "at most 200"),
        ("--over mod=1..100 --over melee=1..100", "10,000 cells"),
        ("--over melee=1,2 --over Kara.melee=3,4", "two ranges"),
        ("--over level=30..31", "from 1 to 20"),
        ("--over level=1,2 --show nothing", "no figure"),
        ("--compare nothing", "no house rule"),
        ("--csv out.csv", "--over"),
        ("--over level=1,2 --csv game.rollkeeper --overwrite", "table.csv"),
        ("--over level=1,2 --svg nowhere/out.svg", "no folder"),
    ],
)
def test_a_bad_table_is_refused_with_its_mend_and_writes_nothing(table, tmp_path, flags, word):
    with pytest.raises(Refusal, match=word):
        table.do(f"odds check Kara melee {flags}")
    assert list(tmp_path.iterdir()) == []


def test_a_file_is_replaced_only_on_request(table, tmp_path):
    (path := tmp_path / "out.csv").write_text("mine")
    line = "odds check 50 --over mod=-10,0 --csv out.csv"
    with pytest.raises(Refusal, match="--overwrite"):
        table.do(line)
    assert path.read_text() == "mine"
    assert table.do(f"{line} --overwrite").log == ["Wrote out.csv."]
    rows = list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert rows == [["mod", "passed"], ["-10", "0.4"], ["0", "0.5"]]


def test_a_name_stays_text_in_a_spreadsheet_and_in_a_chart(table, tmp_path):
    table.call("add", name="=<b>&co", fields={"max_hp": 9})
    table.call("odds leader", skill="melee", with_=["=<b>&co", "Kara"], over="mod=0,5", csv="o.csv", svg="o.svg")
    assert (tmp_path / "o.csv").read_text(encoding="utf-8-sig").startswith("mod,'=<b>&co,Kara")
    assert "=<b>&co" in list(ElementTree.parse(tmp_path / "o.svg").getroot().itertext())


@pytest.mark.parametrize(
    ("down", "across", "shape"), [((1, 2, 3), (1, 2), "circle"), (("a", "b"), (1,), "rect"), ((1, 2), range(9), "rect")]
)
@pytest.mark.parametrize("is_chance", [True, False])
def test_a_chart_has_a_mark_for_every_value(down, across, shape, is_chance):
    values = {(a, b): [Fraction(b, 10) if is_chance else b - 1] for a in down for b in across}
    grid = Grid("t", [Axis("x", down), Axis("y", tuple(across))], [Measure("m", is_chance)], values)
    marks = ElementTree.fromstring(as_svg(grid)).findall(f".//{{*}}{shape}/{{*}}title")
    assert len(marks) == len(values)
