"""What abilities do to d100 checks, tried on entries of our own. The odds are worked out from the rules."""

from contextlib import contextmanager
from fractions import Fraction

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.games.ettes.abilities import LIBRARY

ENTRIES = """
[test_luck]
kind = "ability"
pool = { size = 1, refills = "rest" }
rider = { rides = "check", moment = "failed", cost = { test_luck = 1 }, modifiers = [{ stat = "reroll" }] }

[test_grit]
kind = "ability"
pool = { size = 1, refills = "rest" }
modifiers = [{ stat = "near_miss", at_least = 10 }]

[test_grit.rider]
rides = "check"
moment = "failed"
offered = "near_miss"
cost = { test_grit = 1 }
modifiers = [{ stat = "result", at_least = 2 }]

[test_glare]
kind = "ability"

[test_glare.action]
target = "other"
steps = [
    { do = "check", rolls = ["influence"] },
    { do = "resist", rolls = ["willpower"], need = "opposed", effect = "test glare", tags = ["fear"] },
    { do = "apply", when = "not resisted", to = "other", effect = "test glare", source = "me", tags = ["level:hard"] },
]

[[test_glare.effect.triggers]]
on = "turn_ends"
steps = [{ do = "resist", to = "bearer", rolls = ["willpower"], need = "noted" }, { do = "end", when = "resisted" }]

[test_gas]
kind = "ability"

[test_gas.action]
target = "other"
tags = ["poison"]
steps = [
    { do = "resist", rolls = ["endurance", "agility"], need = "hard", modifier = -10 },
    { do = "damage", when = "not resisted", to = "other", amount = 3, double = "resist:fumbled" },
]

[test_brave]
kind = "ability"
modifiers = [{ stat = "advantage", when = ["save", "fear"] }]

[test_meddle]
kind = "ability"
pool = { size = 1, refills = "rest" }

[test_meddle.rider]
rides = "check"
moment = "watched"
offered = ["not other ally", "passed"]
cost = { test_meddle = 1 }
modifiers = [{ stat = "result", add = -1 }]

[test_smug]
kind = "ability"
triggers = [{ on = "checked", when = ["group:social", "passed"], steps = [{ do = "temp_hp", amount = "successes" }] }]

[test_gag]
kind = "ability"
forbids = [{ when = "group:social", says = "{name} is gagged." }]
"""


@contextmanager
def table_with(abilities="", *modifiers):
    """Kara has these abilities, and one more with these modifiers. Every skill that is rolled is 60, but Nature."""
    text = f'{ENTRIES}\n[test_own]\nkind = "ability"\nmodifiers = [{", ".join(modifiers)}]'
    with LIBRARY.extended(text, with_book=True), Campaign.scratch("ettes", seed=1) as table:
        table.do("rule abilities book")
        skills = "max_hp=50 influence=60 willpower=60 agility=60"
        table.do(f"add Kara {skills} nature=80 abilities={abilities and abilities + ','}test_own")
        table.do(f"add Tor {skills}")
        table.do(f"add Orc {skills} abilities=test_glare,test_gas --foe")
        yield table


def odds(table, line):
    return {value: Fraction(chance) for value, chance in table.do(f"odds --of {line}").result["odds"].items()}


def sheet(table, name):
    return table.do(f"show {name}").result


@pytest.mark.parametrize(
    ("modifier", "level", "percent"),
    [
        ('{ stat = "unrolled_level", at_least = 3 }', "hard", 100),
        ('{ stat = "fails" }', "failure", 100),
        ('{ stat = "result", add = 1, when = "passed" }', "critical", 15),
        ('{ stat = "result", add = -1 }', "critical_failure", 40),
        ('{ stat = "fumbles_from", at_most = 85 }', "critical_failure", 16),
        ('{ stat = "fumbles_from", at_most = 51 }', "normal", 20),
        ('{ stat = "instead:nature", when = "group:social" }', "normal", 40),
        ('{ stat = "instead:arcana" }', "normal", 30),
        ('{ stat = "rating", at_least = "nature rating" }', "failure", 14),
        ('{ stat = "reroll", when = "failed" }', "critical", 7),
        ('{ stat = "reroll" }', "critical", 5),
        ('{ stat = "reroll_better" }', "critical", Fraction(39, 4)),
    ],
)
def test_a_stat_moves_the_odds_of_a_check(modifier, level, percent):
    with table_with("", modifier) as table:
        assert odds(table, "level check Kara influence")[level] * 100 == percent


def test_a_reroll_may_have_a_bonus_of_its_own():
    with table_with("test_luck", '{ stat = "target", add = 20, when = "rerolling" }') as table:
        assert table.do("check Kara influence --use test_luck --dice 61,80").result["passed"]


def test_a_reroll_is_paid_for_only_after_a_failure():
    with table_with("test_luck") as table:
        assert odds(table, "passed check Kara influence --use test_luck")["true"] == Fraction(84, 100)
        assert odds(table, "passed check Kara influence")["true"] == Fraction(60, 100)
        table.do("check Kara influence --use test_luck --dice 60")
        assert table.do("check Kara influence --dice 61,yes,30").result["roll"] == 30
        with pytest.raises(Refusal, match="0 left"):
            table.do("check Kara influence --use test_luck")


def test_one_failure_spends_no_second_rider_while_the_first_may_mend_it():
    with table_with("test_luck,test_grit") as table:
        assert table.do("check Kara influence --use test_luck,test_grit --dice 65,20").result["passed"]
        assert sheet(table, "Kara")["uses"] == {"test luck": 0, "test grit": 1}
        table.do("undo")
        assert table.do("check Kara influence --use test_luck,test_grit --dice 65,70").result["passed"]
        assert sheet(table, "Kara")["uses"] == {"test luck": 0, "test grit": 0}


def test_a_near_miss_is_one_within_the_margin():
    with table_with("test_grit") as table:
        assert odds(table, "passed check Kara influence --use test_grit")["true"] == Fraction(70, 100)
        assert not table.do("check Kara influence --use test_grit --dice 71").result["passed"]
        assert sheet(table, "Kara")["uses"] == {"test grit": 1}


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("oppose Tor influence Kara willpower --use test_luck --dice 50,70,20", "winner", "defender"),
        ("group influence --leader Tor --with Kara --use test_luck --dice 70,20,70", "target", 70),
        ("group influence --leader Kara --with Tor --use test_luck --dice 50,70,65", "passed", True),
        ("extended roll plea --use test_luck --dice 70,20", "tally", 2),
        ("check Tor influence --aid Kara --dice 70,yes,20,90", "passed", True),
    ],
)
def test_a_rider_goes_with_every_kind_of_check(line, field, value):
    with table_with("test_luck") as table:
        table.do("extended start plea Kara influence --successes 5")
        assert table.do(line).result[field] == value
        assert sheet(table, "Kara")["uses"] == {"test luck": 0}


def test_each_leaders_chance_counts_what_changes_a_roll():
    with table_with("", '{ stat = "result", add = 1 }') as table:
        asked = table.do("odds leader influence --with Kara,Tor").result["odds"]
        for head, other in (("Kara", "Tor"), ("Tor", "Kara")):
            assert (
                Fraction(asked[head]) == odds(table, f"passed group influence --leader {head} --with {other}")["true"]
            )


def test_a_plain_save_has_its_need_and_its_modifier():
    with table_with() as table:
        chances = odds(table, "Kara.hp use Orc test_gas Kara")
        assert chances == {"50": Fraction(25, 100), "47": Fraction(69, 100), "44": Fraction(6, 100)}


def test_a_save_meets_the_level_that_was_rolled_and_later_the_one_that_was_noted():
    with table_with() as table:
        table.do("use Orc test_glare Kara --dice 70")
        assert sheet(table, "Kara")["conditions"] == []
        table.do("use Orc test_glare Kara --dice 30,31")
        table.do("next --dice 31")
        assert sheet(table, "Kara")["conditions"] == ["test glare"]
        table.do("next --dice 15")
        assert sheet(table, "Kara")["conditions"] == []


def test_a_save_knows_what_it_is_against_and_names_its_advantage():
    with table_with("test_brave") as table:
        assert "Kara has Advantage from test brave." in table.do("use Orc test_glare Kara --dice 30,90,10").log
        assert len(table.do("use Orc test_gas Kara").rolls[0]["faces"]) == 1


def test_an_onlooker_may_lower_a_foes_roll():
    with table_with("test_meddle") as table:
        table.do("offer Kara test_meddle always")
        assert odds(table, "passed check Orc influence")["true"] == Fraction(30, 100)
        assert table.do("check Tor influence --dice 50").result["passed"]
        assert not table.do("check Orc influence --dice 50").result["passed"]
        assert table.do("check Orc influence --dice 50").result["passed"]


def test_a_trigger_follows_a_check_and_knows_its_level():
    with table_with("test_smug") as table:
        table.do("check Kara agility --dice 1")
        table.do("check Kara influence --dice 15")
        assert sheet(table, "Kara")["temp_hp"] == 3


def test_an_ability_may_forbid_a_bare_check():
    with table_with("test_gag") as table:
        table.do("check Kara agility")
        with pytest.raises(Refusal, match="gagged"):
            table.do("check Kara influence")
